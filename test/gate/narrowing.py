# RUN: %python %s
"""Baselines, diffs and shards."""

import json
import re
import shutil
import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run

GATE = ["--baseline", "base.json"]
VERSION_1 = """{
  "version": 1,
  "baseline": [
    {"file": "a.cu", "function": "tally", "check": "cuda-local-array", "subject": "bins", "count": 1}
  ]
}
"""
VERSION_2 = VERSION_1.replace('n": 1', 'n": 2').replace(
    't": 1', 't": 1, "limits": {"bytes": 128}'
)


class Baseline(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", bad_kernel())
        self.write("base.json", VERSION_1)

    def test_version_1_holds_whatever_grows_until_it_is_written_again(self):
        self.write("a.cu", bad_kernel().replace("[32]", "[64]"))
        run("warplint", *GATE)
        self.write("a.cu", bad_kernel())
        run("warplint", "--write-baseline", "base.json")
        (found,) = lint()["findings"]
        self.assertEqual(
            re.sub(r', "runs": \d+', "", Path("base.json").read_text()),
            VERSION_2.replace("2,\n", '2,\n  "tiers": "gain",\n').replace(
                "128}", f'128}}, "gain": {found["predicted_gain"]:.2f}'
            ),
        )

    def test_fails_on_what_is_worse(self):
        def kernel(body):
            return (
                f"__global__ void k(float *p, int n) {{ int t = threadIdx.x; {body} }}"
            )

        walk = "for (int i = 0; i < {0}; ++i) p[t * {0} + i] = i;"
        for mild, bad, why in [
            (
                bad_kernel(),
                bad_kernel().replace("[32]", "[64]"),
                "bytes went from 128 to 256",
            ),
            (
                kernel("p[t * 4] = 1;"),
                kernel("p[t * 8] = 1;"),
                "sectors went from 16 to 32",
            ),
            (kernel("p[t * 2] = 1;"), kernel("p[t * 8] = 1;"), "it was pedantic"),
            (
                kernel(walk.format("n")),
                kernel(walk.format("n") + "__syncthreads();" + walk.format("n")),
                "accesses went from 1 to 2",
            ),
        ]:
            with self.subTest(why):
                self.write("a.cu", mild)
                run("warplint", "--pedantic", "--write-baseline", "base.json")
                run("warplint", "--pedantic", *GATE)
                self.write("a.cu", bad)
                self.assertIn(why, run("warplint", *GATE, status=1).stdout)
                run("warplint", "--write-baseline", "base.json")
                self.write("a.cu", mild)
                run("warplint", "--pedantic", *GATE)

    def test_survives_reformatting_and_another_folder(self):
        self.write("a.cu", "\n\n" + bad_kernel().replace(" ", "\n  "))
        self.write("base.json", VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"))
        Path("moved").mkdir()
        for name in ("a.cu", "base.json"):
            shutil.move(name, "moved")
        run("warplint", *GATE, cwd="moved")
        run("warplint", "moved", "--baseline", "moved/base.json")

    def test_a_second_copy_is_new(self):
        head, body = bad_kernel().split("{", 1)
        self.write("a.cu", f"{head}{{ {{{body} {{{body} }}")
        self.assertEqual(len(places(lint(*GATE, status=1))), 1)

    def test_lists_what_no_longer_occurs(self):
        self.write("a.cu", good_kernel())
        self.assertIn(
            "no longer occurs: a.cu: cuda-local-array", run("warplint", *GATE).stderr
        )

    def test_a_bad_one_is_refused_and_kept(self):
        for message, text in [
            ("not valid JSON", VERSION_1[:60]),
            ("needs a newer warplint", VERSION_1.replace('n": 1', 'n": 3')),
            ("whole numbers", VERSION_2.replace("128", '"128"')),
            ("positive count", VERSION_1.replace('t": 1', 't": 0')),
            ("not a warplint baseline", "[" * 100_000),
        ]:
            self.write("base.json", text)
            for option in ("--baseline", "--write-baseline"):
                self.assertIn(
                    message, run("warplint", option, "base.json", status=2).stderr
                )
                self.assertEqual(Path("base.json").read_text(), text)

    def test_writing_keeps_what_the_run_did_not_cover(self):
        self.write("a.cu", f"#ifdef USE\n{bad_kernel()}#endif\n" + good_kernel())
        self.write("inc/h.cuh", bad_kernel("in_header"))
        self.write("b.cu", '#include "inc/h.cuh"\n' + bad_kernel("in_b"))
        self.write("k.py", f"RawKernel('''{bad_kernel('in_python')}''', 'k')\n")
        self.write("c.cu", "__global__ void mild(int *p) { p[threadIdx.x * 2] = 1; }\n")

        def written(*arguments):
            run("warplint", "--write-baseline=base.json", *arguments)
            entries = json.loads(Path("base.json").read_text())["baseline"]
            return {entry["function"] for entry in entries}

        whole = written("--pedantic", ".", "--", "-DUSE")
        self.assertEqual(whole, {"tally", "in_header", "in_b", "in_python", "mild"})
        self.assertEqual(written("."), whole)
        for name, text in (
            (".clang-tidy", "Checks: -cuda-local-array"),
            (".clang-tidy", "HeaderFilterRegex: none"),
            (".warplint.yaml", "Exclude: [inc, k.py]"),
            (
                "compile_commands.json",
                '[{"directory": ".", "file": "a.cu", "command": "nvcc"}]',
            ),
        ):
            with self.subTest(text):
                path = self.write(name, text)
                self.assertEqual(written(), whole)
                path.unlink()

        self.write("k.py", Path("k.py").read_text() + "print 'old'\n")
        self.write("b.cu", '#include "inc/h.cuh"\n' + good_kernel("in_b"))
        self.write("a.cu", good_kernel())
        self.assertEqual(written("."), whole - {"in_b", "tally"})

    def test_is_not_written_from_a_partial_run(self):
        self.write("a.cu", '#include "gone.h"\n')
        run("warplint", "--write-baseline", "base.json", status=2)
        self.assertEqual(Path("base.json").read_text(), VERSION_1)


class Diff(InScratchFolder):
    def test_sees_a_changed_site_in_a_header_and_an_untracked_file(self):
        helper = "__device__ void put(float *p, int i) { p[i] = %d; }\n"
        self.write("my put.cuh", helper % 0)
        self.write(
            "a.cu",
            '#include "my put.cuh"\n'
            "__global__ void k(float *p, int n) { put(p, threadIdx.x * n); }\n"
            + bad_kernel(),
        )
        self.commit()
        run("warplint", "--diff=HEAD")
        self.write("my put.cuh", helper % 1)
        self.write("b.cu", bad_kernel("other"))
        self.assertEqual(
            places(lint("--diff=HEAD", status=1)),
            [("a.cu", 2, "cuda-strided-access"), ("b.cu", 2, "cuda-local-array")],
        )
        self.assertIn(
            "cannot compare with 'nope'",
            run("warplint", "--diff=nope", status=2).stderr,
        )


class Shards(InScratchFolder):
    def test_parts_add_up_and_jobs_change_nothing(self):
        for name in "abcde":
            self.write(f"{name}.cu", bad_kernel(name))
        whole = lint("-j1", "--no-cache")
        self.assertEqual(lint("-j4"), whole)
        parts = [place for i in "123" for place in places(lint(f"--shard={i}/3"))]
        self.assertEqual(sorted(parts), places(whole))
        self.assertIn(
            "5 cuda-local-array", run("warplint", "--statistics", status=1).stderr
        )


unittest.main()
