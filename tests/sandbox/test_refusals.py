"""Code that stops on something which only the sandbox refuses goes to a person, and its page says why."""

import socket

import pytest
from classroom import course, grade, ipynb

PUBLIC = """
    rubric = Rubric(
        "Demo",
        Question("Q1", 1, "Script", printed("Answer", Script("main.py"))),
        Question("Q2", 1, "Notebook", returns(Calls(Notebook("work.ipynb", {}), "f", [3]))),
    )
"""
ANSWER = "\nprint('Answer: 6')"
FUNCTION = "def f(n):\n    return n"
SCRIPTS = {
    "socket": ("import socket; socket.socket()", "review", "no network"),
    "pool": ("import multiprocessing; multiprocessing.Pool(2)", "review", "other processes"),
    "subprocess": ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "review", "other processes"),
    "fork": ("import os; os.fork()", "review", "sandbox refused"),
    "nice": ("import os; os.nice(1)", "review", "sandbox refused"),
    "more-files": ("import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (512, 512))", "review", "sandbox refused"),
    "machine": ("import psutil; psutil.boot_time()", "review", "machine's details"),
    "outside": ("open(OUTSIDE, 'w')", "review", "only its own folder"),
    "database-outside": ("import sqlite3; sqlite3.connect(OUTSIDE)", "review", "only its own folder"),
    "own-words": ("try: open(OUTSIDE, 'w')\nexcept OSError: raise ValueError('no log')", "review", "own folder"),
    "gives-up": ("try: open(OUTSIDE, 'w')\nexcept OSError: exit('no log')", "review", "own folder"),
    "catches-all": ("try: open(OUTSIDE, 'w')\nexcept Exception as e: print(e); exit()", "review", "own folder"),
    "in-silence": ("try: log = open(OUTSIDE, 'w')\nexcept OSError: pass\nlog", "review", "own folder"),
    "no-download": (
        "import socket\ntry: socket.create_connection(SERVER)\nexcept OSError: exit()",
        "review",
        "network",
    ),
    "system": ("import os; os.system('mkdir out'); open('out/a', 'w')", "review", "Shell commands"),
    "goes-on": ("try: open(OUTSIDE, 'w')\nexcept OSError: print('no log')", "pass", ""),
    "handled-and-then-wrong": ("try: open(OUTSIDE, 'w')\nexcept OSError: pass\n1 / 0", "fail", "ZeroDivisionError"),
    "own-error": ("raise PermissionError('not yours')", "fail", "not yours"),
    "own-folder": ("import os; os.mkdir('shut', 0o500); open('shut/a', 'w')", "fail", "PermissionError"),
}
NOTEBOOKS = {
    "missing-extension": (["%load_ext no_such_thing\n%its_magic\n" + FUNCTION], "review", "no_such_thing"),
    "jupyter-magics": (["%autosave 60\n%store -r\n" + FUNCTION], "pass", ""),
    "unused-extension": (["%load_ext no_such_thing\n" + FUNCTION], "pass", ""),
    "shell": (["!mkdir out", "import os\nos.rmdir('out')\n" + FUNCTION], "review", ""),
    "shell-output": (["names = !ls\nnames[0]\n" + FUNCTION], "review", "Shell commands"),
    "stack-overflow": (
        ["import sys\nsys.setrecursionlimit(10**8)\ndef f(n):\n    return max(map(f, [n]))"],
        "fail",
        "",
    ),
    "much-plotting": (
        ["import matplotlib.pyplot as plt, numpy as np"]
        + ["for k in range(6):\n    plt.plot(np.random.rand(45_000), np.random.rand(45_000), ',')"] * 4
        + [FUNCTION],
        "pass",
        "",
    ),
}


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def graded(tmp_path_factory, server):
    work = tmp_path_factory.mktemp("refusals")
    right = {"main.py": ANSWER, "work.ipynb": ipynb(FUNCTION)}
    start = f"OUTSIDE, SERVER = {str(work / 'outside')!r}, {server.getsockname()}\n"
    students = {name: right | {"main.py": start + code + ANSWER} for name, (code, *_) in SCRIPTS.items()}
    students |= {name: right | {"work.ipynb": ipynb(*cells)} for name, (cells, *_) in NOTEBOOKS.items()}
    students["utf-16"] = right | {"main.py": ANSWER.encode("utf-16")}
    return grade(work, students, assignment=course(work, PUBLIC, right))


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(graded, name):
    _, status, words = SCRIPTS[name]
    assert graded.statuses(name) == {"Q1": status, "Q2": "pass"}
    assert words in graded.said(name)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook(graded, name):
    _, status, words = NOTEBOOKS[name]
    assert graded.statuses(name) == {"Q1": "pass", "Q2": status}
    assert words in graded.said(name)
    assert "end Python" not in graded.page(name)


def test_a_crash_of_python_itself_is_named(graded):
    assert "calls itself" in graded.said("stack-overflow")


def test_a_script_in_utf_16_is_told_so(graded):
    assert "UTF-16" in graded.said("utf-16")
