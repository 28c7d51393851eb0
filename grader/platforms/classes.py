"""Recognise what the instructor downloaded, and find the students in it."""

import contextlib
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from grader.intake import Submission, printable, read_submission, set_apart, students_in
from grader.refusal import Refusal

from . import blackboard, brightspace, canvas, gradescope, moodle, repositories
from .attempts import Wanted, choose
from .downloads import Attempt, Item, OnDisk, Sorted, open_download
from .people import Class, HandIn, Person, Student, some
from .rosters import with_roster

MAX_STUDENTS = 20_000
# Canvas comes last: other platforms' names may fit its pattern by chance.
_SORTERS = {
    "gradescope": gradescope.sort,
    "moodle": moodle.sort,
    "brightspace": brightspace.sort,
    "blackboard": blackboard.sort,
    "canvas": canvas.sort,
}
_PAPERS = (".csv", ".xls", ".xlsx", ".txt", ".md", ".html", ".pdf", ".docx")
_LAYOUT = "SUBMISSIONS is a platform's download, or a folder with one subfolder, archive or file for each student."


@contextlib.contextmanager
def read_class(
    path: Path,
    roster: Path | None = None,
    ignore: Iterable[Path] = (),
    known: Mapping[str, Person] | None = None,
    wanted: Wanted | None = None,
) -> Iterator[Class]:
    """`ignore` are the instructor's own files. Those in `known` keep their ids, even under a new name."""
    own = [each.resolve() for each in (*ignore, *filter(None, [roster]))]
    ours = {folder for each in own for folder in (each, *each.parents)}
    with contextlib.ExitStack() as stack:
        if recognised := _recognise(stack.enter_context(open_download(path)), ours, stack):
            found = _class_of(*recognised, known or {}, wanted or Wanted())
        elif path.is_dir():
            found = _plain(path, ours)
        else:
            raise Refusal(
                f"{path} is not a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope: its names fit "
                "none of them. If it holds one folder or file for each student, unpack it and give the folder."
            )
        if len(found.students) > MAX_STUDENTS:
            raise Refusal(f"{path} has more than {MAX_STUDENTS:,} students. Grade the class in parts.")
        yield with_roster(found, roster) if roster else found


def _is_ours(path: Path, ours: set[Path]) -> bool:
    return path.absolute().parent.resolve() / path.name in ours


def _recognise(top: Item, ours: set[Path], stack: contextlib.ExitStack, depth: int = 0) -> tuple[str, Sorted] | None:
    items = [item for item in top.inside() if not (isinstance(item, OnDisk) and _is_ours(item.path, ours))]
    for platform, sort in _SORTERS.items():
        download = sort(items)
        others = [item for item in download.unplaced if item.is_folder or not item.name.lower().endswith(_PAPERS)]
        placed = len(items) - len(download.unplaced)
        # Below the top, one file with two numbers in its name is more likely one student's work.
        enough = len(download.attempts) > (depth > 0 and platform == "canvas")
        if enough and (placed > len(others) or platform == "gradescope"):
            return platform, download
    if len(items) != 1 or depth > 1 or (isinstance(only := items[0], OnDisk) and only.path.is_symlink()):
        return None
    # Unpacking adds a folder around the download, and a zip may lie alone in a folder made for it.
    if isinstance(only, OnDisk) and only.path.is_file() and zipfile.is_zipfile(only.path):
        with contextlib.suppress(Refusal):
            only = stack.enter_context(open_download(only.path))
    return _recognise(only, ours, stack, depth + 1) if only.is_folder else None


def _plain(folder: Path, ours: set[Path]) -> Class:
    paths = {id: path for id, path in students_in(folder).items() if not _is_ours(path, ours)}
    if not paths:
        raise Refusal(f"{folder} is empty. {_LAYOUT}")
    cloned = repositories.are_repositories(paths)
    unplaced = [id for id, path in paths.items() if cloned and path.is_file() and path.suffix.lower() in _PAPERS]
    strays = tuple(f"{printable(paths.pop(id).name)}: it is not a repository" for id in unplaced)
    owners = repositories.owners(paths) if cloned else {id: (Person("folder", id), HandIn()) for id in paths}
    students = {id: Student(id, *owners[id], partial(_read_path, path)) for id, path in paths.items()}
    return Class("repositories", students, strays, notes=(repositories.NOTE,)) if cloned else Class("folder", students)


def _read_path(path: Path, id: str, given: frozenset[str]) -> Submission:
    return read_submission(id, path, given)


def _class_of(platform: str, download: Sorted, known: Mapping[str, Person], wanted: Wanted) -> Class:
    by_owner = defaultdict(list)
    for attempt in download.attempts:
        by_owner[attempt.owner].append(attempt)
    ids = _ids([attempts[-1] for attempts in by_owner.values()], known)
    students, set_aside, partial_attempts = {}, [], []
    for owner, attempts in by_owner.items():
        id = ids[owner]
        choice = choose(attempts, wanted)
        fates = choice.set_aside(id)
        set_aside += [said for said, _ in fates]
        partial_attempts += [id] * any(has_more for _, has_more in fates)
        students[id] = Student(id, choice.last.person, choice.last.handed_in, choice.read)
    why = f"its name does not tell whose it is in a download from {platform.title()}"
    unplaced = tuple(f"{item.name}{'/' * item.is_folder}: {why}" for item in download.unplaced)
    notes = [f"This is a download from {platform.title()}, with {len(students):,} student{'s' * (len(students) > 1)}."]
    if partial_attempts:
        notes.append(f"Files that only another attempt has are not graded for: {some(partial_attempts)}.")
    return Class(platform, dict(sorted(students.items())), unplaced, tuple(set_aside), notes=(*notes, *download.notes))


def _ids(attempts: Sequence[Attempt], known: Mapping[str, Person]) -> dict[str, str]:
    """Each is a file's name on any disk, also one that ignores case."""
    keys = Counter(attempt.person.key for attempt in attempts)
    # A member's number on Moodle may also be some group's.
    alone = {id: person for id, person in known.items() if person.key and not person.group}
    earlier = {(person.platform, person.key): id for id, person in alone.items() if keys[person.key] == 1}
    ids = {}
    for attempt in attempts:
        id = re.sub(r'[<>:"/\\|?*]', "_", printable(attempt.id)).strip(". ")
        if not id or len(id.encode()) > 180 or re.match(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", id, re.I):
            id = set_apart(id[:40].replace(".", "_"), attempt.owner)
        ids[attempt.owner] = earlier.get((attempt.person.platform, attempt.person.key), id)
    taken = Counter(id.casefold() for id in ids.values())
    return {owner: set_apart(id, owner) if taken[id.casefold()] > 1 else id for owner, id in ids.items()}
