"""Make imports find the student's own modules, even under names that the sandbox has loaded."""

import sys
from pathlib import Path

from ..shortcuts import switch

# Python has loaded these before it looks at the script's folder, so no file there can take their place.
_LOADED_AT_START = {*sys.builtin_module_names, "__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}


def put_first(folder: Path) -> None:
    """Look in the folder before anywhere else, as Python does for a script."""
    _unload(_modules_in(folder) - _LOADED_AT_START)
    sys.path.insert(0, str(folder))


def put_package(module: Path) -> None:
    """Let a module within a package import by any path that works from the project's folder, or from its own."""
    sys.path.append(str(module.parent))
    for folder in dict.fromkeys([Path.cwd(), top_of_package(module)]):
        put_first(folder)


def top_of_package(module: Path) -> Path:
    """Return the folder from which a module is imported: the run's, or `src` if packages lie in that."""
    source = Path.cwd() / "src"
    if source in module.parent.parents and not (source / "__init__.py").is_file():
        return source
    return Path.cwd()


def put_after_standard_library(folder: Path) -> None:
    """Look in the folder before the installed packages only, as Jupyter does."""
    _unload(_modules_in(folder) - sys.stdlib_module_names - _LOADED_AT_START)
    installed = (index for index, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages")))
    sys.path.insert(next(installed, 0), str(folder))


def _modules_in(folder: Path) -> set[str]:
    """Return the names of the modules and packages in a folder."""
    names = set()
    for path in folder.iterdir():
        if path.suffix == ".py":
            names.add(path.stem)
        elif not path.suffix and (path / "__init__.py").is_file():
            names.add(path.name)
        elif path.name == "matplotlibrc":  # matplotlib reads it only while it loads.
            switch.give_up_if_preloaded()
    return names


def _unload(names: set[str]) -> None:
    sys.dont_write_bytecode = True
    taken = {name for name in names if name in sys.modules}
    if not taken:
        return
    # In plain Python a library would get the student's module too, and may fail on it.
    switch.give_up_if_preloaded()
    for name in list(sys.modules):
        if name.partition(".")[0] in taken:
            del sys.modules[name]
