"""Mentions: occurrences of a class's label or synonym in the text of an entity."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ranking.corpus.texts import TextIndex, TokenStream
from ontosub.ranking.kernels import Matrix, build_matrix, multiply_top_k, select_top_k

_MAX_NAME_TOKENS = 12
_MAX_HOMONYMS = 8
_MAX_MENTIONS = 16


def find_mentions(texts: TextIndex, class_count: int) -> dict[str, Matrix]:
    """Return a matrix (entities, entities) of strengths for each kind of mention of the first `class_count` ids."""
    trie = _NameTrie(texts, class_count)
    label, synonym, definition, note = map(
        trie.find_names, (texts.labels, texts.synonyms, texts.definitions, texts.notes)
    )
    return {
        "in_label": label.to_matrix(label.coverage),
        "ends_label": label.to_matrix(label.coverage * (label.tokens_after == 0)),
        "starts_label": label.to_matrix(label.coverage * (label.tokens_before == 0)),
        "in_synonym": synonym.to_matrix(synonym.coverage),
        "starts_definition": definition.to_matrix(0.7**definition.tokens_before * (1 - 0.5**definition.lengths)),
        "in_definition": definition.to_matrix(1 - 0.7**definition.lengths),
        "in_note": note.to_matrix(0.97**note.tokens_before * (1 - 0.7**note.lengths)),
    }


class _Occurrences:
    """The spans of `text` that match trie `nodes`. `node_classes` has shape (nodes, entities)."""

    def __init__(
        self, text: TokenStream, starts: NDArray, lengths: NDArray, nodes: NDArray, node_classes: Matrix
    ) -> None:
        self.lengths = lengths
        self.tokens_before = text.positions[starts]
        self.tokens_after = text.reverse_positions[starts] - lengths + 1
        self.coverage = lengths / (self.tokens_before + lengths + self.tokens_after)
        self._entity_ids, self._nodes, self._node_classes = text.entity_ids[starts], nodes, node_classes

    def to_matrix(self, strengths: NDArray) -> Matrix:
        """Return the maximum of `strengths`, of shape (occurrences,), for each entity and mentioned class."""
        (node_count, size), order = self._node_classes.shape, np.argsort(self._entity_ids, kind="stable")
        indptr = np.searchsorted(self._entity_ids[order], np.arange(size + 1))
        # Built from CSR arrays, because the coordinate constructor would sum repeated mentions.
        occurrences = sparse.csr_array((strengths[order], self._nodes[order], indptr), shape=(size, node_count))
        return multiply_top_k(occurrences, self._node_classes, _MAX_MENTIONS, use_max=True)


class _NameTrie:
    """A trie of the classes' labels and synonyms, traversed one level at a time for all start positions."""

    def __init__(self, texts: TextIndex, class_count: int) -> None:
        word_ids, entity_ids, positions, reverse_positions = (
            np.concatenate([getattr(texts.labels, field), getattr(texts.synonyms, field)])
            for field in ("word_ids", "entity_ids", "positions", "reverse_positions")
        )
        cursors = np.flatnonzero((positions == 0) & (entity_ids < class_count))
        nodes = np.zeros(len(cursors), np.int64)
        self._levels: list[NDArray] = []
        terminal_nodes, terminal_cursors, offset = [], [], 0
        for _ in range(_MAX_NAME_TOKENS):
            level, nodes = np.unique((nodes << 32) + word_ids[cursors], return_inverse=True)
            self._levels.append(level)
            is_terminal = reverse_positions[cursors] == 0
            terminal_nodes.append(offset + nodes[is_terminal])
            terminal_cursors.append(cursors[is_terminal])
            cursors, nodes, offset = cursors[~is_terminal] + 1, nodes[~is_terminal], offset + len(level)
        last_tokens = np.concatenate(terminal_cursors)
        weights = np.where(last_tokens < len(texts.labels.word_ids), 1.0, 0.7)
        classes = build_matrix(np.concatenate(terminal_nodes), entity_ids[last_tokens], weights, (offset, texts.size))
        self._node_classes = select_top_k(classes.minimum(1), _MAX_HOMONYMS)

    def find_names(self, text: TokenStream) -> _Occurrences:
        """Return every occurrence of a name in `text`."""
        is_terminal = np.diff(self._node_classes.indptr) > 0
        starts = np.arange(len(text.word_ids))
        nodes = np.zeros(len(starts), np.int64)
        spans, offset = [np.zeros((3, 0), np.int64)], 0
        for depth, level in enumerate(filter(len, self._levels)):
            keys = (nodes << 32) + text.word_ids[starts + depth]
            nodes = np.minimum(np.searchsorted(level, keys), len(level) - 1)
            is_prefix = level[nodes] == keys
            is_name = is_prefix & is_terminal[offset + nodes]
            spans.append(np.stack([starts[is_name], np.full(is_name.sum(), depth + 1), offset + nodes[is_name]]))
            is_active = is_prefix & (text.reverse_positions[starts] > depth)
            starts, nodes, offset = starts[is_active], nodes[is_active], offset + len(level)
        starts, lengths, nodes = np.concatenate(spans, axis=1)
        return _Occurrences(text, starts, lengths, nodes, self._node_classes)
