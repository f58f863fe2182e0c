"""Which of the package's files a module runs, found by reading its imports. Their hashes keep the run store fresh."""

import ast
from functools import cache
from pathlib import Path

from advtopics.files import sha256

SOURCE = Path(__file__).resolve().parents[2]


def _file(module: str) -> Path | None:
    path = SOURCE.joinpath(*module.split("."))
    return next((found for found in (path.with_suffix(".py"), path / "__init__.py") if found.is_file()), None)


@cache
def imports(path: Path) -> frozenset[str]:
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return frozenset(name for name in names if name.startswith("advtopics."))


def code_files(*modules: str) -> list[Path]:
    """The modules' files and all that they import from the package, inside functions too, with their data files."""
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        path = _file(module)
        if path and path not in found:
            found.add(path)
            # The package's own __init__ imports nothing until asked.
            waiting += [] if module == "advtopics" else [module.rpartition(".")[0], *imports(path)]
    sources = {path: path.read_text("utf-8") for path in found}
    data = {
        neighbour
        for path, source in sources.items()
        for pattern in ("*.txt", "*.yaml")
        for neighbour in path.parent.glob(pattern)
        if f'"{neighbour.name}"' in source
    }
    return sorted(found | data)


@cache
def code_hashes(*modules: str) -> dict[str, str]:
    return {path.relative_to(SOURCE).as_posix(): sha256(path)[:16] for path in code_files(*modules)}


def model_code(estimator: str) -> dict[str, str]:
    """Hashes of every file that a job of this estimator runs."""
    return code_hashes("advtopics.experiments.fitting", f"advtopics.models.{estimator.partition('.')[0]}")
