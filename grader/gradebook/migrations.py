"""Open `gradebook.sqlite` in today's format: create its tables, or migrate those of an older grader.

A migration first copies the file, and then changes it in one transaction. So a kill leaves the old format or the new,
and the next command starts again. A step works on the raw values and spells out its own SQL. It uses neither
`schema` nor the engine's classes, which move on while the step must not.
"""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.msgpack import decode, encode

from grader.atomic import replacing

from . import schema
from .database import Database
from .errors import StoreError, unwritable


def open_database(path: Path) -> Database:
    """Connect to the file. One that is not a gradebook, or is of a later format, is refused and left alone."""
    database = Database(path)
    try:
        if _is_empty(database):
            _create(database)
        if _format_of(database) != schema.FORMAT:
            _migrate(database)
        # A commit outlives a killed process, and costs no wait for the disk. `flush` makes it outlive a power cut.
        database.run("PRAGMA synchronous = NORMAL")
        database.run("PRAGMA foreign_keys = ON")
    except BaseException:
        database.close()
        raise
    return database


def _is_empty(database: Database) -> bool:
    return not database.run("SELECT 1 FROM sqlite_master LIMIT 1")


def _create(database: Database) -> None:
    database.run_all("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
    with database.transaction():
        if _is_empty(database):  # Another process may have come first.
            database.run_all(schema.TABLES)
            database.run(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            database.run(f"PRAGMA user_version = {schema.FORMAT}")


def _format_of(database: Database) -> int:
    if database.value("PRAGMA application_id") != schema.APPLICATION_ID:
        raise StoreError(f"{database.path} was not written by this grader. Choose another folder.")
    found = int(database.value("PRAGMA user_version"))
    if found != schema.FORMAT and found not in STEPS:
        raise StoreError(
            f"{database.path} has format {found}, and this grader reads up to {schema.FORMAT}. Upgrade the grader."
        )
    return found


def _migrate(database: Database) -> None:
    with database.transaction():
        found = _format_of(database)
        if found == schema.FORMAT:  # Another process came first.
            return
        _keep_copy(database, database.path.with_suffix(f".format-{found}.sqlite"))
        try:
            for number in range(found, schema.FORMAT):
                STEPS[number](database)
        except (msgspec.DecodeError, ValueError) as error:
            raise StoreError(f"{database.path} is damaged ({error}). Restore a copy, or grade afresh.") from error
        database.run(f"PRAGMA user_version = {schema.FORMAT}")


def _keep_copy(database: Database, path: Path) -> None:
    try:
        with replacing(path, only_writer=True) as partial:
            partial.write_bytes(b"")  # A killed migration may have left half a copy.
            shutil.copymode(database.path, partial)
            database.copy_to(partial)
    except OSError as error:
        raise unwritable(path, error.strerror or str(error)) from error


_FORMAT_2 = """
ALTER TABLE course RENAME TO assignment;
ALTER TABLE entries RENAME TO records;
ALTER TABLE exhibits RENAME TO page_data;
UPDATE page_data SET kind = 'feedback' WHERE kind = 'Shown';
UPDATE page_data SET kind = 'marker' WHERE kind = 'Papers';
UPDATE page_data SET kind = 'result' WHERE kind = 'Result';
ALTER TABLE students RENAME TO old_students;
CREATE TABLE students (
    revision INTEGER PRIMARY KEY, student TEXT NOT NULL UNIQUE, summary BLOB NOT NULL, earlier BLOB,
    current INT NOT NULL, stale INT NOT NULL
);
CREATE TABLE shares (value BLOB NOT NULL);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, marker TEXT NOT NULL, source TEXT NOT NULL
);
CREATE TABLE mark_changes (
    action INT NOT NULL, student TEXT NOT NULL, question TEXT NOT NULL, old BLOB, new BLOB,
    old_score REAL, new_score REAL
);
CREATE TABLE comment_changes (action INT NOT NULL, comment INT NOT NULL, question TEXT NOT NULL, old BLOB, new BLOB);
CREATE INDEX changes_by_answer ON mark_changes (student, question);
CREATE INDEX changes_by_action ON mark_changes (action);
DELETE FROM holdings;
DELETE FROM arrays;
DELETE FROM observations
"""
_ROW_KEYS = (
    *("student", "name", "graded", "score", "max_score", "pending", "late_days", "late_penalty", "late_unsettled"),
    *("fault", "attention", "mistakes", "changed_libraries", "cells"),
)
_CELL_KEYS = ("id", "outcome", "score", "waits", "by_hand", "doubt", "wrong", "answer", "version")


def _add_history(database: Database) -> None:
    """Go from format 1 to 2: name the values of each row, and start the history with the marks that there are."""
    database.run_all(_FORMAT_2)
    query = "SELECT student, summary, earlier, current, stale FROM old_students ORDER BY rowid"
    scores = {}
    for student, summary, earlier, current, stale in database.run(query):
        row = _keyed_row(summary)
        database.run(
            "INSERT INTO students (student, summary, earlier, current, stale) VALUES (?, ?, ?, ?, ?)",
            student,
            encode(row),
            encode(_keyed_row(earlier)) if earlier else None,
            current,
            stale,
        )
        scores.update({(student, cell["id"]): cell["score"] for cell in row["cells"]})
    database.run("DROP TABLE old_students")

    if database.run("SELECT 1 FROM marks UNION SELECT 1 FROM comments"):
        now = datetime.now(UTC).isoformat(timespec="seconds")
        database.run("INSERT INTO actions (id, time, marker, source) VALUES (1, ?, '', 'before the history')", now)
        database.run(
            "INSERT INTO comment_changes (action, comment, question, new) SELECT 1, id, question, value FROM comments"
        )
    for student, question, value in database.run("SELECT student, question, value FROM marks"):
        database.run(
            "INSERT INTO mark_changes (action, student, question, new, new_score) VALUES (1, ?, ?, ?, ?)",
            student,
            question,
            value,
            scores.get((student, question)),
        )


def _keyed_row(positional: bytes) -> dict[str, Any]:
    row = dict(zip(_ROW_KEYS, decode(positional), strict=True))
    row["cells"] = [dict(zip(_CELL_KEYS, cell, strict=True)) for cell in row["cells"]]
    return row


STEPS: dict[int, Callable[[Database], None]] = {1: _add_history}
"""For each older format, the step that leads to the next."""
