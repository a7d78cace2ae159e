"""Text with the place of each character in the files that it came from."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from typing import Iterator, NamedTuple

ESCAPE = r"\\(?:[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)"
MAX_LENGTH = 4_000_000


class Unknown(Exception):
    """Only running the file would tell."""


class Run(NamedTuple):
    """From `offset` on, the characters lie `step` apart: 0 for implied text."""

    offset: int
    file: str
    line: int
    column: int
    step: int


class Text(NamedTuple):
    text: str
    runs: list[Run]

    @staticmethod
    def at(text: str, file: str, node: ast.expr) -> Text:
        runs = [Run(0, file, node.lineno, node.col_offset + 1, 0)]
        return Text(text, runs if text else [])

    @staticmethod
    def join(between: str, parts: list[Text]) -> Text:
        runs, length = [], 0
        for part in parts:
            runs += [Run(run.offset + length, *run[1:]) for run in part.runs]
            length += len(part.text) + len(between)
        if length > MAX_LENGTH:
            raise Unknown
        return Text(between.join(part.text for part in parts), runs)


def lines_of(file: str, text: str) -> list[Text]:
    return [
        Text(line, [Run(0, file, number, 1, 1)])
        for number, line in enumerate(io.StringIO(text), 1)
    ]


def decode(token: str, file: str, line: int, column: int) -> Iterator[Text]:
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
            plain = re.sub("[^\x01-\x7f]", " ", text)
            yield Text(plain, [Run(0, file, line, column + 1, 1)])
        ends_line = piece.endswith("\n")
        line, column = (line + 1, 0) if ends_line else (line, column + len(piece))


def literal(node: ast.expr, file: str, source: list[str]) -> Text:
    """`source` has the lines of the file. Adjacent strings are one node."""
    lines = source[node.lineno - 1 : node.end_lineno]
    lines[-1] = lines[-1][: node.end_col_offset] + ")"
    lines[0] = "(" + lines[0][node.col_offset :]
    pieces: list[Text] = []
    start = (0, 0)
    # Since Python 3.12, an f-string is several tokens.
    for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "FSTRING_START"):
            start = token.start
        if kind in ("STRING", "FSTRING_END"):
            rows = lines[start[0] - 1 : token.end[0]]
            rows[-1] = rows[-1][: token.end[1]]
            column = start[1] + (node.col_offset - 1) * (start[0] == 1)
            whole = "\n".join(rows)[start[1] :]
            pieces += decode(whole, file, node.lineno + start[0] - 1, column)
    return Text.join("", pieces)
