"""COM4509 notebooks that keep few of their steps in variables. The expected verdicts are model-labelled."""

import pytest
from classroom import ROOT, edited, grade, ipynb

# On the stand-in, the best α of this seed is inside the grid, and the test rows favour another.
SEED = 31423
# With this one the best α is the first, which a search of any grid, or none, may give.
SEED_OF_THE_FIRST_ALPHA = 31415
NOTEBOOK = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
data = pd.read_excel("AirQualityUCI.xlsx", usecols=range(2, 15)).replace(-200, np.nan)
train = data.sample(frac=0.7, random_state=SEED)
test = data.drop(train.index)
train.isna().mean().plot.barh()

train, test = (each.dropna(subset="CO(GT)").drop(columns="NMHC(GT)") for each in (train, test))
train, test = train.fillna(train.mean()), test.fillna(train.mean())
y, y_test = train.pop("CO(GT)"), test.pop("CO(GT)")
X, X_test = (((each - train.mean()) / train.std()).assign(one=1.0) for each in (train, test))

rows = X.sample(frac=0.7, random_state=SEED).index
def fit(X, y, a):
    return np.linalg.solve(X.T @ X + len(X) * a / 2 * np.eye(X.shape[1]), X.T @ y)
def error(a):
    return ((X @ fit(X.loc[rows], y[rows], a) - y).drop(rows) ** 2).mean()
best = min(np.logspace(-3, 2, 20), key=error)
w = fit(X.loc[rows], y[rows], best)
print(best)

mse = ((X_test @ fit(X, y, best) - y_test) ** 2).mean()
"""
ONLY_THE_LOWEST = [
    (
        "best = min(np.logspace(-3, 2, 20), key=error)\nw = fit(X.loc[rows], y[rows], best)",
        "lowest = 9\nfor a in np.logspace(-3, 2, 20):\n    e = error(a)\n"
        "    if e < lowest:\n        lowest, best = e, a",
    )
]
BY_A_MASK = [
    ("train = data.sample(frac=0.7, random_state=SEED)", "mask = np.random.RandomState(SEED).permutation(9357) < 6550"),
    ("test = data.drop(train.index)\ntrain.isna().mean().plot.barh()", ""),
    ("for each in (train, test))\ntrain, test =", "for each in (data[mask], data[~mask]))\ntrain, test ="),
]
DESCENT = """A, b, v, alpha, eta = X.to_numpy(), y.to_numpy(), np.ones(11), 0.3, 0.01
for _ in range(500):
    i = np.random.choice(len(b), 32)
    v = v - eta * (2 / 32 * A[i].T @ (A[i] @ v - b[i]) + alpha * v)
mse ="""
WITHOUT_AN_INTERCEPT = [(".assign(one=1.0)", ""), ("mse =", DESCENT)]
# The seed, the edits, and the credits of a question's checks.
CASES = {
    "gaps-plotted-without-a-heading": (SEED, [], "Q4", [1, 1]),
    "only-the-best-model": (SEED, [], "Q6", [1]),
    "only-the-first-model": (SEED_OF_THE_FIRST_ALPHA, [], "Q6", [None]),
    "only-the-lowest-error": (SEED, ONLY_THE_LOWEST, "Q6", [1]),
    "lowest-error-of-five": (SEED_OF_THE_FIRST_ALPHA, [*ONLY_THE_LOWEST, ("2, 20)", "2, 5)")], "Q6", [None]),
    "split-by-a-mask": (SEED, BY_A_MASK, "Q3", [1, 1]),
    "right-step-without-an-intercept": (SEED, WITHOUT_AN_INTERCEPT, "Q8", [1, None]),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {
        name: {f"UCard_{seed}.ipynb": ipynb(*edited(NOTEBOOK, *edits).replace("SEED", str(seed)).split("\n\n"))}
        for name, (seed, edits, _, _) in CASES.items()
    }
    return grade(tmp_path_factory.mktemp("traces"), students, assignment=ROOT / "reference/com4509_a1")


def findings(graded, student, id):
    question = next(each for each in graded.result(student)["questions"] if each["id"] == id)
    return [part["finding"] for part in question["findings"] if part["points"] and not part["manual"]]


@pytest.mark.parametrize("student", CASES)
def test_a_step_is_decided_only_where_its_traces_prove_it(graded, student):
    _, _, id, credits = CASES[student]
    assert [finding["credit"] for finding in findings(graded, student, id)] == credits, graded.said(student)


def test_a_marker_gets_the_line_and_what_was_retraced(graded):
    (finding,) = findings(graded, "lowest-error-of-five", "Q6")
    assert finding["stack"] == [{"file": "cell 3", "line": 7}]
    assert "a split into 6,550 and 2,807 rows" in finding["private"]
