"""Prepare a process for running tests."""

import contextlib
import importlib
import io
import sys
import tempfile
from pathlib import Path

from . import configuration, own_process, same_process  # noqa: F401  A confined run cannot read the sandbox's files.
from .compiled import compile_with_assertions

_EXAMPLE = """
import pytest, unittest
@pytest.mark.parametrize("n", [1, "two"])
def test_function(n, capsys):
    with pytest.raises(ZeroDivisionError):
        1 / 0
    assert [n] == [1]
class Case(unittest.TestCase):
    def test_method(self):
        self.assertEqual([1], [2])
"""


def prepare(warm: bool) -> None:
    """For a process that runs are forked from, run some tests, so that none pays for what pytest loads late."""
    if not warm:
        return
    for library in ("numpy", "pandas"):
        if library in sys.modules:
            importlib.import_module(f"{library}.testing")
    path = list(sys.path)
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.redirect_stdout(io.StringIO()):
        example = Path(folder, "test_example_of_the_sandbox.py")
        example.write_text(_EXAMPLE)
        session = configuration.take(example.parent, example.parent / "temporary")
        compile_with_assertions(_EXAMPLE, example)
        for item in session.perform_collect([str(example)]):
            session.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        session.config._ensure_unconfigure()
    sys.path[:] = path
    sys.modules.pop(example.stem, None)
    configuration.prepare()
