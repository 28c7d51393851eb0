"""Read nbgrader's source notebooks: https://nbgrader.readthedocs.io/en/stable/contributor_guide/metadata.html.

A test cell earns all of its points or none. Its hidden lines may build on its visible ones, so the hidden test is the
whole cell.
"""

import ast
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.refusal import Refusal
from grader.rubric.assignment import files_in

from .draft import Draft, DraftQuestion, call, identifier, literal
from .nbgrader_settings import Settings, read_settings
from .nose import without_nose
from .notebooks import Cell, SourceNotebook, Versions, title_in
from .statements import Scope, Statement, cells_file, free_names, statements_of, valid_statements

_AUTOTEST = re.compile(r"(?m)^\s*#+\s*(?:HASHED\s+)?AUTOTEST\b")
_MAGIC = re.compile(r"(?m)^\s*(?:!|%(?!%?time\b)%?[a-z])")
_OF_THE_COURSE = ("nbgrader_config.py", "autotests.yml", "gradebook.db")


def is_graded(notebook: SourceNotebook) -> bool:
    """Tell whether a notebook has a cell for which nbgrader gives points."""
    return any(_role(cell).get("grade") or _role(cell).get("task") for cell in notebook.cells)


def read(notebooks: Sequence[SourceNotebook], source: Path) -> Draft:
    """Read an assignment's notebooks. `source` is its folder, or its only notebook."""
    own_title = title_in(notebooks[0].cells[:1]) if len(notebooks) == 1 else ""
    draft = Draft(title=own_title or source.resolve().stem)
    settings = read_settings(notebooks[0].path, draft.notes)
    for number, notebook in enumerate(notebooks, 1):
        notebook.refuse_other_languages()
        if len(notebooks) == 1:
            _Reader(notebook, settings, draft, run="work").read().add_to(draft, notebook, "work")
        else:
            run = f"work_{number}"
            _Reader(notebook, settings, draft, run=run).read().add_to(draft, notebook, run, name=f"notebook-{number}")
    _add_other_files(draft, notebooks, source)
    return draft


def _add_other_files(draft: Draft, notebooks: Sequence[SourceNotebook], source: Path) -> None:
    """Take all of an assignment's folder, as nbgrader hands it out. Beside a single notebook, take what it names."""
    text = "\n".join(cell.source for notebook in notebooks for cell in notebook.cells)
    for path in sorted(notebooks[0].path.parent.glob("[!.]*")):
        if path.name in draft.solution or path.name in (*_OF_THE_COURSE, "__pycache__"):
            continue
        if path.name == "requirements.txt":
            draft.require(path.read_text("utf-8-sig", "replace").splitlines())
        elif source.is_file() and not _is_named(path, text):
            draft.notes.append(f"{path.name} was not copied, since the notebook does not name it.")
        elif path.is_dir():
            draft.inputs |= {f"{path.name}/{name}": data for name, data in files_in(path).items()}
        elif path.suffix == ".ipynb":
            draft.notes.append(f"{path.name} was not copied, since no cell of it is graded.")
        else:
            draft.inputs[path.name] = path.read_bytes()


def _is_named(path: Path, text: str) -> bool:
    """Tell whether the text has a file's name in a path or a link, or imports it."""
    in_path = rf"""["'(/]{re.escape(path.name)}["')/]"""
    imported = rf"(?m)^\s*(?:from|import) {re.escape(path.name.removesuffix('.py'))}\b"
    return bool(re.search(in_path, text) or re.search(imported, text))


def _role(cell: Cell) -> dict[str, Any]:
    role: dict[str, Any] = cell.metadata.get("nbgrader") or {}
    return role


def _is_test(cell: Cell) -> bool:
    return cell.kind == "code" and bool(_role(cell).get("grade")) and not _role(cell).get("solution")


class _Reader:
    """Goes through one notebook, and adds its questions and tests to the draft."""

    def __init__(self, notebook: SourceNotebook, settings: Settings, draft: Draft, run: str) -> None:
        self._notebook = notebook
        self._settings = settings
        self._draft = draft
        self._run = run
        self._versions = Versions()
        self._title = ""
        self._public_scope = Scope()
        self._hidden_scope = Scope()
        self._all_code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")

    def read(self) -> Versions:
        for cell in self._notebook.cells:
            if "checksum" in _role(cell) and self._is_stub(cell):
                raise Refusal(f"{self._notebook.path} is a released copy. Give the notebook under source/.")
            if not _role(cell).get("solution"):
                self._title = title_in([self._as_handed_out(cell)]) or self._title
            if _is_test(cell):
                self._read_test(cell)
            else:
                self._read_work(cell)
        self._versions.starter.append(Cell("code", "grader.check()", id="check-all"))
        return self._versions

    def _is_stub(self, cell: Cell) -> bool:
        is_stripped = self._settings.solution[0] not in cell.source and "# YOUR CODE HERE" in cell.source
        return bool(_role(cell).get("solution")) and is_stripped

    def _read_work(self, cell: Cell) -> None:
        role, given = _role(cell), self._as_handed_out(cell)
        solution, starter = self._runnable(cell), self._runnable(given)
        if cell.kind == "code":
            for scope in (self._public_scope, self._hidden_scope):
                scope.read_work(solution.source, starter.source)
        # An import of nose would stop the student's notebook, so that cell is replaced as a locked one is.
        if cell.kind == "code" and not role.get("solution") and (role.get("locked") or starter != given):
            given = given.marked(runs=starter.source)
        if (role.get("grade") or role.get("task")) and self._has_points(cell):
            id = self._draft.free_id(role.get("grade_id", ""))
            if role.get("solution"):
                given = given.marked(answer=id)
                self._add_question(id, cell, [call("manual", literal(id), self._run, code=cell.kind == "code" or None)])
            else:  # A task may be done anywhere, so only a person can say that it is not.
                self._add_question(id, cell)
        if self._settings.mark_scheme[0] in cell.source:
            self._note(cell, "its mark scheme is only in the solution's notebook, and not on the marking page")
        self._add_cells(solution=solution, handout=given, starter=starter)

    def _read_test(self, cell: Cell) -> None:
        given = self._as_handed_out(cell)
        visible, whole = self._runnable(given), self._runnable(cell)
        public, hidden = valid_statements(visible.source), valid_statements(whole.source)
        marks = {}
        if self._has_points(cell):
            marks["tests"] = id = self._draft.free_id(_role(cell).get("grade_id", ""))
            if why := self._why_by_hand(whole):
                self._note(cell, f"{why}, so a person marks it")
                self._add_question(id, cell)
            else:
                self._add_tests(id, cell, visible=visible.source, whole=whole.source)
        later = (self._runnable(each).source for each in self._notebook.cells[cell.number :] if not _is_test(each))
        used_later = free_names(statement for source in later for statement in valid_statements(source))
        self._public_scope.read_test(public)
        self._hidden_scope.read_test(hidden)
        marks["runs"] = self._public_scope.left_behind(public, used_later)
        self._add_cells(solution=visible, handout=given.marked(**marks), starter=visible)

    def _why_by_hand(self, cell: Cell) -> str:
        if _AUTOTEST.search(cell.source):
            return "its AUTOTEST lines are not expanded"
        try:
            return "" if statements_of(cell.source) else "it has no code"
        except SyntaxError as error:
            return f"it is not plain Python ({error.msg})"

    def _add_tests(self, id: str, cell: Cell, visible: str, whole: str) -> None:
        if _MAGIC.search(whole):
            self._note(cell, "its magics and shell lines are left out")
        has_hidden = visible != whole
        public = private = ""
        if valid_statements(visible):
            # Only the whole cell says what its last value is.
            public = self._write_test(id, "tests", visible, self._public_scope, None if has_hidden else cell)
        if has_hidden or self._prepares_hidden_tests(cell, statements_of(whole)):
            private = self._write_test(id, "hidden_tests", whole, self._hidden_scope, cell)
        self._add_question(id, cell, [public] if public else [], [private] if private else [])

    def _prepares_hidden_tests(self, cell: Cell, statements: Sequence[Statement]) -> bool:
        """Tell whether a test changes the work before a hidden test sees it. Those have a run of their own."""
        later = self._notebook.cells[cell.number :]
        has_later = any(self._settings.hidden_tests[0] in each.source for each in later)
        return has_later and self._hidden_scope.changes_work(statements)

    def _write_test(self, id: str, folder: str, code: str, scope: Scope, scored: Cell | None) -> str:
        """Write a test's file, and return its check. The last value of a `scored` cell may be its points."""
        statements = statements_of(code)
        if _MAGIC.search(code) or "%time" in code:
            code = "\n".join(statement.text for statement in statements)
        preamble = scope.preamble(free_names(statements))
        gives_part_marks = scored is not None and _gives_points(statements[-1], [*preamble, code], scored.output)
        if scored and gives_part_marks:
            self._note(scored, "its last value may be part marks, so a person marks work that does not get them all")
            start, _, end = code.rpartition(statements[-1].text)
            code = f"{start}_points = {statements[-1].text}{end}\n{_full_marks(_role(scored)['points'])}"
        name = f"test_{identifier(id)}"
        file = f"{folder}/{name}.py"
        heading = f"The {folder.replace('_', ' ')} of {id}."
        self._draft.beside_rubric[file] = cells_file(heading, preamble, {name: code})
        check = call("passes", self._run, literal(file), section=id)
        if gives_part_marks:
            return call("any_of", check, call("manual", literal(id), literal(self._notebook.path.name)))
        return check

    def _has_points(self, cell: Cell) -> bool:
        points = _role(cell).get("points")
        if isinstance(points, bool) or not isinstance(points, int | float):
            raise self._notebook.refusal(cell, f"its points, {points!r}, are no number.")
        if points <= 0:
            self._note(cell, "it is worth no points, so it is no question")
        return points > 0

    def _add_question(self, id: str, cell: Cell, public: Sequence[str] = (), private: Sequence[str] = ()) -> None:
        question = DraftQuestion(id, _role(cell)["points"], self._title or id, public=public, private=private)
        self._draft.questions.append(question)

    def _add_cells(self, *, solution: Cell, handout: Cell, starter: Cell) -> None:
        self._versions.solution.append(solution)
        self._versions.handout.append(handout)
        self._versions.starter.append(starter)

    def _note(self, cell: Cell, what: str) -> None:
        name = _role(cell).get("grade_id") or f"cell {cell.number}"
        self._draft.notes.append(f"{self._notebook.path.name}, {name}: {what}.")

    def _runnable(self, cell: Cell) -> Cell:
        return cell.saying(without_nose(cell.source, self._all_code) if cell.kind == "code" else cell.source)

    def _as_handed_out(self, cell: Cell) -> Cell:
        """Return a cell without its solution, its hidden tests and its mark scheme."""
        settings = self._settings
        stub = settings.code_stub if cell.kind == "code" else settings.text_stub
        if _role(cell).get("solution") and settings.solution[0] not in cell.source:
            return cell.saying(stub)
        cell = self._without(cell, settings.solution, stub)
        return self._without(self._without(cell, settings.hidden_tests), settings.mark_scheme)

    def _without(self, cell: Cell, region: tuple[str, str], stub: str = "") -> Cell:
        """Return a cell with a stub, or nothing, in place of each region of one kind."""
        begin, end = region
        lines = []
        is_inside = False
        for line in cell.source.split("\n"):
            if begin in line:
                if is_inside:
                    raise self._notebook.refusal(cell, f"one `{begin}` stands inside another.")
                is_inside = True
                indent = line[: len(line) - len(line.lstrip())]
                lines += [indent + each for each in stub.splitlines()]
            elif end in line:
                is_inside = False
            elif not is_inside:
                lines.append(line)
        if is_inside:
            raise self._notebook.refusal(cell, f"`{begin}` has no `{end}`.")
        return cell.saying("\n".join(lines))


def _gives_points(last: Statement, code: Sequence[str], output: str | None) -> bool:
    """Tell whether a cell may end in a number, which nbgrader takes for the points earned."""
    if not isinstance(last.node, ast.Expr):
        return False
    if output is not None:
        return bool(re.search(r"(?m)^\d+(?:\.\d*)?\Z", output))
    value = last.node.value
    if isinstance(value, ast.Call) and ast.unparse(value.func) in ("sum", "min", "max", "round", "float"):
        return True
    if isinstance(value, ast.Call):
        function = re.escape(ast.unparse(value.func))
        return bool(re.search(rf"(?s)\bdef {function}\(.*\breturn \S", "\n".join(code)))
    return isinstance(value, ast.Name | ast.BinOp | ast.IfExp)


def _full_marks(points: float) -> str:
    return f'assert type(_points) not in (int, float) or _points >= {literal(points)}, f"{{_points}} points"'
