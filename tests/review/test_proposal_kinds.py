"""A second kind of proposal, which only this module defines, passes through the review, the storage and the export."""

import jinja2
import pytest

from ontosub.jobs.kinds.export import load_report
from ontosub.jobs.kinds.run import load_run
from ontosub.ontology import RemoveAxiom
from ontosub.proposals import Proposal, ScoredProposal
from ontosub.proposals.detectors import DETECTORS
from ontosub.review.actions import Decision
from ontosub.review.changes import list_accepted_changes
from ontosub.review.filters import QueueFilter, QueueView
from ontosub.storage import archive
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping
from ontosub.ui.review import queue
from tests.jobs.polling import execute_in_process
from tests.review.kitchen import build_edge, build_key, parse_kitchen, undo_last_action

TEMPLATE = '{% extends "detail.html" %}{% block check %}Removes an asserted edge.{% endblock %}'


class ObsoleteEdge(Proposal, frozen=True, tag="obsolete-edge"):
    def to_changes(self, replaces=(), contributor="", date=None):
        return [RemoveAxiom(self.edge.to_axiom())]


PROPOSAL = ObsoleteEdge(build_edge("Cleaver", "Knife"))


@pytest.fixture
def real_review(workspace, finished_run, monkeypatch):
    monkeypatch.setitem(DETECTORS, PROPOSAL.kind, lambda context: [ScoredProposal(PROPOSAL, 0.7)])
    workspace.jobs.retry_job(finished_run.id)
    assert execute_in_process(workspace, finished_run).error == ""
    return ProjectReview(workspace, finished_run, load_run(finished_run))


def test_it_is_listed_decided_undone_and_archived(workspace, real_review):
    assert QueueView(real_review, QueueFilter(min_score=0.5)).find_index(PROPOSAL.key) is not None
    real_review.record_decision(Decision(PROPOSAL.key, "accepted"))
    real_review.record_decision(Decision(PROPOSAL.key, "rejected"))
    undo_last_action(real_review)
    project = workspace.projects.get_project(real_review.project)
    job = workspace.jobs.get_finished_run(
        archive.unpack_project(workspace, archive.pack_project(workspace, project)).id
    )
    restored = ProjectReview(workspace, job, load_run(job))
    assert QueueView(restored, QueueFilter(text="cleaver", review_status=None)).find_index(PROPOSAL.key) is not None
    assert restored.get_queue().get_status(PROPOSAL.key).label == "accepted"
    assert restored.get_queue().get_status(build_key("Cleaver", "Knife")).label == "open"
    assert restored.get_queue().accepted_edges == ()


def test_it_is_exported(workspace, real_review):
    real_review.record_decision(Decision(PROPOSAL.key, "accepted"))
    job = workspace.jobs.request_job(real_review.job, "export", list_accepted_changes(real_review))
    assert load_report(execute_in_process(workspace, job)).removal_count == 1
    exported = parse_kitchen((job.result_directory / "ontology").read_text(encoding="utf-8"))
    assert set(exported.axioms) == set(parse_kitchen().axioms) - {PROPOSAL.edge.to_axiom()}


def test_it_is_rendered_by_its_own_template_without_the_is_a_buttons(real_review, monkeypatch):
    loaders = [jinja2.DictLoader({"proposals/obsolete-edge.html": TEMPLATE}), escaping._templates.loader]
    monkeypatch.setattr(escaping._templates, "loader", jinja2.ChoiceLoader(loaders))
    pages = []
    monkeypatch.setattr(
        queue, "render_panel", lambda name, *_, **values: pages.append(escaping.render_template(name, **values))
    )
    queue._render_proposal(real_review, QueueView(real_review, QueueFilter()), PROPOSAL.key)
    assert all(text in pages[0] for text in ("obsolete edge", "cleaver", "Removes an asserted edge.", "Accept"))
    assert not any(text in pages[0] for text in ("Reverse", "Replace parent", "Other parent"))
