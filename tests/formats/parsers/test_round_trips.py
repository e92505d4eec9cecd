"""Random ontologies round-trip through independent serializers and the parsers."""

import json
from xml.sax.saxutils import escape, quoteattr

import pyoxigraph
from hypothesis import given
from hypothesis import strategies as st

from ontosub.ontology import Annotation, Construct, Literal, build_construct
from ontosub.ontology.axioms import to_functional_syntax
from tests.formats.parsers.snippets import OBO, PREFIXES, build_ofn, build_omn, build_owlxml, build_turtle, read_snippet

LABEL = PREFIXES["rdfs"] + "label"
CLASSES, PROPERTIES = [f"{OBO}EX_{n}" for n in range(6)], [f"{OBO}RO_{n}" for n in range(2)]
classes, properties = st.sampled_from(CLASSES), st.sampled_from(PROPERTIES)
characters = st.sampled_from("\"'\\!{}[]<>&#=:@^, \n\t") | st.characters(categories=["L", "N", "P", "S"])
labels = st.dictionaries(classes, st.text(characters, min_size=1).map(str.strip).filter(bool))


def generate_existentials(fillers):
    return st.builds(build_construct, st.just("ObjectSomeValuesFrom"), properties, fillers)


def generate_expressions(operand_strategy):
    groups = st.lists(operand_strategy, min_size=2, max_size=3, unique=True)
    return st.one_of(
        generate_existentials(operand_strategy),
        st.builds(build_construct, st.just("ObjectAllValuesFrom"), properties, operand_strategy),
        st.builds(build_construct, st.just("ObjectComplementOf"), operand_strategy),
        groups.map(lambda operands: build_construct("ObjectUnionOf", *operands)),
        groups.map(lambda operands: build_construct("ObjectIntersectionOf", *operands)),
    )


def generate_subsumptions(parents):
    return st.lists(st.builds(build_construct, st.just("SubClassOf"), classes, parents), min_size=1, max_size=6)


def serialize_functional(axioms, labels_by_iri):
    annotations = [
        build_construct("AnnotationAssertion", LABEL, iri, Literal(text)) for iri, text in labels_by_iri.items()
    ]
    return build_ofn(
        "\n".join(
            [*(f"Declaration(Class(<{iri}>))" for iri in CLASSES), *map(to_functional_syntax, axioms + annotations)]
        )
    )


def serialize_owlxml(axioms, labels_by_iri):
    def serialize_term(term):
        if isinstance(term, Construct):
            return f"<{term.kind}>{''.join(map(serialize_term, term.args))}</{term.kind}>"
        return f"<{'Class' if term in CLASSES else 'ObjectProperty'} IRI={quoteattr(term)}/>"

    annotation = (
        '<AnnotationAssertion><AnnotationProperty IRI="{}"/><IRI>{}</IRI><Literal>{}</Literal></AnnotationAssertion>'
    )
    annotations = [annotation.format(LABEL, iri, escape(text)) for iri, text in labels_by_iri.items()]
    return build_owlxml(
        "\n".join([*map(serialize_term, [Construct("Declaration", (iri,)) for iri in CLASSES] + axioms), *annotations])
    )


def serialize_manchester(axioms, labels_by_iri):
    keywords = {"ObjectSomeValuesFrom": "some", "ObjectAllValuesFrom": "only", "ObjectUnionOf": "or"}

    def serialize_term(term):
        if isinstance(term, str):
            return f"<{term}>"
        if term.kind == "ObjectComplementOf":
            return f"(not {serialize_term(term.args[0])})"
        return "(" + f" {keywords.get(term.kind, 'and')} ".join(map(serialize_term, term.args)) + ")"

    frames = [f"Class: <{iri}>" for iri in CLASSES]
    frames += [f"Class: <{axiom.args[0]}> SubClassOf: {serialize_term(axiom.args[1])}" for axiom in axioms]
    frames += [
        f"Class: <{iri}> Annotations: rdfs:label {to_functional_syntax(Literal(text))}"
        for iri, text in labels_by_iri.items()
    ]
    return build_omn("\n".join(frames))


def serialize_turtle(axioms, labels_by_iri):
    def serialize_term(term):
        if isinstance(term, str):
            return f"<{term}>"
        predicate, operands = "owl:" + term.kind[6].lower() + term.kind[7:], [serialize_term(arg) for arg in term.args]
        if term.kind.endswith("From"):
            return f"[ a owl:Restriction ; owl:onProperty {operands[0]} ; {predicate} {operands[1]} ]"
        return f"[ {predicate} {operands[0] if len(operands) == 1 else '(' + ' '.join(operands) + ')'} ]"

    lines = [f"<{iri}> a owl:Class ." for iri in CLASSES]
    lines += [f"<{axiom.args[0]}> rdfs:subClassOf {serialize_term(axiom.args[1])} ." for axiom in axioms]
    lines += [f"<{iri}> rdfs:label {json.dumps(text, ensure_ascii=False)} ." for iri, text in labels_by_iri.items()]
    return build_turtle("\n".join(lines))


def build_oxigraph_serializer(syntax):
    def serialize(axioms, labels_by_iri):
        return pyoxigraph.serialize(
            pyoxigraph.parse(serialize_turtle(axioms, labels_by_iri), pyoxigraph.RdfFormat.TURTLE), None, syntax
        )

    return serialize


def serialize_obo(axioms, labels_by_iri):
    def contract_iri(iri):
        return iri.removeprefix(OBO).replace("_", ":")

    escapes = str.maketrans({"\n": r"\n", "\t": r"\t"} | {character: "\\" + character for character in '\\!{"'})
    lines = []
    for iri in CLASSES:
        lines += [
            "",
            "[Term]",
            f"id: {contract_iri(iri)}",
            *([f"name: {labels_by_iri[iri].translate(escapes)}"] if iri in labels_by_iri else []),
        ]
        for parent in (axiom.args[1] for axiom in axioms if axiom.args[0] == iri):
            is_named = isinstance(parent, str)
            lines.append(
                f"is_a: {contract_iri(parent)}"
                if is_named
                else f"relationship: {' '.join(map(contract_iri, parent.args))}"
            )
    return "\n".join(["format-version: 1.2", *lines, ""])


def serialize_obographs(axioms, labels_by_iri):
    nodes = [{"id": iri, "type": "CLASS", "lbl": labels_by_iri.get(iri, "")} for iri in CLASSES]
    edges = [
        (sub, *(("is_a", parent) if isinstance(parent, str) else parent.args))
        for sub, parent in (a.args for a in axioms)
    ]
    edges = [{"sub": sub, "pred": pred, "obj": obj} for sub, pred, obj in edges]
    return json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]})


SERIALIZERS = [serialize_functional, serialize_owlxml, serialize_manchester, serialize_turtle]
SERIALIZERS += [
    build_oxigraph_serializer(getattr(pyoxigraph.RdfFormat, name)) for name in ("N_TRIPLES", "RDF_XML", "JSON_LD")
]


def assert_round_trip(serialize, axioms, labels_by_iri):
    ontology = read_snippet(serialize(axioms, labels_by_iri))
    assert list(ontology.class_ids) == CLASSES
    assert sorted(ontology.axioms, key=to_functional_syntax) == sorted(set(axioms), key=to_functional_syntax)
    assert ontology.annotations == tuple(Annotation(iri, LABEL, labels_by_iri[iri]) for iri in sorted(labels_by_iri))
    assert ontology.warnings == ()


@given(generate_subsumptions(st.recursive(classes, generate_expressions, max_leaves=6)), labels)
def test_nested_expressions_and_special_characters_round_trip(axioms, labels_by_iri):
    for serialize in SERIALIZERS:
        assert_round_trip(serialize, axioms, labels_by_iri)


@given(generate_subsumptions(classes | generate_existentials(classes)), labels)
def test_obo_formats_round_trip(axioms, labels_by_iri):
    for serialize in (serialize_obo, serialize_obographs):
        assert_round_trip(serialize, axioms, labels_by_iri)
