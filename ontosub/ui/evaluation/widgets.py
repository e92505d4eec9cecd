"""The widgets of the Evaluation page. The methods and their options are stored in the URL."""

from collections import defaultdict
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from ontosub.analysis.evaluation import DIMENSIONS, Evaluation
from ontosub.embeddings import EMBEDDINGS
from ontosub.jobs.kinds.evaluation import load_evaluation
from ontosub.settings import Settings
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping, progress, session
from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.ui.evaluation import figures, summary
from ontosub.ui.evaluation.summary import METHOD_LABELS, format_trial
from ontosub.ui.map.widgets import request_map
from ontosub.ui.panel import render_panel

_JOB_KIND = "evaluation"


def render_toolbar(review: ProjectReview) -> list[Settings]:
    """Render the method selector and the button that evaluates on `review`, and return the selected trials."""
    run_settings, jobs = review.run.settings, review.workspace.jobs
    methods = st.pills(
        "Methods",
        list(METHOD_LABELS),
        selection_mode="multi",
        default=[run_settings.method],
        format_func=METHOD_LABELS.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
    )
    with st.popover("Advanced", icon=":material/tune:"):
        trials = summary.list_trials(run_settings, methods or [run_settings.method], _render_options(run_settings))

    @session.report_errors
    def queue_trials() -> None:
        for trial in trials:
            jobs.request_job(review.job, _JOB_KIND, trial)

    is_requested = all(jobs.find_job(review.job, _JOB_KIND, trial) for trial in trials)
    st.button("Evaluate", type="primary", icon=":material/play_arrow:", on_click=queue_trials, disabled=is_requested)
    return trials


def _render_options(defaults: Settings) -> Settings:
    seed = st.number_input("Seed", 0, 2**31 - 1, defaults.seed, key="seed", bind="query-params")
    st.caption("It decides which edges are hidden. OntoSub's ranker ignores the options below.")
    # Bound keys persist across pages, so this one must differ from the Map page's "embedding".
    names = st.multiselect("Embeddings", list(EMBEDDINGS), defaults.embeddings, key="embeddings", bind="query-params")
    dim = st.selectbox("Dimensions", list(dict.fromkeys([defaults.dim, *DIMENSIONS])), key="dim", bind="query-params")
    return Settings(embeddings=tuple(names) or defaults.embeddings, dim=dim, seed=seed)


def collect_results(review: ProjectReview, trials: Sequence[Settings]) -> list[Evaluation]:
    """Return the results of the finished `trials`. Render the progress of the others, and each distinct error once."""
    trial_jobs = {trial: review.workspace.jobs.find_job(review.job, _JOB_KIND, trial) for trial in trials}
    if not any(trial_jobs.values()):
        render_panel("evaluation_guide", "guide")
    elif missing_names := [format_trial(trial) for trial, job in trial_jobs.items() if job is None]:
        escaping.render_caption(f"Press Evaluate to add: {' · '.join(missing_names)}.")
    jobs_by_error, evaluations = defaultdict(list), []
    for trial, job in trial_jobs.items():
        if job and job.state == "failed":
            jobs_by_error[job.error].append(job)
        elif job and progress.monitor_job(job, f"Evaluating {format_trial(trial)}"):
            evaluations.append(progress.load_job_result(job, load_evaluation))
    for error, failed_jobs in jobs_by_error.items():
        escaping.render_notice(error, "error")
        progress.render_retry_button(*failed_jobs)
    return list(filter(None, evaluations))


def render_summary(evaluations: Sequence[Evaluation]) -> None:
    """Render a sentence on the first of `evaluations`, and a table of the MRR and Hits@k of all."""
    rows = [(format_trial(result.settings), figures.get_trial_color(result), result.overall) for result in evaluations]
    headline, limitations = summary.describe_hits(evaluations[0]), summary.describe_limitations(evaluations[0])
    render_panel("evaluation_summary", "summary", headline=headline, limitations=limitations, rows=rows)


def render_chart(title: str, caption: str, figure: go.Figure, key: str) -> None:
    """Render `figure` under `title` and `caption`."""
    with st.container(border=True, gap="xsmall", height="stretch", key=key):
        st.markdown(f"**{title}**")
        escaping.render_caption(caption)
        st.plotly_chart(figure, config={"displayModeBar": False}, key=f"plot-{key}")


def render_ablation(statistics: EntityStatistics, ablation: summary.Ablation) -> None:
    """Render the effect of self-matching in `ablation`, by slice and by edge."""
    settings = ablation.enabled.settings
    left, right = st.columns(2)
    with left:
        title, figure = f"{METHOD_LABELS[settings.method]}: self-matching on against off", figures.plot_slices(ablation)
        render_chart(title, summary.describe_ablation(ablation), figure, f"ablation-{settings.method}")
    with right:
        if entity_map := request_map(statistics.review, settings.embeddings[0]):
            figure = figures.plot_top_hits(statistics, ablation, entity_map.positions)
            render_chart("Which edges it helps", summary.describe_top_hits(ablation), figure, f"hits-{settings.method}")
