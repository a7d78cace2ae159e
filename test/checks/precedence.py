# RUN: %python %s
"""One rule speaks for a loop, and a rule that is silent silences no other."""

import unittest

from linting import InScratchFolder, lint

LOOP = """__global__ void settle(float *level, const float *rate, int steps) {
  for (int step = 0; step < steps; ++step)
    level[threadIdx.x] += %s;
}
"""


def checks(*options):
    return [f["check"] for f in lint("a.cu", *options, status=1)["findings"]]


class Precedence(InScratchFolder):
    def test_the_accumulator_yields_only_to_a_default_warning(self):
        self.write("a.cu", LOOP % "rate[0]")
        self.assertEqual(checks(), ["cuda-block-uniform-load"])
        self.assertEqual(
            checks("--checks=-cuda-block-uniform-load"), ["cuda-global-accumulator"]
        )
        self.write("a.cu", LOOP % "powf(level[threadIdx.x], rate[0])")
        self.assertCountEqual(
            checks("--pedantic"), ["cuda-block-uniform-load", "cuda-global-accumulator"]
        )


unittest.main()
