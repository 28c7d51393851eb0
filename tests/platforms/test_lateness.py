"""The late policies, and the instructor's deadlines, extensions and holidays."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from classroom import write
from hypothesis import given
from hypothesis import strategies as st

from grader.platforms import HandIn, Person, Student
from grader.platforms.deadlines import read_schedule
from grader.platforms.holidays import read_holidays
from grader.platforms.lateness import Late, calendar_days, judge, later, working_days
from grader.platforms.times import DateReader
from grader.refusal import Refusal

CALENDAR = Late(20)
WORKING = Late(5, of="earned", days="working", cutoff=7)
POLICIES = CALENDAR, WORKING
TORONTO = ZoneInfo("America/Toronto")


def schedule(policy, handed_in, deadline, zone="America/Toronto", folder=None, **files):
    people = {
        "ada": Person("moodle", "Ada Ng", "7", email="an@u"),
        "li_1": Person(name="Li"),
        "li_2": Person(name="Li"),
    }
    if isinstance(handed_in, str):
        handed_in = HandIn(datetime.fromisoformat(handed_in))
    students = {id: Student(id, person, handed_in, None) for id, person in people.items()}
    paths = {name: write(folder, {name: text}) / name for name, text in files.items()}
    return read_schedule(policy, students, deadline, zone, absent=[Person(name="Bo")], **paths)


def lateness(*args, **options):
    return schedule(*args, **options).by_student["ada"]


@pytest.mark.parametrize(
    ("deadline", "handed_in", "days", "left"),
    [
        ("2025-03-07 23:59", "2025-03-07 23:59:59", 0, 30),
        ("2025-03-07", "2025-03-08 00:00", 1, 22),
        ("2025-03-07 23:59", "2025-03-08 23:59:30", 1, 22),
        ("2025-03-07 23:59", "2025-03-09 00:00", 2, 14),
        ("2025-03-07 23:59", "2025-03-12 00:00", 5, 0),
        ("2025-03-07 23:59", "2025-03-08 04:59Z", 0, 30),
        # The day on which the clocks go forward is short, and that on which they go back is long.
        ("2025-03-08 23:59", "2025-03-10 04:00Z", 2, 14),
        ("2025-11-01 23:59", "2025-11-03 04:59Z", 1, 22),
        ("2025-11-02 01:30", "2025-11-02 06:15Z", 0, 30),
    ],
)
def test_a_fifth_of_the_value_for_each_calendar_day(deadline, handed_in, days, left):
    late = lateness(CALENDAR, handed_in, deadline)
    assert (late.days, 30 - late.penalty(30, 40)) == (days, left)


@pytest.mark.parametrize(
    ("handed_in", "days", "left"),
    [
        ("10-29 14:00", 0, 16),
        ("10-29 14:01", 1, 15.2),
        ("11-01 14:00", 3, 13.6),
        ("11-02 09:00", 4, 12.8),
        ("11-04 14:00", 4, 12.8),
        ("11-05 14:00", 5, 12),
        ("11-05 14:01", 6, 0),
    ],
)
def test_a_twentieth_of_the_mark_for_each_working_day_and_nothing_after_a_week(handed_in, days, left):
    late = lateness(WORKING, f"2019-{handed_in}", "Tuesday, October 29, 2019 at 14:00", "europe/london")
    assert (late.days, 16 - late.penalty(16, 20)) == (days, left)


DEADLINES = st.datetimes(datetime(2025, 2, 25), datetime(2025, 11, 9), timezones=st.just(TORONTO)).map(
    lambda moment: moment.replace(second=0, microsecond=0)
)
MINUTES = st.integers(-2000, 20_000).map(lambda minutes: timedelta(minutes=minutes))


@given(DEADLINES, MINUTES, MINUTES, st.sampled_from(POLICIES), st.integers(0, 4000))
def test_later_never_costs_less_nor_more_than_the_mark(deadline, one, other, policy, cents):
    times = [(deadline.astimezone(UTC) + delay).astimezone(TORONTO) for delay in sorted((one, other))]
    first, second = (judge(policy, deadline, moment, ()).penalty(cents / 100, 40) for moment in times)
    assert 0 <= first <= second <= cents / 100


@given(DEADLINES, MINUTES, st.integers(0, 40))
def test_the_penalty_is_that_of_counting_days_on_a_calendar(deadline, delay, score):
    deadline = deadline.replace(tzinfo=UTC)
    begun = [deadline + timedelta(n) for n in range(15) if timedelta(n) < delay]
    working = len(begun[:1]) + sum(day.weekday() < 5 for day in begun[1:])
    calendar_cost, working_cost = (judge(each, deadline, deadline + delay, ()).penalty(score, 40) for each in POLICIES)
    assert calendar_cost == min(score, 8 * len(begun))
    assert working_cost == pytest.approx(score if len(begun) > 7 else score * working / 20)


@given(DEADLINES, st.integers(0, 12), st.sets(st.integers(0, 14)))
def test_each_day_ends_at_the_deadlines_time(deadline, days, closed):
    deadline = deadline.replace(hour=max(deadline.hour, 3))  # The clocks change before that.
    holidays = {deadline.date() + timedelta(n) for n in closed}
    for policy, count in ((CALENDAR, calendar_days), (WORKING, lambda *times: working_days(*times, holidays))):
        end = later(deadline, days, policy, holidays)
        assert count(deadline, end + timedelta(seconds=59)) == days
        assert count(deadline, end + timedelta(seconds=60)) == days + 1


@given(
    st.datetimes(datetime(2001, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%A, %d %B %Y,", "%b %d, %Y"]),
    st.sampled_from(["%H:%M", "%I:%M %p", "%H:%M:00"]),
)
def test_a_date_is_read_rightly_or_called_ambiguous(moment, day, clock):
    try:
        read = DateReader().read(f"{moment:{day} {clock}}", "here")
    except Refusal as refusal:
        assert f"{moment:%Y-%m-%d}" in str(refusal)
        assert f"{moment:%Y-%d-%m}" in str(refusal)
    else:
        assert read == moment.replace(second=0, microsecond=0)


@pytest.mark.parametrize(
    ("deadline", "zone", "said"),
    [
        ("03/07/2025 23:59", "UTC", "may be 2025-07-03 or 2025-03-07"),
        ("March 7 23:59", "UTC", "needs a day, a month and a year"),
        ("soon", "UTC", "is not a date"),
        ("2025-03-07 23:59 EST", "UTC", "use --timezone"),
        ("2025-03-07 23:59", "Toronto", "such as America/Toronto"),
        ("2025-03-07 23:59", "EST", "a region and a city"),
        ("2025-03-07 23:59", None, "Add --timezone"),
    ],
)
def test_an_unclear_deadline_is_refused(deadline, zone, said):
    with pytest.raises(Refusal, match=said):
        lateness(CALENDAR, "2025-03-08 04:00Z", deadline, zone)


def test_no_time_is_never_on_time():
    found = schedule(CALENDAR, HandIn(), "2025-03-07")
    assert (found.by_student["ada"].days, found.by_student["ada"].unsettled) == (None, True)
    assert "This download has no times" in found.notes[1]
    for deadline in ("2025-03-07", None):
        marked, unmarked = (lateness(CALENDAR, HandIn(marked_late=mark), deadline) for mark in (True, False))
        assert (marked.days, marked.unsettled, unmarked.days, unmarked.unsettled) == (None, True, None, False)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("student,deadline\nbo,2025-03-20", 3),
        ("student,deadline\nada,2025-03-11", 1),
        ('Extensions\n\nName;Until\n"NG, Ada";12/03/2025 15:00\nbo;25/03/2025', 0),
        ("email,days\nAN@u,1", 2),
        ("id,extension\n7,2 days", 1),
        ("student,deadline\nada,waived", 0),
        ("student,days late\nada,2", 2),
        ("student,days,submitted\nada,1,2025-03-10 14:01", 1),
    ],
)
def test_extensions(tmp_path, text, days):
    assert lateness(WORKING, "2025-03-12 09:00", "2025-03-07 14:00", folder=tmp_path, extensions=text).days == days


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("al,2025-03-11", "row 2: `al` is nobody"),
        ("Li,2025-03-11", "row 2: `Li` could be any of li_1, li_2"),
        ("ada,11/03/2025", "row 2: `11/03/2025` may be"),
        ("ada,2024-03-11", "row 2: .* not within the year after"),
        ("ada,2025-03-11\nAda Ng,2025-03-12", "row 3 is about ada, and so is .* row 2"),
        (",2025-03-11", "row 2 names no student"),
    ],
)
def test_an_unclear_extension_is_refused_with_its_row(tmp_path, rows, said):
    with pytest.raises(Refusal, match=said):
        schedule(WORKING, HandIn(), "2025-03-07 14:00", folder=tmp_path, extensions=f"student,deadline\n{rows}")


@pytest.mark.parametrize(
    "text",
    [
        "# Closed\n2025-03-10 Founding day\n\n11th March 2025 # and the next",
        "Holidays 2025\nName;From;To\nWeek 7;10.03.2025;11.03.2025",
        "March 10, 2025 to March 11, 2025",
    ],
)
def test_holidays_are_not_working_days(tmp_path, text):
    assert lateness(WORKING, "2025-03-12 09:00", "2025-03-07 14:00", folder=tmp_path, holidays=text).days == 1
    assert read_holidays(tmp_path / "holidays") == {date(2025, 3, 10), date(2025, 3, 11)}


@pytest.mark.parametrize("text", ["10/03/2025", "2025-03-10\nEaster", "2025-03-10\nMarch 11", "2025-02-30", ""])
def test_an_unclear_holiday_is_refused(tmp_path, text):
    with pytest.raises(Refusal, match="2025-03-07"):
        read_holidays(write(tmp_path, {"h": text}) / "h")
