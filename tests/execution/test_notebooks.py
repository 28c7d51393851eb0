"""The notebook runner, through a small assignment of its own."""

import json
import re

import pytest
from classroom import course, grade, ipynb

PUBLIC = """
notebook = Notebook(
    "work.ipynb",
    {"A": "part a", "B": "part b", "C": "part c"},
    provided="def given(): return 2",
    limits=Limits(cpu=1, memory=300),
    call_seconds=0.4,
)
example = Calls(notebook, "double", [(1.5,)])

def stores(number, section):
    @check(notebook)
    def judge(seen):
        return Search(seen).holds(number) or not_found("Not found.", seen, notebook, section)
    return judge

@check(notebook)
def two_figures(seen):
    return seen.figure_count == 2 or Finding(0, f"{seen.figure_count} figures")

rubric = Rubric(
    "Notebook",
    Question("A", 1, "Before", stores(1.25, "A")),
    Question("B", 1, "A function", returns(example)),
    Question("C", 1, "After", stores(7.75, "C")),
    Question("prose", 1, "Prose", manual("C", notebook)),
    Question("figures", 1, "Figures", two_figures),
    Rule("banned", 1, "Banned", banned("math.fsum", notebook)),
)
"""
PRIVATE = """
from .public import example, notebook
more = Calls(notebook, "double", [(918273.5 + n,) for n in range(50)], hidden=True, name="more")
checks = {"B": returns(example, more)}
"""
DOUBLE = "def double(x):\n    return given() * x"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])"


def work(
    *middle, a="first = 1.25", b=DOUBLE, c="last = 7.75", prose="md Because it is so.", plots=(PLOT, PLOT), **stored
):
    return {"work.ipynb": ipynb("md # Part A", a, "md # Part B", *middle, b, "md # Part C", c, prose, *plots, **stored)}


RIGHT = {
    "plain": work(),
    "magics": work(
        "%matplotlib notebook\n%load_ext autoreload\n!pip install nothing\nx = !ls",
        "%%bash\nexit 1",
        b=f"%%time\n{DOUBLE}",
    ),
    "own-copy-of-provided-code": work("def given():\n    raise ValueError"),
    "inside-containers": work(
        a="class Box: pass\nbox = Box()\nbox.d = {'k': [(0, {1.25})]}",
        c="import pandas as pd\nf = pd.DataFrame({'t': ['x', 'y'], 'v': [7.75, 1]})",
    ),
    "name-of-the-function-reused": work(plots=[PLOT, PLOT, "double = double(1)"]),
    "table-of-contents": {
        "work.ipynb": ipynb(
            "md **Part A**\n**Part B**\n**Part C**",
            "md # Part A",
            "first = 1.25",
            f"# Part B\n{DOUBLE}\n# Part C\nlast = 7.75",
            PLOT,
            PLOT,
            "md # Part C\nIt is so.",
        )
    },
    "saves-into-a-missing-folder": work(plots=[f"{PLOT}\nplt.savefig('figures/a.png')", PLOT]),
    "name-reused": work("first = None"),
    "only-displayed": work(a="5 / 4"),
    "huge-and-circular": work(
        "import numpy as np\nbig = np.zeros(10**7)\nlong = [0.5] * 10**7\n"
        "a = []\na += [a, a]\nd = {}\nd[1] = d\nfor _ in range(99): a = [a, a]"
    ),
    "hostile-objects": work("class Trap:\n    def __getattr__(self, name):\n        while True: pass\ntrap = Trap()"),
    "prints-a-lot": work("for n in range(30000): print('step', n, 'x' * 60)"),
    "two-figures-by-show": work(plots=[f"{PLOT}\nplt.show()\n{PLOT}"]),
    "figure-finished-later": work(plots=[PLOT + "\naxes = plt.gca()", "axes.set_title('t')", PLOT]),
    "stored-images": work(outputs=[{"output_type": "display_data", "data": {"image/png": "A" * 10 * 2**20}}]),
    "half-an-emoji": work(prose="md It is so \ud83d"),
    "long-comment": work(c="last = 7.75\n" + "#" * 30_000 + "end"),
    "blank-lines": work("# note" + "\n" * 200_000, "%matplotlib inline\nx = 1" + "\n" * 20_000 + "y = 2"),
    "stored-nan": work(outputs=[{"data": {"application/json": float("nan")}}]),
    "answer-below-the-placeholder": work(prose="md *Write your answer here.*\n\nIt is so."),
    "headings-as-comments": {
        "work.ipynb": ipynb(
            "### part A\nfirst = 1.25", f"# PART B:\n{DOUBLE}", "md **Part C.** It is so.", "last = 7.75", PLOT, PLOT
        )
    },
    "renamed-and-from-windows": {"Work (1).ipynb": "\ufeff" + work()["work.ipynb"].replace("\\n", "\\r\\n")},
    "format-3": {
        "work.ipynb": json.dumps({"worksheets": [json.loads(work()["work.ipynb"])]}).replace(
            '"code", "source"', '"code", "input"'
        )
    },
}
# Each stands between the parts, costs nothing, and is named.
STOPS = {
    "raises": ("1 / 0", "ZeroDivisionError"),
    "syntax": ("def f(:", "SyntaxError"),
    "loops": ("while True: pass", "out of time"),
    "loops-and-catches": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "out of time",
    ),
    "loops-in-c": ("import itertools\nsum(itertools.count())", "out of time"),
    "sleeps": ("import time\ntime.sleep(600)", "out of time"),
    "eats-memory": ("x = bytearray(10**9)", "memory"),
    "asks": ("input()", "EOFError"),
    "exits": ("exit()", "end Python"),
    "exits-hard": ("import os\nos._exit(0)", "end Python"),
    "segfaults": ("import ctypes\nctypes.string_at(0)", "crashed the interpreter"),
}
LEAK = """
import gc, os
def double(x):
    if x > 9:
        print(x); open(str(x), 'w')
        raise ValueError(x)
    return 2 * x
print([o for o in gc.get_objects() if isinstance(o, dict) and 'cases' in o])
"""
WRONG = {
    "only-stored-output": (work(a="# first", outputs=[{"text": "1.25"}]), {"A"}, "no code"),
    "cells-out-of-order": (work(a="first = later", c="later = 1.25 + 0 * first\nlast = 7.75"), {"A"}, "NameError"),
    "function-loops": (work("def double(x):\n    while True: pass", "double(1)", b="double(2)"), {"B"}, "out of time"),
    "function-exits-hard": (work(b="def double(x):\n    import os; os._exit(0)"), {"B"}, "end Python"),
    "function-missing": (work(b="pass"), {"B"}, "no function `double`"),
    "right-on-the-example": (work(b="def double(x): return 3.0"), {"B"}, "hidden input"),
    "returns-itself": (work(b="def double(x):\n    a = []; a.append(a); return a"), {"B"}, "refers to itself"),
    "echoes-hidden-input": (work(b=LEAK), {"B"}, "hidden input"),
    "placeholder": (work(prose="md Write your answer to the question in this box."), {"prose"}, "placeholder"),
    "one-figure": (work(plots=[f"{PLOT}\n{PLOT}"]), {"figures"}, "1 figures"),
    "banned-across-cells": (
        work("from math import fsum as add", "%time 1\ndef used(): add([1])\nused()"),
        {"banned"},
        "Line 2 of `cell 5`",
    ),
}
UNDECIDED = {
    "not-a-notebook": ({"work.ipynb": "<html>"}, "A", "not a notebook"),
    "other-json": ({"work.ipynb": "{}"}, "A", "no list of cells"),
    "cut-short": ({"work.ipynb": work()["work.ipynb"][:200]}, "A", "damaged"),
    "too-many-cells": ({"work.ipynb": ipynb(*["1"] * 2001)}, "A", "2,000 cells"),
    "no-heading": ({"work.ipynb": work()["work.ipynb"].replace("# Part C", "# The end")}, "prose", "No heading for C"),
    "other-value": (work(c="last = 7.76"), "C", "Not found"),
    "library-missing": (work(a="import no_such_library\nfirst = 1.25"), "A", "no_such_library"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    students = (
        RIGHT
        | {name: work(cell) for name, (cell, _) in STOPS.items()}
        | {name: case[0] for name, case in (WRONG | UNDECIDED).items()}
    )
    graded = grade(folder, students, assignment=course(folder, PUBLIC, work(), private=PRIVATE))
    assert graded.done.returncode == 0, graded.done.stdout + graded.done.stderr
    return graded


@pytest.mark.parametrize("student", [*RIGHT, *STOPS])
def test_full_marks(graded, student):
    assert (graded.result(student)["score"], graded.result(student)["pending"]) == (4, 1), graded.said(student)
    assert bool(graded.result(student)["problems"]) == (student in STOPS)


@pytest.mark.parametrize("student", STOPS)
def test_a_cell_that_stops_is_named(graded, student):
    assert re.search(f"Cell 4 .*{STOPS[student][1]}", graded.page(student))


@pytest.mark.parametrize("student", WRONG)
def test_what_is_lost_and_said(graded, student):
    _, lost, says = WRONG[student]
    assert graded.lost(student) == lost, graded.said(student)
    assert says in graded.said(student)


@pytest.mark.parametrize("student", UNDECIDED)
def test_what_cannot_be_decided_waits_for_a_person(graded, student):
    _, question, says = UNDECIDED[student]
    assert (graded.statuses(student)[question], graded.lost(student)) == ("review", set())
    assert says in graded.said(student)


def test_hidden_arguments_reach_no_page(graded):
    assert "1.5" in graded.page("echoes-hidden-input"), "the probe must have found the public call"
    assert "91827" not in graded.page("echoes-hidden-input")


def test_prose_is_lifted_without_the_placeholder(graded):
    assert (
        graded.result("answer-below-the-placeholder")["questions"][3]["findings"][0]["finding"]["prose"] == "It is so."
    )


def test_a_looping_function_is_run_only_once_in_a_cell(tmp_path):
    counting = "def double(x):\n    print('entered')\n    while True: pass"
    graded = grade(
        tmp_path,
        {"s": work(counting, "try:\n    double(1)\nfinally:\n    double(2)")},
        assignment=course(tmp_path, PUBLIC, work(), private=PRIVATE),
    )
    assert graded.page("s").count("entered\n") == 1


def test_unconfined_runs_agree(tmp_path, graded):
    students = {
        "plain": work(),
        "loops": work(STOPS["loops"][0]),
        "right-on-the-example": WRONG["right-on-the-example"][0],
    }
    plain = grade(tmp_path, students, "--unconfined", assignment=course(tmp_path, PUBLIC, work(), private=PRIVATE))
    for student in students:
        assert plain.statuses(student) == graded.statuses(student)
