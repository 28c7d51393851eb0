"""Build the environment that requirements ask for, with uv, once."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import filelock

from grader.execution.supervision import MachineFault
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

from .environment import Environment, cache_folder
from .requirements import Requirements

SANDBOX_NEEDS = (
    "ipython>=8",
    "matplotlib>=3.6",
    "py-landlock>=0.1.1,<0.2; sys_platform == 'linux'",
    "pypdf>=5",
    "pytest>=8,<10",
    "pyseccomp; sys_platform == 'linux'",
)
"""What the sandbox itself imports, in the oldest versions with which it works."""
# Every environment has these too, in whichever versions suit those that were asked for.
_ALWAYS = (*SANDBOX_NEEDS, *DEFAULT_LIBRARIES)
_INSTALL_OPTIONS = (
    "--compile-bytecode",  # A confined run cannot write it.
    "--link-mode=copy",  # Through a link, damage to a file would reach uv's cache, and so every rebuild.
    f"--only-binary={','.join(DEFAULT_LIBRARIES)}",  # An old source tree takes many minutes to fail.
)
_SEAL = "complete"
_BUILD_PRODUCTS = ("__pycache__", "build", ".egg-info", ".git", ".venv")


class BuildFailed(MachineFault):
    """uv could not build an environment. `reason` is what it said."""

    def __init__(self, requirements: Requirements, reason: str) -> None:
        super().__init__(
            f"The environment for {requirements.path or 'the pinned versions'} could not be built:\n{reason}\n"
            "Old versions may need an older Python, 3.10 at least: "
            "name it in a .python-version file beside the requirements."
        )
        self.reason = reason


def environment_for(requirements: Requirements) -> Environment:
    """Return the grader's own environment if that meets the requirements, and otherwise one built for them."""
    if requirements.are_installed():
        return Environment.own()
    return built_environment(requirements)


def built_environment(requirements: Requirements) -> Environment:
    """Return the environment from the user's cache. It is built first if it is missing, unfinished or damaged."""
    folder = _folder_for(requirements)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder):
                _build(requirements, folder)
    except OSError as error:
        raise BuildFailed(requirements, str(error)) from error
    return Environment(str(_interpreter(folder)), tuple(map(str, _packages(folder))), requirements=requirements)


def is_built(requirements: Requirements) -> bool:
    """Tell, without checking it, whether the cache has an environment for the requirements."""
    return (_folder_for(requirements) / _SEAL).exists()


def _folder_for(requirements: Requirements) -> Path:
    """Name the folder after all that decides what is installed in it."""
    python = requirements.python or f"{sys.base_prefix} {sys.version}"
    key = hashlib.sha256(repr((_ALWAYS, python, requirements.lines, requirements.constraints)).encode())
    for source in requirements.local_sources:
        for path in _source_files(source):
            key.update(os.fsencode(path) + hashlib.sha256(path.read_bytes()).digest())
    return cache_folder() / "environments" / key.hexdigest()[:20]


def _source_files(source: Path) -> Iterator[Path]:
    """Yield an archive, or a folder's files without those that installing it leaves there."""
    if source.is_file():
        yield source
    elif source.is_dir():
        for path in sorted(source.iterdir()):
            if not path.name.endswith(_BUILD_PRODUCTS):
                yield from _source_files(path)


def _interpreter(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _packages(folder: Path) -> list[Path]:
    return [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")]


def _is_intact(folder: Path) -> bool:
    """Tell whether a build came to its end, and its interpreter and files are still as they were then."""
    try:
        return _interpreter(folder).exists() and (folder / _SEAL).read_bytes() == _seal(folder)
    except OSError:
        return False


def _seal(folder: Path) -> bytes:
    """Return a digest of the names and sizes of the installed files. Reading them would slow every command."""
    sizes = sorted(each for packages in _packages(folder) for each in _sizes(str(packages), ""))
    return hashlib.sha256(repr(sizes).encode()).hexdigest().encode()


def _sizes(folder: str, prefix: str) -> Iterator[tuple[str, int]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield prefix + entry.name, entry.stat().st_size
        elif entry.name != "__pycache__":  # An unconfined run may add to it.
            yield from _sizes(entry.path, f"{prefix}{entry.name}/")


def _build(requirements: Requirements, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    try:
        _uv(requirements, "venv", "--no-project", "--python", requirements.python or sys.executable, folder)
        arguments: list[object] = [*_INSTALL_OPTIONS, *_ALWAYS]
        if requirements.path:
            arguments += ["-r", requirements.path]
        else:
            (folder / "requirements.txt").write_text("\n".join(requirements.lines), "utf-8")
            arguments += ["-r", folder / "requirements.txt"]
        if requirements.local_sources:
            arguments.append("--reinstall")  # uv would not notice that a folder's code has changed.
        _uv(requirements, "pip", "install", "--python", _interpreter(folder), *arguments)
    except BuildFailed:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    (folder / _SEAL).write_bytes(_seal(folder))


def _uv(requirements: Requirements, *arguments: object) -> None:
    command = [sys.executable, "-m", "uv", "--quiet", "--color=never", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise BuildFailed(requirements, done.stderr.strip()[-1500:])
