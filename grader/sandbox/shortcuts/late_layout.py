"""Put off `tight_layout` until something uses the figure again. Mostly nothing does.

The figure, its axes and the transform of their data wait as instances of subclasses that notice any use, and do the
layout just before it. If a part that the code already held is changed meanwhile, it is too late for that, and the run
gives up its shortcuts.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from . import drawable, fitting, switch

_DEFAULT_OPTIONS = {"pad": 1.08, "h_pad": None, "w_pad": None, "rect": None}
# What saving, recording and closing a figure use, none of which depends on its layout.
_HARMLESS = frozenset(
    "savefig stale _stale canvas set_canvas _set_base_canvas _canvas_callbacks _original_dpi _dpi dpi".split()  # noqa: SIM905
)

_waiting: dict[int, tuple[Any, ...]] = {}
"""For each object that waits, by its id: all that wait with it, and first the figure."""


def prepare(figure: Any, axes: Any) -> None:
    """Make the subclasses, which takes matplotlib a while."""
    for part in _parts(figure, axes):
        kind: type = type(part)
        _watchful(kind)


def _parts(figure: Any, axes: Any) -> tuple[Any, ...]:
    """Return what tells of the layout. A line or a bar finds its pixels by the transform alone."""
    return figure, axes, axes.transData


def offer(figure: Any) -> None:
    """Let a new figure's first `tight_layout` wait."""
    figure.tight_layout = functools.partial(_tight_layout, figure)


@contextlib.contextmanager
def unnoticed(figure: Any) -> Iterator[bool]:
    """Let the sandbox use a figure without its layout. Yield whether one waits."""
    parts = _waiting.get(id(figure), ())
    _stop_waiting(parts)
    try:
        yield bool(parts)
    finally:
        _wait(parts)


def _tight_layout(figure: Any, /, *args: Any, **options: Any) -> None:
    vars(figure).pop("tight_layout", None)
    has_default_options = not args and all(
        name in _DEFAULT_OPTIONS and type(value) in (float, type(None)) and value == _DEFAULT_OPTIONS[name]
        for name, value in options.items()
    )
    if has_default_options and fitting.is_sure_to_fit(figure):
        _wait(_parts(figure, figure.axes[0]))
    else:
        figure.tight_layout(*args, **options)


def _wait(parts: tuple[Any, ...]) -> None:
    for part in parts:
        _waiting[id(part)] = parts
        kind: type = type(part)
        part.__class__ = _watchful(kind)


def _stop_waiting(parts: tuple[Any, ...]) -> None:
    for part in parts:
        del _waiting[id(part)]
        object.__setattr__(part, "__class__", type(part).__base__)


def lay_out(part: Any) -> None:
    """Do the layout for which a figure, or a part of it, waits."""
    parts = _waiting[id(part)]
    _stop_waiting(parts)
    if not drawable.has_default_settings():
        switch.give_up()
    figure = parts[0]
    was_stale = figure.stale
    figure.tight_layout()
    figure.stale = was_stale


@functools.cache
def _watchful(kind: type) -> type:
    """Return a subclass with the same name, whose instances are laid out before they are used."""

    def get_attribute(part: Any, name: str) -> Any:
        if name not in _HARMLESS:
            lay_out(part)
        return object.__getattribute__(part, name)

    def set_attribute(part: Any, name: str, value: Any) -> None:
        if name == "stale" and not value:
            name = "_stale"
        elif name == "stale":
            switch.give_up()
        elif name not in ("canvas", "_original_dpi"):
            lay_out(part)
        object.__setattr__(part, name, value)

    members = {"__module__": kind.__module__, "__getattribute__": get_attribute, "__setattr__": set_attribute}
    return type(kind.__name__, (kind,), members)
