"""Read what positions along an axis stand for: numbers, dates or names."""

import re
from collections.abc import Sequence

import numpy as np

from grader.compare.numbers import UNROUNDED, Array, Tolerance, equal
from grader.observation import Axis

_DAYS_A_YEAR = 365.2425
_SECONDS_A_YEAR = _DAYS_A_YEAR * 86_400
_DATE = re.compile(r"\s*(\d{4}-\d\d(?:-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)?)\s*")
_NUMBER = re.compile(r"\s*(-?\d+(?:\.\d+)?)")
# The fewest days between dates that stand for periods, numpy's unit for those, and how many make one period.
_PERIODS = ((360, "Y", 1), (88, "M", 3), (27.5, "M", 1), (0.95, "D", 1))


def names_at(positions: Array, axis: Axis, kind: str) -> tuple[str, ...]:
    """Return the label at each position, or nothing unless each has one.

    Bars in groups, and points that are spread out so as not to overlap, belong to the nearest label.
    """
    if axis.ticks and len(axis.ticks) == len(axis.tick_positions):
        places, labels = np.array(axis.tick_positions, dtype=float), axis.ticks
        if names := _nearest_labels(positions, places, labels, kind):
            return names
    return _nearest_labels(positions, np.arange(len(axis.categories), dtype=float), axis.categories, kind)


def _nearest_labels(positions: Array, places: Array, labels: Sequence[str], kind: str) -> tuple[str, ...]:
    if not labels or not len(positions) or not (np.isfinite(places).all() and np.isfinite(positions).all()):
        return ()
    order = np.argsort(places)
    places = places[order]
    nearest = np.searchsorted((places[:-1] + places[1:]) / 2, positions)
    names = tuple(labels[index] for index in order[nearest])
    if not all(name.strip() for name in names):
        return ()
    if same_coordinates(positions, places[nearest]):
        return names
    spacing = np.diff(places).min() if len(places) > 1 else 1
    if (np.abs(positions - places[nearest]) >= spacing / 2).any():
        return ()
    if kind == "bars" and len(set(nearest)) == len(nearest):
        return names
    is_strip = kind == "points" and spacing == 1 and numbers_named(labels) is None
    return names if is_strip else ()


def numbers_named(names: Sequence[str]) -> Array | None:
    """Return the numbers that labels stand for: dates as years, and "1855" or "1855-56" as 1855."""
    if not names:
        return None
    numbers = _years_of_dates(names)
    if numbers is None:
        starts = [match[1] for name in names if (match := _NUMBER.match(name.replace("\N{MINUS SIGN}", "-")))]
        if len(starts) < len(names):
            return None
        numbers = np.array(starts, dtype=float)
    return numbers if len(set(numbers)) == len(set(names)) else None


def _years_of_dates(names: Sequence[str]) -> Array | None:
    dates = [match[1] for name in names if (match := _DATE.fullmatch(name))]
    if len(dates) < len(names):
        return None
    try:
        return np.asarray(1970 + np.array(dates, "datetime64[s]").astype(float) / _SECONDS_A_YEAR)
    except ValueError:  # "1855-56" is a winter, and no month.
        return None


def are_dates(axis: Axis) -> bool:
    """Tell whether the axis shows dates, as such or as text."""
    labels = axis.categories or axis.ticks
    return axis.dates or bool(labels and _DATE.fullmatch(labels[0]))


def plain_name(name: str) -> str:
    """Return a label without what a reader would not notice: case, spacing, underscores and dollar signs."""
    return " ".join(re.sub(r"[_$]", " ", name).casefold().split())


def telling_name(name: str) -> str:
    """Return the plain name, or nothing if it only counts, as "Figure 2", "(b)" and "Cluster 0" do in any order."""
    name = plain_name(name)
    return "" if re.fullmatch(r"(figure|fig\.?|(sub)?plot|panel|cluster) ?\d+|\(?[a-z]\)", name) else name


def is_same_name(name: str, other: str) -> bool:
    """Tell whether two labels are the same, or one is short for the other, as "Mon" is for "Monday"."""
    short, long = sorted((plain_name(name).rstrip("."), plain_name(other).rstrip(".")), key=len)
    if short == long:
        return True
    if not short or not long.startswith(short):
        return bool(short) and f" {short} " in f" {long} "
    return not (short[-1].isdigit() and long[len(short)].isdigit())


def same_coordinates(seen: Array, wanted: Array) -> bool:
    """Tell whether positions are equal. They are measured against their range, since a day is a tiny part of 2024."""
    if not len(wanted) or not np.ptp(wanted):
        return equal(seen, wanted, UNROUNDED)
    margin = min(1e-5 * np.ptp(wanted), 1e-4 * np.abs(wanted).max()) + 1e-14 * np.abs(wanted).max()
    return equal(seen, wanted, Tolerance(relative=0, absolute=float(margin), digits=UNROUNDED.digits))


def same_periods(seen: Array, wanted: Array) -> bool:
    """Tell whether dates lie in the same years, quarters, months or days, where there is at most one in each.

    One library draws a month at its first day and another at its last.
    """
    if len(wanted) < 2 or np.abs(np.concatenate([seen, wanted])).max() > 10_000:
        return False
    days_apart = np.diff(wanted).min() * _DAYS_A_YEAR
    for fewest_days, unit, count in _PERIODS:
        if days_apart >= fewest_days:
            own, right = (_as_dates(years).astype(f"datetime64[{unit}]").astype(int) for years in (seen, wanted))
            return bool((own // count == right // count).all())
    return False


def _as_dates(years: Array) -> "np.ndarray[tuple[int, ...], np.dtype[np.datetime64]]":
    return np.round((years - 1970) * _SECONDS_A_YEAR).astype(np.int64).astype("datetime64[s]")


def are_years_of(dates: Array, years: Array) -> bool:
    """Tell whether dates lie in these whole years."""
    return bool((np.floor(dates + 0.01) == years).all())


def stand_in_for(seen: Array, wanted: Array) -> bool:
    """Tell whether these are 0, 1, 2 and on, or count from 1. They make the same picture as evenly spaced values."""
    evenly_spaced = same_coordinates(wanted, np.linspace(wanted[0], wanted[-1], len(wanted)))
    return evenly_spaced and is_counting(seen)


def is_counting(positions: Array) -> bool:
    """Tell whether these are 0, 1, 2 and on, or the same from 1."""
    return positions[0] in (0, 1) and bool((np.diff(positions) == 1).all())


def spell(position: float, axis: Axis) -> str:
    """Write a coordinate for a message."""
    if axis.dates and abs(position) < 10_000:
        return str(_as_dates(np.array([position]))[0]).removesuffix("T00:00:00").replace("T", " ")
    return f"{position:.7g}"
