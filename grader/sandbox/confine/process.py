"""Linux confinement without root: Landlock for files, seccomp for the rest, rlimits for amounts."""

import contextlib
import ctypes
import functools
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

_SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/random /dev/zero "
    "/proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu"
)
_OWN_MAPS = "/proc/self/maps"  # threadpoolctl reads it, for much of scikit-learn.
_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2

_libc = ctypes.CDLL(None, use_errno=True)
_grants = [("write", "/dev/null"), ("own", ".")]
_restrict: Callable[[list[tuple[str, str]]], None] | None = None


def readable_paths(packages: list[str]) -> list[str]:
    """The interpreter's files. Not `sys.path`, on which an editable install puts the course."""
    paths = [*_SYSTEM.split(), *packages, os.environ["MPLCONFIGDIR"]]
    paths += [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", f"{sys.base_prefix}/share/zoneinfo"]
    found = {Path(path).resolve() for path in paths if Path(path).exists()}
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def server(readable: list[str], user: int | None, may_execute: bool) -> None:
    """Give up, once, all that neither the server nor any run needs. As `user`, file modes may stand in for Landlock."""
    global _restrict
    sys.path[:] = [entry for entry in sys.path if any(Path(entry).resolve().is_relative_to(r) for r in readable)]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _grants.extend(("list" if Path(path).is_dir() else "read", path) for path in readable)
    with contextlib.suppress(Exception) if user else contextlib.nullcontext():
        from .landlock import restrict as _restrict
    if user:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        _grants[:] = [grant for grant in _grants if os.access(grant[1], os.F_OK)]
    _drop_capabilities()
    syscalls.allow_only_the_harmless(may_execute)


def child(limits: dict[str, Any], grants: list[tuple[str, str]]) -> None:
    """Confine this process to its working folder, for good."""
    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    _limit(resource.RLIMIT_AS, in_use + limits["memory"] * 2**20)
    _limit(resource.RLIMIT_FSIZE, limits["disk"] * 2**20 + 1)
    _limit(resource.RLIMIT_CPU, math.ceil(limits["cpu"]) + 2)  # Should the grader be too busy to stop it.
    _limit(resource.RLIMIT_NOFILE, 128)
    if _restrict:
        os.open(_OWN_MAPS, os.O_PATH)  # Landlock knows a file by its inode, which /proc keeps only while it is open.
        _restrict([*_grants, ("read", _OWN_MAPS), *grants])
    syscalls.keep_to_one_process()
    folder = Path.cwd()
    os.chmod, os.utime = _pretend_inside(folder, os.chmod), _pretend_inside(folder, os.utime)


def die_with(parent: int) -> None:
    _libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def _limit(kind: int, amount: int) -> None:
    _, hard = resource.getrlimit(kind)
    amount = amount if hard == resource.RLIM_INFINITY else min(amount, hard)
    resource.setrlimit(kind, (amount, amount))


def _drop_capabilities() -> None:
    """Root keeps only the right to read past file modes: the interpreter may lie in another user's home."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()  # Effective, permitted, inheritable; then the same for the upper 32.
    _libc.capget(header, held)
    kept = held[0] & _CAP_DAC_READ_SEARCH
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "could not drop capabilities")


def _pretend_inside(folder: Path, change: Callable[..., None]) -> Any:
    """seccomp cannot tell paths apart and refuses every chmod and utime, but `shutil.copy` must still work."""

    @functools.wraps(change)
    def pretend(path: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(path, int) or not Path(os.fsdecode(path)).resolve(strict=True).is_relative_to(folder):
            change(path, *args, **kwargs)

    return pretend
