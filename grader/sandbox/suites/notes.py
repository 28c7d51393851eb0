"""The notes that the grader reads by their text."""

COMPILED = "Compiled"
"""The event that holds the compiled code of test files."""
EQUALS_ANYTHING = "`==` with anything"
BETWEEN_ITS_OWN = " between two of its objects"
"""Follows an operator whose two sides were both the student's."""
UNCHECKED_HELPER = "version of the helper "
"""Starts the note that a helper of the handout gave an answer which nothing can be set against."""


def own_name(name: str) -> str:
    """Return the note that a name was taken from the student's code."""
    return f"own `{name}`"
