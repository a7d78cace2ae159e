# RUN: %python %s
# REQUIRES: nvcc
"""Vector accesses: those that nvcc makes of an aligned pointer, and the two edits."""

import json
import re
import unittest
from pathlib import Path

from linting import FLAGS, InScratchFolder, lint, places, run

ALIGNED = """#include <cuda_fp16.h>
__global__ void k(const %s *%s x, float *%s out, int n) {
  x = (decltype(x))__builtin_assume_aligned(x, 16);
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  %s
  out[t] = sum;
}
"""
FOUR = "for (int j = 0; j < 4; ++j) "
LOADS = [
    ("float", "", FOUR + "sum += x[4 * t + j];"),
    ("float", "", "for (int j = 0; j < 6; ++j) sum += x[6 * t + j];"),
    ("float", "", FOUR + "sum += x[4 * t + n + j];"),
    ("float", "", "sum = x[4 * t] + x[4 * t + 1] + x[4 * t + 2];"),
    ("float", "", "for (int j = 0; j < n; ++j) sum += x[64 * t + j];"),
    ("float", "", "for (int j = n; j > 0; --j) sum += x[64 * t + n - j];"),
    ("float", "", "x += 64 * t; for (int j = 0; j < n; ++j) sum += *x++;"),
    ("float", "", "for (x += 64 * t; n--; x += 4) sum += x[0] * x[1] + x[2] * x[3];"),
    ("float", "", "x += 4 * t;" + FOUR + "sum += *x++;"),
    ("float", "", FOUR + "sum += sinf(x[4 * t + j]);"),
    ("float", "", FOUR + "sum += sqrtf(x[4 * t + j]) / n;"),
    ("float", "", FOUR + "sum += __ldg(&x[4 * t + j]);"),
    ("float", "", FOUR + "out[j * n + t] = sum += x[4 * t + j];"),
    ("float", "__restrict__", FOUR + "out[j * n + t] = sum += x[4 * t + j];"),
    ("double", "", FOUR + "sum += x[4 * t + j];"),
    ("__half", "", FOUR + "sum += __half2float(x[4 * t + j]);"),
]
MEMBERS = """#include <cuda_fp16.h>
struct __align__(8) Four { __half a, b, c, d; };
__global__ void k(Four *p, __half h, float f, float *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  %s
}
"""
RECORDS = """template <class T> __global__ void ramp(const T *in, T *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const T first = in[t];
  for (int i = 0; i < 8; ++i)
    out[t * 8 + i] = first + i;
}
void ramps(const float *in, float *out) { ramp<<<8192, 256>>>(in, out); }
"""
WALK = """__global__ void decay(const float *in, float *out, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float level = 0;
  for (int j = 0; j < cols; ++j)
    level = 0.5f * level + in[row * cols + j];
  out[row] = level;
}
"""
IN_VECTORS = """  int j_next = 0;
  if (j_next < cols && cols % 4 == 0 &&
      reinterpret_cast<size_t>(&in[row * cols + j_next]) % 16 == 0) {
    struct alignas(16) Pack {
      float at[4];
    };
    for (; j_next + 4 <= cols; j_next += 4) {
      Pack in_pack = *reinterpret_cast<const Pack *>(&in[row * cols + j_next]);
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        level = 0.5f * level + in_pack.at[part];
      }
    }
  }
  for (int j = j_next; j < cols; ++j)
"""
TAIL = """__global__ void k(const float *in, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  int i = 0;
  for (; i + 4 <= n; i += 4) {
    const float4 v = *(const float4 *)&in[t * n + i];
    sum = v.x * v.y + v.z * v.w - sum;
  }
  for (int j = %s; j < n; ++j)
    sum = in[t * n + j] - sum;
  out[t] = sum;
}
"""


class Vectors(InScratchFolder):
    def ptx_bytes(self, kind):
        """The widest access of that kind, "ld" or "st", in nvcc's code."""
        run("nvcc", *FLAGS, "-w", "-ptx", "a.cu", "-o", "a.ptx")
        with open("a.ptx") as ptx:
            found = re.findall(
                kind + r"\.global(?:\.nc)?(?:\.v(\d))?\.\w(\d+)", ptx.read()
            )
        return max(int(count or 1) * int(bits) // 8 for count, bits in found)

    def fixed(self, text):
        path = self.write("a.cu", text)
        run("warplint", "--unsafe-fixes", path, "--", *FLAGS, status=None)
        return path.read_bytes().decode()

    def test_the_model_joins_loads_as_nvcc_does(self):
        for element, restrict, code in LOADS:
            with self.subTest(element + restrict + code):
                self.write("a.cu", ALIGNED % (element, restrict, restrict, code))
                own = self.made("global load")
                self.assertEqual(max(i["bytes"] for i in own), self.ptx_bytes("ld"))

    def made(self, does):
        said = run("warplint", "dump", "--format=json", "a.cu", "--", *FLAGS)
        (kernel,) = json.loads(said.stdout)["kernels"]
        return [i for i in kernel["instructions"] if i["does"] == does]

    def test_the_model_joins_halves_as_nvcc_does(self):
        for does, opcode, code in [
            ("store", "st", "p[t].a = h; p[t].b = h; p[t].c = h; p[t].d = h;"),
            ("store", "st", "p[t].a = f; p[t].b = f + 1;"),
            ("load", "ld", "out[t] = (float)p[t].a + (float)p[t].b;"),
            ("load", "ld", "__half u = p[t].a, v = p[t].b; out[t] = u * v;"),
        ]:
            with self.subTest(code):
                self.write("a.cu", MEMBERS % code)
                widest = max(i["bytes"] for i in self.made(f"global {does}"))
                self.assertEqual(widest, self.ptx_bytes(opcode))

    def test_the_model_drops_stores_as_nvcc_does(self):
        for between in ["", "f = out[t * t];", "f += *(char *)p;", "__syncthreads();"]:
            with self.subTest(between):
                code = f"out[t] = f;\n{between}\nout[t] += f;"
                self.write("a.cu", MEMBERS % code)
                run("nvcc", *FLAGS, "-ptx", "a.cu")
                ptx = Path("a.ptx").read_text()
                self.assertEqual(len(self.made("global store")), ptx.count("st.global"))

    def test_short_rows_take_one_line(self):
        self.assertIn(
            "{\n  out = static_cast<T *>(__builtin_assume_aligned(out, 16));\n",
            self.fixed(RECORDS),
        )
        self.assertEqual(self.ptx_bytes("st"), 16)

    def test_a_pointer_with_an_offset_is_named(self):
        self.write("a.cu", RECORDS + "void more(float *p) { ramps(p, p + 1); }\n")
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertEqual(found["fix_refused"]["line"], 8)

    def test_only_a_steady_parameter_gives_the_rows_length(self):
        walk = WALK.replace("in[row * cols + j]", "own[j]").replace(
            "  float level", "  const float *own = in + row * cols;\n  float level"
        )
        self.assertIn("cols % 4 == 0", self.fixed(walk))
        text = self.fixed(walk.replace("  float level", "  cols -= 1;\n  float level"))
        self.assertIn("own_pack", text)
        self.assertNotIn("cols % 4", text)

    def test_one_text_serves_a_known_length_and_an_unknown_one(self):
        launches = (
            "void f(float *x, int n) { decay<0><<<n, 256>>>(x, x + n, n); }\n"
            "void g(float *x, int n) { decay<1><<<n, 256>>>(x, x + n, 512); }\n"
        )
        self.assertIn(IN_VECTORS, self.fixed("template <int> " + WALK + launches))

    def test_long_rows_get_a_loop_and_a_tail(self):
        text = self.fixed(WALK)
        self.assertIn(IN_VECTORS, text)
        self.assertEqual(self.ptx_bytes("ld"), 16)
        self.assertEqual(places(lint("a.cu", "--", *FLAGS)), [])
        self.assertEqual(
            self.fixed(WALK.replace("\n", "\r\n")), text.replace("\n", "\r\n")
        )

    def test_a_tail_is_short(self):
        for start in ("i", "n / 4 * 4", "n & ~3", "n - n % 4", "n / 2"):
            with self.subTest(start):
                self.write("a.cu", TAIL % start)
                found = places(lint("a.cu", "--", *FLAGS))
                self.assertEqual(bool(found), start == "n / 2")


unittest.main()
