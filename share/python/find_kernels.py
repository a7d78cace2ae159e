"""Finds the CUDA source in Python files, without running them.

It reads a JSON list of texts, in which each byte outside ASCII is '_', so that a
column is a byte. It prints a list with each text's programs, and those it left out.
"""

from __future__ import annotations

import ast
import json
import sys
from typing import Any, Iterator, NamedTuple

from string_values import Bindings, Text, Unknown, Values


class Api(NamedTuple):
    """Each parameter is its position and its keywords."""

    source: tuple[int, str]
    options: tuple[int, str] = (-1, "")
    folders: tuple[int, str] = (-1, "")
    prelude: str = ""


TORCH = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n"
APIS = {
    "RawKernel": Api((0, "code"), (2, "options")),
    "RawModule": Api((-1, "code"), (-1, "options")),
    "SourceModule": Api((0, "source"), (2, "options"), (8, "include_dirs")),
    "DynamicSourceModule": Api((0, "source"), (-1, "options"), (-1, "include_dirs")),
    "load_inline": Api(
        (2, "cuda_sources"),
        (-1, "extra_cuda_cflags"),
        (-1, "extra_include_paths"),
        TORCH,
    ),
    "nvrtcCreateProgram": Api((0, "src")),
    "createProgram": Api((0, "src")),
    "compile_using_nvrtc": Api((0, "source"), (1, "options")),
    "Program": Api((0, "code src")),
    "_compile_kernel": Api((0, "kernel_source"), (-1, "nvcc_options")),
}
# Other libraries have these names too.
COMMON_NAMES = {"Program", "createProgram"}


def argument(call: ast.Call, parameter: tuple[int, str]) -> ast.expr | None:
    position, names = parameter
    for keyword in call.keywords:
        if keyword.arg in names.split():
            return keyword.value
    return call.args[position] if 0 <= position < len(call.args) else None


class Finder:
    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source)
        self.values = Values(source, self.tree)
        self.aliases = {
            node.asname: node.name
            for node in ast.walk(self.tree)
            if isinstance(node, ast.alias) and node.asname
        }
        self.calls = [n for n in ast.walk(self.tree) if isinstance(n, ast.Call)]
        self.programs: list[dict[str, Any]] = []
        self.left_out: dict[tuple[int, int], str] = {}

    def name_of(self, call: ast.Call) -> str:
        if isinstance(call.func, ast.Name):
            return self.aliases.get(call.func.id, call.func.id)
        return call.func.attr if isinstance(call.func, ast.Attribute) else ""

    def run(self) -> None:
        for call in self.calls:
            api = APIS.get(self.name_of(call))
            source = api and argument(call, api.source)
            if api and source:
                for place, bindings in self.uses(call, source):
                    self.add(call, api, source, place, bindings)
        if not self.left_out:
            for node in self.values.unread_strings("__global__"):
                self.leave_out(node, "warplint does not see it reach a compiler")

    def uses(
        self, call: ast.Call, source: ast.expr
    ) -> Iterator[tuple[ast.Call, Bindings]]:
        """A helper that compiles its parameter is followed from each of its calls."""
        helper = self.values.function_around(call)
        callers = [c for c in self.calls if helper and self.name_of(c) == helper.name]
        if helper and callers and not self.values.is_known(source):
            for caller in callers:
                yield caller, self.values.bind(helper, caller)
        else:
            yield call, {}

    def leave_out(self, node: ast.expr, reason: str) -> None:
        self.left_out[node.lineno, node.col_offset + 1] = reason

    def words(self, node: ast.expr | None, bindings: Bindings) -> list[str]:
        """As many as are known."""
        return [text.text for text in self.values.known_items(node, bindings)]

    def add(
        self,
        call: ast.Call,
        api: Api,
        source: ast.expr,
        place: ast.Call,
        bindings: Bindings,
    ) -> None:
        common = self.name_of(call) in COMMON_NAMES
        try:
            parts = self.values.items(source, bindings)
        except Unknown:
            if not common:
                self.leave_out(place, "its source is put together at run time")
            return
        text = Text.join("\n", parts)
        if not text.text.strip() or (common and "__global__" not in text.text):
            return

        bare = argument(call, (-1, "no_implicit_headers"))
        prelude = "" if getattr(bare, "value", False) is True else api.prelude
        instances = self.words(argument(call, (-1, "name_expressions")), bindings)
        ending = "".join(
            f"\nauto *const __warplint_{number} = &{name.lstrip('&')};"
            for number, name in enumerate(instances)
        )
        whole = Text.join("", [Text.at(prelude, place), text, Text.at(ending, place)])
        options, folders = argument(call, api.options), argument(call, api.folders)
        program = {
            "line": place.lineno,
            "column": place.col_offset + 1,
            "text": whole.text,
            "places": whole.places,
            "options": self.words(options, bindings),
            "folders": self.words(folders, bindings),
            "complete": all(
                node is None or self.values.is_known(node, bindings)
                for node in (options, folders)
            ),
        }
        self.programs.append(program)


def examine(source: str) -> dict[str, Any]:
    programs: list[dict[str, Any]] = []
    try:
        finder = Finder(source)
        finder.run()
        programs, left_out = finder.programs, finder.left_out
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or 1
        left_out = {(line, 1): f"Python {sys.version.split()[0]} cannot parse the file"}
    return {
        "programs": programs,
        "left_out": [
            {"line": line, "column": column, "reason": reason}
            for (line, column), reason in sorted(left_out.items())
        ],
    }


def main() -> None:
    json.dump([examine(source) for source in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
