"""Tell whether an error comes from something that the sandbox refuses, and that the student's machine allows."""

import errno
import functools
import os
import socket
import sys
import traceback
from typing import Any

from .. import os_functions, record

_LONGEST_CHAIN = 10
_REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EXDEV, errno.ENOTSUP)
_NETWORK = ("socket", "ssl", "http", "urllib", "urllib3", "requests")
_PROCESSES = ("subprocess", "multiprocessing")
_MOST_REPORTED = 10

_skipped_shell = False
_lacks_shell_output = False
_reported: list[str] = []


def watch() -> None:
    """Notice the refusals that code may go past in silence. Call it only in a process that is confined."""
    run_in_shell = os.system

    def system(command: Any) -> int:
        note_skipped_shell()
        return run_in_shell(command)

    os_functions.replace("system", system)
    look_up = socket.getaddrinfo

    @functools.wraps(look_up)
    def getaddrinfo(*args: Any, **kwargs: Any) -> Any:
        _report("network")  # Every download starts here.
        return look_up(*args, **kwargs)

    socket.getaddrinfo = getaddrinfo


def note_skipped_shell(output_is_used: bool = False) -> None:
    """Remember that a shell command was not run, which may have made or fetched a file."""
    global _skipped_shell, _lacks_shell_output
    _skipped_shell = True
    _lacks_shell_output = _lacks_shell_output or output_is_used


def report_if_handling_one() -> None:
    """Record the refusal behind the error that is being handled, if there is one."""
    if kind := behind(sys.exc_info()[1]):
        _report(kind)


def forget() -> None:
    _reported.clear()


def _report(kind: str) -> None:
    if len(_reported) < _MOST_REPORTED:
        _reported.append(kind)
        record.emit("Refused", kind=kind, stack=record.stack())


def behind(error: BaseException | None) -> str:
    """Return the kind of refusal that led to the error, as `Crash.refused` names them, or "" if none did.

    Libraries and students often raise an error of their own in place of the system's, so those before it count too.
    """
    for _ in range(_LONGEST_CHAIN):
        if error is None:
            break
        if kind := _kind_of(error):
            return kind
        error = error.__cause__ or error.__context__
    return ""


def _kind_of(error: BaseException) -> str:
    if isinstance(error, NameError) and _reported:  # The line that would have set it may have been refused.
        return _reported[-1]
    if isinstance(error, LookupError) and _lacks_shell_output:
        return "shell"
    if not isinstance(error, OSError):
        return _kind_by_message(error)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if not record.is_sandboxes(frame)]
    package = str(frames[-1].f_globals.get("__name__")).partition(".")[0] if frames else ""
    if package in _NETWORK:
        return "network"
    if package in _PROCESSES:
        return "processes"
    if error.errno not in _REFUSALS:
        return "shell" if _skipped_shell else ""
    if error.errno == errno.EXDEV:
        return "moves"
    if error.errno != errno.EACCES or not isinstance(error.filename, str | bytes | os.PathLike):
        return "system"
    paths = [os.path.realpath(os.fsdecode(path)) + os.sep for path in (error.filename, error.filename2) if path]
    if all(map(record.is_in_folder, paths)):
        return ""
    return "machine" if paths[0].startswith(("/proc/", "/sys/")) else "files"


def _kind_by_message(error: BaseException) -> str:
    """Recognise the refusals that Python reports without the system's error number."""
    message = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    if isinstance(error, ValueError) and message == "not allowed to raise maximum limit":
        return "system"
    if type(error).__module__ == "sqlite3" and message == "unable to open database file":
        return "files"
    return ""
