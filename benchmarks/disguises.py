"""Copy a Python script as a student might who does not want it to be noticed. Each disguise adds to those before it."""

import ast
import builtins
import itertools
import random
from collections.abc import Callable

_WORDS = ("val", "tmp", "res", "item", "total", "data", "mat", "vec", "num", "out", "cur", "acc", "arr", "info", "elem")
_DEAD = (
    "{a} = {n} * {m} + len(str({n}))",
    "{a} = [{b} ** 2 for {b} in range({n})]",
    "{a} = {{'{b}': {n}, 'step': {m}}}",
    "if False:\n    print('{b}', {n})",
    "{a} = 0\nfor {b} in range({n}):\n    {a} += {b} % {m}",
    "def {a}({b}):\n    return max({b}, {n}) - min({b}, {m})",
)


def disguised(code: str, level: str, rng: random.Random) -> str:
    """Apply the disguises up to `level`, one of `LEVELS`."""
    tree = ast.parse(code)
    for name, disguise in _DISGUISES.items():
        disguise(tree, rng)
        if name == level:
            break
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n"


def _blocks(tree: ast.AST) -> list[list[ast.stmt]]:
    bodies = (getattr(node, "body", None) for node in ast.walk(tree))
    return [body for body in bodies if isinstance(body, list)]


def _layout(tree: ast.Module, rng: random.Random) -> None:
    """Drop the docstrings. Writing the tree out drops the comments, and changes the spacing and the quotes."""
    for block in _blocks(tree):
        kept = [each for each in block if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))]
        block[:] = kept or [ast.Pass()]


def _names(tree: ast.Module, rng: random.Random) -> None:
    nodes = list(ast.walk(tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own -= {"self", *vars(builtins), *(node.arg for node in nodes if isinstance(node, ast.keyword))}
    new = {name: f"{rng.choice(_WORDS)}_{number}" for number, name in enumerate(sorted(own))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new.get(node.arg, node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef) and node in tree.body:
            node.name = new.get(node.name, node.name)


def _order(tree: ast.Module, rng: random.Random) -> None:
    """Swap neighbouring statements that do not depend on each other."""
    for block, _ in itertools.product(_blocks(tree), range(4)):
        for number in range(len(block) - 1):
            if _are_independent(block[number], block[number + 1]) and rng.random() < 0.6:
                block[number], block[number + 1] = block[number + 1], block[number]


def _are_independent(one: ast.stmt, other: ast.stmt) -> bool:
    if isinstance(one, ast.FunctionDef | ast.Import) or isinstance(other, ast.FunctionDef | ast.Import):
        return type(one) is type(other)
    if not (isinstance(one, ast.Assign | ast.Expr) and isinstance(other, ast.Assign)):
        return False
    return _written(one).isdisjoint(_mentioned(other)) and _written(other).isdisjoint(_mentioned(one))


def _mentioned(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _written(statement: ast.stmt) -> set[str]:
    return {name for target in getattr(statement, "targets", ()) for name in _mentioned(target)}


def _dead_code(tree: ast.Module, rng: random.Random) -> None:
    """Put a piece of needless code before one statement in five."""
    numbers = itertools.count()
    for block in _blocks(tree):
        for position in reversed(range(len(block))):
            if rng.random() < 0.2:
                a, b = (f"{rng.choice(_WORDS)}{next(numbers)}" for _ in range(2))
                text = rng.choice(_DEAD).format(a=a, b=b, n=rng.randint(2, 60), m=rng.randint(2, 9))
                block[position:position] = ast.parse(text).body


class _Idioms(ast.NodeTransformer):
    """Spells operations in their other usual way."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.MatMult):
            return _expression("np.dot({}, {})", node.left, node.right)
        if isinstance(node.op, ast.Mult):
            return ast.BinOp(node.right, node.op, node.left)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        return _expression("np.transpose({})", node.value) if node.attr == "T" else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "attr", "")
        operands = list(node.args)
        if isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) not in ("np", "numpy"):
            operands.insert(0, node.func.value)
        if name in ("dot", "matmul") and len(operands) == 2:
            return ast.BinOp(operands[0], ast.MatMult(), operands[1])
        if name == "transpose" and len(operands) == 1:
            return ast.Attribute(operands[0], "T", ast.Load())
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        flipped = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}
        if len(node.ops) == 1 and type(node.ops[0]) in flipped:
            return ast.Compare(node.comparators[0], [flipped[type(node.ops[0])]()], [node.left])
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        return ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | list[ast.stmt]:
        self.generic_visit(node)
        value, target = node.value, ast.unparse(node.targets[0])
        if not (isinstance(value, ast.ListComp) and len(value.generators) == 1 and not value.generators[0].ifs):
            return node
        each, items, element = map(ast.unparse, (value.generators[0].target, value.generators[0].iter, value.elt))
        return ast.parse(f"{target} = []\nfor {each} in {items}:\n    {target}.append({element})").body


def _expression(form: str, *parts: ast.expr) -> ast.expr:
    return ast.parse(form.format(*map(ast.unparse, parts)), mode="eval").body


def _idioms(tree: ast.Module, rng: random.Random) -> None:
    _Idioms().visit(tree)


_DISGUISES: dict[str, Callable[[ast.Module, random.Random], None]] = {
    "layout": _layout,
    "names": _names,
    "order": _order,
    "dead code": _dead_code,
    "idioms": _idioms,
}
LEVELS = tuple(_DISGUISES)
