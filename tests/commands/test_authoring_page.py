"""The pages on writing an assignment: their files and commands, in their order and as written."""

import inspect
import re

from classroom import ROOT, Graded, follow, grader

import grader as vocabulary

PAGE = (ROOT / "docs/writing-an-assignment.md").read_text("utf-8")
CUSTOM_CHECKS = (ROOT / "docs/custom-checks.md").read_text("utf-8")
ALL_PAGES = "\n".join(path.read_text("utf-8") for path in sorted(ROOT.glob("docs/*.md")))


def test_the_page_leads_to_a_graded_class_and_a_kit(tmp_path):
    graded = Graded(tmp_path / "graded/hw1", follow(PAGE, tmp_path))
    assert "Ada has {score:g} of {max_score:g}".format(**graded.result("ada")) in PAGE
    assert f"> {graded.said('ada')}\n" in PAGE
    assert grader("check", cwd=tmp_path / "kits/hw1").returncode == 1


def test_the_example_of_custom_checks_grades_as_it_says(tmp_path):
    graded = Graded(tmp_path / "graded/errors", follow(CUSTOM_CHECKS, tmp_path))
    assert "Ada has {score:g} of {max_score:g}".format(**graded.result("ada")) in CUSTOM_CHECKS
    assert f"> {graded.said('ada')}\n" in CUSTOM_CHECKS


def test_they_name_the_whole_vocabulary_and_only_real_options():
    assert [name for name in vocabulary.__all__ if not re.search(rf"[`@[=]{name}\b", ALL_PAGES)] == []
    for name, arguments in re.findall(r"`@?(\w+)\(([^`]*)\)`", PAGE + CUSTOM_CHECKS):
        if name in vocabulary.__all__ and "(" not in arguments:
            options = set(re.findall(r"(\w+)=", arguments))
            assert options <= inspect.signature(getattr(vocabulary, name)).parameters.keys(), name
