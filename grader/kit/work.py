"""Tell a student's work from the rest of their kit's folder."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.intake import FileAmbiguous, FileMissing, Submission, is_litter, read_submission
from grader.intake.archives import ARCHIVE, Refused, Unpacker, printable
from grader.intake.submission import EVERY
from grader.refusal import Refusal

from .manifest import PAGE, README, digest
from .released import Kit

_STUDENT = "you"


def paths_in(folder: Path) -> Iterator[Path]:
    """Yield the files below a folder, without litter and virtual environments."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not (is_litter(name) or _is_environment(Path(parent, name))))
        yield from (path for name in sorted(files) if not is_litter(name) and (path := Path(parent, name)).is_file())


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def own_files(kit: Kit, path: Path) -> dict[str, Path]:
    """Return the files that `read_work` reads. An archive in the kit is data, or an earlier state of the work."""
    if not _means_the_kit(kit, path):
        return {str(each): each for each in (paths_in(path) if path.is_dir() else [path])}
    not_theirs = {*kit.manifest.files, PAGE} - {*kit.manifest.starter}
    # A task may ask for a README, and a student who rewrites ours has made it theirs.
    if (readme := kit.root / README).is_file() and digest(readme.read_bytes()) != kit.manifest.files[README]:
        not_theirs.remove(README)
    named = {printable(each.relative_to(kit.root).as_posix()): each for each in paths_in(kit.root)}
    return {name: each for name, each in named.items() if name not in not_theirs and not ARCHIVE.search(name)}


def read_work(kit: Kit, path: Path) -> Submission:
    """Read a student's work.

    `path` is the kit, one of the student's files in it, or any folder, file or archive that `grade` would take.
    """
    given = frozenset(kit.inputs)
    if not _means_the_kit(kit, path):
        if (work := read_submission(_STUDENT, path.resolve(), given)).refusal:
            raise Refusal(work.refusal)
        return work
    unpacker = Unpacker()
    try:
        for name, each in own_files(kit, path).items():
            unpacker.count(each.stat().st_size)
            unpacker.add(name, each.read_bytes())
    except Refused as refusal:
        raise Refusal(f"{kit.root} cannot be checked. {refusal} Move what is not your work out of it.") from refusal
    work = Submission(_STUDENT, unpacker.files, given=given)
    for wanted in kit.manifest.hand_in:
        if wanted.startswith(EVERY):
            continue
        if path.is_file():
            work = _choosing(work, path.name, wanted)
        work = _without_starter(kit, work, wanted)
    return work


def _means_the_kit(kit: Kit, path: Path) -> bool:
    path = path.resolve()
    return path == kit.root or (path.parent == kit.root and path.is_file() and not ARCHIVE.search(path.name))


def _located(work: Submission, wanted: str, *names: str) -> str | None:
    """Say which of these files would be graded, were there no others."""
    with contextlib.suppress(FileMissing, FileAmbiguous):
        return dataclasses.replace(work, files={name: work.files[name] for name in names}).locate(wanted)
    return None


def _without(work: Submission, names: list[str]) -> Submission:
    return dataclasses.replace(work, files={name: data for name, data in work.files.items() if name not in names})


def _choosing(work: Submission, chosen: str, wanted: str) -> Submission:
    """Drop the rivals of the file that the student named, unless it is a module which one of them imports."""
    if chosen not in work.files or not _located(work, wanted, chosen):
        return work
    rivals = [name for name in work.files if _located(work, wanted, name)]
    if not chosen.endswith(".ipynb") and any(Path(chosen).stem.encode() in work.files[name] for name in rivals):
        return work
    return _without(work, [name for name in rivals if _located(work, wanted, name, chosen) != chosen])


def _without_starter(kit: Kit, work: Submission, wanted: str) -> Submission:
    """Drop an untouched starter, which stays behind when a student renames it or picks one of two languages."""
    fitting = [name for name in work.files if fits_entry(name, wanted)]
    untouched = [name for name in fitting if kit.is_untouched(name, work.files[name])]
    if untouched == fitting:  # Nothing is begun. Python needs nothing more to be installed.
        untouched = sorted(untouched, key=lambda name: not name.endswith(".py"))[1:]
    return _without(work, untouched)


def fits_entry(name: str, wanted: str) -> bool:
    return any(map(PurePosixPath(name.lower()).match, wanted.removeprefix(EVERY).lower().split("|")))
