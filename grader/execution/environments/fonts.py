"""The folder in which matplotlib keeps its list of fonts. Making the list takes seconds, so all runs share it."""

import contextlib
import functools
import json
import time
from pathlib import Path

_ABANDONED_SECONDS = 60


@functools.cache
def checked_folder(folder: Path) -> Path:
    """Make the folder, and remove what is damaged or out of date in it, for matplotlib to write again."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # Another command is doing the same.
            if path.match("fontlist-*.json") and not _is_current(path):
                path.unlink()
            elif path.name.endswith("matplotlib-lock") and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()  # Its writer was killed, and every later one would wait for it and give up.
    return folder


def _is_current(font_list: Path) -> bool:
    """Tell whether the list can be read, and no font has come to or gone from the system's folders since."""
    try:
        fonts = [Path(font["fname"]) for font in json.loads(font_list.read_bytes())["ttflist"]]
        # matplotlib's own fonts have relative paths. A new family is a new folder beside those of the others.
        folders = {font.parent for font in fonts if font.is_absolute()}
        folders |= {folder.parent for folder in folders if "fonts" in folder.parent.as_posix().lower()}
        written = font_list.stat().st_mtime
        return bool(fonts) and all(folder.stat().st_mtime <= written for folder in folders)
    except (OSError, ValueError, KeyError, TypeError):
        return False
