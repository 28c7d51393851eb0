"""The sandbox's entry point: `python launch.py SETTINGS`, as a fork server or for one plain run."""

import importlib
import importlib.util
import json
import sys
from pathlib import Path

# A name that no student's module has.
PACKAGE = "_grader_sandbox"


def main() -> None:
    here = Path(__file__).resolve().parent
    settings = json.loads(sys.argv[1])
    packages = settings["packages"]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here and entry not in packages] + packages
    spec = importlib.util.spec_from_file_location(PACKAGE, here / "__init__.py")
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{PACKAGE}.{settings['mode']}").main(settings)


if __name__ == "__main__":
    main()
