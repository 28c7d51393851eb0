"""What a MATLAB file defines and uses, and the copy of it that Octave runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise, product

import webencodings

from .lexer import ASSIGNERS, CLOSERS, OCTAVE_KEYWORDS, OPENERS, Statement, Token, lex

_Edits = dict[Token, str]
_TEXTS = ("text", "words")
_CLEARS_FUNCTIONS = re.compile(r"\W*(all|functions|classes)\W*")

_WARNINGS = {
    "MATLAB:singularMatrix": "Octave:singular-matrix",
    "MATLAB:nearlySingularMatrix": "Octave:nearly-singular-matrix",
}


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
    """The functions defined at top level, with their lines."""
    headers = [scope.statements[0] for scope in _scopes(lex(code)[1]) if scope.is_function]
    return [(name, header.tokens[0].line) for header in headers if (name := _defined(header))]


def uses(code: str) -> list[tuple[str, int]]:
    """Each name that is used as a function which the file does not define, with its line."""
    statements = lex(code)[1]
    own = {_defined(each) for each in statements if each.keyword == "function"}
    return [use for scope in _scopes(statements) for use in _uses(scope) if use[0] not in own]


def unsuppressed(code: str) -> list[tuple[str, int]]:
    """The variables that are printed because no semicolon ends their assignment."""
    found = []
    in_arguments = False
    for statement in lex(code)[1]:
        if statement.keyword:
            in_arguments = statement.keyword == "arguments"
        elif not statement.is_silent and not in_arguments:
            found += [(token.text, token.line) for token in _targets(statement.tokens)]
    return found


def texts(code: str) -> list[str]:
    """What each quoted text says, and the words after each command."""
    return [each.content if each.kind == "text" else each.text for each in lex(code)[0] if each.kind in _TEXTS]


def for_octave(code: str, first: str) -> str:
    """A copy that Octave runs as MATLAB would, with each line where it was.

    Its first function, named `first`, returns handles to the others. Statements outside any function become the
    function `{first}_script`, and those that follow a function `{first}_script2` and so on.
    """
    tokens, statements = lex(code)
    edits = {token: "%" + "\n%" * token.text.count("\n") for token in tokens if token.kind == "comment"}
    for statement in statements:
        _respell(statement, edits)
    _replace_argument_blocks(statements, edits)
    end = "end; " if _closes_functions(statements) else ""
    in_script, scripts = False, 0
    for scope in _scopes(statements):
        start = scope.statements[0].tokens[0]
        if not scope.is_function:
            scripts += 1
            edits[start] = f"function {first}_script{scripts if scripts > 1 else ''}(), {edits.get(start, start.text)}"
        elif in_script:
            edits[start] = end + start.text
        in_script = not scope.is_function
    body = "".join(edits.get(token, token.text) for token in tokens)
    return f"function handles = {first}(), handles = localfunctions(); {end}{body}\n{end if in_script else ''}"


def _closes_functions(statements: list[Statement]) -> bool:
    depth = 0
    for statement in statements:
        depth += (statement.keyword in OPENERS) - (statement.keyword in CLOSERS)
        if depth < 0:
            return True
    return False


def _scopes(statements: list[Statement]) -> list[_Scope]:
    closes = _closes_functions(statements)
    scopes: list[_Scope] = []
    depth = 0
    for statement in statements:
        starts = statement.keyword == "function"
        at_top = closes and depth <= 0
        if not scopes or (starts and not closes) or (at_top and (starts or scopes[-1].is_function)):
            scopes.append(_Scope())
        scopes[-1].statements.append(statement)
        depth += (starts or statement.keyword in OPENERS) - (statement.keyword in CLOSERS)
    return scopes


def _assigner(tokens: list[Token]) -> int | None:
    return next((at for at, each in enumerate(tokens) if each.text in ASSIGNERS and not each.depth), None)


def _targets(tokens: list[Token]) -> list[Token]:
    if not (at := _assigner(tokens)):
        return []
    depth = int(tokens[0].text == "[")
    return [each for each in tokens[:at] if each.kind == "name" and each.depth == depth]


def _defined(header: Statement) -> str:
    rest = header.tokens[(_assigner(header.tokens) or 0) + 1 :]
    return rest[0].text if rest and rest[0].kind == "name" else ""


def _declared(statement: Statement) -> list[str]:
    names = [each.text for each in statement.tokens if each.kind == "name"]
    if statement.keyword in ("for", "parfor"):
        return names[:1]
    if statement.keyword in ("function", "global", "persistent") or (statement.keyword == "catch" and len(names) == 1):
        return names
    return [each.text for each in _targets(statement.tokens)]


def _uses(scope: _Scope) -> Iterator[tuple[str, int]]:
    born: dict[str, Statement] = {}
    for statement in scope.statements:
        for name in _declared(statement):
            born.setdefault(name, statement)
    for statement in scope.statements:
        if statement.keyword in ("function", "arguments"):
            continue
        tokens = statement.tokens
        texts = [*(each.text for each in tokens), "", ""]
        value_from = _assigner(tokens) or len(tokens)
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
    """The functions in `name`, `@name` or `@(x) name(x)`."""
    parameters, _, body = text.partition(")") if text.startswith("@(") else ("", "", text)
    bound = set(re.findall(r"\w+", parameters))
    return [each.text for each in lex(f"({body})")[0] if each.kind == "name" and each.text not in bound]


def _respell(statement: Statement, edits: _Edits) -> None:
    tokens = statement.tokens
    texts = [*(each.text for each in tokens), "", ""]
    is_loop = statement.keyword in ("for", "parfor")
    outputs_end = (_assigner(tokens) or 0) if "[" in texts[:2] else 0
    fields: set[int] = set()
    for at, token in enumerate(tokens):
        before, text, after = texts[at - 1 if at else -1], token.text, texts[at + 1]
        if text[0] == '"' and token.kind == "text" and len(text) > 1 and text[-1] == '"':
            quoted = "'" + token.content.replace("'", "''") + "'"
            # Octave's own functions take no `string`, so one that is only passed on stays plain text.
            is_passed = token.within in ("(", "{") and before in ("(", "{", ",", "=") and after in (")", "}", ",")
            edits[token] = quoted if is_passed or statement.keyword == "case" else f"grader_string({quoted})"
        elif token.kind == "name" and text in OCTAVE_KEYWORDS:
            edits[token] = text + "_"
        elif text == "=" and token.within == "(" and texts[at - 2] in ("(", ",") and not (is_loop and at == 3):
            if statement.keyword != "function" and tokens[at - 1].kind == "name":
                edits[tokens[at - 1]], edits[token] = f"'{before}'", ","
        elif text in ("+", "-") and before == text and at > 1 and after not in ("", ")"):
            edits[token] = " " + text + " " * (token.within in ("[", "{"))
        elif text == "(" and before == ".":
            edits[token] = "(grader_field("
            fields.add(token.depth)
        elif text == ")" and token.depth in fields:
            edits[token] = "))"
            fields.remove(token.depth)
        elif text == "\\":
            # Operators on numbers cannot be overloaded, but one on an object between them can, at the same precedence.
            edits[token] = "\\grader_divisor()\\"
        elif text == "~" and at < outputs_end and token.depth == 1 and after not in (",", "]"):
            edits[token] = "~,"
    if texts[0] == "warning" and _assigner(tokens) is None:
        for token, (theirs, ours) in product(tokens, _WARNINGS.items()):
            edits[token] = edits.get(token, token.text).replace(theirs, ours)
        edits[tokens[-1]] += "; grader_hush()"
    if statement.keyword == "switch" and len(tokens) > 1:
        edits[tokens[0]] = "switch grader_plain("
        edits[tokens[-1]] = edits.get(tokens[-1], tokens[-1].text) + ")"
    # Clearing functions would take the supplied ones away.
    if texts[0] == "clear" and _CLEARS_FUNCTIONS.fullmatch("".join(texts[1:])):
        edits.update(dict.fromkeys(tokens[1:], ""))


def _replace_argument_blocks(statements: list[Statement], edits: _Edits) -> None:
    """Octave ignores these blocks, so their defaults become statements. Nothing is validated."""
    parameters: dict[str, Token] = {}
    runs = [list(run) for _, run in groupby(statements, lambda each: id(each) if each.keyword else None)]
    for before, run in pairwise([[Statement()], *runs]):
        if run[0].keyword == "function":
            parameters = {each.text: each for each in run[0].tokens if each.within == "("}
        if run[0].keyword == "arguments":
            edits.update(dict.fromkeys(run[0].tokens, "") | {run[0].tokens[0]: "if true"})
        if before[0].keyword == "arguments" and not run[0].keyword:
            for statement in run:
                _replace_declaration(statement.tokens, parameters, edits)


def _replace_declaration(tokens: list[Token], parameters: dict[str, Token], edits: _Edits) -> None:
    name, default = tokens[0].text, _assigner(tokens)
    option = tokens[2].text if len(tokens) > 2 and tokens[2].kind == "field" else ""
    edits.update(dict.fromkeys(tokens[:default], ""))
    if option and name in parameters:
        edits[parameters.pop(name)] = "varargin"
        edits[tokens[0]] = f"{name} = cell2struct(varargin(2:2:end), varargin(1:2:end), 2); "
    if default:
        given = f"isfield({name}, '{option}')" if option else f"exist('{name}', 'var')"
        edits[tokens[0]] += f"if ~{given}, {name}{'.' * bool(option)}{option}"
        edits[tokens[-1]] = edits.get(tokens[-1], tokens[-1].text) + "; end"
