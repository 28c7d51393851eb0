"""Make the cells with which students check their own work do nothing: otter's, and those of our kits."""

import os
import random
import sys
import types
from typing import Any

CHECKER = ".grader/checker.py"
"""The script that a kit's set-up line runs."""


class _Checker:
    """Stands in for `otter.Notebook`, and for the `grader` that a kit's set-up line makes."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def check(self, *args: object, **kwargs: object) -> None:
        """Do nothing: the rubric's own checks decide."""

    check_all = export = to_pdf = run_plugin = add_plugin_files = check


def disarm(kernel: Any, sources: list[str]) -> None:
    """Put stand-ins where a notebook with these cells would look for a checker."""
    if any("otter" in source for source in sources) and not os.access("otter.py", os.F_OK):
        otter = sys.modules["otter"] = types.ModuleType("otter")
        vars(otter)["Notebook"] = _Checker
    if any("grader.check" in source or "grader.export" in source for source in sources):
        kernel.user_ns["grader"] = _Checker()  # Even if the set-up line has been deleted.
    if any(CHECKER in source for source in sources):
        kernel.input_transformers_cleanup.append(_without_set_up)


def _without_set_up(lines: list[str]) -> list[str]:
    return ["\n" if line.startswith("%run") and CHECKER in line else line for line in lines]


def seed_each_cell(kernel: Any, seed: int | None, variable: str) -> None:
    """Before each cell, set a variable to the seed or else seed `random` and `numpy.random`, as otter does."""
    if seed is None:
        return

    def set_seed(_: object) -> None:
        if variable:
            kernel.user_ns[variable] = seed
        else:
            random.seed(seed)
            __import__("numpy").random.seed(seed)

    kernel.events.register("pre_run_cell", set_seed)
