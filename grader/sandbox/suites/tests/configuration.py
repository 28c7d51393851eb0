"""Configure pytest. That takes longer than most suites do, so a fork server does it ahead, before it knows any folder.

pytest has no public way to do so. Its private names are used only here, and `pyproject.toml` bounds its version.
"""

import os
from pathlib import Path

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

_ready: list[pytest.Config] = []


def prepare() -> None:
    """Make the configuration that `take` gives next."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    _ready.append(_prepareconfig(list(_ARGUMENTS)))


def take(suite: Path, temporary: Path) -> pytest.Config:
    """Return a configuration for the tests in a folder. Only a `conftest.py` in or below that folder counts."""
    if not _ready:
        prepare()
    config = _ready.pop()
    config._rootpath = config.pluginmanager._confcutdir = suite
    config.pluginmanager._noconftest = False
    config.option.basetemp = str(temporary)
    object.__setattr__(config.invocation_params, "dir", Path.cwd())
    return config
