"""Review: the queue, one suggestion at a time or a pattern at a time."""

import streamlit as st

from ontosub.review.filters import QueueView
from ontosub.ui import escaping, review_loader
from ontosub.ui.review import location, lookup, patterns, queue, records, toolbar

review = review_loader.require_review()
location.restore_location(review.project)

toolbar_container = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key="toolbar")
with toolbar_container:
    view = toolbar.select_view(["Queue", "Patterns", "Look up", "Inferred", "History"])
    queue_filter = (
        toolbar.render_filters(review, has_verdict_filter=view == "Queue") if view in {"Queue", "Patterns"} else None
    )
    st.space("stretch")
    st.html(escaping.render_template("review_progress", status_counts=review.get_queue().status_counts), width=250)

if queue_filter and view == "Queue":
    queue.render_view(review, QueueView(review, queue_filter))
elif queue_filter:
    patterns.render_view(review, QueueView(review, queue_filter))
elif view == "Look up":
    lookup.render_view(review)
elif view == "Inferred":
    records.render_inferred(review)
else:
    records.render_history(review)

location.save_location(review.project)
