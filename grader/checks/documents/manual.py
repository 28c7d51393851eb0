"""Lift a written answer out for a marker. Nothing, a placeholder, or the starter's own text fails by itself."""

import ast
import re
from collections.abc import Iterable

from grader.checks.check import Check, Evidence
from grader.checks.crashes import unreached
from grader.checks.notebooks.sections import no_heading
from grader.execution import Module, Notebook, Report, Run
from grader.finding import Cause, Finding, quoted
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.source.files import cells_of, sources
from grader.source.outline import outline

from .reports import report
from .unprinted import unprinted

_PLACEHOLDER = re.compile(
    r"(?:to ?do|tbd|fixme|n a|na|none|x+|placeholder"
    r"|(?:to ?do )?(?:(?:my|your|short|the) )*(?:answer|explanation)(?: goes)?(?: here)?"
    r"|(?:to ?do )?(?:write|put|type|insert|enter) (?:your|the) (?:\w+ ){0,3}?"
    r"(?:answer|explanation|code)(?: \w+){0,8})?"
)
# A comment of four words, or six words in a row anywhere.
_REMARK = re.compile(r"#\s*(?:[^\s#]+\s+){3}\S|(?:\b[^\W\d_]+[,.]? ){6}")
_NO_REMARK = re.compile(r'\s*(?:# TODO|""".*"""$)')
# A starter may hold the words among which a program chooses, such as "yes" and "no".
_FEWEST_WORDS_OF_A_PROMPT = 3
_LONGEST = 20_000
_TEXT = (".md", ".txt")
_DOCUMENTS = (*_TEXT, ".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".tex")
_WAITS = "A person will mark what you wrote."
_ONLY_STARTER = "only the text that was handed out"


def manual(label: str, run: Run | str, code: bool = False, required: bool = True) -> Check:
    """Leave to a person what a script prints after `label`, or what a notebook's section of that id says.

    With `code`, a section's code is an answer too. For a `Module` or a `Report`, the person reads the file itself; if
    a report is not `required`, its absence is theirs to judge too. In place of a run, the name of a file stands for
    what the student wrote in it.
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
    return Check(lambda evidence: _printed(evidence, run, label), (run,), label=label, manual=True)


def is_placeholder(text: str) -> bool:
    """Tell whether a line is blank, or says no more than "TODO" or "your answer here"."""
    return bool(_PLACEHOLDER.fullmatch(" ".join(re.findall(r"[^\W_]+", text.lower()))))


def _substance(text: str) -> str:
    """Return a text without placeholders and spacing. Any other change, such as a ticked box, may be an answer."""
    return "".join("".join(line.split()) for line in text.splitlines() if not is_placeholder(line))


def _text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").strip()


def _is_untouched(evidence: Evidence, path: str) -> bool:
    """Tell whether a file is one of the starter's, but for its spacing and line ends."""
    own = evidence.submission.files[path].removeprefix(b"\xef\xbb\xbf").split()
    return any(own == data.removeprefix(b"\xef\xbb\xbf").split() for data in evidence.starter.files.values())


def _code(evidence: Evidence, run: Module) -> Finding:
    paths = evidence.submission.candidates(run.entry) or [evidence.submission.locate(run.entry)]
    if all(_is_untouched(evidence, path) for path in paths):
        return Finding(
            0, f"`{paths[0]}` is as it was handed out.", advice="Write your code in it.", cause=Cause.NO_CODE
        )
    return Finding(None, "A person will mark your code.", files=tuple(paths))


def _document(evidence: Evidence, name: str) -> Finding:
    work, starter = evidence.submission, evidence.starter
    paths = work.candidates(name)
    written = [path for path in paths if not _is_untouched(evidence, path)]
    if len(written) > 1 or (written and not written[0].lower().endswith(_TEXT)):
        return Finding(None, _WAITS, files=tuple(written))
    text = _text_of(work.files[written[0]]) if written else ""
    if len(text) > _LONGEST or "\ufffd" in text:
        return Finding(None, _WAITS, files=tuple(written))
    prompts = {_substance(_text_of(starter.files[path])) for path in starter.candidates(name)}
    if _substance(text) and _substance(text) not in prompts:
        return Finding(None, _WAITS, prose=text)
    if others := _other_documents(evidence, paths):
        message = f"There is no answer in `{name}`, but {quoted(others[0])} may hold one. A person will look."
        return Finding(None, message, files=tuple(others))
    path = paths[0] if paths else work.locate(name)
    text = _text_of(work.files[path])
    if _substance(text):
        found = _ONLY_STARTER
    else:
        found = f"only the placeholder {quoted(text)}" if text else "no answer"
    return Finding(0, f"`{path}` has {found}.", advice="Write your answer in that file.", cause=Cause.NO_PROSE)


def _other_documents(evidence: Evidence, paths: list[str]) -> list[str]:
    """Return the student's own documents besides these."""
    work = evidence.submission
    return [
        path
        for path in sorted(work.files)
        if path.lower().endswith(_DOCUMENTS) and path not in paths
        if path.rpartition("/")[2] not in {*work.given, "requirements.txt"} and not _is_untouched(evidence, path)
    ]


def _section(evidence: Evidence, run: Notebook, id: str, with_code: bool) -> Finding:
    section = _read_section(evidence.submission, run, id)
    if section is None:
        return no_heading(id)
    text, code = section
    try:
        prompt, given_code = _read_section(evidence.starter, run, id) or ("", [])
    except (FileMissing, FileAmbiguous):
        prompt, given_code = "", []
    prose = ""
    if _substance(text) != _substance(prompt):
        prose = "\n".join(line for line in text.split("\n") if not line or not is_placeholder(line)).strip()
    # Some write their answer in a comment, or print it.
    remarks = _remarks(code, with_code) if with_code or not prose else []
    if set(map(_substance, remarks)) <= set(map(_substance, given_code)):
        remarks = []
    if prose or remarks:
        return Finding(None, _WAITS, prose="\n\n".join(filter(None, [prose, "\n".join(remarks)]))[:_LONGEST])
    if _substance(text):
        found = _ONLY_STARTER
    else:
        found = "only the placeholder" if text else "no written answer"
    advice = "Write your answer in a Markdown cell under its heading."
    return Finding(0, f"{id} has {found}.", advice=advice, cause=Cause.NO_PROSE)


def _read_section(work: Submission, run: Notebook, id: str) -> tuple[str, list[str]] | None:
    """Return a section's text and its lines of code, or None if it has no heading."""
    cells = cells_of(work, run.entry)
    parts = outline(cells, run)
    if id not in parts.prose:
        return None
    own = [cell for cell in cells if id in parts.sections_of.get(cell.number, ()) and cell.number not in parts.beyond]
    return parts.prose[id], [line for cell in own for line in cell.source.split("\n")]


def _remarks(code: Iterable[str], all_code: bool) -> list[str]:
    written = [line for line in code if not (is_placeholder(line) or _NO_REMARK.match(line))]
    return [line for line in written if all_code or _REMARK.search(line[:300])]


def _printed(evidence: Evidence, run: Run, label: str) -> Finding:
    sheet, _ = evidence.sheets(run)
    answer, seen = sheet.answers.get(label), evidence.seen(run)
    advice = f"Print `{label}:` and then your answer, in your own words."
    if answer is None:
        finding = unreached(f"{label} was not printed.", seen, run, advice, "")
        return _from_source(evidence, run, label, finding) if finding.stopped else finding
    if is_placeholder(answer.said):
        found = f"only the placeholder {quoted(answer.said)}" if answer.said else "no answer"
    elif _is_starters_text(answer.said, label, evidence.starter, run):
        found = _ONLY_STARTER
    else:
        return Finding(None, _WAITS, prose=answer.said[:_LONGEST])
    stack = seen.printer_of(sheet.line_of(answer.offset))
    return Finding(0, f"{label} has {found}.", advice=advice, cause=Cause.NO_PROSE, stack=stack)


def _from_source(evidence: Evidence, run: Run, label: str, stop: Finding) -> Finding:
    """Give a person the answer that stands in the code of a program which stopped before it could print it."""
    found = unprinted(evidence.submission, run.entry, label)
    if found is None or _is_untouched(evidence, found.path):
        return stop
    message = f"{label} was not printed, since your program stopped. A person will mark what your code has there."
    if not found.said:
        return Finding(None, message, stack=(found.place,), files=(found.path,))
    if is_placeholder(found.said) or _is_starters_text(found.said, label, evidence.starter, run):
        return stop
    return Finding(None, message, stack=(found.place,), prose=found.said[:_LONGEST])


def _is_starters_text(said: str, label: str, starter: Submission, run: Run) -> bool:
    """Tell whether a printed answer is one of the strings in the starter's code, alone or after the label."""
    if len(said.split()) < _FEWEST_WORDS_OF_A_PROMPT:
        return False
    texts = starter.remembered(("texts", run.entry, label), lambda: _starters_texts(starter, run.entry, label))
    return _substance(said) in texts


def _starters_texts(starter: Submission, entry: str, label: str) -> set[str]:
    try:
        trees = [source.tree for source in sources(starter, entry) if source.tree]
    except (FileMissing, FileAmbiguous):
        return set()
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = (text.strip().removeprefix(label).lstrip(" :=.)-\n") for text in constants if isinstance(text, str))
    return set(map(_substance, texts))
