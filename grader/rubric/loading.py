"""Load an assignment from its course: any folder with `reference/` and `fixtures/`."""

import importlib
import sys
import traceback
import uuid
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.checks.functions.returns import Returns
from grader.execution import Calls, Run
from grader.intake import Submission

from .assignment import Assignment, files_in
from .hidden_cases import HiddenCases
from .questions import Question, Rubric, RubricError
from .validation import validate


def find_assignments(course: Path) -> list[Path]:
    return sorted(path.parent for path in course.glob("reference/*/public.py"))


def load_assignment(name: str, data: Path | None = None, *, with_generated: bool = True) -> Assignment:
    """Load and validate an assignment. `name` is a folder under `reference/` in the current folder, or a path.

    Without `with_generated` it lacks its generated cases, whose files then need not be there.
    """
    folder = next((path for path in (Path("reference", name), Path(name)) if (path / "public.py").is_file()), None)
    if folder is None:
        known = ", ".join(path.name for path in find_assignments(Path())) or "none"
        raise RubricError(
            f"{name}: not an assignment, which is a folder with a public.py. Under reference/ here: {known}."
        )
    folder = folder.resolve()
    private, mistakes, public = _import(folder, "private", "mistakes", "public")
    rubric = _rubric(public)
    solution = Submission("reference", files_in(folder / "solution"))
    fixtures = folder.parent.parent / "fixtures" / folder.name
    hidden_cases = HiddenCases(fixtures, solution, with_generated)
    questions = _merge(rubric, private, hidden_cases)
    assignment = Assignment(
        folder=folder,
        title=rubric.title,
        questions=questions,
        solution=solution,
        fixture_inputs=files_in(fixtures / "inputs"),
        datasets=rubric.data,
        real_data=data,
        variants=tuple(_variable(mistakes, "variants", list, "[Mistake(...), Variant(...)]")) if mistakes else (),
        sample_class=getattr(mistakes, "sample_class", {}),
        late=rubric.late,
        archive=rubric.archive or f"{folder.name}.zip",
        recipes=tuple(hidden_cases.recipes),
    )
    validate(assignment)
    return assignment


def load_public(folder: Path) -> Rubric:
    """Load `public.py` alone, as a student's kit has it."""
    return _rubric(*_import(folder, "public"))


def _rubric(public: ModuleType | None) -> Rubric:
    if public is None:
        raise RubricError("The assignment's public.py is missing.")
    rubric: Rubric = _variable(public, "rubric", Rubric, "Rubric(...)")
    return rubric


def _import(folder: Path, *names: str) -> list[ModuleType | None]:
    """Import the folder as a package, so that `private.py` can say `from .public import ...`."""
    package = ModuleType(f"_assignment_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    # Cached bytecode goes by whole seconds and size, and could hide a weight changed a moment ago.
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return [
            importlib.import_module(f".{name}", package.__name__) if (folder / f"{name}.py").exists() else None
            for name in names
        ]
    except RubricError:
        raise
    except SyntaxError as error:
        raise RubricError(f"{error.filename}:{error.lineno}: {error.msg}") from error
    except Exception as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if folder in Path(frame.filename).parents
        ]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else folder
        raise RubricError(f"{place}: {error} ({type(error).__name__})") from error
    finally:
        sys.dont_write_bytecode = writes


def _variable(module: ModuleType, name: str, kind: type, form: str) -> Any:
    """Return a variable that one of the instructor's files must set. `form` shows how."""
    if not isinstance(value := getattr(module, name, None), kind):
        raise RubricError(f"{module.__file__}: it must set `{name} = {form}`")
    return value


def _merge(rubric: Rubric, private: ModuleType | None, hidden_cases: HiddenCases) -> tuple[Question, ...]:
    """Join the checks and the hidden cases of `private.py` to the public questions."""
    questions = {question.id: question for question in rubric.questions}
    for question in questions.values():
        if any(run.hidden for check in question.checks for run in check.runs):
            raise RubricError(f"{question.place}: a hidden run belongs in private.py, since students get this file")
    if private is None:
        return tuple(questions.values())
    has_hidden_cases = hasattr(private, "hidden_cases")
    own = {}
    if hasattr(private, "checks") or not has_hidden_cases:
        own = _variable(private, "checks", dict, "{id: check}")
    for id, checks in own.items():
        try:
            if id not in questions:
                raise ValueError(f"public.py has no question {id!r}")
            questions[id] = questions[id].decided_by(checks if isinstance(checks, list) else [checks])
        except (TypeError, ValueError) as error:
            raise RubricError(f"{_place_of(private, id)}: {error}") from error
    if has_hidden_cases:
        still_public = [each for each in questions.values() if each.id not in own]
        questions |= _with_hidden_cases(still_public, private, hidden_cases)
    return tuple(questions.values())


def _with_hidden_cases(
    questions: list[Question], private: ModuleType, hidden_cases: HiddenCases
) -> dict[str, Question]:
    """Give `returns` checks their hidden cases, and return the questions that this changes."""
    parts = (part for question in questions for check in question.checks for part in check.walk())
    checks = (part for part in parts if isinstance(part, Returns))
    public = {calls.name: calls for check in checks for calls in check.runs if isinstance(calls, Calls)}
    hidden: dict[Run, list[Calls]] = {}
    for name, cases in _variable(private, "hidden_cases", dict, "{function: [case, ...]}").items():
        try:
            if not (like := public.get(name)):
                raise ValueError(f"hidden cases can be for {', '.join(public) or 'a `returns` check'}, not {name!r}")
            hidden[like] = hidden_cases.runs_for(like, cases)
        except (TypeError, ValueError) as error:
            raise RubricError(f"{_place_of(private, name)}: {error}") from error
    changed = {}
    for question in questions:
        automatic = [check for check in question.checks if not check.manual]
        widened = [check.widened(hidden) for check in automatic]
        if widened != automatic:
            changed[question.id] = question.decided_by(widened)
    return changed


def _place_of(module: ModuleType, key: object) -> str:
    """Return the module's file, and the first line on which the key stands in quotes."""
    path = Path(str(module.__file__))
    for number, line in enumerate(path.read_text("utf-8", "replace").splitlines(), 1):
        if repr(key) in line.replace('"', "'"):
            return f"{path}:{number}"
    return f"{path}:1"
