import re
from functools import partial
from urllib.parse import urlencode

from playwright.sync_api import expect

from ontosub.jobs.kinds.run import load_run
from ontosub.proposals import MissingParent
from ontosub.storage.selections import save_selection
from tests.browser.map_actions import drag_lasso, wait_for_maps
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
from tests.browser.server import list_decisions

SAMPLE_NAMESPACE = "https://example.org/house#"
SIBLINGS = {"subject": SAMPLE_NAMESPACE + "DiningRoom", "parent": SAMPLE_NAMESPACE + "LivingRoom"}


def test_every_verdict_by_keyboard_with_its_reviewer(open_page, project, get_decisions):
    page = open_page("review", project=project)
    first = get_displayed_labels(page)
    enter_name(page, "Zoë O'Neil; 100%")
    reload_page(page)

    assert press_key(page, "j") != first
    assert press_key(page, "ArrowUp") == first
    for key in "a1xu":
        press_key(page, key)
    verdicts = [(d.verdict, d.reason, d.contributor) for d in get_decisions()]
    kinds = [("accepted", ""), ("rejected", "sibling"), ("rejected", ""), ("unsure", "")]
    assert verdicts == [(*kind, "Zoë O'Neil; 100%") for kind in kinds]
    expect(page.locator(".os-review-progress")).to_contain_text("33% accepted")

    assert [press_key(page, "z") for _ in range(4)][-1] == first
    assert get_decisions() == []
    page.get_by_text("History", exact=True).click()
    expect(page.locator(".os-heading")).to_contain_text("4 decisions")


def test_the_whole_review_fits_on_the_screen_and_a_reload_comes_back_to_it(open_page, project):
    page = open_page("review", project=project)
    first = get_displayed_labels(page)
    for width, height in (1024, 700), (1366, 650), (1440, 900):
        page.set_viewport_size({"width": width, "height": height})
        for part in (".os-queue", ".os-pair", ".os-subgraph", ".os-evidence", ".os-verdicts", ".os-secondary-actions"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.locator(".os-button").evaluate_all("buttons => buttons.every(b => b.scrollWidth <= b.clientWidth)")
    row = page.locator(".os-queue li").nth(7)
    row.click()
    expect(row).to_have_attribute("aria-current", "true")
    chosen = get_displayed_labels(page)
    assert chosen != first
    assert chosen[0] in row.text_content()
    reload_page(page)
    assert get_displayed_labels(page) == chosen


def test_replace_reverse_other_parent_and_comment(app, open_page, project, get_decisions):
    suggestions = load_run(app.workspace.jobs.get_finished_run(project)).suggestions
    refining = next(s for s in suggestions if s.redundant and s.edge.relation == "subclass")
    page = open_page("review", project=project, proposal=MissingParent(refining.edge).key)
    get_displayed_labels(page)
    page.keyboard.press("m")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    page.keyboard.type("ask about x\n")
    expect(page.locator(".os-comment-entry")).to_contain_text("ask about x")
    press_key(page, "p")
    assert [(d.verdict, d.replaces) for d in get_decisions()] == [(None, ()), ("accepted", refining.redundant)]

    page = open_page(
        "review",
        project=project,
        subject=SAMPLE_NAMESPACE + "HouseholdSupply",
        parent=SAMPLE_NAMESPACE + "HouseholdObject",
    )
    get_displayed_labels(page)
    page.keyboard.type("ohousehold supply")
    expect(page.locator(".os-matches[data-query='household supply']")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    assert len(get_decisions()) == 2


def test_a_key_that_is_held_down_decides_one_suggestion_and_reverse_accepts_the_opposite(
    open_page, project, get_decisions
):
    page = open_page("review", project=project, kind="Classes")
    first = get_displayed_labels(page)
    page.keyboard.down("x")
    expect(page.locator(".os-detail h3")).not_to_have_text(list(first))
    wait_for_idle(page)
    page.keyboard.down("x")
    page.keyboard.up("x")
    press_key(page, "j")
    assert len(get_decisions()) == 1

    page.goto(page.url.partition("?")[0] + "?" + urlencode({"project": project, **SIBLINGS}))
    press_key(page, "v")
    assert [(d.proposal.edge.subject, d.verdict) for d in get_decisions()[1:]] == list(
        zip(SIBLINGS.values(), ["rejected", "accepted"], strict=True)
    )


def test_filters_and_a_selection_live_in_the_url(app, open_page, project):
    job = app.workspace.jobs.get_finished_run(project)
    run = load_run(job)
    subject = run.ontology.get_endpoint_ids(run.suggestions[5].edge)[0]
    label = run.ontology.entities[subject].label
    page = open_page("review", project=project, selection=save_selection(job, [subject]))
    assert get_displayed_labels(page)[0] == label
    assert set(page.locator(".os-queue li b").all_text_contents()) == {label}
    page.get_by_role("button", name="Map selection").click()
    expect(page.locator(".os-queue li").nth(10)).to_be_visible()

    wait_for_idle(page)
    page.keyboard.press("/")
    page.keyboard.type("no such words\n")
    expect(page.get_by_text("No suggestion matches")).to_be_visible()
    reload_page(page)
    expect(page.get_by_text("No suggestion matches")).to_be_visible()
    expect(open_page("review", project=project, kind="Individuals").locator(CURRENT_ROW_SELECTOR)).to_contain_text(
        "instance of"
    )


def test_the_filters_and_the_position_outlast_a_visit_to_another_page(open_page, project):
    page = open_page("review", project=project, kind="Classes", score=0.1)
    get_displayed_labels(page)
    page.keyboard.press("/")
    page.keyboard.type("knife\n")
    expect(page).to_have_url(re.compile("(?=.*search=knife).*proposal=[^&]*Knife"))
    expect(page.locator(".os-detail h3").first).to_contain_text("knife")
    position, rows = press_key(page, "j"), page.locator(".os-queue li b").all_text_contents()
    for return_to_review in page.go_back, partial(navigate_to, page, "Review"):
        navigate_to(page, "Export")
        expect(page.get_by_text("Nothing to export yet")).to_be_visible()
        wait_for_idle(page)
        return_to_review()
        assert get_displayed_labels(page) == position
        expect(page.locator(".os-queue li b")).to_have_text(rows)
        expect(page.get_by_label("Filter by text")).to_have_value("knife")
        expect(page).to_have_url(re.compile("kind=Classes.*score=0.1"))
    page.get_by_text("History", exact=True).click()
    expect(page).to_have_url(re.compile("view=History"))
    page.get_by_text("Queue", exact=True).click()
    assert get_displayed_labels(page) == position
    page.get_by_role("button", name="Filters (2)").click()
    page.get_by_text("Individuals", exact=True).click()
    expect(page).to_have_url(re.compile("kind=Individuals"))


def test_a_selection_from_the_map_is_not_hidden_by_earlier_filters(open_page, project):
    page = open_page("review", project=project, view="Patterns", search="no such words")
    expect(page.get_by_text("No pattern is shared")).to_be_visible()
    navigate_to(page, "Map")
    wait_for_maps(page)
    frame = page.locator(".nsewdrag").bounding_box()
    drag_lasso(page, frame["x"] + 4, frame["y"] + 4, frame["x"] + frame["width"] - 4, frame["y"] + frame["height"] - 4)
    page.get_by_role("link", name="suggestions").click()
    assert get_displayed_labels(page)


def test_a_pattern_is_decided_as_a_whole_or_by_ticked_rows(app, open_page, create_finished_project, sample_path):
    extra_turtle = "".join(
        f'<{SAMPLE_NAMESPACE}{use}Knife> a owl:Class ; rdfs:label "{use} knife" ;'
        f' skos:definition "A knife for {use}."@en .\n'
        for use in ("oyster", "grapefruit", "tomato")
    )
    project = create_finished_project({"knives.ttl": sample_path.read_bytes() + extra_turtle.encode()}).id
    get_decisions = partial(list_decisions, app, project)
    page = open_page("review", project=project, view="Patterns")
    reject_all_button = page.get_by_role("button", name=re.compile("Reject all"))
    group_size = int(re.search(r"\d+", reject_all_button.text_content())[0])
    table = page.locator("[data-testid=stDataFrame] .dvn-scroller")
    expect(table).to_be_visible()
    wait_for_idle(page)
    with delay_requests(page):
        table.click(position={"x": 15, "y": 52})
        page.keyboard.press("Shift+X")
    assert len(get_decisions()) == 0
    page.get_by_role("button", name="Accept 1 ticked").click()
    wait_for_idle(page)
    assert len(get_decisions()) == 1
    page.get_by_role("button", name="Undo").click()
    expect(reject_all_button).to_contain_text(f"all {group_size}")
    wait_for_idle(page)
    assert get_decisions() == []

    with delay_requests(page):
        reject_all_button.dblclick()
        page.keyboard.press("Shift+X")
    assert [d.verdict for d in get_decisions()] == ["rejected"] * group_size
    page.keyboard.press("z")
    expect(page.get_by_role("status")).to_have_text(f"Undone: rejected · {group_size} edges")
    assert get_decisions() == []

    patterns = page.get_by_role("list", name="Patterns").get_by_role("listitem")
    for key, index in ("j", 1), ("ArrowUp", 0):
        page.keyboard.press(key)
        expect(patterns.nth(index)).to_have_attribute("aria-current", "true")


def test_looking_up_a_term_and_placing_a_new_one(open_page, project, get_decisions):
    page = open_page("review", project=project, view="Look up")
    expect(page.get_by_label("Term", exact=True)).to_be_visible()
    with delay_requests(page):
        page.get_by_label("Term", exact=True).fill("cereal bowl")
        page.keyboard.press("Enter")
    expect(page.locator(".st-key-looked-up h3")).to_have_text("cereal bowl")
    page.get_by_label("Term", exact=True).fill("knife")
    page.locator(".os-matches [data-pick]").nth(1).click()
    expect(page.locator(".st-key-looked-up h3")).to_contain_text("knife")
    wait_for_idle(page)
    page.locator(".st-key-ranked").get_by_role("button", name="Reject").first.click()
    expect(page.locator(".st-key-ranked .os-rejected")).to_have_count(1)
    assert len(get_decisions()) == 1
    page.get_by_label("Label", exact=True).fill("oyster knife")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-placed li").first).to_contain_text("knife")


def test_inferred_edges_are_listed_apart(app, open_page, project):
    inferred = load_run(app.workspace.jobs.get_finished_run(project)).classification.inferred
    assert len(inferred)
    page = open_page("review", project=project, view="Inferred")
    expect(page.locator(".os-heading")).to_contain_text(f"{len(inferred)} inferred edge")


def test_damaged_results_are_computed_again_on_request(app, open_page, project):
    (app.workspace.jobs.get_finished_run(project).result_directory / "ontology.msgpack").write_bytes(b"\0" * 100)
    page = open_page("review", project=project)
    expect(page.get_by_role("alert")).to_contain_text("your decisions are safe")
    page.get_by_role("button", name="Compute them again").click()
    assert get_displayed_labels(page)


def test_the_tier_and_its_precision_are_shown(app, open_page, project):
    suggestions = load_run(app.workspace.jobs.get_finished_run(project)).suggestions
    page = open_page("review", project=project, proposal="not a key")
    expect(page.locator(".os-tier")).to_contain_text(
        re.compile(rf"{suggestions[0].tier}\s+{suggestions[0].tier_precision:.0%}")
    )
    expect(page.locator(".os-queue li .os-tag")).to_have_text([suggestion.tier for suggestion in suggestions[:50]])
