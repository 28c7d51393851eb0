"""Text that is put together from the examples' own lines, words or characters."""

import re
from collections.abc import Sequence

from .containers import Converted, Items, Record
from .pattern import Choice, Draw, Learner, Pattern, Sample

_PIECE = re.compile(r"[^\W\d_]+|\d+|.", re.S)


def learn_text(learner: Learner, samples: Sequence[Sample], is_argument: bool) -> Pattern:
    """Learn from text. A field of a container, or an option that the reference knows by name, keeps its own values."""
    texts = [each.value for each in samples]
    never_varies = len(texts) > 1 and len(set(texts)) == 1
    is_option = any(text and text in learner.constants for text in texts)
    if not is_argument or never_varies or is_option:
        return Choice(texts)
    if _have_one_form(texts):
        pieces = [Sample(each.example, _PIECE.findall(each.value)) for each in samples]
        return _Form(Record(learner, pieces), texts[0])
    if any("\n" in text.strip() for text in texts):
        ending = "\n" if all(text.endswith("\n") for text in texts) else ""
        lines = Items(learner, [Sample(each.example, each.value.splitlines()) for each in samples], noun="lines")
        return Converted(lines, lambda drawn: "\n".join(drawn) + ending if drawn else "", "text")
    if any(len(text.split()) > 1 for text in texts):
        return _Words(learner, samples)
    return Converted(Items(learner, samples, noun="characters"), "".join, "text")


def _have_one_form(texts: Sequence[str]) -> bool:
    """Tell whether they are built alike of letters, digits and signs, as dates or codes are."""
    forms = {tuple(_kind_of(piece) for piece in _PIECE.findall(text)) for text in texts}
    form = set(next(iter(forms))) - {" "}
    return len(forms) == 1 and len(form) > 1 and not form.isdisjoint(("letters", "digits"))


def _kind_of(piece: str) -> str:
    if piece.isdecimal():
        return "digits"
    return "letters" if piece.isalpha() else piece


class _Form(Pattern):
    """Text of a fixed form, each part of which is one that an example has there."""

    def __init__(self, parts: Record, example: str) -> None:
        self._parts = parts
        self._example = example

    def draw(self, draw: Draw) -> str:
        return "".join(self._parts.draw(draw))

    def describe(self) -> str:
        return f"text of the form of {self._example[:40]!r}, with each part from an example"


class _Words(Pattern):
    """The examples' words, with the examples' kinds of space between and around them."""

    def __init__(self, learner: Learner, samples: Sequence[Sample]) -> None:
        self._words = Items(learner, [Sample(each.example, each.value.split()) for each in samples], noun="words")
        self._gaps = [gap for each in samples for gap in re.findall(r"\s+", each.value.strip())]
        self._margins = [margin for each in samples for margin in re.findall(r"^\s*(?=\S)|(?<=\S)\s*$", each.value)]

    def draw(self, draw: Draw) -> str:
        words = self._words.draw(draw)
        if not words:
            return ""
        choice = draw.random.choice
        inner = "".join(word + choice(self._gaps) for word in words[:-1]) + words[-1]
        return f"{choice(self._margins)}{inner}{choice(self._margins)}"

    def describe(self) -> str:
        return f"text of {self._words.describe()}"
