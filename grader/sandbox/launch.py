"""The sandbox's entry point: `python launch.py SETTINGS`, as a fork server or for one unconfined run."""

import os
import sys

# A name that no student's module has.
PACKAGE = "_grader_sandbox"


def main() -> None:
    """Load the sandbox under its own name, and hand over to the module that the settings name as `mode`."""
    here = os.path.dirname(os.path.realpath(__file__))  # noqa: PTH120
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    package = sys.modules[PACKAGE] = type(sys)(PACKAGE)
    package.__path__ = [here]

    # The log must see every import, so nothing is loaded before it.
    __import__(f"{PACKAGE}.import_log")
    package.import_log.install()
    import importlib
    import json

    settings = json.loads(sys.argv[1])
    packages = settings["packages"]
    sys.path[:] = [entry for entry in sys.path if entry not in packages] + packages
    importlib.import_module(f"{PACKAGE}.{settings['mode']}").main(settings)


if __name__ == "__main__":
    main()
