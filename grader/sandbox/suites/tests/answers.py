"""A log of what the handout's helpers were asked, and of what they answered."""

import collections
import hashlib

_MOST_LISTED = 200

Entry = tuple[str, str, str, bool]
"""The helper, the question, the answer, and whether the tests' own copy of the helper gave that answer too."""


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class Answers:
    """The log of one test, one fixture or one import. Questions and answers are digests, so it shows no value."""

    def __init__(self, name: str = "") -> None:
        self._name = name
        self._times: collections.Counter[str] = collections.Counter()
        self._listed: list[Entry] = []
        self._rest = ""
        self._unconfirmed_in_rest = ""

    def add(self, helper: str, question: str, answer: str, is_confirmed: bool) -> None:
        if len(self._listed) < _MOST_LISTED:
            self._times[question] += 1
            self._listed.append((helper, digest(self._name, question, self._times[question]), answer, is_confirmed))
        elif not is_confirmed:
            self._rest = digest(self._rest, question, answer)
            self._unconfirmed_in_rest = helper

    def entries(self) -> list[Entry]:
        """Return the log. What was not confirmed in a long log's end is one answer."""
        if not self._rest:
            return self._listed
        return [*self._listed, (self._unconfirmed_in_rest, digest(self._name, "the rest"), self._rest, False)]
