# RUN: %python %s
"""Linting with a launch record, which an H200 gave for Inputs/model.cu."""

import json
import shutil
import unittest
from pathlib import Path

from linting import InScratchFolder, lint, run
from lsp import Client

INPUTS = Path(__file__).resolve().parent / "Inputs"
SOURCE = (
    (INPUTS / "model.cu")
    .read_text()
    .replace("#include <cstdio>", "int puts(const char *);")
)
RECORD = (INPUTS / "launches.json").read_text()
RECORDED = ["rowSums", "slices", "unused"]


def kernels(report):
    return [f["kernel"] for f in report["findings"]]


class Launches(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("model.cu", SOURCE)
        self.write("run.json", RECORD)

    def lint(self, *edit):
        if edit:
            self.assertIn(edit[0], SOURCE)
            self.write("model.cu", SOURCE.replace(*edit))
        self.report = lint("--launches=run.json")
        return {f["kernel"]: f for f in self.report["findings"]}

    def change(self, how):
        record = json.loads(RECORD)
        how(record)
        self.write("run.json", json.dumps(record))

    def test_recorded_sizes_end_one_warning_and_bring_up_another(self):
        self.assertEqual(kernels(lint()), ["brighten", "slices", "unused"])
        found = self.lint()
        self.assertEqual(list(found), RECORDED)
        self.assertIn(
            "8 blocks of 256 threads, while the H200", found["rowSums"]["message"]
        )
        self.assertIn("never ran in the record", found["unused"]["message"])
        self.assertNotIn("gain_if_small", found["slices"]["estimate"])

    def test_a_race_is_shown_in_the_recorded_block(self):
        self.change(lambda r: r["kernels"][0].pop("written_as"))
        racy = SOURCE.replace("__syncthreads();", "")
        self.write("model.cu", racy.replace("<<<rows, 256>>>", "<<<rows, argc * 64>>>"))
        first = lint("--launches=run.json")["findings"][0]
        self.assertEqual((first["check"], first["guesses"]), ("cuda-shared-race", []))
        self.assertIn("thread 128", first["message"])

    def test_a_saving_is_a_share_of_the_whole_programs_time(self):
        slices = self.lint()["slices"]
        times = {k["name"]: k["ns"] for k in json.loads(RECORD)["kernels"]}
        share = times["slices(float*, int, int)"] / sum(times.values())
        saved = share * (1 - 1 / slices["predicted_gain"])
        self.assertAlmostEqual(slices["record"]["share"], share, 4)
        self.assertAlmostEqual(slices["record"]["saved_share"], saved, 4)
        self.assertIn(f"saves {saved:.0%} of GPU time", slices["message"])

    def test_the_order_follows_the_time_unless_another_is_asked_for(self):
        self.change(lambda r: r["kernels"][1].update(ns=10**10))
        self.assertEqual(list(self.lint()), ["slices", "rowSums", "unused"])
        by_file = lint("--launches=run.json", "--sort=file")
        self.assertEqual(kernels(by_file), ["slices", "unused", "rowSums"])

    def test_a_gain_is_weighed_over_the_launches_and_bound_by_their_time(self):
        whole = self.lint()["slices"]["predicted_gain"]

        def add_unit_stride(record):
            (first,) = launches = record["kernels"][1]["launches"]
            launches.append({**first, "arguments": {"count": 500000, "length": 1}})

        self.change(add_unit_stride)
        half = self.lint()["slices"]
        self.assertTrue(1.15 < half["predicted_gain"] < 2 < whole)
        self.assertNotEqual(half["estimate"]["remedy"], "warp-per-row")
        self.change(lambda r: r["kernels"][1]["launches"][0].update(ns=50000))
        self.assertNotIn("slices", self.lint())

    def test_the_summary_lists_heavy_kernels_with_no_finding(self):
        def add(record):
            record["kernels"][3]["ns"] *= 20
            record["kernels"].append(
                {**record["kernels"][0], "name": "void lib::gemm<8>()"}
            )

        self.change(add)
        said = run("warplint", "--launches=run.json", status=1).stderr
        self.assertRegex(said, r"1\. 'rowSums' .* saving \d+% of GPU time")
        self.assertRegex(
            said, r"'lib::gemm<8>' takes \d+% of GPU time, not in the linted"
        )
        self.assertRegex(
            said, r"'clear' takes \d+% of GPU time, bound by .* at model.cu:28"
        )

    def test_a_changed_kernel_or_launch_is_stale_and_keeps_its_findings(self):
        for what, *edit in [
            ("parameters have", "int channels)", "long channels)"),
            ("launch has", "(x, all / channels, channels)", "(x, all / 64, 64)"),
            (
                "launch has",
                "channels + 255) / 256, 256>>>",
                "channels + 63) / 64, 64>>>",
            ),
        ]:
            self.write("model.cu", SOURCE.replace(*edit).replace("argc > 4", "false"))
            self.assertIn("brighten", self.lint())
            said = run("warplint", "--launches=run.json", status=1).stderr
            self.assertIn(f"'brighten<float>' is stale, as its {what} changed", said)

    def test_a_launch_that_did_not_run_keeps_its_finding(self):
        thin = "clear<<<1 << 24, 1>>>(x, all); unused<<<"
        self.assertIn(
            "blocks of 1 thread", self.lint("unused<<<", thin)["clear"]["message"]
        )

    def test_a_namesake_in_another_file_keeps_its_findings(self):
        self.change(lambda r: r["kernels"][2].update(ambiguous=True))
        self.assertIn("brighten", self.lint())

    def test_the_settings_name_it_for_the_gate_and_the_editors(self):
        self.write(".warplint.yaml", "Launches: run.json\n")
        self.commit()
        self.assertEqual(kernels(lint()), RECORDED)
        self.assertEqual(lint("--diff=HEAD", status=0)["findings"], [])
        expected = sorted(f["message"].lower() for f in lint()["findings"])
        if shutil.which("warplint-clangd"):
            editor = Client("warplint-clangd")
            self.addCleanup(editor.close)
            shown = editor.show(self.folder / "model.cu")
            own = [d["message"].lower() for d in shown if d["code"].startswith("cuda-")]
            first = [m.split("\n")[0].removesuffix(" (fix available)") for m in own]
            self.assertEqual(sorted(first), expected)
        # The cache must not outlive the record.
        self.change(lambda r: r["kernels"].pop(0))
        self.assertEqual(kernels(lint()), ["slices", "unused"])

    def test_a_file_as_windows_saves_it(self):
        self.write("run.json", "\ufeff" + RECORD.replace("\n", "\r\n"))
        self.assertEqual(list(self.lint()), RECORDED)

    def test_a_damaged_or_newer_record_is_refused_by_name(self):
        for text, why in [
            (RECORD[:200], "not valid JSON"),
            ("[]", "did not write it"),
            (RECORD.replace('"version": 1', '"version": 2'), "needs a newer warplint"),
            (RECORD.replace("[8,1,1]", "[0,1,1]"), "kernels[0].launches[0].grid"),
            (RECORD.replace('"count":10', '"count":-1'), "launches[0].count"),
        ]:
            self.write("run.json", text)
            said = run("warplint", "--launches=run.json", status=2).stderr
            self.assertIn("launch record 'run.json'", said)
            self.assertIn(why, said)
        self.write(".warplint.yaml", "Launches: gone.json\n")
        self.assertIn("gone.json': No such file", run("warplint", status=2).stderr)
        if shutil.which("warplint-clang-tidy"):
            done = run("warplint-clang-tidy", "model.cu", status=None)
            self.assertIn("gone.json': No such file", done.stdout)


if __name__ == "__main__":
    unittest.main()
