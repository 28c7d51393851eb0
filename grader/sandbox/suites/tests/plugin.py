"""The pytest plugin that runs the suites of a request, each when the work has come far enough."""

import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import pytest

from ... import record, seeds
from ..link.proxies import is_mirror, is_proxy
from ..selection import is_picked
from . import collectors, configuration, outcomes
from .answers import Answers
from .compiled import read_source
from .loading import TestFiles
from .names import Missing
from .witness import Doomed, Notes, Witness

Suite = dict[str, Any]


class Stage(Protocol):
    """The place in which the tests run: beside the work's process, or within it."""

    witness: Witness
    files: TestFiles

    def stops(self) -> Iterator[tuple[list[Suite], Any]]:
        """Yield the suites that are due, with the work's module, each time that the work stops for them."""

    def begin_test(self) -> None: ...

    def scrubbed(self, text: str) -> str: ...


class Plugin:
    """Collects and runs the tests. `on_suspicion` is called if the work must be started afresh."""

    def __init__(self, request: dict[str, Any], stage: Stage, on_suspicion: Callable[[], None]) -> None:
        self._request = request
        self._stage = stage
        self._witness = stage.witness
        self._on_suspicion = on_suspicion
        self._context = collectors.Context()
        self._context.names_for = stage.files.names_for
        self._suite: Suite = {}
        self._test: dict[str, Any] = {}
        self._lasting = Notes()
        """What was noted at the import and in fixtures, whose values later tests may use."""
        self._lasting_answers: list[Answers] = []
        """What helpers answered at the import, and in fixtures that outlive a test."""
        self._errors: list[BaseException] = []
        self._reports: list[pytest.TestReport] = []

    def run(self, temporary: Path) -> None:
        """Run pytest, with its `tmp_path` below `temporary`."""
        session = configuration.take(self._stage.files.suite, temporary)
        session.config.stash[collectors.CONTEXT] = self._context
        session.config.pluginmanager.register(self)
        for suites, module in self._stage.stops():
            self._context.module = module
            for suite in suites:
                self._suite = suite
                self._run_suite(session)
                self._stage.files.unload()

    def _run_suite(self, session: pytest.Session) -> None:
        items = self._collect(session)
        due = []
        for item in items:
            test = {"name": outcomes.name_of(item), **outcomes.terms_of(item)}
            is_here = is_picked(test["name"], self._suite["same_process"]) == self._request["same_process"]
            if test["hidden"] and not self._request["hidden"]:
                outcomes.emit(self._suite["number"], test | {"state": "withheld"})
            elif is_here and test["name"] not in self._suite["done"]:
                due.append((item, test))
        for number, (item, test) in enumerate(due, 1):
            self._run_test(item, test, due[number][0] if number < len(due) else None)
        outcomes.emit(self._suite["number"], {"name": outcomes.COLLECTING, "state": "finished"})

    def _begin(self, test: dict[str, Any]) -> None:
        self._test, self._errors, self._reports = test, [], []
        self._witness.notes = Notes()
        self._stage.begin_test()
        record.emit("Begin", step=f"test {self._suite['number']}")
        outcomes.emit(self._suite["number"], test | {"state": "begun"})

    def _collect(self, session: pytest.Session) -> Sequence[pytest.Item]:
        self._begin({"name": outcomes.COLLECTING})
        self._witness.notes.answers = Answers("import")
        self._witness.is_collecting = True
        items: Sequence[pytest.Item] = ()
        try:
            items = session.perform_collect([str(self._stage.files.suite / self._suite["file"])])
        except (Exception, SystemExit, Doomed) as error:
            self._errors.append(error)
        self._witness.is_collecting = False
        self._lasting = self._witness.notes
        self._lasting_answers = [self._lasting.answers]
        self._finish("failed" if self._errors else "passed")
        return items

    def _run_test(self, item: pytest.Item, test: dict[str, Any], following: pytest.Item | None) -> None:
        self._begin(test)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        notes = self._witness.notes
        if notes.doom or any(report.failed for report in self._reports):
            state = "failed"
        elif any(report.when == "call" and report.passed for report in self._reports[-2:]):
            state = "passed"
        else:
            state = "skipped"
        notes.trusted |= self._lasting.trusted | self._lasting.operators
        notes.trusted |= {f"change to `{name}`" for name in self._witness.changed_helpers}
        notes.built_ins |= self._lasting.built_ins
        notes.constants |= self._lasting.constants
        notes.uses_work |= self._lasting.uses_work
        self._finish(state, None if notes.doom else outcomes.part_earned(item, test["weight"]))
        if state == "failed" and notes.has_revealed and following:
            self._on_suspicion()

    def _finish(self, state: str, part: float | None = None) -> None:
        notes = self._witness.notes
        fields: dict[str, Any] = {}
        step: dict[str, Any] = {}
        if state == "failed":
            error = next(iter(self._errors), None)
            fields, step = outcomes.failure(error, notes, self._stage.files.suite, self._stage.scrubbed)
        seeds.report_use()
        test = self._test | outcomes.noted(notes) | fields | {"state": state, "part": part}
        if state == "passed" or part:
            logs = (*self._lasting_answers, notes.answers)
            test["constants"] = sorted(notes.constants.items())
            test["answers"] = sorted({entry for log in logs for entry in log.entries()})
        outcomes.emit(self._suite["number"], test, **step)

    def fail_for(self, reason: BaseException) -> None:
        """Record that the running test ends because a value could not cross."""
        if self._test:
            self._witness.notes.doom = f"A value could not be passed on ({type(reason).__name__})."
            self._finish("failed")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """Give a fixture that outlives this test a log of its own, which counts for the later tests too."""
        notes = self._witness.notes
        of_test = notes.answers
        if fixturedef.scope != "function":
            notes.answers = Answers(f"fixture {fixturedef.argname}")
            self._lasting_answers.append(notes.answers)
        yield
        notes.answers = of_test

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        notes = self._witness.notes
        self._lasting.trusted |= notes.trusted | notes.operators
        notes.operators.clear()
        self._lasting.constants |= notes.constants
        for value in getattr(getattr(item, "callspec", None), "params", {}).values():
            if type(value) is Missing:
                value._fail()

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Run a test that is a coroutine, for which pytest would need a plugin."""
        function = pyfuncitem.obj
        if not inspect.iscoroutinefunction(function):
            return None
        import asyncio

        asyncio.run(function(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(function).parameters}))
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo:
            self._errors.append(call.excinfo.value)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix != ".py" and parent.session.isinitpath(file_path):
            return collectors.TextFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        has_cells = collectors.CELL.search(read_source(module_path))
        kind = collectors.CellsFile if has_cells else collectors.PythonFile
        return kind.from_parent(parent, path=module_path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        """Nothing of the student's is a test, whatever its name."""
        return [] if is_proxy(obj) or is_mirror(obj) or type(obj) is Missing else None
