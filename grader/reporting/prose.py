"""Turn a student's Markdown and maths into HTML that can neither run nor fetch anything."""

import functools
import re
import secrets
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from .code import highlighted
from .maths import formula
from .text import inert

# As in Jupyter, maths is lifted out first, or Markdown would take a line that starts with a minus for a list.
_MATHS = r"""
    ^[ ]*(?P<fence>```|~~~).*?(?:^[ ]*(?P=fence)|\Z) | `[^`\n]*` | \\\$
    | \$\$(?P<block>.{1,4000}?)\$\$ | \\\\?\[(?P<bracketed>.{1,4000}?)\\\\?\]
    | (?P<environment>\\begin\{(?P<name>\w+\*?)\}.{1,4000}?\\end\{(?P=name)\})
    | \\\\?\((?P<enclosed>.{1,4000}?)\\\\?\) |
"""
_IN_MARKDOWN = re.compile(_MATHS + r"\$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\n)){1,4000}+)\$", re.S | re.M | re.X)
# In printed text, "$5 and $6" are prices.
_IN_PRINT = re.compile(_MATHS + r"\$(?!\s)(?P<inline>[^$\n]{1,4000}+)(?<!\s)\$(?!\d)", re.S | re.M | re.X)
_STYLING = re.compile(r"</?(?:font|span|div|p|center|u|b|i|em|strong)(?:\s+[\w-]+\s*=[^<>]*)?>", re.I)
_NO_EMPHASIS = re.compile(r"(?<=[\w)\]])\*{1,2}(?=[\w(])|__\w+__")
_KEPT = re.compile(r"</?su[bp]>|<br\s*/?>", re.I)


def rendered(text: str, markdown: bool) -> Markup:
    """Return prose as HTML. Without `markdown`, as for what a program printed, `2*3*4` stays as it is."""
    return _rendered(text, _parser(markdown), _IN_MARKDOWN if markdown else _IN_PRINT)


def rendered_comment(text: str) -> Markup:
    """Return a marker's comment as HTML. It is Markdown, but lines stay lines and products keep their stars."""
    return _rendered(text, _comment_parser(), _IN_PRINT)


def _rendered(text: str, parser: MarkdownIt, maths: re.Pattern[str]) -> Markup:
    formulas: list[Markup] = []
    stand_in = f"m{secrets.token_hex(8)}m"

    def lift(found: re.Match[str]) -> str:
        block = found["block"] or found["bracketed"] or found["environment"]
        source = block or found["enclosed"] or found["inline"]
        if not source:
            return found[0]
        formulas.append(formula(source, bool(block)))
        return f"{stand_in}{len(formulas) - 1}m"

    html = parser.render(maths.sub(lift, inert(text)))
    return Markup(re.sub(rf"{stand_in}(\d+)m", lambda found: formulas[int(found[1])], html))


@functools.cache
def _parser(markdown: bool) -> MarkdownIt:
    if not markdown:
        return MarkdownIt("zero", {"breaks": True}).enable("newline")
    return _markdown_parser()


@functools.cache
def _comment_parser() -> MarkdownIt:
    parser = _markdown_parser().disable("html_inline")
    parser.options["breaks"] = True
    parser.inline.ruler.before("emphasis", "operator", _operator)
    return parser


def _operator(state: StateInline, silent: bool) -> bool:
    """Read the stars of `2*3` or `x**2`, and a name such as `__init__`, as text."""
    found = _NO_EMPHASIS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _markdown_parser() -> MarkdownIt:
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable(["html_block", "autolink", "reference"])
    rules: dict[str, Callable[[Token], str]] = {
        "fence": lambda token: highlighted(token.content, token.info.partition(" ")[0]),
        "html_inline": _tag,
        "image": lambda token: Markup("<i>[picture: {}]</i>").format(token.content),
        "link_open": lambda token: Markup("<i>[link to {}]</i> ").format(token.attrs["href"]),
        "link_close": lambda token: "",
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, _for_token(rule))
    return parser


def _for_token(rule: Callable[[Token], str]) -> Callable[..., str]:
    """Adapt a function of one token to the arguments that markdown-it gives a rule."""

    def render(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
        return str(rule(tokens[index]))

    return render


def _tag(token: Token) -> str:
    """Keep, drop or escape a tag. Colours and the like are dropped, and `a <b and c> d` is text."""
    if _KEPT.fullmatch(token.content):
        return token.content
    return "" if _STYLING.fullmatch(token.content) else escape(token.content)
