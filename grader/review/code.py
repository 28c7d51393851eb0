"""A student's code in colour."""

import contextlib

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from grader.reporting.text import inert

LANGUAGES = {".py": "python", ".m": "matlab", ".r": "r"}
_COLOURED = 100_000
_LONGEST_LINE = 2000


def highlighted(source: str, language: str, numbered: bool = False) -> Markup:
    source, lexer = inert(source.replace("\r\n", "\n")), TextLexer(stripnl=False)
    # A lexer's time can grow with the square of a line's length.
    ordinary = len(source) <= _COLOURED and max(map(len, source.split("\n"))) <= _LONGEST_LINE
    if ordinary and language in LANGUAGES.values():
        with contextlib.suppress(ClassNotFound):
            lexer = get_lexer_by_name(language, stripnl=False)
    formatter = HtmlFormatter(cssclass="source", linespans="line", linenos="inline" if numbered else False)
    return Markup(pygments.highlight(source, lexer, formatter))
