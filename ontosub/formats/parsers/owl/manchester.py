"""Parse the frames of Manchester syntax: https://www.w3.org/TR/owl2-manchester-syntax/"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error, make_truncation_error, quote_text
from ontosub.formats.parsers.grammar import MalformedError, make_construct
from ontosub.formats.parsers.module import SWRL_RULES, IrisByKind, Module
from ontosub.formats.parsers.owl.keywords import AXIOM_KEYWORDS, FRAME_KEYWORDS, SECTION_KEYWORDS
from ontosub.formats.parsers.owl.manchester_expressions import END_OF_INPUT, ExpressionParser
from ontosub.formats.parsers.tokens import MANCHESTER_TOKEN, expand_iri, get_line_number
from ontosub.formats.parsers.truncation import check_manchester
from ontosub.ontology import Literal, Term
from ontosub.progress import Progress

_SUBJECT_LAST_SECTIONS = ("Types:", "SuperClassOf:", "SuperPropertyOf:")


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the header and declarations of `document`. The frames are deferred to `Module.parse_axioms`."""
    text, module = document.text, Module()
    parser = _FrameParser(text, module)
    with _locate_errors(parser, text):
        parser.parse_header()

    def parse_axioms(declared: IrisByKind) -> None:
        parser.declared = declared
        with _locate_errors(parser, text):
            parser.parse_frames(progress)
        check_manchester(text, parser.tokens, module, parser.last_class)

    module.parse_axioms = parse_axioms
    return module


@contextmanager
def _locate_errors(parser: ExpressionParser, text: str) -> Iterator[None]:
    try:
        yield
    except (ReadError, MalformedError) as error:
        cause = error.cause if isinstance(error, ReadError) else "the axiom or expression that ends here is malformed"
        offset = next(islice(MANCHESTER_TOKEN.finditer(text), max(parser.index - 1, 0), None)).start(1)
        line = get_line_number(text, offset)
        ends_in_token = not any(map(str.isspace, text[offset:]))
        raise (make_truncation_error if cause == END_OF_INPUT or ends_in_token else ReadError)(cause, line) from None


class _FrameParser(ExpressionParser):
    last_class = ""

    def parse_header(self) -> None:
        module = self.module
        while self.accept_token("Prefix:", "Namespace:"):
            prefix = self.consume_token().removesuffix(":")
            module.prefixes[prefix] = expand_iri(self.consume_token(), {})
        if self.accept_token("Ontology:"):
            names = [self.expand_token(self.consume_token()) for _ in range(2) if self.lookahead[-1:] not in ("", ":")]
            module.iri, module.version_iri, *_ = *names, "", ""
        indexes = (index for index, token in enumerate(self.keywords) if token in FRAME_KEYWORDS or token == "Import:")
        for index in indexes:
            keyword, token, following_token = self.keywords[index], *self.tokens[index + 1 : index + 3]
            # An invalid name is reported later, when the frames are parsed in order.
            with suppress(ReadError):
                if keyword == "Import:":
                    module.imports.append(self.expand_token(token))
                elif (not following_token or following_token.endswith(":")) and not token.startswith("_:"):
                    module.declared[FRAME_KEYWORDS[keyword]].add(self.expand_token(token))

    def parse_frames(self, progress: Progress) -> None:
        reported_index = 0
        while self.lookahead:
            if self.index > reported_index + 100_000:
                progress("Reading", 1.0)
                reported_index = self.index
            keyword = self.consume_keyword()
            if keyword in FRAME_KEYWORDS:
                self.parse_frame(FRAME_KEYWORDS[keyword])
            elif keyword in AXIOM_KEYWORDS:
                self.skip_axiom_annotations()
                kind = AXIOM_KEYWORDS[keyword]
                members = self.parse_list(self.parse_property if "{}" in kind else self.parse_description, ",")
                self.add_axiom(kind.format("Data" if self.is_data_property(members[0]) else "Object"), *members)
            elif keyword == "Import:":
                self.parse_iri()
            elif keyword == "Annotations:":
                self.parse_annotations()
            elif keyword == "Rule:":
                self.module.dropped_axioms[SWRL_RULES] += 1
                while self.lookahead not in ("", "Rule:", *FRAME_KEYWORDS, *AXIOM_KEYWORDS):
                    self.consume_token()
            else:
                raise ReadError(f"expected a keyword such as 'Class:', but found {quote_text(keyword)}")

    def parse_frame(self, kind: str) -> None:
        subject = self.parse_description() if kind == "Class" else self.parse_property()
        if kind == "Class" and isinstance(subject, str):
            self.last_class = subject
        while self.lookahead in SECTION_KEYWORDS[kind] or self.lookahead == "Annotations:":
            section = self.consume_keyword()
            if section == "Annotations:":
                for predicate, value in self.parse_annotations():
                    if isinstance(subject, str):
                        self.module.add_annotation(subject, predicate, value)
                continue
            self.parse_section_entry(kind, subject, section)
            while self.accept_token(","):
                self.parse_section_entry(kind, subject, section)

    def parse_section_entry(self, kind: str, subject: Term, section: str) -> None:
        self.skip_axiom_annotations()
        sort = "Data" if kind in ("DataProperty", "Datatype") else "Object"
        axiom = SECTION_KEYWORDS[kind][section].format(sort)
        if kind == "AnnotationProperty":
            self.parse_iri()
        elif section == "Characteristics:":
            self.add_axiom(self.consume_keyword() + axiom, subject)
        elif section == "SubPropertyChain:":
            properties = self.parse_list(self.parse_property, "o")
            self.add_axiom(axiom, make_construct("ObjectPropertyChain", *properties), subject)
        elif section == "DisjointUnionOf:":
            self.add_axiom(axiom, subject, *self.parse_list(self.parse_description, ","))
        elif section == "HasKey:":
            self.parse_key(subject)
        elif section == "Facts:":
            negation, property_term = "Negative" * self.accept_token("not"), self.parse_property()
            value = self.parse_property_value(property_term)
            sort = "Data" if isinstance(value, Literal) else "Object"
            self.add_axiom(f"{negation}{sort}PropertyAssertion", property_term, subject, value)
        else:
            is_property = kind.endswith("Property") and section not in ("Domain:", "Range:")
            sort = "Object" if section == "Domain:" else sort
            operand = self.parse_property() if is_property else self.parse_description(sort)
            self.add_axiom(axiom, *((operand, subject) if section in _SUBJECT_LAST_SECTIONS else (subject, operand)))

    def parse_key(self, subject: Term) -> None:
        keys = []
        while self.lookahead and not self.lookahead.endswith(":"):
            keys.append(self.parse_property())
            self.accept_token(",")
        groups = ([key for key in keys if self.is_data_property(key) == is_data] for is_data in (False, True))
        self.add_axiom("HasKey", subject, *(make_construct("", *group) for group in groups))

    def is_data_property(self, property_term: Term) -> bool:
        return property_term in self.declared["DataProperty"]

    def add_axiom(self, kind: str, *operands: Term) -> None:
        self.module.axioms.append(make_construct(kind, *operands))

    def parse_annotations(self, depth: int = 0) -> list[tuple[str, str | Literal]]:
        def parse_annotation() -> tuple[str, str | Literal]:
            self.skip_axiom_annotations(depth + 1)
            return self.parse_iri(), self.parse_value()

        return self.parse_list(parse_annotation, ",")

    def skip_axiom_annotations(self, depth: int = 0) -> None:
        """Skip the annotations of an axiom or of another annotation."""
        if depth >= MAX_NESTING:
            raise make_nesting_error()
        while self.accept_token("Annotations:"):
            self.parse_annotations(depth)
