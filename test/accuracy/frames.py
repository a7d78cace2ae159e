# RUN: %python %s
# REQUIRES: nvcc
"""ptxas gives a stack frame to just the kernels that the fixtures mark."""

import re
import unittest

from linting import FLAGS, ROOT, InScratchFolder, lint, run


class Frames(InScratchFolder):
    def test_fixtures(self):
        for name in ("local-array", "local-array-silent", "parameter-copy"):
            path = ROOT / f"test/checks/{name}.cu"
            log = run("nvcc", *FLAGS, "-cubin", "-Xptxas=-v", path).stderr
            framed = set(
                re.findall(
                    r"properties for _Z\d+(\w+?)(?:PK|Pf|\d)\w*\s+[1-9]\d* bytes stack",
                    log,
                )
            )
            warned = {
                f["kernel"]
                for f in lint(path, "--", *FLAGS)["findings"]
                if "never read" not in f["message"]
            }
            self.assertEqual(warned, framed)


unittest.main()
