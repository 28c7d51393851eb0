"""Write a plain value as Python would, at bounded length, with one part of it singled out."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from grader.finding import Marked
from grader.sandbox.codec import Drained, Listed, Named, Other, Table

from . import times
from .kinds import Kind, as_list, kind_of
from .mismatch import Field, Steps

_ITEMS_BEFORE_MARK = 12
_EDGE = "\0"  # It stands on both sides of the marked part. No repr holds one.
_LONGEST_NUMBER = 10**1000
_TYPE_NAMES = {
    Drained: "an iterator or view",
    Listed: "a range or deque",
    Named: "a named tuple",
    np.ndarray: "an array",
    int: "an int",
    np.datetime64: "a date",
    np.timedelta64: "a duration",
}


def code(value: Any, limit: int = 60) -> str:
    """Write a value for a message. Unlike `quoted` this keeps spaces, which may be the difference."""
    return f"`{brief(value, limit)}`"


def brief(value: Any, limit: int = 60) -> str:
    """Write a value on one line, and cut it at `limit` characters."""
    text = re.sub(r"\n\s*", " ", _text(value, None, limit))  # Only an array's rows are on lines of their own.
    text = text.replace("`", r"\x60")
    return text if len(text) <= limit else f"{text[:limit]}…"


def outlined(value: Any, limit: int) -> str:
    """Write a value as `brief` does, but give only the size of a table or an array that does not fit."""
    text = brief(value, limit)
    if not text.endswith("…"):
        return text
    if isinstance(value, Table):
        return f"<{table_noun(value)} of {counted(value.length, 'row')}>"
    return f"<array of shape {value.shape}>" if isinstance(value, np.ndarray) else text


def described(value: Any) -> str:
    """Name a value's type and show the value, as in "a list, `[1, 2]`"."""
    if value is None:
        return "`None`"
    if isinstance(value, Other):
        return f"a `{brief(value, 100)[1:-1]}`"
    if isinstance(value, Table):
        return f"a {table_noun(value)}, {code(value)}"
    return f"{_TYPE_NAMES.get(type(value), f'a {type(value).__name__}')}, {code(value)}"


def table_noun(table: Table) -> str:
    return "series" if table.names is None else "frame"


def counted(count: int, noun: str) -> str:
    """Write "1 row" or "2 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def marked(value: Any, steps: Steps) -> Marked:
    """Write a value for the page, with the part at `steps` marked if it has one."""
    before, *rest = _text(value, steps or None, 600).split(_EDGE)
    mark, after = rest or ("", "")
    return Marked.of(before + mark + after, (len(before), len(before) + len(mark)) if mark else (0, 0))


def _text(value: Any, steps: Steps | None, room: int) -> str:
    """Write about `room` characters of a value. `steps` lead to the part to mark, and are None if it is not here."""
    if steps == ():
        return f"{_EDGE}{_text(value, None, room)}{_EDGE}"
    kind = kind_of(value)
    if kind == Kind.TABLE:
        return f"{'Series' if value.names is None else 'DataFrame'}({_text(_head_of(value, room), None, room)})"
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "biufc":
            # Entry by entry, or else one small number would put a whole array into another notation than its partner.
            return np.array2string(value, threshold=60, separator=", ", formatter={"float_kind": _entry})
        return _text(as_list(value), steps, room)
    if kind in (Kind.SEQUENCE, Kind.SET, Kind.DICT):
        return _bracketed(value, ", ".join(_parts(value, steps, room)))
    if kind in (Kind.TEXT, Kind.BYTES):
        return _with_character_marked(value, steps[0], room) if steps else repr(value[: room + 1])
    if kind in (Kind.MOMENT, Kind.TIME_OF_DAY, Kind.DURATION):
        return times.spell(value)
    if isinstance(value, Other):
        return f"<{value.kind[:100].replace(_EDGE, '')}>"
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) > _LONGEST_NUMBER:
        return "<a number of over 1,000 digits>"
    return str(value) if isinstance(value, np.generic) else repr(value)


def _entry(number: Any) -> str:
    """Write an array's float as Python would, to eight digits."""
    return repr(float(f"{number:.8g}"))


def _bracketed(container: Any, parts: str) -> str:
    if isinstance(container, list):
        return f"[{parts}]"
    if isinstance(container, Named):
        return f"{container.type_name[:60]}({parts})"
    if isinstance(container, tuple):
        return f"({parts},)" if len(container) == 1 else f"({parts})"
    return f"{{{parts}}}" if container or isinstance(container, dict) else "set()"


def _with_character_marked(text: Any, at: object, room: int) -> str:
    if not isinstance(at, int):
        return repr(text[: room + 1])
    pieces = text[max(0, at - room) : at], text[at : at + 1], text[at + 1 : at + room]
    inner = _EDGE.join(repr(piece).removeprefix("b")[1:-1] for piece in pieces)
    return f"b'{inner}'" if isinstance(text, bytes) else f"'{inner}'"


def _parts(container: Any, steps: Steps | None, room: int) -> Iterator[str]:
    """Write the items of a container: those around the marked one, or else the first."""
    is_dict = isinstance(container, dict)
    items = sorted(container, key=brief) if isinstance(container, set | frozenset) else list(container)
    fields = container.fields if isinstance(container, Named) else ()
    keys: Sequence[Any] = items if is_dict else range(len(items))
    if steps and isinstance(steps[0], Field):
        keys = fields
    at = next((number for number, key in enumerate(keys) if steps and _is_step(key, steps[0])), None)
    first = max(0, (at or 0) - _ITEMS_BEFORE_MARK)
    if first:
        yield "…"
    for number in range(first, len(items)):
        if room < 0 and number > (at or 0):
            yield "…"
            return
        item = container[items[number]] if is_dict else items[number]
        share = max(room // 2, 0)
        text = _text(item, steps[1:], share + 60) if steps and number == at else _text(item, None, share)
        if fields:
            text = f"{fields[number][:60]}={text}"
        yield f"{brief(items[number])}: {text}" if is_dict else text
        room -= len(text) + 2


def _is_step(key: Any, step: Any) -> bool:
    return kind_of(key) == kind_of(step) and bool(key == step)


def _head_of(table: Table, room: int) -> Any:
    """Return more rows of a table than there is room to write: as a dict by their labels, or else as a list."""
    columns = [as_list(column[: room + 1]) for column in table.columns]
    labels = (table.labels or [])[: room + 1]
    if labels and len(set(map(brief, labels))) == len(labels):
        columns = [dict(zip(map(_hashable, labels), column, strict=True)) for column in columns]
    return columns[0] if table.names is None else dict(zip(map(_hashable, table.names), columns, strict=True))


def _hashable(label: Any) -> Any:
    try:
        hash(label)
    except (TypeError, ValueError):
        return brief(label)
    return label
