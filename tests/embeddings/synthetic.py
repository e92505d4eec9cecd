"""Small ontologies for the tests of the papers' methods."""

from ontosub.ontology import Edge, Entity, Ontology, build_construct

KINDS = ("bread", "cheese", "juice", "soup", "sauce", "cake")
FLAVOURS = ("apple", "onion", "lemon", "garlic", "plum", "ginger", "walnut", "tomato", "pepper", "honey")


def build_ontology(classes, axioms=(), individuals=(), **fields):
    """Each name is its own IRI and label."""
    entities = [Entity(name, "class", name) for name in sorted(classes)]
    entities += [Entity(name, "individual", name) for name in sorted(individuals)]
    return Ontology(tuple(entities), tuple(axioms), **fields)


def build_food_ontology(relation="subclass"):
    """Ten foods under each of six kinds, whose name they end in."""
    edges = [Edge(f"{flavour} {kind}", kind, relation) for kind in KINDS for flavour in FLAVOURS]
    names = tuple(edge.subject for edge in edges)
    classes, individuals = (KINDS + names, ()) if relation == "subclass" else (KINDS, names)
    return build_ontology(classes, [edge.to_axiom() for edge in edges], individuals)


def build_subsumption(subject, parent):
    return build_construct("SubClassOf", subject, parent)


def build_existential(relation, filler):
    return build_construct("ObjectSomeValuesFrom", relation, filler)
