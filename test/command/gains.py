# RUN: %python %s
"""Each finding has a gain, which sets its tier, its rank and its place in a gate."""

import json
import re
import unittest
from pathlib import Path

from linting import ROOT, InScratchFolder, lint, run

T = "const int t = blockIdx.x * blockDim.x + threadIdx.x;"
H200 = ROOT / "runtime_validation/results/h200.json"


def field(name, stride, work=0):
    """One line, which stores to a field after `work` multiply-adds."""
    return (
        f"__global__ void {name}(const float *in, float *out) {{ {T} float v = in[t]; "
        f"for (int i = 0; i < {work}; ++i) v = v * v + 1; out[t * {stride}] = v; }}\n"
    )


def literals(count):
    steps = "".join(f"  v = v * 0.{i + 1}1 + 0.1;\n" for i in range(count))
    return (
        f"__global__ void k(float *x) {{ {T} float v = x[t];\n{steps}  x[t] = v;\n}}\n"
    )


def gains(*options):
    return {f["kernel"]: f.get("predicted_gain") for f in lint(*options)["findings"]}


class Tiers(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", field("mild", 3) + field("busy", 8, 8000) + field("bad", 8))

    def test_other_work_makes_a_pattern_pedantic(self):
        self.assertEqual(list(gains()), ["mild", "bad"])
        mild, busy, bad = lint("--pedantic")["findings"]
        self.assertEqual(
            [f["pedantic"] for f in (mild, busy, bad)], [False, True, False]
        )
        # The harness has these stores at 2.7x and 6.2x on an H100.
        self.assertAlmostEqual(mild["predicted_gain"], 2.7, delta=0.6)
        self.assertAlmostEqual(bad["predicted_gain"], 6.2, delta=1.2)
        self.assertEqual(busy["estimate"]["bound"], "instruction issue")

    def test_the_gain_is_the_quotient_of_the_times(self):
        for found in lint()["findings"]:
            times = found["estimate"]
            quotient = times["before_us"] / times["after_us"]
            self.assertAlmostEqual(found["predicted_gain"], quotient, delta=0.01)
            self.assertRegex(
                found["message"],
                r"\((up to about|[\d.]+x to) [\d.]+x faster with the fix\)$",
            )
            self.assertIn("a grid that fills the GPU", found["notes"][-1]["message"])

    def test_a_launch_gives_the_size(self):
        self.write("a.cu", field("k", 8) + "void f(float *p) { k<<<1, 32>>>(p, p); }")
        (found,) = lint("--pedantic")["findings"]
        self.assertTrue(found["pedantic"])
        self.assertNotIn("gain_if_small", found["estimate"])

    def test_min_gain_sets_the_bar(self):
        self.assertEqual(list(gains("--min-gain=4")), ["bad"])
        run("warplint", "--min-gain=50")
        for bad in ("0.5", "x", "nan", "-2"):
            self.assertIn(
                "min-gain", run("warplint", f"--min-gain={bad}", status=2).stderr
            )

    def test_a_threshold_only_filters(self):
        for ratio, left in [(1, ["mild", "bad"]), (4, ["bad"]), (9, [])]:
            option = f"cuda-strided-access.MinSectorRatio: {ratio}"
            self.write(".clang-tidy", f"CheckOptions: {{{option}}}")
            self.assertEqual(list(gains()), left)
        self.assertIn("in your settings", lint("--pedantic")["findings"][0]["message"])

    def test_ranks(self):
        self.assertEqual(
            list(gains("--sort=gain", "--pedantic")), ["bad", "mild", "busy"]
        )
        self.write("b.cu", "".join(field(f"k{n}", n) for n in (2, 4, 5, 6)))
        listed = re.findall(
            r"^  \d\. '(\w+)' about", run("warplint", status=1).stderr, re.M
        )
        self.assertEqual(listed, list(gains("--sort=gain"))[:5])

    def test_without_an_estimate_the_size_decides(self):
        self.write(
            "a.cu",
            literals(1)
            .replace("__global__", "__device__")
            .replace("v * 0.11", "exp(v * 0.11) * exp(v * 0.3)"),
        )
        (found,) = lint("--", "-rdc=true")["findings"]
        self.assertNotIn("predicted_gain", found)
        self.assertIn("the size of the pattern decides", str(found["notes"]))

    def test_two_causes_that_mask_each_other(self):
        self.write(
            "a.cu",
            f"""__global__ void k(float *x, int n) {{ {T}
              __shared__ float a[128][32], b[128][32];
              for (int i = 0; i < n; ++i) a[threadIdx.x][i % 32] = x[t] * i;
              for (int i = 0; i < 6; ++i) b[threadIdx.x][i % 32] = x[t] + i;
              __syncthreads();
              x[t] = a[0][t % 32] + b[0][t % 32];
            }}"""
            + "void f(float *x) { k<<<65536, 128>>>(x, 64); }",
        )
        large, small = lint()["findings"]
        self.assertNotIn("gain_alone", large["estimate"])
        self.assertLess(small["estimate"]["gain_alone"], 1.15)
        self.assertIn("once others are made", small["message"])

    def test_dump_shows_the_working(self):
        text = run("warplint", "dump", "a.cu", "--kernel=bad").stdout
        self.assertIn("us for L2 bandwidth", text)
        self.assertRegex(text, f"fix 'pack' for .*: {gains()['bad']:.2f}x")


class Targets(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", literals(1))

    def estimate(self, *options):
        (found,) = lint("--pedantic", *options)["findings"]
        return found["predicted_gain"], found["estimate"], found["notes"]

    def test_fp64_costs_more_on_a_geforce(self):
        self.write("a.cu", literals(8))
        measured, about, _ = self.estimate("--", "-arch=sm_90")
        self.assertEqual((about["gpu"], about["rates_measured"]), ("H100", True))
        published, about, notes = self.estimate("--", "-arch=sm_89")
        self.assertFalse(about["rates_measured"])
        self.assertIn("not measured", str(notes))
        self.assertGreater(published, 1.3 * measured)

    def test_a_file_of_results(self):
        named = self.estimate("--target=h200")[0]
        results = json.loads(H200.read_text())
        self.write("my gpu.json", b"\xef\xbb\xbf" + json.dumps(results).encode())
        self.assertAlmostEqual(
            self.estimate("--target=my gpu.json")[0], named, delta=0.01
        )
        results["rates"]["fp64"] /= 1000
        self.write("my gpu.json", json.dumps(results))
        self.assertGreater(self.estimate("--target=my gpu.json")[0], 5 * named)
        del results["rates"]
        self.write("my gpu.json", json.dumps(results))
        self.assertFalse(self.estimate("--target=my gpu.json")[1]["rates_measured"])

    def test_bad_targets(self):
        results = H200.read_text()
        for text, message in [
            ("[]", "results of warplint-validate"),
            (results[:200], "cannot use"),
            (re.sub(r'"fp64": [\d.]+', '"fp64": 0', results), "'fp64'"),
        ]:
            path = self.write("t.json", text)
            self.assertIn(message, run("warplint", "--target", path, status=2).stderr)
        self.assertIn("H200", run("warplint", "--target=H201", status=2).stderr)


class OneEdit(InScratchFolder):
    def test_literals_are_one_finding_with_one_fix(self):
        self.write("a.cu", literals(30))
        (found,) = lint()["findings"]
        lines = list(range(2, 32))
        self.assertEqual(sorted(site["line"] for site in found["sites"]), lines)
        self.assertEqual(len(found["parts"]), 30)
        self.assertEqual(len(found["fix"]["edits"]), 60)
        run("warplint", "--unsafe-fixes")

    def test_a_comment_silences_one_part(self):
        self.write("a.cu", literals(30).replace("0.21 + 0.1;", "0.21 + 0.1; // NOLINT"))
        run("warplint", "--unsafe-fixes")
        self.assertEqual(Path("a.cu").read_text().count("0.1;"), 1)

    def test_an_old_baseline_holds_the_parts_back(self):
        entry = {"file": "a.cu", "function": "k", "check": "cuda-double-promotion"}
        entry |= {"subject": "", "count": 30}
        self.write("old.json", json.dumps({"version": 1, "baseline": [entry]}))
        self.write("a.cu", literals(30))
        self.assertNotIn("stale", run("warplint", "--baseline=old.json").stderr)
        self.write("a.cu", literals(31))
        run("warplint", "--baseline=old.json", status=1)

    def test_an_old_baseline_passes_what_its_release_called_pedantic(self):
        self.write("a.cu", field("k", 2))
        self.write("old.json", json.dumps({"version": 1, "baseline": []}))
        run("warplint", status=1)
        run("warplint", "--baseline=old.json")


unittest.main()
