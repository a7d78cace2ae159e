# RUN: %python %s
"""How much a run prints, and the options that change that."""

import unittest

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run

TWO_SUMS = """__global__ void sums(const float *x, float *a, float *b) {
  const float v = x[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(a, v);
  atomicAdd(b, v * v);
}
"""
TWO_EDITS = """__global__ void both(const float *in, float *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[t];
  for (int i = 0; i < 48; ++i) v = v * 0.999 + 1;
  out[t * 8] = v;
}
"""


class Output(InScratchFolder):
    def test_a_warning_has_its_source_and_one_line_of_help(self):
        self.write("a.cu", bad_kernel())
        first, source, advice = run("warplint", status=1).stdout.splitlines()
        self.assertRegex(first, r"^a.cu:2:7: warning: in 'tally', 'bins' .*array\]$")
        self.assertEqual(source, "    2 | int bins[32] = {};")
        self.assertRegex(advice, "^  help: .*__shared__")
        verbose = run("warplint", "--verbose", status=1).stdout
        self.assertIn("note: on the H100", verbose)
        concise = run("warplint", "--format=concise", status=1).stdout
        self.assertEqual(concise.splitlines(), [first])

    def test_a_pass_takes_a_line_and_one_for_all_that_was_not_seen(self):
        self.write("a.cu", bad_kernel())
        run("warplint", "--write-baseline=known.json")
        done = run("warplint", "--baseline=known.json")
        self.assertRegex(
            done.stdout + done.stderr,
            r"\Awarplint: 0 findings in 1 kernel .*holds back 1 finding\n\Z",
        )
        self.write("b.cu", f"#if 0\n{good_kernel()}#endif\n{good_kernel('kept')}")
        self.write("c.hip", good_kernel())
        unseen, _ = run("warplint", "--baseline=known.json").stderr.splitlines()
        self.assertIn("dropped by the preprocessor", unseen)
        self.assertIn("c.hip", unseen)

    def test_quiet_keeps_findings_and_errors(self):
        self.write("a.cu", good_kernel())
        done = run("warplint", "--quiet")
        self.assertEqual(done.stdout + done.stderr, "")
        self.write("a.cu", bad_kernel())
        self.write("b.cu", "#include <gone.h>\n__global__ void k(Gone g) {}\n")
        done = run("warplint", "--quiet", status=2)
        self.assertIn("'tally'", done.stdout)
        self.assertRegex(done.stderr, r"\Ab.cu:1:1: error: header 'gone.h'.*\n\Z")

    def test_exclude_leaves_out_units_and_headers_and_no_entry_goes_stale(self):
        self.write("third party/h.cuh", bad_kernel("theirs"))
        self.write("a.cu", '#include "third party/h.cuh"\n' + bad_kernel())
        self.write("tests/test_b.cu", bad_kernel("tested"))
        run("warplint", "--write-baseline=known.json")
        less = ["--exclude", self.folder / "third party", "--exclude=*/test_*.cu"]
        self.assertEqual(places(lint(*less)), [("a.cu", 3, "cuda-local-array")])
        self.assertNotIn(
            "stale", run("warplint", "--baseline=known.json", *less).stderr
        )
        for wrong in ("[", "../x", ""):
            said = run("warplint", "--exclude", wrong, status=2).stderr
            self.assertIn("--exclude is", said)

    def test_like_edits_are_one_finding(self):
        self.write("a.cu", TWO_SUMS)
        (found,) = lint()["findings"]
        self.assertEqual([part["subject"] for part in found["parts"]], ["a", "b"])
        self.assertNotIn("gain_alone", found["estimate"])

    def test_a_kernel_is_ranked_once_with_the_gain_of_its_plan(self):
        self.write("a.cu", TWO_EDITS)
        found = lint()["findings"]
        (whole,) = {f["estimate"]["plan_gain"] for f in found}
        self.assertEqual([f["estimate"]["plan_edits"] for f in found], [2, 2])
        alone = [f["estimate"].get("gain_alone", f["predicted_gain"]) for f in found]
        self.assertGreater(whole, max(alone))
        said = run("warplint", "--html=page.html", status=1).stderr
        self.assertRegex(said, r"most:\n  1. 'both' .* with 2 edits, .*\nwarplint")
        page = (self.folder / "page.html").read_text()
        self.assertLess(page.index('id="kernels"'), page.index("<article"))


if __name__ == "__main__":
    unittest.main()
