"""Evaluation: the accuracy of each method on held-out edges of this ontology."""

import streamlit as st

from ontosub.ui import escaping
from ontosub.ui.entities.widgets import get_statistics
from ontosub.ui.evaluation import figures, summary, widgets

statistics = get_statistics()

escaping.render_heading("Evaluation", "How far can I trust this on my ontology?")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    trials = widgets.render_toolbar(statistics.review)

if evaluations := widgets.collect_results(statistics.review, trials):
    widgets.render_summary(evaluations)
    left, right = st.columns(2)
    with left:
        caption, figure = summary.describe_precision(evaluations[0]), figures.plot_precision(evaluations)
        widgets.render_chart("How far down the queue is worth reading", caption, figure, "precision")
    with right:
        caption, figure = summary.describe_slices(evaluations[0]), figures.plot_slices(evaluations)
        widgets.render_chart("Isolated terms", caption, figure, "slices")
    ablations = summary.pair_ablations(evaluations)
    for ablation in ablations:
        widgets.render_ablation(statistics, ablation)
    if not ablations:
        escaping.render_caption("Add the random forest, or another classifier, to see self-matching on against off.")
