"""Put a function of the sandbox's in the place of one in the module `os`."""

import functools
import os
from collections.abc import Callable
from typing import Any


def replace(name: str, stand_in: Callable[..., Any]) -> None:
    """Replace a function, also in the sets by which `shutil` and others learn which arguments it takes."""
    original = getattr(os, name)
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in able:
            able.add(stand_in)
    setattr(os, name, functools.update_wrapper(stand_in, original))
