# RUN: %python %s
"""The maintainer's tool that compares two builds."""

import unittest

from linting import BUILD, ROOT, InScratchFolder, bad_kernel, run

NEW = BUILD / "bin/warplint"


class Comparing(InScratchFolder):
    def test_lists_what_came_and_went(self):
        self.write("projects/one/a.cu", bad_kernel())
        old = self.write(
            "old", f'#!/bin/sh\nexec "{NEW}" --checks=-cuda-local-array "$@"\n'
        )
        old.chmod(0o755)
        tool = ROOT / "tools/accuracy/compare_builds.py"
        self.assertRegex(
            run(tool, old, NEW, "projects", status=1).stdout, r"^\+ one/a.cu:2:7: "
        )
        self.assertRegex(
            run(tool, NEW, old, "projects", status=1).stdout, r"^- one/a.cu:2:7: "
        )
        self.assertEqual(run(tool, NEW, NEW, "projects").stdout, "")


unittest.main()
