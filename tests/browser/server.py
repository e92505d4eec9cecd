"""A real server in its own process, and a real Chromium. The browser benchmark uses them too."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ontosub.review.actions import select_active_actions
from ontosub.workspace import Workspace
from tests.jobs.polling import wait_until

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
VIEWPORT = {"width": 1440, "height": 900}
SERVE_COMMAND = [sys.executable, "-m", "ontosub", "serve", "--port", "0"]


class App(NamedTuple):
    link: str
    workspace: Workspace
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return self.link.partition("/?")[0].rstrip("/")


@contextmanager
def start_server(directory, command=SERVE_COMMAND):
    """Serve the workspace in `directory`/home on a free port, started from that directory."""
    log = directory / "server.log"
    environment = {**os.environ, "ONTOSUB_HOME": str(directory / "home")}
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=directory, env=environment, stdout=output, stderr=output)

    def find_url():
        assert process.poll() is None, log.read_text()
        return re.search(r"OntoSub is at (\S+)\s", log.read_text())

    try:
        yield App(wait_until(find_url)[1], Workspace(directory / "home"), process, log)
    finally:
        process.terminate()
        process.wait()


def list_decisions(app, project):
    return [
        d for action in select_active_actions(app.workspace.history.list_actions(project)) for d in action.decisions
    ]


def launch_chromium(playwright):
    """Start Chromium. Software WebGL lets it draw the map without a graphics card."""
    # Compositing every page through software GL would cost more CPU than the app under test.
    flags = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
