"""A tiny ontology with a fixed list of suggestions, so that tests of the review do not depend on a ranker."""

import numpy as np

from ontosub import formats
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent
from ontosub.reasoning import classify
from ontosub.review.actions import ANONYMOUS, ActionContext
from ontosub.storage.project_review import ProjectReview
from ontosub.suggestion import Suggestion

FIRST, SECOND = ActionContext("first", "browser-1"), ActionContext("second", "browser-2")
NAMESPACE = "https://example.org/kitchen#"
TURTLE = f"""@prefix : <{NAMESPACE}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

<https://example.org/kitchen> a owl:Ontology .
:Tool a owl:Class ; rdfs:label "tool" ; owl:disjointWith :Food .
:Food a owl:Class ; rdfs:label "food" .
:Knife a owl:Class ; rdfs:label "knife" ; rdfs:subClassOf :Tool .
:Cleaver a owl:Class ; rdfs:label "cleaver" ; rdfs:subClassOf :Knife .
:BreadKnife a owl:Class ; rdfs:label "bread knife" ; rdfs:subClassOf :Tool .
:CheeseKnife a owl:Class ; rdfs:label "cheese knife" .
:Bread a owl:Class ; rdfs:label "bread" ; rdfs:subClassOf :Food .
:Creme a owl:Class ; rdfs:label "crème brûlée" ; skos:altLabel "burnt cream" .
:oldFaithful a owl:NamedIndividual ; rdfs:label "old faithful" .
<https://elsewhere.example/Spoon> a owl:Class ; rdfs:label "spoon" .
"""


def build_edge(subject, parent):
    return Edge(NAMESPACE + subject, NAMESPACE + parent, "type" if subject[0].islower() else "subclass")


def build_key(subject, parent):
    return MissingParent(build_edge(subject, parent)).key


def list_accepted_keys(review):
    return tuple(MissingParent(edge).key for edge in review.get_queue().accepted_edges)


SUGGESTIONS = [
    Suggestion(build_edge("BreadKnife", "Knife"), 0.9, pattern="X knife → knife"),
    Suggestion(build_edge("CheeseKnife", "Knife"), 0.8, pattern="X knife → knife"),
    Suggestion(build_edge("Creme", "Food"), 0.7),
    Suggestion(build_edge("CheeseKnife", "Tool"), 0.6),
    Suggestion(build_edge("CheeseKnife", "Food"), 0.5),
    Suggestion(build_edge("oldFaithful", "Knife"), 0.4),
]
KEYS = [MissingParent(suggestion.edge).key for suggestion in SUGGESTIONS]


class FixedRun:
    """The part of a run that the review uses. A rejection lowers the scores of the same pattern."""

    def __init__(self, ontology, suggestions):
        self.ontology, self.classification = ontology, classify(ontology)
        self.suggestions = [s for s in suggestions if ontology.get_endpoint_ids(s.edge)]

    def rescore(self, verdicts):
        rejected_patterns = {s.pattern for s in self.suggestions if s.pattern and verdicts.get(s.edge) is False}
        return np.array([s.score / 10 if s.pattern in rejected_patterns else s.score for s in self.suggestions])

    def parents_of(self, entity_id, count):
        return [s for s in self.suggestions if self.ontology.get_endpoint_ids(s.edge)[0] == entity_id][:count]


def parse_kitchen(turtle=TURTLE):
    return formats.read(formats.Upload.from_files({"kitchen.ttl": turtle.encode()}), own=[NAMESPACE])


def open_review(workspace, project, turtle=TURTLE, suggestions=SUGGESTIONS):
    """Add the release `turtle` to `project`, and return its review."""
    job = workspace.jobs.submit_job(project, "run", files={"kitchen.ttl": turtle.encode()}, state="done")
    ontology = parse_kitchen(turtle)
    workspace.projects.store_replacements(project, ontology.deprecated)
    return ProjectReview(workspace, job, FixedRun(ontology, suggestions))


def undo_last_action(review, context=ANONYMOUS):
    """Undo the latest action of the author in `context`, if there is one, and return it."""
    if action := review.get_undoable_action(context):
        review.undo_action(action, context)
    return action
