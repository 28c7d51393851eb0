"""Read what a MATLAB file defines and uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import webencodings

from .lexer import ASSIGNERS, CLOSERS, OPENERS, Statement, Token, lex

_TEXTS = ("text", "words")


@dataclass(frozen=True)
class _Scope:
    """A top-level function with those nested in it, or a run of statements outside any function."""

    statements: list[Statement] = field(default_factory=list)

    @property
    def is_function(self) -> bool:
        return self.statements[0].keyword == "function"


def text_of(code: bytes) -> str:
    """Return the text of a saved file, with plain line ends."""
    return str(webencodings.decode(code, "utf-8")[0]).replace("\r\n", "\n").replace("\r", "\n")


def functions(code: str) -> list[tuple[str, int]]:
    """Return the functions that are defined at top level, with their lines."""
    headers = [scope.statements[0] for scope in scopes_of(lex(code)[1]) if scope.is_function]
    return [(name, header.tokens[0].line) for header in headers if (name := _defined(header))]


def uses(code: str) -> list[tuple[str, int]]:
    """Return each name that is used as a function which the file does not define, with its line."""
    statements = lex(code)[1]
    own = {_defined(each) for each in statements if each.keyword == "function"}
    return [use for scope in scopes_of(statements) for use in _uses(scope) if use[0] not in own]


def unsuppressed(code: str) -> list[tuple[str, int]]:
    """Return the variables that are printed because no semicolon ends their assignment."""
    found = []
    in_arguments = False
    for statement in lex(code)[1]:
        if statement.keyword:
            in_arguments = statement.keyword == "arguments"
        elif not statement.is_silent and not in_arguments:
            found += [(token.text, token.line) for token in _targets(statement.tokens)]
    return found


def texts(code: str) -> list[str]:
    """Return what each quoted text says, and the words after each command."""
    return [each.content if each.kind == "text" else each.text for each in lex(code)[0] if each.kind in _TEXTS]


def closes_functions(statements: list[Statement]) -> bool:
    """Tell whether the file ends its functions with `end`, which MATLAB leaves open."""
    depth = 0
    for statement in statements:
        if statement.keyword in OPENERS:
            depth += 1
        elif statement.keyword in CLOSERS:
            depth -= 1
        if depth < 0:
            return True
    return False


def scopes_of(statements: list[Statement]) -> list[_Scope]:
    """Divide the statements among the top-level functions and the stretches between them."""
    closes = closes_functions(statements)
    scopes: list[_Scope] = []
    depth = 0
    for statement in statements:
        starts = statement.keyword == "function"
        at_top = closes and depth <= 0
        if not scopes or (starts and not closes) or (at_top and (starts or scopes[-1].is_function)):
            scopes.append(_Scope())
        scopes[-1].statements.append(statement)
        if starts or statement.keyword in OPENERS:
            depth += 1
        elif statement.keyword in CLOSERS:
            depth -= 1
    return scopes


def assigner_in(tokens: list[Token]) -> int | None:
    """Return the position of a statement's `=`, if it has one."""
    return next((at for at, each in enumerate(tokens) if each.text in ASSIGNERS and not each.depth), None)


def _targets(tokens: list[Token]) -> list[Token]:
    """Return the variables that a statement assigns to."""
    at = assigner_in(tokens)
    if not at:
        return []
    depth = 1 if tokens[0].text == "[" else 0
    return [each for each in tokens[:at] if each.kind == "name" and each.depth == depth]


def _defined(header: Statement) -> str:
    """Return the name in the first line of a function."""
    rest = header.tokens[(assigner_in(header.tokens) or 0) + 1 :]
    return rest[0].text if rest and rest[0].kind == "name" else ""


def _declared(statement: Statement) -> list[str]:
    """Return the variables that a statement brings into being."""
    names = [each.text for each in statement.tokens if each.kind == "name"]
    if statement.keyword in ("for", "parfor"):
        return names[:1]
    if statement.keyword in ("function", "global", "persistent") or (statement.keyword == "catch" and len(names) == 1):
        return names
    return [each.text for each in _targets(statement.tokens)]


def _uses(scope: _Scope) -> Iterator[tuple[str, int]]:
    """Yield the names that are not the scope's variables, with their lines."""
    born: dict[str, Statement] = {}
    for statement in scope.statements:
        for name in _declared(statement):
            born.setdefault(name, statement)
    for statement in scope.statements:
        if statement.keyword in ("function", "arguments"):
            continue
        tokens = statement.tokens
        texts = [*(each.text for each in tokens), "", ""]
        value_from = assigner_in(tokens) or len(tokens)
        parameters: set[str] = set()
        in_parameters = False
        for at, token in enumerate(tokens):
            before, after = texts[at - 1], texts[at + 1]
            in_parameters = (in_parameters and token.text != ")") or (before, token.text) == ("@", "(")
            if token.kind != "name" or token.text == "end" or after == "=":
                continue
            if in_parameters:
                parameters.add(token.text)
            # In `zscore = zscore(x)` the variable does not exist yet.
            is_unborn = born.get(token.text) is statement and at > value_from and after == "("
            if before == "@" or is_unborn or (token.text not in born and token.text not in parameters):
                yield token.text, token.line
                if token.text in ("feval", "str2func") and texts[at + 2][:1] in ("'", '"'):
                    yield from ((name, token.line) for name in _named_in(tokens[at + 2].content))


def _named_in(text: str) -> list[str]:
    """Return the functions in `name`, `@name` or `@(x) name(x)`."""
    parameters, _, body = text.partition(")") if text.startswith("@(") else ("", "", text)
    bound = set(re.findall(r"\w+", parameters))
    return [each.text for each in lex(f"({body})")[0] if each.kind == "name" and each.text not in bound]
