"""The one SQLite file of an output folder."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.refusal import Refusal

FILE = "gradebook.sqlite"
FORMAT = 1

_APPLICATION = int.from_bytes(b"grad")
_PATIENCE = 30
# What changes often is kept apart from what is large, since SQLite rewrites a whole row.
_TABLES = (
    "course (value BLOB NOT NULL)",
    "students (student TEXT PRIMARY KEY, summary BLOB NOT NULL, earlier BLOB, current INT, stale INT)",
    "entries (student TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "exhibits (student TEXT, kind TEXT, digest BLOB NOT NULL, value BLOB NOT NULL, PRIMARY KEY (student, kind))",
    "marks (student TEXT, question TEXT, value BLOB NOT NULL, PRIMARY KEY (student, question))",
    "comments (id INTEGER PRIMARY KEY AUTOINCREMENT, question TEXT NOT NULL, value BLOB NOT NULL)",
    "observations (key BLOB PRIMARY KEY, owner TEXT NOT NULL, value BLOB NOT NULL)",
    "arrays (digest BLOB PRIMARY KEY, value BLOB NOT NULL)",
    "holdings (key BLOB REFERENCES observations ON DELETE CASCADE, digest BLOB, PRIMARY KEY (key, digest))",
)


class StoreError(Refusal):
    """The output folder cannot be used."""


class Database:
    """Any number of threads may share it, and any number of processes its file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(self.path, _PATIENCE, isolation_level=None, check_same_thread=False)
        try:
            self._set_up()
        except StoreError:
            self.close()
            raise

    def _set_up(self) -> None:
        if not self._is_ours():
            for setting in ("page_size = 16384", "auto_vacuum = INCREMENTAL", "journal_mode = WAL"):
                self.run(f"PRAGMA {setting}")
            with self.transaction():
                for table in _TABLES:
                    self.run(f"CREATE TABLE IF NOT EXISTS {table}")
                self.run(f"PRAGMA application_id = {_APPLICATION}")
                self.run(f"PRAGMA user_version = {FORMAT}")
        # A commit outlives a killed process, and costs no wait for the disk. `secure` makes it outlive a power cut.
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA foreign_keys = ON")

    def _is_ours(self) -> bool:
        """False for an empty file."""
        if not self.run("SELECT 1 FROM sqlite_master LIMIT 1"):
            return False
        if self.value("PRAGMA application_id") != _APPLICATION:
            raise StoreError(f"{self.path} was not written by this grader. Choose another folder.")
        if (found := self.value("PRAGMA user_version")) != FORMAT:
            raise StoreError(f"{self.path} has format {found}, and this grader reads {FORMAT}. Upgrade the grader.")
        return True

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        return next((row[0] for row in self.run(statement, *values)), None)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it happens or none, and nobody else writes meanwhile. One within another joins it."""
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

    def secure(self) -> None:
        """Move what is committed from the log into the file itself, and wait for the disk."""
        with contextlib.suppress(StoreError):  # It is safe in the log, if there is no room to move it.
            self.run("PRAGMA wal_checkpoint(PASSIVE)")

    def shrink(self) -> None:
        with self._lock, self._explained():
            self._connection.executescript("PRAGMA incremental_vacuum")  # `execute` would free only one page.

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


def unwritable(path: Path, reason: str) -> StoreError:
    return StoreError(
        f"{path} could not be written: {reason}. If the disk is full, make room; if the file is open, close it. "
        "All that was saved before is whole, and the same command carries on from there."
    )
