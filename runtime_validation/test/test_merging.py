"""Runs merge_results.py on copies of the recorded results."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HARNESS = Path(__file__).resolve().parents[1]
RECORDED = HARNESS / "results/h100.json"
CHECK = "cuda-double-promotion"
LISTS = ("cases", "sweeps")


def only(keep: bool) -> Any:
    """The recorded results of CHECK, or those of all other checks."""
    results = json.loads(RECORDED.read_text())
    for member in LISTS:
        results[member] = [e for e in results[member] if (e["check"] == CHECK) == keep]
        for entry in results[member]:
            entry.pop("run", None)
    return results


class Merging(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.run_file = Path(folder.name, "run.json")
        self.results = Path(folder.name, "results.json")
        self.results.write_text(json.dumps(only(False)))

    def merge(self, status: int, run: Any) -> str:
        self.run_file.write_text(json.dumps(run))
        script = HARNESS / "merge_results.py"
        done = subprocess.run(
            [sys.executable, "-B", script, self.run_file, self.results],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_adds_a_rule_in_order_and_says_which_run_it_is_from(self) -> None:
        run = {**only(True), "date": "2030-01-01", "toolkit": "14.1"}
        self.assertIn("added sweep/conversions", self.merge(0, run))
        merged = json.loads(self.results.read_text())
        recorded = json.loads(RECORDED.read_text())
        for member in LISTS:
            self.assertEqual(
                [entry["name"] for entry in merged[member]],
                [entry["name"] for entry in recorded[member]],
            )
            for entry in run[member]:
                (added,) = (e for e in merged[member] if e["name"] == entry["name"])
                merged[member].remove(added)
                about = added.pop("run")
                self.assertEqual(added, entry)
                self.assertEqual(about["date"], "2030-01-01")
                self.assertEqual(about["toolkit"], "14.1")
        self.assertEqual(merged, only(False))

    def test_replaces_only_the_cases_of_the_same_name(self) -> None:
        run = only(True)
        self.results.write_text(json.dumps(run))
        first, *others = run["cases"]
        first["rounds"] = 999
        report = self.merge(0, {**run, "cases": [first], "sweeps": []})
        self.assertEqual(report, f"replaced {first['name']}\n")
        cases = json.loads(self.results.read_text())["cases"]
        self.assertEqual((cases[0]["rounds"], cases[1:]), (999, others))

    def test_keeps_the_layout_of_the_file(self) -> None:
        self.results.write_text(RECORDED.read_text())
        self.merge(0, {**only(True), "cases": [], "sweeps": []})
        self.assertEqual(self.results.read_text(), RECORDED.read_text())

    def test_refuses_a_run_that_does_not_belong(self) -> None:
        run = only(True)
        faults: list[tuple[str, Any]] = [
            ("the run is from Other, but", {"gpu": {**run["gpu"], "name": "Other"}}),
            ("work factors differ", {"work_factor": 2}),
            ("run.json: version 2 is unknown", {"version": 2}),
            ("it is a listing", {"kind": "listing"}),
            ("fitted in the L2 cache", {"data_bytes": 1}),
            ("wrong result", {"cases": [{**run["cases"][0], "mismatch": "off"}]}),
            ("'name' is missing", {"cases": [{}]}),
        ]
        before = self.results.read_text()
        for message, change in faults:
            with self.subTest(message):
                self.assertIn(message, self.merge(2, {**run, **change}))
                self.assertEqual(self.results.read_text(), before)

    def test_creates_no_results_file(self) -> None:
        self.results.unlink()
        self.assertIn("results.json", self.merge(2, only(True)))
        self.assertFalse(self.results.exists())
