"""What commands cost, with all the processes that they start. Linux only."""

import contextlib
import ctypes
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

JOBS = len(os.sched_getaffinity(0))
GRADER = sys.executable, "-P", "-m", "grader"
Command = Sequence[object]

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 1  # A sample takes milliseconds for each process, on the cores that are being measured.
_DYING_SECONDS = 5


class Failed(SystemExit):
    """A command that failed has no time worth reporting."""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    memory: float
    """Megabytes at the peak, sampled. A page that processes share counts once."""


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        yield Path(folder)


def measure(*commands: Command, cwd: Path, **variables: object) -> Cost:
    """Run the commands side by side. They fail if they leave a process behind."""
    # Orphans, such as a fork server's children, become ours, so that their time is counted.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    environment = {**os.environ, **_ONE_THREAD, **{name: str(value) for name, value in variables.items()}}
    earlier, samples, done = set(psutil.Process().children()), [0], threading.Event()

    def descendants() -> list[psutil.Process]:
        return [each for each in psutil.Process().children(recursive=True) if each not in earlier]

    def sample() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            samples.append(sum(map(_share_of_memory, descendants())))

    threading.Thread(target=sample, daemon=True).start()
    with tempfile.TemporaryFile() as log:
        cpu, started = _cpu(), time.perf_counter()
        running = [
            subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment, stdout=log, stderr=log)
            for command in commands
        ]
        statuses = [each.wait() for each in running]
        wall = time.perf_counter() - started
        done.set()
        if left := psutil.wait_procs(descendants(), _DYING_SECONDS)[1]:
            raise Failed(f"{commands[0]} left processes behind: {left}")
        if any(statuses):
            log.seek(0)
            raise Failed(f"{' '.join(map(str, commands[0]))} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    return Cost(_cpu() - cpu, wall, max(samples) / 2**20)


def grade(
    assignment: Path, students: Path, *options: object, program: Command = GRADER, **variables: object
) -> tuple[Cost, Path]:
    """Grade confined, with reports, from an empty cache. Also returns the output folder."""
    out, cache = students.with_name(f"{students.name}-out"), students.with_name("cache")
    for left_over in (out, cache):
        shutil.rmtree(left_over, ignore_errors=True)
    command = *program, "grade", assignment, students, "--out", out, *options
    return measure(command, cwd=students.parent, XDG_CACHE_HOME=cache, **variables), out


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _share_of_memory(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return int(process.memory_full_info().pss)
    return 0
