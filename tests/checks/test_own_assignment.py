"""An assignment unlike the shipped ones: a class, keyword arguments, a scatter plot and a written answer."""

import pytest
from classroom import course, edited, grade, grader

from grader import Calls, Code, Module

SOLUTION = """
import matplotlib.pyplot as plt

class Stack:
    def __init__(self, limit=None):
        self.items, self.limit = [], limit
    def push(self, item):
        if len(self.items) == self.limit:
            raise OverflowError
        self.items.append(item)
    def peek(self):
        return self.items[-1] if self.items else None
    def show(self):
        print(*self.items)
    def __len__(self):
        return len(self.items)

def work(xs, *, by=1):
    return [x * by for x in xs]

if __name__ == "__main__":
    plt.scatter([1, 1, 2, 3, 4, 5], [5, 4, 3, 9, 8, 7])
    plt.savefig("points.png")
    plt.figure()
    plt.plot([1, 2, 3], [9, 4, 3])
    plt.savefig("curve.png")
"""
PUBLIC = """
    module, script = Module("work.py", call_seconds=0.3), Script("work.py")
    stack = Calls(module, "Stack", [
        Code("s = Stack(); s.peek(); s.push(4); s.peek(); len(s); s.show()"),
        Code("s = Stack(limit=1); s.push(1); s.push(2); len(s); sorted([2, 1])"),
    ])
    scaled = Calls(module, "work", [[1], Code("work(xs, by=3)", xs=[1, 2])])
    rubric = Rubric(
        "Demo",
        Question("class", 1, "", returns(stack)),
        Question("keyword", 1, "", returns(scaled, same_arguments=True)),
        Question("points", 1, "", figure(script, saved_as="points.png")),
        Question("curve", 1, "", figure(script, saved_as="curve.png"), figure(script, saved_as="curve.png")),
        Question("prose", 1, "", manual("prose", "answer.md")),
        Rule("banned", 9, "", banned("math.prod", module)),
    )
"""
PRIVATE = """hidden_cases = {"Stack": [Code("s = Stack(); s.push(987654); s.push(2); s.peek()")]}"""
SCATTER = "plt.scatter([1, 1, 2, 3, 4, 5], [5, 4, 3, 9, 8, 7])"
GROUPS = "plt.scatter([3, 4, 5], [9, 8, 7]); plt.scatter([2], [6]); plt.scatter([2, 1, 1], [3, 4, 5])"
K_MEANS = "from sklearn.cluster import KMeans; KMeans(1).fit([[1], [2]]); return [x"
# The edit, the questions that do not pass, and something that is said.
EDITS = {
    "right": (("", ""), {}, ""),
    "push-returns": (("append(item)", "append(item); return self"), {}, ""),
    "own-sorted": (("def work", "def sorted(s): return 0\ndef work"), {}, ""),
    "k-means": (("return [x", K_MEANS), {}, ""),
    "groups": ((SCATTER, GROUPS), {}, ""),
    "ties": (("[5, 4, 3,", "[4, 5, 3,"), {}, ""),
    "hollow": (("8, 7])", "8, 7], facecolors='none', edgecolors='k')"), {}, ""),
    "coloured": (("8, 7])", "8, 7], c=range(6))"), {}, ""),
    "peek-zero": (("else None", "else 0"), {"class": "fail"}, "That is after `s = Stack()`."),
    "bottom": (("[-1]", "[0]"), {"class": "fail"}, "on a hidden input"),
    "no-limit": (("raise OverflowError", "return"), {"class": "fail"}, "should raise `OverflowError`"),
    "silent": (("print(*self.items)", "pass"), {"class": "fail"}, ""),
    "no-method": (("def peek", "def top"), {"class": "fail"}, "no attribute 'peek'"),
    "no-class": (("class Stack", "class Pile"), {"class": "fail"}, "There is no class `Stack`."),
    "loops": (("self.items.append(item)", "while True: pass"), {"class": "fail"}, "`s.push(4)` ran out of time"),
    "no-library": (("self.items, self", "import jax; self.items, self"), {"class": "review"}, "jax"),
    "ignores-keyword": (("x * by", "x"), {"keyword": "fail"}, "That is after `xs = [1, 2]`."),
    "in-place": (
        ("return [x * by for x in xs]", "xs[:] = [x * by for x in xs]; return xs"),
        {"keyword": "fail"},
        "`xs`",
    ),
    "machine": (("return [x", "open('/proc/uptime'); return [x"), {"keyword": "review"}, "machine's details"),
    "group-missing": ((SCATTER, GROUPS.partition(";")[0]), {"points": "fail"}, ""),
    "no-ink": (("8, 7])", "8, 7], color='none')"), {"points": "fail"}, ""),
    "no-line": (("4, 3])", "4, 3], 'o-', color='none')"), {"curve": "fail"}, ""),
    "from-zero": (("[1, 2, 3], ", ""), {"curve": "review"}, "starts at 0, and not at 1"),
    "banned": (("return [x", "import math; math.prod(xs); return [x"), {"banned": "fail"}, ""),
}
ANSWERS = {
    "placeholder": ({"answer.md": "TODO: your answer here\n"}, "fail"),
    "unanswered": ({}, "fail"),
    "as-text": ({"answer.txt": "Three."}, "review"),
    "beside-the-starter": ({"answer.md": "TODO", "Mine.docx": b"PK"}, "review"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("own")
    assignment = course(work, PUBLIC, {"work.py": SOLUTION, "answer.md": "The model answer."}, private=PRIVATE)
    students = {name: {"work.py": edited(SOLUTION, each[0]), "answer.md": "Three."} for name, each in EDITS.items()}
    students |= {name: {"work.py": SOLUTION, **files} for name, (files, _) in ANSWERS.items()}
    graded = grade(work, students, assignment=assignment)
    graded.assignment = assignment
    return graded


@pytest.mark.parametrize("student", EDITS)
def test_verdicts(graded, student):
    _, expected, said = EDITS[student]
    statuses = {id: status for id, status in graded.statuses(student).items() if status != "pass"}
    assert statuses == {"prose": "review", **expected}, graded.said(student)
    assert said in graded.said(student)
    assert "987654" not in graded.page(student)


@pytest.mark.parametrize("student", ANSWERS)
def test_a_written_answer_fails_only_if_there_is_none(graded, student):
    assert graded.statuses(student)["prose"] == ANSWERS[student][1]


def test_the_page_quotes_prose_repeats_nothing_and_explains_a_total_of_0(graded):
    assert '<blockquote class="prose"><p>Three.</p></blockquote>' in graded.page("right")
    assert graded.page("no-line").partition('id="q-curve"')[2].count("The figure shows 0 points") == 1
    assert "Your answers earn 4 so far, and broken rules cost 9." in graded.page("banned")


def test_an_assignment_without_mistakes_verifies_with_a_note(graded):
    grader("golden", graded.assignment)
    done = grader("verify", graded.assignment)
    assert done.returncode == 0, done.stdout
    assert "note  questions" in done.stdout


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: Code("s = Stack("), "is no Python"),
        (lambda: Code("s = Stack()"), "no expression"),
        (lambda: Calls(Module("a.py|a.m"), "f", [Code("f()")]), "MATLAB"),
        (lambda: Module("answer.md"), "use manual"),
    ],
)
def test_what_cannot_work_is_refused(make, said):
    with pytest.raises(ValueError, match=said):
        make()
