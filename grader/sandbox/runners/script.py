"""Run a file as `python FILE ARGS` would."""

import builtins
import importlib.machinery
import os
import sys
import types
from pathlib import Path
from typing import Any

# Python has loaded these before it looks at the script's folder, so no file there can take their place.
_LOADED_AT_START = {*sys.builtin_module_names, "__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}


def run(request: dict[str, Any]) -> None:
    path = Path.cwd() / request["entry"]
    os.chdir(path.parent)
    look_first_in(path.parent)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    loader = importlib.machinery.SourceFileLoader("__main__", str(path))
    vars(main).update(__builtins__=builtins, __file__=str(path), __loader__=loader)
    sys.argv = [path.name, *request["args"]]
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(main))


def look_first_in(folder: Path) -> None:
    """Make imports find the student's modules, even under names that are already loaded."""
    for name in {file.stem for file in folder.iterdir() if file.suffix == ".py"} - _LOADED_AT_START:
        sys.modules.pop(name, None)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True


def release() -> None:
    """Drop the script's variables, so that files that it left open are flushed."""
    vars(sys.modules["__main__"]).clear()
