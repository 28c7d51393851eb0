"""A run's folder on disk. Whatever student code left in it, nothing here follows a link or opens a special file."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.intake.archives import printable

from .limits import Limits
from .scratch import remove_folder

_HEAD = 16
# The time of the files that a run is given, so that any later write shows. A zip can hold none before 1980.
_GIVEN_AT = 946_684_800


class RunFolder:
    """Holds the request and the run's channels; the run itself sees only `work/`."""

    def __init__(self, scratch: Path, user: int | None) -> None:
        self._user = user
        self.path = Path(tempfile.mkdtemp(dir=scratch))
        self._work = self.path / "work"
        self._given: dict[str, int] = {}

    def __enter__(self) -> "RunFolder":
        return self

    def __exit__(self, *_: object) -> None:
        remove_folder(self.path)

    def fill(self, files: Mapping[str, bytes]) -> None:
        """Write the files with which the run starts."""
        self._work.mkdir(exist_ok=True)
        for name, data in files.items():
            path = self._work / name
            if "/" in name:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (_GIVEN_AT, _GIVEN_AT))
            self._given[name] = len(data)

    def refill(self, files: Mapping[str, bytes], stdin: str) -> None:
        """Start afresh in the same folder, to which the process is confined. Call it only while that is stopped."""
        for entry in list(os.scandir(self._work)):
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry)
            else:
                Path(entry).unlink()
        for name in ("stdout", "stderr", "record"):
            os.truncate(self.path / name, 0)
        if stdin:
            (self.path / "stdin").write_bytes(stdin.encode())
        self._given = {}
        self.fill(files)
        self.lend()

    def lend(self) -> None:
        """Give a run's own user `work/` and the channels' contents, but no way to put anything in a channel's place."""
        if not self._user:
            return
        for name in ("stdout", "stderr", "record", "arrays"):
            (self.path / name).touch()
        for path in self.path.rglob("*"):
            os.chown(path, self._user, self._user)
        self.path.chmod(0o711)

    def channel(self, name: str, limit: int, start: int = 0) -> bytes:
        """Read at most `limit` bytes of one of the files through which the run reports."""
        with (self.path / name).open("rb") as file:
            file.seek(start)
            return file.read(max(0, min(limit, os.fstat(file.fileno()).st_size - start)))

    def text(self, name: str, limit: int) -> str:
        """Read a channel as text, without the name of the run's folder, which differs every time."""
        text = self.channel(name, limit).decode(errors="replace")
        return text.replace("\r\n", "\n").replace(f"{self._work}{os.sep}", "")

    def size_of(self, channel: str) -> int:
        return (self.path / channel).stat().st_size

    def printed(self) -> int:
        """Return how many bytes the run has printed."""
        return self.size_of("stdout")

    def is_overfull(self, limits: Limits, unlinked: int = 0) -> bool:
        """Tell whether the run has written too much. `unlinked` is the size of its open files that it has removed."""
        room = limits.disk * 2**20 + sum(self._given.values()) - unlinked
        most = limits.files + sum(name.count("/") + 1 for name in self._given)
        try:
            for count, (_, status) in enumerate(self._entries(), 1):
                if stat.S_ISREG(status.st_mode):
                    room -= status.st_size
                if room < 0 or count > most:
                    return True
        except OSError:  # A folder that cannot be listed could hold anything.
            return True
        return room < 0

    def written(self) -> dict[str, bytes]:
        """Return the files that the run made or changed, each with its first bytes.

        Call it once the run is over, when nothing can swap a file for a link any more.
        """
        found = {}
        for path, status in self._entries():
            if stat.S_ISREG(status.st_mode) and status.st_mtime != _GIVEN_AT and status.st_mode & stat.S_IRUSR:
                with path.open("rb") as file:
                    found[printable(path.relative_to(self._work).as_posix())] = file.read(_HEAD)
        return dict(sorted(found.items()))

    def _entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        folders = [self._work]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        status = entry.stat(follow_symlinks=False)
                        if stat.S_ISDIR(status.st_mode):
                            folders.append(Path(entry))
                        yield Path(entry), status
            except FileNotFoundError:  # The run removed it meanwhile.
                continue
