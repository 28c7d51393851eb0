"""Put a few students' new work into a class that has been graded, for `grader grade --only`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.refusal import Refusal

from .matching import Directory
from .people import Class, Person, Student
from .rosters import with_roster
from .wording import some, some_quoted


def with_resubmissions(
    earlier: Class, found: Class, names: Sequence[str], roster: Path | None
) -> tuple[Class, dict[str, Student]]:
    """Return the `earlier` class with the work that the named students have in `found`, and those students.

    The other members of a group come with the one who is named.

    `found` may hold the whole class again, or these alone. The roster is matched against everyone, so that one
    student does not take the row of a namesake who is not in `found`.
    """
    new = dict(found.students)
    if found.platform != earlier.platform:
        new = {id: _as_known(student, earlier) for id, student in new.items()}
    everyone = Class(earlier.platform, {**earlier.students, **new}, absent=earlier.absent)
    if roster:
        everyone = with_roster(everyone, roster)
    with_files = {id: student for id, student in everyone.students.items() if student.has_files}
    named = [_named(name, with_files) for name in names]
    chosen = {id: each for id, each in with_files.items() if any(_share_work(each, one, found) for one in named)}
    prefixes = tuple(f"{id}: " for id in chosen)
    whole = replace(
        earlier,
        students=dict(sorted({**earlier.students, **chosen}.items())),
        set_aside=(
            *(message for message in earlier.set_aside if not message.startswith(prefixes)),
            *(message for message in found.set_aside if message.startswith(prefixes)),
        ),
        absent=everyone.absent,
        notes=(f"The last run graded only {some(list(chosen))}, and left the others as they were.", *everyone.notes),
    )
    if left_out := [id for id in with_files if id not in whole.students]:
        whole = replace(whole, notes=(*whole.notes, f"In the download, but never graded: {some(left_out)}."))
    return whole, chosen


def _as_known(student: Student, earlier: Class) -> Student:
    """Give work that did not come through the class's platform, as by email, the person that the platform knows."""
    if student.id in earlier.students:
        return replace(student, person=earlier.students[student.id].person)
    if same := _look_up(student.person, student.id, earlier.students):
        raise Refusal(
            f"`{student.id}` seems to be {some(same)}, who is in the class already. "
            f"Put the work in a folder named `{same[0]}`."
        )
    return student


def _named(name: str, students: Mapping[str, Student]) -> Student:
    """Find the student whom `--only` names by id, username, email, number or name."""
    ids = [name] if name in students else _look_up(Person(name=name), name, students)
    if len(ids) > 1:
        raise Refusal(f"--only `{name}` could be any of {some_quoted(ids)}. Give one of those.")
    if not ids:
        raise Refusal(f"--only `{name}` is not among these submissions, which are of {some_quoted(students, 8)}.")
    return students[ids[0]]


def _share_work(one: Student, other: Student, found: Class) -> bool:
    """Whether two students have one submission. A team that only the roster knows of has handed in apart."""
    if one.reader == other.reader:
        return True
    groups = [found.students[each.id].person.group if each.id in found.students else "" for each in (one, other)]
    return bool(groups[0]) and groups[0] == groups[1]


def _look_up(person: Person, handle: str, students: Mapping[str, Student]) -> list[str]:
    ids = list(students)
    directory = Directory((students[id].person, [id]) for id in ids)
    return [ids[place] for place in directory.look_up(person, handle).places]
