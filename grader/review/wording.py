"""Turn what is said to a student into what is said of them, for a marker."""

import re

from markupsafe import Markup

# Tags, and what is quoted from the student's work, stay as they are.
_KEPT = re.compile(r"(<(code|pre|table)\b.*?</\2>|<[^>]*>)", re.S)
_SECOND_PERSON = re.compile(r"\b(?:(?P<before>to|for|by|from|of|with|gives?|gave|tells?|asks?) )?(?P<word>[Yy]ou\w*)")
_THIRD_PERSON = {"you": "they", "your": "their", "yours": "theirs", "yourself": "themselves"}


def about_student(html: str) -> Markup:
    """Return HTML with "You printed" as "They printed", and "your code" as "their code"."""
    pieces, end = [], 0
    for kept in _KEPT.finditer(html):
        pieces += [_SECOND_PERSON.sub(_turned, html[end : kept.start()]), kept[0]]
        end = kept.end()
    return Markup("".join([*pieces, _SECOND_PERSON.sub(_turned, html[end:])]))


def _turned(found: re.Match[str]) -> str:
    word, before = found["word"], found["before"]
    turned = "them" if before and word == "you" else _THIRD_PERSON.get(word.lower(), word)
    if word[0].isupper():
        turned = turned.capitalize()
    return f"{before} {turned}" if before else turned
