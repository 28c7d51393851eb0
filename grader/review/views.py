"""Show one answer as the marker sees it, beside the reference's."""

import functools
from collections.abc import Sequence
from urllib.parse import quote

import jinja2
import msgspec
from markupsafe import Markup

from grader.gradebook import FinalGrade, Store
from grader.gradebook.hand_marks import Decision
from grader.gradebook.history import History, MarkChange
from grader.gradebook.records import PageData
from grader.gradebook.store import REFERENCE
from grader.grading import Mark, Result
from grader.refusal import Refusal
from grader.reporting.code import highlighted
from grader.reporting.names import ClassNames, Mask
from grader.reporting.page_data import figures_for
from grader.reporting.pages import environment
from grader.reporting.text import points
from grader.reporting.written import ending_in_code, written_answer

from .access import Access, SubmittedFile
from .changes import comments_after, described, when
from .files import file_html, pasted_into
from .queues import State, state_of, version_of
from .wording import about_student


class PastMark(msgspec.Struct, kw_only=True):
    """One change in an answer's history."""

    time: str
    marker: str
    source: str
    score: float | None
    text: str
    decision: Decision | None
    """In today's points."""


class Answer(msgspec.Struct, kw_only=True):
    """All that the page shows of one student's answer to one question."""

    html: str
    version: str
    state: State
    decision: Decision | None
    """In today's points."""
    doubt: str
    pending: float
    """What waits for a person in the automatic mark."""
    automatic: float
    span: tuple[float, float]
    total: str
    marks: list[tuple[str, str, float]]
    """The student's, on every question: its id, outcome and score."""
    history: list[PastMark]
    feedback: str


class Views:
    """Renders answers and files. Any number of threads may share it."""

    def __init__(self, store: Store, access: Access) -> None:
        self._store = store
        self._access = access
        self._history = History(store.database)
        self._class_names = functools.lru_cache(maxsize=1)(self._read_class_names)
        self.reports = f"/pages/{access.reports_key}/"
        """Where the class page and the feedback are served."""

    def answer(self, student: str, question: str, hide_names: bool) -> Answer:
        with self._store.transaction():  # So that a regrade cannot come between the version and what is shown.
            grade = self._grade(student)
            page_data = self._page_data(student)
            changes = self._history.of_answer(student, question)
        automatic = grade.automatic(question)
        [cell] = grade.row().marks([question])
        if not automatic or not cell:
            raise Refusal(f"This student has no result for {question}.")
        mask = self._mask(grade, page_data) if hide_names else None
        warnings = [text for text in (grade.flag if grade.fault else "", grade.doubt(question)) if text]
        html = self._render(student, automatic, page_data, mask, warnings=warnings, notes=grade.result.notes)
        return Answer(
            html=mask.html(html) if mask else html,
            version=version_of(grade.version(question), cell.answer),
            state=state_of(cell),
            decision=_decision_now(grade, question),
            doubt=grade.doubt(question),
            pending=automatic.pending,
            automatic=automatic.score,
            span=automatic.span,
            total=_total(grade.result),
            marks=[
                (each.id, "review" if each.pending else each.outcome, each.score) for each in grade.result.questions
            ],
            history=[self._past(change, automatic.value, mask) for change in changes],
            feedback=f"{self.reports}feedback/{quote(student, safe='')}.html",
        )

    def reference(self, question: str) -> str:
        mark = self._store.reference_result().question(question)
        return self._render(REFERENCE, mark, self._page_data(REFERENCE), mask=None) if mark else ""

    def file(self, student: str, path: str, hide_names: bool) -> str:
        """Return the HTML of a file that the marker unfolds."""
        data = self.content(student, path)
        if not hide_names or student == REFERENCE:
            return str(self._file(student, path, data, mask=None))
        mask = self._mask(self._grade(student), self._page_data(student))
        return mask.html(self._file(student, path, data, mask))

    def content(self, student: str, path: str) -> bytes:
        if student != REFERENCE:
            self._grade(student)
        data = self._store.marker_view(student).files.get(path)
        if data is None:
            raise Refusal("That file is not in the submission any more.")
        return data

    def _grade(self, student: str) -> FinalGrade:
        grade = self._store.final_grade(student)
        if not grade:
            raise Refusal("There is no such student.")
        return grade

    def _page_data(self, student: str) -> PageData:
        return PageData(self._store.feedback_view(student), self._store.marker_view(student))

    def _mask(self, grade: FinalGrade, page_data: PageData) -> Mask:
        classmates = self._class_names(self._store.records_written())
        return Mask(grade.student, grade.person, page_data.marker.files, classmates)

    def _read_class_names(self, _records_written: int) -> ClassNames:
        """Read everybody's names. The argument makes the cache read them again after a regrade."""
        return ClassNames([*self._store.people().values(), *self._store.assignment.absent])

    def _past(self, change: MarkChange, value: float, mask: Mask | None) -> PastMark:
        text = described(change.new, comments_after(change.action.id, change.new, self._history))
        return PastMark(
            time=when(change.action),
            marker=change.action.marker,
            source=change.action.source,
            score=change.new_score,
            text=mask.text(text) if mask else text,
            decision=change.new.at(value) if change.new else None,
        )

    def _render(
        self,
        student: str,
        mark: Mark,
        page_data: PageData,
        mask: Mask | None,
        warnings: Sequence[str] = (),
        notes: Sequence[str] = (),
    ) -> str:
        files, is_notebook = page_data.marker.files, bool(page_data.marker.cells)
        cells = [cell for cell in page_data.marker.cells if mark.id in cell.sections]
        code = {line.strip() for cell in cells for line in cell.source.split("\n")}
        wanted = dict.fromkeys(path for finding in mark.counted for path in finding.files if path in files)
        written = [finding.prose for finding in mark.counted if finding.prose]
        return _template().render(
            student=student,
            reference=student == REFERENCE,
            mark=mark,
            warnings=warnings,
            notes=notes,
            prose=[written_answer(text, markdown=is_notebook, code=ending_in_code(text, code)) for text in written],
            pasted=pasted_into("\n".join(written), files),
            wanted={path: self._file(student, path, files[path], mask) for path in wanted},
            figures=[] if wanted else figures_for(mark.id, page_data),
            cells=[(cell, highlighted(cell.source, "python")) for cell in cells],
            transcripts=[] if is_notebook else page_data.feedback.transcripts,
            others=[path for path in files if path not in wanted],
            excerpt=page_data.feedback.excerpt,
        )

    def _file(self, student: str, path: str, data: bytes, mask: Mask | None) -> Markup:
        name = path.rpartition("/")[2]
        link = self._access.link(SubmittedFile(student, path, download_name=mask.text(name) if mask else name))
        return file_html(path, data, link)


@functools.cache
def _template() -> jinja2.Template:
    templates = environment({})
    templates.filters["about_student"] = about_student
    return templates.get_template("review/answer.html")


def _decision_now(grade: FinalGrade, question: str) -> Decision | None:
    hand, final = grade.marks.get(question), grade.result.question(question)
    if not hand or not final or not final.by_hand:
        return None
    if hand.decision.points is None:
        return hand.decision
    return msgspec.structs.replace(hand.decision, points=final.by_hand.points)


def _total(result: Result) -> str:
    if result.has_error:
        return "Not graded"
    total = f"Total {points(result.score)} of {points(result.max_score)}"
    if result.late_penalty:
        total += f", after {points(result.late_penalty)} off for lateness"
    if result.pending:
        total += f"; {points(result.pending)} to mark"
    return total
