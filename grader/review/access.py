"""Say who may use the marking server, and for what.

A marker's token opens the page, which then sends it in a header. There is no cookie, since a browser sends those to
every port of a host. What is shown in a frame or a tab of its own gets a key that is good for reading that alone.
"""

import hmac
import secrets
from dataclasses import dataclass


@dataclass(frozen=True)
class Marker:
    """Whom a link belongs to."""

    name: str
    has_share: bool
    """If not, their page lists all of the work."""


@dataclass(frozen=True)
class SubmittedFile:
    """What a file's key opens."""

    student: str
    path: str
    download_name: str


class Access:
    """The tokens and keys of one start of the server."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)
        self._markers: dict[str, Marker] = {}
        self._files: dict[str, SubmittedFile] = {}
        self.reports_key = secrets.token_hex(16)
        """Opens the class page and the feedback."""

    def admit(self, marker: Marker) -> str:
        """Return a new token for a marker."""
        token = secrets.token_urlsafe(24)
        self._markers[token] = marker
        return token

    def marker(self, token: str) -> Marker | None:
        return next((marker for known, marker in self._markers.items() if _equal(token, known)), None)

    def opens_reports(self, key: str) -> bool:
        return _equal(key, self.reports_key)

    def link(self, file: SubmittedFile) -> str:
        """Return the address of one file. It does not name the student, since a browser shows addresses."""
        key = hmac.new(self._secret, repr(file).encode(), "sha256").hexdigest()[:32]
        self._files[key] = file
        return f"/file/{key}"

    def file(self, key: str) -> SubmittedFile | None:
        return self._files.get(key)


def _equal(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())
