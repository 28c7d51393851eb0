"""Replace a file whole or not at all."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path, only_writer: bool = False) -> Iterator[Path]:
    """Give a temporary path to write to, and move it to `path` if the block ends without an error.

    The `only_writer` of a folder always uses one temporary name, and so clears away what a killed writer left.
    """
    name = ".partial" if only_writer else f".partial-{os.getpid()}-{threading.get_ident()}"
    partial = path.with_name(name)
    try:
        yield partial
        partial.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise
