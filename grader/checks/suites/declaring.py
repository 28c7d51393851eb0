"""Make the run for a file of tests that a rubric names, and settle whether it is hidden."""

import importlib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.execution import Run
from grader.execution.runs.run import Host
from grader.execution.runs.suite import Suite

from .files import needed_by

_DECLARED = "_declared_suites"


@dataclass
class _Declared:
    """The suites that one loading of a rubric has named so far."""

    suites: dict[tuple[object, ...], Suite] = field(default_factory=dict)
    public_files: set[str] = field(default_factory=set)


def suite_for(
    work: Run,
    file: str,
    *,
    section: str,
    seconds: float | None,
    files: Sequence[str],
    same_process: Sequence[str],
    hidden: bool | None,
) -> Suite:
    """Return the run. Checks that name one file in the same way share one."""
    _check_work(work, section)
    assert isinstance(work, Host)
    if seconds is not None and not seconds > 0:
        raise ValueError("`seconds` must be above 0")
    package, is_in_public = _rubric_being_loaded()
    folder = Path(sys.modules[package].__path__[0])
    declared: _Declared = vars(sys.modules[package]).setdefault(_DECLARED, _Declared())
    file = PurePosixPath(file).as_posix()
    if is_in_public:
        declared.public_files.add(file)
    else:
        importlib.import_module(".public", package)  # Only then is it known which files that names.
    if hidden is None:
        hidden = file not in declared.public_files
    key = work, file, section, seconds, tuple(files), tuple(same_process), hidden
    if key not in declared.suites:
        needed = needed_by(folder, file, files, work=[PurePosixPath(each).name for each in work.entry.split("|")])
        declared.suites[key] = Suite(
            work,
            file,
            files=needed.files,
            imports=needed.imports,
            name=_free_name(file, section, hidden, {suite.name for suite in declared.suites.values()}),
            hidden=hidden,
            section=section,
            seconds=seconds or work.call_seconds,
            same_process=same_process,
        )
    return declared.suites[key]


def _check_work(work: Run, section: str) -> None:
    if not isinstance(work, Host):
        raise TypeError("passes takes a Module or a Notebook, and the name of a test file")
    try:
        work.check_takes_code()
    except ValueError:
        raise ValueError(f"tests are Python, and cannot call {work.entry}") from None
    if section and section not in work.section_ids:
        raise ValueError(f"{work.entry} has no section {section!r}")


def _rubric_being_loaded() -> tuple[str, bool]:
    """Return the package as which the assignment's folder is imported, and whether `public.py` is being run."""
    frame = sys._getframe()
    while frame.f_back:
        frame = frame.f_back
        package, _, module = frame.f_globals.get("__name__", "").partition(".")
        if module in ("public", "private") and frame.f_code.co_name == "<module>":
            return package, module == "public"
    raise ValueError("`passes` belongs in an assignment's public.py or private.py")


def _free_name(file: str, section: str, hidden: bool, taken: set[str]) -> str:
    """Return a name for the run. A public one must not depend on `private.py`, which a kit lacks."""
    parts = ["suite", str(PurePosixPath(file).with_suffix("")), section, "hidden" if hidden else ""]
    stem = name = re.sub(r"[^\w-]", "-", "-".join(filter(None, parts)))
    count = 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    return name
