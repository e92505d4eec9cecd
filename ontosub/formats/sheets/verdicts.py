"""The vocabulary of verdict cells and verdict column headings."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from ontosub.formats.sheets.model import Verdict


class Polarity(Enum):
    """What "yes" means under a heading."""

    POSITIVE = auto()
    NEGATIVE = auto()
    UNCLEAR = auto()


# These words have the same meaning under any heading.
_EXPLICIT_VERDICTS: dict[Verdict, str] = {
    "accepted": "accept(ed)?|approved?|akzeptiert|angenommen|acceptee?|aceptad[oa]|aceit[oa]|accettat[oa]|geaccepteerd",
    "rejected": "reject(ed)?|declined?|refused?|denied|not (accepted|approved)|abgelehnt|rejetee?|refusee|rechazad[oa]"
    "|rejeitad[oa]|rifiutat[oa]|afgewezen",
    "unsure": "unsure|not sure|unsicher|incertain",
}
# These words answer the heading, so they are verdicts only under a heading of positive polarity.
_BOOLEAN_VERDICTS: dict[Verdict, str] = {
    "accepted": r"y(es)?|ok(ay)?|true|1(\.0+)?|keep|correct|valid|ja"
    "|oui|si|sim|да|是|はい|wahr|vrai|verdadero|[✓✔✅☑👍]",
    "rejected": r"no?|false|0(\.0+)?|wrong|incorrect|invalid|drop|discard|nein|nee|non|nao|нет|否|いいえ|falsch|faux"
    "|falso|[✗✘❌👎]",
    "unsure": r"maybe|\?+",
}
_UNREVIEWED_WORDS = "|pending|undecided|unreviewed|to ?do|tbd"
# An x is a tick to some reviewers and a cross to others.
_AMBIGUOUS_MARKS = r"[xvjtf]|[^\w\s]{1,3}|[+-]1|good|bad|nope|not ok|nok|skip|delete|remove|exclude|ignore|(dis)?agree"

_VERDICT_HEADING = (
    r"(\w+ )*(verdicts?|decisions?|veredict\w*|urteil|entscheidung)( \w+)*"
    "|(is |to )?(accept(ed)?|approv(ed?|al)|keep|correct|ok|valid|apply|include|add)( y n| yes no| 1 0)?"
)
_NEGATIVE_HEADING = (
    r"reject\w*|wrong|incorrect|invalid|bad|false|errors?|delete\w*|remove\w*|drop\w*|exclude\w*|skip\w*|ignore\w*"
    r"|discard\w*|disagree|veto|not|don t"
)
_UNCLEAR_HEADING = "(review )?status|review(ed)?|result|action|outcome|check(ed)?"


@lru_cache(4096)
def normalize_word(text: str) -> str:
    """Case-fold `text`, and drop its diacritics, emoji modifiers and final punctuation.

    >>> normalize_word("Accepté !")
    'accepte'
    """
    nfkd_text = unicodedata.normalize("NFKD", text.casefold())
    words = "".join(char for char in nfkd_text if unicodedata.category(char) not in ("Mn", "Sk")).split()
    return " ".join(words).rstrip(".! ") or text


@lru_cache(4096)
def parse_verdict(cell: str, polarity: Polarity | None = None) -> Verdict | None:
    """Return the verdict that `cell` states under a heading of `polarity`, or None if it states none clearly.

    >>> parse_verdict("Yes", Polarity.POSITIVE), parse_verdict("Yes", Polarity.NEGATIVE), parse_verdict("Rejected")
    ('accepted', None, 'rejected')
    """
    word = normalize_word(cell)
    patterns = [*_EXPLICIT_VERDICTS.items(), *(_BOOLEAN_VERDICTS.items() if polarity is Polarity.POSITIVE else ())]
    if re.fullmatch(_UNREVIEWED_WORDS, word):
        return ""
    return next((verdict for verdict, pattern in patterns if re.fullmatch(pattern, word)), None)


def is_verdict_like(cell: str) -> bool:
    """Return whether `cell` is a word or a mark that reviewers use as a verdict."""
    return bool(parse_verdict(cell, Polarity.POSITIVE) or re.fullmatch(_AMBIGUOUS_MARKS, normalize_word(cell)))


def is_verdict_heading(cell: str) -> bool:
    """Return whether `cell` starts with a verdict word, like the section heading "Rejected edges:"."""
    words = re.findall(r"[^\W\d]{2,}", cell)
    return 0 < len(words) <= 3 and bool(parse_verdict(words[0], Polarity.POSITIVE))


def classify_heading(normalized_heading: str) -> Polarity | None:
    """Return the polarity of `normalized_heading`, or None if it does not suggest a verdict column.

    >>> [classify_heading(heading).name for heading in ("accept reject", "not accepted", "reviewed")]
    ['POSITIVE', 'NEGATIVE', 'UNCLEAR']
    """
    # A heading that lists both choices is not negative.
    heading = re.sub(r"\b(accept\w*|approve\w*) (or )?reject\w*", r"\1", normalized_heading)
    if re.search(rf"\b({_NEGATIVE_HEADING})\b", heading):
        return Polarity.NEGATIVE
    if re.fullmatch(_VERDICT_HEADING, heading):
        return Polarity.POSITIVE
    return Polarity.UNCLEAR if re.fullmatch(_UNCLEAR_HEADING, heading) else None
