"""Tell the work's process what a test has set up, and replay what the student's code printed, warned and logged."""

import builtins
import functools
import logging
import os
import pkgutil
import random
import sys
import types
import unittest.mock
import warnings
from typing import Any

import pytest

from ... import imports
from ..link.writing import Writer

_ABSENT = object()
# The first would tell the student's code which test this is, with its parameters.
_OWN_VARIABLES = ("PYTEST_CURRENT_TEST", "HOME")
_GENERATORS = ("random", "numpy.random")


class Surroundings:
    """The tests' end of what the two processes must have in common."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._sent: dict[str, Any] = {}
        self._originals: dict[tuple[str, str], Any] = {}
        self._patched: dict[tuple[str, str], Any] = {}
        self._seeded: set[str] = set()

    def install(self) -> None:
        """Take this process's present state as the one that the work's has too, and watch for patches and seeds."""
        self._sent = {
            "environment": dict(os.environ),
            "variables": _variables(),
            "folder": os.getcwd(),
            "argv": list(sys.argv),
        }
        for name in ("input", "print", "open"):  # Tests also replace these by plain assignment.
            self._watch(builtins, name)
        self._watch_patches()
        for name in _GENERATORS:
            imports.when_loaded(name, self._watch_seeds)

    def begin_test(self) -> None:
        self._seeded.clear()

    def _watch(self, owner: object, name: object) -> None:
        if type(owner) is types.ModuleType and isinstance(name, str) and owner is not sys:
            self._originals.setdefault((owner.__name__, name), vars(owner).get(name, _ABSENT))

    def _watch_patches(self) -> None:
        patcher: Any = unittest.mock._patch
        get_original, set_attribute = patcher.get_original, pytest.MonkeyPatch.setattr

        def watched_get_original(patch: Any) -> Any:
            self._watch(patch.getter(), patch.attribute)
            return get_original(patch)

        def watched_setattr(monkeypatch: Any, target: Any, name: Any, *args: Any, **kwargs: Any) -> None:
            if isinstance(target, str):
                owner, _, attribute = target.rpartition(".")
                self._watch(pkgutil.resolve_name(owner), attribute)
            else:
                self._watch(target, name)
            set_attribute(monkeypatch, target, name, *args, **kwargs)

        patcher.get_original = watched_get_original
        pytest.MonkeyPatch.setattr = watched_setattr  # type: ignore[method-assign,assignment]

    def _watch_seeds(self, module: types.ModuleType) -> None:
        seed = module.seed

        @functools.wraps(seed)
        def watched(*args: Any, **kwargs: Any) -> None:
            seed(*args, **kwargs)
            self._seeded.add(module.__name__)
            self._sent.pop(module.__name__, None)

        vars(module)["seed"] = watched

    def news(self) -> dict[str, Any]:
        """Return what has changed since the last message."""
        news: dict[str, Any] = {}
        if self._has_changed("variables", _variables()):
            before, now = self._sent["environment"], dict(os.environ)
            self._sent["environment"] = now
            changed = [name for name in {*before, *now} if before.get(name) != now.get(name)]
            news["environment"] = {name: now.get(name) for name in changed if name not in _OWN_VARIABLES}
        folder = os.getcwd()
        if self._has_changed("folder", folder):
            news["folder"] = self._writer.write_text(folder)
        if self._has_changed("argv", list(sys.argv)):
            news["argv"] = [self._writer.write_text(str(each)) for each in sys.argv]
        if "random" in self._seeded and self._has_changed("random", random.getstate()):
            news["random"] = self._writer.write(random.getstate())
        if "numpy.random" in self._seeded:
            name, keys, *rest = sys.modules["numpy.random"].get_state()
            if self._has_changed("numpy.random", [name, keys.tolist(), *rest]):
                news["numpy.random"] = self._sent["numpy.random"]
        if patches := self._new_patches():
            news["patches"] = patches
        return news

    def _has_changed(self, name: str, value: Any) -> bool:
        has_changed = bool(self._sent.get(name) != value)
        self._sent[name] = value
        return has_changed

    def _new_patches(self) -> list[Any]:
        """List each name in a library that has been replaced, with its value, or put back, without one."""
        patches = []
        for key, original in self._originals.items():
            module, name = key
            now = vars(sys.modules[module]).get(name, _ABSENT) if module in sys.modules else original
            if now is not self._patched.get(key, original):
                self._patched[key] = now
                patches.append([*key] if now is original or now is _ABSENT else [*key, self._writer.write(now)])
        return patches


def _variables() -> dict[Any, Any]:
    """Return the environment as Python keeps it, since to decode it for each message takes longer than to send that."""
    variables = dict(getattr(os.environ, "_data", os.environ))
    for name in _OWN_VARIABLES:
        variables.pop(os.fsencode(name), None)
    return variables


def replay(news: dict[str, Any], warned: list[Any]) -> None:
    """Print, warn and log here as the student's code has there."""
    if "stdout" in news:
        sys.stdout.write(news["stdout"])
    if "stderr" in news:
        sys.stderr.write(news["stderr"])
    for name, level, text, has_own_level in news.get("logged", ()):
        logger = logging.getLogger(name)
        if has_own_level or logger.isEnabledFor(level):
            logger.handle(logging.LogRecord(name, level, "", 0, str(text), (), None))
    for category, text in warned:
        warnings.warn_explicit(str(text), category if issubclass(category, Warning) else UserWarning, "work", 0)
