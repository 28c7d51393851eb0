"""What travels with an assignment to another machine: the engine, and the versions of the libraries."""

import importlib
import json
import re
import shutil
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from grader.execution.environments.environment import Environment
from grader.execution.environments.inventory import libraries
from grader.execution.environments.pinning import environment_for
from grader.execution.environments.requirements import read_requirements
from grader.rubric import Assignment
from grader.rubric.assignment import files_in
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

_ENGINE = "fair-grader"
_PACKAGES = ("grader", "grader_kit", "grader_reports")
_IMPORTS_PYTORCH = re.compile(rb"(?:import|from) +torch\b")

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


def write_engine(folder: Path, without: Collection[str] = (), also: Collection[str] = ()) -> None:
    """Write the running engine as a source tree that pip can install, less the dependencies in `without`.

    `also` are requirements that are to be installed with it.
    """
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
        dependencies=json.dumps([*needed, *also], indent=4),
    )
    (folder / "pyproject.toml").write_bytes(project.encode())


def engine_pins() -> str:
    """Return the versions of its dependencies with which the engine runs here, as the text of a constraints file."""
    found = libraries(Environment.own())
    return "".join(f"{name}=={_public_version(found[name])}\n" for name in _dependencies() if name in found)


def pytorch_pins(assignment: Assignment) -> list[str]:
    """Return the requirement for the engine's own PyTorch, if the solution or the rubric imports that."""
    own = libraries(Environment.own()).get("torch")
    return [f"torch=={_public_version(own)}"] if own and _imports_pytorch(assignment) else []


def _imports_pytorch(assignment: Assignment) -> bool:
    code = (data for name, data in files_in(assignment.folder).items() if name.endswith((".py", ".ipynb")))
    return any(_IMPORTS_PYTORCH.search(data) for data in code)


def environment(assignment: Assignment) -> Environment:
    """Return the environment in which the assignment is graded, building it if need be."""
    if not assignment.requirements:
        return Environment.own()
    return environment_for(read_requirements(assignment.requirements))


def versions(assignment: Assignment) -> dict[str, str]:
    """Return the version of each library on which the assignment is graded."""
    return {name: _public_version(library) for name, library in _libraries_in_use(assignment).items()}


def record_pins(assignment: Assignment) -> Path | None:
    """Write the versions beside the rubric, so that `grade` keeps to them. Return None if it has its own already."""
    if assignment.requirements:
        return None
    path = assignment.folder / "requirements.txt"
    heading = "# The versions that students were given. To change them, remove this file and release again.\n"
    pins = "".join(f"{name}=={version}\n" for name, version in versions(assignment).items())
    path.write_bytes((heading + pins).encode())
    return path


def portable_pins(assignment: Assignment) -> str:
    """Return a requirements file that pins the versions on each Python that they are built for.

    On another Python, pip chooses the nearest version that it can.
    """
    return "".join(
        f"{line}\n" for name, library in _libraries_in_use(assignment).items() for line in _portable_pin(name, library)
    )


def _portable_pin(name: str, library: metadata.Distribution) -> list[str]:
    version = _public_version(library)
    conditions, elsewhere = [], []
    oldest = _oldest_python(library)
    if oldest > _oldest_python(metadata.distribution(_ENGINE)):
        conditions.append(f'python_version >= "3.{oldest}"')
        elsewhere.append(f'{name}<={version}; python_version < "3.{oldest}"')
    if newest := _newest_python(library):
        conditions.append(f'python_version <= "3.{newest}"')
        elsewhere.append(f'{name}>={version}; python_version > "3.{newest}"')
    if not conditions:
        return [f"{name}=={version}"]
    return [f"{name}=={version}; {' and '.join(conditions)}", *elsewhere]


def _oldest_python(library: metadata.Distribution) -> int:
    """Return the minor version of the oldest Python 3 that the library allows."""
    allowed = SpecifierSet(next(iter(library.metadata.get_all("Requires-Python") or ()), ""))
    return next((minor for minor in range(100) if f"3.{minor}.99" in allowed), 0)


def _newest_python(library: metadata.Distribution) -> int | None:
    """Return the minor version of the newest Python 3 for which it has wheels, or None if its wheel fits any."""
    if "-none-any" in (library.read_text("WHEEL") or ""):
        return None
    listed = (line.partition("Python :: 3.")[2] for line in library.metadata.get_all("Classifier") or ())
    return max((int(minor) for minor in listed if minor.isdecimal()), default=None)


def _public_version(library: metadata.Distribution) -> str:
    """Return its version without the label of a local build, which is on no index."""
    return library.version.partition("+")[0]


def _dependencies() -> dict[str, str]:
    """Return the engine's own requirements by name, without those of its extras."""
    lines = metadata.distribution(_ENGINE).requires or ()
    return {canonicalize_name(Requirement(line).name): line for line in lines if "extra ==" not in line}


def _libraries_in_use(assignment: Assignment) -> dict[str, metadata.Distribution]:
    """Return the default libraries, PyTorch if it is used, and those that the assignment's requirements name."""
    wanted = set(DEFAULT_LIBRARIES)
    if _imports_pytorch(assignment):
        wanted.add("torch")
    if assignment.requirements:
        wanted |= read_requirements(assignment.requirements).names
    found = libraries(environment(assignment))
    return {name: found[name] for name in sorted(wanted & found.keys())}
