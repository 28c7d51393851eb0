"""Reduce a submission to features: small pieces that a copy keeps through its disguise."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from .listings import Listing

_GRAM = 4
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")  # Chinese and Japanese have no spaces between words.


class Kind(IntEnum):
    """The three ways in which work is compared."""

    TOKENS = 0
    """Four tokens in a row, with the student's own names blanked."""
    FLOW = 1
    """Up to three operations that feed each other."""
    TEXT = 2
    """Four words in a row, from comments, quoted texts and prose."""


@dataclass(frozen=True)
class Function:
    """One of the student's functions."""

    name: str
    first_line: int
    last_line: int


@dataclass(frozen=True)
class Features:
    """Each occurrence of a feature in one submission. Its lines count from 0, through all of its listings."""

    hashes: NDArray[np.int64]
    """The remainder of each by 4 is its `Kind`."""
    lines: NDArray[np.int32]
    functions: list[Function]
    last_lines: dict[int, int]
    """Where a statement ends, if that is not on its first line."""


def kinds_of(hashes: NDArray[np.int64]) -> NDArray[np.int64]:
    return hashes & 3


def features_of(listings: Sequence[Listing]) -> Features:
    """Collect the features of a submission's listings."""
    found: dict[Kind, list[tuple[int, tuple[str, ...]]]] = {kind: [] for kind in Kind}
    functions: list[Function] = []
    last_lines: dict[int, int] = {}
    start = 0
    for listing in listings:
        texts = [(start + number, line.text) for number, line in enumerate(listing.lines) if line.is_prose]
        found[Kind.TEXT] += _word_grams(texts)
        if listing.language:
            code = "\n".join("" if line.is_prose else line.text for line in listing.lines)
            skeleton = listing.language.skeleton(code)
            before = start - 1  # A skeleton's lines count from 1.
            spans: dict[str, tuple[int, int]] = {}
            for statement in skeleton.statements:
                line, last_line = before + statement.line, before + statement.last_line
                found[Kind.TOKENS] += [(line, gram) for gram in _grams(["", *statement.words, ""])]
                if last_line > line:
                    last_lines[line] = last_line
                if statement.function:
                    spans[statement.function] = spans.get(statement.function, (line,))[0], last_line
            functions += [Function(name, *span) for name, span in spans.items()]
            found[Kind.FLOW] += [(before + line, chain) for line, chain in skeleton.chains]
            found[Kind.TEXT] += _word_grams((before + line, text) for line, text in skeleton.texts)
        start += len(listing.lines)
    hashes = [hash(feature) & ~3 | kind for kind in Kind for _, feature in found[kind]]
    lines = [line for kind in Kind for line, _ in found[kind]]
    return Features(np.array(hashes, np.int64), np.array(lines, np.int32), functions, last_lines)


def _grams(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_GRAM)), strict=False)


def _word_grams(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the runs of words with their lines. They go on across line ends, so that wrapping is no disguise."""
    words: list[str] = []
    lines: list[int] = []
    for first_line, text in texts:
        for line, part in enumerate(text.lower().split("\n"), first_line):
            if lines and line > lines[-1] + 1:
                yield from zip(lines, _grams(words), strict=False)
                words, lines = [], []
            found = _WORD.findall(part)
            words += found
            lines += [line for _ in found]
    yield from zip(lines, _grams(words), strict=False)
