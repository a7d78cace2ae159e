# REQUIRES: driver
# RUN: %python %s
"""A trial gives an edit the grid that its host code computes, or is refused. The judge
is that code, compiled by g++ and run. WARPLINT_CASES asks for more random edits."""

import os
import random
import re
import unittest

from linting import run
from running import WithDriver

TYPES = """
struct Params { int rows, columns; };
struct Sizes { int sizes_[2], strides_[2]; };
struct PackedTensorAccessor : Sizes { long size(int i) const { return sizes_[i]; } };
struct Tensor {
  int shape[2];
  long size(int i) const { return shape[i]; }
  Tensor contiguous() const { return *this; }
  PackedTensorAccessor packed_accessor32() const { return {{{shape[0], shape[1]}}}; }
};
inline int ceilDiv(int a, int b) { return (a + b - 1) / b; }
"""
KERNEL = """
extern "C" __global__ void k(int *out, int n, Params p, PackedTensorAccessor x) {
  if (blockIdx.x == 0) out[0] += 1, out[1] = n + p.rows + p.columns + x.sizes_[1];
}
#ifndef ON_HOST
#define LAUNCH(grid) k<<<grid, 1>>>(out, n, p, x.packed_accessor32())
"""
JUDGE = r"""
#include <cstdio>
struct dim3 { unsigned x, y, z; dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {} };
#define LAUNCH(grid) printf("%u %d %d %d\n", dim3(grid).x, n, p.rows, p.columns)
void host(int *out, int n, int hidden, Params p, Tensor x);
int main() { host(0, 100, 37, {50, 60}, {{70, 80}}); }
"""
HOST = "void host(int *out, int n, int hidden, Params p, Tensor x) {{\n{}\n}}\n"
PROGRAM = """
import struct
start()
out = array('i', [0, 0])
for grid, n, *p in {}:
    launch('k', grid, 1, out, n, struct.pack('2i', *p), struct.pack('4i', 70, 80, 0, 0))
show(out, 2)
"""

# [old|new] is the edit.
FOLLOWED = [
    "int g = ceilDiv(hidden, 8); [|g *= 8;] LAUNCH(g);",
    "dim3 g(n); [|g = dim3(g.x / 3, g.y);] [&] { LAUNCH(g); }();",
    "const dim3 g(n / [9|4]); [&] { LAUNCH(g); LAUNCH(g); }();",
    "dim3 g; g.x = n; g.x /= [7|3]; LAUNCH(g);",
    "int g = n / 2; if (g > [9|30]) g = [9|30]; LAUNCH(g);",
    "int t = 8; [|if (n > 9 && n < 999) { t <<= 1; }] LAUNCH(ceilDiv(n, t));",
    "LAUNCH(ceilDiv(p.columns, [32|4]));",
    "p.rows = hidden; LAUNCH(ceilDiv(hidden, [32|4]));",
    "const int w = x.size(1); x = x.contiguous(); LAUNCH(ceilDiv(w, [32|4]));",
    "int g = n / [9|4]; for (int i = 0; i < 2; ++i) LAUNCH(g); g = 1;",
]
REFUSED = [
    "LAUNCH(ceilDiv(hidden, [32|4]));",
    "int g = hidden; for (int i = 0; i < 2; ++i) { g = g / [1|2]; LAUNCH(g); }",
    "int g = 5; auto later = [&] { LAUNCH(g); }; g = [5|6]; later();",
    "int g = 5; if (n < 9) { g = 5; g += [0|1]; } LAUNCH(g);",
    "int g; g = n = [4|5]; LAUNCH(1);",
]


def random_line(draw, depth=0):
    name, number = draw.choice("gt"), draw.randint(1, 5)
    if draw.random() < 0.4:
        number = f"[{number}|{number + 1}]"
    value = draw.choice(["n", "g", "t", "p.rows", "x.size(1)", "hidden", number])
    lines = [f"{name} = ceilDiv({value}, {number});", f"{name} += {value};"] * 2
    if depth < 2:
        first, second = (random_line(draw, depth + 1) for _ in range(2))
        test = f"if ({value} > {draw.choice([3, 30, 90])})"
        lines += [f"{test} {{ {first} }}", f"{test} {{ {first} {second} }}"]
        lines += [f"{test} {{ {first} }} else {{ {second} }}", f"p.rows = {name};"]
    return draw.choice(lines)


def random_host(seed):
    draw = random.Random(seed)
    first, second, third = (random_line(draw) for _ in range(3))
    return "int g = n / [9|8], t = 4; " + draw.choice(
        [
            f"{first} {second} {third} LAUNCH(g);",
            f"{first} [&] {{ {second} LAUNCH(g); }}(); {third}",
            f"{first} auto f = [&] {{ LAUNCH(g); }}; {second} f();",
            f"{first} for (int i = 0; i < 2; ++i) {{ {second} LAUNCH(g); {third} }}",
        ]
    )


class Sizes(WithDriver):
    def launches(self, body):
        self.write("judge.cpp", TYPES + JUDGE + HOST.format(body))
        run("g++", "-std=c++17", "-w", "judge.cpp", "-o", "judge")
        lines = run("./judge").stdout.splitlines()
        return [[int(word) for word in line.split()] for line in lines]

    def verdict(self, text):
        """The edited kernel gives the same result only in the grids of the judge."""
        old, new = (
            re.sub(r"\[([^][|]*)\|([^][|]*)\]", s, text) for s in (r"\1", r"\2")
        )
        source = TYPES + KERNEL + HOST.format(old) + "#endif\n"
        self.build(source, PROGRAM.format(self.launches(old)), "-std=c++17")
        grids = [launch[0] for launch in self.launches(new)]
        wanted = f"(out[0] ? {grids[-1]} : {grids[0]})"
        self.patch(old, new, "out[0] += 1,", f"out[0] += gridDim.x == {wanted},")
        (trial,) = self.trials("--patch=edit.patch")
        return trial["verdict"]

    def test_what_is_followed(self):
        for text in FOLLOWED:
            with self.subTest(text):
                self.assertEqual(self.verdict(text), "identical")

    def test_what_is_refused(self):
        for text in REFUSED:
            with self.subTest(text):
                self.assertEqual(self.verdict(text), "not-tried")

    def test_no_random_edit_gets_a_wrong_grid(self):
        verdicts = []
        for seed in range(int(os.environ.get("WARPLINT_CASES", "16"))):
            with self.subTest(text := random_host(seed)):
                verdicts.append(self.verdict(text))
                self.assertIn(verdicts[-1], ("identical", "not-tried"))
        print(verdicts.count("identical"), "of", len(verdicts), "were followed")
        self.assertIn("identical", verdicts)


if __name__ == "__main__":
    unittest.main()
