"""Code reduced to what stays when it is laid out anew and its own names are changed."""

from typing import NamedTuple

OWN_NAME = "_"
"""Stands for any name that the student chose."""


class Statement(NamedTuple):
    """One statement, or the heading of a block."""

    line: int
    last_line: int
    words: list[str]
    """Its keywords, operators, literals and library names."""
    function: str
    """The name of the outermost function that holds it, or empty."""


class Skeleton(NamedTuple):
    """What two pieces of code are compared by. Lines count from 1."""

    statements: list[Statement]
    texts: list[tuple[int, str]]
    """The comments and the quoted texts, each with its first line."""
    chains: list[tuple[int, tuple[str, ...]]]
    """Operations that feed each other, each with the line of the last. Empty if the code cannot be parsed."""
