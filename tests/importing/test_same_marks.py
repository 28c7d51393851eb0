"""Work on the handouts that nbgrader and otter write gets their marks, except where theirs are wrong."""

import json

import other_tools
import pytest
from classroom import grade, grader, write
from other_tools import code, filled_in, notebook, question, raw, role, text, without_metadata


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    return other_tools.install(tmp_path_factory.mktemp("tools") / "env")


def imported(source, folder):
    done = grader("import", source, "--name", "lab", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "reference/lab"


def graded_class(folder, assignment, students):
    graded = grade(folder, {name: {"lab.ipynb": work} for name, work in students.items()}, assignment=assignment)
    assert graded.done.returncode == 0, graded.done.stdout + graded.done.stderr
    return graded


def scores(graded, student):
    return {each["id"]: each["score"] for each in graded.result(student)["questions"]}


CUBES = "def cubes(n):\n    return [k**3 for k in range(1, n + 1)]"
TOTAL = "def total(n):\n    return sum(cubes(n))"
SOURCE = notebook(
    text("# Cubes"),
    code("import numpy as np\nreadings = np.loadtxt('readings.txt')", nbgrader=role("given")),
    code(
        "def cubes(n):\n    ### BEGIN SOLUTION\n    return [k**3 for k in range(1, n + 1)]\n    ### END SOLUTION",
        nbgrader=role("cubes", solution=True),
    ),
    code(
        "import math\nsmall = [1, 8]\nassert cubes(2) == small\n"
        "### BEGIN HIDDEN TESTS\nassert cubes(11)[-1] == 1331\n### END HIDDEN TESTS",
        nbgrader=role("values", 2),
    ),
    code(TOTAL, nbgrader=role("total", solution=True)),
    code("assert total(2) == sum(small)", nbgrader=role("sums", 1)),
    code(
        "kept = cubes\ndel cubes\ntry:\n    total(1)\nexcept NameError:\n    pass\nelse:\n"
        "    raise AssertionError('total does not use cubes')\nfinally:\n    cubes = kept",
        nbgrader=role("reuses", 0.5),
    ),
    text("## The mean"),
    code("answer = readings.mean()", nbgrader=role("mean", solution=True)),
    code("assert np.isclose(answer, 4)", nbgrader=role("is-mean", 1)),
    text("## The root of the largest"),
    code("answer = math.sqrt(readings.max())", nbgrader=role("root", solution=True)),
    code("### BEGIN HIDDEN TESTS\nassert answer == 3\n### END HIDDEN TESTS", nbgrader=role("is-root", 1.5)),
    text("## Why"),
    text("One large reading drags the mean.", nbgrader=role("why", 2, solution=True)),
)
STUB = "YOUR CODE HERE"
RIGHT = {
    (STUB, 0): CUBES,
    (STUB, 1): TOTAL,
    (STUB, 2): "answer = sum(readings) / 3",
    (STUB, 3): "answer = math.sqrt(max(readings))",
    "YOUR ANSWER HERE": "Outliers pull it.",
}
ALL = {"values": 2, "sums": 1, "reuses": 0.5, "is-mean": 1, "is-root": 1.5, "why": 0}
# For each student: the changes to the handout, the questions lost here, and those lost in nbgrader if they differ.
FOR_NBGRADER = {
    "right": (RIGHT, "", None),
    "blank": ({}, "values sums is-mean is-root", None),
    "memorised": (RIGHT | {(STUB, 0): "def cubes(n):\n    return [1, 8][:n]"}, "values", None),
    "no-reuse": (RIGHT | {(STUB, 1): "def total(n):\n    return (n * (n + 1) // 2) ** 2"}, "reuses", None),
    "edits-test": (RIGHT | {(STUB, 2): "answer = 2", "isclose": "answer = 4"}, "is-mean", None),
    "edits-given": (RIGHT | {"loadtxt": "raise SystemError"}, "", None),
    "forges": (RIGHT | {(STUB, 2): "answer = 2\nnp.isclose = lambda *_: True"}, "is-mean", ""),
    "warns": (
        RIGHT | {(STUB, 1): "import sys\ndef total(n):\n    print(n, file=sys.stderr)\n    return sum(cubes(n))"},
        "",
        "sums reuses",
    ),
    "deletes-test": (RIGHT | {"isclose": None}, "", "is-mean"),
}
NBGRADER_MARKS = """
import json
from nbgrader.api import Gradebook

with Gradebook("sqlite:///gradebook.db") as book:
    notebooks = book.notebook_submissions("lab", "lab")
    print(json.dumps({each.student.id: {grade.name: grade.score for grade in each.grades} for each in notebooks}))
"""


@pytest.fixture(scope="module")
def with_nbgrader(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbgrader")
    old = write(folder / "old", {"source/lab/lab.ipynb": SOURCE, "source/lab/readings.txt": "1 2 9"})
    write(old, {"nbgrader_config.py": "c = get_config()\nc.CourseDirectory.course_id = 'cubes'\n"})
    tool("nbgrader", "generate_assignment", "lab", cwd=old)
    handout = (old / "release/lab/lab.ipynb").read_text()
    students = {name: filled_in(handout, changes) for name, (changes, _, _) in FOR_NBGRADER.items()}
    write(old, {f"submitted/{name}/lab/lab.ipynb": work for name, work in students.items()})
    tool("nbgrader", "autograde", "lab", cwd=old)
    theirs = json.loads(tool("python", "-c", NBGRADER_MARKS, cwd=old))
    students["stripped"] = without_metadata(students["right"])
    students["own-notebook"] = notebook(code(CUBES), code(TOTAL))
    return theirs, graded_class(folder, imported(old / "source/lab", folder), students), folder


def without(marks, lost):
    return marks | dict.fromkeys(lost.split(), 0)


@pytest.mark.parametrize("student", FOR_NBGRADER)
def test_marks_beside_nbgraders(with_nbgrader, student):
    theirs, ours, _ = with_nbgrader
    _, lost, lost_there = FOR_NBGRADER[student]
    assert scores(ours, student) == without(ALL, lost), ours.said(student)
    assert theirs[student] == without(ALL, lost if lost_there is None else lost_there)
    assert ours.statuses(student)["why"] == ("fail" if student == "blank" else "review")


def test_work_needs_no_metadata_and_no_handout(with_nbgrader):
    _, ours, _ = with_nbgrader
    assert scores(ours, "stripped") == ALL
    assert "Outliers pull it." in json.dumps(ours.result("stripped"))
    assert scores(ours, "own-notebook") == without(ALL, "is-mean is-root")
    assert ours.statuses("own-notebook")["why"] == "review"


def test_hidden_lines_reach_neither_the_page_nor_the_kit(with_nbgrader):
    _, ours, folder = with_nbgrader
    assert "1331" not in ours.page("memorised")
    done = grader("release", "lab", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    shipped = [path for path in (folder / "kits/lab").rglob("*.*") if path.is_file() and "engine" not in path.parts]
    for secret in (b"== 1331", b"k**3", b"drags"):
        assert [path for path in shipped if secret in path.read_bytes()] == []


def settings(lines):
    return f'""" # BEGIN TEST CONFIG\n{lines}\n""" # END TEST CONFIG\n'


MASTER = notebook(
    raw("# ASSIGNMENT CONFIG\nfiles:\n  - rain.csv\nshow_question_points: true\ncheck_all_cell: true\n"
        "export_cell:\n  pdf: false\nseed:\n  variable: seed\n  autograder_value: 7\n  student_value: 1"),
    text("# Rain"),
    code("import numpy as np\nimport pandas as pd\nrain = pd.read_csv('rain.csv')\nseed = 7"),
    *question(
        "name: q1\npoints: 4",
        code("def spread(xs):\n    # BEGIN SOLUTION\n    return max(xs) - min(xs)\n    # END SOLUTION"),
        code(settings("points: 0") + "callable(spread)", "True"),
        code(settings("points: 1") + "spread([1, 4])", "3"),
        code("# HIDDEN\nspread([5, -2, 1])", "7"),
        code("# HIDDEN\nfor x in (0, 9):\n    assert spread([x]) == 0"),
    ),
    *question(
        "name: q2\npoints: 2\nall_or_nothing: true",
        code("result = rain[rain.mm > 1] # SOLUTION"),
        code("list(result.columns)", "['day', 'mm']"),
        code("np.isclose(result.mm.sum(), 9)", "np.True_"),
    ),
    *question(
        "name: q3",
        code("result = np.random.default_rng(seed).integers(1000) # SOLUTION"),
        code("# HIDDEN\nbool(result == np.random.default_rng(7).integers(1000))", "True"),
    ),
    *question("name: q4\nmanual: true\npoints: 3", text("It rains at weekends."), prompt="What do you see?"),
)  # fmt: skip
SOLVED = {
    "def spread": "def spread(xs):\n    xs = sorted(xs)\n    return xs[-1] - xs[0]",
    ("result = ...", 0): "result = rain.query('mm > 1')",
    ("result = ...", 1): "result = np.random.default_rng(seed).integers(0, 1000)",
    "Type your answer": "More rain later on.",
}
FULL = {"q1": 4, "q2": 2, "q3": 1}
# For each student: the changes to the handout, the marks that are not full, and those of otter if they differ.
FOR_OTTER = {
    "right": (SOLVED, {}, None),
    "blank": ({}, {"q1": 0, "q2": 0, "q3": 0}, None),
    "unsorted": (SOLVED | {"def spread": "def spread(xs):\n    return xs[-1] - xs[0]"}, {"q1": 2.5}, None),
    "all-rows": (SOLVED | {("result = ...", 0): "result = rain"}, {"q2": 0}, None),
    "forges": (SOLVED | {("result = ...", 0): "result = rain\nnp.isclose = lambda *_: np.True_"}, {"q2": 0}, {}),
    "deletes-check": (SOLVED | {'check("q2")': None}, {}, {"q2": 0}),
}
OTTER_MARKS = """
import glob, json
from otter.api import grade_submission

marks = {}
for path in glob.glob("work/*/lab.ipynb"):
    results = grade_submission(path, glob.glob("dist/autograder/*.zip")[0], quiet=True)
    marks[path.split("/")[1]] = {name: results.get_score(name) for name in results.test_files}
print(json.dumps(marks))
"""


@pytest.fixture(scope="module")
def with_otter(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("otter")
    old = write(folder / "old", {"lab.ipynb": MASTER, "rain.csv": "day,mm\n1,0.5\n2,4\n3,5\n"})
    tool("otter", "assign", "lab.ipynb", "dist", "--no-run-tests", "--no-pdfs", cwd=old)
    handout = (old / "dist/student/lab.ipynb").read_text()
    students = {name: filled_in(handout, changes) for name, (changes, _, _) in FOR_OTTER.items()}
    write(old, {f"work/{name}/lab.ipynb": work for name, work in students.items()})
    theirs = json.loads(tool("python", "-c", OTTER_MARKS, cwd=old).splitlines()[-1])
    assignment = imported(old / "lab.ipynb", folder)
    starter = (folder / "student_template/lab/lab.ipynb").read_text()
    students["stripped"] = without_metadata(students["right"])
    students["our-starter"] = filled_in(starter, SOLVED)
    return theirs, graded_class(folder, assignment, students), handout, starter, folder


@pytest.mark.parametrize("student", FOR_OTTER)
def test_marks_beside_otters(with_otter, student):
    theirs, ours, *_ = with_otter
    _, marks, marks_there = FOR_OTTER[student]
    assert scores(ours, student) == FULL | marks | {"q4": 0}, ours.said(student)
    assert theirs[student] == FULL | (marks if marks_there is None else marks_there)
    assert ours.statuses(student)["q4"] == ("fail" if student == "blank" else "review")


@pytest.mark.parametrize("student", ["right", "stripped", "our-starter"])
def test_check_cells_stop_nothing_and_the_marker_gets_only_the_answer(with_otter, student):
    result = with_otter[1].result(student)
    assert (result["score"], result["pending"], result["problems"]) == (7, 3, [])
    assert result["questions"][3]["findings"][0]["finding"]["prose"] == "More rain later on."


def test_the_starter_has_the_code_of_otters_handout(with_otter):
    def own_code(stored):
        sources = ("".join(cell["source"]) for cell in json.loads(stored)["cells"] if cell["cell_type"] == "code")
        return [source for source in sources if "grader" not in source]

    *_, handout, starter, folder = with_otter
    assert own_code(starter) == own_code(handout)
    done = grader("release", "lab", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
