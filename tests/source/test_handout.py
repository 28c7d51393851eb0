"""A notebook's sections are found by its handout, whatever became of the cells."""

import json

from hypothesis import given
from hypothesis import strategies as st
from other_tools import code, notebook, text

from grader.source.cells import read_cells
from grader.source.handout import Alignment, read_handout

HANDOUT = notebook(
    code("x = ..."),
    code("assert x == 1", grader={"tests": "Q1", "runs": "import math"}, nbgrader={"grade_id": "t"}),
    text("Why is it so?"),
    text("YOUR ANSWER HERE", grader={"answer": "Q2"}),
    text("Now y."),
    code('grader.check("Q3")', grader={"tests": "Q3"}),
)
WORK, TEST, PROMPT, ANSWER, NEXT, CHECK = json.loads(HANDOUT)["cells"]


def aligned(*cells):
    handout = read_handout("handout.ipynb", HANDOUT.encode())
    return Alignment(handout, read_cells("work.ipynb", json.dumps({"cells": cells}).encode()))


def test_a_rewritten_copy_of_a_test_cell_is_the_students_own_code():
    alignment = aligned(TEST | {"id": "copy", "source": "x = 1"}, TEST)
    assert [cell.source for cell in alignment.restored()] == ["x = 1", "import math"]
    assert alignment.ends()["Q1"] == 1


def test_an_id_that_is_alike_by_chance_replaces_nothing():
    assert [cell.source for cell in aligned(code("x = 1") | {"id": TEST["id"]}).restored()] == ["x = 1"]


def test_tests_whose_cell_is_gone_run_before_the_next_known_cell():
    assert aligned(WORK, code("x = 1"), PROMPT, code("x = 2")).ends() == {"Q1": 2, "Q3": float("inf")}


def test_code_in_a_check_cell_runs_before_its_tests():
    assert aligned(WORK, code("y = 2\ngrader.check('Q3')"), code("y = 3")).ends()["Q3"] == 2


def test_an_answer_in_the_questions_own_cell_is_found():
    answers = aligned(PROMPT | {"source": "Why is it so? Because."}, ANSWER, NEXT).answers()
    assert "Because." in answers["Q2"][0].source


@given(st.lists(st.sampled_from([WORK, TEST, PROMPT, ANSWER, NEXT, CHECK, code("mine = 1")]), max_size=9))
def test_in_any_order_every_test_has_a_place_and_the_students_code_runs(cells):
    alignment = aligned(*cells)
    assert alignment.ends().keys() == {"Q1", "Q3"}
    own = [cell for cell in alignment.restored() if cell.source == "mine = 1"]
    assert len(own) == sum(cell["source"] == "mine = 1" for cell in cells)
