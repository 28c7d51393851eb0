"""Grading again: what the output folder keeps, and `--only`."""

import shutil

import pytest
from classroom import Graded, course, edited, grader, write
from downloads import blackboard, gradescope

from grader.platforms import Class, Student, read_class
from grader.platforms.resubmissions import with_resubmissions

PUBLIC = """
def made_up():
    return b"1 2"

rubric = Rubric(
    "Sums", Question("A", 10, "Sum", printed("A", Script("main.py"))), data=[Dataset("n.txt", made_up)], late=Late(10)
)
"""
RIGHT = "print('A:', sum(map(int, open('n.txt').read().split())))\n"
ONLY_ON_REAL_DATA = "a, b, c = map(int, open('n.txt').read().split())\nprint('A:', a + b + c)\n"
WRONG = "print('A:', 0)\n"
BOOK = "Last Name,First Name,Username,Section,Sums [Total Pts: 10 Score] |7\n"
BOOK += "Ito,Aya,aya,L1,{}\nOde,Ben,ben,L2,{}\nRoy,Cal,cal,L2,{}\nSy,Dee,dee,L1,{}\n"


def attempt(username, day, code):
    return blackboard(username, username, f"2026-02-{day}-09-00-00", {"main.py": code})


def grade(work, submissions, *args):
    return Graded(work / "out", grader("grade", "demo", submissions, "--out", "out", *args, cwd=work))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    work = tmp_path_factory.mktemp("first")
    course(work, PUBLIC, {"main.py": RIGHT})
    write(work, {"real/n.txt": "4 5 6", "book.csv": BOOK.format(*[""] * 4), "later.csv": "student,days\ncal,1\n"})
    write(work / "in", attempt("aya", 10, ONLY_ON_REAL_DATA) | attempt("ben", 10, WRONG) | attempt("cal", 12, RIGHT))
    options = ("--data", "real", "--roster", "book.csv", "--extensions", "later.csv", "--deadline", "2026-02-10")
    assert grade(work, "in", *options).done.returncode == 0
    return work


@pytest.fixture
def work(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "work")


def scores(graded):
    assert graded.done.returncode == 0, graded.done.stderr
    return {row["student"]: float(row["score"]) for row in graded.rows() if row["score"]}


def test_a_regrade_keeps_the_data_and_export_refuses_what_was_forgotten(work):
    assert scores(grade(work, "in")) == {"aya": 10, "ben": 0, "cal": 9}
    assert scores(grade(work, "in", "--forget")) == {"aya": 0, "ben": 0, "cal": 10}
    refused = grader("export", "out", "book.csv", cwd=work)
    assert (refused.returncode, (work / "out/upload").exists()) == (2, False)
    assert "--allow-stand-in" in refused.stderr
    assert "--ignore-lateness" in refused.stderr
    assert grader("export", "out", "book.csv", "--allow-stand-in", "--ignore-lateness", cwd=work).returncode == 0
    assert (work / "out/upload/book.csv").read_text() == BOOK.format(0, 0, 10, "")


def test_only_the_named_students_change(work):
    write(work / "new", attempt("ben", 13, RIGHT) | attempt("aya", 14, WRONG) | attempt("dee", 11, RIGHT))
    graded = grade(work, "new", "--only", "Ben Ode", "--only", "dee")
    assert scores(graded) == {"aya": 10, "ben": 7, "cal": 9, "dee": 9}
    assert "handed in nothing" not in graded.done.stdout
    assert grader("export", "out", "book.csv", cwd=work).returncode == 0
    assert (work / "out/upload/book.csv").read_text() == BOOK.format(10, 7, 9, 9)


def test_a_regrade_never_goes_back_to_replaced_work_unasked(work):
    write(work / "new", attempt("ben", 10, RIGHT))
    assert scores(grade(work, "new", "--only", "ben"))["ben"] == 10
    refused = grade(work, "in").done
    assert refused.returncode == 2
    assert "has the earlier work of ben" in refused.stderr
    shutil.copytree(work / "in", work / "all")
    write(work / "all", attempt("ben", 10, RIGHT))
    assert scores(grade(work, "all")) == {"aya": 10, "ben": 10, "cal": 9}
    assert grade(work, "in").done.returncode == 2
    assert scores(grade(work, "in", "--only", "ben"))["ben"] == 0
    assert scores(grade(work, "in")) == {"aya": 10, "ben": 0, "cal": 9}


def test_work_that_came_by_email_keeps_its_person_and_waits_for_its_time(work):
    write(work, {"mail/ben/main.py": RIGHT})
    graded = grade(work, "mail", "--only", "ben")
    assert (scores(graded)["ben"], graded.result("ben")["name"]) == (10, "Ben Ode")
    assert "ben handed in at an unknown time" in grader("export", "out", "book.csv", cwd=work).stderr


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["in", "--only", "zed"], "not among these submissions"),
        (["in", "--only", "ben", "--deadline", "2026-02-12"], "changed for cal too"),
        (["in", "--only", "ben", "--forget"], "--data is not as it was"),
        (["mail", "--only", "Ben Ode"], "a folder named `ben`"),
    ],
)
def test_only_is_refused_if_the_class_would_be_graded_in_two_ways(work, args, said):
    write(work, {"mail/Ben Ode/main.py": RIGHT})
    before = (work / "out/grades.csv").read_bytes()
    done = grade(work, *args).done
    assert (done.returncode, (work / "out/grades.csv").read_bytes()) == (2, before)
    assert said in done.stderr


def test_only_is_refused_under_another_rubric(work):
    course(work, edited(PUBLIC, ('"A", 10', '"A", 20')), {"main.py": RIGHT})
    assert "questions have changed" in grade(work, "in", "--only", "ben").done.stderr
    course(
        work, edited(PUBLIC, ('Script("main.py")', 'Script("main.py"), tolerance=Tolerance(0.5)')), {"main.py": RIGHT}
    )
    assert "its solution or its inputs have changed" in grade(work, "in", "--only", "ben").done.stderr


def test_an_id_does_not_depend_on_the_locale(tmp_path):
    course(tmp_path, PUBLIC, {"main.py": RIGHT})
    write(tmp_path, {"in/Søren 李/main.py": RIGHT})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = grader("grade", "demo", "in", "--out", "out", cwd=tmp_path, env=ascii_only)
    assert scores(Graded(tmp_path / "out", done)) == {"Søren 李": 10}


GROUPS = {
    "submission_metadata.yml": gradescope("s1", "2026-02-01 09:00:00 Z", ("A", "a@u", ""), ("B", "b@u", ""))
    + gradescope("s2", "2026-02-01 09:00:00 Z", ("C", "c@u", "")),
    "s1/main.py": "",
    "s2/main.py": "",
}


@pytest.mark.parametrize(
    ("files", "graded"),
    [
        (GROUPS, ["a@u", "b@u"]),
        ({"Red_7_assignsubmission_file/a": "", "Tan_8_assignsubmission_file/a": ""}, ["Red_7_1", "Red_7_2"]),
        ({"A/a": "", "B/a": "", "C/a": ""}, ["A"]),
    ],
)
def test_a_member_brings_those_who_share_the_submission(tmp_path, files, graded):
    rows = "Participant 1,A,a@u,Red,9\nParticipant 2,B,b@u,Red,9\nParticipant 3,C,c@u,Tan,9\n"
    roster = write(tmp_path, {"r.csv": "Identifier,Full name,Email,Group,Maximum grade\n" + rows}) / "r.csv"
    with read_class(write(tmp_path / "in", files), roster) as earlier, read_class(tmp_path / "in") as found:
        students = {id: Student.without_files(id, each.person, each.handed_in) for id, each in earlier.students.items()}
        whole, chosen = with_resubmissions(Class(earlier.platform, students), found, ["a@u"], roster)
    assert (list(chosen), list(whole.students)) == (graded, list(earlier.students))
