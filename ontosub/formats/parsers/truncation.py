"""Truncation heuristics for the syntaxes that have no end marker.

Serializers end a file with a newline, and a truncation seldom falls on one. Editors omit it too, so
a missing newline alone never causes an error.
"""

import re
from collections import Counter, defaultdict

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError, quote_text
from ontosub.formats.parsers.grammar import collect_signature
from ontosub.formats.parsers.module import IrisByKind, Module
from ontosub.formats.parsers.obo_ids import QUOTED_STRING, OboIdMap, split_value
from ontosub.formats.parsers.vocabulary import BUILT_IN_NAMESPACES, LABEL
from ontosub.ontology.namespaces import get_namespace

_REFERENCE_TAGS = ("is_a", "relationship", "intersection_of", "union_of", "equivalent_to", "disjoint_from")
_MIN_CLASS_COUNT = 20
"""A file with fewer classes is too small to show that its ids are sorted or have a fixed width."""


def check_obo(text: str, ids: OboIdMap, module: Module, last_term: str) -> None:
    """Raise `ReadError` if OBO `text` ends inside a clause, and add a warning to `module` if it may be truncated."""
    missing_classes = _find_missing_trailing_classes(module, last_term)
    line = text.rpartition("\n")[2].strip()
    is_complete = not line or _is_complete_clause(line, text, ids, module)
    if is_complete is False:
        raise _make_missing_newline_error(f"its last line is {quote_text(line)}", text.count("\n"))
    if missing_classes and not is_complete:
        raise _make_missing_newline_error(_describe_missing_classes(missing_classes), text.count("\n"))
    if missing_classes:
        module.warnings.append(f"It may be cut off: {_describe_missing_classes(missing_classes)}.")
    elif not is_complete:
        module.warnings.append(_describe_last_token(line))


def _is_complete_clause(line: str, text: str, ids: OboIdMap, module: Module) -> bool | None:
    """Return whether the last `line` of `text` is a complete clause, or None if that is undecidable."""
    tag, _, raw_value = line.partition(":")
    value = split_value(raw_value)[0]
    unquoted, comment_marker, comment = re.sub(QUOTED_STRING + "?", "", raw_value).partition("!")
    if line[0] in "!#":
        return True
    if not value or any(unquoted.count(opening) > unquoted.count(closing) for opening, closing in ("[]", "{}")):
        return False
    if tag in ("def", "synonym"):
        return "[" in unquoted or None
    if tag not in (*_REFERENCE_TAGS, "instance_of", "id"):
        return value in ("true", "false") or None
    target, classes = ids[value.split()[-1]], module.declared["Class"]
    if comment_marker and tag != "id":
        labels = (a.value for a in module.annotations if a.subject == target and a.property == LABEL)
        return any(f" {comment.strip()}".endswith(f" {label}") for label in labels) or None
    if tag != "id" and target in classes:
        return " ! " not in text or None
    sibling_iris = [iri for iri in classes - {target} if iri.startswith(get_namespace(target))]
    is_too_short = len(sibling_iris) >= _MIN_CLASS_COUNT and all(len(iri) > len(target) for iri in sibling_iris)
    return False if is_too_short and any(iri.startswith(target) for iri in sibling_iris) else None


def check_manchester(text: str, tokens: list[str], module: Module, last_class: str) -> None:
    """Raise `ReadError` or add a warning to `module` if Manchester `text` seems to end inside a frame."""
    if text.endswith(("\n", "\r")):
        return
    last_token = next(filter(None, reversed(tokens)))
    if text.endswith(last_token) and last_token[-1] in "'\">)]}":
        return
    if missing_classes := _find_missing_trailing_classes(module, last_class):
        raise _make_missing_newline_error(_describe_missing_classes(missing_classes), text.count("\n") + 1)
    is_unique = text.endswith(last_token) and tokens.count(last_token) == 1
    if is_unique and any(token != last_token and token.startswith(last_token) for token in tokens):
        module.warnings.append(_describe_last_token(last_token))


def check_turtle(data: bytes) -> None:
    """Raise `ReadError` if `data` ends inside the comment that OWLAPI writes before each entity."""
    line = data[data.rfind(b"\n") + 1 :]
    if re.fullmatch(rb"#+ *|###  (?!Generated)\S*", line) and b"\n###  " in data:
        raise _make_missing_newline_error("it ends in the heading of a term", data.count(b"\n") + 1)


def check_declarations(document: Document, module: Module, undeclared_classes: set[str]) -> list[str]:
    """Return a warning if `document` seems truncated between two Turtle statements or Manchester frames.

    The evidence is that `module` declares the classes that it describes, but refers to others in their
    namespaces that are in `undeclared_classes`, which no module of the imports closure declares.
    """
    if document.format not in ("turtle", "ntriples", "manchester") or not undeclared_classes:
        return []
    if b"Generated by the OWL API" in document.utf8[-500:]:
        return []
    declared_classes = module.declared["Class"]
    # N-Triples may be in any order, so a truncation can also separate a class from its declaration.
    omitted_count = 0 if document.format == "ntriples" else len(undeclared_classes & module.described_iris)
    if len(declared_classes) < 2 or omitted_count > 0.1 * len(declared_classes):
        return []
    namespace_sizes = Counter(map(get_namespace, declared_classes))
    candidates = _get_referenced_classes(module) & undeclared_classes - module.described_iris
    # A namespace with few declarations is imported, so its other classes need none.
    missing_iris = sorted(iri for iri in candidates if namespace_sizes[get_namespace(iri)] >= len(declared_classes) / 3)
    return [f"{document.name}: It may be cut off: {_describe_missing_classes(missing_iris)}."] if missing_iris else []


def _get_referenced_classes(module: Module) -> set[str]:
    signature: IrisByKind = defaultdict(set)
    collect_signature(module.axioms, signature)
    return {iri for iri in signature["Class"] if not iri.startswith(BUILT_IN_NAMESPACES)}


def _find_missing_trailing_classes(module: Module, last_class: str) -> list[str]:
    """Return the undeclared classes that sort after `last_class`, if there are several and hardly any sort before."""
    if module.imports or len(module.declared["Class"]) < _MIN_CLASS_COUNT:
        return []
    undeclared_iris = _get_referenced_classes(module) - module.declared["Class"]
    undeclared_iris = {iri for iri in undeclared_iris if get_namespace(iri) == get_namespace(last_class)}
    trailing_iris = sorted(iri for iri in undeclared_iris if iri > last_class)
    return trailing_iris if len(trailing_iris) > max(2, 0.9 * len(undeclared_iris)) else []


def _describe_missing_classes(iris: list[str]) -> str:
    suffix = f" and {len(iris) - 1:,} more" if len(iris) > 1 else ""
    return f"it uses {iris[0]}{suffix}, which it never declares"


def _describe_last_token(token: str) -> str:
    return f"It ends with {quote_text(token)} and no line break. Check that it is not cut off."


def _make_missing_newline_error(evidence: str, line: int) -> ReadError:
    return ReadError(f"the file seems to be cut off ({evidence}). If it is complete, end it with a line break.", line)
