"""Gradient descent under any names, on a tiny assignment whose students each write their loop in another style."""

import html
import re
import textwrap

import numpy as np
import pytest
from classroom import course, grade, ipynb

from grader.checks.learning.descent.placing import columns_from, rows_in

DATA = """
import numpy as np
rng = np.random.RandomState(3)
X = np.column_stack([np.ones(90), rng.normal(size=(90, 3))])
y = X @ [1.0, 2.0, -1.0, 0.5] + rng.normal(size=90)
"""
PUBLIC = (
    DATA
    + """
def ridge(fitting, shrinking):
    return lambda X, y, w, alpha: fitting * X.T @ (X @ w - y) / len(y) + shrinking * alpha * w

GRADIENTS = [
    Way(ridge(2, 1)),
    Way(ridge(1, 1), "The 2 is missing."),
    Way(ridge(2, 2), "The penalty is doubled."),
    Way(lambda X, y, w: 2 * X.T @ (X @ w - y) / len(y), "The penalty is left out."),
]
scripts, notebook = Scripts(), Notebook("work.ipynb", {})
GRID = [(rate, alpha, size) for rate in (0.003, 0.02) for alpha in (0.07, 0.9) for size in (6, 10)]

def found(evidence):
    run = notebook if evidence.submission.candidates("*.ipynb") else scripts
    return descents(evidence, run, GRADIENTS, lengths=[3, 4])

def search(evidence):
    *tried, final = found(evidence).each or [None]
    if not tried or not found(evidence).is_complete:
        return Finding(None, "No search.")
    if sorted((each.rate, each.penalty, each.batch) for each in tried) != GRID:
        return Finding(None, f"Another grid: {[(each.rate, each.penalty, each.batch) for each in tried]}")
    if not all(each.is_on(X[:60]) for each in tried) or not final.is_on(X):
        return Finding(0, "Other rows.")
    best = min(tried, key=lambda each: np.mean((X[60:] @ each.weights_for(X) - y[60:]) ** 2))
    error = np.mean((X @ final.weights_for(X) - y) ** 2)
    is_best = (final.rate, final.penalty, final.batch) == (best.rate, best.penalty, best.batch)
    return Finding(float(is_best and f"{error:.6f}" in found(evidence).seen.stdout), "")

rubric = Rubric(
    "Descent",
    Question("step", 1, "", Check(lambda evidence: found(evidence).step, (scripts,))),
    Question("search", 1, "", Check(search)),
)
"""
)
SEARCH = """
scores = {}
for eta in (0.003, 0.02):
    for alpha in (0.07, 0.9):
        for B in (6, 10):
            w = fit(X[:60], y[:60], eta, alpha, B)
            scores[eta, alpha, B] = np.mean((X[60:] @ w - y[60:]) ** 2)
w = fit(X, y, *min(scores, key=scores.get))
print(f"{np.mean((X @ w - y) ** 2):.6f}")
"""
PLAIN = """
def fit(X, y, eta, alpha, B):
    w = np.zeros(4)
    for _ in range(500):
        rows = rng.choice(len(X), B)
        w = w - eta * (2 / B * X[rows].T @ (X[rows] @ w - y[rows]) + alpha * w)
    return w
"""
STYLES = {
    "class-in-place-columns": """
        class Model:
            def __init__(self, **options):
                self.options, self.theta = options, rng.normal(size=(4, 1))
            def slope(self, A, b):
                return -2 * A.T.dot(b - A.dot(self.theta)) / len(b) + self.options["l2"] * self.theta
            def update(self, A, b):
                chosen = rng.permutation(len(A))[: self.options["n"]]
                self.theta -= self.options["lr"] * self.slope(A[chosen], b[chosen, None])
        def fit(X, y, eta, alpha, B):
            model = Model(lr=eta, l2=alpha, n=B)
            for _ in range(500):
                model.update(X, y)
            return model.theta.ravel()
    """,
    "endless-while-and-cursor": """
        def fit(X, y, eta, alpha, B):
            w, at, done = np.zeros(4), 0, 0
            while done < 10**9:
                w = (1 - eta * alpha) * w + 2 * eta / B * (y[at : at + B] - X[at : at + B] @ w) @ X[at : at + B]
                at = (at + B) % len(X)
                done += 1
            return w
    """,
    "epochs-and-generator": """
        def batches(X, y, B):
            order = rng.permutation(len(X))
            for start in range(0, len(X), B):
                yield X[order[start : start + B]], y[order[start : start + B]]
        def fit(X, y, eta, alpha, B):
            w = np.zeros(4)
            for epoch in range(10**6):
                for A, b in batches(X, y, B):
                    w -= eta * (2 * A.T @ (A @ w - b) / len(b) + alpha * w)
            return w
    """,
    "epochs-and-slices": """
        def fit(X, y, eta, alpha, B):
            w = np.zeros(4)
            for epoch in range(500):
                order = rng.permutation(len(X))
                A, b = X[order], y[order]
                for k in range(len(X) // B):
                    error = A[k * B : (k + 1) * B] @ w - b[k * B : (k + 1) * B]
                    w = w - eta * (2 / B * A[k * B : (k + 1) * B].T @ error + alpha * w)
            return w
    """,
    "frames-with-the-target": """
        import pandas as pd
        def fit(X, y, eta, alpha, B):
            frame = pd.DataFrame(X).assign(target=y)
            w = pd.Series(np.zeros(4))
            for _ in range(500):
                part = frame.sample(B)
                error = part.iloc[:, :4].to_numpy() @ w.to_numpy() - part.target.to_numpy()
                w = w - eta * (2 / B * error @ part.iloc[:, :4].to_numpy() + alpha * w)
            return w.to_numpy()
    """,
    "own-intercept-and-summing-loop": """
        def fit(X, y, eta, alpha, B):
            features, w, bias = X[:, 1:], [0.0, 0.0, 0.0], 0.0
            for _ in range(500):
                rows = rng.choice(len(X), B).tolist()
                total, level = np.zeros(3), 0.0
                for row in rows:
                    error = features[row] @ w + bias - y[row]
                    total += 2 * error * features[row] / B
                    level += 2 * error / B
                for j in range(3):
                    w[j] -= eta * (total[j] + alpha * w[j])
                bias -= eta * (level + alpha * bias)
            return np.append(bias, w)
    """,
    "samples-as-columns-in-another-order": """
        def fit(X, y, eta, alpha, B):
            wide, new = X[:, ::-1].T, np.zeros(4)
            for _ in range(500):
                old = new
                rows = rng.choice(len(X), B)
                new = old - eta * (2 / B * wide[:, rows] @ (old @ wide[:, rows] - y[rows]) + alpha * old)
            return new[::-1]
    """,
}
PASTED = """
rates, alphas, sizes, scores = [0.003, 0.02], [0.07, 0.9], [6, 10], np.zeros((2, 2, 2))
A, b = X[:60], y[:60]
for i in range(2):
    for j in range(2):
        for k in range(2):
            w = np.zeros(4)
            for t in range(500):
                rows = rng.choice(60, sizes[k])
                w = w - rates[i] * (2 * A[rows].T @ (A[rows] @ w - b[rows]) / sizes[k] + alphas[j] * w)
            scores[i, j, k] = np.mean((X[60:] @ w - y[60:]) ** 2)
i, j, k = np.unravel_index(scores.argmin(), scores.shape)
eta, alpha, B = rates[i], alphas[j], sizes[k]
w = np.zeros(4)
for t in range(500):
    rows = rng.choice(90, B)
    w = w - eta * (2 * X[rows].T @ (X[rows] @ w - y[rows]) / B + alpha * w)
print(f"{np.mean((X @ w - y) ** 2):.6f}")
"""


def script(fit, search=SEARCH):
    return {"work.py": DATA + textwrap.dedent(fit) + search}


CLOSED_FORMS = """
eye = np.identity(4)
for alpha in np.logspace(-3, 2, 20):
    w = np.linalg.solve(X.T @ X + alpha * eye, X.T @ y)
"""
ENDLESS_SEARCH = "import itertools\n" + SEARCH
RIGHT = {name: script(fit) for name, fit in STYLES.items()} | {
    "plain": script(PLAIN),
    "imported": {"work.py": "from model import *\n" + SEARCH, "model.py": DATA + PLAIN},
    "after-a-closed-form": script(CLOSED_FORMS + PLAIN),
    "pasted": script("", PASTED),
    "endless-notebook": {"work.ipynb": ipynb(DATA, PLAIN.replace("range(500)", "itertools.count()"), ENDLESS_SEARCH)},
    "timed-notebook": {"work.ipynb": ipynb(DATA, "%%time\n" + PLAIN, SEARCH)},
}
MOMENTUM = PLAIN.replace("w = np.zeros(4)", "w = v = np.zeros(4)").replace("w = w - eta * (", "v = 0.9 * v - eta * (")
OTHERS = {
    "no-two": (script(PLAIN.replace("2 / B", "1 / B")), "fail", "pass", "The 2 is missing"),
    "doubled": (script(PLAIN.replace("alpha * w", "2 * alpha * w")), "fail", "pass", "doubled"),
    "no-penalty": (script(PLAIN.replace(" + alpha * w", "")), "fail", "review", "left out"),
    "wrong-in-the-copy": (script("", PASTED.replace("(2 * X[rows]", "(X[rows]")), "fail", "pass", "The 2 is missing"),
    "unknown-factor": (script(PLAIN.replace("2 / B", "7 / B")), "review", "review", "Its weights are `w`"),
    "momentum": (
        script(MOMENTUM.replace("    return", "        w = w + v\n    return")),
        "review",
        "review",
        "No loop",
    ),
    # With these two in sight, a missing 2 cannot be told from the right step.
    "folded": (
        script(
            PLAIN.replace("for _", "half, double = alpha / 2, 2 * eta\n    for _").replace(
                "* w)", "* w + 0 * half * double)"
            )
        ),
        "review",
        "pass",
        "and also this",
    ),
    "worst-chosen": (script(PLAIN, SEARCH.replace("*min(", "*max(")), "pass", "fail", ""),
    "no-refit": (script(PLAIN, SEARCH.replace("fit(X, y,", "fit(X[:60], y[:60],")), "pass", "fail", "Other rows"),
    "closed-form": (script("def fit(X, y, *_): return np.linalg.lstsq(X, y, rcond=None)[0]"), "review", "review", ""),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("descents")
    students = RIGHT | {name: files for name, (files, *_) in OTHERS.items()}
    return grade(folder, students, assignment=course(folder, PUBLIC, script(PLAIN)))


@pytest.mark.parametrize("student", RIGHT)
def test_a_right_descent_is_proved_in_any_style(graded, student):
    assert graded.statuses(student) == {"step": "pass", "search": "pass"}, graded.said(student) + graded.done.stderr


@pytest.mark.parametrize("student", OTHERS)
def test_a_wrong_descent_is_named_and_a_doubt_goes_to_a_person(graded, student):
    _, step, search, says = OTHERS[student]
    assert graded.statuses(student) == {"step": step, "search": search}, graded.said(student)
    assert says in graded.said(student)


def test_the_page_shows_the_line_of_a_wrong_loop(graded):
    assert "range(500)" in html.unescape(re.sub("<[^>]+>", "", graded.page("no-two")))


@pytest.mark.parametrize("seed", range(10))
def test_rows_are_found_in_any_order_and_scaling_of_some_columns(seed):
    generator = np.random.default_rng(seed)
    table = np.column_stack([np.ones(120), generator.normal(size=(120, 5))])
    rows = generator.permutation(120)[: generator.integers(20, 120)]
    own = table[rows][:, 1 + generator.permutation(5)[:3]]
    assert rows_in(own, table).tolist() == rows.tolist()
    scaled = (own - own.mean(axis=0)) / own.std(axis=0)
    assert rows_in(scaled, table).tolist() == rows.tolist()
    assert np.allclose(table[rows] @ columns_from(scaled, table), scaled)
    assert rows_in(generator.normal(size=own.shape), table) is None
