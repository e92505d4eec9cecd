"""Map triples to OWL axioms: https://www.w3.org/TR/owl2-mapping-to-rdf/

Like OWLAPI, it also accepts RDFS, OWL 1 and undeclared entities.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, filterfalse

from ontosub.formats.parsers.grammar import CHARACTERISTICS, MalformedError, make_construct
from ontosub.formats.parsers.labels import NAMING_PROPERTIES
from ontosub.formats.parsers.module import MALFORMED_AXIOMS, SWRL_RULES, IrisByKind, Module
from ontosub.formats.parsers.rdf.expressions import BOOLEAN_CONNECTIVES, ExpressionMapper, Node, Triples
from ontosub.formats.parsers.vocabulary import BUILT_IN_NAMESPACES, DEPRECATED, OWL, RDFS, SWRL, THING, TYPE
from ontosub.ontology import Annotation, Construct, Literal, Term

_ENTITY_KINDS_BY_TYPE = {
    OWL + "Class": "Class",
    RDFS + "Class": "Class",
    OWL + "DeprecatedClass": "Class",
    RDFS + "Datatype": "Datatype",
    OWL + "ObjectProperty": "ObjectProperty",
    OWL + "DatatypeProperty": "DataProperty",
    OWL + "AnnotationProperty": "AnnotationProperty",
    OWL + "NamedIndividual": "NamedIndividual",
    **{f"{OWL}{name}Property": "ObjectProperty" for name in CHARACTERISTICS if "Functional" not in name},
}
# In these axiom kinds, {} is a placeholder for Object or Data.
_BINARY_AXIOMS = {
    RDFS + "subClassOf": "SubClassOf",
    OWL + "equivalentClass": "EquivalentClasses",
    OWL + "disjointWith": "DisjointClasses",
    OWL + "sameAs": "SameIndividual",
    OWL + "differentFrom": "DifferentIndividuals",
    RDFS + "subPropertyOf": "Sub{}PropertyOf",
    OWL + "equivalentProperty": "Equivalent{}Properties",
    OWL + "propertyDisjointWith": "Disjoint{}Properties",
    OWL + "inverseOf": "Inverse{}Properties",
    RDFS + "domain": "{}PropertyDomain",
    RDFS + "range": "{}PropertyRange",
}
_NARY_AXIOMS = {
    OWL + "AllDisjointClasses": "DisjointClasses",
    OWL + "AllDisjointProperties": "Disjoint{}Properties",
    OWL + "AllDifferent": "DifferentIndividuals",
}
_STANDARD_ANNOTATION_PROPERTIES = {*NAMING_PROPERTIES, RDFS + "seeAlso", RDFS + "isDefinedBy"} | {
    OWL + name for name in ("deprecated", "versionInfo", "priorVersion", "backwardCompatibleWith", "incompatibleWith")
}


def map_triples(triples: Triples, string_triples: list[Annotation], module: Module) -> Module:
    """Fill in the header and declarations of `module`. The axioms are deferred to `Module.parse_axioms`.

    `string_triples` are triples with a string object that a parser kept out of `triples`, since most are
    annotations.
    """
    subjects_by_type = _index_by_type(triples)
    for name, kind in _ENTITY_KINDS_BY_TYPE.items():
        module.declared[kind].update(filter(_is_named, subjects_by_type.get(name, ())))
    module.imports = [target for _, target in triples[OWL + "imports"] if isinstance(target, str)]
    headers = subjects_by_type[OWL + "Ontology"]
    header_nodes, all_pairs = set(headers), chain.from_iterable(triples.values()) if len(set(headers)) > 1 else ()
    referenced_iris = {target for subject, target in all_pairs if subject in header_nodes and subject != target}
    module.iri = next((iri for iri in headers if _is_named(iri) and iri not in referenced_iris), "")
    module.version_iri = next((str(iri) for subject, iri in triples[OWL + "versionIRI"] if subject == module.iri), "")
    module.parse_axioms = lambda declared: _AxiomMapper(triples, declared, module, string_triples).map_axioms()
    return module


def _index_by_type(triples: Triples) -> defaultdict[Node, list[str]]:
    subjects_by_type = defaultdict(list)
    for subject, kind in triples[TYPE]:
        subjects_by_type[kind].append(subject)
    return subjects_by_type


def _is_named(node: Node) -> bool:
    return isinstance(node, str) and not node.startswith("_:")


class _AxiomMapper:
    def __init__(
        self, triples: Triples, declared: IrisByKind, module: Module, string_triples: list[Annotation]
    ) -> None:
        self.triples, self.declared, self.module = triples, declared, module
        self.subjects_by_type = _index_by_type(triples)
        reserved_types = (OWL + "Ontology", OWL + "Axiom", OWL + "Annotation", SWRL + "Variable", SWRL + "Imp")
        self.reserved_nodes = {subject for kind in reserved_types for subject in self.subjects_by_type[kind]}
        # As in OWLAPI, a restriction makes an undeclared property logical, and its triples assertions.
        self.undeclared_properties = {iri for _, iri in triples[OWL + "onProperty"] if isinstance(iri, str)}
        self.undeclared_properties -= declared["ObjectProperty"] | declared["DataProperty"]
        self.partition_string_triples(string_triples)
        self.expressions = ExpressionMapper(triples, declared, module)
        self.map_term, self.map_individual = self.expressions.map_term, self.expressions.map_individual
        self.data_properties = {iri for iri, value in triples[RDFS + "range"] if self.expressions.is_data_range(value)}

    def map_axioms(self) -> None:
        for predicate, kind in _BINARY_AXIOMS.items():
            for subject, value in self.triples[predicate]:
                if kind == "SubClassOf" and subject[:2] != "_:" and type(value) is str and value[:2] != "_:":
                    self.module.axioms.append(Construct(kind, (subject, value)))  # The common case needs no checks.
                else:
                    self.apply_rule(self.map_binary_axiom, kind, subject, value)
        rules = {"disjointUnionOf": self.map_union, "propertyChainAxiom": self.map_chain, "hasKey": self.map_key}
        for name, rule in rules.items():
            for subject, value in self.triples[OWL + name]:
                self.apply_rule(rule, subject, value)
        pairs = chain.from_iterable(self.triples[predicate] for predicate in (*BOOLEAN_CONNECTIVES, OWL + "onProperty"))
        for iri in {subject for subject, _ in pairs if _is_named(subject)}:
            self.apply_rule(self.map_named_expression, iri)
        self.map_reified_axioms()
        self.map_types()
        self.map_property_assertions()
        self.module.dropped_axioms[SWRL_RULES] += len(self.subjects_by_type.get(SWRL + "Imp", ()))

    def apply_rule(self, rule: Callable[..., None], *arguments: object) -> None:
        try:
            rule(*arguments)
        except MalformedError:
            self.module.dropped_axioms[MALFORMED_AXIOMS] += 1

    def add_axiom(self, kind: str, *operands: Term) -> None:
        """Add an axiom. ``{}`` in `kind` becomes the kind of its property, and an annotation property adds none."""
        if "{}" in kind:
            property_terms = operands[:1] if kind.endswith(("Domain", "Range")) else operands
            property_kinds = set(filter(None, map(self.get_property_kind, property_terms))) or {"Object"}
            if "Annotation" in property_kinds:
                return
            if len(property_kinds) > 1:
                raise MalformedError(kind)
            kind = kind.format(*property_kinds)
            if kind.endswith("Range") and self.expressions.is_data_range(operands[1]) != kind.startswith("Data"):
                raise MalformedError(kind)
        self.module.axioms.append(make_construct(kind, *operands))

    def get_property_kind(self, term: Term) -> str:
        for property_kind in ("Object", "Data", "Annotation"):
            if term in self.declared[property_kind + "Property"]:
                return property_kind
        if term in _STANDARD_ANNOTATION_PROPERTIES:
            return "Annotation"
        return "Data" if term in self.data_properties else ""

    def map_binary_axiom(self, kind: str, subject: str, value: Node) -> None:
        if kind.endswith(("Individual", "Individuals")):
            if isinstance(value, str) and subject not in self.reserved_nodes:
                self.add_axiom(kind, self.map_individual(subject), self.map_individual(value))
        elif kind.startswith("Inverse") and not _is_named(subject):
            return  # An inverse property expression, which is mapped where it is used.
        elif kind == "EquivalentClasses" and self.expressions.is_data_range(subject):
            self.add_axiom("DatatypeDefinition", subject, self.map_term(value))
        else:
            self.add_axiom(kind, self.map_term(subject), self.map_term(value))

    def map_list(self, head: Node) -> list[Term]:
        return [self.map_term(member) for member in self.expressions.get_list_members(head)]

    def map_union(self, subject: str, head: Node) -> None:
        self.add_axiom("DisjointUnion", self.map_term(subject), *self.map_list(head))

    def map_chain(self, subject: str, head: Node) -> None:
        property_chain = make_construct("ObjectPropertyChain", *self.map_list(head))
        self.add_axiom("SubObjectPropertyOf", property_chain, self.map_term(subject))

    def map_key(self, subject: str, head: Node) -> None:
        keys = self.map_list(head)
        data_keys = make_construct("", *(key for key in keys if self.get_property_kind(key) == "Data"))
        object_keys = make_construct("", *(key for key in keys if self.get_property_kind(key) != "Data"))
        self.add_axiom("HasKey", self.map_term(subject), object_keys, data_keys)

    def map_named_expression(self, iri: str) -> None:
        """Map the expression triples of the named class `iri`, which OWL 1 allows, to an equivalence."""
        term = self.expressions.map_expression(iri)
        self.add_axiom("DatatypeDefinition" if self.expressions.is_data_range(term) else "EquivalentClasses", iri, term)

    def map_reified_axioms(self) -> None:
        list_heads = dict(self.triples[OWL + "members"] + self.triples[OWL + "distinctMembers"])
        for name, kind in _NARY_AXIOMS.items():
            for group in self.subjects_by_type.get(name, ()):
                self.apply_rule(self.map_nary_axiom, kind, list_heads.get(group, ""))
        sources, properties = (dict(self.triples[OWL + name]) for name in ("sourceIndividual", "assertionProperty"))
        for property_kind, name in (("Object", "targetIndividual"), ("Data", "targetValue")):
            for node, target in self.triples[OWL + name]:
                nodes = (properties.get(node, "_:"), sources.get(node, Literal("")), target)
                self.apply_rule(self.map_assertion, f"Negative{property_kind}PropertyAssertion", *nodes)

    def map_nary_axiom(self, kind: str, head: Node) -> None:
        parse_member = self.map_individual if kind == "DifferentIndividuals" else self.map_term
        self.add_axiom(kind, *map(parse_member, self.expressions.get_list_members(head)))

    def map_assertion(self, kind: str, term: Node, *individuals: Node) -> None:
        self.add_axiom(kind, self.map_term(term), *map(self.map_individual, individuals))

    def map_types(self) -> None:
        for name in CHARACTERISTICS:
            for subject in self.subjects_by_type.get(f"{OWL}{name}Property", ()):
                self.apply_rule(self.map_assertion, name + "{}Property", subject)
        deprecated_types = OWL + "DeprecatedClass", OWL + "DeprecatedProperty"
        for subject in chain(*(self.subjects_by_type[kind] for kind in deprecated_types)):
            self.module.annotations.append(Annotation(subject, DEPRECATED, "true"))
        for kind, subjects in self.subjects_by_type.items():
            if isinstance(kind, str) and (kind == THING or not kind.startswith(BUILT_IN_NAMESPACES)):
                for subject in subjects:
                    if subject not in self.reserved_nodes:
                        self.apply_rule(self.map_assertion, "ClassAssertion", kind, subject)

    def is_annotation_property(self, predicate: str) -> bool:
        """Return whether `predicate` annotates. Labels and definitions do, even if declared as data properties."""
        return predicate in _STANDARD_ANNOTATION_PROPERTIES or predicate in self.declared["AnnotationProperty"]

    def partition_string_triples(self, string_triples: list[Annotation]) -> None:
        """Move each of `string_triples` to `triples` if its predicate is logical, or else to the annotations."""
        predicates = {annotation.property for annotation in string_triples}
        candidates = predicates & (self.declared["DataProperty"] | self.undeclared_properties)
        candidates |= {iri for iri in predicates if iri.startswith(BUILT_IN_NAMESPACES)}
        logical_predicates = set(filterfalse(self.is_annotation_property, candidates))
        add_annotation, reserved_nodes = self.module.annotations.append, self.reserved_nodes
        for annotation in string_triples:
            if annotation.property in logical_predicates:
                value = Literal(annotation.value, annotation.language)
                self.triples[annotation.property].append((annotation.subject, value))
            elif annotation.subject not in reserved_nodes and annotation.subject[:2] != "_:":
                add_annotation(annotation)

    def map_property_assertions(self) -> None:
        for predicate, pairs in self.triples.items():
            is_annotation = self.is_annotation_property(predicate)
            if predicate.startswith(BUILT_IN_NAMESPACES) and not is_annotation:
                continue
            is_object_property, is_data_property = (
                not is_annotation and (predicate in self.declared[kind] or predicate in self.undeclared_properties)
                for kind in ("ObjectProperty", "DataProperty")
            )
            for subject, value in pairs:
                if subject in self.reserved_nodes:
                    continue
                if is_data_property if isinstance(value, Literal) else is_object_property:
                    kind = "DataPropertyAssertion" if isinstance(value, Literal) else "ObjectPropertyAssertion"
                    operands = (predicate, self.map_individual(subject), self.map_individual(value))
                    self.module.axioms.append(Construct(kind, operands))
                elif subject[:2] != "_:":
                    self.module.add_annotation(subject, predicate, value)
