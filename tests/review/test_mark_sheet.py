"""Marks by hand through a spreadsheet, and how they join the automatic ones."""

import csv
import io
import shutil

import openpyxl
import pytest
from classroom import grader, write
from essays import ADA, BO, CLASS, CY, DI, ON_TIME, as_csv, week_in, work
from hand_marking import add_comment, give

from grader.gradebook import Store
from grader.gradebook.editing import editing
from grader.gradebook.hand_marks import Comment, Decision
from grader.refusal import Refusal
from grader.reporting import Publisher
from grader.review.sheet_marks import take_marks
from grader.review.sheet_rows import mark_sheet


@pytest.fixture
def week(tmp_path, tmp_path_factory):
    return week_in(tmp_path, tmp_path_factory)


@pytest.fixture
def store(week):
    with Store.open(week.out) as store:
        yield store


def filled(text, typed):
    """A sheet's rows, with what a marker typed for some students and questions."""
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    return [list(rows[0]), *(list((row | typed.get((row["student"], row["question"]), {})).values()) for row in rows)]


def take(store, content, name="marks.csv", replace=False):
    return take_marks(store, write(store.folder.parent, {name: content}) / name, replace).marks


def score(store, student, question):
    return store.final_grade(student).result.question(question).score


def test_a_sheet_goes_out_and_comes_back_and_every_report_agrees(week, tmp_path):
    sheet = tmp_path / "marks.csv"
    assert grader("marks", week.out, "--out", sheet, "--all").returncode == 0
    text = sheet.read_text("utf-8")
    assert '''"'=1+1, says Di Eze"''' in text
    typed = {(BO, id): {"mark": mark} for id, mark in (("why", 4.25), ("both", 3), ("code", 2), ("report", 0))}
    typed[BO, "why"]["comment"] = "- Say <b>more</b>."
    typed[BO, "output"] = {"override": -0.5, "reason": "Untidy."}
    sheet.write_text(as_csv(filled(text, typed)), "utf-8")
    assert "marks: 5." in grader("marks", week.out, "--in", sheet).stdout
    assert week.result(BO).items() >= {"score": 6.75, "late_penalty": 4, "pending": 0}.items()
    assert week.question(BO, "both").items() >= {"status": "pass", "score": 5, "pending": 0}.items()
    assert week.question(BO, "why")["messages"] == ["- Say <b>more</b>."]
    assert (week.scores()[BO], week.scores("report")[BO], week.scores("report")[ADA]) == ("6.75", "0", "")
    assert '<td class="sum" data-n="6.75">' in (week.out / "index.html").read_text("utf-8")
    page = week.page(BO)
    assert "<b>6.75</b> of 20</p>" in page and "- Say &lt;b&gt;more" in page and "A person will" not in page
    assert "exists" in grader("marks", week.out, "--out", sheet).stderr


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"student,question,mark\n{ADA},why,3.5\n"),
        ("a.csv", f"\ufeffMarks;;\r\n\r\nSTUDENT;Question; Mark \r\n;;\r\n{ADA.upper()} ;WHY;3,5\r\n{BO};why;\r\n"),
        ("a.txt", f"Question\tStudent\tPoints\nwhy\t{ADA}\t3.50\nwhy\t{ADA}\t3.5\n".encode("utf-16")),
        ("a.xlsx", workbook([["student", "question", "mark"], [ADA, "why", 3.5]])),
    ],
    ids=["clean", "european", "unicode-text", "workbook"],
)
def test_a_sheet_is_read_as_people_save_it(store, name, content):
    assert take(store, content, name) == 1
    assert {student: hand.decision for student, hand in store.marks("why").items()} == {ADA: Decision(3.5)}


@pytest.mark.parametrize(
    ("row", "says"),
    [
        (f"{BO},why,5.5", "from 0 to 5, not 5.5"),
        (f"{BO},why,-1", "from 0 to 5"),
        (f"{BO},both,4", "from 0 to 3"),
        (f"{BO},why,good", "good"),
        (f"{BO},why,nan", "nan"),
        ("Nobody,why,1", "no student 'Nobody'"),
        (f"{BO},Q9,1", "no question 'Q9'"),
        (f"{ADA},why,4", "another mark for why in row 2"),
        (f"{BO},sum,1", "override it"),
        (f"{BO},sum,,1", "needs a reason"),
        (f"{BO},output,,1,Why not", "from -2 to 0"),
        (f"{BO},why,1,2,Both", "Clear one"),
        (f"{BO},why,,,,Good", "but no mark"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_half_applied(store, row, says):
    with pytest.raises(Refusal, match=f"(?s)row 3.*{says}.*No mark was changed"):
        take(store, f"student,question,mark,override,reason,comment\n{ADA},why,3\n{row}\n")
    assert not store.marked_questions()
    assert next(store.rows()).score == 6


def test_typing_over_an_automatic_mark_is_not_lost_in_silence(store):
    sheet = "".join(mark_sheet(store, True))
    with pytest.raises(Refusal, match=r"row 4: `automatic` was 0\. Put that back, and use `override`"):
        take(store, as_csv(filled(sheet, {(CY, "sum"): {"automatic": 4}})))
    assert take(store, as_csv(filled(sheet, {(CY, "both"): {"automatic": "02. Mai", "mark": 1}}))) == 1


def test_an_old_sheet_undoes_nothing(store):
    give(store, ADA, "why", Decision(1, note="Two\nlines"))
    old = "".join(mark_sheet(store, False))
    for student in (ADA, BO, DI):
        give(store, student, "why", Decision(2))
    for mark, news in ((3, 1), (3, 0), (4, 1)):  # One's own sheet may be corrected and read again.
        assert take(store, as_csv(filled(old, {(CY, "why"): {"mark": mark, "marker": "Cy"}}))) == news
    assert [score(store, student, "why") for student in (ADA, BO, CY)] == [2, 2, 4]
    with pytest.raises(Refusal, match="gives Bo Chen_12-7 5 for why, but Ann gave 2"):
        take(store, as_csv(filled(old, {(BO, "why"): {"mark": 5}})))
    assert take(store, as_csv(filled(old, {(BO, "why"): {"mark": 5, "stamp": ""}}))) == 1


@pytest.mark.parametrize(("first", "second"), [("", ""), ("Ann", "Bo")])
def test_a_second_markers_copy_is_refused_with_both_marks(store, first, second):
    sheet = "".join(mark_sheet(store, False))
    ours = as_csv(filled(sheet, {(ADA, "why"): {"mark": 5, "comment": "Good.", "marker": first}}))
    assert take(store, ours) == 1
    with pytest.raises(Refusal, match=r"row 2: This row gives Ada Byron_11-7 1 for why, but .* gave 5 \(“Good.”\)"):
        take(store, as_csv(filled(sheet, {(ADA, "why"): {"mark": 1, "marker": second}})))
    give(store, ADA, "why", Decision(4))
    assert take(store, ours) == 0, "a row that was taken before undoes no later mark"


def test_a_sheet_of_ones_own_replaces_a_mark_only_when_told_to(store):
    give(store, ADA, "why", Decision(4, note="Two\nlines"))
    sheet = f"student,question,mark,comment\n{ADA},why,2,Two lines\n"
    with pytest.raises(Refusal, match=r"2 .* but Ann gave 4 .* Pass --replace"):
        take(store, sheet)
    assert take(store, sheet, replace=True) == 1
    assert store.mark(ADA, "why").decision == Decision(2, note="Two\nlines")
    assert take(store, f"student,question,mark\n{ADA},why,3\n", replace=True) == 1
    assert store.mark(ADA, "why").decision == Decision(3, note="Two\nlines")


def test_a_question_named_like_a_total_keeps_its_rows(week):
    week.edit(('Question("why"', 'Question("median"'))
    write(week.out.parent / "numbered" / "20231234", work())
    assert grader("grade", "demo", "numbered", "--out", "other", cwd=week.out.parent).returncode == 0
    with Store.open(week.out.parent / "other") as store:
        assert take(store, "student,question,mark\n20231234,median,3\n") == 1


@pytest.mark.parametrize(
    ("changes", "earned"), [([-1], 4), ([-4, -3], 0), ([2], 2), ([2, -1], 1), ([4, 4], 5), ([0], 5)]
)
def test_comments_count_down_from_full_marks_or_up_from_none(store, changes, earned):
    ids = tuple(add_comment(store, "why", Comment("Said.", points, 5)) for points in changes)
    give(store, ADA, "why", Decision(comments=ids))
    assert score(store, ADA, "why") == earned
    with pytest.raises(Refusal, match="part of 1 of the marks"), editing(store, "Ann", "test") as editor:
        editor.change_comment("why", ids[0], None)


def test_a_mark_stands_but_is_flagged_when_the_rubric_changes_under_it(week, store):
    give(store, ADA, "both", Decision(1))
    give(store, BO, "code", Decision(1))
    give(store, CY, "sum", Decision(1, override=True, reason="Near."))
    week.edit(
        ('printed("Twice", run).worth(2)', 'manual("Twice", run).worth(2)'), ('Question("code"', 'Question("style"')
    )
    week.edit(('printed("Sum", run)', "check(run)(lambda seen, expected: 1)"))
    week.download(CLASS | {"Di Eze": (ON_TIME, work("todo"))})
    give(store, DI, "why", Decision(2))
    assert "no code any more" in week.grade().done.stdout
    assert [score(store, *each) for each in ((ADA, "both"), (CY, "sum"), (DI, "why"))] == [3, 1, 2]
    attention = week.scores("attention")
    assert "What waits for a person has changed" in attention[ADA]
    assert "The automatic mark has changed" in attention[CY]
    assert "The submission has changed" in attention[DI]
    assert BO in store.marks("code")


def test_a_person_can_make_up_for_a_fault_of_the_grader(week):
    shutil.rmtree(week.out)
    week.edit(('printed("Sum", run)', 'check(run)(lambda seen, expected: 1 / ("Sum: 6" not in seen.stdout))'))
    assert week.grade(status=1).scores()[BO] == ""
    (week.out / "feedback" / f"{ADA}.html").unlink()
    with Store.open(week.out) as store:
        give(store, BO, "sum", Decision(3))
        Publisher(store).catch_up()
    assert (week.scores()[BO], week.scores("attention")[BO]) == ("5", "")
    assert "Not graded" not in week.page(BO) + week.page(ADA)


def test_what_a_question_is_worth_is_not_taken_for_the_mark(store):
    with pytest.raises(Refusal, match="both `points` and `score`"):
        take(store, f"student,question,points,score\n{ADA},why,5,2\n")
    take(store, f"student,question,points,mark\n{ADA},why,5,2\n")
    assert score(store, ADA, "why") == 2


def test_a_note_keeps_the_letters_that_excels_plain_csv_lacks(store):
    note = "Très bien, 很好"
    take(store, as_csv([["student", "question", "mark", "comment"], [ADA, "why", 4, note], [BO, "why", 4, note]]))
    rows = filled("".join(mark_sheet(store, everything=False)), {(BO, "why"): {"mark": 3}})
    assert take(store, as_csv(rows).encode("windows-1252", errors="replace")) == 1
    assert score(store, BO, "why") == 3
    assert [store.mark(student, "why").decision.note for student in (ADA, BO)] == [note, note]
