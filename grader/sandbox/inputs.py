"""Give code the assignment's inputs wherever the student kept them: in `C:\\Users`, in `Data/`, or on Colab's drive.

Only what would otherwise fail is changed, so code that runs in plain Python runs the same here.
"""

import ast
import contextlib
import linecache
import os
import re
import sys
from pathlib import Path, PureWindowsPath
from types import FrameType, ModuleType
from typing import Any

from . import import_log, record

_COLAB = "google.colab"
_MOST_NOTED = 100

_inputs: dict[str, Path] = {}
_noted: set[str] = set()
_code: list[str] = []


def begin_run(names: list[str], folder: Path, cells: list[str], enabled: bool) -> None:
    """Look for the inputs with these names in `folder`. `cells` is the student's code that is in no file."""
    _inputs.clear()
    _noted.clear()
    _code[:] = cells
    import_log.fallbacks[:] = [_provide_colab] if enabled else []
    if enabled:
        _inputs.update({name: folder / name for name in names})


def instead_of(path: Any) -> Path | None:
    """Return the input that is meant by a path which could not be read, and record that it was."""
    name = _input_meant_by(path)
    if name is None:
        return None
    asked = _as_noted(path)
    if asked not in _noted and len(_noted) < _MOST_NOTED:
        _noted.add(asked)
        record.emit("Redirected", asked=asked, given=name, stack=record.stack())
    return _inputs[name]


def to_describe_instead_of(path: Any) -> Path | None:
    """Return the input whose size and mode a missing path has, which it does once it has been read as that input."""
    name = _input_meant_by(path) if _noted else None
    if name is None or _as_noted(path) not in _noted:
        return None
    return _inputs[name]


def seems_to_exist(path: Any, asker: FrameType) -> bool:
    """Tell whether a missing path should be said to exist, since the code asks only in order to read an input."""
    if _input_meant_by(path) is None:
        return False
    if not record.is_students(asker):
        return str(asker.f_globals.get("__name__")).endswith("._datasource")  # numpy asks before it reads.
    if _is_elsewhere(path):
        return True
    # Code may also ask in order to make the file, as a cleaned copy of an input. Then it must hear the truth.
    folder = Path(os.fsdecode(path)).parent
    if folder.is_dir():
        return not _code_has(r"to_\w+\(|save|write|dump|copy|remove|unlink")
    return not _code_has(r"mkdir|makedirs")


def is_students_own_folder(path: Any) -> bool:
    """Tell whether a folder that cannot be entered is one on the student's machine, where they keep the inputs."""
    return bool(_inputs) and isinstance(path, str | os.PathLike) and _is_elsewhere(path)


def _as_noted(path: Any) -> str:
    return record.relative(os.fsdecode(path))[:500]


def _input_meant_by(path: Any) -> str | None:
    """Return the name of the input that ends as the path does, in any case and with either slash."""
    if not _inputs or not isinstance(path, str | bytes | os.PathLike):
        return None
    parts = re.split(r"[\\/]+", os.fsdecode(path).lower())
    fitting = list(_inputs)
    # Inputs in several folders may share their last part. Then the folders decide.
    for length in range(1, len(parts) + 1):
        fitting = [name for name in fitting if name.lower().split("/")[-length:] == parts[-length:]]
        if len(fitting) <= 1:
            break
    if len(fitting) != 1 or not os.access(_inputs[fitting[0]], os.R_OK):
        return None
    return fitting[0]


def _is_elsewhere(path: Any) -> bool:
    """Tell whether a path leads out of the run's folder, here or on Windows."""
    text = os.fsdecode(path)
    if PureWindowsPath(text).drive and os.name != "nt":
        return True
    return not record.is_in_folder(os.path.realpath(text) + os.sep)


def _code_has(pattern: str) -> bool:
    files = (path.read_text("utf-8", "replace") for path in record.work_file(".").rglob("*.py"))
    return any(re.search(pattern, code) for code in (*_code, *files))


def _provide_colab(name: str) -> bool:
    """Stand in for Colab's package, unless the code is ready for its absence and has another way."""
    if not f"{name}.".startswith(f"{_COLAB}.") or _COLAB in sys.modules or _import_is_guarded():
        return False
    members: dict[str, dict[str, Any]] = {
        "drive": {"mount": _do_nothing, "flush_and_unmount": _do_nothing},
        "files": {"download": _do_nothing, "upload": _upload},
    }
    google = sys.modules.setdefault("google", ModuleType("google"))
    colab = sys.modules[_COLAB] = vars(google)["colab"] = ModuleType(_COLAB)
    vars(colab)["__path__"] = []
    for member, functions in members.items():
        module = sys.modules[f"{_COLAB}.{member}"] = vars(colab)[member] = ModuleType(f"{_COLAB}.{member}")
        vars(module).update(functions)
    return True


def _import_is_guarded() -> bool:
    """Tell whether the import that is being made lies in a `try`, or is a library's own test for Colab."""
    frame = sys._getframe()
    while frame.f_back and record.is_sandboxes(frame):
        frame = frame.f_back
    if not record.is_students(frame):
        return True
    with contextlib.suppress(SyntaxError, ValueError):
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        tried = (line for node in ast.walk(tree) if isinstance(node, ast.Try) for line in node.body)
        return any(line.lineno <= frame.f_lineno <= (line.end_lineno or 0) for line in tried)
    return False


def _do_nothing(*_: object, **__: object) -> None:
    pass


def _upload(*_: object, **__: object) -> dict[str, bytes]:
    """Answer Colab's dialogue for choosing files, if there is only one to choose."""
    if len(_inputs) != 1:
        raise ImportError("google.colab.files.upload() needs a person to choose the files")
    return {name: path.read_bytes() for name, path in _inputs.items()}
