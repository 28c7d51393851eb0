"""Read an x or y axis, and the coordinates along it."""

import math
import re
import sys
import warnings
from typing import Any

MOST_POINTS = 50_000
_MOST_TICKS = 1000
_DAYS_A_YEAR = 365.2425
_SECONDS_A_DAY = 86_400


def read_axis(axes: Any, axis: Any, shared_label: str) -> dict[str, Any]:
    """Return the fields of an `Axis`."""
    name = "x" if axis is axes.xaxis else "y"
    low, high = coordinates(axis, sorted(getattr(axes, f"get_{name}lim")()))
    # Twin axes, and those stacked above one another, share an axis of which only one bears the label and the ticks.
    siblings = [axes, *getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)]
    shared = [getattr(sibling, f"{name}axis") for sibling in siblings if sibling.axison]
    labels = [each.get_label_text() for each in shared if each.get_visible() and each.label.get_visible()]
    positions, ticks = _fixed_ticks(axis)
    return {
        "label": next(filter(None, labels), shared_label),
        "low": low,
        "high": high,
        "ticks": ticks,
        "tick_positions": coordinates(axis, positions),
        "categories": [str(text) for text in getattr(axis.get_units(), "_mapping", ())][:MOST_POINTS],
        "dates": _shows_dates(axis),
        "logarithmic": axis.get_scale() == "log",
        "fixed": not getattr(axes, f"get_autoscale{name}_on")(),
    }


def _fixed_ticks(axis: Any) -> tuple[Any, list[str]]:
    """Return the positions and the labels of ticks that were given labels."""
    formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
    if type(formatter).__name__ not in ("FixedFormatter", "FuncFormatter") or not hasattr(locator, "locs"):
        return (), []
    positions = locator.locs[:_MOST_TICKS]
    return positions, [str(text) for text in formatter.format_ticks(positions)]


def coordinates(axis: Any, values: Any) -> list[float | None]:
    """Return values along an axis as plain numbers, with dates as years and fractions of one."""
    numbers = [float(value) for value in values[:MOST_POINTS]]
    if numbers and _shows_dates(axis):
        numbers = [1970 + day / _DAYS_A_YEAR for day in _as_days(axis, numbers)]
    return [number if math.isfinite(number) else None for number in numbers]


def _converter(axis: Any) -> str:
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    return type(converter).__name__


def _shows_dates(axis: Any) -> bool:
    return bool(re.search("Date|Period", f"{_converter(axis)} {type(axis.get_major_locator()).__name__}"))


def _as_days(axis: Any, numbers: list[float]) -> list[float]:
    """Return days since 1970. matplotlib counts in those, but pandas in periods of the series' own frequency."""
    if _converter(axis) != "PeriodConverter":
        return numbers
    siblings = axis.axes.get_shared_x_axes().get_siblings(axis.axes)
    frequencies = (getattr(each, "freq", None) for each in (axis, axis.axes, *siblings))
    frequency = next(filter(None, frequencies), None)
    if frequency is None:
        return numbers
    numpy, pandas = sys.modules["numpy"], sys.modules["pandas"]
    ordinals = numpy.array(numbers)
    known = numpy.isfinite(ordinals)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns of business days, which it chose itself.
        periods = pandas.arrays.PeriodArray(ordinals[known].round().astype("int64"), pandas.PeriodDtype(frequency))
        # A week is named after its last day, and any other period after its first.
        if periods.freqstr.lstrip("0123456789").startswith("W"):
            periods = periods.asfreq("D", how="end")
        seconds = periods.asfreq("s", how="start").asi8
    ordinals[known] = seconds / _SECONDS_A_DAY
    return list(ordinals.tolist())
