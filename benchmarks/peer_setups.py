"""Install each peer, and set it up as well as a course could: warm where it can be, with a batch on every core."""

import contextlib
import hashlib
import importlib.metadata
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Sequence
from pathlib import Path

from classes import PLAIN_TASKS, Verdicts
from measuring import JOBS, Command, Cost, measure

from grader.execution.environments.environment import cache_folder
from grader.rubric import Assignment

# What a course would assert of CSCE 623: less than we check, since it cannot know a student's own split.
_ASSERTIONS = {
    "Step2": "assert (n, p) == (100, 1)",
    "Step4": "assert np.allclose(getOLScoefficients(np.array([[1.0, 0], [1, 1]]), np.array([1.0, 3])), [1, 2])",
    "Step5": "assert np.isclose(np.mean(LOOCVerr(df1, 2)), 3.36665, atol=1e-4)",
    "Step6": "assert np.allclose(np.mean(loocv, 1), [8.5156, 3.36665, 3.45474, 3.54538, 3.6243, 3.72125, 3.82595])",
    "Step8": "assert VALSETerr(df1, 2, 1) == VALSETerr(df1, 2, 1) != VALSETerr(df1, 2, 2)",
    "Step9": "assert np.size(KFOLDerr(df1, 2, 5, 1)) == 5 and 2.5 < np.mean(KFOLDerr(df1, 2, 5, 1)) < 4.5",
    "Step10": "assert [np.shape(each) for each in mse.values()] == [(10, 7)] * 3",
}
_NAMES = "np, n, p, df1, loocv, mse, getOLScoefficients, LOOCVerr, VALSETerr, KFOLDerr"
_FAILED_CELLS = """
    select student_id, name, auto_score from grade join base_cell on base_cell.id = cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
"""


class Peer:
    """Made once, untimed, in a folder of its own."""

    package = ""
    needs: tuple[str, ...] = ()
    driver = ""
    variables: tuple[tuple[str, str], ...] = (("MPLBACKEND", "agg"),)
    work = ""
    """Where it does less than we do, or more."""

    def __init__(self, assignment: Assignment, folder: Path) -> None:
        self.assignment, self.folder = assignment, folder
        self.home = installed(self.package, *self.needs) if self.package else Path(sys.prefix)
        self.python = self.home / "bin" / "python"
        shutil.copytree(Path(__file__).with_name("peer_code"), folder / "peer_code")
        for name, content in assignment.inputs.items():
            (folder / name).write_bytes(content)
        self._run([self.python, "-c", "import matplotlib.pyplot"])  # Its font cache is ready; ours is not.
        self._set_up()

    @property
    def title(self) -> str:
        packages = [str(path) for path in self.home.glob("lib/*/site-packages")]
        found = next(iter(importlib.metadata.distributions(name=self.package, path=packages)))
        return f"{self.package} {found.version}"

    def grade(self, students: Sequence[Path]) -> tuple[Cost, Verdicts]:
        shutil.rmtree(own := self.folder / "class", ignore_errors=True)
        copies = [Path(shutil.copytree(student, own / student.name)) for student in students]
        cost = self._run(*([self.python, "-m", f"peer_code.{self.driver}", *batch] for batch in _batches(copies)))
        return cost, {copy.name: set(json.loads((copy / "verdict.json").read_bytes())) for copy in copies}

    def _set_up(self) -> None:
        pass

    def _run(self, *commands: Command) -> Cost:
        settings = dict.fromkeys(("MPLCONFIGDIR", "IPYTHONDIR", "JUPYTER_DATA_DIR"), str(self.folder / "settings"))
        path = f"{self.python.parent}:{os.environ['PATH']}"
        return measure(*commands, cwd=self.folder, PATH=path, **settings, **dict(self.variables))


class _ForScripts(Peer):
    def _set_up(self) -> None:
        """The same three inputs, and what the reference prints on each."""
        hidden = {data.name: data.read() for run in self.assignment.runs for data in run.data}
        expected = {}
        for name, content in {**self.assignment.inputs, **hidden}.items():
            (self.folder / name).write_bytes(content)
            command = [sys.executable, self.assignment.folder / "solution" / "hw5.py", name]
            expected[name] = subprocess.check_output(list(map(str, command)), cwd=self.folder, text=True)
        (self.folder / "expected.json").write_text(json.dumps(expected))


class Pedal(_ForScripts):
    package, driver = "pedal", "with_pedal"
    work = (
        "Less: a batch shares one interpreter, without isolation or limits; the plot's content is not checked; "
        "no follow-through, no pages. More: it draws the figure on all three inputs, and we on the one that is shown."
    )


class PedalForFunctions(Peer):
    package, driver = "pedal", "with_pedal_functions"
    work = "Less: a batch shares one interpreter, without isolation or limits; no pages, and no store."

    def _set_up(self) -> None:
        shutil.copy(self.assignment.folder / "solution" / "work.py", self.folder / "solution.py")
        (self.folder / "cases.json").write_text(json.dumps({task.name: task.written for task in PLAIN_TASKS}))


class Pytest(_ForScripts):
    package, driver = "pytest", "with_pytest"
    work = (
        "Less: no confinement; the plot's content is not checked; no follow-through, no pages. "
        "More: each of the three runs starts Python, imports the libraries and draws the figure."
    )


class _ForNotebooks(Peer):
    needs = ("ipykernel",)
    # A person must mark the plots, so they are drawn, as ours are.
    variables = (("MPLBACKEND", "module://matplotlib_inline.backend_inline"),)
    work = (
        "Less: no confinement; seven assertions, without hidden data, figures, splits or banned functions; no pages. "
        "More: each notebook starts a kernel and imports the libraries."
    )


class Otter(_ForNotebooks):
    package, driver = "otter-grader", "with_otter"

    def _set_up(self) -> None:
        with zipfile.ZipFile(self.folder / "autograder.zip", "w") as archive:
            archive.writestr("otter_config.json", "{}")
            for name, assertion in _ASSERTIONS.items():
                test = f"""
                    from otter.test_files import test_case
                    OK_FORMAT = False
                    name = {name!r}
                    @test_case(points=1)
                    def test({_NAMES}):
                        {assertion}
                """
                archive.writestr(f"tests/{name}.py", textwrap.dedent(test))


class Nbgrader(_ForNotebooks):
    package = "nbgrader"

    def _set_up(self) -> None:
        self._hand_in(self.assignment.folder / "solution", self.folder / "course" / "source")
        self._run(self._command("generate_assignment", self.folder / "course"))

    def grade(self, students: Sequence[Path]) -> tuple[Cost, Verdicts]:
        """Each batch has a course of its own, so that none waits for another's gradebook."""
        courses = []
        for number, batch in enumerate(_batches(students)):
            shutil.rmtree(course := self.folder / f"batch{number}", ignore_errors=True)
            courses.append(Path(shutil.copytree(self.folder / "course", course)))
            for student in batch:
                self._hand_in(student, course / "submitted" / student.name)
        cost = self._run(*(self._command("autograde", course) for course in courses))
        verdicts: Verdicts = {}
        for course in courses:
            with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
                for name, question, score in gradebook.execute(_FAILED_CELLS):
                    verdicts.setdefault(name, set()).update([] if score else [question])
        return cost, verdicts

    def _command(self, action: str, course: Path) -> Command:
        return ["env", "-C", course, self.home / "bin" / "nbgrader", action, "hw3"]

    @staticmethod
    def _hand_in(student: Path, folder: Path) -> None:
        notebook = json.loads((student / "hw3.ipynb").read_bytes())
        flags = {"grade": True, "locked": True, "points": 1, "schema_version": 3, "solution": False}
        for name, assertion in _ASSERTIONS.items():
            cell = {"cell_type": "code", "id": name, "source": assertion, "execution_count": None}
            notebook["cells"].append({**cell, "outputs": [], "metadata": {"nbgrader": {**flags, "grade_id": name}}})
        (folder / "hw3").mkdir(parents=True)
        (folder / "hw3" / "hw3.ipynb").write_text(json.dumps(notebook))


class Forks(Peer):
    driver = "with_forks"
    title = "cells alone"
    work = "No grader: the cells run once in a warm fork, and nothing is confined, drawn, judged or reported."


def _batches(students: Sequence[Path]) -> list[Sequence[Path]]:
    return [batch for number in range(JOBS) if (batch := students[number::JOBS])]


def installed(package: str, *needs: str) -> Path:
    """An environment with the peer and our own versions of the libraries. Delete it to get a newer peer."""
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in ("numpy", "pandas", "matplotlib")]
    pins += needs
    key = hashlib.sha256(f"{pins} {sys.base_prefix} {sys.version}".encode()).hexdigest()[:12]
    if not ((home := cache_folder() / "peers" / f"{package}-{key}") / "complete").exists():
        print(f"Installing {package} into {home}", file=sys.stderr)
        shutil.rmtree(home, ignore_errors=True)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--no-project", "--python", sys.executable, str(home)], check=True)
        subprocess.run([*uv, "pip", "install", "-p", str(home), "--compile-bytecode", package, *pins], check=True)
        (home / "complete").touch()
    return home
