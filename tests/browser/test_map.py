import re
from itertools import combinations, pairwise
from math import hypot

import pytest
from playwright.sync_api import expect

from tests.browser.map_actions import (
    SAMPLE_NAMESPACE,
    click_table_row,
    drag_lasso,
    expect_redraw,
    list_points,
    wait_for_maps,
)
from tests.browser.page_actions import get_displayed_labels, reload_page
from tests.jobs.polling import wait_until

MARKUP = "<b>b</b> **c** $x^2$ %{x} &amp;"


def find_most_distant_point(page):
    points = list_points(page)
    return max(points, key=lambda p: min(hypot(p["x"] - q["x"], p["y"] - q["y"]) for q in points if q is not p))


def get_x_range(page):
    return page.locator(".os-map").evaluate("(map) => map.layout.xaxis.range[1] - map.layout.xaxis.range[0]")


def test_a_click_shows_neighbours_and_keeps_the_zoom(open_page, mapped_project):
    page = open_page("map", project=mapped_project)
    wait_for_maps(page)
    initial_range, point = get_x_range(page), find_most_distant_point(page)
    page.mouse.move(point["x"], point["y"])
    expect(page.locator(".hovertext")).to_contain_text(point["label"])
    wait_until(lambda: page.mouse.wheel(0, -100) or get_x_range(page) < initial_range / 2)
    with expect_redraw(page):
        page.mouse.click(point["x"], point["y"])
    expect(page.locator(".os-entity h3")).to_have_text(point["label"])
    expect(page.locator(".os-neighbors li")).to_have_count(10)
    assert get_x_range(page) < initial_range * 0.6
    page.get_by_role("button", name="Reset axes").click()
    wait_until(lambda: get_x_range(page) == pytest.approx(initial_range, rel=0.1))

    reload_page(page)
    expect(page.locator(".os-entity h3")).to_have_text(point["label"])


def test_a_lasso_gives_a_table_and_a_queue_of_exactly_its_terms(open_page, mapped_project):
    page = open_page("map", project=mapped_project)
    wait_for_maps(page)
    points = list_points(page)
    # The right side runs through the widest gap near the middle, so that no point lies on it.
    xs = sorted(point["x"] for point in points)[130:190]
    right = sum(max(pairwise(xs), key=lambda pair: pair[1] - pair[0])) / 2
    frame = page.locator(".nsewdrag").bounding_box()
    expected_labels = {point["label"] for point in points if point["x"] < right}
    with expect_redraw(page):
        drag_lasso(page, frame["x"] + 4, frame["y"] + 4, right, frame["y"] + frame["height"] - 4)
    expect(page.get_by_role("heading", name=f"{len(expected_labels)} terms")).to_be_visible()

    reload_page(page)
    wait_for_maps(page)
    label = click_table_row(page, 1)
    assert label in expected_labels
    expect(page.locator(".os-entity h3")).to_have_text(label)
    page.get_by_role("button", name="Back to the selection").click()
    page.get_by_role("link", name="suggestions").click()
    assert get_displayed_labels(page)[0] in expected_labels
    assert set(page.locator(".os-queue li b").all_text_contents()) <= expected_labels


def test_colours_overlays_and_search_are_kept_in_the_url(open_page, mapped_project):
    page = open_page("map", project=mapped_project, colour="Cluster")
    expect(wait_for_maps(page).locator(".annotation", has_text="knife").first).to_be_visible()
    for choice in "Superclasses", "Suggested edges", "Isolated entities":
        with expect_redraw(page):
            page.locator(".st-key-map-toolbar").get_by_text(choice).click()
    page.get_by_label("Colour everything under a class").fill("cutlery")
    with expect_redraw(page):
        page.locator(".os-matches li").first.click()
    page.get_by_label("Find a term").fill("pliers")
    with expect_redraw(page):
        page.get_by_role("button", name="Select all 4 matches").click()

    reload_page(page)
    expect(wait_for_maps(page).locator(".legendtext")).to_have_text(["Suggested edges", "Isolated"])
    expect(page.locator(".os-legend button")).to_have_text(["cutlery", "Other"])
    expect(page.get_by_role("heading", name="4 terms")).to_be_visible()


def test_a_second_embedding_is_drawn_beside_the_first(open_page, mapped_project):
    page = open_page("map", project=mapped_project, beside="come", term=SAMPLE_NAMESPACE + "Wok")
    wait_for_maps(page, 2)
    first, second = (
        map_element.evaluate("(map) => [...map._fullData[0].x]") for map_element in page.locator(".os-map").all()
    )
    assert len(first) == len(second)
    assert first != second
    expect(page.locator(".os-map .annotation", has_text="wok")).to_have_count(2)


def test_compared_maps_share_their_groups_fill_their_frames_and_have_no_overlapping_labels(open_page, mapped_project):
    page = open_page("map", project=mapped_project, beside="come", colour="Cluster")
    page.set_viewport_size({"width": 1366, "height": 657})
    wait_for_maps(page, 2)
    first, second = page.locator(".os-map").all()
    groups_script = "(map) => map._fullData.map((trace) => [trace.name, trace.marker.color, [...trace.customdata]])"
    assert first.evaluate(groups_script) == second.evaluate(groups_script)
    expect(page.locator(".os-legend")).to_be_in_viewport()
    frame, (xs, ys) = first.bounding_box(), zip(*((p["x"], p["y"]) for p in list_points(page)), strict=True)
    assert (max(xs) - min(xs)) * (max(ys) - min(ys)) > 0.7 * frame["width"] * frame["height"]
    for map_element in first, second:
        boxes = map_element.locator(".annotation-text").evaluate_all(
            "(labels) => labels.map((label) => label.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) > 5
        for a, b in combinations(boxes, 2):
            assert (
                a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
            )

    hidden_name = page.locator(".os-legend button").first.text_content()
    page.locator(".os-legend button").first.click()
    expect(page.locator(".os-legend [aria-pressed=false]")).to_have_text(hidden_name)
    wait_until(
        lambda: all(name != hidden_name for each in (first, second) for name, *_ in each.evaluate(groups_script))
    )


def test_a_verdict_on_the_map_is_undone_with_z(open_page, mapped_project, get_decisions):
    page = open_page("map", project=mapped_project, term=SAMPLE_NAMESPACE + "CerealBowl", show="Likely parents")
    page.get_by_role("button", name="Accept").first.dblclick()
    expect(page.locator(".os-candidates .os-accepted")).to_have_count(1)
    assert len(get_decisions()) == 1
    page.keyboard.press("z")
    expect(page.locator(".st-key-message-area")).to_contain_text(re.compile("Undone.*cereal bowl"))
    assert get_decisions() == []


def test_a_damaged_map_is_drawn_again(app, open_page, project):
    jobs = app.workspace.jobs
    run = jobs.get_finished_run(project)
    jobs.submit_job(project, "map", "inme", run=run.id, state="done")
    page = open_page("map", project=project, region="0123")
    expect(page.get_by_text("The saved map is missing or damaged.")).to_be_visible()
    page.get_by_role("button", name="Compute them again").click()
    wait_for_maps(page)


def test_five_classes_with_markup_for_labels_show_as_typed(open_page, create_finished_project):
    lines = ["@prefix : <https://example.org/t#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]
    lines += [f':{name} a rdfs:Class ; rdfs:label "{name} {MARKUP}" .' for name in ("cup", "mug", "jug", "tea", "big")]
    lines += [":mug rdfs:subClassOf :cup . :jug rdfs:subClassOf :cup ."]
    project = create_finished_project({"five.ttl": "\n".join(lines).encode()}).id
    page = open_page("map", project=project)
    wait_for_maps(page)
    expect(page.locator(".os-legend button").first).to_have_text(f"cup {MARKUP}")
    point = find_most_distant_point(page)
    page.mouse.move(point["x"], point["y"])
    expect(page.locator(".hovertext")).to_contain_text(MARKUP)
    with expect_redraw(page):
        page.mouse.click(point["x"], point["y"])
    expect(page.locator(".os-map .annotation").last).to_contain_text(MARKUP)
    expect(page.locator(".os-neighbors li")).to_contain_text([MARKUP] * 4)

    page = open_page("isolated", project=project, term="https://example.org/t#mug")
    expect(page.get_by_text(f"it is asserted under “cup {MARKUP}”.")).to_be_visible()
    page.locator(".os-isolated li b").get_by_text(f"big {MARKUP}", exact=True).click()
    expect(page.locator(".os-entity h3")).to_have_text(f"big {MARKUP}")
