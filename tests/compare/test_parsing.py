"""Properties of the output parser and the number comparison."""

import sys
import time
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.checks.output.answers import read_answers
from grader.checks.output.follow_through import _follows
from grader.checks.output.formula import Formula
from grader.compare.number_differences import compare
from grader.compare.number_tokens import printing_error, to_number
from grader.compare.numbers import Tolerance
from grader.compare.printed_values import values_in
from grader.execution.raw_output import RawOutput
from grader.observation import decoded
from grader.sandbox.codec import Other

sizes = st.floats(1e-3, 1e6)
numbers = sizes | sizes.map(lambda size: -size) | st.integers(-2000, 2000).map(float)
tables = arrays(float, array_shapes(max_dims=2, max_side=5), elements=numbers)
FORMS = [
    str,
    repr,
    lambda array: str(array.tolist()),
    lambda array: str(list(array)),
    lambda array: np.array2string(array, separator=", ", suppress_small=True, max_line_width=30),
    lambda array: "\n".join(" ".join(map(repr, row)) for row in np.atleast_2d(array).tolist()),
    lambda array: str(np.vectorize(Fraction)(array).tolist()),
    lambda array: "\n".join(" ".join(str(Fraction(each)) for each in row) for row in np.atleast_2d(array).tolist()),
]
LABELS = (("Q1", False), ("Q2a", False), ("Q2b", True), ("Q10", False))
GOLDEN = "Q1:\n[[1 2]\n [3 4]]\nQ2a: <\nQ2b: Because.\nQ10: 4.5\n"


@given(tables, st.sampled_from(FORMS))
def test_an_array_is_read_back_in_every_form(array, form):
    golden = f"A:\n{array.tolist()}"
    answer = read_answers(f"A:\n{form(array)}\n", golden, (("A", False),)).answers["A"]
    assert compare(answer.value.array, array, Tolerance()) is None


@given(tables, st.data())
def test_one_changed_entry_is_found(array, data):
    index = data.draw(st.integers(0, array.size - 1))
    changed = array.copy()
    changed.flat[index] += np.abs(array).max() * 0.01 + 0.001
    assert compare(changed, array, Tolerance()).index == index


@given(sizes, st.integers(4, 12))
def test_a_correct_rounding_passes(number, digits):
    assert compare(np.array(float(f"{number:.{digits}g}")), np.array(number), Tolerance(digits=4)) is None


@given(sizes)
def test_a_coarse_rounding_fails(number):
    rounded = float(f"{number:.2g}")
    assume(abs(rounded / number - 1) > 1e-3 and number % 1)
    assert "rounded too far" in compare(np.array(rounded), np.array(number), Tolerance()).message


@given(sizes, st.floats(-3, 3), st.floats(1e-9, 1e-2))
def test_a_number_with_all_its_digits_passes_just_within_the_tolerance(number, share, relative):
    assume(abs(abs(share) - 1) > 0.01)
    seen = number * (1 + share * relative)
    assume(seen != float(f"{seen:.12g}"))
    assert (compare(np.array(seen), np.array(number), Tolerance(relative, 0)) is None) == (abs(share) < 1)


@given(tables)
def test_the_wrong_sign_never_passes(array):
    assume(array.any())
    assert compare(-array, array, Tolerance())


def test_float_noise_does_not_hide_a_rounding():
    assert compare(np.array(19035.17 - 10.5 * 2021), np.array(-2185.3333), Tolerance()) is None


@given(st.lists(sizes, min_size=1, max_size=5), st.sampled_from([".2f", ".6f", ".3e", ".8e"]))
def test_the_printing_error_covers_what_printing_dropped(held, form):
    tokens = [format(number, form) for number in held]
    assert (np.abs(np.array([*map(to_number, tokens)]) - held) <= printing_error(tokens) + 1e-9).all()


@given(tables, st.sampled_from([np.nan, np.inf]))
def test_nothing_that_is_not_a_number_passes(array, filler):
    assert compare(np.full_like(array, filler), array, Tolerance())
    assert compare(np.array([]), array, Tolerance())


def test_orientation_counts_only_when_asked():
    row = np.array([1.0, 2.0])
    assert compare(row[:, None], row, Tolerance()) is None
    assert "wrong shape" in compare(row[:, None], row, Tolerance(oriented=True)).message


@pytest.mark.parametrize("text", ["164", "-4", "−4", "4.5", "0.4", "x4", "4th", "4e2", "1.2.4", "4/5", "3/4"])
def test_only_whole_tokens_count(text):
    assert all(value.array != 4 for value in values_in(text))


@pytest.mark.parametrize(
    "label", ["Q2a:", "q2A :", "Q2(a)", "Q 2.a -", "Question 2a:", "2a:", "**Q2a:**", "Q2a =", "Q2a"]
)
def test_labels_are_found_loosely(label):
    sheet = read_answers(GOLDEN.replace("Q2a:", label), GOLDEN, LABELS)
    assert [sheet.answers[name].said for name in ("Q2a", "Q2b", "Q10")] == ["<", "Because.", "4.5"]
    assert (sheet.extra, sheet.unlabelled) == ([], [])


SPELLINGS = st.sampled_from(["{}:", "{} :", "**{}:**", "## {}:", "[{}]", "{} ="])


@given(tables, numbers, st.permutations(range(4)), st.lists(SPELLINGS, min_size=4, max_size=4), st.sampled_from(" \n"))
def test_each_answer_stays_with_its_label_in_any_order_and_spelling(array, number, order, spellings, gap):
    answers = [str(array.tolist()), ">", "It is so.", repr(number)]
    golden = "".join(f"{label}: {answer}\n" for (label, _), answer in zip(LABELS, answers, strict=True))
    gaps = [" " if "=" in spelling else gap for spelling in spellings]
    text = "".join(f"{spellings[n].format(LABELS[n][0])}{gaps[n]}{answers[n]}\n" for n in order)
    sheet = read_answers(text, golden, LABELS)
    assert [sheet.answers[label].said for label, _ in LABELS] == answers
    assert sheet.order == [LABELS[n][0] for n in order]


PIECES = [
    "Q1",
    "Q2a:",
    "Q2b:",
    "Q10:",
    "[",
    "]",
    "(",
    "array(",
    "\n",
    " ",
    "1",
    "-2.5e3",
    "nan",
    "...",
    "<",
    ",",
    "x",
    "e9999",
    "/",
    "Fraction(1, 3)",
    "np.float64(2)",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_is_read(text):
    for answer in read_answers(text, GOLDEN, LABELS).answers.values():
        assert text[answer.offset :].startswith(answer.text)
        assert answer.value is None or len(answer.value.entries) == answer.value.array.size


@pytest.mark.parametrize(
    "piece", ["[", "1 ", "1\n", "Q1: 1\n", "Q1: ", "[1]", "9", ":", " ", "Q2b: x\nQ1: [1]\n", "1 x "]
)
def test_a_flood_is_read_without_blowing_up(piece):
    """A guard against quadratic work, which would take minutes; not a measure of speed."""
    started = time.process_time()
    assert "Q10" in read_answers("Q10: " + piece * (2**20 // len(piece)), GOLDEN, LABELS).answers
    assert time.process_time() - started < 20


def test_follow_through_does_not_probe_a_result_of_another_size():
    """Each probe computes the result again, and a wide matrix makes it huge."""
    calls, labels = [], (("A", False), ("B", False))
    formula = Formula.of(lambda A: calls.append(1) or A.T @ A)
    wide = (np.arange(200).reshape(2, 100) / 7).tolist()
    answers = read_answers(*[f"A: {wide}\nB: [[1, 2], [3, 4]]"] * 2, labels).answers
    assert _follows(answers["B"], [answers["A"]], formula, Tolerance(), coarsely=True) is False
    assert len(calls) == 1


@given(st.binary(max_size=60))
def test_a_damaged_record_keeps_its_sound_lines(damage):
    record = damage + b'\n{"event": "Call", "name": "f"}\n{"event": "Call", "name": 3}\n'
    assert [call.name for call in RawOutput(record).observation().calls] == ["f"]


@pytest.mark.parametrize("kind", ["set", "frozenset", "dict"])
def test_keys_that_share_a_hash_are_not_gathered(kind):
    """Gathering them takes quadratic time."""

    def keys(step):
        return [[{"int": hex(n * step)}, 0] if kind == "dict" else {"int": hex(n * step)} for n in range(2000)]

    assert isinstance(decoded({kind: keys(sys.hash_info.modulus)}), Other)
    assert len(decoded({kind: keys(2**64)})) == 2000


@pytest.mark.parametrize(
    "text", ["[1.5+0.j 2. -0.j]", "[(1.5+0j), (2+0j)]", "array([1.5+0.j, 2. +0.j])", "1.5+0j 2+0j"]
)
def test_complex_numbers_without_an_imaginary_part_are_read_as_real(text):
    answer = read_answers(f"A: {text}\n", "A: [1.5 2.]\n", (("A", False),)).answers["A"]
    assert (answer.value.array.tolist(), answer.value.array.dtype) == ([1.5, 2.0], float)


def test_a_table_with_named_rows_is_one_answer():
    table = "north    1.5\nsouth    2.5"
    golden = f"A:\n{table}\ndtype: float64\nSome  remark\nB: yes\nmore  words\n"
    answers = read_answers(golden, golden, (("A", False), ("B", False))).answers
    assert (answers["A"].said, answers["B"].said) == (table, "yes")
