import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ontosub.reasoning.external.process import IncompleteRunError, run_process

SLEEP_SCRIPT = "import os, sys, time; open(sys.argv[1], 'w').write(f'{os.getpid()}\\n'); time.sleep(120)"


def build_command(script, *arguments):
    return [sys.executable, "-c", script, *map(str, arguments)]


def has_started(pid_file):
    return pid_file.exists() and pid_file.read_text().endswith("\n")


def test_document_is_passed_on_standard_input():
    document = "Ontology(Säge)" * 100_000
    command = build_command("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())")
    assert run_process(command, document, 60, lambda: None) == document


def test_failure_names_its_cause():
    with pytest.raises(IncompleteRunError, match=r"failed \(ValueError: no such axiom"):
        run_process(build_command("raise ValueError('no such' + ' axiom')"), "", 60, lambda: None)


def test_timeout_stops_the_reasoner(tmp_path):
    with pytest.raises(IncompleteRunError, match="did not finish"):
        run_process(build_command(SLEEP_SCRIPT, tmp_path / "pid"), "", 0.2, lambda: None)


def test_cancellation_leaves_no_process(tmp_path):
    def cancel_once_started():
        if has_started(tmp_path / "pid"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_process(build_command(SLEEP_SCRIPT, tmp_path / "pid"), "", 60, cancel_once_started)
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("kill", "signal_name"), [("kill", "SIGTERM"), ("kill", "SIGKILL"), ("killpg", "SIGKILL")])
def test_killed_parent_leaves_no_process_and_no_file(tmp_path, monkeypatch, kill, signal_name):
    (temporary_directory := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary_directory))
    command = build_command(SLEEP_SCRIPT, tmp_path / "pid")
    script = f"from {run_process.__module__} import run_process; run_process({command!r}, 'Ontology()', 60, str)"
    with subprocess.Popen(build_command(script), start_new_session=True) as parent:
        while not has_started(tmp_path / "pid") and parent.poll() is None:
            time.sleep(0.05)
        reasoner = psutil.Process(int((tmp_path / "pid").read_text()))
        assert not list(temporary_directory.iterdir())
        getattr(os, kill)(parent.pid, getattr(signal, signal_name))
    reasoner.wait(30)
    assert not reasoner.is_running()
    assert not list(temporary_directory.iterdir())
