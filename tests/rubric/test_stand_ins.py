"""The cache of stand-ins."""

import pytest
from classroom import course, write

from grader.rubric import load_assignment

PUBLIC = """
from .making import maker
data = [Dataset("d.txt", maker("{}"))]
rubric = Rubric("Data", Question("A", {}, "Read", printed("A", Script("main.py"))), data=data)
"""
MAKING = """
import functools, os, pathlib
from .settings import SEED, twice
HERE = pathlib.Path(__file__).parent
EARLY = (HERE / "early.txt").read_text()

@functools.cache
def rest():
    from . import late
    return f"{SEED} {twice('t')} {EARLY} {late.WORD} {(HERE / 'data' / 'read.txt').read_text()}"

def maker(word):
    return lambda: f"{word} {rest()} {os.urandom(8).hex()}".encode()
"""
SETTINGS = "SEED = 1\ndef twice(text): return text * 2"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    made = course(tmp_path, PUBLIC.format("a", 1), {"main.py": "print('A: 1')"})
    files = {"making.py": MAKING, "settings.py": SETTINGS, "late.py": "WORD = 'l'"}
    return write(made, {**files, "early.txt": "e", "data/read.txt": "r"})


def stand_in(folder):
    """Its last word is new each time that it is made."""
    return load_assignment(str(folder)).inputs["d.txt"].decode()


def test_a_change_of_points_keeps_the_same_bytes(folder):
    first = stand_in(folder)
    write(folder, {"public.py": "from grader import *\n" + PUBLIC.format("a", 5)})
    assert stand_in(folder) == first


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("public.py", "from grader import *\n" + PUBLIC.format("b", 1), "b 1 tt e l r"),
        ("settings.py", SETTINGS.replace("1", "7"), "a 7 tt e l r"),
        ("settings.py", SETTINGS.replace("2", "3"), "a 1 ttt e l r"),
        ("early.txt", "E", "a 1 tt E l r"),
        ("late.py", "WORD = 'L'", "a 1 tt e L r"),
        ("data/read.txt", "R", "a 1 tt e l R"),
    ],
)
def test_it_follows_all_that_its_generator_uses(folder, name, text, wanted):
    assert stand_in(folder).startswith("a 1 tt e l r ")
    write(folder, {name: text})
    assert stand_in(folder).startswith(wanted)


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: data.replace(b"a 1 tt", b"a 2 tt")])
def test_a_damaged_one_is_made_again(folder, tmp_path, damage):
    stand_in(folder)
    [cached] = tmp_path.glob("cache/*/stand-ins/*")
    cached.write_bytes(damage(cached.read_bytes()))
    assert stand_in(folder).startswith("a 1 tt e l r ")
