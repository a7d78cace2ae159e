# RUN: %python %s
"""A report says how much was understood."""

import unittest

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run


def lines(report, member):
    return [(place["file"], place["line"]) for place in report[member]]


class Understanding(InScratchFolder):
    def test_accesses_and_calls_are_counted(self):
        self.write(
            "a.cu",
            """__device__ float elsewhere(float);
            __global__ void k(const int *order, float *x, float (*f)(float)) {
              x[order[threadIdx.x]] = elsewhere(1) + f(2) + sinf(x[0]);
            }""",
        )
        (file,) = lint("a.cu", status=0)["files"]
        counts = file["accesses_known"], file["accesses"], file["calls_without_body"]
        self.assertEqual(counts, (2, 3, 2))
        self.assertIn(
            "the address is known for 2 of 3 accesses; 2 calls with no body",
            run("warplint", "a.cu").stderr,
        )

    def test_a_template_that_no_guess_fits_is_counted(self):
        self.write(
            "a.cu",
            "template <class T> __global__ void k(T *x) { x->clear(); }\n"
            "template <class> " + good_kernel(),
        )
        report = lint("a.cu", status=0)
        self.assertEqual(len(report["uninstantiated_templates"]), 2)
        self.assertEqual(lines(report, "unanalysed_templates"), [("a.cu", 1)])
        self.assertEqual(report["files"][0]["compiler_errors"], 0)
        self.assertIn(
            "1 kernel template never instantiated", run("warplint", "a.cu").stderr
        )

    def test_a_headers_template_is_tried_only_if_no_unit_instantiates_it(self):
        self.write(
            "k.cuh",
            "template <class T> __global__ void k(T *x) { x[threadIdx.x * 8] = 0; }",
        )
        self.write("a.cu", '#include "k.cuh"\n' + good_kernel())
        self.assertEqual(places(lint()), [("k.cuh", 1, "cuda-strided-access")])
        self.write("b.cu", '#include "k.cuh"\ntemplate __global__ void k(bool *);')
        self.assertEqual(places(lint()), [])

    def test_dropped_kernels_are_named_with_any_cache(self):
        self.write("old.cuh", "#pragma once\n#ifdef OLD\n" + good_kernel() + "#endif\n")
        for name in "abc":
            self.write(f"{name}.cu", '#include "old.cuh"\n' + good_kernel(name))
        self.write(
            "d.cu",
            "#define KERNEL __global__ void unused() {}\n"
            "#if 0\n__global__ void declared();\n" + bad_kernel() + "#endif\n",
        )
        for flags in ([], ["--no-cache"]):
            found = lines(lint(*flags, status=0), "dropped_kernels")
            self.assertEqual(found, [("d.cu", 4), ("old.cuh", 3)])
        self.assertIn("2 kernels dropped by the preprocessor", run("warplint").stderr)
        self.write("e.cu", '#define OLD\n#include "old.cuh"\n')
        self.assertEqual(lines(lint(), "dropped_kernels"), [("d.cu", 4)])

    def test_an_error_is_named_only_if_it_bears_on_a_kernel(self):
        self.write("host.cu", "void f() { absent(); }\n" + good_kernel())
        self.write(
            "callee.cu",
            "void f() { absent(); }\n__device__ int g() { return missing(); }\n"
            "__global__ void k(int *x) { *x = g(); }",
        )
        self.write("lambda.cu", "void f() { each([] __device__(int) {}); }")
        self.assertNotIn("Clang rejected", run("warplint", "host.cu").stderr)
        self.assertIn("first at callee.cu:2", run("warplint", "callee.cu").stderr)
        self.assertIn("first at lambda.cu:1", run("warplint", "lambda.cu").stderr)


unittest.main()
