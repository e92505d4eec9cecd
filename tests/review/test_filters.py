import pytest
from msgspec import structs

from ontosub.review.actions import Decision
from ontosub.review.filters import QueueFilter, QueueView
from ontosub.review.queue import ReviewStatus
from ontosub.storage.database import WorkspaceError
from ontosub.storage.selections import load_selection, save_selection
from tests.review.kitchen import KEYS, NAMESPACE, SUGGESTIONS, build_key, open_review


@pytest.mark.parametrize(
    ("queue_filter", "rows"),
    [
        (QueueFilter(), [0, 1, 2, 3, 4]),
        (QueueFilter(text="CREME"), [2]),
        (QueueFilter(text="food"), [2, 4]),
        (QueueFilter(branch=NAMESPACE + "Knife"), [0, 1]),
        (QueueFilter(min_score=0.7), [0, 1, 2]),
        (QueueFilter(relation="type", review_status=None), [5]),
        (QueueFilter(relation="subclass", review_status=None), [0, 1, 2, 3, 4]),
        (QueueFilter(review_status=ReviewStatus.UNSURE), [5]),
        (QueueFilter(pattern="X knife → knife", text="cheese"), [1]),
        (QueueFilter(pattern="X knife → knife", text="nothing"), []),
    ],
)
def test_filters(review, queue_filter, rows):
    review.record_decision(Decision(KEYS[5], "unsure"))
    assert QueueView(review, queue_filter).rows.tolist() == rows


def test_a_selection_limits_the_queue_to_its_subjects(review):
    key = save_selection(review.job, [review.ontology.class_ids[NAMESPACE + "CheeseKnife"]])
    assert QueueView(review, QueueFilter(subject_ids=load_selection(review.job, key))).rows.tolist() == [1, 3, 4]
    with pytest.raises(WorkspaceError, match="selection"):
        load_selection(review.job, "../x")


@pytest.mark.parametrize(
    ("index", "verdict", "expected_index"),
    [(0, "accepted", 1), (0, "rejected", 2), (2, "unsure", 3), (3, "accepted", 5), (5, "accepted", 0)],
    ids=["next", "rescored pattern comes later", "skipped rows come later", "retired rows are skipped", "wraps around"],
)
def test_what_comes_after_a_verdict(review, index, verdict, expected_index):
    view = QueueView(review, QueueFilter())
    review.record_decision(Decision(KEYS[index], verdict))
    assert view.find_next_key(KEYS[index]) == KEYS[expected_index]


def test_an_unlisted_edge_gets_the_index_of_its_subject(review):
    assert QueueView(review, QueueFilter()).find_nearest_index(build_key("Creme", "Bread")) == 2


def test_weak_guesses_form_no_pattern(workspace, project):
    review = open_review(workspace, project, suggestions=[structs.replace(s, weak=True) for s in SUGGESTIONS])
    assert review.get_queue().group_by_pattern(QueueView(review, QueueFilter()).rows) == []


def test_patterns_gather_two_or_more_open_suggestions(review):
    queue_view = QueueView(review, QueueFilter())
    assert [(group.pattern, group.rows) for group in queue_view.queue.group_by_pattern(queue_view.rows)] == [
        ("X knife → knife", [0, 1])
    ]
    review.record_decision(Decision(KEYS[0], "accepted"))
    assert review.get_queue().group_by_pattern(queue_view.rows) == []
