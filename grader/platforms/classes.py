"""Recognise what the instructor downloaded, and find the students in it."""

import contextlib
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.intake import printable, set_apart, students_in
from grader.refusal import Refusal

from .attempts import Wanted, choose_attempt
from .downloads import Attempt, DownloadItem, OnDisk, SortedDownload, open_download
from .people import Class, Person, Student
from .platform import Platform
from .rosters import with_roster
from .supported import PLATFORMS, platform_named
from .wording import counted, one_of, some

MAX_STUDENTS = 20_000
_LAYOUT = "SUBMISSIONS is a platform's download, or a folder with one subfolder, archive or file for each student."
_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.I)


@contextlib.contextmanager
def read_class(
    path: Path,
    roster: Path | None = None,
    ignore: Iterable[Path] = (),
    known: Mapping[str, Person] | None = None,
    wanted: Wanted | None = None,
) -> Iterator[Class]:
    """Find the students in a download or a folder. Their files can be read until the block ends.

    `ignore` are the instructor's own files. Those in `known` were graded before, and keep their ids under a new name.
    """
    own_files = [each.resolve() for each in (*ignore, roster) if each]
    ours = {folder for each in own_files for folder in (each, *each.parents)}
    with contextlib.ExitStack() as stack:
        if recognised := _recognise(stack.enter_context(open_download(path)), ours, stack):
            found = _class_of(*recognised, known or {}, wanted or Wanted())
        elif path.is_dir():
            found = _class_in_folder(path, ours, known or {})
        else:
            platforms = one_of(sorted(platform.title for platform in PLATFORMS if platform.has_download))
            raise Refusal(
                f"{path} is not a download from {platforms}: its names fit none of them. "
                "If it holds one folder or file for each student, unpack it and give the folder."
            )
        if len(found.students) > MAX_STUDENTS:
            raise Refusal(f"{path} has more than {MAX_STUDENTS:,} students. Grade the class in parts.")
        yield with_roster(found, roster) if roster else found


def _is_ours(path: Path, ours: set[Path]) -> bool:
    """Whether it is, or holds, one of the instructor's own files. A link to one is not."""
    return path.absolute().parent.resolve() / path.name in ours


def _recognise(
    top: DownloadItem, ours: set[Path], stack: contextlib.ExitStack, depth: int = 0
) -> tuple[Platform, SortedDownload] | None:
    """Find the platform whose names the items in `top` have."""
    items = [item for item in top.inside() if not (isinstance(item, OnDisk) and _is_ours(item.path, ours))]
    for platform in PLATFORMS:
        download = platform.sort_download(items)
        if platform.is_own_download(download, items, depth):
            return platform, download
    # Unpacking adds a folder around the download, and a zip may lie alone in a folder made for it.
    if len(items) != 1 or depth > 1:
        return None
    only = items[0]
    if isinstance(only, OnDisk):
        if only.path.is_symlink():
            return None
        if only.path.is_file() and zipfile.is_zipfile(only.path):
            with contextlib.suppress(Refusal):
                only = stack.enter_context(open_download(only.path))
    return _recognise(only, ours, stack, depth + 1) if only.is_folder else None


def _class_in_folder(folder: Path, ours: set[Path], known: Mapping[str, Person]) -> Class:
    """Read a folder in which each subfolder or file is one student."""
    paths = {id: path for id, path in students_in(folder).items() if not _is_ours(path, ours)}
    if not paths:
        raise Refusal(f"{folder} is empty. {_LAYOUT}")
    return next(filter(None, (platform.read_folders(paths, known) for platform in PLATFORMS)))


def _class_of(platform: Platform, download: SortedDownload, known: Mapping[str, Person], wanted: Wanted) -> Class:
    """Make one student of each person's attempts."""
    by_owner = defaultdict(list)
    for attempt in download.attempts:
        by_owner[attempt.owner].append(attempt)
    ids = _ids([attempts[-1] for attempts in by_owner.values()], known)
    students, set_aside, with_ungraded_files = {}, [], []
    for owner, own_attempts in by_owner.items():
        id, attempts = ids[owner], choose_attempt(own_attempts, wanted)
        students[id] = Student(id, attempts.graded.person, attempts.graded.handed_in, reader=attempts.read)
        others = attempts.set_aside(id)
        set_aside += [other.message for other in others]
        if any(other.has_ungraded_files for other in others):
            with_ungraded_files.append(id)
    notes = [f"This is a download from {platform.title}, with {counted(len(students), 'student')}."]
    if with_ungraded_files:
        notes.append(f"Files that only another attempt has are not graded for: {some(with_ungraded_files)}.")
    why = f"its name does not tell whose it is in a download from {platform.title}"
    return Class(
        platform.name,
        dict(sorted(students.items())),
        unplaced=tuple(f"{item.name}{'/' if item.is_folder else ''}: {why}" for item in download.unplaced),
        set_aside=tuple(set_aside),
        notes=(*notes, *download.notes),
    )


def _ids(attempts: Sequence[Attempt], known: Mapping[str, Person]) -> dict[str, str]:
    """Give each attempt's owner an id that is a file's name on any disk, also on one that ignores case."""
    keys = Counter(attempt.person.key for attempt in attempts)
    earlier = {
        (person.platform, person.key): id
        for id, person in known.items()
        if person.key and keys[person.key] == 1
        if not (person.group and platform_named(person.platform).groups_have_keys)
    }
    ids = {}
    for attempt in attempts:
        id = re.sub(r'[<>:"/\\|?*]', "_", printable(attempt.id)).strip(". ")
        if not id or len(id.encode()) > 180 or _RESERVED_ON_WINDOWS.match(id):
            id = set_apart(id[:40].replace(".", "_"), attempt.owner)
        ids[attempt.owner] = earlier.get((attempt.person.platform, attempt.person.key), id)
    taken = Counter(id.casefold() for id in ids.values())
    return {owner: set_apart(id, owner) if taken[id.casefold()] > 1 else id for owner, id in ids.items()}
