# RUN: %python %s
"""Rewrites that keep a kernel's meaning keep its findings."""

import sys
import unittest
from dataclasses import fields

from linting import FLAGS, ROOT, InScratchFolder, lint

sys.path.insert(0, str(ROOT / "tools/accuracy"))
from against_nvcc import HEADERS, TARGETS, kernel  # noqa: E402
from spelling import Spelling, Writer  # noqa: E402

STRIDED = [
    ("{0} * {1} + {2}", "t", "n", "i"),
    ("{0} * {1} + {2}", "i", "n", "t"),
    ("{0} * 16 + {1}", "t", "i"),
    ("({0} % 32) * {1} + {0} / 32", "t", "n"),
    ("({0} / 32) * {1} + {0} % 32", "t", "n"),
    ("{0} + {1}", "blockIdx.x", "i"),
]


class Rewrites(InScratchFolder):
    def findings(self, spelling):
        found = set()
        texts = [
            [kernel(check, seed, spelling) for seed in range(200)] for check in TARGETS
        ]
        texts.append([strided(number, spelling) for number in range(len(STRIDED))])
        for number, kernels in enumerate(texts):
            path = self.write("a.cu", HEADERS + "".join(kernels))
            report = lint(path, "--", *FLAGS, status=1)
            found |= {(number, f["kernel"], f["check"]) for f in report["findings"]}
        return found

    def test_each(self):
        plain = self.findings(Spelling())
        for rewrite in fields(Spelling):
            with self.subTest(rewrite.name):
                self.assertEqual(self.findings(Spelling(**{rewrite.name: True})), plain)


def strided(number, spelling):
    w = Writer(f"k{number}", spelling)
    form, *values = STRIDED[number]
    i, n, data, out = map(w.name, ["i", "n", "in", "out"])
    values = [{"i": i, "n": n}.get(value, value) for value in values]
    loop = w.loop(i, f"{i} < {n}", f"sum += {w.at(data, w.index(form, *values))};")
    return w.source(
        f"const float *{data}, float *{out}, int {n}",
        f"float sum = 0; {loop} {out}[t] = sum;",
    )


unittest.main()
