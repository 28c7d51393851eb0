"""`grader check`."""

import contextlib
import io
import sys
import time
from pathlib import Path

import msgspec

from grader.kit.checking import Checked, self_check
from grader.kit.manifest import PAGE, find_root
from grader.kit.released import Kit, load_kit
from grader.kit.work import own_files, read_work
from grader.refusal import Refusal

_POLL = 0.25


def open_kit(path: Path) -> Kit:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A Windows code page has no β.
    return load_kit(find_root(path))


def check(path: Path | None, watch: bool, json: Path | None) -> int:
    kit = open_kit(path or Path())
    path = path or kit.root
    if not watch:
        return _once(kit, path, json)
    status = 2
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            checked = _state(kit, path)  # Before the check, so that a save during it is not missed.
            status = _once(kit, path, json)
            print("Watching for changes. Press Ctrl+C to stop.\n", flush=True)
            _wait_for_a_save(kit, path, checked)
    return status


def check_and_write(kit: Kit, path: Path) -> Checked:
    checked = self_check(kit, read_work(kit, path))
    (kit.root / PAGE).write_bytes(checked.page.encode(errors="replace"))
    return checked


def _once(kit: Kit, path: Path, json: Path | None) -> int:
    checked, refusal = None, ""
    try:
        checked = check_and_write(kit, path)
    except (Refusal, OSError) as error:
        refusal = str(error)
    from grader.kit import actions
    from grader.kit.outcome import one_line
    from grader.kit.summary import summarise
    from grader.reporting.terminal import say

    with actions.commands_stopped():
        if checked is None:
            say(f"Not checked: {one_line(refusal)}", "red", stderr=not actions.in_actions())
            return 2
        summarise(checked.outcome, PAGE if kit.root == Path.cwd() else str(kit.root / PAGE))
    if actions.in_actions():
        actions.report(checked.outcome, checked.work, path if path.is_dir() else path.parent)
    if json:
        json.write_bytes(msgspec.json.format(msgspec.json.encode(checked.work.result), indent=1) + b"\n")
    return checked.outcome.status


def _state(kit: Kit, path: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for name, each in own_files(kit, path).items():
        with contextlib.suppress(OSError):  # Editors save by replacing the file.
            status = each.stat()
            state[name] = status.st_mtime_ns, status.st_size
    return state


def _wait_for_a_save(kit: Kit, path: Path, checked: dict[str, tuple[int, int]]) -> None:
    """Until the files have changed, and are no longer changing."""
    before = checked
    while (now := _state(kit, path)) == checked or now != before:
        before = now
        time.sleep(_POLL)
