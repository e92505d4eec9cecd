"""Actions on maps and tables. Both are drawn on a canvas, so these use screen coordinates."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.page_actions import wait_for_idle

SAMPLE_NAMESPACE = "https://example.org/house#"

_LIST_POINTS_SCRIPT = """(map) => {
    const { xaxis, yaxis } = map._fullLayout, frame = map.querySelector(".nsewdrag").getBoundingClientRect();
    return map._fullData.filter((trace) => trace.meta === "terms").flatMap((trace) => [...trace.x].map((x, i) => (
        { label: trace.hovertext[i], x: frame.x + xaxis.l2p(x), y: frame.y + yaxis.l2p(trace.y[i]) }
    )));
}"""


def wait_for_maps(page, count=1):
    """Wait for the maps, and return the first."""
    expect(page.locator(".os-map[data-drawn]")).to_have_count(count)
    wait_for_idle(page)
    return page.locator(".os-map").first


@contextmanager
def expect_redraw(page):
    """Wait, after the block, until the first map has been drawn again."""
    render_count = page.locator(".os-map").first.get_attribute("data-drawn")
    yield
    expect(page.locator(".os-map").first).not_to_have_attribute("data-drawn", render_count)
    wait_for_idle(page)


def list_points(page):
    """Return the label and the screen coordinates of each point of the first map."""
    return page.locator(".os-map").first.evaluate(_LIST_POINTS_SCRIPT)


def drag_lasso(page, left, top, right, bottom):
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in (right, top), (right, bottom), (left, bottom), (left, top + 1):
        page.mouse.move(*corner)
    page.mouse.up()


def click_table_row(page, row):
    """Click the table row with index `row`, outside its checkbox, and return the text of its first cell."""
    table = page.get_by_test_id("stDataFrame")
    cell = table.locator("tbody tr").nth(row).locator("td").first
    expect(cell).not_to_be_empty()
    text, box = cell.text_content(), table.bounding_box()
    page.mouse.click(box["x"] + 100, box["y"] + 35 * row + 52)
    return text
