"""Runs warplint-validate as a user does. Only Faults needs a GPU."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HARNESS = Path(__file__).resolve().parents[1]
NO_GPU = 3


class CommandTest(unittest.TestCase):
    program = "warplint-validate"
    hide_gpu = True

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.output = Path(folder.name, "results.json")
        self.output.write_text("earlier results")

    def validate(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        hidden = {"CUDA_VISIBLE_DEVICES": ""} if self.hide_gpu else {}
        return subprocess.run(
            [Path(os.environ["WARPLINT_BIN"], self.program), *arguments],
            env={**os.environ, **hidden},
            capture_output=True,
            text=True,
            check=False,
        )

    def assert_breaks_off(self, status: int, message: str, *arguments: str) -> None:
        run = self.validate("--json", str(self.output), *arguments)
        self.assertEqual(run.returncode, status)
        self.assertIn(message, run.stderr)
        self.assertEqual(run.stdout, "")
        self.assertEqual(self.output.read_text(), "earlier results")


class NoGpu(CommandTest):
    def test_says_so_and_gives_no_number(self) -> None:
        self.assert_breaks_off(NO_GPU, "warplint-validate: no usable GPU: ")

    def test_verifies_nothing(self) -> None:
        self.assertEqual(self.validate("--verify-only").returncode, NO_GPU)

    def test_still_helps(self) -> None:
        run = self.validate("--help")
        self.assertEqual(run.returncode, 0)
        self.assertIn("usage: warplint-validate", run.stdout)


class BadOptions(CommandTest):
    def test_each_gets_its_message_before_the_gpu_is_needed(self) -> None:
        for message, *arguments in [
            ("unknown option '--quick'", "--quick"),
            ("unknown check 'local-array'", "--check", "local-array"),
            ("no case matches 'nothing'", "nothing"),
            ("not 'big'", "--size", "big"),
            ("cannot write", "--json", str(self.output.parent / "none/a.json")),
        ]:
            with self.subTest(message):
                self.assert_breaks_off(2, message, *arguments)


class Listing(CommandTest):
    def listing(self) -> Any:
        return json.loads(self.validate("--list", "--sweeps", "--json", "-").stdout)

    def test_has_every_case_file_under_its_check(self) -> None:
        files = {
            (str(path.relative_to(HARNESS)), f"cuda-{path.parent.name}")
            for path in HARNESS.glob("cases/*/*.cu")
        }
        cases = self.listing()["cases"]
        self.assertEqual({(case["source"], case["check"]) for case in cases}, files)

    def test_table_and_file_agree_under_a_filter(self) -> None:
        check = "cuda-strided-access"
        run = self.validate("--list", "--check", check, "--json", str(self.output))
        cases = json.loads(self.output.read_text())["cases"]
        self.assertEqual({case["check"] for case in cases}, {check})
        self.assertEqual(
            [line.split()[:3] for line in run.stdout.splitlines()[1:]],
            [[case["name"], check, case["tier"]] for case in cases],
        )

    def test_recorded_results_are_of_these_cases_and_sweeps(self) -> None:
        def described(document: Any) -> list[list[object]]:
            keys = ("name", "check", "tier", "source", "pattern", "fix", "parameter")
            return [
                [entry.get(key) for key in keys]
                + [point["value"] for point in entry.get("points", [])]
                for entry in document["cases"] + document["sweeps"]
            ]

        listed = described(self.listing())
        on_any_gpu = []
        for path in sorted(HARNESS.glob("results/*.json")):
            recorded = described(json.loads(path.read_text()))
            on_any_gpu += recorded
            with self.subTest(f"record these again, or delete them from {path.name}"):
                self.assertEqual([each for each in recorded if each not in listed], [])
        with self.subTest("record these on at least one GPU"):
            self.assertEqual([each for each in listed if each not in on_any_gpu], [])


class Faults(CommandTest):
    program = "warplint-validate-faults"
    hide_gpu = False

    def setUp(self) -> None:
        super().setUp()
        status = self.validate("--verify-only", "test/right").returncode
        if status == NO_GPU:
            self.skipTest("no GPU")
        self.assertEqual(status, 0)

    def failed_case(self, name: str) -> Any:
        run = self.validate("--no-counters", "--json", "-", name)
        self.assertEqual(run.returncode, 1)
        return json.loads(run.stdout)["cases"][0]

    def test_a_wrong_result_is_not_timed(self) -> None:
        for name, message in [
            ("test/wrong", "for element 100, where the CPU has"),
            ("test/wrong-when-large", "where the CPU has"),
            ("test/unwritten", "the fixed kernel left 1 of "),
        ]:
            with self.subTest(name):
                case = self.failed_case(name)
                self.assertEqual(case["verdict"], "wrong result")
                self.assertIn(message, case["mismatch"])
                self.assertNotIn("ratio", case)

    def test_a_failed_launch_ends_the_run(self) -> None:
        self.assert_breaks_off(4, "bad-launch: launching a kernel", "test/bad-launch")
