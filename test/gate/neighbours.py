# RUN: %python %s
"""A finding is worse only if its own cost has grown."""

import itertools
import unittest

from linting import InScratchFolder, lint, run

# Each is a mistake, and then mended.
PARTS = [
    (
        "for (int i = 0; i < n; ++i) s += rows[t * n + i];",
        "for (int i = 0; i < n; ++i) s += rows[i * n + t];",
    ),
    (
        "for (int i = 0; i < 400; ++i) s = s * 0.99 + 0.01;",
        "for (int i = 0; i < 400; ++i) s = s * 0.99f + 0.01f;",
    ),
    (
        "{ const float w[64] = {1, 2, 3}; s += w[keys[t] & 63]; }",
        "{ static const float w[64] = {1, 2, 3}; s += w[keys[t] & 63]; }",
    ),
    ("more[t * 3] = s;", "more[t] = s;"),
    (
        "for (int i = 0; i < 16; ++i) atomicAdd(&sums[i], s);",
        "for (int i = 0; i < 16; ++i) if (t == 0) atomicAdd(&sums[i], s);",
    ),
    ("s += rows[t / wide % n];", "s += rows[t];"),
]
HEAD = """__global__ void k@(const int *keys, const float *rows, float *more, float *sums,
                   float *out, int n, long wide) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float s = rows[t];
"""


def kernels(bodies, between):
    return "".join(
        f"{HEAD.replace('@', str(number))}{between.join(body)}\n  out[t] = s;\n}}\n"
        for number, body in enumerate(bodies)
    )


def busy(work, trips=1):
    """A strided store in a loop, after `work` multiply-adds."""
    return kernels(
        [
            [
                f"for (int i = 0; i < {work}; ++i) s = s * s + 1;",
                f"for (int i = 0; i < {trips}; ++i)",
                "  more[i * n + t * 8] = s;",
            ]
        ],
        "\n\n\n",
    )


class Neighbours(InScratchFolder):
    def gates(self, before, after):
        """What each of the two gates reports of the edit."""
        self.write("a.cu", before)
        run("warplint", "--write-baseline=base.json")
        self.commit()
        self.write("a.cu", after)
        return [
            lint(gate)["findings"] for gate in ("--baseline=base.json", "--diff=HEAD")
        ]

    def test_mending_one_never_fails_another(self):
        groups = [*itertools.permutations(PARTS, 2), *itertools.permutations(PARTS, 3)]
        before = [[part[0] for part in group] for group in groups]
        after = [
            [group[0][1], *body[1:]] for group, body in zip(groups, before, strict=True)
        ]
        # Only a warning can be mended.
        self.write("a.cu", kernels(before, "\n"))
        lines = kernels(before, "\n").splitlines()
        warned = {(f["kernel"], lines[f["line"] - 1]) for f in lint()["findings"]}
        pairs = [
            pair
            for number, pair in enumerate(zip(before, after, strict=True))
            if (f"k{number}", pair[0][0]) in warned
        ]
        self.assertGreater(len(pairs), 50)
        before, after = zip(*pairs, strict=True)
        for between in ("\n", " "):
            for found in self.gates(kernels(before, between), kernels(after, between)):
                self.assertEqual([(f["kernel"], f["message"]) for f in found], [])
            self.assertGreater(len(lint()["findings"]), 50)

    def test_less_other_work_is_no_growth(self):
        self.assertEqual(self.gates(busy(400), busy(0)), [[], []])

    def test_more_trips_are(self):
        for found in self.gates(busy(400), busy(400, 16)):
            self.assertEqual(len(found), 1)
        said = run("warplint", "--baseline=base.json", status=1).stdout
        self.assertIn("it runs more often, and the gain of its fix went from", said)

    def test_a_masked_finding_still_fails_when_it_grows_or_the_bar_falls(self):
        def text(trips):
            slow = PARTS[1][0].replace("400", str(trips))
            return kernels([[PARTS[4][0].replace("16", "256"), "\n", slow]], "\n")

        for found in self.gates(text(1), text(1_000_000)):
            self.assertEqual([f["check"] for f in found], ["cuda-double-promotion"])
        self.write("a.cu", text(1))
        run("warplint", "--baseline=base.json")
        run("warplint", "--baseline=base.json", "--min-gain=1", status=1)


unittest.main()
