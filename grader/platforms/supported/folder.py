"""A plain folder, with one subfolder, archive or file for each student."""

from collections.abc import Mapping
from pathlib import Path

from grader.intake import read_submission
from grader.platforms.people import Class, HandIn, Person, Student
from grader.platforms.platform import Platform


class PlainFolder(Platform):
    """Any folder that no other platform recognises."""

    name = "folder"
    title = "a folder"

    def read_folders(self, paths: Mapping[str, Path], known: Mapping[str, Person]) -> Class:
        students = {id: student_at(path, id, Person(self.name, id), HandIn()) for id, path in paths.items()}
        return Class(self.name, students)


def student_at(path: Path, id: str, person: Person, handed_in: HandIn) -> Student:
    """Make the student whose work is at this path."""
    return Student(id, person, handed_in, reader=lambda id, given: read_submission(id, path, given))
