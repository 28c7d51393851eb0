"""The notes on a test that the grader reads by their text."""

EQUALS_ANYTHING = "`==` with anything"
BETWEEN_ITS_OWN = " between two of its objects"
"""Follows an operator whose two sides were both the student's."""


def own_name(name: str) -> str:
    """Return the note that a name was taken from the student's code."""
    return f"own `{name}`"
