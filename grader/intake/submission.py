"""A student's files, and which of them is the one that the handout asks for."""

import contextlib
import enum
import itertools
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar, cast

# What browsers, platforms and file managers add: "hw (1)", "hw-2", "hw - Copy", "Copy of hw".
_COPY_MARK = re.compile(r"^copy of |(?: ?\(\d+\)|[ -]\d{1,2}|(?: -)? copy(?: \d+)?)+$")
_OTHER_FORMS = {
    ".py": ("", ".ipynb", ".txt"),
    ".csv": (".xlsx", ".xls", ".ods", ".numbers", ".tsv"),
    ".ipynb": (".py", ".html", ".json", ".pdf"),
    ".m": ("", ".txt"),
    ".pdf": (".doc", ".docx", ".odt", ".pages", ".rtf", ".tex"),
}
_CODE = {".py", ".ipynb", ".m", ".mlx", ".r", ".rmd", ".jl", ".java", ".c", ".cpp", ".cs", ".js"}
_SET_ASIDE = re.compile(r"(?<![a-z])(?:old|backups?|bak|starter|template|drafts?)(?![a-z])")
_UNNAMED = re.compile(r"(?<![a-z0-9])(?:0{6,}|x{6,})(?![a-z0-9])")  # Where a starter's name asks for a student number.
EVERY = "**/"
"""Starts a name that stands for all the files that fit it."""
_T = TypeVar("_T")


class FileMissing(Exception):
    """No file can be the one asked for."""


class FileAmbiguous(Exception):
    """The file asked for may be there, but a person must find or open it."""


class _Likeness(enum.IntEnum):
    """How like the wanted name a file's name is, the closest first."""

    SAME = 0
    RESPELT = 1
    LONGER = 2
    SUFFIX_ONLY = 3


class _Rank(NamedTuple):
    """How likely a file is to be the wanted one. The lowest is the most likely."""

    unrelated: bool
    set_aside: bool
    """It lies in a folder such as `old`, or still has the starter's name."""
    likeness: _Likeness
    other_folders: int
    """How many of the folders in the wanted name it does not lie in."""


@dataclass(frozen=True)
class Submission:
    """All that one student handed in, as bytes by path."""

    student: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    refusal: str = ""
    """Why it could not be read. Then it has no files."""
    given: frozenset[str] = frozenset()
    """Names of the course's own files, which students hand back and which are never their work."""
    links: tuple[str, ...] = ()
    """The paths of links and special files, which were not read."""
    _remembered: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def code_files(self) -> list[str]:
        """The paths of programs and notebooks, in any language."""
        return [path for path in sorted(self.files) if PurePosixPath(path.lower()).suffix in _CODE]

    def locate(self, wanted: str) -> str:
        """Return the path of the file that the student means as `wanted`, or raise `FileMissing` or `FileAmbiguous`.

        `wanted` may hold a `*`, and choices parted by `|`.
        """
        return self.remembered(("path", wanted), lambda: self._locate(wanted))

    def remembered(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """Work something out from the files once. It is freed with the submission."""
        if key not in self._remembered:
            try:
                self._remembered[key] = make()
            except (FileMissing, FileAmbiguous) as error:
                self._remembered[key] = error
        known = self._remembered[key]
        if isinstance(known, Exception):
            raise known.with_traceback(None)
        return cast(_T, known)

    def candidates(self, wanted: str) -> list[str]:
        """List the files that are most likely to be `wanted`."""
        ranks = self._ranks(wanted, self.files)
        top = min(ranks.values(), default=None)
        return sorted((path for path, rank in ranks.items() if rank == top), key=lambda path: (len(path), path))

    def _locate(self, wanted: str) -> str:
        best, name = self.candidates(wanted), _spoken(wanted)
        self._refuse_links(wanted)
        if not best:
            self._refuse_other_forms(wanted)
            held = ", ".join(sorted(self.files)[:8])
            if len(self.files) > 8:
                held += ", …"
            raise FileMissing(f"No {name} was handed in. " + (f"The files are: {held}." if held else "No file was."))
        if len({self.files[path] for path in best}) > 1 and not wanted.startswith(EVERY):
            names = " and ".join(f"`{path}`" for path in best[:6])
            raise FileAmbiguous(f"{names} differ and are equally likely to be {name}. A person must choose.")
        return best[0]

    def choices(self, wanted: Iterable[str]) -> Iterator[str]:
        """Say which file was graded, wherever that is not plain."""
        names = [name for name in wanted if not name.startswith(EVERY)]
        for name in names:
            with contextlib.suppress(FileMissing, FileAmbiguous):
                path = self.locate(name)
                ranks = self._ranks(name, self.files)
                others = [
                    other
                    for other, rank in ranks.items()
                    if other not in (path, *names)
                    and not rank.unrelated
                    and rank.other_folders <= ranks[path].other_folders
                ]
                if others or not any(map(PurePosixPath(path).match, name.split("|"))):
                    yield f"`{path}` was graded as {_spoken(name)}" + (f", and not `{others[0]}`." if others else ".")

    def beside(self, path: str) -> dict[str, bytes]:
        """Return the files in and below the folder that holds `path`, named from there."""
        folder = path[: path.rfind("/") + 1]
        return {name.removeprefix(folder): data for name, data in self.files.items() if name.startswith(folder)}

    def _refuse_links(self, wanted: str) -> None:
        """Raise `FileAmbiguous` if a link is more likely to be `wanted` than any file is."""
        links = self._ranks(wanted, self.links)
        if links and all(min(links.values()) < rank for rank in self._ranks(wanted, self.files).values()):
            link = min(links, key=links.__getitem__)
            raise FileAmbiguous(f"`{link}` is a link or a special file, which is not opened. A person will look.")

    def _refuse_other_forms(self, wanted: str) -> None:
        """Raise `FileAmbiguous` if the work may be there in another format or language."""
        for goal, path in itertools.product(map(PurePosixPath, wanted.lower().split("|")), sorted(self.files)):
            found, stem = PurePosixPath(path.lower()), _letters(goal.stem)
            other_form = found.suffix in _OTHER_FORMS.get(goal.suffix, ()) and stem in _letters(found.stem)
            other_language = found.suffix != goal.suffix and {found.suffix, goal.suffix} <= _CODE
            if other_language or (other_form and not found.stem.startswith("readme")):
                message = f"No {_spoken(wanted)} was handed in, but `{path}` may hold the work. A person will look."
                raise FileAmbiguous(message)

    def _ranks(self, wanted: str, paths: Iterable[str]) -> dict[str, _Rank]:
        """Rank each of the paths that could be `wanted`."""
        choices = wanted.removeprefix(EVERY).split("|")
        ranks = {}
        for path in paths:
            if fitting := list(filter(None, (self._rank(path, choice) for choice in choices))):
                ranks[path] = min(fitting)
        return ranks

    def _rank(self, path: str, wanted: str) -> _Rank | None:
        """Rank one file against one name. None means that it cannot be meant."""
        found, goal = PurePosixPath(path.lower()), PurePosixPath(wanted.lower())
        name = found.name.strip()
        if goal.suffix != ".txt":
            name = name.removesuffix(".txt")  # Notepad and mail programs add it.
        if not name.endswith(goal.suffix):
            return None
        stem = _COPY_MARK.sub("", name.removesuffix(goal.suffix).removesuffix(goal.suffix))
        if name == goal.name or ("*" in wanted and found.match(goal.name)):
            likeness = _Likeness.SAME
        elif _letters(stem) == _letters(goal.stem):
            likeness = _Likeness.RESPELT
        elif stem + goal.suffix in {given.lower() for given in self.given}:
            return None
        elif _letters(goal.stem) in _letters(stem):
            likeness = _Likeness.LONGER
        else:
            likeness = _Likeness.SUFFIX_ONLY
        set_aside = bool(_SET_ASIDE.search(str(found.parent)) or _UNNAMED.search(stem))
        folders = zip(reversed(found.parent.parts), reversed(goal.parent.parts), strict=False)
        return _Rank(
            unrelated=likeness is _Likeness.SUFFIX_ONLY,
            set_aside=set_aside,
            likeness=likeness,
            other_folders=len(goal.parent.parts) - sum(own == asked for own, asked in folders),
        )


def _spoken(wanted: str) -> str:
    """Write a wanted name, with its choices, for a message."""
    return " or ".join(f"`{each}`" for each in wanted.removeprefix(EVERY).split("|"))


def _letters(stem: str) -> str:
    return re.sub(r"[\W_]", "", stem)
