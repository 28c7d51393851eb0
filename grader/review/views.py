"""One answer as the marker sees it, beside the reference's."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

import jinja2
import msgspec
import webencodings
from markupsafe import Markup, escape

from grader.gradebook import FinalGrade, Store
from grader.gradebook.hand_marks import Decision
from grader.gradebook.records import MarkerView, PageData
from grader.gradebook.store import REFERENCE
from grader.grading import Mark, Result
from grader.intake import FileAmbiguous
from grader.observation import picture_type
from grader.refusal import Refusal
from grader.reporting.page_data import figures_for
from grader.reporting.pages import environment
from grader.reporting.text import points
from grader.source.cells import read_cells
from grader.source.files import is_notebook

from .code import highlighted, lexer_for
from .prose import rendered

_LONGEST_TEXT = 300_000
_MASK = "▒▒▒"


class Answer(msgspec.Struct):
    html: str
    version: str
    decision: Decision | None
    pending: float
    """What waits for a person in the automatic mark."""
    automatic: float
    span: tuple[float, float]
    total: str
    marks: list[tuple[str, str, float]]
    """The student's, on every question: its id, outcome and score."""
    feedback: str


def media_type(data: bytes) -> str | None:
    """Of the kinds that a browser shows without running script on our pages."""
    return picture_type(data) or ("application/pdf" if b"%PDF-" in data[:1024] else None)


@dataclass(frozen=True)
class Views:
    store: Store
    link: Callable[[str, str], str]
    """From a student and a path, an address that opens only that file."""
    pages: str
    """Where the class page and the feedback are served."""

    def answer(self, student: str, question: str, hide_names: bool) -> Answer:
        with self.store.transaction():  # So that a regrade cannot come between the version and what is shown.
            standing, exhibit = self._standing(student), self._exhibit(student)
        if not (mark := standing.automatic(question)):
            raise Refusal(f"This student has no result for {question}.")
        result, hand = standing.result, standing.marks.get(question)
        final = result.question(question)
        warnings = [standing.flag if standing.fault else "", final.by_hand.doubt if final and final.by_hand else ""]
        html = self._render(student, mark, exhibit, [*filter(None, warnings)], result.notes)
        return Answer(
            _masked(html, standing, exhibit.marker) if hide_names else html,
            standing.version(question).hex(),
            _as_now(hand.decision, final) if hand else None,
            mark.pending,
            mark.score,
            mark.span,
            _total(result),
            [(each.id, "review" if each.pending else each.outcome, each.score) for each in result.questions],
            f"{self.pages}feedback/{quote(student, safe='')}.html",
        )

    def reference(self, question: str) -> str:
        mark = self.store.reference_result().question(question)
        return self._render(REFERENCE, mark, self._exhibit(REFERENCE), [], ()) if mark else ""

    def file(self, student: str, path: str, hide_names: bool) -> str:
        html = self._file(student, path, self.content(student, path))
        if not hide_names or student == REFERENCE:
            return html
        return _masked(html, self._standing(student), self.store.marker_view(student))

    def content(self, student: str, path: str) -> bytes:
        if student != REFERENCE:
            self._standing(student)
        if (data := self.store.marker_view(student).files.get(path)) is None:
            raise Refusal("That file is not in the submission any more.")
        return data

    def _standing(self, student: str) -> FinalGrade:
        if not (standing := self.store.final_grade(student)):
            raise Refusal("There is no such student.")
        return standing

    def _exhibit(self, student: str) -> PageData:
        return PageData(self.store.feedback_view(student), self.store.marker_view(student))

    def _render(self, student: str, mark: Mark, exhibit: PageData, warnings: list[str], notes: tuple[str, ...]) -> str:
        papers = exhibit.marker
        cells = [cell for cell in papers.cells if mark.id in cell.sections]
        code = {line.strip() for cell in cells for line in cell.source.split("\n")}
        wanted = dict.fromkeys(path for finding in mark.counted for path in finding.files if path in papers.files)
        return _template().render(
            student=student,
            reference=student == REFERENCE,
            mark=mark,
            warnings=warnings,
            notes=notes,
            prose=[_prose(finding.prose, code, bool(papers.cells)) for finding in mark.counted if finding.prose],
            wanted={path: self._file(student, path, papers.files[path]) for path in wanted},
            figures=figures_for(mark.id, exhibit) if not wanted else [],
            cells=[(cell, highlighted(cell.source, "python")) for cell in cells],
            transcripts=[] if papers.cells else exhibit.feedback.transcripts,
            others=[path for path in papers.files if path not in wanted],
            excerpt=exhibit.feedback.excerpt,
        )

    def _file(self, student: str, path: str, data: bytes) -> Markup:
        link = self.link(student, path)
        if (kind := media_type(data)) == "application/pdf":
            return Markup('<iframe class="pdf" title="The PDF" src="{}#navpanes=0&amp;view=FitH"></iframe>').format(
                link
            )
        if kind:
            return Markup('<figure><img alt="" src="{}"></figure>').format(link)
        download = Markup('<p class="note">{} <a href="{}">Download it</a></p>')
        if is_notebook(path):
            try:
                cells = read_cells(path, data)
            except FileAmbiguous:
                return download.format("This is not a notebook that can be shown.", link)
            return Markup().join(
                highlighted(c.source, "python") if c.is_code else rendered(c.source, True) for c in cells
            )
        text = webencodings.decode(data[:_LONGEST_TEXT], "utf-8")[0]
        if "\0" in text:
            return download.format("This kind of file cannot be shown.", link)
        language = lexer_for(path)
        rest = download.format("Only the start is shown.", link) if len(data) > _LONGEST_TEXT else ""
        return highlighted(text, language, numbered=True) + rest


@functools.cache
def _template() -> jinja2.Template:
    return environment({}).get_template("review/answer.html")


def _as_now(decision: Decision, final: Mark | None) -> Decision:
    """In the points of today's weights."""
    if decision.points is None or not final or not final.by_hand:
        return decision
    return msgspec.structs.replace(decision, points=final.by_hand.points)


def _total(result: Result) -> str:
    if result.has_error:
        return "Not graded"
    late = f", after {points(result.late_penalty)} off for lateness" * bool(result.late_penalty)
    waiting = f"; {points(result.pending)} to mark" * bool(result.pending)
    return f"Total {points(result.score)} of {points(result.max_score)}{late}{waiting}"


def _prose(text: str, code: set[str], markdown: bool) -> Markup:
    """A notebook's answer may end in lines of its code, which Markdown would take for headings."""
    words, _, last = text.rpartition("\n\n")
    if code.issuperset(line.strip() for line in last.split("\n")):
        return rendered(words, markdown) + highlighted(last, "python")
    return rendered(text, markdown)


def _masked(html: str, standing: FinalGrade, papers: MarkerView) -> str:
    """Blot out the student's name and numbers wherever they stand in the text."""
    person = standing.person
    exact = [each for each in (standing.student, person.username, person.email, person.number, person.key) if each]
    exact += [number for path in papers.files for number in re.findall(r"\d{6,}", path)]
    exact = [re.escape(str(escape(each))) for each in exact if len(each) >= (5 if each.isdigit() else 3)]
    # "Will" is a name and "will" is not, except as part of a file's name.
    parts = [re.escape(part) for part in re.findall(r"[^\W\d_]{3,}", person.name)]
    names = [form for part in parts for form in (part.title(), part.upper(), rf"(?i:{part})(?=[\w-]*\.[a-z]\w*)")]
    if not (choices := [*(f"(?i:{each})" for each in sorted(exact, key=len, reverse=True)), *names]):
        return html
    pattern = re.compile(rf"(?<![^\W_])(?<![&#])(?:{'|'.join(choices)})(?![^\W_])")
    return re.sub(r">[^<]+", lambda text: pattern.sub(_MASK, text[0]), html)
