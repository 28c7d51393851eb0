"""Prepare a process for runs: load its libraries, fit them to a place without a screen, and attach the recorders."""

import importlib
import sys
from types import ModuleType

from . import clock, files, imports, interpreter, pytorch, screen, seeds, submodules
from .recorders import figures, pandas_changes, watch
from .shortcuts import blank_pictures, preload

# Jupyter's kernel has loaded these, and much of the standard library, before the first cell.
_IN_A_KERNEL = {*sys.stdlib_module_names, "IPython", "dateutil", "pygments", "traitlets"}


def prepare(names: list[str], watched: list[str], warm: bool) -> None:
    """Load the libraries with these names, and record calls to the `watched` functions.

    `warm` is for a process that many runs are forked from, where work done ahead pays off.
    """
    for_notebooks = "IPython" in names
    files.install()  # First, since libraries keep `open` under names of their own.
    preload.load(names)
    interpreter.install()
    seeds.install()
    clock.install()
    screen.install()
    pytorch.install()
    figures.install()
    imports.when_loaded("pandas", _print_whole_tables)
    imports.when_loaded("pandas", pandas_changes.install)
    if for_notebooks:
        importlib.import_module(".runners.shell", __package__)
    if "pytest" in names:
        importlib.import_module(".suites.tests.warm_up", __package__).prepare(warm)
    if warm:
        importlib.import_module(".suites.work.server", __package__)  # A confined run cannot read the sandbox's files.
        preload.exercise(spare_figures=8 if for_notebooks else 3)
    watch.install(watched)
    # PyTorch loads many of its submodules by itself, at times that depend on what the code does.
    submodules.hide(spared={"torch", *(_IN_A_KERNEL if for_notebooks else ())})
    blank_pictures.prepare()


def _print_whole_tables(pandas: ModuleType) -> None:
    """Keep pandas from leaving out the middle of a long table, since an answer with a gap cannot be checked."""
    pandas.set_option("display.max_rows", 1000, "display.max_columns", 1000, "display.expand_frame_repr", False)
