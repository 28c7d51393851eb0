"""Printed answers of several parts, such as weights and a bias, rows that differ in length, or a listing."""

import numpy as np
import pytest
from classroom import course, grade
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.checks.output.answers import read_answers

FIT = "[1. 2.] 0.5"
TRIANGLE = "\n1\n1 1\n1 2 1"
MATRICES = "[[1, 2], [3, 4]] [[5, 6], [7, 8]]"
SCORES = "\nk=1: 0.5\nk=3: 0.7"
REPORT = "\n     precision  recall\n\n  0   0.5  0.4\n  1   0.7  0.8\n\n accuracy   0.6"
COUNTS = "kind\nwren     3\nfinch    2\nName: count, dtype: int64"
RANGE = "low 1.5\nhigh 4.5"
UNIQUE = "<StringArray>\n['ox',\n 'yak']\nLength: 2, dtype: str"
CASES = [
    (FIT, "[1.0, 2.0], 0.5", "pass"),
    (FIT, "(array([1., 2.]), np.float64(0.5))", "pass"),
    (FIT, "w = [1, 2], b = 0.5", "pass"),
    (FIT, "[1 2]\n0.5", "pass"),
    (FIT, "[[1.]\n [2.]] [0.5]", "pass"),
    (FIT, "model 2: w = [1, 2], b = 0.5\n77", "pass"),
    (FIT, "[1, 2] 0.6", "fail"),
    (FIT, "w = [1, 2], b = 0.6", "fail"),
    (FIT, "[1, 2]", "fail"),
    (FIT, "(np.float64(0.5), array([1., 2.]))", "fail"),
    (FIT, "1 2 0.5", "review"),
    (FIT, "b = 0.5, w = [1, 2]", "review"),
    (FIT, "[1, 2] 0.5 9", "review"),
    ("0.5 [1. 2.]", "0.5 [1.0, 2.0]", "pass"),
    ("(100, 3) (100,)", "X (100, 3), y (100,)", "pass"),
    ("(100, 3) (100,)", "(100, 3) (80,)", "fail"),
    (TRIANGLE, "\n  1\n 1 1\n1 2 1", "pass"),
    (TRIANGLE, "[[1], [1, 1], [1, 2, 1]]", "pass"),
    (TRIANGLE, "\n1\n1 1\n1 3 1", "fail"),
    (TRIANGLE, "\n1\n1 1\n1 2 1\n1 3 3 1", "fail"),
    (TRIANGLE, "\n1\n1 1", "fail"),
    (MATRICES, "Q = [[1, 2], [3, 4]]\nR = [[5, 6], [7, 8]]", "pass"),
    (MATRICES, MATRICES.replace("8", "9"), "fail"),
    ("[1, 2] [3, 4]", "left [1, 2], right [3, 4]", "pass"),
    ("[[1, 2], [3, 4]]", "\n1 2\n3 4\n5 6", "fail"),
    ("[[1, 2], [3]]", "[(1, 2), (3,)]", "pass"),
    ("[[1, 2], [3]]", "[[1], [2, 3]]", "fail"),
    ("[] [1, 2]", "[] [1, 2]", "pass"),
    ("[] [1, 2]", "[1, 2] []", "review"),
    ("[1, 2] and [3, 4]", "[1, 2] and [3, 4]", "pass"),
    ("[1, 2] and [3, 4]", "[1, 2] and [3, 5]", "review"),
    ("[1, 2, 3]", "[1, [2, 3]]", "review"),
    ("[1, 2]", "[array([1.]), 2.]", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] + [7]", "review"),
    ("[2, 3, 5]", "[2, 3, 5] (3,)", "pass"),
    ("[2, 3, 5]", "[2, 3, 5], 3 primes", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] and 7", "review"),
    ("[2, 3, 5]", "[2, 3, 5], and also seven", "review"),
    ("[2, 3, 5]", "[2, 3, 5] (but not 2)", "review"),
    ("[2, 3, 5]", "[2, 3, 5] except the last", "review"),
    ("[2, 3, 5]", "[2, 3, 5] aren't the primes", "review"),
    ("[2, 3, 5]", "not [2, 3, 5]", "review"),
    ("[2, 3, 5]", "-[2, 3, 5]", "review"),
    ("[2, 3, 5]", "- [2, 3, 5]", "pass"),
    ("[2, 3, 5]", "primes -> [2, 3, 5] and their sum is 10", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] are not composite", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] without duplicates", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] and 7 are prime", "review"),
    ("[2, 3, 5]", "[2, 3, 5] and 12.5 steps were needed", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] (not zero-based)", "pass"),
    ("[2, 3, 5]", "[2, 3, 5] are not the only primes", "pass"),
    ("[2, 3, 5]", "primes:-[2, 3, 5]", "pass"),
    ("[2, 3, 5]", "> [2, 3, 5]", "pass"),
    ("7", "7 were wrong", "pass"),
    ("7", "7, which is not what I expected", "pass"),
    ("7", "7 is not the right answer", "review"),
    ("('ox', 0.5)", "('ox', np.float64(0.5))", "pass"),
    ("('ox', 1234.56, 0.312)", "('ox', 1234.6, 0.3)", "fail"),
    ("Path(stops=[1, 2, 3, 4], km=5)", "Path(stops=[1, 3, 2, 4], km=5)", "fail"),
    ("Path(stops=[1, 2, 3, 4], km=5)", "Path(km=5, stops=[1, 2, 3, 4])", "review"),
    ("{'a': [1, 2, 3, 4]}", "{'a': [1, 3, 2, 4]}", "fail"),
    ("rate 1e-05", "rate 0.00001", "pass"),
    ("yes\nstep 10\nstep 20", "yes\nstep 5\nstep 10\nstep 15\nstep 20", "pass"),
    ("yes\nCompleted in 1.52s", "yes\nCompleted in 2.10s", "pass"),
    ("sales figure: 12.50", "sales figure: 12.5", "pass"),
    ("section 0.333333", "section 0.3333", "pass"),
    ("yes", "Yes", "review"),
    ("yes", "No", "fail"),
    ("no", "No, it is not prime", "review"),
    ("\nada 3\nbo 4", "\nAda 3\nBo 5", "fail"),
    ("Ada", "The winner is Ada", "review"),
    ("Ada", "The winner is Adam", "fail"),
    ("Ada Bo", "The winners are Ada, Bo", "review"),
    ("Ada Bo", "Ada Bo Cy", "fail"),
    ("prime", "7 is not a prime", "fail"),
    ("linear", "non-linear", "fail"),
    ("A", "B is a good grade", "fail"),
    ("A", "grade A-", "fail"),
    ("3.5 kg", "3.50", "review"),
    ("1,200 kg", "1200", "review"),
    ("3.5 kg", "mass = 3.50 kg", "review"),
    ("reject", "fail to reject", "fail"),
    ("significant", "not statistically significant", "fail"),
    ("x^2", "2", "fail"),
    ("2024-03-01", "2024", "fail"),
    ("3.5 kg", "3.6", "fail"),
    ("3.5 kg", "3.5 g", "fail"),
    ("3.5 kg", "it is -3.5 kg", "fail"),
    ("3 cats 4 dogs", "3", "fail"),
    ("[2, 3] and 5", "[2., 3.] and 5.0", "pass"),
    ("7", "7 is wrong", "review"),
    ("7", "less than 7", "review"),
    ("7", "< 7", "review"),
    ("7", "sqrt(7)", "review"),
    ("7", "7 * pi", "review"),
    ("7", "7-9", "review"),
    ("7", "--> **7** pies", "pass"),
    ("7", "7-day mean", "pass"),
    ("['ox', 'yak']", "['ox' 'yak']", "pass"),
    ("['ox', 'yak']", "('ox', 'yak')", "pass"),
    ("['ox', 'yak']", "array(['ox', 'yak'], dtype='<U3')", "pass"),
    ("Index(['ox', 'yak'],\n      dtype='object')", "['ox', 'yak']", "pass"),
    ("['ox', 'yak']", "['yak' 'ox']", "fail"),
    ("['ox', 'yak']", "['ox yak']", "fail"),
    ("['ox', 'yak']", "['ox', 'yak'] and emu", "fail"),
    (UNIQUE, UNIQUE.replace("yak", "emu"), "fail"),
    (UNIQUE, "['ox', 'yak']", "pass"),
    ("['ox', 'yak']", UNIQUE, "pass"),
    ("[True, False]", "[ True False]", "pass"),
    ("{'a': 2, 'b': 1}", "Counter({'a': 2, 'b': 1})", "pass"),
    ("{'a': 2, 'b': 1}", "Counter({'a': 3, 'b': 1})", "fail"),
    ("Size(w=1, h=2)", "Size(h=2, w=1)", "review"),
    ("Size(w=1, h=2)", "Size(h=1, w=2)", "fail"),
    (RANGE, "low 1.5\nhigh 9.5", "review"),
    (RANGE, "low 1.5\nchecking\nHigh 9.5", "review"),
    (RANGE, "low 1.50\nHigh 4.50\nDone", "pass"),
    (RANGE, "low 1.5", "pass"),
    ("low: 1.5\nhigh: 4.5", "low: 1.5\nhigh: 9.5", "review"),
    ("3 cats\n4 dogs", "3 cats\n5 dogs", "review"),
    ("far 9 m\ntime 2.5 s", "far 9 m\ntime 3.5 s", "review"),
    (RANGE + "\ntook 0.02 s", RANGE + "\ntook 0.05 s", "pass"),
    ("low 1.5\n\nsteps 12", "low 1.5\n\nsteps 14", "pass"),
    ("version 2.10", "version 2.1", "review"),
    ("see section 2.1", "see section 2.10", "review"),
    ("versions ['2.9', '2.10']", "versions ['2.9', '2.1']", "review"),
    ("version 2.10", "version 2.11", "fail"),
    ("version 2.10 costs 4.50", "version 2.10 costs 4.5", "pass"),
    ("exercise 2.1 4.50", "exercise 2.1 4.5", "pass"),
    ("cross section 2.10", "cross section 2.1", "pass"),
    ("2.10", "2.1", "pass"),
    ("[1, 2] cm", "[1. 2.] cm", "pass"),
    ("[1, 2] True", "[1, 2] False", "review"),
    ("1,200\n7", "1,200\n7", "pass"),
    ("(4,)\n\n7", "(4,)\n\n7", "pass"),
    ("3.5\n10 rows were read", "3.5", "pass"),
    ("3.5\n#####", "3.5", "pass"),
    ("\n[1 2]\n\n[3 4 5]", "\n[1, 2]\n[3, 4, 5]", "pass"),
    ("\n[1 2]\n\n[3 4 5]", "\n[1 2]\n\n[3 4 6]", "fail"),
    (SCORES, "k=1:  0.50\nk=3:  0.70\n\nDone", "pass"),
    (SCORES, SCORES.replace("7", "2"), "fail"),
    (SCORES, SCORES + "\nk=5: 0.8", "review"),
    (SCORES, "\nk=1: 0.5", "review"),
    ("\nAda\nBo", "Ada\nBo", "pass"),
    ("\nAda\nBo", "\nAda\nCy", "review"),
    ("\nAda\nBo", "\nCy\nBo", "fail"),
    ("\n| a | b |\n| 1 | 2 |", "\n| a | b |\n| 1 | 3 |", "fail"),
    ("\nname   n\n-----\nAda    3", "\nname   n\n-----\nAda    4", "fail"),
    ("\nyes\n--- Part 2 ---", "\nyes\nthinking", "pass"),
    ("\nyes\nSeconds: 4", "\nyes\nSeconds: 5", "pass"),
    ("\nyes\n\nGoodbye", "yes", "pass"),
    ("yes\nGoodbye", "yes", "pass"),
    ("{'a': 1,\n 'b': 2}", "{'a': 1,\n 'b': 3}", "fail"),
    ("{'a': 1,\n 'b': 2}", "{'a': 1, 'b': 2}", "pass"),
    (REPORT, REPORT.replace("\n\n", "\n"), "pass"),
    ("{'a': 1, 'b': 2}", "{'a': 1,\n 'b': 2}", "pass"),
    ("\n[0, 5)    3\n[5, 9)    4", "\n[0, 5)    3\n[5, 9)    6", "fail"),
    ("sad :(\nGoodbye", "sad :(", "pass"),
    (REPORT, REPORT.replace("0.6", "0.3"), "fail"),
    (COUNTS, "\n" + COUNTS, "pass"),
    (COUNTS, COUNTS.replace("2", "4"), "fail"),
]


@pytest.fixture(scope="module")
def statuses(tmp_path_factory):
    def script(side):
        return {"p.py": "".join(f"print('Q{number}:', {case[side]!r})\n" for number, case in enumerate(CASES))}

    folder = tmp_path_factory.mktemp("parts")
    rubric = f"""
    run = Script("p.py")
    rubric = Rubric("Parts", *(Question(f"Q{{n}}", 1, "Part", printed(f"Q{{n}}", run)) for n in range({len(CASES)})))
    """
    return grade(folder, {"ada": script(1)}, assignment=course(folder, rubric, script(0))).statuses("ada")


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_every_part_counts(statuses, case):
    assert statuses[f"Q{CASES.index(case)}"] == case[2]


def test_a_label_may_say_that_a_number_is_a_version_and_chance_may_decide_a_later_line(tmp_path):
    rubric = """
    run = Script("p.py")
    labels = ("Version", "Price", "Best")
    rubric = Rubric("Shop", *(Question(label, 1, label, printed(label, run)) for label in labels))
    """
    script = "import random\nprint('Version: 3.10\\nPrice: 3.10\\nBest: tea\\nsample', random.random())"
    work = {"ada": {"p.py": script.replace("3.10", "3.1").replace("random.random()", "2.5")}}
    graded = grade(tmp_path, work, assignment=course(tmp_path, rubric, {"p.py": script}))
    assert graded.statuses("ada") == {"Version": "review", "Price": "pass", "Best": "pass"}


parts = st.lists(
    arrays(int, array_shapes(min_dims=0, max_dims=2, max_side=3), elements=st.integers(-9, 9)), min_size=1, max_size=4
)
forms = st.sampled_from([str, repr, lambda array: str(array.tolist())])


@given(parts, forms, st.sampled_from([" ", ", ", "\n"]))
def test_all_parts_are_read_from_the_reference_and_from_a_copy(values, form, gap):
    golden = f"Q1: {gap.join(map(form, values))}\n"
    labels = (("Q1", False),)
    wanted = read_answers(golden, golden, labels).answers["Q1"]
    own = read_answers(f"{golden}Done\n", golden, labels).answers["Q1"]
    assert own.said == wanted.said
    assert own.value.grouping == wanted.value.grouping
    entries = np.concatenate([value.ravel() for value in values]).tolist()
    has_index = len(wanted.value.entries) < len(entries) and entries[0] == 0
    assert has_index or own.value.array.ravel().tolist() == entries
