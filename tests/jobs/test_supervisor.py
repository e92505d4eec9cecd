import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from ontosub.jobs.supervisor import INTERRUPTED_MESSAGE, Supervisor
from ontosub.storage.database import DISK_FULL_MESSAGE
from tests.jobs.polling import has_exited, wait_for_job, wait_until

pytestmark = pytest.mark.usefixtures("scripted_job_kinds")

SERVER_SCRIPT = """
import sys
from pathlib import Path
from ontosub.workspace import Workspace
from ontosub.jobs.supervisor import Supervisor
with Supervisor(Workspace(Path(sys.argv[1])), standby=False):
    sys.stdin.read()
"""


@pytest.fixture
def supervisor(workspace):
    with Supervisor(workspace, standby=False):
        yield


def start_blocking_job(workspace, project, kind="scripted"):
    """Start a job that blocks, and return it with the pids of its worker and of the worker's child."""
    job = workspace.jobs.submit_job(project, kind, "wait")
    return job, [int(pid) for pid in wait_until(lambda: workspace.jobs.get_job(job.id).stage).split()]


def unblock_jobs(workspace):
    (workspace.home / "go").touch()


@pytest.mark.parametrize(
    ("behavior", "message"),
    [
        ("refuse", "Line 3: this is no ontology."),
        ("crash", "OntoSub met a fault of its own (KeyError). Its terminal has the details."),
        ("exhaust", "Memory ran out. Close other programs and try again."),
        pytest.param(
            "fill",
            DISK_FULL_MESSAGE,
            marks=pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full"),
        ),
    ],
)
def test_a_failure_has_a_message_and_leaves_no_partial_result(workspace, project, supervisor, behavior, message):
    job = wait_for_job(workspace, workspace.jobs.submit_job(project, "scripted", behavior))
    assert (job.state, job.error) == ("failed", message)
    assert not job.result_directory.exists()


def test_cancelling_ends_the_worker_and_its_children_and_the_job_can_be_retried(workspace, project, supervisor):
    job, pids = start_blocking_job(workspace, project)
    workspace.jobs.cancel_job(job.id)
    wait_until(lambda: all(map(has_exited, pids)) and not job.result_directory.exists())
    assert workspace.jobs.get_job(job.id).state == "cancelled"
    unblock_jobs(workspace)
    workspace.jobs.retry_job(job.id)
    assert wait_for_job(workspace, job).load_result("answer", str) == "wait"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups")
def test_a_killed_worker_is_reported_and_its_children_are_killed(workspace, project, supervisor):
    job, (worker, child) = start_blocking_job(workspace, project)
    psutil.Process(worker).kill()
    job = wait_for_job(workspace, job)
    assert job.state == "failed"
    assert "ended without finishing" in job.error
    wait_until(lambda: has_exited(child))


def test_a_killed_server_leaves_no_process_and_the_next_one_reports_the_job(workspace, project):
    with subprocess.Popen([sys.executable, "-c", SERVER_SCRIPT, workspace.home], stdin=subprocess.PIPE) as server:
        job, pids = start_blocking_job(workspace, project)
        server.kill()
    wait_until(lambda: all(map(has_exited, pids)))
    with Supervisor(workspace, standby=False):
        assert wait_for_job(workspace, job).error == INTERRUPTED_MESSAGE
        unblock_jobs(workspace)
        workspace.jobs.retry_job(job.id)
        assert wait_for_job(workspace, job).state == "done"


def test_stopping_leaves_no_process_and_no_running_job(workspace, project):
    with Supervisor(workspace, standby=False):
        job, pids = start_blocking_job(workspace, project)
    assert workspace.jobs.get_job(job.id).error == INTERRUPTED_MESSAGE
    wait_until(lambda: all(map(has_exited, pids)))


def test_jobs_are_serialized_per_kind(workspace, project, supervisor):
    first, _ = start_blocking_job(workspace, project)
    second = workspace.jobs.submit_job(project, "scripted", "second")
    assert (
        wait_for_job(workspace, workspace.jobs.submit_job(project, "other", "third")).load_result("answer", str)
        == "third"
    )
    assert workspace.jobs.get_job(second.id).state == "queued"
    unblock_jobs(workspace)
    assert [wait_for_job(workspace, job).load_result("answer", str) for job in (first, second)] == ["wait", "second"]


def test_a_second_supervisor_takes_over_only_after_the_first_exits(workspace, project):
    first = Supervisor(workspace, standby=False).__enter__()
    job, _ = start_blocking_job(workspace, project)
    with Supervisor(workspace, standby=False):
        assert wait_for_job(workspace, workspace.jobs.submit_job(project, "other", "meanwhile")).state == "done"
        assert workspace.jobs.get_job(job.id).state == "running"
        first.__exit__()
        assert wait_for_job(workspace, workspace.jobs.submit_job(project, "scripted", "later")).state == "done"


def test_deleting_a_project_stops_its_job_and_leaves_no_file(workspace, project, supervisor):
    _, pids = start_blocking_job(workspace, project)
    workspace.projects.delete_project(project)
    wait_until(lambda: all(map(has_exited, pids)) and not workspace.projects.get_directory(project).exists())
    assert workspace.jobs.list_jobs_in_state("running") == []
