"""Load the libraries once, and run the cells in each of the folders that are the arguments in a fork, one a core."""

import gc
import importlib
import multiprocessing
import os
import sys

from plain_cells import run_cells


def run_in(folder: str) -> None:
    os.chdir(folder)
    run_cells()


for library in ("matplotlib.pyplot", "openpyxl", "pandas"):
    importlib.import_module(library)
gc.freeze()
with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0)), maxtasksperchild=1) as pool:
    pool.map(run_in, sys.argv[1:], chunksize=1)
