"""Serves the plotly.js that the plotly package bundles, so that the map needs no network."""

from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route


def _serve_script(_: Request) -> FileResponse:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), media_type="text/javascript")


ROUTES = [Route("/plotly.min.js", _serve_script)]
