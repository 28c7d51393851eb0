"""A search is judged from its recorded fits, on an assignment that is none of the five."""

import textwrap

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from small_assignments import Small, gets, right

from grader.checks.learning.fits import Fit, Rows
from grader.checks.learning.fitted_rows import LabelledTable
from grader.sandbox.recorders import models

TABLE = """
    generator = np.random.RandomState(5)
    X = generator.normal(size=(150, 3))
    y = X[:, 0] + X[:, 1] ** 2 + generator.normal(0, 0.5, 150) > 1
"""
RUBRIC = f"""
    import numpy as np
    from grader import Question, Rubric, Script, Tuning, check, fits, wrap
    {TABLE}
    model = "sklearn.neighbors.KNeighborsClassifier"
    watched = [f"{{model}}.fit", f"{{model}}.predict"]
    run = Script("knn.py")

    def step(judge):
        inner = check(run)(lambda seen: judge(Tuning(fits(seen), X, y, training=range(103))))
        return wrap(lambda evidence, inner: inner.judge(evidence), inner, watch=watched)

    rubric = Rubric(
        "Neighbours",
        Question("split", 1, "Split", step(Tuning.judge_split)),
        Question("folds", 1, "Folds", step(Tuning.judge_folds)),
        Question("choice", 1, "Choice", step(Tuning.judge_choice)),
        Question("refit", 1, "Refit", step(Tuning.judge_refit)),
    )
"""
SOLUTION = f"""
    import numpy as np
    from sklearn.neighbors import KNeighborsClassifier
    {TABLE}
    train, test = np.arange(103), np.arange(103, 150)
    folds = np.array_split(train, 4)

    def score(k, fitted, asked):
        A, B = X[fitted], X[asked]
        return KNeighborsClassifier(k).fit(A, y[fitted]).score(B, y[asked])

    best = max([1, 7, 51], key=lambda k: np.mean([score(k, np.setdiff1d(train, fold), fold) for fold in folds]))
    print(score(best, train, test))
"""
FOLDS = "np.array_split(train, 4)"
NEIGHBOURS = Small(
    "neighbours",
    textwrap.dedent(RUBRIC),
    {"knn.py": SOLUTION},
    {
        "plain": right(),
        "shuffled": right((FOLDS, "np.array_split(generator.permutation(train), 7)")),
        "left-over": right((FOLDS, "np.split(train[:100], 5)")),
        "scaled-in-each-fold": right(
            (
                "    return K",
                "    A, B = [((part - A.mean(0)) / A.std(0)).astype('f4') for part in (A, B)]\n    return K",
            )
        ),
        "skips-a-fold": gets("folds=fail", ("in folds]", "in folds[1:]]"), says="A fold is never used"),
        "one-fold": gets("folds=fail", ("in folds]", "in folds[:1]]"), says="no cross-validation"),
        "leak": gets("folds=fail choice=review", ("np.setdiff1d(train, fold)", "train"), says="rows that validate it"),
        "on-test-rows": gets(
            "folds=fail choice=review", ("np.setdiff1d(train, fold), fold", "train, test"), says="test rows take part"
        ),
        "worst": gets("choice=review", ("max(", "min("), says=r"Mean validation accuracy: 0\.\d+ for n_neighbors = 1"),
        "no-refit": gets("refit=partial", ("best, train,", "best, np.setdiff1d(train, folds[0]),")),
        "refit-on-all": gets("refit=fail", ("best, train,", "best, np.arange(150),")),
        "one-row-late": gets("split=partial", ("arange(103, 150)", "arange(104, 150)")),
        "random-split": gets(
            "split=fail", ("np.arange(103), np.arange(103, 150)", "np.split(generator.permutation(150), [103])")
        ),
        "overlapping-folds": gets("folds=review", (FOLDS, "[train[start : start + 40] for start in (0, 30, 60)]")),
        "other-rows": gets("folds=review choice=review refit=review", ("A, B = X[fitted]", "A, B = X[fitted] ** 3")),
    },
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return NEIGHBOURS.grade(tmp_path_factory.mktemp("neighbours"))


@pytest.mark.parametrize("student", NEIGHBOURS.students)
def test_verdicts(graded, student):
    NEIGHBOURS.assert_verdicts(graded, student)


def recorded(X, y):
    details = models.fitting(KNeighborsClassifier(), X, y)
    return Fit(details["settings"], Rows(**details))


@pytest.mark.parametrize("seed", range(20))
def test_any_subset_is_found_in_any_order_and_scale(seed):
    generator = np.random.RandomState(seed)
    X = np.column_stack([generator.randint(1, 4, (90, 2)), generator.normal(size=90).round(seed % 3)])
    y = generator.uniform(size=90) < 0.4
    picked = generator.permutation(90)[:75]
    table = LabelledTable(X, y)
    scaled = (X[picked] - generator.normal(size=3)) * generator.uniform(0.1, 9, 3)
    located = table.locate(recorded(scaled, np.where(y[picked], 2, 4)))
    assert located.rows.tolist() == table.tally(picked).tolist()
    assert located.true_rows.tolist() == table.tally(picked, only_true=True).tolist()
    assert table.locate(recorded(scaled, generator.permutation(y[picked]))) is None


@pytest.mark.parametrize("values", ["", "not base64", "eJwDAAAAAAE="])
def test_a_spoiled_record_is_no_table(values):
    assert Rows(0, (2, 2), classes=(0, 1), values=values).table() is None
