"""A script that runs a command until it exits or this process's standard input closes.

The operating system closes that pipe however the parent dies. Usage: ``supervisor.py BYTE_COUNT COMMAND...``
"""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

DOCUMENT_URI = "file:///dev/stdin"
"""The argument for a program that reads only URIs."""


def supervise_command(command: list[str], document: bytes) -> int:
    """Run `command` with `document` as its standard input, and return its exit status."""
    # HermiT opens its input once for each parser that it tries. Only Linux can reopen a file that has no name.
    needs_path = DOCUMENT_URI in command and sys.platform != "linux"
    with tempfile.NamedTemporaryFile(delete_on_close=False) if needs_path else tempfile.TemporaryFile() as file:
        file.write(document)
        file.seek(0)
        if needs_path:
            command[command.index(DOCUMENT_URI)] = Path(file.name).as_uri()
        child = subprocess.Popen(command, stdin=file)

        def kill_on_end_of_input() -> None:
            os.read(sys.stdin.fileno(), 1)
            child.kill()

        threading.Thread(target=kill_on_end_of_input, daemon=True).start()
        try:
            return child.wait()
        finally:
            child.kill()


if __name__ == "__main__":
    sys.exit(supervise_command(sys.argv[2:], sys.stdin.buffer.read(int(sys.argv[1]))))
