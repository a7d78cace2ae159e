# RUN: %python %s
"""No option loses a file of the user's."""

import os
import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, example, run

TILE = example("shared-bank-conflict")


class Outputs(InScratchFolder):
    def test_are_refused_by_name(self):
        kept = {
            "a.cu": bad_kernel(),
            "empty.cuh": "",
            "notes.txt": "mine",
            "ro.html": "",
        }
        for name, text in kept.items():
            self.write(name, text)
        Path("ro.html").chmod(0o444)
        Path("link.html").symlink_to("a.cu")
        os.mkfifo("pipe")
        for option, name, why in [
            ("--html", "a.cu", "is a source file"),
            ("--html", "link.html", "is a source file"),
            ("--html", "notes.txt", "is not a web page"),
            ("--html", "ro.html", "is read-only"),
            ("--html", "pipe", "is not a regular file"),
            ("--write-baseline", "pipe", "is not a regular file"),
            ("--write-baseline", "empty.cuh", "is a source file"),
        ]:
            said = run("warplint", option, name, status=2).stderr
            self.assertIn(f"'{name}', which {why}", said)
        both = run("warplint", "--html=x", "--write-baseline=x", status=2)
        self.assertIn("this run uses", both.stderr)
        self.assertEqual({name: Path(name).read_text() for name in kept}, kept)

    def test_a_page_is_replaced(self):
        self.write("a.cu", bad_kernel())
        for _ in range(2):
            run("warplint", "--html=report", status=1)


class Fixing(InScratchFolder):
    def test_a_read_only_file_stops_every_edit(self):
        first = self.write("a.cu", TILE)
        self.write("b.cu", TILE).chmod(0o444)
        self.assertIn("b.cu' is read-only", run("warplint", "--fix", status=2).stderr)
        self.assertEqual(first.read_text(), TILE)

    def test_keeps_links_and_the_owner(self):
        os.link(self.write("a.cu", TILE), "twin")
        owned = self.write("b.cu", TILE)
        owner = 1234 if os.getuid() == 0 else os.getuid()
        os.chown(owned, owner, -1)
        run("warplint", "--fix")
        self.assertIn("32 + 1", Path("twin").read_text())
        self.assertIn("32 + 1", owned.read_text())
        self.assertEqual(owned.stat().st_uid, owner)

    def test_a_diff_from_the_build_folder_applies_at_the_root(self):
        source = self.write("src/a.cu", example("shared-bank-conflict"))
        self.database("nvcc -c src/a.cu")
        self.commit()
        done = run("warplint", "--fix-diff", cwd="build", status=1)
        self.assertIn(f"apply the patch in '{self.folder}'", done.stderr)
        run("git", "apply", input=done.stdout)
        self.assertIn("[32 + 1]", source.read_text())

    def test_the_diff_is_what_fix_does(self):
        several = (
            example("block-uniform-load")
            + TILE
            + "\n" * 9
            + example("double-promotion")
        )
        texts = {
            "my a.cu": several.encode(),
            'b"\xe9.cu': b"\xef\xbb\xbf// caf\xe9\r\n"
            + several.replace("\n", "\r\n").encode(),
            "sub/c.cu": TILE.replace("\n", " ").encode(),
        }
        for name, text in texts.items():
            self.write(f"patched/{name}", text)
            self.write(f"fixed/{name}", text)
        run("warplint", "--unsafe-fixes", cwd="fixed")
        printing = "warplint --unsafe-fixes --fix-diff > ../fixes.diff"
        run("sh", "-c", printing, cwd="patched", status=1)
        self.assertEqual({n: Path("patched", n).read_bytes() for n in texts}, texts)
        run("git", "apply", "../fixes.diff", cwd="patched")
        for name, text in texts.items():
            self.assertNotEqual(Path("fixed", name).read_bytes(), text)
            self.assertEqual(
                Path("patched", name).read_bytes(), Path("fixed", name).read_bytes()
            )


unittest.main()
