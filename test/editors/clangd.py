# RUN: %python %s
# REQUIRES: warplint-clangd, nvcc
"""warplint-clangd, driven over LSP."""

import re
import time
import unittest

from linting import InScratchFolder, bad_kernel, example, good_kernel
from lsp import Client

HEADER = """#pragma once
inline __device__ int slot(int thread, int i, int length) { return thread * length + i; }
"""
UNIT = """#include "slots.cuh"
__global__ void ramp(float *paths) {
  for (int i = 0; i < BINS; ++i)
    paths[slot(threadIdx.x, i, BINS)] = i;
}
"""


def codes(diagnostics):
    return [(d["range"]["start"]["line"] + 1, d["code"]) for d in diagnostics]


class Clangd(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.editor = Client("warplint-clangd")
        self.addCleanup(self.editor.close)

    def shown(self, path, text=None):
        return codes(self.editor.show(path, text))

    def test_a_session_in_a_cmake_project(self):
        header = self.write("inc/slots.cuh", HEADER)
        unit = self.write("ramp.cu", UNIT)
        self.cmake_project("ramp.cu")
        (warning,) = self.editor.show(unit)
        self.assertEqual(codes([warning]), [(4, "cuda-non-interleaved-buffer")])
        related = " ".join(note["message"] for note in warning["relatedInformation"])
        self.assertIn("128 bytes apart", related)

        fixed = UNIT.replace("threadIdx.x, i, BINS", "i, threadIdx.x, 256")
        self.assertEqual(self.shown(unit, fixed), [])
        self.assertEqual(len(self.shown(unit, UNIT)), 1)
        quiet = UNIT.replace("= i;", "= i; // NOLINT(cuda-non-interleaved-buffer)")
        self.assertEqual(self.shown(unit, quiet), [])

        (definition,) = self.editor.ask("definition", unit, 3, 11)
        self.assertEqual(definition["uri"], header.as_uri())
        # Headers are indexed in the background.
        for _ in range(60):
            if offered := self.editor.ask("completion", unit, 3, 13)["items"]:
                break
            time.sleep(0.5)
        self.assertIn("slot", [item["filterText"] for item in offered])

    def test_split_chevrons_are_no_error(self):
        launch = "inline void %s() { k << <1, 1 >> > (); }\n"
        self.write("k.cuh", "#pragma once\n__global__ void k() {}\n" + launch % "a")
        unit = self.write("a.cu", '#include "k.cuh"\n' + launch % "b")
        self.database("nvcc -c a.cu")
        self.assertNotIn(1, [d["severity"] for d in self.editor.show(unit)])

    def test_a_header_gets_its_includers_command_and_launches(self):
        header = self.write(
            "inc/fill.cuh",
            "#pragma once\n"
            "__global__ void wide(float *x, int step) { x[threadIdx.x * step] = VALUE; }\n"
            "__global__ void tight(float *x, int step) { x[threadIdx.x * step] = VALUE; }\n",
        )
        self.write("inc/nearer.cu", good_kernel())
        self.write(
            "src/user.cu",
            '#include "fill.cuh"\n'
            "void run(float *x) { wide<<<9999, 256>>>(x, 99); tight<<<9999, 256>>>(x, 1); }\n",
        )
        self.database("nvcc -c inc/nearer.cu", "nvcc -G -Iinc -DVALUE=1 -c src/user.cu")
        self.assertEqual(self.shown(header), [(2, "cuda-strided-access")])

    def test_an_instantiation_gets_only_its_own_launches(self):
        header = self.write(
            "turn.cuh",
            "template <int N> __global__ void turn(int *x) {\n"
            "  __shared__ int s[N]; s[threadIdx.x] = x[threadIdx.x];\n"
            "  __syncthreads(); x[threadIdx.x] = s[0]; }\n"
            "inline void small(int *x) { turn<64><<<1, 64>>>(x); }\n",
        )
        self.write(
            "user.cu",
            '#include "turn.cuh"\nvoid run(int *x) { turn<256><<<1, 256>>>(x); }\n',
        )
        self.database("nvcc -c user.cu")
        self.assertEqual(self.shown(header), [])
        short = header.read_text().replace("s[N]", "s[N - 1]")
        self.assertEqual(self.shown(header, short), [(2, "cuda-out-of-bounds")])

    def test_follows_the_database(self):
        unit = self.write("a.cu", f"#ifdef ON\n{bad_kernel()}#endif\n")
        self.database("nvcc -arch=sm_90 -c a.cu")
        self.assertEqual(self.shown(unit), [])
        self.database("nvcc -arch=sm_90 -DON -c a.cu")
        # clangd looks at the database again after five seconds.
        for edit in range(60):
            if shown := self.shown(unit, unit.read_text() + f"// {edit}"):
                break
            time.sleep(0.5)
        self.assertEqual(shown, [(3, "cuda-local-array")])

    def test_settings_rule(self):
        off = "Diagnostics: {ClangTidy: {Remove: '%s'}}"
        for number, (name, settings, count) in enumerate(
            [
                ("none", "", 1),
                (".clang-tidy", "Checks: '-*,bugprone-*'", 1),
                (".clang-tidy", "Checks: '-cuda-local-array'", 0),
                (".clang-tidy", "CheckOptions: {cuda-local-array.MinBytes: 999}", 0),
                (".clangd", off % "cuda-local-array", 0),
                (".clangd", off % "*", 0),
            ]
        ):
            with self.subTest(settings):
                self.write(f"{number}/{name}", settings)
                self.assertEqual(
                    len(self.shown(self.write(f"{number}/a.cu", bad_kernel()))), count
                )

    def test_agrees_with_the_command_without_a_database(self):
        self.write(".warplint.yaml", "Flags: [-DBINS=32]\nExclude: [vendor]\n")
        self.write("inc/slots.cuh", HEADER)
        self.assertEqual(
            self.shown(self.write("src/ramp.cu", UNIT)),
            [(4, "cuda-non-interleaved-buffer")],
        )
        self.assertEqual(self.shown(self.write("vendor/a.cu", bad_kernel())), [])

    def test_an_architecture_that_clangd_adds(self):
        text = f"#if __CUDA_ARCH__ == 900 && __CUDA_ARCH_LIST__ == 900\n{bad_kernel()}#endif\n"
        for number, flag in enumerate(("-arch=sm_90", "--cuda-gpu-arch=sm_90")):
            self.write(f"{number}/.clangd", f"CompileFlags: {{Add: [{flag}]}}")
            self.assertEqual(
                self.shown(self.write(f"{number}/a.cu", text)),
                [(3, "cuda-local-array")],
            )

    def test_plain_cpp_keeps_the_stock_checks(self):
        unit = self.write(
            "a.cpp",
            "#include <stddef.h>\ndouble half(size_t n) { return 1.0 * (n / 2); }\n",
        )
        self.assertEqual(self.shown(unit), [(2, "bugprone-integer-division")])

    def test_offers_the_fix(self):
        (warning,) = self.editor.show(
            self.write("a.cu", example("shared-bank-conflict"))
        )
        (action,) = warning["codeActions"]
        ((edit,),) = action["edit"]["changes"].values()
        self.assertEqual(edit["newText"], "[32 + 1]")

    def test_a_helper_that_lost_a_statement_is_unknown(self):
        self.write(
            "sink.cuh",
            "inline __device__ void sink(float *out, float x) { if (x > ) *out = x; for (x) }\n",
        )
        unit = self.write(
            "a.cu",
            '#include "sink.cuh"\n'
            "__global__ void k(float *x) { sink(x, x[threadIdx.x]); }\n",
        )
        self.assertNotIn("cuda-unstored-result", [code for _, code in self.shown(unit)])

    def test_half_typed_code_gives_no_false_warning(self):
        before = (
            "__device__ void put(float *p, float x) { *p = x; }\n"
            "__global__ void total(const float *in, float *out, int n) {\n"
            "  float sum = 0;\n"
            "  for (int i = threadIdx.x; i < n; i += 256) sum += in[i];\n  "
        )
        unit = self.write("a.cu", "")
        for line in ["out[threadIdx.x] = sum;", "if (sum > 0) put(&out[0], sum);"]:
            for word in re.finditer(r"\w+|\S", line):
                for after in ["\n}\n", ""]:
                    with self.subTest(line[: word.end()] + after):
                        shown = self.shown(unit, before + line[: word.end()] + after)
                        self.assertNotIn("cuda-unstored-result", [c for _, c in shown])


unittest.main()
