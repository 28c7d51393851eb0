"""`grader new`: write a small working assignment from a scaffold."""

import os
import re
from pathlib import Path

import jinja2

from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.rubric import load_assignment
from grader.rubric.assignment import files_in

from .golden import write_fixtures

_SCAFFOLDS = Path(__file__).parent.parent / "scaffolds"
_PARTS = ("reference", "fixtures", "student_template")
# `student_template/kit` overrides the kits' templates, and Windows keeps the rest for devices.
_RESERVED = re.compile(r"kit|con|prn|aux|nul|com\d|lpt\d", re.I)

_NEXT = """\
  reference/{name}/         the solution, the rubric (public.py, private.py) and known mistakes
  student_template/{name}/  the starter and the task
  fixtures/{name}/          generated cases, goldens and a sample class

Try it, and then make it yours:
  grader verify {name}
  grader grade {name} fixtures/{name}/class
  grader release {name}"""


def new(name: str, kind: str) -> int:
    refuse_name(name)
    if not (templates := files_in(_SCAFFOLDS / kind)):
        raise Refusal("This copy of the grader only checks work. Install the whole of it to write assignments.")
    for source, template in templates.items():
        part, _, rest = source.removesuffix(".jinja").partition("/")
        path = Path(part, name, rest)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(jinja2.Template(template.decode(), keep_trailing_newline=True).render(name=name).encode())
    write_fixtures(load_assignment(name, with_generated=False))
    say(f"{name} is ready.", "bold")
    for line in _NEXT.format(name=name).splitlines():
        say(line)
    return 0


def refuse_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise Refusal(f"{name!r} is no name for an assignment. Use up to 60 letters, digits, - and _, as in hw1.")
    if _RESERVED.fullmatch(name):
        raise Refusal(f"The name {name} is reserved. Choose another.")
    for part in map(Path, _PARTS):
        # Names that differ only in case are one folder on macOS and Windows.
        taken = [path for path in part.glob("*") if path.name.lower() == name.lower()]
        if taken or (os.path.lexists(part) and not part.is_dir()):
            raise Refusal(f"{taken[0] if taken else part} already exists, so nothing was written.")
