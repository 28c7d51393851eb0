"""The ways in which the store refuses."""

from pathlib import Path

from grader.refusal import Refusal


class StoreError(Refusal):
    """The output folder cannot be used."""


class Conflict(Refusal):
    """What a marker saw has been changed since, by somebody else or by a regrade."""


def unwritable(path: Path, reason: str) -> StoreError:
    """Return the error for a file of the output folder that could not be written."""
    return StoreError(
        f"{path} could not be written: {reason}. If the disk is full, make room; if the file is open, close it. "
        "All that was saved before is whole, and the same command carries on from there."
    )
