"""Gradescope: a folder for each submission, and `submission_metadata.yml`, which says whose it is."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import IO, Any

import msgspec

from grader.platforms.downloads import Attempt, DownloadItem, SortedDownload
from grader.platforms.people import HandIn, Person, name_words, plain_id
from grader.platforms.platform import Platform
from grader.platforms.times import DateReader
from grader.refusal import Refusal

METADATA = "submission_metadata.yml"
_UNWANTED = ("results", "history")
_MAX_BYTES = 2**30


class Gradescope(Platform):
    """Gradescope's export of the submissions. Its marks go to another platform's gradebook."""

    name = "gradescope"
    title = "Gradescope"
    has_download = True

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        download = SortedDownload()
        unclaimed = {item.name: item for item in items}
        if METADATA not in unclaimed:
            return download
        for key, record in _records(unclaimed.pop(METADATA)).items():
            fields = record if isinstance(record, dict) else {}
            people = [person for person in map(_person, fields.get("submitters") or ()) if person.label]
            if not people:
                continue
            item = unclaimed.pop(key, None) or unclaimed.pop(f"{key}.zip", None)
            if not item:
                download.notes.append(f"{METADATA} lists `{key}` for {people[0].label}, but it is not in the download.")
                continue
            files = [("" if item.is_folder else item.name, item)]
            if len(people) > 1:
                people = [msgspec.structs.replace(person, group=key) for person in people]
            for person in people:
                id = person.email.casefold() or person.number or f"{person.name}_{key}"
                download.attempts.append(Attempt(id, id, person, _handed_in(fields.get("created_at")), files))
        if not download.attempts:
            raise Refusal(f"{METADATA} names nobody for any folder beside it. Export the submissions again.")
        download.unplaced = list(unclaimed.values())
        return download

    def is_own_download(self, download: SortedDownload, items: Sequence[DownloadItem], depth: int) -> bool:
        """The metadata is proof enough."""
        return bool(download.attempts)

    def contradicts(self, work: Person, listed: Person, by_key: bool) -> bool:
        """Students type their own number, and a slip may make it a classmate's."""
        if work.email and plain_id(work.email) in (plain_id(listed.email), plain_id(listed.username)):
            return False
        return bool(work.name and listed.name) and set(name_words(work.name)).isdisjoint(name_words(listed.name))


def _person(submitter: object) -> Person:
    fields = submitter if isinstance(submitter, dict) else {}
    name, email, number, section = (
        str(fields.get(key) or "").strip() for key in ("name", "email", "sid", "section_name")
    )
    return Person(Gradescope.name, name, email=email, number=number, section=section)


def _handed_in(stamp: object) -> HandIn:
    with contextlib.suppress(Refusal):
        time = DateReader().read(str(stamp), METADATA)
        return HandIn(time if time.tzinfo else time.replace(tzinfo=UTC))  # As YAML has it.
    return HandIn()


@dataclass
class _OneDocument:
    """The metadata without the end-of-document lines that some exports have between records, and no parser accepts."""

    file: IO[bytes]
    size: int = 0

    def read(self, _size: int) -> bytes:
        line = self.file.readline(2**20)
        self.size += len(line)
        if self.size > _MAX_BYTES:
            raise Refusal(f"{METADATA} is larger than 1 GB. Export the class in parts.")
        return b"\n" if line.rstrip() == b"..." else line


def _records(metadata: DownloadItem) -> dict[str, object]:
    """Parse the metadata by events, so that the autograder's output is not held, and the number 0123 stays text."""
    import yaml

    records: dict[str, object] = {}
    try:
        with metadata.opened() as file:
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            events = yaml.parse(_OneDocument(file), loader)  # type: ignore[arg-type]
            for event in events:
                if isinstance(event, yaml.MappingStartEvent):
                    records |= _value(event, events, {})
    except (yaml.YAMLError, RecursionError) as error:
        raise Refusal(f"{METADATA} is damaged: {' '.join(str(error).split())[:200]}. Export it again.") from error
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """Build the text, list or mapping that starts with this event."""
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
