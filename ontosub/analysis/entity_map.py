"""The map of an ontology: the t-SNE layout of one embedding, with named clusters."""

from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ontosub.analysis import tsne
from ontosub.analysis.clusters import cluster_positions, find_covering_classes, name_clusters
from ontosub.atomic import open_atomic
from ontosub.embeddings.neighbors import Vectors, center_and_normalize
from ontosub.errors import OntoSubError
from ontosub.ontology import Hierarchy, Ids, Ontology
from ontosub.progress import Progress, ignore_progress


class CorruptMapError(OntoSubError):
    """A saved map cannot be loaded, and must be recomputed."""


class EntityMap(NamedTuple):
    """Each array has a row for each entity id. The field names are the keys of the saved file."""

    directions: Vectors
    """The centered unit vectors, for neighbor search. The layout preserves only part of each neighborhood."""
    positions: Vectors
    clusters: Ids
    cluster_names: tuple[str, ...]

    def save_arrays(self, path: Path) -> None:
        """Write the map to `path` as NumPy arrays."""
        with open_atomic(path) as file:
            np.savez(file, **self._asdict())

    @classmethod
    def load_arrays(cls, path: Path, ontology: Ontology) -> EntityMap:
        """Read the map of `ontology` from `path`, or raise `CorruptMapError`."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                names = tuple(arrays["cluster_names"].tolist())
                entity_map = cls(arrays["directions"], arrays["positions"], arrays["clusters"], names)
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile) as error:
            raise CorruptMapError("The saved map is missing or damaged.") from error
        if len(entity_map.positions) != len(ontology.entities):
            raise CorruptMapError("The saved map belongs to another ontology.")
        return entity_map


def compute_entity_map(
    ontology: Ontology,
    vectors: Vectors,
    hierarchy: Hierarchy | None = None,
    *,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> EntityMap:
    """Lay out and cluster `vectors` (entities, dimensions) in linear time.

    Clusters are named after classes of `hierarchy`, by default the asserted hierarchy of `ontology`.
    """
    positions = tsne.compute_layout(vectors, seed=seed, progress=progress)
    progress("Naming clusters", 0.0)
    clusters = cluster_positions(positions, seed)
    labels = [entity.label for entity in ontology.entities]
    names = list(name_clusters(labels, clusters))
    for index, class_id in find_covering_classes(hierarchy or ontology.hierarchy, clusters).items():
        names[index] = labels[class_id]
    return EntityMap(center_and_normalize(vectors), positions, clusters, tuple(names))
