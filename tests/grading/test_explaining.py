"""A lost mark says where to look and, where the code shows it, why."""

import html
import re

import pytest
from classroom import course, grade, ipynb

FIND = """\
def find(words, letter):
    for word in words:
        if word.startswith(letter):
            return [word]
    return []
"""


def when_empty(statement):
    return FIND.replace("    for", f"    if not words:\n        {statement}\n    for")


FUNCTIONS = {
    "right": FIND,
    "wrong-branch": FIND.replace("return []", "return [letter]"),
    "falls-out": FIND.replace("    return []\n", ""),
    "in-place": FIND.replace("return [word]", "return [].append(word)"),
    "in-place-named": FIND.replace("return [word]", "found = [word].sort()\n            return found"),
    "returns-print": FIND.replace("return [word]", "return print([word])"),
    "hidden-crash": FIND.replace("    for", "    words[0]\n    for"),
    "hidden-wrong": when_empty("return [0]"),
    "hidden-none": when_empty("return"),
    "own-class": when_empty("raise type(letter, (KeyError,), {})(letter)"),
    "own-file": "import os\n" + when_empty("exec(compile('1/0', os.path.abspath(letter), 'exec'))"),
    "unprofiled": "import sys\n" + FIND.replace("    for", "    assert sys.getprofile() is None\n    for"),
    "empty": "",
}
HALF = """\
def main():
    n = int(input())
    print("A:", n * 2)
    print("B:", n // 2)

main()
"""
SCRIPTS = {
    "right": HALF,
    "typed": HALF.replace("n // 2", "int(n / 2)"),
    "hidden-crash": HALF.replace('    print("A', '    1 / n\n    print("A'),
    "typo": HALF.replace("n // 2", "m // 2"),
    "empty": "\n",
    "not-called": HALF.replace("\nmain()", "\nmain"),
    "guard": HALF.replace("\nmain()", "\nif __name__ == 'main':\n    main()"),
    "exits": HALF.replace('    print("B', '    raise SystemExit\n    print("B'),
    "proper-exit": HALF.replace('    print("B:", n // 2)\n', "").replace("\nmain()", "\nraise SystemExit(main())"),
    "notebook": ipynb(HALF, execution_count=None),
    "misspelt": "import pnadas\n" + HALF,
    "prompt": HALF.replace('print("B:", n // 2)', 'input(f"B: {n // 2}")'),
}


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    calls = 'Calls(Module("w.py"), "find", [(["ant", "bee"], "b"), (["ant"], "z")])'
    rubric = f'rubric = Rubric("T", Question("Q", 1, "Find", returns({calls})))'
    assignment = course(folder, rubric, {"w.py": FIND}, private='hidden_cases = {"find": [([], "zebu")]}')
    return grade(folder, {name: {"w.py": code} for name, code in FUNCTIONS.items()}, assignment=assignment)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    rubric = r"""
        runs = [Script("w.py", stdin="8\n"), Script("w.py", stdin="-57\n")]
        rubric = Rubric(
            "T",
            Question("A", 1, "Twice", printed("A", *runs)),
            Question("B", 1, "Half", printed("B", *runs)),
            Question("C", 1, "Half again", printed("B", *runs)),
        )
    """
    private = r"""
        from .public import runs
        zero = Script("w.py", stdin="0\n", hidden=True)
        checks = {"A": [printed("A", *runs, zero)], "C": [printed("B", zero)]}
    """
    assignment = course(folder, rubric, {"w.py": HALF}, private=private)
    return grade(folder, {name: {"w.py": code} for name, code in SCRIPTS.items()}, assignment=assignment)


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", markup.replace("</p>", " "))).split())


def first_fix(graded, student):
    return text_of(re.search(r'(?s)<section class="first.*?</(?:li|section)>', graded.page(student))[0])


def marked_lines(graded, student):
    return {int(number) for number in re.findall(r"▸ (\d+)", text_of(graded.page(student)))}


@pytest.mark.parametrize(
    ("student", "line", "says"),
    [
        ("wrong-branch", 5, "find(['ant'], 'z')"),
        ("falls-out", 2, "The loop ended without reaching a return"),
        ("in-place", 4, ".append() changes its object in place"),
        ("in-place-named", 5, ".sort() changes its object in place"),
        ("returns-print", 4, "print shows a value and gives None"),
        ("hidden-crash", 2, "on a hidden input your code stopped with IndexError. An index is past the end"),
        ("hidden-wrong", 3, "on a hidden input"),
        ("hidden-none", 3, "This return has no value"),
        ("own-class", 3, "stopped with KeyError"),
    ],
)
def test_a_call_that_fails_shows_its_line_and_cause(functions, student, line, says):
    assert marked_lines(functions, student) == {line}
    assert says in first_fix(functions, student)


@pytest.mark.parametrize("student", FUNCTIONS)
def test_no_page_holds_the_hidden_input(functions, student):
    assert "zebu" not in functions.page(student)


def test_the_function_does_not_run_under_a_profiler(functions):
    assert functions.statuses("unprofiled") == {"Q": "pass"}


def test_an_empty_module_is_said_to_be_empty(functions):
    assert "w.py is empty" in first_fix(functions, "empty")


@pytest.mark.parametrize(
    ("student", "lines", "says"),
    [
        ("typed", {4}, "echo -57 | python w.py"),
        ("hidden-crash", {3}, "ZeroDivisionError"),
        ("typo", {4}, "NameError"),
        ("empty", set(), "w.py is empty"),
        ("not-called", {1}, "main is defined but never called"),
        ("guard", {6}, "is never true"),
        ("exits", {4}, "ends itself at line 4"),
        ("proper-exit", set(), "B was not printed"),
        ("notebook", set(), "is a notebook, and not a Python file"),
        ("misspelt", {1}, "did you mean pandas"),
    ],
)
def test_a_script_that_fails_shows_its_cause_first(scripts, student, lines, says):
    assert marked_lines(scripts, student) == lines
    assert says in first_fix(scripts, student)


def test_a_stop_on_every_input_is_not_put_down_to_a_hidden_one(scripts):
    assert scripts.lost("typo") == {"B", "C"}
    assert "hidden input" not in scripts.page("typo")


def test_an_answer_in_a_prompt_is_named(scripts):
    assert "Write answers with `print`" in scripts.said("prompt")


def test_each_script_that_stops_is_shown_and_none_is_blamed_for_an_answer(tmp_path):
    rubric = 'rubric = Rubric("T", Question("A", 1, "Sum", printed("A", Scripts())))'
    files = {"one.py": "{}['k']", "three.py": "x = 3", "two.py": "x = 1\n1 / 0"}
    graded = grade(tmp_path, {"ada": files}, assignment=course(tmp_path, rubric, {"w.py": "print('A: 1')"}))
    assert [each["stack"] for each in graded.result("ada")["problems"]] == [
        [{"file": "one.py", "line": 1}],
        [{"file": "two.py", "line": 2}],
    ]
    assert "`one.py` and `two.py` stopped early, which may be why" in graded.said("ada")
