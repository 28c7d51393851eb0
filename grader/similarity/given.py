"""Collect all that the students were given, in each form in which it may come back."""

import re
import textwrap
from collections.abc import Iterator, Mapping

import webencodings
from markdown_it import MarkdownIt

from grader.execution.languages import LANGUAGES, PYTHON
from grader.intake import Submission
from grader.rubric import Assignment
from grader.rubric.assignment import files_in
from grader.source.cells import read_cells
from grader.source.files import is_notebook

from .listings import Line, Listing, PdfReader, code_listing, read_listings

_IMPORT = re.compile(r"import \w|from [\w.]+ import [^(]*$")


def given_listings(assignment: Assignment, read_pdf: PdfReader) -> list[Listing]:
    """Read the starter, the task, the inputs and provided code."""
    files = {**assignment.inputs, **files_in(assignment.template)}
    listings = read_listings(Submission("given", files), ["**/*.md", *assignment.files], read_pdf).files
    blocks = [block for listing in listings for block in _code_blocks(listing.path, files)]
    listings += [code_listing("provided", run.provided_code, PYTHON) for run in assignment.runs]

    # A handout seldom imports what its code uses, and without that `np` would be taken for a name of the student's.
    solution = read_listings(assignment.solution, [], read_pdf).files
    lines = (line.text for listing in (*listings, *solution) for line in listing.lines if not line.is_prose)
    imports = "".join(f"{line}\n" for line in dict.fromkeys(lines) if _IMPORT.match(line))
    for block in blocks:
        listings.append(code_listing("handout", imports + block, PYTHON))
        listings += [code_listing("handout", block, language) for language in LANGUAGES]
    return listings + [_as_prose(listing) for listing in listings if listing.language]


def _code_blocks(path: str, files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield the code that stands in a Markdown file, or in a notebook's text."""
    texts = []
    if is_notebook(path):
        texts = [cell.source for cell in read_cells(path, files[path]) if not cell.is_code]
    elif path.lower().endswith(".md"):
        texts = [webencodings.decode(files[path], "utf-8")[0]]
    parser = MarkdownIt()
    for text in texts:
        for token in parser.parse(text):
            if token.type in ("fence", "code_block"):
                yield textwrap.dedent(token.content)


def _as_prose(listing: Listing) -> Listing:
    """Return code as the words that it is once it is commented out, quoted in a report or printed to a PDF."""
    lines = [Line(line.text, line.label, is_prose=True) for line in listing.lines if line.text.strip()]
    return Listing(listing.path, lines)
