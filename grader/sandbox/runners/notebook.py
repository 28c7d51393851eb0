"""Run a notebook's cells from the top, as IPython would, and go on after a cell that fails."""

import ast
import builtins
import functools
import sys
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.display import TextDisplayObject
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .. import record, streams, timer
from ..recorders import errors, figures
from ..recorders.variables import snapshot
from . import functions, script

_DEFINED = "_grader_defined"
_NO_EFFECT = ("pip", "conda", "mamba", "uv", "config", "load_ext", "reload_ext", "autoreload", "pinfo", "pinfo2", "cd")
_NO_CELL_EFFECT = ("bash", "sh", "script", "system", "sx", "cmd", "!")


class _Compiler(CachingCompiler):
    def get_code_name(self, *args: Any) -> str:
        return record.cell_file()


class _Display(DisplayHook):
    def write_output_prompt(self) -> None:
        """`Out[3]:` is no part of what the student printed."""


class _Shell(InteractiveShell):
    """Shell lines, installers and windows do nothing; errors are recorded and not drawn."""

    def system(self, command: str) -> None:
        pass

    def getoutput(self, *args: Any, **kwargs: Any) -> list[str]:
        return []

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        pass

    showindentationerror = showsyntaxerror

    def init_virtualenv(self) -> None:
        pass


def _make_shell() -> Any:
    config = Config({"HistoryManager": {"enabled": False}, "DisplayFormatter": {"active_types": ["text/plain"]}})
    shell: Any = _Shell.instance(config=config, compiler_class=_Compiler, displayhook_class=_Display, cache_size=3)
    for kind, names in (("line", _NO_EFFECT), ("cell", _NO_CELL_EFFECT)):
        shell.magics_manager.magics[kind].update(dict.fromkeys(names, lambda *_: None))
    as_text = shell.display_formatter.formatters["text/plain"]
    as_text.for_type(TextDisplayObject, lambda shown, printer, _: printer.text(str(shown.data)))
    as_text.for_type_by_name("matplotlib.figure", "Figure", lambda figure, *_: figures.display(figure))
    shell.run_cell("%matplotlib inline\n!true\nNone")
    return shell


_shell = _make_shell()


class _Decorate(ast.NodeTransformer):
    """Catch a named function as it is defined, since the same cell may go on to call it."""

    def __init__(self, names: set[str]) -> None:
        self._names = {name.lower(): name for name in names}

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for node in module.body:
            if isinstance(node, ast.FunctionDef) and node.name.lower() in self._names:
                call = ast.Call(ast.Name(_DEFINED, ast.Load()), [ast.Constant(self._names[node.name.lower()])], [])
                node.decorator_list.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))
        return module


def run(request: dict[str, Any]) -> dict[str, Any]:
    """Returns what may be called: the named functions as last defined, even if their names were reused since."""
    variables: dict[str, Any] = _shell.user_ns
    script.look_first_in(Path.cwd())
    sys.argv = [""]
    defined = _provide(request, variables)
    figures.show_by_cell()
    seconds = dict(request["seconds"])
    for cell in request["cells"]:
        step, sections = f"cell {cell['number']}", cell["sections"]
        if step in request["skip"]:
            record.emit("Cell", number=cell["number"], ending=request["skip"][step])
            continue
        record.begin_cell(cell["number"])
        record.emit("Begin", step=step)
        # A cell that loops uses up its section's time, but the section's other cells still get a little.
        limit = timer.Limit(sum(max(seconds[id], request["seconds"][id] / 5) for id in sections))
        output, error = _run_cell(cell["source"], limit)
        seconds |= {id: seconds[id] - limit.used / len(sections) for id in sections}
        figures.flush()
        snapshot(variables, small_only=not request["large_values"])
        record.emit("Cell", number=cell["number"], output=output, **errors.outcome(error))
    return defined | {name: value for name, value in variables.items() if callable(value)}


def _provide(request: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any]:
    """The instructor's functions are there from the start, and take the place of the student's copies of them."""
    own: dict[str, Any] = {"__name__": "provided"}
    exec(compile(request["provided"], "<provided>", "exec"), own)
    provided = {
        name: each for name, each in own.items() if name[0] != "_" and getattr(each, "__module__", 0) == "provided"
    }
    variables.update(provided)

    defined: dict[str, Any] = {}

    def define(name: str, function: Any) -> Any:
        seconds, recorded = request["call_seconds"], name in request["track"]
        defined[name] = provided.get(name) or functions.limited(function, name, seconds, recorded)
        return defined[name]

    vars(builtins)[_DEFINED] = lambda name: functools.partial(define, name)
    _shell.ast_transformers.append(_Decorate({*provided, *request["functions"], *request["track"]}))
    return defined


def _run_cell(source: str, limit: timer.Limit) -> tuple[str, BaseException | None]:
    with streams.captured() as output:
        try:
            with limit:
                result = _shell.run_cell(source)
            error: BaseException | None = result.error_before_exec or result.error_in_exec
        except timer.OutOfTime as late:
            error = late
    return output.text(), error
