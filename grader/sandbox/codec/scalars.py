"""Adapters for Python's numbers, text and bytes, and for values of no known type."""

import base64
import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .adapter import Adapter, Decoder, Encoder, LimitReached
from .stand_ins import Other, TooLarge

# Arithmetic on longer fractions and decimals would stall the grader.
_MOST_FRACTION_BITS = 100_000
_MOST_DECIMAL_DIGITS = 30_000


def _encode_int(value: int, encoder: Encoder) -> Any:
    number = int.__int__(value)  # A subclass cannot put in its own code.
    encoder.spend(number.bit_length() // 4)
    return number if number.bit_length() < 64 else {"int": hex(number)}  # Python limits long decimal forms.


def _encode_float(value: float, encoder: Encoder) -> Any:
    number = float.__float__(value)
    return number if math.isfinite(number) else {"float": repr(number)}


def _is_too_long(numerator: int, denominator: int) -> bool:
    return max(int.bit_length(numerator), int.bit_length(denominator)) > _MOST_FRACTION_BITS


def _encode_fraction(value: Fraction, encoder: Encoder) -> Any:
    parts = int(value.numerator), int(value.denominator)
    if _is_too_long(*parts):
        raise LimitReached
    return {"fraction": encoder.each(parts)}


def _decode_fraction(content: Any, decoder: Decoder) -> Fraction:
    numerator, denominator = decoder.each(content)
    if _is_too_long(numerator, denominator):
        raise ValueError("the fraction is too long")
    return Fraction(numerator, denominator)


def _has_too_many_digits(number: Decimal) -> bool:
    return number.is_finite() and len(number.as_tuple().digits) + abs(number.adjusted()) > _MOST_DECIMAL_DIGITS


def _encode_decimal(value: Decimal, encoder: Encoder) -> Any:
    if _has_too_many_digits(value):
        raise LimitReached
    text = Decimal.__str__(value)
    encoder.spend(len(text))
    return {"decimal": text}


def _decode_decimal(content: Any, decoder: Decoder) -> Decimal:
    number = Decimal(str(content))
    if _has_too_many_digits(number):
        raise ValueError("the decimal is too long")
    return Decimal("NaN") if number.is_snan() else number


def _encode_text(value: str, encoder: Encoder) -> Any:
    data = str.encode(value, errors="ignore")
    encoder.spend(len(data))
    whole = data.decode()
    return whole if len(whole) == len(value) else {"other": "str that is not valid Unicode"}


def encode_bytes(data: bytes | bytearray, encoder: Encoder) -> str:
    """Write bytes as text."""
    encoder.spend(len(data))
    return base64.b64encode(data).decode()


def _decode_bytearray(content: Any, decoder: Decoder) -> bytes | bytearray:
    data = base64.b64decode(content)
    return bytearray(data) if decoder.native else data


def encode_other(value: object, encoder: Encoder) -> Any:
    """Record only the type of a value."""
    return {"other": type(value).__name__[:60]}


def _decode_other(content: Any, decoder: Decoder) -> Other:
    if isinstance(content, dict):
        return TooLarge(str(content["too_large"])[:60], crowded_out=bool(content.get("crowded_out")))
    return Other(str(content))


BOOL = Adapter("", (bool,), encode=lambda value, _: value)
INT = Adapter("int", (int,), encode=_encode_int, decode=lambda content, _: int(content, 16))
FLOAT = Adapter("float", (float,), encode=_encode_float, decode=lambda content, _: float(content))
COMPLEX = Adapter(
    "complex",
    (complex,),
    encode=lambda value, encoder: {"complex": encoder.each([value.real, value.imag])},
    decode=lambda content, decoder: complex(*decoder.each(content)),
)
FRACTION = Adapter("fraction", (Fraction,), encode=_encode_fraction, decode=_decode_fraction)
DECIMAL = Adapter("decimal", (Decimal,), encode=_encode_decimal, decode=_decode_decimal)
TEXT = Adapter("", (str,), encode=_encode_text)
BYTES = Adapter(
    "bytes",
    (bytes,),
    encode=lambda value, encoder: {"bytes": encode_bytes(value, encoder)},
    decode=lambda content, _: base64.b64decode(content),
)
BYTEARRAY = Adapter(
    "bytearray",
    (bytearray,),
    encode=lambda value, encoder: {"bytearray": encode_bytes(value, encoder)},
    decode=_decode_bytearray,
)
OTHER = Adapter("other", (object,), encode=encode_other, decode=_decode_other)
