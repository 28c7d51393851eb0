"""The older set: the libraries of late 2022, on which work that meets a changed library is graded again."""

import sys

from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

# The last releases before numpy 1.24, pandas 2 and scikit-learn 1.2 removed much that courses had taught.
VERSIONS = {
    "numpy": "1.23.5",
    "pandas": "1.5.3",
    "matplotlib": "3.6.3",
    "scipy": "1.9.3",
    "scikit-learn": "1.1.3",
    "seaborn": "0.11.2",
    "openpyxl": "3.0.10",
    "ipython": "8.12.3",
}
# What those compute or draw with, so that a build of tomorrow gives the grades of today's.
_BENEATH = {
    "contourpy": "1.0.7",
    "cycler": "0.11.0",
    "fonttools": "4.38.0",
    "joblib": "1.2.0",
    "kiwisolver": "1.4.4",
    "matplotlib-inline": "0.1.6",
    "pillow": "9.4.0",
    "pyparsing": "3.0.9",
    "python-dateutil": "2.8.2",
    "pytz": "2022.7.1",
    "threadpoolctl": "3.1.0",
    "traitlets": "5.9.0",
}
PINS = tuple(f"{name}=={version}" for name, version in (VERSIONS | _BENEATH).items())
PYTHON = "" if sys.version_info[:2] == (3, 11) else "3.11"
"""The newest Python for which they have wheels. Empty if that is the grader's own."""
NAME = f"numpy {VERSIONS['numpy']}, pandas {VERSIONS['pandas']} and the other libraries of that time"


def version_of(module: str) -> str:
    """Return the older set's version of a default library, by the name under which it is imported."""
    return next(VERSIONS[name] for name, imported in DEFAULT_LIBRARIES.items() if imported == module)
