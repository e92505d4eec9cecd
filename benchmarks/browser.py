"""Time the web app in Chromium, from an upload to a checked download.

    python -m benchmarks.browser ONTOLOGY [--folder FOLDER] [--verdicts 40]

It starts a server of its own. With --folder the workspace is kept there, and a later call skips the
upload and reopens that project. The accepts are scripted, not judged. It exits with 1 if a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from ontosub import formats
from ontosub.jobs.kinds.run import load_ontology
from ontosub.review.actions import select_active_actions
from ontosub.storage.jobs import Job
from ontosub.workspace import Workspace
from tests.browser.page_actions import download_file, get_displayed_labels, navigate_to, upload_file, wait_for_idle
from tests.browser.server import VIEWPORT, App, launch_chromium, start_server
from tests.jobs.polling import wait_until

VERDICT_TARGET, PAGE_TARGET = 0.3, 2.0
TIMEOUT_MS = 30 * 60 * 1000
PAGES = {
    "Review": ".os-detail",
    "Isolated entities": ".os-entity, .os-notice",
    "Map": ".os-map[data-drawn], .os-progress",
    "Evaluation": ".os-heading",
    "Export": ".os-caption",
    "Ontologies": ".os-facts",
}
"""Each page, and something that it shows once it is open. A map that is still being computed is timed again later."""

# Timed inside the browser: from the key press until the next suggestion is painted and its buttons work.
_LATENCY_SCRIPT = """() => {
    const edge = () => document.querySelector(".os-pair")?.textContent;
    const before = edge();
    window.latency = new Promise((resolve) => window.keyObserver = ({ timeStamp }) => {
        const poll = () => edge() && edge() !== before && document.body.ariaBusy !== "true"
            ? setTimeout(() => resolve((performance.now() - timeStamp) / 1000))
            : requestAnimationFrame(poll);
        poll();
    });
}"""
# The page stops the propagation of its shortcuts, so this listener is registered before the page's.
_KEY_LISTENER_SCRIPT = 'addEventListener("keydown", (event) => window.keyObserver?.(event), { capture: true })'

_IS_OPEN_SCRIPT = """([title, selector]) => document.title === title && document.querySelector(selector)
    && document.querySelector("[data-test-script-state=notRunning]")"""

Measurement = tuple[str, float, float | None]


def measure_steps(app: App, page: Page, ontology: Path, verdict_count: int) -> Iterator[Measurement]:
    """Yield each step's name, its seconds, and its target if it has one."""
    page.add_init_script(_KEY_LISTENER_SCRIPT)
    page.goto(app.url)
    if not app.workspace.projects.list_projects():
        expect(page.locator(".os-welcome")).to_be_visible()
        start = time.perf_counter()
        upload_file(page, ontology)
        page.locator(".st-key-open_review button").click()
        get_displayed_labels(page)
        yield "Upload to queue", time.perf_counter() - start, None
        navigate_to(page, "Ontologies")
    expect(page.locator(".os-facts")).to_be_visible()
    run = app.workspace.jobs.get_finished_run(app.workspace.projects.list_projects()[0].id)
    assert run

    for title, selector in PAGES.items():
        yield f"Open {title}", measure_page_load(page, title, selector), PAGE_TARGET

    navigate_to(page, "Review")
    get_displayed_labels(page)
    start = time.perf_counter()
    page.reload()
    page.wait_for_function(_IS_OPEN_SCRIPT, arg=["Review · OntoSub", PAGES["Review"]])
    yield "Reload Review", time.perf_counter() - start, PAGE_TARGET

    latencies = []
    for index in range(verdict_count):
        get_displayed_labels(page)
        accept = index % 3 < 2 and page.get_by_role("button", name="Accept", exact=True).is_enabled()
        page.evaluate(_LATENCY_SCRIPT)
        page.keyboard.press("a" if accept else "x")
        latencies.append(page.evaluate("window.latency"))
    yield f"Verdict to next, median of {verdict_count}", statistics.median(latencies), VERDICT_TARGET
    yield "Verdict to next, 90th percentile", statistics.quantiles(latencies, n=10)[-1], VERDICT_TARGET
    yield f"Verdict to next, slowest (no. {latencies.index(max(latencies)) + 1})", max(latencies), VERDICT_TARGET

    start = time.perf_counter()
    navigate_to(page, "Export")
    file = download_file(page, "Download your file").path()
    yield "Export to download", time.perf_counter() - start, None
    check_download(app.workspace, run, file)

    wait_until(
        lambda: not any(job.is_active for job in app.workspace.jobs.list_jobs(run.project, "map")), TIMEOUT_MS / 1000
    )
    yield "Open Map, once it is computed", measure_page_load(page, "Map", ".os-map[data-drawn]"), PAGE_TARGET


def measure_page_load(page: Page, title: str, selector: str) -> float:
    """Go to a page, and return the seconds until it has been drawn to its end."""
    wait_for_idle(page)
    start = time.perf_counter()
    navigate_to(page, title)
    page.wait_for_function(_IS_OPEN_SCRIPT, arg=[f"{title} · OntoSub", selector])
    return time.perf_counter() - start


def check_download(workspace: Workspace, run: Job, download_path: Path) -> None:
    """Fail unless the download is the upload plus exactly the accepted edges."""
    decisions = [
        d for action in select_active_actions(workspace.history.list_actions(run.project)) for d in action.decisions
    ]
    accepted_axioms = {decision.proposal.edge.to_axiom() for decision in decisions if decision.verdict == "accepted"}
    if not accepted_axioms or set(formats.read(download_path).axioms) != {*load_ontology(run).axioms, *accepted_axioms}:
        sys.exit("The download is not the upload plus the accepted edges.")
    print(f"The download is the upload plus the {len(accepted_axioms)} accepted edges.")


def main() -> None:
    """Print each measurement beside its target."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--verdicts", type=int, default=40)
    options = parser.parse_args()
    expect.set_options(timeout=TIMEOUT_MS)
    has_missed_target = False
    with tempfile.TemporaryDirectory() as temporary_directory, sync_playwright() as playwright:
        directory = (options.folder or Path(temporary_directory)).resolve()
        directory.mkdir(parents=True, exist_ok=True)
        with start_server(directory) as app:
            page = launch_chromium(playwright).new_page(viewport=VIEWPORT)
            page.set_default_timeout(TIMEOUT_MS)
            for name, seconds, target in measure_steps(app, page, options.ontology, options.verdicts):
                is_slow = target is not None and seconds > target
                has_missed_target |= is_slow
                target_text = f"  target {target:g} s{', MISSED' if is_slow else ''}" if target else ""
                print(f"{name:<36}{seconds:8.3f} s{target_text}", flush=True)
    sys.exit(has_missed_target)


if __name__ == "__main__":
    main()
