"""Finds the CUDA source in Python files, without running them.

It reads a JSON object: the paths of the `modules`, and `texts` by path, in which each
byte outside ASCII is '_', so that a column is a byte. It prints each module's programs
and those it left out, and the paths of any more texts that are `wanted`.
"""

from __future__ import annotations

import ast
import json
import re
import sys
from typing import Any, Iterator, NamedTuple, Tuple

from modules import UNPARSABLE, Bindings, Files, Module, is_spread
from string_values import Values, name_of
from texts import Text, Unknown

# Its position, and its keywords.
Parameter = Tuple[int, str]
ABSENT = (-1, "")


class Api(NamedTuple):
    compiler: str
    source: Parameter
    options: Parameter = ABSENT
    folders: Parameter = ABSENT
    architecture: Parameter = ABSENT
    # It adds --device-as-default-execution-space.
    default_device: bool = False
    # The call that is given the options, if that is another.
    compiled_by: str = ""
    prelude: str = ""


TORCH = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n"
CUPY = Api("nvrtc", (0, "code"), default_device=True)
APIS = {
    "RawKernel": CUPY._replace(options=(2, "options")),
    "RawModule": CUPY._replace(source=(-1, "code"), options=(-1, "options")),
    "compile_using_nvrtc": CUPY._replace(
        source=(0, "source"), options=(1, "options"), architecture=(2, "arch")
    ),
    "SourceModule": Api(
        "nvcc", (0, "source"), (2, "options"), (8, "include_dirs"), (5, "arch")
    ),
    "DynamicSourceModule": Api(
        "nvcc", (0, "source"), (-1, "options"), (-1, "include_dirs"), (-1, "arch")
    ),
    "load_inline": Api(
        "nvcc",
        (2, "cuda_sources"),
        (5, "extra_cuda_cflags"),
        (-1, "extra_include_paths"),
        prelude=TORCH,
    ),
    "nvrtcCreateProgram": Api("nvrtc", (0, "src"), compiled_by="nvrtcCompileProgram"),
    "createProgram": Api("nvrtc", (0, "src"), compiled_by="compileProgram"),
    "Program": Api("nvrtc", (0, "code src"), (2, "options"), compiled_by="compile"),
    "_compile_kernel": Api(
        "nvrtc",
        (0, "kernel_source"),
        (4, "nvcc_options"),
        (3, "cuda_include_dirs"),
        (2, "compute_capability"),
    ),
}
# Other libraries have these names too.
COMMON_NAMES = {"Program", "createProgram"}

DEFAULT_DEVICE = {"--device-as-default-execution-space", "-default-device"}
BEGIN_DEVICE = """#ifdef __CUDACC_RTC__
#pragma clang force_cuda_host_device begin
#pragma clang attribute push(__attribute__((device)), apply_to = variable(is_global))
#endif
"""
END_DEVICE = """
#ifdef __CUDACC_RTC__
#pragma clang attribute pop
#endif
"""


def argument(call: ast.Call, parameter: Parameter) -> ast.expr | None:
    position, names = parameter
    for keyword in call.keywords:
        if keyword.arg in names.split():
            return keyword.value
    return call.args[position] if 0 <= position < len(call.args) else None


def is_set(call: ast.Call, keyword: str) -> bool:
    return getattr(argument(call, (-1, keyword)), "value", False) is True


def place_of(module: Module, node: ast.expr) -> dict[str, Any]:
    return {"file": module.path, "line": node.lineno, "column": node.col_offset + 1}


class Finder:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.aliases = {
            node.asname: node.name
            for node in module.nodes
            if isinstance(node, ast.alias) and node.asname
        }
        self.calls = [node for node in module.nodes if isinstance(node, ast.Call)]
        self.programs: list[dict[str, Any]] = []
        self.left_out: dict[ast.expr, str] = {}

    def name_of(self, call: ast.Call) -> str:
        name = name_of(call)
        return self.aliases.get(name, name) if isinstance(call.func, ast.Name) else name

    def run(self, values: Values) -> None:
        self.values = values
        for call in self.calls:
            api = APIS.get(self.name_of(call))
            source = api and argument(call, api.source)
            if api and source:
                for place, bindings in self.uses(call, source):
                    self.add(call, api, source, place, bindings)

    def note_unread(self, read: set[ast.AST]) -> None:
        """The strings with a kernel, but for docstrings."""
        for node, parent in () if self.left_out else self.module.parents.items():
            if (
                isinstance(node, ast.Constant)
                and node not in read
                and not isinstance(parent, ast.Expr)
                and re.search(r"__global__\s+\w", str(node.value))
            ):
                whole = parent if isinstance(parent, ast.JoinedStr) else node
                self.left_out[whole] = "warplint does not see it reach a compiler"

    def uses(
        self, call: ast.Call, source: ast.expr
    ) -> Iterator[tuple[ast.Call, Bindings]]:
        """A helper that compiles its parameter is followed from each of its calls."""
        helper = self.module.function_around(call)
        callers = [c for c in self.calls if helper and self.name_of(c) == helper.name]
        if helper and callers and not self.values.is_known(source):
            for caller in callers:
                yield caller, self.module.bind(helper, caller)
        else:
            yield call, {}

    def words(self, node: ast.expr | None, bindings: Bindings) -> list[str]:
        """As many as are known. Of a string, a part is of no use."""
        if node is None:
            return []
        try:
            if self.values.is_list(node, bindings):
                node, bindings = self.values.resolve(node, bindings)
                items = getattr(node, "elts", None)
                if items is not None:
                    return [word for n in items for word in self.words(n, bindings)]
                if isinstance(node, ast.BinOp):
                    sides = (node.left, node.right)
                    return [word for n in sides for word in self.words(n, bindings)]
            return [text.text for text in self.values.items(node, bindings)]
        except Unknown:
            return []

    def later_options(self, call: ast.Call, api: Api) -> tuple[ast.expr | None, bool]:
        """Those of the next call that compiles, and whether that is all of them."""
        scope = self.module.function_around(call)
        later = [
            other
            for other in self.calls
            if self.name_of(other) == api.compiled_by
            and other.lineno >= call.lineno
            and self.module.function_around(other) is scope
        ]
        if not later:
            return None, not any(self.name_of(c) == api.compiled_by for c in self.calls)
        first = min(later, key=lambda other: other.lineno)
        # cuda.core is given the kind of output here, and its options before.
        kind = argument(first, (0, "target_type"))
        if api.compiled_by == "compile" and (
            argument(call, api.options) or isinstance(kind, ast.Constant)
        ):
            return argument(call, api.options), True
        position = len(first.args) - 1 if api.options == ABSENT else 0
        return argument(first, (position, "options")), not is_spread(first)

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
            text = Text.join("\n", self.values.items(source, bindings))
        except Unknown:
            known = self.values.known_parts(source, bindings)
            if not common or any("__global__" in part.text for part in known):
                self.left_out[place] = "its source is put together at run time"
            return
        if not text.text.strip() or (common and "__global__" not in text.text):
            return

        listed, complete = argument(call, api.options), not is_spread(call)
        if api.compiled_by:
            later, seen = self.later_options(call, api)
            listed, complete = later or listed, complete and seen
        folders, gpu = argument(call, api.folders), argument(call, api.architecture)
        options = self.words(listed, bindings)
        for name in self.words(gpu, bindings):
            options.append("-arch=" + (f"sm_{name}" if name[:1].isdigit() else name))
        # Jitify gives NVRTC a C++ library.
        backend = self.words(argument(call, (3, "backend")), bindings)
        by_nvcc = api.default_device and (backend == ["nvcc"] or is_set(call, "jitify"))
        compiler = "nvcc" if by_nvcc else api.compiler

        before = "" if is_set(call, "no_implicit_headers") else api.prelude
        instances = self.words(argument(call, (-1, "name_expressions")), bindings)
        after = "".join(
            f"\nauto *const __warplint_{number} = &{name.lstrip('&')};"
            for number, name in enumerate(instances)
        )
        if compiler == "nvrtc" and (api.default_device or DEFAULT_DEVICE & {*options}):
            before, after = BEGIN_DEVICE + before, END_DEVICE + after
        path = self.module.path
        whole = Text.join(
            "", [Text.at(before, path, place), text, Text.at(after, path, place)]
        )
        self.programs.append(
            {
                **place_of(self.module, place),
                "text": whole.text,
                "places": [run._asdict() for run in whole.runs],
                "compiler": compiler,
                "options": [word for word in options if word not in DEFAULT_DEVICE],
                "folders": self.words(folders, bindings),
                "complete": complete
                and all(
                    node is None or self.values.is_known(node, bindings)
                    for node in (listed, folders)
                ),
            }
        )


def examine(paths: list[str], files: Files) -> list[dict[str, Any]]:
    results: dict[str, dict[str, Any]] = {}
    finders: list[Finder] = []
    # A literal may be compiled by any module.
    read: set[ast.AST] = set()
    for path in paths:
        result = results[path] = {"programs": [], "left_out": [], "reads": []}
        try:
            finder, values = Finder(files.module(path)), Values(files)
            finder.run(values)
        except UNPARSABLE as error:
            reason = f"Python {sys.version.split()[0]} cannot parse the file"
            line = getattr(error, "lineno", None) or 1
            place = {"file": path, "line": line, "column": 1}
            result["left_out"].append({**place, "reason": reason})
            continue
        finders.append(finder)
        read |= values.read
        result.update(programs=finder.programs, reads=sorted(values.opened))
    for finder in finders:
        finder.note_unread(read)
        results[finder.module.path]["left_out"] = [
            {**place_of(finder.module, node), "reason": reason}
            for node, reason in finder.left_out.items()
        ]
    return [results[path] for path in paths]


def main() -> None:
    given = json.load(sys.stdin)
    files = Files(given["texts"])
    modules = examine(given["modules"], files)
    json.dump({"modules": modules, "wanted": sorted(files.wanted)}, sys.stdout)


if __name__ == "__main__":
    main()
