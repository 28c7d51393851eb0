"""Apply one check, so that whatever goes wrong is a finding."""

import contextlib
import traceback

import numpy as np

from grader.checks import Cause, Check, Evidence, Finding
from grader.checks.check import as_finding
from grader.checks.crashes import doubt, explain_cell
from grader.execution import Calls, MachineFault
from grader.intake import FileAmbiguous, FileMissing
from grader.rubric import Question, Rule
from grader.source.dependencies import Block, blocks_used
from grader.source.files import sources

NOT_GRADED = Finding(None, "The grader failed here, so this is not marked yet. That is no fault of yours.", error=True)
_HAND_IN = "Hand in that file too. If the deadline has passed, ask your instructor."


def judge(question: Question, check: Check, evidence: Evidence) -> Finding:
    """Apply a check. A missing file is a loss, an ambiguous one goes to a person, and an exception is an error."""
    if evidence.submission.refusal:
        return Finding(None, evidence.submission.refusal, "Hand in a plain zip of your own files.")
    try:
        with np.errstate(all="ignore"):  # Students' numbers overflow, and that is no news for the terminal.
            finding = as_finding(check.judge(evidence), check.judge)
            with contextlib.suppress(FileMissing, FileAmbiguous):  # The check itself has dealt with those.
                return _allowing_for_doubt(finding, question, check, evidence)
            return finding
    except FileMissing as missing:
        if isinstance(question, Rule):  # The missing file already costs its questions.
            return Finding(1, "Not checked, because the file is missing or empty.", cause=Cause.MISSING_FILE)
        return Finding(0, str(missing), advice=_HAND_IN, cause=Cause.MISSING_FILE)
    except FileAmbiguous as ambiguous:
        return Finding(None, str(ambiguous))
    except Exception as error:
        return failure(error)


def _allowing_for_doubt(finding: Finding, question: Question, check: Check, evidence: Evidence) -> Finding:
    """Leave to a person a loss that a missing or changed library may have caused."""
    if finding.status == "pass" or finding.library or check.manual or isinstance(question, Rule):
        return finding
    used = _code_used(check, evidence)
    for host in dict.fromkeys(run.host for run in check.runs if not run.host.hidden):
        if reason := doubt(evidence.seen(host), host, question.id, used=used, answered=not finding.unanswered):
            own = "" if finding.stopped else finding.message
            return reason.but(message=f"{own} {reason.message}".strip(), private=finding.private)
        stopped = [cell for cell in evidence.seen(host).cells_in(question.id) if cell.ending != "done"]
        if stopped and host.has_cells and check.runs == (host,) and not finding.stopped:
            finding = finding.but(message=f"{finding.message} {explain_cell(stopped[0], host).message}")
    return finding


def may_build_on(evidence: Evidence, check: Check, earlier: Check) -> bool:
    """Tell whether what a check judges may use what an earlier one does. Functions that share no code do not."""
    used, used_earlier = _code_used(check, evidence), _code_used(earlier, evidence)
    return used is None or used_earlier is None or not used.isdisjoint(used_earlier)


def _code_used(check: Check, evidence: Evidence) -> set[Block] | None:
    """Return the code on which a check's functions depend, or None if it judges more than calls of known functions."""
    used: set[Block] = set()
    for run in check.runs:
        if not isinstance(run, Calls) or any(run.statements):
            return None
        try:
            blocks = blocks_used(sources(evidence.submission, run.entry), run.function)
        except (FileMissing, FileAmbiguous, RecursionError):
            return None
        if blocks is None:
            return None
        used |= blocks
    return used or None


def failure(error: Exception) -> Finding:
    """Make the finding for a fault of the grader or the machine, with the reason for the instructor."""
    is_foreseen = isinstance(error, MachineFault | OSError)
    reason = str(error) if is_foreseen else "".join(traceback.format_exception(error))
    return NOT_GRADED.but(private=reason.encode(errors="backslashreplace").decode())


def reason_for_error(finding: Finding) -> str:
    """Return the last line of the reason that `failure` noted."""
    lines = finding.private.strip().splitlines()
    return lines[-1] if lines else "no reason was given"
