"""A small Turtle ontology, and builders of changes to it."""

from ontosub import Change, Edge, Upload, read
from ontosub.export import to_axiom_changes

NAMESPACE = "http://example.org/zoo#"
HEADER = f"""@prefix : <{NAMESPACE}> .
@prefix zoo: <{NAMESPACE}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
ZOO = f"""{HEADER}
<http://example.org/zoo> a owl:Ontology .
:Animal a owl:Class ; rdfs:label "animal" ; owl:disjointWith :Plant .
:Plant a owl:Class ; rdfs:label "plant" .
:Mammal a owl:Class ; rdfs:label "mammal" ; rdfs:subClassOf :Animal .
:Pet a owl:Class ; rdfs:label "pet" .
:Dog a owl:Class ; rdfs:label "dog" ; rdfs:subClassOf :Animal .
:Cat a owl:Class ; rdfs:label "cat" ; rdfs:subClassOf :Mammal .
:Fish a owl:Class ; rdfs:label "fish" ; rdfs:subClassOf :Animal .
:Beast a owl:Class ; rdfs:label "obsolete beast" ; owl:deprecated true .
:tom a owl:NamedIndividual, :Cat .
"""


def create_upload(extra_statements=""):
    return Upload.from_files({"zoo.ttl": (ZOO + extra_statements).encode()})


def create_edge(subject, parent):
    """Return the edge between two local names. A lowercase `subject` is an individual."""
    return Edge(NAMESPACE + subject, NAMESPACE + parent, "type" if subject[0].islower() else "subclass")


def parse_changes(*rows):
    """Return the axiom changes for `rows`, each "subject parent" followed by any replaced parents."""
    return to_axiom_changes(
        Change(create_edge(subject, parent), tuple(NAMESPACE + name for name in old_parents))
        for subject, parent, *old_parents in map(str.split, rows)
    )


def format_sheet(*rows, header="subject parent replaces"):
    """Return a TSV sheet of space-separated `rows`."""
    return "".join(line.replace(" ", "\t") + "\n" for line in (header, *rows))


def read_edges(data):
    return set(filter(None, map(Edge.from_axiom, read(Upload.from_files({"zoo.ttl": data})).axioms)))


def get_parent_names(data, subject):
    """Return the local names of the asserted parents of `subject` in the ontology `data`."""
    return {edge.parent.removeprefix(NAMESPACE) for edge in read_edges(data) if edge.subject == NAMESPACE + subject}
