import os
import signal
import stat
import subprocess
import sys

import pytest

from ontosub.atomic import open_atomic

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and signals")


@pytest.fixture(params=["unnamed", "named"], autouse=True)
def temporary_file_kind(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr("ontosub.atomic._open_unnamed_file", lambda directory, mode: None)
    umask = os.umask(0o022)
    yield request.param
    os.umask(umask)


@pytest.mark.parametrize(
    ("source_mode", "existing_mode", "expected_mode"),
    [
        (0o644, None, 0o644),
        (0o600, None, 0o600),
        (0o640, None, 0o640),
        (0o400, None, 0o600),
        (0o600, 0o644, 0o600),
        (0o644, 0o600, 0o600),
        (0o644, 0o664, 0o664),
    ],
)
def test_output_and_temporary_file_are_no_more_readable_than_source(
    tmp_path, source_mode, existing_mode, expected_mode
):
    source, output = tmp_path / "source", tmp_path / "output"
    for path, mode in (source, source_mode), (output, existing_mode):
        if mode:
            path.touch()
            path.chmod(mode)
    with open_atomic(output, [source]) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == expected_mode
        file.write(b"new")
    assert (stat.S_IMODE(output.stat().st_mode), output.read_bytes()) == (expected_mode, b"new")
    assert set(tmp_path.iterdir()) == {source, output}


def test_exception_keeps_existing_file(tmp_path):
    (output := tmp_path / "output").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), open_atomic(output) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_signal_leaves_no_temporary_file(tmp_path, cases, temporary_file_kind):
    """An unnamed file needs no cleanup after SIGKILL. A named one is deleted on SIGTERM."""
    if temporary_file_kind == "unnamed" and sys.platform != "linux":
        pytest.skip("needs O_TMPFILE")
    signal_number = signal.SIGKILL if temporary_file_kind == "unnamed" else signal.SIGTERM
    (tmp_path / "edges.tsv").write_text("subject\tparent\n")
    script = f"""
import os, sys, ontosub.atomic, ontosub.cli
if {temporary_file_kind == "named"}:
    ontosub.atomic._open_unnamed_file = lambda directory, mode: None
os.fsync = lambda descriptor: os.kill(os.getpid(), {signal_number})
ontosub.cli.main(sys.argv[1:])
"""
    arguments = ["apply", cases / "formats" / "base.obo", tmp_path / "edges.tsv", "--out", tmp_path / "new.obo"]
    process = subprocess.run([sys.executable, "-c", script, *arguments], check=False)
    assert process.returncode in (-signal_number, 128 + signal_number)
    assert [path.name for path in tmp_path.iterdir()] == ["edges.tsv"]
