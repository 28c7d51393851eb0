"""Write a tiny blank picture in place of a saved figure, since drawing is most of a run's cost.

That is safe only while the code does not look at the file. If it opens the file or asks for its size, or loads a
library that could do so unseen, the run gives up its shortcuts.
"""

import functools
import io
import itertools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import os_functions, record
from . import drawable, late_layout, switch

_FORMATS = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg"}
# These, like the standard library, read files only through Python's own functions.
_KNOWN_LIBRARIES = {"PIL", "matplotlib", "mpl_toolkits", "numpy", "pandas", "scipy", "seaborn", "sklearn"}
# Functions that call `stat` but tell nothing of a file's contents.
_HARMLESS_ASKERS = {"exists", "isfile", "isdir", "is_file", "is_dir", "realpath", "_joinrealpath", "resolve"}

_blanks: set[tuple[int, int]] = set()  # Each file's device and inode, which stay when it is renamed.
_modules_at_start = 0
_is_watching = False


def prepare() -> None:
    """Make the pictures that most runs need."""
    if "PIL.Image" in sys.modules:
        for file_format in _FORMATS.values():
            _picture(file_format, 100)


def note_loaded_modules() -> None:
    """Take the modules that are loaded now for the sandbox's, and any later ones for the student's."""
    global _modules_at_start
    _modules_at_start = len(sys.modules)


def write(figure: Any, path: Path, suffix: str, options: dict[str, Any]) -> bool:
    """Write a blank picture if `savefig` with these options is sure to have worked. Return whether it did."""
    if not switch.is_on() or suffix not in _FORMATS or _has_unknown_library():
        return False
    with late_layout.unnoticed(figure):
        if not drawable.is_sure_to_save(figure, options):
            return False
    with path.open("wb") as file:
        file.write(_picture(_FORMATS[suffix], options.get("dpi", figure.dpi)))
        _blanks.add(_identity(os.fstat(file.fileno())))
    _watch_sizes()
    return True


def note_opened(descriptor: int, emptied: bool) -> None:
    """Give up if the code has opened a blank picture, unless it did so to write another."""
    if not _blanks:
        return
    identity = _identity(os.fstat(descriptor))
    if emptied:
        _blanks.discard(identity)
    elif identity in _blanks:
        switch.give_up()


def check_unread() -> None:
    """Give up if a library that was loaded after a blank picture was written could have read it."""
    if _blanks and _has_unknown_library():
        switch.give_up()


def forget() -> None:
    _blanks.clear()


@functools.cache
def _picture(file_format: str, dpi: float) -> bytes:
    """Return a white picture whose first bytes, which the grader keeps, are those of the real one."""
    from PIL import Image

    buffer = io.BytesIO()
    Image.new("RGB", (8, 8), "white").save(buffer, file_format, dpi=(dpi, dpi))
    return buffer.getvalue()


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _has_unknown_library() -> bool:
    new = itertools.islice(reversed(sys.modules), max(len(sys.modules) - _modules_at_start, 0))
    for package in {name.partition(".")[0] for name in new} - _KNOWN_LIBRARIES - sys.stdlib_module_names:
        if not record.is_in_folder(str(getattr(sys.modules.get(package), "__file__", ""))):
            return True
    return False


def _watch_sizes() -> None:
    """Wrap the functions, other than `open`, by which code can learn what a file holds."""
    global _is_watching
    if _is_watching:
        return
    _is_watching = True
    real_open, real_scandir = os.open, os.scandir

    def open_descriptor(*args: Any, **kwargs: Any) -> int:
        descriptor = real_open(*args, **kwargs)
        note_opened(descriptor, emptied=False)
        return descriptor

    def scandir(*args: Any, **kwargs: Any) -> Any:
        if _blanks:  # Its entries tell their sizes.
            switch.give_up()
        return real_scandir(*args, **kwargs)

    os_functions.replace("open", open_descriptor)
    os_functions.replace("scandir", scandir)
    os_functions.replace("stat", _watched(os.stat))
    os_functions.replace("lstat", _watched(os.lstat))


def _watched(stat: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
    def watched_stat(*args: Any, **kwargs: Any) -> os.stat_result:
        status = stat(*args, **kwargs)
        if _identity(status) in _blanks:
            asker = sys._getframe(1)
            if asker.f_code.co_name == "stat" and asker.f_back:  # pathlib's method of that name.
                asker = asker.f_back
            if asker.f_code.co_name not in _HARMLESS_ASKERS or record.is_students(asker):
                switch.give_up()
        return status

    return watched_stat
