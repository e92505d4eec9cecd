import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontosub.ontology import Edge
from ontosub.proposals import MissingParent, parse_key
from ontosub.reasoning import Classification, check_together
from ontosub.review.actions import Decision
from ontosub.review.details import get_edge_details
from ontosub.review.queue import ReviewStatus
from ontosub.review.review import RefusedActionError
from ontosub.storage.project_review import ProjectReview
from ontosub.suggestion import Suggestion
from ontosub.workspace import Workspace
from tests.review.kitchen import (
    FIRST,
    KEYS,
    NAMESPACE,
    SECOND,
    SUGGESTIONS,
    TURTLE,
    FixedRun,
    build_edge,
    build_key,
    list_accepted_keys,
    open_review,
    parse_kitchen,
    undo_last_action,
)


def list_statuses(review, *keys):
    return [review.get_queue().get_status(key).label for key in keys]


def test_accepting_retires_what_it_entails_or_contradicts_and_undo_brings_it_back(review):
    related_keys = (
        build_key("CheeseKnife", "Knife"),
        build_key("CheeseKnife", "Tool"),
        build_key("CheeseKnife", "Food"),
        build_key("Creme", "Food"),
    )
    review.record_decision(Decision(related_keys[0], "accepted"))
    assert list_statuses(review, *related_keys) == ["accepted", "retired", "retired", "open"]
    undo_last_action(review)
    assert list_statuses(review, *related_keys) == ["open"] * 4


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        (build_key("Tool", "Cleaver"), "cycle"),
        (build_key("Knife", "Knife"), "already follows|cycle"),
        (build_key("Bread", "Knife"), "unsatisfiable"),
        (build_key("Cleaver", "Tool"), "already follows"),
        (build_key("Bread", "Toast"), "Toast is not in the ontology"),
        (MissingParent(Edge("https://elsewhere.example/Spoon", NAMESPACE + "Tool")).key, "imported"),
    ],
)
def test_an_edge_that_the_curator_chooses_gets_the_logical_check(review, key, reason):
    with pytest.raises(RefusedActionError, match=reason):
        review.record_decision(Decision(key, "accepted"))
    assert review.list_actions() == []


def test_a_refusal_names_the_classes_and_the_accepted_edge_that_cause_it(review):
    review.record_decision(Decision(build_key("CheeseKnife", "Cleaver"), "accepted"))
    refusal = get_edge_details(review, build_edge("CheeseKnife", "Bread")).refusal
    assert all(word in refusal for word in ("cheese knife", "cleaver", "accepted", "tool", "food", "disjoint")), refusal


def test_a_group_is_checked_together_and_undone_as_one(review):
    group = build_key("CheeseKnife", "Knife"), build_key("CheeseKnife", "Food"), build_key("Creme", "Food")
    result = review.record_decisions([Decision(key, "accepted") for key in group])
    assert list(result.refused) == [group[1]]
    assert list_accepted_keys(review) == (group[0], group[2])
    undo_last_action(review)
    assert list_accepted_keys(review) == ()


def test_a_clash_that_only_the_restrictions_show_is_refused(workspace, project):
    cuts_only = ":Knife rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :cuts ; owl:allValuesFrom :Food ] ."
    cuts_a_tool = ":Creme rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :cuts ; owl:someValuesFrom :Tool ] ."
    review = open_review(workspace, project, f"{TURTLE} :cuts a owl:ObjectProperty . {cuts_only} {cuts_a_tool}")
    key, suggested_key = build_key("Creme", "Knife"), build_key("CheeseKnife", "Knife")
    review.record_decision(Decision(build_key("CheeseKnife", "Creme"), "accepted"))
    for clashing_key in (key, suggested_key):
        with pytest.raises(RefusedActionError, match="unsatisfiable"):
            review.record_decision(Decision(clashing_key, "accepted"))


RELATED_KEYS = build_key("BreadKnife", "Knife"), build_key("BreadKnife", "Sharpener"), build_key("CheeseKnife", "Knife")


@pytest.fixture
def restricted_review(workspace, project):
    """A review with two accepts, the first of which retires two of `RELATED_KEYS` through restrictions."""
    axioms = """:cuts a owl:ObjectProperty .
        :BreadKnife rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :cuts ; owl:someValuesFrom :Creme ] .
        [ a owl:Restriction ; owl:onProperty :cuts ; owl:someValuesFrom :Food ] rdfs:subClassOf :Knife .
        :Sharpener a owl:Class ;
            rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :cuts ; owl:allValuesFrom :Tool ] ."""
    review = open_review(
        workspace, project, TURTLE + axioms, [*SUGGESTIONS, Suggestion(parse_key(RELATED_KEYS[1]).edge, 0.1)]
    )
    review.job.result_directory.mkdir()
    review.record_decision(Decision(build_key("Creme", "Food"), "accepted"), FIRST)
    review.record_decision(Decision(build_key("oldFaithful", "Knife"), "accepted"), SECOND)
    assert list_statuses(review, *RELATED_KEYS) == ["retired", "retired", "open"]
    return review


def reopen_review(review):
    return ProjectReview(review.workspace, review.job, review.run)


def test_undo_brings_back_what_was_retired_through_restrictions(restricted_review):
    review = reopen_review(restricted_review)
    undo_last_action(review, FIRST)
    for view in (review, restricted_review, reopen_review(review)):
        assert list_statuses(view, *RELATED_KEYS) == ["open"] * 3


def test_reopening_asks_the_reasoner_nothing(restricted_review, monkeypatch):
    monkeypatch.delattr(Classification, "lock_rules")
    assert list_statuses(reopen_review(restricted_review), *RELATED_KEYS) == ["retired", "retired", "open"]


@pytest.mark.parametrize("damage", [lambda file: file.write_text("[[["), lambda file: shutil.rmtree(file.parent)])
def test_what_was_retired_is_found_again_if_its_file_is_damaged_or_cannot_be_written(restricted_review, damage):
    (file,) = restricted_review.job.result_directory.iterdir()
    damage(file)
    assert list_statuses(reopen_review(restricted_review), *RELATED_KEYS) == ["retired", "retired", "open"]


def test_an_accept_can_be_changed_into_a_replacement(review):
    bread_knife = build_key("BreadKnife", "Knife")
    review.record_decision(Decision(bread_knife, "accepted"))
    review.record_decision(
        Decision(bread_knife, "accepted", replaces=review.find_redundant_parents(parse_key(bread_knife).edge))
    )
    assert review.get_queue().decisions[bread_knife].replaces == (NAMESPACE + "Tool",)


def test_reversing_rejects_the_edge_even_after_it_was_accepted(review):
    review.record_decision(Decision(build_key("CheeseKnife", "Knife"), "accepted"))
    review.reverse_edge(build_edge("CheeseKnife", "Knife"))
    assert list_statuses(review, build_key("CheeseKnife", "Knife"), build_key("Knife", "CheeseKnife")) == [
        "rejected",
        "accepted",
    ]


@pytest.mark.parametrize(
    ("parent", "review_status"), [("Cleaver", "retired"), ("Bread", "rejected"), ("Knife", "accepted")]
)
def test_choosing_another_parent_rejects_the_suggestion_only_if_it_does_not_follow(review, parent, review_status):
    review.choose_parent(build_edge("CheeseKnife", "Knife"), NAMESPACE + parent)
    assert list_statuses(review, build_key("CheeseKnife", parent), build_key("CheeseKnife", "Knife")) == [
        "accepted",
        review_status,
    ]


def test_a_rejection_reorders_the_queue(review):
    review.record_decision(Decision(build_key("BreadKnife", "Knife"), "rejected"))
    assert KEYS[review.get_queue().order[-1]] == build_key("CheeseKnife", "Knife")


def test_two_servers_see_each_others_verdicts_and_each_reviewer_undoes_their_own(workspace, review):
    other = ProjectReview(Workspace(workspace.home), review.job, review.run)
    assert other.get_queue().status_counts.reviewed_count == 0
    review.record_decision(Decision(build_key("CheeseKnife", "Knife"), "accepted"), FIRST)
    with pytest.raises(RefusedActionError):
        other.record_decision(Decision(build_key("CheeseKnife", "Food"), "accepted"), SECOND)
    other.record_decision(Decision(build_key("Creme", "Food"), "accepted"), SECOND)
    undo_last_action(review, FIRST)
    assert review.get_undoable_action(FIRST) is None
    assert list_accepted_keys(other) == list_accepted_keys(review) == (build_key("Creme", "Food"),)


def test_status_counts_give_progress_and_the_acceptance_rate(review):
    assert review.get_queue().status_counts.acceptance_rate is None
    verdicts = ["accepted", "rejected", "rejected", "unsure"]
    review.record_decisions([Decision(key, verdict) for key, verdict in zip(KEYS, verdicts, strict=False)])
    status_counts = review.get_queue().status_counts
    assert (status_counts.reviewed_count, status_counts.total, status_counts.acceptance_rate) == (
        4,
        6,
        pytest.approx(1 / 3),
    )


NAMES = st.sampled_from(["Tool", "Food", "Knife", "BreadKnife", "CheeseKnife", "Bread", "Creme"])


@pytest.fixture(scope="module")
def fixed_run():
    return FixedRun(parse_kitchen(), SUGGESTIONS)


@settings(max_examples=20)
@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from(["accepted", "accepted", "rejected", "undo"])), max_size=8))
def test_whatever_is_decided_the_accepted_edges_hold_together(tmp_path_factory, fixed_run, steps):
    workspace = Workspace(tmp_path_factory.mktemp("review"))
    review = ProjectReview(
        workspace, workspace.jobs.submit_job(workspace.projects.create_project("Kitchen").id, "run"), fixed_run
    )
    for subject, parent, step in steps:
        undo_last_action(review) if step == "undo" else review.record_decisions(
            [Decision(build_key(subject, parent), step)]
        )
    assert check_together(
        review.ontology, review.get_queue().accepted_edges, classification=fixed_run.classification
    ).ok
    while undo_last_action(review):
        pass
    assert set(review.get_queue().statuses) == {ReviewStatus.OPEN}


def test_a_reopened_project_has_the_same_statuses(workspace, project, review):
    review.record_decision(Decision(build_key("CheeseKnife", "Cleaver"), "accepted"))
    assert open_review(workspace, project).get_queue().statuses.tolist() == review.get_queue().statuses.tolist()
