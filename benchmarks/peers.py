"""Grade the same submissions with this grader and with its peers, and print what each costs as a multiple of ours.

The sides take turns, in an order that reverses each time. It stops if a verdict differs, and exits 1 if a ratio of
wall times is below its target. `forks`, on COM4509, is no peer but the floor: the notebooks' cells alone.
"""

import argparse
import platform
import statistics
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import classes
from classes import Verdicts
from function_courses import write_course
from measuring import JOBS, Cost, Failed, grade, scratch
from peer_setups import Forks, Nbgrader, Otter, Pedal, PedalForFunctions, Peer, Pytest

from grader.rubric import load_assignment


@dataclass(frozen=True)
class Side:
    kind: type[Peer]
    assignment: str
    target: float | None
    subset: int | None = None
    """How many submissions it grades in a turn, if it is too slow for all."""


SIDES = {
    "pedal": Side(Pedal, "cs540_hw5", 3),
    "pytest": Side(Pytest, "cs540_hw5", 19, subset=24),
    "nbgrader": Side(Nbgrader, "csce623_hw3", 8, subset=20),
    "otter": Side(Otter, "csce623_hw3", 8, subset=14),
    "pedal-functions": Side(PedalForFunctions, "tasks", target=None),
    "forks": Side(Forks, "com4509_a1", 1 / 2.5),
}
CLASSES = {
    "cs540_hw5": (300, lambda _, *others: classes.scripts(*others)),
    "csce623_hw3": (100, classes.cross_validations),
    "tasks": (300, lambda _, *others: classes.plain_functions(*others)),
    "com4509_a1": (32, classes.ridge_regressions),
}


class Contest:
    """One class, and all who grade it."""

    def __init__(self, name: str, work: Path, options: argparse.Namespace) -> None:
        self._data = options.data.resolve() if options.data and name == "com4509_a1" else None
        course = classes.COURSE
        if name == "tasks":
            course = work
            write_course(course, classes.PLAIN_TASKS, ["written"])
        self.assignment = load_assignment(str(course / "reference" / name), self._data)
        size, write = CLASSES[name]
        self._folder = work / "class"
        self.expected: Verdicts = write(self.assignment, self._folder, options.students or size, options.seed)

    def ours(self) -> Cost:
        cost, out = grade(self.assignment.folder, self._folder, *(["--data", self._data] if self._data else []))
        classes.confirm(out, self.expected)
        return cost

    def theirs(self, peer: Peer, count: int, turn: int) -> Cost:
        """The cost of the whole class. From a subset it is worked out with the peer's start-up counted only once."""
        everyone, size = list(self.expected), len(self.expected)
        students = [everyone[(turn * count + number) % size] for number in range(count)]
        cost = self._checked(peer, students)
        if count == size:
            return cost
        few = self._checked(peer, students[:JOBS])

        def scaled(many: float, first: float) -> float:  # Noise in the short run can only help the peer.
            return many + min(many / count, max(0, many - first) / (count - JOBS)) * (size - count)

        return Cost(scaled(cost.cpu, few.cpu), scaled(cost.wall, few.wall), cost.memory)

    def _checked(self, peer: Peer, students: Sequence[str]) -> Cost:
        """We charge a mistake once, and a peer for all that follows from it: so the first question lost must agree."""
        folders = [self._folder / student for student in students]
        try:
            cost, verdicts = peer.grade(folders)
        except Failed as failure:  # Of two Jupyter kernels that start together, one now and then dies.
            print(f"{failure}\n{peer.title} gets another try, and only that one is timed.", file=sys.stderr)
            cost, verdicts = peer.grade(folders)
        order = [question.id for question in self.assignment.questions]
        for student in students:
            ours, theirs = self.expected[student], verdicts.get(student, {"no result"})
            if not ours <= theirs <= set(order) or _first(ours, order) != _first(theirs, order):
                raise Failed(f"{student} loses {sorted(ours)} with us, but {sorted(theirs)} with {peer.title}")
        return cost


def _first(lost: set[str], order: list[str]) -> str | None:
    return min(lost, key=order.index, default=None)


def compare(name: str, sides: list[Side], work: Path, options: argparse.Namespace) -> bool:
    contest = Contest(name, work, options)
    size = len(contest.expected)
    peers = {side: side.kind(contest.assignment, work / side.kind.__name__) for side in sides}
    counts = {side: min(size, max(2 * JOBS, options.subset or side.subset)) if side.subset else size for side in sides}
    costs: dict[Side | None, list[Cost]] = {side: [] for side in (None, *sides)}
    for turn in range(options.turns):
        for side in reversed(costs) if turn % 2 else costs:
            costs[side].append(contest.theirs(peers[side], counts[side], turn) if side else contest.ours())
    wrong = sum(map(bool, contest.expected.values()))
    print(f"\n{contest.assignment.title}: {size} distinct submissions, {wrong} with a mistake. The verdicts agree.")
    print(f"{'':22}{'CPU, s':>17}{'Wall, s':>17}{'Peak memory, MB':>17}   Wall ratio in each turn")
    ours = _mean(costs[None])
    print(f"{'grader':22}" + "".join(f"{amount:9.1f}{'':8}" for amount in ours))
    met, notes = True, []
    for side, peer in peers.items():
        theirs = _mean(costs[side])
        cells = "".join(
            f"{amount:9.1f} {amount / (base or 1):6.2f}×" for amount, base in zip(theirs, ours, strict=True)
        )
        turns = ", ".join(f"{a.wall / b.wall:.2f}" for a, b in zip(costs[side], costs[None], strict=True))
        outcome = ""
        if side.target:
            reached = theirs[1] / ours[1] >= side.target
            met &= reached
            outcome = f" (target {side.target:g}: {'met' if reached else 'MISSED'})"
        print(f"{peer.title:22}{cells}   {turns}{outcome}")
        subset = f" Its times are scaled from {counts[side]} submissions a turn." * (counts[side] < size)
        notes.append(textwrap.fill(f"{peer.title}. {peer.work}{subset}", 110, subsequent_indent="  "))
    print(*notes, sep="\n", flush=True)
    return met


def _mean(costs: list[Cost]) -> list[float]:
    return [statistics.mean(amounts) for amounts in zip(*((c.cpu, c.wall, c.memory) for c in costs), strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="+", choices=SIDES, default=[each for each in SIDES if each != "forks"])
    sizes = ", ".join(f"{size} for {name}" for name, (size, _) in CLASSES.items())
    parser.add_argument("--students", type=int, help=f"default: {sizes}")
    parser.add_argument("--subset", type=int, help="submissions a turn for pytest, nbgrader and otter")
    parser.add_argument("--turns", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1, help="another gives another class")
    parser.add_argument("--data", type=Path, help="a folder with the real data of COM4509")
    options = parser.parse_args()
    print(
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; {JOBS} cores for each side."
    )
    print("Ours is confined, writes its reports and starts from an empty cache. CPU and memory are of all processes.")
    met = []
    for name in CLASSES:
        if sides := [side for peer, side in SIDES.items() if peer in options.peers and side.assignment == name]:
            with scratch() as work:
                met.append(compare(name, sides, work, options))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
