"""A job whose argument selects how it succeeds, fails or blocks."""

import os
import subprocess
import sys
import time

from ontosub.errors import OntoSubError


def perform_job(workspace, job, progress):
    behavior = job.decode_arguments(str)
    (job.result_directory / "part").write_text("half of the result")
    if behavior == "refuse":
        raise OntoSubError("Line 3: this is no ontology.")
    if behavior == "crash":
        raise KeyError("a secret detail")
    if behavior == "exhaust":
        raise MemoryError
    if behavior == "fill":
        with open("/dev/full", "wb") as full_device:  # noqa: PTH123
            full_device.write(b"more")
    if behavior == "wait":
        reasoner = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
        progress(f"{os.getpid()} {reasoner.pid}", 0.5)
        while not (workspace.home / "go").exists():
            time.sleep(0.02)
    job.save_result("answer", behavior)
