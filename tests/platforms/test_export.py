"""From each platform's download to its filled gradebook."""

import io
import json
import shutil
import zipfile

import pypdf
import pytest
from classroom import Graded, course, edited, grader, write
from downloads import blackboard, gradescope, zipped

from grader.commands.export import ExportOptions, export
from grader.platforms import Person
from grader.platforms.gradebooks import read_gradebook
from grader.platforms.matching import match
from grader.refusal import Refusal

PUBLIC = """
run = Script("main.py")
rubric = Rubric(
    "Lab 1",
    Question("A", 6, "First", printed("A", run)),
    Question("B", 4, "Second", printed("B", run)),
    late=Late(20),
)
"""
RIGHT = "print('A:', 1.5)\nprint('B:', 2.5)\n"
WRONG = RIGHT.replace("2.5", "7.5")
DEADLINE = ("--deadline", "2025-03-07 14:00", "--timezone", "America/Toronto")

# Two students are called Wei Li. The first is wrong and on time, the second right and a day late. Bo is absent.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 10 (40),Lab 1 (41),Current Score\r
    Points Possible,,,,,10.00,10.00,(read only)\r
"Li, Wei",12,0002,wli2,A,8.50,{1},85.00\r
"Li, Wei",11,0001,wli1,A,7.25,{0},72.50\r
"Ng, Bo",13,0003,bo,B,9.00,3.00,90.00\r
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)"
"Participant 12","Wei Li",w2@u.example,"Submitted for grading - Extension granted until: Saturday, 8 March 2025, \
2:00 PM",{1},10.00,Yes,"Saturday, 8 March 2025, 2:01 PM",-
"Participant 11","Wei Li",w1@u.example,"Submitted for grading",{0},10.00,Yes,"Friday, 7 March 2025, 2:00 PM",-
"Participant 13","Bo Ng",bo@u.example,"No submission",3.00,10.00,Yes,-,-
"""
MOODLE = """\
"First name",Surname,"ID number","Email address","Assignment: Lab 1 (Real)","Course total (Real)"
Wei,Li,,w2@u.example,{1},-
Wei,Li,,W1@u.example,{0},-
Bo,Ng,,bo@u.example,-,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 10 Score] |1"\t"Week 1 [Total Pts: 10 Score] |2"
"Li"\t"Wei"\t"wli2"\t""\t"{1}"
"Li"\t"Wei"\t"wli1"\t""\t"{0}"
"Ng"\t"Bo"\t"bo"\t"3.00"\t"3.00"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#0002,#wli2,Li,Wei,{1},#
#0001,#wli1,Li,Wei,{0},#
#0003,#bo,Ng,Bo,3,#
"""


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"), PUBLIC, {"main.py": RIGHT})


def graded(work, assignment, download, *args, **files):
    write(work, {"download.zip": zipped(download), **files})
    options = [each for name in files for each in (f"--{name}", name)]
    done = grader("grade", assignment, "download.zip", "--out", "out", *args, *options, cwd=work)
    assert done.returncode == 0, done.stderr
    return Graded(work / "out", done)


def exported(work, gradebook, *args, encoding="utf-8"):
    write(work, {"book.csv": gradebook.encode(encoding)})
    done = grader("export", "out", "book.csv", *args, cwd=work)
    assert done.returncode == 0, done.stderr
    return (work / "out/upload/book.csv").read_bytes().decode(encoding)


def feedback(work):
    with zipfile.ZipFile(work / "out/upload/feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def attempt(work, gradebook, **choices):
    """The command's own function, which spares each case the start of a process."""
    options = ExportOptions(**{"ignore_lateness": True} | choices)
    export(work / "out", write(work, {"book.csv": gradebook}) / "book.csv", None, options)
    return (work / "out/upload/book.csv").read_bytes().decode()


CANVAS_DOWNLOAD = {"liwei_11_901_main.py": WRONG, "liwei_LATE_12_902_main-2.py": RIGHT}


@pytest.fixture(scope="module")
def canvas_class(tmp_path_factory, assignment):
    return graded(tmp_path_factory.mktemp("canvas"), assignment, CANVAS_DOWNLOAD, *DEADLINE)


@pytest.fixture
def work(canvas_class, tmp_path):
    shutil.copytree(canvas_class.out, tmp_path / "out")
    return tmp_path


def test_canvas(canvas_class, work, assignment):
    assert "This download has no times" in canvas_class.done.stdout
    assert canvas_class.result("liwei_11")["late_days"] is None
    refused = grader("export", "out", write(work, {"book.csv": CANVAS.format("", "")}) / "book.csv", cwd=work)
    assert (refused.returncode, (work / "out/upload").exists()) == (2, False)
    assert "liwei_12 is marked late, by an unknown amount" in refused.stderr
    graded(work, assignment, CANVAS_DOWNLOAD, *DEADLINE, extensions="ID,days late\n12,1\n")
    assert exported(work, CANVAS.format("", "")) == CANVAS.format(6, 8)
    texts = feedback(work)
    assert "\n6 of 10\n" in texts.pop("liwei_11_901_feedback.txt")
    assert "is 10 before the penalty and 8 after it" in texts.pop("liwei_12_902_feedback.txt")
    assert not texts


def test_moodle(tmp_path, assignment):
    download = {"Wei Li_11_assignsubmission_file/main.py": WRONG, "Wei Li_12_assignsubmission_file/main.py": RIGHT}
    found = graded(tmp_path, assignment, download, *DEADLINE, roster=WORKSHEET.format("", ""))
    assert "Bo Ng" in found.done.stdout
    assert "Your extended deadline was Sat 8 Mar 2025 14:00 EST" in found.page("Wei Li_12")
    assert exported(tmp_path, WORKSHEET.format("", "")) == WORKSHEET.format(6, 8)
    pages = {f"Wei Li_{n}_assignsubmission_file_/feedback.html": found.page(f"Wei Li_{n}") for n in (11, 12)}
    assert feedback(tmp_path) == pages
    assert attempt(tmp_path, MOODLE.format("-", "-")) == MOODLE.format(6, 8)
    with pytest.raises(Refusal, match="Wei Li_11 has a grade that is locked"):
        attempt(tmp_path, WORKSHEET.format("", "").replace("Yes", "No"))
    with pytest.raises(Refusal, match="1 of 2:\n  Wei Li_11 handed in again on Sun 9 Mar 2025 14:00"):
        attempt(tmp_path, WORKSHEET.format("", "").replace("Friday, 7 March", "Sunday, 9 March"))
    # The worksheet of another assignment has the same names, and other ids.
    with pytest.raises(Refusal, match="Wei Li_11 is in no row"):
        attempt(tmp_path, WORKSHEET.format("", "").replace("Participant 1", "Participant 2"))


def test_blackboard(tmp_path, assignment):
    download = blackboard("wli1", "Wei Li", "2025-03-07-14-00-59", {"main.py": WRONG})
    download |= blackboard("wli2", "Wei Li", "2025-03-06-09-00-00", {"main.py": WRONG})
    download |= blackboard("wli2", "Wei Li", "2025-03-07-14-01-00", {"main.py": RIGHT})
    found = graded(tmp_path, assignment, download | {"whose.py": RIGHT}, *DEADLINE)
    assert "whose.py" in found.done.stdout
    assert [found.result(id)["late_days"] for id in ("wli1", "wli2")] == [0, 1]
    waiting = BLACKBOARD.format("Needs Grading", "Needs Grading")
    assert exported(tmp_path, waiting, encoding="utf-16") == BLACKBOARD.format(6, 8)
    with pytest.raises(Refusal, match=r"wli2 already has 9\.50"):
        attempt(tmp_path, BLACKBOARD.format("", "Needs Grading(9.50)"))


def test_brightspace(tmp_path, assignment):
    download = {
        "11-7 - Wei Li - Mar 7, 2025 105 PM/main.py": WRONG,
        "12-7 - Wei Li - Mar 8, 2025 105 PM/main.py": RIGHT,
    }
    graded(tmp_path, assignment, download, *DEADLINE)
    empty, first, second = BRIGHTSPACE.format("", ""), "Wei Li_11-7=wli1", "Wei Li_12-7=0002"
    with pytest.raises(Refusal, match=r"Wei Li_11-7 could be Wei Li \(wli2\) in row 2, Wei Li \(wli1\) in row 3"):
        attempt(tmp_path, empty)
    # One of the two has left the course, and nothing says which.
    with pytest.raises(Refusal, match="Wei Li_12-7 is one of several who could be"):
        attempt(tmp_path, edited(empty, ("#0002,#wli2,Li,Wei,,#\n", "")))
    with pytest.raises(Refusal, match="Wei Li_11-7 is one of several"):
        attempt(tmp_path, empty, matches=[first, "Wei Li_12-7=wli1"])
    assert exported(tmp_path, empty, "--match", first, "--match", second) == BRIGHTSPACE.format(6, 8)


def test_gradescope_and_work_that_waits_for_a_person(tmp_path, assignment):
    metadata = gradescope("submission_1", "2025-03-07 19:00:00.5 Z", ("Wei Li", "w1@u.example", "0001"))
    metadata += gradescope("submission_2", "2025-03-07 19:01:00.5 Z", ("Wei Li", "w2@u.example", "0002"))
    files = {"submission_metadata.yml": metadata, "submission_1/main.py": WRONG, "submission_2/main.rar": "Rar!"}
    graded(tmp_path, assignment, {f"assignment_5_export/{name}": text for name, text in files.items()}, *DEADLINE)
    with pytest.raises(Refusal, match=r"w2@u\.example has points pending: 10"):
        attempt(tmp_path, CANVAS.format("", "5"))
    assert attempt(tmp_path, CANVAS.format("", "5"), partial=True) == CANVAS.format(6, 5)
    write(tmp_path, {"marks.csv": "student,question,mark,reason\nw2@u.example,A,6,Read\nw2@u.example,B,4,Read\n"})
    assert grader("marks", "out", "--in", "marks.csv", cwd=tmp_path).returncode == 0
    assert exported(tmp_path, CANVAS.format("", "")) == CANVAS.format(6, 8)


def test_errors_and_stale_marks_are_refused_but_work_past_all_marks_needs_no_marker(tmp_path):
    faulty = "@check(run)\ndef second(seen):\n    return 1 / ('7.5' not in seen.stdout)\nrubric ="
    public = edited(PUBLIC, ("rubric =", faulty), ('printed("B", run)', "second"))
    assignment = course(tmp_path, public, {"main.py": RIGHT})
    download = blackboard("wli1", "Wei Li", "2025-03-07-09-00-00", {"main.py": WRONG})
    download |= blackboard("wli2", "Wei Li", "2025-03-20-09-00-00", {"main.rar": "Rar!"})
    for unopened in ("first.rar", "second.rar"):
        write(tmp_path / "in", download | blackboard("bo", "Bo Ng", "2025-03-07-09-00-00", {unopened: "Rar!"}))
        assert grader("grade", assignment, "in", "--out", "out", *DEADLINE, cwd=tmp_path).returncode == 1
        if unopened == "first.rar":
            write(tmp_path, {"marks.csv": "student,question,mark,reason\nbo,A,6,Read\nbo,B,4,Read\n"})
            assert grader("marks", "out", "--in", "marks.csv", cwd=tmp_path).returncode == 0
            shutil.rmtree(tmp_path / "in")
    with pytest.raises(Refusal, match=r"2 of 3:\n  bo is flagged: .*\n  wli1 has an error"):
        attempt(tmp_path, BLACKBOARD.format("5", ""), replace=True)
    assert attempt(tmp_path, BLACKBOARD.format("5", ""), replace=True, partial=True) == BLACKBOARD.format(5, 0)


def test_a_mistyped_number_does_not_give_a_classmate_the_mark(tmp_path):
    gradebook = read_gradebook(write(tmp_path, {"book.csv": CANVAS}) / "book.csv")
    people = {name: Person("gradescope", name, email="x@u.example", number="3") for name in ("Ada Wu", "Bo Ng")}
    assert list(match(people, gradebook.rows).found) == ["Bo Ng"]


def test_export_says_when_the_late_policy_was_never_applied(work, assignment, capsys):
    graded(work, assignment, CANVAS_DOWNLOAD, "--forget")
    attempt(work, CANVAS.format("", ""))
    assert "No --deadline was given" in capsys.readouterr().out


def test_a_group_gets_a_page_only_if_it_says_nothing_of_one_member_alone(tmp_path, assignment):
    worksheet = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission)\n"
    for key, group in enumerate(["R&D: 1", "R&D: 1", "Ned's", "Ned's"], 1):
        worksheet += f"Participant {key},Name{key},{group},{{}},10,2025-03-08 09:00\n"
    download = {"RD 1_5_assignsubmission_file/main.py": RIGHT, "Neds_6_assignsubmission_file/main.py": RIGHT}
    empty = worksheet.format(*[""] * 4)
    graded(tmp_path, assignment, download, roster=empty)
    with pytest.raises(Refusal, match="with --deadline, or pass --ignore-lateness"):
        attempt(tmp_path, empty, ignore_lateness=False)
    graded(tmp_path, assignment, download, *DEADLINE, extensions="student,days\nName4,1\n")
    assert attempt(tmp_path, empty) == worksheet.format(8, 8, 8, 10)
    assert list(feedback(tmp_path)) == ["RD 1_5_assignsubmission_file_/feedback.html"]


def test_canvas_gets_feedback_that_opens_under_the_name_of_the_upload(tmp_path, assignment):
    download = {
        "a_1_101_main.py": WRONG,
        "b_2_102_cover.pdf": "",
        "b_2_103_main.py": WRONG,
        "b_2_104_more-1.ZIP": zipped({"notes.txt": ""}),
        "c_3_105_main.py": WRONG,
        "c_3_106_linked.ipynb": "{}",
    }
    found = graded(tmp_path, assignment, download)
    assert grader("export", "out", cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "out/upload/feedback.zip") as archive:
        assert archive.namelist() == ["a_1_101_feedback.txt", "b_2_104_feedback.zip", "c_3_106_feedback.ipynb"]
        text, inner, notebook = map(archive.read, archive.namelist())
    assert "B Second Not right 0 / 4" in text.decode()
    assert "B: 7.5" in text.decode()
    assert b"<" not in text
    assert zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html").decode() == found.page("b_2")
    assert "6 of 10" in json.loads(notebook)["cells"][0]["source"]


def test_canvas_gets_a_pdf_for_an_upload_that_is_only_a_pdf(tmp_path, assignment):
    graded(tmp_path, assignment, {"a_1_101_main.py": WRONG, "zoë_2_102_Übung.pdf": ""})
    assert grader("export", "out", cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "out/upload/feedback.zip") as archive:
        pdf = pypdf.PdfReader(io.BytesIO(archive.read("zoë_2_102_feedback.pdf")))
    assert "The files are: Übung.pdf" in pdf.pages[0].extract_text()


def test_an_existing_grade_is_changed_only_on_request_and_an_excuse_never(work):
    with pytest.raises(Refusal, match=r"liwei_11 already has 5\.00 in row 4, and would get 6"):
        attempt(work, CANVAS.format("5.00", ""))
    assert attempt(work, CANVAS.format("6.00", "")) == CANVAS.format("6.00", 10)
    assert attempt(work, CANVAS.format("5.00", "EX"), replace=True) == CANVAS.format(6, "EX")
    assert list(feedback(work)) == ["liwei_11_901_feedback.txt"]


def test_another_maximum_needs_the_instructors_choice(work):
    small = edited(CANVAS, ("10.00,(", "7.5,("))
    with pytest.raises(Refusal, match=r"--out-of 7\.5 to scale the marks, or --out-of 10"):
        attempt(work, small.format("", ""))
    with pytest.raises(Refusal, match="liwei_12 has 10, which is above"):
        attempt(work, small.format("", ""), out_of=10)
    german = small.replace(",", ";").replace(".", ",")
    assert attempt(work, german.format("", ""), out_of=7.5) == german.format("4,5", "7,5")


@pytest.mark.parametrize(
    ("gradebook", "choices", "said"),
    [
        (CANVAS.replace("Lab 1 ", "Lab 2 "), {}, r"--column one of: `Lab 10 \(40\)`, `Lab 2 \(41\)`\."),
        (CANVAS, {"column": "Current Score"}, "has no column `Current Score`"),
        (CANVAS, {"column": "lab 10"}, "already has"),
        (CANVAS, {"matches": ["liwei_11=Wei Li"]}, "2 rows"),
        (CANVAS, {"matches": ["nobody=bo"]}, "STUDENT=ID"),
        (CANVAS.replace(",12,", ",14,"), {}, "liwei_12 is in no row"),
        (BLACKBOARD.replace("10 Score] |2", "10 Letter] |2"), {}, "does not hold points"),
        ("Name,Mark\nWei Li,\n", {}, "is not a gradebook from"),
    ],
    ids=range(8),
)
def test_a_refusal_writes_nothing(work, gradebook, choices, said):
    with pytest.raises(Refusal, match=said):
        attempt(work, gradebook.format("", ""), **choices)
    assert not (work / "out/upload").exists()


def test_a_full_disk_leaves_the_last_export_whole(work, monkeypatch):
    attempt(work, CANVAS.format("", ""))
    before = {path: path.read_bytes() for path in (work / "out/upload").iterdir()}

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", full)
    with pytest.raises(OSError, match="No space"):
        attempt(work, CANVAS.format("EX", ""))
    assert {path: path.read_bytes() for path in (work / "out/upload").iterdir()} == before
