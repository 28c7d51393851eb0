"""CSCE 623 HW3 and COM4509 Assignment 1, beyond what `grader verify` proves."""

import re

import pytest
from classroom import ROOT, grade, ipynb, solution_of

CSCE, COM = ROOT / "reference/csce623_hw3", ROOT / "reference/com4509_a1"


def starter(assignment):
    return {path.name: path.read_bytes() for path in (ROOT / "student_template" / assignment.name).iterdir()}


def test_loocv_gives_the_published_errors():
    text = (ROOT / "fixtures/csce623_hw3/goldens/hidden/notebook.txt").read_text("utf-8")
    errors = [float(number) for number in re.search(r"MSE by order: \[(.*)\]", text)[1].split()]
    assert errors == [8.51560, 3.36665, 3.45474, 3.54538, 3.62430, 3.72125, 3.82595]


@pytest.mark.parametrize("assignment", [CSCE, COM], ids=lambda path: path.name)
def test_the_starter_earns_nothing(tmp_path, assignment):
    graded = grade(tmp_path, {"starter": starter(assignment)}, assignment=assignment)
    assert graded.result("starter")["score"] == 0
    assert graded.result("starter")["problems"] == []
    assert len(graded.lost("starter")) >= 6


def test_the_report_says_that_the_data_is_a_stand_in(tmp_path):
    graded = grade(tmp_path, {"right": solution_of(COM.name)}, assignment=COM)
    assert (graded.result("right")["score"], graded.result("right")["pending"]) == (13, 7)
    assert "stand-in" in graded.page("right")
    assert "stand-in" in graded.done.stdout


OLD_NAMES = solution_of(
    CSCE.name,
    ("df1 = makeData()", "df1 = pd.DataFrame().append(makeData())"),
    ('df["y"].to_numpy()', 'df["y"].to_numpy(np.float)'),
)
CHAINED = solution_of(
    COM.name,
    ("import pandas as pd\n", "import pandas as pd\nimport warnings\nwarnings.filterwarnings('ignore')\n"),
    (
        "imputed = labelled[features].fillna(means)",
        "imputed = labelled[features].copy()\n"
        "for name in features:\n    imputed[name].fillna(means[name], inplace=True)",
    ),
)


@pytest.mark.parametrize(
    ("assignment", "files", "full"),
    [(CSCE, OLD_NAMES, (85, 15)), (COM, CHAINED, (13, 7))],
    ids=["removed-names", "chained-assignment"],
)
def test_work_for_older_libraries(tmp_path, assignment, files, full):
    graded = grade(tmp_path, {"old": files}, assignment=assignment)
    assert (graded.result("old")["score"], graded.result("old")["pending"]) == full, graded.said("old")
    assert "so it was graded on numpy 1.23.5" in graded.page("old")


STAR = 'plt.plot(orders[best], loocv_mse[best], "r*", markersize=14)'
LINE = 'plt.plot(orders, line, marker="o", markevery=[line.argmin()])'
MEAN = "residuals @ residuals / len(residuals)"
COUNTS = 'print("n =", n, "and p =", p)'
# Edits, the questions lost, and those left undecided.
CROSS_VALIDATION = {
    "counts-in-a-sentence": ([(COUNTS, "print('It has 1 feature, 100 observations')")], "", ""),
    "counts-displayed": ([(COUNTS, "from IPython.display import Markdown\nMarkdown(f'n = {n}, p = {p}')")], "", ""),
    "two-features-and-a-stray-1": ([(COUNTS, "print('100 observations and 2 features, seed 1')")], "Step2", ""),
    "trend-line-by-polyfit": ([('plt.xlabel("x")', "plt.plot([0, 1], np.polyfit(df1.x, df1.y, 1))")], "", ""),
    "tries-other-data-later": (
        [('print("Best order by', 'KFOLDerr(makeData(1, 101), 2, 5, 1)\nprint("Best order by')],
        "",
        "",
    ),
    "refuses-a-fold-for-each-row": ([("    fold_of =", "    assert k < len(df)\n    fold_of =")], "", ""),
    "stores-rounded": ([("= VALSETerr(df1, order, seed)", "= round(VALSETerr(df1, order, seed), 2)")], "", ""),
    "annotates-the-best": ([(STAR, "plt.annotate('best', (orders[best], loocv_mse[best]))")], "", ""),
    "annotates-the-worst": ([(STAR, "plt.annotate('best', (1, loocv_mse[0]))")], "Step7", ""),
    "colours-the-best-bar": ([(STAR, "plt.clf()\nplt.bar(orders, loocv_mse, color=list('brbbbbb'))")], "", ""),
    "shades-the-best": ([(STAR, "plt.axvspan(1.8, 2.2)")], "", "Step7"),
    "marks-every-point-too": ([(LINE, f"{LINE}\n        plt.scatter(orders, line)")], "Step11", ""),
    "lines-start-with-a-gap": (
        [(LINE, LINE.replace("orders, line", "[np.nan, *line]").replace("()]", "() + 1]"))],
        "",
        "",
    ),
    "one-heading-for-two-steps": ([("Step 6", "Steps 6-7"), ("Step 7", "The plot")], "", ""),
    "helper-sums": ([(MEAN, "residuals @ residuals")], "Step8", ""),
    "helper-sums-and-rows-left-over": (
        [(MEAN, "residuals @ residuals"), ("np.arange(len(df)) % k", "np.arange(len(df)) // (len(df) // k)")],
        "Step8 Step9",
        "",
    ),
    "helper-leaks": ([("(X[train], y[train])", "(X, y)")], "Step5", "Step8 Step9"),
    "only-the-folds-take-a-root": (
        [("np.array([mean_error(X, y, fold_of", "np.sqrt([mean_error(X, y, fold_of")],
        "Step9",
        "",
    ),
    "names-the-range-of-orders": ([("Order {orders[best]} is best", "Of orders 1 to 7 the quadratic is best")], "", ""),
    "shuffles-the-callers-frame": (
        [("    middle =", "    df.iloc[:] = df.to_numpy()[shuffled]\n    shuffled.sort()\n    middle =")],
        "",
        "Step10",
    ),
    "another-df1": ([("df1 = makeData()", "df1 = makeData(2)")], "Step3", ""),
    "splits-the-frame": (
        [
            (
                "    X, y = design(df, modelOrder)\n    fold_of",
                "    X, y = design(pd.concat(np.array_split(df, k)), modelOrder)\n    fold_of",
            )
        ],
        "",
        "",  # It is right on the older libraries.
    ),
}


@pytest.fixture(scope="module")
def cross_validation(tmp_path_factory):
    students = {name: solution_of(CSCE.name, *case[0]) for name, case in CROSS_VALIDATION.items()}
    return grade(tmp_path_factory.mktemp("csce"), students, assignment=CSCE)


@pytest.mark.parametrize("student", CROSS_VALIDATION)
def test_cross_validation_verdicts(cross_validation, student):
    _, lost, undecided = CROSS_VALIDATION[student]
    assert cross_validation.lost(student) == set(lost.split()), cross_validation.said(student)
    assert cross_validation.having(student, "review") == {"Step12", "Step13", *undecided.split()}


SMALL_GRID = [("(-3, 1, 5)", "(-3, 1, 2)"), ("(-3, -1.3, 5)", "(-2, -1.3, 2)"), ("(20, 200, 5,", "(20, 200, 2,")]
DRAW = "np.random.default_rng(CARD_DIGITS).permutation(count)"
READ = 'pd.read_excel("AirQualityUCI.xlsx", '
READ_CSV = 'pd.read_csv("AirQualityUCI.csv", sep=";", decimal=",", '
ONLY_PRINTED = [
    ("closed_mse = mse(X_test, y_test, w_closed)", "closed_mse = round(mse(X_test, y_test, w_closed), 2)"),
    ("MSE {closed_mse:.5f};", "MSE {closed_mse};"),
]
RIDGE = {
    # Several right choices share a notebook, since each notebook takes seconds.
    "csv-columns-as-samples-outline-other-headings": (
        [
            (READ, READ_CSV),
            ("normalised = (imputed - centres) / deviations", "wide = ((imputed - centres) / deviations).T"),
            ("with_ones(normalised)", "with_ones(wide.T)"),
            ("bins=40", "bins=40, histtype='step'"),
            ("Question 7", "Task 7"),
            *ONLY_PRINTED,
        ],
        "",
        "",
    ),
    "csv-trained-on-test-rows": (
        [(READ, READ_CSV), ("minibatch_descent(X, y, *chosen)", "minibatch_descent(X_test, y_test, *chosen)")],
        "Q8",
        "",
    ),
    "rounding-hides-the-test-rows-own-means": (
        [("held[features].fillna(means)", "held[features].fillna(held[features].mean())"), *ONLY_PRINTED],
        "Q7",
        "",
    ),
    "explores-first": (
        [
            (
                "first, second =",
                "some = air_quality.iloc[:, 2] < 0\na, b = air_quality[some], air_quality[~some]\nfirst, second =",
            )
        ],
        "",
        "",
    ),
    "columns-reordered": (
        [("first, second =", "air_quality = air_quality[sorted(air_quality)]\nfirst, second =")],
        "",
        "",
    ),
    "answer-starts-like-a-heading": ([("Hardly any:", "Using ridge regression to predict CO changes little:")], "", ""),
    "errors-only-rounded": (
        [
            ("errors = [mse(", "errors = [round(mse("),
            ("alpha)) for alpha in alphas]", "alpha)), 5) for alpha in alphas]"),
        ],
        "",
        "",
    ),
    "seeded-too-late": ([(DRAW, "np.random.permutation(count)\n    np.random.seed(CARD_DIGITS)")], "Q3", ""),
    "five-alphas": ([("(-3, 2, 20)", "(-3, 2, 5)")], "", "Q6 Q7 Q8"),
    "no-intercept": (
        [("np.ones(len(table))", "np.zeros(len(table))"), ("closed_form(X, y, 0)", "w_closed")],
        "Q6",
        "Q8",
    ),
    "no-search": ([("in np.logspace(-3, 1, 2)", "in [0.001]"), ("in np.logspace(-2, -1.3, 2)", "in [0.03]")], "Q8", ""),
    "validation-set-a-row-short": (
        [("X[check], y[check]", "X[check[1:]], y[check[1:]]")],
        "",
        "Q8",
    ),
    "right-formula-only-in-q7": (
        [
            ("n * alpha / 2 * np.identity(width)", "n * alpha * np.identity(width)"),
            ("closed_form(X, y, best_alpha)", "closed_form(X, y, best_alpha / 2)"),
        ],
        "Q6",
        "Q8",
    ),
    "descent-in-epochs-under-another-name": (
        [
            ("minibatch_descent(X, y, alpha", "sgd(X, y, alpha"),
            ("minibatch_descent(X_fit", "sgd(X_fit"),
            ("minibatch_descent(X, y, *", "sgd(X, y, *"),
            ("for _ in range(iterations):", "for _ in range(5):\n      for start in range(0, len(X) - B, B):"),
            ("generator.choice(len(X), B, replace=False)", "slice(start, start + B)"),
        ],
        "",
        "",
    ),
    "one-batch": ([("generator.choice(len(X), B, replace=False)", "np.arange(B)")], "Q8", ""),
    "tuned-on-test-rows": ([("mse(X_check, y_check, minibatch", "mse(X_test, y_test, minibatch")], "Q8", ""),
}


UP_TO_Q5 = [
    "md # Q3",
    "import numpy as np, pandas as pd\ndata = pd.read_excel('AirQualityUCI.xlsx', usecols=range(2, 15))\n"
    "train = data.sample(frac=0.7, random_state=31415).replace(-200, np.nan)",
    "md # Q4",
    "print(train.isna().mean())\ntrain = train.dropna(subset='CO(GT)').drop(columns='NMHC(GT)')\n"
    "train = train.fillna(train.mean())",
    "md # Q5\nThe units differ.",
    "y = train.pop('CO(GT)')\nX = ((train - train.mean()) / train.std()).assign(one=1.0)\n"
    "def fit(X, y, a):\n    return np.linalg.solve(X.T @ X + len(X) * a / 2 * np.eye(12), X.T @ y)\n"
    "def error(rows, a):\n    return ((X @ fit(X.loc[rows], y[rows], a) - y).drop(rows) ** 2).mean()",
    "md # Q6\nThere is little to overfit.",
]
LABELS, TUNE = "X.sample(frac=0.7, random_state=31415).index", "np.logspace(-3, 2, 20)"
# Q6 of notebooks that keep no table of the second split, and its status.
SECOND_SPLITS = {
    "by-labels": (
        f"np.random.seed(31415)\nnp.random.rand()\nrows = X.sample(frac=0.7).index\n"
        f"e = {{a: error(rows, a) for a in {TUNE}}}\nmin(e, key=e.get)",
        "pass",
    ),
    "never-stored": (f"e = {{a: error({LABELS}, a) for a in {TUNE}}}\nmin(e, key=e.get)", "pass"),
    "only-the-model-kept": (
        f"rows = {LABELS}\nw = fit(X.loc[rows], y[rows], min({TUNE}, key=lambda a: error(rows, a)))",
        "review",
    ),
}


@pytest.fixture(scope="module")
def ridge(tmp_path_factory):
    students = {name: solution_of(COM.name, *SMALL_GRID, *case[0]) for name, case in RIDGE.items()}
    students |= {name: {"UCard_31415.ipynb": ipynb(*UP_TO_Q5, code)} for name, (code, _) in SECOND_SPLITS.items()}
    return grade(tmp_path_factory.mktemp("com"), students, assignment=COM)


@pytest.mark.parametrize("student", RIDGE)
def test_ridge_verdicts(ridge, student):
    _, lost, undecided = RIDGE[student]
    assert ridge.lost(student) == set(lost.split()), ridge.said(student)
    assert ridge.having(student, "review") <= {"Q1", "Q2", *undecided.split()}, ridge.said(student)


@pytest.mark.parametrize("student", SECOND_SPLITS)
def test_the_second_split_is_found_without_its_tables(ridge, student):
    assert ridge.statuses(student)["Q6"] == SECOND_SPLITS[student][1], ridge.said(student)
    assert "validation errors that your own split gives were not found" not in ridge.said(student)
