"""Unpack zips and tarballs into memory. No member ever touches the disk under its own name unchecked."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import IO, NamedTuple

MAX_BYTES = 200 * 2**20
MAX_ENTRIES = 20_000
MAX_FILES = 2_000
MAX_NESTING = 3
MAX_DEPTH = 24

ARCHIVE = re.compile(r"\.(?:zip|tgz|tar|tar(?: ?\(\d+\)|-\d+)?\.(?:gz|bz2|xz))$", re.I)
_UNSUPPORTED = re.compile(r"\.(?:rar|7z)$", re.I)
_LITTER = {"__macosx", "__pycache__", "node_modules", "venv", "site-packages", "thumbs.db", "desktop.ini"}
_DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class Member(NamedTuple):
    """An entry of an archive. A folder's name ends with a slash."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a link or a device."""


class Refused(Exception):
    """The submission is unsafe, too large or unreadable."""


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that tools leave behind."""
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def printable(name: str) -> str:
    """Return a file's name as valid text, whatever bytes it was made of."""
    return "".join(character if character.isprintable() or character in "\xa0\u202f" else "_" for character in name)


@dataclass
class Unpacker:
    """Collects one submission's files, and holds them all to one set of limits."""

    files: dict[str, bytes] = field(default_factory=dict)
    unopened: list[str] = field(default_factory=list)
    _bytes: int = 0
    _entries: int = 0

    def count(self, size: int = 0) -> None:
        """Account for an entry before any of it is read."""
        self._entries += 1
        self._bytes += size
        if self._entries > MAX_ENTRIES:
            raise Refused(f"It has more than {MAX_ENTRIES:,} entries.")
        if self._bytes > MAX_BYTES:
            raise Refused(f"It is larger than {MAX_BYTES // 2**20} MB when unpacked.")

    def add(self, path: str, data: bytes, nesting: int = 0) -> None:
        """Add a file, or an archive's files. `nesting` counts the archives around it."""
        too_long = len(path) > 900 or any(len(part.encode()) > 255 for part in path.split("/"))
        if too_long or path.count("/") > MAX_DEPTH:
            raise Refused(f"`{path[:60]}…` has too long a name, or lies more than {MAX_DEPTH} folders deep.")
        if ARCHIVE.search(path):
            self._unpack(path, data, nesting + 1)
        elif _UNSUPPORTED.search(path):
            self.unopened.append(path)
        elif self.files.setdefault(path, data) != data:
            raise Refused(f"It holds two different files named `{path}`.")
        if len(self.files) > MAX_FILES:
            raise Refused(f"It has more than {MAX_FILES:,} files.")

    def _unpack(self, archive: str, data: bytes, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise Refused(f"`{archive}` is an archive nested more than {MAX_NESTING} deep.")
        self.take(archive, _members(data), [archive], nesting)

    def take(self, archive: str, members: Iterable[Member], into: list[str], nesting: int = 0) -> None:
        """Add an archive's members below the folders `into`."""
        try:
            for name, size, opener in members:
                parts = [part for part in printable(name).replace("\\", "/").split("/") if part not in ("", ".")]
                if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
                    raise Refused(f"`{archive}` holds `{printable(name)[:200]}`, which points outside its folder.")
                self.count(size)
                if not parts or name.endswith(("/", "\\")) or any(map(is_litter, parts)):
                    continue
                member = opener() if opener else None
                if not member:
                    raise Refused(f"`{archive}` holds `{'/'.join(parts)[:200]}`, which is a link or a special file.")
                with member:
                    self.add("/".join([*into, *parts]), member.read(size), nesting)
        except (RuntimeError, NotImplementedError) as error:
            raise Refused(f"`{archive}` has a password, or a compression that cannot be read.") from error
        except _DAMAGED as error:
            raise Refused(f"`{archive}` is damaged, or is not a zip or tar archive.") from error


def _members(data: bytes) -> Iterator[Member]:
    """List an archive's members. Its first bytes tell its kind, since students rename a tarball to .zip."""
    if data.startswith(b"PK"):
        if data.count(b"PK\x01\x02") > 2 * MAX_ENTRIES:  # Before zipfile builds an object for each.
            raise Refused(f"It has more than {MAX_ENTRIES:,} entries.")
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            yield from (zip_member(zipped, info, info.filename) for info in zipped.infolist())
        return
    with tarfile.open(fileobj=io.BytesIO(data), tarinfo=_BoundedHeader) as tarred:
        for member in tarred:
            name = f"{member.name}/" if member.isdir() else member.name
            opener = partial(tarred.extractfile, member) if member.isreg() else None
            yield Member(name, max(member.size, 0), opener)


def zip_member(zipped: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> Member:
    """Describe an entry of a zip archive, under this name."""
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError  # zipfile inflates the other kinds without a bound.
    is_link = stat.S_ISLNK(info.external_attr >> 16)
    return Member(name, info.file_size, None if is_link else partial(zipped.open, info))


class _BoundedHeader(tarfile.TarInfo):
    """Refuses a huge name or extended header, which tarfile would read whole before it yields the member."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if self.size < 0 or (self.size > 2**14 and not self.isreg()):
            raise ValueError("oversized header")
        return super()._proc_member(archive)  # type: ignore[misc,no-any-return]
