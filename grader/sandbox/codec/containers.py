"""Adapters for Python's containers. To the grader every mapping is a dict."""

import collections
from collections.abc import Iterator, Mapping, MappingView
from typing import Any

from .adapter import MAX_ITEMS, Adapter, Decoder, Encoder, LimitReached
from .scalars import encode_other
from .stand_ins import Drained, Listed, Named

_MOST_WITH_ONE_HASH = 300
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, bool, list, set, dict)}


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys that were chosen to share a hash, since a set of those takes quadratic time to build."""
    if len(keys) > _MOST_WITH_ONE_HASH and max(collections.Counter(map(hash, keys)).values()) > _MOST_WITH_ONE_HASH:
        raise ValueError("too many keys have one hash")
    return keys


def _encode_pairs(mapping: Mapping[Any, Any], encoder: Encoder) -> list[Any]:
    return [encoder.each(pair) for pair in mapping.items()]


def _decode_pairs(content: Any, decoder: Decoder) -> dict[Any, Any]:
    keys = _spread(decoder.each(key for key, _ in content))
    return dict(zip(keys, decoder.each(item for _, item in content), strict=True))


def _mapping_adapter(tag: str, kind: type) -> Adapter:
    """Make the adapter of a kind of dict that is built from a plain one."""

    def decode(content: Any, decoder: Decoder) -> Any:
        plain = _decode_pairs(content, decoder)
        return kind(plain) if decoder.native else plain

    return Adapter(tag, (kind,), encode=lambda value, encoder: {tag: _encode_pairs(value, encoder)}, decode=decode)


def _encode_default_dict(value: Any, encoder: Encoder) -> Any:
    """A factory that is no built-in type is code, which does not cross."""
    factory = next((name for name, kind in _FACTORIES.items() if kind is value.default_factory), None)
    return {"defaultdict": [factory, _encode_pairs(value, encoder)]}


def _decode_default_dict(content: Any, decoder: Decoder) -> Any:
    factory, pairs = content
    plain = _decode_pairs(pairs, decoder)
    return collections.defaultdict(_FACTORIES.get(factory), plain) if decoder.native else plain


def _encode_tuple(value: Any, encoder: Encoder) -> Any:
    items = encoder.each(value)
    if fields := getattr(type(value), "_fields", None):
        return {"tuple": {"type": type(value).__name__, "fields": [str(field) for field in fields], "items": items}}
    return {"tuple": items}


def _decode_tuple(content: Any, decoder: Decoder) -> Any:
    if isinstance(content, list):
        return tuple(decoder.each(content))
    items = decoder.each(content["items"])
    if not decoder.native:
        name, fields = str(content["type"]), tuple(map(str, content["fields"]))
        has_names = len(set(fields)) == len(fields) == len(items) and all(map(str.isidentifier, (name, *fields)))
        return Named(items, name, fields) if has_names else tuple(items)
    kind: Any = collections.namedtuple(content["type"], content["fields"], rename=True)  # type: ignore[misc]
    return kind(*items)


def _set_adapter(tag: str, kind: type) -> Adapter:
    """Make the adapter of a kind of set. Its items are sorted, so that equal sets are encoded alike."""
    return Adapter(
        tag,
        (kind,),
        encode=lambda value, encoder: {tag: sorted(encoder.each(value), key=repr)},
        decode=lambda content, decoder: kind(_spread(decoder.each(content))),
    )


def _encode_range(value: range, encoder: Encoder) -> Any:
    if value[MAX_ITEMS:]:
        raise LimitReached
    return {"range": encoder.each([value.start, value.stop, value.step])}


def _decode_range(content: Any, decoder: Decoder) -> Any:
    numbers = range(*decoder.each(content))
    if decoder.native:
        return numbers
    decoder.unfold(len(numbers) * (1 + max(numbers.start.bit_length(), numbers.stop.bit_length()) // 64))
    return Listed(numbers)


def _decode_deque(content: Any, decoder: Decoder) -> Any:
    items, longest = content
    return collections.deque(decoder.each(items), longest) if decoder.native else Listed(decoder.each(items))


def _encode_drained(value: Any, encoder: Encoder) -> Any:
    return {"drained": encoder.each(value)} if encoder.drain else encode_other(value, encoder)


DICT = Adapter(
    "dict", (Mapping,), encode=lambda value, encoder: {"dict": _encode_pairs(value, encoder)}, decode=_decode_pairs
)
COUNTER = _mapping_adapter("counter", collections.Counter)
ORDERED_DICT = _mapping_adapter("ordereddict", collections.OrderedDict)
DEFAULT_DICT = Adapter(
    "defaultdict", (collections.defaultdict,), encode=_encode_default_dict, decode=_decode_default_dict
)
LIST = Adapter(
    "list",
    (list,),
    encode=lambda value, encoder: {"list": encoder.each(value)},
    decode=lambda content, decoder: decoder.each(content),
)
TUPLE = Adapter("tuple", (tuple,), encode=_encode_tuple, decode=_decode_tuple)
SET = _set_adapter("set", set)
FROZENSET = _set_adapter("frozenset", frozenset)
RANGE = Adapter("range", (range,), encode=_encode_range, decode=_decode_range)
DEQUE = Adapter(
    "deque",
    (collections.deque,),
    encode=lambda value, encoder: {"deque": [encoder.each(value), value.maxlen]},
    decode=_decode_deque,
)
DRAINED = Adapter(
    "drained",
    (Iterator, MappingView),
    encode=_encode_drained,
    decode=lambda content, decoder: Drained(decoder.each(content)),
)
