"""Put the reference's answer into the student's own choice of signs or labels, so that the two can be compared."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from grader.sandbox.codec import Named, Table, vector_of

from .kinds import Kind, as_list, kind_of, number_array
from .table_forms import as_plain, as_table

UpTo = Literal["sign", "labels"]

REMARKS: dict[UpTo, str] = {
    "sign": "A whole vector may have the other sign, and that is allowed for.",
    "labels": "The labels may have any names, and the expected ones are given in yours.",
}

_Path = tuple[Any, ...]
_Pair = tuple[_Path, Any, Any]
"""The way to a part of the answer, the student's part there, and the expected one."""


def adapted(expected: Any, seen: Any, up_to: UpTo, any_order: bool) -> Any:
    """Return that form of the expected answer, among those that `up_to` allows, which is nearest to the student's."""
    if up_to == "labels" and _is_grouping(expected):
        return _regrouped(seen, expected)
    pairs = list(_pairs(seen, expected, ()))
    changes = _with_signs(pairs, any_order) if up_to == "sign" else _with_labels(pairs)
    for path, part in changes:
        expected = _replaced(expected, path, part)
    return expected


def _pairs(seen: Any, expected: Any, path: _Path) -> Iterator[_Pair]:
    """Divide an answer such as `(values, vectors)` into its parts. A tuple of single values is one part."""
    if isinstance(expected, dict) and isinstance(seen, dict) and any(map(_is_container, expected.values())):
        for key in expected:
            yield from _pairs(seen.get(key), expected[key], (*path, key))
    elif _has_parts(expected) and kind_of(seen) == Kind.SEQUENCE and isinstance(as_list(seen), list | tuple):
        for number, (own, wanted) in enumerate(zip(seen, expected, strict=False)):
            yield from _pairs(own, wanted, (*path, number))
    else:
        yield path, seen, expected


def _is_container(value: Any) -> bool:
    return kind_of(value) in (Kind.SEQUENCE, Kind.DICT, Kind.TABLE)


def _has_parts(value: Any) -> bool:
    if not isinstance(value, list | tuple) or not any(map(_is_container, value)):
        return False
    return isinstance(value, tuple) or number_array(value) is None


def _replaced(value: Any, path: _Path, part: Any) -> Any:
    if not path:
        return part
    copy = dict(value) if isinstance(value, dict) else list(value)
    copy[path[0]] = _replaced(value[path[0]], path[1:], part)
    return _with_items(value, copy)


def _with_items(container: Any, items: Any) -> Any:
    """Return a container of the same type with other items."""
    if isinstance(container, Named):
        return Named(items, container.type_name, container.fields)
    return type(container)(items)


def _entries(seen: Any, expected: Any) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """Return the entries of two parts as arrays of one shape, matched by key or label. None if they do not match."""
    if isinstance(seen, Table) and not isinstance(expected, Table):
        seen = as_plain(seen, expected)
    if isinstance(expected, Table):
        table = as_table(seen, expected, oriented=False)
        if table is None:
            return None
        own, wanted = _in_order_of(table, expected), np.asarray(expected)
    elif isinstance(expected, dict):
        if not isinstance(seen, dict) or seen.keys() != expected.keys():
            return None
        own, wanted = vector_of([seen[key] for key in expected]), vector_of(list(expected.values()))
    elif kind_of(expected) == kind_of(seen) == Kind.SEQUENCE:
        own, wanted = _array(seen), _array(expected)
    else:
        return None
    if own.squeeze().shape != wanted.squeeze().shape or not wanted.size:
        return None
    return own.reshape(wanted.shape), wanted


def _array(sequence: Any) -> NDArray[Any]:
    numbers = number_array(sequence)
    return vector_of(list(sequence)) if numbers is None else numbers


def _in_order_of(seen: Table, expected: Table) -> NDArray[Any]:
    entries = np.asarray(seen)
    if columns := _positions(seen.names, expected.names):
        entries = entries[:, columns]
    if rows := _positions(seen.labels or list(range(seen.length)), expected.labels or list(range(expected.length))):
        entries = entries[rows]
    return entries


def _positions(own: list[Any] | None, wanted: list[Any] | None) -> list[int]:
    """Return where each wanted label is among the student's, or nothing unless they are the same labels."""
    at = {repr(label): number for number, label in enumerate(own or ())}
    keys = [repr(label) for label in wanted or ()]
    return [at[key] for key in keys] if len(at) == len(own or ()) and sorted(at) == sorted(keys) else []


def _like(expected: Any, entries: NDArray[Any]) -> Any:
    """Return other entries in the container that the expected part has."""
    if isinstance(expected, Table):
        columns = entries.reshape(len(entries), -1).T
        return replace(expected, columns=[_narrowed(column) for column in columns])
    if isinstance(expected, dict):
        return dict(zip(expected, entries.tolist(), strict=True))
    if isinstance(expected, np.ndarray):
        entries = _narrowed(entries)
        return entries if entries.dtype != object else entries.tolist()
    return _with_items(expected, as_list(entries))


def _narrowed(entries: NDArray[Any]) -> NDArray[Any]:
    if entries.dtype != object or set(map(kind_of, entries.flat)) not in ({Kind.NUMBER}, {Kind.TRUTH}):
        return entries
    return np.array(entries.tolist())


def _with_signs(pairs: list[_Pair], any_order: bool) -> Iterator[tuple[_Path, Any]]:
    """Negate vectors. Beside a matrix, a vector is its eigenvalues or the like, and keeps its sign."""
    parts = [(path, expected, found) for path, seen, expected in pairs if (found := _entries(seen, expected))]
    has_matrix = any(wanted.squeeze().ndim > 1 for _, _, (_, wanted) in parts)
    for path, expected, (own, wanted) in parts:
        if has_matrix and wanted.squeeze().ndim < 2:
            continue
        if all(kind_of(entry) == Kind.NUMBER for array in (own, wanted) for entry in _one_of_each_type(array)):
            signs = _signs(_as_complex(own.squeeze()), _as_complex(wanted.squeeze()), any_order).reshape(wanted.shape)
            if (signs < 0).any() and wanted.dtype.kind != "u":
                yield path, _like(expected, np.where(signs < 0, -wanted, wanted))


def _one_of_each_type(array: NDArray[Any]) -> Any:
    return array.flat if array.dtype == object else array.flat[:1]


def _as_complex(array: NDArray[Any]) -> NDArray[Any]:
    try:
        return np.asarray(np.nan_to_num(array.astype(complex), nan=0, posinf=0, neginf=0))
    except (OverflowError, ValueError):
        return np.zeros(array.shape, complex)


def _signs(own: NDArray[Any], wanted: NDArray[Any], any_order: bool) -> NDArray[Any]:
    """Return the sign for each entry: one for a vector, and for a matrix one for each column or for each row."""
    if any_order and wanted.ndim == 2:
        nearest = [[np.abs(own - sign * row).sum(axis=1).min() for sign in (1, -1)] for row in wanted]
        return np.array([[1 if same <= negated else -1] * wanted.shape[1] for same, negated in nearest])
    choices = []
    for axis in (-2, -1) if wanted.ndim > 1 else (None,):
        agreement = (own * wanted.conj()).real.sum(axis=axis, keepdims=True)
        choices.append(np.broadcast_to(np.where(agreement < 0, -1, 1), wanted.shape))
    return min(choices, key=lambda signs: np.abs(own - signs * wanted).sum())


def _members(group: Any) -> list[str]:
    """Return a text for each member of a group, which is equal for a list, a tuple and an array of the same values."""
    if kind_of(group) not in (Kind.SEQUENCE, Kind.SET):
        return []
    arrays = ((member, number_array([member])) for member in group)
    return sorted(repr(member if array is None else _as_complex(array).tolist()) for member, array in arrays)


def _groups(value: Any) -> dict[Any, Any]:
    """Return the items of a dict by their keys, or those of a list by their places."""
    if isinstance(value, dict):
        return value
    return dict(enumerate(value)) if isinstance(value, list | tuple) else {}


def _is_grouping(value: Any) -> bool:
    """Tell whether it lists each group's members. Those are no labels: its places or its keys are."""
    groups = list(_groups(value).values())
    if isinstance(value, tuple) or any(kind_of(group) not in (Kind.SEQUENCE, Kind.SET) for group in groups):
        return False
    members = [member for group in groups for member in _members(group)]
    are_alike = len({_is_container(member) for group in groups for member in group}) == 1
    return are_alike and len(set(members)) == len(members)


def _regrouped(seen: Any, expected: Any) -> Any:
    """Put each expected group at the place or under the key at which the student has it."""
    own = _groups(seen)
    left = list(_groups(expected).values())
    if len(own) != len(left):
        return expected
    members = [_members(group) for group in left]
    placed = {}
    for name, group in own.items():
        if (key := _members(group)) in members:
            placed[name] = left.pop(members.index(key))
            members.remove(key)
    groups = {name: placed[name] if name in placed else left.pop(0) for name in own}
    return groups if isinstance(expected, dict) else list(groups.values())


def _with_labels(pairs: list[_Pair]) -> Iterator[tuple[_Path, Any]]:
    """Rename the longest part that holds labels. A part with a row for each label, such as the centres, follows."""
    candidates = []
    for path, seen, expected in pairs:
        if (found := _entries(seen, expected)) and (where := _where_labels_are(expected, found[1])):
            candidates.append((path, expected, found[0][where], found[1], where))
    if not candidates:
        return
    path, expected, own, entries, where = max(candidates, key=lambda each: each[2].size)
    wanted = entries[where]
    names = _renaming(own.ravel().tolist(), wanted.ravel().tolist())
    renamed = entries.astype(object)
    renamed[where] = vector_of([names[label] for label in wanted.ravel().tolist()]).reshape(wanted.shape)
    yield path, _like(expected, renamed)
    numbered = set(range(len(names)))
    if set(names) != numbered or set(names.values()) != numbered:
        return
    order = sorted(names, key=lambda label: names[label])
    for other_path, _, part in pairs:
        rows = number_array(part) if kind_of(part) == Kind.SEQUENCE else None
        if other_path != path and rows is not None and rows.shape[:1] == (len(names),):
            yield other_path, _like(part, rows[[int(label) for label in order]])


def _where_labels_are(expected: Any, entries: NDArray[Any]) -> tuple[Any, ...] | None:
    """Return the index of the entries that are labels: all of them, or of a frame the last column that holds labels."""
    if isinstance(expected, Table) and entries.ndim == 2:
        columns = [number for number in range(entries.shape[1]) if all(map(_is_label, entries[:, number].tolist()))]
        return (slice(None), columns[-1]) if columns else None
    return (...,) if all(map(_is_label, entries.ravel().tolist())) else None


def _is_label(value: Any) -> bool:
    return isinstance(value, int | str | np.integer) or (isinstance(value, float | np.floating) and value.is_integer())


def _renaming(own: list[Any], wanted: list[Hashable]) -> dict[Any, Any]:
    """Give each expected label a name of its own: the student's label that most often stands in its place."""
    together = Counter((label, name) for label, name in zip(wanted, own, strict=True) if _is_label(name))
    names: dict[Any, Any] = {}
    taken = set()
    for (label, name), _ in together.most_common():
        if label not in names and name not in taken:
            names[label] = name
            taken.add(name)
    # A group that the student has merged with another needs a name that they have not used.
    taken |= {name for _, name in together}
    unused = (number for number in range(len(wanted) + len(taken) + 1) if number not in taken)
    for label in wanted:
        if label not in names:
            names[label] = next(unused) if label in taken else label
            taken.add(names[label])
    return names
