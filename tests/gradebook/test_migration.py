"""A gradebook that version 0.1.0 wrote opens whole, whenever its migration is killed."""

import contextlib
import csv
import json
import multiprocessing
import os
import shutil
import signal
import sqlite3

import msgspec
import pytest
from classroom import ROOT, Graded, grader, write

from grader.gradebook import Store
from grader.gradebook.database import Database
from grader.gradebook.hand_marks import Comment, Decision
from grader.gradebook.history import History
from grader.gradebook.store import REFERENCE
from grader.reporting import Publisher

RELEASED = ROOT / "tests" / "fixtures" / "store_format_1"
ADA, BO, CY, DI = "Ada Byron_11-7", "Bo Chen_12-7", "Cy Dunn_13-7", "Di Eze_14-7"
DECISIONS = {
    (ADA, "why"): Decision(4, note="Très bien.\nSay what is added."),
    (BO, "why"): Decision(comments=(1,)),
    (CY, "why"): Decision(2, comments=(1,)),
    (DI, "why"): Decision(1),
    (CY, "sum"): Decision(3, override=True, reason="A slip of the pen."),
    (ADA, "code"): Decision(2),
    (BO, "code"): Decision(2),
}


@pytest.fixture
def out(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "graded" / "results")
    return tmp_path / "graded"


def decisions(store):
    return {(each.student, id): hand.decision for each in store.final_grades() for id, hand in each.marks.items()}


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return [*connection.execute("PRAGMA user_version"), *connection.iterdump()]


def released_contents(tmp_path):
    return contents(shutil.copy(RELEASED / "graded" / "gradebook.sqlite", tmp_path / "released.sqlite"))


def without_new_keys(value, old):
    if isinstance(old, dict):
        return {key: without_new_keys(value[key], old[key]) for key in old}
    if isinstance(old, list):
        return [without_new_keys(*pair) for pair in zip(value, old, strict=True)]
    return value


def as_in_format_1(row):
    """Drop from a row what only the next grading or marking works out."""
    replace = msgspec.structs.replace
    return replace(row, stopped="", cells=tuple(replace(cell, pending=0) for cell in row.cells))


def test_it_opens_whole_and_keeps_a_copy(out, tmp_path):
    with Store.open(out) as store:
        assert decisions(store) == DECISIONS
        assert store.comments() == {1: Comment("Too vague.", -1.5, 5), 2: Comment("Name your values.", -0.5, 2)}
        assert list(store.rows()) == [as_in_format_1(each.row()) for each in store.final_grades()]
        assert store.assignment.options["deadline"] == "2025-03-07 23:59"
        assert store.people()[BO].name == "Bo Chen"
        assert b"A second thought." in store.marker_view(DI).files["main.py"]
        assert "Sum: 5" in store.feedback_view(REFERENCE).transcripts[0].stdout
        assert store.reference_result().score == 4
        [change] = History(store.database).of_answer(BO, "why")
        assert (change.old, change.new_score) == (None, 3.5)
        Publisher(store).catch_up()
    for student in (ADA, BO, CY, DI):
        old = json.loads((RELEASED / "graded" / "results" / f"{student}.json").read_bytes())
        assert without_new_keys(Graded(out, None).result(student), old) == old
    assert contents(out / "gradebook.format-1.sqlite") == released_contents(tmp_path)


def test_its_tables_become_those_of_a_new_gradebook(out, tmp_path):
    def tables(store):
        names = store.database.column("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
        return {name: store.database.run(f"PRAGMA table_info({name})") for name in names}

    with Store.open(out) as migrated, Store(tmp_path / "new") as new:
        assert tables(migrated) == tables(new)


def test_it_is_regraded_marked_on_its_old_sheet_and_exported(out, tmp_path):
    done = grader("grade", "sums", "class", "--out", out, cwd=tmp_path)
    assert done.returncode == 0 and "Marks moved" not in done.stdout, done.stdout + done.stderr
    rows = Graded(out, done).rows()
    assert [(row["score"], row["late_penalty"]) for row in rows] == [
        ("10", "0"),
        ("3.3", "2.2"),
        ("5", "0"),
        ("5", "0"),
    ]
    assert [row["student"] for row in rows if row["attention"]] == [DI]
    with Store.open(out) as store:
        assert decisions(store) == DECISIONS

    with (out / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    for row in sheet:
        if row["attention"] or not (row["mark"] or row["override"]):
            row["mark"] = "1.5"
    with (out / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(sheet[0]), *(row.values() for row in sheet)])
    assert "marks: 3." in grader("marks", out, "--in", out / "sheet.csv").stdout

    lines = ["OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:11>,End-of-Line Indicator"]
    lines += ["#1,Byron,Ada,,#", "#2,Chen,Bo,,#", "#3,Dunn,Cy,,#", "#4,Eze,Di,,#"]
    done = grader("export", out, write(tmp_path, {"book.csv": "\n".join(lines)}) / "book.csv")
    assert done.returncode == 0, done.stderr
    filled = (out / "upload" / "book.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [float(line.split(",")[3]) for line in filled] == [10, 3.3, 6.5, 7]


def open_and_die(folder, statements):
    """Open a store, and be killed just before the database's statement of that number, or halfway through the copy."""
    run, count = Database.run, 0

    def counted(database, *arguments):
        nonlocal count
        count += 1
        if count == statements:
            os.kill(os.getpid(), signal.SIGKILL)
        return run(database, *arguments)

    def half_copied(_, path):
        path.write_bytes(b"SQLite format 3\0 and no more")
        os.kill(os.getpid(), signal.SIGKILL)

    Database.run = counted
    if statements == 0:
        Database.copy_to = half_copied
    Store.open(folder)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_statement_leaves_the_old_format_or_the_new(out, tmp_path):
    released, kills = released_contents(tmp_path), 0
    while contents(out / "gradebook.sqlite") == released:
        process = multiprocessing.get_context("fork").Process(target=open_and_die, args=[out, kills])
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        kills += 1
    assert kills > 30
    with Store.open(out) as store:
        assert decisions(store) == DECISIONS
        assert store.database.value("PRAGMA integrity_check") == "ok"
    assert contents(out / "gradebook.format-1.sqlite") == released
    assert not list(out.glob(".partial*"))
