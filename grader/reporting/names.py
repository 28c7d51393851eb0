"""Blot out students' names in what a marker or an instructor reads.

A name is found in any case, with or without its accents, in any order, and run together as in `/Users/priyapatel`.
"""

import functools
import html
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.platforms import Person

MASK = "▒▒▒"

_Span = tuple[int, int]

# Letters that have no accent to drop, as people type them on an English keyboard.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"}  # noqa: RUF001
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})
# Thai, Lao, Burmese, Khmer, Korean, Japanese and Chinese, which put no space between a name and the next word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}]+")
_BETWEEN_NAMES = re.compile(r"[\s._,'-]{0,3}")
_IDENTIFYING = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|[a-z]{2})(?![\w.(]\w)\b"
    r"|(?:(?<=[/\\]users[/\\])|(?<=\\users\\\\)|(?<=/home/))[\w.-]+"
)
# Names that are also everyday words of English or of code. Alone and in small letters, they are taken for the word:
# blotting out every "will" would spoil the text, and give the name away.
_EVERYDAY = frozenset(
    re.findall(
        r"\w+",
        "an art best bill black blue brown can chi da de di do else far fit go gray green grey ha he hi hope "
        "in la large le light little long low ma man mark max may me min no on or page pi price rich rose "
        "sharp short sin small so strong sum sun tan than the to van white will win young",
    )
)
_SHORTEST_WITHIN_A_WORD = 7
_LONGEST_UNSPACED_NAME = 6


@dataclass(frozen=True)
class _Folded:
    """A text in small letters and without accents, and where each of its characters came from."""

    original: str
    text: str
    origins: list[int] | range

    @classmethod
    def of(cls, original: str) -> "_Folded":
        if original.isascii():
            return cls(original, original.lower(), range(len(original) + 1))
        forms = {character: _fold(character) for character in set(original)}
        origins = [place for place, character in enumerate(original) for _ in forms[character]]
        return cls(original, "".join(map(forms.__getitem__, original)), [*origins, len(original)])

    def source(self, start: int, end: int) -> str:
        return self.original[self.origins[start] : self.origins[end]]


def _fold(text: str) -> str:
    """Return a text in small letters and without accents."""
    letters = (each for each in unicodedata.normalize("NFKD", text) if not unicodedata.category(each).startswith("M"))
    # Korean syllables fall apart when they are decomposed, and are put together again.
    return unicodedata.normalize("NFC", "".join(letters)).casefold().translate(_PLAIN_LETTERS)


def _spellings(person: Person) -> list[str]:
    """Return each way to write a person's names, folded."""
    names = [unicodedata.normalize("NFC", name).casefold() for name in (person.name, *person.other_names)]
    return [_fold(form) for name in names for form in (name, name.translate(_SPELLED_OUT))]


class ClassNames:
    """The full names of a whole class. A student may name a partner, or somebody whom they asked."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._joined: set[str] = set()
        for person in people:
            for spelling in _spellings(person):
                words = _WORD.findall(spelling.replace("'", ""))
                self._joined.update(first + second for first, second in itertools.permutations(words, 2))
                self._joined.add("".join(_UNSPACED_RUN.findall(spelling)))

    def spans(self, folded: _Folded) -> Iterator[_Span]:
        """Yield where two names of one person stand together."""
        text = folded.text
        words = list(_WORD.finditer(text))
        for word in words:
            if len(word[0]) >= _SHORTEST_WITHIN_A_WORD and word[0] in self._joined:
                yield word.span()
        for first, second in itertools.pairwise(words):
            named = first[0] + second[0] in self._joined and min(len(first[0]), len(second[0])) > 1
            if named and _BETWEEN_NAMES.fullmatch(text, first.end(), second.start()):
                yield first.start(), second.end()
        for run in _UNSPACED_RUN.finditer(text):
            for start in range(*run.span()):
                for end in range(start + 2, min(start + _LONGEST_UNSPACED_NAME, run.end()) + 1):
                    if text[start:end] in self._joined:
                        yield start, end


class Mask:
    """Blots out one student's names and numbers, their classmates' full names, addresses and home folders."""

    def __init__(self, student: str, person: Person, files: Iterable[str], classmates: ClassNames) -> None:
        self._classmates = classmates
        spellings = _spellings(person)
        names = {word for spelling in spellings for word in _WORD.findall(spelling) if len(word) > 1}
        # Without a roster, the id may be all that there is of a name. It may also be "01-right".
        guessed = {word for word in _WORD.findall(_fold(student)) if len(word) > 1} - names
        self._everyday = guessed | (names & _EVERYDAY)
        self._words = names | guessed

        word = _either(self._words)
        initial = _either({each[0] for spelling in spellings for each in _WORD.findall(spelling)})
        longer = _either({each for each in names - _EVERYDAY if len(each) > 3})
        self._run_together = re.compile(f"{word}{{2,4}}|{initial}{{1,2}}{longer}|{longer}{initial}")

        numbers = [number for path in files for number in re.findall(r"\d{6,}", path)]
        mailbox = person.email.partition("@")[0]
        ids = {_fold(each) for each in (student, person.username, mailbox, person.number, person.key, *numbers)}
        ids = {each for each in ids - self._words if len(each) >= (5 if each.isdigit() else 3)}
        pairs = {first + second for first, second in itertools.permutations(names, 2)}
        within = {each for each in pairs if len(each) >= _SHORTEST_WITHIN_A_WORD}
        whole, parts = _unspaced_names(spellings)
        self._anywhere = re.compile(
            rf"(?<![a-z0-9]){_either(ids)}(?![a-z0-9])|{_either({each for each in ids if each.isdigit()})}"
            rf"|{_either(within)}|{whole}|(?<![{_UNSPACED}]){parts}(?![{_UNSPACED}])"
        )

    def text(self, text: str) -> str:
        """Return plain text with the names blotted out."""
        folded = _Folded.of(text)
        spans = [found.span() for each in (_IDENTIFYING, self._anywhere) for found in each.finditer(folded.text)]
        spans += self._own_words(folded)
        spans += self._parted_words(folded)
        spans += self._classmates.spans(folded)
        pieces, done = [], 0
        for start, end in sorted((folded.origins[start], folded.origins[end]) for start, end in spans):
            if start >= done:
                pieces += [text[done:start], MASK]
            done = max(done, end)
        return "".join([*pieces, text[done:]])

    def html(self, markup: str) -> str:
        """Return HTML with the names blotted out in its text."""

        @functools.cache  # Coloured code has thousands of pieces, and few different ones.
        def masked(piece: str) -> str:
            return html.escape(self.text(html.unescape(piece)), quote=False)

        return re.sub(r"(?<=>)[^<]+", lambda piece: masked(piece[0]), markup)

    def _own_words(self, folded: _Folded) -> Iterator[_Span]:
        """Yield the words that are the student's names, alone or run together."""
        text = folded.text
        spans = [span for word in _WORD.finditer(text) for span in self._parts(folded, word)]
        spans = [span for span in spans if self._is_name(text[slice(*span)])]
        neighbours: set[_Span] = set()
        for first, second in itertools.pairwise(spans):
            if _BETWEEN_NAMES.fullmatch(text, first[1], second[0]):
                neighbours.update((first, second))
        for start, end in spans:
            everyday = text[start:end] in self._everyday and folded.source(start, end).islower()
            in_file_name = re.match(r"[\w-]*\.(?:py|m|ipynb|pdf|txt|md|zip|docx?)\b", text[end : end + 80])
            if not everyday or in_file_name or (start, end) in neighbours:
                yield start, end

    def _parted_words(self, folded: _Folded) -> Iterator[_Span]:
        """Yield two words that are a name when run together. Canvas knows Jane Doe only as `doejane`."""
        for first, second in itertools.pairwise(_WORD.finditer(folded.text)):
            named = not self._words.isdisjoint((first[0] + second[0], second[0] + first[0]))
            if not named or min(len(first[0]), len(second[0])) < 2:
                continue
            if _BETWEEN_NAMES.fullmatch(folded.text, first.end(), second.start()):
                yield first.start(), second.end()

    def _parts(self, folded: _Folded, word: re.Match[str]) -> list[_Span]:
        """Return a word whole, or if it is no name and is written as `hwPriyaPatel`, each of its parts."""
        start, end = word.span()
        if folded.source(start, end)[1:].islower() or self._is_name(word[0]):
            return [(start, end)]
        cuts = [
            place
            for place in range(start + 1, end)
            if folded.source(place, place + 1).isupper()
            and (folded.source(place - 1, place).islower() or folded.source(place + 1, min(place + 2, end)).islower())
        ]
        return list(itertools.pairwise([start, *cuts, end]))

    def _is_name(self, word: str) -> bool:
        return word in self._words or bool(self._run_together.fullmatch(word))


def _unspaced_names(spellings: Iterable[str]) -> tuple[str, str]:
    """Return patterns for what is a name wherever it stands, and for single characters that are one when alone."""
    anywhere, alone = set(), set()
    for spelling in spellings:
        runs = _UNSPACED_RUN.findall(spelling)
        for ordered in (runs, runs[::-1]):
            anywhere.add("".join(ordered))
        anywhere.update(runs)
        for run in runs:
            if len(run) <= 4:  # A family name of one or two characters, and a given name, with nothing between.
                anywhere.update({run[1:], run[2:]})
                alone.update(run)
        if len(runs) == 1 and len(runs[0]) == 4:
            anywhere.add(runs[0][:2])
    names = sorted((name for name in anywhere if len(name) > 1), key=len, reverse=True)
    return "|".join(r"\s?".join(name) for name in names) or _either(()), _either(alone)


def _either(texts: Iterable[str]) -> str:
    """Return a pattern for any of the texts, longest first. With none, it matches nothing."""
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return f"(?:{choices or '(?!)'})"
