"""Have Python's collector of reference cycles work less."""

import gc

from . import switch

_RARELY = 50_000  # New objects between two collections. A typical run ends before its first.
_MUCH_GARBAGE = 1000


def pause() -> None:
    """Collect nothing while the server loads libraries, which make many objects and little garbage."""
    gc.disable()


def resume_before_forking() -> None:
    gc.collect()
    gc.freeze()  # A collection in a child would otherwise touch, and so copy, every page of the libraries.
    gc.enable()


def begin_run() -> None:
    if switch.is_on():
        gc.set_threshold(_RARELY)


def give_up_if_to_blame() -> None:
    """Give up the shortcuts if memory, which has run out, was held by garbage that Python would have collected."""
    if switch.is_on() and gc.collect() > _MUCH_GARBAGE:
        switch.give_up()
