"""Keep within the container's memory, which may be less than a rubric allows one run."""

import contextlib
from pathlib import Path

import psutil

_DEFAULT_MEGABYTES = 768
_LIMITS = ("sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes")
# For the libraries' code, and for what a run can take between two looks.
_MARGIN = 128 * 2**20


class MemoryLimit:
    """Stops a run before the kernel would, since that might end the grader with it."""

    def __init__(self, root: Path) -> None:
        self.megabytes = _DEFAULT_MEGABYTES
        for name in _LIMITS:
            with contextlib.suppress(OSError, ValueError):
                if (limit := int((root / name).read_bytes())) <= psutil.virtual_memory().total:
                    self.megabytes = limit // 2**20
        self.stopped = 0
        """How many runs it has stopped."""
        self._pid = 0
        self._counted: list[psutil.Process] = []

    def crowded(self, pid: int) -> bool:
        """Say whether the run with this process must be stopped, and count it if so.

        What the run shares with its server counts twice, since it may come to copy all of it.
        """
        if pid != self._pid:
            grader = psutil.Process()
            self._pid, self._counted = pid, [grader, *grader.children(), psutil.Process(pid)]
        sizes = [process.memory_info() for process in self._counted if process.is_running()]
        if sum(size.rss - size.shared for size in sizes) <= self.megabytes * 2**20 - _MARGIN:
            return False
        self.stopped += 1
        return True
