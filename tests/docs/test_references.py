"""The manual's links lead somewhere, and it has all the names and options that the code has, and no others."""

import ast
import inspect
import re

import pytest
import typer
from classroom import ROOT
from pages import PAGES, parts

import grader
from grader.cli import app

MANUAL = "\n".join(PAGES.values())


def prose_of(text):
    return "".join(prose for prose, _, _ in parts(text))


def anchors_in(path):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(path.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def section(page, heading):
    return PAGES[page].split(f"\n## {heading}\n")[1].split("\n## ")[0]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', prose_of(page.read_text("utf-8"))):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [name for name in PAGES if f"(docs/{name})" not in readme] == []


def test_every_name_for_rubrics_is_in_the_manual():
    assert [name for name in grader.__all__ if not re.search(rf"[`@[=]{name}\b", MANUAL)] == []


def test_every_command_and_option_is_in_the_manual():
    wanted = []
    for name, command in typer.main.get_command(app).commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        wanted += [f"grader {name}", *options]
    assert [text for text in wanted if not re.search(rf"{text}(?![\w-])", MANUAL)] == []


@pytest.mark.parametrize("name", ["Observation", "Evidence", "Finding"])
def test_the_classes_of_a_check_are_given_in_full(name):
    described = getattr(grader, name)
    members = {*inspect.get_annotations(described), *vars(described)}
    text = section("custom-checks.md", name)
    public = sorted(member for member in members if not member.startswith("_"))
    assert [member for member in public if not re.search(rf"`{member}[`(]", text)] == []
    listed = re.findall(r"(?m)^- `(\w+)", text)
    assert listed
    assert [member for member in listed if member not in members] == []


def calls_in(page):
    """Yield the name and the keywords of each call in a page's Python, and of each that its prose spells out."""
    for prose, language, text in parts(page):
        for name, arguments in re.findall(r"`@?(\w+)\(([^`(]*)\)`", prose):
            yield name, set(re.findall(r"(\w+)=(?!=)", arguments))
        if language == "python":
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                    yield node.func.id, {keyword.arg for keyword in node.keywords}


@pytest.mark.parametrize("page", PAGES)
def test_only_real_options_are_shown(page):
    for name, options in calls_in(PAGES[page]):
        if name in grader.__all__ and name != "Code":  # Its keywords are the rubric's own variables.
            assert options <= inspect.signature(getattr(grader, name)).parameters.keys(), name
