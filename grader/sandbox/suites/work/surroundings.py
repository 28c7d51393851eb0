"""Give the student's code the surroundings that the test has set up, and gather what it prints, warns and logs."""

import builtins
import contextlib
import importlib
import io
import logging
import os
import random
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from ... import record, streams
from ..link.peer import Peer

_MOST_PRINTED = 2**22
_MOST_NOTICES = 200
_ABSENT = object()


class _Output(io.TextIOBase):
    """Keeps what is printed until the next message."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._size = 0

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open, so that one call which closes the stream does not cost the later tests."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self._size < _MOST_PRINTED:
            self._parts.append(text)
            self._size += len(text)
        return len(text)

    def take(self) -> str:
        text = "".join(self._parts)
        self._parts, self._size = [], 0
        return text


class _Input(io.TextIOBase):
    """Reads the test's standard input."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> Any:
        return self._peer.ask("read", "read", size)

    def readline(self, size: int | None = -1) -> Any:
        return self._peer.ask("read", "readline", size)


class _LogHandler(logging.Handler):
    def __init__(self, notices: list[Any]) -> None:
        super().__init__()
        self._notices = notices

    def emit(self, entry: logging.LogRecord) -> None:
        if record.is_in_folder(entry.pathname) and len(self._notices) < _MOST_NOTICES:
            has_own_level = entry.name != "root" and bool(logging.getLogger(entry.name).level)
            self._notices.append([entry.name, entry.levelno, entry.getMessage(), has_own_level])


class Surroundings:
    """The work's end of what the two processes must have in common."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stdout = _Output()
        self._stderr = _Output()
        self._warnings: list[tuple[type, str]] = []
        self._logged: list[Any] = []
        self._originals: dict[tuple[str, str], Any] = {}

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Take over the streams, warnings and logging while tests are served."""
        saved = sys.stdin, sys.stdout, sys.stderr, builtins.input
        root, handler = logging.getLogger(), _LogHandler(self._logged)
        level = root.level
        with streams.captured(), warnings.catch_warnings():
            sys.stdin, sys.stdout, sys.stderr = _Input(self._peer), self._stdout, self._stderr
            builtins.input = _input
            warnings.simplefilter("always")
            warnings.showwarning = self._note_warning
            root.addHandler(handler)
            root.setLevel(logging.DEBUG)
            try:
                yield
            finally:
                sys.stdin, sys.stdout, sys.stderr, builtins.input = saved
                root.removeHandler(handler)
                root.setLevel(level)

    def _note_warning(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if len(self._warnings) < _MOST_NOTICES:
            self._warnings.append((category, str(message)))

    def news(self) -> dict[str, Any]:
        """Return what has been printed, warned and logged since the last message."""
        news = {
            "stdout": self._stdout.take(),
            "stderr": self._stderr.take(),
            "warnings": self._peer.writer.each(self._warnings),
            "logged": self._logged[:],
        }
        self._warnings.clear()
        self._logged.clear()
        return {name: each for name, each in news.items() if each}

    def take_news(self, news: dict[str, Any]) -> None:
        """Do here what the test has done to its own process."""
        read = self._peer.reader.read
        for name, value in news.get("environment", {}).items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        if "folder" in news:
            with contextlib.suppress(OSError):
                os.chdir(news["folder"])
        if "argv" in news:
            sys.argv = news["argv"]
        if "random" in news:
            random.setstate(read(news["random"]))
        if "numpy.random" in news:
            name, keys, *rest = news["numpy.random"]
            importlib.import_module("numpy.random").set_state((name, keys, *rest))
        for module, name, *value in news.get("patches", ()):
            self._patch(module, name, read(value[0]) if value else _ABSENT)

    def _patch(self, module_name: str, name: str, value: Any) -> None:
        """Replace a name in a library, or without a value put back what was there."""
        try:
            namespace = vars(importlib.import_module(module_name))
        except ImportError:
            return
        if value is _ABSENT:
            value = self._originals.pop((module_name, name), _ABSENT)
        else:
            self._originals.setdefault((module_name, name), namespace.get(name, _ABSENT))
        if value is _ABSENT:
            namespace.pop(name, None)
        else:
            namespace[name] = value


def _input(prompt: object = "", /) -> str:
    """Read a line as `input` does when it has no terminal. A test may check the prompt."""
    sys.stdout.write(str(prompt))
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
