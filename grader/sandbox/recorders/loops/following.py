"""Follow the rewritten loops as they run.

A *window* is a snapshot before each of a loop's first turns. It is taken at a few of the loop's starts, and kept if a
vector of the expected length changes at every turn. Of a shortened loop every start is recorded, with less in it.
"""

import builtins
import itertools
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from ... import record, streams
from . import rewriting, snapshots
from .snapshots import Snapshot

# These are irregular, so that every setting of a nested grid has several values among them.
_STARTS_WITH_WINDOW = frozenset({1, 2, 3, 7, 33, 64, 119, 200, 457, 913})
_TURNS_IN_WINDOW = 4
_ROOM_FOR_A_LOOPS_WINDOWS = 20 * 2**20
_MOST_STARTS = 6000
_MOST_ENDS_OF_A_SEARCH = 200
_SECONDS_FOR_A_NEW_LOOP = 1.0
_SHORTENED_BY, _FEWEST_TURNS, _TURNS_OF_EPOCHS = 100, 5, 2


@dataclass
class _Loop:
    """What is known of one loop in the code."""

    starts: int = 0
    moves: bool = False
    """Whether a vector changed at every turn of some window."""
    is_search: bool = False
    """Whether a shortened loop has run within it."""
    has_left_out: bool = False
    seconds: float = 0
    bytes_used: int = 0


@dataclass
class _State:
    """What the request asks for, and how far the run has come."""

    lengths: list[int]
    shorten: dict[str, list[str]]
    """The loops to shorten, as `file:line`, each with the names of the large arrays to record at every start."""
    epochs: list[str]
    others: list[str]
    """Loops that move a vector but are no descents, so that there is no reason to stop in them."""
    seconds: float
    deadline: float | None = None
    recorded: int = 0
    loops: dict[str, _Loop] = field(default_factory=dict)
    running: list["_Start"] = field(default_factory=list)


_state: _State
_serial_numbers = itertools.count(1)


def begin_run(request: dict[str, Any]) -> None:
    """Follow loops from here on, as `Run.following_loops` asks."""
    global _state
    _state = _State(**request)
    rewriting.rewrite_imported_files()
    vars(builtins)[rewriting.HOOK] = _start


def _start(file: str, line: int, names: str) -> "_Start | _Unfollowed":
    key = f"{file}:{line}"
    is_within_a_step = bool(_state.running) and _state.running[-1].key in _state.shorten
    if is_within_a_step and key not in _state.shorten:
        return _Unfollowed()
    return _Start(key, {"file": file.replace(os.sep, "/"), "line": line}, names, sys._getframe(1))


class _Unfollowed:
    """A loop within one step of a descent, which runs as it is written."""

    def __enter__(self) -> "_Unfollowed":
        return self

    def __exit__(self, *_: object) -> None:
        _stop_if_late()

    def over(self, items: Iterable[Any]) -> Iterable[Any]:
        return items

    def goes_on(self) -> bool:
        _stop_if_late()
        return True


class _Start:
    """One execution of a loop, from its start to its end."""

    def __init__(self, key: str, place: record.Place, names: str, frame: FrameType) -> None:
        self.key = key
        self.number = next(_serial_numbers)
        self.loop = _state.loops.setdefault(key, _Loop())
        self.loop.starts += 1
        self.helpers: dict[str, dict[str, Any]] = {}
        """The variables with which each function that this turn has called returned."""
        self._place = place
        self._names = names
        self._frame = frame
        self._outer = _state.running[-1] if _state.running else None
        self._began = time.process_time()
        self._turns = 0
        self._planned: int | None = None
        self._most_turns: int | None = None
        self._snapshots: list[Snapshot] = []
        self._is_shortened = key in _state.shorten
        self._has_window = (
            self.loop.starts in _STARTS_WITH_WINDOW
            and self.loop.bytes_used < _ROOM_FOR_A_LOOPS_WINDOWS
            and not self.loop.is_search
        )
        if self._is_shortened:
            self._most_turns = _FEWEST_TURNS
        elif key in _state.epochs:
            self._most_turns = _TURNS_OF_EPOCHS

    def __enter__(self) -> "_Start":
        if _state.deadline is None:
            _state.deadline = self._began + _state.seconds
        if self._is_shortened:
            for outer in _state.running:
                outer.loop.is_search = True
        _state.running.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self not in _state.running:  # A loop of another thread has ended, and taken this one with it.
            return
        del _state.running[_state.running.index(self) :]
        self.loop.seconds += time.process_time() - self._began
        self.write(ended=True)
        _trace_helpers_if_wanted()

    def over(self, items: Iterable[Any]) -> Iterator[Any]:
        """Yield the items of a `for` loop: all, or fewer if it is shortened."""
        if isinstance(items, Sized):
            self._planned = _length_of(items)
        if self._is_shortened and self._planned:
            self._most_turns = max(_FEWEST_TURNS, self._planned // _SHORTENED_BY)
            if isinstance(items, range) and self._planned > 2 * _FEWEST_TURNS:
                items = _thinned(items, self._planned // self._most_turns)
                self._most_turns = None
        iterator = iter(items)
        while self.goes_on():
            try:
                item = next(iterator)
            except StopIteration:
                return
            yield item

    def goes_on(self) -> bool:
        """Note that a turn is about to begin, and tell whether it may."""
        if self.wants_snapshot():
            self._take_snapshot()
        _trace_helpers_if_wanted()
        _stop_if_late()
        if self._is_a_long_new_loop():
            _stop()
        self._turns += 1
        return self._most_turns is None or self._turns <= self._most_turns

    def wants_snapshot(self) -> bool:
        """Tell whether a snapshot is due before the next turn."""
        if self._has_window and not self.loop.is_search:
            return len(self._snapshots) <= _TURNS_IN_WINDOW
        return self._is_shortened and len(self._snapshots) < 2

    def _take_snapshot(self) -> None:
        sys.settrace(None)
        wanted = None if self._has_window else self._is_small_or_named
        self._snapshots.append(snapshots.take(self._variables(), wanted))
        self.helpers = {}
        if self._has_window and len(self._snapshots) > _TURNS_IN_WINDOW and _has_moving_vector(self._snapshots):
            self.loop.moves = True

    def _is_small_or_named(self, name: str, size: int) -> bool:
        return size <= snapshots.SMALL or size in _state.lengths or name in _state.shorten.get(self.key, ())

    def _is_a_long_new_loop(self) -> bool:
        """Tell whether this may be a descent that is not shortened yet, and has shown enough of itself."""
        if not self.loop.moves or self._is_shortened or self.loop.is_search or self.key in _state.others:
            return False
        return self.loop.seconds + time.process_time() - self._began > _SECONDS_FOR_A_NEW_LOOP

    def _variables(self) -> dict[str, Any]:
        """Return what the loop names, the arguments of its function, and the variables of its helpers."""
        code, own, shared = self._frame.f_code, self._frame.f_locals, self._frame.f_globals
        names = [*self._names.split(), *code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]]
        variables = {name: own[name] if name in own else shared.get(name) for name in names}
        for function, its_variables in self.helpers.items():
            variables |= {f"{function}():{name}": value for name, value in its_variables.items()}
        return variables

    def write(self, ended: bool) -> None:
        """Record this start, if it is a shortened loop's, has a moving vector, or is part of a search."""
        sys.settrace(None)
        is_window = self._has_window and not self.loop.is_search and _has_moving_vector(self._snapshots)
        is_search = self.loop.is_search and self.loop.starts <= _MOST_ENDS_OF_A_SEARCH
        # One bare event tells that the loop started more often than it has windows.
        is_first_left_out = self.loop.moves and not self.loop.has_left_out
        if not (self._is_shortened or is_window or is_search or is_first_left_out or not ended):
            return
        self.loop.has_left_out |= self.loop.moves and not is_window
        self.loop.moves |= is_window
        before = snapshots.bytes_used()
        taken = self._snapshots if is_window or self._is_shortened else []
        turns = [snapshots.written(each, in_any_order=not is_window) for each in taken]
        self.loop.bytes_used += snapshots.bytes_used() - before
        last = snapshots.take(self._variables(), self._is_short) if taken or is_search else {}
        record.emit(
            "Looped",
            stack=[self._place],
            key=self.key,
            number=self.number,
            outer=self._outer and (self._outer.key, self._outer.number),
            planned=self._planned,
            is_window=is_window,
            is_search=self.loop.is_search,
            turns=turns,
            last=snapshots.written(last),
            ended=ended,
        )
        _state.recorded += self._is_shortened

    @staticmethod
    def _is_short(name: str, size: int) -> bool:
        return size <= 4 * snapshots.SMALL or size in _state.lengths


def _length_of(items: Sized) -> int | None:
    """Return how many items there are, if they can say and the record can hold it."""
    try:
        return min(len(items), 2**31)
    except (TypeError, OverflowError):  # A progress bar has a length only if what it wraps has one.
        return None


def _thinned(numbers: range, stride: int) -> Iterable[int]:
    """Keep the first number, and each `stride`-th counted from the last, since code acts on those and on round ones."""
    return itertools.chain(numbers[:1], numbers[:0:-stride][::-1])


def _has_moving_vector(window: list[Snapshot]) -> bool:
    """Tell whether a vector of an expected length changes at each turn. The first turn may be what makes it."""
    for name, last in window[-1].items() if window else ():
        if isinstance(last, float) or last.size not in _state.lengths:
            continue
        states = [each[name].tobytes() for each in window if getattr(each.get(name), "size", 0) == last.size]
        if len(states) >= 3 and all(before != after for before, after in itertools.pairwise(states)):
            return True
    return False


def _trace_helpers_if_wanted() -> None:
    """Trace calls only during a turn of which a snapshot will be taken, since that slows them."""
    is_wanted = bool(_state.running) and _state.running[-1].wants_snapshot()
    sys.settrace(_on_call if is_wanted else None)


def _on_call(frame: FrameType, event: str, argument: object) -> Any:
    if not record.is_students(frame):
        return None
    frame.f_trace_lines = False
    return _on_return


def _on_return(frame: FrameType, event: str, argument: object) -> Any:
    if event == "return" and _state.running and frame.f_locals is not frame.f_globals:
        shared = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
        _state.running[-1].helpers.setdefault(frame.f_code.co_name, shared | dict(frame.f_locals))
    return _on_return


def _stop_if_late() -> None:
    if _state.recorded >= _MOST_STARTS or (_state.deadline is not None and time.process_time() > _state.deadline):
        _stop()


def _stop() -> None:
    """End the run, with a record of the loops that it was in."""
    try:
        for start in reversed(_state.running):
            start.write(ended=False)
        streams.flush()
        # A cell that ends its process would be left out of a second try, and this is no fault of the cell.
        record.emit("Begin", step="stopping")
    finally:
        os._exit(0)
