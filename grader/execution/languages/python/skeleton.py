"""Reduce Python code to its skeleton. Any text is accepted, so this cannot use Python's own tokenizer."""

import builtins
import keyword
import re

from grader.source.skeleton import OWN_NAME, Skeleton, Statement

from .flow import chains_in

_TOKEN = re.compile(
    r"""[ \t]*+(?:
    (?P<text>[rRbBfFuU]{0,2}(?:
        '''(?:[^'\\]|\\.|'(?!''))*+(?:''')?  | \"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")?
        | '(?:[^'\\\n]|\\.)*+'?              | "(?:[^"\\\n]|\\.)*+"?))
    |(?P<name>[^\W\d]\w*+)
    |(?P<number>\.?\d[\d_.]*+(?:[eE][-+]?\d+)?)
    |(?P<newline>\n)
    |(?P<comment>\#[^\n]*+)
    |(?P<joined>\\\n)
    |(?P<operator>\*\*=?|//=?|->|[-+*/%@&|^<>=!:]=|\S))""",
    re.VERBOSE | re.DOTALL,
)
_FIELD = re.compile(r"\{[^{}:!]*")
_KEPT = frozenset({*keyword.kwlist, *vars(builtins)})
# No expression holds these, so a bracket that is still open before one was left open by mistake.
_ONLY_AT_THE_START = frozenset({"def", "class", "import", "return", "while", "try", "with", "elif"})
_LONGEST_LITERAL = 40


def skeleton_of(code: str) -> Skeleton:
    """Split code into statements, and blank the student's own names in them."""
    lines, texts = _logical_lines(code)
    imported = _imported_names([tokens for _, _, _, tokens in lines])
    defined = {tokens[1] for _, _, _, tokens in lines if tokens[0] in ("def", "class") and len(tokens) > 1}
    statements = []
    function, function_indent = "", 0
    for line, last_line, indent, tokens in lines:
        if indent <= function_indent:
            function = ""
        if not function and tokens[0] == "def" and len(tokens) > 1:
            function, function_indent = tokens[1], indent
        is_docstring = len(tokens) == 1 and tokens[0][0] == "'"
        if tokens[0] not in ("import", "from") and not is_docstring:
            statements.append(Statement(line, last_line, _words(tokens, imported, defined), function))
    return Skeleton(statements, texts, chains_in(code))


def _logical_lines(code: str) -> tuple[list[tuple[int, int, int, list[str]]], list[tuple[int, str]]]:
    """Return each statement's first and last line, indentation and tokens; and the comments and quoted texts."""
    lines: list[tuple[int, int, int, list[str]]] = []
    texts: list[tuple[int, str]] = []
    tokens: list[str] = []
    line = first_line = 1
    depth = indent = line_start = 0
    for match in _TOKEN.finditer(code):
        kind = match.lastgroup or ""
        token = match[kind]
        ends_statement = (kind == "newline" and depth <= 0) or token == ";"
        if tokens and (ends_statement or (depth > 0 and token in _ONLY_AT_THE_START)):
            lines.append((first_line, line, indent, tokens))
            tokens, depth = [], 0
        if kind in ("newline", "joined"):
            line += 1
            line_start = match.end()
        elif kind == "comment":
            texts.append((line, token))
        elif token != ";":
            if not tokens:
                if code[match.start() - 1 : match.start()] != ";":
                    indent = match.start(kind) - line_start
                first_line = line
            if kind == "text":
                texts.append((line, token))
                line += token.count("\n")
                token = _literal(token)
            elif token in "([{":
                depth += 1
            elif token in ")]}":
                depth -= 1
                if tokens and tokens[-1] == ",":  # A formatter adds it.
                    tokens.pop()
            tokens.append(token)
    if tokens:
        lines.append((first_line, line, indent, tokens))
    return lines, texts


def _literal(token: str) -> str:
    """Write a quoted text in one way, without the names in its fields."""
    content = token.lstrip("rRbBfFuU").strip("'\"")
    return "'" + _FIELD.sub("{", content[: 4 * _LONGEST_LITERAL])[:_LONGEST_LITERAL]


def _imported_names(statements: list[list[str]]) -> dict[str, str]:
    """Map each name that an import binds to the last part of what it imports."""
    imported = {}
    for tokens in statements:
        if tokens[0] in ("import", "from") and "import" in tokens:
            for clause in " ".join(tokens[tokens.index("import") + 1 :]).strip("( )").split(","):
                path, _, alias = clause.replace(" . ", ".").strip().partition(" as ")
                if alias:
                    imported[alias] = path.rpartition(".")[2]
                else:
                    imported[path.partition(".")[0]] = path.partition(".")[0]
    return imported


def _words(tokens: list[str], imported: dict[str, str], defined: set[str]) -> list[str]:
    words = []
    depth = 0
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if not token.isidentifier():
            words.append(token)
        elif token in defined or (before == "." and words[-2:-1] == ["self"]):
            words.append(OWN_NAME)
        elif before == "." or token in _KEPT or token == "self" or (after == "=" and depth > 0 and tokens[0] != "def"):
            words.append(token)
        else:
            words.append(imported.get(token, OWN_NAME))
    return words
