"""Small ontologies, written in a shorthand or drawn at random."""

import random
import re

from ontosub.ontology import Edge, Entity, Literal, Ontology, build_construct
from ontosub.ontology.axioms import iter_signature

NAMESPACE = "http://example.org/"
XSD = "http://www.w3.org/2001/XMLSchema#"
ABBREVIATIONS = {
    "Sub": "SubClassOf",
    "Same": "EquivalentClasses",
    "Apart": "DisjointClasses",
    "Is": "ClassAssertion",
    "Fact": "ObjectPropertyAssertion",
    "And": "ObjectIntersectionOf",
    "Or": "ObjectUnionOf",
    "Not": "ObjectComplementOf",
    "Some": "ObjectSomeValuesFrom",
    "Only": "ObjectAllValuesFrom",
    "Min": "ObjectMinCardinality",
    "Max": "ObjectMaxCardinality",
    "Inverse": "ObjectInverseOf",
    "Chain": "ObjectPropertyChain",
}


def parse_ontology(text, deprecated=()):
    """Read Functional syntax with short names. Classes start with a capital, and individuals with ``i_``."""
    stack = [[]]
    for token in re.findall(r"[^\s()]+\(?|\)", text):
        if token.endswith("("):
            stack.append([ABBREVIATIONS.get(token[:-1], token[:-1])])
        elif token == ")":
            construct = build_construct(*stack.pop())
            stack[-1].append(construct)
        else:
            stack[-1].append(_parse_term(token))
    names = {iri for axiom in stack[0] for iri in iter_signature(axiom) if iri.startswith(NAMESPACE)}
    names = sorted({iri.removeprefix(NAMESPACE) for iri in names} - set(deprecated))
    entities = [Entity(NAMESPACE + name, "class", name) for name in names if name[0].isupper()]
    entities += [Entity(NAMESPACE + name, "individual", name) for name in names if name.startswith("i_")]
    return Ontology(
        tuple(entities), tuple(dict.fromkeys(stack[0])), deprecated={NAMESPACE + name: () for name in deprecated}
    )


def _parse_term(token):
    if token.isdigit():
        return int(token)
    if token.startswith("_:"):
        return token
    if token in ("Thing", "Nothing", "topObjectProperty", "bottomObjectProperty"):
        return "http://www.w3.org/2002/07/owl#" + token
    if "^" in token:
        text, datatype = token.split("^")
        return Literal(text, datatype=XSD + datatype)
    return XSD + token[4:] if token.startswith("xsd:") else NAMESPACE + token


def parse_edges(text):
    """Read edges such as ``A<B i_x<C``."""
    pairs = [pair.split("<") for pair in text.split()]
    return [
        Edge(NAMESPACE + subject, NAMESPACE + parent, "type" if subject.startswith("i_") else "subclass")
        for subject, parent in pairs
    ]


def parse_id_arrays(ontology, text):
    """Return the subjects and the parents of edges such as ``A<B i_x<C``."""
    return list(zip(*map(ontology.get_endpoint_ids, parse_edges(text)), strict=True))


def format_edges(ontology, hierarchy):
    return {
        f"{ontology.entities[subject].label}<{ontology.entities[parent].label}"
        for subject, parent in zip(*hierarchy.edges, strict=True)
    }


def generate_axioms(seed, individuals=False, nominals=False, properties=False):
    """Return the text of a random ontology with inverses, chains, unions, negation and counting."""
    rng = random.Random(seed)
    classes = [f"C{index}" for index in range(rng.randint(5, 9))]
    individual_names = ["i_a", "i_b", "i_c"]

    def draw_class():
        return rng.choice(classes)

    def draw_role(choices="prst"):  # Only t and u are implied by chains, so only the others may be counted.
        return rng.choice(["{}", "{}", "{}", "Inverse({})"]).format(rng.choice(choices))

    def draw_expression(depth=2):
        if not depth or rng.random() < 0.3:
            return draw_class()
        operand = draw_expression(depth - 1)
        templates = [f"Some({draw_role('prstu')} {operand})"] * 4 + [f"Only({draw_role('prstu')} {operand})"] * 3
        templates += [f"And({operand} {draw_class()})", f"Or({operand} {draw_class()})", f"Not({operand})"] * 2
        templates += [f"Min(2 {draw_role('pr')} {operand})", f"Max({rng.randint(1, 2)} {draw_role('pr')} {operand})"]
        if nominals:
            templates += [f"ObjectHasValue({draw_role()} {rng.choice(individual_names)})", "ObjectOneOf(i_a i_b)"]
        if properties:
            templates += [f"ObjectHasSelf({draw_role('prs')})"] * 2
        return rng.choice(templates)

    axioms = [
        f"Sub({subclass} {rng.choice(classes[:index])})"
        for index, subclass in enumerate(classes)
        if index and rng.random() < 0.4
    ]
    axioms += [f"Sub({subclass} Thing)" for subclass in classes]
    axioms += [f"Sub({draw_class()} {draw_expression()})" for _ in range(rng.randint(3, 8))]
    axioms += [f"Same({draw_class()} And({draw_class()} {draw_expression()}))" for _ in range(rng.randint(0, 2))]
    optional_axioms = [
        f"Sub({draw_expression()} {draw_expression(1)})",
        *(f"Apart({' '.join(rng.sample(classes, size))})" for size in (2, 2, 3)),
        f"DisjointUnion({' '.join(rng.sample(classes, 3))})",
        f"ObjectPropertyDomain({draw_role('prstu')} {draw_class()})",
        f"ObjectPropertyRange({draw_role('prstu')} {draw_expression(1)})",
        f"FunctionalObjectProperty({draw_role('pr')})",
        "InverseFunctionalObjectProperty(r)",
        "SubObjectPropertyOf(p r)",
        "SubObjectPropertyOf(r t)",
        "SubObjectPropertyOf(t u)",
        "InverseObjectProperties(r s)",
        "SymmetricObjectProperty(p)",
        "TransitiveObjectProperty(t)",
        f"SubObjectPropertyOf(Chain({rng.choice(['p r', 'u p', 'p u', 't p'])}) u)",
    ]
    axioms += [axiom for axiom in optional_axioms if rng.random() < 0.3]
    if individuals:
        axioms += [f"Is({draw_expression(1)} {individual})" for individual in individual_names]
        axioms += [
            f"Fact({rng.choice('prst')} {' '.join(rng.sample(individual_names, 2))})" for _ in range(rng.randint(0, 3))
        ]
        axioms += ["DifferentIndividuals(i_a i_b i_c)"] * rng.randint(0, 1)
    if properties:
        optional_axioms = [
            f"{kind}ObjectProperty({rng.choice('prs')})" for kind in ("Irreflexive", "Asymmetric", "Reflexive")
        ]
        optional_axioms += [f"DisjointObjectProperties({' '.join(rng.sample('prs', 2))})"]
        axioms += [axiom for axiom in optional_axioms if rng.random() < 0.3]
    return " ".join(axioms)
