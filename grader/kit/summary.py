"""The self-check's few lines in a terminal."""

from collections.abc import Sequence

from grader.reporting.terminal import say

from .outcome import Outcome, Verdict, one_line

_DETAILED = 6
_WORDS = {"fail": ("Fix", "red"), "undecided": ("Unsure", "yellow"), "error": ("Error", "red")}
_INDENT = " " * 10


def summarise(outcome: Outcome, page: str) -> None:
    """Print what passes, the first faults in full and the rest by id, and the name of the feedback page."""
    say(outcome.title, "bold")
    _list("Pass", [each for each in outcome.verdicts if each.state == "pass"], "", "green")
    alike: dict[str, list[Verdict]] = {}
    for verdict in outcome.faults:
        alike.setdefault(verdict.text, []).append(verdict)
    groups = list(alike.values())
    for first, *others in groups[:_DETAILED]:
        word, style = _WORDS[first.state]
        heading = " ".join(each.id for each in (first, *others)) if others else first.heading
        say(f"  {word:8}{heading}{first.where}", style)
        say(_INDENT + first.text)
    _list("Fix", [each for group in groups[_DETAILED:] for each in group if each.id], ": see the page", "red")
    _list("Fix", outcome.unreached, ": not reached, as the code stopped early", "red")
    _list("Later", [each for each in outcome.verdicts if each.state == "unchecked"], ": for hidden checks or a person")
    for note in outcome.notes:
        say(f"  {'Note':8}{note}", "yellow")
    say(outcome.tally, "bold red" if outcome.status else "bold green")
    say(outcome.caveat)
    say(f"Details: {one_line(page)}")


def _list(word: str, verdicts: Sequence[Verdict], why: str, style: str = "") -> None:
    if verdicts:
        say(f"  {word:8}{' '.join(verdict.id for verdict in verdicts)}{why}", style)
