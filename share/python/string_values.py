"""The strings that a Python file fixes, with the place of each character."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections import defaultdict
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
Bindings = Dict[str, ast.expr]
# A name's value in a scope; None if something other than `name = value` sets it.
Definitions = Dict[Tuple[ast.AST, str], List[Optional[ast.expr]]]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.Module)
# They change only a string's type or its white space.
SAME_TEXT = {"encode", "decode", "strip", "lstrip", "rstrip", "dedent", "bytes", "str"}
SEQUENCES = {"tuple", "list"}
CHANGES_LIST = {"append", "extend", "insert", "remove", "pop", "clear"}
ESCAPE = r"\\(?:[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)"
MAX_STEPS, MAX_LENGTH = 100_000, 4_000_000


class Unknown(Exception):
    """Only running the file would tell."""


class Text(NamedTuple):
    text: str
    # From each offset on, the characters lie in a row from a line and a column. The
    # last number is how far each is from the one before: 0 for text that is implied.
    places: list[tuple[int, int, int, int]]

    @staticmethod
    def at(text: str, node: ast.expr) -> Text:
        return Text(text, [(0, node.lineno, node.col_offset + 1, 0)] if text else [])

    @staticmethod
    def join(between: str, parts: list[Text]) -> Text:
        places, length = [], 0
        for part in parts:
            places += [(at + length, *rest) for at, *rest in part.places]
            length += len(part.text) + len(between)
        if length > MAX_LENGTH:
            raise Unknown
        text = between.join(part.text for part in parts)
        return Text(text, [(a, b, c, d) for a, b, c, d in places])


def decode(token: str, line: int, column: int) -> Iterator[Text]:
    """The pieces of one literal, each of which lies in a row in the file."""
    opening = re.match(r"""(\w*)('''|\"\"\"|'|")""", token)
    assert opening
    prefix, quote = opening[1].lower(), opening[2]
    special = [ESCAPE] * ("r" not in prefix) + [r"\{\{|\}\}"] * ("f" in prefix) + ["\n"]
    body = token[opening.end() : -len(quote)]
    column += opening.end()
    for number, piece in enumerate(
        re.split(f"({'|'.join(special)})", body, flags=re.S)
    ):
        text = piece
        if number % 2:
            text = ast.literal_eval(f'"{piece}"') if piece[0] == "\\" else piece[0]
        if text:
            yield Text(re.sub("[^\x01-\x7f]", " ", text), [(0, line, column + 1, 1)])
        ends_line = piece.endswith("\n")
        line, column = (line + 1, 0) if ends_line else (line, column + len(piece))


class Values:
    def __init__(self, source: str, tree: ast.Module) -> None:
        self.source, self.tree = source, tree
        self.parents = {
            child: node
            for node in ast.walk(tree)
            for child in ast.iter_child_nodes(node)
        }
        self.read: set[ast.AST] = set()
        self.steps = 0
        self.definitions: Definitions = defaultdict(list)
        for node in ast.walk(tree):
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
        value, everywhere = None, False
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names = [node.id]
            if isinstance(parent, (ast.Assign, ast.AnnAssign)):
                value = parent.value
        elif isinstance(node, ast.arg):
            names = [node.arg]
        elif isinstance(node, ast.alias):
            names = [node.asname or node.name]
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
        is_method = isinstance(self.parents[function], ast.ClassDef)
        bound.update(zip(names[is_method:], call.args))
        bound.update((k.arg, k.value) for k in call.keywords if k.arg)
        return {
            name: value
            for name, value in bound.items()
            if len(self.definitions.get((function, name), [])) == 1
        }

    def latest(self, scope: ast.AST, use: ast.Name) -> ast.expr | None:
        """A script may give one name to each of its kernels in turn."""
        values = self.definitions[scope, use.id]
        if len(values) == 1 or next(self.scopes_of(use)) is not scope:
            return values[0] if len(values) == 1 else None
        before = []
        for value in values:
            if value is None or self.parents[self.parents[value]] is not scope:
                return None
            if (value.end_lineno or 0) < use.lineno:
                before.append(value)
        return max(before, key=lambda value: value.lineno, default=None)

    def resolve(self, node: ast.expr, bindings: Bindings) -> tuple[ast.expr, Bindings]:
        """What a name stands for."""
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unknown
        if not isinstance(node, ast.Name):
            return node, bindings
        for depth, scope in enumerate(self.scopes_of(node)):
            hidden = depth and isinstance(scope, ast.ClassDef)
            if hidden or (scope, node.id) not in self.definitions:
                continue
            if node.id in bindings and isinstance(scope, FUNCTIONS):
                return self.resolve(bindings[node.id], {})
            value = self.latest(scope, node)
            if value is None or (value.lineno > node.lineno and not depth):
                break
            return self.resolve(value, bindings)
        raise Unknown

    def literal(self, node: ast.expr) -> Text:
        self.read.update(ast.walk(node))
        written = f"({ast.get_source_segment(self.source, node)})"
        # Since Python 3.12, an f-string is several tokens.
        pieces: list[Text] = []
        lines = written.split("\n")
        start = (0, 0)
        for token in tokenize.generate_tokens(io.StringIO(written).readline):
            kind = tokenize.tok_name[token.type]
            if kind in ("STRING", "FSTRING_START"):
                start = token.start
            if kind in ("STRING", "FSTRING_END"):
                rows = lines[start[0] - 1 : token.end[0]]
                rows[-1] = rows[-1][: token.end[1]]
                column = start[1] + (node.col_offset - 1) * (start[0] == 1)
                whole = "\n".join(rows)[start[1] :]
                pieces += decode(whole, node.lineno + start[0] - 1, column)
        return Text.join("", pieces)

    def items(self, node: ast.expr, bindings: Bindings) -> list[Text]:
        """A string's text, or the text of each in a list."""
        node, bindings = self.resolve(node, bindings)
        if isinstance(node, ast.Constant) and node.value is None:
            return []
        if isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)):
            return [self.literal(node)]
        if isinstance(node, ast.JoinedStr) and all(
            isinstance(part, ast.Constant) for part in node.values
        ):
            return [self.literal(node)]
        if isinstance(node, (ast.List, ast.Tuple)):
            return [text for item in node.elts for text in self.items(item, bindings)]
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            both = self.items(node.left, bindings) + self.items(node.right, bindings)
            return both if self.is_list(node, bindings) else [Text.join("", both)]
        if isinstance(node, ast.Call):
            return self.result_of(node, bindings)
        raise Unknown

    def is_list(self, node: ast.expr, bindings: Bindings) -> bool:
        node, bindings = self.resolve(node, bindings)
        if isinstance(node, ast.BinOp):
            return self.is_list(node.left, bindings)
        if isinstance(node, ast.Call):
            return getattr(node.func, "id", "") in SEQUENCES
        return isinstance(node, (ast.List, ast.Tuple))

    def result_of(self, call: ast.Call, bindings: Bindings) -> list[Text]:
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        if name == "join" and isinstance(receiver, ast.Constant) and call.args:
            return [Text.join(str(receiver.value), self.items(call.args[0], bindings))]
        if name in SAME_TEXT | SEQUENCES:
            if receiver and getattr(receiver, "id", "") not in ("str", "textwrap"):
                if "strip" not in name or not call.args:
                    return self.items(receiver, bindings)
            elif call.args:
                return self.items(call.args[0], bindings)
        raise Unknown

    def is_known(self, node: ast.expr, bindings: Bindings | None = None) -> bool:
        try:
            self.items(node, bindings or {})
        except Unknown:
            return False
        return True

    def known_items(self, node: ast.expr | None, bindings: Bindings) -> list[Text]:
        """Those of a list's items that are known, though others are not."""
        if node is None:
            return []
        try:
            node, bindings = self.resolve(node, bindings)
            if isinstance(node, (ast.List, ast.Tuple)):
                return [
                    t for item in node.elts for t in self.known_items(item, bindings)
                ]
            return self.items(node, bindings)
        except Unknown:
            return []

    def unread_strings(self, word: str) -> Iterator[ast.expr]:
        """Those that define a function with `word`, but for docstrings."""
        for node, parent in self.parents.items():
            if (
                isinstance(node, ast.Constant)
                and node not in self.read
                and not isinstance(parent, ast.Expr)
                and re.search(rf"{word}\s+\w", str(node.value))
            ):
                yield parent if isinstance(parent, ast.JoinedStr) else node
