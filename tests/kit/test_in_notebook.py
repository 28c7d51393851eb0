"""`grader.check` in a cell, in a real kernel."""

import contextlib
import json
import shutil

import pytest
from classroom import course, grade, write
from jupyter_client.manager import start_new_kernel
from kits import released

SET_UP = "%run .grader/checker.py"
RIGHT = "def double(x):\n    return 2 * x"
WRONG = "def double(x):\n    return f'<b>{x}</b>'"
PUBLIC = """
work = Notebook("lab.ipynb", {"Q1": "question 1", "Q2": "question 2"})
rubric = Rubric(
    "Lab",
    Question("Q1", 2, "Doubling", returns(Calls(work, "double", [4]))),
    Question("Q2", 1, "Halving", returns(Calls(work, "halve", [4]))),
)
"""


def notebook(double, halve="raise NotImplementedError"):
    sources = {
        "set-up": SET_UP,
        "double": f"# Question 1\n{double}",
        "check": 'grader.check("Q1")',
        "halve": f"# Question 2\n{halve}",
    }
    cells = [{"cell_type": "code", "id": id, "metadata": {}, "source": source} for id, source in sources.items()]
    return {"lab.ipynb": json.dumps({"cells": cells, "nbformat": 4})}


SOLUTION = notebook(RIGHT, "def halve(x):\n    return x / 2")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("in_notebook")
    course(folder, PUBLIC, SOLUTION, private='hidden_cases = {"double": [7]}')
    write(folder / "student_template/demo", notebook("..."))
    released(folder)
    return folder


@contextlib.contextmanager
def kernel_in(kit):
    """Yield a function that runs a cell, as JupyterLab does, and returns what it showed."""
    manager, client = start_new_kernel(cwd=str(kit), startup_timeout=300)

    def run(source, id=None):
        content = {"code": source, "silent": False, "allow_stdin": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": id})
        client.shell_channel.send(request)
        shown = {}
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                assert message["msg_type"] != "error", message["content"]
                shown |= message["content"].get("data", {})
                if message["content"].get("execution_state") == "idle":
                    return shown

    try:
        run(SET_UP)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def kit(folder, tmp_path):
    return shutil.copytree(folder / "kit", tmp_path / "my kit")


def test_a_student_checks_mends_and_checks_again(kit):
    write(kit, notebook(WRONG))
    with kernel_in(kit) as run:
        shown = run('grader.check("Q1")')
        assert shown["text/plain"].startswith("Fix: Q1 Doubling")
        assert "NotImplementedError" not in shown["text/plain"]
        assert "&lt;b&gt;4" in shown["text/html"]
        checked = (kit / "feedback.html").stat().st_mtime_ns
        assert "NotImplementedError" in run('grader.check("Q2")')["text/plain"]
        assert run('grader.check("q2")') == run("grader.check(2)") == run('grader.check("Q2")')
        assert "0 of 2 public checks pass" in run("grader.check()")["text/plain"]
        assert run('grader.check("Q9")')["text/plain"] == "Not checked: There is no question 'Q9'. Try Q1, Q2."
        assert (kit / "feedback.html").stat().st_mtime_ns == checked

        run(f"# Question 1\n{RIGHT}", id="double")  # Run, but not saved.
        shown = run('grader.check("Q1")')["text/plain"]
        assert shown.startswith("Pass: Q1")
        assert "hidden checks may still find faults" in shown

        run("factor = 2", id="new")
        assert "Save it" in run('grader.check("Q1")')["text/plain"]
        write(kit, notebook("def double(x):\n    return factor * x"))  # Only the kernel has `factor` now.
        shown = run('grader.check("Q1")')["text/plain"]
        assert "NameError" in shown
        assert "return factor * x" in shown
        assert run("[name for name in ('sys', 'Path', 'root') if name in globals()]")["text/plain"] == "[]"


def test_the_notebook_is_the_one_that_vs_code_names(kit):
    write(kit, {"lab-mine.ipynb": notebook(RIGHT)["lab.ipynb"]})
    with kernel_in(kit) as run:
        assert "not clear which notebook" in run('grader.check("Q1")')["text/plain"]
        run(f"__vsc_ipynb_file__ = {str(kit / 'lab-mine.ipynb')!r}")
        (kit / "lab-mine.ipynb").touch()
        assert run('grader.check("Q1")')["text/plain"].startswith("Pass: Q1")


def test_in_colab_the_notebook_comes_from_the_page(kit):
    colab = f"""
import sys, types
reply = {{"ipynb": {json.loads(notebook(RIGHT)["lab.ipynb"])!r}}}
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab._message"] = types.SimpleNamespace(blocking_request=lambda kind, timeout_sec: reply)
"""
    with kernel_in(kit) as run:
        run(colab)
        assert run('grader.check("Q1")')["text/plain"].startswith("Pass: Q1")


def test_the_check_cells_stop_nothing_when_the_work_is_graded(folder, tmp_path):
    result = grade(tmp_path, {"ada": SOLUTION}, assignment=folder / "reference/demo").result("ada")
    assert (result["score"], result["problems"]) == (3, [])
