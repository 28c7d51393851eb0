"""Turn the run's process into Octave. From there on, `octave/grader_run.m` keeps the record."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

_OURS = Path(__file__).parent.with_name("octave")


def grants(request: dict[str, Any]) -> list[tuple[str, str]]:
    """Return Octave's rights. It cannot use the descriptors that it inherits, so it opens its channels by name."""
    program = Path(request["octave"])
    loaders = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "/ld-" in line}
    folders = [_OURS, program.parent.parent / "share/octave", program.parent.parent / "lib"]
    return [
        *(("execute", path) for path in (str(program), *loaders)),
        *(("list", str(folder)) for folder in folders if folder.is_dir()),
        *(("read", f"../{name}") for name in ("request", "calls") if Path("..", name).exists()),
        ("write", "../record"),
    ]


def run(request: dict[str, Any]) -> None:
    program = request["octave"]
    command = [program, "--norc", "--no-history", "--no-line-editing", "--quiet", "--path", str(_OURS)]
    command += ["--eval", "grader_run"]
    os.environ["OCTAVE_HOME"] = str(Path(program).parent.parent)
    if os.name == "nt":  # There `exec` would leave Octave running, and unwatched.
        sys.exit(subprocess.call(command, timeout=request["limits"]["cpu"]))
    os.execv(program, command)
