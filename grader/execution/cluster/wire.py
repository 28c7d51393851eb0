"""What travels between the grader and a cluster's workers.

A worker has read a run's record as bounded JSON before anything is packed here, so no byte that student code wrote is
ever unpickled.
"""

import dataclasses
import io
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import numpy as np

from grader.execution.runs.data import Data
from grader.execution.runs.run import Run
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Plain
from grader.sandbox import codec


class RunNumbers:
    """The grader's side. A run, with its hidden data, goes to a worker once, and from then on only its number."""

    def __init__(self) -> None:
        self._numbers: dict[Run, int] = {}
        self._runs: list[Run] = []
        self._packed: dict[int, tuple[bytes, dict[int, bytes]]] = {}
        self._lock = threading.RLock()

    def pack(self, thing: object, whole: Run | None = None) -> tuple[bytes, dict[int, bytes]]:
        """The parcel, and those of the runs that it mentions."""
        mentioned: dict[int, bytes] = {}

        def number_of(run: Run) -> int | None:
            if run is whole:
                return None
            with self._lock:
                if (number := self._numbers.setdefault(run, len(self._runs))) == len(self._runs):
                    self._runs.append(run)
                if number not in self._packed:
                    self._packed[number] = self.pack(run, whole=run)
            own, others = self._packed[number]
            mentioned.update({**others, number: own})
            return number

        return _pack(thing, number_of), mentioned

    def unpack(self, reply: bytes) -> Any:
        return _PlainUnpacker(reply, self._runs.__getitem__).load()


class KnownRuns:
    """A worker's side."""

    def __init__(self) -> None:
        self._runs: dict[int, Run] = {}
        self._lock = threading.Lock()

    def unpack(self, parcel: bytes, news: Mapping[int, bytes]) -> Any:
        def run_of(number: int) -> Run:
            if number not in self._runs:
                self._runs[number] = _Unpacker(news[number], run_of).load()
            return self._runs[number]

        with self._lock:
            return _Unpacker(parcel, run_of).load()

    def pack(self, reply: object) -> bytes:
        with self._lock:
            return _pack(reply, {run: number for number, run in self._runs.items()}.__getitem__)


def _pack(thing: object, number_of: Callable[[Run], int | None]) -> bytes:
    class Packer(pickle.Pickler):
        def persistent_id(self, thing: object) -> int | None:
            return number_of(thing) if isinstance(thing, Run) else None

        def reducer_override(self, thing: object) -> Any:
            return _reduced(thing)

    Packer(parcel := io.BytesIO()).dump(thing)
    return parcel.getvalue()


def _reduced(thing: object) -> Any:
    if isinstance(thing, Data):  # A worker has no file of the course.
        return Data, (thing.name, thing.read())
    if isinstance(thing, Submission):  # Without what the checks have worked out from it.
        return Submission, tuple(getattr(thing, each.name) for each in dataclasses.fields(thing) if each.init)
    if isinstance(thing, Run):  # A rubric's own kind of run is, to a worker, the kind that it extends.
        return object.__new__, (next(filter(_is_everywhere, type(thing).__mro__)),), vars(thing)
    if isinstance(thing, Plain):
        return _plain, (type(thing), msgspec.structs.asdict(thing))
    if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        return _array, (thing.tobytes(), thing.dtype.str, thing.shape)
    if type(thing).__module__.startswith(("numpy", "pandas")):  # Their pickles hold only for one version.
        return codec.decode, (codec.encode(thing), False)
    if callable(thing) and not _is_everywhere(thing):
        raise TypeError(f"{thing!r} is the rubric's own code, which never goes to a worker")
    return NotImplemented


def _is_everywhere(code: object) -> bool:
    package = (getattr(code, "__module__", None) or "builtins").partition(".")[0]
    return package == "grader" or package in sys.stdlib_module_names


def _plain(kind: type[Plain], fields: Mapping[str, object]) -> Plain:
    return kind(**fields)


def _array(data: bytes, kind: str, shape: tuple[int, ...]) -> Any:
    return np.frombuffer(data, kind).reshape(shape)


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: bytes, run_of: Callable[[int], Run]) -> None:
        super().__init__(io.BytesIO(parcel))
        self._run_of = run_of

    def persistent_load(self, number: int) -> Run:
        return self._run_of(number)


class _PlainUnpacker(_Unpacker):
    """Builds the parts of an observation, and nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if found in (_plain, _array, FileMissing, FileAmbiguous) or Plain in getattr(found, "__mro__", ()):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
