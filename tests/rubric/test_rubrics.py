"""Writing an assignment: mistakes in a rubric, custom checks, `golden` and `verify`."""

import re
import shutil

import pytest
from classroom import HW5, ROOT, course, edited, grade, grader

SOLUTION = {"main.py": "import sys\nn = int(sys.argv[1])\nprint('A:', n * 1.5)\nprint('B:', n + 0.5)\n"}
PUBLIC = """
run = Script("main.py", "3")
rubric = Rubric(
    "Demo",
    Question("A", 1, "Half again", printed("A", run)),
    Question("B", 1, "A half more", printed("B", run)),
)
"""
# Each file gets one more line in front, for its import.
FAULTS = {
    "points": ({"public": PUBLIC.replace('"B", 1', '"B", -1')}, r"public.py:7: B: the points"),
    "id-twice": ({"public": PUBLIC.replace('("B", 1', '("A", 1')}, r"public.py:7: the id A is used twice"),
    "no-check": ({"public": PUBLIC.replace('printed("B", run)', "run")}, r"public.py:7: .* is not a check"),
    "no-run": ({"public": PUBLIC.replace('printed("B", run)', 'printed("B")')}, r"public.py:7: .*at least one run"),
    "typo": ({"public": PUBLIC.replace('printed("B"', 'prints("B"')}, r"public.py:7: name 'prints'"),
    "syntax": ({"public": PUBLIC.replace('"Demo",', '"Demo,')}, r"public.py:5: "),
    "shares": ({"public": PUBLIC.replace('("B", run)', '("B", run).worth(2)')}, r"public.py:7: B has 1 points"),
    "hidden-in-public": ({"public": PUBLIC.replace('"3"', '"3", hidden=True')}, r"public.py:6: a hidden run"),
    "no-rubric": ({"public": "x = 1"}, r"public.py: it must set `rubric"),
    "no-solution": ({"public": PUBLIC.replace("main.py", "main.m")}, r"solution: it needs one main.m"),
    "reference-crashes": (
        {"public": PUBLIC.replace('"3"', '"x"')},
        r"main.py: on `python main.py x`.*line 2.*ValueError",
    ),
    "label-never-printed": (
        {"public": PUBLIC.replace('printed("B"', 'printed("C"')},
        r"public.py:7: .*no answer after 'C'",
    ),
    "unknown-question": ({"private": "checks = {\n'C': []}"}, r"private.py:3: .*no question 'C'"),
    "unknown-source": (
        {"private": "from .public import run\nchecks = {'B': printed('B', run, run, follows=lambda Z: Z)}"},
        r"private.py:3: follows= names Z",
    ),
    "edit-misses": ({"mistakes": "variants = [\nVariant('v', ('zzz', 'y'))]"}, r"mistakes.py:3: 'zzz' stands 0 times"),
    "unknown-cost": (
        {"mistakes": "variants = [Mistake('m', ('1.5', '2'), costs='C', hint='')]"},
        r"mistakes.py:2: .*no question C",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_mistake_in_a_rubric_is_reported_with_its_place(tmp_path, name):
    modules, says = FAULTS[name]
    graded = grade(
        tmp_path, {"ada": SOLUTION}, assignment=course(tmp_path, solution=SOLUTION, **{"public": PUBLIC, **modules})
    )
    assert graded.done.returncode == 2
    assert re.search(says, graded.done.stderr)
    assert "Traceback" not in graded.done.stderr
    assert not list(graded.out.glob("results/*"))


CUSTOM = """
run = Script("main.py")
@check(run)
def said(seen, expected):
    return eval(seen.stdout)
rubric = Rubric("Custom", Question("A", 1, "Whatever", said))
"""


def test_what_a_custom_check_returns(tmp_path):
    verdicts = {"0": "fail", "True": "pass", "0.85": "partial", "Finding(None)": "review"}
    verdicts |= dict.fromkeys(["-1", "None", "float('nan')", "'x'", "1.5", "Finding(2)", "1 // 0"], "error")
    students = {f"s{n}": {"main.py": f"print({returned!r})"} for n, returned in enumerate(verdicts)}
    graded = grade(tmp_path, students, assignment=course(tmp_path, CUSTOM, {"main.py": "print(1)"}))
    assert [graded.statuses(student)["A"] for student in students] == list(verdicts.values())
    assert graded.done.returncode == 1
    scores = {row["student"]: row["score"] for row in graded.rows()}
    assert (scores["s0"], scores["s4"]) == ("0", ""), "an error is never a zero"
    assert (graded.result("s2")["score"], scores["s2"]) == (0.85, "0.85")
    assert "<b>0.85</b> of 1" in graded.page("s2")
    assert ">0.85</td>" in (graded.out / "index.html").read_text("utf-8")


def test_whole_output_with_typed_input(tmp_path):
    rubric = """rubric = Rubric("Hello", Question("A", 1, "Greet", same_output(Script("main.py", stdin="Ann\\n"))))"""
    greet = "print(f'A very good morning to you and all of yours, {input(\"Name: \")}', 0.1 + 0.2, 4)"
    students = {
        "other-prompt": greet.replace("Name: ", "Who? ").replace("0.1 + 0.2", "0.3"),
        "no-comma": greet.replace("yours,", "yours"),
        "longer-number": greet.replace("4)", "164)"),
    }
    assignment = course(tmp_path, rubric, {"main.py": greet})
    graded = grade(tmp_path, {name: {"main.py": code} for name, code in students.items()}, assignment=assignment)
    assert [graded.lost(name) for name in students] == [set(), {"A"}, {"A"}]
    assert "yours<mark>,</mark> Ann" in graded.page("no-comma")


def test_a_ban_can_hold_in_one_function_only(tmp_path):
    rubric = """
        run = Script("main.py")
        ban = banned("math.sqrt", run, inside=["root"])
        rubric = Rubric("Ban", Question("A", 1, "Prose"), Rule("banned", 1, "Own root", ban))
    """
    code = "import math\ndef helper(): return math.sqrt(4)\ndef root(): return {}\nroot(), helper()"
    students = {name: {"main.py": code.format(body)} for name, body in {"own": "2", "through": "helper()"}.items()}
    graded = grade(tmp_path, students, assignment=course(tmp_path, rubric, students["own"]))
    assert (graded.lost("own"), graded.lost("through")) == (set(), {"banned"})
    assert graded.result("through")["score"] == 0, "a total is never below 0"


def test_verify_finds_what_is_wrong(tmp_path):
    mistakes = """variants = [
        Mistake("harmless", ("1.5", "3 / 2"), costs="A", hint=""),
        Mistake("wider", ("argv[1])", "argv[1]) + 1"), costs="A", hint=""),
        Mistake("twin-1", ("0.5", "1"), costs="B", hint=""),
        Mistake("twin-2", ("0.5", "1.0"), costs="B", hint=""),
        Variant("broken", ("1.5", "2.5")),
    ]"""
    course(tmp_path, PUBLIC, SOLUTION, mistakes=mistakes)
    assert "There is none for 3" in grader("verify", cwd=tmp_path).stdout
    assert grader("golden", cwd=tmp_path).returncode == 0
    (tmp_path / "fixtures/demo/goldens/public/3.txt").write_text("A: 4.6\nB: 3.5\n")
    done = grader("verify", cwd=tmp_path)
    assert done.returncode == 1
    for said in (
        "stale",
        "should cost A, and does not",
        "should not cost B",
        "tell it from twin-2",
        "should not cost A",
    ):
        assert said in done.stdout


def test_golden_gives_the_published_figures(tmp_path):
    shutil.copytree(HW5, tmp_path / "reference/cs540_hw5")
    shutil.copytree(ROOT / "fixtures/cs540_hw5/inputs", tmp_path / "fixtures/cs540_hw5/inputs")
    assert grader("golden", cwd=tmp_path).returncode == 0
    for name, figures in {
        "public/toy": (-2185.3333340429162, 1812.8730158716883),
        "hidden/mendota": (85.6124863, 2455.9458676),
    }.items():
        text = (tmp_path / f"fixtures/cs540_hw5/goldens/{name}.txt").read_text("utf-8")
        assert [float(number) for number in re.findall(r"Q(?:4|6a): (\S+)", text)] == pytest.approx(figures, rel=1e-8)
    rows = [tuple(map(int, row.split(","))) for row in (HW5 / "solution/hw5.csv").read_text().split()[1:]]
    assert (len(rows), sum(days for _, days in rows), sum(year * days for year, days in rows)) == (
        166,
        16_940,
        32_746_221,
    )


def test_real_data_replaces_an_input_and_the_page_says_so(tmp_path):
    solution = {"main.py": "print('A:', open('n.txt').read())\nprint('B: 1')"}
    assignment = course(tmp_path, PUBLIC, solution)
    for path, text in {"fixtures/demo/inputs/n.txt": "1.5", "real/n.txt": "2.5"}.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    typed = {"main.py": edited(solution["main.py"], ("open('n.txt').read()", "1.5"))}
    graded = grade(tmp_path, {"reads": solution, "typed": typed}, "--data", tmp_path / "real", assignment=assignment)
    assert (graded.lost("reads"), graded.lost("typed")) == (set(), {"A"})
    assert "the instructor&#39;s n.txt" in graded.page("reads")
