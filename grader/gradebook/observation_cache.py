"""Remember observations, so that a regrade runs only what changed."""

import contextlib
import hashlib
import zlib
from collections.abc import Sequence

import msgspec
import numpy as np

from grader.execution import Observing, Run
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment

from .digests import digest, digest_of
from .errors import StoreError
from .store import Store

_INLINE, _SHARED = 1, 2
_SMALL = 4096


class ObservationCache:
    """An executor that asks `executor` only for what the store has not seen.

    `setting` stands for all that a run depends on beside its submission and its own definition. `realm` keeps the
    reference and its variants apart from students of the same names.
    """

    def __init__(self, store: Store, assignment: Assignment, executor: Observing, setting: bytes, realm: str) -> None:
        self._database, self._assignment, self._executor = store.database, assignment, executor
        self._reader = store.reader
        self._setting, self._realm = setting, realm
        hosts = ((run, *assignment.sharing(run)) for run in assignment.runs if run.host is run)
        self._definitions = {runs: digest(setting, runs) for each in hosts for runs in (each, each[:1])}
        self._used: set[bytes] = set()
        self.ran: set[str] = set()
        """Whose code had to be run."""

    def prepare(self, submission: Submission, run: Run) -> None:
        ways = (run.host,), (leader := self._assignment.leaders[run], *self._assignment.sharing(leader))
        keys = [self._key(submission, runs, True) for runs in ways]
        if not self._reader.run("SELECT 1 FROM observations WHERE key IN (?, ?)", *keys):
            self._executor.prepare(submission, run)

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        runs = (run, *others)
        self._used.add(key := self._key(submission, runs, shown))
        if known := self._recall(key):
            return dict(zip(runs, known, strict=True))
        observed = self._executor.observe(submission, run, others, shown)
        self.ran.add(submission.student)
        if all(map(_repeatable, observed.values())):
            # What cannot be kept is run again next time. A full disk is reported when the result is saved.
            with contextlib.suppress(StoreError, OverflowError, RecursionError, UnicodeError):
                self._keep(key, self._owner(submission.student), [observed[each] for each in runs])
        return observed

    def forget_unused(self, names: Sequence[str]) -> None:
        """Drop what was remembered of these submissions and no longer asked for."""
        owners = set(map(self._owner, names))
        with self._database.transaction():
            rows = self._database.run("SELECT key, owner FROM observations")
            unused = [key for key, owner in rows if owner in owners and key not in self._used]
            for key in unused:
                self._database.run("DELETE FROM observations WHERE key = ?", key)
            if unused:
                self._database.run("DELETE FROM arrays WHERE digest NOT IN (SELECT digest FROM holdings)")
        if unused:
            self._database.shrink()

    def _owner(self, name: str) -> str:
        return f"{self._realm}/{name}"

    def _key(self, submission: Submission, runs: tuple[Run, ...], shown: bool) -> bytes:
        definition = self._definitions.get(runs) or digest(self._setting, runs)  # A check may make a run of its own.
        return digest(definition, self._owner(submission.student), digest_of(submission), submission.given, shown)

    def _keep(self, key: bytes, owner: str, observations: list[Observation]) -> None:
        shared: dict[bytes, bytes] = {}

        def encode(array: np.ndarray) -> msgspec.msgpack.Ext:
            """Much of a notebook's data is the same for the whole class, so a large array is kept once."""
            data, kind = array.tobytes(), _INLINE
            if len(data) > _SMALL:
                shared[name := hashlib.sha256(data).digest()] = data
                data, kind = name, _SHARED
            return msgspec.msgpack.Ext(kind, msgspec.msgpack.encode((array.dtype.str, array.shape, data)))

        value, run = msgspec.msgpack.encode(observations, enc_hook=encode), self._database.run
        new = {
            name: zlib.compress(data, 1)
            for name, data in shared.items()
            if not self._reader.run("SELECT 1 FROM arrays WHERE digest = ?", name)
        }
        with self._database.transaction():
            run("INSERT OR REPLACE INTO observations VALUES (?, ?, ?)", key, owner, value)
            for name in shared:
                run("INSERT OR IGNORE INTO holdings VALUES (?, ?)", key, name)
            for name, data in new.items():
                run("INSERT OR IGNORE INTO arrays VALUES (?, ?)", name, data)

    def _recall(self, key: bytes) -> list[Observation] | None:
        if value := self._reader.value("SELECT value FROM observations WHERE key = ?", key):
            with contextlib.suppress(msgspec.DecodeError, zlib.error, ValueError, RecursionError):
                return msgspec.msgpack.decode(value, type=list[Observation], ext_hook=self._array)
        return None

    def _array(self, kind: int, packed: memoryview) -> np.ndarray:
        dtype, shape, data = msgspec.msgpack.decode(packed, type=tuple[str, tuple[int, ...], bytes])
        if kind == _SHARED:
            data = zlib.decompress(self._reader.value("SELECT value FROM arrays WHERE digest = ?", data) or b"")
        return np.frombuffer(data, dtype).reshape(shape)


def _repeatable(observation: Observation) -> bool:
    """A limit by the clock may have been met only because the machine stalled."""
    steps = (item for field in msgspec.structs.astuple(observation) if type(field) is tuple for item in field)
    return all(getattr(each, "ending", "") != "wall" for each in (observation, *steps))
