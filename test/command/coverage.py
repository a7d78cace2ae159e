# RUN: %python %s
"""Code that was not analysed is never called clean."""

import resource
import unittest

from linting import InScratchFolder, bad_kernel, lint, places, run


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


def kernel(body):
    return f"__global__ void k(int *x, int n) {{ {body} }}\n"


class Coverage(InScratchFolder):
    def unit(self, text, status):
        """Lints `text` after a bad kernel, whose finding it must not hide."""
        self.write("a.cu", bad_kernel() + text)
        report = lint("a.cu", "--max-memory=2048", status=status, preexec_fn=capped)
        self.assertIn(("a.cu", 2, "cuda-local-array"), places(report))
        self.assertNotIn(
            "cuda-unstored-result", [check for *_, check in places(report)]
        )
        return report["files"][0]

    def skipped(self, text, reason):
        unit = self.unit(text, status=2)
        self.assertEqual((unit["status"], unit["kernels_skipped"]), ("partial", 1))
        self.assertIn(reason, unit["reason"])

    def test_errors_that_cost_no_kernel(self):
        for text in [
            "void host() { undeclared(); }\n" * 30,
            kernel("undeclared(x[threadIdx.x]);"),
            "__device__ void f(int v) { for (v) }\n" + kernel("f(x[threadIdx.x]);"),
        ]:
            self.assertEqual(self.unit(text, status=1)["status"], "ok")

    def test_a_missing_header_does_not_stop_templates(self):
        self.write(
            "a.cu",
            f'#include "gone.h"\ntemplate <int> {bad_kernel()}'
            "void f() { tally<1><<<4096, 256>>>(0, 0, 64); }\n",
        )
        report = lint("a.cu", status=2)
        self.assertEqual(len(report["findings"]), 1)
        self.assertIn("'gone.h' was not found", report["files"][0]["reason"])
        run("warplint", "a.cu", "--allow-partial", status=1)
        run("warplint", "a.cu", "--exit-zero", status=2)

    def test_a_header_that_cannot_be_read_is_a_gap(self):
        self.write("wide.cuh", bad_kernel().encode("utf-16"))
        for name in "abc":
            self.write(f"{name}.cu", '#include "wide.cuh"\n' + bad_kernel())
        report = lint(status=2)
        self.assertEqual(len(report["findings"]), 3)
        self.assertEqual([file["status"] for file in report["files"]], ["partial"] * 3)
        self.assertRegex(report["files"][0]["reason"], "UTF-16.*wide.cuh")

    def test_a_header_that_many_files_miss_is_named_once(self):
        for name in "abcde":
            self.write(f"{name}.cu", '#include "gone.h"\n' + bad_kernel())
        said = run("warplint", status=2).stderr
        self.assertEqual(said.count("gone.h"), 1)
        self.assertIn("4 more places", said)

    def test_flags_that_the_code_refuses_are_a_gap(self):
        choice = f"#ifdef FP16\n{bad_kernel()}#else\n#error pick a type\n#endif\n"
        self.write("a.cu", choice + "int main() {}\n")
        (file,) = lint("a.cu", status=2)["files"]
        self.assertEqual(file["status"], "partial")
        self.assertIn("#error pick a type", file["reason"])
        lint("a.cu", "--", "-DFP16", status=1)

    def test_a_library_that_refuses_clang_is_no_gap(self):
        self.write("lib/only.h", "#ifdef __clang__\n#error not for Clang\n#endif\n")
        self.write("a.cu", "#include <only.h>\n" + bad_kernel())
        (file,) = lint("a.cu", "--", "-isystem", "lib", status=1)["files"]
        self.assertEqual((file["status"], file["compiler_errors"]), ("ok", 1))

    def test_a_lost_kernel_is_named(self):
        self.skipped("__global__ void k(Unknown *x) { x[0] = 1; }\n", "kernel 'k'")

    def test_nonsense_fails(self):
        self.write("a.cu", bytes(range(256)))
        self.assertEqual(lint("a.cu", status=2)["files"][0]["status"], "failed")

    def test_truncated_source(self):
        text = bad_kernel()
        for end in range(20, len(text) - 2, 12):
            self.write(f"cut{end}.cu", text[:end])
        report = lint(status=2)
        for unit in report["files"]:
            self.assertNotEqual(unit["status"], "ok", unit)
            self.assertNotIn("worker", unit["reason"])

    def test_helpers_that_double(self):
        helpers = "__device__ int f0(int v) { return v * v; }\n" + "".join(
            f"__device__ int f{i + 1}(int v) {{ return f{i}(v) + f{i}(v + 1); }}\n"
            for i in range(40)
        )
        self.skipped(helpers + kernel("*x = f40(n);"), "too large")

    def test_deep_calls(self):
        helpers = "__device__ int f0(int v) { return v; }\n" + "".join(
            f"__device__ int f{i + 1}(int v) {{ return f{i}(v); }}\n"
            for i in range(300)
        )
        self.skipped(helpers + kernel("*x = f300(n);"), "nest more than 200")

    def test_loop_nests(self):
        def nest(depth):
            loops = "".join(
                f"for (int i{i} = 0; i{i} < n; ++i{i}) " for i in range(depth)
            )
            return kernel(f"int s = 0; {loops} s += x[i0 + threadIdx.x]; *x = s;")

        self.assertEqual(self.unit(nest(24), status=1)["status"], "ok")
        self.skipped(nest(100), "more than 64")

    def test_a_long_kernel_is_analysed(self):
        body = "".join(f"x[threadIdx.x + {i} * n] += n;\n" for i in range(20_000))
        self.assertEqual(self.unit(kernel(body), status=1)["status"], "ok")

    def test_a_large_table_and_many_sums_are_analysed(self):
        table = f"const float table[] = {{{'1.5f,' * 16384}}}; x[t] = table[n];"
        sums = "".join(f"x[t + {i} * n] += in[r * n + t + {i}];" for i in range(300))
        for body in (table, f"for (int r = 0; r < n; ++r) {{ {sums} }}"):
            head = "__global__ void k(float *x, const float *in, int n)"
            self.write("a.cu", f"{head} {{ const int t = threadIdx.x; {body} }}")
            run("warplint", status=1)

    def test_a_long_expression(self):
        self.skipped(kernel("*x = " + "n + " * 6000 + "n;"), "more than 4000")

    def test_huge_constants(self):
        body = (
            "char a[1LL << 40]; a[n] = 1;"
            "for (long i = 0; i < 0x7fffffffffffffff; i += 1L << 62)"
            "  x[threadIdx.x * i * i / (n - n) % 0 << 99] = a[i];"
        )
        self.assertEqual(self.unit(kernel(body), status=1)["status"], "ok")


unittest.main()
