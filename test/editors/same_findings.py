# RUN: %python %s
# REQUIRES: warplint-clangd, warplint-clang-tidy
"""Every front end gives the same findings on the single-file cases."""

import os
import re
import shutil
import unittest
from pathlib import Path
from unittest.mock import patch

from linting import BUILD, FLAGS, ROOT, InScratchFolder, lint, run
from lsp import Client

HAS_NVCC = shutil.which("nvcc") and os.environ.get("CUDA_PATH") != "none"
NEEDS_NVCC = "REQUIRES" + ": nvcc"  # In one piece, lit would obey it.


def parsed(output):
    pattern = r"^(.*?):(\d+):(\d+): warning: (.*) \[(cuda-[a-z-]+)\]$"
    return {
        (Path(file).name, int(line), int(column), check, message.lower())
        for file, line, column, message, check in re.findall(pattern, output, re.M)
    }


class SameFindings(InScratchFolder):
    maxDiff = None

    def test_without_the_toolkit(self):
        with patch.dict(os.environ, CUDA_PATH="none"):
            self.compare(lambda path, text: NEEDS_NVCC not in text, more_than=50)

    @unittest.skipUnless(HAS_NVCC, "needs the toolkit")
    def test_with_the_toolkit(self):
        # Its headers are slow to parse, so the bulk of the cases go without.
        self.compare(
            lambda path, text: NEEDS_NVCC in text or path.stem == "local-array",
            more_than=10,
        )

    def compare(self, chosen, more_than):
        for path in (ROOT / "test").rglob("*.cu"):
            text = path.read_text(errors="replace")
            if "%expect" in text and "%libraries" not in text and chosen(path, text):
                shutil.copy(path, self.folder)
        files = sorted(os.listdir())
        self.database(*(f"nvcc {' '.join(FLAGS)} -c {file}" for file in files))
        expected = {
            (f["file"], f["line"], f["column"], f["check"], f["message"].lower())
            for f in lint(status=1)["findings"]
        }
        self.assertGreater(len(expected), more_than)

        with self.subTest("plugin"):
            run("warplint", "compdb", "-o", "clang")
            load = f"--load={BUILD / 'lib/libwarplint-tidy.so'}"
            done = run(
                "clang-tidy",
                load,
                "--checks=-*,cuda-*",
                "-p",
                "clang",
                *files,
                status=None,
            )
            self.assertEqual(parsed(done.stdout), expected)

        with self.subTest("warplint-clang-tidy"):
            done = run("warplint-clang-tidy", "-p", "build", *files, status=None)
            self.assertEqual(parsed(done.stdout), expected)

        with self.subTest("warplint-clangd"):
            editor = Client("warplint-clangd")
            self.addCleanup(editor.close)
            shown = set()
            for file in files:
                for found in editor.show(self.folder / file):
                    start = found["range"]["start"]
                    message = re.sub(r" \(fix(es)? available\)", "", found["message"])
                    if found["code"].startswith("cuda-"):
                        place = (file, start["line"] + 1, start["character"] + 1)
                        shown.add((*place, found["code"], message.lower()))
                editor.forget(self.folder / file)
            self.assertEqual(shown, expected)


unittest.main()
