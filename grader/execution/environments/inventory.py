"""What a machine runs student code with. Two machines give the same grades only if their inventories agree."""

import hashlib
import importlib.metadata
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from packaging.utils import canonicalize_name

from grader.execution.runtime import Program

from .environment import Environment

PYTHON = "Python"
# Installers, the engine itself, and what is installed on one operating system only.
_NOT_COMPARED = re.compile(
    "pip|setuptools|wheel|uv|fair-grader|py-landlock|pyseccomp|appnope|colorama|pexpect|ptyprocess|tzdata"
)
_MOST_LISTED = 6
_OBSERVING_PACKAGES = ("execution", "intake", "observation", "sandbox", "source")


def engine() -> str:
    """Return a digest of the code that makes observations, since one version number covers many commits."""
    root = Path(__file__).resolve().parents[2]
    paths = (path for package in _OBSERVING_PACKAGES for path in (root / package).rglob("*"))
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in paths if path.suffix in (".py", ".m")):
        digest.update(f"{name}\0{(root / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:12]


def inventory(python: Environment) -> dict[str, str]:
    """Return the versions of Python and of every library that a run can import."""
    return {PYTHON: _version(python.python)} | {name: each.version for name, each in libraries(python).items()}


def version_of(program: Program) -> dict[str, str]:
    """Return a language's interpreter with its version. Raises `MachineFault` if it is not installed."""
    return {program.name: _version(program.path())}


def libraries(python: Environment) -> dict[str, importlib.metadata.Distribution]:
    """Return the libraries that a run can import, by their canonical names."""
    # Backwards, so that of two copies the one that an import finds is kept.
    found = importlib.metadata.distributions(path=list(reversed(python.packages)))
    named: dict[str, importlib.metadata.Distribution] = {canonicalize_name(each.name or ""): each for each in found}
    return {name: each for name, each in named.items() if name and not _NOT_COMPARED.fullmatch(name)}


def installed_files(python: Environment) -> list[tuple[str, float]]:
    """List the top of the environment's packages, with times that change when anything is installed again.

    This stands in for `libraries` where reading every library's metadata would take too long.
    """
    listed = []
    for folder in filter(os.path.isdir, python.packages):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.is_file() or entry.name.endswith("-info"):
                listed.append((entry.name, entry.stat().st_mtime))
            elif entry.name != "__pycache__":
                listed.append((entry.name, 0.0))  # A package's own time changes when its bytecode is first written.
    return listed


def exact_requirements(python: Environment) -> list[str]:
    """Return the lines that ask for the same libraries from the same indexes; none for the grader's own environment.

    They hold no password. A library that came from a folder or an address is left out, since under its name an index
    may hold a stranger's package.
    """
    if not python.requirements:
        return []
    indexed = {name: each for name, each in libraries(python).items() if not each.read_text("direct_url.json")}
    return [*python.requirements.index_lines, *(f"{name}=={indexed[name].version}" for name in sorted(indexed))]


def differences(theirs: Mapping[str, str], ours: Mapping[str, str]) -> str:
    """Say how two inventories differ: other versions first, then what is missing or extra. Empty if they agree."""
    names = sorted({*theirs, *ours}, key=lambda name: (name not in theirs or name not in ours, name))
    said = []
    for name in names:
        if theirs.get(name) != ours.get(name):
            there = f"{name} {theirs[name]}" if name in theirs else f"no {name}"
            said.append(f"{there} (here: {ours.get(name, 'none')})")
    listed = ", ".join(said[:_MOST_LISTED])
    if len(said) > _MOST_LISTED:
        return f"{listed} and {len(said) - _MOST_LISTED} more differences"
    return listed


def _version(program: str) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    number = re.search(r"\d+\.\d+\S*", said)
    return number[0] if number else "of unknown version"
