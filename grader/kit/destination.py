"""Put a kit into its folder without harming anything that is there."""

from collections.abc import Mapping
from pathlib import Path

from grader.refusal import Refusal
from grader.rubric import Assignment

from .manifest import MANIFEST, digest, read_manifest

_HARMLESS = (".git", ".DS_Store")


def earlier_files(assignment: Assignment, out: Path) -> dict[str, str]:
    """Return the digests of an earlier release in `out`. Refuse a folder that holds other work."""
    sources = [assignment.course / name for name in ("reference", "fixtures", "student_template")]
    if any(map(out.resolve().is_relative_to, sources)):
        raise Refusal(f"{out} is among the course's own files. Choose an --out elsewhere.")
    if out.is_file():
        raise Refusal(f"{out} is a file. Choose an --out that is a new or empty folder.")
    if (out / MANIFEST).is_file():
        manifest = read_manifest(out)
        if manifest.assignment != assignment.name:
            raise Refusal(f"{out} holds the kit of {manifest.assignment}. Choose another --out.")
        return manifest.files
    if out.exists() and (other := sorted(path.name for path in out.iterdir() if path.name not in _HARMLESS)):
        raise Refusal(f"{out} holds {other[0]}, and is no kit. Choose an --out that is new or empty.")
    return {}


def replace_kit(out: Path, earlier: Mapping[str, str], files: Mapping[str, bytes]) -> None:
    """Write the kit. Only files that are as `release` left them are replaced or removed, and none unless all can be."""
    for name in sorted((earlier.keys() | files.keys()) - {MANIFEST}):
        path = out / name
        if not path.resolve().is_relative_to(out.resolve()):
            raise Refusal(f"{path} leads out of {out}. Remove the link, or choose another --out.")
        known = [earlier.get(name)]
        if name in files:
            known.append(digest(files[name]))
        if path.exists() and not (path.is_file() and digest(path.read_bytes()) in known):
            raise Refusal(
                f"{path} was changed after the last release, so nothing was written. Make the change in the course "
                "and remove that file, or choose another --out."
            )
    for name in earlier.keys() - files.keys():
        (out / name).unlink(missing_ok=True)
    manifest = {MANIFEST: files[MANIFEST]}
    if not earlier:  # So that after an interrupt the folder is still known as a kit.
        write_files(out, manifest)
    write_files(out, {name: data for name, data in files.items() if name != MANIFEST})
    write_files(out, manifest)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
