"""Connect to a SQLite file, and explain its errors."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import StoreError, unwritable

FILE = "gradebook.sqlite"

_BUSY_SECONDS = 30


class Database:
    """One connection. Any number of threads may share it, and any number of processes its file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)

    def run(self, statement: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows."""
        with self._lock, self._explained():
            return self._connection.execute(statement, values).fetchall()

    def run_all(self, statements: str) -> None:
        """Run statements that semicolons part. Unlike `executescript`, this stays within a transaction."""
        for statement in statements.split(";"):
            self.run(statement)

    def value(self, statement: str, *values: object) -> Any:
        """Return the first value of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def column(self, statement: str, *values: object) -> list[Any]:
        """Return the first value of each row."""
        return [row[0] for row in self.run(statement, *values)]

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all of the block happen or none, while nobody else writes. One within another joins it."""
        with self._lock:
            with self._explained():
                nested = self._connection.in_transaction
            if nested:
                yield
                return
            self.run("BEGIN IMMEDIATE")
            try:
                yield
                self.run("COMMIT")
            finally:
                with self._explained():
                    self._connection.rollback()

    def flush(self) -> None:
        """Move what is committed from the log into the file itself, and wait for the disk."""
        with contextlib.suppress(StoreError):  # It is safe in the log, if there is no room to move it.
            self.run("PRAGMA wal_checkpoint(PASSIVE)")

    def shrink(self) -> None:
        """Give the room of deleted rows back to the disk."""
        with self._lock, self._explained():
            self._connection.executescript("PRAGMA incremental_vacuum")  # `execute` would free only one page.

    def copy_to(self, path: Path) -> None:
        """Write all that is committed, including what is still in the log, to another file."""
        with self._explained():
            # SQLite copies nothing from a connection that is writing.
            source = sqlite3.connect(self.path, _BUSY_SECONDS)
            with contextlib.closing(source), contextlib.closing(sqlite3.connect(path)) as target:
                source.backup(target)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            kind = getattr(error, "sqlite_errorname", "")
            if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise StoreError(f"{self.path} is damaged ({error}). Restore a copy, or grade afresh.") from error
            if kind.startswith("SQLITE_BUSY"):
                raise StoreError(f"Another program keeps {self.path} locked. Close it, and try again.") from error
            raise unwritable(self.path, str(error)) from error
