"""Prepare a process for running tests."""

from . import own_process, same_process  # noqa: F401  A confined run cannot read the sandbox's files.


def prepare(warm: bool) -> None:
    """Load what the runs need."""
