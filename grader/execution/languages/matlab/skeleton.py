"""Reduce MATLAB code to its skeleton."""

import bisect

from grader.source.skeleton import OWN_NAME, Skeleton, Statement

from .lexer import Token, lex
from .source import functions, uses


def skeleton_of(code: str) -> Skeleton:
    """Split code into statements, and blank the student's own names in them."""
    tokens, lexed = lex(code)
    library = {name for name, _ in uses(code)}
    defined = [("", 0), *functions(code)]
    starts = [line for _, line in defined]
    statements = []
    for statement in lexed:
        line = statement.tokens[0].line
        function, _ = defined[bisect.bisect_right(starts, line) - 1]
        words = [_word(token, library) for token in statement.tokens]
        statements.append(Statement(line, statement.tokens[-1].line, words, function))
    texts = [(token.line, token.text) for token in tokens if token.kind in ("comment", "text")]
    return Skeleton(statements, texts, chains=[])


def _word(token: Token, library: set[str]) -> str:
    if token.kind == "text":
        return f"'{token.content}"
    if token.kind == "field" or (token.kind == "name" and token.text not in library):
        return OWN_NAME
    return token.text
