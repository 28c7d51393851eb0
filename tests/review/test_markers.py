"""Several markers: their shares, their sheets, and the history of what they did."""

import csv
import re

import pytest
from classroom import grader, write
from essays import as_csv, work
from hand_marking import add_comment, give
from seminar import GROUP, OWN

from grader.gradebook.editing import editing
from grader.gradebook.hand_marks import Comment, Decision
from grader.refusal import Refusal
from grader.review.markers import share_work


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def owners(store, shares):
    return {
        (row.student, cell.id): shares.owner(row, cell.id) for row in store.rows() for cell in row.cells if cell.waits
    }


@pytest.mark.parametrize(
    ("markers", "by", "counts"),
    [
        ("Ann,Bo,Cy", None, [24, 20, 20]),
        ("Ann, Bo", "question", [32, 32]),
        ("Ann,Bo", "section", [48, 16]),
        ("Ann=why,Bo", None, [16, 48]),
        ("Ann=L2,Bo=L1", None, [16, 48]),
    ],
)
def test_the_work_is_shared(store, markers, by, counts):
    shares = share_work(store, markers, by)
    assert [list(owners(store, shares).values()).count(marker) for marker in shares.markers] == counts


@pytest.mark.parametrize(
    ("markers", "by", "says"),
    [
        (" , ", None, "names with commas"),
        ("Ann,ann", None, "twice"),
        ("Ann/Bo", None, "cannot be a marker's name"),
        ("Ann=L3,Bo", None, "no section 'L3'. The sections are L1, L2"),
        ("Ann=why,Bo=why", None, "to both"),
        ("Ann=why,Bo", "evenly", "cannot be `evenly`"),
    ],
)
def test_shares_that_make_no_sense_are_refused(store, markers, by, says):
    with pytest.raises(Refusal, match=says):
        share_work(store, markers, by)
    assert store.shares() is None


def test_a_share_that_is_given_by_name_can_shrink(store):
    share_work(store, "Ann=why+code,Bo", None)
    assert share_work(store, "Ann=why,Bo", None).owners["code"] == "Bo"


def test_a_late_submission_and_a_restart_move_nobodys_work(seminar, store):
    before = owners(store, share_work(store, "Ann,Bo", None))
    give(store, "g01", "code", Decision(1))
    write(seminar.out.parent / "class" / "a-late-one", work("Late."))
    seminar.grade()
    after = owners(store, share_work(store, "Bo,Ann", None))
    assert after.items() >= before.items() - {(("g01", "code"), "Ann")} and ("a-late-one", "why") in after


def test_each_marker_fills_in_a_sheet_and_the_class_page_shows_the_harsh_one(seminar, tmp_path, browser):
    done = grader("marks", seminar.out, "--out", tmp_path / "m.csv", "--markers", "Ann,Bo", "--share", "section")
    assert "m-Bo.csv: L2; answers left: 16" in done.stdout
    for marker, students, mark in (("Ann", GROUP, 4), ("Bo", OWN, 3), ("Bo", OWN, 1.5)):  # Bo corrects his sheet.
        rows = rows_of(sheet := tmp_path / f"m-{marker}.csv")
        assert {row["student"] for row in rows} == set(students)
        rows = [row | {"mark": mark} if row["question"] == "why" else row for row in rows]
        sheet.write_text(as_csv([list(rows[0]), *(row.values() for row in rows)]), "utf-8")
        assert f"Students changed: {len(students)}." in grader("marks", seminar.out, "--in", sheet).stdout
    page = browser.new_page()
    page.goto((seminar.out / "index.html").as_uri())
    table = [" ".join(row.split()) for row in page.locator("#markers tr").all_inner_texts()]
    page.close()
    assert table[:2] == ["Question Ann Bo", "why mean 4 (+2.5) 12 of 12 marked mean 1.5 (−2.5) 4 of 4 marked"]
    assert table[-1] == "All 12 of 48 marked 4 of 16 marked"


def test_the_history_is_written_out_and_undoes_and_restores(seminar, store, tmp_path):
    vague = add_comment(store, "why", Comment("Vague.", -1, 5))
    first = give(store, "wu", "why", Decision(comments=(vague,), note="=1+1"))
    with editing(store, "Bo", "test") as editor:
        editor.change_comment("why", vague, Comment("Very vague.", -2, 5))
    last = give(store, "wu", "why", Decision(1), marker="Cy")
    with editing(store, "Bo", "test") as editor:
        editor.change_comment("why", vague, None)

    assert grader("marks", seminar.out, "--history", tmp_path / "history.csv").returncode == 0
    rows = [row for row in rows_of(tmp_path / "history.csv") if row["student"] == "wu"]
    assert [(row["marker"], row["old score"], row["new score"], row["became"]) for row in rows] == [
        ("Ann", "", "4", "“Vague.” (−1); “=1+1”"),
        ("Bo", "4", "3", "“Very vague.” (−2); “=1+1”"),
        ("Cy", "3", "1", "1 of 5"),
    ]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d.*", rows[0]["time"])

    assert "Cy has changed" in grader("marks", seminar.out, "--undo", first).stderr
    assert "Students changed: 1." in grader("marks", seminar.out, "--undo", last).stdout
    assert seminar.points() == {"wu": 3}, "the deleted comment comes back with the mark that had it"
    assert grader("marks", seminar.out, "--restore", first).returncode == 0
    assert seminar.points() == {"wu": 4} and "Vague." in seminar.page("wu")
    assert "no action 99" in grader("marks", seminar.out, "--restore", 99).stderr
