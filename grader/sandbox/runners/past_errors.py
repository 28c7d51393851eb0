"""Let a script go on after a statement that fails, as a notebook goes on after a cell."""

import ast


def going_on(source: bytes, path: str) -> ast.Module:
    """Return a script's syntax tree, in which the steps of the top level and of functions like `main` may fail."""
    tree = ast.parse(source, path)
    tree.body = [_guarded(statement) for statement in tree.body]
    return ast.fix_missing_locations(tree)


def _lists_steps(block: ast.If | ast.FunctionDef | ast.For) -> bool:
    """Tell whether a block may run a program's parts in turn: a function of nothing, or a loop that only calls."""
    if isinstance(block, ast.FunctionDef):
        return not ast.unparse(block.args)
    if isinstance(block, ast.For):
        # A loop that counts repeats one step, and would fail at each of its turns.
        counts = ast.unparse(block.iter).startswith("range(")
        return not counts and all(isinstance(statement, ast.Expr) for statement in block.body)
    return True


def _guarded(statement: ast.stmt) -> ast.stmt:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_docstring or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__"):
        return statement
    if isinstance(statement, ast.If | ast.FunctionDef | ast.For) and _lists_steps(statement):
        statement.body = [_guarded(each) for each in statement.body]
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
    return ast.copy_location(ast.Try([statement], [handler], [], []), statement)
