"""Reading MATLAB code, and the copies that Octave runs."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.execution.languages.matlab.lexer import lex
from grader.execution.languages.matlab.rewriting import for_octave
from grader.execution.languages.matlab.source import functions, unsuppressed, uses


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("x = f(1); % g(x)\n# h(x)", "f"),
        ("%{\nf\n  %{\n  g\n  %}\nh\n%}\ni\n%{ j\nk", "i k"),
        ("x = f(1, ... g(2)\n  h);", "f h"),
        ("x = 1; y = x' * f(x.') + x'' * g(x)';", "f g"),
        ("x = 1; y = [x' f(x)' 'g' x ' h '];", "f"),
        ("x = 1; y = [f(x ', g(1))];", "f g"),
        ('x = \'it\'\'s f(1)\'; y = "a\\"; z = g("say ""h"" %", i);', "g i"),
        ("hold on, format long; warning off MATLAB:f % g\ndisp 'a, h'", "hold format warning disp"),
        ("f - g\nh (i)", "f g h i"),
        ("s.crossval = 1; s.end = s.crossval(2) + s.(f);", "f"),
        ("x = 1:3; y = x(end) + x{end - 1}' + f(1.e3, 1./g, 2i);", "f g"),
        ("function [a, b] = f(c)\n[d, ~, e(g)] = h(c); for i = 1:a, global j, k = i + j + d + e; end", "g h"),
        ("function f\ncorr = 1;\nfunction g\ncorr(2); f;", "corr"),
        ("function f\nx = 1;\nfunction g\nx(1);\nend\nend\nfunction h\nx(1);\nend", "x"),
        ("zscore = zscore(1); y = zscore(1);", "zscore"),
        ("x = f(@g, @(h, i) h(i) + j, @() 'k');", "f g j"),
        ("feval('f', 1); str2func(\"@(x) g(x)\"); disp('h')", "feval f str2func g disp"),
        ("try, f; catch problem, g(problem); end", "f g"),
        ("f(1, Name=g, Other = h == i);", "f g h i"),
        ("x = 1; switch x, case 'f', g; end; if (x) y = h; else z = y; end", "g h"),
    ],
)
def test_only_functions_are_uses(code, names):
    assert [name for name, _ in uses(code)] == names.split()


def test_lines_are_counted_whatever_ends_them():
    code = "\ufefffunction [a b] = one\r\n%{\r\n%}\r\na = [1 ...\r\n f];\rend\nfunction two(x)\nfunction in\nend\nend"
    assert uses(code) == [("f", 5)]
    assert functions(code) == [("one", 1), ("two", 7)]
    assert functions("function a\nif 1, end\nfunction y = b(x)\ny = x(end);") == [("a", 1), ("b", 3)]


def test_assignments_without_a_semicolon_print():
    code = "a = 1;\nb = [1;\n2]\n[c, ~, d] = f(1), e.x(2) = 3 % ;\nfor i = 1:2\nif (i == 1) g = 1; else h = 2, end\nend"
    assert unsuppressed(code) == [("b", 2), ("c", 4), ("d", 4), ("e", 4), ("h", 6)]
    assert unsuppressed("function y = f(x)\narguments\nx = 1\nend\ny = g(A=1) ...\n;\nx == 1\nend") == []


PIECES = [
    *"'\"%#()[]{},;=@.\\-~ \n\n",
    "...",
    "%{",
    "%}",
    "x",
    "1",
    "end",
    "function",
    "if",
    "arguments",
    "switch",
    "clear",
]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES).map("{} ".format), max_size=40).map("".join))
def test_any_text_is_read_and_keeps_its_lines(code):
    assert "".join(token.text for token in lex(code)[0]) == code
    assert for_octave(code, "first").count("\n") == code.count("\n") + 1
    for name, line in uses(code) + functions(code) + unsuppressed(code):
        assert name in code.split("\n")[line - 1]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("f()'\"%{}.;\\ "), st.sampled_from("'\""))
def test_nothing_in_a_text_or_comment_is_a_use(text, quote):
    quoted = quote + text.replace(quote, quote * 2) + quote
    assert uses(f"x = [g' {quoted}]; h({quoted}) % {text}\ni") == [("g", 1), ("h", 1), ("i", 2)]


COPIES = {
    "closed": ("%{\nA title\n%}\nfunction main\n[~ i] = min([3 1]); until = i--1; disp(until)\nend", "3"),
    "unclosed": ("function main\ndisp(twice(2))\nfunction y = twice(x)\ny = 2 * x; % no newline", "4"),
    "script": ("x = 2;\ndisp(twice(x))\nfunction y = twice(x)\ny = 2 * x;\nend", "4"),
    "bare": ("for (i = 5:5) disp(i), end", "5"),
    "quoted": ('function main\ndisp("it\'s ""\\n""")\nend', 'it\'s "\\n"'),
    "defaults": (
        "function main\nshow(); show(1, Step=3)\nend\nfunction show(x, options)\narguments\n"
        "x (1,1) double {mustBeFinite} = 5\noptions.Step = 2\nend\nfprintf('%d', x, options.Step)\nend",
        "5213",
    ),
    "native": ("function main # Octave\nx = 1; x += 2; x++;\nif !(x != 4) disp(x), endif\nendfunction", "4"),
    "failing": ("function main\n%{\n%}\ntry, x = [1 ...\n2];\nerror('no'); catch e, disp(e.stack(1).line), end", "6"),
}


def test_octave_runs_the_copies(tmp_path):
    for name, (code, _) in COPIES.items():
        (tmp_path / f"{name}.m").write_text(for_octave(code, name))
    calls = "".join(f"{name}(){{1}}(); disp('|');" for name in COPIES)
    command = ["octave-cli", "--no-history", "--norc", "--eval", calls]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    printed = [part.strip() for part in done.stdout.split("|")[:-1]]
    assert printed == [wanted for _, wanted in COPIES.values()], done.stderr
