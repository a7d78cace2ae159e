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
            found = lint(path, "--pedantic", "--", *FLAGS)["findings"]
            warned = {
                f["kernel"] for f in found if re.search("' puts|copies", f["message"])
            }
            doubtful = {f["kernel"] for f in found if "may put" in f["message"]}
            self.assertLessEqual(warned, framed)
            self.assertLessEqual(framed, warned | doubtful)


unittest.main()
