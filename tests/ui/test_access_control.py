import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import PlainTextResponse

from ontosub.ui.access_control import AccessControlMiddleware

TOKEN = "s3cret-tøken"


def send_request(token="", scope_type="http", path="/", query="", **headers):
    """Call the middleware directly. Return the HTTP status or websocket message type, and the response headers."""
    messages = []

    async def app(scope, receive, send):
        await (
            send({"type": "websocket.accept"})
            if scope_type == "websocket"
            else PlainTextResponse("in")(scope, receive, send)
        )

    async def send(message):
        messages.append(message)

    header_pairs = [(name.encode(), value.encode()) for name, value in {"host": "localhost:8501", **headers}.items()]
    scope = {"type": scope_type, "path": path, "query_string": query.encode(), "headers": header_pairs}
    # Playwright's session fixture may keep an event loop running on this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, AccessControlMiddleware(app, lambda: token)(scope, None, send)).result()
    return messages[0].get("status", messages[0]["type"]), {
        k.decode(): v.decode() for k, v in messages[0].get("headers", ())
    }


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:8501", "[::1]:8501"])
def test_loopback_hosts_are_allowed(host):
    status, headers = send_request(host=host)
    assert status == 200
    assert headers["content-security-policy"].startswith("default-src 'self'")


@pytest.mark.parametrize("host", ["other.example", "localhost.example:8501", "127.0.0.1.example", "", "[", "0.0.0.0"])
def test_a_foreign_host_is_refused(host):
    assert send_request(host=host)[0] == 403
    assert send_request(scope_type="websocket", host=host)[0] == "websocket.close"


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9999", "null"])
def test_a_cross_origin_request_is_refused(origin):
    assert send_request(origin=origin)[0] == 403
    assert send_request(scope_type="websocket", origin=origin)[0] == "websocket.close"
    assert send_request(scope_type="websocket", origin="http://localhost:8501")[0] == "websocket.accept"


@pytest.mark.parametrize("path", ["/", "/review", "/_stcore/health", "/media/1.bin", "/static/index.js"])
def test_with_a_token_every_route_needs_it(path):
    assert send_request(TOKEN, path=path)[0] == 401
    assert send_request(TOKEN, path=path, query="token=wrong")[0] == 401
    assert send_request("plain", path=path, authorization="token plain", host="lab.example")[0] == 200


def test_the_token_moves_from_the_url_to_a_cookie_that_opens_the_websocket():
    status, headers = send_request(TOKEN, path="/review", query="project=1&token=s3cret-t%C3%B8ken")
    assert (status, headers["location"]) == (303, "/review?project=1")
    assert "HttpOnly" in headers["set-cookie"]
    cookie = headers["set-cookie"].partition(";")[0]
    assert send_request(TOKEN, scope_type="websocket")[0] == "websocket.close"
    assert send_request(TOKEN, scope_type="websocket", cookie=cookie)[0] == "websocket.accept"


def test_signing_in_never_redirects_to_another_host():
    assert send_request("plain", path="//other.example/", query="token=plain")[1]["location"] == "/other.example/"
