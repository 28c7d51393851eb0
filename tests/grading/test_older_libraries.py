"""Work that meets a changed library is graded again on the older set."""

import sys

import pytest
from classroom import course, edited, grade, ipynb, write

from grader.execution.environments import older_set
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

RIGHT = """
import numpy as np
def total(xs):
    return np.sum(xs)
def scaled(xs):
    return np.asarray(xs, float) / 4
"""
PUBLIC = """
work = Module("w.py")
rubric = Rubric(
    "Versions",
    Question("T", 4, "Total", returns(Calls(work, "total", [[1, 2, 4]]))),
    Question("S", 6, "Scaled", returns(Calls(work, "scaled", [[1, 2, 4]]))),
    Rule("banned", 1, "No median", banned("numpy.median", work)),
)
"""
SCALED, TOTAL = "np.asarray(xs, float) / 4", "np.sum(xs)"
# numpy 2.1 added `cumulative_sum`.
TOO_NEW = TOTAL, "np.cumulative_sum(np.array(xs))[-1]"
REMOVED = SCALED, "np.asarray(xs, np.float) / 4"
UNLISTED = SCALED, "__import__('pandas').Series(xs).slice_shift(0).to_numpy() / 4"
F_STRING = "review review" if sys.version_info < (3, 12) else "pass review"
# Edits, the statuses of T and S, and whether marks came from the older set.
CLASS = {
    "right": ([], "pass pass", False),
    "wrong": ([("/ 4", "/ 3")], "pass fail", False),
    "removed-name": ([REMOVED], "pass pass", True),
    "removed-name-and-wrong": ([REMOVED, ("/ 4", "/ 3")], "pass fail", True),
    "name-on-no-list": ([UNLISTED], "pass pass", True),
    "removed-argument": (
        [(SCALED, f"__import__('pandas').Timestamp('2020', freq='D') and {SCALED}")],
        "pass pass",
        True,
    ),
    "text-column-in-a-mean": (
        [(TOTAL, "__import__('pandas').DataFrame({'x': xs, 'y': list('abc')}).mean()['x'] * 3")],
        "pass pass",
        True,
    ),
    "array-in-a-cell": ([(TOTAL, "np.zeros(2).__setitem__(0, np.ones(1)) or np.sum(xs)")], "pass pass", True),
    "series-by-position": ([(TOTAL, "__import__('pandas').Series({'a': sum(xs)})[0]")], "pass pass", True),
    "stricter-about-a-value": (
        [(TOTAL, "sum(xs) * __import__('pandas').Series(xs).between(0, 9, inclusive=True).all()")],
        "pass pass",
        True,
    ),
    "one-row-as-a-number": ([(TOTAL, "int(__import__('pandas').Series([sum(xs)]))")], "pass pass", True),
    "bad-value-on-any-version": ([(TOTAL, "__import__('pandas').to_numeric('x')")], "fail pass", False),
    "typo": ([("np.asarray", "np.asaray")], "pass fail", False),
    "typo-in-an-argument": ([("float)", "dtyp=float)")], "pass fail", False),
    "typo-behind-a-removed-name": ([(SCALED, "np.asarray(xs, np.float).devide(4)")], "pass fail", True),
    "wrong-key-on-any-version": ([(TOTAL, "__import__('pandas').Series(xs)[7]")], "fail pass", True),
    "removed-long-ago": ([(SCALED, "np.asscalar(xs)")], "pass review", False),
    "too-new-and-removed": ([TOO_NEW, REMOVED], "pass pass", True),
    "too-new-and-removed-and-wrong": ([TOO_NEW, REMOVED, ("/ 4", "/ 3")], "pass review", False),
    "too-new-behind-a-removed-name": ([(SCALED, "np.astype(np.asarray(xs, np.float), 'f') / 4")], "pass review", False),
    "banned-behind-a-removed-name": (
        [(SCALED, "np.asarray(xs, np.float) / 4 + 0 * getattr(np, 'med' + 'ian')(xs)")],
        "pass pass",
        True,
    ),
    "newer-f-string": ([REMOVED, (TOTAL, "f'{'a'}' and np.sum(xs)")], F_STRING, False),
    "python-2-print": ([("import numpy", "print 'hello'\nimport numpy")], "review review", False),
    "python-2-name": ([(TOTAL, "sum(xs[i] for i in xrange(3))")], "review pass", False),
}


def students(*names):
    return {name: {"w.py": edited(RIGHT, *CLASS[name][0])} for name in names}


def statuses(graded, student):
    return "{T} {S}".format(**graded.statuses(student))


def offline(folder):
    return {"UV_OFFLINE": "1", "UV_CACHE_DIR": str(folder / "uv"), "XDG_CACHE_HOME": str(folder / "cache")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("older")
    return grade(folder, students(*CLASS), assignment=course(folder, PUBLIC, {"w.py": RIGHT}))


@pytest.mark.parametrize("student", CLASS)
def test_the_result_that_stands(graded, student):
    _, wanted, on_older = CLASS[student]
    assert statuses(graded, student) == wanted, graded.said(student) + graded.done.stderr
    assert bool(graded.result(student).get("older_libraries")) == on_older


def test_the_page_and_the_summary_say_so(graded):
    assert "so it was graded on numpy 1.23.5, pandas 1.5.3" in graded.page("removed-name")
    assert graded.said("removed-name") == f"This was graded on {older_set.NAME}."
    assert "were used for S." in graded.page("too-new-and-removed")
    assert "settled nothing" in graded.page("removed-long-ago")
    assert "1.23" not in graded.page("typo") + graded.page("wrong")
    assert "That is Python 2" in graded.said("python-2-print")
    count = sum(on_older for *_, on_older in CLASS.values())
    for text in (" ".join(graded.done.stdout.split()), (graded.out / "index.html").read_text("utf-8")):
        assert f"{count} of {len(CLASS)} may meet a changed library, and got marks from numpy 1.23.5" in text


def test_a_ban_holds_for_code_that_only_the_older_set_reaches(graded):
    assert graded.lost("banned-behind-a-removed-name") == {"banned"}


def test_a_regrade_runs_nothing_and_needs_no_network(graded):
    before = {student: graded.result(student) for student in CLASS}
    folder = graded.out.parent
    again = grade(folder, {}, assignment=folder / "reference/demo", env={"UV_OFFLINE": "1"})
    assert {student: again.result(student) for student in CLASS} == before
    assert "Code was run for 0 of" in again.done.stdout


def test_offline_it_goes_to_review_with_the_reason(tmp_path):
    work = students("removed-name", "name-on-no-list", "wrong")
    graded = grade(tmp_path, work, assignment=course(tmp_path, PUBLIC, {"w.py": RIGHT}), env=offline(tmp_path))
    assert graded.done.returncode == 0
    assert [statuses(graded, student) for student in work] == ["pass review", "pass review", "pass fail"]
    assert "could not install" in graded.page("name-on-no-list")
    assert graded.done.stderr.count("could not be installed") == 1


@pytest.mark.parametrize("pinned", [False, True])
def test_nothing_is_installed_without_need_or_against_the_instructors_pins(tmp_path, pinned):
    import numpy

    assignment = course(tmp_path, PUBLIC, {"w.py": RIGHT})
    work = {"own-name": {"w.py": edited(RIGHT, (TOTAL, "total.size"), (SCALED, "np.stack([xs, [1]])"))}}
    if pinned:
        write(assignment, {"requirements.txt": f"numpy=={numpy.__version__}"})
        work |= students("removed-name")
    graded = grade(tmp_path, work, assignment=assignment, env=offline(tmp_path))
    assert [statuses(graded, student) for student in work] == ["fail fail", "pass review"][: len(work)]
    assert not list(tmp_path.glob("cache/*/environments"))


def test_if_the_reference_fails_there_work_can_only_gain(tmp_path):
    work = students("removed-name", "removed-name-and-wrong", "typo")
    graded = grade(tmp_path, work, assignment=course(tmp_path, PUBLIC, {"w.py": "from numpy import astype" + RIGHT}))
    assert [statuses(graded, student) for student in work] == ["pass pass", "pass review", "pass fail"]
    assert "The reference fails on the older libraries" in graded.done.stderr


def test_a_notebook_with_figures_and_silent_changes(tmp_path):
    rubric = """
    work = Notebook("n.ipynb", sections={"A": "Part A"})
    rubric = Rubric(
        "Cells",
        Question("A", 1, "Filled", returns(Calls(work, "filled", [([1.0, None],)]))),
        Question("F", 1, "Plot", figure(work)),
    )
    """
    fill = "    frame['x'] = frame['x'].fillna(0)\n"
    start = "import pandas as pd, numpy as np, matplotlib.pyplot as plt"
    filled = f"def filled(xs):\n    frame = pd.DataFrame({{'x': xs}})\n{fill}    return list(frame['x'])"
    plot = "plt.plot([1, 2, 3], [2, 5, 3]); plt.xlabel('x'); plt.ylabel('y'); plt.show()"
    right = ipynb("md # Part A", start, filled, plot)
    chained = filled.replace(fill, "    frame['x'].fillna(0, inplace=True)\n")
    old_names = "import seaborn as sns\nfrom sklearn.linear_model import LinearRegression\n"
    work = {
        "chained": ipynb("md # Part A", start, chained, plot),
        "keyword": ipynb("md # Part A", start, filled, f"{old_names}LinearRegression(normalize=True)\n{plot}"),
        "mode": ipynb("md # Part A", start, filled, f"from scipy import stats\nstats.mode([1, 1])[0][0]\n{plot}"),
    }
    files = {name: {"n.ipynb": text} for name, text in work.items()}
    graded = grade(tmp_path, files, assignment=course(tmp_path, rubric, {"n.ipynb": right}))
    assert graded.done.returncode == 0, graded.done.stderr
    for student in work:
        assert graded.result(student)["score"] == 2, graded.said(student) + graded.done.stderr
        assert "graded on numpy 1.23.5" in graded.page(student)


def test_the_older_set_has_every_default_library():
    assert older_set.VERSIONS.keys() == DEFAULT_LIBRARIES.keys()
