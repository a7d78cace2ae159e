"""Runs render_results.py on a small checkout of its own."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SCRIPT = Path(__file__).resolve().parents[1] / "render_results.py"
MIB = 1 << 20


def case(name: str, tier: str, ratio: float, verdict: str, cost: str = "time") -> Any:
    return {
        "name": name,
        "check": "cuda-a",
        "tier": tier,
        "pattern": name,
        "fix": "<f>",
        "cost": cost,
        "verdict": verdict,
        "ratio": {"median": ratio},
        "flagged": {
            "reserved_bytes": 792 * MIB,
            "scratch_bytes": 0,
            "growth": {"median": 1},
        },
        "fixed": {
            "reserved_bytes": 0,
            "scratch_bytes": 92 * MIB,
            "growth": {"median": 7},
        },
    }


def version_1_results(mild_ratio: float, mild_verdict: str) -> Any:
    """Later releases must keep opening this layout."""
    point = {"value": "8", **case("size", "sweep", 1.234, "confirmed")}
    return {
        "version": 1,
        "kind": "results",
        "gpu": {"name": "Test GPU", "l2_bytes": MIB},
        "toolkit": "13.0.88",
        "data_bytes": 256 * MIB,
        "work_factor": 8,
        "cases": [
            case("slow", "default", 12.3, "confirmed"),
            case("frame", "default", 0.4, "confirmed", "memory"),
            case("dead", "default", 0.05, "confirmed", "growth"),
            case("mild", "pedantic", mild_ratio, mild_verdict),
        ],
        "sweeps": [{**point, "parameter": "bytes", "points": [point]}],
    }


class Rendering(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.page = self.write_page("checks/cuda-a.md", "measured-cost")
        self.manual = self.write_page("sweeps.md", "sweeps")
        self.results = self.root / "runtime_validation/results"
        self.results.mkdir(parents=True)
        (self.root / "lib/target").mkdir(parents=True)
        (self.root / "lib/target/Rates.def").write_text('RATE(A, "a")\nRATE(B, "b")\n')
        self.record("one", version_1_results(0.72, "refuted"))
        self.record("two", version_1_results(1.08, "no measurable cost"))

    def write_page(self, name: str, marker: str) -> Path:
        page = self.root / "docs" / name
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(f"A\n<!-- {marker}:begin -->\nold\n<!-- {marker}:end -->\nZ\n")
        return page

    def record(self, gpu: str, results: Any) -> None:
        (self.results / f"{gpu}.json").write_text(json.dumps(results))

    def render(self, status: int, *arguments: str) -> str:
        command = [sys.executable, "-B", str(SCRIPT), "--root", str(self.root)]
        run = subprocess.run(
            [*command, *arguments], capture_output=True, text=True, check=False
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout + run.stderr

    def assert_refused(self, message: str) -> None:
        before = self.manual.read_text()
        self.assertIn(message, self.render(2, "--check"))
        self.assertIn(message, self.render(2))
        self.assertEqual(self.manual.read_text(), before)

    def test_fills_the_pages_and_keeps_their_text(self) -> None:
        self.render(0)
        page = " ".join(self.page.read_text().split())
        self.assertRegex(page, "^A <!-- .* --> Z$")
        self.assertNotIn("old", page)
        self.assertIn("| slow | <f> | 12x | 12x | confirmed |", page)
        self.assertIn("| 700 MiB | 700 MiB |", page)
        self.assertIn("takes up to 2.5x the time", page)
        self.assertIn("| 1.0x/7.0x |", page)
        self.assertIn("| 0.7x | 1.1x | refuted / no measurable cost |", page)
        self.assertIn("| ONE   | 1.23x |", self.manual.read_text())

    def test_gives_the_linter_the_rates_of_each_gpu_that_has_them(self) -> None:
        results = version_1_results(1, "refuted")
        results["gpu"].update(compute_capability="8.9", multiprocessors=58)
        self.record("two", {**results, "rates": {"b": 2.34567, "a": 10, "c": 1}})
        self.render(0)
        lines = (self.root / "lib/target/Measured.inc").read_text().splitlines()
        self.assertEqual(lines[1:], ['{"TWO", 89, 58, 1048576, {10, 2.346}},'])

    def test_draws_a_well_formed_chart(self) -> None:
        self.render(0)
        labels = list(
            ElementTree.parse(self.root / "docs/slowdown.svg").getroot().itertext()
        )
        for label in ("slow → <f>", "12x", "20x", "0.7x, 1.1x (pedantic)"):
            self.assertIn(label, labels)

    def test_check_finds_drift_and_writes_nothing(self) -> None:
        self.render(0)
        self.assertEqual(self.render(0, "--check"), "")
        before = self.page.read_text()
        self.record("two", version_1_results(1.3, "confirmed"))
        report = self.render(1, "--check")
        for name in ("cuda-a.md", "slowdown.svg"):
            self.assertIn(f"{name} is out of date", report)
        self.assertEqual(self.page.read_text(), before)

    def add_cases(self, gpu: str, *cases: Any) -> None:
        results = json.loads((self.results / f"{gpu}.json").read_text())
        results["cases"] += cases
        self.record(gpu, results)

    def test_a_rule_needs_only_one_gpu(self) -> None:
        self.render(0)
        other_page = self.page.read_text()
        page = self.write_page("checks/cuda-0.md", "measured-cost")
        new = {"check": "cuda-0", "run": {"toolkit": "14.1"}}
        self.add_cases(
            "two",
            {**case("new", "default", 3, "confirmed"), **new},
            {**case("weak", "pedantic", 1.1, "no measurable cost"), **new},
        )
        self.render(1, "--check")
        self.render(0)
        self.render(0, "--check")
        text = " ".join(page.read_text().split())
        self.assertIn("on Test GPU (CUDA 14.1). A ratio", text)
        self.assertIn("| Fix | TWO | Verdict |", text)
        self.assertIn("| new | <f> | 3.0x | confirmed |", text)
        self.assertEqual(self.page.read_text(), other_page)
        chart = (self.root / "docs/slowdown.svg").read_text()
        self.assertIn(">3.0x on TWO<", chart)
        self.assertIn(">1.1x on TWO (pedantic)<", chart)

    def test_shows_a_dash_where_one_gpu_lacks_a_measurement(self) -> None:
        self.record("one", {**version_1_results(1, "refuted"), "sweeps": []})
        new = {**case("new", "default", 3, "confirmed"), "run": {"toolkit": "14.1"}}
        self.add_cases("two", new)
        self.render(0)
        page = " ".join(self.page.read_text().split())
        self.assertIn("| new | <f> | - | 3.0x | confirmed | | slow |", page)
        self.assertIn("(CUDA 13.0.88) and Test GPU (CUDA 13.0.88, 14.1).", page)
        self.assertIn("A dash means not measured", page)
        self.assertNotIn("ONE", self.manual.read_text())

        results = version_1_results(1, "refuted")
        results["sweeps"][0]["name"] = "other"
        self.record("one", results)
        self.render(0)
        self.assertIn("| ONE   | -     |\n| TWO   | 1.23x |", self.manual.read_text())

    def test_refuses_a_page_with_no_result(self) -> None:
        self.write_page("checks/cuda-b.md", "measured-cost")
        self.assert_refused("cuda-b has a page but no recorded result")

    def test_refuses_a_page_without_markers(self) -> None:
        self.page.write_text("<!-- measured-cost:begin -->")
        self.assert_refused("cuda-a.md needs one")

    def test_refuses_results_that_support_no_figure(self) -> None:
        refuted = case("slow", "default", 0.5, "refuted")
        faults: list[tuple[str, Any]] = [
            ("version 2 is unknown", {"version": 2}),
            ("it is a listing", {"kind": "listing"}),
            ("fitted in the L2 cache", {"data_bytes": MIB}),
            ("'l2_bytes' is missing", {"gpu": {}}),
            ("its verdict on TWO is 'refuted'", {"cases": [refuted]}),
            ("unknown tier 'loud'", {"cases": [{**refuted, "tier": "loud"}]}),
            ("wrong result: off", {"cases": [{**refuted, "mismatch": "off"}]}),
        ]
        for message, change in faults:
            with self.subTest(message):
                self.record("two", {**version_1_results(1, "refuted"), **change})
                self.assert_refused(message)

    def test_names_a_file_that_is_not_json(self) -> None:
        (self.results / "two.json").write_text("{")
        self.assert_refused("two.json: Expecting")
