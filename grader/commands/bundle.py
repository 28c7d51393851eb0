"""What travels with an assignment to another machine: the engine, and the versions of the libraries."""

import importlib
import json
import shutil
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

import webencodings
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from grader.execution.environments.environment import Environment
from grader.execution.environments.inventory import libraries
from grader.rubric import Assignment

_ENGINE = "fair-grader"
_PACKAGES = ("grader", "grader_kit", "grader_reports")
LIBRARIES = ("ipython", "matplotlib", "numpy", "openpyxl", "pandas", "scikit-learn", "scipy", "seaborn")
"""Those that student code finds by default, and whose versions can therefore change a grade."""

_PROJECT = """\
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}
scripts = {{ grader = "grader.cli:main" }}

[tool.setuptools]
packages = {{ find = {{ include = ["grader*"] }} }}
package-data = {{ "*" = ["**/*"] }}
"""


def write_engine(folder: Path, without: Collection[str] = ()) -> None:
    """Write the running engine as a source tree that pip can install, less the dependencies in `without`."""
    for package in _PACKAGES:
        source = Path(str(importlib.import_module(package).__file__)).parent
        # The scaffolds of `grader new` hold solutions.
        shutil.copytree(source, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*", "scaffolds"))
    engine = metadata.distribution(_ENGINE)
    needed = [line for name, line in _dependencies().items() if name not in without]
    project = _PROJECT.format(
        name=_ENGINE,
        version=engine.version,
        python=engine.metadata["Requires-Python"],
        dependencies=json.dumps(needed, indent=4),
    )
    (folder / "pyproject.toml").write_bytes(project.encode())


def engine_pins() -> str:
    """The versions of its dependencies with which the engine runs here, as the text of a constraints file."""
    found = libraries(Environment.own())
    return "".join(f"{name}=={found[name].version.partition('+')[0]}\n" for name in _dependencies() if name in found)


def _dependencies() -> dict[str, str]:
    lines = metadata.distribution(_ENGINE).requires or ()
    return {canonicalize_name(Requirement(line).name): line for line in lines if "extra ==" not in line}


def pins(assignment: Assignment) -> str:
    """The exact versions on which this assignment is graded, as the text of a requirements file."""
    return "".join(f"{name}=={version}\n" for name, version in versions(assignment).items())


def versions(assignment: Assignment) -> dict[str, str]:
    return {name: each.version for name, each in _in_use(assignment).items()}


def environment(assignment: Assignment) -> Environment:
    """The one in which the assignment is graded."""
    if not assignment.requirements:
        return Environment.own()
    from grader.execution.environments.pinning import pinned

    return pinned(assignment.requirements)


def record_pins(assignment: Assignment) -> Path | None:
    """Keep the versions with the assignment, so that `grade` stays with them. None if it has its own already."""
    if assignment.requirements:
        return None
    path = assignment.folder / "requirements.txt"
    heading = "# The versions that students were given. To change them, remove this file and release again.\n"
    path.write_bytes((heading + pins(assignment)).encode())
    return path


def portable_pins(assignment: Assignment) -> str:
    """The same versions on each Python that they are built for. On another, pip chooses the nearest that it can."""
    lines = []
    for name, each in _in_use(assignment).items():
        version = each.version.partition("+")[0]  # A local build is on no index.
        oldest, newest = _pythons(each)
        within = [f'python_version >= "3.{oldest}"'] * bool(oldest) + [f'python_version <= "3.{newest}"'] * bool(newest)
        lines.append(f"{name}=={version}" + (f"; {' and '.join(within)}" if within else ""))
        lines += [f'{name}<={version}; python_version < "3.{oldest}"'] * bool(oldest)
        lines += [f'{name}>={version}; python_version > "3.{newest}"'] * bool(newest)
    return "".join(f"{line}\n" for line in lines)


def _pythons(library: metadata.Distribution) -> tuple[int, int]:
    """The oldest and the newest Python 3 for which it has wheels; 0 where that rules out none that the engine takes."""
    oldest, first = (_oldest(each) for each in (library, metadata.distribution(_ENGINE)))
    if "-none-any" in (library.read_text("WHEEL") or ""):
        return oldest * (oldest > first), 0
    listed = (line.partition("Python :: 3.")[2] for line in library.metadata.get_all("Classifier") or ())
    return oldest * (oldest > first), max((int(minor) for minor in listed if minor.isdecimal()), default=0)


def _oldest(library: metadata.Distribution) -> int:
    allowed = SpecifierSet(next(iter(library.metadata.get_all("Requires-Python") or ()), ""))
    return next((minor for minor in range(100) if f"3.{minor}.99" in allowed), 0)


def _in_use(assignment: Assignment) -> dict[str, metadata.Distribution]:
    wanted = {*LIBRARIES, *(_named_in(assignment.requirements) if assignment.requirements else ())}
    found = libraries(environment(assignment))
    return {name: found[name] for name in sorted(wanted & found.keys())}


def _named_in(requirements: Path) -> set[str]:
    names: set[str] = set()
    for line in webencodings.decode(requirements.read_bytes(), "utf-8")[0].splitlines():
        text = line.partition(" #")[0].strip(" \t\\")
        if text.startswith(("-r ", "--requirement ")):
            names |= _named_in(requirements.parent / text.split(maxsplit=1)[1])
            continue
        try:
            names.add(canonicalize_name(Requirement(text).name))
        except InvalidRequirement:  # A comment, or an option.
            continue
    return names
