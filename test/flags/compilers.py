# RUN: %python %s
"""Units that another program hands to nvcc, and those that are not CUDA."""

import unittest

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run

KOKKOS = "-DKOKKOS_DEPENDENCE -extended-lambda -arch=sm_90"
LAUNCHER = "/k/bin/kokkos_launch_compiler /k/bin/nvcc_wrapper /usr/bin/c++ /usr/bin/c++"


class Compilers(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cpp", f"#if __CUDA_ARCH__ == 900\n{bad_kernel()}#endif\n")
        self.write("b.cu", good_kernel())

    def beside_nvcc(self, command, status):
        self.database(f"{command} -c a.cpp", "nvcc -c b.cu")
        return lint(status=status)

    def test_each_is_linted(self):
        for command in (
            "/k/bin/nvcc_wrapper -arch=sm_90 -fopenmp -Wall -DPAIR=1,2",
            f"{LAUNCHER} {KOKKOS}",
            f"/usr/bin/c++ {KOKKOS}",
            f"mpicxx {KOKKOS}",
            "nvc++ -cuda -gpu=cc80,cc90,lineinfo -Minfo=accel --c++17",
        ):
            with self.subTest(command):
                report = self.beside_nvcc(command, 1)
                self.assertEqual(places(report), [("a.cpp", 3, "cuda-local-array")])

    def test_host_units_are_not_cuda(self):
        for command in (LAUNCHER, "nvcc_wrapper --host-only", "nvc++ -O2", "g++"):
            report = self.beside_nvcc(command, 0)
            self.assertEqual((len(report["files"]), report["not_linted"]), (1, []))

    def test_other_gpu_code_is_named(self):
        for command in ("hipcc", "clang++ -x hip", "nvc++ -stdpar=gpu", "nvc++ -acc"):
            (left,) = self.beside_nvcc(command, 0)["not_linted"]
            self.assertEqual(left["file"], "a.cpp")

    def test_hip_files_are_named(self):
        self.write("c.hip", bad_kernel())
        self.write("makefile.hip", "all:\n")
        self.assertRegex(run("warplint", ".").stderr, r"not linted.*HIP.*: c.hip\n")
        self.assertIn("HIP", run("warplint", "c.hip", status=2).stderr)

    def test_new_options_of_nvcc(self):
        run("warplint", "b.cu", "--", "--jobserver", "--compress-mode=size")


unittest.main()
