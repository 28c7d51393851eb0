"""Replace the assertions of nose, which older notebooks import and which no longer works in today's Python."""

import re
import unittest

_IMPORT = re.compile(
    r"(?m)^(?:from nose\.tools import (?P<names>\([^)]*\)|[^#\n]+)"
    r"|import nose\.tools as (?P<alias>\w+)|from nose import (?P<tools>tools)\b)"
)
_CASE = '__import__("unittest").TestCase()'
# nose's own names are those of unittest's methods, spelled with underscores.
_METHODS = {
    re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name): name
    for name in dir(unittest.TestCase)
    if name.startswith("assert") and not name.endswith(("Equals", "Regexp", "Matches", "_"))
}
_METHODS |= {f"{name}s": method for name, method in _METHODS.items() if name.endswith("equal")}
_METHODS |= {"ok_": "assertTrue", "eq_": "assertEqual", "assert_raises_regexp": "assertRaisesRegex"}


def without_nose(source: str, all_code: str) -> str:
    """Return a cell with unittest's assertions under nose's names. `all_code` shows which of them are used."""
    used = [name for name in _METHODS if re.search(rf"\b{name}\b", all_code)]

    def replacement(match: re.Match[str]) -> str:
        if module := match["alias"] or match["tools"]:
            members = ", ".join(f"{name}={_CASE}.{_METHODS[name]}" for name in used)
            return f'{module} = __import__("types").SimpleNamespace({members})'
        listed = [each.split() for each in match["names"].strip("() ").split(",") if each.strip()]
        if listed == [["*"]]:
            listed = [[name] for name in used]
        if any(words[0] not in _METHODS for words in listed):
            return match[0]
        return "\n".join(f"{words[-1]} = {_CASE}.{_METHODS[words[0]]}" for words in listed)

    return _IMPORT.sub(replacement, source)
