"""Renders users' text without interpreting it as markup.

Streamlit reads Markdown, emoji codes and ``$...$`` in headings, captions, alerts, tooltips and
the labels of widgets, and no escaping turns all of that off. So text from an ontology, a file's
name or a reviewer goes through this module, `st.text`, a dataframe's cell or a selectbox's option.
"""

import html
from collections.abc import Mapping, Sized
from datetime import datetime
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import jinja2
import streamlit as st

from ontosub.review.search import get_local_name

Severity = Literal["info", "success", "warning", "error"]
_MAX_DIFF_WORD_COUNT = 60
_ROW_HEIGHT = 35
_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def filter_web_url(iri: str) -> str:
    """Return `iri` if its scheme is HTTP or HTTPS, and otherwise an empty string.

    >>> filter_web_url("https://example.org/a"), filter_web_url("javascript:alert(1)")
    ('https://example.org/a', '')
    """
    return iri if iri.lower().startswith(("http://", "https://")) else ""


def format_time(timestamp: str) -> str:
    """Format the ISO 8601 `timestamp` in the server's time zone. A date is returned unchanged."""
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}" if "T" in timestamp else timestamp


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Format `count` with `noun`, or with `plural` unless it is 1.

    >>> format_count(1, "edge"), format_count(1200, "class", "classes")
    ('1 edge', '1,200 classes')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def diff_labels(label: str, other: str) -> list[tuple[str, bool]]:
    """Split `label` into segments, each with whether it differs from `other`, if the two share at least two words.

    >>> diff_labels("regulation of renal growth", "regulation of growth")
    [('regulation of ', False), ('renal', True), (' growth', False)]
    >>> diff_labels("wok", "pan")
    [('wok', False)]
    """
    words, other_words = label.split(" "), other.split(" ")
    blocks = (
        SequenceMatcher(None, words, other_words).get_matching_blocks() if len(words) < _MAX_DIFF_WORD_COUNT else []
    )
    shared_indexes = {index for start, _, size in blocks for index in range(start, start + size)}
    if len(shared_indexes) < 2:
        return [(label, False)]
    segments = []
    for index, word in enumerate(words):
        segments += [(" ", not shared_indexes & {index - 1, index})] if index else []
        segments.append((word, index not in shared_indexes))
    return [
        ("".join(text for text, _ in group), differs)
        for differs, group in groupby(segments, lambda segment: segment[1])
    ]


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_TEMPLATE_DIRECTORY),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    function.__name__: function for function in (filter_web_url, get_local_name, format_time, format_count, diff_labels)
}


def render_template(template: str, **values: object) -> str:
    """Render `template` with `values`, which are HTML-escaped."""
    return _templates.get_template(f"{template}.html").render(values)


@cache
def read_asset(name: str) -> str:
    """Return the text of the script or style sheet `name` in ``templates``."""
    return (_TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8")


def render_heading(text: str, detail: str = "") -> None:
    """Render `text` as a heading, with `detail` beside it."""
    st.html(f'<div class="os-heading"><h2>{html.escape(text)}</h2><span>{html.escape(detail)}</span></div>')


def render_caption(text: str) -> None:
    """Render `text` as a caption."""
    st.html(f'<p class="os-caption">{html.escape(text)}</p>')


def render_notice(text: str, severity: Severity = "info", details: tuple[str, ...] | list[str] = ()) -> None:
    """Render `text` in a box with the color of `severity`, above the list `details`."""
    st.html(render_template("notice", text=text, severity=severity, details=details))


def render_table(
    columns: Mapping[str, Sized], max_row_count: int, widths: Mapping[str, int] | None = None, **options: Any
) -> Any:
    """Render `columns` as a table that scrolls beyond `max_row_count` rows, and return the result of `st.dataframe`."""
    config = {name: st.column_config.Column(width=width) for name, width in (widths or {}).items()}
    config["Score"] = st.column_config.NumberColumn(format="%.2f", width=56)
    height = _ROW_HEIGHT * (1 + min(max_row_count, *map(len, columns.values()))) + 3
    return st.dataframe(columns, height=height, row_height=_ROW_HEIGHT, placeholder="", column_config=config, **options)


def escape_for_plotly(text: str) -> str:
    """Escape text for Plotly, which reads HTML in hover labels, legends and ticks, and TeX between dollars.

    >>> escape_for_plotly("<b>$x$</b>")
    '&lt;b&gt;&#36;x&#36;&lt;/b&gt;'
    """
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
