"""Follow values through Python code, and list the chains of up to three operations that feed each other.

A chain is the same whatever the variables are called, in whichever order independent statements stand, whether a step
has a variable or a function of its own, and in whichever of the usual spellings an operation is written.
"""

import ast
import re
from collections.abc import Iterable

from grader.source.files import parse

_Chain = tuple[str, ...]
_Value = tuple[_Chain, ...]
"""The chains of one or two operations that end in a value."""
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp

_SAME_OPERATION = {
    "dot": "MatMult",
    "matmul": "MatMult",
    "transpose": "T",
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "power": "Pow",
    "pow": "Pow",
    "asarray": "array",
    "absolute": "abs",
    "Gt": "Lt",
    "GtE": "LtE",
}
_ANY_ORDER = frozenset({"Add", "Mult", "Eq", "NotEq", "And", "Or", "print"})
_READ_NAME = re.compile(r"\b(\w++)(?! *[-+*/]?=[^=])")
"""A name that is not the target of an assignment. A search of the text is much quicker than one of the tree."""
_CHAINS_PER_VALUE = 10
_BROKEN_LINES = 30


def chains_in(code: str) -> list[tuple[int, _Chain]]:
    """Return each chain with the line of its last operation."""
    tree = _parse_around_faults(code)
    if tree is None:
        return []
    try:
        return _Flow(tree, code).chains
    except RecursionError:  # An expression of hundreds of terms.
        return []


def _parse_around_faults(code: str) -> ast.Module | None:
    """Parse the code. A few lines that are no Python, such as a notebook's magics, are left out."""
    lines = code.split("\n")
    for _ in range(_BROKEN_LINES):
        try:
            return parse("\n".join(lines))
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            line = lines[number]
            indentation = line[: len(line) - len(line.lstrip())]
            opens_block = re.match(r"\s*(?:def|class|for|while|if|with)\b", line)
            lines[number] = indentation + ("if True:" if opens_block else "pass")
            if lines[number] == line:
                return None
        except (ValueError, RecursionError, MemoryError):
            return None
    return None


class _Flow:
    """Walks the code once, from the top. A function of the student's is walked when it is first called."""

    def __init__(self, tree: ast.Module, code: str) -> None:
        self.chains: list[tuple[int, _Chain]] = []
        self._variables: dict[str, _Value] = {}
        self._unwalked: dict[str, _Function] = {}
        self._results: dict[str, _Value] = {}
        self._returned: _Value = ()
        self._line = 1
        self._read = set(_READ_NAME.findall(code))
        self._block(tree.body)
        while self._unwalked:
            self._call_own(next(reversed(self._unwalked)), [])

    def _block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self._line = statement.lineno
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Assign):
            if not all(map(self._is_never_read, node.targets)):
                value = self._value(node.value)
                for target in node.targets:
                    self._assign(target, value)
        elif isinstance(node, ast.Expr):
            self._value(node.value)
        elif isinstance(node, ast.AnnAssign):
            self._assign(node.target, self._value(node.value))
        elif isinstance(node, ast.AugAssign):
            if not self._is_never_read(node.target):
                operands = [self._value(node.target), self._value(node.value)]
                self._assign(node.target, self._apply(type(node.op).__name__, operands))
        elif isinstance(node, ast.Return):
            self._returned = _joined(self._returned, self._value(node.value))
        elif isinstance(node, _Function):
            self._unwalked[node.name] = node
        elif not (isinstance(node, ast.If) and isinstance(node.test, ast.Constant) and not node.test.value):
            self._compound(node)

    def _is_never_read(self, target: ast.expr) -> bool:
        return isinstance(target, ast.Name) and target.id not in self._read

    def _compound(self, node: ast.stmt) -> None:
        if isinstance(node, ast.For):
            self._assign(node.target, self._apply("each", [self._value(node.iter)]))
        elif isinstance(node, ast.If | ast.While):
            self._apply("if", [self._value(node.test)])
        elif isinstance(node, ast.With):
            for item in node.items:
                self._assign(item.optional_vars, self._value(item.context_expr))
        for field in ("body", "orelse", "finalbody"):
            self._block(getattr(node, field, ()))
        for branch in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            self._block(branch.body)

    def _assign(self, target: ast.expr | None, value: _Value) -> None:
        if isinstance(target, ast.Name):
            self._variables[target.id] = value
        elif isinstance(target, ast.Attribute):
            self._variables[f".{target.attr}"] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._assign(each, value)
        elif isinstance(target, ast.Subscript):
            self._assign(target.value, self._apply("store", [self._value(target), value]))

    def _value(self, node: ast.AST | None) -> _Value:
        if node is None:
            return ()
        if isinstance(node, ast.Name):
            return self._variables.get(node.id, ())
        if isinstance(node, ast.Constant):
            return ((repr(node.value)[:30] if not isinstance(node.value, int) else hex(node.value)[:30],),)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.Attribute):
            return self._variables.get(f".{node.attr}") or self._apply(node.attr, [self._value(node.value)])
        if isinstance(node, ast.BinOp):
            return self._apply(type(node.op).__name__, [self._value(node.left), self._value(node.right)])
        if isinstance(node, ast.Compare):
            operands = [self._value(each) for each in (node.left, *node.comparators)]
            is_flipped = isinstance(node.ops[0], ast.Gt | ast.GtE)
            return self._apply(type(node.ops[0]).__name__, operands[::-1] if is_flipped else operands)
        if isinstance(node, _Comprehension):
            return self._comprehension(node)
        parts = [self._value(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        if isinstance(node, ast.FormattedValue | ast.JoinedStr | ast.Starred):
            return _joined(*parts)
        if isinstance(node, ast.Tuple | ast.List):
            return self._apply("sequence", parts) if parts else ()
        return self._apply(type(getattr(node, "op", node)).__name__, parts)

    def _comprehension(self, node: _Comprehension) -> _Value:
        """Give the chains of the loop with `append` that does the same."""
        for loop in node.generators:
            self._assign(loop.target, self._apply("each", [self._value(loop.iter)]))
            for test in loop.ifs:
                self._apply("if", [self._value(test)])
        return self._apply("append", [self._value(node.value if isinstance(node, ast.DictComp) else node.elt)])

    def _call(self, node: ast.Call) -> _Value:
        arguments = [self._value(each) for each in node.args]
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "call")
        if name in self._unwalked or name in self._results:
            return self._call_own(name, arguments + [self._value(each.value) for each in node.keywords])
        arguments += [self._apply(f"{each.arg}=", [self._value(each.value)]) for each in node.keywords]
        if not isinstance(node.func, ast.Attribute):
            return self._apply(name, arguments)
        if name == "append" and len(arguments) == 1:
            self._assign(node.func.value, self._apply(name, arguments))
            return ()
        # `a.dot(b)` is `numpy.dot(a, b)`.
        owner = node.func.value
        root = owner
        while isinstance(root, ast.Attribute):
            root = root.value
        is_library = isinstance(root, ast.Name) and root.id not in self._variables
        if not is_library:
            arguments.insert(0, self._value(owner))
        return _joined(*arguments) if name == "format" else self._apply(name, arguments)

    def _call_own(self, name: str, arguments: list[_Value]) -> _Value:
        if name not in self._unwalked:
            return self._results[name]
        function = self._unwalked.pop(name)
        self._results[name] = ()  # For a function that calls itself.
        outside = self._variables, self._returned, self._line
        parameters = [each.arg for each in function.args.args]
        if parameters[:1] == ["self"]:
            arguments = [(), *arguments]
        self._variables = (
            self._variables | dict.fromkeys(parameters, ()) | dict(zip(parameters, arguments, strict=False))
        )
        self._returned = ()
        self._block(function.body)
        self._results[name] = self._returned
        attributes = {each: value for each, value in self._variables.items() if each.startswith(".")}
        self._variables, self._returned, self._line = outside
        self._variables |= attributes
        return self._results[name]

    def _apply(self, operation: str, operands: list[_Value]) -> _Value:
        """Note the chains that end in this operation, and return its value."""
        operation = _SAME_OPERATION.get(operation, operation)
        value: list[_Chain] = [(operation,)]
        for position, operand in enumerate(operands):
            step = operation if not position or operation in _ANY_ORDER else f"{operation} {position}"
            for chain in operand:
                self.chains.append((self._line, (*chain, step)))
                if len(chain) == 1:
                    value.append((chain[0], operation))
        return tuple(value[:_CHAINS_PER_VALUE])


def _joined(*values: _Value) -> _Value:
    return tuple(dict.fromkeys(chain for value in values for chain in value))[:_CHAINS_PER_VALUE]
