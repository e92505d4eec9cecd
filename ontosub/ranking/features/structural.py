"""Features of the hierarchy, of other axioms and of sort order."""

import numpy as np

from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.features.pairs import FeatureGroup, Features, PairGrid, scale_counts
from ontosub.ranking.kernels import multiply_top_k, normalize_l1, select_top_k, sum_rows


def _iter_profiles(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Whether the subject has the attributes that the candidate's children share."""
    for name, attribute in stats.attributes.items():
        yield f"{name}_match", pairs.dot_rows(attribute[pairs.subjects], stats.child_profiles[name])
        yield f"{name}_agreement", stats.child_agreement[name][pairs.candidates]


def _iter_order(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Proximity when entities are sorted by IRI and by label."""
    for key, positions in stats.corpus.sort_positions.items():
        offsets = positions[pairs.subjects, None] - positions[pairs.candidates]
        proximity = 1 - scale_counts(np.abs(offsets)) / scale_counts(np.array(len(positions)))
        yield f"{key}_parent_is_before", proximity * (offsets > 0)
        yield f"{key}_parent_is_after", proximity * (offsets < 0)


def _iter_graph(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Degrees and common ancestors."""
    subjects, ancestors, reflexive = pairs.subjects, stats.ancestors, stats.reflexive_ancestors
    neighbours, predicted_ancestors = stats.index.merged_neighbours[subjects], stats.predicted_ancestors
    for name, adjacency in (("parents", stats.parents), ("children", stats.children)):
        yield f"subject_has_{name}", pairs.count_subject_entries(adjacency) > 0
        yield f"parent_has_{name}", pairs.count_candidate_entries(adjacency) > 0
        yield from pairs.iter_entry_counts(name, adjacency)
    yield from pairs.iter_entry_counts("ancestors", ancestors)
    yield from pairs.iter_entry_counts("descendants", stats.descendants)
    yield "individual", ~stats.corpus.is_class[subjects, None]
    yield "instances", stats.instance_fraction[pairs.candidates]
    yield "parents_per_neighbour", scale_counts(sum_rows(neighbours @ stats.parents))[:, None]
    yield "parents_per_child", scale_counts(stats.parents_per_child[pairs.candidates])

    subject_parents, subject_ancestors = stats.parents[subjects], ancestors[subjects]
    yield "is_ancestor", pairs.gather_entries(stats.ancestor_weights)
    yield "is_descendant", pairs.gather_entries(stats.descendants)
    yield "is_predicted_indirect_ancestor", pairs.gather_entries(stats.predicted_indirect_ancestors)
    yield "is_predicted_descendant", pairs.gather_entries(stats.predicted_descendants)
    yield "refines_parent", pairs.dot_rows(subject_parents, stats.ancestor_weights).clip(0, 2)
    yield "predicted_to_refine_parent", pairs.dot_rows(subject_parents, predicted_ancestors).clip(0, 2)
    yield "parent_is_ancestor", pairs.compute_coverage(subject_ancestors, stats.parents)
    common_counts = pairs.dot_rows(subject_ancestors, reflexive)
    yield "common_ancestors", common_counts / (pairs.count_subject_entries(ancestors) + 0.5)
    yield "new_ancestors", scale_counts(pairs.count_candidate_entries(reflexive) - common_counts)
    common_counts = pairs.dot_rows(predicted_ancestors[subjects], predicted_ancestors)
    yield "common_predicted_ancestors", common_counts / (stats.predicted_ancestor_counts[pairs.candidates] + 1e-6)
    yield "expected_ancestors", pairs.compute_coverage(multiply_top_k(neighbours, reflexive, 48), reflexive)
    children = select_top_k(normalize_l1(stats.children[subjects]), 16)
    yield "ancestor_of_children", pairs.gather_columns(multiply_top_k(children, ancestors, 48))


def _iter_links(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Restrictions, logical definitions and disjointness."""
    links, subjects, ancestors = stats.corpus.links, pairs.subjects, stats.reflexive_ancestors[pairs.subjects]
    yield from pairs.iter_entry_counts("count", links.outgoing)
    yield from pairs.iter_values("defined", links.is_defined)
    yield "reverse", pairs.gather_entries(links.incoming)
    yield "reverse_genus", pairs.gather_entries(links.inverse_genus)
    inherited_restrictions = multiply_top_k(ancestors, stats.implied_restrictions, 64, use_max=True)
    yield "satisfied", pairs.compute_coverage(inherited_restrictions, links.restrictions)
    yield "genus_satisfied", pairs.compute_coverage(ancestors, links.genus)
    yield "same_fillers", pairs.compute_coverage(links.outgoing[subjects], links.outgoing)
    yield "same_roles", pairs.compute_coverage(links.roles[subjects], links.roles)
    yield "in_same_enumeration", pairs.dot_rows(links.enumerations[subjects], links.enumerations) > 0
    # One disjointness axiom contains an ancestor of each, and those two ancestors differ.
    shared_axioms = pairs.dot_rows(stats.inherited_disjointness[subjects], stats.inherited_disjointness)
    yield "disjoint", shared_axioms > pairs.dot_rows(ancestors, stats.ancestor_disjointness_counts)


PROFILES = FeatureGroup(
    "profile",
    """label_match label_agreement first_word_match first_word_agreement last_word_match last_word_agreement
    leading_words_match leading_words_agreement tags_match tags_agreement roles_match roles_agreement
    fillers_match fillers_agreement parents_match parents_agreement""",
    _iter_profiles,
)
ORDER = FeatureGroup(
    "order", "iri_parent_is_before iri_parent_is_after label_parent_is_before label_parent_is_after", _iter_order
)
GRAPH = FeatureGroup(
    "graph",
    """subject_has_parents parent_has_parents parents_of_subject parents_of_parent subject_has_children
    parent_has_children children_of_subject children_of_parent ancestors_of_subject ancestors_of_parent
    descendants_of_subject descendants_of_parent individual instances parents_per_neighbour parents_per_child
    is_ancestor is_descendant is_predicted_indirect_ancestor is_predicted_descendant refines_parent
    predicted_to_refine_parent parent_is_ancestor common_ancestors new_ancestors common_predicted_ancestors
    expected_ancestors ancestor_of_children""",
    _iter_graph,
)
LINKS = FeatureGroup(
    "links",
    """count_of_subject count_of_parent defined_of_subject defined_of_parent reverse reverse_genus satisfied
    genus_satisfied same_fillers same_roles in_same_enumeration disjoint""",
    _iter_links,
)
