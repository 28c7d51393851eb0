"""Recognise errors that right code meets only because a library, or Python, has changed since it was written.

Whether a library once had a name is asked of the older set, by running the code there: see `may_be_a_change`. The
lists here hold what that cannot tell, and what must be known where nothing is installed, as in a student's kit.
"""

import re

from grader.execution.environments import older_set
from grader.observation import Crash
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

_SAYS_SO = r"(?i:no longer supported|(?:was|has been) removed|was a deprecated alias)"
# On the older set itself, these errors are the student's own.
_SINCE_THE_OLDER_SET = {
    "numpy": [
        r"module 'numpy[\w.]*' has no attribute '(?:int|float|bool|object|str|complex|long|unicode|product"
        r"|cumproduct|alltrue|sometrue|row_stack|in1d|trapz|math|warnings|linalg|msort|int0|bool8)'",
        r"removed in (?:the )?NumPy",
        r"only 0-dimensional arrays can be converted",
        r'arrays to stack must be passed as a "sequence"',
        r"Unable to avoid copy while creating an array",
        r"requested array has an inhomogeneous shape",
        r"Python integer -?\d+ out of bounds for",
    ],
    "pandas": [
        r"'(?:DataFrame|Series)' object has no attribute '(?:append|iteritems|applymap|lookup|mad|ravel)'",
        r"module 'pandas' has no attribute '(?:np|datetime|value_counts)'",
        r"unexpected keyword argument '(?:squeeze|delim_whitespace|(?:error|warn)_bad_lines)'",
        r"(?:fillna|replace)\(\) got an unexpected keyword argument 'method'",
        r"(?:read_(?:csv|table|excel)|concat|DataFrame\.\w+|Series\.\w+)\(\) takes .* positional arguments? but",
        r"(?:assignment destination|array) is read-only",
        r"Invalid value '.*' for dtype '",
        r"real number, not '?Series",
    ],
    "matplotlib": [
        r"'seaborn[\w-]*' is not a valid package style",
        r"has no attribute '(?:get_cmap|plot_date|tostring_rgb)'",
        r"keyword grid_b is not recognized",
        r"stem\(\) got an unexpected keyword argument 'use_line_collection'",
    ],
}
# The older set lacks these too, yet they are no typos.
_BEFORE_THE_OLDER_SET = {
    "numpy": [r"module 'numpy' has no attribute '(?:asscalar|rank|alen)'"],
    "pandas": [
        r"'(?:DataFrame|Series)' object has no attribute '(?:as_matrix|ix|get_value|set_value|get_values|nonzero"
        r"|from_items|convert_objects)'",
        r"module 'pandas' has no attribute '(?:Panel|scatter_matrix)'",
        r"unexpected keyword argument '(?:parse_cols|sheetname)'",
        r"No module named 'pandas\.tools'",
    ],
    "matplotlib": [
        r"has no attribute '(?:set_window_title|hold)'",
        r"(?:print_\w+|gca|set)\(\) got an unexpected keyword argument "
        r"'(?:quality|optimize|progressive|papertype|frameon|projection|normed)'",
    ],
    "sklearn": [r"No module named 'sklearn\.(?:cross_validation|grid_search)'", r"name 'Imputer' from 'sklearn"],
    "Python": [r"invalid mode: 'r?U'", r"module 'time' has no attribute 'clock'"],
}
# What a library says of a name, an argument or an option that it does not have, or no longer has.
_UNKNOWN = re.compile(
    r"has no attribute|cannot import name|No module named"
    r"|unexpected keyword argument|positional arguments? but|multiple values for argument"
    r"|parameter of \w+ must be|Invalid parameter|is not a valid|Invalid frequency|is not supported"
    r"|invalid index to scalar variable"  # scipy's `mode` once kept its axis.
)
# Libraries also grow stricter about values, in any words. Only these complaints have been the same on every version.
_ON_ANY_VERSION = re.compile(
    r"(?i)shape|dimension|length|same size|broadcast|out of bounds|is ambiguous|inconsistent numbers|\dD array"
    r"|contains NaN|not been fitted|empty"
)
_PYTHON_2 = {
    "SyntaxError": r"Missing parentheses in call to|exception types must be paren|parameters cannot be parenthesized",
    "NameError": r"name '(?:xrange|raw_input|unicode|unichr|basestring|execfile)' is not defined",
    "AttributeError": r"'dict' object has no attribute '(?:has_key|iteritems|iterkeys|itervalues)'",
    "ModuleNotFoundError": r"'(?:cPickle|c?StringIO|urllib2|urlparse|ConfigParser|Queue|Tkinter|__builtin__)'",
}


def changed_library(crash: Crash) -> str | None:
    """Return the library whose change is known to cause this error, if there is one."""
    text = f"{crash.message} {crash.because}"
    for library, patterns in _BEFORE_THE_OLDER_SET.items():
        if any(re.search(pattern, text) for pattern in patterns):
            return library
    for library, patterns in _SINCE_THE_OLDER_SET.items():
        if _is_newer(library, crash) and any(re.search(pattern, text) for pattern in patterns):
            return library
    raised_in = crash.raised_in.partition(".")[0]
    if raised_in in DEFAULT_LIBRARIES.values() and re.search(_SAYS_SO, text):
        return raised_in
    # pandas 3 no longer takes a number as a position in a Series that has other labels.
    by_position = raised_in == "pandas" and crash.kind == "KeyError" and re.fullmatch(r"-?\d+", crash.message)
    if by_position and _is_newer("pandas", crash):
        return "pandas"
    return None


def may_be_a_change(crash: Crash) -> bool:
    """Tell whether the same code might not raise this error on other versions of the default libraries."""
    if changed_library(crash) in DEFAULT_LIBRARIES.values():
        return True
    if crash.library not in DEFAULT_LIBRARIES.values():
        return False
    if _UNKNOWN.search(crash.message):
        return True
    is_raised_by_a_library = crash.raised_in.partition(".")[0] in DEFAULT_LIBRARIES.values()
    refuses_a_value = is_raised_by_a_library and crash.kind in ("ValueError", "TypeError")
    return refuses_a_value and not _ON_ANY_VERSION.search(crash.message)


def is_python_2(crash: Crash) -> bool:
    """Tell whether the error comes from code that only Python 2 accepts."""
    return crash.kind in _PYTHON_2 and bool(re.search(_PYTHON_2[crash.kind], crash.message))


def _is_newer(library: str, crash: Crash) -> bool:
    """Tell whether the run had loaded a later release of the library than the older set's."""
    return _release(crash.versions.get(library, "")) > _release(older_set.version_of(library))


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)[:2]]
