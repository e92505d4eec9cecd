import pytest
from playwright.sync_api import expect

from ontosub.jobs.kinds.run import load_run
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from tests.browser.page_actions import download_file, upload_file

ORCID = "0000-0002-1825-0097"


@pytest.fixture
def edges(app, project):
    """Two suggested subsumptions with different subjects."""
    suggestions = load_run(app.workspace.jobs.get_finished_run(project)).suggestions
    edge_by_subject = {s.edge.subject: s.edge for s in reversed(suggestions[:20]) if s.edge.relation == "subclass"}
    return list(edge_by_subject.values())[:2]


def test_download_each_format_and_apply_to_current_file(app, open_page, project, edges, sample_path, tmp_path):
    app.workspace.history.record_decisions(
        project, [Decision(MissingParent(edge).key, "accepted") for edge in edges], ORCID
    )
    page = open_page("export", project=project, credit="true")
    expect(page.get_by_text("as uploaded on 20")).to_be_visible()
    expect(page.locator(".os-diff")).to_contain_text(f"https://orcid.org/{ORCID}")
    for button in ("Download your file", "Diff", "ROBOT template", "KGCL", "TSV"):
        assert edges[0].subject.rpartition("#")[2] in download_file(page, button).path().read_text(encoding="utf-8")

    sheet = download_file(page, "XLSX")
    assert (sheet.suggested_filename, sheet.path().read_bytes()[:2]) == ("Sample-review.xlsx", b"PK")

    current = tmp_path / "current.ttl"
    current.write_bytes(
        sample_path.read_bytes() + f"<{edges[0].subject}> rdfs:subClassOf <{edges[0].parent}> .\n".encode()
    )
    page.get_by_text("Apply to my current file").click()
    upload_file(page, current, "Apply to this file")
    expect(page.get_by_text("Left out: 1 accepted edge")).to_be_visible()
    expect(page.get_by_text("it is already in the file")).not_to_contain_text("https://")
    assert download_file(page, "Download your file").suggested_filename == "current.ttl"


def test_clash_blocks_download_until_edge_is_set_aside(app, open_page, project, edges):
    clash = [edges[0], Edge(edges[0].parent, edges[0].subject)]
    app.workspace.history.record_decisions(project, [Decision(MissingParent(edge).key, "accepted") for edge in clash])
    page = open_page("export", project=project)
    expect(page.get_by_role("button", name="Set aside")).to_have_count(2)
    expect(page.get_by_role("button", name="Download your file")).to_have_count(0)
    page.get_by_role("button", name="Set aside").last.click()
    expect(page.get_by_text("1 edge added")).to_be_visible()
