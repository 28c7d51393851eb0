"""Make a test's `import` of the student's code give a stand-in, and never load that code into this process."""

import builtins
import importlib
import importlib.util
import inspect
import os
import sys
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from ..link.proxies import is_mirror, is_proxy
from ..notes import own_name
from .client import Client, StandIn
from .folders import Folders
from .names import Missing, Names

# What these hold or run belongs in the work's process.
_IN_THE_WORK = ("matplotlib.pyplot", "runpy")


class WorkImports:
    """Finds and loads stand-ins. `modules` are the top-level names that mean the work, whatever else has them."""

    def __init__(self, client: Client, folders: Folders, modules: Sequence[str]) -> None:
        self._client = client
        self._folders = folders
        self._modules = set(modules)
        self._imported: set[str] = set()
        self._is_new = False

    def install(self) -> None:
        for name in list(sys.modules):
            if name.partition(".")[0] in self._modules or name in _IN_THE_WORK:
                del sys.modules[name]
        sys.meta_path.insert(0, self)
        sys.path_hooks.insert(0, self._nothing_in_the_work)
        self._forward_loading_by_path()
        self._forward_getsource()

    def _nothing_in_the_work(self, entry: str) -> Any:
        """Tests often put the current folder on `sys.path`, where the student's code may put a `difflib.py` there."""
        if not self._folders.holds_work(entry):
            raise ImportError
        return types.SimpleNamespace(find_spec=lambda *_: None)

    def _forward_loading_by_path(self) -> None:
        by_path = importlib.util.spec_from_file_location

        def spec_from_file_location(name: str, location: Any = None, **options: Any) -> ModuleSpec | None:
            if location is not None and Path(location).stem in self._modules:
                return self._spec(name, there=Path(location).stem)
            return by_path(name, location, **options)

        importlib.util.spec_from_file_location = spec_from_file_location

    def _forward_getsource(self) -> None:
        getsource = inspect.getsource

        def source_here_or_there(thing: Any) -> Any:
            if type(thing) is StandIn and "__file__" in vars(thing):
                return importlib.util.decode_source(Path(str(thing.__file__)).read_bytes())
            return self._client.ask("source", thing) if is_proxy(thing) or is_mirror(thing) else getsource(thing)

        inspect.getsource = source_here_or_there  # type: ignore[assignment]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] in self._modules or name in _IN_THE_WORK:
            return self._spec(name, there=name)
        return None

    def _spec(self, name: str, there: str) -> ModuleSpec:
        return ModuleSpec(name, self, loader_state=there, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> StandIn:
        """An import within a test runs the module's code again, so that the test sees what that prints and reads."""
        name = spec.loader_state
        is_first = name not in self._imported
        self._imported.add(name)
        module = None
        if name not in _IN_THE_WORK and not (is_first and self._client.witness.is_collecting):
            try:
                module = self._client.ask("import", name, True)
            except Exception:
                if not is_first:  # Or else it gets the module as it was loaded, past the lines that fail.
                    raise
        module = module or self._client.ask("import", name, False)
        if type(module) is not StandIn:
            raise ImportError(f"`{name}` is no module")
        for file in (f"{name.replace('.', os.sep)}.py", f"{name.replace('.', os.sep)}{os.sep}__init__.py"):
            if (self._folders.originals / file).exists():
                module.__file__ = str(self._folders.originals / file)
        self._client.helpers.add_module(module, name)
        self._is_new = True
        return module

    def exec_module(self, module: StandIn) -> None:
        """Python calls this after `create_module`, and alone for `importlib.reload`."""
        if not self._is_new:
            self._client.ask("reload", module)
        self._is_new = False

    def import_for_test(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> Any:
        """Do an `import` statement of a test file."""
        top = name.partition(".")[0]
        if not level and top not in sys.modules and self._is_only_in_the_work(top):
            self._modules.add(top)
        if level or not fromlist or (top not in self._modules and type(sys.modules.get(top)) is not StandIn):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = importlib.import_module(name)
        if "*" in fromlist:
            names: Names = globals["__builtins__"]
            names.import_all(module, globals)
            return types.SimpleNamespace(__all__=())
        return types.SimpleNamespace(**{each: self._member(module, name, each) for each in fromlist})

    def _is_only_in_the_work(self, top: str) -> bool:
        originals = self._folders.originals
        is_there = (originals / f"{top}.py").exists() or (originals / top).is_dir()
        return is_there and importlib.util.find_spec(top) is None

    def _member(self, module: Any, module_name: str, name: str) -> Any:
        witness = self._client.witness
        try:
            value, is_own = self._client.member(module, name, functions_too=False)
        except AttributeError:
            try:
                return importlib.import_module(f"{module_name}.{name}")
            except ImportError:
                missing = Missing(module_name, name, witness)
                return missing if witness.is_collecting else missing._fail()
        if is_own:
            witness.notes.trusted.add(own_name(name))
        return value
