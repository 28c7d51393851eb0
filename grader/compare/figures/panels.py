"""Go through all that the reference's panels show, and look for each thing in the student's."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from grader.compare.numbers import Array, equal
from grader.finding import Finding, quoted
from grader.observation import Axes

from .axis_labels import label_faults
from .boxes import box_points, find_box, find_pie
from .colours import colour_doubt
from .curves import find_curve, shows_same_data
from .differences import explain_missing
from .drawings import Drawing, drawings_in, is_guide, joined_bars, pieced_together
from .endless_lines import is_line, over_the_data
from .grids import find_grid, grid_points
from .histograms import Bins, find_histogram, histogram_of, tops
from .match import Match, Outcome, undecided, wrong
from .positions import plain_name, telling_name
from .sizes import size_doubt
from .view import view_faults

# Beside data, these only point something out.
_POINTERS = {"shapes"}


def shows_anything(axes: Axes) -> bool:
    """Tell whether a panel of the reference's holds anything to look for."""
    return bool(axes.unread or _has_data(axes))


def _has_data(axes: Axes) -> bool:
    return bool(axes.grids or axes.boxes or axes.slices or _wanted_drawings(axes))


def compare_figures(
    seen: Sequence[Axes], expected: Sequence[Axes], *, axis_labels: bool = False, same_scale: bool | None = None
) -> list[Finding]:
    """Return each fault once. The credit of one is what would be left if it were the only one.

    Each thing may be in any of the student's panels, and whatever else they show costs nothing.
    """
    search = _Search(seen, expected)
    faults: dict[str, Finding] = {}
    for model in dict.fromkeys(expected):
        for outcome, points in search.look_for(model):
            if isinstance(outcome, list):
                outcome = search.under_right_title(outcome, model)
            if isinstance(outcome, Finding):
                found = [search.allowing_for_unread(outcome)]
            else:
                found = min((_faults(each, model, points, axis_labels, same_scale) for each in outcome), key=_cost)
            if found and found[0].credit == 0:
                return found[:1]
            faults |= {fault.message: fault for fault in found}
    return list(faults.values())


def _faults(
    match: Match, model: Axes, points: Array | None, axis_labels: bool, same_scale: bool | None
) -> list[Finding]:
    faults = view_faults(match, model, points, same_scale)
    return [*faults, *label_faults(match, model)] if axis_labels else faults


def _cost(faults: Sequence[Finding]) -> tuple[float, int]:
    return sum(1 - fault.credit for fault in faults if fault.credit is not None), len(faults)


def _wanted_drawings(model: Axes) -> list[Drawing]:
    """Return the series that a student must show. A guide is one only if the legend names it, or nothing else is."""
    drawings = drawings_in(model)
    wanted = [each for each in drawings if not is_guide(each) or (each.legend and _is_readable(each))]
    if not (wanted or model.grids or model.boxes or model.slices):
        wanted = [each for each in drawings if _is_readable(each)]
    wanted = [over_the_data(each) if each.series.endless and is_line(each) else each for each in wanted]
    if bars := joined_bars(wanted):
        return [bars, *(each for each in wanted if each.kind != "bars")]
    return wanted


def _is_readable(drawing: Drawing) -> bool:
    """Any other slanted guide is placed by shares of its panel, and not by the data."""
    return drawing.kind != "guide" or drawing.series.endless or bool(drawing.level)


def _unread(axes: Axes) -> list[str]:
    """Return the kinds of things in it that cannot be read, and may be its data."""
    if not axes.unread or not _has_data(axes):
        return list(axes.unread)
    return [kind for kind in axes.unread if kind not in _POINTERS]


def _unreadable(kind: str) -> Finding:
    gist = "the grader cannot read this kind of figure, so a person will look"
    return Finding(None, f"The grader cannot read {kind}, so a person will look at your figure.", gist=gist)


class _Search:
    """The student's panels, in which the reference's things are looked for."""

    def __init__(self, seen: Sequence[Axes], expected: Sequence[Axes]) -> None:
        self._panels, self._expected = seen, expected
        self._drawings: list[Drawing] = []
        for axes in seen:
            drawings = drawings_in(axes)
            self._drawings += [*drawings, *pieced_together(drawings)]

    def look_for(self, model: Axes) -> Iterator[tuple[Outcome, Array | None]]:
        """Yield the outcome for each thing in a panel of the reference's, with the points at which it has it."""
        if unread := _unread(model):
            yield _unreadable(unread[0]), None
            return
        for grid in model.grids:
            yield find_grid(grid, model, self._panels), grid_points(grid)
        for box in model.boxes:
            yield find_box(box, model, self._panels), box_points(box)
        if model.slices:
            yield find_pie(model, self._panels), None
        wanted = _wanted_drawings(model)
        histograms = {id(each.series): bins for each in wanted if (bins := histogram_of(model, each.series))}
        rebinned: list[tuple[Bins, Bins]] = []
        for bins in histograms.values():
            outcome, found = find_histogram(bins, self._panels)
            rebinned += [(own, bins) for own in found]
            if not found:  # It may be a bar chart whose bars touch.
                bars = next(each for each in wanted if each.series is bins.series)
                # Bars may stand a little to one side, but two histograms of known values have been compared already.
                others = [each for each in self._drawings if bins.values is None or not each.series.counted]
                same = find_curve(bars, others, wanted)
                outcome = same if same and isinstance(same, list) else outcome
            yield outcome, tops(bins)
        for drawing in wanted:
            if id(drawing.series) not in histograms:
                yield self._find_drawing(drawing, wanted, rebinned), drawing.points
        if doubt := colour_doubt(wanted, self._panels) or size_doubt(wanted, self._panels):
            yield doubt, None

    def _find_drawing(self, wanted: Drawing, beside: list[Drawing], rebinned: list[tuple[Bins, Bins]]) -> Outcome:
        if rebinned and wanted.kind == "line" and not wanted.level and not wanted.turned:
            # A curve over a histogram, such as a fitted density, is on the scale of its bins.
            for own, bins in rebinned:
                factor = 1 if equal(own.area, bins.area) else own.area / bins.area
                scaled = wanted.scaled(factor)
                if outcome := find_curve(scaled, self._drawings, beside):
                    return outcome
            wanted = scaled
        elif outcome := find_curve(wanted, self._drawings, beside):
            return outcome
        spare = [each for each in self._drawings if not self._is_spoken_for(each, wanted)]
        alone = len(self._all_wanted) == 1
        finding = explain_missing(wanted, spare, self._panels, alone)
        if wanted.kind == "shading" and any(each.kind in ("line", "points", "bars") for each in beside):
            return undecided("The solution shades an area that was not found in your figure.")
        return finding

    @cached_property
    def _all_wanted(self) -> list[Drawing]:
        return [drawing for model in dict.fromkeys(self._expected) for drawing in _wanted_drawings(model)]

    def _is_spoken_for(self, drawing: Drawing, wanted: Drawing) -> bool:
        """Tell whether it is a mere guide, or shows another of the reference's series, and so is no try at this one."""
        if is_guide(drawing) and drawing.level and not wanted.level:
            return True
        if drawing.series.edges and wanted.kind != "bars" and len(self._all_wanted) > 1:
            return True
        others = (each for each in self._all_wanted if each.series is not wanted.series)
        return any(shows_same_data(drawing, other) for other in others)

    def under_right_title(self, matches: list[Match], model: Axes) -> Outcome:
        """Leave out the matches under another panel's title, if the student has a panel with this one's too."""
        title = telling_name(model.title)
        if not title or all(plain_name(axes.title) != title for axes in self._panels):
            return matches
        others = {plain_name(axes.title) for axes in self._expected} - {title, ""}
        if right := [match for match in matches if plain_name(match.axes.title) not in others]:
            return right
        message = f"The panel with the title {quoted(matches[0].axes.title)} shows the data of {quoted(model.title)}."
        return wrong(message, advice="Give each panel its own title.", cause="swapped titles")

    def allowing_for_unread(self, finding: Finding) -> Finding:
        """Leave to a person what is not found, if it may be among what cannot be read."""
        expected = {kind for model in self._expected for kind in model.unread}
        unread = [kind for axes in self._panels for kind in _unread(axes) if kind not in expected]
        if unread and finding.credit == 0 and not finding.cause:
            return _unreadable(unread[0])
        return finding
