"""Generates kernels that walk a row several times, or within other loops."""

import re
from random import Random

from rewritable import NUMBERS, Parts, Program, row_length

MACROS = """#define PLAIN_@(i, n) \\
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define WIDE_@(i, n) \\
  long long wide = (long long)blockIdx.x * blockDim.x + threadIdx.x; \\
  for (int i = wide; wide < (n); wide += blockDim.x * gridDim.x, i = wide)
#define BY_BLOCK_@(i, n) \\
  for (int i = blockIdx.x + threadIdx.x * gridDim.x; i < (n); i += blockDim.x * gridDim.x)
#define CASE_@(type, ...) { using T = type; __VA_ARGS__(); }
"""
EACH = "for (int j = 0; j < cols; ++j)"
SUM = f"{EACH} sum += X;"
BODIES = [
    f"T sum = 0; {SUM} {EACH} Y = X - sum;",
    f"T sum = in[row]; {SUM} if (sum > 1500) out[row] = sum; else out[row] = -1;",
    f"out[row] = 2; T sum = out[row]; {SUM} out[row] += sum;",
    f"{EACH} Y = X; T sum = 0; {EACH} sum += wide_out[row * cols + cols - 1 - j] * j;"
    " out[row] = sum;",
    f"T sum = 0; for (int k = 0; k < parts; ++k) {EACH} sum += X + k; out[row] = sum;",
    f"for (int k = 0; k < parts; ++k) {{ T sum = 0; {SUM}"
    " out[row] = out[row] * 2 + sum; out[rows + row] += k; }",
    "for (int k = 0; k < parts; ++k)"
    " for (int j = k; j < cols; ++j) wide_out[row * cols + j - k] += X;",
    "int j; T x, sum = 0; for (j = 0; j < cols; j++) { x = X; sum += x * x; }"
    " for (j = 0; j < cols; j++) Y = sum;",
    f"if (in[row] > 1) {EACH} Y = X; else {EACH} Y = -X;",
    f"T top = 0; int at = -1; for (int k = 0; k < parts; ++k) {{ {EACH}"
    " if (X + (j > 500) > top) { top = X + (j > 500); at = j; }"
    " atomicAdd(&out[row], at + top); }",
]
SPOILT = [
    f"int at = row; for (int k = 0; k < parts; ++k) {{ T sum = 0; {SUM}"
    " out[at += rows] = sum; }",
    f"T sum = 0; {SUM} {EACH} Y = sum = sum / 2 + X;",
    "int j; T sum = 0; for (j = 0; j < cols; j++) sum += X; out[row] = sum + j;",
    f"T x = 0; {EACH} {{ x = X; Y = x; }} out[row] = x;",
    f"T x = 0; {EACH} {{ if (X > 1) x = X; Y = x; }}",
    f"T sum = 0; {SUM} out[row] = sum + blockDim.x;",
    f"T sum = 0; {SUM} if ((out[row] = sum) > 9) {EACH} Y = 1;",
]


def nested_rows(random: Random) -> Program:
    parts = Parts(random, 2)
    number = random.choice(NUMBERS)
    head = parts.draw(
        [
            "PLAIN_@(row, rows)",
            "WIDE_@(row, rows - 3)",
            f"for (int row = {number}; row < rows; row += gridDim.x * blockDim.x)",
            f"const int row = {number};\n  if (row < rows)",
        ],
        ["BY_BLOCK_@(row, rows)"],
    )
    body = parts.draw(BODIES, SPOILT)
    body = body.replace("X", "in[row * cols + j]")
    body = body.replace("Y", "wide_out[row * cols + j]")
    body = re.sub(r"(?<=[;{}]) (?![jk] <|\+\+|j\+\+)", "\n    ", body)
    kernel = f"""{MACROS}template <class T>
__global__ void k_@(const T *in, T *out, T *wide_out, int rows, int cols, int parts) {{
  {head} {{
    {body}
  }}
}}
"""
    block = random.choice(["256", "96", "100", "threads", "BLOCK"])
    grid = 48 if "if" in head else random.choice([8, 48])
    sizes = f"4096, {row_length(random)}, 3"
    launch = f"k_@<T><<<{grid}, {block}>>>(in, out, out + 65536, {sizes});"
    host = random.choice(["using T = float; {}", "CASE_@(float, [&] {{ {} }})"])
    setup = "const int BLOCK = 128; dim3 threads(in ? 192 : 64);"
    return Program(kernel, f"{setup} {host.format(launch)}", "a warp", parts.spoilt)
