"""Make digests of submissions, runs and all else that can change an observation."""

import dataclasses
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Mapping, Set
from pathlib import Path

from grader.execution import Executor
from grader.execution.environments import inventory
from grader.execution.environments.environment import machine_settings
from grader.execution.languages import PROGRAMS
from grader.execution.shortcuts import switch
from grader.intake import Submission
from grader.sandbox import codec


def digest(*values: object) -> bytes:
    """Return a digest that is the same for equal values in every process. A path stands for what the file holds.

    Digests of bytes, text, numbers and lists of them are stored with hand marks, so they must never change.
    """
    hasher = hashlib.sha256()
    _feed(hasher.update, values)
    return hasher.digest()[:16]


def _feed(update: Callable[[bytes], None], value: object) -> None:
    """Write a value to a hash, so that no two different values write the same bytes."""
    if isinstance(value, bytes):
        update(b"%d:" % len(value))
        update(value)
    elif value is None or isinstance(value, str | int | float):
        update(b"%a," % (value,))
    elif isinstance(value, list | tuple):
        update(b"[")
        for item in value:
            _feed(update, item)
        update(b"]")
    else:
        _feed(update, (type(value).__name__, _content(value)))


def _content(value: object) -> object:
    """Return what stands for a value that `_feed` cannot take as it is."""
    if isinstance(value, Path):
        return value.read_bytes()
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, Set):
        return sorted(map(digest, value))
    if isinstance(value, re.Pattern):
        return value.pattern, value.flags
    if dataclasses.is_dataclass(value):  # Every attribute, so that a new kind of run needs no care.
        return vars(value)
    text = json.dumps(codec.encode(value))
    if '{"other":' in text:
        return os.urandom(16)  # What cannot be described must never seem unchanged.
    return text


def digest_of(submission: Submission) -> bytes:
    """Return the digest of a submission's files. If it changes, the submission's hand marks are in doubt."""
    return submission.remembered("digest", lambda: digest(sorted(submission.files.items()), submission.refusal))


def setting_of(executor: Executor, confined: bool) -> bytes:
    """Return a digest of all that the executor's runs depend on, beside a submission and a run's own definition.

    Versions are told from the names and times of files, since asking for them would take longer than a regrade.
    """
    commands = [executor.python.python, *(program.command for program in PROGRAMS)]
    programs = [Path(path).resolve() for command in commands if (path := shutil.which(command))]
    return digest(
        sorted(executor.inputs.items()),
        sorted(executor.watch),
        confined,
        [(str(path), path.stat().st_size, path.stat().st_mtime) for path in programs],
        inventory.installed_files(executor.python),
        executor.python.seed,
        switch.are_on(),
        machine_settings(),
        inventory.engine(),
    )
