"""Revisions, authorship, comments and root marks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from ontosub.proposals import parse_key
from ontosub.review import reservations
from ontosub.review.actions import ActionContext, Decision
from ontosub.review.details import describe_action
from ontosub.review.filters import QueueFilter, QueueView
from ontosub.review.review import RefusedActionError, StaleActionError
from ontosub.storage.project_review import ProjectReview
from ontosub.workspace import Workspace
from tests.review.kitchen import (
    FIRST,
    KEYS,
    NAMESPACE,
    SECOND,
    SUGGESTIONS,
    FixedRun,
    build_key,
    list_accepted_keys,
    parse_kitchen,
    undo_last_action,
)

CREME, BREAD_KNIFE = build_key("Creme", "Food"), build_key("BreadKnife", "Knife")


def add_revision(review, context):
    return structs.replace(context, revision=review.get_revision())


@pytest.mark.parametrize(
    "perform_action",
    [
        lambda review, context: review.record_decision(Decision(CREME, "rejected"), context),
        lambda review, context: review.record_decisions(
            [Decision(e, "rejected") for e in (BREAD_KNIFE, CREME)], context
        ),
        lambda review, context: review.reverse_edge(parse_key(CREME).edge, context),
        lambda review, context: review.choose_parent(parse_key(CREME).edge, NAMESPACE + "Bread", context),
    ],
)
@pytest.mark.parametrize("author", [FIRST, SECOND])
def test_an_action_on_a_verdict_that_its_author_has_not_seen_is_refused(review, perform_action, author):
    stale_context = add_revision(review, author)
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    with pytest.raises(StaleActionError, match="you had" if author == FIRST else "first has"):
        perform_action(review, stale_context)
    assert len(review.list_actions()) == 1
    perform_action(review, add_revision(review, author))
    assert review.get_queue().decisions[CREME].verdict == "rejected"


def test_other_edges_and_comments_make_nothing_stale(review):
    context = add_revision(review, SECOND)
    review.record_decision(Decision(BREAD_KNIFE, "accepted"), FIRST)
    review.record_decision(Decision(CREME, comment="A dessert"), FIRST)
    review.record_decision(Decision(CREME, "accepted"), context)
    review.record_decision(Decision(BREAD_KNIFE, comment="Agreed"), context)
    assert len(review.list_actions()) == 4


def test_a_verdict_that_another_process_writes_during_validation_is_detected(workspace, review, monkeypatch):
    context, find_refusals = add_revision(review, SECOND), review.find_refusals

    def write_concurrently(decisions):
        refusals = find_refusals(decisions)
        Workspace(workspace.home).history.record_decisions(review.project, [Decision(CREME, "accepted")], "first")
        return refusals

    monkeypatch.setattr(review, "find_refusals", write_concurrently)
    with pytest.raises(StaleActionError):
        review.record_decision(Decision(CREME, "rejected"), context)
    assert list_accepted_keys(review) == (CREME,)


def test_the_same_undo_is_applied_once(review):
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    review.record_decision(Decision(BREAD_KNIFE, "accepted"), FIRST)
    action = undo_last_action(review, FIRST)
    with pytest.raises(StaleActionError):
        review.undo_action(action, FIRST)
    assert list_accepted_keys(review) == (CREME,)


def test_an_unnamed_action_belongs_to_its_browser_also_after_a_name_is_entered(review):
    review.record_decision(Decision(CREME, "accepted"), ActionContext("", FIRST.client_id))
    review.record_decision(Decision(BREAD_KNIFE, "accepted"), ActionContext("second", FIRST.client_id))
    assert review.get_undoable_action(ActionContext("", "another browser")) is None
    assert review.get_undoable_action(FIRST).decisions[0].key == CREME
    assert review.get_undoable_action(SECOND).decisions[0].key == BREAD_KNIFE


def test_disagreements_are_listed_until_they_are_resolved(review):
    def list_disputed():
        return [KEYS[row] for row in QueueView(review, QueueFilter(review_status=None, is_disputed=True)).rows]

    for verdict, author in ("unsure", FIRST), ("rejected", SECOND), ("accepted", SECOND):
        review.record_decision(Decision(BREAD_KNIFE, verdict), author)
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    review.record_decision(Decision(CREME, "rejected"), SECOND)
    assert list_disputed() == [CREME]
    review.record_decision(Decision(CREME, "rejected"), FIRST)
    assert list_disputed() == []


def test_comments_form_a_thread_and_each_is_undone_alone(review):
    review.record_decision(Decision(CREME, comment="A dessert"), FIRST)
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    review.record_decision(Decision(CREME, comment="A dish"), SECOND)
    thread = [(comment.contributor, comment.comment) for comment in review.get_queue().comments[CREME]]
    assert thread == [("first", "A dessert"), ("second", "A dish")]
    undo_last_action(review, SECOND)
    assert (len(review.get_queue().comments[CREME]), list_accepted_keys(review)) == (1, (CREME,))


def test_an_empty_comment_is_refused_and_a_comment_adds_no_row(review):
    with pytest.raises(RefusedActionError, match="empty"):
        review.record_decision(Decision(CREME, comment=" "))
    review.record_decision(Decision(build_key("Creme", "Bread"), comment="Probably not"))
    assert (len(review.list_actions()), review.get_queue().status_counts.total) == (1, len(SUGGESTIONS))


def test_a_root_mark_is_one_undoable_action(review):
    review.record_decision(Decision(BREAD_KNIFE, "accepted"), FIRST)
    context = add_revision(review, FIRST)
    review.set_root(NAMESPACE + "Creme", context)
    with pytest.raises(StaleActionError):
        review.set_root(NAMESPACE + "Creme", context)
    assert review.get_queue().get_status(CREME).label == "retired"
    assert describe_action(review, undo_last_action(review, FIRST)) == ("root mark", "crème brûlée")
    assert (review.get_queue().get_status(CREME).label, list_accepted_keys(review)) == ("open", (BREAD_KNIFE,))


def test_reviewers_are_offered_different_edges_until_a_reservation_expires(review, monkeypatch):
    def find_key(tab_id, context):
        return QueueView(review, QueueFilter()).find_available_key(
            review.reservations.get_reserved_keys(tab_id, context)
        )

    review.reservations.reserve_key("tab 1", FIRST, KEYS[0])
    assert (find_key("tab 2", FIRST), find_key("tab 3", SECOND)) == (KEYS[0], KEYS[1])
    monkeypatch.setattr(reservations, "RESERVATION_TIMEOUT", -1)
    review.reservations.reserve_key("tab 1", FIRST, KEYS[0])
    assert find_key("tab 3", SECOND) == KEYS[0]


@pytest.fixture(scope="module")
def fixed_run():
    return FixedRun(parse_kitchen(), SUGGESTIONS)


STEPS = st.tuples(st.sampled_from(["accepted", "rejected", "mark", "unmark", "undo"]), st.sampled_from([FIRST, SECOND]))


@settings(max_examples=40, derandomize=True)
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_no_sequence_of_actions_gives_a_root_an_accepted_parent(tmp_path_factory, fixed_run, steps):
    workspace = Workspace(tmp_path_factory.mktemp("review"))
    review = ProjectReview(
        workspace, workspace.jobs.submit_job(workspace.projects.create_project("Kitchen").id, "run"), fixed_run
    )
    for step, context in steps:
        action_count = len(review.list_actions())
        try:
            if step == "undo":
                undo_last_action(review, context)
            elif step.endswith("mark"):
                review.set_root(NAMESPACE + "Creme", context, is_root=step == "mark")
            else:
                review.record_decision(Decision(CREME, step), context)
        except RefusedActionError:
            assert len(review.list_actions()) == action_count
        assert not (review.get_queue().root_iris and list_accepted_keys(review))
