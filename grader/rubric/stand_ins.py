"""Keep the stand-ins of data sets in the user's cache, since making one can take seconds."""

import contextlib
import functools
import hashlib
import inspect
import os
import pickle
import sys
import threading
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import msgspec

from grader.atomic import replacing
from grader.execution.environments.environment import Environment, cache_folder

_ENGINE = Path(__file__).resolve().parents[1]


class _Entry(msgspec.Struct):
    """A cached stand-in."""

    data: bytes
    checksum: bytes
    files_read: dict[str, bytes]
    """The checksum of each file that was read while it was made, by its path from the generator's folder."""


def cached_stand_in(name: str, generator: Callable[[], bytes]) -> bytes:
    """Return what the generator returns. It is called only if the cache is damaged, or what it depends on changed."""
    function = getattr(generator, "func", generator)
    if not (inspect.isfunction(function) and Path(inspect.getfile(function)).is_file()):
        return generator()
    home = Path(inspect.getfile(function)).parent
    libraries = sorted(path.name for folder in Environment.own().packages for path in Path(folder).glob("*-info"))
    key = _checksum(b"\0".join([repr(libraries).encode(), *_ingredients(generator, {})]))
    path = cache_folder() / "stand-ins" / f"{key.hex()[:20]}-{name}"
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        entry = msgspec.msgpack.decode(path.read_bytes(), type=_Entry)
        same_files = all(_checksum((home / file).read_bytes()) == was for file, was in entry.files_read.items())
        if same_files and _checksum(entry.data) == entry.checksum:
            return entry.data
    data, files = _noting_files(generator)
    with contextlib.suppress(OSError, ValueError):  # Without a cache it is only slower.
        files_read = {os.path.relpath(file, home): _checksum(file.read_bytes()) for file in files}
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(msgspec.msgpack.encode(_Entry(data, _checksum(data), files_read)))
    return data


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _is_of_the_course(file: str | None) -> bool:
    """Tell whether a file is the instructor's, and no part of Python, a library or the grader."""
    if not file or not Path(file).is_file():
        return False
    installed = (sys.prefix, sys.base_prefix, str(_ENGINE), *Environment.own().packages, "/proc", "/sys")
    return not any(Path(file).resolve().is_relative_to(Path(folder).resolve()) for folder in installed)


def _ingredients(value: object, seen: dict[int, object]) -> Iterator[bytes]:
    """Yield the code and the data that can be reached from a value, in an order that is the same in every process.

    The values of a module's variables count too, since they may have come from other modules, or from files.
    """
    if isinstance(value, str | bytes | int | float | Path | None):
        yield repr(value).encode()
    elif isinstance(value, set | frozenset):
        yield from sorted(b"\0".join(_ingredients(each, dict(seen))) for each in value)
    elif id(value) not in seen:
        seen[id(value)] = value  # Kept alive, so that no other object gets its id.
        for part in _parts(value):
            yield from _ingredients(part, seen)


def _parts(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, types.ModuleType):
        if not _is_of_the_course(file := vars(value).get("__file__")):
            return []
        variables = {name: each for name, each in vars(value).items() if not name.startswith("__")}
        return [Path(str(file)).read_bytes(), variables]
    if isinstance(value, types.FunctionType):
        if not _is_of_the_course(value.__code__.co_filename):
            return [value.__qualname__, vars(value).get("__wrapped__")]
        enclosed = inspect.getclosurevars(value).nonlocals if value.__closure__ else {}
        module = sys.modules.get(value.__module__)
        return [module, value.__code__.co_firstlineno, value.__defaults__, value.__kwdefaults__, enclosed]
    if isinstance(value, type):
        return [sys.modules.get(value.__module__)]
    if type(value).__name__ in ("ndarray", "DataFrame", "Series"):
        return [pickle.dumps(value)]
    if _is_of_the_course(getattr(sys.modules.get(type(value).__module__), "__file__", None)):
        return [type(value), getattr(value, "__dict__", None)]
    return [getattr(value, "__dict__", {}).get("__wrapped__")]  # Such as a function under `functools.cache`.


def _noting_files(generator: Callable[[], bytes]) -> tuple[bytes, set[Path]]:
    """Call the generator. Return its data, and the course's files that it opened or imported."""
    opened: list[str] = []
    noting: int | None = threading.get_ident()

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and noting == threading.get_ident() and isinstance(arguments[0], str | Path):
            opened.append(str(arguments[0]))

    modules = set(sys.modules)
    sys.addaudithook(note)  # Python cannot remove a hook, so it is switched off below.
    try:
        data = generator()
    finally:
        noting = None
    imported = [getattr(sys.modules[name], "__file__", None) for name in set(sys.modules) - modules]
    return data, {Path(file).resolve() for file in (*opened, *imported) if file and _is_of_the_course(file)}
