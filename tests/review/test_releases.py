import pytest

from ontosub.proposals import parse_key
from ontosub.review.actions import Decision
from ontosub.review.changes import list_accepted_changes
from ontosub.review.details import get_edge_details
from ontosub.review.review import RefusedActionError
from ontosub.suggestion import Suggestion
from tests.review.kitchen import NAMESPACE, TURTLE, build_edge, build_key, list_accepted_keys, open_review


def deprecate_class(turtle, old, *new):
    """Return a release in which a class is obsolete."""
    other_lines = "\n".join(
        line for line in turtle.splitlines() if not line.startswith(f":{old} ") and "deprecated" not in line
    )
    replaced_by = "".join(f" ; <http://purl.obolibrary.org/obo/IAO_0100001> :{name}" for name in new)
    return f"{other_lines}\n:{old} a owl:Class ; owl:deprecated true{replaced_by} .\n" + "".join(
        f":{n} a owl:Class .\n" for n in new
    )


def test_an_accepted_edge_that_is_now_in_the_file_is_done(workspace, project, review):
    review.record_decision(Decision(build_key("Creme", "Food"), "accepted"))
    later_review = open_review(workspace, project, TURTLE + ":Creme rdfs:subClassOf :Food .", [])
    assert later_review.get_queue().get_status(build_key("Creme", "Food")).label == "done"
    assert list_accepted_changes(later_review) == []


def test_a_rejection_follows_a_term_through_releases_that_forget_it(workspace, project, review):
    review.record_decision(Decision(build_key("Creme", "Food"), "rejected"))
    second = deprecate_class(TURTLE, "Creme", "Custard")
    open_review(workspace, project, second)
    third = open_review(
        workspace, project, deprecate_class(second, "Custard", "Flan"), [Suggestion(build_edge("Flan", "Food"), 0.9)]
    )
    assert ":Creme" not in third.job.read_files()["kitchen.ttl"].decode()
    assert third.get_queue().get_status(build_key("Flan", "Food")).label == "rejected"


def test_when_a_term_is_split_a_rejection_holds_for_each_part_and_an_accept_for_none(workspace, project, review):
    review.record_decisions(
        [Decision(build_key("Creme", "Tool"), "rejected"), Decision(build_key("Creme", "Food"), "accepted")]
    )
    later_review = open_review(workspace, project, deprecate_class(TURTLE, "Creme", "Custard", "Flan"))
    assert [later_review.get_queue().get_status(build_key(name, "Tool")).label for name in ("Custard", "Flan")] == [
        "rejected"
    ] * 2
    assert list_accepted_keys(later_review) == ()
    assert list_accepted_changes(later_review) == parse_key(build_key("Creme", "Food")).to_changes()


def test_a_later_verdict_on_the_new_term_wins(workspace, project, review):
    review.record_decision(Decision(build_key("Creme", "Food"), "rejected"))
    later_review = open_review(workspace, project, deprecate_class(TURTLE, "Creme", "Custard"))
    later_review.record_decision(Decision(build_key("Custard", "Food"), "accepted"))
    assert list_accepted_keys(later_review) == (build_key("Custard", "Food"),)


def test_a_replacement_is_exported_until_the_release_drops_the_old_parent(workspace, project, review):
    bread_knife = build_key("BreadKnife", "Knife")
    review.record_decision(Decision(bread_knife, "accepted", replaces=(NAMESPACE + "Tool",)))
    later_review = open_review(workspace, project, TURTLE + ":BreadKnife rdfs:subClassOf :Knife .", [])
    assert later_review.get_queue().get_status(bread_knife).label == "accepted"
    assert list_accepted_changes(later_review) == parse_key(bread_knife).to_changes([NAMESPACE + "Tool"])

    moved = TURTLE.replace('"bread knife" ; rdfs:subClassOf :Tool', '"bread knife" ; rdfs:subClassOf :Knife')
    assert open_review(workspace, project, moved, []).get_queue().get_status(bread_knife).label == "done"


def test_root_marks_and_replaced_parents_follow_a_merge(workspace, project, review):
    review.set_root(NAMESPACE + "Tool")
    review.record_decision(Decision(build_key("BreadKnife", "Knife"), "accepted", replaces=(NAMESPACE + "Tool",)))
    later_review = open_review(
        workspace, project, deprecate_class(TURTLE, "Tool", "Device").replace("Of :Tool", "Of :Device")
    )
    assert later_review.get_queue().root_iris == {NAMESPACE + "Device"}
    assert list_accepted_changes(later_review) == parse_key(build_key("BreadKnife", "Knife")).to_changes(
        [NAMESPACE + "Device"]
    )


def test_an_obsolete_parent_can_be_replaced_by_its_own_replacement(workspace, project):
    obsolete = deprecate_class(TURTLE, "Dessert", "Food") + ":Creme rdfs:subClassOf :Dessert ."
    review, key = open_review(workspace, project, obsolete), build_key("Creme", "Food")
    replaceable = get_edge_details(review, parse_key(key).edge).replaceable_parents
    assert replaceable == (NAMESPACE + "Dessert",)
    review.record_decision(Decision(key, "accepted", replaces=replaceable))
    assert list_accepted_changes(review) == parse_key(key).to_changes(replaceable)
    later_review = open_review(workspace, project, obsolete.replace("Of :Dessert", "Of :Food"))
    assert list_accepted_changes(later_review) == []


def test_a_parent_that_the_file_excludes_counts_as_rejected(workspace, project, review):
    review.record_decision(Decision(build_key("Creme", "Food"), "accepted"))
    excluded = "<http://purl.obolibrary.org/obo/mondo#excluded_subClassOf>"
    later_review = open_review(
        workspace, project, f"{TURTLE} :Creme {excluded} :Food . :BreadKnife {excluded} :Knife ."
    )
    for excluded_key in build_key("Creme", "Food"), build_key("BreadKnife", "Knife"):
        assert later_review.get_queue().get_status(excluded_key).label == "rejected"
        with pytest.raises(RefusedActionError, match="excluded_subClassOf"):
            later_review.record_decision(Decision(excluded_key, "accepted"))
    assert list_accepted_changes(later_review) == []
