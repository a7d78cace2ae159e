# RUN: %python %s
# REQUIRES: nvcc
"""`--compile` asks ptxas, and leaves the build alone."""

import os
import re
import shutil
import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, example, lint, run

SPILL, ARRAY = "cuda-register-spill", "cuda-local-array"
QUIET = """#include <cstdio>
__global__ void prints(float *x) { printf("%f %f %f %f %f %f %f %f %f\\n", x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8]); }
__global__ void sine(double *x) { x[threadIdx.x] = sin(x[threadIdx.x]) + sinf(x[0]); }
"""


def checks(*options, **more):
    return [f["check"] for f in lint(*options, **more)["findings"]]


class Compile(InScratchFolder):
    def with_nvcc(self, script):
        """A build whose nvcc runs `script` first."""
        nvcc = self.write(
            "bin/nvcc", f'#!/bin/sh\n{script}\nexec {shutil.which("nvcc")} "$@"\n'
        )
        nvcc.chmod(0o755)
        self.database("bin/nvcc -arch=sm_90 -c a.cu")

    def reporting(self, kernel, frame):
        self.with_nvcc(
            f"""echo "ptxas info : Compiling entry function '{kernel}' for 'sm_90'"
            echo "ptxas info : Function properties for {kernel}"
            echo "  {frame} bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"
            echo "ptxas info : Used 200 registers"; exit"""
        )

    def test_spills_need_the_flag(self):
        self.write("a.cu", example("register-spill"))
        self.assertEqual(checks("a.cu"), [])
        (found,) = lint("a.cu", "--compile")["findings"]
        self.assertEqual(found["check"], SPILL)
        self.assertRegex(found["message"], r"spills \d+ bytes .* only 32 registers")
        self.assertIn("its largest array, 'sums'", str(found["notes"]))

    def test_frames_of_printf_and_the_maths_library_are_no_finding(self):
        self.write("a.cu", QUIET)
        self.assertEqual(
            checks("--compile", "--pedantic", "--checks=-cuda-block-*"), []
        )

    def test_the_builds_flags_apply_and_its_outputs_do_not(self):
        text = example("register-spill").replace("__maxnreg__(32)", "")
        self.write(
            "a.cu", '#include "limits.h"\nstatic_assert(sizeof(LIST) == 4);\n' + text
        )
        self.write("inc/limits.h", "")
        self.database(
            "nvcc -gencode arch=compute_80,code=sm_80 -maxrregcount 32 -Iinc -G "
            "'-DLIST=1\\,2' -MD -MF a.d -o a.o -keep -dc a.cu"
        )
        before = set(Path().rglob("*"))
        self.assertEqual(checks("--compile"), [SPILL])
        self.assertEqual(set(Path().rglob("*")), before)

    def test_every_kind_of_name_is_matched(self):
        kernels = [
            "static " + bad_kernel("a"),
            "namespace {" + bad_kernel("b") + "}",
            'extern "C" ' + bad_kernel("c"),
            "template <class T, int N> " + bad_kernel("d"),
            "template <class F> __global__ void e(F f) { f(); }",
            "void f(int *p) { a<<<1, 1>>>(p, p, 1); b<<<1, 1>>>(p, p, 1);",
            "d<float, 3><<<1, 1>>>(p, p, 1); e<<<1, 1>>>([=] __device__ { *p = 1; }); }",
        ]
        self.write("a.cu", "\n".join(kernels))
        for mode in ("-rdc=false", "-rdc=true"):
            done = run(
                "warplint",
                "--compile",
                "a.cu",
                "--",
                mode,
                "--extended-lambda",
                status=1,
            )
            self.assertNotRegex(done.stderr, "not compiled|lacks")

    def test_the_frame_settles_an_array_both_ways(self):
        self.write("a.cu", 'extern "C" ' + bad_kernel("k"))
        self.reporting("k", 0)
        self.assertEqual((checks(), checks("--compile")), ([ARRAY], []))
        self.write(
            "a.cu",
            """extern "C" __global__ void k(float *x) {
              float row[40];
              for (int i = 0; i < 40; ++i) row[i] = x[i * 256 + threadIdx.x];
              for (int i = 0; i < 40; ++i) x[i * 256 + threadIdx.x] = row[39 - i];
            }""",
        )
        self.reporting("k", 160)
        self.assertEqual(checks("--pedantic"), [])
        (found,) = lint("--compile", "--pedantic")["findings"]
        self.assertEqual((found["check"], found["subject"]), (ARRAY, "row"))

    def test_a_large_frame_that_nothing_explains(self):
        self.write("a.cu", 'extern "C" __global__ void k(float *x) { *x = 0; }')
        self.reporting("k", 4096)
        self.assertEqual(checks("--compile"), [SPILL])

    def test_a_unit_is_compiled_once_until_it_changes(self):
        self.with_nvcc(f"echo >> '{self.folder}/calls'")
        self.write("a.cu", '#include "k.cuh"\n')
        self.write("k.cuh", bad_kernel())
        lint()
        self.assertFalse(Path("calls").exists())
        lint("--compile")
        lint("--compile", "--pedantic")
        self.assertEqual(Path("calls").read_text(), "\n")
        self.write("k.cuh", bad_kernel("other"))
        lint("--compile")
        self.assertEqual(Path("calls").read_text(), "\n\n")

    def test_a_failed_compile_is_named_and_the_findings_remain(self):
        self.write("a.cu", bad_kernel())
        self.with_nvcc("echo 'a.cu(1): error: no luck'; exit 2")
        done = run("warplint", "--compile", status=1)
        self.assertRegex(done.stderr, "'a.cu' was not compiled.*error: no luck")
        self.assertIn(ARRAY, done.stdout)
        self.assertIn("no luck", lint("--compile")["files"][0]["not_compiled"])
        bare = {**os.environ, "CUDA_PATH": "none", "PATH": "/nowhere"}
        done = run(
            shutil.which("warplint"), "--compile", "a.cu", "--", env=bare, status=1
        )
        self.assertIn("nvcc is not on PATH", done.stderr)
        self.assertIn(
            "--baseline", run("warplint", "--compile", "--diff=HEAD", status=2).stderr
        )

    def test_a_name_is_never_given_to_a_shell(self):
        self.write("$(touch owned).cu", bad_kernel())
        self.assertIn("to a shell", run("warplint", "--compile", status=1).stderr)
        self.assertFalse(Path("owned").exists())

    def test_callees_count(self):
        def called(text):
            head, body = text.replace("__maxnreg__(32) ", "").split("(", 1)
            names = ", ".join(re.findall(r"(\w+)[,)]", body.split("{")[0]))
            return (
                f"__device__ __noinline__ void work({body}"
                f"{head}({body.split('{')[0]}{{ work({names}); }}\n"
            )

        for relocatable in ("-rdc=false", "-rdc=true"):
            for text, check in (
                (bad_kernel(), ARRAY),
                (example("register-spill"), SPILL),
            ):
                with self.subTest(relocatable + check):
                    self.write("a.cu", called(text))
                    flags = ["-arch=sm_90", "-maxrregcount=32", relocatable]
                    self.assertIn(check, checks("--compile", "a.cu", "--", *flags))

    def test_nvcc_is_run_where_its_link_leads(self):
        """As in conda's layout."""
        self.write("a.cu", example("register-spill"))
        self.with_nvcc('[ ! -L "$0" ] || exit 1')
        Path("targets").mkdir()
        Path("targets/nvcc").symlink_to("../bin/nvcc")
        self.database("targets/nvcc -arch=sm_90 -c a.cu")
        self.assertEqual(checks("--compile"), [SPILL])

    def test_a_timed_debug_build_is_named_once(self):
        for name in "ab":
            self.write(
                f"{name}.cu",
                """__global__ void k() {}
                void f(cudaEvent_t e) { cudaEventRecord(e); k<<<1, 1>>>(); cudaEventRecord(e); }""",
            )
        self.assertNotIn("-G", run("warplint", "a.cu", "b.cu", "--").stderr)
        said = run("warplint", "a.cu", "b.cu", "--", "-G").stderr
        self.assertEqual(said.count("is timed, but built with -G"), 1)


unittest.main()
