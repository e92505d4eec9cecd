"""One server, one browser and one run of the sample, shared by all browser tests."""

import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import pytest

from ontosub import formats
from ontosub.analysis.entity_map import compute_entity_map
from ontosub.embeddings import embed
from ontosub.jobs.uploads import start_project
from ontosub.storage import archive
from ontosub.storage.run_options import RunOptions
from tests.browser.server import CHROMIUM, VIEWPORT, launch_chromium, list_decisions, start_server
from tests.jobs.polling import wait_for_job


@pytest.fixture(scope="session")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def app(browser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, ExitStack() as exit_stack:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "site"), prepend=os.pathsep)
        app = exit_stack.enter_context(start_server(tmp_path_factory.mktemp("server")))
        patch.undo()
        yield app


@pytest.fixture(scope="session")
def create_finished_project(app):
    """Return a function that makes a finished project of some files."""

    def create_finished_project(files, name=""):
        project = start_project(app.workspace, files, RunOptions(), name)
        job = wait_for_job(app.workspace, app.workspace.jobs.get_latest_run(project.id))
        assert job.state == "done", job.error
        return project

    return create_finished_project


@pytest.fixture(scope="session")
def sample_archive(app, create_finished_project, sample_path):
    return archive.pack_project(
        app.workspace, create_finished_project({"sample.ttl": sample_path.read_bytes()}, "Sample")
    )


@pytest.fixture
def project(app, sample_archive):
    """The id of a finished sample project with no decisions, for this test alone."""
    project = archive.unpack_project(app.workspace, sample_archive).id
    yield project
    app.workspace.projects.delete_project(project)


@pytest.fixture(scope="session")
def context(browser):
    """Shared, so that the app's scripts are fetched and compiled once."""
    return browser.new_context(viewport=VIEWPORT)


@pytest.fixture
def open_page(app, context):
    """Return a function that opens a page in a new tab. An outside request or a fault fails the test."""
    errors, log_offset, contexts = [], len(app.log.read_text()), [context]

    def check_request(request):
        if not request.url.startswith((app.url, "blob:", "data:")):
            errors.append(request.url)

    def open_page(path="", in_new_browser=False, **query):
        if in_new_browser:
            contexts.append(context.browser.new_context(viewport=VIEWPORT))
        page = contexts[-1 if in_new_browser else 0].new_page()
        page.set_default_timeout(90_000)
        page.on("request", check_request)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(f"{app.url}/{path}?{urlencode(query)}")
        return page

    yield open_page
    for page in context.pages:
        page.close()
    context.clear_cookies()
    for extra_context in contexts[1:]:
        extra_context.close()
    assert errors == []
    assert "Traceback" not in app.log.read_text()[log_offset:]


@pytest.fixture
def get_decisions(app, project):
    """Return a function that lists the project's decisions that have not been undone."""
    return partial(list_decisions, app, project)


@pytest.fixture(scope="session")
def sample_maps(sample_path):
    ontology = formats.read(sample_path)
    return {name: compute_entity_map(ontology, embed(ontology, name).entities) for name in ("inme", "come")}


@pytest.fixture
def mapped_project(app, project, sample_maps):
    """The id of a sample project whose maps are precomputed, so that the test starts no worker."""
    jobs = app.workspace.jobs
    for name, entity_map in sample_maps.items():
        job = jobs.submit_job(project, "map", name, run=jobs.get_finished_run(project).id, state="done")
        job.result_directory.mkdir(parents=True)
        entity_map.save_arrays(job.result_directory / "map.npz")
    return project
