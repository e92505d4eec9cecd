"""OBO Graphs JSON: https://github.com/geneontology/obographs"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.grammar import MalformedError, make_construct, make_expression
from ontosub.formats.parsers.iris import expand_curie, is_url
from ontosub.formats.parsers.json_text import find_line_number, load_json
from ontosub.formats.parsers.labels import NAMING_PROPERTIES
from ontosub.formats.parsers.module import IrisByKind, Module
from ontosub.formats.parsers.vocabulary import (
    COMMENT,
    DEFINITION,
    DEPRECATED,
    IN_SUBSET,
    LABEL,
    OIO,
    OWL,
    RDFS,
    STANDARD_PREFIXES,
    TYPE,
    XREF,
)
from ontosub.ontology import Construct, Literal
from ontosub.progress import Progress


class _Record(Struct, rename="camel", frozen=True):
    """The base of the schema classes. Unknown fields are ignored."""


class _PropertyValue(_Record, frozen=True):
    pred: str = ""
    val: str | bool | float = ""


class _Meta(_Record, frozen=True):
    definition: _PropertyValue | None = None
    comments: tuple[str, ...] = ()
    subsets: tuple[str, ...] = ()
    synonyms: tuple[_PropertyValue, ...] = ()
    xrefs: tuple[_PropertyValue, ...] = ()
    basic_property_values: tuple[_PropertyValue, ...] = ()
    deprecated: bool | str | int = False
    version: str = ""


class _Node(_Record, frozen=True):
    id: str
    lbl: str = ""
    type: str = ""
    property_type: str = ""
    meta: _Meta = _Meta()


class _Edge(_Record, frozen=True):
    sub: str
    pred: str
    obj: str


class _Restriction(_Record, frozen=True):
    property_id: str = ""
    filler_id: str = ""


class _LogicalDefinition(_Record, frozen=True):
    defined_class_id: str
    genus_ids: tuple[str, ...] = ()
    restrictions: tuple[_Restriction | None, ...] = ()


class _EquivalentNodesSet(_Record, frozen=True):
    node_ids: tuple[str, ...] = ()


class _PropertyAxioms(_Record, frozen=True):
    predicate_id: str
    domain_class_ids: tuple[str, ...] = ()
    range_class_ids: tuple[str, ...] = ()
    all_values_from_edges: tuple[_Edge, ...] = ()
    chain_predicate_ids: tuple[str, ...] = ()


class _Graph(_Record, frozen=True):
    id: str = ""
    meta: _Meta = _Meta()
    nodes: tuple[_Node, ...] = ()
    edges: tuple[_Edge, ...] = ()
    equivalent_nodes_sets: tuple[_EquivalentNodesSet, ...] = ()
    logical_definition_axioms: tuple[_LogicalDefinition, ...] = ()
    domain_range_axioms: tuple[_PropertyAxioms, ...] = ()
    property_chain_axioms: tuple[_PropertyAxioms, ...] = ()


class _GraphDocument(_Record, frozen=True):
    graphs: tuple[_Graph, ...]


_ENTITY_KINDS_BY_NODE_TYPE = {
    "CLASS": "Class",
    "INDIVIDUAL": "NamedIndividual",
    "OBJECT": "ObjectProperty",
    "DATA": "DataProperty",
    "ANNOTATION": "AnnotationProperty",
}
_PREDICATES = {
    RDFS + "subClassOf": "is_a",
    TYPE: "type",
    RDFS + "subPropertyOf": "subPropertyOf",
    OWL + "inverseOf": "inverseOf",
}


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the OBO Graphs `document`, merging its graphs."""
    try:
        graphs = msgspec.convert(load_json(document.text), _GraphDocument).graphs
        module = Module(iri=graphs[0].id, version_iri=graphs[0].meta.version) if graphs else Module()
        for graph in graphs:
            progress("Reading", 0.5)
            _parse_nodes(graph, module)
        for graph in graphs:
            progress("Reading", 0.8)
            module.axioms += [axiom for edge in graph.edges if (axiom := _parse_edge(edge, module))]
            module.axioms += _iter_other_axioms(graph, module)
            module.anonymous_individuals |= {iri for e in graph.edges for iri in (e.sub, e.obj) if iri[:2] == "_:"}
    except (msgspec.ValidationError, MalformedError) as error:
        line = find_line_number(document.text, str(error).partition(" - at `")[2])
        raise ReadError(f"this is not valid OBO Graphs JSON: {error}", line) from None
    return module


def _expand_id(name: str) -> str:
    return name if name.startswith("_:") else expand_curie(name, STANDARD_PREFIXES)


def _parse_nodes(graph: _Graph, module: Module) -> None:
    annotation_properties = {value.pred for node in graph.nodes for value in node.meta.basic_property_values}
    annotation_properties |= {subset for node in graph.nodes for subset in node.meta.subsets} | NAMING_PROPERTIES.keys()
    for node in graph.nodes:
        subject, meta = _expand_id(node.id), node.meta
        kind = _ENTITY_KINDS_BY_NODE_TYPE.get(node.property_type or node.type)
        if node.type == "PROPERTY" and not kind:
            # Older files do not say which kind of property it is.
            is_annotation = node.id in annotation_properties or subject.startswith(OIO)
            kind = "AnnotationProperty" if is_annotation else "ObjectProperty"
        if kind:
            module.declared[kind].add(subject)
        definition = meta.definition.val if meta.definition else ""
        texts = [(LABEL, node.lbl), (DEFINITION, definition), (DEPRECATED, meta.deprecated)]
        texts += [(COMMENT, comment) for comment in meta.comments] + [(XREF, xref.val) for xref in meta.xrefs]
        for synonym in meta.synonyms:
            scope = synonym.pred or "hasRelatedSynonym"
            texts.append((_expand_id(scope) if ":" in scope else OIO + scope, synonym.val))
        for predicate, text in texts:
            if text:
                module.add_annotation(subject, predicate, Literal(_format_value(text)))
        for subset in meta.subsets:
            module.add_annotation(subject, IN_SUBSET, _expand_id(subset))
        for value in meta.basic_property_values:
            text = _format_value(value.val)
            module.add_annotation(subject, _expand_id(value.pred), text if is_url(text) else Literal(text))


def _format_value(value: str | bool | float) -> str:
    return value if isinstance(value, str) else str(value).lower()


def _parse_edge(edge: _Edge, module: Module) -> Construct | None:
    subject, property_iri, target = _expand_id(edge.sub), _expand_id(edge.pred), _expand_id(edge.obj)
    declared, annotation_properties = module.declared, module.declared["AnnotationProperty"]
    match _PREDICATES.get(property_iri, property_iri):
        case "is_a" | "subClassOf" if not _is_property(subject, declared) and not _is_property(target, declared):
            return Construct("SubClassOf", (subject, target))
        case "type" | "instance_of":
            return Construct("ClassAssertion", (target, subject))
        case "is_a" | "subClassOf" | "subPropertyOf" | "inverseOf" if annotation_properties & {subject, target}:
            return None
        case "is_a" | "subClassOf" | "subPropertyOf":
            property_kind = "Data" if subject in declared["DataProperty"] else "Object"
            return make_construct(f"Sub{property_kind}PropertyOf", subject, target)
        case "inverseOf":
            return make_construct("InverseObjectProperties", subject, target)
    if property_iri in annotation_properties:
        module.add_annotation(subject, property_iri, target)
        return None
    if subject.startswith("_:") or (subject in declared["NamedIndividual"] and subject not in declared["Class"]):
        return Construct("ObjectPropertyAssertion", (property_iri, subject, target))
    return Construct("SubClassOf", (subject, Construct("ObjectSomeValuesFrom", (property_iri, target))))


def _is_property(iri: str, declared: IrisByKind) -> bool:
    kinds = "ObjectProperty", "DataProperty", "AnnotationProperty"
    return iri not in declared["Class"] and any(iri in declared[kind] for kind in kinds)


def _iter_other_axioms(graph: _Graph, module: Module) -> Iterator[Construct]:
    for group in graph.equivalent_nodes_sets:
        if group.node_ids:
            yield make_construct("EquivalentClasses", *map(_expand_id, group.node_ids))
    # An inexpressible restriction is null. The remaining conjuncts would define a broader class.
    for definition in graph.logical_definition_axioms:
        restrictions = [(r.property_id, r.filler_id) for r in definition.restrictions if r]
        restrictions = [pair for pair in restrictions if all(pair)]
        conjuncts = [make_expression("ObjectSomeValuesFrom", *map(_expand_id, pair)) for pair in restrictions]
        conjuncts += map(_expand_id, definition.genus_ids)
        if conjuncts and len(restrictions) == len(definition.restrictions):
            intersection = make_expression("ObjectIntersectionOf", *conjuncts)
            yield make_construct("EquivalentClasses", _expand_id(definition.defined_class_id), intersection)
        else:
            module.dropped_axioms["logical definitions that are incomplete"] += 1
    for axioms in graph.domain_range_axioms + graph.property_chain_axioms:
        property_iri = _expand_id(axioms.predicate_id)
        if property_iri in module.declared["AnnotationProperty"] or property_iri in module.declared["DataProperty"]:
            continue
        for kind, class_ids in (("Domain", axioms.domain_class_ids), ("Range", axioms.range_class_ids)):
            yield from (make_construct(f"ObjectProperty{kind}", property_iri, _expand_id(name)) for name in class_ids)
        for edge in axioms.all_values_from_edges:
            restriction = make_expression("ObjectAllValuesFrom", property_iri, _expand_id(edge.obj))
            yield make_construct("SubClassOf", _expand_id(edge.sub), restriction)
        if len(axioms.chain_predicate_ids) > 1:
            property_chain = make_construct("ObjectPropertyChain", *map(_expand_id, axioms.chain_predicate_ids))
            yield make_construct("SubObjectPropertyOf", property_chain, property_iri)
