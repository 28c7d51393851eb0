"""`grader grade` as a whole: its arguments, its output folder, and what it does when it fails."""

import os
import pty
import re
import subprocess
import sys

from classroom import HW5, ROOT, SAMPLES, course, grade, grader, hw5, write

FRAGILE = """
import os
@check(Script("main.py"))
def fragile(seen, expected):
    assert not (os.environ.get("BROKEN") and "ada" in seen.stdout), "the check broke"
    return 1
rubric = Rubric("Fragile", Question("A", 7, "A", fragile))
"""


def reports_in(out):
    return {
        path.relative_to(out): path.read_bytes()
        for path in out.rglob("*.*")
        if path.suffix in (".html", ".json", ".csv")
    }


def test_an_error_never_replaces_a_grade(tmp_path):
    assignment = course(tmp_path, FRAGILE, {"main.py": "print()"})
    students = {name: {"main.py": f"print({name!r})"} for name in ("ada", "bob")}
    first = grade(tmp_path, students, assignment=assignment)
    result, page = first.result("ada"), first.page("ada")
    second = grade(tmp_path, {}, assignment=assignment, env={"BROKEN": "1"})
    assert (first.done.returncode, second.done.returncode) == (0, 1)
    assert (second.result("ada"), second.page("ada")) == (result, page)
    assert [(row["score"], "the check broke" in row["attention"]) for row in second.rows()] == [
        ("7", True),
        ("7", False),
    ]
    assert "earlier grade" in second.done.stdout


def test_a_machine_that_cannot_run_anything_grades_nobody(tmp_path):
    def no_forks():
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(28), "landlock_restrict_self")
        rules.load()

    graded = grade(tmp_path, {"ada": hw5()}, preexec_fn=no_forks)
    assert graded.done.returncode == 2
    assert "The sandbox did not start" in graded.done.stderr
    assert not list(graded.out.glob("results/*"))


def test_the_same_files_with_any_number_of_jobs(tmp_path):
    for jobs in (1, 5):
        assert grader("grade", "cs540_hw5", SAMPLES, "--out", tmp_path / str(jobs), "--jobs", jobs).returncode == 0
    one, five = (reports_in(out) for out in (tmp_path / "1", tmp_path / "5"))
    assert one == five
    assert len(one) == 2 * 12 + 2


def test_the_result_keeps_to_the_contract(tmp_path):
    result = grade(tmp_path, {"ada": hw5(("* 2021", "* 2022"), ("    Y = days", "    print('x'); Y = days"))}).result(
        "ada"
    )
    head = {"format": 1, "assignment": "cs540_hw5", "student": "ada", "score": 77, "max_score": 100, "pending": 10}
    assert result.items() >= {**head, "late_days": None, "mistakes": ["predicts-2022", "debugging-output"]}.items()
    marks = {
        each["id"]: [each[key] for key in ("status", "score", "max_score", "pending")] for each in result["questions"]
    }
    assert [marks[id] for id in ("Q4", "Q5b", "output")] == [["fail", 0, 8, 0], ["review", 0, 5, 5], ["fail", -5, 0, 0]]


def test_wrong_arguments_are_explained(tmp_path):
    one = write(tmp_path / "one", hw5())
    (tmp_path / "empty").mkdir()
    other = course(tmp_path, FRAGILE, {"main.py": "print()"}, name="other")
    assert grader("grade", other, one, "--out", tmp_path / "used").returncode == 0
    for args, says in [
        (("cs540_hw6", SAMPLES), "cs540_hw5"),
        ((HW5, one), "one student's work"),
        ((HW5, one / "hw5.py"), "not a folder"),
        ((HW5, tmp_path / "empty"), "is empty"),
        ((HW5, SAMPLES, "--out", tmp_path / "used"), "results of other"),
    ]:
        done = grader("grade", *args)
        assert (done.returncode, says in done.stderr) == (2, True), done.stderr


def test_an_output_folder_among_the_submissions_is_no_student(tmp_path):
    write(tmp_path / "ada", hw5())
    for _ in range(2):
        assert "1 of 1 graded" in grader("grade", HW5, ".", cwd=tmp_path).stdout


def test_a_terminal_shows_progress_and_where_the_reports_are(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-P", "-m", "grader", "grade", HW5, SAMPLES, "--out", tmp_path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:
            summary = process.stdout.read().decode()
    assert re.search(rb"Grading.*12/12", shown)
    assert str(tmp_path / "index.html") in summary


def test_help_loads_no_heavy_library():
    code = "import sys, grader.cli; print({'numpy', 'jinja2', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_the_engine_names_no_assignment():
    names = [path.name.split("_")[0] for path in (ROOT / "reference").iterdir()]
    for path in [
        *(ROOT / "grader").rglob("*.py"),
        *(path for kind in ("html", "css", "js") for path in ROOT.glob(f"reports/**/*.{kind}")),
    ]:
        assert not re.search("|".join([*names, "hw5", "mendota"]), path.read_text("utf-8"), re.I), path
