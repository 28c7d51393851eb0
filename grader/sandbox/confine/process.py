"""Linux confinement without root: Landlock for files, seccomp for the rest, rlimits for amounts."""

import ctypes
import math
import os
import resource
import signal
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import syscalls

Grant = tuple[str, str]
"""A right, as `landlock` names them, and the path for which it holds."""

_SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/random /dev/zero "
    "/proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu"
)
# threadpoolctl reads the first, for much of scikit-learn, and psutil the others.
_OWN_PROCESS = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")
_MOST_OPEN_FILES = 128
_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2

_libc = ctypes.CDLL(None, use_errno=True)


def readable_paths(packages: list[str]) -> list[str]:
    """Return the interpreter's files. That is not `sys.path`, on which an editable install puts the course."""
    paths = [*_SYSTEM.split(), *packages, os.environ["MPLCONFIGDIR"]]
    paths += [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", f"{sys.base_prefix}/share/zoneinfo"]
    found = {Path(path).resolve() for path in paths if Path(path).exists()}
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


class Confinement:
    """Confines a fork server when it is made, and then each of the server's runs."""

    def __init__(self, readable: list[str], user: int | None, may_execute: bool) -> None:
        """Give up all that neither the server nor any run needs. As `user`, file modes may stand in for Landlock."""
        sys.path[:] = [entry for entry in sys.path if any(map(Path(entry).resolve().is_relative_to, readable))]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self._grants = [("write", "/dev/null"), ("own", ".")]
        self._grants += [("list" if Path(path).is_dir() else "read", path) for path in readable]
        self._restrict = _landlock(required=not user)
        if user:
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
            self._grants = [(right, path) for right, path in self._grants if os.access(path, os.F_OK)]
        _drop_capabilities()
        self._one_process = syscalls.OneProcessFilter()
        syscalls.allow_only_the_harmless(may_execute)

    def confine_run(self, limits: dict[str, Any], grants: list[Grant]) -> None:
        """Confine this process to its working folder, for good."""
        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, in_use + limits["memory"] * 2**20)
        _limit(resource.RLIMIT_FSIZE, limits["disk"] * 2**20 + 1)
        _limit(resource.RLIMIT_CPU, math.ceil(limits["cpu"]) + 2)  # Should the grader be too busy to stop it.
        _limit(resource.RLIMIT_NOFILE, _MOST_OPEN_FILES)
        if self._restrict:
            for path in _OWN_PROCESS:
                os.open(path, os.O_PATH)  # Landlock knows a file by its inode, which /proc keeps only while it is open.
            self._restrict([*self._grants, *(("read", path) for path in _OWN_PROCESS), *grants])
        self._one_process.load()


def die_with(parent: int) -> None:
    """Have the kernel kill this process when its parent ends."""
    _libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def _landlock(required: bool) -> Callable[[list[Grant]], None] | None:
    try:
        from .landlock import restrict
    except Exception:  # The binding raises its own kinds when the kernel has no Landlock.
        if required:
            raise
        return None
    return restrict


def _limit(kind: int, amount: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        amount = min(amount, hard)
    resource.setrlimit(kind, (amount, amount))


def _drop_capabilities() -> None:
    """Leave root only the right to read past file modes, since the interpreter may lie in another user's home."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()  # Effective, permitted, inheritable; then the same for the upper 32.
    _libc.capget(header, held)
    kept = held[0] & _CAP_DAC_READ_SEARCH
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "could not drop capabilities")
