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

# MessagePack's codes for an array that lies within its observation, and for one that is kept apart under its digest.
_INLINE = 1
_SHARED = 2
_LARGEST_INLINE = 4096


class ObservationCache:
    """An executor that asks `executor` only for what the store has not seen.

    `setting` stands for all that a run depends on beside its submission and its own definition. `realm` keeps the
    reference and its variants apart from students of the same names. An observation is kept as the live class has it:
    `setting` covers the code that observes, so a change to that class makes a new key.
    """

    def __init__(self, store: Store, assignment: Assignment, executor: Observing, setting: bytes, realm: str) -> None:
        self._database = store.database
        self._reader = store.reader
        self._assignment = assignment
        self._executor = executor
        self._setting = setting
        self._realm = realm
        self._definitions: dict[tuple[Run, ...], bytes] = {}
        """The digests of the rubric's own runs, alone and with those that share their process."""
        for run in assignment.runs:
            if run.host is run:
                for runs in ((run,), (run, *assignment.sharing(run))):
                    self._definitions[runs] = digest(setting, runs)
        self._used: set[bytes] = set()
        self.ran: set[str] = set()
        """Whose code had to be run."""

    def prepare(self, submission: Submission, run: Run) -> None:
        """Have the executor get ready for a run, unless it will not be needed."""
        leader = self._assignment.leaders[run]
        alone = self._key(submission, (run.host,), shown=True)
        together = self._key(submission, (leader, *self._assignment.sharing(leader)), shown=True)
        if not self._reader.run("SELECT 1 FROM observations WHERE key IN (?, ?)", alone, together):
            self._executor.prepare(submission, run)

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        """Return the observations of these runs: from the store, or else by running them."""
        runs = (run, *others)
        key = self._key(submission, runs, shown)
        self._used.add(key)
        known = self._recall(key)
        if known:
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
            """Encode an array. A large one is kept once, since much of a notebook's data is the same for all."""
            data, kind = array.tobytes(), _INLINE
            if len(data) > _LARGEST_INLINE:
                name = hashlib.sha256(data).digest()
                shared[name] = data
                data, kind = name, _SHARED
            return msgspec.msgpack.Ext(kind, msgspec.msgpack.encode((array.dtype.str, array.shape, data)))

        value = msgspec.msgpack.encode(observations, enc_hook=encode)
        new = {
            name: zlib.compress(data, 1)
            for name, data in shared.items()
            if not self._reader.run("SELECT 1 FROM arrays WHERE digest = ?", name)
        }
        with self._database.transaction():
            self._database.run("INSERT OR REPLACE INTO observations VALUES (?, ?, ?)", key, owner, value)
            for name in shared:
                self._database.run("INSERT OR IGNORE INTO holdings VALUES (?, ?)", key, name)
            for name, data in new.items():
                self._database.run("INSERT OR IGNORE INTO arrays VALUES (?, ?)", name, data)

    def _recall(self, key: bytes) -> list[Observation] | None:
        """Return what was kept under a key. What cannot be read counts as not kept."""
        value = self._reader.value("SELECT value FROM observations WHERE key = ?", key)
        if value:
            with contextlib.suppress(msgspec.DecodeError, zlib.error, ValueError, RecursionError):
                return msgspec.msgpack.decode(value, type=list[Observation], ext_hook=self._array)
        return None

    def _array(self, kind: int, packed: memoryview) -> np.ndarray:
        dtype, shape, data = msgspec.msgpack.decode(packed, type=tuple[str, tuple[int, ...], bytes])
        if kind == _SHARED:
            data = zlib.decompress(self._reader.value("SELECT value FROM arrays WHERE digest = ?", data) or b"")
        return np.frombuffer(data, dtype).reshape(shape)


def _repeatable(observation: Observation) -> bool:
    """Say whether a run would end the same way again. A limit by the clock may be met because the machine stalled."""
    steps = (item for field in msgspec.structs.astuple(observation) if type(field) is tuple for item in field)
    return all(getattr(each, "ending", "") != "wall" for each in (observation, *steps))
