"""Turn source files into a zip of bytecode, noting what each module imports."""

import ast
import importlib.util
import marshal
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypedDict

# A .pyc's flags, source time and source size: never checked, as there is no source beside it.
HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
# Without docstrings and asserts, as `python -OO` runs.
OPTIMIZE = 2


class Module(TypedDict):
    file: str
    eager: list[str]  # the modules that its top level imports
    lazy: list[str]  # the modules that its functions import


def module_name(file: str) -> str:
    return file.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def find_imports(node: ast.AST, package: str, lazy: bool = False) -> Iterator[tuple[str, bool]]:
    """Yield each dotted name that the code may import, and whether that is inside a function."""
    match node:
        case ast.Import(names=names):
            yield from ((alias.name, lazy) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level) if package or not level:
            base = importlib.util.resolve_name("." * level + (module or ""), package)
            yield from ((f"{base}.{alias.name}", lazy) for alias in names)
        case ast.Attribute(value=ast.Name(id="np" | "numpy"), attr=name):
            yield f"numpy.{name}", lazy  # numpy imports its subpackages when they are first named
        case ast.If(test=test) if is_never_true(test):
            node = ast.Module(node.orelse, [])
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            lazy = True
    for child in ast.iter_child_nodes(node):
        yield from find_imports(child, package, lazy)


def is_never_true(test: ast.expr) -> bool:
    """Return whether a condition is always false in a module that a browser imports."""
    match test:
        case ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"):
            return True
        case ast.Compare(left=ast.Name(id="__name__"), comparators=[ast.Constant("__main__")]):
            return isinstance(test.ops[0], ast.Eq)
        case ast.Compare(left=ast.Attribute(attr="platform"), comparators=[ast.Constant("win32")]):
            return isinstance(test.ops[0], ast.Eq)
    return False


def compile_all(
    files: Iterable[tuple[str, bytes]], target: Path, optimize: int
) -> dict[str, Module]:
    """Write `files` to the zip `target`, with bytecode in place of source; return the modules."""
    modules: dict[str, Module] = {}
    with zipfile.ZipFile(target, "w") as archive:
        for file, content in files:
            found: list[tuple[str, bool]] = []
            if file.endswith(".py"):
                syntax = ast.parse(content, file)
                package = file.rpartition("/")[0].replace("/", ".")
                found = sorted(set(find_imports(syntax, package)))
                code = compile(syntax, file, "exec", dont_inherit=True, optimize=optimize)
                file, content = f"{file}c", HEADER + marshal.dumps(code)
            if file.endswith((".pyc", ".so")):
                modules[module_name(file)] = {
                    "file": file,
                    "eager": [name for name, lazy in found if not lazy],
                    "lazy": [name for name, lazy in found if lazy],
                }
            archive.writestr(zipfile.ZipInfo(file), content)
    return modules
