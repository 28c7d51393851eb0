"""Compare a class: read each piece of work, weigh its features, and find the pairs."""

import functools
from collections.abc import Sequence

from grader.rubric import Assignment

from .entrants import Entrant, Rivals
from .features import Features, features_of
from .given import given_listings
from .listings import Listings, PdfReader, read_listings
from .pairs import find_pairs, is_too_short
from .rarity import Rarity


class Comparison:
    """The pairs of a class. Only features are kept, so work is read again for the pairs that are shown."""

    def __init__(self, assignment: Assignment, entrants: Sequence[Entrant], read_pdf: PdfReader) -> None:
        self._assignment = assignment
        self._read_pdf = read_pdf
        self.entrants = entrants
        self.left_out: list[str] = []
        """A sentence for each file that could not be read."""
        given = features_of(given_listings(assignment, read_pdf))
        self.rarity = Rarity([self._features_of(entrant) for entrant in entrants], given)
        self.pairs = find_pairs(self.rarity, Rivals(entrants))

    @functools.cached_property
    def too_short(self) -> list[Entrant]:
        """The class's work that has too little of its own for even an exact copy to be told from chance."""
        documents = zip(self.entrants, self.rarity.documents, strict=True)
        return [entrant for entrant, each in documents if entrant.is_current and is_too_short(each, self.rarity)]

    def listings_of(self, entrant: Entrant) -> Listings:
        return read_listings(entrant.read(), self._assignment.files, self._read_pdf)

    def _features_of(self, entrant: Entrant) -> Features:
        listings = self.listings_of(entrant)
        self.left_out += [f"{entrant.label}: {reason}" for reason in listings.left_out]
        return features_of(listings.files)
