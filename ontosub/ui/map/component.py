"""A Streamlit component that renders a map and reports clicks and lasso selections.

`st.plotly_chart` resets the zoom whenever its figure changes, and reports no clicks in lasso mode.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st


@cache
def _register_component() -> Callable[..., Any]:
    script = (Path(__file__).parents[1] / "templates" / "map.js").read_text(encoding="utf-8")
    return st.components.v2.component("ontosub_map", js=script, isolate_styles=False)


def render_figure(
    figure: go.Figure, key: str, on_click: Callable[[int], object], on_lasso: Callable[[list[int]], object]
) -> None:
    """Render `figure`, and pass entity ids to `on_click` and `on_lasso`. The zoom persists while `key` is unchanged."""

    def bind_event(event: str, callback: Callable[[Any], object]) -> Callable[[], object]:
        return lambda: (value := st.session_state[key][event]) is None or callback(value)

    _register_component()(
        key=key,
        data=figure.to_json(validate=False).encode(),
        on_clicked_change=bind_event("clicked", on_click),
        on_lassoed_change=bind_event("lassoed", on_lasso),
    )
