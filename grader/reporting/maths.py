"""Turn LaTeX into MathML, which browsers set by themselves: no script, and no font to fetch."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from .text import inert

_TAGS = re.compile(
    "math|menclose|merror|mfrac|mi|mmultiscripts|mn|mo|mover|mpadded|mphantom|mprescripts|mroot|mrow|mspace|msqrt|"
    "mstyle|msub|msubsup|msup|mtable|mtd|mtext|mtr|munder|munderover"
)
_ATTRIBUTES = re.compile(
    "accent|accentunder|columnalign|display|displaystyle|fence|form|largeop|linethickness|lspace|mathvariant|maxsize|"
    "minsize|movablelimits|notation|rspace|scriptlevel|stretchy|width"
)
# Nothing negative or large, with which a formula could hide its own parts or cover the page.
_VALUE = re.compile(r"[a-z][a-z -]*|\d?(?:\.\d+)?(?:em|ex|pt|px)?")
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|DeclareMathOperator)(?![a-zA-Z])")
_WRAPPER = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}|\\(?:nonumber|notag)\b|\\label\{[^}]*\}")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray|gather|multline)\*?\}")


def formula(source: str, block: bool) -> Markup:
    """Return a formula as MathML, or as it was written if it cannot be converted."""
    braces = re.sub(r"\\.", "", source)
    if braces.count("{") == braces.count("}") and not _MACRO.search(source):  # Macros can expand without end.
        try:
            plain = _ALIGNED.sub(r"\1{align*}", _WRAPPER.sub("", source))
            return _with_source(convert_to_element(plain, display="block" if block else "inline"), source, block)
        except Exception:  # The converter has a kind of error for each kind of slip.
            pass
    return Markup("<code>{}</code>").format(source)


def _with_source(math: Element, source: str, block: bool) -> Markup:
    """Write a formula with its source, which no browser shows. Feedback as plain text has that in its place."""
    return Markup('<math display="{}"><semantics><mrow>{}</mrow><annotation>{}</annotation></semantics></math>').format(
        "block" if block else "inline", Markup().join(map(_safe, math)), source
    )


def _safe(element: Element) -> Markup:
    """Write an element with only the tags and attributes that are known to be harmless."""
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    kept = {
        name: value for name, value in element.attrib.items() if _ATTRIBUTES.fullmatch(name) and _VALUE.fullmatch(value)
    }
    attributes = "".join(f' {name}="{value}"' for name, value in kept.items())
    inside = escape(inert(html.unescape(element.text or ""))) + Markup().join(map(_safe, element))
    return Markup(f"<{tag}{attributes}>{inside}</{tag}>")
