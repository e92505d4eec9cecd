from playwright.sync_api import expect

from ontosub.jobs.kinds.evaluation import load_evaluation
from tests.browser.map_actions import wait_for_maps
from tests.browser.page_actions import navigate_to, reload_page, wait_for_idle
from tests.jobs.polling import wait_until


def test_methods_are_evaluated_explained_and_kept(app, open_page, mapped_project):
    page = open_page("evaluation", project=mapped_project, method="Distance")
    expect(page.get_by_text("It hides 30% of the is-a edges")).to_be_visible()
    page.get_by_text("Logistic regression").click()
    page.wait_for_url("**Logistic**")
    wait_for_idle(page)
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator(".st-key-hits-logistic")).to_contain_text("Self-matching gained", timeout=180_000)
    expect(page.locator(".os-evaluation td:first-child")).to_contain_text(["(inme, 50 dimensions"] * 3)

    reload_page(page)
    metrics = [load_evaluation(job).overall for job in app.workspace.jobs.list_jobs(mapped_project, "evaluation")]
    expect(page.locator(".os-evaluation td:last-child")).to_have_text([f"{figures.mrr:.2f}" for figures in metrics])
    expect(page.locator(".os-evaluation h3")).to_contain_text(f"Of {metrics[0].count} hidden edges")
    expect(page.locator(".st-key-precision .scatterlayer .trace")).to_have_count(3)
    expect(page.locator(".st-key-slices")).to_contain_text("Subject isolated")
    expect(page.get_by_role("button", name="Evaluate")).to_be_disabled()


def test_an_error_of_several_trials_is_shown_once(app, open_page, create_finished_project):
    terms = "".join(f"[Term]\nid: T:{index}\nname: {name}\n\n" for index, name in enumerate(["cup", "tea cup"]))
    project = create_finished_project({"flat.obo": f"format-version: 1.2\n\n{terms}".encode()}).id
    page = open_page("evaluation", project=project, method="Logistic regression")
    page.get_by_role("button", name="Evaluate").click()
    wait_until(lambda: [job.state for job in app.workspace.jobs.list_jobs(project, "evaluation")] == ["failed"] * 2)
    reload_page(page)
    expect(page.get_by_role("alert")).to_contain_text(["too few is-a edges"])
    wait_for_idle(page)
    expect(page.get_by_role("alert")).to_have_count(1)


def test_the_map_does_not_reset_the_evaluated_embedding(open_page, mapped_project):
    page = open_page("evaluation", project=mapped_project, embeddings="come")
    expect(page.get_by_text("It hides 30% of the is-a edges")).to_be_visible()
    navigate_to(page, "Map")
    expect(wait_for_maps(page).locator(".gtitle")).to_have_text("inme")
    navigate_to(page, "Evaluation")
    page.get_by_role("button", name="Advanced").click()
    expect(page.locator(".st-key-embeddings")).to_contain_text("come")
