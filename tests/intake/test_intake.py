"""Submissions as students pack them, and archives that must be refused."""

import io
import os
import stat
import tarfile
import zipfile

import pytest
from classroom import RECORD, SCRIPT, grade, hw5, write
from downloads import zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.intake import Submission, archives, read_submission


def tarred(files, **special):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
        for name, kind in special.items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, "../elsewhere"
            archive.addfile(member)
    return packed.getvalue()


def nested(depth):
    return zipped(hw5() if depth == 1 else {"inner.zip": nested(depth - 1)})


def link():
    member = zipfile.ZipInfo("hw5.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def encrypted():
    data = bytearray(zipped({"hw5.py": SCRIPT}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


OPENED = {
    "mac": {
        "hw5 ab1.zip": zipped({"w/hw5.py": SCRIPT, "w/hw5.csv": RECORD, "__MACOSX/w/._hw5.py": "\0", "w/.DS_Store": ""})
    },
    "windows": {"HW5.ZIP": zipped({"w\\hw5.py": SCRIPT, "w\\hw5.csv": RECORD})},
    "tarball": {"hw5.tar (1).gz": tarred({f"./a/b/{name}": text for name, text in hw5().items()})},
    "tarball-named-zip": {"hw5.zip": tarred(hw5())},
    "zip-in-a-zip": {"hw5.zip": nested(archives.MAX_NESTING)},
    "unpacked-beside-its-zip": {"hw5.zip": zipped(hw5()), **hw5()},
    "with-a-virtual-environment": {**hw5(), "env/pyvenv.cfg": "", "env/lib/hw5.py": ""},
}
REFUSED = {
    "dot-dot": ({"a.zip": zipped({"../../stray": "x", **hw5()})}, "outside its folder"),
    "absolute": ({"a.tgz": tarred({"/stray": "x"})}, "outside its folder"),
    "drive": ({"a.zip": zipped({"C:\\stray": "x"})}, "outside its folder"),
    "zip-link": ({"a.zip": zipped({link(): "../elsewhere"})}, "link"),
    "tar-link": ({"a.tgz": tarred(hw5(), up=tarfile.SYMTYPE)}, "link"),
    "tar-hard-link": ({"a.tgz": tarred(hw5(), up=tarfile.LNKTYPE)}, "link"),
    "tar-pipe": ({"a.tgz": tarred(hw5(), up=tarfile.FIFOTYPE)}, "special file"),
    "bomb": ({"a.zip": zipped({"zeros": bytes(archives.MAX_BYTES)})}, "larger than 200 MB"),
    "header-bomb": ({"a.tgz": tarred({"n" * 10**6: ""})}, "damaged"),
    "many": ({"a.zip": zipped({str(n): "" for n in range(archives.MAX_FILES + 1)})}, "more than 2,000 files"),
    "nested": ({"a.zip": nested(archives.MAX_NESTING + 1)}, "nested"),
    "deep": ({"a.zip": zipped({"d/" * 40 + "hw5.py": ""})}, "deep"),
    "file-and-folder": ({"a.zip": zipped({"a": "", "a/b": ""})}, "both a file and a folder"),
    "cut-short": ({"a.zip": zipped(hw5())[:300]}, "damaged"),
    "password": ({"a.zip": encrypted()}, "password"),
    "rar": ({"a.rar": b"Rar!"}, "not a zip or tar"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("intake")
    folder = write(work / "class", {"loose.zip": zipped(hw5()), "twin.zip": zipped(hw5()), ".DS_Store": ""})
    write(folder / "linked", {"hw5.csv": RECORD})
    (folder / "linked/hw5.py").symlink_to(folder / "twin/hw5.py")
    os.mkfifo(folder / "linked/pipe")
    write(folder / os.fsdecode(b"caf\xe9"), hw5())
    return grade(work, OPENED | {name: files for name, (files, _) in REFUSED.items()} | {"twin": hw5()})


@pytest.mark.parametrize("student", [*OPENED, "loose", "twin", "twin.zip", "caf_"])
def test_it_is_opened(graded, student):
    assert graded.result(student)["score"] == 90


@pytest.mark.parametrize("student", REFUSED)
def test_it_is_refused_and_waits_for_a_person(graded, student):
    assert REFUSED[student][1] in graded.said(student)
    assert set(graded.statuses(student).values()) == {"review"}
    assert not list(graded.out.parent.rglob("stray"))


def test_a_link_in_a_folder_is_not_followed(graded):
    assert graded.having("linked", "pass") == {"Q1"}
    assert not graded.lost("linked")
    assert "`hw5.py` is a link" in graded.result("linked")["notes"][0]


def test_each_entry_is_one_row(graded):
    assert graded.done.returncode == 0
    assert len(graded.rows()) == len(OPENED) + len(REFUSED) + 5


@given(st.lists(st.text("ab./\\: ", max_size=8), max_size=4, unique=True))
def test_no_name_leads_outside(tmp_path_factory, names):
    path = write(tmp_path_factory.getbasetemp(), {"names.tgz": tarred(dict.fromkeys(names, "x"))}) / "names.tgz"
    for name in read_submission("s", path).files:
        assert name.startswith("names.tgz/")
        assert not {"", ".", ".."} & set(name.split("/"))


FOLDERS = st.lists(st.sampled_from(["a", "B c", "é"]), max_size=3)
TREES = st.dictionaries(
    st.builds(
        lambda folders, name: "/".join([*folders, name]), FOLDERS, st.sampled_from(["x.py", "y (1).csv", "冰.m"])
    ),
    st.text(max_size=20),
    min_size=1,
    max_size=5,
)


@given(TREES, st.sampled_from([[zipped], [tarred], [tarred, zipped]]))
def test_what_is_packed_comes_out_whole_and_without_the_litter(tmp_path_factory, tree, packers):
    files = tree | {"__MACOSX/._x.py": "", ".DS_Store": ""}
    for pack in packers:
        files = {"a.zip": pack(files)}
    submission = read_submission("s", write(tmp_path_factory.getbasetemp(), files) / "a.zip")
    assert submission.files == {"a.zip/" * len(packers) + name: text.encode() for name, text in tree.items()}


@given(st.sampled_from([zipped, tarred]), st.integers(0, 10**4), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_is_opened_or_refused(tmp_path_factory, pack, position, damage):
    data = bytearray(pack({"hw5.py": "print(1)"}))
    position %= len(data)
    data[position : position + len(damage)] = damage
    submission = read_submission("s", write(tmp_path_factory.getbasetemp(), {"a.zip": bytes(data)}) / "a.zip")
    assert not (submission.refusal and submission.files)


def test_another_wanted_file_is_not_named_as_a_rival():
    submission = Submission("ada", {"plot.py": b"1", "plot_helpers.py": b"2"})
    assert list(submission.choices(["plot.py"])) == ["`plot.py` was graded as `plot.py`, and not `plot_helpers.py`."]
    assert not list(submission.choices(["plot.py", "plot_helpers.py"]))
