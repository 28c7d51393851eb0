"""Wrong work loses exactly what it should, and is told why."""

import re

import pytest
from classroom import RECORD, ROOT, SCRIPT, before, grade, hw5

PLOT, SAVE = "plt.plot(years, days)", 'plt.savefig("plot.jpg")'
SIGN, Q4 = '"<" if slope < 0 else ">" if slope > 0 else "="', "intercept + slope * 2021"
BETA = "beta = pseudo_inverse @ Y"
COMPUTED = "Q2 Q3a Q3b Q3c Q3d Q3e Q3f Q4 Q5a Q6a"
FROM_Q3D = "Q3d Q3e Q3f Q4 Q5a Q6a"
DUMP = (ROOT / "fixtures/cs540_hw5/goldens/public/toy.txt").read_text("utf-8")
STARTER = {path.name: path.read_bytes() for path in (ROOT / "student_template/cs540_hw5").glob("hw5.*")}

# The files, the questions lost, and what a message must say.
WRONG = {
    "pasted-dump": (
        {"hw5.py": f"if __name__ == '__main__': print({DUMP!r})", "hw5.csv": RECORD},
        COMPUTED,
        "same for every input",
    ),
    "starter": (STARTER, f"Q1 {COMPUTED} Q5b Q6b", "placeholder"),
    "nothing": ({}, f"Q1 {COMPUTED} Q5b Q6b", "No `hw5.py`"),
    "every-sign": (hw5((SIGN, '"< > ="')), "Q5a", "expected `<`"),
    "another-sign-after-the-prose": (
        hw5(('print("Q6a:"', 'print("Q5a: =")\n    print("Q6a:"')),
        "Q5a output",
        "different answers",
    ),
    "each-sign-in-turn": (hw5((SIGN, '"<\\nQ5a: >"')), "Q5a output", "different answers"),
    "two-predictions": (hw5((Q4, f"{Q4}, {Q4} + slope")), "Q4", "vector of 2"),
    "not-a-number": (hw5((Q4, "np.nan")), "Q4", "nan"),
    "empty-array": (hw5(('"Q3f:", beta', '"Q3f:", np.array([])')), "Q3f", "vector of 0"),
    "transposed": (hw5(('"Q3e:", pseudo_inverse', '"Q3e:", pseudo_inverse.T')), "Q3e", "right values, wrong shape"),
    "one-entry": (
        hw5(('"Q3d:", inverse', '"Q3d:", inverse * [[1, 1], [1, 1.5]]')),
        "Q3d",
        "row 2, column 2: you have 0.75.*other 3",
    ),
    "clipped-at-zero": (hw5((Q4, f"max(0, {Q4})")), "Q4", "expected -2185"),
    "carried-forward": (hw5((BETA, f"{BETA} * 1.1")), "Q3f", "follows from your Q3f"),
    "carried-from-the-start": (hw5(("Z = X.T @ X", "Z = X.T @ X / len(X)")), "Q3c", "from your Q3c"),
    "two-mistakes": (hw5((BETA, f"{BETA} * 1.1"), ("* 2021", "* 2022")), "Q3f Q4", "Q4: you have"),
    "typed-sign-after-a-wrong-slope": (hw5((BETA, f"{BETA} * [1, -1]"), (SIGN, '"<"')), "Q3f Q5a", "hidden input"),
    "constant-coefficients": (hw5((BETA, "beta = np.array([500.0, -0.2])")), "Q3f Q4 Q5a Q6a", "same for every"),
    "carried-forward-with-a-setting-left-behind": (
        hw5(
            ("import sys\n", "import sys\nimport math\n"),
            (BETA, f"{BETA} * 1.1"),
            ('"Q3f:", beta', '"Q3f:", beta.round(vars(math).get("digits", 12)).tolist()'),
            ("    main()\n", "    main()\n    math.digits = 2\n"),
        ),
        "Q3f",
        "follows from your Q3f, so it keeps",
    ),
    "rounded-too-soon": (
        hw5((BETA, "beta = (pseudo_inverse @ Y).round(4)")),
        "Q4 Q6a",
        "from your rounded Q3f",
    ),
    "whole-coefficients": (hw5((BETA, "beta = (pseudo_inverse @ Y).astype(int) + [0, 1e-3]")), "Q3f", "follows"),
    "no-column-of-ones": (
        hw5(("np.ones_like(years), ", ""), ("intercept, slope = beta", "intercept, slope = 0, beta[0]")),
        "Q3a Q4 Q5a Q6a",
        "follows from your Q3c",
    ),
    "sign-from-the-ends": (hw5((SIGN, '"<" if days[-1] < days[0] else ">"')), "Q5a", "hidden input"),
    "sign-against-the-intercept": (hw5((SIGN, '"<" if intercept > 0 else ">"')), "Q5a", "hidden input"),
    "sign-or-equal": (hw5((SIGN, f'{SIGN}, "or ="')), "Q5a", "expected `<`"),
    "sign-of-zero": (hw5((SIGN, '"0 < b1" if slope < 0 else "0 > b1"')), "Q5a output", "which means `>`"),
    "right-sign-of-zero": (hw5((SIGN, '"0 > b1" if slope < 0 else "0 < b1"')), "output", "no part of an answer"),
    "ticks-of-the-example": (
        hw5((PLOT, "plt.plot(days)"), before(SAVE, "plt.xticks([0, 2], [1800, 1802])")),
        "Q2",
        "is marked with",
    ),
    "year-on-the-wrong-axis": (hw5(('"Year"', '"Frozen"'), ("Days of ice", "Year")), "Q2", "swapped"),
    "work-in-a-constructor": (
        hw5(('if __name__ == "__main__":\n    main()', "class A:\n def __init__(s): s.go()\n def go(s): main()\nA()")),
        "main-guard",
        "only imported",
    ),
    "own-labels": (
        hw5(('"Q4:"', '"Prediction:"'), ('"Q5a:"', '"Q5:"'), ('"Q6a:"', '"x* ="')),
        "output",
        "without its label",
    ),
    "next-label-twice": (
        hw5(('"Q3c:"', '"Q3d:"'), ('"Q6a:"', '"Q5a:"'), ("Q6b:", "Q5b:")),
        "output",
        "Q3c is printed without",
    ),
    "shape-before-the-answer": (hw5(('"Q3f:", beta', '"Q3f:", pseudo_inverse.shape, beta')), "output", r"\(2, 3\)"),
    "scribble": (hw5((PLOT, "order = days.argsort(); plt.plot(years[order], days[order])")), "Q2", "out of order"),
    "years-backwards": (hw5((PLOT, "plt.plot(years[::-1].astype(str), days)")), "Q2", "wrong labels"),
    "years-as-a-curve": (hw5((PLOT, "plt.plot(record)")), "Q2", "second curve"),
    "work-in-a-class-body": (hw5(('if __name__ == "__main__":', "class Run:")), "main-guard", "only imported"),
    "label-copied": (hw5(('"Q3d:"', '"Q3c:"')), "output", "Q3d is printed without its label"),
    "no-labels": (hw5(*((f'"Q3{part}:", ', "") for part in "abcdef")), "output", "without its label"),
    "out-of-order": (
        hw5(('    print("Q3a:", X, sep="\\n")\n', ""), before("Z =", 'print("Q3a:", X)')),
        "output",
        "before Q3a",
    ),
    "debugging-after-a-label": (hw5(('"Q3b:", Y', '"Q3b:", f"length {len(Y)}", Y')), "output", "length 3"),
    "placeholder": (hw5(("Q6b: No. It", 'Q6b: Answer") or str("')), "Q6b", "placeholder"),
    "saved-too-soon": (hw5((f"    {SAVE}\n", ""), before("plt.plot", SAVE)), "Q2", "empty"),
    "labelled-too-late": (hw5((f"    {SAVE}\n", ""), before("plt.xlabel", SAVE)), "Q2", "no label"),
    "labels-swapped": (hw5(("xlabel", "_"), ("ylabel", "xlabel"), ("plt._", "plt.ylabel")), "Q2", "swapped"),
    "axes-swapped": (hw5((PLOT, "plt.plot(days, years)")), "Q2", "wrong way round"),
    "out-of-view": (hw5((PLOT, f"{PLOT}; plt.xlim(1855, 2020)")), "Q2", "outside"),
    "invisible": (hw5((PLOT, "plt.plot(years, days, linestyle='none')")), "Q2", "0 points"),
    "plot-handed-in": ({**hw5((SAVE, "pass")), "plot.jpg": b"\xff\xd8\xff"}, "Q2", "No `plot.jpg`"),
    "plot-overwritten": (hw5((SAVE, f"{SAVE}; open('plot.jpg', 'w').close()")), "Q2", "No `plot.jpg`"),
    "banned-by-star": (
        hw5(("def main", "from numpy.linalg import *\ndef main"), (BETA, "beta = lstsq(X, Y)[0]")),
        "banned",
        r"Line 3\d of .* uses `numpy.linalg.lstsq`",
    ),
    "banned-by-eval": (hw5((BETA, "beta = eval('np.polyfit(years, Y, 1)')[::-1]")), "banned", "polyfit"),
    "banned-by-import-module": (
        hw5(before("Z =", "__import__('importlib').import_module('sk' + 'learn.linear_model').Ridge()")),
        "banned",
        "Ridge",
    ),
    "banned-in-a-helper": (
        {
            **hw5(before("Z =", "import helper; helper.f()")),
            "helper.py": "import numpy\nla = numpy.linalg\ndef f(): la.lstsq",
        },
        "banned",
        "Line 3 of `helper.py`",
    ),
    "argv-at-the-top": (hw5(("def main", "PATH = sys.argv[1]\ndef main")), "main-guard", "Line 9"),
    "hides-its-errors": (hw5(before("inverse =", "sys.excepthook = lambda *_: None\n1 / 0")), FROM_Q3D, "ZeroDivision"),
    "leaves-quietly": (hw5(before("inverse =", "import os\nos._exit(0)")), f"{FROM_Q3D} Q5b Q6b", "not printed"),
    "segfault": (hw5(before("inverse =", "import ctypes\nctypes.string_at(0)")), FROM_Q3D, "SIGSEGV"),
    "csv-row-twice": (hw5(record=RECORD + "1900,107\n"), "Q1", "1900 is there more than once"),
    "csv-every-guess": (
        hw5(record="".join(f"{y},{d}\n" for y in range(1855, 2021) for d in range(170))),
        "Q1",
        "more than once",
    ),
    "csv-without-days": (hw5(record=re.sub(r",\d+", ",n/a", RECORD)), "Q1", "without a number for days"),
    "csv-of-winters": (hw5(record=re.sub(r"(\d{4}),", r"\1-00,", RECORD)), "Q1", "no row of numbers"),
}

UNDECIDED = {
    "library-missing": (hw5(("import sys\n", "import sys\nimport no_such_library\n")), "no_such_library"),
    "a-notebook": ({"hw5.ipynb": "{}", "hw5.csv": RECORD}, "`hw5.ipynb` may hold"),
    "several-numbers": (hw5((Q4, f'"maybe", {Q4}, "or", {Q4} + 1.5')), "several values"),
    "other-processes": (hw5(before("X =", "import multiprocessing\nmultiprocessing.Pool(2)")), "other processes"),
    "two-candidates": ({"a/hw5.py": SCRIPT, "b/hw5.py": SCRIPT + "#", "hw5.csv": RECORD}, "`a/hw5.py` and `b/hw5.py`"),
}
ON_ITS_SIDE = ("xlabel", "_"), ("ylabel", "xlabel"), ("plt._", "plt.ylabel"), (PLOT, "plt.plot(days, years)")
ARGUABLE = {
    "never-if-it-rises": (
        hw5(("-intercept / slope", '"never, as b1 > 0" if slope > 0 else -intercept / slope')),
        "Q6a",
    ),
    "on-its-side": (hw5(*ON_ITS_SIDE), "Q2"),
    "ice-along-time": (hw5(("Days of ice", "Time"), ('"Year"', '"Frozen days"')), "Q2"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    cases = WRONG | UNDECIDED | ARGUABLE
    return grade(tmp_path_factory.mktemp("wrong"), {name: case[0] for name, case in cases.items()})


@pytest.mark.parametrize("student", WRONG)
def test_what_is_lost_and_said(graded, student):
    _, lost, says = WRONG[student]
    assert graded.lost(student) == set(lost.split()), graded.said(student)
    assert re.search(says, graded.said(student))


@pytest.mark.parametrize("student", UNDECIDED)
def test_what_cannot_be_decided_waits_for_a_person(graded, student):
    assert "Q4" in graded.having(student, "review")
    assert graded.lost(student) - {"output"} == set()
    assert UNDECIDED[student][1] in graded.said(student)
    assert next(row["attention"] for row in graded.rows() if row["student"] == student)


@pytest.mark.parametrize("student", ARGUABLE)
def test_another_reading_of_the_handout_waits_for_a_person(graded, student):
    assert graded.having(student, "review") == {ARGUABLE[student][1], "Q5b", "Q6b"}, graded.said(student)
    assert graded.lost(student) - {"output"} == set()


def test_a_setting_left_behind_casts_no_doubt_on_follow_through(graded):
    assert graded.having("carried-forward-with-a-setting-left-behind", "review") == {"Q5b", "Q6b"}


def test_only_a_program_that_ignores_its_input_is_sent_to_its_argument(graded):
    assert "sys.argv" in graded.said("pasted-dump")
    assert "sys.argv" not in graded.said("sign-from-the-ends")


def test_written_answers_that_a_crash_kept_from_being_printed_are_read(graded):
    assert graded.having("segfault", "review") == {"Q5b", "Q6b"}
    assert "A person will mark what your code has there" in graded.said("segfault")


def test_wrong_work_is_no_error(graded):
    assert graded.done.returncode == 0


def test_the_starter_earns_nothing(graded):
    assert graded.result("starter")["score"] == graded.result("starter")["pending"] == 0


def test_listing_every_value_earns_next_to_nothing(graded):
    assert graded.result("csv-every-guess")["questions"][0]["score"] < 0.1


def test_the_public_finding_is_kept_beside_the_private_one(graded):
    q4 = next(each for each in graded.result("carried-forward")["questions"] if each["id"] == "Q4")
    assert [(each["part"], each["points"], each["finding"]["credit"]) for each in q4["findings"]] == [
        ("public", 0, 0),
        ("private", 8, 1),
    ]
