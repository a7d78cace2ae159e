# RUN: %python %s
"""The units of a run tell one another of launches and callees."""

import json
import unittest
from pathlib import Path

from linting import InScratchFolder, lint, places, run

STRIDED, SLICES = "cuda-strided-access", "cuda-non-interleaved-buffer"
HEAD = "__global__ void k(float *m, int n)"
KERNEL = HEAD + " { m[threadIdx.x * n + threadIdx.y] = 0; }\n"
CALLER = """struct Rows { float *at; int n; };
__device__ void clear(const Rows &rows, int row);
__global__ void k(float *m, int n) { clear({m, n}, threadIdx.x); }
"""


def launch(wide):
    return f"void run(float *m, int n) {{ k<<<1, dim3({wide}, 32)>>>(m, n); }}\n"


def callee(index):
    return f"""struct Rows {{ float *at; int n; }};
__device__ void put(float *to);
__device__ void clear(const Rows &rows, int row) {{
  for (int i = 0; i < rows.n; ++i) put(rows.at + {index});
}}
"""


class Units(InScratchFolder):
    def test_a_launch_informs_the_kernel(self):
        self.write("kernel.cu", KERNEL)
        for wide, expected in ((1, []), (32, [("kernel.cu", 1, STRIDED)]), (1, [])):
            self.write("host.cu", HEAD + ";\n" + launch(wide))
            self.assertEqual(places(lint()), expected)
        alone = run("warplint", "--verbose", "kernel.cu", status=1).stdout
        self.assertIn("a block of 32x8 threads is assumed", alone)

    def test_a_static_kernel_in_a_header(self):
        self.write("k.cuh", "static " + KERNEL)
        self.write("idle.cu", '#include "k.cuh"\n')
        self.write("host.cu", '#include "k.cuh"\n' + launch(1))
        self.assertEqual(places(lint()), [])

    def test_programs_that_share_a_name_are_kept_apart(self):
        for program, wide in (("thin", 1), ("wide", 32)):
            self.write(f"{program}/kernel.cu", KERNEL)
            self.write(f"{program}/host.cu", HEAD + ";\n" + launch(wide))
        self.assertEqual(places(lint()), [("wide/kernel.cu", 1, STRIDED)])

    def test_a_kernel_sees_callees_two_units_away(self):
        self.write("a.cu", CALLER)
        self.write("b.cu", callee("row * rows.n + i"))
        self.write("c.cu", "__device__ void put(float *to) { *to = 0; }")
        report = lint("-j1", "--no-cache")
        self.assertEqual(places(report), [("a.cu", 3, SLICES)])
        self.assertEqual(report["files"][0]["calls_without_body"], 0)
        for _ in range(2):
            self.assertEqual(lint("-j3"), report)
        self.write("b.cu", callee("i * rows.n + row"))
        self.assertEqual(places(lint()), [])
        self.assertEqual(lint("a.cu")["files"][0]["calls_without_body"], 1)

    def test_a_callee_returns_an_index(self):
        head = "__device__ int at(int x, int y, int n)"
        self.write("a.cu", f"{head};\n{HEAD} {{ m[at(0, threadIdx.x, n)] = 0; }}")
        self.write("b.cu", head + " { return y * n + x; }")
        self.assertEqual(places(lint()), [("a.cu", 2, STRIDED)])

    def test_a_function_is_linted_for_what_needs_no_caller(self):
        self.write(
            "a.cu",
            """__device__ double mode(const int *keys, int n, int lane) {
              double bins[64] = {};
              __shared__ float tile[32][32];
              for (int i = 0; i < n; ++i) bins[keys[threadIdx.x * n + i] & 63] += 1;
              return bins[n & 63] + tile[threadIdx.x][lane];
            }
            __global__ void k() {}""",
        )
        self.assertEqual(places(lint("a.cu")), [])
        found = places(lint("a.cu", "--", "-rdc=true"))
        self.assertEqual(found, [("a.cu", 2, "cuda-local-array")])

    def test_a_baseline_that_names_the_launcher_still_holds(self):
        body = "each<<<n, 256>>>([=] __device__(int t) { m[t * n] = 0; });"
        self.write(
            "a.cu",
            "template <class F> __global__ void each(F f) { f(threadIdx.x); }\n"
            f"void one(float *m, int n) {{ {body} }}\n"
            f"void two(float *m, int n) {{ {body} }}\n",
        )
        entry = {"file": "a.cu", "function": "each", "check": STRIDED}
        entry |= {"subject": "f", "count": 1}
        self.write("old.json", json.dumps({"version": 1, "baseline": [entry]}))
        said = run("warplint", "--baseline", "old.json").stderr
        self.assertIn("holds back 2 findings", said)
        self.assertNotIn("stale", said)
        run("warplint", "--write-baseline", "old.json")
        entries = json.loads(Path("old.json").read_text())["baseline"]
        self.assertEqual([e["function"][:3] for e in entries], ["one", "two"])

    def old_baseline(self, file, function, subject):
        entry = {"file": file, "function": function, "check": STRIDED}
        entry |= {"subject": subject, "count": 1}
        self.write("old.json", json.dumps({"version": 1, "baseline": [entry]}))

    def test_an_old_entry_serves_only_its_own_kernel(self):
        launcher = """template <class F> __global__ void each(F f, float *x, int n) {
          x[threadIdx.x * n] = 0;
          f(x);
        }
        void go(float *x, int n) {
          each<<<n, 256>>>([=] __device__(float *y) { y[threadIdx.x * 64] = 1; }, x, n);
        }"""
        self.write("a.cu", launcher)
        self.write("b.cu", launcher)
        self.old_baseline("a.cu", "each", "x")
        self.assertEqual(len(lint("a.cu")["findings"]), 2)
        run("warplint", "--baseline=old.json", "a.cu")
        self.assertEqual(len(lint("--baseline=old.json", "b.cu")["findings"]), 2)
        run("warplint", "--write-baseline=old.json", "b.cu")
        self.assertIn("a.cu", Path("old.json").read_text())

    def test_an_old_spelling_holds_back_as_many_as_it_counts(self):
        self.write(
            "a.cu",
            """struct P { float *b, *c; };
            __global__ void k(P p) { p.b[threadIdx.x * 64] = p.c[threadIdx.x * 64]; }""",
        )
        self.old_baseline("a.cu", "k", "p...data")
        self.assertEqual(len(lint("--baseline=old.json")["findings"]), 1)


unittest.main()
