"""Hand the fork servers the Excel files that every run is given, which they parse ahead."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

# A server keeps about ten times this in memory, and takes some seconds to start.
_MOST_BYTES = 2 * 2**20


def write_workbooks(inputs: Mapping[str, bytes], folder: Path) -> list[str]:
    """Write into a folder those of the inputs that are worth parsing ahead, and return their paths."""
    paths: list[str] = []
    room = _MOST_BYTES
    for name, data in inputs.items():
        if name.endswith(".xlsx") and len(data) <= room:
            path = folder / f"workbook-{len(paths)}.xlsx"
            with contextlib.suppress(OSError):  # A full disk is reported by the first run.
                path.write_bytes(data)
                paths.append(str(path))
                room -= len(data)
    return paths
