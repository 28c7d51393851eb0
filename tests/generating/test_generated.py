"""`Generated`, through the real commands."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from classroom import course, edited, grade, grader
from function_tasks import TASKS
from generated_cases import verdicts
from kits import all_bytes, released

PUBLIC = """
work = Module("w.py")
rubric = Rubric(
    "Lists",
    Question("total", 1, "Total", returns(Calls(work, "total", [[5, 2, 5], [1, 8]]))),
    Question("least", 1, "Least", returns(Calls(work, "least", [[-5, 2, 2], [6, -8]]))),
    Question("steps", 10, "Steps", returns(Calls(work, "steps", [6, 8]), by_case=True)),
    Question("count", 1, "Count down", returns(Calls(work, "count", [3, 4]))),
)
"""
PRIVATE = """
SMALLEST = 1
hidden_cases = {
    "total": Generated(),
    "least": [Generated(), [90417, 90418]],
    "steps": Generated(where=lambda n: n >= SMALLEST),
    "count": Generated(),
}
"""
SOLUTION = """\
def total(xs):
    return sum(xs)
def least(xs):
    best = float("inf")
    for x in xs:
        best = min(best, x)
    return best
def steps(n):
    return n.bit_length() - 1
def count(n):
    for k in range(n, 0, -1):
        print(k)
"""
NEEDS_AN_ITEM = ("sum(xs)", "xs[0] + sum(xs[1:])")
STUDENTS = {
    "right": ('float("inf")', "xs[0]"),
    "from-zero": ('float("inf")', "0"),
    "from-a-thousand": ('float("inf")', "1000"),
    "three-or-two": ("sum(xs)", "xs[0] + xs[1] + sum(xs[2:3])"),
    "at-most-five": ("range(n, 0", "range(min(n, 5), 0"),
    "loops-on-one": ("    return n.bit", "    while n == 1:\n        pass\n    return n.bit"),
    "dies": ("    return sum(xs)", "    if len(xs) == 1:\n        import os; os._exit(3)\n    return sum(xs)"),
    **{f"needs-an-item-{number}": NEEDS_AN_ITEM for number in range(4)},
}


def students(*names):
    return {name: {"w.py": edited(SOLUTION, STUDENTS[name])} for name in names}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    course(folder, PUBLIC.replace('"w.py"', '"w.py", call_seconds=1'), {"w.py": SOLUTION}, private=PRIVATE)
    done = grader("golden", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, " ".join(done.stdout.split())


@pytest.fixture(scope="module")
def graded(made, tmp_path_factory):
    return grade(tmp_path_factory.mktemp("class"), students(*STUDENTS), assignment=made[0] / "reference/demo")


@pytest.fixture
def copied(made, tmp_path):
    return shutil.copytree(made[0], tmp_path / "course")


def change(path, old, new):
    path.write_text(edited(path.read_text("utf-8"), (old, new)), "utf-8")


def test_golden_says_what_it_assumed_and_lists_the_cases(made):
    folder, said = made
    assert "total: 100 generated cases" in said
    assert "xs is a list of 0 to 8 items, each a whole number from 0 to 10." in said
    assert "on which the reference gives NaN or infinity" in said
    listing = (folder / "fixtures/demo/generated/total.txt").read_text("utf-8")
    assert "total([])  returns 0\ntotal([0])  returns 0\n" in listing


def test_the_smallest_failing_input_is_shown(graded):
    assert graded.lost("right") == set() == graded.having("right", "review")
    assert graded.lost("from-zero") == {"least"}
    assert "`least([1])`" in graded.said("from-zero")
    finding = graded.result("from-zero")["questions"][1]["findings"][-1]["finding"]
    assert (finding["case"], finding["outcome"]) == ("least([1])", "returns 0")
    assert "On `count(6)`: Line 1 of the output differs" in graded.said("at-most-five")


def test_an_empty_input_is_shown_with_one_that_is_not(graded):
    assert graded.lost("three-or-two") == {"total"}
    assert re.search(r"`total\(\[\]\)`.*`total\(\[0\]\)`", graded.said("three-or-two"))


def test_a_written_case_beside_them_stays_secret(graded):
    assert graded.lost("from-a-thousand") == {"least"}
    assert "90417" not in graded.page("from-a-thousand")


def test_one_case_that_loops_or_ends_the_process_costs_no_other_work(graded):
    assert graded.lost("dies") == {"total"}
    assert graded.result("dies")["questions"][0]["findings"][0]["finding"]["credit"] == 1
    assert graded.result("loops-on-one")["questions"][2]["score"] == 10 * 7 / 8


def test_a_case_that_many_otherwise_right_students_fail_is_held(graded):
    assert graded.having("needs-an-item-0", "review") == {"total"}
    assert "may lie outside the task" in graded.said("needs-an-item-3")


def test_a_resubmission_is_weighed_with_the_class_and_hold_settles_it(made, copied, tmp_path):
    four = students(*(name for name in STUDENTS if name.startswith("needs")))
    assignment = copied / "reference/demo"
    assert grade(tmp_path, four, assignment=assignment).having("needs-an-item-1", "review") == {"total"}
    alone = grade(tmp_path, {}, "--only", "needs-an-item-1", assignment=assignment)
    assert alone.having("needs-an-item-1", "review") == {"total"}
    change(assignment / "private.py", '"total": Generated()', '"total": Generated(hold=False)')
    assert grade(tmp_path, {}, assignment=assignment).lost("needs-an-item-1") == {"total"}


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("reference/demo/public.py", "[1, 8]", "[1, 9]", "stale"),
        ("reference/demo/solution/w.py", "sum(xs)", "sum(xs) + 1", "stale"),
        ("reference/demo/private.py", "n >= SMALLEST", "n > SMALLEST", "stale"),
        ("reference/demo/private.py", "SMALLEST = 1", "SMALLEST = 2", "stale"),
        ("fixtures/demo/generated/least.json", "]}\n", "", "damaged"),
    ],
)
def test_cases_that_are_not_current_are_refused_and_left_alone(copied, file, old, new, fault):
    change(copied / file, old, new)
    before = all_bytes(copied / "fixtures")
    done = grader("verify", cwd=copied)
    assert (done.returncode, fault in done.stderr, "grader golden demo" in " ".join(done.stderr.split())) == (2, 1, 1)
    assert all_bytes(copied / "fixtures") == before


def test_missing_cases_are_refused_and_come_back_the_same(made, copied, tmp_path):
    shutil.rmtree(copied / "fixtures/demo/generated")
    done = grade(tmp_path, students("right"), assignment=copied / "reference/demo").done
    assert (done.returncode, "missing" in done.stderr) == (2, True)
    assert grader("golden", cwd=copied, env={"PYTHONHASHSEED": "77"}).returncode == 0
    assert all_bytes(copied / "fixtures/demo/generated") == all_bytes(made[0] / "fixtures/demo/generated")


def test_other_points_or_line_endings_change_nothing_and_hypothesis_is_not_loaded(copied):
    change(copied / "reference/demo/public.py", '"steps", 10', '"steps", 7')
    for path in (*copied.rglob("*.py"), *copied.rglob("*.json")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    code = "import sys, grader.rubric as r; r.load_assignment('demo'); assert 'hypothesis' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=copied, check=True)


def test_a_kit_has_no_generated_case_and_the_autograder_has_them_all(copied):
    kit = all_bytes(released(copied))
    own = {name: data for name, data in kit.items() if "/engine/" not in name}
    assert not [name for name, data in own.items() if "generated" in name or b"-generated" in data]
    assert grader("release", "demo", "--gradescope", cwd=copied).returncode == 0
    with zipfile.ZipFile(copied / "autograders/demo.zip") as archive:
        stored = next(name for name in archive.namelist() if name.endswith("generated/total.json"))
        assert len(json.loads(archive.read(stored))["cases"]) == 100


def test_a_strategy_draws_the_cases(tmp_path):
    public = "rubric = Rubric('a', Question('Q', 1, 'Pad', returns(Calls(Module('w.py'), 'pad', [('7', 3)]))))"
    private = """
    from hypothesis import strategies as st
    hidden_cases = {"pad": Generated(st.tuples(st.text("12", max_size=6), st.integers(0, 5)), lambda text, n: text)}
    """
    assignment = course(tmp_path, public, {"w.py": "def pad(text, n): return text.zfill(n)"}, private=private)
    assert grader("golden", cwd=tmp_path).returncode == 0
    assert not (tmp_path / ".hypothesis").exists()
    works = {
        "right": "def pad(text, n): return '0' * (n - len(text)) + text[0] + text[1:]",
        "cuts": "def pad(text, n): return ('0' * n + text)[-n:]",
    }
    graded = grade(tmp_path, {name: {"w.py": code} for name, code in works.items()}, assignment=assignment)
    assert (graded.statuses("right"), graded.statuses("cuts")) == ({"Q": "pass"}, {"Q": "fail"})


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("Generated", "with its brackets"),
        ("Generated(lambda xs: xs)", "written where="),
        ("Generated(where=lambda a, b: True)", "`where` fails"),
        ("Generated(where=lambda xs: False)", "no case could be made"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_place(tmp_path, entry, says):
    course(tmp_path, PUBLIC, {"w.py": SOLUTION}, private=f"hidden_cases = {{'total': {entry}}}")
    done = grader("golden", cwd=tmp_path)
    assert done.returncode == 2
    assert says in " ".join(done.stderr.split()) and "private.py:2" in done.stderr.replace("\n", "")


def test_they_catch_what_a_careful_suite_catches_and_fail_no_right_solution(tmp_path):
    tasks = [task for task in TASKS if task.name in ("second_largest", "merge", "top_students", "median_of_odd")]
    found = verdicts(tmp_path, tasks, with_mutants=False)
    assert sum(each.fails_written for each in found) >= 20
    assert [each for each in found if each.fails_generated == each.is_right] == []


@pytest.mark.parametrize("answer", ["round(bill * percent / 100, 2)", "f'${bill * percent / 100:.2f}'"])
def test_no_case_hangs_on_how_a_half_is_rounded(tmp_path, answer):
    calls = "Calls(Module('w.py'), 'tip', [(20.0, 15), (101.5, 20)])"
    public = f"rubric = Rubric('Tips', Question('tip', 1, 'Tip', returns({calls})))"
    solution = f"def tip(bill, percent):\n    return {answer}\n"
    assignment = course(tmp_path, public, {"w.py": solution}, private="hidden_cases = {'tip': Generated()}")
    assert "lies halfway" in " ".join(grader("golden", cwd=tmp_path).stdout.split())
    work = {
        "share-first": {"w.py": edited(solution, ("percent / 100", "(percent / 100)"))},
        "whole-bills": {"w.py": edited(solution, ("bill *", "int(bill) *"))},
    }
    graded = grade(tmp_path, work, assignment=assignment)
    assert [graded.statuses(name)["tip"] for name in work] == ["pass", "fail"]
