"""Only run the code cells of the notebook in the current folder, as one plain Python program.

Given folders as arguments, it loads the libraries once and runs each folder's cells in a fork, one on each core.
"""

import gc
import importlib
import json
import multiprocessing
import os
import sys
import types
from pathlib import Path


def run_cells(folder: str) -> None:
    os.chdir(folder)
    # One sample fetches the data with `pods`. The data is here already, so that does nothing, as under the grader.
    pods = sys.modules["pods"] = types.ModuleType("pods")
    vars(pods)["util"] = types.SimpleNamespace(download_url=lambda url: None)
    variables: dict[str, object] = {"__name__": "__main__"}
    for cell in json.loads(next(Path.cwd().glob("*.ipynb")).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), variables)


def run_in_forks(folders: list[str]) -> None:
    for library in ("matplotlib.pyplot", "openpyxl", "pandas"):
        importlib.import_module(library)
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0)), maxtasksperchild=1) as pool:
        pool.map(run_cells, folders, chunksize=1)


if sys.argv[1:]:
    run_in_forks(sys.argv[1:])
else:
    run_cells(".")
