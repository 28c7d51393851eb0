"""What is stored does not follow the engine's classes, and misses none of their fields."""

from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

from grader.gradebook import StoreError, encoding, schema

CODECS = {name: each for name, each in vars(encoding).items() if isinstance(each, encoding.Codec)}
KEYS = Path(__file__).with_name("stored_keys.txt")


def classes_in(kind):
    """Yield the outermost classes with fields within a type, such as `Mark` in `tuple[Mark, ...] | None`."""
    if hasattr(kind, "fields"):
        yield kind
        return
    for value in msgspec.structs.astuple(kind):
        for inner in value if isinstance(value, tuple) else [value]:
            if isinstance(inner, inspect.Type):
                yield from classes_in(inner)


def differences(live, stored):
    """Yield each field that only one of two mirrored types has."""
    for ours, theirs in zip(classes_in(live), classes_in(stored), strict=True):
        assert theirs.cls.__module__ == schema.__name__, f"{theirs.cls} is stored as it is"
        live_fields = {field.name: field.type for field in ours.fields}
        stored_fields = {field.name: field.type for field in theirs.fields}
        yield from (f"{theirs.cls.__name__}.{name}" for name in sorted(live_fields.keys() ^ stored_fields.keys()))
        for name in live_fields.keys() & stored_fields.keys():
            yield from differences(live_fields[name], stored_fields[name])


def keys_of(kind, path):
    """Yield the path of each stored key, with its default."""
    for each in classes_in(kind):
        assert not each.array_like and each.tag is None
        for field in each.fields:
            default = "required" if field.required else repr(field.default)
            yield f"{path}.{field.encode_name} = {default}"
            yield from keys_of(field.type, f"{path}.{field.encode_name}")


def stored_keys():
    return [key for name, codec in CODECS.items() for key in keys_of(inspect.type_info(codec.stored), name)]


@pytest.mark.parametrize("name", CODECS)
def test_every_field_is_stored(name):
    codec = CODECS[name]
    found = list(differences(inspect.type_info(codec.live), inspect.type_info(codec.stored)))
    assert not found, "Give these the same name in the engine and in grader/gradebook/schema.py"


def test_a_renamed_field_is_noticed():
    class Decision(msgspec.Struct):
        points: float | None = None
        comments: tuple[int, ...] = ()
        note: str = ""
        replaces: bool = False
        reason: str = ""

    found = differences(inspect.type_info(Decision), inspect.type_info(schema.Decision))
    assert list(found) == ["Decision.override", "Decision.replaces"]


def test_no_stored_key_goes_or_changes_its_default_and_new_ones_are_optional():
    """`stored_keys.txt` holds the keys that gradebooks in use may have. Add to it; take from it only in a migration."""
    frozen, now = set(KEYS.read_text("utf-8").splitlines()), set(stored_keys())
    assert not frozen - now
    old_parents = {key.partition(" = ")[0].rpartition(".")[0] for key in frozen}
    required = [key for key in now - frozen if key.endswith(" = required")]
    assert not [key for key in required if key.partition(" = ")[0].rpartition(".")[0] in old_parents]


def test_a_key_from_a_newer_grader_is_refused_and_not_dropped():
    value = msgspec.msgpack.encode({"text": "Vague.", "points": -1, "value": 5, "colour": "red"})
    with pytest.raises(StoreError, match=r"colour.*upgrade"):
        encoding.COMMENT.decode(value)
