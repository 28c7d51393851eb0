"""`grader pack`: write the archive that a student hands in."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from grader.intake.submission import EVERY
from grader.kit import packing
from grader.kit.released import Kit
from grader.kit.work import read_work
from grader.reporting.terminal import say

from .check import open_kit


def pack(words: Sequence[str], incomplete: bool) -> int:
    kit = open_kit(Path())
    work = read_work(kit, kit.root)
    found, faults = packing.required(work, kit.manifest.hand_in)
    for fault in faults:
        say(fault, "yellow" if incomplete else "red")
    if faults and not (incomplete and found):
        say("Nothing was packed. To hand in what you have, add --incomplete." if found else "Nothing was packed.")
        return 1
    for wanted, path in found.items():
        if wanted.startswith(EVERY):
            continue
        if kit.is_untouched(path, work.files[path]):
            say(f"`{path}` is still the starter. Have you saved your work?", "yellow")
        elif "*" in wanted and path in kit.manifest.starter and packing.is_zip(kit.archive):
            say(f"`{path}` still has the starter's name. See whether the task asks you to change it.", "yellow")
    if not packing.is_zip(kit.archive):
        return _one_file(kit, list(found.values()), words)
    archive = kit.root / packing.filled(kit.archive, words)
    files = packing.contents(kit, work, found)
    archive.write_bytes(packing.zipped(files))
    for name in found.values():
        if name not in files:
            say(f"`{name}` is packed under the name that the task asks for.", "yellow")
    say(f"Hand in {archive}", "bold green")
    say(f"It holds {', '.join(sorted(files))}.")
    return 0


def _one_file(kit: Kit, paths: list[str], words: Sequence[str]) -> int:
    """Say whether the one file to hand in is rightly named.

    It is not copied: a copy would be a rival to the original, and the name may be part of what is checked.
    """
    own = next((path for path in paths if path.endswith(PurePosixPath(kit.archive).suffix)), paths[0])
    name = PurePosixPath(own).name
    wanted = packing.filled(kit.archive, words) if words else None
    is_placeholder = own in kit.manifest.starter and bool(packing.fields(kit.archive))
    if name == wanted or (not wanted and packing.fits(kit.archive, name) and not is_placeholder):
        say(f"Hand in {kit.root / own}", "bold green")
        say("It is rightly named, and needs no archive.")
        return 0
    say(f"Rename `{own}` to {wanted or packing.spelled(kit.archive)}, check it again, and hand in that file.", "red")
    return 1
