"""Input that precedes a redraw, and several reviewers in one project."""

import re

from playwright.sync_api import expect

from ontosub.jobs.kinds.run import load_run
from ontosub.proposals import MissingParent
from tests.browser.page_actions import (
    CURRENT_ROW_SELECTOR,
    delay_requests,
    enter_name,
    get_displayed_labels,
    navigate_to,
    press_key,
    reload_page,
    wait_for_idle,
)

SAMPLE_NAMESPACE = "https://example.org/house#"
SIBLINGS = {"subject": SAMPLE_NAMESPACE + "DiningRoom", "parent": SAMPLE_NAMESPACE + "LivingRoom"}
COMMENT = "I think this is a separate part"


def test_text_typed_before_the_redraw_is_a_comment_on_the_edge_that_was_shown(open_page, project, get_decisions):
    page = open_page("review", project=project)
    first = get_displayed_labels(page)
    with delay_requests(page):
        page.keyboard.type(f"am{COMMENT[:10]}")
    assert get_displayed_labels(page) != first
    expect(page.get_by_role("dialog")).to_contain_text(" → ".join(first))
    page.keyboard.type(f"{COMMENT[10:]}\n")
    page.keyboard.type("m \n")
    expect(page.get_by_role("alert")).to_contain_text("The comment is empty")
    assert [(d.verdict, d.comment) for d in get_decisions()] == [("accepted", ""), (None, COMMENT)]
    assert len({d.proposal.edge for d in get_decisions()}) == 1


def test_a_verdict_key_before_the_redraw_is_refused_and_other_keys_keep_their_order(
    app, open_page, project, get_decisions
):
    suggestions = load_run(app.workspace.jobs.get_finished_run(project)).suggestions
    refining = next(s for s in suggestions if s.redundant and s.edge.relation == "subclass")
    page = open_page("review", project=project, proposal=MissingParent(refining.edge).key)
    get_displayed_labels(page)
    for keys in "pa", "jx":
        with delay_requests(page):
            page.keyboard.type(keys)
        expect(page.get_by_role("alert")).to_contain_text("Not recorded")
        assert [(d.proposal.edge, d.replaces) for d in get_decisions()] == [(refining.edge, refining.redundant)]

    before = get_displayed_labels(page)
    with delay_requests(page):
        page.keyboard.type("xz")
    assert (get_displayed_labels(page), len(get_decisions())) == (before, 1)

    page.locator(".os-queue li").first.click()
    wait_for_idle(page)
    with delay_requests(page):
        page.keyboard.type("j" * 12 + "k")
    expect(page.locator(CURRENT_ROW_SELECTOR)).to_have_attribute("data-pick", "11")


def test_enter_before_the_search_results_accepts_the_best_match(open_page, project, get_decisions):
    page = open_page(
        "review", project=project, subject=SAMPLE_NAMESPACE + "CerealBowl", parent=SAMPLE_NAMESPACE + "Tool"
    )
    get_displayed_labels(page)
    with delay_requests(page):
        page.keyboard.type("obowl\n")
    assert [(d.proposal.edge.parent, d.verdict) for d in get_decisions()][-1] == (SAMPLE_NAMESPACE + "Bowl", "accepted")


def test_the_second_click_of_a_double_click_is_ignored_after_a_redraw(open_page, project, get_decisions):
    page = open_page("review", project=project)
    first = get_displayed_labels(page)
    page.get_by_role("button", name="Unsure").click()
    assert get_displayed_labels(page) != first
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_for_idle(page)
    assert len(get_decisions()) == 1


def test_a_reviewer_sees_a_colleagues_verdict_before_replacing_it(open_page, project, get_decisions):
    alice = open_page("review", project=project)
    disputed = get_displayed_labels(alice)
    bob = open_page("review", in_new_browser=True, project=project)
    assert get_displayed_labels(bob) != disputed
    assert press_key(bob, "k") == disputed
    enter_name(alice, "Alice")
    enter_name(bob, "Bob")

    alice.keyboard.type("mSurely\n")
    press_key(alice, "a")
    bob.keyboard.press("x")
    expect(bob.get_by_role("alert")).to_contain_text("Alice has just decided this")
    expect(bob.locator(".os-decision")).to_contain_text(re.compile(r"accepted\s+Alice"))
    assert [d.verdict for d in get_decisions()] == [None, "accepted"]

    bob.keyboard.type("mNot always\n")
    expect(bob.locator(".os-comment-entry")).to_have_text([re.compile("Alice.*Surely"), re.compile("Bob.*Not always")])
    press_key(bob, "x")
    disputed_page = open_page("review", project=project, verdict="Disputed")
    assert get_displayed_labels(disputed_page) == disputed
    expect(disputed_page.locator(".os-queue li")).to_have_count(1)
    expect(disputed_page.locator(".os-decision")).to_contain_text(["Bob", "Alice"])


def test_each_tab_keeps_its_name_and_undoes_its_own_actions(open_page, project, get_decisions):
    alice, carol = open_page("review", project=project), open_page("review", project=project, **SIBLINGS)
    press_key(alice, "u")
    enter_name(alice, "Alice")
    enter_name(carol, "Carol")
    press_key(carol, "x")
    reload_page(alice)
    expect(alice.locator(".os-header > button")).to_have_text("Alice")
    press_key(alice, "z")
    assert [(d.verdict, d.contributor) for d in get_decisions()] == [("rejected", "Carol")]


def test_a_name_typed_just_before_import_is_credited(open_page, project, get_decisions):
    page = open_page("review", project=project)
    get_displayed_labels(page)
    enter_name(page, "Alice")
    navigate_to(page, "Export")
    content = "subject,parent,verdict\n{subject},{parent},rejected\nwhat,ever,accepted\n".format(**SIBLINGS).encode()
    sheet = {"name": "sheet.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("[class*=st-key-sheet] input[type=file]").set_input_files(sheet)
    expect(page.get_by_text(re.compile("dining room → living room: from .* to rejected"))).to_be_visible()
    expect(page.get_by_text("Row 3")).to_be_visible()
    import_button = page.get_by_role("button", name="Import 1 decision")
    import_button.click()
    expect(page.get_by_role("alert")).to_contain_text("enter the name")
    with delay_requests(page):
        page.get_by_label("Filled in by").fill("Bob")
        import_button.click()
    assert [(d.verdict, d.contributor) for d in get_decisions()] == [("rejected", "Bob")]
