# RUN: %python %s
"""--diff reports what an edit causes, wherever the edit is."""

import os
import unittest
from pathlib import Path
from random import Random

from linting import InScratchFolder, bad_kernel, lint, places, run

# Each kernel has a switch that lies some lines away from its finding.
SWITCHES = [
    (
        "__global__ void k@(float *p) {\n  p[threadIdx.x * PITCH@] = 1;\n}\n",
        ("#define PITCH@ 1\n", "#define PITCH@ 64\n"),
    ),
    (
        "__global__ void k@(float *m, int w) {\n  SWITCH\n\n\n  m[r * w + c] *= 2;\n}\n",
        (
            "int c = threadIdx.x, r = threadIdx.y;",
            "int r = threadIdx.x, c = threadIdx.y;",
        ),
    ),
    (
        "__global__ void k@(float *p, int n) {\n  float sum = 0;\n"
        "  for (int i = threadIdx.x; i < n; i += 32) sum += p[i];\n\n\n  SWITCH\n}\n",
        ("p[threadIdx.x] = sum;", ""),
    ),
]


def named(report):
    return {(f["kernel"], f["check"]) for f in report["findings"]}


class Revisions(InScratchFolder):
    def write_revision(self, kinds, random):
        """Sets the switches, and moves every line."""
        header, units = "", ["", "", ""]
        for number, (kernel, settings) in enumerate(kinds):
            setting = random.choice(settings).replace("@", str(number))
            header += "" if "SWITCH" in kernel else setting
            units[number % 3] += "// a\n" * random.randrange(3) + f"// k{number}\n"
            units[number % 3] += kernel.replace("SWITCH", setting).replace(
                "@", str(number)
            )
        self.write("sizes.h", header)
        for number, text in enumerate(units):
            self.write(f"u{number}.cu", '#include "sizes.h"\n' + text)

    def test_seeded_pairs(self):
        kinds = SWITCHES * 3 + SWITCHES[::-1] * 3
        self.write_revision(kinds, Random(0))
        old, seen = named(lint()), 0
        for seed in range(1, 9):
            self.commit()
            self.write_revision(kinds, Random(seed))
            new, reported = named(lint()), named(lint("--diff=HEAD"))
            self.assertEqual(new - old - reported, set())
            # Old findings are reported only where an edit touches them.
            self.assertTrue(new - reported)
            seen += len(new - old)
            old = new
        self.assertGreater(seen, 20)

    def test_worse_is_reported_and_better_is_not(self):
        self.write("a.cu", '#include "n.h"\n' + bad_kernel().replace("[32]", "[N]"))
        self.write("n.h", "#define N 64\n")
        self.commit()
        self.write("n.h", "#define N 32\n")
        run("warplint", "--diff=HEAD")
        self.write("n.h", "#define N 128\n")
        said = run("warplint", "--diff=HEAD", status=1).stdout
        self.assertIn("its bytes went from 256 to 512", said)

    def test_renames_are_not_new_and_nothing_is_written(self):
        self.write("old/k.cuh", bad_kernel() + "// the same\n" * 20)
        self.write("a.cu", '#include "old/k.cuh"\n')
        self.commit()
        run("git", "mv", "old", "new")
        self.write("new/k.cuh", "\n\n" + bad_kernel("other") + "// the same\n" * 20)
        self.write("a.cu", '#include "new/k.cuh"\n')
        index = Path(".git/index").read_bytes()
        self.assertIn("left out 1 finding", run("warplint", "--diff=HEAD").stderr)
        self.assertEqual(Path(".git/index").read_bytes(), index)
        self.assertFalse(Path("old").exists())

    def test_files_that_git_calls_binary(self):
        self.write(".gitattributes", "*.cu -diff\n")
        self.write("a.cu", bad_kernel("old"))
        self.commit()
        self.write(
            "a.cu",
            "__global__ void k(float *p) { p[threadIdx.x * 64] = 1; }\n\n"
            + bad_kernel("old"),
        )
        self.assertEqual(
            places(lint("--diff=HEAD")), [("a.cu", 1, "cuda-strided-access")]
        )

    def test_a_link_that_leads_elsewhere(self):
        for name, pitch in (("dense", 1), ("wide", 64)):
            self.write(f"{name}/n.h", f"#define N {pitch}\n")
        kernel = "__global__ void k(float *p) { p[threadIdx.x * N] = 1; }\n"
        for link, target, name in (("n.h", "%s/n.h", "n.h"), ("inc", "%s", "inc/n.h")):
            self.write("a.cu", f'#include "{name}"\n' + kernel + bad_kernel())
            Path(link).symlink_to(target % "dense")
            self.commit()
            Path(link).unlink()
            Path(link).symlink_to(target % "wide")
            self.assertEqual(
                places(lint("--diff=HEAD")), [("a.cu", 2, "cuda-strided-access")]
            )

    def test_a_cache_in_the_work_tree(self):
        self.write("k.py", f"RawKernel('''{bad_kernel()}''', 'k')\n")
        self.commit()
        inside = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        for _ in range(2):
            run("warplint", "k.py", "--diff=HEAD", env=inside)

    def test_a_submodule(self):
        self.write("lib/n.h", "#define N 1\n")
        run("git", "init", "-q", cwd="lib")
        run("git", "add", ".", cwd="lib")
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "commit",
            "-qm.",
            cwd="lib",
        )
        self.write(
            "a.cu",
            '#include "lib/n.h"\n__global__ void k(float *p) { p[threadIdx.x * N] = 1; }\n',
        )
        self.commit()
        self.write("lib/n.h", "#define N 64\n")
        run("warplint", "--diff=HEAD", status=1)


unittest.main()
