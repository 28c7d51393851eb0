"""What a run's process must have ready before the student's code starts."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from .supervision import MachineFault


@dataclass(frozen=True)
class Program:
    """An interpreter other than Python, which must be installed wherever runs in its language are made."""

    name: str
    command: str
    package: str
    """Its name for apt and for Homebrew."""
    title: str
    """Its full name, for someone who has yet to install it."""
    download: str
    """The address of the page from which to install it."""
    language: str
    suffix: str
    """The ending of the files that it runs."""

    def path(self) -> str:
        """Find it on this machine. Raises `MachineFault` if it is not there."""
        found = shutil.which(self.command)
        if not found:
            raise MachineFault(
                f"{self.language} files need {self.title}, and `{self.command}` is not on PATH. Install it with "
                f"`sudo apt-get install {self.package}`, or on macOS `brew install {self.package}`."
            )
        return str(Path(found).resolve())


@dataclass(frozen=True)
class Runtime:
    """The state in which a run's process starts. Runs with equal runtimes share a fork server."""

    libraries: tuple[str, ...] = ()
    """The Python modules that are loaded ahead."""
    program: Program | None = None
    """The interpreter that the process turns into, if it does not stay Python."""
