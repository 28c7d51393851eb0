"""What the page of one pair shows: the matching passages side by side, and both submissions whole."""

import itertools
from dataclasses import dataclass

from .alignment import Passage, passages_of
from .comparison import Comparison
from .entrants import Entrant
from .listings import Line
from .pairs import Pair
from .rarity import Document


@dataclass(frozen=True)
class ShownLine:
    """A line, and whether it matches one of the other submission."""

    path: str
    line: Line
    matches: bool


@dataclass(frozen=True)
class ShownPassage:
    """Lines that match, in rows. A row has each side's lines up to the next match."""

    rows: list[tuple[list[ShownLine], list[ShownLine]]]
    owners: int
    """How many submissions have the rarest thing in it."""


@dataclass(frozen=True)
class PairView:
    """All that is shown of one pair."""

    passages: list[ShownPassage]
    first: list[ShownLine]
    second: list[ShownLine]


def view_of(pair: Pair, comparison: Comparison) -> PairView:
    """Read both submissions again, and line up their matching passages."""
    one, other = (comparison.rarity.documents[number] for number in (pair.first, pair.second))
    passages = passages_of(one, other, comparison.rarity)
    matches = [match for passage in passages for match in passage]
    first = _lines(comparison, comparison.entrants[pair.first], one, [match.first for match in matches])
    second = _lines(comparison, comparison.entrants[pair.second], other, [match.second for match in matches])

    def shown(passage: Passage) -> ShownPassage:
        left = _split(first, [match.first for match in passage], one)
        right = _split(second, [match.second for match in passage], other)
        return ShownPassage(list(zip(left, right, strict=True)), owners=min(match.owners for match in passage))

    return PairView([shown(passage) for passage in passages], first, second)


def _lines(comparison: Comparison, entrant: Entrant, document: Document, matching: list[int]) -> list[ShownLine]:
    marked = {line for start in matching for line in range(start, _end(start, document))}
    lines = ((listing.path, line) for listing in comparison.listings_of(entrant).files for line in listing.lines)
    return [ShownLine(path, line, matches=number in marked) for number, (path, line) in enumerate(lines)]


def _split(lines: list[ShownLine], starts: list[int], document: Document) -> list[list[ShownLine]]:
    """Cut a passage into one piece for each match."""
    return [lines[start:end] for start, end in itertools.pairwise([*starts, _end(starts[-1], document)])]


def _end(start: int, document: Document) -> int:
    """Return the number of the line after the statement that starts here."""
    return document.features.last_lines.get(start, start) + 1
