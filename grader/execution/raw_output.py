"""Read what a run left. The sandbox's record is untrusted: it is bounded, typed, and never code."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import msgspec
import numpy as np

from grader.observation import (
    UNTIMED,
    Begin,
    Call,
    Cell,
    Crash,
    Drift,
    Ending,
    Exited,
    Figure,
    Looped,
    Observation,
    Print,
    Redirected,
    Refused,
    Returned,
    Stop,
    Stored,
    Timing,
    Use,
    UsedRandom,
    Variable,
    Warned,
)

MAX_RECORD = 64 * 2**20
MAX_ARRAYS = 64 * 2**20
_MAX_EVENTS = 50_000
_SHORTEST_MEASURED = 0.05

_decoder = msgspec.json.Decoder(
    Begin
    | Call
    | Cell
    | Crash
    | Exited
    | Figure
    | Drift
    | Looped
    | Print
    | Redirected
    | Refused
    | Returned
    | Stop
    | Stored
    | Use
    | UsedRandom
    | Warned
)
_E = TypeVar("_E")


@dataclass(frozen=True)
class RawOutput:
    """A run's record and output, and what the grader saw of it from outside."""

    record: bytes
    stdout: str = ""
    stderr: str = ""
    arrays: bytes = b""
    status: int = 0
    stopped: Ending | None = None
    written: dict[str, bytes] = field(default_factory=dict)
    seconds: float = 0
    """The processor time of the whole process."""
    step_seconds: Mapping[str, float] = field(default_factory=dict)
    """The longest that a step of each name took."""

    @cached_property
    def _events(self) -> list[object]:
        """The events of the record. A damaged line is left out."""
        events = []
        for line in self.record.split(b"\n", _MAX_EVENTS)[:_MAX_EVENTS]:
            with contextlib.suppress(msgspec.DecodeError, ValueError, RecursionError):
                events.append(_decoder.decode(line))
        return events

    def only(self, kind: type[_E]) -> tuple[_E, ...]:
        """Return the events of one kind."""
        return _only(self._events, kind)

    def during(self, batch: int) -> Observation:
        """Return what one batch of calls did."""
        own: list[object] = []
        start = 0
        for index, event in enumerate(self._events):
            if isinstance(event, Returned) and event.batch == batch:
                own += self._events[start : index + 1]
            if isinstance(event, Begin | Returned):
                start = index + 1
        returned = _only(own, Returned)
        return Observation(
            stdout="".join(each.output for each in returned),
            figures=_only(own, Figure),
            calls=_only(own, Call),
            warnings=_only(own, Warned),
            redirects=_only(own, Redirected),
            used_random=bool(_only(own, UsedRandom)),
            returned=returned,
        )

    @property
    def ending(self) -> Ending:
        stops, crashes = self.only(Stop), self.only(Crash)
        if self.stopped or stops:
            return self.stopped or stops[0].reason
        if crashes:
            return "memory" if crashes[0].kind == "MemoryError" else "crash"
        return "signal" if self.status < 0 else "exit"

    def observation(self) -> Observation:
        """Return what the run as a whole did."""
        crashes = self.only(Crash)
        last = (*self.only(Stop), *crashes)
        return Observation(
            stdout=self.stdout,
            stderr=self.stderr,
            ending=self.ending,
            status=self.status,
            crash=crashes[0] if crashes else None,
            stopped_at=last[0].stack if last else (),
            exited_at=next((each.stack for each in self.only(Exited)), ()),
            figures=self.only(Figure),
            calls=self.only(Call),
            prints=self.only(Print),
            written=self.written,
            drifts=self.only(Drift),
            warnings=self.only(Warned),
            variables=tuple(self._variables()),
            loops=self.only(Looped),
            uses=self.only(Use),
            redirects=self.only(Redirected),
            refusals=self.only(Refused),
            used_random=bool(self.only(UsedRandom)),
            timing=timing_of({"": self.seconds}),
        )

    def _variables(self) -> Iterator[Variable]:
        """Yield the arrays that the record points to, if they lie within the file of arrays."""
        end = 0
        for stored in self.only(Stored):
            size = math.prod(stored.shape)
            if size and end <= stored.offset <= len(self.arrays) - 8 * size:  # No byte serves twice.
                end = stored.offset + 8 * size
                array = np.frombuffer(self.arrays, "<f8", size, stored.offset).reshape(stored.shape)
                yield Variable(stored.name, stored.cell, array)


def timing_of(seconds: Mapping[str, float]) -> Timing:
    """Return the timing with those of the times that are long enough to have been measured."""
    measured = {name: round(each, 2) for name, each in seconds.items() if each >= _SHORTEST_MEASURED}
    return Timing(measured) if measured else UNTIMED


def _only(events: list[object], kind: type[_E]) -> tuple[_E, ...]:
    return tuple(event for event in events if isinstance(event, kind))
