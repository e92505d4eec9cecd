"""A Markdown summary of the top suggestions, for a pull request comment."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from ontosub.formats.sheets.serializer import format_label
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.ontology import Ontology
from ontosub.suggestion import Suggestion

_MAX_TABLE_LENGTH = 60_000  # GitHub refuses a comment of more than 65,536 characters.
_MAX_CELL_LENGTH = 300


def markdown_summary(ontology: Ontology, suggestions: Sequence[Suggestion], *, limit: int = 25) -> str:
    """Tabulate the first `limit` suggestions in GitHub's Markdown, and count the rest."""
    if not suggestions:
        return "## Missing is-a edges\n\nOntoSub has no suggestions.\n"
    rows, table_length = [], 0
    for suggestion in suggestions[:limit]:
        edge = suggestion.edge
        cells = (
            f"{suggestion.score:.2f}" + (f" ({suggestion.tier})" if suggestion.tier else ""),
            _format_term_link(ontology, edge.subject),
            "subclass of" if edge.relation == "subclass" else "instance of",
            _format_term_link(ontology, edge.parent),
            "<br>".join(map(_format_code_span, suggestion.reasons)),
        )
        row = f"| {' | '.join(cells)} |\n"
        if (table_length := table_length + len(row)) > _MAX_TABLE_LENGTH:
            break
        rows.append(row)
    count_text = f"{len(suggestions):,} suggestion{'s' * (len(suggestions) > 1)}"
    truncation_text = f", of which these are the first {len(rows):,}" if len(rows) < len(suggestions) else ""
    return (
        f"## Missing is-a edges\n\nOntoSub has {count_text}{truncation_text}.\n\n"
        f"| Score | Subject | Relation | Parent | Evidence |\n|--:|---|---|---|---|\n{''.join(rows)}"
    )


def _format_term_link(ontology: Ontology, iri: str) -> str:
    name = _format_code_span(format_label(ontology, iri) or iri)
    return f"[{name}]({quote(iri, safe=':/#?=%')})" if iri.startswith(("http://", "https://")) else name


def _format_code_span(text: str) -> str:
    """Wrap `text` in a code span, inside which GitHub renders no markup, link, @mention or #reference."""
    text = collapse_lines(text)
    text = text if len(text) <= _MAX_CELL_LENGTH else text[:_MAX_CELL_LENGTH] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    # Renderers disagree on whether a backslash before an escaped bar cancels the escape.
    return fence + padding + text.replace("\\|", "\\ |").replace("|", "\\|") + padding + fence
