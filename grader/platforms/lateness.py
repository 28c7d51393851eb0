"""What handing in late costs."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import msgspec

from .wording import counted

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Late:
    """A rubric's late policy. `Late(20)` takes off 20% of the assignment's value for each calendar day begun."""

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
        """Return the points to take off a score."""
        whole = score if self.of == "earned" else max_score
        return max(0.0, min(score, round(whole * self.percent / 100, 2)))


def calendar_days(deadline: datetime, handed_in: datetime) -> int:
    """Count the days begun since the minute after the deadline. Both times are in one zone.

    Each day ends at the deadline's time on the clock, so the day on which the clocks change has 23 or 25 hours.
    """
    handed_in = handed_in.replace(second=0, microsecond=0)
    days = max(0, (handed_in.date() - deadline.date()).days - 1)
    while handed_in.astimezone(UTC) > _end(deadline + days * _DAY):
        days += 1
    return days


def _end(deadline: datetime) -> datetime:
    """Convert a deadline to UTC. Of a time that the clock shows twice, or skips, the student gets the later one."""
    return max(deadline.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def working_days(deadline: datetime, handed_in: datetime, holidays: Collection[date]) -> int:
    """Count one day for any lateness, and one more for each working day on which the deadline's time has passed."""
    days = calendar_days(deadline, handed_in)
    if not days:
        return 0
    passed = (deadline.date() + day * _DAY for day in range(1, days))
    return 1 + sum(_is_working(day, holidays) for day in passed)


def later(deadline: datetime, days: int, policy: Late | None, holidays: Collection[date]) -> datetime:
    """Return the last moment at which work is only this many of the policy's days late."""
    while days:
        deadline += _DAY
        if not policy or policy.days == "calendar" or _is_working(deadline.date(), holidays):
            days -= 1
    return deadline


def _is_working(day: date, holidays: Collection[date]) -> bool:
    return day.weekday() < 5 and day not in holidays


def judge(policy: Late | None, deadline: datetime, handed_in: datetime, holidays: Collection[date]) -> Lateness:
    """Apply a policy to a time of handing in. The message is meant to follow a sentence that gives the two times."""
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
    return counted(days, f"{kind} day")
