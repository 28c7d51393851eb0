"""Read a requirements file, in pip's format: https://pip.pypa.io/en/stable/reference/requirements-file-format/."""

import contextlib
import importlib.metadata
import re
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import webencodings
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

_COMMENT = re.compile(r"(^|\s)#.*")
_OPTION = re.compile(r"(--[\w-]+|-\w)[\s=]*(.*)")
_INCLUDE = ("-r", "--requirement")
_CONSTRAIN = ("-c", "--constraint")
_EDITABLE = ("-e", "--editable")
_FIND_LINKS = ("-f", "--find-links")
_INDEX = ("-i", "--index-url", "--extra-index-url", "--no-index", *_FIND_LINKS)
_ARCHIVES = (".whl", ".zip", ".tar.gz")


@dataclass(frozen=True)
class Requirements:
    """The libraries to install, and the Python to install them for."""

    lines: tuple[str, ...]
    """Without comments, and with the lines of each included file in its place."""
    constraints: tuple[str, ...] = ()
    """The lines of the files that it names with `-c`."""
    python: str = ""
    """A version or an interpreter, as uv takes it. Empty for the grader's own."""
    path: Path | None = None
    """The file from which they were read, if any."""

    @property
    def names(self) -> set[str]:
        """The canonical names of the libraries that are asked for."""
        return {canonicalize_name(each.name) for each in map(_requirement, self.lines) if each}

    @property
    def index_lines(self) -> list[str]:
        """The options that say where to look for libraries, without the credentials in their addresses."""
        options = map(_option, (*self.lines, *self.constraints))
        return [f"{name} {_without_credentials(value)}".strip() for name, value in options if name in _INDEX]

    @property
    def local_sources(self) -> list[Path]:
        """The folders and archives on this machine from which libraries come."""
        return [path for path in map(_local_source, (*self.lines, *self.constraints)) if path]

    def are_installed(self) -> bool:
        """Tell whether they only pin, exactly, versions that the grader itself has."""
        if self.python or self.constraints or not self.lines:
            return False
        return all(map(_is_installed, self.lines))


def read_requirements(path: Path) -> Requirements:
    """Read a file and those that it includes. A `.python-version` file beside it chooses another Python."""
    lines = list(_lines_with_includes(path, constrains=False, within=()))
    python = ""
    if (version_file := path.with_name(".python-version")).is_file():
        python = next(_lines(version_file), "")
    return Requirements(
        lines=tuple(line for line, constrains in lines if not constrains),
        constraints=tuple(line for line, constrains in lines if constrains),
        python=python,
        path=path,
    )


def _lines_with_includes(path: Path, constrains: bool, within: tuple[Path, ...]) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it is only a constraint. `within` are the files that led to this one."""
    if path.resolve() in within:
        return
    for line in _lines(path):
        option, value = _option(line)
        if option in (*_INCLUDE, *_CONSTRAIN) and (path.parent / value).is_file():
            only_constrains = constrains or option in _CONSTRAIN
            yield from _lines_with_includes(path.parent / value, only_constrains, (*within, path.resolve()))
        else:
            yield line, constrains  # uv reports an included file that is missing.


def _lines(path: Path) -> Iterator[str]:
    """Yield the lines that say something, with continued ones joined. PowerShell's `>` writes UTF-16."""
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    uncommented = "\n".join(_COMMENT.sub("", line) for line in text.splitlines())
    for line in uncommented.replace("\\\n", " ").splitlines():
        if line.strip():
            yield line.strip()


def _option(line: str) -> tuple[str, str]:
    """Split a line into its option and the option's value. Both are empty if it is no option."""
    if match := _OPTION.fullmatch(line):
        return match[1], match[2].strip("\"'")
    return "", ""


def _requirement(line: str) -> Requirement | None:
    """Parse a line that names a library. It may end with options of its own, such as `--hash`."""
    try:
        return Requirement(re.split(r"\s--", line)[0].strip())
    except InvalidRequirement:
        return None


def _is_installed(line: str) -> bool:
    name, _, version = line.partition("==")
    with contextlib.suppress(importlib.metadata.PackageNotFoundError, ValueError):
        installed = importlib.metadata.version(name.strip())
        return version.strip() in (installed, installed.partition("+")[0])  # As for pip, 2.1+cpu meets ==2.1.
    return False


def _without_credentials(address: str) -> str:
    """Remove the user, the password and the query, any of which may be a secret."""
    scheme, separator, rest = address.partition("://")
    if not separator or scheme == "file":
        return address
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}"


def _local_source(line: str) -> Path | None:
    """Return the path that a line installs from. As for pip and uv, a relative one starts in the current folder."""
    option, place = _option(line)
    if not option:
        place = re.sub(r"^[\w.\[\], -]+@\s*", "", line).partition(";")[0].strip()
    elif option not in (*_EDITABLE, *_FIND_LINKS):
        return None
    place = re.sub(r"\[[\w, -]*\]$", "", place)
    if place.startswith("file:"):
        place = urllib.request.url2pathname(urllib.parse.urlsplit(place).path)
    elif not option and _requirement(place) and not place.endswith(_ARCHIVES):
        return None  # A library's name, even if a folder has it too.
    with contextlib.suppress(OSError):  # An address may be no valid path.
        if Path(place).exists():
            return Path(place)
    return None
