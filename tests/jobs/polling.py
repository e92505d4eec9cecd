"""Waiting for other processes, without fixed sleeps."""

import time

import psutil

from ontosub.jobs import worker


def wait_until(condition, timeout_seconds=120):
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition was not met before the timeout."
        time.sleep(0.02)
    return result


def wait_for_job(workspace, job):
    wait_until(lambda: not workspace.jobs.get_job(job.id).is_active)
    return workspace.jobs.get_job(job.id)


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def execute_in_process(workspace, job):
    """Execute `job` in this process, and return its final state."""
    assert workspace.jobs.claim_job(job.id)
    worker.execute_job(workspace, job)
    return workspace.jobs.get_job(job.id)
