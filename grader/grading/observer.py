"""Observe one submission, each run at most once."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from grader.execution import Observing, Run
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment


class Observer:
    """Gives the observation of each run that it is called with. Any number of threads may share it.

    With `sharing`, the hidden runs of a script are asked for with its public run, and may follow it in one process.
    """

    def __init__(
        self,
        assignment: Assignment,
        executor: Observing,
        submission: Submission,
        shown: bool = True,
        sharing: bool = False,
    ) -> None:
        self.submission = submission
        self.observed: dict[Run, Observation] = {}
        self._assignment = assignment
        self._executor = executor
        self._shown = shown
        self._sharing = sharing
        self._locks: defaultdict[Run, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def __call__(self, run: Run) -> Observation:
        # Calls need their host's process, with or without the shortcut.
        alone = not self._sharing and not run.host.defines_functions
        leader = run if alone else self._assignment.leaders.get(run, run.host)
        with self._lock:
            lock = self._locks[leader]
        with lock:
            if run not in self.observed:
                others = [] if alone else self._assignment.sharing(leader)
                self.observed |= self._executor.observe(self.submission, leader, others, self._shown)
            return self.observed[run]

    def apart(self, calls: Sequence[Run]) -> dict[Run, Observation]:
        """Make calls that are not the rubric's own, each host's in a new process. They are not remembered here."""
        observed: dict[Run, Observation] = {}
        for host in dict.fromkeys(run.host for run in calls):
            own = [run for run in calls if run.host is host]
            observed |= self._executor.observe(self.submission, host, own, False)
        return {run: observed[run] for run in calls}

    def confirms(self, runs: Iterable[Run]) -> bool:
        """Make again, each in a process of its own, those of the runs that shared one. False if any goes otherwise."""
        shared = {run: self.observed[run] for run in runs if run in self.observed and self.observed[run].shared}
        for run in shared:
            self.observed |= self._executor.observe(self.submission, run, (), self._shown)
        return all(msgspec.structs.replace(seen, shared=False) == self.observed[run] for run, seen in shared.items())
