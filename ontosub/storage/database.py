"""The SQLite file: its version check, transactions, and the translation of their errors."""

import errno
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from ontosub.errors import OntoSubError
from ontosub.storage.migrations import MIGRATIONS, upgrade_decisions

DISK_FULL_MESSAGE = "The disk is full. Free some space and try again. Everything recorded earlier is safe."


class WorkspaceError(OntoSubError):
    """The workspace could not be read or written."""


class Database:
    """Opens a connection for each transaction, so that threads and processes need share nothing.

    It keeps SQLite's rollback journal: unlike the write-ahead log, that works in a home directory
    on a network drive, and can still be read when the disk is full.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with translate_errors(path.parent):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its journal the mode of the database file.
            if not path.exists():
                path.touch(0o600)
            elif path.stat().st_mode & 0o077:
                with suppress(PermissionError):  # Only the file's owner can change its mode.
                    path.chmod(0o600)
        with self.read() as connection:
            is_outdated = self._read_version(connection) < len(MIGRATIONS)
        if is_outdated:
            self._apply_migrations()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection for queries."""
        with (
            translate_errors(self.path),
            closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as connection,
        ):
            connection.row_factory = sqlite3.Row
            yield connection

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection in a transaction, which is committed and flushed to disk when the block ends."""
        with self.read() as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync leaves the data in the drive's cache.
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def _apply_migrations(self) -> None:
        with self.write() as connection:
            connection.create_function("upgrade_decisions", 1, upgrade_decisions)
            for migration in MIGRATIONS[self._read_version(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _read_version(self, connection: sqlite3.Connection) -> int:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise WorkspaceError(
                f"The workspace in {self.path.parent} was written by a newer OntoSub, and has been left as it is. "
                "Upgrade OntoSub, or set ONTOSUB_HOME to another directory."
            )
        return version


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError` or a SQLite error on `path` into a `WorkspaceError`."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name in {"SQLITE_FULL", "SQLITE_IOERR_WRITE"}:
            raise WorkspaceError(DISK_FULL_MESSAGE) from error
        if name == "SQLITE_CONSTRAINT_FOREIGNKEY":
            raise WorkspaceError("This project has been deleted.") from error
        raise WorkspaceError(f"Cannot use {path}: {error}.") from error
    except OSError as error:
        if error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}:
            raise WorkspaceError(DISK_FULL_MESSAGE) from error
        raise WorkspaceError(f"Cannot use {error.filename or path}: {error.strerror or error}.") from error


def generate_id() -> str:
    """Return an id that is short enough for a URL and safe as a directory name."""
    return secrets.token_hex(5)


def get_timestamp() -> str:
    """Return the time in UTC, as ISO 8601."""
    return datetime.now(UTC).isoformat(timespec="seconds")
