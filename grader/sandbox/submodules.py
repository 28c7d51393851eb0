"""Make a forgotten import fail as it does in plain Python.

`import matplotlib` does not give `matplotlib.pyplot`, unless something has loaded that before, as the sandbox has. So
such submodules are taken off their packages, and handed out only to code that would have had them.
"""

import contextlib
import sys
from collections.abc import Collection
from types import ModuleType
from typing import Any

from . import import_log, record
from .shortcuts import switch

_handed_out: list[tuple[ModuleType, str]] = []


def hide(spared: Collection[str]) -> None:
    """Hide the loaded submodules that their packages do not load by themselves, but for the `spared` packages."""
    # A module enters `sys.modules` for good when its code has run, so one that its package loads comes before that.
    finished: set[str] = set()
    late: dict[str, list[str]] = {}
    for name in list(sys.modules):
        finished.add(name)
        parts = name.split(".")
        if len(parts) == 1 or parts[0] in spared or name in import_log.LOADED_AT_START:
            continue
        is_public = not any(part.startswith("_") for part in parts)
        if is_public and all(".".join(parts[:end]) in finished for end in range(1, len(parts))):
            late.setdefault(name.rpartition(".")[0], []).append(parts[-1])
    for name, attributes in late.items():
        if type(package := sys.modules[name]) is ModuleType:
            _hide_in(package, attributes)


def hide_again() -> None:
    """Take back what a run was handed, before the next run in this process."""
    while _handed_out:
        package, attribute = _handed_out.pop()
        vars(package).pop(attribute, None)


def _hide_in(package: ModuleType, attributes: list[str]) -> None:
    namespace = vars(package)
    hidden = {
        attribute: namespace.pop(attribute)
        for attribute in attributes
        if attribute in namespace and namespace[attribute] is sys.modules[f"{package.__name__}.{attribute}"]
    }
    own_getattr = namespace.get("__getattr__")
    if own_getattr:  # numpy and others list the submodules that they load on first use.
        for attribute in hidden.keys() & dir(package):
            namespace[attribute] = hidden.pop(attribute)

    def get_attribute(attribute: str) -> Any:
        if attribute in hidden:
            if not record.is_students(sys._getframe(1)):
                return hidden[attribute]
            if import_log.would_be_loaded(f"{package.__name__}.{attribute}"):
                _handed_out.append((package, attribute))
                return namespace.setdefault(attribute, hidden[attribute])
            if own_getattr:
                with contextlib.suppress(AttributeError):
                    return own_getattr(attribute)
            # A library that was loaded ahead may have skipped an import that it makes only once.
            switch.give_up_if_preloaded()
        if own_getattr:
            return own_getattr(attribute)
        raise AttributeError(f"module {package.__name__!r} has no attribute {attribute!r}")

    if hidden:
        namespace["__getattr__"] = get_attribute
