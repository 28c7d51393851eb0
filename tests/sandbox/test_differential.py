"""Student code does the same with the shortcuts, without them, and under plain `python` or Jupyter's own kernel."""

import json
import os
import re
import subprocess
import sys

import pytest
from classroom import ipynb, write
from idioms import INPUTS, MODULES, NOTEBOOKS, PLOT, SCRIPTS, SCRIPTS_WITH_A_HIDDEN_RUN
from jupyter_client import KernelManager

from grader import Calls, Data, Module, Notebook, Script
from grader.execution import Executor
from grader.execution.environments import environment
from grader.execution.shortcuts import switch
from grader.intake import Submission

TYPED = "1\n2\n"
SECONDS = re.compile(r"in \d+\.\d+s")  # As unittest reports them.
CALLER = """
import json, sys, work
for n in (3, 900):
    try:
        outcome = [work.f(n), ""]
    except Exception as error:
        outcome = [None, type(error).__name__]
    print("\\0" + json.dumps(outcome), end="\\0")
"""


@pytest.fixture(scope="module")
def executor():
    with Executor(INPUTS, [], confined=True) as executor:
        yield executor


@pytest.fixture
def both_ways(executor, monkeypatch):
    """Observe runs with the shortcuts and without, and return a list of observations for each way."""

    def observe(files, *runs):
        submission = Submission("student", {name: text.encode() for name, text in files.items()})
        ways = []
        for off in ("", "1"):
            monkeypatch.setenv(switch.OFF, off)
            observed = executor.observe(submission, runs[0], runs[1:])
            ways.append([observed[run] for run in runs])
        return ways

    return observe


@pytest.fixture
def variables(tmp_path):
    """The environment of a plain run: the same locale, hash seed and font cache as the grader's runs have."""
    return {**environment.variables(tmp_path, seed=0), "PYTHONDONTWRITEBYTECODE": "1"}


def python(folder, variables, files, *args):
    """Run plain Python in a new folder. Return the process, and the first bytes of each file that it wrote."""
    write(folder, files)
    done = subprocess.run(
        [sys.executable, *args], cwd=folder, env=variables, input=TYPED, capture_output=True, encoding="utf-8"
    )
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    done.stdout = done.stdout.replace(f"{folder}{os.sep}", "")
    return done, {name: path.read_bytes()[:16] for name, path in found.items() if name not in files}


def plain_script(folder, variables, files, *args):
    done, written = python(folder, variables, files, "main.py", *args)
    last_traceback = re.split(r"Traceback \(most recent call last\):\n", done.stderr)[-1]
    lines = re.findall(r'File ".*/main\.py", line (\d+)', last_traceback)
    error = re.search(r"(?m)^(?:\w+\.)*(\w*Error)\b(?:: (.*))?", last_traceback)
    if not (lines and error) or "\nFAILED" in done.stderr:
        return done.stdout, done.returncode, lasting(written), None
    return done.stdout, done.returncode, lasting(written), (error[1], int(lines[-1]), gist(error[2] or ""))


def graded_script(seen):
    crash = seen.crash and (seen.crash.kind, seen.crash.stack[0].line, gist(seen.crash.message))
    return seen.stdout, seen.status, lasting(seen.written), crash


def gist(message):
    """An error's first line, without the hint that Python adds only when it prints one."""
    return message.partition("\n")[0].partition(". Did you mean: ")[0]


def lasting(written):
    """SQLite's side files last only until the interpreter has collected its connection."""
    return {name: head for name, head in written.items() if not name.endswith(("-wal", "-shm"))}


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(name, both_ways, variables, tmp_path):
    idiom = SCRIPTS[name]
    files = {"main.py": idiom.code, **idiom.beside}
    plain = plain_script(tmp_path / "plain", variables, files | INPUTS)
    assert (plain[-1] or [""])[0] == idiom.error
    (fast,), (slow,) = both_ways(files, Script("main.py", stdin=TYPED))
    assert graded_script(fast) == graded_script(slow) == plain
    assert [figure.axes for figure in fast.figures] == [figure.axes for figure in slow.figures]
    assert (fast.prints, fast.used_random) == (slow.prints, slow.used_random)
    assert SECONDS.sub("", fast.stderr) == SECONDS.sub("", slow.stderr)


@pytest.mark.parametrize("name", SCRIPTS_WITH_A_HIDDEN_RUN)
def test_script_with_a_hidden_run(name, both_ways, variables, tmp_path):
    idiom = SCRIPTS_WITH_A_HIDDEN_RUN[name]
    files = {"main.py": idiom.code, **idiom.beside}
    plain = [plain_script(tmp_path / n, variables, files | {"n.txt": n}, "n.txt") for n in "12"]
    assert [(each[-1] or [""])[0] for each in plain] == ["", idiom.error]
    runs = [Script("main.py", Data("n.txt", n), stdin=TYPED, hidden=n == "2", name=n) for n in "12"]
    fast, slow = both_ways(files, *runs)
    assert list(map(graded_script, fast)) == list(map(graded_script, slow)) == plain
    assert [figure.axes for figure in fast[1].figures] == [figure.axes for figure in slow[1].figures]
    assert not slow[1].shared


@pytest.mark.parametrize("label", ["a", "Saskatchewan"])
def test_a_laid_out_figure_is_shown_with_all_its_words(label, both_ways):
    code = f"plt.barh([{label!r}], [1])\nplt.ylabel('Place')\nplt.tight_layout()\nplt.savefig('a.png')"
    (fast,), _ = both_ways({"main.py": PLOT + code}, Script("main.py"))
    assert f">{label}<".encode() in fast.figures[0].picture
    assert b">Place<" in fast.figures[0].picture


@pytest.mark.parametrize("name", MODULES)
def test_module(name, both_ways, variables, tmp_path):
    idiom = MODULES[name]
    files = {"work.py": idiom.code, **idiom.beside}
    done, _ = python(tmp_path / "plain", variables, files, "-c", CALLER)
    parts = done.stdout.split("\0")
    plain = [(output, *json.loads(outcome)) for output, outcome in zip(parts[:4:2], parts[1::2], strict=True)]
    assert plain[1][2] == idiom.error
    module = Module("work.py")
    for _, calls in both_ways(files, module, Calls(module, "f", [3, 900])):
        assert [(each.output, each.result, each.crash.kind if each.crash else "") for each in calls.returned] == plain


def in_jupyter(folder, variables, cells):
    """Run cells in a real kernel. Return the text that each showed, and the class of its error."""
    manager = KernelManager(transport="ipc", ip=str(folder.parent / "kernel"))
    manager.start_kernel(cwd=folder, env={name: value for name, value in variables.items() if name != "MPLBACKEND"})
    client = manager.client()
    client.start_channels()
    outcomes = []
    try:
        client.wait_for_ready(timeout=120)
        for cell in cells:
            messages = []
            reply = client.execute_interactive(cell, output_hook=messages.append, stop_on_error=False, timeout=120)
            outcomes.append(("".join(map(text_shown, messages)), reply["content"].get("ename", "")))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return outcomes


def text_shown(message):
    content = message["content"]
    if content.get("name") == "stdout":
        return content["text"]
    text = content.get("data", {}).get("text/plain")
    return "" if text is None or text.startswith("<Figure size") else f"{text}\n"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook(name, both_ways, variables, tmp_path_factory):
    cells = [idiom.code for idiom in NOTEBOOKS[name]]
    beside = {file: text for idiom in NOTEBOOKS[name] for file, text in idiom.beside.items()}
    plain = in_jupyter(write(tmp_path_factory.mktemp("nb") / "plain", beside | INPUTS), variables, cells)
    assert [error for _, error in plain] == [idiom.error for idiom in NOTEBOOKS[name]]
    notebook = Notebook("work.ipynb", {})
    for seen, _ in both_ways({"work.ipynb": ipynb(*cells), **beside}, notebook, Calls(notebook, "f", [1])):
        assert [(cell.output, cell.crash.kind if cell.crash else "") for cell in seen.cells] == plain
