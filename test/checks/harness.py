# RUN: %python %s
# REQUIRES: nvcc
"""The GPU harness measures what the linter reports."""

import json
import re
import unittest

from linting import FLAGS, ROOT, lint, run

HARNESS = ROOT / "runtime_validation"


class Harness(unittest.TestCase):
    def test_each_case_gets_exactly_its_check(self):
        report = lint("cases", "--pedantic", "--", *FLAGS, "-I.", cwd=HARNESS, status=1)
        report["findings"] += lint(
            "cases/register-spill", "--compile", "--", *FLAGS, "-I.", cwd=HARNESS
        )["findings"]
        for path in sorted(HARNESS.glob("cases/*/*.cu")):
            with self.subTest(path):
                check, tier = re.search(
                    r'CASE\("(.*?)",\s*Tier::(\w+)', path.read_text()
                ).groups()
                own = [f for f in report["findings"] if HARNESS / f["file"] == path]
                self.assertNotIn(
                    "fixed", [f["kernel"] for f in own if not f["pedantic"]]
                )
                self.assertEqual(
                    {f["check"] for f in own if not f["pedantic"]},
                    {check} if tier == "Default" else set(),
                )
                seen = {f["check"] for f in own if f["kernel"] != "fixed"}
                self.assertEqual(check in seen, tier != "Silent")

    def test_the_edited_kernels_are_what_warplint_writes(self):
        run(HARNESS / "write_edits.py", "--check")

    def test_each_check_has_a_case_that_is_recorded_as_confirmed(self):
        rules = {
            line.split()[0] for line in run("warplint", "list").stdout.splitlines()
        }
        self.assertEqual(
            {f"cuda-{p.parent.name}" for p in HARNESS.glob("cases/*/*.cu")}, rules
        )
        confirmed_on_some_gpu = {
            case["check"]
            for path in HARNESS.glob("results/*.json")
            for case in json.loads(path.read_text())["cases"]
            if (case["tier"], case["verdict"]) == ("default", "confirmed")
        }
        self.assertEqual(confirmed_on_some_gpu, rules)


unittest.main()
