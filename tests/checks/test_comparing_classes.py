"""What a class sees of comparisons through the real command: doubts, tables on the page, limits and refusals."""

import pytest
from classroom import course, edited, grade

RUBRIC = """
import numpy as np, pandas as pd
work = Module("work.py")
towns = ["Ayr", "Bath", "<b>Cork</b>", "Derry"] * 9
rain = pd.DataFrame({"town": towns, "year": range(1981, 2017), "mm": np.arange(36) * 7.5 % 41})
rubric = Rubric(
    "Rain",
    Question("A", 1, "Totals", returns(Calls(work, "totals", [rain]))),
    Question("B", 1, "Wet years", returns(Calls(work, "wet", [rain]))),
    Question("C", 1, "Charge", returns(Calls(work, "charge", [2]))),
    Question("D", 1, "Images", returns(Calls(work, "invert", [np.zeros((30, 224, 224, 3), "uint8")]))),
    Question("E", 1, "Errors", returns(Calls(work, "first", [[4], [], "text", 7]))),
)
"""
SOLUTION = """
def totals(t): return t.groupby("town").mm.agg(["sum", "max"])
def wet(t): return t[t.mm > 9]
def charge(n): return n * 1.6e-19 if n < 5 else n * 1.60e-19
def invert(images): return 255 - images
def first(xs):
    assert xs != "text"
    if not xs: raise IndexError(
        "empty")
    try:
        return xs[0]
    except TypeError:
        raise
"""
EDITS = {
    "ann": [('"max"])', '"max"]).replace(38.5, 4)'), ("t[t.mm > 9]", "t[t.mm > 9].drop(20)"), ("1.60e-19", "0.0")],
    "bob": [('"max"])', '"max"])[::-1]'), ("255 - images", "255.0 - images")],
    "cyd": [('"max"])', '"max"])[::-1]'), ("255 - images", "[[images] * 9]"), ("xs[0]", "[0] * 2_000_000")],
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("rain")
    assignment = course(work, RUBRIC, {"work.py": SOLUTION}, private="hidden_cases = {'charge': [6]}")
    students = {name: {"work.py": edited(SOLUTION, *edits)} for name, edits in EDITS.items()}
    graded = grade(work, students, assignment=assignment)
    assert graded.done.returncode == 0, graded.done.stderr
    return graded


def test_the_verdicts(graded):
    assert {name: " ".join(graded.statuses(name).values()) for name in EDITS} == {
        "ann": "fail fail review pass pass",
        "bob": "review pass pass review pass",
        "cyd": "review pass pass review fail",
    }


def test_the_summary_and_the_class_page_name_the_option(graded):
    for text in (graded.done.stdout, (graded.out / "index.html").read_text("utf-8")):
        assert "A waits for 2 of 3, because only the order of rows differs" in text
        assert "any_order=True" in text
        assert "C waits for 1 of 3" in text
        assert "Tolerance(absolute=0)" in text
    assert "9.6" not in graded.said("ann"), "a doubt on a hidden input gives nothing away"


@pytest.mark.parametrize("width", [1000, 360])
def test_the_page_shows_both_tables_with_the_difference_marked(graded, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((graded.out / "feedback" / "ann.html").as_uri())
    assert page.locator("#q-A table mark").all_inner_texts() == ["4.0", "38.5"]
    assert page.locator("#q-A tbody th").first.inner_text() == "<b>Cork</b>"
    assert page.locator("#q-B table mark").all_inner_texts()[1:] == ["Ayr", "2001", "27.0"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()


@pytest.mark.parametrize(
    ("cases", "body", "says"),
    [
        ("[[1], []]", "sum(x) / len(x)", "stops at line 2 of `work.py` with `ZeroDivisionError"),
        ("['{', '1']", "__import__('json').loads(x)", "which its own code does not raise"),
        ("[Code('f([1, 2])[5]')]", "x", "own Code fails at `f([1, 2])[5]` with `IndexError"),
        ("[40_000_000]", "bytes(x)", "A value may hold 32 MB"),
        ("[bytes(40_000_000)]", "len(x)", "the arguments of a call are too large"),
    ],
)
def test_a_reference_that_stumbles_or_is_too_large_is_refused(tmp_path, cases, body, says):
    rubric = f"rubric = Rubric('', Question('A', 1, '', returns(Calls(Module('work.py'), 'f', {cases}))))"
    solution = {"work.py": f"def f(x):\n    return {body}\n"}
    done = grade(tmp_path, {"ada": solution}, assignment=course(tmp_path, rubric, solution)).done
    assert done.returncode == 2
    assert says in " ".join(done.stderr.split())


def test_a_printed_array_that_numpy_abbreviates_is_refused(tmp_path):
    rubric = "rubric = Rubric('', Question('A', 1, '', printed('A', Script('work.py'))))"
    solution = {"work.py": "import numpy\nprint('A:', numpy.arange(2000))"}
    done = grade(tmp_path, {"ada": solution}, assignment=course(tmp_path, rubric, solution)).done
    assert done.returncode == 2
    assert "at most 1,000 entries" in " ".join(done.stderr.split())
