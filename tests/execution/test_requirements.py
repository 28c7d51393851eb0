"""Reading requirements files, and the cache of the environments that they ask for."""

import json
import os
import tomllib
from pathlib import Path

import numpy as np
import pytest
from classroom import ROOT, write
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from grader.execution.environments import fonts, pinning
from grader.execution.environments.requirements import Requirements, read_requirements
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

PLAIN = "# Ours\nScikit_Learn==1.1.3  # café\n\nsix==1.15.0 \\\n    --hash=sha256:00\n-r more.txt\n-c limits.txt\n"
OTHERS = {"more.txt": "--requirement=r.txt\nattrs; python_version > '3'\n", "limits.txt": "idna<3"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding, ending):
    files = {"r.txt": PLAIN, ".python-version": "# For old wheels\n3.10\n", **OTHERS}
    write(tmp_path, {name: text.replace("\n", ending).encode(encoding) for name, text in files.items()})
    read = read_requirements(tmp_path / "r.txt")
    assert (read.names, read.constraints, read.python) == ({"scikit-learn", "six", "attrs"}, ("idna<3",), "3.10")


def test_only_exact_pins_of_the_graders_own_versions_need_no_environment():
    own = f"numpy == {np.__version__}"
    assert Requirements((own,)).are_installed()
    for lines in [(), ("numpy",), ("numpy==1.0",), (own, "absent==1"), (own, "--no-index"), ("==1",)]:
        assert not Requirements(lines).are_installed()
    assert not Requirements((own,), python="3.10").are_installed()


@given(
    st.sampled_from(["-i ", "-i", "--index-url=", "--extra-index-url ", "-f "]),
    st.text("aZ9@:/%!$&?=", min_size=1),
    st.sampled_from(["", "?token=secret"]),
)
def test_an_index_line_keeps_no_credentials(option, password, query):
    wanted = Requirements((f"{option}https://me:{password}@index.example/simple{query}", "six", "--no-index"))
    assert wanted.index_lines == [f"{option.strip(' =')} https://index.example/simple", "--no-index"]


def test_the_package_depends_on_the_default_libraries_and_on_what_the_sandbox_needs():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    needed = {*DEFAULT_LIBRARIES, *(Requirement(line).name for line in pinning.SANDBOX_NEEDS)}
    assert needed <= {Requirement(line).name for line in declared}


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Ask for the environment of `r.txt`; get the number of builds so far, and its folder. uv is not run."""
    built = []

    def uv(_, command, *arguments):
        if command == "venv":
            built.append(write(arguments[-1], {"bin/python": "", "lib/python3/site-packages/a/b.py": "x = 1"}))

    monkeypatch.setattr(pinning, "_uv", uv)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def count():
        pinning.built_environment(read_requirements(Path("r.txt")))
        return len(built), built[-1]

    return count


def test_an_environment_follows_every_file_that_it_comes_from(tmp_path, builds):
    write(tmp_path, {"r.txt": PLAIN + "./tools\nown @ own.whl", "tools/t.py": "1", "own.whl": "1", **OTHERS})
    assert builds()[0] == 1
    write(tmp_path, {"tools/build/t.py": "", "tools/t.egg-info/PKG-INFO": "", "limits.txt": "idna<3  # Why"})
    assert builds()[0] == 1
    changes = {"more.txt": "attrs", "limits.txt": "idna", "tools/t.py": "2", "own.whl": "2", ".python-version": "3.10"}
    for count, (name, text) in enumerate(changes.items(), 2):
        write(tmp_path, {name: text})
        assert builds()[0] == count, name


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "lib/python3/site-packages/a/b.py").write_text("x"),
        lambda folder: (folder / "lib/python3/site-packages/a/b.py").unlink(),
        lambda folder: (folder / "bin/python").unlink(),
        lambda folder: (folder / "complete").unlink(),
    ],
)
def test_a_damaged_environment_is_built_again(tmp_path, builds, damage):
    write(tmp_path, {"r.txt": "a==1"})
    damage(builds()[1])
    assert [builds()[0], builds()[0]] == [2, 2]


def test_a_list_of_fonts_is_kept_only_while_it_is_true(tmp_path):
    def listing(*paths):
        return json.dumps({"ttflist": [{"fname": str(path)} for path in paths]})

    write(tmp_path, {"kept/fonts/serif/a.ttf": "", "grown/fonts/serif/a.ttf": ""})
    lists = {
        "fontlist-right.json": listing("fonts/own.ttf", tmp_path / "kept/fonts/serif/a.ttf"),
        "fontlist-cut.json": listing("fonts/own.ttf")[:-3],
        "fontlist-empty.json": listing(),
        "fontlist-removed.json": listing(tmp_path / "gone/a.ttf"),
        "fontlist-added.json": listing(tmp_path / "grown/fonts/serif/a.ttf"),
        "fontlist-right.json.matplotlib-lock": "",
    }
    cache = write(tmp_path / "cache", lists)
    os.utime(tmp_path / "grown/fonts", (2**32, 2**32))
    os.utime(cache / "fontlist-right.json.matplotlib-lock", (0, 0))
    assert [path.name for path in fonts.checked_folder(cache).iterdir()] == ["fontlist-right.json"]
