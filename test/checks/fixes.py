# RUN: %python %s
# REQUIRES: nvcc
"""Each fix compiles with nvcc, ends its warning, and is applied once."""

import unittest
from pathlib import Path

from linting import FLAGS, InScratchFolder, example, lint, places, run

ROLLED = """__global__ void k(const double *in, double *out, int n) {
  double row[16];
#pragma unroll 1
  for (int i = 0; i < 16; ++i) row[i] = in[i * n + threadIdx.x];
  for (int i = 0; i < 16; ++i) out[i * n + threadIdx.x] = row[15 - i];
}
"""
COMPARED = """__global__ void k(const int *keys, int *out, int n) {
  int bins[16] = {};
  for (int i = 0; i < n; ++i) {
    const int key = keys[i * n + threadIdx.x];
    for (int bin = 0; bin < 16; ++bin)
      if (bin == key) ++bins[bin];
  }
  for (int bin = 0; bin < 16; ++bin) out[bin * n + threadIdx.x] = bins[bin];
}
"""
DECLARED = example("parameter-copy").replace(
    "__global__", "__global__ void apply(Filter, float *, int);\n__global__"
)
TABLE = """__global__ void k(const int *keys, char *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  %s digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+";
  out[t] = digits[keys[t] & 63];
}
"""
SUMS = """__global__ void k(const float *in, float2 *sums, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i) {
    sums[t].x += in[i * 32 + t % 32];
    sums[ t ].y = sums[t].y * 0.5f + in[i * 32 + t % 32];
  }
}
"""
IN_PLACE = (
    SUMS + "void f(float2 *p) { k<<<256, 256>>>((float *)(p + 65536), p, 99); }\n"
)
POWER = """__global__ void k(float *x, float *y, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  x[t] = %s;
}
"""
# The source, whether its fix is safe, and what that leaves in the file.
FIXES = [
    (ROLLED, True, "#pragma unroll\n"),
    (COMPARED, True, "#pragma unroll\n    for (int bin"),
    (DECLARED, True, "apply(__grid_constant__ const Filter,"),
    (TABLE % "const char", True, "  static const char digits[]"),
    (TABLE % "char", True, "  static const char digits[]"),
    (SUMS, False, "(const float *__restrict__ in, float2 *__restrict__ sums, int n)"),
    (IN_PLACE, False, "  auto x_4 = sums[t].x;\n  auto y_5 = sums[ t ].y;\n  for"),
    (
        IN_PLACE,
        False,
        "y_5 = y_5 * 0.5f + in[i * 32 + t % 32];\n  }\n  sums[t].x = x_4;",
    ),
    (POWER % "pow(x[t], 3)", False, "= x[t] * x[t] * x[t];"),
    (
        POWER % "0.3 / pow(x[t] - y[t], 2.0)",
        False,
        "0.3f / ((x[t] - y[t]) * (x[t] - y[t]))",
    ),
    (POWER % "pow(*y++, 2) + x[t]", False, "powf(*y++, 2)"),
    (POWER % "std::pow(x[t], n)", False, "= powf(x[t], n);"),
    (example("shared-bank-conflict"), True, "tile[32][32 + 1]"),
    (example("unstored-result"), False, "warplint::keep(sum);"),
    (example("double-promotion"), False, "0.99f + 0.01f"),
    (example("block-uniform-load"), False, "= rate[1];\n  for"),
    (example("unsynchronized-timing"), False, "cudaDeviceSynchronize();\n  return"),
]


def fix(option, *paths, status=0):
    return run("warplint", option, *paths, "--", *FLAGS, status=status)


class Fixes(InScratchFolder):
    def test_each(self):
        for text, safe, result in FIXES:
            with self.subTest(result):
                path = self.write("a.cu", text)
                if not safe:
                    self.assertIn(
                        "assuming that",
                        fix("--fix", "--verbose", path, status=1).stdout,
                    )
                    self.assertEqual(path.read_text(), text)
                fix("--fix" if safe else "--unsafe-fixes", path)
                fixed = path.read_text()
                self.assertIn(result, fixed)
                self.assertEqual(places(lint(path, "--", *FLAGS, status=0)), [])
                fix("--unsafe-fixes", path)
                self.assertEqual(path.read_text(), fixed)
                log = run("nvcc", *FLAGS, "-cubin", "-Xptxas=-v", path).stderr
                self.assertIn(" 0 bytes stack frame", log)

    def test_keeps_how_the_file_was_saved(self):
        text = "// caf\xe9\n" + example("unstored-result")
        path = self.write(
            "a.cu", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode("latin-1")
        )
        path.chmod(0o640)
        fix("--unsafe-fixes", path)
        data = path.read_bytes()
        self.assertTrue(
            data.startswith(
                b"\xef\xbb\xbf// caf\xe9\r\n#include <warplint/keep.cuh>\r\n"
            )
        )
        self.assertEqual(data.count(b"\n"), data.count(b"\r\n"))
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)

    def test_leaves_split_chevrons_as_they_are(self):
        launch = "__global__ void k() {}\nvoid run() { k << <1, 1 >> > (); }\n"
        header = self.write("k.cuh", example("shared-bank-conflict") + launch)
        self.write("a.cu", '#include "k.cuh"\n')
        self.assertEqual(lint("a.cu")["files"][0]["compiler_errors"], 0)
        fix("--fix", "a.cu")
        self.assertIn("tile[32][32 + 1];", header.read_text())
        self.assertIn(launch, header.read_text())

    def test_a_shared_header_is_fixed_once(self):
        self.write("k.cuh", example("shared-bank-conflict"))
        for name in "ab":
            self.write(f"{name}.cu", '#include "k.cuh"\n')
        fix("--fix", "a.cu", "b.cu")
        self.assertIn("tile[32][32 + 1];", Path("k.cuh").read_text())

    def test_leaves_macros_system_headers_and_unsure_tiles(self):
        tile = example("shared-bank-conflict")
        for text in [
            "#define TILE tile[32][32]\n" + tile.replace("tile[32][32]", "TILE"),
            "#define RATE 0.99\n" + example("double-promotion").replace("0.99", "RATE"),
            tile.replace("__syncthreads();", "__syncthreads(); (&tile[0][0])[40] = 1;"),
            example("parameter-copy")
            .replace("  float sum = 0;", "  float sum = 0, *p = filter.taps;")
            .replace("filter.taps[i]", "p[i]"),
            "#pragma GCC system_header\n" + tile,
        ]:
            with self.subTest(text):
                self.write("k.cuh", text)
                self.write("a.cu", '#include "k.cuh"\n')
                fix("--unsafe-fixes", "--system-headers", "a.cu", status=1)
                self.assertEqual(Path("k.cuh").read_text(), text)


unittest.main()
