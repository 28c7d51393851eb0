"""Replace a file whole or not at all."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

_NUMBERS = itertools.count()  # One thread may be writing several files in a folder.


@contextlib.contextmanager
def replacing(path: Path, only_writer: bool = False) -> Iterator[Path]:
    """Give a temporary path to write to, and move it to `path` if the block ends without an error.

    The `only_writer` of a folder always uses one temporary name, and so clears away what a killed writer left.
    """
    name = ".partial" if only_writer else f".partial-{os.getpid()}-{next(_NUMBERS)}"
    partial = path.with_name(name)
    try:
        yield partial
        partial.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise
