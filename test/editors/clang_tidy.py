# RUN: %python %s
# REQUIRES: warplint-clang-tidy
"""warplint-clang-tidy, on nvcc commands."""

import unittest

from linting import InScratchFolder, bad_kernel, run

WARNING = "[cuda-local-array]"


def tidy(*arguments):
    return run("warplint-clang-tidy", "--quiet", *arguments).stdout


class ClangTidy(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write(
            "inc/tally.cuh", "#pragma once\n" + bad_kernel().replace("32", "BINS")
        )
        self.write(
            "a.cu",
            '#include "tally.cuh"\ndouble half(int n) { return 1.0 * (n / 2); }\n',
        )
        self.database(
            "nvcc -G -Iinc -D BINS=32,UNUSED -gencode arch=compute_90,code=sm_90 -c a.cu"
        )

    def test_runs_stock_checks_beside_ours(self):
        self.write(".clang-tidy", "Checks: '-*,bugprone-integer-division'")
        said = tidy("-p", "build", "a.cu")
        self.assertIn(WARNING, said)
        self.assertIn("[bugprone-integer-division]", said)

    def test_the_command_line_has_the_last_word(self):
        self.assertNotIn(WARNING, tidy("-p", "build", "--checks=-*,misc-*", "a.cu"))
        self.write(".clang-tidy", "Checks: 'misc-unused-*,-cuda-*'")
        self.assertNotIn(WARNING, tidy("-p", "build", "a.cu"))
        self.assertIn(WARNING, tidy("-p", "build", "--checks=cuda-*", "a.cu"))

    def test_a_header_borrows_a_command(self):
        (line,) = [
            x
            for x in tidy("-p", "build", "inc/tally.cuh").split("\n")
            if "warning:" in x
        ]
        self.assertIn(WARNING, line)

    def test_takes_nvcc_flags_after_the_dashes(self):
        self.assertIn(
            WARNING, tidy("a.cu", "--", "-G", "-Iinc", "-DBINS=32", "-arch=sm_90")
        )

    def test_serves_run_clang_tidy(self):
        done = run(
            "run-clang-tidy", "-clang-tidy-binary=warplint-clang-tidy", "-p", "build"
        )
        self.assertIn(WARNING, done.stdout)


unittest.main()
