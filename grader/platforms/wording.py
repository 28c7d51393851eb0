"""Lists and counts in messages."""

from collections.abc import Iterable, Sequence


def some(names: Sequence[str], most: int = 8) -> str:
    """List the first few names, and count the rest."""
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most:,} more"
    return listed


def some_quoted(names: Iterable[str], most: int = 4) -> str:
    """List the first few names of files or columns, each in backticks."""
    return some([f"`{name}`" for name in names], most)


def one_of(names: Sequence[str]) -> str:
    """Write "A, B or C"."""
    return f"{', '.join(names[:-1])} or {names[-1]}"


def counted(count: int, noun: str) -> str:
    """Write "1 day" or "2 days"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
