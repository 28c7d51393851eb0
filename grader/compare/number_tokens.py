"""How a number is written in text, and what its digits say about it."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from .numbers import Array

# The lengths are bounded, so that no token can stall a conversion.
_DIGITS = r"[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400}"
_UNSIGNED = rf"(?:(?:{_DIGITS})(?:[eE][-+]?[0-9]{{1,4}})?|nan|NaN|inf|Inf(?:inity)?)"
_START, _END = r"(?<![\w.−-])", r"(?!\w|\.[0-9])"

_BEFORE_UNIT = r"[0-9]{1,400}\.[0-9]{1,400}(?:[eE][-+]?[0-9]{1,4})?(?![ij]\b)(?=[^\W\d_]{1,10}\b)"

NUMBER = rf"{_START}[-+−]?(?:{_UNSIGNED}{_END}|{_BEFORE_UNIT})"
"""A real number as a whole token: the 4 of 164, -4, 4.5, x4 or 4th is none. A decimal may touch its unit: 3.5kg."""

_TWO_PARTS = rf"[-+]?{_UNSIGNED} {{0,20}}[-+] ?{_UNSIGNED}[ij]"
COMPLEX = rf"(?<!\w)\({_TWO_PARTS}\)|{_START}(?:{_TWO_PARTS}|[-+]?{_UNSIGNED}j){_END}"
"""As Python, numpy or MATLAB writes one: `(1+2j)`, `1. +2.j`, `1 + 2i`, `2j`."""

_NUMERATOR, _DENOMINATOR = "[0-9]{1,150}", "[1-9][0-9]{0,149}"
FRACTION = (
    rf"\bFraction\(-?{_NUMERATOR}, {_DENOMINATOR}\)"
    rf"|(?<![\w./−-])[-−]?{_NUMERATOR}/{_DENOMINATOR}(?![\w/]|\.[0-9])"
)

_GROUPS = r"(?<![\w.,−-])[-+−]?[0-9]{1,3}(?:,[0-9]{3}){1,6}"
GROUPED_DECIMAL = rf"{_GROUPS}\.[0-9]{{1,400}}(?![\w,]|\.[0-9])"
"""Such as 1,234.5."""
GROUPED_WHOLE = rf"{_GROUPS}(?!\w|[.,][0-9])"
"""Such as 12,341, which could also be two numbers."""

_WHOLE = re.compile(r"[-+−]?[0-9][0-9,]*")


def to_number(token: str) -> float:
    """Return the value of a token that is not complex."""
    token = token.replace("−", "-")
    if is_fraction(token):
        above, below = re.findall(r"-?[0-9]+", token)
        return int(above) / int(below)
    return float(token.replace(",", ""))


def to_real_or_complex(token: str) -> float | complex:
    """Return the value of any token. A complex number without an imaginary part is a real one."""
    if not is_complex(token):
        return to_number(token)
    number = complex(token.strip("()").replace(" ", "")[:-1] + "j")
    return number if number.imag else number.real


def to_exact(token: str) -> int | float | complex:
    """Return the value of any token, as an integer if it is written as one."""
    if is_whole(token):
        return int(token.replace("−", "-").replace(",", ""))
    return to_real_or_complex(token)


def is_whole(token: str) -> bool:
    return _WHOLE.fullmatch(token) is not None


def is_fraction(token: str) -> bool:
    return "/" in token or token.startswith("Fraction")


def is_complex(token: str) -> bool:
    return token.endswith(("i", "j", "i)", "j)"))


def is_scientific(token: str) -> bool:
    return "e" in token.lower()


def written_digits(token: str) -> tuple[int, int] | None:
    """Return how many significant digits a token has, and the power of ten of the last.

    A fraction, a complex number, NaN and infinity have no last digit.
    """
    if is_fraction(token) or is_complex(token):
        return None
    _, digits, exponent = Decimal(token.replace("−", "-").replace(",", "")).as_tuple()
    return (len(digits), min(exponent, 300)) if isinstance(exponent, int) else None


def printing_error(tokens: Sequence[str]) -> Array:
    """Return how far each printed number may be from the one that the program held."""
    places = {token: written[1] for token in tokens if (written := written_digits(token))}
    # In fixed notation numpy drops trailing zeros, so the longest entry shows the precision of all.
    finest = min((place for token, place in places.items() if not is_scientific(token)), default=0)
    errors = np.zeros(len(tokens))
    for index, token in enumerate(tokens):
        if token in places and is_scientific(token):
            errors[index] = 0.5 * 10.0 ** places[token]
        elif not is_fraction(token) and finest < -1:
            errors[index] = 0.5 * 10.0**finest
    return errors
