"""Lists, tuples, sets and dicts, which keep the order, the distinctness and the fields of the examples'."""

import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .pattern import Choice, Draw, Learner, Pattern, Rejected, Sample, is_number, with_notes

_TRIES = 30
_WIDEST_ORDERED = 4
_WIDEST_DESCRIBED = 8
_COMPARISONS = (("<", operator.lt), (">", operator.gt), ("<=", operator.le), (">=", operator.ge), ("!=", operator.ne))


class Record(Pattern):
    """A fixed number of fields, each with a pattern of its own. It is drawn as a tuple."""

    def __init__(self, learner: Learner, samples: Sequence[Sample], names: Sequence[str] = ()) -> None:
        width = len(samples[0].value)
        self.names = list(names) or [f"field {number + 1}" for number in range(width)]
        self._fields = [
            learner.part([Sample(each.example, each.value[number]) for each in samples]) for number in range(width)
        ]
        self._orders: list[tuple[int, str, Callable[[Any, Any], Any]]] = []
        """How a field compares with the next one, as the start of an interval does with its end."""
        for number in range(width - 1) if width <= _WIDEST_ORDERED else ():
            pairs = [each.value[number : number + 2] for each in samples]
            if all(is_number(first) and type(first) is type(second) for first, second in pairs):
                held = ((sign, compare) for sign, compare in _COMPARISONS if all(itertools.starmap(compare, pairs)))
                self._orders += [(number, *each) for each in itertools.islice(held, 1)]

    def draw(self, draw: Draw) -> tuple[Any, ...]:
        for _ in range(_TRIES):
            values = tuple(field.draw(draw) for field in self._fields)
            if all(compare(values[number], values[number + 1]) for number, _, compare in self._orders):
                return values
        raise Rejected

    def describe(self) -> str:
        fields = [f"{name}: {field.describe()}" for name, field in zip(self.names, self._fields, strict=True)]
        if len(fields) > _WIDEST_DESCRIBED:
            fields[_WIDEST_DESCRIBED:] = [f"and {len(fields) - _WIDEST_DESCRIBED} more"]
        orders = [f"{self.names[number]} {sign} {self.names[number + 1]}" for number, sign, _ in self._orders]
        return f"[{'; '.join([*fields, *orders])}]"


class Converted(Pattern):
    """Another pattern's values, in the type that the examples have. `noun` names that type."""

    def __init__(self, inner: Pattern, convert: Callable[[Any], Any], noun: str, notes: Sequence[str] = ()) -> None:
        self.inner = inner
        self._convert = convert
        self._noun = noun
        self._notes = notes

    def draw(self, draw: Draw) -> Any:
        return self._convert(self.inner.draw(draw))

    def describe(self) -> str:
        return f"{with_notes(self._noun, self._notes)} of {self.inner.describe()}"


@dataclass(frozen=True)
class _Key:
    """A whole item, or one field of it, by which items may be sorted or told apart."""

    field: Any = None
    name: str = ""

    def __call__(self, item: Any) -> Any:
        return item if self.field is None else item[self.field]


class Items(Pattern):
    """Any number of items of one pattern. It is drawn as a list."""

    def __init__(
        self,
        learner: Learner,
        samples: Sequence[Sample],
        *,
        least: int = 0,
        noun: str = "items",
        item: Callable[[Sequence[Sample]], Pattern] | None = None,
        has_order: bool = True,
    ) -> None:
        """`least` is the smallest length to draw, and `item` learns the items' pattern in place of the usual way."""
        self._noun = noun
        self._examples = [list(each.value) for each in samples]
        self._size = learner.size(samples, least)
        items = [Sample(each.example, value) for each in samples for value in each.value]
        self._item = (item or learner.part)(items) if items else Choice([None])
        keys = [*_keys_of_fields(self._item, items), _Key()]
        telling = [each for each in self._examples if len(each) > 1]
        self._distinct = [key for key in keys if telling and all(_are_distinct(each, key) for each in telling)]
        if len(self._distinct) > 1:
            self._distinct.pop()  # That whole items differ goes without saying.
        orders = itertools.product(reversed(keys), (False, True)) if telling and has_order else ()
        self._order = next((order for order in orders if all(_is_sorted(each, *order) for each in telling)), None)
        self._sums_to_one = bool(telling) and all(map(_sums_to_one, self._examples))

    def draw(self, draw: Draw) -> list[Any]:
        items = self._drawn(draw, self._size.draw(draw))
        if len(items) > 1 and not self._distinct and draw.chance(0.1):
            half = len(items) // 2
            items[-half:] = reversed(items[:half])
        if self._sums_to_one:
            total = sum(items)
            if not total:
                raise Rejected
            items = [each / total for each in items]
        if self._order:
            key, descending = self._order
            try:
                items.sort(key=key, reverse=descending)
            except TypeError:
                raise Rejected from None
        draw.sequences.append(items)
        return items

    def _drawn(self, draw: Draw, count: int) -> list[Any]:
        items: list[Any] = []
        taken: set[tuple[int, str]] = set()
        borrowed = self._borrowed(draw)
        for _ in range(_TRIES * count):
            item = borrowed.pop(0) if borrowed else self._item.draw(draw)
            marks = {(number, repr(key(item))) for number, key in enumerate(self._distinct)}
            if taken.isdisjoint(marks):
                taken |= marks
                items.append(item)
            if len(items) == count:
                break
        if len(items) < count:
            raise Rejected
        return items

    def _borrowed(self, draw: Draw) -> list[Any]:
        """Sometimes return items to start with: those of another part of the case, or the end of an example."""
        if not isinstance(self._item, Choice) or draw.chance(0.6):
            return []
        if draw.sequences and draw.chance(0.7):
            other = draw.random.choice(draw.sequences)
            known = set(map(repr, self._item.values))
            return [each for each in draw.random.sample(other, len(other)) if repr(each) in known]
        example = draw.random.choice(self._examples)
        return example[draw.random.randint(0, len(example) // 2) :]

    def describe(self) -> str:
        notes = []
        if self._order:
            key, descending = self._order
            direction = "descending" if descending else "ascending"
            notes.append(f"{direction} by {key.name}" if key.name else direction)
        if self._distinct:
            names = ", ".join(key.name for key in self._distinct[:_WIDEST_DESCRIBED])
            notes.append(f"distinct in {names}" if names else "distinct")
        if self._sums_to_one:
            notes.append("scaled to sum to 1")
        return f"{with_notes(f'{self._size.describe()} {self._noun}', notes)}, each {self._item.describe()}"


def _keys_of_fields(pattern: Pattern, items: Sequence[Sample]) -> list[_Key]:
    record = pattern.inner if isinstance(pattern, Converted) else pattern
    if not isinstance(record, Record):
        return []
    first = items[0].value
    fields = first if isinstance(first, dict) else range(len(first))
    return [_Key(field, name) for field, name in zip(fields, record.names, strict=True)]


def _are_distinct(items: Sequence[Any], key: _Key) -> bool:
    return len({repr(key(item)) for item in items}) == len(items)


def _is_sorted(items: Sequence[Any], key: _Key, descending: bool) -> bool:
    keys = [key(item) for item in (reversed(items) if descending else items)]
    try:
        return all(first <= second for first, second in itertools.pairwise(keys)) and keys[0] != keys[-1]
    except (TypeError, ValueError):  # They have no order.
        return False


def _sums_to_one(items: Sequence[Any]) -> bool:
    return all(isinstance(each, float) and each >= 0 for each in items) and math.isclose(sum(items), 1)


def learn_sequence(learner: Learner, samples: Sequence[Sample], is_argument: bool, least: int = 0) -> Pattern:
    """Learn from lists, tuples or their like. Those of one length are records, if they are items or of mixed types."""
    first = samples[0].value
    convert = getattr(first, "_make", type(first))  # A named tuple is made in its own way.
    has_one_length = len({len(each.value) for each in samples}) == 1 and len(first) > 0
    is_mixed = len({float if is_number(each) else type(each) for each in first}) > 1
    is_item = not is_argument and len(samples) > len({each.example for each in samples})
    is_record = is_item or hasattr(first, "_fields") or (is_mixed and isinstance(first, tuple))
    if has_one_length and is_record:
        pattern: Pattern = Record(learner, samples, getattr(first, "_fields", ()))
    else:
        pattern = Items(learner, samples, least=least)
    return Converted(pattern, convert, f"a {type(first).__name__}")


def learn_set(learner: Learner, samples: Sequence[Sample]) -> Pattern:
    kind = type(samples[0].value)
    listed = [Sample(each.example, sorted(each.value, key=repr)) for each in samples]
    return Converted(Items(learner, listed, has_order=False), kind, f"a {kind.__name__}")
