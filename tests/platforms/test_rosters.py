"""What a roster adds to a download: who is who, their sections, groups and names, and their due dates."""

from datetime import datetime

import pytest
from classroom import write
from downloads import blackboard, gradescope
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.platforms import read_class
from grader.platforms.deadlines import read_schedule
from grader.platforms.lateness import Late
from grader.platforms.times import DateReader
from grader.refusal import Refusal


def class_of(work, names, roster=None):
    files = names if isinstance(names, dict) else dict.fromkeys(names, "")
    path = write(work, {"roster.csv": roster}) / "roster.csv" if roster else None
    with read_class(write(work / "in", files), path) as found:
        return found


def late_days(work, found, deadline, extensions=None):
    path = write(work, {"extensions.csv": extensions}) / "extensions.csv" if extensions else None
    schedule = read_schedule(Late(10), found.students, deadline, extensions=path, absent=found.absent)
    return [each.days for each in schedule.by_student.values()]


def moodle(*owners):
    return [f"{owner}_assignsubmission_file/a.py" for owner in owners]


def test_a_person_has_their_sections_and_every_spelling_of_their_name(tmp_path):
    roster = "Name,Surname,Preferred name,Name (Chinese),Username,Section,Tutor name\n"
    roster += "Xiaoming,Wang,Max,王小明,xw1,L1,Dr Eze\nXiaoming,Wang,Max,王小明,xw1,T4,Dr Eze\n"
    found = class_of(tmp_path, blackboard("xw1", "X. M. Wang", "2026-02-01-09-00-00", {"a.py": ""}), roster)
    person = found.students["xw1"].person
    assert (person.name, person.section, found.absent) == ("Xiaoming Wang", "L1, T4", ())
    assert person.other_names == ("Xiaoming", "Wang", "Max", "王小明", "X. M. Wang")


@pytest.mark.parametrize(("column", "size", "group"), [("team", 9, "A"), ("Group", 3, "A"), ("Group", 9, "")])
def test_a_large_group_is_a_section_and_no_team(tmp_path, column, size, group):
    roster = f"username,{column}\n" + "".join(f"u{n},A\n" for n in range(size))
    assert class_of(tmp_path, ["u0/a.py"], roster).students["u0"].person.group == group


def test_gradescope_knows_its_groups(tmp_path):
    metadata = gradescope("submission_1", "2026-02-01 09:00:00 Z", ("A", "a@u", "1"), ("B", "b@u", "2"))
    metadata += gradescope("submission_2", "2026-02-01 09:00:00 Z", ("C", "c@u", "3"))
    found = class_of(tmp_path, {"submission_metadata.yml": metadata, "submission_1/a": "", "submission_2/a": ""})
    assert [each.person.group for each in found.students.values()] == ["submission_1", "submission_1", ""]


def test_a_mistyped_number_does_not_find_a_classmate_of_the_same_surname(tmp_path):
    metadata = gradescope("submission_1", "2026-02-01 09:00:00 Z", ("Min Kim", "min@u", "702"))
    roster = "name,student ID,username\nMin Kim,701,mk\nJoon Kim,702,jk\n"
    found = class_of(tmp_path, {"submission_metadata.yml": metadata, "submission_1/a": ""}, roster)
    assert found.students["min@u"].person.username == ""
    assert "could be Joon Kim (jk) in row 3, Min Kim (mk) in row 2" in found.notes[-1]


@pytest.mark.parametrize(
    ("extensions", "said"),
    [
        ("ID,days\n22,1", "`22` could be any of ann_11, bob_22"),
        ("name,username,days\nAnn A,bb,1", "could be any of bob_22, ann_11"),
        ("student,late days\naa,1", "Call the column `extra days` or `days late`"),
    ],
)
def test_an_extension_that_could_be_meant_in_two_ways_is_refused(tmp_path, extensions, said):
    roster = 'Student,ID,SIS User ID,SIS Login ID,Section\n"A, Ann",11,22,aa,L\n"B, Bob",22,33,bb,L\n'
    found = class_of(tmp_path, ["ann_11_1_a.py", "bob_22_2_a.py"], roster)
    with pytest.raises(Refusal, match=said):
        late_days(tmp_path, found, "2026-02-01", extensions)


def test_a_student_called_count_keeps_their_extension_and_a_total_is_none(tmp_path):
    download = blackboard("count", "C", "2026-02-04-09-00-00", {"a.py": ""})
    assert late_days(tmp_path, class_of(tmp_path, download), "2026-02-01", "student,days\ncount,2\nTotal,2\n") == [1]


def test_two_times_for_one_student_are_refused(tmp_path):
    with pytest.raises(Refusal, match="row 3 gives aa another time than row 2"):
        class_of(tmp_path, ["aa/a.py"], "username,submitted\naa,2026-02-01 09:00\naa,2026-02-05 09:00\n")


def test_canvas_test_student_is_not_absent_under_split_names(tmp_path):
    roster = "LastName,FirstName,ID,SIS Login ID,Section\nA,Ann,11,aa,L\nStudent,Test,99,x,L\nB,Bob,22,bb,L\n"
    assert [person.name for person in class_of(tmp_path, ["ann_11_1_a.py"], roster).absent] == ["Bob B"]


@pytest.mark.parametrize(
    ("deadline", "extensions", "days"),
    [
        ("2026-02-10 12:00", None, [3, 3, 0, 5, 1]),
        # Everyone is given more time than Moodle shows, and keeps a date that is later still.
        ("2026-02-12 12:00", None, [1, 1, 0, 1, 1]),
        ("2026-02-10 12:00", "student,days\nD,1", [3, 3, 0, 4, 1]),
    ],
)
def test_moodles_own_due_date_for_a_student_counts(tmp_path, deadline, extensions, days):
    roster = "Identifier,Full name,Status,Due date,Last modified (submission)\n"
    extended = "Submitted for grading - Extension granted until: 12 February 2026 12:00 PM"
    for key, (name, status, day) in enumerate(
        zip("ABCDE", ["", "", "", "", extended], [10, 10, 20, 8, 10], strict=True)
    ):
        roster += f'Participant {key + 1},{name},{status},"{day} February 2026, 12:00 PM",2026-02-13 09:00\n'
    found = class_of(tmp_path, moodle("A_1", "B_2", "C_3", "D_4", "E_5"), roster)
    assert late_days(tmp_path, found, deadline, extensions) == days
    with pytest.raises(Refusal, match="Check the year"):
        late_days(tmp_path, class_of(tmp_path, {}, roster.replace("Due date", "Note")), "2025-02-10")


def test_groups_whose_folders_have_one_name_get_nobodys_work(tmp_path):
    roster = "Identifier,Full name,Group,Maximum grade\n"
    roster += "Participant 1,A,T1/1,9\nParticipant 2,B,T11,9\nParticipant 3,C,Salt & <Pepper>,9\n"
    found = class_of(tmp_path, moodle("T11_7", "Salt  Pepper_8"), roster)
    assert list(found.students) == ["Salt  Pepper_8_3", "T11_7"]
    assert any("The members of T11_7 are not known" in note for note in found.notes)


@pytest.mark.parametrize(
    ("names", "roster"),
    [
        (moodle("Eva Mol_4"), "ID,Volledige naam,Laatst gewijzigd (insturen)\nDeelnemer 4,Eva Mol,1 mei 2026 09:00\n"),
        (moodle("Eva Mol_4"), "Identifiant,Nom complet\nParticipant4,Eva Mol\n"),
        (["moleva_4_9_a.py"], 'Estudiante,ID,SIS Login ID,Sección,Tarea (7)\n"Mol, Eva",4,em,A,\n'),
        (["1-2 - Eva Mol - Mar 7, 2026 105 PM/a.py"], "OrgDefinedId,Nom de famille,Prénom\n#44,Mol,Eva\n"),
    ],
)
def test_headings_in_another_language_are_named_as_the_cause(tmp_path, names, roster):
    try:
        found = class_of(tmp_path, names, roster)
    except Refusal as refusal:
        assert "English" in str(refusal)
    else:
        assert ("English" in found.notes[-1], found.absent) == (True, ())


@settings(max_examples=60, derandomize=True)
@given(
    st.sampled_from(["May", "June", "April Marsh", "Declan O'Dec", "Augusta Jan-Novak", "Mar Sep"]),
    st.datetimes(datetime(2001, 1, 1), datetime(2099, 1, 1)).map(lambda t: t.replace(second=0, microsecond=0)),
    st.sampled_from(["{name} - ", "{name}- ", "N0012345 - {name}- ", "{name} - 0012345 - "]),
    st.sampled_from(["%b %d, %Y", "%d %B, %Y", "%B %d, %Y", "%d %b %Y", "%Y-%m-%d"]),
)
def test_a_name_on_brightspace_is_never_part_of_the_time(tmp_path_factory, name, moment, who, day):
    file = f"1-2 - {who.format(name=name)}{moment:{day}} {moment.hour % 12 or 12}{moment:%M %p} - May 1.py"
    [student] = class_of(tmp_path_factory.mktemp("one"), [file]).students.values()
    assert (student.person.name, student.handed_in.time) == (name, moment)


@pytest.mark.parametrize("when", ["7 marraskuuta 2026 1305", "07-03-2026 1305", "Mar 7, 2026 1305 PM"])
def test_a_time_on_brightspace_that_is_half_understood_is_unknown(tmp_path, when):
    found = class_of(tmp_path, [f"1-2 - A B - {when}/a.py"])
    assert found.students["A B_1-2"].handed_in.time is None
    assert "set to English" in found.notes[-1]


def test_a_typed_time_is_read_whole_or_refused():
    for text in ("7 March 2026 14.30", "07.03.2026 14.30", "2026-03-07 2.30pm"):
        assert DateReader().read(text, "here") == datetime(2026, 3, 7, 14, 30)
    for text in ("2026-03-07 14:30-16:00", "2026-03-07 14:30 5", "7 mars 2026 14:30"):
        with pytest.raises(Refusal, match="is not a date"):
            DateReader().read(text, "here")
