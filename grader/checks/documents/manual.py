"""Lift prose out for a marker."""

import re

from grader.checks.check import Check, Evidence
from grader.checks.crashes import unreached
from grader.checks.notebooks.sections import no_heading
from grader.execution import Module, Notebook, Report, Run
from grader.finding import Cause, Finding, quoted
from grader.source.files import cells_of
from grader.source.outline import outline

from .reports import report

_PLACEHOLDER = re.compile(
    r"(?:to ?do|tbd|fixme|n a|na|none|x+|placeholder"
    r"|(?:to ?do )?(?:(?:my|your|short|the) )*(?:answer|explanation)(?: goes)?(?: here)?"
    r"|(?:to ?do )?(?:write|put|type|insert|enter) (?:your|the) (?:\w+ ){0,3}?"
    r"(?:answer|explanation|code)(?: \w+){0,8})?"
)
_REMARK = re.compile(r"#\s*(?:[^\s#]+\s+){3}\S|(?:\b[^\W\d_]+[,.]? ){6}")
_NO_REMARK = re.compile(r'\s*(?:# TODO|""".*"""$)')
_LONGEST = 20_000
_TEXT = (".md", ".txt")
_DOCUMENTS = (*_TEXT, ".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".tex")


def manual(label: str, run: Run | str, code: bool = False, required: bool = True) -> Check:
    """What a script prints after `label`, or a notebook's section of that id says, waits for a person.

    Nothing, or a placeholder, fails by itself. With `code`, a section's code is an answer too. For a `Module` or
    a `Report`, the person reads the file itself; if it is not `required`, its absence is theirs to judge too.
    In place of a run, the name of a file stands for what the student wrote in it.
    """
    if isinstance(run, str):
        return Check(lambda evidence: _document(evidence, run), files=(run,), manual=True)
    if isinstance(run, Run) and run.hidden:
        raise ValueError("prose must come from a public run, since the student's page shows it")
    if isinstance(run, Notebook):
        if label not in run.sections:
            raise ValueError(f"the notebook has no section {label!r}")
        return Check(lambda evidence: _section(evidence, run, label, code), (run,), manual=True)
    if isinstance(run, Report):
        return report(run, required=required)
    if isinstance(run, Module):
        return Check(lambda evidence: _code(evidence, run), files=(run.entry,), manual=True)
    return Check(lambda evidence: _judge(evidence, run, label), (run,), label=label, manual=True)


def _code(evidence: Evidence, run: Module) -> Finding:
    paths = evidence.submission.candidates(run.entry) or [evidence.submission.locate(run.entry)]
    return Finding(None, "A person will mark your code.", files=tuple(paths))


def _document(evidence: Evidence, name: str) -> Finding:
    work, waits = evidence.submission, "A person will mark what you wrote."
    paths = work.candidates(name)
    if len(paths) > 1 or (paths and not paths[0].lower().endswith(_TEXT)):
        return Finding(None, waits, files=tuple(paths))
    text = work.files[paths[0]].decode("utf-8-sig", errors="replace").strip() if paths else ""
    if len(text) > _LONGEST or "\ufffd" in text:
        return Finding(None, waits, files=tuple(paths))
    if not all(map(is_placeholder, text.splitlines())):
        return Finding(None, waits, prose=text)
    documents = (path for path in sorted(work.files) if path.lower().endswith(_DOCUMENTS) and path not in paths)
    if others := [path for path in documents if path.rpartition("/")[2] not in {*work.given, "requirements.txt"}]:
        message = f"There is no answer in `{name}`, but {quoted(others[0])} may hold one. A person will look."
        return Finding(None, message, files=tuple(others))
    found = f"only the placeholder {quoted(text)}" if text else "no answer"
    return Finding(0, f"`{work.locate(name)}` has {found}.", "Write your answer in that file.", cause=Cause.NO_PROSE)


def _section(evidence: Evidence, run: Notebook, id: str, with_code: bool) -> Finding:
    cells = cells_of(evidence.submission, run.entry)
    parts = outline(cells, run)
    if id not in parts.prose:
        return no_heading(id)
    prose = "\n".join(line for line in parts.prose[id].split("\n") if not line or not is_placeholder(line)).strip()
    own = [cell for cell in cells if id in parts.sections_of.get(cell.number, ()) and cell.number not in parts.beyond]
    code = [line for cell in own for line in cell.source.split("\n")]
    # Some write their answer in a comment, or print it.
    written = [line for line in code if not (is_placeholder(line) or _NO_REMARK.match(line))]
    remarks = [line for line in written if with_code or _REMARK.search(line[:300])]
    if text := "\n\n".join(filter(None, [prose, "\n".join(remarks) if with_code or not prose else ""])):
        return Finding(None, "A person will mark what you wrote.", prose=text[:_LONGEST])
    found = "only the placeholder" if parts.prose[id] else "no written answer"
    return Finding(
        0, f"{id} has {found}.", "Write your answer in a Markdown cell under its heading.", cause=Cause.NO_PROSE
    )


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(" ".join(re.findall(r"[^\W_]+", text.lower()))))


def _judge(evidence: Evidence, run: Run, label: str) -> Finding:
    sheet, _ = evidence.sheets(run)
    answer, seen = sheet.answers.get(label), evidence.seen(run)
    advice = f"Print `{label}:` and then your answer, in your own words."
    if answer is None:
        return unreached(f"{label} was not printed.", seen, run, advice, "")
    if is_placeholder(answer.said):
        found = f"only the placeholder {quoted(answer.said)}" if answer.said else "no answer"
        stack = seen.printer_of(sheet.line_of(answer.offset))
        return Finding(0, f"{label} has {found}.", advice, cause=Cause.NO_PROSE, stack=stack)
    return Finding(None, "A person will mark what you wrote.", prose=answer.said[:_LONGEST])
