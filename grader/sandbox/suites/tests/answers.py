"""A log of what the handout's helpers were asked, and of what they answered."""

import collections
import hashlib

_MOST_LISTED = 200


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class Answers:
    """The log of one test, one fixture or one import. Questions and answers are digests, so it shows no value."""

    def __init__(self, name: str = "") -> None:
        self._name = name
        self._times: collections.Counter[str] = collections.Counter()
        self._listed: list[tuple[str, str, str]] = []
        self._rest = ""
        self._last_helper = ""

    def add(self, helper: str, question: str, answer: str) -> None:
        if len(self._listed) < _MOST_LISTED:
            self._times[question] += 1
            self._listed.append((helper, digest(self._name, question, self._times[question]), answer))
        else:
            self._rest = digest(self._rest, question, answer)
            self._last_helper = helper

    def entries(self) -> list[tuple[str, str, str]]:
        """Return the helper, the question and the answer of each. A long log's end is one answer to its beginning."""
        if len(self._listed) < _MOST_LISTED:
            return self._listed
        return [*self._listed, (self._last_helper or self._listed[-1][0], digest(self._listed), self._rest)]
