"""Small assignments with bans, written answers and nested checks: right answers in other styles, and near misses."""

import functools
import json

import pytest
from classroom import course, grader, ipynb, write
from small_assignments import Small, gets, right

from grader.gradescope.contents import course_files
from grader.rubric import load_assignment

RANK = "    return [min(scores), max(scores)]"
COUNT = "    return len([1 for each in text if each == letter])"
BY_HAND = Small(
    "by_hand",
    """
    work = Module("tools.py")
    ends, count = Calls(work, "ends", [[4, 1], [2, 9]]), Calls(work, "letters", [("a banana", "a")])
    rubric = Rubric(
        "By hand",
        Question("ends", 2, "", all_of(returns(ends), banned("sorted list.sort heapq numpy.ndarray.sort", work))),
        Question("letters", 2, "", any_of(returns(count))),
        Rule("counting", 1, "", banned("sum set str.count collections.Counter", work, inside=["letters"])),
    )
    """,
    {"tools.py": f"def ends(scores):\n{RANK}\n\n\ndef letters(text, letter):\n{COUNT}\n"},
    {
        "own-names": right(
            (RANK, "    def sorted(xs): return [min(xs), max(xs)]\n    return sorted(scores)  # not scores.sort()"),
            (COUNT, "    sum = 0\n    for each in text: sum += each == letter\n    return sum"),
        ),
        "own-method": right(
            (
                RANK,
                "    class Two(list):\n        def sort(s): return [min(s), max(s)]\n    return Two(scores).sort()",
            )
        ),
        "another-types-count": right((COUNT, "    return list(text).count(letter)")),
        "hints-and-tests": right((COUNT, f"    seen: set = ()\n    assert not isinstance(text, set)\n{COUNT}")),
        "allowed-outside": right((RANK, "    return [min(set(scores)), sum([max(scores)])]")),
        "a-librarys-own-sorting": right((RANK, "    import statistics\n    statistics.median(scores)\n" + RANK)),
        "function": gets(
            "ends=fail", (RANK, "    return sorted(scores)[:: len(scores) - 1]"), says="Line 2 .* uses `sorted`"
        ),
        "method": gets(
            "ends=fail",
            (RANK, f"    if scores:\n        scores.copy().sort()\n{RANK}"),
            says="Line 3 .* uses `list.sort`",
        ),
        "alias": gets(
            "ends=fail", (RANK, f"    order = getattr(scores[:], 'sort')\n    order()\n{RANK}"), says="list.sort"
        ),
        "array-method": gets(
            "ends=fail", (RANK, f"    import numpy\n    numpy.array(scores).sort()\n{RANK}"), says="ndarray"
        ),
        "through-builtins": gets(
            "ends=fail", (RANK, f"    import builtins as b\n    if scores: b.sorted(scores)\n{RANK}")
        ),
        "passed-on": gets("ends=fail", (RANK, f"    list(map(sorted, [scores]))\n{RANK}"), says="sorted"),
        "module": gets("ends=fail", (RANK, f"    from heapq import heapify as h\n    if scores: h(scores[:])\n{RANK}")),
        "text-method": gets("counting=fail", (COUNT, "    return text.count(letter)"), says="str.count"),
        "in-a-helper": gets(
            "counting=fail", (COUNT, "    return total(c == letter for c in text)\ndef total(xs): return sum(xs)")
        ),
        "type": gets("counting=fail", (COUNT, f"    if not text: return 0\n    set(text)\n{COUNT}"), says="uses `set`"),
        "left-over": gets(
            "ends=review", (RANK, f"{RANK}\ndef old(xs): xs.sort()\ndef older(xs): return sorted(xs)"), says="may use"
        ),
        "own-test": gets(
            "ends=review", (COUNT, f"{COUNT}\nif __name__ == '__main__': assert ends([2, 1]) == sorted([2, 1])")
        ),
        "switched-off": gets("counting=review", (COUNT, f"    DEBUG = False\n    if DEBUG: print(set(text))\n{COUNT}")),
        "after-return": gets("counting=review", (COUNT, f"{COUNT}\n    return sum(c == letter for c in text)")),
        "pasted": gets("letters=fail", (COUNT, "    return 4"), says="hidden input"),
    },
    private="hidden_cases = {'ends': [[5, 3, 8]], 'letters': [('kayak', 'k')]}",
)

WHY = "Why does the pendulum's mass not matter? Replace this sentence."
BECAUSE = "Inertia and weight both grow with it."
PENDULUM = Small(
    "pendulum",
    """
    run = Script("swing.py", "2")
    other = Script("swing.py", "7", name="other")
    rubric = Rubric(
        "Pendulum",
        Question("both", 2, "", all_of(printed("Period", run, other), printed("Frequency", run, other))),
        Question("why", 1, "", manual("Why", run)),
        Question("essay", 1, "", manual("essay", "essay.md")),
        Rule("silent", 1, "", ends_cleanly(Script("setup.py"), other)),
        Rule("roots", 1, "", banned("math.sqrt numpy.sqrt numpy.add statsmodels absent.root?", run)),
    )
    """,
    {
        "swing.py": f"""
            import math, sys
            length = float(sys.argv[1])
            if length < 0: sys.exit(2)
            period = 2 * math.pi * (length / 9.81) ** 0.5
            print("Period:", period)
            print("Frequency:", 1 / period)
            print("Why: {BECAUSE}")
        """,
        "setup.py": "open('lengths.txt', 'w').write('2')\n",
        "essay.md": "# Damping\n\n- [x] Air\n- [ ] Gravity\n",
    },
    {
        "numpy-sums": right(("2 * math.pi", "__import__('numpy').sum([math.pi] * 2)")),
        "angular": gets("both=fail", ("1 / period", "2 * math.pi / period"), says="Frequency"),
        "library": gets("roots=fail", ("(length / 9.81) ** 0.5", "math.sqrt(length / 9.81) if length else 0")),
        "missing-library": gets("roots=fail silent=review", ('it.")', 'it.")\nimport statsmodels.api as sm\nsm.OLS')),
        "rare-branch": gets("roots=review", ("sys.exit(2)", "sys.exit(2)\nif length > 99: print(math.sqrt(length))")),
        "prompt-printed": gets("why=fail", (BECAUSE, WHY), says="only the text that was handed out"),
        "prompt-and-answer": right((BECAUSE, f"{WHY} It cancels.")),
        "nothing-ticked": gets("essay=fail", ("essay.md", "[x]", "[ ]"), ("essay.md", "\n", "\r\n"), says="handed out"),
        "wrong-choice-deleted": right(("essay.md", "[x] Air\n- [ ] Gravity", "[ ] Air")),
        "silent-crash": gets("silent=fail", ("setup.py", "'w'", "'r'"), says="FileNotFoundError"),
        "silent-failure": gets("silent=fail", ("setup.py", "\n", "; raise SystemExit(3)\n"), says="status 3"),
        "fails-at-the-end": gets("silent=fail", ('it.")', 'it.")\nassert length < 5'), says="AssertionError"),
    },
    starter={
        "swing.py": f'print("Why: {WHY}")\n',
        "essay.md": "# Damping\n\n- [ ] Air\n- [ ] Gravity\n\nYour answer here\n",
    },
    always="why=review essay=review",
)

PROMPT = "md ## Part 3\nWhich suits these lengths better, the mean or the median?\nSay why."
HINT = "# You may use the plot from above to decide"
LENGTHS = "import matplotlib.pyplot as plt\nlengths = [len(w) for w in 'a bb bb ccc ccc ccc dddddddd'.split()]"
HISTOGRAM, CURVE = "plt.hist(lengths, range(1, 10));", "plt.plot(range(1, 8), sorted(lengths));"
ANSWER = "Median"


def spelled(text):
    """As it stands in a notebook's file."""
    return json.dumps(text)[1:-1]


CORPUS = Small(
    "corpus",
    """
    work = Notebook("corpus.ipynb", {"P1": "part 1", "P2": "part 2", "P3": "part 3"})
    rubric = Rubric(
        "Corpus",
        Question("P1", 1, "", figure(work, section="P1")),
        Question("P2", 1, "", all_of(figure(work, section="P2", same_scale=True), banned("list.sort", work))),
        Question("P3", 1, "", manual("P3", work)),
    )
    """,
    {"corpus.ipynb": ipynb(LENGTHS, "md ## Part 1", HISTOGRAM, "md ## Part 2", CURVE, PROMPT, HINT, f"md {ANSWER}")},
    {
        "in-a-comment": right((ANSWER, ""), (HINT, spelled(f"{HINT}\n# the median, as one word is long"))),
        "pandas": right((CURVE, "import pandas; pandas.Series(lengths, range(1, 8)).plot(marker='o');")),
        "exchanged": gets("P1=fail P2=fail", (HISTOGRAM, "@@"), (CURVE, HISTOGRAM), ("@@", CURVE)),
        "first-only": gets("P2=fail", (CURVE, ""), says="no code"),
        "crashed": gets("P2=fail", (CURVE, "plt.plot(lenghts)"), says="NameError"),
        "logarithmic": gets("P2=partial", ("plt.plot", "plt.semilogy"), says="should be linear"),
        "sorts-in-place": gets("P2=fail", (CURVE, f"lengths.sort(); {CURVE}"), says="`cell 5` uses `list.sort`"),
        "unanswered": gets("P3=fail", (ANSWER, "*Your answer here*"), says="only the text that was handed out"),
        "prompt-rewrapped": gets("P3=fail", (ANSWER, ""), (spelled("\nSay"), " Say")),
    },
    starter={"corpus.ipynb": ipynb(LENGTHS, "md ## Part 1", "", "md ## Part 2", "", PROMPT, HINT, "md TODO")},
    always="P3=review",
)

ASSIGNMENTS = {each.name: each for each in (BY_HAND, PENDULUM, CORPUS)}
STUDENTS = [(name, student) for name, each in ASSIGNMENTS.items() for student in each.students]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return functools.cache(lambda name: ASSIGNMENTS[name].grade(tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize(("name", "student"), STUDENTS)
def test_each_gets_its_verdict(graded, name, student):
    ASSIGNMENTS[name].assert_verdicts(graded(name), student)


def test_a_kit_and_an_autograder_know_the_starters_text(tmp_path):
    public = 'rubric = Rubric("Essay", Question("Q", 1, "", manual("Q", "essay.md")))'
    assignment = course(tmp_path, public, {"essay.md": BECAUSE})
    write(tmp_path / "student_template/demo", {"essay.md": WHY})
    done = grader("release", assignment, "--out", tmp_path / "kit", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "only the text that was handed out" in " ".join(grader("check", cwd=tmp_path / "kit").stdout.split())
    assert WHY.encode() in course_files(load_assignment(str(assignment))).values()
