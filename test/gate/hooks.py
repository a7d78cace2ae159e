# RUN: %python %s
"""The pre-commit hook and the GitHub Action."""

import os
import shutil
import sys
import unittest

from linting import ROOT, InScratchFolder, bad_kernel, good_kernel, run


class Hooks(InScratchFolder):
    def test_pre_commit(self):
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", ".")
        self.write("a b.cu", good_kernel())
        self.commit()
        hook = [
            sys.executable,
            "-m",
            "pre_commit",
            "try-repo",
            ".",
            "warplint",
            "--files",
            "a b.cu",
        ]
        self.assertIn("Passed", run(*hook).stdout)
        self.write("a b.cu", bad_kernel())
        self.assertIn("a b.cu:2:7: warning", run(*hook, status=1).stdout)

    def test_file_names_after_the_flags_are_linted(self):
        self.write("a.cu", f"#ifdef USE\n{bad_kernel()}#endif\n")
        self.write("other.cu", bad_kernel())
        self.write("first.cuh", "#define USE\n")
        done = run("warplint", "--", "-include", "first.cuh", "a.cu", status=1)
        self.assertIn("1 finding in 1 kernel of 1 file", done.stderr)

    def test_the_action_takes_an_argument_a_line(self):
        self.write("a $b.cu", bad_kernel())
        done = run(
            ROOT / "tools/action.sh",
            env={**os.environ, "ARGS": "a $b.cu\n--exit-zero\n"},
        )
        self.assertRegex(done.stdout, r"^::warning file=a \$b.cu,line=2")


unittest.main()
