"""Find the words and signs beside a printed value that make it mean another. Any others are a harmless remark."""

import re

from grader.compare.printed_values import Value

_LONGEST_LEAD = 40
_LONGEST_REMARK = 200

_NUMBER = (
    r"(?:[-+−\[(]{0,3}\.?[0-9]++(?:\.[0-9]++)?+|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b)"
)
_BEFORE_ANY = re.compile(
    r"(?:\b(?:not|minus|negative|(?:less|more|greater|fewer) than)\s+|(?<![^\s=])[-−]|√|\b(?:sqrt|exp|log|ln))$",
    re.IGNORECASE,
)
# Before an array, such a sign is a bullet.
_LOOSE_SIGN = re.compile(r"^\s*(?:[-−]\s+|[<>≤≥]=?\s*)$")
_DENIAL = re.compile(
    r"[ \t,;(]*(?:(?:which|that|this|but) )?(?:is|are|was|were)"
    r"(?:(?: not|n't) (?:it|them|right|correct|all|(?:the|my) (?:right |correct )?\w+(?=\W*$))| wrong| incorrect)\b",
    re.IGNORECASE,
)
# As in `7 were wrong`, where the number counts things.
_PLURAL_VERB = re.compile(r" (?:are|were)", re.IGNORECASE)
_MULTIPLIER = re.compile(r"k\b| ?(?i:thousand|million|billion)\b| ?[*x×·] ?(?:10\b|pi\b|π)| ?(?:pi\b|π)")
# As in a range or a date.
_HYPHENATED = re.compile(r"-[0-9]+")
_PER_CENT = re.compile(r" ?(?:%|per ?cent\b)")
# Not in parentheses, which hold a shape or a remark.
_MORE_NUMBERS = re.compile(rf"(?!\()(?=.*[0-9])[\W0-9e]+|{_NUMBER}")
# Not one that counts or describes something else, as in `and 3 steps` or `not one-hot`.
_ITEM = rf"{_NUMBER}(?![- ]?(?!(?:and|or|too|also|as|is|are)\b)[a-z])"
_CHANGE_OF_ITEMS = re.compile(
    r"[ \t,;(]*(?:(?:and|or|&|plus|minus|times|also|then|but|not|maybe|perhaps|followed by|as well as|except|except for"
    rf"|excluding|without) ){{1,3}}(?:{_ITEM}|(?:so on|more|others|the (?:first|last))(?=\W*$))",
    re.IGNORECASE,
)


def qualifier(text: str, value: Value) -> str:
    """Return what changes or denies a value in the text, as in `not 3`, `3k` or `[1, 2] and 3`. Else ""."""
    start, end = value.span
    lead = max(start - _LONGEST_LEAD, 0)
    after = text[end : end + _LONGEST_REMARK].partition("\n")[0]
    found = _BEFORE_ANY.search(text, lead, start)
    if value.array.ndim or not _PLURAL_VERB.match(after):
        found = found or _DENIAL.match(after)
    if value.array.ndim:
        found = found or _CHANGE_OF_ITEMS.match(after) or _MORE_NUMBERS.fullmatch(after.strip(" \t,;."))
    else:
        found = found or _LOOSE_SIGN.search(text, lead, start) or _MULTIPLIER.match(after) or _HYPHENATED.match(after)
        # A larger number may be a percentage that the reference prints without its sign.
        if not found and 0 < abs(value.array) <= 1:
            found = _PER_CENT.match(after)
    return found[0].strip(" \t\n,;(") if found else ""
