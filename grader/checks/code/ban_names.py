"""Tell whether a banned name stands for anything, since a ban of nothing would be kept by everyone.

Importing a library takes longer than grading a small class, so its source is read first.
"""

import builtins
import difflib
import functools
import importlib
import importlib.util
import inspect
import pkgutil
import re
import sys
import warnings
from collections.abc import Collection
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from grader.execution.languages import without_prefix
from grader.source.names import is_built_in

# A student may import these although this machine lacks them. The last two rows are gone from today's versions.
_KNOWN = """
    numpy scipy pandas matplotlib pylab seaborn sklearn statsmodels sympy networkx nltk spacy gensim PIL cv2 skimage
    torch torchvision tensorflow keras jax transformers xgboost lightgbm catboost mlxtend imblearn scikitplot polars
    plotly numba requests bs4 cvxpy cvxopt pulp Bio sortedcontainers more_itertools regex
    sklearn.cross_validation sklearn.grid_search
    sklearn.metrics.plot_roc_curve sklearn.metrics.plot_precision_recall_curve
"""
_SHORT_NAMES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn", "sp": "scipy"}
_TYPES = (list, str, dict, set, tuple, bytes, int, float)
_DEEPEST_IMPORT = 4
_IMPORT = re.compile(r"^ *from (\.*[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def why_unknown(name: str, provided: Collection[str]) -> str | None:
    """Say why a name stands for nothing, and what was likely meant. Return None if it stands for something.

    `provided` are the modules that come with the assignment, or that its requirements name.
    """
    top, *rest = name.split(".")
    if without_prefix(name) != name or name in _KNOWN.split():
        return None
    if is_built_in(name):
        return _why_not_in(builtins, "", [top, *rest])
    spec = _find(top, None)
    if spec is None:
        return (
            None if top in _KNOWN.split() or top in provided or top.lower() in provided else _why_no_module(top, rest)
        )
    spec, attributes = _innermost_module(spec, rest)
    if not attributes or _defines(spec, attributes, _DEEPEST_IMPORT):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _why_not_in(importlib.import_module(spec.name), spec.name, attributes)
        except ImportError:  # It is there, but needs something more.
            return None


def _find(name: str, parent: ModuleSpec | None) -> ModuleSpec | None:
    if parent:
        return PathFinder.find_spec(f"{parent.name}.{name}", parent.submodule_search_locations or [])
    spec = importlib.util.find_spec(name)
    return spec if spec and spec.origin else None  # Any folder passes for a package without one.


def _innermost_module(spec: ModuleSpec, parts: list[str]) -> tuple[ModuleSpec, list[str]]:
    while parts and (inner := _find(parts[0], spec)):
        spec, parts = inner, parts[1:]
    return spec, parts


def _defines(spec: ModuleSpec, attributes: list[str], depth: int) -> bool:
    """Tell whether a module surely has these attributes, one inside the other, without importing it."""
    if not attributes or _has(sys.modules.get(spec.name), attributes):
        return True
    text = _source(spec.origin or "")
    if len(attributes) == 1 and re.search(rf"\n(?:def|class) {attributes[0]}\b", text):
        return True
    if len(attributes) == 2 and (found := re.search(rf"(?s)\nclass {attributes[0]}\b.*?(?=\n(?:def|class) |\Z)", text)):
        return f"\n    def {attributes[1]}(" in found[0]
    for module, names in _IMPORT.findall(text) if depth else ():
        if names.startswith("*") or re.search(rf"\b{attributes[0]}\b", names):
            top, *rest = importlib.util.resolve_name(module, spec.parent).split(".")
            source = _find(top, None)
            if source and _defines(*_innermost_module(source, [*rest, *attributes]), depth - 1):
                return True
    return False


def _has(owner: object, attributes: list[str]) -> bool:
    """Tell whether a loaded module has them. The look is static, since asking may load more of it."""
    for attribute in attributes:
        if owner is not None:
            owner = inspect.getattr_static(owner, attribute, None)
    return owner is not None


@functools.cache
def _source(path: str) -> str:
    return Path(path).read_text("utf-8", "replace") if path.endswith(".py") else ""


def _why_not_in(owner: object, path: str, attributes: list[str]) -> str | None:
    for attribute in attributes:
        if not hasattr(owner, attribute):
            close = difflib.get_close_matches(attribute, dir(owner), 1)
            return f"`{path}` has no `{attribute}`." + _meant([f"{path}.{name}" for name in close])
        owner, path = getattr(owner, attribute), f"{path}.{attribute}".lstrip(".")
    return None


def _why_no_module(top: str, rest: list[str]) -> str:
    if top in _SHORT_NAMES:
        meant = [".".join([_SHORT_NAMES[top], *rest])]
    else:
        meant = [f"{each.__name__}.{top}" for each in _TYPES if hasattr(each, top)]
        meant += [f"{each}.{top}" for each in ("math", "numpy") if hasattr(importlib.import_module(each), top)]
    if not meant:
        known = [*vars(builtins), *_KNOWN.split(), *(module.name for module in pkgutil.iter_modules())]
        meant = [".".join([name, *rest]) for name in difflib.get_close_matches(top, known, 1, cutoff=0.8)]
    return f"`{top}` is neither built in nor a module." + _meant(meant)


def _meant(names: list[str]) -> str:
    if not names:
        return ""
    return f" Did you mean {' or '.join(f'`{name}`' for name in names)}?"
