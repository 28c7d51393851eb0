"""Only the student's own time counts, and it is the interpreter's that is counted."""

import dataclasses
import sys
from types import SimpleNamespace

import pytest

from grader import Calls, Limits, Module, Script
from grader.execution import Executor, stopwatch
from grader.execution.environments.environment import Environment
from grader.intake import Submission

COMPUTE = "import time\nend = time.process_time() + 1\nwhile time.process_time() < end: pass\n"
SHORT = Limits(cpu=0.4)


@pytest.fixture(scope="module", params=["confined", "unconfined"])
def executor(request, tmp_path_factory):
    packages = tmp_path_factory.mktemp("packages")
    (packages / "ponderous.py").write_text(COMPUTE)
    own = Environment.own()
    python = dataclasses.replace(own, packages=(*own.packages, str(packages)))
    with Executor({}, (), confined=request.param == "confined", python=python) as made:
        yield made


def test_loading_a_library_is_not_the_students_time(executor):
    script, module = Script("a.py", limits=SHORT), Module("b.py")
    calls = Calls(module, "f", [()], seconds=SHORT.cpu)
    work = Submission("s", {"a.py": b"import ponderous", "b.py": b"def f():\n import ponderous\n return 1"})
    assert executor.observe(work, script)[script].finished
    assert executor.observe(work, module, [calls])[calls].returned[0].result == 1


def test_loading_their_own_module_is(executor):
    script = Script("a.py", limits=SHORT)
    work = Submission("s", {"a.py": b"import own", "own.py": b"while True: pass"})
    seen = executor.observe(work, script)[script]
    assert seen.ending == "time" and seen.timing.seconds[""] < 5


def test_the_interpreter_is_watched_and_not_its_launcher(tmp_path):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    script = Script("a.py", limits=SHORT)
    with Executor({}, (), confined=False, python=dataclasses.replace(Environment.own(), python=str(launcher))) as made:
        seen = made.observe(Submission("s", {"a.py": b"x = 1\nwhile True: pass"}), script)[script]
    assert (seen.ending, seen.stopped_at[0].line) == ("time", 2)


def reading_after(monkeypatch, looks, *, gap, computed, queued, loading=False):
    """Return a stopwatch's reading for a process that between looks computes and queues for so many seconds."""
    now = SimpleNamespace(looks=0)
    process = SimpleNamespace(pid=0, cpu_times=lambda: SimpleNamespace(user=7 + now.looks * computed, system=0))
    monkeypatch.setattr(stopwatch, "time", SimpleNamespace(monotonic=lambda: now.looks * gap))
    monkeypatch.setattr(stopwatch, "_queued", lambda pid: None if queued is None else now.looks * queued)
    watch = stopwatch.Stopwatch(process)
    for _ in range(looks):
        now.looks += 1
        watch.look(loading)
    return watch.reading


@pytest.mark.parametrize(
    ("looks", "between", "passed"),
    [
        pytest.param(130, {"gap": 0.1, "computed": 0, "queued": 0}, "wall", id="sleeps"),
        pytest.param(140, {"gap": 0.1, "computed": 0, "queued": None}, "wall", id="sleeps, queue unknown"),
        pytest.param(400, {"gap": 0.1, "computed": 0.01, "queued": 0.09}, None, id="busy machine"),
        pytest.param(400, {"gap": 0.1, "computed": 0.01, "queued": None}, None, id="busy machine, queue unknown"),
        pytest.param(1, {"gap": 3600, "computed": 0, "queued": 0}, None, id="the laptop was shut"),
        pytest.param(60, {"gap": 0.1, "computed": 0.1, "queued": 0}, "time", id="computes"),
        pytest.param(290, {"gap": 0.1, "computed": 0.1, "queued": 0, "loading": True}, None, id="loads"),
        pytest.param(360, {"gap": 0.1, "computed": 0.1, "queued": 0, "loading": True}, "time", id="loads for ever"),
    ],
)
def test_what_counts_against_five_seconds(monkeypatch, looks, between, passed):
    assert reading_after(monkeypatch, looks, **between).passed(stopwatch.Reading(), Limits(cpu=5)) == passed
