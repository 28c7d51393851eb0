"""An assignment as a reader has understood it, and the files that it becomes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from packaging.utils import canonicalize_name

from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

NOTES = "not-imported.txt"
_VOCABULARY = ("Module", "Notebook", "Question", "Rubric", "all_of", "any_of", "manual", "passes")
_TOOLS = ("otter-grader", "nbgrader", "nose", "gradescope-utils", "pytest", "jupyter", "jupyterlab", "notebook")
_WIDTH = 120


@dataclass(frozen=True)
class DraftQuestion:
    """A question. Its checks are Python's text for them."""

    id: str
    points: float
    title: str
    public: Sequence[str] = ()
    private: Sequence[str] = ()


@dataclass
class Draft:
    """All that will be written."""

    title: str
    runs: dict[str, str] = field(default_factory=dict)
    """The text of each run, by its name in `public.py`."""
    questions: list[DraftQuestion] = field(default_factory=list)
    solution: dict[str, bytes] = field(default_factory=dict)
    starter: dict[str, bytes] = field(default_factory=dict)
    inputs: dict[str, bytes] = field(default_factory=dict)
    beside_rubric: dict[str, bytes] = field(default_factory=dict)
    """Tests, handouts and requirements."""
    notes: list[str] = field(default_factory=list)
    """What could not be carried over as it was."""

    def free_id(self, name: str) -> str:
        """Return an id for a question that is like the name, and that no other question has in any case."""
        taken = {identifier(question.id).lower() for question in self.questions}
        wanted = re.sub(r"[^\w.-]+", "_", name).lstrip(".-") or "Q"
        id, copies = wanted, 1
        while identifier(id).lower() in taken:
            copies += 1
            id = f"{wanted}-{copies}"
        return id

    def require(self, lines: Iterable[str]) -> None:
        """Keep the lines of a requirements file, unless they ask only for the old tool and the default libraries."""
        kept = []
        for line in (line.strip() for line in lines):
            name = canonicalize_name(re.split(r"[^\w.-]", line)[0])
            if line.startswith(("-r", "-c", "-e", ".")):
                self.notes.append(f"The requirement `{line}` names another file. Add its lines to requirements.txt.")
            elif name and name not in _TOOLS:
                kept.append(line)
        if not set(kept) <= set(DEFAULT_LIBRARIES):
            self.beside_rubric["requirements.txt"] = "".join(f"{line}\n" for line in kept).encode()

    def files(self, name: str) -> dict[str, bytes]:
        """Return the assignment's files, by their paths in the course."""
        own = {"public.py": self._public().encode()}
        if any(question.private for question in self.questions):
            own["private.py"] = self._private().encode()
        if self.notes:
            own[NOTES] = "".join(f"- {note}\n" for note in self.notes).encode()
        folders = {
            f"reference/{name}": self.beside_rubric | own,
            f"reference/{name}/solution": self.solution,
            f"student_template/{name}": self.starter,
            f"fixtures/{name}/inputs": self.inputs,
        }
        return {f"{folder}/{path}": data for folder, files in folders.items() for path, data in files.items()}

    def _public(self) -> str:
        lines = [f"{name} = {text}" for name, text in self.runs.items()]
        lines += ["rubric = Rubric(", f"    {literal(self.title)},"]
        for question in self.questions:
            heading = f"{literal(question.id)}, {literal(question.points)}, {literal(question.title)}"
            lines += _listed("Question(", [heading, *question.public], "),")
        body = "\n".join([*lines, ")"])
        if any("HERE /" in text for text in self.runs.values()):
            return f"from pathlib import Path\n\n{_vocabulary(body)}\n\nHERE = Path(__file__).parent\n{body}\n"
        return f"{_vocabulary(body)}\n\n{body}\n"

    def _private(self) -> str:
        lines = ["checks = {"]
        for question in self.questions:
            if question.private:
                lines += _listed(f"{literal(question.id)}: [", question.private, "],")
        body = "\n".join([*lines, "}"])
        runs = ", ".join(sorted(name for name in self.runs if f"({name}, " in body))
        return f"{_vocabulary(body)}\n\nfrom .public import {runs}\n\n{body}\n"


def _vocabulary(code: str) -> str:
    return f"from grader import {', '.join(name for name in _VOCABULARY if f'{name}(' in code)}"


def _listed(opening: str, items: Sequence[str], closing: str) -> list[str]:
    """Return the indented lines of a call or a list: one, if that fits."""
    line = f"    {opening}{', '.join(items)}{closing}"
    if len(line) <= _WIDTH:
        return [line]
    return [f"    {opening}", *(f"        {item}," for item in items), f"    {closing}"]


def literal(value: object) -> str:
    """Return Python's text for a number, a text or a list of them."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, float) and value.is_integer():
        return repr(int(value))
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def call(function: str, *arguments: str, **options: object) -> str:
    """Return the text of a call. The arguments are text already; options that are None or empty are left out."""
    given = (f"{name}={literal(value)}" for name, value in options.items() if value not in (None, "", []))
    return f"{function}({', '.join([*arguments, *given])})"


def sharing(checks: Sequence[tuple[str, float]]) -> list[str]:
    """Return checks that share a question's points as given. The last takes the rest, so that rounding loses none."""
    return [*(f"{check}.worth({literal(round(points, 6))})" for check, points in checks[:-1]), checks[-1][0]]


def identifier(text: str) -> str:
    """Return the text as part of a name in Python."""
    return re.sub(r"\W", "_", text)
