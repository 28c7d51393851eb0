"""docs/writing-an-assignment.md: its files and commands, in its order and as written."""

import inspect
import re
import shlex

from classroom import ROOT, Graded, grader, write

import grader as vocabulary

PAGE = (ROOT / "docs/writing-an-assignment.md").read_text("utf-8")


def test_the_page_leads_to_a_graded_class_and_a_kit(tmp_path):
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", PAGE):
        if language == "python":
            write(tmp_path, {re.match(r"# (\S+\.py)\n", text)[1]: text})
            continue
        for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
            done = grader(*arguments, cwd=tmp_path)
            assert (language, program, done.returncode) == ("sh", "grader", 0), done.stdout + done.stderr
    graded = Graded(tmp_path / "graded/hw1", done)
    assert "Ada has {score:g} of {max_score:g}".format(**graded.result("ada")) in PAGE
    assert f"> {graded.said('ada')}\n" in PAGE
    assert grader("check", cwd=tmp_path / "kits/hw1").returncode == 1


def test_it_names_the_whole_vocabulary_and_only_real_options():
    assert [name for name in vocabulary.__all__ if not re.search(rf"[`@[]{name}\b", PAGE)] == []
    for name, arguments in re.findall(r"`(\w+)\(([^`]*)\)`", PAGE):
        if name in vocabulary.__all__ and "(" not in arguments:
            options = set(re.findall(r"(\w+)=", arguments))
            assert options <= inspect.signature(getattr(vocabulary, name)).parameters.keys(), name
