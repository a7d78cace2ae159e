"""Python's modules, and what each name in them stands for."""

from __future__ import annotations

import ast
import posixpath
from collections import defaultdict
from typing import Dict, Iterator, List, Tuple, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
Bindings = Dict[str, ast.expr]
# What sets a name in a scope: a value, an import, or None for anything else.
Definitions = Dict[Tuple[ast.AST, str], List[Union[ast.expr, ast.alias, None]]]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.Module)
CHANGES_LIST = {"append", "extend", "insert", "remove", "pop", "clear"}
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Module:
    def __init__(self, path: str, source: str) -> None:
        self.path, self.lines = path, source.split("\n")
        self.tree = ast.parse(source)
        self.nodes = list(ast.walk(self.tree))
        self.parents = {
            child: node for node in self.nodes for child in ast.iter_child_nodes(node)
        }
        self.definitions: Definitions = defaultdict(list)
        for node in self.nodes:
            self.note_definition(node)

    def scopes_of(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            if isinstance(node, SCOPES):
                yield node

    def function_around(self, node: ast.AST) -> Function | None:
        return next((s for s in self.scopes_of(node) if isinstance(s, FUNCTIONS)), None)

    def note_definition(self, node: ast.AST) -> None:
        parent = self.parents.get(node)
        names: list[str] = []
        value: ast.expr | ast.alias | None = None
        everywhere = False
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names = [node.id]
            if isinstance(parent, (ast.Assign, ast.AnnAssign)):
                value = parent.value
            elif isinstance(parent, ast.withitem):
                value = parent.context_expr
        elif isinstance(node, ast.arg):
            names = [node.arg]
        elif isinstance(node, ast.alias):
            names, value = [node.asname or node.name.split(".")[0]], node
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            names, everywhere = node.names, True
        elif isinstance(node, ast.Name) and isinstance(parent, ast.Attribute):
            names, everywhere = [node.id] * (parent.attr in CHANGES_LIST), True
        for name in names:
            scopes = list(self.scopes_of(node))
            for scope in scopes if everywhere else scopes[:1]:
                self.definitions[scope, name].append(value)

    def bind(self, function: Function, call: ast.Call) -> Bindings:
        names = [a.arg for a in function.args.posonlyargs + function.args.args]
        bound = dict(zip(reversed(names), reversed(function.args.defaults)))
        marks = {getattr(mark, "id", "") for mark in function.decorator_list}
        in_class = isinstance(self.parents[function], ast.ClassDef)
        bound.update(zip(names[in_class and "staticmethod" not in marks :], call.args))
        bound.update((k.arg, k.value) for k in call.keywords if k.arg)
        if is_spread(call):
            given = {k.arg for k in call.keywords} | set(names[: len(call.args)])
            bound = {name: value for name, value in bound.items() if name in given}
        return {
            name: value
            for name, value in bound.items()
            if len(self.definitions.get((function, name), [])) == 1
        }

    def latest(self, scope: ast.AST, use: ast.Name) -> ast.expr | ast.alias | None:
        """A script may give one name to each of its kernels in turn."""
        values = self.definitions[scope, use.id]
        if len(values) == 1 or next(self.scopes_of(use)) is not scope:
            return values[0] if len(values) == 1 else None
        before = []
        for value in values:
            if not isinstance(value, ast.expr):
                return None
            setter = self.parents[value]
            if isinstance(setter, ast.withitem):
                setter = self.parents[setter]
            if self.parents[setter] is not scope:
                return None
            if (value.end_lineno or 0) < use.lineno:
                before.append(value)
        return max(before, key=lambda value: value.lineno, default=None)


def is_spread(call: ast.Call) -> bool:
    """Whether it has `*args` or `**kwargs`, which may hold any argument."""
    return any(isinstance(a, ast.Starred) for a in call.args) or any(
        k.arg is None for k in call.keywords
    )


class Files:
    """The texts that warplint has given. It is asked for any other."""

    def __init__(self, texts: dict[str, str | None]) -> None:
        self.texts = texts
        self.wanted: set[str] = set()
        self.modules: dict[str, Module] = {}
        self.owners: dict[ast.AST, Module] = {}

    def text(self, path: str) -> str | None:
        if path not in self.texts:
            self.wanted.add(path)
        return self.texts.get(path)

    def module(self, path: str) -> Module:
        if path not in self.modules:
            self.modules[path] = module = Module(path, self.texts[path] or "")
            self.owners.update(dict.fromkeys(module.nodes, module))
        return self.modules[path]

    def imported(self, user: Module, name: str, level: int) -> Module | None:
        """An absolute name is sought from each folder above its user."""
        folders = [posixpath.dirname(user.path)]
        while folders[-1] != "/":
            folders.append(posixpath.dirname(folders[-1]))
        for folder in folders[level - 1 : level] if level else folders:
            stem = posixpath.join(folder, *filter(None, name.split(".")))
            for path in [f"{stem}.py"] * bool(name) + [f"{stem}/__init__.py"]:
                if self.text(path) is not None:
                    try:
                        return self.module(path)
                    except UNPARSABLE:
                        return None
        return None
