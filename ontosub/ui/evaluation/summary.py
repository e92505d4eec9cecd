"""Selects the trials to evaluate, and summarizes their metrics as text."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from ontosub.analysis.evaluation import Evaluation, Slice
from ontosub.settings import Method, Settings
from ontosub.ui.escaping import format_count

METHOD_LABELS: dict[Method, str] = {
    "default": "OntoSub's ranker",
    "forest": "Random forest",
    "mlp": "Perceptron",
    "logistic": "Logistic regression",
    "svc": "Linear SVC",
    "distance": "Distance",
}
_METHODS_WITHOUT_SELF_MATCHING = ("default", "distance")
_MIN_RELIABLE_EDGE_COUNT = 200


class Ablation(NamedTuple):
    """The evaluations of one classifier on one split, with self-matching enabled and disabled."""

    enabled: Evaluation
    disabled: Evaluation

    def partition_top_hits(self) -> tuple[list[int], list[int], list[int]]:
        """Return the indexes of the test edges with an untied rank of 1: in both, only enabled, and only disabled."""
        enabled, disabled = ({index for index, rank in enumerate(result.ranks) if rank == 1} for result in self)
        return sorted(enabled & disabled), sorted(enabled - disabled), sorted(disabled - enabled)


def list_trials(run_settings: Settings, methods: Sequence[Method], options: Settings) -> list[Settings]:
    """Return the settings that evaluate `methods` with `options`, the method of `run_settings` first.

    A classifier has two trials: with and without self-matching.
    """
    trials = []
    for method in sorted(
        methods, key=lambda method: (method != run_settings.method, list(METHOD_LABELS).index(method))
    ):
        settings = Settings(method=method, seed=options.seed, per_entity=run_settings.per_entity)
        if method != "default":
            settings = structs.replace(settings, embeddings=options.embeddings, dim=options.dim)
        run_flag = bool(run_settings.self_matching)
        flags = [True] if method in _METHODS_WITHOUT_SELF_MATCHING else [run_flag, not run_flag]
        trials += [structs.replace(settings, self_matching=flag) for flag in flags]
    return trials


def format_trial(settings: Settings) -> str:
    """Return the display name of the trial with `settings`: its method, embeddings and options."""
    details = [" + ".join(settings.embeddings)]
    if settings.method != "default":
        details.append(f"{settings.dim} dimensions")
    if settings.method not in _METHODS_WITHOUT_SELF_MATCHING:
        details.append(f"self-matching {'on' if settings.self_matching else 'off'}")
    return f"{METHOD_LABELS[settings.method]} ({', '.join(details)})"


def pair_ablations(evaluations: Sequence[Evaluation]) -> list[Ablation]:
    """Pair the `evaluations` that differ only in self-matching."""
    by_settings = {evaluation.settings: evaluation for evaluation in evaluations}
    return [
        Ablation(enabled, disabled)
        for settings, enabled in by_settings.items()
        if settings.self_matching and (disabled := by_settings.get(structs.replace(settings, self_matching=False)))
    ]


def describe_hits(evaluation: Evaluation) -> str:
    """State Hits@1 and Hits@10 of `evaluation`."""
    overall = evaluation.overall
    edges = format_count(
        overall.count, "hidden edge" if evaluation.relation == "subclass" else "hidden class membership"
    )
    return (
        f"Of {edges}, {format_trial(evaluation.settings)} put the right parent first for {overall.hits_at_1:.0%}, "
        f"and among its first ten for {overall.hits_at_10:.0%}."
    )


def describe_limitations(evaluation: Evaluation) -> str:
    """State the bias of held-out metrics, and their variance if `evaluation` has few test edges."""
    warning = "These figures overstate your queue: edges hidden at random are easier to find than those really missing."
    if evaluation.overall.count < _MIN_RELIABLE_EDGE_COUNT:
        return f"{warning} With so few edges they are also rough: try another seed under Advanced."
    return warning


def list_nonempty_slices(evaluation: Evaluation) -> list[Slice]:
    """Return the slices of `evaluation` that have test edges. The metrics of the others are undefined, not zero."""
    return [slice_ for slice_ in evaluation.slices if slice_.figures.count]


def format_slice(slice_: Slice) -> str:
    """Name `slice_` after the endpoints of its edges that are isolated."""
    if slice_.isolated_subject == slice_.isolated_parent:
        return "Both isolated" if slice_.isolated_subject else "Neither isolated"
    return "Subject isolated" if slice_.isolated_subject else "Parent isolated"


def describe_slices(evaluation: Evaluation) -> str:
    """Define the isolation slices, and name the slice of `evaluation` with the lowest MRR."""
    definition = "A term is isolated here if hiding left it in no edge, so that the hierarchy gives no clue to it."
    slices = list_nonempty_slices(evaluation)
    if len(slices) < 2:
        return f"{definition} All hidden edges fell into one case."
    worst = min(slices, key=lambda slice_: slice_.figures.mrr)
    return (
        f"{definition} The hardest case for {format_trial(evaluation.settings)} is “{format_slice(worst).lower()}”: "
        f"MRR {worst.figures.mrr:.2f} on {format_count(worst.figures.count, 'edge')}."
    )


def describe_precision(evaluation: Evaluation) -> str:
    """Define precision at depth, and state the largest depth at which `evaluation` reaches 0.9, or else 0.5."""
    prefix = (
        "Reading the queue from the top, this share of it is hidden edges. "
        f"A true edge that your file never had counts as wrong. For {format_trial(evaluation.settings)}"
    )
    for threshold, phrase in (0.9, "9 in 10"), (0.5, "half"):
        if depths := [depth for depth, precision in evaluation.queue_precision if precision >= threshold]:
            return f"{prefix}, at least {phrase} of the top {depths[-1]:,} suggestions were right."
    return f"{prefix} it never reaches half."


def describe_ablation(ablation: Ablation) -> str:
    """Define self-matching, and state the two MRRs of `ablation`."""
    return (
        "Self-matching also trains the classifier on each term as its own parent, so that it can propose a parent "
        f"that it has never seen in an edge. Here MRR is {ablation.enabled.overall.mrr:.2f} with it "
        f"and {ablation.disabled.overall.mrr:.2f} without."
    )


def describe_top_hits(ablation: Ablation) -> str:
    """Explain the self-matching paper's Figure 6, with the gains and losses of `ablation`."""
    _, gained, lost = ablation.partition_top_hits()
    return (
        "Each dot is a hidden edge that ranked first, placed at the step from its subject to its parent on the map. "
        f"Near the centre the two are alike. Self-matching gained {len(gained):,} and lost {len(lost):,}."
    )
