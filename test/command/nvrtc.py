# RUN: %python %s
# REQUIRES: nvcc
"""A program for NVRTC is read as libnvrtc reads it."""

import ctypes
import re
import shutil
import unittest
from pathlib import Path

from linting import InScratchFolder, lint, run

TOOLKIT = Path(shutil.which("nvcc")).resolve().parents[1]
LIBRARIES = sorted(TOOLKIT.glob("lib*/libnvrtc.so*"))
OPTIONS = [
    "-default-device",
    "-arch=sm_90",
    f"-I{TOOLKIT}/include",
    f"-I{TOOLKIT}/include/cccl",
]
C_HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in (
        "ctype",
        "limits",
        "math",
        "stdint",
        "stdio",
        "stdlib",
        "string",
        "time",
    )
)


def rejected_lines(source):
    nvrtc = ctypes.CDLL(str(LIBRARIES[0]))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.encode(), b"k", 0, None, None
    )
    words = (ctypes.c_char_p * len(OPTIONS))(*map(str.encode, OPTIONS))
    failed = nvrtc.nvrtcCompileProgram(program, len(words), words)
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    lines = {
        int(n) for n in re.findall(r"^k\((\d+)\): error", log.value.decode(), re.M)
    }
    assert bool(lines) == bool(failed), log.value
    return lines


def accepted(lines):
    """NVRTC stops at its hundredth error."""
    while rejected := rejected_lines("\n".join(lines)):
        lines = [line for number, line in enumerate(lines, 1) if number not in rejected]
    return lines


@unittest.skipUnless(LIBRARIES, "the toolkit has no NVRTC")
class Nvrtc(InScratchFolder):
    def report(self, lines):
        text = "\n".join(lines)
        self.assertEqual(rejected_lines(text), set())
        self.write("k.py", f"RawModule(code=r'''{text}''', options=('-arch=sm_90',))")
        report = lint("k.py")
        (file,) = report["files"]
        self.assertEqual(
            (file["status"], file["compiler_errors"]), ("ok", 0), text[:999]
        )
        return report

    def test_the_names_of_the_c_library_are_free(self):
        declared = run("g++", "-E", "-P", "-dD", "-xc++", "-", input=C_HEADERS).stdout
        names = sorted(set(re.findall(r"\b[A-Za-z]\w+", declared)))
        kept = accepted([f"namespace {name} {{}}" for name in names])
        self.assertLess(
            {"div", "select", "int64_t", "M_PI"}, {line.split()[1] for line in kept}
        )
        self.report([*kept, "__global__ void k() {}"])

    def test_its_macros(self):
        names = (
            "__CUDACC_RTC__ __CUDACC__ __NVCC__ __GNUC__ __clang__ __CUDA__ __linux__"
        )
        names += " CUDA_VERSION CUDART_VERSION NULL assert INFINITY INT_MAX"
        lines = []
        for name in names.split():
            has = not rejected_lines(f"#ifndef {name}\nwrong;\n#endif")
            lines += [f"#if{'n' * has}def {name}", "wrong;", "#endif"]
        self.report(lines)

    def test_its_overloads(self):
        calls = (
            "pow(1.f,2) pow(1.,2) atan2(1.f,1) exp(1.f) sqrt(1.) abs(1L) fmin(1.f,1)"
        )
        self.report(
            accepted(
                [
                    f"void f{n}_{size}() {{ static_assert(sizeof({call}) == {size}); }}"
                    for n, call in enumerate(calls.split())
                    for size in (4, 8)
                ]
            )
        )

    def test_what_has_no_annotation_is_on_the_device(self):
        report = self.report(
            [
                "#include <cooperative_groups.h>",
                "#include <cuda/std/limits>",
                "#include <cuda_bf16.h>",
                "#include <cuda_fp16.h>",
                "int pitches[4];",
                "struct Row { int at(int i) { return threadIdx.x * 64 + i; } };",
                "__global__ void k(__half *p) {",
                "  assert(p);",
                "  for (int i : {1, 2}) pitches[i] = std::move(i);",
                "  for (int i = 0; i < 64; ++i) p[Row().at(i)] = pitches[0];",
                "}",
            ]
        )
        self.assertIn(
            "cuda-non-interleaved-buffer", [f["check"] for f in report["findings"]]
        )


unittest.main()
