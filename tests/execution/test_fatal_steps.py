"""Steps that end Python or run out of time cost no point in the work that comes after them."""

from classroom import course, grade, ipynb

PUBLIC = """
work = Notebook("w.ipynb")
rubric = Rubric(
    "Fatal",
    Question("early", 1, "", variable(work, "early")),
    Question("late", 1, "", variable(work, "late")),
    Question("function", 1, "", returns(Calls(work, "double", [4]))),
)
"""
FATAL = "import os; os._exit(1)"


def notebook(fatal_cells):
    return {"w.ipynb": ipynb("early = 1", *[FATAL] * fatal_cells, "late = 2\ndef double(x): return 2 * x")}


def test_cells_that_were_never_reached_go_to_a_person(tmp_path):
    assignment = course(tmp_path, PUBLIC, notebook(0))
    graded = grade(tmp_path, {"three": notebook(3), "six": notebook(6)}, assignment=assignment)
    assert set(graded.statuses("three").values()) == {"pass"}
    assert graded.statuses("six") == {"early": "pass", "late": "review", "function": "review"}
    assert "was not run" in graded.said("six")


def test_functions_that_were_never_reached_go_to_a_person(tmp_path):
    public = """
    work = Module("w.py")
    rubric = Rubric("Fatal", *(Question(name, 1, "", returns(Calls(work, name, [4]))) for name in "abcdef"))
    """
    solution = "".join(f"def {name}(x):\n    return x\n" for name in "abcdef")
    assignment = course(tmp_path, public, {"w.py": solution})
    graded = grade(tmp_path, {"ada": {"w.py": solution.replace("return x", FATAL, 5)}}, assignment=assignment)
    assert list(graded.statuses("ada").values()) == ["fail"] * 4 + ["review"] * 2


def test_a_function_that_was_too_slow_in_one_cell_is_called_again(tmp_path):
    assignment = course(tmp_path, PUBLIC.replace('"w.ipynb"', '"w.ipynb", call_seconds=0.3'), notebook(0))
    counting = "def double(x):\n    for _ in range(x): x += 1\n    return x"
    work = ipynb("early = 1", counting, "double(10**12)", "late = double(1)", "double(10**12)")
    graded = grade(tmp_path, {"ada": {"w.ipynb": work}}, assignment=assignment)
    assert set(graded.statuses("ada").values()) == {"pass"}
