"""What a machine runs student code with. Two machines give the same grades only if their inventories agree."""

import hashlib
import importlib.metadata
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

import webencodings

from grader.execution.runtime import Program

from .environment import Environment

PYTHON = "Python"
# Installers, the engine itself, and what is installed on one operating system only.
_BESIDE_THE_POINT = re.compile(
    "pip|setuptools|wheel|uv|fair-grader|py-landlock|pyseccomp|appnope|colorama|pexpect|ptyprocess|tzdata"
)
_INDEX = re.compile(r"^[ \t]*(?:-i|-f|--(?:extra-)?index-url|--find-links|--no-index)\b[^\r\n]*", re.M)
_LISTED = 6
_OBSERVING = ("execution", "intake", "observation", "sandbox", "source")


def engine() -> str:
    """A digest of the code that observes, since one version number covers many commits."""
    root, digest = Path(__file__).resolve().parents[2], hashlib.sha256()
    for path in sorted(path.as_posix() for package in _OBSERVING for path in (root / package).rglob("*")):
        if path.endswith((".py", ".m")):
            digest.update(Path(path).read_text("utf-8").encode())
    return digest.hexdigest()[:12]


def inventory(python: Environment) -> dict[str, str]:
    """The versions of Python and of every library that a run can import."""
    return {PYTHON: _version(python.python)} | {name: each.version for name, each in libraries(python).items()}


def version_of(program: Program) -> dict[str, str]:
    """Return a language's interpreter with its version. Raises `MachineFault` if it is not installed."""
    return {program.name: _version(program.path())}


def pins(python: Environment) -> str:
    """A requirements file for the same libraries from the same indexes; empty for the grader's own environment.

    One that came from a folder or an address is left out: under its name an index may hold a stranger's package.
    """
    if not python.requirements:
        return ""
    sources = _INDEX.findall(webencodings.decode(python.requirements.read_bytes(), "utf-8")[0])
    indexed = {name: each for name, each in libraries(python).items() if not each.read_text("direct_url.json")}
    return "\n".join([*sources, *(f"{name}=={indexed[name].version}" for name in sorted(indexed))])


def differences(theirs: Mapping[str, str], ours: Mapping[str, str]) -> str:
    """Empty if there are none. Other versions come first, then what is missing or extra."""
    names = sorted({*theirs, *ours}, key=lambda name: (name not in theirs or name not in ours, name))
    said = [
        (f"{name} {theirs[name]}" if name in theirs else f"no {name}") + f" (here: {ours.get(name, 'none')})"
        for name in names
        if theirs.get(name) != ours.get(name)
    ]
    return ", ".join(said[:_LISTED]) + f" and {len(said) - _LISTED} more differences" * (len(said) > _LISTED)


def libraries(python: Environment) -> dict[str, importlib.metadata.Distribution]:
    """Those that a run can import, by their canonical names."""
    # Backwards, so that of two copies the one that an import finds is kept.
    found = importlib.metadata.distributions(path=list(reversed(python.packages)))
    named = {re.sub(r"[-_.]+", "-", each.name or "").lower(): each for each in found}
    return {name: each for name, each in named.items() if name and not _BESIDE_THE_POINT.fullmatch(name)}


def _version(program: str) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return number[0] if (number := re.search(r"\d+\.\d+\S*", said)) else "of unknown version"
