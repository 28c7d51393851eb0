"""The interpreter that runs student code, and what it loads ahead."""

import json
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import platformdirs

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
    python: str
    packages: tuple[str, ...]
    """The folders of its installed packages."""
    requirements: Path | None = None
    """The file from which it was built."""
    seed: int = 0
    """For the hashes of text, and for generators that the code does not seed."""

    @classmethod
    def own(cls) -> "Environment":
        """Runs find the installed packages that the grader finds, and nothing else on the grader's `sys.path`."""
        return cls(sys.executable, tuple(p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")))

    def command(self, **settings: object) -> list[str]:
        return [self.python, "-s", str(_LAUNCH), json.dumps({"packages": self.packages, **settings})]


def libraries_for(imported: Collection[str], notebook: bool) -> tuple[str, ...]:
    needed = [n for n, rung in enumerate(_RUNGS, 1) if any(name.partition(".")[0] in imported for name in rung)]
    rungs = _RUNGS[: max([*needed, 2 * notebook])]  # Provided code and hidden calls use pandas too.
    return tuple(name for rung in (*rungs, *[_FOR_NOTEBOOKS] * notebook) for name in rung)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("fair-grader")


def variables(scratch: Path, seed: int) -> dict[str, str]:
    fonts = cache_folder() / "matplotlib"
    try:
        fonts.mkdir(parents=True, exist_ok=True)
    except OSError:  # No home to write to, as in many containers.
        (fonts := scratch / "matplotlib").mkdir(exist_ok=True)
    return {
        **{name: os.environ[name] for name in _MACHINE_SETTINGS if name in os.environ},
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        **dict.fromkeys(("HOME", "USERPROFILE"), str(scratch)),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": str(seed),
        "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of a run's address space.
        "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs=-1` then works in one process.
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(fonts),
    }
