"""Run a file as `python FILE ARGS` would."""

import ast
import builtins
import importlib.machinery
import os
import sys
import types
from pathlib import Path
from typing import Any

from .. import interpreter, record
from ..recorders import loops
from . import import_path, past_errors


def folder_of(request: dict[str, Any]) -> Path:
    return record.work_file(request["entry"]).parent


def run(request: dict[str, Any]) -> None:
    path = record.work_file(request["entry"])
    os.chdir(path.parent)
    import_path.put_first(path.parent)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    loader = importlib.machinery.SourceFileLoader("__main__", str(path))
    vars(main).update(__annotations__={}, __builtins__=builtins, __file__=str(path), __cached__=None, __loader__=loader)
    sys.argv = [path.name, *request["args"]]
    source = path.read_bytes()
    program: bytes | ast.Module = source
    if request.get("loops"):
        program = loops.rewritten(source, str(path))
    elif request.get("past_errors"):
        program = past_errors.going_on(source, str(path))
    code = compile(program, path, "exec", dont_inherit=True)
    interpreter.start_stack_here()
    exec(code, vars(main))


def release() -> None:
    """Drop the script's variables, so that files that it left open are flushed."""
    variables = vars(sys.modules["__main__"])
    # Modules, classes and functions go last, since an object's `__del__` may use them.
    for name, value in list(variables.items()):
        if not callable(value) and not isinstance(value, types.ModuleType) and not str(name).startswith("__"):
            variables[name] = None
    value = None
    variables.clear()
