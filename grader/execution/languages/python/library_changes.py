"""Recognise errors that right code meets only because a library, or Python, has changed since it was written."""

import re

from grader.observation import Crash

_GONE = r"(?i:no longer supported|(?:was|has been) removed|was a deprecated alias)"
_CHANGES = {
    "numpy": [
        r"module 'numpy[\w.]*' has no attribute '(?:int|float|bool|object|str|complex|long|unicode|asscalar|product"
        r"|cumproduct|alltrue|sometrue|row_stack|in1d|trapz|math|warnings|linalg|msort|rank|alen|int0|bool8)'",
        r"removed in (?:the )?NumPy",
        r"only 0-dimensional arrays can be converted",
        r'arrays to stack must be passed as a "sequence"',
        r"Unable to avoid copy while creating an array",
        r"requested array has an inhomogeneous shape",
    ],
    "pandas": [
        r"'(?:DataFrame|Series)' object has no attribute '(?:append|as_matrix|ix|iteritems|get_value|set_value"
        r"|applymap|get_values|lookup|mad|ravel|nonzero|from_items|convert_objects)'",
        r"module 'pandas' has no attribute '(?:np|datetime|Panel|value_counts|scatter_matrix)'",
        r"unexpected keyword argument '(?:squeeze|delim_whitespace|(?:error|warn)_bad_lines|parse_cols|sheetname)'",
        r"(?:fillna|replace)\(\) got an unexpected keyword argument 'method'",
        r"(?:read_(?:csv|table|excel)|concat|DataFrame\.\w+|Series\.\w+)\(\) takes .* positional arguments? but",
        r"(?:assignment destination|array) is read-only",
        r"No module named 'pandas\.tools'",
        r"Invalid value '.*' for dtype '",
    ],
    "matplotlib": [
        r"'seaborn[\w-]*' is not a valid package style",
        r"has no attribute '(?:get_cmap|set_window_title|plot_date|hold|tostring_rgb)'",
        r"keyword grid_b is not recognized",
        r"(?:print_\w+|gca|set|stem)\(\) got an unexpected keyword argument "
        r"'(?:quality|optimize|progressive|papertype|frameon|projection|normed|use_line_collection)'",
    ],
    "sklearn": [r"No module named 'sklearn\.(?:cross_validation|grid_search)'", r"name 'Imputer' from 'sklearn"],
    "Python": [r"invalid mode: 'r?U'", r"module 'time' has no attribute 'clock'"],
}


def changed_library(crash: Crash) -> str | None:
    """The library whose change explains the error, if one may."""
    text = f"{crash.message} {crash.because}"
    for library, patterns in _CHANGES.items():
        if any(re.search(pattern, text) for pattern in patterns):
            return library
    library = crash.raised_in.partition(".")[0]
    # pandas 3 no longer takes a number as a position in a Series that has other labels.
    by_position = library == "pandas" and crash.kind == "KeyError" and re.fullmatch(r"-?\d+", crash.message)
    return library if by_position or (library in _CHANGES and re.search(_GONE, text)) else None
