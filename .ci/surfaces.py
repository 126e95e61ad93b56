"""Lists what a tree promises, from its text alone. Each fact can only be kept or lost."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path


def codes(tree: Path) -> Iterator[str]:
    """Give the codes and the layout's defaults, from listings that the tests keep true."""
    for listing in ("codes", "layout"):
        text = (tree / f"snapshots/release/{listing}.snap").read_text()
        yield from text.split("---\n")[-1].splitlines()


def python(tree: Path) -> Iterator[str]:
    """Give the names in `__all__`, their members, and the ways to call them."""
    defined: dict[str, ast.stmt] = {}
    for path in sorted(tree.glob("bindings/python/python/dhmap/*.py")):
        for node in ast.parse(path.read_text()).body:
            defined.update((name, node) for name in _names(node))
    exports = defined.get("__all__")
    for name in ast.literal_eval(exports.value) if isinstance(exports, ast.Assign) else []:
        yield from _python_facts(name, defined[name], defined)


def _names(node: ast.AST) -> list[str]:
    """Give what a statement defines, which in a constructor may be attributes of `self`."""
    match node:
        case ast.ClassDef() | ast.FunctionDef():
            return [node.name]
        case ast.Assign():
            return [ast.unparse(target).removeprefix("self.") for target in node.targets]
        case ast.AnnAssign():
            return [ast.unparse(node.target).removeprefix("self.")]
    return []


def _python_facts(name: str, node: ast.stmt, defined: dict[str, ast.stmt]) -> Iterator[str]:
    yield name
    match node:
        case ast.ClassDef():
            for base in map(ast.unparse, node.bases):
                yield f"{name} is a {base}"
                yield from _python_facts(name, defined[base], defined) if base in defined else []
            constructors = [it for it in node.body if _names(it) == ["__init__"]]
            stated = [it for init in constructors for it in ast.walk(init)]
            for member in node.body + [it for it in stated if isinstance(it, ast.AnnAssign)]:
                for own in _names(member):
                    if re.fullmatch(r"[a-z]\w*|__(?!slots)\w+__", own):
                        yield from _python_facts(f"{name}.{own}", member, defined)
        # Only the package can call what takes one of the compiled module's types.
        case ast.FunctionDef() if not re.search(r"_native\.|Handle", ast.unparse(node.args)):
            yield from (f"{name} is a {ast.unparse(it)}" for it in node.decorator_list)
            yield from (f"{name} {fact}" for fact in _calls(node.args))
        case ast.Assign():
            words = (it.value for it in ast.walk(node) if isinstance(it, ast.Constant))
            yield from (f"{name} may be {word!r}" for word in words)


def _calls(arguments: ast.arguments) -> Iterator[str]:
    """Give the parameters. A new one loses no fact, unless it is required or displaces another."""
    by_place = arguments.posonlyargs + arguments.args
    yield from (f"takes {it.arg} at {place}" for place, it in enumerate(by_place))
    every = by_place + arguments.kwonlyargs
    yield from (f"takes {it.arg}" for it in every)
    yield from (f"takes {rest}" for rest in ("vararg", "kwarg") if getattr(arguments, rest))
    defaults = arguments.defaults + arguments.kw_defaults
    optional = [
        (it, value) for it, value in zip(every[::-1], defaults[::-1], strict=False) if value
    ]
    yield from (f"has {it.arg}={ast.unparse(value)}" for it, value in optional)
    counts = range(len(every) - len(optional), len(every) + 1)
    yield from (f"can be called with {count} arguments" for count in counts)


def c(tree: Path) -> Iterator[str]:
    """Give the header's macros, constants, structs and functions, without parameters' names."""
    for header in tree.glob("bindings/c/include/*.h"):
        text = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", header.read_text())
        yield from re.findall(r"(?m)^#define \w+", text)
        yield from re.findall(r"DHMAP_\w+ = \d+", text)
        text = " ".join(re.sub(r"(?m)^#.*", "", text).split())
        yield from re.findall(r"typedef struct \w+ (?:{.*?} )?\w+;", text)
        for head, parameters in re.findall(r"([\w *]*\bdhmap_\w+)\((.*?)\);", text):
            types = re.sub(r" ?\w+(?=,|$)", "", parameters)
            yield f"{head.strip()}({types})"


def csharp(tree: Path) -> Iterator[str]:
    """Give each public type's members. An enum's have their numbers, by which Unity stores them."""
    declaration = r"(?ms)^    public ([^\n]*?(\w+))(?: : ([^\n]*))?\n    \{\n(.*?)^    \}"
    for path in tree.glob("bindings/dotnet/Dhmap/**/*.cs"):
        text = re.sub(r"(?m)^ *//.*\n", "", path.read_text())
        for head, name, bases, body in re.findall(declaration, text):
            yield head
            yield from (f"{name} is a {base}" for base in bases.split(", ") if base)
            if head.startswith("enum "):
                variants = (" ".join(it.split()) for it in body.strip(", \n").split(","))
                yield from (f"{name}: {it} at {place}" for place, it in enumerate(variants))
            for member in re.findall(
                r"(?m)^        public ([^(={;]*(?:[=!]=)?(?:\([^)]*\))?)", body
            ):
                yield f"{name}: {' '.join(member.split())}"
