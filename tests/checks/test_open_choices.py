"""Returned values and variables that differ in what a task may leave open: names, an order, a form or a rounding."""

import pytest
from classroom import course, grade, write

HEADER = """
import numpy as np, pandas as pd
from collections import namedtuple
Size, Turned = namedtuple("Size", "w h"), namedtuple("Size", "h w")
Other, Half = namedtuple("Other", "across up"), namedtuple("Half", "h across")
"""
FRAME = "pd.DataFrame({'bird': list('tatkat'), 'ring': [8, 2, 8, 5, 2, 9], 'g': [1.5, 2.25, 3.0, 4.1, 5.0, 0.7]})"
FREE, FIXED = "any_order=True", "any_order=False"
# The solution, the student's answer, the options, and the verdict.
CASES = [
    ("Size(1, 2)", "Turned(1, 2)", "", "fail"),
    ("Size(1, 2)", "Turned(1, 2)", FREE, "fail"),
    ("[Size(1, 2)]", "[Half(1, 2)]", "", "fail"),
    ("Size([1, -2], [3, 4])", "Turned([-1, 2], [3, 4])", "up_to='sign'", "fail"),
    ("Size(1, 2)", "Turned(2, 1)", "", "review"),
    ("Size(1, 2)", "Turned(2, 1)", FREE, "pass"),
    ("Size(1, 2)", "Turned(2, 1)", FIXED, "fail"),
    ("Size(1, 2)", "Other(1, 2)", "", "pass"),
    ("Size(1, 2)", "(1, 2)", "same_types=True", "pass"),
    ("t.bird.unique()", "sorted(set(t.bird))", "", "review"),
    ("t.ring.unique()", "np.unique(t.ring)", "", "review"),
    ("t.ring.unique().tolist()", "[9, 8, 5, 2]", "", "review"),
    ("t[t.g > 2].ring.unique()", "[2, 5, 8]", "", "review"),
    ("{'birds': list(t.bird.unique())}", "{'birds': sorted(set(t.bird))}", FREE, "pass"),
    ("t.bird.unique()", "sorted(set(t.bird))", FIXED, "fail"),
    ("t.bird.unique()", "['a', 'k']", "", "fail"),
    ("sorted(set(t.bird))", "t.bird.unique()", "", "fail"),
    ("sorted(set(t.ring), reverse=True)", "sorted(set(t.ring))", "", "fail"),
    ("t.bird.unique()", "tuple(sorted(set(t.bird)))", "", "review"),
    ("t.bird.value_counts().index.tolist()", "sorted(set(t.bird))", "", "fail"),
    ("[8, 2]", "[2, 8]", "", "fail"),
    ("t.g.tolist()", "sorted(t.g)", "", "fail"),
    ("t.dtypes", "t.dtypes.astype(str)", "", "pass"),
    ("t.dtypes.astype(str)", "t.dtypes", "", "pass"),
    ("t.dtypes", "{name: str(t[name].dtype) for name in t}", "", "pass"),
    ("t.bird.astype('category').dtype", "'category'", "", "pass"),
    ("t.dtypes", "t.astype({'ring': float}).dtypes", "", "fail"),
    ("round(t.g.mean(), 2)", "t.g.mean()", "", "review"),
    ("round(t.g.mean(), 1)", "t.g.mean()", "", "review"),
    ("t.groupby('bird').g.mean().round(2)", "t.groupby('bird').g.mean()", "", "review"),
    ("round(t.g.mean(), 2)", "t.g.mean()", "tolerance=Tolerance(absolute=0)", "fail"),
    ("round(t.g.mean(), 2)", "t.g.mean()", "tolerance=Tolerance(absolute=0.0051)", "pass"),
    ("round(t.g.mean(), 2)", "2.75", "", "fail"),
    ("round(t.g.mean(), 2), 6", "t.g.mean(), 5", "", "fail"),
    ("round(t.g.mean())", "t.g.mean()", "", "fail"),
    ("4 / 5", "5 / 6", "", "fail"),
    ("round(4 / 5, 4)", "5 / 6", "", "fail"),
    ("np.float64(4 / 5).round(decimals=3)", "5 / 6", "", "fail"),
    ("round(0.7996, 3)", "0.7996", "", "review"),
    ("round(5 / 6, len('ab'))", "5 / 6", "", "review"),
    ("np.round(7.2) / 2", "3.54", "", "fail"),
    ("9 / 4", "2.2501", "", "fail"),
    ("np.around(5 / 6, 1)", "5 / 6", "", "review"),
    ("5 / 2", "2.46", "", "fail"),
    ("[0.25, 1 / 3]", "[0.252, 1 / 3]", "", "fail"),
]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    def module(side):
        return {"w.py": HEADER + "".join(f"def f{n}(t): return {case[side]}\n" for n, case in enumerate(CASES))}

    folder = tmp_path_factory.mktemp("choices")
    questions = (
        f"Question('Q{n}', 1, 'Choice', returns(Calls(work, 'f{n}', [{FRAME}]), {case[2]}))"
        for n, case in enumerate(CASES)
    )
    rubric = f"import pandas as pd\nwork = Module('w.py')\nrubric = Rubric('Choices', {', '.join(questions)})"
    return grade(folder, {"ada": module(1)}, assignment=course(folder, rubric, module(0)))


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_a_returned_value(graded, case):
    assert graded.statuses("ada")[f"Q{CASES.index(case)}"] == case[3]


def test_the_wrong_field_is_named(graded):
    assert "at `.w`: you have `2`; expected `1`" in graded.said("ada")


def test_the_summary_names_the_option_that_settles_a_rounding(graded):
    assert "`tolerance=Tolerance(absolute=0)` if rounding counts" in " ".join(graded.done.stdout.split())


def test_other_cases_tell_what_is_rounded_and_a_plain_list_keeps_its_order(tmp_path):
    rubric = """
    work = Module("w.py")
    rubric = Rubric(
        "Lists",
        Question("A", 1, "Share", returns(Calls(work, "share", [4, 3]))),
        Question("B", 1, "Once", returns(Calls(work, "once", [[3, 1, 3, 2]]))),
    )
    """
    solution = "def share(n): return 1 / n\ndef once(xs): return list(dict.fromkeys(xs))"
    work = "def share(n): return 0.251 if n == 4 else 1 / n\ndef once(xs): return sorted(set(xs))"
    graded = grade(tmp_path, {"ada": {"w.py": work}}, assignment=course(tmp_path, rubric, {"w.py": solution}))
    assert graded.statuses("ada") == {"A": "fail", "B": "fail"}


def test_variables_that_come_from_a_file(tmp_path):
    write(tmp_path, {"fixtures/demo/inputs/birds.csv": "bird,ring\nt,8\na,2\nt,8\nk,5\n"})
    rubric = """
    work, NAMES = Module("w.py"), ("birds", "rings", "types", "third", "mean")
    rubric = Rubric("Birds", *(Question(name, 1, name, variable(work, name)) for name in NAMES))
    """
    start = "import numpy as np, pandas as pd\nt = pd.read_csv('birds.csv')\n"
    solution = start + "birds, rings, types = t.bird.unique(), t.ring.unique(), t.dtypes\n"
    solution += "third = round(t.ring.sum() / 3, 2)\nmean = 23 / 4"
    work = start + "birds, rings, types = sorted(set(t.bird)), np.unique(t.ring), t.dtypes.astype(str).to_dict()\n"
    work += "third = t.ring.sum() / 3\nmean = 5.751"
    graded = grade(tmp_path, {"ada": {"w.py": work}}, assignment=course(tmp_path, rubric, {"w.py": solution}))
    assert graded.having("ada", "review") == {"birds", "rings", "third"}
    assert graded.lost("ada") == {"mean"}
