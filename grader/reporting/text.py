"""Text and numbers for people."""

import re

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Make characters that could steer a terminal or a page visible and harmless."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def points(amount: float) -> str:
    """Write a score as every report does: to two decimals, without zeros at the end."""
    return f"{amount:.2f}".rstrip("0").rstrip(".")


def signed(amount: float, plus: bool = True) -> str:
    """Write a change of score with its sign. Without `plus`, only a minus is written."""
    if amount < 0:
        return f"−{points(-amount)}"
    return f"+{points(abs(amount))}" if plus else points(abs(amount))
