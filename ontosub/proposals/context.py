"""The input that all detectors share."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ontosub.ontology import Edge, Ids
from ontosub.progress import Progress
from ontosub.proposals.retired import find_retired_entities
from ontosub.ranking.queue import filter_admissible, remove_edges
from ontosub.ranking.ranker import Ranker, Ranking
from ontosub.reasoning import Classification
from ontosub.settings import Settings

_RANKING_DEPTH = 20
"""The number of parents kept per entity, for lookup and to replace those that the reasoner rules out."""


@dataclass
class DetectionContext:
    """A classified ontology with its trained ranker. Rankings are computed on first use."""

    classification: Classification
    ranker: Ranker
    settings: Settings
    rejected: Collection[Edge]
    progress: Progress
    checks: list[str] = field(default_factory=list)
    """Detectors append sentences on the limits of their logical checks."""

    @cached_property
    def subjects(self) -> Ids:
        """The ids of the entities that can take a parent."""
        ontology = self.classification.ontology
        return np.delete(np.arange(len(ontology.entities), dtype=np.int32), ontology.punned_individual_ids)

    @cached_property
    def raw_ranking(self) -> Ranking:
        """The top parents of each of `subjects`, without `rejected`."""
        ranking = self.ranker.rank_parents(self.subjects, max(_RANKING_DEPTH, self.settings.per_entity), self.progress)
        self.progress("Checking suggestions", 0)
        return remove_edges(ranking, self.rejected, self.classification.ontology)

    @cached_property
    def ranking(self) -> Ranking:
        """The admissible edges of `raw_ranking` between live terms, searched deeper for a parentless one with none."""
        ranking = filter_admissible(self.raw_ranking, self.classification)
        parentless = self.subjects[self.classification.hierarchy.parent_counts[self.subjects] == 0]
        deeper = self.ranker.rank_parents(np.setdiff1d(parentless, ranking.subjects), 10 * _RANKING_DEPTH)
        deeper = remove_edges(deeper, self.rejected, self.classification.ontology)
        ranking = Ranking.concatenate([ranking, filter_admissible(deeper, self.classification)])
        is_retired = find_retired_entities(self.classification.ontology)
        return ranking.select_rows(~is_retired[ranking.subjects] & ~is_retired[ranking.parents]).sort_by_subject()
