"""What handing in late costs."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import msgspec

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Late:
    percent: float
    """Taken off for each day begun."""
    of: Literal["maximum", "earned"] = "maximum"
    days: Literal["calendar", "working"] = "calendar"
    cutoff: int | None = None
    """Work that is more than this many calendar days late earns nothing."""

    def __post_init__(self) -> None:
        if self.of not in ("maximum", "earned") or self.days not in ("calendar", "working"):
            raise ValueError('Late takes of="maximum" or "earned", and days="calendar" or "working".')
        if not 0 <= self.percent <= 100 or (self.cutoff or 0) < 0:
            raise ValueError("Late takes a percentage from 0 to 100, and a cutoff of 0 days or more.")


class Lateness(msgspec.Struct, frozen=True, omit_defaults=True):
    """How late one student was. It holds all that the penalty needs, since marking by hand changes the score later."""

    days: int | None = None
    """As the policy counts them; None if unknown."""
    percent: float = 0
    of: Literal["maximum", "earned"] = "maximum"
    message: str = ""
    unsettled: bool = False
    """The work is late, or may be, by an unknown amount."""

    def penalty(self, score: float, max_score: float) -> float:
        whole = score if self.of == "earned" else max_score
        return max(0.0, min(score, round(whole * self.percent / 100, 2)))


def calendar_days(deadline: datetime, handed_in: datetime) -> int:
    """Days begun since the minute after the deadline. Each ends at the deadline's time on the clock, so the day on
    which the clocks change has 23 or 25 hours. Both times are in one zone."""
    handed_in = handed_in.replace(second=0, microsecond=0)
    days = max(0, (handed_in.date() - deadline.date()).days - 1)
    while handed_in.astimezone(UTC) > _end(deadline + days * _DAY):
        days += 1
    return days


def _end(deadline: datetime) -> datetime:
    """Of a time that the clock shows twice, or skips, the student gets the later reading."""
    return max(deadline.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def working_days(deadline: datetime, handed_in: datetime, holidays: Collection[date]) -> int:
    """Late work is at least one day late, and one more for each working day on which the deadline's time has passed."""
    days = calendar_days(deadline, handed_in)
    passed = (deadline.date() + day * _DAY for day in range(1, days))
    return days and 1 + sum(_is_working(day, holidays) for day in passed)


def later(deadline: datetime, days: int, policy: Late | None, holidays: Collection[date]) -> datetime:
    """The last moment at which work is only this many of the policy's days late."""
    while days:
        deadline += _DAY
        days -= not policy or policy.days == "calendar" or _is_working(deadline.date(), holidays)
    return deadline


def _is_working(day: date, holidays: Collection[date]) -> bool:
    return day.weekday() < 5 and day not in holidays


def judge(policy: Late | None, deadline: datetime, handed_in: datetime, holidays: Collection[date]) -> Lateness:
    """The message follows a sentence that gives the two times."""
    days = elapsed = calendar_days(deadline, handed_in)
    if not days:
        return Lateness(0)
    if not policy:
        return Lateness(days, message=f"That is {_count(days, 'calendar')} late. The assignment sets no penalty.")
    if policy.days == "working":
        days = working_days(deadline, handed_in, holidays)
    late = f"That is {_count(days, policy.days)} late"
    if policy.cutoff is not None and elapsed > policy.cutoff:
        limit = f"more than {_count(policy.cutoff, 'calendar')} late" if policy.cutoff else "late"
        return Lateness(days, 100, message=f"{late}. Work that is {limit} earns nothing.")
    percent = min(100, days * policy.percent)
    whole = "the mark earned" if policy.of == "earned" else "the assignment's value"
    return Lateness(days, percent, policy.of, f"{late}, which costs {percent:g}% of {whole}.")


def _count(days: int, kind: str) -> str:
    return f"{days} {kind} day{'s' * (days != 1)}"
