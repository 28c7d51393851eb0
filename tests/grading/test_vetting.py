"""A rubric that would give wrong grades is refused by every command that grades with it or hands it out."""

import pytest
from classroom import course, grade, grader, no_sandbox

PUBLIC = """
work = Module("work.py")
rubric = Rubric(
    "Demo",
    Question("A", 2, "", returns(Calls(work, "f", ["kiwi fig lime pear plum"]), any_order={any_order})),
    Rule("by-hand", 1, "", banned("statistics", work)),
)
"""
BREAKS_ITS_BAN = "import statistics\ndef f(text): return statistics.mean(map(len, text.split()))"
BY_CHANCE = {
    "a generator": "import random\ndef f(text): return random.choices(text, k=9)",
    "a frame's sample": "import pandas as pd\ndef f(text): return list(pd.Series(list(text)).sample(9))",
    "the order of a set": "def f(text): return [*{word for word in text.split()}]",
    "the system's randomness": "import uuid\ndef f(text): return str(uuid.uuid4())",
}


def assignment_with(folder, solution, any_order=False):
    return course(folder, PUBLIC.format(any_order=any_order), {"work.py": solution})


@pytest.mark.parametrize(
    "command", [["grade", "demo", "class"], ["release", "demo"], ["release", "demo", "--gradescope"]]
)
def test_a_reference_that_loses_a_point_is_refused(tmp_path, command):
    assignment_with(tmp_path, BREAKS_ITS_BAN)
    (tmp_path / "class/ada").mkdir(parents=True)
    (tmp_path / "class/ada/work.py").write_text("def f(text): return 3.8")
    done = grader(*command, cwd=tmp_path)
    assert done.returncode == 2
    assert "public.py:7: the reference solution loses points on by-hand" in done.stderr
    assert "statistics.mean" in done.stderr
    assert not [*tmp_path.glob("graded/demo/results/*"), *tmp_path.glob("kits/*/*"), *tmp_path.glob("autograders/*")]


@pytest.mark.parametrize("kind", BY_CHANCE)
def test_a_reference_that_depends_on_chance_is_refused(tmp_path, kind):
    solution = BY_CHANCE[kind]
    done = grade(tmp_path, {"ada": {"work.py": solution}}, assignment=assignment_with(tmp_path, solution)).done
    assert done.returncode == 2
    assert "public.py:6: the reference solution's answer to A depends on chance" in done.stderr


def test_chance_that_the_rubric_allows_for_is_accepted_and_not_tried_again(tmp_path):
    assignment = assignment_with(tmp_path, BY_CHANCE["the order of a set"], any_order=True)
    students = {"ada": {"work.py": "def f(text): return text.split()"}}
    assert grade(tmp_path, students, assignment=assignment).result("ada")["score"] == 2
    again = grade(tmp_path, students, assignment=assignment, preexec_fn=no_sandbox)
    assert again.done.returncode == 0, again.done.stderr
    assert "Code was run for 0 of 1" in again.done.stdout


def test_the_reference_need_not_give_the_written_answers(tmp_path):
    public = 'rubric = Rubric("Demo", Question("A", 1, "", manual("Why", Script("work.py"))))'
    assignment = course(tmp_path, public, {"work.py": "print('Why: TODO')"})
    graded = grade(tmp_path, {"ada": {"work.py": "print('Why: Because it is linear.')"}}, assignment=assignment)
    assert graded.statuses("ada") == {"A": "review"}
