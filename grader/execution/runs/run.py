"""What every kind of run has in common, and the questions that the rest of the engine may ask of one."""

import copy
import dataclasses
import hashlib
import weakref
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar, cast

from grader.execution.limits import EACH_CALL, Limits
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Observation

from .data import Data

if TYPE_CHECKING:
    from .context import RunContext


@dataclass(frozen=True, eq=False)
class Run:
    """One execution of a submission. Nothing of a hidden run is shown to the student.

    A kind of run is a subclass with a row in `kinds.py`. It gives its `command`, its `runtime` and how to `observe`
    it, and it annotates each attribute of its own, since those are what is written when it goes to a cluster.
    """

    entry: str
    name: str
    hidden: bool
    limits: Limits
    data: tuple[Data, ...]
    stdin: str
    watch: tuple[str, ...] = ()
    """Library functions whose calls are recorded."""
    exact_paths: bool = False
    """An input is found only where it lies, and not under a path of the student's own machine."""
    is_second_try: bool = False
    """It repeats a run that timed out, so no cache may answer it with that one."""
    generated: bool = False
    """Its inputs were generated. They are not in a student's kit, but they are no secret."""
    loops: dict[str, object] | None = None
    """What the sandbox is to record of loops, and which to shorten. See `following_loops`."""

    is_example: ClassVar[bool] = False
    """If it is public, students may see what the reference did on it. Of other runs, that would be the answers."""
    runs_code: ClassVar[bool] = True
    """False if it only reads a document."""
    has_cells: ClassVar[bool] = False
    """It goes cell by cell, and goes on after a cell that fails."""
    defines_functions: ClassVar[bool] = False
    """`Calls` can follow it in its process."""
    takes_every_file: ClassVar[bool] = False
    """It runs whatever programs were handed in, and not one that the handout names."""

    @property
    def command(self) -> str:
        """What a student would type to make the same run."""
        raise NotImplementedError

    @property
    def host(self) -> "Run":
        """The run in whose process this one must be made; for most, itself."""
        return self

    @property
    def provided_code(self) -> str:
        """The instructor's code that students may have pasted into their own."""
        return ""

    @property
    def called_function(self) -> str:
        """The name of the student's function that it calls. Empty if it makes no calls."""
        return ""

    @property
    def section_ids(self) -> Collection[str]:
        """The sections into which the rubric divides the work, if any."""
        return ()

    @property
    def all_data(self) -> tuple[Data, ...]:
        """Every file that the rubric gives it."""
        return self.data

    def inputs(self) -> tuple[object, ...]:
        """Return all that the rubric feeds it, in a form that is equal for equal inputs."""
        return self.command, self.stdin, [data.read() for data in self.all_data]

    def can_lead(self, other: "Run") -> bool:
        """Tell whether the other may follow it in one process, as a shortcut."""
        return False

    def time_limits(self) -> dict[str, float]:
        """Return its limits of time by their names, which its `Timing` uses too. The main one has the empty name."""
        return {"": self.limits.cpu}

    def with_time_limits(self, seconds: Mapping[str, float], second_try: bool = False) -> Self:
        """Return a copy with other limits of time."""
        return self._copy(**self._attributes_for(seconds), is_second_try=second_try)

    def following_loops(
        self,
        *,
        lengths: Collection[int],
        shorten: Mapping[str, Sequence[str]],
        epochs: Collection[str],
        others: Collection[str],
        seconds: float,
    ) -> Self:
        """Return a hidden copy that records the loops which move a vector of one of these lengths.

        The loops in `shorten` take a hundredth of their turns, and those in `epochs` two. `shorten` gives for each the
        names of the large arrays to record at every start. The run ends itself `seconds` after its first loop began,
        or soon after it meets a long loop that moves a vector and is not among the `others`.
        """
        loops = {
            "lengths": sorted(lengths),
            "shorten": {key: sorted(names) for key, names in shorten.items()},
            "epochs": sorted(epochs),
            "others": sorted(others),
            "seconds": seconds,
        }
        longer = self.with_time_limits({name: limit + seconds for name, limit in self.time_limits().items()})
        return longer._copy(hidden=True, name="shortened", loops=loops)

    def _attributes_for(self, seconds: Mapping[str, float]) -> dict[str, object]:
        """Return the values of its attributes that would make these its limits of time."""
        return {"limits": dataclasses.replace(self.limits, cpu=seconds[""])}

    def _copy(self, **changes: object) -> Self:
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def runtime(self, submission: Submission) -> Runtime:
        """Return what its process must have ready. Raises `FileMissing` or `FileAmbiguous`."""
        raise NotImplementedError

    def runtimes(self, submission: Submission) -> list[Runtime]:
        """Return the same for each of its processes."""
        return [self.runtime(submission)]

    def observe(self, context: "RunContext") -> dict["Run", Observation]:
        """Make this run and the context's others, and return what each did."""
        raise NotImplementedError


class Host(Run):
    """A run that defines functions, which `Calls` then call in the same process."""

    defines_functions: ClassVar[bool] = True

    call_seconds: float

    def time_limits(self) -> dict[str, float]:
        return super().time_limits() | {EACH_CALL: self.call_seconds}

    def _attributes_for(self, seconds: Mapping[str, float]) -> dict[str, object]:
        return super()._attributes_for(seconds) | {"call_seconds": seconds[EACH_CALL]}

    def on(self, *data: Data) -> Self:
        """Return a hidden run of the same work with some inputs replaced. Any check takes it in place of this one."""
        if not data or not all(isinstance(each, Data) for each in data):
            raise TypeError("`on` takes the files that change, as in Data('sales.csv', text)")
        name = f"{self.name}-{short_digest([(each.name, each.read()) for each in data])}"
        return made_once(self._copy(hidden=True, data=(*self.data, *data), name=name), origin=self)

    def check_has_variables(self) -> None:
        """Raise `ValueError` unless its variables can be read."""

    def check_takes_code(self) -> None:
        """Raise `ValueError` unless cases that are written as `Code` can use its functions."""


_Run = TypeVar("_Run", bound=Run)
_made: weakref.WeakValueDictionary[tuple[Run, str], Run] = weakref.WeakValueDictionary()


def made_once(run: _Run, origin: Run) -> _Run:
    """Return the first run of this name that was derived from `origin`, so that checks which ask alike share one."""
    return cast(_Run, _made.setdefault((origin, run.name), run))


def short_digest(inputs: object) -> str:
    """Return a few characters for a run's name, which tell its inputs from those of another."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:8]
