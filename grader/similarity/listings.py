"""Read a submission as listings: its code, notebooks, written answers and the text of its PDFs."""

import posixpath
import textwrap
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import webencodings

from grader.execution.languages import LANGUAGES, PYTHON
from grader.execution.languages.language import Language
from grader.intake import FileAmbiguous, Submission
from grader.source.cells import read_cells
from grader.source.files import MAX_SOURCE, is_notebook

MAX_LINES = 20_000
"""Of one submission."""
_PROSE_WIDTH = 80

PdfReader = Callable[[bytes], str]
"""Returns a PDF's text, or raises `FileAmbiguous` with what is wrong with the file."""


@dataclass(frozen=True)
class Line:
    """One line of a listing."""

    text: str
    label: str
    """Where it stands: its number, or in a notebook its cell and number."""
    is_prose: bool = False


@dataclass(frozen=True)
class Listing:
    """One file, as lines."""

    path: str
    lines: list[Line]
    language: Language | None = None


@dataclass
class Listings:
    """All of a submission that is compared."""

    files: list[Listing] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """A sentence for each file that could not be read."""


def read_listings(submission: Submission, answers: Collection[str], read_pdf: PdfReader) -> Listings:
    """Read every file of code, notebook and PDF, and of the text files those that the rubric names in `answers`."""
    listings = Listings(left_out=[submission.refusal] if submission.refusal else [])
    written = {path for name in answers if name.endswith((".md", ".txt")) for path in submission.candidates(name)}
    room = MAX_LINES
    # The smallest first, so that a library which was handed in by mistake does not crowd out the work.
    for path in sorted(submission.files, key=lambda path: (len(submission.files[path]), path)):
        if posixpath.basename(path) in submission.given:
            continue
        try:
            listing = _read(path, submission.files[path], path in written, read_pdf)
        except FileAmbiguous as reason:
            listings.left_out.append(str(reason).removesuffix(" A person will look at it."))
            continue
        if listing and len(listing.lines) > room:
            listings.left_out.append(f"`{path}` would take the work past {MAX_LINES:,} lines.")
        elif listing:
            room -= len(listing.lines)
            listings.files.append(listing)
    listings.files.sort(key=lambda listing: listing.path)
    return listings


def code_listing(path: str, text: str, language: Language) -> Listing:
    return Listing(path, [Line(line, str(number)) for number, line in enumerate(_split(text), 1)], language)


def _read(path: str, data: bytes, is_answer: bool, read_pdf: PdfReader) -> Listing | None:
    if is_notebook(path):
        return _notebook(path, data)
    if path.lower().endswith(".pdf"):
        try:
            return Listing(path, _prose(_split(read_pdf(data))))
        except FileAmbiguous as fault:
            raise FileAmbiguous(f"`{path}` {fault}.") from fault
    language = next((each for each in LANGUAGES if each.claims(path)), None)
    if not language and not is_answer:
        return None
    if len(data) > MAX_SOURCE:
        raise FileAmbiguous(f"`{path}` is larger than {MAX_SOURCE // 2**20} MB.")
    text = webencodings.decode(data, "utf-8")[0]
    return code_listing(path, text, language) if language else Listing(path, _prose(_split(text)))


def _notebook(path: str, data: bytes) -> Listing:
    lines = []
    for cell in read_cells(path, data):
        if cell.is_code:
            lines += [Line(line, f"{cell.number}:{number}") for number, line in enumerate(_split(cell.source), 1)]
        else:
            lines += _prose(_split(cell.source), prefix=f"{cell.number}:")
    return Listing(path, lines, PYTHON)


def _prose(paragraphs: Iterable[str], prefix: str = "") -> list[Line]:
    """Wrap prose, so that a line of it is about as much evidence as a line of code."""
    lines = []
    for number, paragraph in enumerate(paragraphs, 1):
        lines += [Line(line, f"{prefix}{number}", is_prose=True) for line in textwrap.wrap(paragraph, _PROSE_WIDTH)]
    return lines


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
