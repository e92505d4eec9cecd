"""Authenticates requests, and sets a content security policy that blocks requests to other hosts."""

import hashlib
import ipaddress
import secrets
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Whatever an ontology's text holds, the browser itself refuses to load anything from another host.
# Streamlit needs inline scripts and styles, and Plotly's WebGL traces need eval.
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback name or address.

    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("0.0.0.0"), is_loopback("127.0.0.1.example")
    (True, True, False, False)
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class AccessControlMiddleware:
    """ASGI middleware for every route and the websocket.

    If `get_token` returns a token, each request must carry it, as in Jupyter: once in the URL, and then in
    a cookie. Otherwise the Host header must be a loopback host, which prevents DNS rebinding.
    Cross-origin requests are always refused.
    """

    def __init__(self, app: ASGIApp, get_token: Callable[[], str]) -> None:
        self._app, self._token = app, get_token()
        # Cookies ignore the port, so two servers on one machine need two names.
        self._cookie_name = f"ontosub-access-{hashlib.sha256(self._token.encode()).hexdigest()[:4]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        response = None if scope["type"] == "lifespan" else self._intercept_request(HTTPConnection(scope))
        if response and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (response or self._app)(scope, receive, send_with_headers)

    def _intercept_request(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != host:
            return PlainTextResponse("OntoSub does not answer other sites.", 403)
        if not self._token:
            return None if _is_loopback_header(host) else PlainTextResponse("Open OntoSub at localhost.", 403)
        if request.scope["type"] == "http" and self._is_valid_token(request.query_params.get("token", "")):
            return self._exchange_token_for_cookie(request)
        header_token = request.headers.get("authorization", "").removeprefix("token ")
        if self._is_valid_token(request.cookies.get(self._cookie_name, "")) or self._is_valid_token(header_token):
            return None
        return PlainTextResponse("OntoSub needs its access token. Open the link that it printed as it started.", 401)

    def _is_valid_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self._token.encode())

    def _exchange_token_for_cookie(self, request: HTTPConnection) -> Response:
        """Redirect `request` to its URL without the token, so that a copied link does not leak it."""
        url = request.url.remove_query_params("token")
        response = RedirectResponse("/" + url.path.lstrip("/\\") + (f"?{url.query}" if url.query else ""), 303)
        response.set_cookie(self._cookie_name, self._token, httponly=True, secure=url.scheme == "https")
        return response


def _is_loopback_header(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
