"""Find labels such as `Q3a:` in printed text, however students space, case or punctuate them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_MOST_HITS = 2000


@dataclass(frozen=True)
class Hit:
    label: str
    start: int
    end: int
    mistyped: bool = False
    """Another label stands here, where this one belongs."""


@functools.cache
def _pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    # The longest first, or `Q1` would claim the start of `Q1 a`.
    spellings = "|".join(
        f"(?P<n{labels.index(label)}>{_spelling(label)})" for label in sorted(labels, key=len, reverse=True)
    )
    return re.compile(
        rf"(?P<lead>^[ \t#*>=\[-]{{0,40}})?(?<![\w.])(?:{spellings})(?![^\W_]|\.[0-9])"
        # `=` and `-` part a label from its answer only if an answer follows: each can also be one, or start one.
        r"(?:[)\]*]{0,3}[ \t]{0,8}(?P<colon>[:\uff1a])\*{0,2}"
        r"|[)\]]|\.(?!\S)|[ \t]{0,8}(?:=|-+>?(?=[ \t]))(?=[ \t]*\S))?"
        r"(?:[ \t#*=-]{3,80}$)?",
        re.I | re.M,
    )


def _spelling(label: str) -> str:
    parts: list[str] = re.findall(r"[0-9]+|[^\W\d_]+|[^\w\s.:()-]", label)
    pattern = re.escape(parts[0])
    if parts[0].upper() == "Q" and parts[1:2] and parts[1].isdigit():
        # `3a:` is plainly a label; a bare `4` could be an answer.
        pattern = r"(?:Q|Question|(?<![^\n])(?=[0-9][0-9a-z.()]{0,6}:))"
    for before, part in itertools.pairwise(parts):
        pattern += r"[ ._(-]{1,2}" if before.isdigit() and part.isdigit() else r"[ ._(-]{0,3}"
        pattern += re.escape(part)
    return pattern


def _matches(text: str, labels: tuple[str, ...]) -> Iterator[re.Match[str]]:
    """Most lines are rows of numbers, which a much simpler pattern can pass over."""
    initials = re.escape("".join(label[0].lower() + label[0].upper() for label in labels))
    for line in re.finditer(f"[:{initials}].*", text):
        yield from _pattern(labels).finditer(text, text.rfind("\n", 0, line.start()) + 1, line.end())


def find_labels(text: str, labels: tuple[str, ...], prose: frozenset[str], order: Sequence[str]) -> list[Hit]:
    """The places where a label introduces an answer, in order. A mention of one in a sentence is none."""
    if not labels:
        return []
    found = []
    for match in itertools.islice(_matches(text, labels), _MOST_HITS):
        label = next(label for number, label in enumerate(labels) if match[f"n{number}"])
        leads = match["lead"] is not None
        if leads or match["colon"]:
            found.append((Hit(label, *match.span()), leads + bool(match["colon"])))
    plainest = {label: max((rank for hit, rank in found if hit.label == label), default=0) for label in labels}
    plain = [hit for hit, rank in found if rank == plainest[hit.label]]
    present = {hit.label for hit in plain}
    if len(plain) == len(order):
        pairs = list(zip(plain, order, strict=True))
        if all(hit.label == label or label not in present for hit, label in pairs):
            # As many labels as answers, and each odd one stands where a missing one belongs.
            return [Hit(label, hit.start, hit.end, hit.label != label) for hit, label in pairs]
    hits: list[Hit] = []
    for hit in plain:
        in_prose = hits and hits[-1].label in prose
        if not (in_prose and hit.label != hits[-1].label and any(hit.label == other.label for other in hits)):
            hits.append(hit)
    return hits
