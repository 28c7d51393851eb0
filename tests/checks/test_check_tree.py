"""Checks inside checks: what they gather, and how their findings combine."""

import pytest
from classroom import course, grade

from grader import Calls, Cause, Check, Finding, Module, Script, all_of, any_of, banned, manual, printed, returns, wrap

PUBLIC = """
work, main = Module("shapes.py"), Script("main.py")
area = Calls(work, "area", [(2, 3)])

def half_for_trying(evidence, inner):
    finding = inner.judge(evidence)
    return finding.but(credit=0.5) if finding.status == "fail" and not finding.unanswered else finding

rubric = Rubric(
    "Shapes",
    Question("deep", 2, "Area", all_of(any_of(returns(area)), banned("math.prod", work))),
    Question("wrapped", 2, "Area again", wrap(half_for_trying, returns(area))),
    Question("both", 2, "Sides", all_of(printed("Width", main), any_of(printed("Height", main)))),
    Question("later", 2, "Corners", all_of(printed("Corners", main).after("both"))),
    Question("either", 2, "Name", any_of(same_output(Script("a.py")), same_output(Script("b.py")))),
    Question("own", 2, "Own", Check(lambda evidence: "Width" in evidence.seen(main).stdout, [main])),
)
"""
SOLUTION = {
    "shapes.py": "def area(width, height):\n    return width * height\n",
    "main.py": "print('Width: 4')\nprint('Height: 7')\nprint('Corners: 4')\n",
    "a.py": "print('box')\n",
    "b.py": "print('box')\n",
}
STUDENTS = {
    "right": SOLUTION,
    "pasted": SOLUTION | {"shapes.py": "def area(width, height):\n    return 6\n"},
    "unwritten": SOLUTION | {"shapes.py": ""},
    "library": SOLUTION | {"shapes.py": "import math\ndef area(*sides):\n    return getattr(math, 'pr' + 'od')(sides)"},
    "taller": SOLUTION | {"main.py": "print('Width: 4')\nprint('Height: 8')\nprint('Corners: 5')\n"},
    "other_file": {name: text for name, text in SOLUTION.items() if name != "a.py"},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    assignment = course(folder, PUBLIC, SOLUTION, private="hidden_cases = {'area': [(5, 7)]}")
    return grade(folder, STUDENTS, assignment=assignment)


@pytest.mark.parametrize(
    ("student", "wanted"),
    [
        ("right", {}),
        ("pasted", {"deep": "fail", "wrapped": "partial"}),
        ("unwritten", {"deep": "fail", "wrapped": "fail"}),
        ("library", {"deep": "fail"}),
        ("taller", {"both": "fail", "later": "review"}),
        ("other_file", {}),
    ],
)
def test_checks_work_at_any_depth(graded, student, wanted):
    assert {id: status for id, status in graded.statuses(student).items() if status != "pass"} == wanted


def test_a_wrapper_gathers_from_its_parts():
    script, module = Script("a.py"), Module("b.py")
    calls = Calls(module, "f", [1])
    inner = any_of(printed("A", script).after("Q1"), all_of(returns(calls), banned("math.floor", module)))
    outer = wrap(lambda evidence, check: check.judge(evidence), inner.worth(3), watch=["math.ceil"])
    assert outer.runs == (script, calls, module)
    assert set(outer.watch) == {"math.ceil", "math.floor"}
    assert (outer.files, outer.needs, outer.points) == (("b.py",), ("Q1",), 3)
    assert [check.label for check in outer.labelled] == ["A"]
    assert any_of(manual("Q", "a.md"), manual("Q", "b.md")).manual
    assert not all_of(manual("Q", "a.md"), printed("A", script)).manual


@pytest.mark.parametrize(
    ("credits", "best", "worst"), [((0, 0.5, 0.25), 0.5, 0), ((0.5, None), None, None), ((None, 0, 1), 1, 0)]
)
def test_a_doubt_stands_only_where_it_could_change_the_mark(credits, best, worst):
    checks = [Check(lambda evidence, credit=credit: Finding(credit)) for credit in credits]
    assert (any_of(*checks).judge(None).credit, all_of(*checks).judge(None).credit) == (best, worst)


def test_what_is_no_check_or_no_credit_is_refused():
    with pytest.raises(TypeError, match="not a check"):
        all_of([printed("A", Script("a.py"))])
    with pytest.raises(ValueError, match="at least one"):
        all_of()
    with pytest.raises(ValueError, match="not from 0 to 1"):
        wrap(lambda evidence, inner: 2, Check(Finding)).judge(None)


def test_causes_are_plain_text():
    assert Finding(0, cause="missing file").not_attempted
    assert Finding(0, cause=Cause.STOPPED).unanswered
    assert not Finding(0, cause=Cause.STOPPED).not_attempted
