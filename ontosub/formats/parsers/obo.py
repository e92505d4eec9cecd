"""Parse OBO by its standard mapping to OWL: https://owlcollab.github.io/oboformat/doc/obo-syntax.html

Published files violate the grammar in xrefs and names, so only the clauses that the model stores are parsed.
"""

import re
from collections.abc import Iterator

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError, make_truncation_error, quote_text
from ontosub.formats.parsers.grammar import MalformedError, make_construct, make_expression, parse_cardinality
from ontosub.formats.parsers.module import Module
from ontosub.formats.parsers.obo_ids import QUOTED_STRING, OboIdMap, join_continued_lines, split_value, unescape
from ontosub.formats.parsers.owl import functional
from ontosub.formats.parsers.truncation import check_obo
from ontosub.formats.parsers.vocabulary import (
    ALTERNATIVE_ID,
    COMMENT,
    DEFINITION,
    DEPRECATED,
    IN_SUBSET,
    LABEL,
    OBO,
    OBO_NAMESPACE,
    OIO,
    REPLACED_BY,
    XREF,
)
from ontosub.ontology import Annotation, Construct, Term
from ontosub.progress import Progress

type _Operands = dict[str, list[Term]]
"""The operands that the clauses of one stanza give each junction kind."""

_STANZA_HEADING = re.compile(r"\n[ \t]*\[([^\]\n]*)\][ \t]*(?:![^\n]*)?(?=\n|\Z)")
_ID_CLAUSE = re.compile(r"\n[ \t]*id[ \t]*:(.*)")
_match_quoted_text = re.compile(rf"\s*{QUOTED_STRING}\s*(\w*)").match
_match_property_value = re.compile(rf"\s*(\S+)\s+(?:{QUOTED_STRING}|([^\s\"]\S*)([ \t]+xsd:)?)").match
_ENTITY_KINDS = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_SYNONYM_PROPERTIES = {scope.upper(): f"{OIO}has{scope}Synonym" for scope in ("Exact", "Narrow", "Broad", "Related")}
_QUOTED_TAGS = {"def": DEFINITION, "synonym": _SYNONYM_PROPERTIES["RELATED"]} | {
    f"{scope.lower()}_synonym": iri for scope, iri in _SYNONYM_PROPERTIES.items()
}
_TEXT_TAGS = {"name": LABEL, "namespace": OBO_NAMESPACE, "comment": COMMENT}
_CLASS_AXIOMS = {
    "is_a": "SubClassOf",
    "relationship": "SubClassOf",
    "equivalent_to": "EquivalentClasses",
    "disjoint_from": "DisjointClasses",
}
_JUNCTIONS = {"intersection_of": "ObjectIntersectionOf", "union_of": "ObjectUnionOf"}
_PROPERTY_AXIOMS = {
    "is_a": "SubObjectPropertyOf",
    "domain": "ObjectPropertyDomain",
    "range": "ObjectPropertyRange",
    "inverse_of": "InverseObjectProperties",
    "equivalent_to": "EquivalentObjectProperties",
    "disjoint_from": "DisjointObjectProperties",
}
_CHARACTERISTICS = {
    f"is_{name}": name.title().replace("_", "") + "ObjectProperty"
    for name in ("transitive", "symmetric", "asymmetric", "reflexive", "functional", "inverse_functional")
}
_CHAIN_TAGS = ("transitive_over", "holds_over_chain", "equivalent_to_chain")
_BOUND_QUALIFIERS = {"cardinality": "Exact", "minCardinality": "Min", "maxCardinality": "Max"}


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the OBO `document`."""
    text = "\n" + join_continued_lines(document.text)
    parser = _StanzaParser(OboIdMap(text))
    for index, (kind, start, end) in enumerate(_iter_stanzas(text)):
        if not index % 2000:
            progress("Reading", start / len(text))
        try:
            parser.parse_stanza(kind, text[start:end])
        except ReadError as error:
            line = text.count("\n", 0, start) + (error.line or 0)
            if line == text.count("\n"):
                raise make_truncation_error(error.cause, line) from None
            raise ReadError(error.cause, line) from None
    parser.deprecate_alternative_ids()
    check_obo(text, parser.ids, parser.module, parser.last_term)
    return parser.module


def _iter_stanzas(text: str) -> Iterator[tuple[str, int, int]]:
    kind, start = "", 0
    for heading in _STANZA_HEADING.finditer(text):
        yield kind, start, heading.start()
        kind, start = heading[1].strip().title(), heading.end()
    yield kind, start, len(text)


class _StanzaParser:
    def __init__(self, ids: OboIdMap) -> None:
        self.ids, self.module = ids, Module(iri=ids.ontology_iri, prefixes=ids.idspaces)
        self.metadata_properties = ids.get_flagged_properties("is_metadata_tag")
        self.class_level_properties = ids.get_flagged_properties("is_class_level")
        self.object_properties = {ids[typedef["id"][0]] for typedef in ids.typedefs} - self.metadata_properties
        self.default_namespace = ids.header.get("default-namespace", [""])[0]
        self.alternative_ids: list[tuple[str, str]] = []
        self.last_term = ""

    def parse_stanza(self, kind: str, body: str) -> None:
        """Parse the `body` of a stanza of type `kind`. Line numbers in errors are relative to its heading."""
        if kind not in _ENTITY_KINDS:
            if not kind:
                self.parse_header(body)
            return
        match = _ID_CLAUSE.search(body)
        if not match or not (name := split_value(match[1])[0]):
            raise ReadError(f"this [{kind}] has no id", 0 if body.endswith("\n") else body.count("\n"))
        subject = self.ids[name]
        is_annotation_property = kind == "Typedef" and subject in self.metadata_properties
        self.module.declared["AnnotationProperty" if is_annotation_property else _ENTITY_KINDS[kind]].add(subject)
        if kind == "Term":
            self.last_term = subject
        operands: _Operands = {}
        add_annotation = self.module.annotations.append
        if self.default_namespace and "namespace:" not in body:
            add_annotation(Annotation(subject, OBO_NAMESPACE, self.default_namespace))
        for index, line in enumerate(body.split("\n")):
            tag, colon, raw_value = line.partition(":")
            tag = tag.strip()
            if tag in _QUOTED_TAGS and (text := _match_quoted_text(raw_value)):
                predicate = _SYNONYM_PROPERTIES.get(text[2] if tag == "synonym" else "", _QUOTED_TAGS[tag])
                add_annotation(Annotation(subject, predicate, unescape(text[1])))
            elif tag in _TEXT_TAGS and colon:
                add_annotation(Annotation(subject, _TEXT_TAGS[tag], split_value(raw_value)[0]))
            elif tag and tag != "id" and tag[0] not in "!#":
                try:
                    if not colon:
                        raise MalformedError(line)
                    if not is_annotation_property:
                        self.parse_clause(kind, subject, tag, raw_value, operands)
                except MalformedError:
                    raise ReadError(f"this is not a complete OBO clause: {quote_text(line)}", index) from None
        for junction, terms in operands.items():
            self.add_axiom("EquivalentClasses", subject, make_expression(junction, *terms))

    def parse_header(self, body: str) -> None:
        for index, line in enumerate(body.split("\n")):
            tag, _, raw_value = line.strip().partition(":")
            if tag == "import" and (name := split_value(raw_value)[0]):
                self.module.imports.append(name if ":" in name or "." in name else f"{OBO}{name}.owl")
            elif tag == "owl-axioms":
                try:
                    embedded_module = functional.parse_text(unescape(raw_value))
                except ReadError as error:
                    raise ReadError(f"in owl-axioms, {error.cause}", index) from None
                self.module.axioms += embedded_module.axioms
                self.module.annotations += embedded_module.annotations
                self.module.declared = embedded_module.declared
                self.module.anonymous_individuals |= embedded_module.anonymous_individuals
                self.module.dropped_axioms += embedded_module.dropped_axioms

    def add_axiom(self, kind: str, *operands: Term) -> None:
        self.module.axioms.append(make_construct(kind, *operands))

    def parse_clause(self, kind: str, subject: str, tag: str, raw_value: str, operands: _Operands) -> None:
        if tag == "property_value":
            return self.parse_property_value(kind, subject, raw_value)
        value, qualifiers = split_value(raw_value)
        if kind == "Term" and tag == "is_a" and value and not qualifiers:
            return self.module.axioms.append(Construct("SubClassOf", (subject, self.ids.expand_ids(value)[0])))
        if tag == "relationship" or (kind == "Term" and (tag in _CLASS_AXIOMS or tag in _JUNCTIONS)):
            return self.parse_relationship(kind, subject, tag, self.ids.expand_ids(value), qualifiers, operands)
        if kind == "Typedef" and (tag in _PROPERTY_AXIOMS or tag in _CHARACTERISTICS or tag in _CHAIN_TAGS):
            return self.parse_typedef_clause(subject, tag, value)
        if kind == "Instance" and tag == "instance_of":
            return self.add_axiom("ClassAssertion", *self.ids.expand_ids(value)[:1], subject)
        return self.parse_annotation(subject, tag, value)

    def parse_annotation(self, subject: str, tag: str, value: str) -> None:
        predicate = REPLACED_BY if tag == "replaced_by" else OIO + tag
        if tag == "subset":
            return self.module.add_annotation(subject, IN_SUBSET, self.ids[value])
        if tag in ("replaced_by", "consider", "excluded_subClassOf") and value:
            return self.module.add_annotation(subject, predicate, self.ids.expand_ids(value)[0])
        if tag in _QUOTED_TAGS:
            if value.startswith('"'):
                raise MalformedError(value)
            predicate, value = _QUOTED_TAGS[tag], value.partition(" [")[0]
        elif tag in ("xref", "xref_analog"):
            predicate, value = XREF, value.partition(' "')[0].strip()
        elif tag == "alt_id" and value:
            predicate = ALTERNATIVE_ID
            self.alternative_ids.append((self.ids[value], subject))
        elif tag == "is_obsolete":
            if value.lower() not in ("true", "false", "1", "0"):
                raise MalformedError(value)
            predicate, value = DEPRECATED, value.lower()
        return self.module.annotations.append(Annotation(subject, predicate, value))

    def parse_property_value(self, kind: str, subject: str, raw_value: str) -> None:
        match = _match_property_value(raw_value)
        if not match:
            return
        predicate = self.ids[unescape(match[1]).rstrip(":")]
        if match[3] is None or match[4]:
            self.module.annotations.append(Annotation(subject, predicate, unescape(match[3] or match[2])))
        elif kind == "Instance" and predicate in self.object_properties:
            self.add_axiom("ObjectPropertyAssertion", predicate, subject, self.ids[unescape(match[3])])
        else:
            self.module.add_annotation(subject, predicate, self.ids[unescape(match[3])])

    def parse_relationship(
        self, kind: str, subject: str, tag: str, iris: list[str], qualifiers: dict[str, str], operands: _Operands
    ) -> None:
        if len(iris) < 1 + (tag == "relationship"):
            raise MalformedError(tag)
        if tag == "relationship" and (iris[0] in self.metadata_properties or kind == "Typedef"):
            return self.module.add_annotation(subject, iris[0], iris[1])
        if kind == "Instance":
            return self.add_axiom("ObjectPropertyAssertion", iris[0], subject, iris[1])
        is_restriction = len(iris) > 1 and tag in ("relationship", "intersection_of")
        target = self.build_restriction(iris[0], iris[1], qualifiers) if is_restriction else iris[0]
        if tag in _JUNCTIONS:
            return operands.setdefault(_JUNCTIONS[tag], []).append(target)
        source: Term = subject
        if "gci_relation" in qualifiers or "gci_filler" in qualifiers:
            condition = self.ids.expand_ids(f"{qualifiers.get('gci_relation', '')} {qualifiers.get('gci_filler', '')}")
            restriction = make_expression("ObjectSomeValuesFrom", *condition)
            source = make_expression("ObjectIntersectionOf", subject, restriction)
        return self.add_axiom(_CLASS_AXIOMS[tag], source, target)

    def build_restriction(self, property_iri: str, filler: str, qualifiers: dict[str, str]) -> Term:
        keys = [key for key in _BOUND_QUALIFIERS if key in qualifiers]
        bounds = {_BOUND_QUALIFIERS[key]: parse_cardinality(qualifiers[key]) for key in keys}
        if 0 in (bounds.get("Exact"), bounds.get("Max")):
            return make_expression("ObjectAllValuesFrom", property_iri, make_expression("ObjectComplementOf", filler))
        conjuncts = [make_expression(f"Object{key}Cardinality", n, property_iri, filler) for key, n in bounds.items()]
        if not conjuncts and qualifiers.get("all_only") == "true":
            quantifiers = ("Some", "All") if qualifiers.get("all_some") == "true" else ("All",)
            conjuncts = [make_expression(f"Object{name}ValuesFrom", property_iri, filler) for name in quantifiers]
        if conjuncts:
            return make_expression("ObjectIntersectionOf", *conjuncts)
        kind = "ObjectHasValue" if property_iri in self.class_level_properties else "ObjectSomeValuesFrom"
        return Construct(kind, (property_iri, filler))

    def parse_typedef_clause(self, subject: str, tag: str, value: str) -> None:
        iris = self.ids.expand_ids(value)
        if tag in _CHAIN_TAGS:
            chain_properties = [subject, *iris] if tag == "transitive_over" else iris
            self.add_axiom("SubObjectPropertyOf", make_construct("ObjectPropertyChain", *chain_properties), subject)
        elif tag in _PROPERTY_AXIOMS:
            if not value.startswith("xsd:") and self.metadata_properties.isdisjoint(iris):
                self.add_axiom(_PROPERTY_AXIOMS[tag], subject, *iris[:1])
        elif value == "true":
            self.add_axiom(_CHARACTERISTICS[tag], subject)

    def deprecate_alternative_ids(self) -> None:
        """Declare each alt_id that has no stanza as a deprecated class, replaced by the term that lists it."""
        classes = self.module.declared["Class"]
        merged_ids = [pair for pair in self.alternative_ids if pair[0] not in classes and pair[1] in classes]
        for old_iri, new_iri in merged_ids:
            classes.add(old_iri)
            self.module.annotations.append(Annotation(old_iri, DEPRECATED, "true"))
            self.module.add_annotation(old_iri, REPLACED_BY, new_iri)
            self.module.add_annotation(old_iri, OBO + "IAO_0000231", OBO + "IAO_0000227")
