"""A real run whose worker is killed as it enters a given stage, counted from zero."""

import os
import signal

from msgspec import structs

from ontosub.jobs.kinds import run


def perform_job(workspace, job, progress):
    stages = {}

    def report_progress(stage, fraction):
        progress(stage, fraction)
        if stages.setdefault(stage, len(stages)) == int((workspace.home / "fatal stage").read_text()):
            os.kill(os.getpid(), signal.SIGKILL)

    run.perform_job(workspace, structs.replace(job, kind="run"), report_progress)
