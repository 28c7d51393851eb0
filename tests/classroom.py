"""Write classes and courses to disk, and grade them with the real command."""

import csv
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HW5 = ROOT / "reference" / "cs540_hw5"
SAMPLES = ROOT / "fixtures" / "cs540_hw5" / "class"
SCRIPT = (HW5 / "solution" / "hw5.py").read_text("utf-8")
RECORD = (HW5 / "solution" / "hw5.csv").read_text("utf-8")


def grader(*args, cwd=None, env=None, python=sys.executable, **options):
    # -P: the installed package is tested, and not the folder that happens to be current.
    command = [str(python), "-P", "-m", "grader", *map(str, args)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(
        command, cwd=cwd or ROOT, env=environment, capture_output=True, encoding="utf-8", errors="replace", **options
    )


def no_sandbox():
    """As a `preexec_fn`, keep the grader from starting any fork server."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(1), "socketpair")
    rules.load()


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def edited(text, *edits):
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return text


def hw5(*edits, record=RECORD):
    return {"hw5.py": edited(SCRIPT, *edits), "hw5.csv": record}


def before(line, code):
    """An edit that puts `code` into the reference's `main`, ahead of the line that starts with `line`."""
    return f"    {line}", textwrap.indent(textwrap.dedent(code).strip(), "    ") + f"\n    {line}"


def ipynb(*cells, **stored):
    """A cell that starts with "md " is text."""
    listed = [
        {"cell_type": "markdown", "source": cell[3:]}
        if cell.startswith("md ")
        else {"cell_type": "code", "source": cell, **stored}
        for cell in cells
    ]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"name": "no-such-kernel"}}, "nbformat": 4})


def solution_of(name, *edits):
    """An assignment's reference, with edits to what its cells say."""
    from grader.rubric import Variant

    files = {path.name: path.read_bytes() for path in (ROOT / "reference" / name / "solution").iterdir()}
    return Variant("edited", *edits).apply(files) if edits else files


def course(folder, public, solution, name="demo", **modules):
    """A course with one assignment, whose path is returned."""
    header = "from grader import *\n"
    files = {f"{module}.py": header + textwrap.dedent(text) for module, text in {"public": public, **modules}.items()}
    files |= {f"solution/{file}": textwrap.dedent(text) for file, text in solution.items()}
    return write(folder / "reference" / name, files)


@dataclass
class Graded:
    out: Path
    done: subprocess.CompletedProcess

    def result(self, student):
        return json.loads((self.out / "results" / f"{student}.json").read_text("utf-8"))

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text("utf-8")

    def statuses(self, student):
        return {question["id"]: question["status"] for question in self.result(student)["questions"]}

    def having(self, student, *statuses):
        return {id for id, status in self.statuses(student).items() if status in statuses}

    def lost(self, student):
        assert not self.having(student, "error"), self.done.stdout
        return self.having(student, "fail", "partial")

    def said(self, student):
        return " ".join(text for question in self.result(student)["questions"] for text in question["messages"])

    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def grade(work, students, *args, assignment=HW5, **options):
    for student, files in students.items():
        write(work / "class" / student, files)
    return Graded(work / "out", grader("grade", assignment, work / "class", "--out", work / "out", *args, **options))
