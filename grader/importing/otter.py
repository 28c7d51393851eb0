"""Read an otter master notebook."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from grader.refusal import Refusal
from grader.rubric.assignment import files_in

from .draft import Draft, DraftQuestion, call, identifier, literal, sharing
from .notebooks import Cell, SourceNotebook, Versions, title_in
from .otter_blocks import QuestionBlock, is_master, read_master, without_ignored, without_solutions
from .otter_cases import Case, doctest_file, function_file, read_cases
from .statements import Scope

__all__ = ["is_master", "read"]

_RUN = "work"
_PLACEHOLDER = "_Type your answer here, replacing this text._"
_CARRIED_OVER = {"name", "config_file", "requirements", "files", "autograder_files", "seed", "tests", "generate"}
# These only say how otter builds its own files.
_WITHOUT_EFFECT = {
    *("init_cell", "check_all_cell", "export_cell", "run_tests", "runs_on", "show_question_points"),
    *("strip_solutions_from_all_cells", "suppress_no_tests_warning", "overwrite_requirements"),
}
_QUESTION_SETTINGS = {"name", "points", "manual", "check_cell", "export", "all_or_nothing"}


def read(notebook: SourceNotebook) -> Draft:
    """Read a master notebook and the files that its settings name."""
    notebook.refuse_other_languages()
    master = read_master(notebook)
    config = _with_config_file(master.config, notebook.path.parent)
    between = [part for part in master.parts if isinstance(part, Cell)]
    draft = Draft(title=title_in(between[:1]) or str(config.get("name") or notebook.path.stem))
    reader = _Reader(notebook, config, draft)
    for part in master.parts:
        if isinstance(part, Cell):
            reader.read_cell(part)
        else:
            reader.read_question(part)
    generate = config["generate"] if isinstance(config.get("generate"), dict) else {}
    seed = _part(config, "seed").get("autograder_value", generate.get("seed"))
    variable = _part(config, "seed").get("variable") or generate.get("seed_variable")
    reader.versions.add_to(draft, notebook, _RUN, cell_seed=seed, seed_variable=variable)
    if seed is not None:
        draft.notes.append("The autograder's seed is in public.py, where students with a kit can read it.")
    draft.inputs |= _files(config.get("files"), notebook.path.parent)
    draft.require(_requirements(config.get("requirements"), notebook.path.parent))
    left = [name for name in config if name not in _CARRIED_OVER | _WITHOUT_EFFECT and config[name]]
    left += [f"generate: {name}" for name in generate if name not in ("seed", "seed_variable") and generate[name]]
    draft.notes += [f"The setting `{name}` is not carried over." for name in left]
    return draft


def _part(config: dict[str, Any], name: str) -> dict[str, Any]:
    """Return a group of settings. In its place otter also takes `true` and `false`."""
    part = config.get(name)
    return part if isinstance(part, dict) else {}


def _with_config_file(config: dict[str, Any], folder: Path) -> dict[str, Any]:
    if not config.get("config_file"):
        return config
    try:
        return {**yaml.safe_load((folder / config["config_file"]).read_bytes()), **config}
    except (yaml.YAMLError, TypeError) as error:
        raise Refusal(f"{folder / config['config_file']} holds no settings in YAML ({error}).") from error


def _files(names: Sequence[str] | None, folder: Path) -> dict[str, bytes]:
    """Read the files and folders that a setting lists, by their paths from the notebook."""
    files: dict[str, bytes] = {}
    for name in names or ():
        path = folder / name
        if not path.exists():
            raise Refusal(f"The notebook's settings list {name}, but there is no {path}. Nothing was written.")
        is_below = not Path(name).is_absolute() and ".." not in Path(name).parts
        place = Path(name).as_posix() if is_below else path.resolve().name
        if path.is_dir():
            files |= {f"{place}/{each}": data for each, data in files_in(path).items()}
        else:
            files[place] = path.read_bytes()
    return files


def _requirements(setting: str | list[str] | None, folder: Path) -> list[str]:
    if isinstance(setting, list):
        return [str(line) for line in setting]
    path = folder / (setting or "requirements.txt")
    return path.read_text("utf-8-sig", "replace").splitlines() if setting or path.is_file() else []


class _Reader:
    """Goes through the notebook, and adds its questions and tests to the draft."""

    def __init__(self, notebook: SourceNotebook, config: dict[str, Any], draft: Draft) -> None:
        self.versions = Versions()
        self._notebook = notebook
        self._draft = draft
        self._scope = Scope()
        self._seed = _part(config, "seed")
        self._are_doctests = _part(config, "tests").get("ok_format", True)
        self._secret_files = _files(config.get("autograder_files"), notebook.path.parent)
        for name, data in self._secret_files.items():
            draft.beside_rubric[name] = data
            draft.notes.append(f"Only hidden tests can read {name}. The student's notebook cannot.")

    def read_cell(self, cell: Cell, is_solution: bool = False, answer: str = "") -> None:
        """Add a cell that is no test. `answer` is the id of the question whose written answer belongs in it."""
        solution = given = without_ignored(cell, self._notebook)
        self.versions.solution.append(solution)
        if cell.kind == "code":
            given = self._with_student_seed(without_solutions(solution, self._notebook))
            self._scope.read_work(solution.source, given.source)
            if re.search(r"(?im)^\s*# ?(?:BEGIN )?PLUGIN", cell.source):
                self._draft.notes.append(f"Cell {cell.number}: its plugin is not carried over.")
        elif is_solution and "otter_include" not in cell.metadata.get("tags", ()):
            return
        self._hand_out(given, answer)

    def _hand_out(self, cell: Cell, answer: str) -> None:
        self.versions.handout.append(cell.marked(answer=answer) if answer else cell)
        self.versions.starter.append(cell)

    def _with_student_seed(self, cell: Cell) -> Cell:
        if not (variable := self._seed.get("variable")):
            return cell
        line = f"{variable} = {self._seed.get('student_value')}"
        return cell.saying(re.sub(rf"(?m)^(\s*){re.escape(variable)}\s*=.*", rf"\g<1>{line}", cell.source))

    def read_question(self, question: QuestionBlock) -> None:
        config = question.config
        if "name" not in config:
            raise self._notebook.refusal(question.begin, "this question has no `name`.")
        name = str(config["name"])
        id = self._draft.free_id(name)
        title = title_in(question.cells_in("question")) or name
        cases = read_cases(question, self._notebook, self._are_doctests) if question.cells_in("tests") else []
        is_written = bool(config.get("manual")) and not cases
        self._read_cells(question, answer=id if is_written else "")
        for setting in config.keys() - _QUESTION_SETTINGS:
            self._note(name, f"the setting `{setting}` is not carried over")
        if not cases:
            self._add_written(question, id, title)
            return
        if config.get("manual"):
            self._note(
                name, "its tests earn all its points, as in otter's results; add a question for the written part"
            )
        if any(case.messages for case in cases):
            self._note(name, "its tests' own messages are not shown; feedback gives the values that differed")
        if points := round(sum(case.points or 0 for case in cases), 6):
            public, private = self._checks(id, cases, all_or_nothing=bool(config.get("all_or_nothing")))
            self._draft.questions.append(DraftQuestion(id, points, title, public=public, private=private))
            check = Cell(
                "code", f"grader.check({literal(id)})", id=f"check-{question.begin.number}-{question.begin.id}"[:64]
            )
            self.versions.handout.append(check.saying(f'grader.check("{name}")').marked(tests=id))
            self.versions.solution.append(check)
            if config.get("check_cell", True):
                self.versions.starter.append(check)
        else:
            self._note(name, "it is worth no points, so it is no question")

    def _read_cells(self, question: QuestionBlock, answer: str) -> None:
        needs_placeholder = question.config.get("manual") and not question.cells_in("prompt")
        for block, group in itertools.groupby(question.cells, key=lambda pair: pair[0]):
            cells = [cell for _, cell in group]
            if block == "solution" and needs_placeholder and any(cell.kind == "markdown" for cell in cells):
                self._hand_out(Cell("markdown", _PLACEHOLDER, id=f"answer-{cells[0].id}"[:64]), answer)
                needs_placeholder = False
            for cell in cells if block != "tests" else ():
                self.read_cell(cell, is_solution=block == "solution", answer="" if block == "question" else answer)

    def _add_written(self, question: QuestionBlock, id: str, title: str) -> None:
        """Add a question that has no tests."""
        points = question.config.get("points")
        if points is None and question.config.get("manual"):
            self._note(id, "it states no points, and has been given 1")
            points = 1
        if not question.config.get("manual") and points is None:
            self._note(id, "it has no tests and no points, so it is no question")
            return
        if not isinstance(points, int | float):
            raise self._notebook.refusal(question.begin, f"its points, {points!r}, are no number.")
        if points <= 0:
            self._note(id, "it is worth no points, so it is no question")
            return
        if not question.config.get("manual"):
            self._note(id, "it has no tests, so a person marks it")
        places = [cell for cell in self.versions.handout if cell.marks.get("answer") == id]
        has_code = any(cell.kind == "code" for cell in places)
        public = [call("manual", literal(id), _RUN, code=has_code or None)] if places else []
        self._draft.questions.append(DraftQuestion(id, points, title, public=public))

    def _checks(self, id: str, cases: Sequence[Case], all_or_nothing: bool) -> tuple[list[str], list[str]]:
        """Write a question's tests, and return its public and its private checks."""
        cases = [replace(case, is_hidden=True) if self._reads_secrets(case) else case for case in cases]
        files = {}
        for is_hidden, kind in ((False, "tests"), (True, "hidden_tests")):
            if own := [case for case in cases if case.is_hidden == is_hidden]:
                write = doctest_file if self._are_doctests else function_file
                files[is_hidden] = f"{kind}/test_{identifier(id)}.py"
                text = write(f"The {kind.replace('_', ' ')} of {id}.", own, self._scope)
                self._draft.beside_rubric[files[is_hidden]] = text

        def passes(some: Sequence[Case]) -> str:
            is_hidden = some[0].is_hidden
            is_whole_file = len(some) == sum(case.is_hidden == is_hidden for case in cases)
            only = None if is_whole_file else [case.name for case in some]
            secrets = list(self._secret_files) if is_hidden else None
            return call("passes", _RUN, literal(files[is_hidden]), only=only, section=id, files=secrets)

        if all_or_nothing:
            deciding = [call("all_of", *(passes([case]) for case in cases))]
        else:
            alike: dict[tuple[bool, float], list[Case]] = {}
            for case in cases:
                if case.points:
                    alike.setdefault((case.is_hidden, case.points), []).append(case)
            deciding = sharing([(passes(some), points * len(some)) for (_, points), some in alike.items()])
        if all(not case.is_hidden and (case.points or all_or_nothing) for case in cases):
            return deciding, []
        visible = [case for case in cases if not case.is_hidden]
        return [passes(visible)] if visible else [], deciding

    def _reads_secrets(self, case: Case) -> bool:
        return any(Path(name).name in case.code for name in self._secret_files)

    def _note(self, name: str, what: str) -> None:
        self._draft.notes.append(f"{name}: {what}.")
