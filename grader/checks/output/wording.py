"""Compare a line of an answer in words, which may be right in another form or wording than the reference's."""

import re

from grader.compare.doubts import Doubt
from grader.compare.number_differences import Difference
from grader.compare.number_tokens import GROUPED_DECIMAL, GROUPED_WHOLE, NUMBER
from grader.compare.printed_containers import as_plain_python
from grader.compare.text import compare_line, skeleton
from grader.compare.tolerance import Tolerance

_NUMBER = re.compile(f"{GROUPED_DECIMAL}|{GROUPED_WHOLE}|{NUMBER}")
# A number that stands apart from all words, but for a unit. Neither `x^2` nor a date has one.
_ONLY_NUMBER = re.compile(rf"(?:[^0-9]*[\s:=$€£¥₹])?({_NUMBER.pattern})[^0-9]*")
_WORD = re.compile(r"[-+−]?\w+(?:[-'.]\w+)*[-+#]*|[:=]")
_TRAILING_ZEROS = re.compile(r"(?<=\.[0-9])0+\b")
_LONGEST_SENTENCE = 200
_NEGATED = re.compile(r"(?:\b(?:not|cannot|no|non|never|fail(?:s|ed)? to)|n't)(?: \w+)? $")
# Without one of these, more words beside several right ones are just a longer list.
_OF_A_SENTENCE = frozenset({"is", "are", "was", "were", "has", "have", "the", "it", ":", "="})


def compare_wording(seen: str, expected: str, tolerance: Tolerance, beside: float) -> Difference | None:
    """Compare two lines as `compare_line` does. A container may have another form, and letter case is a doubt."""
    difference = compare_line(seen, expected, tolerance, beside)
    if difference and skeleton(seen) != skeleton(expected):
        difference = compare_line(as_plain_python(seen), as_plain_python(expected), tolerance, beside)
    if difference and not difference.doubt and not compare_line(seen.lower(), expected.lower(), tolerance, beside):
        return Difference("", doubt=Doubt.LETTER_CASE)
    return difference


def doubt_of_other_words(seen: str, expected: str, tolerance: Tolerance) -> Doubt | None:
    """Tell whether an answer of one line may be right, though it has fewer or more words than the reference's."""
    if max(len(seen), len(expected)) > _LONGEST_SENTENCE or any(bracket in expected for bracket in "[{"):
        return None
    number = _ONLY_NUMBER.fullmatch(expected)
    if number and _NUMBER.fullmatch(seen.strip()):
        own, wanted = seen.replace(",", ""), number[1].replace(",", "")
        return None if compare_line(own, wanted, tolerance) else Doubt.BARE_NUMBER
    return Doubt.AMONG_WORDS if _stands_among_words(seen, expected) else None


def _stands_among_words(seen: str, expected: str) -> bool:
    """Tell whether the expected words stand in a row among others, and not after one such as `not`."""
    own, wanted = _words(seen), _words(expected)
    if not 0 < len(wanted) < len(own):
        return False
    further = set(own) - set(wanted)
    if not any(map(str.isalpha, further)):  # Further numbers make another answer, and no sentence.
        return False
    if len(wanted) > 1 and _OF_A_SENTENCE.isdisjoint(further):
        return False
    before, found, _ = f" {' '.join(own)} ".partition(f" {' '.join(wanted)} ")
    return bool(found) and not _NEGATED.search(f"{before} ")


def _words(line: str) -> list[str]:
    """Return the words in small letters. A single letter keeps its case, since the grade `A` is not the word `a`."""
    return [word.lower() if len(word) > 1 else word for word in _WORD.findall(_TRAILING_ZEROS.sub("", line))]
