# RUN: %python %s
"""Every kernel is linted, or the run says that it is not."""

import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run


def left_out(report):
    return sorted(note["file"] for note in report["not_linted"])


def files(report):
    return [file for file, _, _ in places(report)]


class Files(InScratchFolder):
    def test_each_kind_of_name(self):
        for name in ("op.cu.cc", "plain.cpp", "notes.ipynb", "made.cu.in", "body.tpp"):
            self.write(f"project/{name}", bad_kernel())
        self.write("project/host.cpp", "int f();\n")
        self.write("elsewhere/k.cu", bad_kernel())
        self.write("data/table.csv", "")
        for name, target in (
            ("kernels", "../elsewhere"),
            ("data", "../data"),
            ("self", "."),
        ):
            Path("project", name).symlink_to(target)
        report = lint(cwd="project", status=1)
        self.assertEqual(files(report), ["body.tpp", "op.cu.cc"])
        self.assertEqual(
            left_out(report), ["kernels", "made.cu.in", "notes.ipynb", "plain.cpp"]
        )
        self.assertEqual(len(files(lint("kernels", "plain.cpp", cwd="project"))), 2)

    def test_an_include_that_is_switched_off(self):
        self.write("k.cu", bad_kernel())
        self.write("k.cuh", bad_kernel("other"))
        self.write("main.cu", '#ifdef ONE\n#include "k.cu"\n#include "k.cuh"\n#endif\n')
        report = lint()
        self.assertEqual((files(report), left_out(report)), (["k.cu"], ["k.cuh"]))
        self.assertEqual(files(lint("k.cuh")), ["k.cuh"])
        report = lint(".", "--", "-DONE")
        self.assertEqual((files(report), len(report["files"])), (["k.cu", "k.cuh"], 1))
        self.database("nvcc -c main.cu")
        self.assertEqual(left_out(lint(".")), ["k.cu", "k.cuh"])

    def test_units_that_include_each_other(self):
        for own, other in ("ab", "ba"):
            guarded = f'#ifndef {own}_\n#define {own}_\n#include "{other}.cu"\n'
            self.write(f"{own}.cu", f"{guarded}{bad_kernel(own)}#endif\n")
        self.assertEqual(files(lint()), ["a.cu", "b.cu"])

    def test_a_link_has_the_headers_beside_it(self):
        self.write(
            "shared/k.cu", '#include "n.h"\n' + bad_kernel().replace("[32]", "[N]")
        )
        self.write("shared/n.h", "#define N 32\n")
        self.write("app/n.h", "#define N 64\n")
        Path("app/k.cu").symlink_to("../shared/k.cu")
        self.assertIn("256 bytes", lint("app")["findings"][0]["message"])
        self.database("nvcc -c app/k.cu")
        self.assertIn("256 bytes", lint()["findings"][0]["message"])

    def test_hip_under_any_name(self):
        self.write(
            "a.cu",
            "#ifdef ROCM\n#include <hip/hip_runtime.h>\n#endif\n" + good_kernel(),
        )
        for name in ("b.cu", "c.hpp"):
            self.write(name, '#include "hip/hip_runtime.h"\n' + bad_kernel())
        self.assertEqual(left_out(lint(status=0)), ["b.cu", "c.hpp"])

    def test_a_specialisation_is_not_called_dropped(self):
        generic = "template <class T> __global__ void k(T *p) { *p = 0; }\n"
        self.write(
            "a.cu", generic + "template <>\n__global__ void k(int *p) { *p = 1; }\n"
        )
        self.assertEqual(lint()["dropped_kernels"], [])


KERNEL = """template <int N> __global__ void k(float *p) { p[threadIdx.x * N] = 1; }
template <int N> void go(float *p) { k<N><<<1, 32>>>(p); }
template <int N> struct Op { void operator()(float *p) { go<N>(p); } };
void dense(float *p) { k<1><<<1, 32>>>(p); Op<1>()(p); }
#define START(n) k<n><<<1, 32>>>(p)
"""


class Instantiations(InScratchFolder):
    def report(self, text, status):
        self.write("a.cu", KERNEL + text + "\n")
        return lint("a.cu", status=status)["files"][0]

    def test_one_that_an_error_costs_is_a_gap(self):
        for text in (
            "void f(float *p) { k<GONE><<<1, 32>>>(p); }",
            "void f(float *p) { go<GONE>(p); }",
            "void f(float *p) { START(GONE); }",
            "void f(float *p) { Op<GONE>()(p); }",
            "void f(float *p) { constexpr int n = GONE; k<n><<<1, 32>>>(p); }",
            "void f(float *p) { GONE(float, [&] { go<64>(p); }); }",
            "void f(GONE t) { k<64><<<1, 32>>>(t.data); }",
            "template __global__ void k<GONE>(float *);",
            "template <class T> void f(T t) { auto p = t.GONE; go<64>(p); }\nvoid g() { f(1.f); }",
        ):
            with self.subTest(text):
                self.write("a.cu", KERNEL + text + "\n")
                report = lint("--pedantic", "a.cu")
                # Clang may keep the launch after all.
                if not report["findings"]:
                    self.assertEqual(report["files"][0]["status"], "partial")
                    self.assertRegex(
                        report["files"][0]["reason"], "GONE|not a structure"
                    )

    def test_other_errors_are_none(self):
        for text in (
            "void f(float *p) { GONE(); go<1>(p); k<1><<<1, 32>>>(p); }",
            "int g() { return GONE; }\nauto *const table = k<1>;\nusing F = decltype(go<1>);",
            "template <int N> void unused(float *p) { go<N>(p); }\nGONE x;",
        ):
            with self.subTest(text):
                self.assertEqual(self.report(text, 0)["status"], "ok")

    def test_a_gap_quotes_its_cause(self):
        self.assertIn(
            "'Gone'", self.report("__global__ Gone j(Gone::x) {}", 2)["reason"]
        )
        self.database("clang++ -stdlib=libc++ -nostdinc++ -c a.cu")
        self.assertRegex(run("warplint", status=2).stderr, r"such as '\w+'.*libc\+\+")


class Hipified(InScratchFolder):
    def test_a_source_that_only_amd_compiles_is_named(self):
        self.write("a.cu", "__global__ void k(int *out) { *out = 0; }")
        self.write("amd.cu", "__global__ void k(__hip_bfloat16 *out) { *out = 0; }")
        report = lint(status=0)
        self.assertEqual([f["file"] for f in report["files"]], ["a.cu"])
        self.assertIn("HIP", report["not_linted"][0]["reason"])
        lint("amd.cu", status=2)
        self.database("nvcc -c amd.cu")
        lint(status=2)


unittest.main()
