"""Write a printed list of texts or truth values, or a printed dict, as plain Python prints it."""

import re

from .number_tokens import NUMBER

_ITEM = re.compile(rf"""'[^'\n]*'|"[^"\n]*"|\b(?:True|False|None)\b|{NUMBER}""")
PANDAS_ARRAY = r"<\w{1,20}Array>\s(\[[^\[\]]*+\])\s+Length: [0-9]+, dtype: [^\n]+"
"""As `unique` gives for a column of text. It takes three lines or more."""
# As numpy and pandas print them, or as a view of a dict.
_WRAPPED = re.compile(
    r"(?:array|Index|dict_keys|dict_values)\((\[.*\])(?:,\s*(?:dtype|name)=[^,()]+){0,2}\)"
    rf"|{PANDAS_ARRAY}"
    r"|(?:Counter\(|OrderedDict\(|defaultdict\(<class '\w+'>, )(\{.*\})\)"
)


def as_plain_python(line: str) -> str:
    """Write `Index(['a', 'b'])`, `['a' 'b']` or `('a', 'b')` as `['a', 'b']`, and a `Counter` as a dict.

    A line that holds anything else is returned as it is.
    """
    bare = line.strip()
    if wrapped := _WRAPPED.fullmatch(bare):
        line = bare = next(filter(None, wrapped.groups()))
    if bare[:1] + bare[-1:] not in ("[]", "()") or _ITEM.sub("", bare[1:-1]).strip(" ,"):
        return line
    return f"[{', '.join(_ITEM.findall(bare))}]"
