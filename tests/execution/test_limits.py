"""Whatever a program does, it gets a result, keeps what it earned, and leaves the class alone."""

import re

import pytest
from classroom import course, grade

RUBRIC = """
run = Script("main.py", limits=Limits(cpu=0.6, memory=200, output=50, disk=4, files=50, threads=8))
rubric = Rubric("Limits", Question("A", 1, "Before", printed("A", run)), Question("B", 1, "After", printed("B", run)))
"""
MISHAPS = {
    "loop": ("while True: pass", "time.*line 3"),
    "loop-that-catches-everything": ("while True:\n try:\n  while True: pass\n except BaseException: pass", "time"),
    "loop-that-ignores-signals": ("signal.signal(signal.SIGXCPU, signal.SIG_IGN)\nwhile True: pass", "time"),
    "loop-in-c": ("sum(itertools.count())", "time"),
    "sleep": ("time.sleep(600)", "time"),
    "stopped": ("os.kill(os.getpid(), signal.SIGSTOP)", "time"),
    "huge-list": ("list(itertools.count())", "memory|time"),
    "huge-block": ("b'x' * 2**30", "memory"),
    "printing": ("while True: print()", "output"),
    "printing-past-python": ("while True: os.write(1, b'x' * 999)", "output"),
    "one-large-file": ("open('f', 'wb').write(bytes(2**23))", "disk"),
    "many-files": ("for n in itertools.count(): open(str(n), 'w')", "disk"),
    "removed-files": (
        "kept = [tempfile.TemporaryFile() for _ in range(9)]\nfor f in kept: f.write(bytes(2**21))\ntime.sleep(9)",
        "disk",
    ),
    "deep-folders": ("while True: os.mkdir('d'); os.chdir('d')", "disk"),
    "threads": ("for _ in range(15): threading.Thread(target=time.sleep, args=[9]).start()\ntime.sleep(9)", "threads"),
    "forks": ("while True: os.fork()", "PermissionError"),
    "kills-itself": ("os.kill(os.getpid(), signal.SIGKILL)", "PermissionError"),
    "recursion": ("(lambda f: f(f))(lambda f: f(f))", "RecursionError"),
    "exit-status": ("sys.exit('gave up')", "status 1.*gave up"),
    "garbles-the-record": (
        'for n in range(3, 30):\n try: os.write(n, b\'{"event": "Figure", "axes": \' + b\'[\' * 99999)\n'
        " except OSError: pass\nos._exit(0)",
        "not printed",
    ),
    "unprintable-error": ("class E(Exception):\n def __str__(self): raise E\nraise E", "stopped|status 1"),
}


def program(middle):
    imports = "import itertools, os, signal, sys, tempfile, threading, time"
    return {"main.py": f"{imports}\nprint('A: 1')\n{middle}\nprint('B: 2')\n"}


@pytest.fixture(scope="module", params=["confined", "unconfined"])
def graded(request, tmp_path_factory):
    work = tmp_path_factory.mktemp("limits")
    assignment = course(work, RUBRIC, program(""))
    safe_anywhere = ("loop", "loop-in-c", "printing", "exit-status")
    names = MISHAPS if request.param == "confined" else safe_anywhere
    students = {name: program(MISHAPS[name][0]) for name in names} | {"right": program("os.chdir('/')")}
    (work / "tmp").mkdir()
    flags = ["--unconfined"] * (request.param == "unconfined")
    return grade(work, students, *flags, assignment=assignment, env={"TMPDIR": str(work / "tmp")}), names


def test_each_mishap_is_named(graded):
    graded, names = graded
    for student in names:
        is_refused = MISHAPS[student][1] == "PermissionError"
        assert graded.statuses(student) == {"A": "pass", "B": "review" if is_refused else "fail"}, student
        assert re.search(MISHAPS[student][1], graded.said(student)), student


def test_the_class_is_untouched(graded):
    graded, names = graded
    assert graded.done.returncode == 0
    assert graded.result("right")["score"] == 2
    assert len(graded.rows()) == len(names) + 1
    assert not any((graded.out.parent / "tmp").iterdir())
