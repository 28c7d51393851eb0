"""What comes of looking for one part of the reference's figure."""

from dataclasses import dataclass

from grader.compare.numbers import Array
from grader.finding import Finding, quoted
from grader.observation import Axes

_GIST = "the figure does not show the data"


@dataclass(frozen=True, eq=False)
class Match:
    """A place where the student shows it."""

    axes: Axes
    points: Array | None = None
    """The x and the y coordinates, in the student's panel, that must be in view."""
    turned: bool = False
    """It lies on its side, compared with the reference's, as bars and boxes may."""
    by_position: bool = False
    """It is drawn over 0, 1, 2 and on, in place of the reference's evenly spaced values."""


Outcome = list[Match] | Finding
"""Each place where it is shown, or why there is none."""


def wrong(message: str, advice: str = "", cause: str = "") -> Finding:
    """Return the finding for something that is surely not shown."""
    return Finding(0, message, advice=advice, gist=_GIST, cause=cause)


def undecided(message: str, advice: str = "") -> Finding:
    """Return the finding for something that may be shown in a way that the rubric would accept."""
    gist = "the figure may show the data in another way, so a person will look"
    return Finding(None, f"{message} A person will look.", advice=advice, gist=gist)


def only_one_is_polar() -> Finding:
    return undecided("Of your figure and the solution's, one is polar and the other is not.")


def swapped_legend(own: str, wanted: str) -> Finding:
    """Return the finding for a series that shows what the reference calls `wanted`, under another's name."""
    message = f"The series that is labelled {quoted(own)} shows the values of {quoted(wanted)}."
    return wrong(message, advice="Give each series its own label.", cause="swapped legend")
