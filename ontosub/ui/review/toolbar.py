"""The filters above the queue. Each is kept in the URL."""

import streamlit as st

from ontosub.ontology import Relation
from ontosub.review.details import get_label
from ontosub.review.filters import QueueFilter
from ontosub.review.queue import ReviewStatus
from ontosub.storage.project_review import ProjectReview
from ontosub.storage.selections import load_selection
from ontosub.ui import escaping, pickers, session
from ontosub.ui.review import cursor
from ontosub.ui.review.location import bind_parameter

_DISPUTED = "Disputed"
_RELATION_OPTIONS: dict[str, Relation | None] = {"All": None, "Classes": "subclass", "Individuals": "type"}
_STATUS_OPTIONS: dict[str, ReviewStatus | None] = {
    review_status.label.title(): review_status for review_status in ReviewStatus
} | {
    _DISPUTED: None,
    "All": None,
}


def select_view(names: list[str]) -> str | None:
    """Render a selector of the view `names`, and return the selected one."""
    bind_parameter("view", names)
    return st.segmented_control("View", names, required=True, key="view", size="large", label_visibility="collapsed")


def render_filters(review: ProjectReview, *, has_verdict_filter: bool = True) -> QueueFilter:
    """Render the filter widgets in a row, and return their state."""
    query = st.query_params
    bind_parameter("kind", _RELATION_OPTIONS)
    bind_parameter("score", (percent / 100 for percent in range(101)))
    text = pickers.render_text_filter(cursor.move_to, width=210)
    status_name = "Open"
    if has_verdict_filter:
        bind_parameter("verdict", _STATUS_OPTIONS)
        status_name = st.selectbox(
            "Verdict",
            list(_STATUS_OPTIONS),
            key="verdict",
            filter_mode=None,
            width=120,
            label_visibility="collapsed",
            on_change=cursor.move_to,
        )
    active_count = sum(name in query for name in ("branch", "score", "kind"))
    with st.popover(f"Filters ({active_count})" if active_count else "Filters", icon=":material/tune:", key="filters"):
        kind = st.segmented_control(
            "Kind", list(_RELATION_OPTIONS), required=True, key="kind", on_change=cursor.move_to
        )
        score = st.slider("Lowest score", 0.0, 1.0, step=0.05, key="score", on_change=cursor.move_to)
        _render_branch_filter(review)
    for name, caption in {"selection": "Map selection", "pattern": "One pattern"}.items():
        if name in query:
            st.button(caption, icon=":material/close:", on_click=session.update_query, kwargs={name: None})
    return QueueFilter(
        text=text,
        branch=query.get("branch", ""),
        min_score=score,
        relation=_RELATION_OPTIONS[kind or "All"],
        review_status=_STATUS_OPTIONS[status_name],
        is_disputed=status_name == _DISPUTED,
        pattern=query.get("pattern", ""),
        subject_ids=load_selection(review.job, query["selection"]) if query.get("selection") else None,
    )


def _render_branch_filter(review: ProjectReview) -> None:
    def select_branch(entity_id: int) -> None:
        session.update_query(branch=review.ontology.entities[entity_id].iri)
        cursor.move_to()

    if branch := st.query_params.get("branch"):
        escaping.render_caption(f"Branch: {get_label(review, branch)}")
        st.button("Show every branch", icon=":material/close:", on_click=session.update_query, kwargs={"branch": None})
    else:
        pickers.render_entity_search(review, "Branch", "branch_search", select_branch, classes_only=True)
