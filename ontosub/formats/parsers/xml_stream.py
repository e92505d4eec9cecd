"""Stream an XML document in bounded memory, with no access to files or the network."""

import re
from collections.abc import Iterator

from lxml import etree

from ontosub.formats.parsers.errors import ReadError, make_truncation_error
from ontosub.formats.parsers.vocabulary import XML
from ontosub.progress import Progress, ignore_progress

type Element = etree._Element
BASE, LANG = f"{{{XML}}}base", f"{{{XML}}}lang"
_BLOCK_SIZE = 2**16
_DECLARATION = re.compile(rb"\s*(?:<\?xml\s[^>]*>)?")


class _EmptyResolver(etree.Resolver):
    """Resolves every external entity to an empty string. Some libxml2 options load an external DTD implicitly."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


def iter_xml_batches(data: bytes, progress: Progress = ignore_progress) -> Iterator[tuple[Element, bool]]:
    """After each block of the UTF-8 XML `data`, yield the root element and whether the document is complete.

    Until then, the last child of the root may be incomplete. The other children are deleted after each yield.
    """
    # The XML declaration names the original encoding. Only its newlines are fed, to preserve line numbers.
    declaration = _DECLARATION.findall(data, 0, 1000)[0]
    parser = etree.XMLPullParser(
        ("start",),
        tag=("{*}RDF", "{*}Ontology"),
        resolve_entities="internal",
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_EmptyResolver())
    root, is_fully_fed = None, False
    try:
        parser.feed(b"\n" * declaration.count(b"\n"))
        for start in range(len(declaration), len(data), _BLOCK_SIZE):
            progress("Reading", start / len(data))
            parser.feed(data[start : start + _BLOCK_SIZE])
            for _, element in parser.read_events():
                if element.getparent() is None and not any(key.endswith("}about") for key in element.attrib):
                    root = element
            if root is not None:
                yield root, False
                del root[:-1]
        is_fully_fed = True
        root = parser.close()
    except etree.XMLSyntaxError as error:
        # Protégé writes user names with spaces into namespace IRIs, and libxml2 recovers from that error.
        errors = [entry for entry in parser.feed_error_log.filter_from_errors() if entry.type_name != "WAR_NS_URI"]
        if errors or root is None or not is_fully_fed:
            message, line = (errors[0].message, errors[0].line) if errors else (error.msg, error.lineno)
            raise _convert_xml_error(message, line, is_fully_fed and line > data.rstrip().count(b"\n")) from None
    yield root, True


def _convert_xml_error(message: str, line: int, at_end: bool) -> ReadError:
    if "amplification" in message or "entity reference loop" in message or "entity nesting" in message:
        return ReadError("its XML entities expand past the limit", line)
    if "Excessive depth" in message:
        return ReadError("the nesting of its XML is deeper than the limit of 2,048 levels", line)
    if re.match("Entity .* not defined", message):
        return ReadError(f"{message[:200]}. Entities that name other files or addresses are never read.", line)
    if at_end:
        return make_truncation_error("the XML ends early", line)
    return ReadError(f"the XML is not well formed: {message.strip()[:200]}", line)
