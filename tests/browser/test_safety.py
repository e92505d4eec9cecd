import http.client
import json
import signal
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ontosub.jobs.supervisor import INTERRUPTED_MESSAGE
from ontosub.jobs.uploads import start_project
from ontosub.review.actions import Decision
from ontosub.storage.run_options import RunOptions
from tests.browser.page_actions import download_file, get_displayed_labels, navigate_to, reload_page
from tests.browser.server import SERVE_COMMAND, start_server
from tests.jobs.polling import has_exited, wait_until
from tests.review.kitchen import TURTLE, build_key

MARKUP = "**b** ![i](/pixel.png) <img src=/pixel.png> $x^2$ :smile: -- 'q' \"q\" {{ 1 }} &amp;"
STREAMLIT_COMMAND = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(Path(__file__).parents[2] / "app.py"),
    "--server.port=0",
]


def get_status(app, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", urlsplit(app.url).port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_markup_shows_as_typed_and_only_web_addresses_are_links(open_page, create_finished_project):
    def format_class(iri, name, parent):
        text = json.dumps(f"{name} {MARKUP}")
        return f"<{iri}> a owl:Class ; rdfs:label {text} ; skos:definition {text} ; rdfs:subClassOf <{parent}> ."

    root_iri, script_iri = "https://example.org/top", "javascript:void(0)"
    turtle = [
        "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
        *(format_class(f"https://example.org/{name}", name, root_iri) for name in ("pan", "pot", "lid")),
        format_class(script_iri, "script", root_iri),
    ]
    project = create_finished_project({"<b>x.ttl": "\n".join(turtle).encode()}, MARKUP).id
    page = open_page("review", project=project, subject="https://example.org/pan", parent=script_iri)
    request_urls = []
    page.on("request", lambda request: request_urls.append(request.url))
    assert get_displayed_labels(page) == (f"pan {MARKUP}", f"script {MARKUP}")
    assert [link.get_attribute("href") for link in page.locator(".os-detail a").all()] == ["https://example.org/pan"]
    expect(page.locator(".os-node-subject")).to_have_attribute("title", f"pan {MARKUP}\npan {MARKUP}")
    expect(page.locator(".os-header")).to_contain_text(MARKUP)

    page.keyboard.press("o")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    page.keyboard.type("pot")
    expect(page.locator(".os-matches[data-query=pot] li")).to_contain_text(f"pot {MARKUP}")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-message-area")).to_contain_text(f"Accepted pan {MARKUP} → pot {MARKUP}")
    navigate_to(page, "Export")
    assert download_file(page, "Diff")
    navigate_to(page, "Ontologies")
    expect(page.locator(".os-heading h2")).to_have_text(MARKUP)
    expect(page.locator(".os-table")).to_contain_text("<b>x.ttl")
    assert not [url for url in request_urls if url.endswith("/pixel.png")]


@pytest.mark.parametrize("command", [SERVE_COMMAND, STREAMLIT_COMMAND], ids=["ontosub serve", "streamlit run"])
def test_both_ways_of_starting_are_private_and_leave_no_process(context, tmp_path, command):
    with start_server(tmp_path, command) as app:
        server = psutil.Process(app.process.pid)
        workers = wait_until(server.children)
        assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
        assert (get_status(app), get_status(app, Host="other.example")) == (200, 403)

        page, request_urls = context.new_page(), []
        page.on("request", lambda request: request_urls.append(request.url))
        page.goto(app.url + "/review")
        expect(page.get_by_text("No ontology is open")).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(253, 253, 252)")
        assert all(url.startswith((app.url, "blob:", "data:")) for url in request_urls)

        app.workspace.database.path.write_bytes(b"damaged" * 100)
        reload_page(page)
        expect(page.get_by_role("alert")).to_contain_text("is not a database")
        expect(page.get_by_text("Traceback")).to_have_count(0)
        page.close()

        log_offset = len(app.log.read_text())
        app.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        app.process.wait()
        assert "Traceback" not in app.log.read_text()[log_offset:]
    wait_until(lambda: all(has_exited(worker.pid) for worker in workers))


def test_a_server_killed_during_a_run_leaves_no_process_and_the_next_one_finishes_it(context, tmp_path):
    page = context.new_page()
    with start_server(tmp_path) as app:
        project = start_project(app.workspace, {"kitchen.ttl": TURTLE.encode()}, RunOptions()).id
        app.workspace.history.record_decisions(project, [Decision(build_key("Creme", "Food"), "accepted")])
        wait_until(lambda: app.workspace.jobs.get_latest_run(project).stage)
        workers = psutil.Process(app.process.pid).children(recursive=True)
        app.process.kill()
        assert workers
        wait_until(lambda: all(has_exited(worker.pid) for worker in workers))
    with start_server(tmp_path) as app:
        page.goto(app.url + "/export")
        expect(page.get_by_text(INTERRUPTED_MESSAGE)).to_be_visible()
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_text("1 edge added")).to_be_visible()
        page.close()


def test_beyond_loopback_the_routes_and_the_websocket_need_the_token(browser, tmp_path):
    with start_server(tmp_path, [*SERVE_COMMAND, "--host", "0.0.0.0"]) as app:
        assert [get_status(app, path) for path in ("/", "/_stcore/health", "/media/x")] == [401] * 3
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{urlsplit(app.url).port}/_stcore/stream", proxy=None)
        page = browser.new_page()
        page.goto(app.link)
        expect(page.locator(".os-welcome")).to_be_visible()
        assert "token" not in page.url
        page.close()
