import itertools

from ontosub.review.actions import Decision
from ontosub.review.subgraph import build_subgraph
from tests.review.kitchen import TURTLE, build_edge, build_key, open_review


def list_links(review, edge):
    return {
        (link.source.entity.label, link.target.entity.label, link.kind) for link in build_subgraph(review, edge).links
    }


def test_the_subgraph_shows_the_new_edge_its_siblings_and_the_parent_it_makes_redundant(review):
    review.record_decision(Decision(build_key("CheeseKnife", "Knife"), "accepted"))
    assert list_links(review, build_edge("BreadKnife", "Knife")) == {
        ("bread knife", "knife", "proposed"),
        ("bread knife", "tool", "redundant"),
        ("knife", "tool", "asserted"),
        ("cleaver", "knife", "asserted"),
    }
    assert ("cheese knife", "knife", "accepted") in list_links(review, build_edge("CheeseKnife", "Food"))


def test_no_two_terms_share_a_cell_whatever_the_edge(review):
    for subject, parent in itertools.product(["Tool", "Knife", "Cleaver", "BreadKnife", "Bread"], repeat=2):
        nodes = build_subgraph(review, build_edge(subject, parent)).nodes
        assert len({(node.row, node.column) for node in nodes}) == len(nodes)


def test_siblings_that_do_not_fit_are_counted_and_similar_ones_come_first(workspace, project):
    siblings = "".join(f':K{n} a owl:Class ; rdfs:label "blade {n}" ; rdfs:subClassOf :Knife .\n' for n in range(20))
    similar = ':Wire a owl:Class ; rdfs:label "cheese wire" ; rdfs:subClassOf :Knife .'
    subgraph = build_subgraph(
        open_review(workspace, project, TURTLE + siblings + similar), build_edge("CheeseKnife", "Knife")
    )
    assert subgraph.hidden_sibling_count == 20
    assert "cheese wire" in {node.entity.label for node in subgraph.nodes}
