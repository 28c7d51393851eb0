"""Tell what kind of work a submission holds: the starter's functions, free-form code, or neither."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader import Calls, Cause, Check, Evidence, Finding, Notebook, Source, sources, wrap

EVERY_SCRIPT = "**/*.py"
# The starter's names hold their question, so that no free-form script has one by chance.
STARTER_NAME = re.compile(r"q([123])_([1-8])_[a-z_]+")
DATA_OF_PART = {1: "carbig", 2: "ovariancancer", 3: "breast_cancer"}
MOST_FILES = 12

Judge = Callable[[Evidence], Finding]


@dataclass(frozen=True)
class Work:
    """What a submission holds."""

    written: frozenset[str]
    """The starter's functions that are filled in."""
    untouched: frozenset[str]
    """Those that are still empty."""
    free_form: bool
    """Whether there is code on the homework's data besides the starter's functions."""
    other_files: tuple[str, ...]
    """Code that is no Python script: notebooks, and other languages."""


def work_in(evidence: Evidence) -> Work:
    """Survey the submission, once."""
    return evidence.submission.remembered("work", lambda: _survey(evidence))


def _survey(evidence: Evidence) -> Work:
    written: set[str] = set()
    defined: set[str] = set()
    has_free_form_script = False
    for source in python_files(evidence):
        functions = _starter_functions(source, evidence.submission.files[source.path])
        defined |= set(functions)
        written |= {name for name, is_written in functions.items() if is_written}
        if source.tree and not any(functions.values()) and any(data_named(source.tree)):
            has_free_form_script = True
    other_files = tuple(path for path in evidence.submission.code_files if not path.lower().endswith(".py"))
    return Work(
        written=frozenset(written),
        untouched=frozenset(defined - written),
        free_form=has_free_form_script or bool(other_files),
        other_files=other_files,
    )


def _starter_functions(source: Source, code: bytes) -> dict[str, bool]:
    """Find the starter's functions in a file, and whether each is filled in."""
    found = {}
    if source.tree is None:  # Then calling them shows the student the syntax error.
        found = dict.fromkeys(re.findall(r"def (\w+)", code.decode(errors="replace")), True)
    else:
        for node in ast.walk(source.tree):
            if isinstance(node, ast.FunctionDef):
                found[node.name] = not all(map(_does_nothing, node.body))
            elif isinstance(node, ast.Assign):
                found |= {target.id: True for target in node.targets if isinstance(target, ast.Name)}
            elif isinstance(node, ast.alias) and node.asname:
                found[node.asname] = True
    return {name.lower(): is_written for name, is_written in found.items() if question_of(name)}


def _does_nothing(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, ast.Pass | ast.Raise)


def python_files(evidence: Evidence) -> list[Source]:
    """List the submission's scripts, of which there may be none."""
    if not evidence.submission.candidates(EVERY_SCRIPT):
        return []
    return sources(evidence.submission, EVERY_SCRIPT)


def notebooks(evidence: Evidence) -> list[tuple[Notebook, Source]]:
    """List each notebook's run and source. The handout names no file, so a run is made when its notebook is found."""

    def find() -> list[tuple[Notebook, Source]]:
        names = [PurePosixPath(path).name for path in evidence.submission.candidates("**/*.ipynb")]
        return [(Notebook(name, {}), sources(evidence.submission, name)[0]) for name in names]

    return evidence.submission.remembered("notebooks", find)


def all_sources(evidence: Evidence) -> list[Source]:
    """List the submission's scripts and notebooks."""
    return [*python_files(evidence), *(source for _, source in notebooks(evidence))]


def question_of(function: str) -> tuple[int, int] | None:
    """Return the part and the question in the name of a starter's function, or None for any other name."""
    match = STARTER_NAME.fullmatch(function.lower())
    if match is None:
        return None
    return int(match[1]), int(match[2])


def data_named(code: ast.AST) -> Iterator[tuple[int, int]]:
    """Yield each line that names a part's data file, with the part. Docstrings do not count."""
    docstrings = {id(node.value) for node in ast.walk(code) if isinstance(node, ast.Expr)}
    for node in ast.walk(code):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstrings:
            for part, name in DATA_OF_PART.items():
                if name in node.value.lower():
                    yield node.lineno, part


def files_to_read(evidence: Evidence) -> tuple[str, ...]:
    """List what a person needs in order to mark a question: the code, or else the report, or else whatever is there."""
    code = [*(source.path for source in python_files(evidence)), *work_in(evidence).other_files]
    files = code or evidence.submission.candidates("*.pdf") or list(evidence.submission.files)
    return tuple(files[:MOST_FILES])


def by_hand(evidence: Evidence, why: str = "No Python code for this was found.") -> Finding:
    """Leave a question to a person."""
    files = files_to_read(evidence)
    if not files:
        return Finding(0, "Nothing was handed in.", cause=Cause.MISSING_FILE)
    return Finding(None, f"{why} A person will mark it from your code and report.", files=files)


def if_written(by_function: Check, *, otherwise: Judge = by_hand, watch: Sequence[str] = ()) -> Check:
    """Judge the starter's function if the student wrote it, and `otherwise` their free-form work."""
    name = next(run.function for run in by_function.runs if isinstance(run, Calls))

    def judge(evidence: Evidence, inner: Check) -> Finding:
        work = work_in(evidence)
        if name in work.written:
            return inner.judge(evidence)
        if name in work.untouched and not work.free_form:
            return Finding(0, f"`{name}` is not written yet.", cause=Cause.NO_CODE)
        if python_files(evidence) or notebooks(evidence):
            return otherwise(evidence)
        return by_hand(evidence)

    return wrap(judge, by_function, watch=watch)
