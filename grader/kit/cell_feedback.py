"""`grader.check("Q1")` in a notebook's cell: the half that checks, in a process of its own.

It reads the notebook's cells from standard input, and prints what a cell would show for each question.
"""

import dataclasses
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.refusal import Refusal
from grader.reporting.pages import environment, own_templates
from grader.source.files import lines_of

from .checking import Checked, self_check
from .in_notebook import Bundle
from .manifest import PAGE
from .outcome import Verdict, one_line
from .released import Kit, load_kit
from .work import read_work

_WORDS = {"pass": "Pass", "fail": "Fix", "undecided": "Unsure", "error": "Error", "unchecked": "Later"}


@dataclasses.dataclass(frozen=True)
class _Row:
    """A verdict as a cell shows it."""

    word: str
    verdict: Verdict
    code: str
    """The student's line that the verdict is about."""


def feedback(kit: Kit, path: Path, cells: list[object]) -> dict[str, Bundle]:
    """Check the kit's work with these cells as its notebook. Return each question's feedback, and under `""` all."""
    work = read_work(kit, path)
    work = dataclasses.replace(work, files={**work.files, path.name: json.dumps({"cells": cells}).encode()})
    checked = self_check(kit, work)
    (kit.root / PAGE).write_bytes(checked.page.encode(errors="replace"))
    outcome = checked.outcome
    template = environment(own_templates(kit)).get_template("cell.html")

    def shown(verdicts: Sequence[Verdict], *remarks: str) -> Bundle:
        rows = [_Row(_WORDS[each.state], each, _line(checked, path.name, each)) for each in verdicts]
        notes = [*outcome.notes, *filter(None, remarks)]
        return {"text/plain": _as_text(rows, notes), "text/html": template.render(rows=rows, notes=notes)}

    answers = {"": shown([*outcome.stops, *outcome.verdicts], outcome.tally, outcome.caveat)}
    for verdict in outcome.verdicts:
        answers[verdict.id] = shown([*_causes(checked, verdict), verdict], _caveat(kit, verdict))
    return answers


def _causes(checked: Checked, verdict: Verdict) -> list[Verdict]:
    """Return the cells that stopped in a failed question's own section. Later cells may simply not be done yet."""
    if not verdict.is_fault:
        return []
    runs = checked.work.public.values()
    own = {f"cell {cell.number}" for seen in runs for cell in seen.cells if verdict.id in cell.sections}
    return [stop for stop in checked.outcome.stops if stop.place and stop.place.file in own]


def _caveat(kit: Kit, verdict: Verdict) -> str:
    if verdict.state == "pass" and kit.manifest.points[verdict.id].hidden:
        return "This is not your grade: hidden checks may still find faults."
    return ""


def _line(checked: Checked, notebook: str, verdict: Verdict) -> str:
    if not verdict.place:
        return ""
    lines = lines_of(checked.work.submission, notebook, verdict.place.file)
    return one_line("".join(lines[verdict.place.line - 1 : verdict.place.line]))


def _as_text(rows: Sequence[_Row], notes: Sequence[str]) -> str:
    lines = []
    for row in rows:
        lines.append(f"{row.word}: {row.verdict.heading}{row.verdict.where}")
        lines += [f"    {text}" for text in (row.verdict.text, row.code) if text]
    return "\n".join([*lines, *notes])


def main() -> None:
    request = json.load(sys.stdin)
    try:
        json.dump(feedback(load_kit(Path(request["root"])), Path(request["path"]), request["cells"]), sys.stdout)
    except (Refusal, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
