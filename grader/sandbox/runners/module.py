"""Import the student's files a statement at a time, so that a line that fails or loops costs no function below it."""

import ast
import codeop
import importlib.machinery
import importlib.util
import sys
import types
import warnings
from pathlib import Path
from typing import Any

from .. import interpreter, record, streams, timer
from ..recorders import errors
from ..suites.work import stops
from . import calls, functions, import_path, readings

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# What a statement still gets once the file's time is used up.
_SECONDS_A_DEFINITION = 2
_SECONDS_A_STATEMENT = 0.05


def run(request: dict[str, Any]) -> None:
    timer.start()
    warnings.showwarning = _record_warning
    paths = [Path.cwd() / name for name in request["files"]]
    if request["in_package"]:
        import_path.put_package(paths[0])
    else:
        for folder in dict.fromkeys(path.parent for path in reversed(paths)):
            import_path.put_first(folder)
    sys.argv = [request["entry"]]
    record.emit("Begin", step="import")
    # After a try that had to be killed, only the definitions are run.
    loader = _Loader(seconds=0 if "import" in request["skip"] else request["seconds"])
    with streams.captured() as output:
        if request["in_package"]:
            modules = [loader.load_with_packages(paths[0])]
        else:
            modules = [sys.modules.get(path.stem) or loader.load(path, path.stem) for path in paths]
    record.emit("Returned", batch=functions.LOADING, output=output.text(), **errors.outcome(loader.first_error))
    readings.read(request["variables"], vars(modules[0]))
    stops.at_end(request, modules[0])
    callables: dict[str, Any] = {}
    for module in reversed(modules):
        callables |= functions.callables_in(vars(module), request["functions"])
    if main := request["main"]:
        callables.setdefault(main, callables.get(paths[0].stem) or _named_like(main, callables))
    calls.make_all(request, {name: each for name, each in callables.items() if each is not None})


def _named_like(main: str, callables: dict[str, Any]) -> Any:
    return next((each for name, each in callables.items() if name.startswith(f"{main}_")), None)


def _namespace_package(folder: Path, name: str) -> types.ModuleType:
    """Make the package of a folder that has no `__init__.py`."""
    spec = importlib.machinery.ModuleSpec(name, loader=None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = importlib.util.module_from_spec(spec)
    return sys.modules[name]


class _Loader:
    """Loads files within one allowance of time, and keeps the first error that any of them raised."""

    def __init__(self, seconds: float) -> None:
        self._seconds_left = seconds
        self.first_error: BaseException | None = None

    def load_with_packages(self, path: Path) -> types.ModuleType:
        """Load the packages in which a file lies, from the outermost, and then the file."""
        top = import_path.top_of_package(path)
        files = [folder / "__init__.py" for folder in reversed(path.parents) if top in folder.parents]
        for file in dict.fromkeys([*files, path]):
            name = ".".join(file.relative_to(top).with_suffix("").parts).removesuffix(".__init__")
            # A package may have imported its module already.
            if name not in sys.modules:
                module = self.load(file, name) if file.is_file() else _namespace_package(file.parent, name)
                if package := sys.modules.get(name.rpartition(".")[0]):
                    setattr(package, name.rpartition(".")[2], module)
        return sys.modules[name]

    def load(self, path: Path, name: str) -> types.ModuleType:
        spec = importlib.util.spec_from_file_location(name, path)
        module = importlib.util.module_from_spec(spec) if spec else types.ModuleType(name)
        module.__file__ = str(path)
        sys.modules[name] = module
        try:
            tree = ast.parse(path.read_bytes(), path)
        except (SyntaxError, ValueError) as error:
            self._note(error)
            return module
        compiler = codeop.Compile()  # It remembers `from __future__`.
        for statement in tree.body:
            # By itself, any text would be taken for the module's docstring.
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if statement is tree.body[0] or not is_text:
                self._execute(statement, compiler, module)
        return module

    def _execute(self, statement: ast.stmt, compiler: Any, module: types.ModuleType) -> None:
        if isinstance(statement, _DEFINITIONS):
            limit = timer.Limit(max(self._seconds_left, _SECONDS_A_DEFINITION))
        elif self._seconds_left > 0 or not any(isinstance(node, ast.Call) for node in ast.walk(statement)):
            limit = timer.Limit(max(self._seconds_left, _SECONDS_A_STATEMENT))
        else:
            return
        interpreter.start_stack_here()
        try:
            with limit:
                exec(compiler(ast.Module([statement], []), module.__file__, "exec"), vars(module))
        except BaseException as error:
            self._note(error)
        self._seconds_left -= limit.used()

    def _note(self, error: BaseException) -> None:
        if self.first_error is None:
            self.first_error = error


def _record_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    record.emit("Warned", message=record.relative(f"{category.__name__}: {message}")[:500], stack=record.stack())
