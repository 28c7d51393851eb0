"""One end of the link. While it waits for an answer it also serves requests, which is how callbacks work.

Every message carries the mutable values that have changed since the last, so `student.items.append(1)` in a test
reaches the student's own list.
"""

import threading
from typing import Any, NoReturn

from . import proxies
from .channel import Channel
from .reading import Reader
from .writing import Writer


class Peer:
    """Asks the other process to do operations, and does those that it is asked to. Each side has a subclass."""

    def __init__(self, channel: Channel, writer: Writer, reader: Reader) -> None:
        self.channel = channel
        self.ledger = writer.ledger
        self.writer = writer
        self.reader = reader
        self.is_reading = False
        """A message is half read. Hashing a proxy then makes a request of its own."""
        self._turn = threading.RLock()
        proxies.connect(self)

    def do(self, operation: str, arguments: list[Any]) -> Any:
        """Do what the other process asks."""
        raise NotImplementedError

    def news(self) -> dict[str, Any]:
        """Return what else the next message must tell, such as what has been printed."""
        raise NotImplementedError

    def take_news(self, news: dict[str, Any]) -> None:
        raise NotImplementedError

    def about_error(self, error: BaseException) -> Any:
        """Return plain data that goes with an error to the other process."""
        return None

    def on_error(self, error: BaseException, about: Any) -> None:
        """Take note of an error that is about to be raised for the other process."""

    def end(self, reason: BaseException) -> NoReturn:
        """End this process, since the other has ended or a message could not cross. No `except` can prevent that."""
        raise NotImplementedError

    def attribute(self, owner: Any, name: str) -> Any:
        return self.ask("get", owner, name)

    def special(self, owner: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return self.ask("special", owner, name, args, tuple(kwargs.items()))

    def subclass(self, name: str) -> type:
        raise TypeError(f"`{name}` cannot extend a class of the tests")

    def ask(self, operation: str, *arguments: Any) -> Any:
        """Have the other process do an operation. Return its result, or raise its error."""
        with self._turn:
            self.send({"operation": operation}, arguments)
            message, values = self.serve()
        if "error" not in message:
            return values[0]
        error, cause = values
        if issubclass(type(cause), BaseException):
            error.__cause__ = cause
        self.on_error(error, message["error"])
        raise error

    def serve(self) -> tuple[dict[str, Any], list[Any]]:
        """Serve requests until a message comes that is none. Return that, and its values."""
        while True:
            message, values = self._receive()
            if "operation" not in message:
                return message, values
            self._answer(message["operation"], values)

    def _answer(self, operation: str, arguments: list[Any]) -> None:
        try:
            result = self.do(operation, arguments)
        except BaseException as error:
            self.send({"error": self.about_error(error)}, (error, error.__cause__))
        else:
            self.send({}, (result,))

    def send(self, message: dict[str, Any], values: tuple[Any, ...]) -> None:
        try:
            message["values"] = self.writer.each(values)
            if not self.is_reading:
                message["news"] = self.news()
                message["changed"] = [[number, self.writer.content(copy)] for number, copy in self.ledger.changed()]
                message["unused"] = self.ledger.unused()
            self.channel.send(message)
        except BaseException as error:  # The two ledgers no longer agree.
            self.end(error)

    def _receive(self) -> tuple[dict[str, Any], list[Any]]:
        was_reading = self.is_reading
        try:
            message = self.channel.receive()
            self.is_reading = True
            values = self.reader.each(message["values"])
            if "news" in message:
                self.take_news(message["news"])
                for number, content in message["changed"]:
                    self.reader.fill(self.ledger.copies[number], content)
                self.ledger.forget(message["unused"])
            _check_form(message, values)
        except BaseException as error:
            self.end(error)
        finally:
            self.is_reading = was_reading
        return message, values


def _check_form(message: dict[str, Any], values: list[Any]) -> None:
    if "error" in message:
        is_right = len(values) == 2 and issubclass(type(values[0]), BaseException)
    else:
        is_right = "operation" in message or len(values) == 1
    if not is_right:
        raise ValueError("this is no request and no answer")
