"""Splitting of closed compounds, such as German *Stahlsäge*, with the ontology's own labels as the dictionary."""

import regex

from ontosub.ontology.words import tokenize_label

_MIN_HEAD_LENGTH = 3
_MIN_MODIFIER_LENGTH = 3
_MIN_COMPOUND_FRACTION = 0.1
_LETTERS = regex.compile(r"\p{L}+")


def split_compounds(labels: list[str]) -> list[str]:
    """Insert a space before each word ending that is itself one of `labels`.

    `labels` are returned unchanged unless closed compounds are frequent among them, and more so than open ones.

    >>> split_compounds(["Säge", "Handsäge", "Akkuhandsäge"])
    ['Säge', 'Hand säge', 'Akku hand säge']
    """
    token_lists = [tokens for tokens in map(tokenize_label, labels) if tokens]
    heads = {tokens[0] for tokens in token_lists if len(tokens) == 1}

    def split_word(word: str) -> str:
        for index in range(_MIN_MODIFIER_LENGTH, min(len(word), 60) - _MIN_HEAD_LENGTH + 1):
            if word[index:].casefold() in heads:
                return f"{word[:index]} {split_word(word[index:])}"
        return word

    closed_count = sum(len(tokens) <= 2 and " " in split_word(tokens[-1]) for tokens in token_lists)
    open_count = sum(len(tokens) > 1 and tokens[-1] in heads for tokens in token_lists)
    if closed_count <= max(open_count, _MIN_COMPOUND_FRACTION * len(labels)):
        return labels
    spaced_labels = (label if " " in label or label.istitle() else " ".join(tokenize_label(label)) for label in labels)
    return [_LETTERS.sub(lambda match: split_word(match[0]), label) for label in spaced_labels]
