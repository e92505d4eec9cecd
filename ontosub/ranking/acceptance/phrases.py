"""Shallow parsing of labels, to detect shared words that do not indicate subsumption. The word lists are English."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ontosub.ranking.corpus.texts import stem_word, tokenize_name

PRIVATIVE_PREFIXES = {"non", "not", "no", "without", "excluding", "except", "imitation", "pseudo", "false", "or"}
_PRIVATIVE_SUFFIXES = {"like", "free", "substitute", "analog", "analogue", "or"}
_PREPOSITIONS = {"of", "in", "for", "to", "by", "with", "from", "on", "at", "as", "via", "into", "during", "involved"}
_MERONYM_CUES = {"part", "region", "portion", "rest", "component", "segment", "layer", "subunit", "fragment", "half"}
_PUNCTUATION = regex.compile(r"[,;:()\[\]]")
_HYPHENATED_PAIR = regex.compile(r"\b(\w{3,})-(?=(\p{L}+))")
_GENUS = regex.compile(
    r"(?:[^.,]{0,80}? is (?=an? |the ))?\W*(?:(?:an?|the|any) )?(?:(?:type|kind|form|subclass) of )?(.+?)"
    rf"(?: (?:that|which|where|whose|when|{'|'.join(sorted(_PREPOSITIONS))}|\w+ed|\w+ing an?)\b|[.,;(]|$)",
    regex.IGNORECASE,
)
_ENUMERATOR = regex.compile(r"\d+|[a-z]|[ivx]+")


def drops_privative_modifier(subject: str, parent: str) -> bool:
    """Return whether the label `parent` has a word of the label `subject` without a modifier that changes its sense.

    >>> drops_privative_modifier("non-associated gas", "associated gas")
    True
    >>> [drops_privative_modifier("butter-flavored cookie", parent) for parent in ("butter cookie", "cookie")]
    [True, False]
    """
    source, target = parse_label(subject), parse_label(parent)
    return any(
        (left in PRIVATIVE_PREFIXES and right in target.words and left not in target.words)
        or (left in target.words and right in _PRIVATIVE_SUFFIXES and right not in target.words)
        or (left in target.words and (left, right) in source.compounds and (left, right) not in target.bigrams)
        for left, right in source.bigrams
    )


def drops_head_noun(subject: str, parent: str) -> bool:
    """Return whether the label `parent` is a subset of the label `subject` in which a phrase has lost its head.

    >>> drops_head_noun("marmalade fruit", "marmalade"), drops_head_noun("soup with rice", "rice")
    (True, True)
    >>> drops_head_noun("orange marmalade (canned)", "marmalade"), drops_head_noun("complex II", "complex")
    (False, False)
    """
    source, target = parse_label(subject), parse_label(parent)
    changes_heads = source.heads[:1] != target.heads[:1] or not set(target.heads) <= set(source.heads)
    return target.words < source.words and changes_heads


class LabelComparison(NamedTuple):
    """How the label of a parent relates to the label of a subject. Each field is a feature."""

    drops_privative_modifier: bool
    adds_privative_modifier: bool
    drops_head_noun: bool
    has_same_words: bool
    is_subset: bool
    is_subset_with_same_head: bool
    is_subset_with_same_end: bool
    drops_last_word: bool
    drops_inner_word: bool
    splits_hyphenated_word: bool
    drops_conjunction: bool
    is_superset: bool
    is_prefix: bool
    is_suffix: bool
    is_subsequence: bool
    has_same_head: bool
    has_similar_head: bool
    has_same_prepositions: bool
    drops_meronym_cue: bool
    changes_number: bool
    substitutes_one_word: bool
    shortens_word: bool
    extends_word: bool
    unmatched_word_count: float
    """The added words that are no morphological variant of a word of the subject, as a fraction of 3."""


def compare_labels(subject: str, parent: str) -> LabelComparison:
    """Compare the labels `subject` and `parent`."""
    source, target = parse_label(subject), parse_label(parent)
    removed_words, added_words = source.words - target.words, target.words - source.words
    source_head, target_head = (label.heads[0] if label.heads else "" for label in (source, target))
    remaining_tokens = iter(source.tokens)
    unmatched_words = [word for word in added_words if not any(_are_variants(word, other) for other in source.words)]
    return LabelComparison(
        drops_privative_modifier(subject, parent),
        bool(added_words & PRIVATIVE_PREFIXES - {"or"}),
        drops_head_noun(subject, parent),
        not added_words and not removed_words,
        not added_words and bool(removed_words),
        not added_words and bool(removed_words) and source_head == target_head,
        not added_words and source.tokens[-1:] == target.tokens[-1:],
        bool(removed_words.intersection(source.tokens[-1:]))
        and target.tokens[-1:] != []
        and target.tokens[-1] in source.words,
        not added_words and source.tokens[:1] == target.tokens[:1] and source.tokens[-1:] == target.tokens[-1:],
        any(left in removed_words and right in target.words for left, right in source.compounds),
        bool(removed_words & {"and", "or", "to", "plus"}),
        not removed_words and bool(added_words),
        source.tokens[: len(target.tokens)] == target.tokens,
        source.tokens[-len(target.tokens) :] == target.tokens,
        all(token in remaining_tokens for token in target.tokens),
        source_head == target_head,
        _are_variants(source_head, target_head),
        not (removed_words | added_words) & _PREPOSITIONS,
        bool(removed_words & _MERONYM_CUES),
        any(map(_ENUMERATOR.fullmatch, added_words)),
        len(removed_words) == len(added_words) == 1,
        any(old.endswith(new) for old in removed_words for new in added_words if len(new) > 2),
        any(new.endswith(old) for old in removed_words for new in added_words if len(old) > 2),
        min(len(unmatched_words), 3) / 3,
    )


def match_genus(definition: str, parent: str) -> tuple[bool, bool, bool]:
    """Return whether the opening noun phrase of `definition` equals the label `parent`, ends with it, or has its head.

    >>> match_genus("A type of hand saw that cuts metal.", "hand saw"), match_genus("A blade of a saw.", "saw")
    ((True, True, True), (False, False, False))
    """
    genus, target = _extract_genus(definition[:160]), parse_label(parent)
    return genus == target.tokens, genus[-len(target.tokens) :] == target.tokens, genus[-1:] == target.heads[:1] != []


@lru_cache(maxsize=64)
def _extract_genus(definition: str) -> list[str]:
    phrase = _GENUS.match(definition)
    return [stem_word(word) for word in tokenize_name(phrase[1])] if phrase else []


def _are_variants(left: str, right: str) -> bool:
    """Return whether the words `left` and `right` are equal or share their first five letters."""
    return left[:5] == right[:5]


class ParsedLabel(NamedTuple):
    """The stems of one label."""

    tokens: list[str]
    words: frozenset[str]
    bigrams: frozenset[tuple[str, str]]
    compounds: frozenset[tuple[str, str]]
    """The hyphenated bigrams."""
    heads: list[str]
    """The last word of each phrase, ignoring numbers and single letters."""


@lru_cache(maxsize=16384)
def parse_label(label: str) -> ParsedLabel:
    """Split `label` into stems, and into phrases at punctuation and prepositions."""

    def get_stems(text: str) -> list[str]:
        return [stem_word(word) for word in tokenize_name(text)]

    heads = []
    for clause in _PUNCTUATION.split(label):
        stems = [word for word in get_stems(clause) if word in _PREPOSITIONS or not _ENUMERATOR.fullmatch(word)]
        heads += [
            left for left, right in pairwise([*stems, "of"]) if right in _PREPOSITIONS and left not in _PREPOSITIONS
        ]
    compounds = frozenset(
        (stem_word(left), stem_word(right)) for left, right in _HYPHENATED_PAIR.findall(label.casefold())
    )
    words = get_stems(label)
    return ParsedLabel(words, frozenset(words), frozenset(pairwise(words)), compounds, heads)
