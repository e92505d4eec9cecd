"""Evidence for the default ranker's scores, chosen by feature attribution."""

from collections.abc import Callable, Sequence

import numpy as np

from ontosub.evidence import Evidence
from ontosub.ontology import Entity
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.ranking.features.batch import split_into_chunks
from ontosub.ranking.kernels import Values, get_row, transpose_matrix
from ontosub.ranking.ranker import Ranking
from ontosub.threads import limit_native_threads, map_parallel

MAX_EVIDENCE = 3
_MAX_GROUP_SIZE = 2000
_NEIGHBOUR_COUNT = 10
_MIN_IDF = 0.3


def collect_evidence(
    ranker: DefaultRanker, ranking: Ranking, entities: Sequence[Entity], progress: Progress = ignore_progress
) -> list[tuple[Evidence, ...]]:
    """Return up to `MAX_EVIDENCE` facts for each pair of `ranking`. They cite the IRIs of `entities`."""
    collector, (subjects, parents, _) = _EvidenceCollector(ranker, entities), ranking
    groups = np.array([[name.startswith(prefixes) for prefixes in _FINDERS.values()] for name in ranker.feature_names])
    evidence: list[tuple[Evidence, ...]] = []
    chunks = split_into_chunks(np.arange(len(subjects), dtype=np.int32))
    with limit_native_threads():
        results = map_parallel(lambda rows: ranker.attribute_scores(subjects[rows], parents[rows]) @ groups, chunks)
        for rows, attributions in zip(chunks, results, strict=True):
            progress("Gathering evidence", len(evidence) / len(subjects))
            evidence += map(
                collector.select_evidence, subjects[rows].tolist(), parents[rows].tolist(), attributions, strict=True
            )
    return evidence


class _EvidenceCollector:
    """Each ``find_`` method returns one fact about the edge from `subject` to `parent`, or None."""

    def __init__(self, ranker: DefaultRanker, entities: Sequence[Entity]) -> None:
        self._entities, self._stats, self._generators = entities, ranker.stats, ranker.retriever.generators
        self._hierarchy, self._corpus, self._links = (
            ranker.stats.hierarchy,
            ranker.stats.corpus,
            ranker.stats.corpus.links,
        )
        self._edges, self._disjoint_members = self._hierarchy.edges, transpose_matrix(self._links.disjoint)

    def select_evidence(self, subject: int, parent: int, attributions: Values) -> tuple[Evidence, ...]:
        """Return the facts of the `_FINDERS` with the largest positive `attributions`, of shape (finders,)."""
        finders = list(_FINDERS)
        facts: dict[object, Evidence] = {}
        for index in np.argsort(-attributions, kind="stable"):
            if attributions[index] <= 0 or len(facts) == MAX_EVIDENCE:
                break
            # One entity can be the single peer in several groups, and is cited once.
            if fact := finders[index](self, subject, parent):
                facts.setdefault(fact.single_peer or fact, fact)
        return tuple(facts.values())

    def find_rewrite_rule(self, subject: int, parent: int) -> Evidence | None:
        counter, rule = (
            self._stats.rule_counts["edge"],
            self._corpus.rewrites.hash_rules(*np.array([[subject], [parent]])),
        )
        if not (count := int(counter[rule][0])):
            return None
        example = (ids[counter.first_indices[counter.find_indices(rule)[0]]] for ids in self._edges)
        return Evidence("rewrite_example" if count == 1 else "rewrite_rule", self._get_iris(*example), (count,))

    def find_label_overlap(self, subject: int, parent: int) -> Evidence | None:
        if mention := self._find_mention(subject, parent, "ends_label", "in_label", "in_synonym"):
            return mention
        texts = self._corpus.texts
        parent_words = get_row(texts.label_words, parent)
        shared_words = parent_words.keys() & get_row(texts.label_words, subject).keys()
        is_specific = any(texts.idf[word] > _MIN_IDF for word in shared_words)
        return Evidence("shared_words", counts=(len(shared_words), len(parent_words))) if is_specific else None

    def find_definition_mention(self, subject: int, parent: int) -> Evidence | None:
        if get_row(self._corpus.mentions["starts_definition"], subject).get(parent, 0) >= 0.3:
            return Evidence("starts_definition")
        return self._find_mention(subject, parent, "in_definition", "in_note")

    def find_similar_terms(self, subject: int, parent: int) -> Evidence | None:
        neighbours = list(get_row(self._stats.index.merged_neighbours, subject))[:_NEIGHBOUR_COUNT]
        return self._count_peers("similar_terms", neighbours, parent)

    def find_siblings(self, subject: int, parent: int) -> Evidence | None:
        groups = list(map(self._hierarchy.get_children, self._hierarchy.get_parents(subject)))
        if sum(map(len, groups)) > _MAX_GROUP_SIZE:
            return None
        return self._count_peers(
            "siblings", sorted({i for group in groups for i in group.tolist()} - {subject}), parent
        )

    def find_children(self, subject: int, parent: int) -> Evidence | None:
        children = self._hierarchy.get_children(subject).tolist()
        return self._count_peers("children", children, parent) if len(children) <= _MAX_GROUP_SIZE else None

    def find_grandparent(self, subject: int, parent: int) -> Evidence | None:
        for child in self._hierarchy.get_children(subject)[:_MAX_GROUP_SIZE].tolist():
            for coparent in self._hierarchy.get_parents(child).tolist():
                if parent in self._hierarchy.get_parents(coparent):
                    return Evidence("grandparent", self._get_iris(child, coparent))
        return None

    def find_disjoint_classes(self, subject: int, parent: int) -> Evidence | None:
        members = {
            i for axiom in get_row(self._links.disjoint, subject) for i in get_row(self._disjoint_members, axiom)
        }
        return self._count_peers("disjoint_classes", sorted(members - {subject}), parent)

    def find_adjacent_terms(self, subject: int, parent: int) -> Evidence | None:
        positions = self._corpus.sort_positions["iri"]
        if positions[subject] - positions[parent] == 1:
            return Evidence("next_identifier")
        for key in ("iri", "label"):
            generators = self._generators[f"order.{key}_before"], self._generators[f"order.{key}_after"]
            adjacent = [i for generator in generators for i in get_row(generator.sources, subject)]
            if fact := self._count_peers(f"adjacent_by_{key}", adjacent, parent):
                return fact
        return None

    def find_restriction(self, subject: int, parent: int) -> Evidence | None:
        for filler in get_row(self._links.outgoing, subject):
            relation = self._links.get_relation_label(subject, filler)
            for parent_filler in get_row(self._links.outgoing, parent):
                if self._links.get_relation_label(parent, parent_filler) != relation:
                    continue
                if parent_filler == filler:
                    return Evidence("same_filler", self._get_iris(filler), relation=relation)
                if parent_filler in get_row(self._stats.ancestors, filler):
                    return Evidence("general_filler", self._get_iris(filler, parent_filler), relation=relation)
        return None

    def find_parallel_link(self, subject: int, parent: int) -> Evidence | None:
        for referrer in list(get_row(self._links.incoming, subject))[:_MAX_GROUP_SIZE]:
            for referrer_parent in self._hierarchy.get_parents(referrer).tolist():
                if parent in get_row(self._links.outgoing, referrer_parent):
                    relation = self._links.get_relation_label(referrer, subject)
                    return Evidence("parallel_link", self._get_iris(referrer, referrer_parent), relation=relation)
        return None

    def find_logical_definition(self, subject: int, parent: int) -> Evidence | None:
        matrices = {"genus": self._links.genus, "covering": self._links.covered_by}
        return next((Evidence(kind) for kind, matrix in matrices.items() if parent in get_row(matrix, subject)), None)

    def find_refined_parent(self, subject: int, parent: int) -> Evidence | None:
        ancestors = get_row(self._stats.ancestors, parent)
        refined_parents = [i for i in self._hierarchy.get_parents(subject).tolist() if i in ancestors]
        return Evidence("refinement", self._get_iris(refined_parents[0])) if refined_parents else None

    def _find_mention(self, subject: int, parent: int, *kinds: str) -> Evidence | None:
        return next((Evidence(kind) for kind in kinds if parent in get_row(self._corpus.mentions[kind], subject)), None)

    def _count_peers(self, kind: str, peers: Sequence[int], parent: int) -> Evidence | None:
        """Count the `peers` that are children of `parent`, and cite the first."""
        children = [peer for peer in peers if parent in get_row(self._stats.parents, peer)]
        return Evidence(kind, self._get_iris(children[0]), (len(children), len(peers))) if children else None

    def _get_iris(self, *ids: int) -> tuple[str, ...]:
        return tuple(self._entities[i].iri for i in ids)


_LABEL_FEATURES = "mentions.in_label", "mentions.ends", "mentions.starts_label", "mentions.in_syn", "words.covered"
_DEFINITION_FEATURES = "mentions.starts_definition", "mentions.in_def", "mentions.in_note", "words.parent_in_leading"
_FINDERS: dict[Callable[[_EvidenceCollector, int, int], Evidence | None], tuple[str, ...]] = {
    _EvidenceCollector.find_rewrite_rule: ("rules.",),
    _EvidenceCollector.find_label_overlap: (*_LABEL_FEATURES, "words.parent_"),
    _EvidenceCollector.find_definition_mention: _DEFINITION_FEATURES,
    _EvidenceCollector.find_similar_terms: (
        "similarity.",
        "embedding.",
        "words.votes",
        "words.head_",
        "profile.label_match",
    ),
    _EvidenceCollector.find_siblings: ("graph.parents_of_siblings", "profile.parents_match"),
    _EvidenceCollector.find_children: ("graph.parents_of_children",),
    _EvidenceCollector.find_grandparent: ("graph.grandparents_of_children", "graph.ancestor_of_children"),
    _EvidenceCollector.find_disjoint_classes: ("links.disjoint_votes",),
    _EvidenceCollector.find_adjacent_terms: ("order.",),
    _EvidenceCollector.find_restriction: ("links.same", "links.generalized", "links.satisfied"),
    _EvidenceCollector.find_parallel_link: ("links.parallel",),
    _EvidenceCollector.find_logical_definition: ("links.genus", "links.covered_by"),
    _EvidenceCollector.find_refined_parent: ("graph.refines_parent", "graph.siblings", "graph.common_ancestors"),
}
"""Each finder, and the name prefixes of the features that it explains."""
