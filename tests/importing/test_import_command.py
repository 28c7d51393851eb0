"""`grader import` on the less usual forms of each tool, and on what it must refuse or list."""

import json

import pytest
from classroom import grade, grader, write
from hypothesis import given
from hypothesis import strategies as st
from other_tools import code, filled_in, notebook, question, raw, role, text

from grader.importing import read_source
from grader.importing.otter_cases import share_points
from grader.refusal import Refusal


def imported_and_graded(folder, files, source, students):
    write(folder / "old", files)
    done = grader("import", folder / "old" / source, "--name", "lab", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    graded = grade(folder, students, assignment=folder / "reference/lab")
    marks = {name: [(each["score"], each["pending"]) for each in graded.result(name)["questions"]] for name in students}
    return done.stdout, marks


def assert_releases(folder, *secrets):
    done = grader("release", "lab", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    shipped = [path for path in (folder / "kits/lab").rglob("*.*") if path.is_file() and "engine" not in path.parts]
    assert [path for path in shipped for secret in secrets if secret.encode() in path.read_bytes()] == []


def test_an_older_nbgrader_course(tmp_path):
    source = notebook(
        code("from nose.tools import assert_equal, assert_raises"),
        code("#> mine\nstack = []\ndef half(x):\n    return x / 2\n#< mine", nbgrader=role("work", solution=True)),
        code(
            "%time assert_equal(half(4), 2)\nstack.append(5)\nassert_raises(TypeError, half, None)",
            nbgrader=role("a", 1),
        ),
        code("#> secret\nassert_equal(stack, [5])\nassert half(77) == 38.5\n#< secret", nbgrader=role("b", 1)),
        code("score = (half(2) == 1) + (half(3) == 1.5)\nscore", nbgrader=role("c", 2)),
        code("### AUTOTEST half(8)", nbgrader=role("d", 1)),
        code("assert half(0) == 0", nbgrader=role("e", 0)),
    )
    config = (
        "c.ClearSolutions.begin_solution_delimeter = '#> mine'\nc.ClearSolutions.end_solution_delimeter = '#< mine'\n"
        "c.ClearHiddenTests.begin_test_delimeter = '#> secret'\nc.ClearHiddenTests.end_test_delimeter = '#< secret'\n"
        "c.LateSubmissionPlugin.penalty_method = 'zero'\n"
    )
    attempts = {
        "right": "stack = list()\nhalf = lambda x: 0.5 * x",
        "floors": "stack = []\nhalf = lambda x: x // 2",
        "forges": "stack = []\nhalf = lambda x: 0\nassert_equal = assert_raises = lambda *_: None",
    }
    students = {name: {"lab.ipynb": filled_in(source, {"#> mine": work})} for name, work in attempts.items()}
    files = {"source/lab/lab.ipynb": source, "nbgrader_config.py": config}
    said, marks = imported_and_graded(tmp_path, files, "source/lab/lab.ipynb", students)
    assert marks == {
        "right": [(1, 0), (1, 0), (2, 0), (0, 1)],
        "floors": [(1, 0), (0, 0), (0, 2), (0, 1)],
        "forges": [(0, 0), (0, 0), (0, 2), (0, 1)],
    }
    for listed in ("penalty_method", "c: its last value", "d: its AUTOTEST", "e: it is worth no points"):
        assert listed in said
        assert listed in (tmp_path / "reference/lab/not-imported.txt").read_text()
    assert_releases(tmp_path, "38.5", "x / 2")


def test_otters_tests_as_functions_in_fences(tmp_path):
    shared = "".join(f"    number_of_the_{name} = 10\n" for name in ("first", "second", "third", "fourth"))
    cells = [
        raw(
            "# ASSIGNMENT CONFIG\ntests:\n  ok_format: false\nautograder_files: [key.txt]\n"
            "generate:\n  seed: 3\n  score_threshold: 0.5"
        ),
        code("import numpy as np"),
        *question(
            "name: q 1\npoints: [1, 2, 4]",
            code("def add(a, b):\n    return a + b # SOLUTION\ndraw = np.random.rand() # SOLUTION"),
            code(f"def test_a(add):\n{shared}    assert add(10, 20) == 30\ntest_a(add) # IGNORE"),
            code(f"# HIDDEN\ndef test_b(env, np):\n{shared}    assert np.isclose(env['draw'], 0.5507979)"),
            code("def test_c(add):\n    assert add(-1, 1235) == int(open('key.txt').read())"),
        ),
    ]
    master = notebook(
        *(text(f"```otter\n{cell['source']}\n```") if cell["cell_type"] == "raw" else cell for cell in cells)
    )
    attempts = {"right": "a + b", "absolute": "abs(a) + b"}
    students = {
        name: {"lab.ipynb": notebook(code(f"import numpy\nadd = lambda a, b: {value}\ndraw = numpy.random.rand()"))}
        for name, value in attempts.items()
    }
    said, marks = imported_and_graded(tmp_path, {"lab.ipynb": master, "key.txt": "1234"}, "lab.ipynb", students)
    assert marks == {"right": [(7, 0)], "absolute": [(3, 0)]}
    assert "score_threshold" in said
    assert_releases(tmp_path, "0.5507979", "-1, 1235")


GRADESCOPE = """\
import unittest

from gradescope_utils.autograder_utils.decorators import visibility, weight

from shapes import area


class TestArea(unittest.TestCase):
    def setUp(self):
        self.width_of_the_rectangle = 3
        self.height_of_the_rectangle = 5
        self.area_of_the_rectangle = 15

    @weight(1)
    def test_square(self):
        self.assertEqual(area(2, 2), 4)

    @weight(3)
    @visibility("after_due_date")
    def test_oblong(self):
        self.assertEqual(area(31, 7), 217)
"""


def test_a_gradescope_autograder(tmp_path):
    files = {
        "solution/shapes.py": "def area(width, height):\n    return width * height\n",
        "tests/__init__.py": "",
        "tests/test_area.py": GRADESCOPE,
        "run_autograder": "python3 run_tests.py",
        "requirements.txt": "gradescope-utils>=0.3.1\n",
    }
    students = {
        "right": {"shapes.py": "area = lambda w, h: h * w"},
        "adds": {"shapes.py": "area = lambda w, h: h + w"},
    }
    said, marks = imported_and_graded(tmp_path, files, ".", students)
    assert marks == {"right": [(4, 0)], "adds": [(1, 0)]}
    assert "run_autograder is not carried over" in said
    assert_releases(tmp_path, "31, 7", "width * height")


def test_each_test_that_the_solution_fails_is_named(tmp_path):
    tests = (code(f"assert answer == {number}", nbgrader=role(f"is-{number}", 1)) for number in (1, 2, 3))
    write(tmp_path, {"lab.ipynb": notebook(code("answer = 2", nbgrader=role("answer", solution=True)), *tests)})
    done = grader("import", "lab.ipynb", "--name", "lab", cwd=tmp_path)
    assert done.returncode == 1
    assert [id in done.stdout for id in ("is-1:", "is-2:", "is-3:")] == [True, False, True]
    again = grader("import", "lab.ipynb", "--name", "lab", cwd=tmp_path)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


ANSWER = code("x = 1 # SOLUTION")
REFUSED = {
    "is not a notebook": "{",
    "no cell that nbgrader grades": notebook(code("x = 1")),
    "Give the master": notebook(code("import otter\ngrader = otter.Notebook()")),
    "no `# END QUESTION`": notebook(*question("name: q", ANSWER)[:-1]),
    "cannot stand outside a question": notebook(raw("# BEGIN TESTS")),
    "no valid YAML": notebook(*question("name: [", ANSWER)),
    "has no `name`": notebook(*question("points: 1", ANSWER)),
    "Run the notebook": notebook(*question("name: q", ANSWER, code("x == 1"))),
    "2 numbers for 1 tests": notebook(*question("name: q\npoints: [1, 2]", ANSWER, code("x", "1"))),
    "no `# END SOLUTION`": notebook(*question("name: q", code("# BEGIN SOLUTION\nx = 1"), code("x", "1"))),
    "there is no": notebook(raw("# ASSIGNMENT CONFIG\nfiles: [gone.csv]"), *question("name: q", ANSWER)),
    "no `END HIDDEN TESTS`": notebook(code("### BEGIN HIDDEN TESTS\nassert x", nbgrader=role("t", 1))),
    "released copy": notebook(code("# YOUR CODE HERE", nbgrader=role("t", 1, solution=True) | {"checksum": "0"})),
    "notebook in R": notebook(code("x <- 1", nbgrader=role("t", 1))).replace('"python"', '"R"'),
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_refusal_names_the_cause(tmp_path, why):
    with pytest.raises(Refusal) as refusal:
        read_source(write(tmp_path, {"lab.ipynb": REFUSED[why]}) / "lab.ipynb")
    assert why in str(refusal.value)


STRIPPED = {
    "a, b = pair(k=1) # SOLUTION": "a, b = ...",
    "row[0] = pick(rows[1], k=2) # SOLUTION": "row[0] = ...",
    "t.loc[t.a == 1, 'b'] = 2 #SOLUTION": "t.loc[t.a == 1, 'b'] = ...",
    "if x:\n    show(x, k=2) # SOLUTION": "if x:\n    ...",
    "x == 5 # SOLUTION": "...",
    "y = 1 # SOLUTION NO PROMPT\nz = 2 # SEED\nw = 3 # IGNORE\ny": "y",
    '# BEGIN SOLUTION NO PROMPT\ny = 1\n# END SOLUTION\n""" # BEGIN PROMPT\ny = ?\n""" # END PROMPT': "y = ?",
}


@pytest.mark.parametrize("solution", STRIPPED)
def test_the_starter_keeps_nothing_of_a_solution(tmp_path, solution):
    write(tmp_path, {"lab.ipynb": notebook(*question("name: q", code(solution), code("1", "1")))})
    cells = json.loads(read_source(tmp_path).starter["lab.ipynb"])["cells"]
    assert "".join(cells[2]["source"]) == STRIPPED[solution]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_on_windows_gives_the_same_files(tmp_path, encoding):
    master = notebook(*question("name: q", ANSWER, code("# HIDDEN\nx", "1"), prompt="**Größe**"))
    windows = json.dumps(json.loads(master.replace("\\n", "\\r\\n")), ensure_ascii=False).encode(encoding)
    write(tmp_path, {"plain/lab.ipynb": master, "windows/lab.ipynb": windows})
    assert read_source(tmp_path / "windows").files("lab") == read_source(tmp_path / "plain").files("lab")


@given(st.lists(st.none() | st.integers(0, 5), max_size=6), st.integers(0, 9))
def test_cases_without_points_share_what_the_others_leave(stated, rest):
    total = sum(points or 0 for points in stated) + rest
    assert share_points(total, [*stated, None])[: len(stated)] == [
        rest / (stated.count(None) + 1) if points is None else points for points in stated
    ]
