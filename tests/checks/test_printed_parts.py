"""Printed answers of several parts, such as weights and a bias, or rows that differ in length."""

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
    ("[1, 2] cm", "[1. 2.] cm", "pass"),
    ("[1, 2] True", "[1, 2] False", "review"),
    ("1,200\n7", "1,200\n7", "pass"),
    ("(4,)\n\n7", "(4,)\n\n7", "pass"),
    ("3.5\n10 rows were read", "3.5", "pass"),
    ("3.5\n#####", "3.5", "pass"),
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
