"""Find the names that a Python file defines for those who import it."""

import ast


def defined_names(tree: ast.Module, own_only: bool = False) -> set[str]:
    """Return, in lower case, the names that may be functions or classes once the file has run.

    With `own_only`, those that it imports or takes from elsewhere are left out.
    """
    names = set()
    pending: list[ast.AST] = list(tree.body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign) and (not own_only or isinstance(node.value, ast.Lambda)):
            names |= {target.id for target in node.targets if isinstance(target, ast.Name)}
        elif isinstance(node, ast.alias) and not own_only:
            names.add(node.asname or node.name)
        elif isinstance(node, ast.stmt):
            pending += ast.iter_child_nodes(node)
    return {name.lower() for name in names}
