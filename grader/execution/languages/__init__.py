"""The languages in which students can write. Each is one folder, and one row in `LANGUAGES`."""

from collections.abc import Iterable

from grader.execution.runtime import Program
from grader.observation import Crash

from .language import Language
from .matlab import Matlab
from .python import Python

PYTHON = Python()
LANGUAGES: tuple[Language, ...] = (Matlab(), PYTHON)
PROGRAMS = tuple(language.program for language in LANGUAGES if language.program)
"""The interpreters, other than Python, that some language needs."""


def language_of(file: str) -> Language:
    """Return the language of a file, by its name. A file that no other language claims is run as Python."""
    return next((language for language in LANGUAGES if language.claims(file)), PYTHON)


def languages_of(entries: Iterable[str]) -> list[Language]:
    """Return the languages that a rubric's file names allow. A name may hold choices, parted by `|`."""
    return list(dict.fromkeys(language_of(choice) for entry in entries for choice in entry.split("|")))


def programs_for(entries: Iterable[str]) -> list[Program]:
    """Return the interpreters, other than Python, that files of these names may need."""
    return [language.program for language in languages_of(entries) if language.program]


def language_of_error(crash: Crash) -> Language:
    """Return the language in which an error was raised. A program lists its own version with each error."""
    return next((each for each in LANGUAGES if each.program and each.program.name in crash.versions), PYTHON)


def without_prefix(name: str) -> str:
    """Return the name of a library function as a student writes it."""
    prefix = next(language.prefix for language in LANGUAGES if name.startswith(language.prefix))
    return name.removeprefix(prefix)
