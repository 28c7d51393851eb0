"""A class to mark by hand. Twelve students give one answer to `why`, and four each give their own."""

import functools
import shutil
from dataclasses import dataclass

from classroom import Graded, course, grader, write
from essays import RUBRIC, work

from grader.gradebook import Store

GROUP = [f"g{number:02}" for number in range(1, 13)]
OWN = {"priya": "Priya Patel", "jose": "José Núñez", "wang": "王伟", "wu": "Li Wu"}
NAMES = {id: f"Ada {letter}ee" for id, letter in zip(GROUP, "BCDFGHJKLMNZ", strict=True)} | OWN
SIGNED = "# By priya patel, in /Users/priyapatel/hw, with Jose Nunez, Li Wu and 王伟"


@dataclass
class Seminar(Graded):
    def hand_in(self, student, why):
        write(self.out.parent / "class" / student, work(why, more=SIGNED if student in OWN else ""))

    def grade(self):
        self.done = grader("grade", "demo", "class", "--out", self.out, "--roster", "roster.csv", cwd=self.out.parent)
        assert self.done.returncode == 0, self.done.stdout + self.done.stderr
        return self

    def decisions(self, question="why"):
        with Store.open(self.out) as store:
            return {student: hand.decision for student, hand in store.marks(question).items()}

    def points(self, question="why"):
        """Return the score of each student who has a hand mark."""
        with Store.open(self.out) as store:
            return {each: store.final_grade(each).result.question(question).score for each in store.marks(question)}


@functools.cache
def _graded(base):
    folder = base / "graded-seminar"
    write(course(folder, RUBRIC, {}) / "solution", work("The model answer."))
    rows = [f"{id},{name},{'L2' if id in OWN else 'L1'}\n" for id, name in NAMES.items()]
    write(folder, {"roster.csv": "folder,name,section\n" + "".join(rows)})
    seminar = Seminar(folder / "out", None)
    for student in NAMES:
        seminar.hand_in(student, f"Thought number {list(OWN).index(student)}." if student in OWN else "It adds.")
    return seminar.grade()


def seminar_in(folder, factory):
    """Return a copy, to change at will, of a class that is graded only once."""
    shutil.copytree(_graded(factory.getbasetemp()).out.parent, folder, dirs_exist_ok=True)
    return Seminar(folder / "out", None)
