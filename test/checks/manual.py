# RUN: %python %s
"""Every rule has a page whose examples and options are true."""

import re
import shutil
import unittest

from linting import BUILD, FLAGS, ROOT, InScratchFolder, lint, run

RULES = [line.split()[0] for line in run("warplint", "list").stdout.splitlines()]
# It needs --compile.
SPILL = "cuda-register-spill"


class Manual(InScratchFolder):
    def test_examples(self):
        for rule in RULES:
            bad, good = re.findall(
                r"```cuda\n(.*?)```", run("warplint", "explain", rule).stdout, re.S
            )
            self.write(f"{rule}.cu", bad)
            self.write(f"fixed-{rule}.cu", good)
        found = {
            (f["file"], f["check"])
            for f in lint(".", "--", *FLAGS, status=1)["findings"]
        }
        self.assertEqual(
            found, {(f"{rule}.cu", rule) for rule in RULES if rule != SPILL}
        )

    @unittest.skipUnless(shutil.which("nvcc"), "it needs nvcc")
    def test_the_fix_of_a_spill(self):
        text = (ROOT / f"docs/checks/{SPILL}.md").read_text().split("```")[3][5:]
        lint(self.write("a.cu", text), "--compile", status=0)

    def test_options(self):
        load = f"--load={BUILD / 'lib/libwarplint-tidy.so'}"
        dumped = run("clang-tidy", load, "--checks=-*,cuda-*", "--dump-config").stdout
        for rule in RULES:
            page = (ROOT / f"docs/checks/{rule}.md").read_text()
            self.assertEqual(
                dict(re.findall(r"^\| `(\w+)` \| (\d+) \|", page, re.M)),
                dict(re.findall(rf"{rule}\.(\w+): '(\d+)'", dumped)),
            )

    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
            for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")


unittest.main()
