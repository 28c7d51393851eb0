"""Compare printed text with the reference's: its words exactly, and its numbers by their values."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .doubts import Doubt
from .kinds import largest_float
from .number_differences import Difference, compare
from .number_tokens import (
    COMPLEX,
    GROUPED_DECIMAL,
    GROUPED_WHOLE,
    NUMBER,
    is_scientific,
    is_whole,
    to_exact,
    to_real_or_complex,
    written_digits,
)
from .numbers import Context
from .tolerance import ALL_DIGITS, SINGLE, Tolerance

Tokens = NDArray[Any]
"""An array of numbers as they are written."""
_Frozen = tuple[tuple[str, ...], tuple[int, ...]]
"""The same as tokens and a shape."""

_NUMBER = re.compile(f"{COMPLEX}|{NUMBER}")
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:[a-z]+[0-9]*_?\(([^()]*)\)|(True|False)_)")
_MIDNIGHT = re.compile(r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})[ T]00:00:00(?:\.0+)?(?![0-9.+-])")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_WHOLE_BEFORE_UNIT = re.compile(r"(?<![\w.])[0-9]{1,20}(?![ij]\b|[eE][-+][0-9])(?=[^\W\d_]{1,10}\b)")
_GROUPED = re.compile(f"{GROUPED_DECIMAL}|{GROUPED_WHOLE}")
_PADDED = re.compile(r"[-+−]?0[0-9]+")
# These signs part words by themselves, so a space beside one changes nothing.
_WORD = re.compile(r"[,:;=()\[\]{}]|[^\s,:;=()\[\]{}]+")
_DOUBLE_QUOTED = re.compile(r"""([\[({,:] ?)"([^"']*)"(?= ?[\])},:])""")
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{6,16}(?=>)")
# A word that says that the decimals after it number something, as in `version 1.10` or `sections: [2.9, 2.10]`.
_VERSIONS = re.compile(
    r"(?:\b(?:version|python(?= 3)|(?<!cross.)section|chapter)s?(?: number| is| are)?|§)"
    r"""[\s:=\[('"]*+[0-9]+\.[0-9]+(?:(?:['"]?, ?['"]?|' ')[0-9]+\.[0-9]+)*""",
    re.IGNORECASE,
)
_DECIMALS = re.compile(r"\.([0-9]{1,2})\b")
_FIELDS = re.compile(r"(?<=\w\()\w+=[^()]*(?=\))")
_ITEMS_IN_BRACES = re.compile(r"(?<=\{)[^{}]*(?=\})")
_INK = re.compile(r"[*#@/\\^█]")
# `%g` and pandas keep six digits, whether or not anybody chose to round.
_USUAL_DIGITS = 6
# A `float32` is printed with seven to nine digits.
_SINGLE_DIGITS = 7
_MOST_REMEMBERED_TOKENS = 1000
_LONGEST_EXACT_FLOAT = 15


def compare_tokens(
    seen: Tokens,
    expected: Tokens,
    tolerance: Tolerance,
    *,
    beside: float = 0,
    among_words: bool = False,
) -> Difference | None:
    """Compare two arrays of numbers as they are written. One that the reference writes as an integer is a count.

    The exception is an answer of its own for which the rubric states a relative tolerance, since that can be meant
    for nothing else. Numbers `among_words` are only a part of the answer.
    """
    if max(seen.size, expected.size) > _MOST_REMEMBERED_TOKENS:
        return _compare_tokens(seen, expected, tolerance, beside, among_words)
    own, wanted = (tuple(seen.flat), seen.shape), (tuple(expected.flat), expected.shape)
    return _remembered(own, wanted, tolerance, beside, among_words)


@functools.lru_cache(maxsize=512)
def _remembered(
    seen: _Frozen, expected: _Frozen, tolerance: Tolerance, beside: float, among_words: bool
) -> Difference | None:
    """Compare each two arrays once, since a class prints each answer in only a few ways."""
    return _compare_tokens(tokens_array(*seen), tokens_array(*expected), tolerance, beside, among_words)


def _compare_tokens(
    seen: Tokens, expected: Tokens, tolerance: Tolerance, beside: float, among_words: bool
) -> Difference | None:
    difference = _compare_values(seen, expected, tolerance, beside, among_words)
    if difference or seen.size != expected.size:
        return difference
    for index, (token, other) in enumerate(zip(seen.flat, expected.flat, strict=True)):
        # No number is printed with leading zeros by itself. They are the digits of a time, a code or a row of bits.
        if _PADDED.fullmatch(other) and len(token) != len(other):
            message = f": you have {token}; expected {other}, with its leading zeros."
            return Difference(message, gist="its leading zeros are wrong", index=index)
    return None


def _compare_values(
    seen: Tokens, expected: Tokens, tolerance: Tolerance, beside: float, among_words: bool
) -> Difference | None:
    is_rounded = any(map(is_scientific, seen.flat))  # That is how numpy prints large whole floats.
    has_counts = (among_words or tolerance.relative is None) and not is_rounded
    wanted = _numbers(expected, [has_counts and is_whole(token) for token in expected.flat])
    own = _numbers(seen, [is_whole(token) and len(token) > _LONGEST_EXACT_FLOAT for token in seen.flat])
    context = Context(beside=beside, scientific=is_rounded)
    difference = compare(own, wanted, tolerance, context)
    if difference is None or difference.index is None:
        return difference
    coarsest = largest_float(wanted) / 10 ** (tolerance.fewest_digits - 1)
    pairs = zip(seen.flat, expected.flat, strict=True)
    slack = np.reshape([_dropped(token, other, coarsest) for token, other in pairs], expected.shape)
    if slack.any():
        difference = compare(own, wanted, tolerance, replace(context, slack=slack))
    if difference and not difference.doubt and _only_lacks_rounding(seen, expected):
        message = f"{difference.message} It rounds to that: round it as the task asks."
        return replace(difference, message=message, gist="it is not rounded as the task asks")
    if difference and tolerance.relative is None and (_may_be_single(seen) or _may_be_single(expected)):
        as_single = replace(tolerance, relative=SINGLE.relative, digits=ALL_DIGITS)
        if compare(own, wanted, as_single, replace(context, slack=slack)) is None:
            return Difference(difference.message, index=difference.index, doubt=Doubt.SINGLE_PRECISION)
    return difference


def _may_be_single(tokens: Tokens) -> bool:
    """Tell whether these are written as `float32` numbers are in full. So may doubles be, to a few decimals."""
    written = [written_digits(token) for token in tokens.flat]
    if not any(each and each[0] >= _SINGLE_DIGITS and each[1] < -2 for each in written):
        return False
    numbers = [to_real_or_complex(token).real for token in tokens.flat]
    with np.errstate(over="ignore"):
        return all(float(str(np.float32(number))) == number for number in numbers)


def _numbers(tokens: Tokens, integers: Sequence[bool]) -> NDArray[Any]:
    pairs = zip(tokens.flat, integers, strict=True)
    numbers = [to_exact(token) if is_integer else to_real_or_complex(token) for token, is_integer in pairs]
    return np.array(numbers, dtype=object if any(integers) else None).reshape(tokens.shape)


def _dropped(seen: str, expected: str, coarsest: float) -> float:
    """Return how much of the difference between two tokens the mere printing of one of them explains.

    `coarsest` is the worth of a last digit that leaves the answer's largest entry enough significant ones.
    """
    own, wanted = written_digits(seen), written_digits(expected)
    if own is None or wanted is None or is_whole(expected):
        return 0
    (own_digits, own_place), (digits, place) = own, wanted
    if is_whole(seen) and own_digits >= _USUAL_DIGITS:
        return 0.5
    # pandas chooses a notation for each column, so that a table's entries are not all rounded alike.
    if place < own_place <= -_USUAL_DIGITS and 10.0**own_place <= coarsest:
        return 0.5 * 10.0**own_place
    # A short number such as 2.5 or 19.99 is exact, or rounded because the task says so.
    if is_scientific(expected):
        is_cut = digits >= 4
    else:
        is_cut = place <= -_USUAL_DIGITS or (place <= -4 and digits >= 3)
    return 0.5 * 10.0**place if is_cut and own_place < place else 0


def _only_lacks_rounding(seen: Tokens, expected: Tokens) -> bool:
    """Tell whether a single number has more decimals than the reference's, and rounds to that."""
    if expected.size != 1:
        return False
    own, wanted = written_digits(seen.item()), written_digits(expected.item())
    if own is None or wanted is None or not own[1] < wanted[1] < -1:
        return False
    return round(to_real_or_complex(seen.item()).real, -wanted[1]) == to_real_or_complex(expected.item())


def tokens_array(tokens: Sequence[str], shape: tuple[int, ...]) -> Tokens:
    """Arrange the tokens of an array's entries as `compare_tokens` takes them."""
    return np.array(tokens, dtype=object).reshape(shape)


def compare_line(seen: str, expected: str, tolerance: Tolerance, beside: float = 0) -> Difference | None:
    """Compare two lines, but for spacing. `beside` is the size of the largest float in the whole output."""
    if seen == expected:
        return None
    # Where an object lies in memory, as in `<map object at 0x7f3a10>`, differs from run to run.
    seen, expected = _ADDRESS.sub("", seen), _ADDRESS.sub("", expected)
    if not _COLOUR.search(expected):
        seen = without_colours(seen)
    seen, expected = unicodedata.normalize("NFC", seen), unicodedata.normalize("NFC", expected)
    difference = _compare_parts(seen, expected, tolerance, beside)
    if difference is None:
        if _is_drawing(expected) and seen.rstrip() != expected.rstrip():
            return Difference("", doubt=Doubt.DRAWING)
        return Difference("", doubt=Doubt.VERSION) if is_other_version(seen, expected) else None
    ungrouped = _without_thousands(seen), _without_thousands(expected)
    if ungrouped != (seen, expected) and _compare_parts(*ungrouped, tolerance, beside) is None:
        return None
    requoted = _with_single_quotes(seen), _with_single_quotes(expected)
    if requoted != (seen, expected) and _compare_parts(*requoted, tolerance, beside) is None:
        # Double quotes that the solution chose may be those of JSON, which takes no others.
        return None if requoted[1] == expected else Difference("", doubt=Doubt.QUOTES)
    days = _MIDNIGHT.sub("", seen), _MIDNIGHT.sub("", expected)
    if days != (seen, expected) and _compare_parts(*days, tolerance, beside) is None:
        return Difference("", doubt=Doubt.NOTATION)
    reordered = _sorted_items(seen), _sorted_items(expected)
    if reordered != (seen, expected) and _compare_parts(*reordered, tolerance, beside) is None:
        return Difference("", doubt=Doubt.ITEM_ORDER)
    return difference


def is_other_version(seen: str, expected: str) -> bool:
    """Tell whether two lines with equal numbers may name different versions or sections, as 1.1 and 1.10 do."""
    if _DECIMALS.findall(seen) == _DECIMALS.findall(expected):
        return False
    own, wanted = (
        [int(decimals) for named in _VERSIONS.findall(line) for decimals in _DECIMALS.findall(named)]
        for line in (seen, expected)
    )
    return len(own) == len(wanted) and own != wanted


def without_colours(text: str) -> str:
    """Remove the codes that colour text in a terminal."""
    return _COLOUR.sub("", text)


def _is_drawing(line: str) -> bool:
    """Tell whether a line is a part of a picture, such as a pyramid of stars, whose spaces give it its shape."""
    return _INK.search(line) is not None and not any(character.isalnum() for character in line)


def _without_thousands(line: str) -> str:
    """Write 1,234.5 as 1234.5. In a list, or in a row of a CSV file, the comma parts two numbers and stays."""
    if "[" in line or re.fullmatch(r"[\w.,-]+", line.strip()):
        return line
    return _GROUPED.sub(lambda number: number[0].replace(",", ""), line)


def _with_single_quotes(line: str) -> str:
    """Write the texts in a list, a tuple or a dict as Python does: ["a"] as ['a']."""
    return _DOUBLE_QUOTED.sub(r"\1'\2'", line)


def _sorted_items(line: str) -> str:
    """Sort the items of each innermost dict, set or named tuple in a line."""

    def sort(items: re.Match[str]) -> str:
        return ", ".join(sorted(_split_items(items[0])))

    return _FIELDS.sub(sort, _ITEMS_IN_BRACES.sub(sort, line))


def _split_items(text: str) -> Iterator[str]:
    """Split at the commas that stand in no bracket, so that an inner list keeps its order."""
    depth, parts = 0, []
    for part in text.split(","):
        parts.append(part)
        depth += sum(map(part.count, "([")) - sum(map(part.count, ")]"))
        if depth <= 0:
            yield ",".join(parts).strip()
            depth, parts = 0, []
    if parts:
        yield ",".join(parts).strip()


def _compare_parts(seen: str, expected: str, tolerance: Tolerance, beside: float) -> Difference | None:
    """Compare the words of two lines, and then their numbers."""
    seen, expected = (_WHOLE_BEFORE_UNIT.sub(r"\g<0> ", _NUMPY_SCALAR.sub(r"\1\2", line)) for line in (seen, expected))
    if _words(seen) != _words(expected):
        return Difference("")
    own, wanted = _NUMBER.findall(seen), _NUMBER.findall(expected)
    # The numbers in brackets are those of one array. Those of a sentence may be as unlike as a mass and a charge.
    if "[" in expected:
        groups = [(own, wanted)]
    else:
        groups = [([token], [other]) for token, other in zip(own, wanted, strict=True)]
    doubt = None
    for tokens, others in groups:
        if tokens != others:
            arrays = tokens_array(tokens, (-1,)), tokens_array(others, (-1,))
            difference = compare_tokens(*arrays, tolerance, beside=beside, among_words=True)
            if difference and not difference.doubt:
                return difference
            doubt = doubt or difference
    return doubt


def _words(line: str) -> list[list[str]]:
    return [_WORD.findall(part) for part in _NUMBER.split(line)]


def skeleton(line: str) -> str:
    """Reduce a line to what stays the same when its numbers, spacing or case change."""
    return "".join(_NUMBER.sub("0", line[:1000]).lower().split())


def largest_printed(text: str) -> float:
    """Return the size of the largest number in a text that is not written as an integer, or 0."""
    return largest_float([to_exact(token) for token in _NUMBER.findall(text)])
