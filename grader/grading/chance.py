"""Tell cheaply whether the reference could give other answers on another run. Runs are seeded, which hides that."""

import ast
from collections.abc import Callable, Iterator

from grader.execution import Run
from grader.observation import Observation
from grader.rubric import Assignment
from grader.source.files import Source, sources
from grader.source.names import uses

_CLOCKS = (
    *(f"time.{name}" for name in ("time", "time_ns", "ctime", "asctime", "gmtime", "localtime", "strftime")),
    *(f"{kind}.{name}" for kind in ("datetime.datetime", "pandas.Timestamp") for name in ("now", "utcnow", "today")),
    "datetime.date.today",
)
# What draws on the system's own randomness or its timers, which no seed reaches.
_UNSEEDABLE = ("os.urandom", "random.SystemRandom", "secrets", "time.monotonic", "time.perf_counter", "uuid")


def may_depend_on_chance(assignment: Assignment, reference: Callable[[Run], Observation]) -> bool:
    """Say whether the reference draws random numbers that it has not seeded, makes a set or reads the clock."""
    if any(reference(run).used_random for run in assignment.runs):
        return True
    for source in _sources(assignment):
        if source.tree is None:  # Another language, whose runs do not say whether they drew random numbers.
            if b"rand" in assignment.solution.files[source.path]:
                return True
        elif any(map(_depends_on_hashes, ast.walk(source.tree))):
            return True
    return bool(_uses_of(assignment, (*_CLOCKS, *_UNSEEDABLE)))


def clock_readings(assignment: Assignment) -> list[str]:
    """List where the reference reads the clock."""
    return _uses_of(assignment, _CLOCKS)


def _uses_of(assignment: Assignment, names: tuple[str, ...]) -> list[str]:
    found = set()
    for source in _sources(assignment):
        if source.tree is None:
            continue
        for used, line in uses(source.tree, names):
            if any(f"{used}.".startswith(f"{name}.") for name in names):
                place = source.place(line)
                found.add(f"`{used}` at line {place.line} of {place.file}")
    return sorted(found)


def _depends_on_hashes(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in ("set", "frozenset", "hash")
    if isinstance(node, ast.BinOp):  # The keys of two dicts combine to a set.
        return any(getattr(getattr(side, "func", None), "attr", "") == "keys" for side in (node.left, node.right))
    return isinstance(node, ast.Set | ast.SetComp)


def _sources(assignment: Assignment) -> Iterator[Source]:
    for entry in dict.fromkeys(run.entry for run in assignment.runs):
        if not entry.endswith(".pdf"):
            yield from sources(assignment.solution, entry)
