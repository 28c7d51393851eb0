"""Real data sets that a course cannot ship, and the seeded stand-ins with which everything runs offline."""

import hashlib
import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.atomic import replacing
from grader.refusal import Refusal

from .stand_ins import cached_stand_in

MAX_DOWNLOAD = 512 * 2**20
_TIMEOUT = 30


class DataError(Refusal):
    """Real data cannot be had. The message says what to do."""


@dataclass(frozen=True)
class Dataset:
    """A data file that every run finds under `name`."""

    name: str
    stand_in: Callable[[], bytes]
    url: str = ""
    sha256: str = ""
    member: str = ""
    """For a zip: the file in it that matters. Runs also find it unpacked, and `sha256` is its checksum."""
    credit: str = ""

    def __post_init__(self) -> None:
        if self.url and len(self.sha256) != 64:
            raise ValueError(f"{self.name} has a url, so it needs a sha256")

    def files(self, real: Path | None) -> dict[str, bytes]:
        """Return what joins each run's folder: from the folder of `real` data, or without one the stand-in."""
        if real is None:
            data = cached_stand_in(self.name, self.stand_in)
        elif (real / self.name).is_file():
            data = (real / self.name).read_bytes()
        else:
            raise DataError(f"There is no {self.name} in {real}. Get it with `grader data`, or leave out --data.")
        if self.member:
            return {self.name: data, self.member: self._content(data)}
        return {self.name: data}

    def download(self, folder: Path) -> bool:
        """Download the real data into the folder. Return False if it is there already."""
        import urllib.request
        from http.client import HTTPException

        path = folder / self.name
        if path.exists():
            self._verify(path.read_bytes(), f"{path} is there, but", "Move it away and try again.")
            return False
        by_hand = f"Download {self.url} on another machine, and put it at {path}. Without it, grade uses a stand-in."
        try:
            with urllib.request.urlopen(self.url, timeout=_TIMEOUT) as response:
                data = response.read(MAX_DOWNLOAD)
        except (OSError, HTTPException) as error:
            raise DataError(f"{self.name} could not be downloaded ({error}). Are you offline? {by_hand}") from error
        self._verify(data, f"What {self.url} sent", "Nothing was saved. The publisher may have changed it.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(data)
        return True

    def _verify(self, data: bytes, subject: str, advice: str) -> None:
        if hashlib.sha256(self._content(data)).hexdigest() != self.sha256:
            raise DataError(f"{subject} does not have the expected checksum. {advice}")

    def _content(self, data: bytes) -> bytes:
        """Return the bytes that the checksum covers: the member's, or all."""
        try:
            return zipfile.ZipFile(io.BytesIO(data)).read(self.member) if self.member else data
        except (zipfile.BadZipFile, KeyError) as error:
            raise DataError(f"{self.name} is not a zip that holds {self.member}.") from error
