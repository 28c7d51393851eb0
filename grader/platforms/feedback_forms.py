"""A feedback page in the form of another kind of file, for a platform that renames it after the student's upload."""

import functools
import io
import json
import re
import tarfile
import textwrap
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any, Literal

_PAGE = "feedback.html"
_TEXT_SUFFIXES = (".txt", ".md", ".py", ".m", ".r", ".rmd", ".jl", ".java", ".c", ".h", ".cpp", ".cs", ".js", ".tex")
_PDF_COLUMNS, _PDF_LINES = 92, 64
_UNSHOWN = ("head", "style", "script")
_LINES = ("p", "li", "div", "tr", "br", "h4", "summary", "blockquote", "figure", "footer")
_PARAGRAPHS = ("h1", "h2", "details", "section")


def suffix_for(name: str) -> str:
    """Return the key of `FORMS` under which feedback opens as a file of this name, or "" if there is none."""
    suffix = PurePosixPath(name.lower()).suffix
    if suffix in _TEXT_SUFFIXES or not suffix:
        return ".txt"
    if re.search(r"\.tar(?:-\d+)?\.gz$", name, re.I):
        return ".tgz"
    if suffix == ".html":
        return ".htm"
    return suffix if suffix in FORMS else ""


def _as_page(page: bytes) -> bytes:
    return page


def _as_zip(page: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_PAGE, page)
    return packed.getvalue()


def _as_tar(mode: Literal["w", "w:gz"], page: bytes) -> bytes:
    packed, member = io.BytesIO(), tarfile.TarInfo(_PAGE)
    member.size = len(page)
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        archive.addfile(member, io.BytesIO(page))
    return packed.getvalue()


def _as_text(page: bytes) -> bytes:
    return _text(_parse(page)).encode()


def _as_notebook(page: bytes) -> bytes:
    """Make a notebook of the page's text and its figures. It has no code, and its text is never read as markup."""
    parsed = _parse(page)
    text = _text(parsed)
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    cells: list[dict[str, object]] = [{"source": f"{fence}text\n{text}{fence}"}]
    for image in parsed.iter("img"):
        if picture := re.fullmatch(r"data:(?P<type>[\w/+]+);base64,(?P<data>.*)", image.get("src", "")):
            caption = " ".join(re.findall(r"\w+", image.get("alt", "")))
            attachments = {"figure": {picture["type"]: picture["data"]}}
            cells.append({"source": f"{caption}\n\n![{caption}](attachment:figure)", "attachments": attachments})
    cells = [{"cell_type": "markdown", "metadata": {}, **cell} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _as_pdf(page: bytes) -> bytes:
    """Set the page's text on sheets of A4. matplotlib brings a font with Greek, Cyrillic and the signs of maths."""
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines = [
        part
        for line in _text(_parse(page)).splitlines()
        for part in textwrap.wrap(line, _PDF_COLUMNS, subsequent_indent="  ") or [""]
    ]
    packed = io.BytesIO()
    with PdfPages(packed) as sheets, warnings.catch_warnings(action="ignore"):  # Of each letter that the font lacks.
        for start in range(0, len(lines), _PDF_LINES):
            sheet = Figure(figsize=(8.27, 11.69))
            text = "\n".join(lines[start : start + _PDF_LINES])
            sheet.text(0.08, 0.95, text, family="DejaVu Sans Mono", size=9, va="top", parse_math=False)
            sheets.savefig(sheet)
    return packed.getvalue()


def _parse(page: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(page, etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))


def _text(parsed: Any) -> str:
    """Write what a page shows as lines of text. It goes by the tags alone, so a course's own template works too."""
    lines: list[str] = []
    line = ""
    for kind, text in [*_pieces(parsed), ("line", "")]:
        if kind == "words":
            line += text
            continue
        if line.strip():
            lines.append(" ".join(line.split()))
        line = ""
        if kind == "preformatted":
            lines += [f"    {each}".rstrip() for each in text.strip("\n").splitlines()]
        elif kind == "paragraph" and lines and lines[-1]:
            lines.append("")
    return "\n".join(lines).strip("\n") + "\n"


def _pieces(element: Any) -> Iterator[tuple[str, str]]:
    """Yield the "words" and the "preformatted" text in an element, and each start of a "line" or "paragraph"."""
    tag = element.tag
    if tag in _UNSHOWN or element.get("aria-hidden") == "true":
        return
    if tag == "pre":
        yield "preformatted", _preformatted(element)
    elif tag == "math" and (source := element.findtext(".//annotation")):  # Its letters alone would turn x² into x2.
        yield "words", f"${source}$"
    elif tag == "img":
        yield "words", f"[{element.get('alt', 'A figure')}] "
    elif tag in _LINES or tag in _PARAGRAPHS:
        yield ("paragraph" if tag in _PARAGRAPHS or "id" in element.attrib else "line"), ""
        yield from _pieces_inside(element)
        yield "line", ""
    else:
        yield from _pieces_inside(element)
        if tag in ("span", "td", "th"):  # The style sheet keeps them apart.
            yield "words", " "


def _pieces_inside(element: Any) -> Iterator[tuple[str, str]]:
    if element.text:
        yield "words", element.text
    for child in element:
        yield from _pieces(child)
        if child.tail:
            yield "words", child.tail


def _preformatted(element: Any) -> str:
    """Return the text of a `pre`. In an excerpt of code, only the style sheet parts the lines and their numbers."""
    lines = []
    for line in element.iterfind(".//*[@class]"):
        if "line" in line.get("class").split():
            number, *code = list(line.itertext()) or [""]
            lines.append(f"{number:>6}  {''.join(code)}")
    return "\n".join(lines) or "".join(element.itertext())


FORMS: dict[str, Callable[[bytes], bytes]] = {
    ".htm": _as_page,
    ".zip": _as_zip,
    ".tgz": functools.partial(_as_tar, "w:gz"),
    ".tar": functools.partial(_as_tar, "w"),
    ".ipynb": _as_notebook,
    ".txt": _as_text,
    ".pdf": _as_pdf,
}
"""By suffix, what makes a file of a page. Those that keep most of it come first."""
