"""Properties of reducing code to what is compared."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.execution.languages import LANGUAGES, PYTHON

PIECES = [
    *"()[]{}'\"#%\\;,:=.@ \t\n",
    "'''",
    '"""',
    "def ",
    "import ",
    "from ",
    " as ",
    "x",
    "f'",
    "1e",
    "for x in y:",
    "é",
]


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text().map(lambda text: text.replace("\r", "")))
def test_any_text_has_a_skeleton_within_its_lines(language, code):
    skeleton = language.skeleton(code)
    lines = range(1, code.count("\n") + 2)
    assert all(each.line in lines and each.last_line in lines for each in skeleton.statements)
    assert all(line in lines for line, _ in (*skeleton.texts, *skeleton.chains))


def test_layout_names_and_aliases_leave_the_statements_alone():
    one = "import numpy as np\ndef area(r):\n    '''Doc.'''\n    s = np.pi * r ** 2; return f'{s:.1f}'\n"
    other = 'import numpy\n\ndef f(\n  size,\n):\n\tout = numpy.pi*\\\n size**2  # Area\n\treturn f"{out:.1f}"\n'
    first, second = ([each.words for each in PYTHON.skeleton(code).statements] for code in (one, other))
    assert first == second
    assert first[1] == ["_", "=", "numpy", ".", "pi", "*", "_", "**", "2"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("print(load().T @ load())", "a = load()\nb = np.transpose(a)\nprint(np.dot(b, a))"),
        ("print([abs(x) for x in load()])", "out = []\nfor each in load():\n    out.append(abs(each))\nprint(out)"),
        ("print(len(load()) > 3)", "def is_long(xs):\n    return 3 < len(xs)\nprint(is_long(load()))"),
        ("n = load()\nn += 1\nprint(n)", "unused = sorted([4, 2])\nprint(1 + load())"),
    ],
)
def test_other_spellings_have_the_same_flow(one, other):
    first, second = ({chain for _, chain in PYTHON.skeleton(code).chains} for code in (one, other))
    assert first == second
    assert len(first) >= 4
