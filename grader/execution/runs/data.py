"""An input file that the rubric gives to one run."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Data:
    """A file that exists only in the run that it is passed to."""

    name: str
    content: str | bytes | Path

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w .-]*", self.name):
            raise ValueError(f"{self.name!r} is not a plain file name")
        if isinstance(self.content, Path) and not self.content.is_file():
            raise ValueError(f"there is no file {self.content}")

    def read(self) -> bytes:
        """Return what the file holds."""
        if isinstance(self.content, Path):
            return self.content.read_bytes()
        return self.content.encode() if isinstance(self.content, str) else self.content
