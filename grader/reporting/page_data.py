"""Lift out of graded work what its pages show, so that they can be made again without the work."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from grader.checks.functions.spelling import spelled
from grader.execution import Calls, Run
from grader.execution.languages import language_of
from grader.gradebook.digests import digest
from grader.gradebook.records import CodeCell, FeedbackView, MarkerView, PageData, Picture, Transcript
from grader.grading import GradedWork
from grader.observation import Figure, Observation, drawing_type
from grader.source.files import cells_of

from .excerpts import excerpts
from .redrawing import redrawn
from .written import ending_in_code

_PICTURES = 24
_REDRAWN = 4
_TEXT = 6000
_OTHER_FILES = 8 * 2**20


def page_data_of(work: GradedWork, golden: Callable[[Run], Observation]) -> PageData:
    """Gather what the student's page and the marking page show of graded work."""
    return PageData(feedback_view(work, golden), MarkerView(list(_cells(work)), _files(work)))


def feedback_view(work: GradedWork, golden: Callable[[Run], Observation]) -> FeedbackView:
    """Gather what the student's page shows."""
    code = {line.strip() for cell in _cells(work) for line in cell.source.split("\n")}
    written = [finding.prose for mark in work.result.questions for finding in mark.counted if finding.prose]
    return FeedbackView(
        transcripts=list(_transcripts(work, golden)),
        excerpts=excerpts(work),
        markdown=any(run.has_cells for run in work.public),
        code_endings=tuple(filter(None, (ending_in_code(text, code) for text in written))),
    )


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
        figures = _each_once(seen)
        pictures = _pictures(figures, _calls_by_figure(work, run), redraw=not language_of(seen.entry).draws_figures)
        yield Transcript(
            command=run.command if run.is_example else "",
            stdout=_cut(seen.stdout),
            stderr=_cut(seen.stderr),
            pictures=pictures,
            # The reference's figures would give away a notebook's answers, which are on the same data for everyone.
            model_pictures=_pictures(_each_once(golden(run)), {}, redraw=False) if run.is_example else [],
            more_figures=len(figures) - len(pictures),
        )


def _cut(text: str) -> str:
    return text if len(text) <= _TEXT else f"{text[:_TEXT]}\n[… and more]"


def _each_once(observation: Observation) -> list[Figure]:
    """Return each figure as it was saved, or else at its end."""
    saved = {figure.number for figure in observation.figures if figure.saved_as is not None and figure.axes}
    return [figure for figure in observation.figures if figure.saved_as is not None or figure.number not in saved]


def _calls_by_figure(work: GradedWork, host: Run) -> dict[Figure, str]:
    """Name the rubric's call that drew each figure. Such a figure shows the rubric's data, and not the student's."""
    calls = {}
    for run, seen in work.public_calls.items():
        # A call without arguments draws what the student's own program does.
        if run.host is host and seen.figures and isinstance(run, Calls) and any(run.arguments):
            call = spelled(run, 0) if len(run.cases) == 1 else f"{run.function}(…)"
            calls.update(dict.fromkeys(seen.figures, call))
    return calls


def _pictures(figures: Sequence[Figure], calls: Mapping[Figure, str], redraw: bool) -> list[Picture]:
    pictures = []
    for figure in figures[:_REDRAWN] if redraw else figures:
        data = redrawn(figure.axes) if redraw else figure.picture
        if data and drawing_type(data):
            call = calls.get(figure, "") if calls else ""
            pictures.append(Picture(data, figure.saved_as or "", figure.cell, call=call, redrawn=redraw))
    return pictures[:_PICTURES]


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
