"""Starts and stops the web server and the job supervisor."""

import os
import secrets
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import streamlit as st
from starlette.middleware import Middleware

from ontosub.jobs.supervisor import Supervisor
from ontosub.storage.database import WorkspaceError
from ontosub.ui import review_loader
from ontosub.ui.access_control import AccessControlMiddleware, is_loopback
from ontosub.workspace import Workspace

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
WEB_DIRECTORY = (
    _PACKAGE_DIRECTORY / "web" if (_PACKAGE_DIRECTORY / "web" / "app.py").is_file() else _PACKAGE_DIRECTORY.parent
)
"""The directory of ``app.py``, ``pages`` and ``assets``: inside the package once installed, beside it in a checkout."""

_PRELOADED_MODULES = ("pandas", "plotly.graph_objects")
"""Loaded before the first tab connects, so that no page waits for them."""


def serve(host: str = "127.0.0.1", port: int | None = None) -> None:
    """Serve the web app on `host` until interrupted. Without `port`, it uses the first free port from 8501."""
    import click
    from streamlit.web import cli

    # A workspace that cannot be opened is reported at once, in the terminal.
    Workspace()
    options = [f"--server.address={host}", *([] if port is None else [f"--server.port={port}"])]
    # Streamlit's command line reports Ctrl+C, the usual way to stop, as an abort.
    with suppress(click.Abort):
        cli.main(["run", str(WEB_DIRECTORY / "app.py"), *options], prog_name="streamlit", standalone_mode=False)


@cache
def get_access_token() -> str:
    """Return ``ONTOSUB_TOKEN``, or else a random token if the server binds beyond loopback, or else ``""``."""
    is_private = is_loopback(st.get_option("server.address") or "")
    return os.environ.get("ONTOSUB_TOKEN") or ("" if is_private else secrets.token_urlsafe(24))


MIDDLEWARE = [Middleware(AccessControlMiddleware, get_token=get_access_token)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Run the supervisor for the lifetime of the server."""
    with ExitStack() as exit_stack:
        try:
            exit_stack.enter_context(Supervisor(Workspace()))
            review_loader.preload_newest_review()
        except WorkspaceError as error:
            # Each page raises the same error and shows it.
            print(error, file=sys.stderr)
        for module_name in _PRELOADED_MODULES:
            import_module(module_name)
        print(f"OntoSub is at {_build_url()}\nPress Ctrl+C to stop it.", file=sys.stderr, flush=True)
        # A link with a token stays out of the browser's command line, which other users can read.
        if _has_desktop_session() and not get_access_token():
            threading.Thread(target=webbrowser.open, args=(_build_url(),), daemon=True).start()
        yield


def _build_url() -> str:
    host = st.get_option("server.address") or "0.0.0.0"
    host = "localhost" if host in {"0.0.0.0", "::"} else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    query = f"?token={quote(get_access_token(), safe='')}" if get_access_token() else ""
    return f"{scheme}://{host}:{st.get_option('server.port')}/{query}"


def _has_desktop_session() -> bool:
    return sys.stderr.isatty() and (sys.platform != "linux" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}))
