"""Rewrite a MATLAB file into the copy that Octave runs."""

import re
from itertools import groupby, pairwise, product

from .lexer import OCTAVE_KEYWORDS, Statement, Token, lex
from .source import assigner_in, closes_functions, scopes_of

_Edits = dict[Token, str]
_CLEARS_FUNCTIONS = re.compile(r"\W*(all|functions|classes)\W*")

_WARNINGS = {
    "MATLAB:singularMatrix": "Octave:singular-matrix",
    "MATLAB:nearlySingularMatrix": "Octave:nearly-singular-matrix",
}


def for_octave(code: str, first: str) -> str:
    """Return a copy that Octave runs as MATLAB would, with each line where it was.

    Its first function, named `first`, returns handles to the others. Statements outside any function become the
    function `{first}_script`, and those that follow a function `{first}_script2` and so on.
    """
    tokens, statements = lex(code)
    edits = {token: "%" + "\n%" * token.text.count("\n") for token in tokens if token.kind == "comment"}
    for statement in statements:
        _respell(statement, edits)
    _replace_argument_blocks(statements, edits)
    end = "end; " if closes_functions(statements) else ""
    in_script, scripts = False, 0
    for scope in scopes_of(statements):
        start = scope.statements[0].tokens[0]
        if not scope.is_function:
            scripts += 1
            name = f"{first}_script{scripts}" if scripts > 1 else f"{first}_script"
            edits[start] = f"function {name}(), {edits.get(start, start.text)}"
        elif in_script:
            edits[start] = end + start.text
        in_script = not scope.is_function
    body = "".join(edits.get(token, token.text) for token in tokens)
    return f"function handles = {first}(), handles = localfunctions(); {end}{body}\n{end if in_script else ''}"


def _respell(statement: Statement, edits: _Edits) -> None:
    """Note in `edits` what Octave needs spelled in another way."""
    tokens = statement.tokens
    texts = [*(each.text for each in tokens), "", ""]
    is_loop = statement.keyword in ("for", "parfor")
    outputs_end = (assigner_in(tokens) or 0) if "[" in texts[:2] else 0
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
            edits[token] = f" {text} " if token.within in ("[", "{") else f" {text}"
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
    _respell_command(statement, edits)


def _respell_command(statement: Statement, edits: _Edits) -> None:
    """Note the edits that depend on how a statement starts."""
    tokens = statement.tokens
    texts = [each.text for each in tokens]
    if texts[0] == "warning" and assigner_in(tokens) is None:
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
    """Turn the defaults in `arguments` blocks, which Octave ignores, into statements. Nothing is validated."""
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
    """Turn one line of an `arguments` block into the code that sets its default."""
    name, default = tokens[0].text, assigner_in(tokens)
    option = tokens[2].text if len(tokens) > 2 and tokens[2].kind == "field" else ""
    edits.update(dict.fromkeys(tokens[:default], ""))
    if option and name in parameters:
        edits[parameters.pop(name)] = "varargin"
        edits[tokens[0]] = f"{name} = cell2struct(varargin(2:2:end), varargin(1:2:end), 2); "
    if default:
        given = f"isfield({name}, '{option}')" if option else f"exist('{name}', 'var')"
        target = f"{name}.{option}" if option else name
        edits[tokens[0]] += f"if ~{given}, {target}"
        edits[tokens[-1]] = edits.get(tokens[-1], tokens[-1].text) + "; end"
