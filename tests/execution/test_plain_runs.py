"""A run can be written as plain data and read back."""

import msgspec
import numpy as np
import pytest

from grader import Calls, Code, Data, Limits, Module, Notebook, Report, Script, Scripts, Section
from grader.execution import Executor
from grader.execution.runs.kinds import KINDS, run_from_plain, run_to_plain
from grader.execution.runs.readings import DigestReading, Reading, ShapeReading
from grader.execution.runs.suite import Suite
from grader.intake import Submission

NOTEBOOK = Notebook("n.ipynb", {"A": "Part A", "B": Section("B", "b", seconds=2)}, breaks="Bonus", track=["f"])
RUNS = [
    Script("main.py", "-v", Data("rows.csv", "1,2"), stdin="yes", hidden=True, limits=Limits(cpu=2)),
    Scripts(data=[Data("raw.bin", b"\xff\0")], watch=["numpy.sort"]),
    Report("report.pdf", pages=3),
    Module("f.py|f.m", main="f"),
    NOTEBOOK,
    Reading(NOTEBOOK, "total", "A"),
    ShapeReading(NOTEBOOK, "total", None),
    DigestReading(NOTEBOOK, "total", "B"),
    NOTEBOOK.on(Data("rows.csv", "3,4")),
    Suite(
        NOTEBOOK,
        "t.py",
        files={"t.py": b"\xff"},
        imports=["numpy"],
        name="t",
        hidden=True,
        section="A",
        seconds=2,
        same_process=["test_a"],
    ),
    Calls(NOTEBOOK, "f", [(np.eye(2), {"a": (1, None)}), Data("t.txt", "x"), Code("f(n)", n=float("inf"))]),
]


def sent(run):
    return run_from_plain(msgspec.msgpack.decode(msgspec.msgpack.encode(run_to_plain(run))))


def test_every_kind_is_tried():
    assert {type(run) for run in RUNS} == set(KINDS.values())


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)
def test_a_run_comes_back_with_every_attribute(run):
    back = sent(run)
    assert type(back) is type(run)
    assert all(hasattr(back, name) for name in vars(run))
    assert run_to_plain(back) == run_to_plain(run)
    assert (back.inputs(), back.limits, back.host.entry) == (run.inputs(), run.limits, run.host.entry)


def test_a_file_travels_as_its_content_and_a_subclass_as_its_kind(tmp_path):
    class Own(Script):
        pass

    (tmp_path / "rows.csv").write_text("5,6")
    back = sent(Own("main.py", Data("rows.csv", tmp_path / "rows.csv")))
    assert (type(back), back.data) == (Script, (Data("rows.csv", b"5,6"),))


def test_runs_that_were_read_back_observe_themselves():
    module = Module("twice.py")
    host, calls = sent(module), sent(Calls(module, "twice", [4, "ab"]))
    with Executor({}, (), confined=False) as executor:
        seen = executor.observe(Submission("s", {"twice.py": b"def twice(x): return 2 * x"}), host, [calls])
    assert [each.result for each in seen[calls].returned] == [8, "abab"]
