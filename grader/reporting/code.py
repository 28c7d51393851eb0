"""Show a student's code in colour."""

import contextlib
from pathlib import PurePosixPath

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from grader.execution.languages import LANGUAGES

from .text import inert

# By the ending of a file's name. R is only shown, and never run.
_LEXERS = {language.suffix: language.highlighter for language in LANGUAGES} | {".r": "r"}
_COLOURED = 100_000
_LONGEST_LINE = 2000


def lexer_for(path: str) -> str:
    """Return the name of the lexer for a file, or nothing if it is no code."""
    return _LEXERS.get(PurePosixPath(path.lower().removesuffix(".txt")).suffix, "")


def highlighted(source: str, language: str, numbered: bool = False) -> Markup:
    """Return code as HTML. It is plain if the language is unknown, or the code is very long."""
    source = inert(source.replace("\r\n", "\n"))
    lexer = TextLexer(stripnl=False)
    # A lexer's time can grow with the square of a line's length.
    ordinary = len(source) <= _COLOURED and max(map(len, source.split("\n"))) <= _LONGEST_LINE
    if ordinary and language in _LEXERS.values():
        with contextlib.suppress(ClassNotFound):
            lexer = get_lexer_by_name(language, stripnl=False)
    formatter = HtmlFormatter(cssclass="source", linespans="line", linenos="inline" if numbered else False)
    return Markup(pygments.highlight(source, lexer, formatter))
