import numpy as np

from ontosub.analysis.evaluation import Evaluation, RankMetrics, Slice
from ontosub.settings import Settings
from ontosub.ui.evaluation import figures, summary


def build_evaluation(ranks=(1, 1, 2, None), queue=((1, 1.0), (10, 0.9), (100, 0.4)), **settings):
    cases = [(False, False, 3, 0.8), (True, False, 1, 0.1), (False, True, 0, 0.0)]
    return Evaluation(
        settings=Settings(**settings),
        relation="subclass",
        overall=RankMetrics(4, 0.625, 0.5, 0.75, 0.75),
        slices=tuple(Slice(subject, parent, RankMetrics(count, mrr, 0, 0, 0)) for subject, parent, count, mrr in cases),
        subjects=(1, 2, 3, 4),
        parents=(0, 0, 0, 0),
        ranks=ranks,
        queue_precision=queue,
        self_prediction=None,
    )


def test_the_run_method_is_first_and_a_classifier_has_two_trials():
    run = Settings(method="forest", embeddings=("come",), dim=100, self_matching=False, seed=7)
    trials = summary.list_trials(run, ["distance", "default", "forest"], run)
    assert trials[0] == run
    assert trials[2] == Settings(seed=7)
    assert [summary.format_trial(trial) for trial in trials] == [
        "Random forest (come, 100 dimensions, self-matching off)",
        "Random forest (come, 100 dimensions, self-matching on)",
        "OntoSub's ranker (inme)",
        "Distance (come, 100 dimensions)",
    ]


def test_only_a_finished_pair_is_compared():
    enabled, disabled = build_evaluation(method="forest"), build_evaluation(method="forest", self_matching=False)
    assert summary.pair_ablations([build_evaluation(), disabled, enabled, build_evaluation(method="mlp")]) == [
        (enabled, disabled)
    ]


def test_descriptions_contain_the_metrics():
    assert summary.describe_hits(build_evaluation()) == (
        "Of 4 hidden edges, OntoSub's ranker (inme) put the right parent first for 50%, "
        "and among its first ten for 75%."
    )
    assert summary.describe_precision(build_evaluation()).endswith(
        "at least 9 in 10 of the top 10 suggestions were right."
    )
    assert summary.describe_precision(build_evaluation(queue=())).endswith("never reaches half.")


def test_a_slice_without_edges_is_neither_drawn_nor_called_the_hardest():
    assert summary.describe_slices(build_evaluation()).endswith("“subject isolated”: MRR 0.10 on 1 edge.")
    assert figures.plot_slices([build_evaluation()]).data[0].y == (0.8, 0.1)


def test_figure_6_plots_parent_minus_subject_for_top_hits(statistics):
    ablation = summary.Ablation(build_evaluation(ranks=(1, 1, 1.5, None)), build_evaluation(ranks=(1, 3, 1, None)))
    positions = np.array([[10, 0], [1, 0], [2, 0], [3, 0], [4, 0]])
    offsets = {trace.name: list(trace.x) for trace in figures.plot_top_hits(statistics, ablation, positions).data}
    assert offsets == {"First either way": [9], "First only with it": [8], "First only without it": [7]}
