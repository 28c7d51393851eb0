"""The interpreter that runs student code, and what it loads ahead."""

import json
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from grader.sandbox import pytorch

from . import fonts

if TYPE_CHECKING:  # Most commands read no requirements, and need not load their parser.
    from .requirements import Requirements

_LAUNCH = Path(__file__).parents[2] / "sandbox" / "launch.py"

# Each rung also loads those before it. A fork costs more the more is loaded, so a submission gets the lowest rung
# that covers its own imports; what classmates import never changes the process that it runs in.
_RUNGS = (
    ("numpy", "numpy.linalg", "matplotlib.pyplot"),
    ("pandas", "pandas.plotting._matplotlib"),
    ("scipy.stats", "seaborn", "sklearn.linear_model", "sklearn.metrics", "sklearn.model_selection", "sklearn.svm"),
)
_FOR_NOTEBOOKS = ("IPython", "numpy.random", "openpyxl", "pandas.io.formats.string", "zipfile")
# Without these the interpreter may not start, or may compute wrongly, on the machines that set them.
_MACHINE_SETTINGS = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")


@dataclass(frozen=True)
class Environment:
    """An interpreter and its libraries."""

    python: str
    packages: tuple[str, ...]
    """The folders of its installed packages."""
    requirements: "Requirements | None" = None
    """What it was built from. None for the grader's own."""
    seed: int = 0
    """For the hashes of text, and for generators that the code does not seed."""

    @classmethod
    def own(cls) -> "Environment":
        """Return the grader's own: its installed packages, and nothing else that is on its `sys.path`."""
        return cls(sys.executable, tuple(p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")))

    def command(self, **settings: object) -> list[str]:
        """Return the command that starts the sandbox in this environment."""
        return [self.python, "-s", str(_LAUNCH), json.dumps({"packages": self.packages, **settings})]


def libraries_for(imported: Collection[str], notebook: bool) -> tuple[str, ...]:
    """Return the modules to load ahead for code that imports these packages."""
    needed = set(imported)
    if notebook:
        needed.add("pandas")  # Provided code and hidden calls use it too.
    uses_torch = not needed.isdisjoint(("torch", "torchaudio", "torchvision"))
    if uses_torch:
        needed.add("numpy")
    highest = 0
    for number, rung in enumerate(_RUNGS, 1):
        if any(name.partition(".")[0] in needed for name in rung):
            highest = number
    modules = tuple(name for rung in _RUNGS[:highest] for name in rung)
    if uses_torch:
        modules += pytorch.MODULES
    return modules + _FOR_NOTEBOOKS if notebook else modules


def cache_folder() -> Path:
    """Return the folder of all that the grader caches for this user."""
    return platformdirs.user_cache_path("fair-grader")


def machine_settings() -> dict[str, str]:
    """Return those of the grader's environment variables that runs get too."""
    return {name: os.environ[name] for name in _MACHINE_SETTINGS if name in os.environ}


def variables(scratch: Path, seed: int) -> dict[str, str]:
    """Return the environment variables of a run."""
    try:
        font_cache = fonts.checked_folder(cache_folder() / "matplotlib")
    except OSError:  # No home to write to, as in many containers.
        font_cache = fonts.checked_folder(scratch / "matplotlib")
    return {
        **machine_settings(),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        **dict.fromkeys(("HOME", "USERPROFILE"), str(scratch)),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": str(seed),
        "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of a run's address space.
        "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs=-1` then works in one process.
        "TORCHINDUCTOR_CACHE_DIR": str(scratch),  # PyTorch would make a folder of its own, and leave it.
        "TORCHDYNAMO_DISABLE": "1",  # `torch.compile` then changes nothing, and needs no compiler.
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(font_cache),
    }
