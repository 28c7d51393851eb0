"""Write a plain value as Python would, at bounded length, with one part of it singled out."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from grader.finding import Marked
from grader.sandbox.codec import Other, Table

Steps = tuple[Any, ...]
"""The positions and keys that lead to a part of a value."""

_AROUND = 12
_EDGE = "\0"  # No repr holds one.
_LONGEST_NUMBER = 10**1000


def code(value: Any, limit: int = 60) -> str:
    """For a message. Unlike `quoted` it keeps spaces, which may be the difference."""
    return f"`{brief(value, limit)}`"


def brief(value: Any, limit: int = 60) -> str:
    text = re.sub(r"\n\s*", " ", _text(value, None, limit))  # Only an array's rows are on lines of their own.
    text = text.replace("`", r"\x60")
    return text if len(text) <= limit else f"{text[:limit]}…"


def outlined(value: Any, limit: int) -> str:
    """Like `brief`, but a table or an array that does not fit is known by its size."""
    if not (text := brief(value, limit)).endswith("…"):
        return text
    if isinstance(value, Table) and value.columns:
        return f"<{'series' if value.names is None else 'frame'} of {len(value.columns[0])} rows>"
    return f"<array of shape {value.shape}>" if isinstance(value, np.ndarray) else text


def marked(value: Any, steps: Steps) -> Marked:
    """The value, with the part at `steps` marked if it has one."""
    before, *rest = _text(value, steps or None, 600).split(_EDGE)
    mark, after = rest or ("", "")
    return Marked.of(before + mark + after, (len(before), len(before) + len(mark)) if mark else (0, 0))


def _text(value: Any, steps: Steps | None, room: int) -> str:
    if steps == ():
        return f"{_EDGE}{_text(value, None, room)}{_EDGE}"
    if isinstance(value, Table):
        value = as_labelled(value)
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=6, threshold=60, separator=", ")
    if isinstance(value, dict | list | tuple | set | frozenset):
        parts = ", ".join(_parts(value, steps, room))
        if isinstance(value, tuple):
            return f"({parts}{',' * (len(value) == 1)})"
        return f"[{parts}]" if isinstance(value, list) else f"{{{parts}}}" if value or value == {} else "set()"
    if isinstance(value, str | bytes) and steps and isinstance(steps[0], int):
        at = steps[0]
        pieces = value[max(0, at - room) : at], value[at : at + 1], value[at + 1 : at + room]
        inner = (repr(piece).removeprefix("b")[1:-1] for piece in pieces)
        return "b" * isinstance(value, bytes) + f"'{_EDGE.join(inner)}'"
    if isinstance(value, Other):
        return f"<{value.kind[:100].replace(_EDGE, '')}>"
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) > _LONGEST_NUMBER:
        return "<a number of over 1,000 digits>"
    return repr(value[: room + 1] if isinstance(value, str | bytes) else value)


def _parts(container: Any, steps: Steps | None, room: int) -> Iterator[str]:
    is_dict = isinstance(container, dict)
    items = sorted(container, key=brief) if isinstance(container, set | frozenset) else list(container)
    keys = items if is_dict else range(len(items))
    at = next((number for number, key in enumerate(keys) if steps and key == steps[0]), None)
    if first := max(0, (at or 0) - _AROUND):
        yield "…"
    for number in range(first, len(items)):
        if room < 0 and number > (at or 0):
            yield "…"
            return
        item, rest = items[number], steps[1:] if steps and number == at else None
        text = _text(container[item] if is_dict else item, rest, max(room // 2, 0) + 60 * (number == at))
        yield f"{brief(item)}: {text}" if is_dict else text
        room -= len(text) + 2


def as_labelled(table: Table) -> Any:
    """A table as dicts, as far as it has labels: of columns by name, and of entries by the label of their row."""
    columns = table.columns
    if table.labels and len(set(map(brief, table.labels))) == len(table.labels):
        labels = [label if isinstance(label, str | float | int | tuple) else brief(label) for label in table.labels]
        columns = [dict(zip(labels, as_list(column), strict=False)) for column in columns]
    return columns[0] if table.names is None else dict(zip(table.names, columns, strict=True))


def as_list(items: Any) -> Any:
    return items.tolist() if isinstance(items, np.ndarray) else items
