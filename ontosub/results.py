"""A finished run: its queue, answers about any entity, and its files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontosub.atomic import open_atomic
from ontosub.errors import OntoSubError
from ontosub.ontology import Edge, Ontology
from ontosub.ranking.feedback import FeedbackModel
from ontosub.ranking.ranker import Ranking
from ontosub.reasoning import Classification
from ontosub.settings import Settings
from ontosub.suggestion import Suggestion

if TYPE_CHECKING:
    from ontosub.proposals.new_terms import NewTermRanker


class DamagedRunError(OntoSubError):
    """A saved run cannot be read. Running again replaces it."""


class _Record(msgspec.Struct):
    settings: Settings
    suggestions: list[Suggestion]
    checks: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `ontosub.run` found. Entities are given by id: see `Ontology.class_ids`."""

    ontology: Ontology
    settings: Settings
    suggestions: list[Suggestion]
    """The review queue, best first."""
    checks: tuple[str, ...]
    """Plain sentences that say exactly what was checked."""
    classification: Classification
    ranking: Ranking
    """Every entity's likeliest new parents, however low they score."""
    vectors: dict[str, NDArray[np.float32]]
    """The vectors of each embedding, with shape (entities, dim)."""
    weights: dict[str, NDArray[np.float32]]
    """The default ranker's network, fine-tuned on this ontology. Empty for other methods."""

    def parents_of(self, entity: int, count: int = 10) -> list[Suggestion]:
        """Return the top `count` new parents of the entity with the id `entity`."""
        rows = slice(*np.searchsorted(self.ranking.subjects, np.array([entity, entity + 1], np.int32)))
        return self._list_suggestions(self.ranking.select_rows(rows), count)

    def children_of(self, parent: int, count: int = 10) -> list[Suggestion]:
        """Return the top `count` new children of the class with the id `parent`."""
        return self._list_suggestions(self.ranking.select_rows(self.ranking.parents == parent), count)

    def place(self, label: str, definition: str = "", count: int = 10) -> list[Suggestion]:
        """Return the top `count` parents for a new term with `label` and `definition`. Each subject is empty."""
        return self._new_term_ranker.rank_parents(label, definition, count)

    def rescore(self, verdicts: Mapping[Edge, bool]) -> NDArray[np.float64]:
        """Return new scores for `suggestions`, learned from `verdicts`: True for accepted, False for rejected."""
        return self._feedback.update_scores(verdicts)

    def save(self, folder: Path) -> None:
        """Write the run to the directory `folder`. Nothing in it is a pickle."""
        folder.mkdir(parents=True, exist_ok=True)
        self.classification.save(folder / "classification.msgpack")
        record = msgspec.msgpack.encode(_Record(self.settings, self.suggestions, self.checks))
        groups = {"ranking": self.ranking._asdict(), "vectors": self.vectors, "weights": self.weights}
        arrays = {f"{group}/{name}": array for group, members in groups.items() for name, array in members.items()}
        with open_atomic(folder / "run.npz") as file:
            np.savez(file, allow_pickle=False, record=np.frombuffer(record, np.uint8), **arrays)

    @classmethod
    def load(cls, folder: Path, ontology: Ontology) -> Run:
        """Read the run on `ontology` that `save` wrote to `folder`."""
        try:
            with np.load(folder / "run.npz") as file:
                record = msgspec.msgpack.decode(file["record"].data, type=_Record)
                ranking, vectors, weights = (
                    {name.removeprefix(group): file[name] for name in file if name.startswith(group)}
                    for group in ("ranking/", "vectors/", "weights/")
                )
            classification = Classification.load(folder / "classification.msgpack", ontology)
            queue = record.settings, record.suggestions, record.checks
            return cls(ontology, *queue, classification, Ranking(**ranking), vectors, weights)
        except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, msgspec.DecodeError) as error:
            raise DamagedRunError(f"The saved results cannot be read ({error}). Run again to replace them.") from error

    def _list_suggestions(self, ranking: Ranking, count: int) -> list[Suggestion]:
        parent_counts = self.classification.hierarchy.parent_counts
        candidates = [
            Suggestion(self.ontology.edge(s, p), score, weak=not parent_counts[s])
            for s, p, score in ranking.sort_by_score().select_rows(slice(count)).iter_rows()
        ]
        suggestions = [self._suggestions_by_edge.get(suggestion.edge, suggestion) for suggestion in candidates]
        return sorted(suggestions, key=lambda suggestion: -suggestion.score)

    @cached_property
    def _suggestions_by_edge(self) -> dict[Edge, Suggestion]:
        return {suggestion.edge: suggestion for suggestion in self.suggestions}

    @cached_property
    def _feedback(self) -> FeedbackModel:
        return FeedbackModel(self.ontology, self.suggestions)

    @cached_property
    def _new_term_ranker(self) -> NewTermRanker:
        from ontosub.proposals.new_terms import NewTermRanker
        from ontosub.ranking.default.network import restore_network

        vectors = np.hstack(list(self.vectors.values()))
        return NewTermRanker(self.ontology, self.classification.hierarchy, vectors, restore_network(self.weights))
