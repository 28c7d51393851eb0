"""Part 2 of CS464 without the starter, with the handout's full search. The expected verdicts are model-labelled."""

import shutil

import pytest
from classroom import ROOT, edited, grade, ipynb

CODE = (ROOT / "tests/fixtures/cs464_hw2/ascent/q2.py").read_text("utf-8")
PARTS = ("split", "folds", "train", "tune", "evaluate", "forward", "backward", "curves")
RAW_SUMS_IN_A_WHILE_LOOP = [
    ("centre, spread = X[rows][:, columns].mean(0), X[rows][:, columns].std(0)", "centre, spread, done = 0, 1, 0"),
    ("for _ in range(iterations):", "while done < iterations:\n        done += 1"),
    ("error / len(A)", "error"),
    ("error.sum() / len(A)", "error.sum()"),
]
PART_2 = ("Q2.1", "Q2.2", "Q2.3")
ONLY_THE_QUESTIONS = """
questions = [Question(id, points, "", comment(id, written)) for id, points, written in
             [("Q2.1", 15, 2), ("Q2.2", 15, 3), ("Q2.3", 10, 4)]]
rubric = Rubric("Part 2", *questions, data=datasets)
"""
ONLY_THEIR_CHECKS = f"checks = {{id: checks[id] for id in {PART_2}}}\n"
PICKED_AT_EVERY_STEP = [
    ("A, labels = (X[rows][:, columns] - centre) / spread, y[rows]", "Z = (X[:, columns] - centre) / spread"),
    ("labels - 1 / (1 + np.exp(-(A @ w + w0)))", "y[rows] - 1 / (1 + np.exp(-(Z[rows] @ w + w0)))"),
    ("A.T @ error / len(A)", "Z[rows].T @ error / len(rows)"),
    ("error.sum() / len(A)", "error.mean()"),
]
TARGETS_PICKED_IN_A_COUNTDOWN = [
    ("labels - 1 / (1", "y[rows] - 1 / (1"),
    ("for _ in range(iterations):", "while iterations > 0:\n        iterations -= 1"),
    ("A, labels = (X[rows][:, columns] - centre) / spread, y[rows]", "A = (X[rows][:, columns] - centre) / spread"),
]
ON_THE_TEST_SET = "np.mean((fit(train, {0}, *pair)(test) > 0) == y[test])"
SELECTED_ON_THE_TEST_SET = [(f"accuracy({name}, *pair)", ON_THE_TEST_SET.format(name)) for name in ("chosen", "step")]
SELECTION = ("forward", "backward")
# The edits, and the parts that do not pass.
CASES = {
    "right": ([], {}),
    "raw-sums-in-a-while-loop": (RAW_SUMS_IN_A_WHILE_LOOP, {"backward": None}),
    "rows-picked-at-every-step": (PICKED_AT_EVERY_STEP, {}),
    "targets-picked-in-a-countdown": (TARGETS_PICKED_IN_A_COUNTDOWN, {}),
    "selected-on-the-test-set": (SELECTED_ON_THE_TEST_SET, dict.fromkeys(SELECTION, 0)),
    "one-round-and-no-false-rates": (
        [("chosen, top = step, mean", "return step"), ("np.mean(each[~ill])", "np.mean(~ill[each])")],
        dict.fromkeys([*SELECTION, "curves"]),
    ),
    "worst-step-and-one-model-drawn": (
        [("step = max(", "step = min("), ("    called = [", "    if columns is left:\n        break\n    called = [")],
        dict.fromkeys([*SELECTION, "curves"]),
    ),
    "last-fold": ([("for fold in folds:", "for fold in folds[:-1]:")], {"tune": 0} | dict.fromkeys(SELECTION)),
    "last-people-tested": ([("== 1)[0][:20]", "== 1)[0][-20:]")], {"split": 0}),
    "fitted-on-everyone": (
        [("said = fit(train,", "said = fit(np.arange(len(y)),")],
        {"evaluate": 0} | dict.fromkeys(SELECTION),
    ),
    "no-sigmoid": ([("1 / (1 + np.exp(-(A @ w + w0)))", "(A @ w + w0)")], {"train": 0}),
    "worst-pair": ([("best, pair = 0,", "best, pair = 2,"), ("score > best", "score < best")], {"tune": None}),
    "typed-matrix": ([("print(pair, ", "print(pair, [[20, 0], [0, 20]]) or (")], {"evaluate": None}),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {name: {"q2.py": edited(CODE, *edits)} for name, (edits, _) in CASES.items()}
    students["right"] = {"hw.ipynb": ipynb(*CODE.split("\n\n\n"))}
    folder = tmp_path_factory.mktemp("ascent")
    assignment = shutil.copytree(ROOT / "reference/cs464_hw2", folder / "reference/cs464_hw2")
    (assignment / "mistakes.py").unlink()
    # The other questions and the ban would make each student's real run, which takes all the time that it is given.
    for file, code in (("public.py", ONLY_THE_QUESTIONS), ("private.py", ONLY_THEIR_CHECKS)):
        (assignment / file).write_text((assignment / file).read_text("utf-8") + code, "utf-8")
    return grade(folder, students, assignment=assignment)


@pytest.mark.parametrize("student", CASES)
def test_each_part_of_the_search_is_judged_by_its_ascents(graded, student):
    questions = [each for each in graded.result(student)["questions"] if each["id"] in PART_2]
    parts = [part for question in questions for part in question["findings"] if part["points"] and not part["manual"]]
    credits = dict(zip(PARTS, (part["finding"]["credit"] for part in parts), strict=True))
    assert credits == dict.fromkeys(PARTS, 1) | CASES[student][1], graded.said(student)
