"""The temporary folder that holds an executor's runs. One that a killed grader left is cleared by the next."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_PREFIX = "grader-runs-"
_IN_USE = "in-use"


class Scratch:
    """A new folder, with a file in it that stays locked for as long as this process lives."""

    def __init__(self, within: Path | None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=within)).resolve()
        if sys.platform == "win32":  # There an open file cannot be removed, which is as good as a lock.
            self._lock = (self.path / _IN_USE).open("wb")
        else:
            # It gets its name once it is locked, so that no other grader takes a new folder for an abandoned one.
            self._lock = (self.path / "new").open("wb")
            with contextlib.suppress(OSError):  # On a disk without locks, folders are never cleared.
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                (self.path / "new").rename(self.path / _IN_USE)
        for other in self.path.parent.glob(f"{_PREFIX}*"):
            if other != self.path and _is_abandoned(other):
                remove_folder(other)

    def close(self) -> None:
        self._lock.close()
        remove_folder(self.path)


def _is_abandoned(folder: Path) -> bool:
    """Tell whether a folder is this user's own, and the process that made it has ended."""
    try:
        if sys.platform == "win32":
            (folder / _IN_USE).unlink()
        else:
            if folder.is_symlink() or folder.lstat().st_uid != os.geteuid():
                return False
            with (folder / _IN_USE).open("r+b") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def remove_folder(path: Path) -> None:
    """Remove a folder, whatever student code has left in it."""
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        if os.name == "posix":
            # Folders without permissions, or too deep for Python. Neither command follows links.
            subprocess.run(["chmod", "-R", "u+rwx", path], capture_output=True, check=False)
            subprocess.run(["rm", "-rf", path], capture_output=True, check=False)
        else:
            with contextlib.suppress(RecursionError):
                shutil.rmtree(path, ignore_errors=True)
