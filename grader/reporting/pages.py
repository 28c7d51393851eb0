"""Render the pages with Jinja."""

import base64
import contextlib
import functools
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.resources import files
from urllib.parse import quote

import jinja2
import msgspec
import webencodings
from markupsafe import Markup, escape

from grader.execution import Run
from grader.finding import Finding
from grader.gradebook import GradeRow
from grader.gradebook.records import Excerpt, FeedbackView
from grader.grading import GradedWork, Result
from grader.grading.result import Part
from grader.observation import Observation, drawing_type
from grader.rubric import Assignment, RubricError

from . import feedback, page_data
from .overview import Overview
from .text import inert, points, signed
from .written import typeset_comment, written_answer

_TEMPLATES = (".html", ".css", ".js", ".jinja", ".svg", ".txt")


def own_templates(assignment: Assignment) -> dict[str, str]:
    """Read the templates in the course's `reports/` that differ from ours."""
    folder, ours = assignment.course / "reports", files("grader_reports")
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*") if path.suffix in _TEMPLATES}
    own = {}
    for name, path in sorted(paths.items()):
        data = path.read_bytes()
        if not (ours / name).is_file() or data != (ours / name).read_bytes():
            own[name] = webencodings.decode(data, "utf-8")[0]
    return own


def environment(own: Mapping[str, str]) -> jinja2.Environment:
    """Set up Jinja so that users' text stays text, and the course's `own` templates come before ours."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.DictLoader(own), jinja2.PackageLoader("grader_reports", ".")]),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Most marks are the same for most of a class, and a macro's call is what takes the time.
    made.globals["remembered"] = functools.lru_cache(maxsize=256)(operator.call)
    made.filters.update(
        points=points,
        signed=signed,
        sentence=_sentence,
        typeset=typeset_comment,
        uri=_uri,
        path=lambda name: quote(name, safe=""),
    )
    return made


class Templates:
    """Renders the feedback page and the class page."""

    def __init__(self, title: str, own: Mapping[str, str]) -> None:
        self._title, self._environment = title, environment(own)

    def vet(self) -> None:
        """Refuse a template that cannot be compiled."""
        with _explained():
            for name in ("feedback.html", "class.html"):
                self._environment.get_template(name)

    def feedback(self, result: Result, shown: FeedbackView, self_check: bool = False) -> str:
        def excerpt_of(finding: Finding) -> Excerpt | None:
            return shown.excerpt(finding.stack[0], finding.approximate) if finding.stack else None

        result = _with_answers_typeset(result.for_student(), shown)
        faults = feedback.fixes(result, in_order=self_check)
        problems, others = feedback.with_problems(result, faults)
        with _explained():
            return self._environment.get_template("feedback.html").render(
                title=self._title,
                result=result,
                fixes=faults[: feedback.SHOWN],
                first=[*problems, *others[: feedback.SHOWN]],
                later=others[feedback.SHOWN :],
                transcripts=shown.transcripts,
                excerpt=shown.excerpt,
                excerpt_of=excerpt_of,
                excerpts_of=lambda mark: tuple(map(excerpt_of, mark.counted)),
                self_check=self_check,
            )

    def overview(self, overview: Overview, rows: Iterable[GradeRow]) -> Iterator[str]:
        with _explained():
            page = self._environment.get_template("class.html")
            yield from page.generate(title=self._title, overview=overview, rows=rows)


def _with_answers_typeset(result: Result, shown: FeedbackView) -> Result:
    """Put HTML in place of each written answer, so that a course's own template shows it typeset too."""
    replace = msgspec.structs.replace

    def typeset(part: Part) -> Part:
        text = part.finding.prose
        if not text:
            return part
        last = text.rpartition("\n\n")[2]
        html = written_answer(text, shown.markdown, code=last if last in shown.code_endings else "")
        return replace(part, finding=part.finding.but(prose=html))

    marks = (replace(mark, findings=tuple(map(typeset, mark.findings))) for mark in result.questions)
    return replace(result, questions=tuple(marks))


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """Report a fault in a template as one of the course's files."""
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise RubricError(f"reports/{error.name}:{error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise RubricError(f"A template in the course's reports/ failed: {error}") from error


class Pages:
    """Feedback straight from graded work, for commands that keep no store."""

    def __init__(self, assignment: Assignment, golden: Callable[[Run], Observation]) -> None:
        self._templates, self._golden = Templates(assignment.title, own_templates(assignment)), golden

    def feedback(self, work: GradedWork, self_check: bool = False) -> str:
        return self._templates.feedback(work.result, page_data.feedback_view(work, self._golden), self_check)


def _finalize(value: object) -> object:
    return inert(value) if type(value) is str else value


def _sentence(text: str) -> Markup:
    """Show what stands in backticks as code. All of it is escaped first."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(inert(text)))))


def _uri(picture: bytes) -> Markup:
    return Markup(f"data:{drawing_type(picture)};base64,{base64.b64encode(picture).decode()}")
