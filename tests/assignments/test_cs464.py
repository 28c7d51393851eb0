"""CS464 work as different people write it, in tests/fixtures. The expected verdicts are model-labelled."""

import shutil

import pytest
from classroom import ROOT, Graded, edited, grader, ipynb, write

WRITTEN = {"Q1.1", "Q1.4", "Q3.1", "Q3.2"}
PART_1 = {"Q1.2", "Q1.3", "Q1.5", "Q1.6", "Q1.7", "Q1.8"}
RANKS, FIGURES, PART_3 = {"Q1.2", "Q1.6"}, {"Q1.5", "Q1.7"}, {"Q3.3", "Q3.4"}
AUTOMATIC = PART_1 | {"Q2.1", "Q2.2", "Q2.3", "Q3.3", "Q3.4"}
RULES = {"banned", "readme"}
PAPERS = {
    "README.txt": "Run it with Python.",
    "CS464_HW2.pdf": (ROOT / "reference/cs464_hw2/solution/report.pdf").read_bytes(),
}


def work(name, *edits, file="main.py"):
    folder = ROOT / "tests/fixtures/cs464_hw2" / name
    paths = (path for path in folder.rglob("*") if path.suffix in (".py", ".ipynb"))
    files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
    return PAPERS | files | ({file: edited(files[file], *edits)} if edits else {})


CURVE = "from sklearn.metrics import roc_curve\nroc_curve([0, 1], [0.2, 0.7])"
MADE_UP = "np.diag([len(models[i].predict(X[500:])) - 1, 1])"
PADDING = "\n".join(f"step_{n} = {n}" for n in range(12))
PASTED = "part1.py"
LONG_PART_2 = (
    "import numpy as np\nA = np.loadtxt('ovariancancer.csv', delimiter=',')\nfor _ in range(10**8):\n    A @ A.T\n"
)
STUDENTS = {
    **{name: work(name) for name in ("frames", "modules", "scripts", "notebook")},
    **{name: work(name) for name in ("leaky", "header", "library", "pasted")},
    "driver": work("driver") | {"data/carbig.csv": "1,2,3\n"},
    "driver-without-data": work("driver"),
    "slips": work(
        "frames",
        ("sq.iloc[300:]", "sq.iloc[301:]"),
        ('frame(cars).plot.scatter(x="hp"', 'frame(cars).iloc[:300].plot.scatter(x="hp"'),
        ("rank(m.T @ m)", "rank(m)"),
        ("range(iterations)", "range(1, iterations)"),
        ("(tp / (tp + fp)).values", "(tp / len(df)).values"),
        ("LinearSVC(C=c, max_iter=5000)", "SVC(C=c)"),
        ("SVC(gamma=g,", "SVC(gamma=1 / (2 * g**2),"),
    ),
    "made-up-counts": work("leaky", ("matrix(y[500:], models[i].predict(X[500:]))", MADE_UP)),
    "last-fold": work("modules", ("for f in folds:", "for f in folds[:-1]:"), file="hw2/logreg.py")
    | {"trials.ipynb": ipynb("from sklearn.linear_model import Ridge\nRidge()")},
    "curve-in-part-2": PAPERS
    | {"hw.ipynb": ipynb("A = 'ovariancancer.csv'", PADDING, CURVE, "B = 'UCI_Breast_Cancer.csv'", PADDING)},
    "curve-in-part-3": PAPERS
    | {"hw.ipynb": ipynb("A = 'ovariancancer.csv'", PADDING, "B = 'UCI_Breast_Cancer.csv'", PADDING, CURVE)},
    "four-folds-of-five": work("scripts", ("in range(k)", "in range(k - 1)"), file="question3.py"),
    "worst-C": work("scripts", ("Cs[np.argmax", "Cs[np.argmin"), ("[0.001,", "[0.00001,"), file="question3.py"),
    "no-cubic-with-year": work("pasted", ("[2, 4], range(1, 4)", "[2, 5], range(1, 3)"), file=PASTED),
    "part-3-after-a-long-part-2": PAPERS | {"main.py": LONG_PART_2 + work("scripts")["question3.py"]},
    "matlab": PAPERS | {"main.m": "cars = csvread('carbig.csv');\n"},
    "two-languages": PAPERS | {"q1.py": "print('carbig.csv')\n", "q2.m": "b = glmfit(X, y, 'binomial');\n"},
    "starter": {"main.py": (ROOT / "student_template/cs464_hw2/main.py").read_text("utf-8")},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cs464")
    (folder / "class").mkdir()
    for number, (student, files) in enumerate(STUDENTS.items()):
        write(folder / student / "CS464_HW2_Ada_Byron", files)
        shutil.make_archive(folder / "class" / student, ("zip", "gztar")[number % 2], folder / student)
    done = grader("grade", "cs464_hw2", folder / "class", "--out", folder / "out")
    assert done.returncode == 0, done.stdout + done.stderr
    return Graded(folder / "out", done)


@pytest.mark.parametrize(
    ("student", "passed", "left_out"),
    [
        ("frames", AUTOMATIC, set()),
        ("modules", AUTOMATIC, set()),
        ("scripts", PART_1 | PART_3, set()),
        ("notebook", {"Q1.3", "Q1.5", "Q1.8"}, RANKS),
        ("driver", {"Q1.3", "Q1.8"}, RANKS | PART_3),
        ("driver-without-data", {"Q1.3", "Q1.8"}, RANKS | PART_3),
        ("curve-in-part-3", set(), RANKS | FIGURES),
    ],
)
def test_right_work_loses_only_what_it_leaves_out_and_earns_what_it_shows(graded, student, passed, left_out):
    assert graded.lost(student) == left_out
    assert graded.having(student, "pass") == passed | RULES


@pytest.mark.parametrize(
    ("student", "lost", "said"),
    [
        ("leaky", {"Q1.7", "Q2.1", "Q3.3"}, "centred by their own mean"),
        ("slips", {"Q1.3", "Q1.5", "Q1.6", "Q2.1", "Q2.3", "Q3.3", "Q3.4"}, "One step too few"),
        ("header", {"Q1.3", "Q3.4"} | RANKS | FIGURES, "The margin is soft"),
        (
            "library",
            {"banned", "Q3.3"} | RANKS | FIGURES,
            "Line 4 of `cell 3` uses `sklearn.linear_model.LinearRegression`",
        ),
        ("pasted", {"Q1.8"} | RANKS | FIGURES | PART_3, "not the new ones when the data is changed"),
        ("last-fold", {"Q2.1"}, "only as a trial"),
        ("curve-in-part-2", {"banned"} | RANKS | FIGURES, "roc_curve"),
        ("four-folds-of-five", {"Q3.3"}, "A fold is never used"),
        ("worst-C", {"Q3.3"}, "does not have the `C` with the best"),
        ("no-cubic-with-year", RANKS | FIGURES | PART_3 | {"Q1.8"}, "Of the six errors, 4 are printed and right"),
    ],
)
def test_wrong_work_loses_where_it_is_wrong(graded, student, lost, said):
    assert graded.lost(student) == lost
    assert said in graded.said(student)


def scores(graded, student):
    return {question["id"]: question["score"] for question in graded.result(student)["questions"]}


def test_a_known_slip_in_shared_code_costs_once(graded):
    assert graded.having("leaky", "pass") >= {"Q1.8", "Q3.4"}
    assert graded.statuses("slips")["Q2.2"] == "pass"


def test_a_fault_that_may_be_the_same_goes_to_a_person(graded):
    assert graded.having("slips", "review") - WRITTEN == {"Q1.7", "Q1.8"}
    assert graded.having("leaky", "review") - WRITTEN == {"Q2.2"}


def test_a_known_slip_does_not_hide_a_made_up_result(graded):
    assert "not that of your SVM's predictions" in graded.said("made-up-counts")
    assert scores(graded, "made-up-counts")["Q3.4"] == scores(graded, "leaky")["Q3.4"] - 2.5


def test_a_header_costs_one_point_as_it_does_with_the_starter(graded):
    assert scores(graded, "header")["Q1.3"] == pytest.approx(5)


def test_typed_in_numbers_earn_nothing(graded):
    assert scores(graded, "pasted")["Q1.3"] == 0
    assert scores(graded, "pasted")["Q1.7"] == 3


def test_free_form_svms_earn_all_their_automatic_points(graded):
    assert [scores(graded, "scripts")[id] for id in ("Q3.3", "Q3.4")] == [8, 9]
    assert scores(graded, "notebook")["Q3.3"] == 7


def test_part_3_is_reached_behind_a_search_that_takes_hours(graded):
    assert graded.having("part-3-after-a-long-part-2", "pass") >= PART_3


@pytest.mark.parametrize("student", ["matlab", "two-languages"])
def test_other_languages_go_to_a_person(graded, student):
    assert graded.having(student, "review") == WRITTEN | AUTOMATIC | {"banned"}


def test_the_starter_earns_nothing(graded):
    assert graded.lost("starter") == WRITTEN | AUTOMATIC | {"readme"}
    assert max(scores(graded, "starter").values()) == 0
