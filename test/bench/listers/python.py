"""Prints the definitions of the Python files named on stdin, by Python's own parser: path, tab, name."""
import ast
import sys


def definitions(node, scope, in_function, owner):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            name = scope + [child.name]
            is_class = isinstance(child, ast.ClassDef)
            yield name
            yield from definitions(child, name, not is_class, name if is_class else owner)
            continue
        if isinstance(child, (ast.Assign, ast.AnnAssign)):
            for target in child.targets if isinstance(child, ast.Assign) else [child.target]:
                for part in ast.walk(target):
                    if not isinstance(getattr(part, "ctx", None), ast.Store):
                        continue
                    if isinstance(part, ast.Name) and not in_function:
                        yield scope + [part.id]
                    elif owner and isinstance(part, ast.Attribute) and getattr(part.value, "id", "") == "self":
                        yield owner + [part.attr]
        yield from definitions(child, scope, in_function, owner)


for path in sys.stdin.read().splitlines():
    with open(path, "rb") as source:
        for name in definitions(ast.parse(source.read()), [], False, None):
            print(path, ".".join(name), sep="\t")
