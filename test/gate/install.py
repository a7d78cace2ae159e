# RUN: %python %s
# REQUIRES: nvcc
"""An installed tree, moved elsewhere, serves a CMake project."""

import os
import shutil
import unittest

from linting import BUILD, ROOT, InScratchFolder, bad_kernel, run

PROJECT = """cmake_minimum_required(VERSION 3.22)
project(demo CUDA)
%s
add_library(demo a.cu)
target_link_libraries(demo PRIVATE warplint::keep)
warplint_add_lint(demo --statistics)
"""


class Install(InScratchFolder):
    def build(self, finding_it, *options):
        self.write("a.cu", "#include <warplint/keep.cuh>\n" + bad_kernel())
        self.write("CMakeLists.txt", PROJECT % finding_it)
        run("cmake", "-Bbuild", "-DCMAKE_CUDA_ARCHITECTURES=90", *options)
        run("cmake", "--build", "build")

    def test_find_package(self):
        run("cmake", "--install", BUILD, "--prefix", "first")
        shutil.move("first", "moved")
        self.build(
            "find_package(warplint 0.1 REQUIRED)",
            f"-DCMAKE_PREFIX_PATH={self.folder}/moved",
        )
        done = run("cmake", "--build", "build", "--target", "demo-warplint", status=2)
        self.assertIn("a.cu:3:7: warning", done.stdout)
        self.assertIn("1 cuda-local-array", done.stderr)
        bare = {**os.environ, "CUDA_PATH": "none"}
        self.assertNotIn(
            "rejected", run("moved/bin/warplint", env=bare, status=1).stderr
        )

    def test_fetch_content_builds_the_linter_only_on_demand(self):
        self.build(
            "include(FetchContent)\n"
            f'FetchContent_Declare(warplint SOURCE_DIR "{ROOT}")\n'
            "FetchContent_MakeAvailable(warplint)"
        )
        self.assertIn(
            "demo-warplint", run("cmake", "--build", "build", "--target", "help").stdout
        )
        self.assertEqual(list(self.folder.rglob("bin/warplint")), [])


unittest.main()
