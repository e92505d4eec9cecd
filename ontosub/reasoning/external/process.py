"""Run a reasoner process on a document, with a timeout and without named temporary files."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

_PACKAGE_PARENT = Path(__file__).parents[3]
"""The child's working directory, so that it imports this OntoSub and nothing from the user's directory."""
_SUPERVISOR = Path(__file__).with_name("supervisor.py")


class IncompleteRunError(Exception):
    """A reasoner gave no complete answer. The message is a predicate whose subject is the reasoner's name."""


def run_process(command: Sequence[str], document: str, timeout: float, heartbeat: Callable[[], None]) -> str:
    """Run `command` with `document` as its standard input for at most `timeout` seconds, and return its output.

    `heartbeat` is called ten times a second, and may raise to cancel.
    """
    deadline, payload = time.monotonic() + timeout, document.encode()
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        # Leaving this block closes the pipe, upon which the supervisor kills the reasoner. It has its own session, so
        # that it can still clean up after this process group is killed.
        with subprocess.Popen(
            [sys.executable, "-I", "-S", str(_SUPERVISOR), str(len(payload)), *command],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            cwd=_PACKAGE_PARENT,
            start_new_session=True,
        ) as process:
            assert process.stdin
            process.stdin.write(payload)
            process.stdin.flush()
            while process.poll() is None:
                heartbeat()
                if time.monotonic() > deadline:
                    raise IncompleteRunError("did not finish within its time limit")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        if process.returncode:
            lines = _read_output(stderr).splitlines()
            causes = [line for line in lines if re.match(r"(?!\s).*(Error|Exception)", line)] or lines
            raise IncompleteRunError(f"failed ({causes[0][:300] if causes else f'status {process.returncode}'})")
        return _read_output(stdout)


def _read_output(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
