"""A model's score on hidden rows, and random estimates."""

import math

import numpy as np
import pandas as pd
import pytest
from classroom import course, grade, write
from small_assignments import Small, gets, right

from grader import Calls, Data, Module, estimates, model_score
from grader.checks.functions.estimates import REPEATS, _of_samples, _Sample

MODELS = Small(
    "models",
    rubric="""
    work = Module("m.py")
    rubric = Rubric("Models", Question("Q1", 1, "Classes"), Question("Q2", 1, "Amounts"), Question("Q3", 1, "Set"))""",
    private="""
    import numpy as np
    from .public import work

    X = np.random.default_rng(3).normal(size=(120, 2))
    kinds = np.where(X[:, 0] + X[:, 1] > 0, "finch", "wren")
    y = 3 * X[:, 0] - X[:, 1]

    def mean_error(labels, predictions):
        return np.abs(labels - predictions).mean()

    checks = {
        "Q1": model_score(work, "model", X, kinds, at_least=0.9),
        "Q2": model_score(work, "regress", (X[:60], y[:60], X[60:]), y[60:], at_most=0.1, metric=mean_error),
        "Q3": model_score(work, "guesses", None, [1, 0, 0, 1, 1], at_least=0.8),
    }""",
    solution={
        "m.py": """
        import numpy as np

        class Model:
            def predict(self, X):
                return np.where(X.sum(axis=1) > 0, "finch", "wren")

        model = Model()
        guesses = [1, 0, 0, 1, 1]

        def regress(X, y, rows):
            return rows @ np.linalg.lstsq(X, y, rcond=None)[0]
        """
    },
    students={
        "other-boundary": right(("> 0", "> 0.05")),
        "function": right(("Model()", "lambda X: list(Model().predict(X))"), ("[0]", "[0][:, None]")),
        "pipeline": right(
            ("import numpy as np", "import numpy as np, pandas as pd\nfrom sklearn import pipeline, svm"),
            ("Model()", "pipeline.make_pipeline(svm.SVC(kernel='linear')).fit([[1, 1], [-1, -1]], ['finch', 'wren'])"),
            ("return rows @ np.linalg.lstsq(X, y, rcond=None)[0]", "return pd.Series(rows @ np.linalg.pinv(X) @ y)"),
        ),
        "one-miss": right(("[1, 0, 0, 1, 1]", "np.array([True, False, False, True, False])")),
        "two-misses": gets("Q3=fail", ("0, 1, 1]", "0, 0, 0]"), says="accuracy is below 0.8"),
        "unset": gets("Q3=fail", ("[1, 0, 0, 1, 1]", "..."), says="no predictions"),
        "one-feature": gets("Q1=fail", ("X.sum(axis=1)", "X[:, 0]"), says="accuracy is below 0.9"),
        "too-few": gets("Q1=fail", ("X.sum(axis=1)", "X[:9].sum(axis=1)"), says="one prediction for each row"),
        "misnamed": gets(
            "Q1=fail",
            ("class Model", "class Rule"),
            ("model = Model", "clf = Rule"),
            says="no model or function `model`",
        ),
        "training-labels": gets("Q2=fail", ("return rows @", "return y #"), says="mean error is above 0.1"),
        "not-a-number": gets("Q2=fail", ("return rows @", "return np.nan * rows @")),
        "words": gets("Q2=fail", ("return rows @", "return ['a'] * len(rows) #"), says="not of the kind"),
    },
)
DARTS = "sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(n))"
ESTIMATES = Small(
    "darts",
    rubric="""
    work = Module("m.py")
    rubric = Rubric(
        "Darts",
        Question("Q1", 1, "Pi", estimates(Calls(work, "pi", [2000]))),
        Question("Q2", 1, "Dice", estimates(Calls(work, "shares", [Code("n = 600; shares(n)")]))),
    )""",
    solution={
        "m.py": f"""
        import random

        def pi(n):
            return 4 * {DARTS} / n

        def shares(n):
            sums = [random.randint(1, 3) + random.randint(1, 3) for _ in range(n)]
            return [sums.count(total) / n for total in range(1, 7)]
        """
    },
    students={
        "numpy": right(
            (DARTS, "(__import__('numpy').random.default_rng().random((n, 2)) ** 2).sum(1).__lt__(1).sum()")
        ),
        "seeded": right(("def pi(n):", "def pi(n):\n    random.seed(1)")),
        "integral": right((DARTS, "sum((1 - random.random() ** 2) ** 0.5 for _ in range(n))")),
        "no-squares": gets("Q1=fail", ("random.random() ** 2 <", "random.random() <"), says="give or take"),
        "slightly-off": gets("Q1=fail", ("< 1 for", "< 0.96 for")),
        "few-draws": gets("Q1=fail", ("def pi(n):", "def pi(n):\n    n = 20"), says="varies by"),
        "states-it": gets("Q1=fail", (f"4 * {DARTS} / n", "3.14159"), says="draws no random numbers"),
        "draws-for-show": gets("Q1=fail", ("return 4", "4"), ("\ndef shares", "    return 3.1416\ndef shares")),
        "grid": gets("Q1=review", (DARTS, "sum((1 - (k / n) ** 2) ** 0.5 for k in range(n))")),
        "nothing": gets("Q1=fail", ("return 4", "4"), says="expected a number"),
        "one-die": gets("Q2=fail", ("random.randint(1, 3) + random.randint(1, 3)", "random.randint(2, 6)")),
    },
)
CASES = [(small, student) for small in (MODELS, ESTIMATES) for student in small.students]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return {small.name: small.grade(tmp_path_factory.mktemp(small.name)) for small in (MODELS, ESTIMATES)}


@pytest.mark.parametrize(("small", "student"), CASES, ids=[student for _, student in CASES])
def test_verdicts(classes, small, student):
    small.assert_verdicts(classes[small.name], student)


def test_the_score_is_for_the_instructor_alone(classes):
    graded = classes["models"]
    assert "The accuracy is 0.7" in str(graded.result("one-feature"))
    assert "The accuracy is 0.7" not in graded.page("one-feature")


def test_no_label_is_sent_to_the_run():
    [run] = model_score(Module("m.py"), "model", np.eye(4), ["finch", "wren"] * 2, at_least=0.9).runs
    assert run.hidden
    assert "finch" not in repr(vars(run))


@pytest.mark.parametrize(
    ("rows", "labels", "options", "says"),
    [
        (pd.DataFrame({"x": range(12), "y": [0, 1] * 6}), [0, 1] * 6, {"at_least": 0.9}, "among the rows"),
        (Data("test.csv", "x;y\n" + "3;0.0\n4;1.0\n" * 6 + "\n"), [0, 1] * 6, {"at_least": 0.9}, "are in test.csv"),
        (np.arange(12), [0] * 11 + [1], {"at_least": 0.9}, "always answering 0"),
        (np.eye(2), [0.5, 1.5], {"at_least": 0.9}, "accuracy is for classes"),
        (np.eye(2), [0, 1], {}, "at_least"),
    ],
)
def test_a_score_that_proves_nothing_is_refused(rows, labels, options, says):
    with pytest.raises(ValueError, match=says):
        model_score(Module("m.py"), "model", rows, labels, **options)


@pytest.mark.parametrize(("rows", "is_refused"), [("1,wren\n2,finch\n", True), ("1,?\n2,?\n", False)])
def test_an_input_file_may_not_hold_the_labels(tmp_path, rows, is_refused):
    solution = {"m.py": "guesses = ['wren', 'finch'] * 6"}
    rubric = "work = Module('m.py')\nrubric = Rubric('B', Question('Q1', 1, 'Birds'))"
    private = """
    from .public import work
    checks = {"Q1": model_score(work, "guesses", None, ["wren", "finch"] * 6, at_least=0.9)}"""
    assignment = course(tmp_path, rubric, solution, name="birds", private=private)
    write(tmp_path / "fixtures" / "birds" / "inputs", {"test.csv": "wing,kind\n" + rows * 6})
    graded = grade(tmp_path, {"ada": solution}, assignment=assignment)
    if is_refused:
        assert (graded.done.returncode, "the labels are in test.csv" in graded.done.stderr) == (2, True)
    else:
        assert graded.statuses("ada") == {"Q1": "pass"}


def test_a_seeded_reference_needs_its_error_stated(tmp_path):
    solution = {"m.py": "import random\ndef draw(): return random.Random(1).gauss(5, 0.1)"}
    rubric = "rubric = Rubric('D', Question('Q1', 1, 'D', estimates(Calls(Module('m.py'), 'draw', [()]){})))"
    students = {
        "right": {"m.py": solution["m.py"].replace("(1)", "()")},
        "wrong": {"m.py": solution["m.py"].replace("5", "7")},
    }
    refused = grade(tmp_path, students, assignment=course(tmp_path, rubric.format(""), solution)).done
    assert (refused.returncode, "error=" in refused.stderr) == (2, True)
    graded = grade(tmp_path, students, assignment=course(tmp_path, rubric.format(", error=0.1"), solution))
    assert [graded.statuses(name)["Q1"] for name in students] == ["pass", "fail"]
    with pytest.raises(ValueError, match="above 0"):
        estimates(Calls(Module("m.py"), "draw", [()]), error=math.nan)


def test_an_estimate_with_few_possible_values_is_judged_on_all_its_calls():
    rolls = np.random.default_rng(3).integers(1, 7, (300, 2, REPEATS)).astype(float)
    assert not any(_of_samples(_Sample.of(own), _Sample.of(wanted), "f", None) for own, wanted in rolls)
    caught = [_of_samples(_Sample.of(own + 4), _Sample.of(wanted), "f", None) for own, wanted in rolls]
    assert sum(map(bool, caught)) > 290


@pytest.mark.parametrize("share", [0.5, 0.01, 0.0005])
def test_right_estimates_of_a_share_are_not_failed_by_chance(share):
    draws = np.random.default_rng(11).binomial(1000, share, (300, 2, REPEATS)) / 1000
    assert not any(_of_samples(_Sample.of(own), _Sample.of(wanted), "f", None) for own, wanted in draws)
