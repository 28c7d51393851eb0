"""The names for which the tests use their own copy of a library, and not what the student's code has put there.

In a notebook, `np.allclose(...)` in a test uses the notebook's `np`. The verdict must not come from that process.
"""

_USUAL_NAMES = {"np": "numpy", "npt": "numpy.testing", "pd": "pandas", "pdt": "pandas.testing", "sp": "scipy"}
_PACKAGES = [
    "cmath",
    "collections",
    "copy",
    "datetime",
    "decimal",
    "fractions",
    "functools",
    "hashlib",
    "io",
    "itertools",
    "json",
    "math",
    "nose",
    "numbers",
    "numpy",
    "operator",
    "os",
    "pandas",
    "pathlib",
    "pytest",
    "random",
    "re",
    "scipy",
    "sklearn",
    "statistics",
    "string",
    "sys",
    "time",
    "torch",
    "unittest",
    "warnings",
]


def may_stand_for(name: str, module: str, is_module: bool) -> bool:
    """Tell whether a name may be taken for the module of that name, or else for that module's member of that name."""
    parts = module.split(".")
    if parts[0] not in _PACKAGES or any(part.startswith("_") for part in parts):
        return False
    return not is_module or name == parts[-1] or _USUAL_NAMES.get(name) == module


def usual_module(name: str) -> str | None:
    """Return the module that everybody imports under this name."""
    return _USUAL_NAMES.get(name)
