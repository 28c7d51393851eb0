"""Let a run change the modes, times and sizes of its own files.

seccomp cannot tell paths apart, and so refuses every `chmod`, `utime` and `truncate`. Inside the run's folder, modes
and times are therefore only remembered, and `os.stat` reports them.
"""

import os
import stat
import time
from typing import Any

from .. import os_functions, record

_real_chmod, _real_utime, _real_truncate = os.chmod, os.utime, os.truncate

# By each file's device and inode: the mode that it was given, and its times with the real time of change back then.
_modes: dict[tuple[int, int], int] = {}
_times: dict[tuple[int, int], tuple[int, int, int]] = {}


def install() -> None:
    os_functions.replace("chmod", _chmod)
    os_functions.replace("utime", _utime)
    os_functions.replace("truncate", _truncate)


def _chmod(path: Any, mode: int, **options: Any) -> None:
    if not _is_own(path):
        _real_chmod(path, mode, **options)
        return
    status = _status_of(path)
    _modes[status.st_dev, status.st_ino] = stat.S_IMODE(mode)


def _utime(path: Any, times: Any = None, **options: Any) -> None:
    if not _is_own(path):
        _real_utime(path, times, **options)
        return
    if times:
        accessed, modified = (round(seconds * 10**9) for seconds in times)
    else:
        accessed, modified = options.get("ns", (time.time_ns(), time.time_ns()))
    status = _status_of(path)
    _times[status.st_dev, status.st_ino] = accessed, modified, status.st_ctime_ns


def _truncate(path: Any, length: int) -> None:
    if isinstance(path, int) or not _is_own(path):
        _real_truncate(path, length)
        return
    with open(path, "r+b") as file:  # noqa: PTH123
        file.truncate(length)


def _is_own(path: Any) -> bool:
    return isinstance(path, int) or record.is_in_folder(os.path.realpath(os.fsdecode(path), strict=True) + os.sep)


def _status_of(path: Any) -> os.stat_result:
    """Return a file's status, and have `os.stat` report what is remembered from now on."""
    if not _modes and not _times:
        real_stat = os.stat

        def stat_as_remembered(*args: Any, **kwargs: Any) -> os.stat_result:
            return _as_remembered(real_stat(*args, **kwargs))

        os_functions.replace("stat", stat_as_remembered)
    return os.stat(path)  # noqa: PTH116


def _as_remembered(status: os.stat_result) -> os.stat_result:
    file = status.st_dev, status.st_ino
    if file not in _modes and file not in _times:
        return status
    fields = list(status)
    named = {name: getattr(status, name) for name in dir(status) if name.endswith(("time", "_ns", "blocks", "size"))}
    del named["st_size"]
    if file in _modes:
        fields[stat.ST_MODE] = stat.S_IFMT(status.st_mode) | _modes[file]
    if file in _times and _times[file][2] == status.st_ctime_ns:  # Or else it has been written since.
        for index, name, nanoseconds in zip(
            (stat.ST_ATIME, stat.ST_MTIME), ("st_atime", "st_mtime"), _times[file], strict=False
        ):
            fields[index] = nanoseconds // 10**9
            named |= {name: nanoseconds / 10**9, f"{name}_ns": nanoseconds}
    return os.stat_result(fields, {**named, "st_rdev": status.st_rdev})
