"""Read the manual, and follow a page as its reader would.

- A block of code whose first line is a comment with a path is that file. In a notebook, `# %%` starts each cell.
- A `csv` block is the file that was named last before it.
- An `sh` block is run, and must succeed, unless `<!-- not run: why -->` stands before it.
- A `text` block shows lines that the last commands printed.
- A quotation is a part of the latest feedback, and "Ada has 4 of 10" is her latest score.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from classroom import ROOT, ipynb, write

PAGES = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("docs/*.md"))}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
# -P: the installed package is tested, and not the folder that happens to be current.
PRELUDE = f'grader() {{ "{sys.executable}" -P -m grader "$@"; }}\n'


def parts(page):
    """Yield each stretch of prose, with the language and the text of the block that follows it."""
    pieces = [*BLOCK.split(page), "", ""]
    yield from zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)


def follow(page, folder):
    """Write the page's files, run its commands, and check what it says of them. Return how many blocks were run."""
    printed, count = "", 0
    with contextlib.ExitStack() as servers:
        for prose, language, text in parts(page):
            check_claims(prose, folder)
            if named := re.match(r"[#%] (\S.*\.(py|m|ipynb))\n", text):
                write(folder, {named[1]: as_notebook(text) if named[2] == "ipynb" else text})
            elif language == "csv":
                write(folder, {re.findall(r"`([^`]+\.csv)`", prose)[-1]: text})
            elif language == "sh" and "<!-- not run: " not in prose:
                printed = run(text, folder, servers)
                count += 1
            elif language == "text":
                for line in text.splitlines():
                    assert on_one_line(line) in on_one_line(printed)
    return count


def run(commands, folder, servers):
    """Run commands in a shell, and return what they printed. What they leave running ends with `servers`."""
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    log = folder.parent / f"{folder.name}.log"
    with log.open("a+", encoding="utf-8") as output:
        start = output.tell()
        shell = subprocess.Popen(
            ["bash", "-ec", PRELUDE + commands],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        servers.callback(end_group, shell.pid)
        shell.wait()
        output.seek(start)
        printed = output.read()
    assert shell.returncode == 0, commands + printed
    return printed


def end_group(leader):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def check_claims(prose, folder):
    for name, score, out_of in re.findall(r"\b([A-Z][a-z]+) has ([\d.]+) of (\d+)", on_one_line(prose)):
        result = latest_results(folder)[name.lower()]
        assert (result["score"], result["max_score"]) == (float(score), float(out_of)), result
    for quotation in re.findall(r"(?m)(?:^> .*\n)+", prose):
        questions = [question for result in latest_results(folder).values() for question in result["questions"]]
        said = " ".join(message for question in questions for message in question["messages"])
        assert on_one_line(re.sub(r"(?m)^> ", "", quotation)) in on_one_line(said)


def latest_results(folder):
    """Return the results of the class that was graded or marked last, by student."""
    latest = max(folder.glob("graded/*/results/*.json"), key=lambda path: path.stat().st_mtime_ns)
    return {path.stem: json.loads(path.read_text("utf-8")) for path in latest.parent.glob("*.json")}


def as_notebook(text):
    cells = []
    for is_text, source in re.findall(r"(?ms)^# %%( \[markdown\])?\n(.*?)(?=^# %%|\Z)", text):
        cells.append("md " + re.sub(r"(?m)^# ", "", source) if is_text else source.strip())
    return ipynb(*cells)


def on_one_line(text):
    return " ".join(text.split())
