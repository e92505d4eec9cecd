from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.suggestion import Suggestion
from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.ui.isolated.rows import build_rows, count_by_branch, describe_entity, group_rows, summarize_lists
from tests.review.kitchen import build_edge, build_key


def get_placements(statistics):
    return {
        statistics.get_label(isolated.entity_id): (
            ", ".join(statistics.get_labels(placement.parent_ids)),
            placement.source,
        )
        for isolated, placement in build_rows(statistics)
    }


def get_description(statistics, entity_id):
    row = next((row for row in build_rows(statistics) if row.isolated.entity_id == entity_id), None)
    return describe_entity(statistics, entity_id, row)


def test_each_row_has_its_best_suggestion_and_inferred_ones_come_last(statistics):
    assert list(get_placements(statistics).items()) == [
        ("cheese knife", ("knife", "Suggested")),
        ("crème brûlée", ("food", "Suggested")),
        ("old faithful", ("knife", "Suggested")),
        ("food", ("", "")),
        ("tool", ("", "")),
        ("<b>chopper</b>", ("knife", "Inferred")),
    ]


def test_verdicts_do_not_change_the_row_order(statistics):
    before = list(get_placements(statistics))
    statistics.review.record_decision(Decision(build_key("CheeseKnife", "Knife"), "rejected"))
    statistics.review.record_decision(Decision(build_key("Creme", "Food"), "accepted"))
    after = get_placements(statistics)
    assert list(after) == before
    assert (after["cheese knife"], after["crème brûlée"]) == (("tool", "Suggested"), ("food", "Accepted"))
    assert summarize_lists(group_rows(build_rows(statistics))) == (
        "4 terms without a parent · 1 placed only by inference · 1 placed in this review"
    )


def test_every_accepted_parent_is_listed(statistics, ids):
    for parent in "Knife", "BreadKnife":
        statistics.review.workspace.history.record_decisions(
            statistics.review.project, [Decision(build_key("Creme", parent), "accepted")]
        )
    assert get_placements(statistics)["crème brûlée"] == ("knife, bread knife", "Accepted")
    assert (
        get_description(statistics, ids["crème brûlée"])
        == "“knife” and “bread knife” have been accepted as its parents."
    )


def test_a_placed_term_is_not_counted_as_isolated_but_stays_listed_while_selected(statistics, ids):
    statistics.review.workspace.history.record_decisions(
        statistics.review.project, [Decision(build_key("Creme", "Food"), "accepted")]
    )
    rows = build_rows(statistics)
    counts = {name: len(list_rows) for name, list_rows in group_rows(rows).items()}
    assert [counts[name] for name in ("All", "Isolated classes", "Only inferred", "Placed")] == [4, 1, 1, 1]
    assert statistics.get_labels(statistics.list_isolated_ids()) == ["cheese knife", "old faithful"]
    assert group_rows(rows, ids["crème brûlée"])["Isolated classes"] == rows[:2]


def test_a_candidate_outside_the_queue_is_a_weak_guess_until_it_is_rejected(statistics, ids):
    guess = Suggestion(build_edge("Food", "Knife"), 0.01)
    statistics.review.run.parents_of = lambda entity_id, _: [guess] if entity_id == ids["food"] else []
    statistics = EntityStatistics(statistics.review)
    assert get_placements(statistics)["food"] == ("knife", "Weak guess")
    statistics.review.workspace.history.record_decisions(
        statistics.review.project, [Decision(MissingParent(guess.edge).key, "rejected")]
    )
    assert get_placements(statistics)["food"] == ("", "")


def test_a_root_is_excluded_until_it_is_unmarked(statistics, ids):
    statistics.review.set_root(build_edge("Knife", "Tool").parent)
    assert "tool" not in get_placements(statistics)
    assert get_description(statistics, ids["tool"]) == "It is marked as a root."
    statistics.review.set_root(build_edge("Knife", "Tool").parent, is_root=False)
    assert "tool" in get_placements(statistics)


def test_describe_entity_covers_each_isolation_kind(statistics, ids):
    assert get_description(statistics, ids["<b>chopper</b>"]) == "It is placed only by inference, under “knife”."
    assert get_description(statistics, ids["cheese knife"]) == "It is in no asserted is-a edge."
    assert get_description(statistics, ids["food"]) == "It is joined only to “bread”."
    assert get_description(statistics, ids["tool"]).startswith("It has 2 children and no asserted parent.")
    assert get_description(statistics, ids["cleaver"]) == "It is not isolated: it is asserted under “knife”."
    assert "imported" in get_description(statistics, ids["spoon"])


def test_the_chart_counts_every_row_once_under_its_parents_branch(statistics):
    branches = {name: kinds.total() for name, kinds in count_by_branch(statistics, build_rows(statistics))}
    assert branches == {"knife": 3, "food": 1, "No likely parent": 2}


def test_nothing_is_charted_without_a_likely_parent(statistics):
    assert count_by_branch(statistics, group_rows(build_rows(statistics))["Parentless"]) == []
