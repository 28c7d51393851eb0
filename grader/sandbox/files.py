"""Stand between student code and Python's file functions, for the two things that must see what it opens.

`inputs` finds an input that the code looks for in another place, and `blank_pictures` must know if one is read.
"""

import builtins
import functools
import io
import os
import pathlib
import sys
from collections.abc import Callable
from typing import Any

from . import inputs, os_functions, record
from .recorders import refusals
from .shortcuts import blank_pictures

_real_open = builtins.open
_real_chdir = os.chdir
_real_stat = os.stat


def install() -> None:
    # Like the built-in function, a static method gets no `self` when a class keeps it.
    vars(builtins)["open"] = vars(io)["open"] = staticmethod(_open)
    os_functions.replace("chdir", _chdir)
    os_functions.replace("stat", _stat)
    for owner, name in ((os.path, "exists"), (os.path, "isfile"), (pathlib.Path, "exists"), (pathlib.Path, "is_file")):
        setattr(owner, name, _seeing_inputs(getattr(owner, name)))


@functools.wraps(_real_open)
def _open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    try:
        opened = _real_open(file, mode, *args, **kwargs)
    except OSError:
        given = inputs.instead_of(file) if set(mode) <= set("rbt") else None
        if given is None:
            if record.is_students(sys._getframe(1)):
                refusals.report_if_handling_one()
            raise
        opened = _real_open(given, mode, *args, **kwargs)
    blank_pictures.note_opened(opened.fileno(), emptied="w" in mode)
    return opened


def _chdir(path: Any) -> None:
    try:
        _real_chdir(path)
    except OSError:
        if not inputs.is_students_own_folder(path):
            raise


def _stat(path: Any, **options: Any) -> os.stat_result:
    try:
        return _real_stat(path, **options)
    except OSError:
        given = inputs.to_describe_instead_of(path)
        if given is None:
            raise
        return _real_stat(given)


def _seeing_inputs(exists: Callable[..., bool]) -> Callable[..., bool]:
    @functools.wraps(exists)
    def exists_or_is_input(path: Any, **options: Any) -> bool:
        return exists(path, **options) or inputs.seems_to_exist(path, asker=sys._getframe(1))

    return exists_or_is_input
