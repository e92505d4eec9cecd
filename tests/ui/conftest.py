import pytest

from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.workspace import Workspace
from tests.review.kitchen import TURTLE, open_review

DEFINED_CLASS_TURTLE = """
:Chopper a owl:Class ; rdfs:label "<b>chopper</b>" ;
    owl:equivalentClass [ owl:intersectionOf ( :Knife [ a owl:Restriction ;
        owl:onProperty :cuts ; owl:someValuesFrom :Food ] ) ] .
:cuts a owl:ObjectProperty .
"""


@pytest.fixture
def statistics(tmp_path):
    workspace = Workspace(tmp_path)
    return EntityStatistics(
        open_review(workspace, workspace.projects.create_project("Kitchen").id, TURTLE + DEFINED_CLASS_TURTLE)
    )


@pytest.fixture
def ids(statistics):
    return {entity.label: entity_id for entity_id, entity in enumerate(statistics.ontology.entities)}
