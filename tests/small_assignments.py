"""Describe a small assignment with its students and the verdict that each should get, and grade it once."""

import re
import textwrap
from dataclasses import dataclass, field

from classroom import course, edited, grade, write


@dataclass
class Work:
    """The solution with some edits, and each question that should then not pass, as in "Q1=fail Q2=review"."""

    edits: tuple
    verdicts: str = ""
    says: str = ""


def right(*edits):
    return Work(edits)


def gets(verdicts, *edits, says=""):
    return Work(edits, verdicts, says)


@dataclass
class Small:
    """An assignment. Its students' edits apply to the solution's first file, or to the file that they name first."""

    name: str
    rubric: str
    solution: dict
    students: dict
    private: str = ""
    starter: dict = field(default_factory=dict)
    always: str = ""
    """The verdicts that even the solution gets, such as for a written answer."""

    def files_of(self, work):
        files = {name: textwrap.dedent(text) for name, text in self.solution.items()}
        for *named, old, new in work.edits:
            name = named[0] if named else next(iter(files))
            files[name] = edited(files[name], (old, new))
        return files

    def grade(self, folder):
        modules = {"private": self.private} if self.private else {}
        assignment = course(folder, self.rubric, self.solution, name=self.name, **modules)
        write(folder / "student_template" / self.name, {k: textwrap.dedent(v) for k, v in self.starter.items()})
        students = {name: self.files_of(work) for name, work in self.students.items()}
        return grade(folder, students, assignment=assignment)

    def assert_verdicts(self, graded, student):
        assert graded.done.returncode != 2, graded.done.stderr
        work = self.students[student]
        wanted = dict(pair.split("=") for pair in f"{self.always} {work.verdicts}".split())
        got = {id: status for id, status in graded.statuses(student).items() if status != "pass"}
        assert got == wanted, graded.said(student)
        assert re.search(work.says, graded.said(student)), graded.said(student)
