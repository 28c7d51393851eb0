"""Undo what a script commonly leaves behind, so that its next run in this process goes as its first did."""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from .. import libraries, record
from ..recorders import figures, pandas_changes, watch

_OPTIONS = (
    ("pandas._config.config", "_global_config"),
    ("numpy.core.arrayprint", "_format_options"),
    ("numpy._core.arrayprint", "_format_options"),
)


def remember() -> Callable[[], None]:
    """Returns the function that restores the present state."""
    folder, path, filters, loaded = Path.cwd(), sys.path[:], warnings.filters[:], len(sys.modules)
    variables = dict(os.environ)
    matplotlib = sys.modules.get("matplotlib")
    settings = dict.copy(matplotlib.rcParams) if matplotlib else {}
    # pandas keeps its options in nested dicts, and numpy before 2.1 its print options in one.
    options = [(each, each.copy()) for each in _option_tables()]

    def restore() -> None:
        os.chdir(folder)
        os.lseek(0, 0, os.SEEK_SET)
        sys.path[:] = path
        if os.environ != variables:
            os.environ.clear()
            os.environ.update(variables)
        vars(warnings)["filters"][:] = filters
        sys.path_importer_cache.pop(str(folder), None)
        # Only the newest are looked at, since touching a module copies its page.
        newest = zip(
            range(len(sys.modules) - loaded + len(list(folder.iterdir()))), reversed(sys.modules), strict=False
        )
        for name in [name for _, name in newest]:
            if record.is_in_folder(str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))):
                del sys.modules[name]
        if matplotlib:
            sys.modules["matplotlib.pyplot"].close("all")
            dict.update(matplotlib.rcParams, settings)
        for table, values in options:
            table.update(values)
        libraries.reseed_numpy()
        figures.forget()
        watch.forget()
        pandas_changes.forget()

    return restore


def _option_tables() -> list[dict[str, object]]:
    found = [getattr(sys.modules.get(module), name, None) for module, name in _OPTIONS]
    tables = [each for each in found if isinstance(each, dict)]
    for table in tables:
        tables += [each for each in table.values() if isinstance(each, dict)]
    return tables
