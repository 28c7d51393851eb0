"""What `grader verify` finds beyond the costs of mistakes."""

import re

import pytest
from classroom import course, grader, write

PUBLIC = """
work = Module("work.py")
rubric = Rubric(
    "Demo",
    Question("A", 1, "", returns(Calls(work, "f", ["b a"]))),
    Question("B", 1, "", returns(Calls(work, "g", [[1], []]))),
    Question("C", 1, "Prose"),
)
"""
SOLUTION = """\
import random, time
from datetime import date
def f(text):
    return {}
def g(xs):
    return 2 * sum(xs)
"""
STEADY = SOLUTION.format("sorted(text.split())")
MISTAKES = """variants = [
    Mistake("f", ("(text):", "(text):\\n    return 0"), costs="A", hint=""),
    Mistake("g", ("2 *", "3 *"), costs="B", hint=""),
]"""


def verified(folder, solution=STEADY, public=PUBLIC, mistakes=MISTAKES, **modules):
    """The exit status, and each line that is not `ok`, with its explanation."""
    course(folder, public, {"work.py": solution}, mistakes=mistakes, **modules)
    assert grader("golden", cwd=folder).returncode == 0
    done = grader("verify", cwd=folder)
    return done.returncode, [" ".join(each.split()) for each in re.findall(r"  (?:FAIL|note) .*\n.*", done.stdout)]


@pytest.mark.parametrize("answer", ["random.random()", "list(set(text.split()))"])
def test_what_the_fixed_seed_hides_is_found(tmp_path, answer):
    status, (line,) = verified(tmp_path, SOLUTION.format(answer))
    assert status == 1
    assert re.match(r"FAIL reference is not deterministic .* for A: What `f\('b a'\)` returns", line)


def test_an_answer_that_changes_by_the_moment_fails(tmp_path):
    status, lines = verified(tmp_path, SOLUTION.format("time.time_ns()"))
    assert status == 1
    assert any(line.startswith("FAIL reference is not deterministic") for line in lines)


def test_a_reading_of_the_date_is_noted_but_seeded_numbers_are_not(tmp_path):
    solution = SOLUTION.format("(date.today().year > 2000) + random.Random(1).random()")
    status, (clock,) = verified(tmp_path, solution)
    assert status == 0
    assert re.match(r"note reference reads the clock .*`datetime.date.today` at line 4", clock)


def test_unseeded_hidden_cases_are_found(tmp_path):
    status, lines = verified(tmp_path, private="import random\nhidden_cases = {'g': [[random.random()]]}")
    assert status == 1
    assert lines[0].startswith("FAIL inputs are not deterministic Those of g-hidden")


def test_a_starter_that_earns_and_questions_without_a_mistake(tmp_path):
    write(tmp_path, {"student_template/demo/work.py": "def g(xs): return 2 * len(xs)"})
    stops = "variants = [Mistake('stops', ('import random', 'import'), costs='A B', hint='')]"
    status, (starter, questions) = verified(tmp_path, mistakes=stops)
    assert status == 1
    assert starter.startswith("FAIL starter earns 1 for B")
    assert questions.startswith("FAIL questions no mistake exercises A, B Nothing")


def test_without_a_starter_empty_work_must_earn_nothing(tmp_path):
    _, lines = verified(tmp_path, public=PUBLIC.replace('"Prose"', '"", banned("math", work)'))
    assert lines[0].startswith("FAIL empty work earns 1 for C")
