import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontosub.review.actions import Action, Decision, replay_actions
from ontosub.storage.database import WorkspaceError
from ontosub.workspace import Workspace
from tests.review.kitchen import build_key

TEA = build_key("tea", "drink")
WRITER_SCRIPT = """
import itertools, sys
from pathlib import Path
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.workspace import Workspace
history = Workspace(Path(sys.argv[1])).history
for number in itertools.count():
    key = MissingParent(Edge(str(number), "b")).key
    history.record_decisions(sys.argv[2], [Decision(key, "accepted")])
    print(key, flush=True)
"""


def get_verdicts(workspace, project):
    return replay_actions(workspace.history.list_actions(project)).verdicts


def test_a_decision_records_who_and_when(workspace, project):
    sheet_row = Decision(build_key("a", "b"), "unsure", contributor="a colleague", at="2024-05-01")
    workspace.history.record_decisions(project, [Decision(TEA, "accepted"), sheet_row], "0000-0002-1825-0097")
    (action,) = workspace.history.list_actions(project)
    assert action.decisions == (Decision(TEA, "accepted", contributor="0000-0002-1825-0097", at=action.at), sheet_row)


def test_undo_restores_the_earlier_verdict_and_stays_on_the_record(workspace, project):
    workspace.history.record_decisions(project, [Decision(TEA, "rejected", "sibling")])
    workspace.history.record_decisions(project, [Decision(TEA, "accepted")])
    workspace.history.append_action(project, Action(undoes=workspace.history.list_actions(project)[-1].id))
    assert get_verdicts(workspace, project)[TEA].reason == "sibling"
    assert len(workspace.history.list_actions(project)) == 3


def test_a_comment_changes_neither_the_verdict_nor_its_author(workspace, project):
    workspace.history.record_decisions(project, [Decision(TEA, "accepted")], "first")
    workspace.history.record_decisions(project, [Decision(TEA, comment="'); DROP TABLE actions; --")], "second")
    state = replay_actions(workspace.history.list_actions(project))
    assert (state.verdicts[TEA].verdict, state.verdicts[TEA].contributor) == ("accepted", "first")
    assert [(c.contributor, c.comment) for c in state.comments[TEA]] == [("second", "'); DROP TABLE actions; --")]


def test_an_action_is_appended_only_at_the_expected_revision(workspace, project):
    assert workspace.history.append_action(project, Action(decisions=(Decision(TEA, "accepted"),)), expected_revision=0)
    assert not workspace.history.append_action(
        project, Action(decisions=(Decision(TEA, "rejected"),)), expected_revision=0
    )
    assert len(workspace.history.list_actions(project)) == 1


def test_simultaneous_writers_lose_nothing(workspace, project):
    def accept_edge(number):
        Workspace(workspace.home).history.record_decisions(project, [Decision(build_key(str(number), "b"), "accepted")])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(accept_edge, range(60)))
    assert get_verdicts(workspace, project).keys() == {build_key(str(number), "b") for number in range(60)}


def test_every_confirmed_verdict_survives_a_kill(workspace, project):
    command = [sys.executable, "-c", WRITER_SCRIPT, workspace.home, project]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        confirmed = [process.stdout.readline().strip() for _ in range(20)]
        process.kill()
        confirmed += process.stdout.read().split()
    assert set(confirmed) <= get_verdicts(workspace, project).keys()


def test_a_verdict_on_a_deleted_project_says_so(workspace, project):
    workspace.history.record_decisions(project, [Decision(TEA, "accepted")])
    workspace.projects.delete_project(project)
    assert workspace.history.list_actions(project) == []
    with pytest.raises(WorkspaceError, match="deleted"):
        workspace.history.record_decisions(project, [Decision(TEA, "accepted")])
