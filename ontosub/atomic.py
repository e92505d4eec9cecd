"""Atomic file writes that leave no temporary file and are no more readable than their sources."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_DESCRIPTOR_DIRECTORY = Path("/proc/self/fd")


@contextmanager
def open_atomic(path: Path, sources: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """Open a temporary file that replaces `path` when the block exits without an exception.

    On Linux the temporary file has no name until it is complete, so not even SIGKILL leaves a partial file.

    Args:
        path: The destination. An existing file keeps its mode, unless `sources` restrict it.
        sources: The files that the content derives from. Users who cannot read all of them get no access.
    """
    if path.exists() and not path.is_file():  # A pipe or a device, such as /dev/stdout, must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    temporary_path = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.part")
    source_statuses = [source.stat() for source in sources if source.is_file()]
    existing_mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    initial_mode = _restrict_mode(existing_mode or 0o666, source_statuses)
    try:
        unnamed_descriptor = _open_unnamed_file(path.parent, initial_mode)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        descriptor = os.open(temporary_path, flags, initial_mode) if unnamed_descriptor is None else unnamed_descriptor
        with os.fdopen(descriptor, "wb") as file:
            status = os.fstat(descriptor)
            mode = _restrict_mode(existing_mode or stat.S_IMODE(status.st_mode), source_statuses, status.st_gid)
            with suppress(PermissionError):  # FAT and some network file systems have fixed modes.
                os.fchmod(descriptor, mode)
            yield file
            file.flush()
            os.fsync(descriptor)
            if unnamed_descriptor is not None:
                os.link(_DESCRIPTOR_DIRECTORY / str(descriptor), temporary_path, follow_symlinks=True)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _open_unnamed_file(directory: Path, mode: int) -> int | None:
    """Return the descriptor of an ``O_TMPFILE`` file in `directory`, or None if the file system has no such files."""
    if sys.platform == "linux" and _DESCRIPTOR_DIRECTORY.is_dir():
        with suppress(OSError):
            return os.open(directory, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _restrict_mode(mode: int, sources: Iterable[os.stat_result], group_id: int | None = None) -> int:
    """Clear the bits of `mode` for other users and for the group `group_id`, unless they can read all `sources`."""
    for source in sources:
        if not source.st_mode & stat.S_IROTH:
            mode &= ~stat.S_IRWXO
            if not (source.st_mode & stat.S_IRGRP and group_id in (None, source.st_gid)):
                mode &= ~stat.S_IRWXG
    return mode
