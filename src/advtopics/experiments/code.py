"""A digest of the code that some functions and classes run, found by reading the source.

It follows each name to its definition, through imports, so the rest of a file does not count. Neither do comments,
docstrings, types, messages or the file that a definition is in. It is the same under every Python.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from advtopics.files import digest, sha256

SOURCE = Path(__file__).resolve().parents[2]
ONLY_MESSAGES = ("advtopics.errors", "advtopics.progress")
DATA_SUFFIXES = (".txt", ".yaml", ".json", ".jinja")


class _WithoutWording(ast.NodeTransformer):
    """Removes what cannot change a result."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring or _calls(node.value, "say") else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _calls(node, "track"):  # a progress bar around its first argument
            return self.visit(node.args[0])
        node.keywords = [keyword for keyword in node.keywords if keyword.arg != "activity"]  # a progress bar's title
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.Constant(None)
        return self.generic_visit(node)

    def visit_Import(self, node: ast.AST) -> None:
        """What a name was imported from is noted where the name is used."""

    visit_ImportFrom = visit_Import


def _calls(node: ast.AST, function: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == function


def _spelled(node: Any) -> Any:
    """A syntax tree as JSON. ``ast.dump`` would differ between Pythons, which add fields that are mostly empty."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.JoinedStr):  # 3.12 ends some formats with an empty string
        return ["f", *(part for part in map(_spelled, node.values) if part != "''")]
    if isinstance(node, ast.AST):
        fields = {name: _spelled(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return [type(node).__name__, fields]
    return [_spelled(item) for item in node] if isinstance(node, list) else node


def _defined_name(statement: ast.stmt) -> str | None:
    """The one name that a top-level statement defines. Any other statement runs for whoever uses the module."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.AugAssign(target=ast.Name(id=name)):
            return name
    return None


class _Module:
    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path
        tree = ast.parse(path.read_bytes())
        self.imported: dict[str, set[str]] = defaultdict(set)  # a name, and the dotted names that it may stand for
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)
        self.statements: dict[str | None, list[ast.stmt]] = defaultdict(list)
        for statement in _WithoutWording().visit(tree).body:
            is_for_types = isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"
            if not is_for_types:
                self.statements[_defined_name(statement)].append(statement)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                folders = self.path.relative_to(SOURCE).parts[: -node.level] if node.level else ()
                origin = ".".join([*folders, *filter(None, [node.module]), alias.name])
                self.imported[alias.asname or alias.name].add(origin)
            elif alias.asname:
                self.imported[alias.asname].add(alias.name)
            else:
                package = alias.name.partition(".")[0]
                self.imported[package].add(package)

    def uses(self, node: ast.AST) -> Iterator[str]:
        """The dotted names, as seen from outside this module, that a statement refers to."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            yield from self.origins(node.id, attributes)
        for child in ast.iter_child_nodes(node):
            yield from self.uses(child)

    def origins(self, name: str, attributes: Collection[str] = ()) -> list[str]:
        own = [f"{self.name}.{name}"] if name in self.statements else []
        return [".".join([origin, *attributes]) for origin in [*own, *self.imported.get(name, ())]]

    def data_files(self, statement: ast.stmt) -> Iterator[Path]:
        """The files beside the module that a statement names."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.endswith(DATA_SUFFIXES):
                yield from (path for path in self.path.parent.iterdir() if path.name == node.value)


@cache
def _module(name: str) -> _Module | None:
    """One of this package's modules, or a stage's script."""
    package = name.partition(".")[0]
    path = (SOURCE.parent if package == "stages" else SOURCE).joinpath(*name.split("."))
    found = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
    return _Module(name, found[0]) if found and package in ("advtopics", "stages") else None


def _locate(dotted: str) -> tuple[_Module, str | None] | None:
    """The module that a dotted name lies in and its name there, or None if it is a library's."""
    parts = dotted.split(".")
    for length in range(len(parts), 0, -1):
        if module := _module(".".join(parts[:length])):
            return module, parts[length] if length < len(parts) else None
    return None


@cache
def _definition(module: _Module, name: str | None) -> tuple[list[str], list[str]]:
    """What a name of a module (None: its other statements) adds to a digest, and the dotted names that it uses."""
    statements = module.statements.get(name, [])
    parts = [digest(_spelled(statements))] if statements else []
    parts += [sha256(path) for statement in statements for path in module.data_files(statement)]
    used = [dotted for statement in statements for dotted in module.uses(statement)]
    return parts, used + list(module.imported.get(name, ()) if name else ())


def code_digest(*roots: Any, ignoring: Collection[str] = ()) -> str:
    """``roots`` are functions, classes or dotted names. ``ignoring`` names modules or definitions to stop at."""
    waiting = [root if isinstance(root, str) else f"{root.__module__}.{root.__name__}" for root in roots]
    for root in waiting:
        if _locate(root) is None:
            raise LookupError(f"{root} is not in {SOURCE}, so its edits could not be followed.")
    seen, parts = set[str](), set[str]()
    while waiting:
        dotted = waiting.pop()
        if dotted in seen:
            continue
        seen.add(dotted)
        if (place := _locate(dotted)) is None:
            parts.add(dotted)
            continue
        module, name = place
        if module.name in (*ONLY_MESSAGES, *ignoring) or name in ignoring:
            continue
        for defined in {None, name} if name else {None, *module.statements}:
            own, used = _definition(module, defined)
            parts.update(own)
            waiting += used
    return digest(sorted(parts))
