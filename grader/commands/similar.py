"""`grader similar`: show which submissions are unusually alike."""

import contextlib
import functools
import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.execution import Executor, Report, why_unconfinable
from grader.gradebook import Store
from grader.gradebook.database import FILE
from grader.gradebook.digests import digest_of
from grader.intake import FileAmbiguous, Submission
from grader.platforms import Person, Student, Wanted, read_class
from grader.refusal import Refusal
from grader.reporting.pages import own_templates
from grader.reporting.terminal import say
from grader.rubric import Assignment, load_assignment
from grader.similarity.comparison import Comparison
from grader.similarity.entrants import Entrant
from grader.similarity.listings import PdfReader
from grader.similarity.report import PAGE, TABLE, write_report
from grader.similarity.wrong_answers import WrongAnswers

_LISTED = 12


def similar(name: str, submissions: Path, out: Path | None, earlier: Sequence[Path], roster: Path | None) -> int:
    """Compare a class with itself, with `earlier` classes and with the reference, and write the report."""
    assignment = load_assignment(name)
    graded = Path("graded", assignment.name)
    out = out or graded
    if out.resolve() == submissions.resolve():
        raise Refusal("--out must not be the folder of submissions.")
    _refuse_repeated([submissions, *earlier])
    known, wrong_answers, last_roster = _from_grading(assignment, out if (out / FILE).is_file() else graded)
    wanted = Wanted(assignment.files, frozenset(assignment.inputs))
    with contextlib.ExitStack() as stack:
        current = stack.enter_context(read_class(submissions, roster or last_roster, [out, *earlier], known, wanted))
        entrants = _entrants(assignment, current.students)
        for path, class_name in zip(earlier, _names_of(earlier), strict=True):
            past = stack.enter_context(read_class(path, ignore=[out, submissions], wanted=wanted))
            entrants += _entrants(assignment, past.students, earlier=class_name)
        entrants.append(Entrant(lambda: assignment.solution))
        comparison = Comparison(assignment, entrants, stack.enter_context(_pdf_reader()))
        write_report(out, assignment.title, own_templates(assignment), comparison, wrong_answers)
    _summarise(assignment, comparison, out)
    return 0


def _refuse_repeated(classes: Sequence[Path]) -> None:
    """Refuse a class that is given twice: each pair would be listed again, and nothing in it would seem as rare."""
    for one, other in itertools.combinations(classes, 2):
        if one.resolve() == other.resolve():
            raise Refusal(f"{other} is given twice. Give each class once: --earlier is for past classes.")


def _from_grading(assignment: Assignment, folder: Path) -> tuple[Mapping[str, Person], WrongAnswers, Path | None]:
    """Return who is who, the wrong answers and the roster, if this assignment has been graded into the folder."""
    if (folder / FILE).is_file():
        with Store.open(folder) as store:
            if store.begun and store.assignment.name == assignment.name:
                roster = Path(store.assignment.options.get("roster", ""))
                return store.people(), WrongAnswers(store.rows()), roster if roster.is_file() else None
    return {}, WrongAnswers([]), None


def _names_of(classes: Sequence[Path]) -> list[str]:
    """Name each earlier class after its folder or archive, or by its whole path if two would have one name."""
    names = [path.resolve().stem for path in classes]
    return names if len(set(names)) == len(names) else [str(path) for path in classes]


def _entrants(assignment: Assignment, students: Mapping[str, Student], earlier: str = "") -> list[Entrant]:
    """Make an entrant of each student. Members of a group who hand in the same files are one."""
    entrants: dict[object, Entrant] = {}
    for id, student in students.items():
        read = functools.partial(student.read, frozenset(assignment.inputs))
        key = (student.person.group, digest_of(read())) if student.person.group else id
        entrants.setdefault(key, Entrant(read, earlier=earlier)).people[id] = student.person
    return list(entrants.values())


@contextlib.contextmanager
def _pdf_reader() -> Iterator[PdfReader]:
    """Read PDFs as `grade` does, in a run of their own, and each only once."""
    run = Report("report.pdf")
    known: dict[bytes, dict[str, str]] = {}
    with Executor(inputs={}, watch=(), confined=not why_unconfinable()) as executor:

        def read(pdf: bytes) -> str:
            key = hashlib.sha256(pdf).digest()
            if key not in known:
                known[key] = executor.observe(Submission("report", {run.entry: pdf}), run)[run].prose
            if "fault" in known[key]:
                raise FileAmbiguous(known[key]["fault"])
            return known[key]["text"]

        yield read


def _summarise(assignment: Assignment, comparison: Comparison, out: Path) -> None:
    flagged = [pair for pair in comparison.pairs if pair.flagged]
    say(f"{assignment.title}: {len(comparison.entrants) - 1} compared. Pairs to look at: {len(flagged)}", "bold")
    for pair in itertools.islice(flagged, _LISTED):
        say(f"  {pair.score:.2f}  {comparison.entrants[pair.first].label} and {comparison.entrants[pair.second].label}")
    if len(flagged) > _LISTED:
        say(f"  and {len(flagged) - _LISTED} more")
    if comparison.too_short:
        say(f"Too short to tell, or too much like the rest of the class: {len(comparison.too_short)}")
    if comparison.left_out:
        say(f"Files that could not be compared, listed on the page: {len(comparison.left_out)}", "yellow")
    say("Similar work is a reason to look, and no proof of anything.")
    say(f"Page   {out / PAGE}")
    say(f"Table  {out / TABLE}")
