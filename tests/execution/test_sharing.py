"""Hidden runs follow the public one in its process, yet every verdict is that of separate runs."""

import pytest
from classroom import course, grade

PUBLIC = """
    example = Script("add.py", Data("a.txt", "1"), stdin="10")
    rubric = Rubric("Demo", Question("Q1", 1, "Sum", printed("Sum", example)))
"""
PRIVATE = """
    from .public import example
    hidden = [Script("add.py", Data(f"{n}.txt", f"98765{n}"), stdin=f"{n}", hidden=True) for n in (1, 2)]
    checks = {"Q1": printed("Sum", example, *hidden)}
"""
START = "import os, signal, sys, math, random\nn = int(open(sys.argv[1]).read()) + int(input())\n"
END = "\nprint('Sum:', n)\n"
CODE = {
    "plain": ("", "pass"),
    "changes-a-library": ("n += getattr(math, 'runs', 0); math.runs = 1", "pass"),
    "closes-its-output": ("print('Sum:', n); os.close(1); sys.exit()", "pass"),
    "moves-and-locks": ("os.mkdir('in'); os.mkdir('in/locked', 0); os.chdir('in')", "pass"),
    "own-module": ("from box import state; state.append(n); n = sum(state)", "pass"),
    "needs-its-old-file": ("n > 99 and open('kept'); open('kept', 'w')", "fail"),
    "needs-its-old-module": ("import box; n > 99 and box.state[0]; box.state.append(1)", "fail"),
    "needs-its-old-options": (
        "import pandas as pd; n *= n < 99 or pd.options.display.precision == 9; pd.options.display.precision = 9",
        "fail",
    ),
    "needs-its-old-variable": ("import os; n > 99 and os.environ['KEPT']; os.environ['KEPT'] = ''", "fail"),
    "stops-when-hidden": ("assert n < 99", "fail"),
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    work = tmp_path_factory.mktemp("sharing")
    assignment = course(work, PUBLIC, {"add.py": START + END}, private=PRIVATE)
    students = {
        name: {"add.py": START + code + END, "box/__init__.py": "state = []"} for name, (code, _) in CODE.items()
    }
    peeks = "print('Sum:', n); os.kill(os.getpid(), signal.SIGSTOP); print([open(f).read() for f in os.listdir()])"
    shared = grade(work / "shared", {**students, "peeks": {"add.py": START + peeks}}, assignment=assignment)
    return shared, grade(work / "separate", students, "--unconfined", assignment=assignment)


@pytest.mark.parametrize("student", CODE)
def test_verdicts_are_those_of_separate_runs(classes, student):
    shared, separate = classes
    assert shared.statuses(student) == {"Q1": CODE[student][1]}
    assert shared.result(student) == separate.result(student)


def test_pausing_early_shows_no_hidden_input(classes):
    assert "Sum: 11" in classes[0].page("peeks")
    assert "98765" not in classes[0].page("peeks")
