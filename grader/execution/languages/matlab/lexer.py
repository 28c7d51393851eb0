"""Split MATLAB code into tokens and statements, in one pass. Any text is accepted.

Whether a quote transposes, and whether `a b` is a command, depend on what came before, so Pygments cannot tell.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, cast

Kind = Literal["name", "field", "keyword", "number", "text", "words", "operator", "comment", "space", "newline"]

_OCTAVE_ENDS = ("endif", "endfor", "endwhile", "endswitch", "endfunction", "end_try_catch", "end_unwind_protect")
OCTAVE_KEYWORDS = frozenset({*_OCTAVE_ENDS, "do", "until", "unwind_protect", "unwind_protect_cleanup"})
OPENERS = frozenset({"if", "for", "parfor", "while", "switch", "try", "spmd", "do", "unwind_protect", "arguments"})
CLOSERS = frozenset({*_OCTAVE_ENDS, "end", "until"})
ASSIGNERS = frozenset({"=", "+=", "-=", "*=", "/=", "^="})
_HEADERS = frozenset({"if", "elseif", "for", "parfor", "while", "switch", "case", "function", "until"})
_TAKE_MORE = _HEADERS | {"catch", "global", "persistent", "arguments"}
_KEYWORDS = (
    OPENERS | CLOSERS | _TAKE_MORE | OCTAVE_KEYWORDS | {"else", "otherwise", "break", "continue", "return"}
) - {"arguments"}

_TOKEN = re.compile(
    r"""(?P<name>[A-Za-z_]\w*)
    |(?P<space>[ \t]+|\.\.\.[^\n]*\n?)
    |(?P<newline>\n)
    |(?P<comment>[%#][^\n]*)
    |(?P<number>0[xXbB][0-9a-fA-F]+|(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][+-]?\d+)?[ijIJ]?)
    |(?P<operator>\.[*/\\^']|[-+*/^=~!<>]=|&&|\|\||.)""",
    re.VERBOSE | re.ASCII,
)
_TEXT = re.compile(r"""'(?:[^'\n]|'')*+'?|"(?:[^"\n]|"")*+"?""")
_COMMAND = re.compile(r"""[ \t]++(?![=({\n,;%#]|\.\.\.|[-+*/^]=|[-+*/\\^<>=~!&|.:]++\s|\Z)""")
_WORDS = re.compile(r"""(?:[^\n,;%'"(]|\([^()\n]*+\)|\(|'[^'\n]*+'?|"[^"\n]*+"?)*+""")
_FENCE = re.compile(r"^[ \t]*+[%#]([{}])[ \t]*+$", re.MULTILINE)
_ASSIGNED = re.compile(r"[ \t]*+=(?!=)")
_BLOCK_OF_ARGUMENTS = re.compile(r"[ \t]*+(?:\([A-Za-z, ]*+\))?[ \t]*+(?:[\n%;,]|\Z)")


@dataclass(slots=True, eq=False)
class Token:
    """A piece of the code, and where it stands."""

    kind: Kind
    text: str
    line: int
    within: str
    """The innermost bracket that is open around it. A bracket is not within itself."""
    depth: int

    @property
    def is_value(self) -> bool:
        """Whether an operand can end with it."""
        return self.kind in ("name", "field", "number", "text") or self.text in (")", "]", "}", "'", ".'")

    @property
    def content(self) -> str:
        """What a quoted text says."""
        quote = self.text[0]
        return self.text[1:-1].replace(quote * 2, quote)


@dataclass(slots=True)
class Statement:
    """The tokens up to a line end, comma or semicolon."""

    tokens: list[Token] = field(default_factory=list)
    """Without spaces, comments and its terminator."""
    is_silent: bool = False

    @property
    def keyword(self) -> str:
        return self.tokens[0].text if self.tokens and self.tokens[0].kind == "keyword" else ""


def lex(code: str) -> tuple[list[Token], list[Statement]]:
    """Return tokens that join to the code, less a byte order mark and with plain line ends; and its statements."""
    return _Lexer(re.sub(r"\r\n?", "\n", code.removeprefix("\ufeff"))).run()


class _Lexer:
    """Goes through the code once, and keeps what it must know of that which came before."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.at = 0
        self.line = 1
        self.tokens: list[Token] = []
        self.statements: list[Statement] = []
        self.current = Statement()
        self.brackets: list[str] = []
        self.parameters_end: Token | None = None
        """The bracket that closed the last `@(...)`: an expression starts after it."""
        self.parameters_depth = -1
        self.octave_names: set[str] = set()
        """Octave's own keywords that this code has as variables."""
        self.in_preamble = False
        self.in_arguments = False

    def run(self) -> tuple[list[Token], list[Statement]]:
        while match := _TOKEN.match(self.code, self.at):
            kind, text = cast(Kind, match.lastgroup), match.group()
            if kind == "name":
                self._name(text)
            elif kind == "operator":
                self._operator(text)
            elif kind == "comment":
                self._take(kind, self._block_comment() or text)
            elif kind == "number":
                self._add(kind, text)
            else:
                self._take(kind, text)
                if kind == "newline" and not self.brackets:
                    self._finish()
        self._finish()
        return self.tokens, self.statements

    def _take(self, kind: Kind, text: str) -> Token:
        """Make the next token, as no part of a statement."""
        token = Token(kind, text, self.line, self.brackets[-1] if self.brackets else "", len(self.brackets))
        self.tokens.append(token)
        self.at += len(text)
        self.line += text.count("\n")
        return token

    def _add(self, kind: Kind, text: str) -> None:
        """Make the next token, as part of the current statement."""
        self.current.tokens.append(self._take(kind, text))

    def _finish(self, is_silent: bool = False) -> None:
        """End the current statement."""
        if self.current.tokens:
            keyword = self.current.keyword
            self.in_preamble = keyword in ("function", "arguments") or self.in_arguments
            self.in_arguments = keyword == "arguments" or (self.in_arguments and not keyword)
            self.current.is_silent = is_silent
            self.statements.append(self.current)
            self.current = Statement()

    def _block_comment(self) -> str:
        """Return the `%{ ... %}` comment that starts here, if one does."""
        start = self.code.rfind("\n", 0, self.at) + 1
        opening = _FENCE.match(self.code, start)
        if not opening or opening[1] == "}":
            return ""
        depth = 0
        for fence in _FENCE.finditer(self.code, start):
            depth += 1 if fence[1] == "{" else -1
            if not depth:
                return self.code[self.at : fence.end()]
        return self.code[self.at :]

    def _follows_value(self) -> bool:
        """Tell whether an operand has just ended."""
        before = self.current.tokens
        if not before or before[-1] is self.parameters_end:
            return False
        return before[-1].is_value

    def _name(self, text: str) -> None:
        """Take a word: a field, a keyword, a variable, or a command with the words after it."""
        after = self.at + len(text)
        if self.current.tokens and self.current.tokens[-1].text == ".":
            self._add("field", text)
            return
        if text in OCTAVE_KEYWORDS and (self.brackets or _ASSIGNED.match(self.code, after)):
            self.octave_names.add(text)
        if self.brackets:
            self._add("name", text)
            return
        opens_arguments = text == "arguments" and self.in_preamble and _BLOCK_OF_ARGUMENTS.match(self.code, after)
        if opens_arguments or (text in _KEYWORDS and text not in self.octave_names):
            self._finish()
            self._add("keyword", text)
            if text not in _TAKE_MORE:
                self._finish()
            return
        if self.current.keyword in _HEADERS and self._follows_value():
            self._finish()
        is_command = not self.current.tokens and not self.in_arguments and _COMMAND.match(self.code, after)
        self._add("name", text)
        if is_command and (words := _WORDS.match(self.code, after)):
            self._add("words", words.group())

    def _operator(self, text: str) -> None:
        """Take an operator, a bracket, the end of a statement, or the text that a quote starts."""
        if text in ("'", '"') and not self._transposes(text) and (quoted := _TEXT.match(self.code, self.at)):
            self._add("text", quoted.group())
        elif text in (",", ";") and not self.brackets:
            self._take("operator", text)
            self._finish(text == ";")
        elif text in ("(", "[", "{"):
            if text == "(" and self.current.tokens and self.current.tokens[-1].text == "@":
                self.parameters_depth = len(self.brackets)
            self._add("operator", text)
            self.brackets.append(text)
        elif text in (")", "]", "}") and self.brackets:
            self.brackets.pop()
            self._add("operator", text)
            if len(self.brackets) == self.parameters_depth:
                self.parameters_end, self.parameters_depth = self.tokens[-1], -1
        else:
            self._add("operator", text)

    def _transposes(self, quote: str) -> bool:
        """Tell whether a quote here is the operator, and starts no text."""
        if quote == '"' or not self._follows_value():
            return False
        # Between square or curly brackets a space starts the next element.
        return self.tokens[-1] is self.current.tokens[-1] or self.brackets[-1:] in ([], ["("])
