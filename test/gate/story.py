# RUN: %python %s
# REQUIRES: nvcc
"""A team adopts warplint on an old CMake project."""

import unittest

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run


class Story(InScratchFolder):
    def test_only_what_is_added_fails(self):
        old = bad_kernel("old")
        self.write("a.cu", old)
        self.cmake_project("a.cu")
        run("warplint", status=1)
        run("warplint", "--write-baseline", "base.json")
        self.commit()
        for gate in (["--baseline", "base.json"], ["--diff", "HEAD"]):
            self.write("a.cu", old)
            run("warplint", *gate)
            self.write("a.cu", old + "\n" + bad_kernel("added"))
            self.assertEqual(
                places(lint(*gate, status=1)), [("a.cu", 8, "cuda-local-array")]
            )
            self.write("a.cu", old + "\n" + good_kernel("added"))
            run("warplint", *gate)


unittest.main()
