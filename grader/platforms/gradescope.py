"""Gradescope: a folder for each submission, and `submission_metadata.yml`, which says whose it is."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import IO, Any

from grader.refusal import Refusal

from .downloads import Attempt, Item, Sorted
from .people import HandIn, Person
from .times import Calendar

METADATA = "submission_metadata.yml"
_UNWANTED = ("results", "history")
_MAX_BYTES = 2**30


def sort(items: Sequence[Item]) -> Sorted:
    download = Sorted()
    named = {item.name: item for item in items}
    if not (metadata := named.pop(METADATA, None)):
        return download
    for key, record in _records(metadata).items():
        fields = record if isinstance(record, dict) else {}
        people = [person for each in fields.get("submitters") or () if (person := _person(each)).label]
        if people and not (item := named.pop(key, None) or named.pop(f"{key}.zip", None)):
            download.notes.append(f"{METADATA} lists `{key}` for {people[0].label}, but it is not in the download.")
        elif people and item:
            files = [("" if item.is_folder else item.name, item)]
            for person in people:
                own = person.email.casefold() or person.number
                id = own or f"{person.name}_{key}"
                download.attempts.append(Attempt(id, id, person, _handed_in(fields.get("created_at")), files))
    if not download.attempts:
        raise Refusal(f"{METADATA} names nobody for any folder beside it. Export the submissions again.")
    download.unplaced = list(named.values())
    return download


def _person(submitter: object) -> Person:
    fields = submitter if isinstance(submitter, dict) else {}
    name, email, number = (str(fields.get(key) or "").strip() for key in ("name", "email", "sid"))
    return Person("gradescope", name, email=email, number=number)


def _handed_in(stamp: object) -> HandIn:
    with contextlib.suppress(Refusal):
        time = Calendar().read(str(stamp), METADATA)
        return HandIn(time if time.tzinfo else time.replace(tzinfo=UTC))  # As YAML has it.
    return HandIn()


@dataclass
class _Stream:
    """Some exports end the document between two records, which no parser accepts."""

    file: IO[bytes]
    size: int = 0

    def read(self, _size: int) -> bytes:
        line = self.file.readline(2**20)
        self.size += len(line)
        if self.size > _MAX_BYTES:
            raise Refusal(f"{METADATA} is larger than 1 GB. Export the class in parts.")
        return b"\n" if line.rstrip() == b"..." else line


def _records(metadata: Item) -> dict[str, object]:
    """Built from events: the autograder's output is never held, and the student number 0123 stays text."""
    import yaml

    records: dict[str, object] = {}
    try:
        with metadata.opened() as file:
            events = yaml.parse(_Stream(file), getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # type: ignore[arg-type]
            for event in events:
                if isinstance(event, yaml.MappingStartEvent):
                    records |= _value(event, events, {})
    except (yaml.YAMLError, RecursionError) as error:
        raise Refusal(f"{METADATA} is damaged: {' '.join(str(error).split())[:200]}. Export it again.") from error
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    kind = type(event).__name__
    if kind == "AliasEvent":
        return anchors.get(event.anchor)
    value: Any
    if kind == "ScalarEvent":
        value = None if not event.style and event.value in ("", "~", "null") else event.value
    elif kind == "SequenceStartEvent":
        value = []
        while type(inner := next(events)).__name__ != "SequenceEndEvent":
            value.append(_value(inner, events, anchors))
    else:
        value = {}
        while type(inner := next(events)).__name__ != "MappingEndEvent":
            key = str(_value(inner, events, anchors)).removeprefix(":")
            held = _value(next(events), events, anchors)
            value[key] = None if key in _UNWANTED else held
    if event.anchor:
        anchors[event.anchor] = value
    return value
