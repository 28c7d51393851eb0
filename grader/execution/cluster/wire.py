"""The messages between the grader and a cluster's workers. Each is plain data, sent as MessagePack."""

from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from grader.observation import Observation

_T = TypeVar("_T")
_ARRAY, _LARGE_INTEGER = 1, 2
# A file's name, or a student's text, may hold half of a surrogate pair.
_ANY_TEXT = "surrogatepass"


class Libraries(msgspec.Struct, frozen=True):
    """The environment in which a worker is to run student code."""

    requirements: list[str]
    """Empty for the worker's own environment."""
    python_version: str


class Survey(msgspec.Struct, frozen=True):
    """What a worker has, or why it is of no use."""

    refusal: str = ""
    inventory: dict[str, str] = {}
    programs: dict[str, str] = {}
    """The versions of the other languages' interpreters."""


class Setup(msgspec.Struct, frozen=True):
    """What a worker needs for all runs of one command. Only one that has passed its survey gets this."""

    libraries: Libraries
    inputs: dict[str, bytes]
    watch: list[str]
    seed: int


class Request(msgspec.Struct, frozen=True):
    """A submission, and the runs to make of it."""

    student: str
    files: dict[str, bytes]
    given: list[str]
    links: list[str]
    runs: list[str]
    """The digests of runs that the worker has been sent: the one to make, then those that may share its process."""
    shown: bool


class Reply(msgspec.Struct, frozen=True):
    """How a request went."""

    worker: str
    outcome: Literal["observed", "file missing", "file ambiguous", "fault", "not set up"]
    observed: dict[int, Observation] = {}
    """By the position of the run in the request."""
    message: str = ""


def pack(message: object) -> bytes:
    """Write a message. Raises `TypeError` if it holds anything but plain data and arrays."""
    import msgpack  # It comes with Dask, which is optional.

    def extension(value: object) -> Any:
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return msgpack.ExtType(_ARRAY, msgpack.packb((value.dtype.str, value.shape, value.tobytes())))
        if isinstance(value, int):
            return msgpack.ExtType(_LARGE_INTEGER, hex(value).encode())
        raise TypeError(f"{type(value).__name__} is not plain data")

    plain = msgspec.to_builtins(message, builtin_types=(bytes, np.ndarray))
    return bytes(msgpack.packb(plain, default=extension, unicode_errors=_ANY_TEXT))


def unpack(packed: bytes, kind: type[_T]) -> _T:
    """Read a message, and check that it is of this kind."""
    import msgpack

    def extension(code: int, data: bytes) -> object:
        if code == _LARGE_INTEGER:
            return int(data, 16)
        dtype, shape, content = msgpack.unpackb(data)
        return np.frombuffer(content, dtype).reshape(shape)

    plain = msgpack.unpackb(packed, ext_hook=extension, unicode_errors=_ANY_TEXT, strict_map_key=False)
    return msgspec.convert(plain, kind, builtin_types=(bytes,))
