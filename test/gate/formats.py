# RUN: %python %s
"""SARIF, GitHub and GitLab. Set SARIF_SCHEMA to validate against the schema too."""

import json
import os
import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, example, run

NAME = "50%, a:b#\xe9.cu"


def printed(form, status=1):
    return run("warplint", f"--format={form}", status=status).stdout


class Formats(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write(NAME, bad_kernel().replace("  int bins", "/*\xe9*/int bins"))

    def sarif(self, status=1):
        document = json.loads(printed("sarif", status))
        if schema := os.environ.get("SARIF_SCHEMA"):
            import jsonschema

            jsonschema.validate(document, json.loads(Path(schema).read_text()))
        return document["runs"][0]

    def test_sarif(self):
        log = self.sarif()
        (result,) = log["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(
            place["artifactLocation"]["uri"], "50%25%2C%20a%3Ab%23%C3%A9.cu"
        )
        self.assertEqual(place["region"], {"startLine": 2, "startColumn": 10})
        self.assertEqual(
            result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 3
        )
        rule = log["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual(rule["id"], "cuda-local-array")
        self.assertIn("## Measured cost", rule["help"]["markdown"])

        self.write(NAME, "\n\n" + Path(NAME).read_text())
        (moved,) = self.sarif()["results"]
        self.assertEqual(moved["partialFingerprints"], result["partialFingerprints"])

    def test_sarif_has_fixes_and_gaps(self):
        self.write(NAME, example("shared-bank-conflict") + '#include "gone.h"\n')
        log = self.sarif(status=2)
        (change,) = log["results"][0]["fixes"][0]["artifactChanges"]
        self.assertEqual(
            change["replacements"][0]["insertedContent"]["text"], "[32 + 1]"
        )
        self.assertFalse(log["invocations"][0]["executionSuccessful"])

    def test_github(self):
        (line,) = printed("github").splitlines()
        self.assertRegex(
            line,
            "^::warning file=50%25%2C a%3Ab#\xe9.cu,line=2,.*::50%25, a:b.*:2:11: 'bins' .*%0A",
        )

    def test_github_gets_a_job_summary(self):
        page = self.write("summary.md", "earlier\n")
        self.write("<b>|[x](y).cu", bad_kernel())
        env = {**os.environ, "GITHUB_STEP_SUMMARY": str(page)}
        run("warplint", "--format=github", env=env, status=1)
        self.assertRegex(page.read_text(), "^earlier\n")
        self.assertEqual(page.read_text().count("| cuda-local-array |"), 2)
        self.assertNotRegex(page.read_text(), r"[<\[]")

    def test_no_text_is_a_workflow_command(self):
        self.write("::error::a.cu", '#include "##[error]"\n' + bad_kernel())
        done = run("warplint", status=2)
        self.assertNotRegex(done.stdout + done.stderr, r"(?m)^\s*::|##\[")

    def test_sarif_links_and_line_hashes(self):
        text = bad_kernel().replace("\n", "\r\n")
        self.write(NAME, text)
        (result,) = self.sarif()["results"]
        for related in result["relatedLocations"]:
            self.assertIn(
                f"[{related['message']['text']}]({related['id']})",
                result["message"]["text"],
            )
        rest = text.split("\n", 1)[1].replace(" ", "").replace("\r", "")
        units = (rest + "\uffff").ljust(100, "\0")[:100]
        total = sum(ord(c) * 37**i for i, c in enumerate(reversed(units)))
        self.assertEqual(
            result["partialFingerprints"]["primaryLocationLineHash"],
            f"{total % 2**64:x}:1",
        )

    def test_gitlab(self):
        (issue,) = json.loads(printed("gitlab"))
        self.assertEqual(issue["location"], {"path": NAME, "lines": {"begin": 2}})
        self.assertEqual(
            (issue["check_name"], issue["severity"]), ("cuda-local-array", "major")
        )

    def test_a_gap_is_annotated(self):
        self.write(NAME, '#include "gone.h"\n')
        self.assertRegex(printed("github", 2), "^::error .*title=cuda-not-analysed")
        self.assertEqual(json.loads(printed("gitlab", 2))[0]["severity"], "critical")

    def test_source_text_cannot_command_the_terminal(self):
        self.write(NAME, bad_kernel().replace("{};", "{}; // \x1b[2J"))
        self.assertNotIn("\x1b", printed("text"))


unittest.main()
