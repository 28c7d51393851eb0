"""Tell whether something that a run of free-form work did not show is missing, or may only be out of sight."""

import ast
import re

from grader import Evidence, Finding, Observation, Source, axes_in, troubles

from .free_runs import PART_OF_FILE, run_on, seen_on
from .work import all_sources, by_hand, data_named, notebooks, python_files, work_in

# A comment that holds a call or an assignment, and so code that may have been run for the report.
SWITCHED_OFF = re.compile(r"#\s*(?:[\w.]+\(|[\w.\[\], ]+ ?=[^=]|(?:for|def|import|print) )")
# The run may have taken another way than the student's own did.
CHOOSES_A_WAY = re.compile(
    r"\binput\(|argv|argparse|\bexcept\b|=\s*False\s*(?:#|$|\\n)|\bif (?:False|0)\b", re.MULTILINE
)


def not_shown(evidence: Evidence, what: str, file: str) -> Finding:
    """Leave to a person what the run did not show, with the line at which it stopped or else reads the data."""
    stop = next(troubles(evidence.seen(run_on(evidence, file)), run_on(evidence, file)), Finding(None))
    finding = by_hand(evidence, f"Your code was run, but did not show {what}. {stop.message}".strip())
    reading = [
        source.place(line)
        for source in all_sources(evidence)
        if source.tree
        for line, part in sorted(data_named(source.tree))
        if part == PART_OF_FILE[file]
    ]
    return finding.but(stack=stop.stack or tuple(reading[:1]))


def is_never_mentioned(evidence: Evidence, pattern: str) -> bool:
    """Tell whether all the code is Python, and none of it, comments included, matches a pattern."""
    if any(not path.lower().endswith(".ipynb") for path in work_in(evidence).other_files):
        return False
    return not any(re.search(pattern, _text_of(evidence, source), re.IGNORECASE) for source in all_sources(evidence))


def has_shown_everything(evidence: Evidence, file: str) -> bool:
    """Tell whether the run ended, and left out none of the code that was handed in."""
    sources, seen = all_sources(evidence), evidence.seen(run_on(evidence, file))
    is_one_run = len(notebooks(evidence)) + bool(python_files(evidence)) == 1
    if not is_one_run or len(work_in(evidence).other_files) > len(notebooks(evidence)):
        return False
    if any(troubles(seen, run_on(evidence, file))) or _writes_text(seen):
        return False
    texts = [_text_of(evidence, source) for source in sources]
    if any(SWITCHED_OFF.search(text) or CHOOSES_A_WAY.search(text) for text in texts):
        return False
    return not _has_unused_code(sources)


def no_figure(evidence: Evidence, what: str, file: str) -> Finding | None:
    """Return the loss for a figure if the work surely draws none at all."""
    if axes_in(seen_on(evidence, file)) or not has_shown_everything(evidence, file):
        return None
    if not is_never_mentioned(evidence, "plotly|bokeh|altair"):
        return None
    return Finding(0, f"Your code ran to its end and drew no figure, so none shows {what}.", cause="no figure")


def _text_of(evidence: Evidence, source: Source) -> str:
    return evidence.submission.files[source.path].decode(errors="replace")


def _writes_text(seen: Observation) -> bool:
    return any(not name.lower().endswith((".png", ".jpg", ".pdf", ".svg", ".eps", ".pyc")) for name in seen.written)


def _has_unused_code(sources: list[Source]) -> bool:
    """Tell whether a file cannot be read, a function is never named, or a string of several lines holds a call."""
    if any(source.tree is None for source in sources):
        return True
    nodes = [node for source in sources if source.tree for node in ast.walk(source.tree)]
    named = {node.id for node in nodes if isinstance(node, ast.Name)}
    named |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name not in named and not node.name.startswith("__"):
            return True
        is_bare_string = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_bare_string and re.search(r"\\n\s*[\w.]+(?:\(| = )", ast.unparse(node)):
            return True
    return False
