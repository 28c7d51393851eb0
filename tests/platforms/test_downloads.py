"""Each platform's download: who is who, which attempt counts, and what belongs to nobody."""

import os
import subprocess
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from classroom import write
from downloads import blackboard, brightspace_time, gradescope, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake import archives
from grader.platforms import Person, Wanted, downloads, read_class
from grader.refusal import Refusal

DOWNLOADS = {
    "canvas": {
        "liwei_11_901_a.py": "one",
        "liwei_LATE_12_902_a.py": "two",
        "liwei_LATE_12_903_2_b.zip": zipped({"b.py": "b"}),
        "team_2_81234_5567890_a.py": "team",
        "team_2_81234_text.html": "text",
    },
    "moodle": {
        "Wei Li_11_assignsubmission_file/a.py": "one",
        "Wei Li_12_assignsubmission_file_/src/a.py": "two",
        "Wei Li_12_assignsubmission_onlinetext_/onlinetext.html": "text",
        ". Zoë_13_assignsubmission_file_a_1_2_b.py": "flat",
    },
    "blackboard": blackboard("w_li", "Wei Li", "2025-03-07-09-00-00", {"a.py": "old", "b.py": "old"})
    | blackboard("w_li", "Wei Li", "2025-03-07-13-05-00", {"a.py": "one"})
    | blackboard("w_li", "Wei Li", "2025-03-09-10-00-00", {})
    | blackboard("li", "Wei Li", "2025-03-08-00-00-00", {"é.py": "two"}, mangled=["é.py"]),
    "brightspace": {
        "11-7 - Wei Li - Mar 7, 2025 1250 PM/a.py": "old",
        "11-7 - Wei Li - Mar 7, 2025 105 PM/a.py": "one",
        "12-7 - Wei Li - Mar 8, 2025 1205 AM - a - Copy.py": "two",
        "index.html": "",
    },
    "gradescope": {
        "submission_metadata.yml": "---\n"
        + gradescope("submission_1", "2025-03-07 18:05:00.746365000 Z", ("Wei Li", "W1@u.example", "0123"))
        + gradescope("submission_2", "2025-03-08 00:00:00 -05:00", ("Wei Li", "w2@u.example", ""), ("Bo", "", "9")),
        "submission_1/a.py": "one",
        "submission_2/a.py": "two",
    },
}
FILES = {
    "canvas": {
        "liwei_11": {"a.py": b"one"},
        "liwei_12": {"a.py": b"two", "2_b.zip/b.py": b"b"},
        "team_2_81234": {"a.py": b"team", "text.html": b"text"},
    },
    "moodle": {
        "Wei Li_11": {"a.py": b"one"},
        "Wei Li_12": {"src/a.py": b"two", "onlinetext/onlinetext.html": b"text"},
        "Zoë_13": {"a_1_2_b.py": b"flat"},
    },
    "blackboard": {"w_li": {"a.py": b"one"}, "li": {"é.py": b"two"}},
    "brightspace": {"Wei Li_11-7": {"a.py": b"one"}, "Wei Li_12-7": {"a - Copy.py": b"two"}},
    "gradescope": {"w1@u.example": {"a.py": b"one"}, "w2@u.example": {"a.py": b"two"}, "9": {"a.py": b"two"}},
}
FORMS = {
    "zip": lambda work, files: write(work, {"d.zip": zipped(files)}) / "d.zip",
    "unpacked": write,
    "zip-of-a-folder": lambda work, files: FORMS["zip"](work, {f"export/{n}": text for n, text in files.items()}),
    "zip-alone-in-a-folder": lambda work, files: FORMS["zip"](work, files).parent,
}


def seen(work, files, form="zip", roster=None, **options):
    """The class, and each student's files."""
    roster = roster and write(work, {"roster.csv": roster}) / "roster.csv"
    with read_class(FORMS[form](work / "in", files), roster, **options) as found:
        given = options.get("wanted", Wanted()).given
        return found, {id: dict(student.read(given).files) for id, student in found.students.items()}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_everyone_gets_their_own_last_files(tmp_path, platform, form):
    found, files = seen(tmp_path, DOWNLOADS[platform] | {"stray.py": "", "__MACOSX/._a": ""}, form)
    assert (found.platform, files) == (platform, FILES[platform])
    assert [text.partition(":")[0] for text in found.unplaced] == ["stray.py"]


def test_what_each_download_tells_of_time_and_person(tmp_path):
    found = {platform: seen(tmp_path, files)[0] for platform, files in DOWNLOADS.items()}
    assert [each.handed_in.marked_late for each in found["canvas"].students.values()] == [False, True, False]
    assert not any(each.handed_in.time for name in ("canvas", "moodle") for each in found[name].students.values())
    assert found["blackboard"].students["w_li"].handed_in.time == datetime(2025, 3, 7, 13, 5)
    assert "The graded one lacks `b.py`" in found["blackboard"].set_aside[1]
    assert found["blackboard"].notes[1].endswith("are not graded for: w_li.")
    assert "It has no files" in found["blackboard"].set_aside[0]
    first = found["gradescope"].students["w1@u.example"]
    assert (first.person.number, first.handed_in.time) == ("0123", datetime(2025, 3, 7, 18, 5, 0, 746365, UTC))


@pytest.mark.parametrize(
    "names",
    [
        ["ada_2025_3_hw.py", "bo_2025_3_hw.py"],
        ["ada_20231234_5_hw.py", "bo_20235678_5_hw.py"],
        ["ada_1_2_x/hw.py", "bo_3_4_x/hw.py"],
        ["ada/hw_1_2_final.py"],
        ["ada/hw.py", "bo.zip", "cy_12_34_hw.py"],
        ["ada/hw.py", "Bo B_1_assignsubmission_file/hw.py"],
        ["hw_ada_final_2025-03-07-13-05-00_a.py", "hw_bo_final_2025-03-07-13-05-00_a.py"],
        ["ada/.git/HEAD", "bo/hw.py"],
    ],
)
def test_a_plain_folder_stays_one(tmp_path, names):
    found, _ = seen(tmp_path, dict.fromkeys(names, ""), "unpacked")
    assert (found.platform, len(found.students)) == ("folder", len(names))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped({"ada/a.py": ""}), "unpack it"),
        (zipped(DOWNLOADS["canvas"])[:-30], "not a whole zip"),
        (zipped({"submission_metadata.yml": "a: [", "submission_1/a.py": ""}), "is damaged"),
        (zipped({f"1-7 - A - 7 mars 2025 {n}00/a": "" for n in (1, 2)} | {"1-7 - A - 8 avr 2025 100/a": ""}), "dates"),
    ],
    ids=range(4),
)
def test_a_download_that_cannot_be_read_is_refused(tmp_path, content, said):
    with pytest.raises(Refusal, match=said), read_class(write(tmp_path, {"d.zip": content}) / "d.zip"):
        pass


@pytest.mark.parametrize(("module", "name"), [(downloads, "MAX_ENTRIES"), (downloads._BoundedReader, "most")])
def test_a_download_has_its_own_limit(tmp_path, monkeypatch, module, name):
    monkeypatch.setattr(module, name, 4)
    with pytest.raises(Refusal, match="in parts"):
        seen(tmp_path, DOWNLOADS["canvas"])


def test_one_students_limits_and_faults_touch_nobody_else(tmp_path):
    files = {f"A_1_assignsubmission_file/{n}": "" for n in range(archives.MAX_FILES + 1)}
    files |= {"B_2_assignsubmission_file/../../a": "", "C_3_assignsubmission_file/a": "a", "../b": ""}
    with read_class(FORMS["zip"](tmp_path, files)) as found:
        many, outside, fine = (student.read() for student in found.students.values())
    assert "more than 2,000 files" in many.refusal
    assert "outside its folder" in outside.refusal
    assert (fine.files, len(found.unplaced)) == ({"a": b"a"}, 1)


def test_a_download_is_read_a_student_at_a_time_from_any_thread(tmp_path):
    with zipfile.ZipFile(tmp_path / "d.zip", "w") as archive:
        for n in range(1, 201):
            archive.writestr(f"s_{n}_{n + 900}_a.py", bytes([n]) * 200_000)
    tracemalloc.start()
    with read_class(tmp_path / "d.zip") as found, ThreadPoolExecutor(4) as pool:
        right = pool.map(lambda s: s.read().files["a.py"].count(int(s.person.key)), found.students.values())
        assert list(right) == [200_000] * 200
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000_000


def test_the_number_that_canvas_adds_costs_nothing(tmp_path):
    files = {"a_1_2_lab1-2.py": "import tools", "a_1_3_tools-1.py": "", "a_1_4_fig-1.png": ""}
    with read_class(write(tmp_path, files)) as found:
        submission = found.students["a_1"].read()
    assert submission.locate("lab1.py") == "lab1-2.py"
    assert set(submission.files) == {"lab1-2.py", "tools.py", "fig-1.png"}


def test_work_that_reached_the_platform_is_never_missing(tmp_path):
    wanted, days = Wanted(["hw.py", "hw.csv"], frozenset({"toy.csv"})), [f"2025-03-0{n}-09-00-00" for n in (6, 7, 8)]
    handed_in = {
        "fixed": [{"hw.py": "old", "hw.csv": "older"}, {"hw.csv": "old"}, {"hw_v2.py": "new", "toy.csv": ""}],
        "forgot": [{"hw.py": "old", "tools.py": "old"}, {"hw.csv": "new"}],
        "covered": [{"hw.py": "old", "hw.csv": "old"}, {"cover.pdf": "new"}],
        "lost": [{"hw.py": "old", "hw.csv": "old"}, {"hw.py": "new", "hw.csv": "new"}],
    }
    download = {}
    for id, attempts in handed_in.items():
        for day, files in zip(days, attempts, strict=False):
            download |= blackboard(id, id, day, files)
    del download[f"Lab_1_lost_attempt_{days[1]}_hw.py"]
    found, files = seen(tmp_path, download, wanted=wanted)
    assert files == {
        "fixed": {"hw_v2.py": b"new", "toy.csv": b"", "hw.csv": b"old"},
        "forgot": {"hw.py": b"old", "tools.py": b"old", "hw.csv": b"new"},
        "covered": {"hw.py": b"old", "hw.csv": b"old"},
        "lost": {},
    }
    assert [found.students[id].handed_in.time.day for id in handed_in] == [8, 7, 6, 7]
    assert sum("except for `hw." in said for said in found.set_aside) == 2


@pytest.mark.parametrize(
    "names",
    [
        ["ada_11_link.html", "bo_12_text.html", "bo_12_902_hw.py"],
        [f"{who}_assignsubmission_onlinetext/text.html" for who in ("A_1", "B_2")]
        + ["B_2_assignsubmission_file/hw.py"],
    ],
)
def test_text_in_place_of_the_files_goes_to_a_person(tmp_path, names):
    with read_class(write(tmp_path, dict.fromkeys(names, "")), wanted=Wanted(["hw.py", "hw.csv"])) as found:
        assert ["Text or a link" in each.read().refusal for each in found.students.values()] == [True, False]


def test_a_renamed_student_keeps_their_id(tmp_path):
    known = {id: student.person for id, student in seen(tmp_path, {"ann_1_2_a.py": ""})[0].students.items()}
    assert list(seen(tmp_path, {"anna_1_3_a.py": ""}, known=known)[1]) == ["ann_1"]


def test_a_file_that_two_receipts_claim_goes_to_neither(tmp_path):
    first, second = (blackboard(u, "N", "2025-03-07-09-00-00", {"é": "x"}, mangled="é") for u in ("a", "b"))
    found, files = seen(tmp_path, first | second)
    assert (files, len(found.unplaced)) == ({"a": {}, "b": {}}, 1)


def test_a_roster_shows_who_is_absent_and_chooses_between_no_namesakes(tmp_path):
    roster = "Class list\n\nSurname;First Name;E-mail\nLi;Wei;w1@u\nLI;Wei;w2@u\nCount;Bo;bo@u\n---;---;\nTotal:;3;\n"
    found, _ = seen(tmp_path, DOWNLOADS["brightspace"], roster=roster)
    assert [person.label for person in found.absent] == ["Bo Count (bo@u)"]
    assert not any(student.person.email for student in found.students.values())
    assert "Wei Li_11-7 could be Wei Li (w1@u) in row 4, Wei LI (w2@u) in row 5 of roster.csv." in found.notes
    found, _ = seen(tmp_path, DOWNLOADS["brightspace"], roster="email,folder\nw1@u,Wei Li_12-7\n")
    assert [student.person.email for student in found.students.values()] == ["", "w1@u"]


def test_moodles_worksheet_gives_groups_their_members(tmp_path):
    roster = "Identifier,Full name,Group,Maximum grade\n"
    roster += "Participant 7,Cy,Blue,9\nParticipant 8,Ada,Red,9\nParticipant 9,Bo,Red,9\n"
    found, files = seen(tmp_path, {"Red_7_assignsubmission_file/a.py": "x"}, roster=roster)
    assert files == {"Red_7_8": {"a.py": b"x"}, "Red_7_9": {"a.py": b"x"}}
    assert [person.name for person in found.absent] == ["Cy"]
    known = {"Blue_3_7": Person("moodle", "Cy", "7", group="Blue")}
    assert seen(tmp_path, {"Red_7_assignsubmission_file/a.py": "x"}, roster=roster, known=known)[1] == files


def test_repositories_are_dated_without_their_config(tmp_path):
    def git(*args):
        environment = os.environ | {"GIT_COMMITTER_DATE": "2025-03-07T13:05:00-05:00"}
        who = ["-c", "user.name=A", "-c", "user.email=a@u.example", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *args], cwd=folder, env=environment, check=True, capture_output=True)

    for name in ("hw-ada", "hw-al", "hw-empty"):
        folder = write(tmp_path / name, {"a.py": name, ".github/workflows/check.yml": "", ".grader/public.py": ""})
        git("init")
        if name != "hw-empty":
            git("add", ".")
            git("commit", "-m", "Work")
        if name == "hw-al":
            git("gc")
        (folder / ".git/config").write_text("[ git would stop at this line")
    with read_class(write(tmp_path, {"notes.txt": ""})) as found:
        ada, al, empty = found.students.values()
        assert ada.read().files == {"a.py": b"hw-ada"}
    assert (ada.id, ada.person.username, empty.handed_in.time) == ("hw-ada", "ada", None)
    assert ada.handed_in.time == al.handed_in.time == datetime(2025, 3, 7, 18, 5, tzinfo=UTC)
    assert found.unplaced == ("notes.txt: it is not a repository",)


NAMES = st.from_regex(r"[A-Za-zé李][a-z':?. -]{0,8}[a-z]", fullmatch=True).filter(lambda name: " -" not in name)
TIMES = st.datetimes(datetime(2001, 1, 1), datetime(2099, 1, 1)).map(lambda t: t.replace(second=0, microsecond=0))
FILE_NAMES = st.from_regex(r"[a-z1][a-z12_ -]{0,8}\.py", fullmatch=True)


@settings(max_examples=60)
@given(st.sampled_from(list(DOWNLOADS)[:4]), NAMES, FILE_NAMES, TIMES, st.booleans())
def test_namesakes_stay_apart_whatever_they_are_called(tmp_path_factory, platform, name, file, moment, flat):
    files = {}
    for n in (401, 402):
        files |= {
            "canvas": {f"{''.join(filter(str.isalpha, name.lower()))}{'_LATE' * flat}_{n}_9{n}_{file}": str(n)},
            "moodle": {f"{name}_{n}_assignsubmission_file{'_' if flat else '/'}{file}": str(n)},
            "blackboard": blackboard(f"u_{n}", name, f"{moment:%Y-%m-%d-%H-%M-%S}", {file: str(n)}, title=name),
            "brightspace": {f"{n}-7 - {name} - {brightspace_time(moment)}{' - ' if flat else '/'}{file}": str(n)},
        }[platform]
    found, read = seen(tmp_path_factory.getbasetemp() / "names", files)
    assert (found.platform, list(read.values())) == (platform, [{file: b"401"}, {file: b"402"}])
    for id, student in found.students.items():
        assert not set(id) & set('<>:"/\\|?*')
        assert student.handed_in.time == (moment if platform.startswith("b") else None)


@settings(max_examples=60)
@given(st.sampled_from(list(DOWNLOADS)), st.integers(0, 10**4), st.binary(min_size=1, max_size=4))
def test_a_damaged_download_is_read_or_refused(tmp_path_factory, platform, position, damage):
    data = bytearray(zipped(DOWNLOADS[platform]))
    position %= len(data)
    data[position : position + len(damage)] = damage
    genuine = {content for files in FILES[platform].values() for content in files.values()} | {b"old", b""}
    try:
        with read_class(write(tmp_path_factory.getbasetemp(), {"d.zip": bytes(data)}) / "d.zip") as found:
            assert all(set(student.read().files.values()) <= genuine for student in found.students.values())
    except Refusal as refusal:
        assert "ownload" in str(refusal)
