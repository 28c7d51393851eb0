"""Find the students in a folder, and read what each handed in."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from .archives import ARCHIVE, MAX_DEPTH, Member, Refused, Unpacker, is_litter, printable
from .submission import Submission

# The name that it takes in the submission ("" for the top folder), and a file, a folder or members of a download.
Part = tuple[str, Path | Iterable[Member]]


def students_in(folder: Path) -> dict[str, Path]:
    """Give each subfolder or file a student's id. Two that would share one keep their whole names."""
    paths = sorted(path for path in folder.iterdir() if not is_litter(path.name))
    names = {path: printable(path.name if path.is_dir() else _stem(path.name)) for path in paths}
    taken = Counter(name.casefold() for name in names.values())
    students: dict[str, Path] = {}
    used: set[str] = set()
    for path, name in names.items():
        if taken[name.casefold()] > 1:
            name = printable(path.name)
        # The name becomes a file's name, perhaps on a disk that ignores case.
        if name.casefold() in used or len(name.encode()) > 200:
            name = set_apart(name, path.name)
        used.add(name.casefold())
        students[name] = path
    return students


def set_apart(name: str, by: str) -> str:
    """Make a short name that is the same each time, and differs for each `by`."""
    return f"{name[:48]}~{hashlib.sha256(os.fsencode(by)).hexdigest()[:8]}"


def _stem(name: str) -> str:
    return ARCHIVE.sub("", name) if ARCHIVE.search(name) else Path(name).stem


def read_submission(student: str, path: Path, given: frozenset[str] = frozenset()) -> Submission:
    """Read the work in a folder, an archive or a single file. `given` names the course's own files."""
    return gather(student, [("" if path.is_dir() else path.name, path)], given)


def gather(student: str, parts: Iterable[Part], given: frozenset[str] = frozenset()) -> Submission:
    """Read one submission from parts that lie apart, all within one set of limits."""
    unpacker = Unpacker()
    skipped: list[str] = []
    try:
        for name, source in parts:
            _read_part(printable(name), source, unpacker, skipped)
        if unpacker.unopened and not unpacker.files:
            raise Refused(f"`{unpacker.unopened[0]}` is not a zip or tar archive.")
        folders = {str(folder) for name in unpacker.files for folder in PurePosixPath(name).parents}
        if clashes := folders & unpacker.files.keys():
            raise Refused(f"`{min(clashes)}` is both a file and a folder.")
    except Refused as refusal:
        return Submission(student, refusal=f"The submission was not opened. {refusal}")
    notes = [f"`{name}` is a link or a special file, and was left out." for name in skipped[:5]]
    notes += [f"`{name}` is not a zip or tar archive, and was left out." for name in unpacker.unopened[:5]]
    return Submission(student, unpacker.files, tuple(notes), given=given, links=tuple(skipped))


def _read_part(name: str, source: Path | Iterable[Member], unpacker: Unpacker, skipped: list[str]) -> None:
    if not isinstance(source, Path):
        unpacker.take("the download", source, [name] if name else [])
    elif source.is_symlink() or not (source.is_dir() or source.is_file()):
        raise Refused(f"`{printable(source.name)}` is a link or a special file.")
    elif source.is_dir():
        _read_folder(source, f"{name}/" if name else "", unpacker, skipped)
    else:
        _read_file(source, name, unpacker)


def _read_folder(folder: Path, prefix: str, unpacker: Unpacker, skipped: list[str]) -> None:
    if prefix.count("/") > MAX_DEPTH:
        raise Refused(f"It has folders more than {MAX_DEPTH} deep.")
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = prefix + printable(entry.name)
        if is_litter(entry.name):
            continue
        if entry.is_file(follow_symlinks=False):
            _read_file(Path(entry), name, unpacker)
            continue
        unpacker.count()
        if not entry.is_dir(follow_symlinks=False):
            skipped.append(name)
        elif not Path(entry, "pyvenv.cfg").exists():  # A virtual environment, under any name, is not work.
            _read_folder(Path(entry), f"{name}/", unpacker, skipped)


def _read_file(path: Path, name: str, unpacker: Unpacker) -> None:
    unpacker.count(path.stat().st_size)
    unpacker.add(name, path.read_bytes())
