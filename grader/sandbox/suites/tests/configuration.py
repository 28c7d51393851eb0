"""Start pytest. That takes longer than most suites do, so a fork server does it ahead, before it knows any folder.

pytest has no public way to do so. Its private names are used only here, and `pyproject.toml` bounds its version.
"""

import contextlib
import io
import os
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import _prepareconfig

_UNUSED_PLUGINS = "cacheprovider doctest faulthandler junitxml pastebin stepwise threadexception unraisableexception"
_ARGUMENTS = (
    *("-qq", "--no-header", "--no-summary", "--tb=native", "--color=no", "--capture=no"),
    "--assert=plain",  # `loading` rewrites the assertions of the test files, and of no library.
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
    *("-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--noconftest"),
    *("-o", "python_files=*.py", "-W", "ignore::pytest.PytestUnknownMarkWarning"),
)

_ready: list[pytest.Session] = []


class _Terminal:
    """Takes the place of pytest's reporter. Nobody reads its reports, but assertions ask it for its writer."""

    def __init__(self, reporter: Any) -> None:
        self._tw = reporter._tw


def prepare() -> None:
    """Start the session that `take` gives next."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    config = _prepareconfig(list(_ARGUMENTS))
    session = pytest.Session.from_config(config)
    with contextlib.redirect_stdout(io.StringIO()):
        config._do_configure()
        config.hook.pytest_sessionstart(session=session)
    terminal = config.pluginmanager.unregister(name="terminalreporter")
    config.pluginmanager.register(_Terminal(terminal), "terminalreporter")
    _ready.append(session)


def take(suite: Path, temporary: Path) -> pytest.Session:
    """Return a session for the tests in a folder. Only a `conftest.py` in or below that folder counts."""
    if not _ready:
        prepare()
    session = _ready.pop()
    config: Any = session.config
    session.path = config._rootpath = config.pluginmanager._confcutdir = suite
    config.pluginmanager._noconftest = False
    config._tmp_path_factory._given_basetemp = temporary
    object.__setattr__(config.invocation_params, "dir", Path.cwd())
    return session
