"""A known mistake is run only if it could explain a loss, and only as far as the rubric asks."""

import sqlite3

from classroom import course, edited, grade, grader, ipynb

RUBRIC = """
    work = Notebook("lab.ipynb", {"Q1": "question 1", "Q2": "question 2"})

    @check(work)
    def total(seen):
        printed = seen.cells_in("Q1")[0].output.strip()
        return Finding(printed == "10", f"You printed {printed}.", cause=printed)

    @check(work)
    def last(seen):
        printed = seen.stdout.split()[-1]
        return Finding(printed == "done", f"You printed {printed}.", cause=printed)

    rubric = Rubric("Lab", Question("Q1", 1, "Total", total), Question("Q2", 1, "Last", last))
"""
SOLUTION = ipynb("md # Question 1", "print(sum(range(5)))", "md # Question 2", "print('done')")
MISTAKES = """
    variants = [
        Mistake("short", ("range(5)", "range(4)"), costs="Q1", until="Q1", hint="One too few."),
        Mistake("long", ("range(5)", "range(6)"), costs="Q1", until="Q1", hint="One too many."),
        Mistake("unfinished", ("done", "nearly"), costs="Q2", hint="Finish it."),
    ]
"""


def lab(folder, mistakes=MISTAKES):
    return course(folder, RUBRIC, {"lab.ipynb": SOLUTION}, mistakes=mistakes)


def graded_with(folder, *edits):
    return grade(folder, {"ann": {"lab.ipynb": edited(SOLUTION, *edits)}}, assignment=lab(folder))


def mistakes_run(graded):
    """Return what the store has of each known mistake that was run."""
    database = sqlite3.connect(graded.out / "gradebook.sqlite")
    rows = database.execute("SELECT owner, value FROM observations WHERE owner LIKE 'course/%'").fetchall()
    database.close()
    return {owner.removeprefix("course/"): value for owner, value in rows if owner != "course/reference"}


def test_a_loss_with_a_known_cause_runs_no_further_mistake(tmp_path):
    graded = graded_with(tmp_path, ("range(5)", "[1, 2, 3]"))
    assert graded.result("ann")["mistakes"] == ["short"]
    assert set(mistakes_run(graded)) == {"short"}


def test_the_code_after_until_is_not_run(tmp_path):
    graded = graded_with(tmp_path, ("range(5)", "[7, 8]"), ("done", "nearly"))
    assert graded.result("ann")["mistakes"] == ["long", "unfinished"]
    reach_the_end = {name for name, kept in mistakes_run(graded).items() if b"done\n" in kept or b"nearly\n" in kept}
    assert reach_the_end == {"unfinished"}


def test_verify_refuses_an_until_that_loses_the_hint(tmp_path):
    done = grader("verify", lab(tmp_path, edited(MISTAKES, ('costs="Q2"', 'costs="Q2", until="Q1"'))))
    assert done.returncode == 1
    assert done.stdout.count("would not get its hint") == 1


def test_until_must_name_a_section(tmp_path):
    done = grader("verify", lab(tmp_path, edited(MISTAKES, ('costs="Q2"', 'costs="Q2", until="Q9"'))))
    assert "Q9, which is no section of a notebook" in done.stdout + done.stderr
