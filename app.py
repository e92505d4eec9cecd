"""The web app's entry. Start it with ``ontosub serve`` or ``streamlit run app.py``."""

import streamlit as st

from ontosub.ui import layout, server
from ontosub.ui.map.plotly_route import ROUTES


def render_app() -> None:
    """Show the page that the URL names."""
    # No icons: Streamlit would fetch a page's icon from Google, to use it in the tab.
    pages = [
        st.Page("pages/ontologies.py", title="Ontologies", default=True),
        st.Page("pages/review.py", title="Review"),
        st.Page("pages/isolated.py", title="Isolated entities"),
        st.Page("pages/map.py", title="Map"),
        st.Page("pages/evaluation.py", title="Evaluation"),
        st.Page("pages/export.py", title="Export"),
    ]
    layout.render_page(st.navigation(pages, position="top"))


app = st.App(
    render_app,
    lifespan=server.lifespan,
    routes=ROUTES,
    middleware=server.MIDDLEWARE,
    on_script_error=layout.render_error,
)
