"""Build the environment that a requirements file asks for, with uv, once."""

import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
from pathlib import Path

import filelock
import webencodings

from grader.execution.supervision import MachineFault

from .environment import Environment, cache_folder

# What the sandbox needs, and the default libraries, in whichever versions suit those that the file pins.
_ALWAYS = """
ipython>=8
py-landlock>=0.1.1,<0.2; sys_platform == 'linux'
pypdf>=5
pyseccomp; sys_platform == 'linux'
matplotlib>=3.6
numpy
openpyxl
pandas
scikit-learn
scipy
seaborn
"""
_INCLUDES = ("-r", "--requirement", "-c", "--constraint")


def pinned(requirements: Path) -> Environment:
    """A `.python-version` file beside the requirements chooses another Python."""
    if is_running(requirements):
        return Environment.own()
    version = requirements.with_name(".python-version")
    python = version.read_text("utf-8-sig").strip() if version.is_file() else sys.executable
    interpreter = python if version.is_file() else f"{sys.base_prefix} {sys.version}"
    key = hashlib.sha256("\0".join([_ALWAYS, interpreter, *_texts(requirements, 5)]).encode()).hexdigest()[:20]
    folder = cache_folder() / "environments" / key
    folder.parent.mkdir(parents=True, exist_ok=True)
    executable = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not ((folder / "complete").exists() and executable.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            _uv(requirements, "venv", "--no-project", "--python", python, folder)
            (always := folder / "always.txt").write_text(_ALWAYS)
            # Built ahead, since a confined run cannot write bytecode; from wheels, since an old source tree
            # takes many minutes to fail.
            options = "--compile-bytecode", "--only-binary=numpy,scipy,pandas,matplotlib,scikit-learn"
            _uv(requirements, "pip", "install", "--python", executable, *options, "-r", requirements, "-r", always)
            (folder / "complete").touch()
    return Environment(
        str(executable),
        tuple(map(str, [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")])),
        requirements,
    )


def is_running(requirements: Path) -> bool:
    """Whether the file only pins, exactly, versions that the grader itself has."""
    lines = filter(None, (line.partition("#")[0].strip() for line in _texts(requirements, 0)[0].splitlines()))
    pairs = [line.partition("==") for line in lines]
    try:
        same = all(name and importlib.metadata.version(name.strip()) == version.strip() for name, _, version in pairs)
    except importlib.metadata.PackageNotFoundError:
        return False
    return same and bool(pairs) and not requirements.with_name(".python-version").is_file()


def _texts(requirements: Path, depth: int) -> list[str]:
    """The file and those that it includes, so that a change to any of them makes a new environment."""
    text = webencodings.decode(requirements.read_bytes(), "utf-8")[0]
    words = [line.replace("=", " ", 1).split() for line in text.splitlines() if line.lstrip().startswith("-")]
    paths = [requirements.parent / each[1] for each in words if each[1:] and each[0] in _INCLUDES]
    return [text, *(part for path in paths if depth and path.is_file() for part in _texts(path, depth - 1))]


def _uv(requirements: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "uv", "--quiet", "--color=never", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise MachineFault(
            f"The environment for {requirements} could not be built:\n{done.stderr.strip()[-1500:]}\n"
            "Old versions may need an older Python, 3.10 at least: "
            "name it in a .python-version file beside the requirements."
        )
