"""Stand-ins for the other process's objects and classes.

A class is *mirrored*: the mirror has its name, its bases and those special methods that it has, so `isinstance`,
`except` and `len` work as they do on the original. An instance of a mirror is a *proxy*, which forwards all that is
done to it.
"""

import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, Protocol

ARITHMETIC = [
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "divmod",
    "pow",
    "lshift",
    "rshift",
    "and",
    "or",
    "xor",
]
_OTHER_METHODS = """
    eq ne lt le gt ge hash bool len iter next reversed contains getitem setitem delitem call enter exit
    repr str format bytes int float complex index round trunc floor ceil neg pos abs invert array fspath
    await aiter anext aenter aexit
"""
SPECIAL_METHODS = frozenset(
    f"__{name}__"
    for name in (*_OTHER_METHODS.split(), *(side + each for each in ARITHMETIC for side in ("", "r", "i")))
)
# Any other name in double underscores is the mirror's own. Some would have libraries read memory or run code.
_ATTRIBUTES = "name qualname doc module dict annotations slots defaults code members init version author"
SPECIAL_ATTRIBUTES = frozenset(f"__{name}__" for name in _ATTRIBUTES.split())
PLAIN_BASES: tuple[type, ...] = (list, dict, set, tuple, frozenset, str, bytes, int, float, complex)
"""A proxy for an instance of a subclass of these is one too, with the same content."""
_KEPT_BY_ERRORS = ("args", "with_traceback", "add_note")
_UNNAMED_TYPES = (types.FunctionType, types.GeneratorType, types.CoroutineType, map, filter, zip, enumerate, property)
# The test frameworks look for these on whatever they meet.
_FRAMEWORKS = ("pytest", "_pytest")
_MOCKS_MARK = "_mock_name"
# The classes of these can skip or end a test.
_STEERING = (*_FRAMEWORKS, "unittest", "doctest", "bdb", "pluggy", __name__.partition(".")[0])


class Link(Protocol):
    """What a proxy needs of its process's end of the link."""

    def ask(self, operation: str, *arguments: Any) -> Any:
        """Have the other process do something, and return the result."""

    def attribute(self, owner: Any, name: str) -> Any:
        """Return an attribute of one of the other process's objects."""

    def special(self, owner: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a special method of one of the other process's objects."""

    def subclass(self, name: str) -> type:
        """Return what a `class` statement with a mirror among its bases makes."""


# Mirrors have no attributes of ours, since each name of theirs is forwarded.
_link: Link
_originals: dict[int, tuple[str, str]] = {}
"""For the mirror of a library's class, by its `id`: the module and the name of that class."""


def connect(link: Link) -> None:
    global _link
    _link = link


def is_forwarded(name: str) -> bool:
    """Tell whether an attribute of this name is looked up in the other process."""
    if name.startswith("__") and name.endswith("__"):
        return name in SPECIAL_ATTRIBUTES
    return not name.startswith(_FRAMEWORKS) and name != _MOCKS_MARK


class Mirror(type):
    """The class of each mirror."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **_: Any) -> Any:
        return _link.subclass(name)

    def __getattribute__(cls, name: str) -> Any:
        if name == "__signature__":
            return _link.ask("signature", cls)
        if name not in ("__name__", "__qualname__", "__module__", "mro") and is_forwarded(name):
            return _link.attribute(cls, name)
        return type.__getattribute__(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _link.ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _link.ask("delete", cls, name)

    def __dir__(cls) -> Any:
        return _link.ask("dir", cls)

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return _link.special(cls, "__call__", args, kwargs)

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other is not None and library_class(cls) is other)

    def __hash__(cls) -> int:
        return id(cls)

    def __subclasscheck__(cls, other: type) -> bool:
        return any(base is cls for base in type.__getattribute__(other, "__mro__"))


class _EnumMirror(Mirror):
    """The class of the mirror of an enumeration."""

    def __iter__(cls) -> Iterator[Any]:
        yield from _link.special(cls, "__iter__", (), {})

    def __len__(cls) -> int:
        return int(_link.special(cls, "__len__", (), {}))

    def __getitem__(cls, name: str) -> Any:
        return _link.special(cls, "__getitem__", (name,), {})

    def __bool__(cls) -> bool:
        return True


class Proxy:
    """The base of each mirror."""

    def __getattribute__(self, name: str) -> Any:
        kind = type(self)
        if name == "__class__":  # So `isinstance` also knows the library's class from which it comes.
            return next(filter(None, map(library_class, kind.__mro__)), kind)
        if name == "__signature__":
            return _link.ask("signature", self)
        if is_forwarded(name) and not (name in _KEPT_BY_ERRORS and issubclass(kind, BaseException)):
            return _link.attribute(self, name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if is_forwarded(name):
            _link.ask("set", self, name, value)
        else:
            object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        _link.ask("delete", self, name)

    def __dir__(self) -> Any:
        return _link.ask("dir", self)

    def __reduce_ex__(self, protocol: object) -> Any:
        raise TypeError("an object of another process cannot be pickled")

    def __copy__(self) -> Any:
        return _link.ask("copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return _link.ask("deepcopy", self)


def is_mirror(value: object) -> bool:
    return issubclass(type(value), Mirror)


def is_proxy(value: object) -> bool:
    return issubclass(type(value), Proxy)


def make_mirror(
    name: str, *, qualified: str, module: str, bases: list[type], methods: dict[str, bool], traits: list[str]
) -> type:
    """Make a mirror. `methods` has each special method that the class defines, and False for one that it turns off."""
    namespace: dict[str, Any] = {"__module__": module, "__qualname__": qualified}
    for method, is_on in methods.items():
        if method in SPECIAL_METHODS:
            namespace[method] = _forwarding(method) if is_on else None
    if "function" in traits:
        namespace["__get__"] = _bind
    if "coroutine" in traits:  # `asyncio` knows a coroutine by these.
        namespace |= dict.fromkeys(("send", "throw", "close"), _bind)
    bases = [base for base in bases if base is not object]
    if not any(map(is_mirror, bases)):
        bases.insert(0, Proxy)
    is_enum = "enum" in traits or any(type(base) is _EnumMirror for base in bases)
    mirror = type.__new__(_EnumMirror if is_enum else Mirror, name, tuple(bases), namespace)
    if "library" in traits:
        _originals[id(mirror)] = module, qualified
    return mirror


def plain_base(kind: type) -> type | None:
    """Return the plain type of which a class is a subclass, if there is one."""
    return next((base for base in PLAIN_BASES if issubclass(kind, base)), None)


def library_class(mirror: type) -> type | None:
    """Return this process's own copy of the library's class that is mirrored, if it has loaded that."""
    if id(mirror) not in _originals:
        return None
    module, name = _originals[id(mirror)]
    if module == "builtins":  # Functions, generators and their like.
        return next((kind for kind in _UNNAMED_TYPES if kind.__name__ == name), None)
    return loaded_class(module, name)


def loaded_class(module: str, name: str) -> type | None:
    """Look up a library's class, without importing anything. The test frameworks' own are never found."""
    holder = sys.modules.get(module)
    found: Any = vars(holder).get(name) if type(holder) is types.ModuleType else None
    if not issubclass(type(found), type) or is_mirror(found):
        return None
    if found.__name__ in ("Skipped", "Failed", "XFailed"):  # pytest says that these are built in.
        return None
    # A library may offer one under a name of its own, as `numpy.testing.SkipTest`.
    return None if any(base.__module__.startswith(_STEERING) for base in found.__mro__) else found


def _forwarding(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return _link.special(self, name, args, kwargs)

    method.__name__ = name
    return method


def _bind(function: Any, instance: Any = None, owner: Any = None) -> Any:
    """Let a function that is put into a class become a method."""
    return function if instance is None else types.MethodType(function, instance)
