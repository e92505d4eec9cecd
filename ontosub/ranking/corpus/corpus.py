"""The indexes that depend on neither the hierarchy nor an embedding."""

import numpy as np

from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking.corpus.links import LinkIndex
from ontosub.ranking.corpus.mentions import find_mentions
from ontosub.ranking.corpus.neighbours import compute_sort_positions, find_text_neighbours
from ontosub.ranking.corpus.rewrite_rules import RewriteIndex
from ontosub.ranking.corpus.texts import TextIndex
from ontosub.ranking.kernels import get_entry_rows, select_top_k, transpose_matrix
from ontosub.ranking.key_counter import KeyCounter

_STAGE = "Indexing names and definitions"


class Corpus:
    """The texts, links, mentions and text neighbours of `ontology`."""

    def __init__(self, ontology: Ontology, progress: Progress = ignore_progress) -> None:
        progress(_STAGE, 0)
        self.size, self.class_count = len(ontology.entities), ontology.class_count
        self.texts = TextIndex(ontology)
        self.links = LinkIndex(ontology)
        self.rewrites = RewriteIndex(self.texts)
        self.mentions = find_mentions(self.texts, self.class_count)
        self.reverse_mentions = {
            kind: transpose_matrix(self.mentions[kind]) for kind in ("in_label", "in_definition", "starts_definition")
        }
        self.topics = self.mentions["in_label"] + self.mentions["in_definition"] + self.links.outgoing
        """The classes that each entity mentions or links to."""
        self.neighbours = {}
        for step, (name, view) in enumerate(self.texts.views.items(), start=4):
            progress(_STAGE, step / (4 + len(self.texts.views)))
            self.neighbours[name] = find_text_neighbours(view)
        label_neighbours = select_top_k(self.neighbours["label"], 10)
        self.neighbour_rule_counts = KeyCounter(
            self.rewrites.hash_rules(get_entry_rows(label_neighbours), label_neighbours.indices)
        )
        """The number of pairs of similar labels that each rule relates, whether or not they are edges."""
        self.contrasts = self.rewrites.find_contrasts(get_entry_rows(label_neighbours), label_neighbours.indices)
        self.sort_positions = {
            "iri": compute_sort_positions([entity.iri for entity in ontology.entities]),
            "label": compute_sort_positions([entity.label for entity in ontology.entities]),
        }
        self.is_class = np.arange(self.size) < self.class_count
