"""Compile the test files once for a whole class. To rewrite their assertions takes as long as many tests do.

A process compiles what it was not given, and records it before it hears from any student's code. The grader gives
that to the later processes, and never reads it.
"""

import ast
import base64
import contextlib
import hashlib
import importlib.util
import marshal
import types
import warnings
from pathlib import Path

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from ... import record
from ..notes import COMPILED

_known: dict[str, str] = {}


def read_source(path: Path) -> str:
    """Return the text of a test file, in the encoding that Python would take."""
    return importlib.util.decode_source(path.read_bytes())


def compile_with_assertions(source: str, path: Path) -> types.CodeType:
    """Compile test code so that a failed `assert` tells the values."""
    if known := _known.get(_key(source)):
        return _moved(marshal.loads(base64.b64decode(known)), str(path))
    tree = ast.parse(source, path)
    rewrite_asserts(tree, source.encode(), str(path))
    return compile(tree, str(path), "exec", dont_inherit=True)


def share(given: dict[str, str], files: list[Path]) -> None:
    """Take the code that an earlier process has compiled, and record that of the other files."""
    _known.update(given)
    new = {}
    for path in files:
        # A file that fails or warns does so again when it is imported.
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("error")
            source = read_source(path)
            if _key(source) not in _known:
                new[_key(source)] = base64.b64encode(marshal.dumps(compile_with_assertions(source, path))).decode()
    if new:
        _known.update(new)
        record.emit(COMPILED, code=new)


def _key(source: str) -> str:
    return hashlib.sha256(importlib.util.MAGIC_NUMBER + f"{pytest.__version__}\n{source}".encode()).hexdigest()


def _moved(code: types.CodeType, file: str) -> types.CodeType:
    """Return the code as if it had been compiled from this file. Each run has another folder."""
    constants = (_moved(each, file) if isinstance(each, types.CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=file, co_consts=tuple(constants))
