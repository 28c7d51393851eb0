"""Run a notebook's cells from the top, as Jupyter would, and go on after a cell that fails."""

import ast
import builtins
import functools
import sys
from pathlib import Path
from typing import Any

from .. import record, streams, timer
from ..recorders import errors, figures, loops
from ..recorders.variables import snapshot
from ..suites.work import stops
from . import calls, functions, import_path, readings, self_checks

_DEFINED = "_grader_defined"


def run(request: dict[str, Any]) -> None:
    from . import shell  # Only a process for notebooks has loaded IPython.

    timer.start()
    import_path.put_after_standard_library(Path.cwd())
    sys.argv = [""]
    figures.behave_as_in_jupyter()
    sources = [cell["source"] for cell in request["cells"]]
    kernel = shell.start(sources)
    self_checks.disarm(kernel, sources)
    self_checks.seed_each_cell(kernel, request["cell_seed"], request["seed_variable"])
    defined = _catch_definitions(request, kernel)
    if request.get("loops"):
        kernel.ast_transformers.append(loops.Rewriter())
    _run_cells(request, kernel)
    figures.stop_drawing()
    stops.at_end(request, kernel.user_module)
    # A named function is called as last defined, even if its name was reused for a value since.
    calls.make_all(request, defined | functions.callables_in(kernel.user_ns, request["functions"]))


def _run_cells(request: dict[str, Any], kernel: Any) -> None:
    seconds_left = dict(request["seconds"])
    readings.read(request["variables"], kernel.user_ns)
    for cell in request["cells"]:
        step, sections = f"cell {cell['number']}", cell["sections"]
        if step in request["skip"]:
            record.emit("Cell", number=cell["number"], ending=request["skip"][step])
            readings.read(request["variables"], kernel.user_ns, after_cell=cell["number"])
            continue
        record.begin_cell(cell["number"])
        record.emit("Begin", step=step)
        # A cell that loops uses up its section's time, but the section's other cells still get a little.
        limit = timer.Limit(sum(max(seconds_left[id], request["seconds"][id] / 5) for id in sections))
        output, error = _run_cell(kernel, cell["source"], limit)
        for id in sections:
            seconds_left[id] -= limit.used() / len(sections)
        functions.forget_time_outs()
        figures.flush()
        snapshot(kernel.user_ns, small_only=not request["large_values"])
        record.emit("Cell", number=cell["number"], output=output, **errors.outcome(error))
        readings.read(request["variables"], kernel.user_ns, after_cell=cell["number"])
        stops.after_cell(request, cell, kernel.user_module)


def _run_cell(kernel: Any, source: str, limit: timer.Limit) -> tuple[str, BaseException | None]:
    """Return what a cell printed, and the error that stopped it, if any."""
    with streams.captured() as output:
        try:
            with limit:
                error = kernel.execute(source)
        except timer.OutOfTime as late:
            error = late
    return output.text(), error


def _catch_definitions(request: dict[str, Any], kernel: Any) -> dict[str, Any]:
    """Give each named function its time limit as it is defined. Return the dict in which they will be kept.

    The instructor's functions are there from the start, and take the place of the student's copies of them.
    """
    provided = _provided_functions(request["provided"])
    kernel.user_ns.update(provided)
    defined: dict[str, Any] = {}

    def define(name: str, function: Any) -> Any:
        defined[name] = provided.get(name) or functions.limited(
            function, name, seconds=request["call_seconds"], recorded=name in request["track"]
        )
        return defined[name]

    vars(builtins)[_DEFINED] = lambda name: functools.partial(define, name)
    kernel.ast_transformers.append(_Decorate({*provided, *request["functions"], *request["track"]}))
    return defined


def _provided_functions(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "provided"}
    exec(compile(source, "<provided>", "exec"), namespace)
    return {
        name: value
        for name, value in namespace.items()
        if not name.startswith("_") and getattr(value, "__module__", None) == "provided"
    }


class _Decorate(ast.NodeTransformer):
    """Puts a decorator on each named function, since the cell that defines one may go on to call it."""

    def __init__(self, names: set[str]) -> None:
        self._names = {name.lower(): name for name in names}

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for node in module.body:
            if isinstance(node, ast.FunctionDef) and node.name.lower() in self._names:
                call = ast.Call(ast.Name(_DEFINED, ast.Load()), [ast.Constant(self._names[node.name.lower()])], [])
                node.decorator_list.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))
        return module
