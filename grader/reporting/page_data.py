"""Lift out of graded work what its pages show, so that they can be made again without the work."""

import functools
from collections.abc import Callable, Iterator

from grader.execution import Run
from grader.execution.languages import language_of
from grader.gradebook.digests import digest
from grader.gradebook.records import CodeCell, Excerpt, FeedbackView, MarkerView, PageData, Picture, Transcript
from grader.grading import GradedWork
from grader.observation import Observation, Place, drawing_type
from grader.source.files import cells_of, lines_of

from .redrawing import redrawn

_AROUND = 2
_PICTURES = 24
_REDRAWN = 4
_TEXT = 6000
_OTHER_FILES = 8 * 2**20


def page_data_of(work: GradedWork, golden: Callable[[Run], Observation]) -> PageData:
    """Gather what the student's page and the marking page show of graded work."""
    return PageData(feedback_view(work, golden), MarkerView(list(_cells(work)), _files(work)))


def feedback_view(work: GradedWork, golden: Callable[[Run], Observation]) -> FeedbackView:
    return FeedbackView(list(_transcripts(work, golden)), list(_excerpts(work)))


def figures_for(question: str, pages: PageData) -> list[Picture]:
    """Return the figures of a question's section in a notebook, and otherwise all."""
    pictures = [picture for each in pages.feedback.transcripts for picture in each.pictures]
    cells = {cell.number for cell in pages.marker.cells if question in cell.sections}
    return [picture for picture in pictures if not picture.cell or picture.cell in cells]


def answer_digests(work: GradedWork, pages: PageData) -> dict[str, bytes]:
    """Give each answer that waits for a marker a digest, which equal answers share.

    Answers are equal if their words, their files, their section's figures and their automatic scores are.
    """
    found = {}
    for mark in work.result.questions:
        waiting = [part.finding for part in mark.findings if part.points and part.finding.credit is None]
        if waiting and not mark.undecided and all(finding.prose or finding.files for finding in waiting):
            # Line breaks and indentation stay, since an answer may be code.
            words = [[line.rstrip() for line in finding.prose.strip().splitlines()] for finding in waiting]
            files = [pages.marker.files.get(path) for finding in waiting for path in finding.files]
            figures = [picture.data for picture in figures_for(mark.id, pages) if picture.cell]
            found[mark.id] = digest(
                words, files, figures, [each.message for each in waiting], mark.score, mark.pending
            )[:12]
    return found


def _transcripts(work: GradedWork, golden: Callable[[Run], Observation]) -> Iterator[Transcript]:
    for run, seen in work.public.items():
        if not run.runs_code:
            continue
        # The reference's figures would give away a notebook's answers, which are on the same data for everyone.
        model = _pictures(golden(run)) if run.is_example else []
        pictures = _pictures(seen) if language_of(seen.entry).draws_figures else _redrawings(seen)
        yield Transcript(run.command if run.is_example else "", _cut(seen.stdout), _cut(seen.stderr), pictures, model)


def _cut(text: str) -> str:
    return text if len(text) <= _TEXT else f"{text[:_TEXT]}\n[… and more]"


def _pictures(observation: Observation) -> list[Picture]:
    """Return each figure once: as it was saved, or else at its end."""
    saved = {figure.number for figure in observation.figures if figure.saved_as is not None and figure.axes}
    return [
        Picture(figure.picture, figure.saved_as or "", figure.cell)
        for figure in observation.figures
        if figure.picture and drawing_type(figure.picture)
        if figure.saved_as is not None or figure.number not in saved
    ][:_PICTURES]


def _redrawings(observation: Observation) -> list[Picture]:
    drawings = (redrawn(figure.axes) for figure in observation.figures[:_REDRAWN])
    return [Picture(data, "", 0) for data in drawings if data]


def _excerpts(work: GradedWork) -> Iterator[Excerpt]:
    """Yield the student's code around each place that a finding names."""

    @functools.cache
    def lines_in(file: str) -> list[str]:
        return next(filter(None, (lines_of(work.submission, run.entry, file) for run in work.public)), [])

    findings = [*work.result.problems, *(each for mark in work.result.questions for each in mark.counted)]
    places: dict[Place, None] = dict.fromkeys(each.stack[0] for each in findings if each.stack and each.credit != 1)
    for place in places:
        lines = lines_in(place.file)
        if 0 < place.line <= len(lines):
            numbers = range(max(1, place.line - _AROUND), min(len(lines), place.line + _AROUND) + 1)
            kept = [number for number in numbers if lines[number - 1].strip()] or [place.line]
            yield Excerpt(place.file, place.line, tuple((n, lines[n - 1][:240]) for n in range(kept[0], kept[-1] + 1)))


def _cells(work: GradedWork) -> Iterator[CodeCell]:
    for run, seen in work.public.items():
        if run.has_cells:
            code = {cell.number: cell.source for cell in cells_of(work.submission, run.entry)}
            yield from (
                CodeCell(cell.number, cell.sections, code[cell.number], _cut(cell.output)) for cell in seen.cells
            )


def _files(work: GradedWork) -> dict[str, bytes]:
    """Keep the files that a finding asks a marker to read, and of the rest the smallest, while there is room."""
    files = work.submission.files
    kept = {path for mark in work.result.questions for finding in mark.counted for path in finding.files}
    room = _OTHER_FILES
    for path in sorted(files.keys() - kept, key=lambda path: (len(files[path]), path)):
        if path.rpartition("/")[2] not in work.submission.given and (room := room - len(files[path])) >= 0:
            kept.add(path)
    return {path: files[path] for path in sorted(kept) if path in files}
