"""Tell from a script's source that it cannot change a library, so that its runs may share a process.

The rules allow the little that ordinary scripts use. Any other script is graded the same, only with a fork for each
run.
"""

import ast
import re
from collections.abc import Sequence

from grader.source.files import Source

# Libraries whose state can be changed only by assigning to an attribute, through one of `_STATEFUL`, or in ways that
# the sandbox undoes between runs: generators, figures, matplotlib's settings and the filters on warnings.
LIBRARIES = frozenset(
    """__future__ argparse bisect collections copy csv dataclasses datetime enum fractions functools heapq io itertools
    json math matplotlib.pyplot matplotlib.ticker numpy numpy.linalg numpy.random numpy.typing operator os.path pandas
    pathlib random re statistics string textwrap time typing warnings""".split()  # noqa: SIM905
)
# Of these, only the named members may be used.
_MEMBERS = {
    "matplotlib": {"pyplot", "style", "ticker", "use"},
    "os": {"getcwd", "linesep", "listdir", "makedirs", "mkdir", "path", "remove", "sep"},
    "sys": {"argv", "exit", "float_info", "maxsize", "stderr", "stdin", "stdout", "version_info"},
}
# Names that reach any attribute, and names of a library's settings and tables, whatever object they are taken from.
_STATEFUL = re.compile(
    r"""_\w* | (?:get|set|del)attr | attrgetter | methodcaller | exec | eval | globals | locals | vars | breakpoint
    | update_wrapper | total_ordering | (?:un|de)?register\w* | field_size_limit | setstate | set_bit_generator
    | set_printoptions | set_string_function | seterr\w* | setbufsize | errstate | printoptions | sctypeDict
    | typecodes | masked_print_option | (?:re)?set_option | options | option_context | set_eng_float_format | api
    | rcParams\w* | colormaps | color_sequences | cm | mpl | library | available\w* | set_loglevel | filters
    | onceregistry | dispatch_table | EXCLUDED_ATTRIBUTES""",
    re.VERBOSE,
)
_HARMLESS_NAMES = {"_", "__name__", "__file__", "__init__", "__doc__"}
# What scripts set on their own arrays and frames.
_ATTRIBUTES_OF_DATA = {"columns", "index", "name", "shape"}


def may_share(sources: Sequence[Source]) -> bool:
    """Tell whether these files, which are a script and the student's modules that it imports, keep to the rules."""
    own = {source.file.partition("/")[0].removesuffix(".py") for source in sources}
    return all(source.tree is not None and _Rules(source.tree, own).are_kept() for source in sources)


class _Rules:
    """The rules, applied to one file. `own` has the names of the student's modules."""

    def __init__(self, tree: ast.Module, own: set[str]) -> None:
        self._own = own
        self._nodes = list(ast.walk(tree))
        # The module that each imported name stands for.
        self._imported: dict[str, str] = {}

    def are_kept(self) -> bool:
        imports = [node for node in self._nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        if not all(map(self._import_is_safe, imports)):
            return False
        attributes = [node for node in self._nodes if isinstance(node, ast.Attribute)]
        owners = {node.value for node in attributes}
        names = [node for node in self._nodes if isinstance(node, ast.Name) and node not in owners]
        return all(map(self._attribute_is_safe, attributes)) and all(map(self._name_is_safe, names))

    def _import_is_safe(self, node: ast.Import | ast.ImportFrom) -> bool:
        for alias in node.names:
            if isinstance(node, ast.Import):
                package = alias.name.partition(".")[0]
                self._imported[alias.asname or package] = alias.name if alias.asname else package
                is_safe = alias.name in LIBRARIES or alias.name in _MEMBERS or package in self._own
            else:
                self._imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                is_safe = self._member_is_safe(node.module or "", alias.name) and not node.level
            if not is_safe:
                return False
        return True

    def _member_is_safe(self, module: str, member: str) -> bool:
        """Tell whether `from module import member` is safe."""
        if module in _MEMBERS:
            return member in _MEMBERS[module]
        is_known = module in LIBRARIES or module.partition(".")[0] in self._own
        return is_known and member not in ("*", *_MEMBERS) and not _is_stateful(member)

    def _attribute_is_safe(self, node: ast.Attribute) -> bool:
        owner = node.value.id if isinstance(node.value, ast.Name) else ""
        if owner == "self" and not node.attr.startswith("__"):
            return True
        if not isinstance(node.ctx, ast.Load):
            return bool(owner) and owner not in self._imported and node.attr in _ATTRIBUTES_OF_DATA
        if self._imported.get(owner) in _MEMBERS:
            return node.attr in _MEMBERS[self._imported[owner]]
        return node.attr not in _MEMBERS and not _is_stateful(node.attr) and not _is_stateful(owner)

    def _name_is_safe(self, node: ast.Name) -> bool:
        """Tell whether a name that stands by itself is safe. A module that is passed around cannot be followed."""
        return self._imported.get(node.id) not in _MEMBERS and not _is_stateful(node.id)


def _is_stateful(name: str) -> bool:
    return name not in _HARMLESS_NAMES and _STATEFUL.fullmatch(name) is not None
