"""Load the libraries ahead of the runs, and fit them to a place without a screen."""

import contextlib
import importlib
import io
import os
import random
import sys
from types import ModuleType

from . import imports
from .recorders import figures, pandas_changes, watch
from .shortcuts import figure_pool, svg_figure

_SEED = int(os.environ.get("PYTHONHASHSEED", 0))


def prepare(names: list[str], watched: list[str], warm: bool) -> None:
    for name in names:
        with contextlib.suppress(ImportError):  # The student's own import will say so.
            importlib.import_module(name)
    figures.install()
    imports.when_loaded("pandas", _print_whole_tables)
    imports.when_loaded("pandas", pandas_changes.install)
    imports.when_loaded("numpy.random", _pin)
    if "IPython" in names:
        importlib.import_module(".runners.notebook", __package__)
    if warm:
        _exercise()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            figure_pool.prepare(pyplot, 8 if "IPython" in names else 3)
    watch.install(watched)


def seed() -> None:
    """Code that forgets to seed still gets the same grade tomorrow."""
    random.seed(_SEED)


def reseed_numpy() -> None:
    if numpy_random := sys.modules.get("numpy.random"):
        _pin(numpy_random)


def _pin(numpy_random: ModuleType) -> None:
    numpy_random.seed(_SEED)
    numpy_random.bit_generator.randbits = random.Random(_SEED).getrandbits  # For unseeded generators.


def _print_whole_tables(pandas: ModuleType) -> None:
    """pandas leaves out the middle of a long table, and an answer with a gap cannot be checked."""
    pandas.set_option("display.max_rows", 1000, "display.max_columns", 1000, "display.expand_frame_repr", False)


def _exercise() -> None:
    """Do typical work, so that no run pays for lazy imports, font look-ups or unspecialised bytecode."""
    for name in ("argparse", "csv", "encodings.utf_8_sig"):
        importlib.import_module(name)
    for kind in ("png", "jpg"):
        if numpy := sys.modules.get("numpy"):
            table = numpy.genfromtxt(io.StringIO("x,y\n1,2000\n3,5.5"), delimiter=",", skip_header=1)
            str([str(numpy.linalg.inv(table.T @ table)), table.astype(int)])
        if pandas := sys.modules.get("pandas"):
            str(pandas.read_csv(io.StringIO("x,y\n1,2\n3,5"))["y"].to_numpy())
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.plot([1990, 1991, 1992], [120.0, 85.0, 99.0], "o-")
            pyplot.xlabel("x")
            pyplot.ylabel("y")
            svg_figure.svg(pyplot.gcf())
            pyplot.savefig(io.BytesIO(), format=kind)
            pyplot.close()
