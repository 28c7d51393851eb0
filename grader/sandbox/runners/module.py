"""Import the student's files a statement at a time, so that a line that fails or loops costs no function below it."""

import ast
import codeop
import sys
import types
import warnings
from pathlib import Path
from typing import Any

from .. import record, streams, timer
from ..recorders import errors
from . import functions, script

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_MOMENT = 0.05


def run(request: dict[str, Any]) -> dict[str, Any]:
    """Returns what may be called."""
    warnings.showwarning = _record_warning
    paths = [Path.cwd() / name for name in request["files"]]
    for folder in dict.fromkeys(path.parent for path in paths[::-1]):
        script.look_first_in(folder)
    sys.argv = [request["entry"]]
    record.emit("Begin", step="import")
    # After a try that had to be killed, only the definitions are run.
    seconds = [0 if "import" in request["skip"] else request["seconds"]]
    variables: dict[str, Any] = {}
    faults: list[BaseException] = []
    with streams.captured() as output:
        for path in paths:
            module = sys.modules.get(path.stem) or _load(path, seconds, faults)
            variables = {name: each for name, each in vars(module).items() if callable(each)} | variables
    outcome = errors.outcome(next(iter(faults), None))
    record.emit("Returned", batch=functions.LOADING, output=output.text(), **outcome)
    if request["main"] and (named := variables.get(paths[0].stem) or _named_like(request["main"], variables)):
        variables.setdefault(request["main"], named)
    return variables


def _named_like(main: str, variables: dict[str, Any]) -> Any:
    return next((each for name, each in variables.items() if name.startswith(f"{main}_")), None)


def _load(path: Path, seconds: list[float], faults: list[BaseException]) -> types.ModuleType:
    module = sys.modules[path.stem] = types.ModuleType(path.stem)
    module.__file__ = str(path)
    try:
        statements = ast.parse(path.read_bytes(), path).body
    except (SyntaxError, ValueError) as error:
        faults.append(error)
        return module
    compiler: Any = codeop.Compile()  # It remembers `from __future__`.
    for statement in statements:
        defines = isinstance(statement, _DEFINITIONS)
        if seconds[0] <= 0 and not defines and any(isinstance(node, ast.Call) for node in ast.walk(statement)):
            continue
        limit = timer.Limit(max(seconds[0], 2 if defines else _MOMENT))
        try:
            with limit:
                exec(compiler(ast.Module([statement], []), str(path), "exec"), vars(module))
        except BaseException as error:
            faults.append(error)
        seconds[0] -= limit.used
    return module


def _record_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    record.emit("Warned", message=record.relative(f"{category.__name__}: {message}")[:500], stack=record.stack())
