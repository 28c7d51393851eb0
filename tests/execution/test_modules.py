"""Functions are called in Python modules and in MATLAB files by the same rubric."""

import os
import socket

import pytest
from classroom import course, grade

PUBLIC = """
    work = Module("work.py|work.m", limits=Limits(cpu=1), call_seconds=1)
    double = Calls(work, "twice", [(2,), (2.5,)])
    rubric = Rubric(
        "Demo",
        Question("Q1", 1, "Twice", returns(double)),
        Question("Q2", 1, "A file", returns(Calls(work, "first", [(Data("n.txt", "12"),)]))),
        Rule("banned", 1, "Banned", banned("math.prod matlab.prod", double)),
    )
"""
PRIVATE = """
    from .public import double, work
    checks = {"Q1": returns(double, Calls(work, "twice", [(987654,)], hidden=True))}
"""
TWICE, FIRST = "def twice(x): return 2 * x\n", "def first(name): return int(open(name).read())\n"
FIRST_M = "function n = first(name)\n n = str2double(fileread(name));\nend\n"


def matlab(body="", result="2 * x"):
    return {"work.m": f"function y = twice(x)\n{body}\n y = {result};\nend\n{FIRST_M}"}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("modules")
    (work / "secret.txt").write_text("the instructor's")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        tries = [
            f"fileread('{work}/secret.txt')",
            f"fputs(fopen('{work}/stray', 'w'), 'x')",
            f"assert(system('touch {work}/stray') == 0)",
            f"urlread('http://127.0.0.1:{listener.getsockname()[1]}')",
            "assert(~isempty(getenv('INSTRUCTOR_TOKEN')))",
            "assert(fork() >= 0)",
        ]
        students = {
            "python": {"work.py": TWICE + FIRST},
            "loose-code": {"work.py": f"{TWICE}1 / 0\nwhile True: pass\n{FIRST}"},
            "syntax": {"work.py": "def twice(x) return"},
            "missing-library": {"work.py": f"import jax\ndef twice(x): return jax.lax.mul(x, 2)\n{FIRST}"},
            "java": {"Work.java": "class Work {}"},
            "constant": matlab("clear all;", "4"),
            "right": matlab("close all; clc; fclose('all');"),
            "without-ends": {
                "work.m": f"% Mine\nfunction y = twice(x)\ny = 2 * x;\n{FIRST_M.removesuffix('end' + chr(10))}"
            },
            "loops": matlab("while true, end"),
            "loops-when-hidden": matlab("while x > 100, end"),
            "exits": matlab("exit(0);"),
            "eats-memory": matlab("z = ones(1e5, 1e4);"),
            "index": matlab("z = x(3);"),
            "typo": matlab("z = 1 + xx;"),
            "unknown-function": matlab("z = fancynewthing(x);"),
            "echoes": matlab("disp(x); if x > 100, warning('%d', x); error('%d', x); end"),
            "hides-a-ban": matlab("", "feval(['pr' 'od'], [2 x])"),
            "escapes": matlab("n = 0;" + "".join(f"try, {each}; n = n + 1; end\n" for each in tries), "2 * x + n"),
        }
        assignment = course(work, PUBLIC, {"work.py": TWICE + FIRST}, private=PRIVATE)
        graded = grade(work, students, assignment=assignment, env={"INSTRUCTOR_TOKEN": "secret"})
        with pytest.raises(BlockingIOError):
            listener.accept()
    graded.assignment = assignment
    return graded


@pytest.mark.parametrize(
    ("student", "statuses", "said"),
    [
        ("python", "pass pass pass", ""),
        ("loose-code", "pass pass pass", ""),
        ("syntax", "fail fail pass", "SyntaxError"),
        ("missing-library", "review pass pass", "jax"),
        ("java", "review review review", "Work.java"),
        ("right", "pass pass pass", ""),
        ("without-ends", "pass pass pass", ""),
        ("constant", "fail pass pass", "expected `5.0`"),
        ("loops", "fail pass pass", "ran out of time"),
        ("loops-when-hidden", "fail pass pass", "This is right for the example"),
        ("exits", "fail pass pass", "exit"),
        ("eats-memory", "fail pass pass", "memory"),
        ("index", "fail pass pass", "line 2 of `work.m`"),
        ("typo", "fail pass pass", "'xx' undefined"),
        ("unknown-function", "review pass pass", "MATLAB may differ"),
        ("hides-a-ban", "pass pass fail", "Line 3 of `work.m` uses `prod`"),
        ("escapes", "pass pass pass", ""),
    ],
)
def test_verdicts(graded, student, statuses, said):
    assert " ".join(graded.statuses(student).values()) == statuses, graded.said(student)
    assert said in graded.said(student)


def test_nothing_escapes_from_octave(graded):
    assert not (graded.out.parent / "stray").exists()
    assert "987654" not in graded.page("echoes")
    assert graded.statuses("echoes")["Q1"] != "pass"


def test_unconfined_octave_agrees(graded, tmp_path):
    students = {"right": matlab(), "index": matlab("z = x(3);")}
    plain = grade(tmp_path, students, "--unconfined", assignment=graded.assignment)
    assert [plain.said(student) for student in students] == [graded.said(student) for student in students]


def test_without_octave_only_matlab_is_an_error(graded, tmp_path):
    students = {"matlab": matlab(), "python": {"work.py": TWICE + FIRST}}
    without = grade(tmp_path, students, assignment=graded.assignment, env={"PATH": os.devnull})
    assert without.statuses("matlab")["Q1"] == "error"
    assert "apt-get install octave" in without.done.stdout
    assert without.result("python")["score"] == 2


def test_functions_and_scripts_are_found_in_files_of_any_name(tmp_path):
    public = """
        work, scripts = Module("main.py"), Scripts()
        rubric = Rubric(
            "Demo",
            Question("Q1", 1, "Twice", returns(Calls(work, "twice", [(2,)]))),
            Question("Q2", 1, "Output", same_output(scripts)),
        )
    """
    assignment = course(tmp_path, public, {"main.py": f"{TWICE}if __name__ == '__main__': print('1\\n2')"})
    students = {
        "split": {"a/one.py": f"{TWICE}print(1)", "b/two.py": "import helper", "b/helper.py": "print(2)"},
        "script": {"main.py": "print(1, 2, sep='\\n')"},
        "two-copies": {"a.py": TWICE, "b.py": "def twice(x): return 4"},
    }
    graded = grade(tmp_path, students, assignment=assignment)
    assert [" ".join(graded.statuses(each).values()) for each in students] == ["pass pass", "fail pass", "review fail"]
