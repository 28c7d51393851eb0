"""Hidden runs follow the public one in its process only where that is safe, and no verdict depends on it."""

import importlib
import random
import sys

import pytest
from classroom import ROOT, SCRIPT, course, grade

from grader import Data, Script
from grader.execution import Executor
from grader.execution.shortcuts import sharing_rules, switch
from grader.intake import Submission
from grader.source.files import sources

PUBLIC = """
    example = Script("add.py", Data("a.txt", "1"), stdin="10")
    rubric = Rubric("Demo", Question("Q1", 1, "Sum", printed("Sum", example)))
"""
PRIVATE = """
    from .public import example
    hidden = [Script("add.py", Data(f"{n}.txt", f"98765{n}"), stdin=f"{n}", hidden=True) for n in (1, 2)]
    checks = {"Q1": printed("Sum", example, *hidden)}
"""
START = "import os, sys, math\nn = int(open(sys.argv[1]).read()) + int(input())\n"
END = "\nprint('Sum:', n)\n"
CODE = {
    "plain": ("", "pass"),
    "changes-a-library": ("n += getattr(math, 'runs', 0); math.runs = 1", "pass"),
    "closes-its-output": ("print('Sum:', n); open(1, 'w').close(); sys.exit()", "pass"),
    "locks-a-folder": ("os.mkdir('in'); os.mkdir('in/locked', 0)", "pass"),
    "own-module": ("from box import state; state.append(n); n = sum(state)", "pass"),
    "needs-its-old-file": ("n > 99 and open('kept'); open('kept', 'w')", "fail"),
    "needs-its-old-module": ("import box; n > 99 and box.state[0]; box.state.append(1)", "fail"),
    "needs-its-old-attribute": ("n > 99 and math.kept; math.kept = 1", "fail"),
    "needs-its-old-variable": ("n > 99 and os.environ['KEPT']; os.environ['KEPT'] = ''", "fail"),
    "stops-when-hidden": ("assert n < 99", "fail"),
}


def submission_of(code, **beside):
    files = {"add.py": code, **{f"{name}.py": text for name, text in beside.items()}}
    return Submission("student", {name: text.encode() for name, text in files.items()})


def may_share(code, **beside):
    return sharing_rules.may_share(sources(submission_of(code, **beside), "add.py"))


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    work = tmp_path_factory.mktemp("sharing")
    assignment = course(work, PUBLIC, {"add.py": START + END}, private=PRIVATE)
    students = {
        name: {"add.py": START + code + END, "box/__init__.py": "state = []"} for name, (code, _) in CODE.items()
    }
    shared = grade(work / "shared", students, assignment=assignment)
    return shared, grade(work / "separate", students, assignment=assignment, env={switch.OFF: "1"})


@pytest.mark.parametrize("student", CODE)
def test_verdicts_are_those_of_separate_runs(classes, student):
    shared, separate = classes
    assert shared.statuses(student) == {"Q1": CODE[student][1]}
    assert shared.result(student) == separate.result(student)
    assert shared.page(student) == separate.page(student)


def test_the_switch_is_part_of_what_a_remembered_run_depends_on(tmp_path):
    assignment = course(tmp_path, PUBLIC, {"add.py": START + END})
    # With the shortcuts, matplotlib is loaded along with numpy.
    students = {"ada": {"add.py": START + "import numpy\nn += 'matplotlib' in getattr(sys, 'modules')" + END}}
    assert grade(tmp_path, students, assignment=assignment).statuses("ada") == {"Q1": "fail"}
    assert grade(tmp_path, students, assignment=assignment, env={switch.OFF: "1"}).statuses("ada") == {"Q1": "pass"}


def observed(code):
    public = Script("add.py", Data("a.txt", "1"), stdin="10")
    hidden = Script("add.py", Data("b.txt", "987654"), stdin="1", hidden=True)
    with Executor({}, [], confined=True) as executor:
        seen = executor.observe(submission_of(code), public, [hidden])
    return seen[public], seen[hidden]


def test_an_ordinary_script_shares_its_process():
    public, hidden = observed(START + END)
    assert (public.stdout, hidden.stdout, hidden.shared) == ("Sum: 11\n", "Sum: 987655\n", True)


def test_pausing_early_shows_no_hidden_input(monkeypatch):
    """The rules are no guard against determined code, so the handing over must hold without them."""
    monkeypatch.setattr("grader.execution.shortcuts.shared_process.may_share", lambda _: True)
    peeks = "import signal; os.kill(os.getpid(), signal.SIGSTOP); print([open(f).read() for f in os.listdir()])"
    public, hidden = observed(START + END + peeks)
    assert public.stdout == "Sum: 11\n"
    assert "987654" not in repr(public)
    assert hidden.shared


def test_the_benchmarks_scripts_and_the_reference_may_share(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    generate, generator = importlib.import_module("hw5_submissions").submission, random.Random(1)
    assert all(may_share(generate(generator)[0]) for _ in range(100))
    assert may_share(SCRIPT)


@pytest.mark.parametrize(
    "code",
    [
        "class A:\n    def __init__(self):\n        self._items = []",
        "import pandas as pd\nframe = pd.read_csv('a')\nframe.columns = ['x']",
        "from sys import argv\nfrom matplotlib import pyplot as plt\nimport os.path\nos.path.exists(argv[1])",
    ],
)
def test_what_may_share(code):
    assert may_share(code)


@pytest.mark.parametrize(
    "code",
    [
        "import numpy as np\nnp.shape = 3",
        "import numpy as np\nother = np\nother.kept = 3",
        "import numpy as np\nvars(np)['kept'] = 3",
        "import numpy as np\nnp.__dict__['kept'] = 3",
        "import numpy as np\ndel np.pi",
        "from numpy import *",
        "from numpy import seterr as quiet",
        "import pandas as pd\npd.options.display.precision = 2",
        "import matplotlib.pyplot as plt\nplt.rcParams['figure.figsize'][0] = 9",
        "import matplotlib.pyplot as plt\nplt.cm.viridis.set_bad('red')",
        "import os\nos.environ.update(A='1')",
        "import os\nother = os",
        "from helper import os",
        "import helper\nhelper.os.chdir('..')",
        "import logging",
        "print 1",
    ],
)
def test_what_may_not_share(code):
    assert not may_share(code, helper="import os")


def test_a_students_module_is_held_to_the_rules_too():
    assert not may_share("import helper", helper="import math\nmath.kept = 1")


@pytest.mark.parametrize("library", sorted(sharing_rules.LIBRARIES - {"__future__"}))
def test_no_allowed_library_has_a_table_that_the_rules_let_code_reach(library):
    importlib.import_module(library)
    tables = [name for name, value in vars(sys.modules[library]).items() if isinstance(value, dict | list | set)]
    assert [name for name in tables if may_share(f"from {library} import {name}")] == []
