"""A module within a package, however it imports and however much of the package is handed in."""

import pytest
from classroom import course, grade, write

UNITS = "import math\ndef to_radians(degrees): return math.radians(degrees)\n"
ARC = (
    "from ..units import to_radians\nfrom . import RADIUS\n\ndef length(degrees): return RADIUS * to_radians(degrees)\n"
)
WHOLE = {
    "geo/__init__.py": "",
    "geo/units.py": UNITS,
    "geo/plane/__init__.py": "RADIUS = 2",
    "geo/plane/arc.py": ARC,
    "geo/sphere/arc.py": "def length(degrees): return 0",
}
RUBRIC = """
arc = Module("geo/plane/arc.py")
rubric = Rubric(
    "Arcs",
    Question("Q1", 1, "Plane", returns(Calls(arc, "length", [90]))),
    Rule("banned", 1, "No numpy", banned("numpy", arc)),
)
"""
BY_NUMPY = "import numpy\ndef to_radians(degrees): return numpy.radians(degrees)\n"
STUDENTS = {
    "whole": (WHOLE, set()),
    "absolute": (
        WHOLE | {"geo/plane/arc.py": ARC.replace("..units", "geo.units").replace(" . ", " geo.plane ")},
        set(),
    ),
    "in-a-folder": ({f"hw2-main/{name}": text for name, text in WHOLE.items()}, set()),
    "inside-of-the-package": ({name.removeprefix("geo/"): text for name, text in WHOLE.items()}, set()),
    "module-alone": ({"arc (1).py": ARC}, set()),
    "broke-the-helper": (WHOLE | {"geo/units.py": "def to_radians(degrees): return degrees"}, set()),
    "exported": (WHOLE | {"geo/__init__.py": "from .plane.arc import length\nfrom .unwritten import x"}, set()),
    "fails-on-import": (
        WHOLE | {"geo/__init__.py": "from .plane import arc", "geo/plane/arc.py": ARC + "1 / 0"},
        set(),
    ),
    "leans-on-the-helper": (
        WHOLE
        | {"geo/units.py": UNITS.replace("return", "return 2 *"), "geo/plane/arc.py": ARC.replace("RADIUS * ", "")},
        {"Q1"},
    ),
    "banned-in-own-helper": (
        WHOLE | {"geo/mine.py": BY_NUMPY, "geo/plane/arc.py": ARC.replace("..units", "..mine")},
        {"banned"},
    ),
    "crashes": ({"arc.py": ARC.replace("RADIUS *", "RADIUS / 0 *")}, {"Q1"}),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("geo")
    write(folder / "fixtures/demo/inputs", {name: WHOLE[name] for name in ("geo/units.py", "geo/plane/__init__.py")})
    students = {name: files for name, (files, _) in STUDENTS.items()}
    return grade(folder, students, assignment=course(folder, RUBRIC, WHOLE))


@pytest.mark.parametrize("student", STUDENTS)
def test_a_module_of_a_package_is_graded(graded, student):
    assert graded.done.returncode == 0, graded.done.stdout + graded.done.stderr
    assert graded.having(student, "fail", "partial", "review") == STUDENTS[student][1], graded.said(student)


def test_the_page_shows_the_line_of_a_module_that_was_handed_in_alone(graded):
    assert "RADIUS / 0" in "".join(part.partition(">")[2] for part in graded.page("crashes").split("<"))


def test_a_src_layout_with_two_modules(tmp_path):
    files = {
        "src/shop/prices.py": "VAT = 0.2",
        "src/shop/till.py": "from shop.prices import VAT\ndef gross(x): return x * (1 + VAT)",
    }
    rubric = """
    rubric = Rubric(
        "Shop",
        Question("Q1", 1, "VAT", variable(Module("src/shop/prices.py"), "VAT")),
        Question("Q2", 1, "Gross", returns(Calls(Module("src/shop/till.py"), "gross", [10]))),
    )"""
    students = {"right": files, "wrong": files | {"src/shop/prices.py": "VAT = 0.25"}}
    graded = grade(tmp_path, students, assignment=course(tmp_path, rubric, files))
    assert (graded.having("right", "pass"), graded.lost("wrong")) == ({"Q1", "Q2"}, {"Q1", "Q2"})
