"""The strings that Python code fixes, followed through names, imports and files."""

from __future__ import annotations

import ast
import posixpath
from typing import Union

from modules import FUNCTIONS, Bindings, Files, Module
from texts import Text, Unknown, lines_of, literal

# They change only a string's type or its white space.
SAME_TEXT = {"encode", "decode", "strip", "lstrip", "rstrip", "dedent", "bytes", "str"}
SEQUENCES = {"tuple", "list"}
SAME_PATH = {"Path", "PurePath", "abspath", "realpath", "normpath", "resolve"}
SAME_PATH |= {"absolute", "str", "fspath", "as_posix"}
MAX_STEPS = 1_000_000

Named = Union[ast.expr, Module]


def name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def receiver_of(call: ast.Call) -> ast.expr | None:
    return call.func.value if isinstance(call.func, ast.Attribute) else None


class Values:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.steps = 0
        # The literals and the files that were reached.
        self.read: set[ast.AST] = set()
        self.opened: set[str] = set()

    def member(self, module: Module, name: str) -> Named:
        values = module.definitions.get((module.tree, name), [])
        if len(values) == 1 and values[0]:
            return self.follow(values[0], {})[0]
        inner = not values and module.path.endswith("/__init__.py")
        found = self.files.imported(module, name, 1) if inner else None
        if not found:
            raise Unknown
        return found

    def target_of(self, alias: ast.alias) -> Named:
        user = self.files.owners[alias]
        statement = user.parents[alias]
        if not isinstance(statement, ast.ImportFrom):
            name = alias.name if alias.asname else alias.name.split(".")[0]
            found = self.files.imported(user, name, 0)
        else:
            package, level = statement.module or "", statement.level
            source = self.files.imported(user, package, level)
            if source and source is not user:
                return self.member(source, alias.name)
            found = self.files.imported(user, f"{package}.{alias.name}", level)
        if not found:
            raise Unknown
        return found

    def follow(
        self, node: ast.expr | ast.alias, bindings: Bindings
    ) -> tuple[Named, Bindings]:
        """What a name stands for."""
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unknown
        if isinstance(node, ast.alias):
            return self.target_of(node), {}
        if isinstance(node, ast.Attribute):
            owner = self.follow(node.value, bindings)[0]
            if isinstance(owner, Module):
                return self.member(owner, node.attr), {}
        if not isinstance(node, ast.Name) or node.id == "__file__":
            return node, bindings
        module = self.files.owners[node]
        for depth, scope in enumerate(module.scopes_of(node)):
            hidden = depth and isinstance(scope, ast.ClassDef)
            if hidden or (scope, node.id) not in module.definitions:
                continue
            if node.id in bindings and isinstance(scope, FUNCTIONS):
                return self.follow(bindings[node.id], {})
            value = module.latest(scope, node)
            if value is None or (
                getattr(value, "lineno", 0) > node.lineno and not depth
            ):
                break
            return self.follow(value, bindings)
        raise Unknown

    def resolve(self, node: ast.expr, bindings: Bindings) -> tuple[ast.expr, Bindings]:
        named, bindings = self.follow(node, bindings)
        if isinstance(named, Module):
            raise Unknown
        return named, bindings

    def items(self, node: ast.expr, bindings: Bindings) -> list[Text]:
        """A string's text, or the text of each in a list."""
        node, bindings = self.resolve(node, bindings)
        if isinstance(node, ast.Constant) and node.value is None:
            return []
        if isinstance(getattr(node, "value", None), (str, bytes)) or (
            isinstance(node, ast.JoinedStr)
            and all(isinstance(part, ast.Constant) for part in node.values)
        ):
            self.read.update(ast.walk(node))
            module = self.files.owners[node]
            return [literal(node, module.path, module.lines)]
        if isinstance(node, (ast.List, ast.Tuple)):
            return [text for item in node.elts for text in self.items(item, bindings)]
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            terms = terms_of(node)
            parts = [text for term in terms for text in self.items(term, bindings)]
            return parts if self.is_list(terms[0], bindings) else [Text.join("", parts)]
        if isinstance(node, ast.Call):
            return self.result_of(node, bindings)
        raise Unknown

    def string(self, node: ast.expr, bindings: Bindings) -> str:
        return "".join(part.text for part in self.items(node, bindings))

    def is_list(self, node: ast.expr, bindings: Bindings) -> bool:
        node, bindings = self.resolve(node, bindings)
        if isinstance(node, ast.BinOp):
            return self.is_list(terms_of(node)[0], bindings)
        if isinstance(node, ast.Call):
            return name_of(node) in SEQUENCES | {"readlines"}
        return isinstance(node, (ast.List, ast.Tuple))

    def result_of(self, call: ast.Call, bindings: Bindings) -> list[Text]:
        receiver, name = receiver_of(call), name_of(call)
        if name == "join" and receiver and len(call.args) == 1:
            between = self.string(receiver, bindings)
            return [Text.join(between, self.items(call.args[0], bindings))]
        if name in ("read", "readlines", "read_text", "read_bytes") and receiver:
            path = self.path(receiver, bindings)
            text = self.files.text(path)
            if text is None:
                raise Unknown
            self.opened.add(path)
            lines = lines_of(path, text)
            return lines if name == "readlines" else [Text.join("", lines)]
        if name in SAME_TEXT | SEQUENCES:
            if receiver and getattr(receiver, "id", "") not in ("str", "textwrap"):
                if "strip" not in name or not call.args:
                    return self.items(receiver, bindings)
            elif call.args:
                return self.items(call.args[0], bindings)
        raise Unknown

    def path(self, node: ast.expr, bindings: Bindings) -> str:
        """Of a path or an open file. A relative one is taken to lie beside its module."""
        folder = posixpath.dirname(self.files.owners[node].path)
        return posixpath.normpath(posixpath.join(folder, self.spelled(node, bindings)))

    def spelled(self, node: ast.expr, bindings: Bindings) -> str:
        node, bindings = self.resolve(node, bindings)
        if isinstance(node, ast.Name):
            return self.files.owners[node].path
        if isinstance(node, ast.Attribute) and node.attr == "parent":
            return posixpath.dirname(self.spelled(node.value, bindings))
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Div, ast.Add)):
            left, right = (self.spelled(n, bindings) for n in (node.left, node.right))
            divides = isinstance(node.op, ast.Div)
            return posixpath.join(left, right) if divides else left + right
        if not isinstance(node, ast.Call):
            return self.string(node, bindings)

        name, receiver = name_of(node), receiver_of(node)
        operands = list(node.args)
        if receiver and (name in ("joinpath", "with_name") or not operands):
            operands.insert(0, receiver)
        if name == "open":
            is_method = receiver and getattr(receiver, "id", "") not in ("io", "codecs")
            operands = [receiver] if receiver and is_method else operands[:1]
        elif name not in SAME_PATH | {"join", "joinpath", "dirname", "with_name"}:
            raise Unknown
        parts = [self.spelled(operand, bindings) for operand in operands] or [""]
        if name in ("dirname", "with_name"):
            parts[0] = posixpath.dirname(parts[0])
        return posixpath.join(*parts)

    def is_known(self, node: ast.expr, bindings: Bindings | None = None) -> bool:
        try:
            self.items(node, bindings or {})
        except Unknown:
            return False
        return True

    def known_parts(self, node: ast.expr | None, bindings: Bindings) -> list[Text]:
        """Those of a list's items or of a sum's terms that are known."""
        if node is None:
            return []
        try:
            node, bindings = self.resolve(node, bindings)
        except Unknown:
            return []
        if self.is_known(node, bindings):
            return self.items(node, bindings)
        parts = terms_of(node) if isinstance(node, ast.BinOp) else []
        if isinstance(node, (ast.List, ast.Tuple)):
            parts = node.elts
        return [
            text
            for part in parts
            if part is not node
            for text in self.known_parts(part, bindings)
        ]


def terms_of(node: ast.expr) -> list[ast.expr]:
    """Of a sum, which may be too long to recurse over."""
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)]
