"""Set what people wrote: a student's answer, and a marker's comment. Plain text needs no typesetting library."""

import re
from collections.abc import Set

from markupsafe import Markup, escape

from .text import inert

_MAY_HOLD_MATHS = re.compile(r"[$\\]")


def ending_in_code(text: str, code: Set[str]) -> str:
    """Return the last paragraph of a notebook's answer, if it is made of these lines of `code`."""
    last = text.rpartition("\n\n")[2]
    return last if all(line.strip() in code for line in last.split("\n")) else ""


def written_answer(text: str, markdown: bool, code: str = "") -> Markup:
    """Return an answer as HTML. It may end in `code`, whose comments Markdown would take for headings."""
    if not markdown and not _MAY_HOLD_MATHS.search(text):
        return Markup("<p>{}</p>").format(Markup("<br>").join(map(escape, inert(text).split("\n"))))
    from .code import highlighted
    from .prose import rendered

    if code:
        return rendered(text.removesuffix(code), markdown) + highlighted(code, "python")
    return rendered(text, markdown)


def typeset_comment(text: str) -> Markup:
    """Return a marker's comment as HTML."""
    from .prose import rendered_comment

    return rendered_comment(text)
