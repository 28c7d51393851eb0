"""Write `similarity.csv`, `similarity.html`, and a page for each pair that is worth a look."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.reporting.names import ClassNames, Mask
from grader.reporting.pages import environment
from grader.reporting.publisher import write_whole
from grader.reporting.spreadsheet import csv_lines

from .comparison import Comparison
from .entrants import Entrant
from .pair_view import view_of
from .pairs import FLAGGED_FROM, Pair, clusters_of
from .wrong_answers import SharedAnswer, WrongAnswers

PAGE, TABLE, PAIRS = "similarity.html", "similarity.csv", "similar-pairs"
MAX_PAGES = 300
_UNFLAGGED_PAGES = 10
_BINS = 10


@dataclass(frozen=True)
class Row:
    """A pair, with its people and the evidence from grading."""

    pair: Pair
    first: Entrant
    second: Entrant
    wrong_answers: list[SharedAnswer]

    @property
    def remark(self) -> str:
        if self.pair.too_short:
            return "too short to tell"
        return f"one function: {self.pair.function}" if self.pair.function else ""


def write_report(
    out: Path, title: str, templates: Mapping[str, str], comparison: Comparison, wrong: WrongAnswers
) -> None:
    """Write all the files, and remove the pages of an earlier comparison."""
    rows = [_row(pair, comparison, wrong) for pair in comparison.pairs]
    flagged = [row for row in rows if row.pair.flagged]
    others = rows[len(flagged) :][:_UNFLAGGED_PAGES]
    jinja = environment(templates)
    shared = {"title": title, "size": comparison.rarity.size, "graded": wrong.class_size, "flagged_from": FLAGGED_FROM}

    (out / PAIRS).mkdir(parents=True, exist_ok=True)
    for earlier in (out / PAIRS).glob("pair-*.html"):
        earlier.unlink()
    classmates = ClassNames(person for entrant in comparison.entrants for person in entrant.people.values())
    pair_page = jinja.get_template("similarity/pair.html")
    for number, row in enumerate([*flagged, *others][:MAX_PAGES], 1):
        values = {**shared, "row": row, "view": view_of(row.pair, comparison)}
        page = pair_page.generate(values, labels=(row.first.label, row.second.label), hide=str)
        write_whole(out / PAIRS / f"pair-{number}.html", page)
        hider = _name_hider(row, classmates)
        labels = _without_name(row.first, "A"), _without_name(row.second, "B")
        write_whole(out / PAIRS / f"pair-{number}-no-names.html", pair_page.generate(values, labels=labels, hide=hider))

    page = jinja.get_template("similarity/class.html").generate(
        shared,
        comparison=comparison,
        flagged=flagged,
        others=others,
        clusters=[[comparison.entrants[each] for each in cluster] for cluster in clusters_of(comparison.pairs)],
        spread=_spread(comparison),
        folder=PAIRS,
        max_pages=MAX_PAGES,
    )
    write_whole(out / PAGE, page)
    header = ["student", "other", "score", "flagged", "remark", "shared_wrong_answers"]
    write_whole(out / TABLE, csv_lines(header, _table(rows)))


def _row(pair: Pair, comparison: Comparison, wrong: WrongAnswers) -> Row:
    first, second = comparison.entrants[pair.first], comparison.entrants[pair.second]
    both_graded = first.is_current and second.is_current
    return Row(pair, first, second, wrong.shared_by(list(first.people), list(second.people)) if both_graded else [])


def _name_hider(row: Row, classmates: ClassNames) -> Callable[[str], str]:
    """Return a function that blots the names of both sides, and of their classmates, out of a text."""
    masks = []
    for entrant in (row.first, row.second):
        files = list(entrant.read().files)
        masks += [Mask(id, person, files, classmates) for id, person in entrant.people.items()]

    @functools.cache
    def hide(text: str) -> str:
        for mask in masks:
            text = mask.text(text)
        return text

    return hide


def _without_name(entrant: Entrant, letter: str) -> str:
    if not entrant.people:
        return entrant.label
    return f"Student {letter}, of an earlier class" if entrant.earlier else f"Student {letter}"


def _table(rows: list[Row]) -> Iterator[list[str | float | None]]:
    """Yield a line for each two people of each pair."""
    for row in rows:
        questions = " ".join(answer.question for answer in row.wrong_answers)
        for student, other in itertools.product(row.first.names, row.second.names):
            yield [student, other, f"{row.pair.score:.3f}", "yes" if row.pair.flagged else "no", row.remark, questions]


def _spread(comparison: Comparison) -> list[tuple[float, int]]:
    """Return the start of each tenth of the scale, and how many of the class have their highest score in it."""
    highest = {number: 0.0 for number, entrant in enumerate(comparison.entrants) if entrant.is_current}
    for pair in comparison.pairs:
        for number in highest.keys() & {pair.first, pair.second}:
            highest[number] = max(highest[number], pair.score)
    counts = Counter(min(int(score * _BINS), _BINS - 1) for score in highest.values())
    return [(number / _BINS, counts[number]) for number in range(_BINS)]
