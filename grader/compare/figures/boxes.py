"""Look for the reference's boxes and slices of a pie among the student's, by their labels."""

from collections.abc import Sequence

import numpy as np

from grader.compare.numbers import Array, Context, equal
from grader.finding import quoted
from grader.observation import Axes, Box

from .match import Match, Outcome, undecided, wrong
from .positions import is_same_name, names_at, plain_name

# matplotlib works out the angles of a pie in float32.
_ANGLES = Context(slack=1e-6)


def find_box(wanted: Box, model: Axes, panels: Sequence[Axes]) -> Outcome:
    """Return where the student has a box with the same quartiles. Whiskers follow conventions, and are free."""
    name, names = _name(wanted, model), {plain_name(_name(box, model)) for box in model.boxes}
    drawn = [(box, axes, _label(box, axes)) for axes in panels for box in axes.boxes]
    if not drawn:
        return wrong("The figure shows no box plot.")
    same = [(box, axes, own) for box, axes, own in drawn if equal(box.quartiles, wanted.quartiles)]
    matches = [
        Match(axes, box_points(box), turned=box.horizontal != wanted.horizontal)
        for box, axes, own in same
        if not name or len(model.boxes) == 1 or is_same_name(own, name)
    ]
    if matches:
        return matches
    if any(plain_name(own) not in names for _, _, own in same):
        return undecided(f"The box for {quoted(name)} is right, but does not have that label.")
    if same:
        message = f"The box that is labelled {quoted(same[0][2])} shows the values of {quoted(name)}."
        return wrong(message, advice="Give the labels in the order of the boxes.", cause="swapped labels")
    spare = [each for each in drawn if not any(equal(each[0].quartiles, box.quartiles) for box in model.boxes)]
    which = f"the box for {quoted(name)}" if name else "a box"
    if not spare:
        return wrong(f"The figure lacks {which}, with the quartiles {_spell(wanted)}.")
    closest, _, _ = min(spare, key=lambda each: (each[2] != name, abs(each[0].quartiles[1] - wanted.quartiles[1])))
    return wrong(f"The quartiles of {which} are {_spell(closest)}; expected {_spell(wanted)}.")


def box_points(box: Box) -> Array:
    """Return the horizontal and the vertical coordinates of its quartiles."""
    points = np.array([[box.position] * 3, box.quartiles])
    return points[::-1] if box.horizontal else points


def _label(box: Box, axes: Axes) -> str:
    names = names_at(np.array([box.position]), axes.y if box.horizontal else axes.x, "bars")
    return names[0] if names else ""


def _name(box: Box, axes: Axes) -> str:
    """Return its label, unless that is only the number that a box without one gets."""
    axis = axes.y if box.horizontal else axes.x
    is_numbered = all(label == str(number) for number, label in enumerate(axis.ticks, 1)) and not axis.categories
    return "" if is_numbered else _label(box, axes)


def _spell(box: Box) -> str:
    return "{:.6g}, {:.6g} and {:.6g}".format(*box.quartiles)


def find_pie(model: Axes, panels: Sequence[Axes]) -> Outcome:
    """Return where the student has a pie with the same shares under the same labels, in any order."""
    wanted = [each for each in model.slices if each.share]
    outcome = wrong("The figure shows no pie chart.")
    for axes in (axes for axes in panels if axes.slices):
        slices = [each for each in axes.slices if each.share]
        own, right = (sorted(each.share for each in pie) for pie in (slices, wanted))
        if not equal(own, right, context=_ANGLES):
            if outcome.credit is not None:
                outcome = wrong(f"The slices of the pie are {_percentages(own)}; expected {_percentages(right)}.")
            continue
        namesakes = [(each, [one for one in slices if is_same_name(one.label, each.label)]) for each in wanted]
        misplaced = [
            each
            for each, found in namesakes
            if found and not any(equal(one.share, each.share, context=_ANGLES) for one in found)
        ]
        if misplaced:
            outcome = wrong(f"The slice that is labelled {quoted(misplaced[0].label)} has another's share.")
        elif all(found or not each.label for each, found in namesakes):
            return [Match(axes)]
        else:
            outcome = undecided("The slices are right, but their labels are not those of the solution.")
    return outcome


def _percentages(shares: Sequence[float]) -> str:
    spelled = ", ".join(f"{share:.1%}" for share in shares[::-1][:8])
    return f"{spelled}, …" if len(shares) > 8 else spelled
