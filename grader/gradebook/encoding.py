"""Turn the engine's objects into the stored values of `schema`, and back."""

from typing import Generic, TypeVar

import msgspec

from grader.grading.result import Result
from grader.platforms import Person

from . import schema
from .errors import StoreError
from .hand_marks import Basis, Comment, HandMark
from .records import AssignmentRecord, FeedbackView, MarkerView, StudentRecord
from .rows import GradeRow
from .shares import Shares

_Live = TypeVar("_Live")


class Codec(Generic[_Live]):
    """Encodes a class of the engine as MessagePack, by way of the class of `schema` that mirrors it."""

    def __init__(self, live: type[_Live], stored: type[msgspec.Struct]) -> None:
        self.live = live
        self.stored = stored

    def to_stored(self, value: _Live) -> msgspec.Struct:
        return msgspec.convert(value, self.stored, from_attributes=True)

    def encode(self, value: _Live) -> bytes:
        return msgspec.msgpack.encode(self.to_stored(value))

    def decode(self, data: bytes) -> _Live:
        try:
            stored = msgspec.msgpack.decode(data, type=self.stored)
            return msgspec.convert(stored, self.live, from_attributes=True)
        except msgspec.DecodeError as error:
            raise StoreError(
                f"The gradebook holds a value that this grader cannot read ({error}). "
                "If a newer grader wrote it, upgrade. Otherwise restore a copy."
            ) from error

    def encode_optional(self, value: _Live | None) -> bytes | None:
        return None if value is None else self.encode(value)

    def decode_optional(self, data: bytes | None) -> _Live | None:
        return None if data is None else self.decode(data)


ASSIGNMENT = Codec(AssignmentRecord, schema.AssignmentRecord)
BASIS = Codec(Basis, schema.Basis)
COMMENT = Codec(Comment, schema.Comment)
FEEDBACK_VIEW = Codec(FeedbackView, schema.FeedbackView)
GRADE_ROW = Codec(GradeRow, schema.GradeRow)
HAND_MARK = Codec(HandMark, schema.HandMark)
MARKER_VIEW = Codec(MarkerView, schema.MarkerView)
RECORD = Codec(StudentRecord, schema.StudentRecord)
RESULT = Codec(Result, schema.Result)
SHARES = Codec(Shares, schema.Shares)


def person_in(record: bytes) -> Person:
    """Decode only the person of an encoded `StudentRecord`."""
    stored = msgspec.msgpack.decode(record, type=schema.StudentPerson)
    return msgspec.convert(stored.person, Person, from_attributes=True)


def result_json(result: Result) -> str:
    """Return the text of `results/<student>.json`."""
    compact = msgspec.json.encode(RESULT.to_stored(result))
    return msgspec.json.format(compact, indent=1).decode() + "\n"
