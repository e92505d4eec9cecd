import re

from playwright.sync_api import expect

from ontosub.ontology import Edge
from ontosub.review.actions import replay_actions, select_active_actions
from tests.browser.map_actions import SAMPLE_NAMESPACE, wait_for_maps
from tests.browser.page_actions import CURRENT_ROW_SELECTOR, reload_page, wait_for_idle


def locate_title(page):
    return page.locator(".os-entity h3")


def locate_tab(page, name):
    return page.locator(".os-counts button", has_text=name)


def test_a_row_is_chosen_and_its_parent_accepted_in_place(app, open_page, project):
    page = open_page("isolated", project=project)
    expect(locate_title(page)).to_have_text("bedside lamp")
    expect(page.locator(".st-key-branch-chart")).to_contain_text("kitchenware")
    page.locator(".os-isolated li b", has_text="cereal bowl").click()
    expect(locate_title(page)).to_have_text("cereal bowl")

    bowl = page.locator(".os-candidates li", has=page.get_by_text("bowl", exact=True))
    bowl.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("“bowl” has been accepted as its parent.")).to_be_visible()
    [action] = select_active_actions(app.workspace.history.list_actions(project))
    assert [(d.proposal.edge, d.verdict) for d in action.decisions] == [
        (Edge(SAMPLE_NAMESPACE + "CerealBowl", SAMPLE_NAMESPACE + "Bowl"), "accepted")
    ]

    expect(page.locator(CURRENT_ROW_SELECTOR)).to_contain_text("accepted")
    expect(locate_tab(page, "Placed").locator("b")).to_have_text("1")

    reload_page(page)
    expect(locate_title(page)).to_have_text("cereal bowl")
    expect(page.locator(".os-heading")).to_contain_text("1 placed in this review")
    expect(page.get_by_role("button", name="Next")).to_be_enabled()
    wait_for_idle(page)
    page.keyboard.press("j")
    expect(locate_title(page)).to_have_text("espresso machine")


def test_the_list_follows_the_keys_and_narrows_by_text(open_page, project):
    page = open_page("isolated", project=project)
    labels = page.locator(".os-isolated li b")
    expect(labels.last).to_be_attached()
    expect(page.get_by_role("button", name="Next")).to_be_enabled()
    expect(labels.nth(11)).not_to_be_in_viewport()
    for key, row in [*(("j", row) for row in range(1, 13)), ("ArrowUp", 11)]:
        wait_for_idle(page)
        page.keyboard.press(key)
        expect(locate_title(page)).to_have_text(labels.nth(row).text_content())
    expect(page.locator(CURRENT_ROW_SELECTOR)).to_be_in_viewport(ratio=0.9)

    page.keyboard.press("/")
    page.keyboard.type("wok")
    expect(labels).to_have_text(["wok"])
    reload_page(page)
    expect(labels).to_have_text(["wok"])
    expect(locate_title(page)).to_have_text("wok")


def test_lists_roots_and_neighbours_survive_a_reload(open_page, project):
    page = open_page("isolated", project=project)
    locate_tab(page, "Only inferred").click()
    expect(page.get_by_text("It is placed only by inference, under")).to_be_visible()
    locate_tab(page, "Islands").click()
    expect(locate_title(page)).to_have_text("pliers")
    page.get_by_role("button", name="Mark as root").click()
    expect(page.get_by_text("No small group of classes is cut off")).to_be_visible()
    locate_tab(page, "Roots").click()
    page.get_by_text("Nearest neighbours").click()
    expect(page.locator(".os-neighbors")).to_contain_text("locking pliers")

    reload_page(page)
    expect(page.locator(".os-neighbors")).to_contain_text("locking pliers")
    page.get_by_role("button", name="Not a root").click()
    expect(locate_tab(page, "Islands").locator("b")).to_have_text("1")


def test_a_double_click_marks_one_root_and_z_undoes_the_mark_only(app, open_page, project, get_decisions):
    page = open_page("isolated", project=project, term=SAMPLE_NAMESPACE + "CerealBowl")
    page.get_by_role("button", name="Accept").first.click()
    expect(page.get_by_role("button", name="Mark as root")).to_be_disabled()
    page.locator(".os-isolated li b", has_text="bedside lamp").click()
    expect(locate_title(page)).to_have_text("bedside lamp")
    page.get_by_role("button", name="Mark as root").dblclick(delay=150)
    expect(locate_tab(page, "Roots").locator("b")).to_have_text("1")
    wait_for_idle(page)
    assert replay_actions(app.workspace.history.list_actions(project)).root_iris == {SAMPLE_NAMESPACE + "BedsideLamp"}

    page.keyboard.press("z")
    expect(page.locator(".st-key-message-area")).to_contain_text(re.compile("Undone.*bedside lamp"))
    expect(locate_tab(page, "Roots").locator("b")).to_have_text("0")
    assert len(get_decisions()) == 1


def test_an_individual_can_be_followed_to_the_map(open_page, mapped_project):
    page = open_page("isolated", project=mapped_project, list="Untyped individuals", show="Likely children")
    expect(page.get_by_text("An individual has no children.")).to_be_visible()
    page.get_by_role("link", name="Show on the map").click()
    expect(wait_for_maps(page)).to_contain_text("the attic bedroom")
    expect(locate_title(page)).to_have_text("the attic bedroom")
