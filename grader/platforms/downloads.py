"""The files and folders of a download, alike whether it is zipped or unpacked. Nothing is read before it is needed."""

import contextlib
import io
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from grader.intake import Part, is_litter, printable, zip_member
from grader.refusal import Refusal

from .people import HandIn, Person

MAX_ENTRIES = 500_000
_UTF8_NAME = 0x800
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class OnDisk:
    """A file or folder of an unpacked download."""

    name: str
    is_folder: bool
    path: Path

    def inside(self) -> "list[DownloadItem]":
        """List what this folder holds, without litter."""
        paths = sorted(self.path.iterdir())
        return [OnDisk(_text(path.name), path.is_dir(), path) for path in paths if not _is_litter(path.name)]

    def named(self, name: str) -> Part:
        """Make it a part of a submission, under this name."""
        return name, self.path

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Open one of the platform's own files, such as a receipt."""
        if self.path.is_symlink() or not self.path.is_file():
            raise Refusal(f"{self.path} is a link or a special file. Download the submissions again.")
        with self.path.open("rb") as file:
            yield file


@dataclass(frozen=True)
class Zipped:
    """A file or folder of a zipped download."""

    name: str
    is_folder: bool
    archive: zipfile.ZipFile
    members: Sequence[tuple[str, zipfile.ZipInfo]]
    """Each with its path from here."""

    def inside(self) -> "list[DownloadItem]":
        """List what this folder holds, without litter."""
        grouped = defaultdict(list)
        for path, info in self.members:
            name, slash, rest = path.partition("/")
            if name and not _is_litter(name):
                grouped[_text(name), bool(slash)].append((rest, info))
        return [Zipped(name, is_folder, self.archive, grouped[name, is_folder]) for name, is_folder in sorted(grouped)]

    def named(self, name: str) -> Part:
        """Make it a part of a submission, under this name."""
        members = (zip_member(self.archive, info, path if self.is_folder else name) for path, info in self.members)
        return (name if self.is_folder else ""), members

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Open one of the platform's own files, such as a receipt."""
        try:
            opener = zip_member(self.archive, self.members[0][1], self.name).open
            file = opener() if opener else None
            if not file:
                raise ValueError("a link")
            with file:
                yield file
        except _UNREADABLE as error:
            raise Refusal(f"`{self.name}` in the download cannot be read. Download it again.") from error


DownloadItem = OnDisk | Zipped


@dataclass
class Attempt:
    """What one student handed in at one time."""

    id: str
    """What the student will be called, once it is made safe."""
    owner: str
    """Equal for the attempts of one student, and for no others."""
    person: Person
    handed_in: HandIn
    files: list[tuple[str, DownloadItem]] = field(default_factory=list)
    """Each under the name that the student gave it; "" for a folder that holds their files."""
    typed: bool = False
    """Some of it is text or a link that was typed into the platform."""
    lost: Sequence[str] = ()
    """The files that a receipt lists, and the download lacks."""


@dataclass
class SortedDownload:
    """A download, as one platform's rules read it."""

    attempts: list[Attempt] = field(default_factory=list)
    unplaced: list[DownloadItem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _text(name: str) -> str:
    """Spell a file's name alike on every system."""
    return unicodedata.normalize("NFC", printable(name))  # macOS stores accents apart from their letters.


def _is_litter(name: str) -> bool:
    """Whether tools left it behind. Where a platform demands two names, someone who has one is often ". Name"."""
    return is_litter(name) and not name.startswith(". ") and name != ".."


class _BoundedReader(io.BufferedReader):
    """A file that refuses a huge read: zipfile reads the list of members whole before it says how long that is."""

    most: int | None = 250 * MAX_ENTRIES

    def read(self, size: int | None = -1, /) -> bytes:
        if self.most and size and size > self.most:
            raise OverflowError
        return super().read(size)


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[DownloadItem]:
    """Open a folder or a zip archive as the top folder of a download."""
    if path.is_dir():
        yield OnDisk(path.name, True, path)
        return
    with _BoundedReader(io.FileIO(path)) as file:
        try:
            archive = zipfile.ZipFile(file)
            if len(archive.infolist()) > MAX_ENTRIES:
                raise OverflowError
        except OverflowError:
            raise Refusal(f"{path} has more than {MAX_ENTRIES:,} entries. Download the class in parts.") from None
        except _UNREADABLE as error:
            raise Refusal(
                f"{path} is not a folder, and not a whole zip archive. "
                "Give a platform's download, or a folder with one subfolder, archive or file for each student."
            ) from error
        file.most = None
        with archive:
            yield Zipped(path.name, True, archive, [(_path_of(info), info) for info in archive.infolist()])


def _path_of(info: zipfile.ZipInfo) -> str:
    """Return a member's path from the top of the archive, with forward slashes."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with contextlib.suppress(UnicodeError):  # Some platforms write UTF-8 and do not say so.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./").lstrip("/")
