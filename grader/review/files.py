"""Show a file of a submission to a marker."""

import base64
import contextlib
from collections.abc import Iterable, Mapping

import webencodings
from markupsafe import Markup

from grader.intake import FileAmbiguous
from grader.observation import picture_type
from grader.reporting.code import highlighted, lexer_for
from grader.reporting.prose import rendered
from grader.source.cells import read_cells
from grader.source.files import is_notebook

_LONGEST_TEXT = 300_000
_PDF = Markup(
    '<p class="note"><a href="{0}" target="_blank" rel="noreferrer">Open it in a tab</a>, to zoom or search.</p>'
    '<div class="pdf"><iframe title="The PDF" src="{0}#toolbar=0&amp;navpanes=0&amp;view=FitH&amp;zoom=page-width">'
    "</iframe></div>"
)
_PICTURE = Markup('<figure><img alt="" src="{}"></figure>')
_DOWNLOAD = Markup('<p class="note">{} <a href="{}">Download it</a></p>')


def media_type(data: bytes) -> str | None:
    """Return a file's type, if it is one that a browser shows without running script on our pages."""
    return picture_type(data) or ("application/pdf" if b"%PDF-" in data[:1024] else None)


def file_html(path: str, data: bytes, link: str) -> Markup:
    """Return the HTML that shows a file. `link` is the address of its bytes."""
    kind = media_type(data)
    if kind == "application/pdf":
        return _PDF.format(link)
    if kind:
        return _PICTURE.format(link)
    if is_notebook(path):
        return _notebook(path, data, link)
    text = webencodings.decode(data[:_LONGEST_TEXT], "utf-8")[0]
    if "\0" in text:
        return _DOWNLOAD.format("This kind of file cannot be shown.", link)
    shown = highlighted(text, lexer_for(path), numbered=True)
    if len(data) > _LONGEST_TEXT:
        shown += _DOWNLOAD.format("Only the start is shown.", link)
    return shown


def _notebook(path: str, data: bytes, link: str) -> Markup:
    try:
        cells = read_cells(path, data)
    except FileAmbiguous:
        return _DOWNLOAD.format("This is not a notebook that can be shown.", link)
    parts = []
    for cell in cells:
        parts.append(highlighted(cell.source, "python") if cell.is_code else rendered(cell.source, markdown=True))
        parts.append(_pictures_html(cell.pictures.values()))
    return Markup().join(parts)


def pasted_into(answer: str, files: Mapping[str, bytes]) -> Markup:
    """Return the HTML that shows the pictures which were pasted into a notebook's written answer."""
    pictures: dict[str, bytes] = {}
    if "picture-" in answer:
        for path in filter(is_notebook, files):
            with contextlib.suppress(FileAmbiguous):
                for cell in read_cells(path, files[path]):
                    pictures |= cell.pictures
    return _pictures_html(data for name, data in pictures.items() if name in answer)


def _pictures_html(pictures: Iterable[bytes]) -> Markup:
    return Markup().join(
        _PICTURE.format(f"data:{kind};base64,{base64.b64encode(data).decode()}")
        for data in pictures
        if (kind := picture_type(data))
    )
