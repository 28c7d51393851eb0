"""Find labels such as `Q3a:` in printed text, however students space, case or punctuate them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.compare.printed_values import line_start

_MOST_HITS = 2000

_LEAD = r"(?P<lead>^[ \t#*>=\[-]{0,40})"
"""The start of a line, and any decoration before the label."""
_COLON = r"[)\]*]{0,3}[ \t]{0,8}(?P<colon>[:\uff1a])\*{0,2}"
# `=` and `-` part a label from its answer only if an answer follows: each can also be one, or start one.
_OTHER_SEPARATOR = r"[)\]]|\.(?!\S)|[ \t]{0,8}(?:=|-+>?(?=[ \t]))(?=[ \t]*\S)"
_RULE = r"[ \t#*=-]{3,80}$"
"""Decoration that fills the rest of the line."""
# `3a:` at the start of a line is plainly a label, while a bare `4` could be an answer.
_QUESTION = r"(?:Q|Question|(?<![^\n])(?=[0-9][0-9a-z.()]{0,6}:))"
_BARE_VALUE = re.compile(r"\s{0,8}[-+<>=\[(.\d][-+<>=\[\]().,\deE \t]{0,400}$", re.MULTILINE)
"""A sign or numbers, with no word after them on their line."""


@dataclass(frozen=True)
class Hit:
    """A place where a label introduces an answer."""

    label: str
    start: int
    end: int
    mistyped: bool = False
    """Another label stands here, where this one belongs."""


def find_labels(text: str, labels: tuple[str, ...], prose: frozenset[str], order: Sequence[str]) -> list[Hit]:
    """Return the places where a label introduces an answer, in order. A mention of one in a sentence is none.

    `prose` has the labels that prose follows, and `order` is the reference's.
    """
    if not labels:
        return []
    hits = _plainest_hits(text, labels)
    present = {hit.label for hit in hits}
    if len(hits) == len(order):
        pairs = list(zip(hits, order, strict=True))
        if all(hit.label == label or label not in present for hit, label in pairs):
            # There are as many labels as answers, and each odd one stands where a missing one belongs.
            return [Hit(label, hit.start, hit.end, mistyped=hit.label != label) for hit, label in pairs]
    return _without_quotations(text, hits, prose)


def mentions(text: str, label: str) -> bool:
    """Tell whether a text names the label, as "The mean is" names `Mean`."""
    return _pattern((label,)).search(text) is not None


def _plainest_hits(text: str, labels: tuple[str, ...]) -> list[Hit]:
    """Keep, of each label, the hits with the most signs of being one: the start of a line, and a colon."""
    found: list[tuple[Hit, int]] = []
    most = dict.fromkeys(labels, 1)
    for match in itertools.islice(_matches(text, labels), _MOST_HITS):
        label = next(label for number, label in enumerate(labels) if match[f"n{number}"])
        signs = sum(match[group] is not None for group in ("lead", "colon"))
        found.append((Hit(label, *match.span()), signs))
        most[label] = max(most[label], signs)
    return [hit for hit, signs in found if signs == most[hit.label]]


def _without_quotations(text: str, hits: list[Hit], prose: frozenset[str]) -> list[Hit]:
    """Drop an earlier label that prose refers back to. One that opens a line with a bare value is a second answer."""
    kept: list[Hit] = []
    for hit in hits:
        in_other_prose = bool(kept) and kept[-1].label in prose and kept[-1].label != hit.label
        opens_line = hit.start == 0 or text[hit.start - 1] == "\n"
        is_answer = opens_line and hit.label not in prose and _BARE_VALUE.match(text, hit.end)
        if not in_other_prose or is_answer or all(hit.label != other.label for other in kept):
            kept.append(hit)
    return kept


def _matches(text: str, labels: tuple[str, ...]) -> Iterator[re.Match[str]]:
    """Yield every mention of a label. Most lines are rows of numbers, which a much simpler pattern passes over."""
    initials = re.escape("".join(label[0].lower() + label[0].upper() for label in labels))
    for line in re.finditer(f"[:{initials}].*", text):
        yield from _pattern(labels).finditer(text, line_start(text, line.start()), line.end())


@functools.cache
def _pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Return the pattern for any of the labels, whose group `n0`, `n1` and so on says which it is."""
    longest_first = sorted(labels, key=len, reverse=True)  # Or else `Q1` would claim the start of `Q1 a`.
    spellings = "|".join(f"(?P<n{labels.index(label)}>{_spelling(label)})" for label in longest_first)
    whole_word = rf"(?<![\w.])(?:{spellings})(?![^\W_]|\.[0-9])"
    return re.compile(f"{_LEAD}?{whole_word}(?:{_COLON}|{_OTHER_SEPARATOR})?(?:{_RULE})?", re.IGNORECASE | re.MULTILINE)


def _spelling(label: str) -> str:
    """Return the pattern for one label: its numbers, words and signs, with any punctuation between them."""
    parts: list[str] = re.findall(r"[0-9]+|[^\W\d_]+|[^\w\s.:()-]", label)
    is_question = len(parts) > 1 and parts[0].upper() == "Q" and parts[1].isdigit()
    pattern = _QUESTION if is_question else re.escape(parts[0])
    for before, part in itertools.pairwise(parts):
        # Two numbers need something between them: Q1.1 is not Q11.
        pattern += r"[ ._(-]{1,2}" if before.isdigit() and part.isdigit() else r"[ ._(-]{0,3}"
        pattern += re.escape(part)
    return pattern
