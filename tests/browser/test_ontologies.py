import re

from playwright.sync_api import expect

from ontosub import formats
from ontosub.jobs.kinds.run import load_run
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.storage import archive
from tests.browser.page_actions import (
    download_file,
    get_displayed_labels,
    navigate_to,
    press_key,
    reload_page,
    upload_file,
    wait_for_idle,
)
from tests.jobs.polling import wait_until
from tests.review.kitchen import TURTLE


def test_from_upload_to_download(open_page, sample_path, tmp_path):
    page = open_page()
    upload_file(page, sample_path)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page).to_have_url(re.compile("project="))
    reload_page(page)
    page.get_by_role("button", name=re.compile(r"Review \d+ suggestions")).click()
    accepted = get_displayed_labels(page)
    press_key(page, "a")
    press_key(page, "x")
    navigate_to(page, "Export")
    file = download_file(page, "Download your file")

    assert file.suggested_filename == "sample.ttl"
    before, after = formats.read(sample_path), formats.read(file.path())
    iris = {entity.label: entity for entity in before.entities}
    subject, parent = (iris[label] for label in accepted)
    added = Edge(subject.iri, parent.iri, "subclass" if subject.kind == "class" else "type")
    assert set(after.axioms) == {*before.axioms, added.to_axiom()}


def test_a_file_that_is_no_ontology_gets_a_message(open_page, cases):
    page = open_page()
    upload_file(page, cases / "truncated-download.owl")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"truncated-download\.owl.*line \d+"))
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_a_double_click_starts_one_sample_run_which_can_be_cancelled(app, open_page):
    page, project_count = open_page(), len(app.workspace.projects.list_projects())
    page.get_by_role("button", name="Try the sample").dblclick(delay=150)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()
    assert len(app.workspace.projects.list_projects()) == project_count + 1
    assert app.workspace.jobs.get_latest_run(app.workspace.projects.list_projects()[0].id).state == "cancelled"


def test_a_project_is_renamed_saved_deleted_and_opened_again(app, open_page, project):
    edge = load_run(app.workspace.jobs.get_finished_run(project)).suggestions[0].edge
    app.workspace.history.record_decisions(project, [Decision(MissingParent(edge).key, "accepted")])
    page = open_page(project=project)
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Project name").fill("*My* house")
    page.keyboard.press("Enter")
    list_item = page.locator(".os-projects li", has_text="*My* house")
    expect(list_item).to_contain_text(re.compile(r"1 of \d+ suggestions decided\s+· 1 edge accepted"))
    page.keyboard.press("Escape")
    archive_file = download_file(page, "Save as a file")
    assert archive_file.suggested_filename == "My-house.ontosub"

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("*My* house")
    assert app.workspace.projects.get_project(project)
    page.get_by_role("button", name="Delete for good").click()
    expect(list_item).to_have_count(0)
    assert not app.workspace.projects.get_directory(project).exists()

    wait_for_idle(page)
    upload_file(page, archive_file.path())
    expect(list_item).to_contain_text(re.compile(r"1 of \d+ suggestions decided\s+· 1 edge accepted"))
    expect(open_page("review", project=project).get_by_text("This project no longer exists")).to_be_visible()


def test_a_newer_release_keeps_the_verdicts(app, open_page, project, sample_path, tmp_path):
    suggestions = load_run(app.workspace.jobs.get_finished_run(project)).suggestions
    asserted_edge = next(s.edge for s in suggestions if s.edge.relation == "subclass")
    app.workspace.history.record_decisions(project, [Decision(MissingParent(asserted_edge).key, "accepted")])
    release = tmp_path / "second.ttl"
    release.write_bytes(
        sample_path.read_bytes() + f"<{asserted_edge.subject}> rdfs:subClassOf <{asserted_edge.parent}> .\n".encode()
    )
    page = open_page(project=project)
    page.get_by_text("Upload a newer release").click()
    upload_file(page, release, "Use this release")
    expect(page.locator(".os-overview", has_text="second.ttl")).to_be_visible()
    expect(open_page("review", project=project, verdict="Done").locator(".os-queue li")).to_have_count(1)


def test_a_different_ontology_needs_confirmation_and_the_earlier_upload_is_kept(app, open_page, project, tmp_path):
    (other_path := tmp_path / "kitchen.ttl").write_text(TURTLE, encoding="utf-8")
    page = open_page(project=project)
    page.set_viewport_size({"width": 1366, "height": 500})
    page.get_by_text("Upload a newer release").click()
    upload_file(page, other_path, "Use this release")
    expect(page.get_by_text("kitchen.ttl seems to be a different ontology")).to_be_in_viewport(ratio=1)
    expect(page.locator(".os-overview", has_text="sample.ttl")).to_be_visible()
    page.get_by_role("button", name="Use this file anyway").click()
    expect(page.locator(".os-overview", has_text="kitchen.ttl")).to_be_visible()

    page.get_by_text("Other uploads").click()
    page.get_by_role("button", name="Go back to this").click()
    wait_until(lambda: app.workspace.jobs.get_latest_run(project).files == ("sample.ttl",))


def test_a_staged_file_does_not_follow_the_user_to_another_project(
    app, open_page, project, sample_archive, sample_path
):
    other_id = archive.unpack_project(app.workspace, sample_archive).id
    app.workspace.projects.rename_project(other_id, "Second project")
    page = open_page(project=project)
    page.get_by_text("Upload a newer release").click()
    page.locator("[class*=st-key-release] input[type=file]").set_input_files(sample_path)
    button = page.get_by_role("button", name="Use this release", include_hidden=True)
    expect(button).to_be_enabled()
    page.locator(".os-projects li", has_text="Second project").click()
    expect(page.locator(".os-heading h2")).to_have_text("Second project")
    wait_for_idle(page)
    expect(button).to_be_disabled()
