"""What a curator does on the Review page. The browser benchmark does the same."""

from contextlib import contextmanager

from playwright.sync_api import expect

CURRENT_ROW_SELECTOR = ".os-queue [aria-current=true]"


def wait_for_idle(page):
    """Wait until the server has handled every input, and the page has been drawn to its end."""
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("[data-testid=stApp]")).to_have_attribute("data-test-script-state", "notRunning")


def reload_page(page):
    """Reload, once the address bar has caught up with the page."""
    wait_for_idle(page)
    page.reload()


def get_displayed_labels(page):
    """Return the labels of the subject and the parent under review."""
    expect(page.locator(".os-detail")).to_be_visible()
    wait_for_idle(page)
    return tuple(page.locator(".os-detail h3").all_text_contents())


def press_key(page, key):
    """Press a key that moves to another edge, and return that edge's labels."""
    before = get_displayed_labels(page)
    page.keyboard.press(key)
    expect(page.locator(".os-detail h3")).not_to_have_text(list(before))
    return get_displayed_labels(page)


@contextmanager
def delay_requests(page):
    """Buffer what the page sends to the server until the block ends, so that every input in it precedes the redraw."""
    page.evaluate("""() => {
        const [send, buffered] = [WebSocket.prototype.send, []];
        WebSocket.prototype.send = function (data) { buffered.push([this, data.slice()]); };
        window.flushRequests = () => {
            WebSocket.prototype.send = send;
            for (const [socket, data] of buffered) socket.send(data);
        };
    }""")
    yield
    page.evaluate("flushRequests()")
    wait_for_idle(page)


def enter_name(page, name):
    page.locator(".os-header > button").click()
    page.get_by_label("Your name or ORCID").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".os-header > button")).to_have_text(name)


def upload_file(page, file, action="Find missing edges"):
    """Give a file to the uploader that stands above a button, and press the button."""
    button = page.get_by_role("button", name=action)
    button.locator("xpath=ancestor::*[.//input[@type='file']][1]").locator("input[type=file]").set_input_files(file)
    button.click()


def navigate_to(page, title):
    page.get_by_test_id("stHeader").get_by_role("link", name=title).click()


def download_file(page, button):
    with page.expect_download() as download_info:
        page.get_by_role("button", name=button).click(timeout=120_000)
    return download_info.value
