"""Messages of JSON between the two processes, over a pair of pipes."""

import json
import os
from typing import Any

LARGEST_MESSAGE = 128 * 2**20
_HEAD = 4

# Bound now, since a test may patch `json.dumps` or `open` in either process.
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode


class Lost(Exception):
    """The other process has ended, or has sent something that is no message."""


class Channel:
    """One end of the pipes."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reading = os.fdopen(reading, "rb")
        self._writing = os.fdopen(writing, "wb")

    def send(self, message: dict[str, Any]) -> None:
        data = _encode(message).encode()
        try:
            self._writing.write(len(data).to_bytes(_HEAD, "big") + data)
            self._writing.flush()
        except (OSError, ValueError, OverflowError):
            raise Lost from None

    def receive(self) -> dict[str, Any]:
        """Wait for the next message."""
        try:
            size = int.from_bytes(self._reading.read(_HEAD), "big")
            message = _decode(self._reading.read(size).decode()) if size <= LARGEST_MESSAGE else None
        except (OSError, ValueError, RecursionError, MemoryError):
            raise Lost from None
        if not isinstance(message, dict):
            raise Lost
        return message
