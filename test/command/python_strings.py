# RUN: %python %s
"""Kernels in Python strings."""

import os
import unittest

from linting import InScratchFolder, bad_kernel, example, good_kernel, lint, places, run

SOURCE = f"SOURCE = '''\n{bad_kernel()}'''\n"
FOUND = [("k.py", 3, "cuda-local-array")]


class Strings(InScratchFolder):
    def report(self, text, status):
        self.write("k.py", text)
        return lint(".", status=status)

    def test_each_library(self):
        for call in (
            "cupy.RawKernel(SOURCE, 'tally')",
            "cp.RawModule(code=SOURCE, options=('-std=c++17',))",
            "SourceModule(SOURCE)",
            "load_inline('ext', cpp_sources='', cuda_sources=[SOURCE], no_implicit_headers=True)",
            "nvrtc.nvrtcCreateProgram(str.encode(SOURCE), b'k.cu', 0, [], [])",
            "Program(SOURCE, code_type='c++')",
            "from cupy import RawKernel as K\nK(textwrap.dedent(SOURCE), 'tally')",
            "def make(code):\n    return cp.RawKernel(code, 'tally')\nmake(SOURCE)",
        ):
            with self.subTest(call):
                report = self.report(SOURCE + call, 1)
                self.assertEqual(places(report), FOUND)
                self.assertEqual(report["findings"][0]["column"], 7)
                self.assertEqual([f["status"] for f in report["files"]], ["ok"])

    def test_the_file_is_not_run(self):
        self.report(SOURCE + "open('ran', 'w')\nRawKernel(SOURCE, 'tally')", 1)
        self.assertFalse(os.path.exists("ran"))

    def test_escapes_and_pieces_keep_their_places(self):
        lines = [f"    {line!r}" for line in bad_kernel().splitlines(True)]
        lines[1] = lines[1].replace("'  int", r"'/* é */\tint")
        self.write("k.py", "RawKernel(\n" + "\n".join(lines) + ", 'tally')\n")
        done = run("warplint", "k.py", status=1)
        column = lines[1].encode().index(b"bins") + 1
        self.assertIn(f"k.py:3:{column}: warning", done.stdout)
        self.assertIn(r"int bins[32] = {};\n'", done.stdout)

    def test_as_users_save_it(self):
        text = SOURCE + "RawKernel(SOURCE, 'tally')  # caf\xe9\n"
        for saved in (
            text.replace("\n", "\r\n").encode(),
            text.encode("utf-8-sig"),
            text.encode("latin-1"),
        ):
            self.assertEqual(places(self.report(saved, 1)), FOUND)

    def test_options_and_instantiations(self):
        kernel = "template <int N> " + bad_kernel().replace("[32]", "[N * M]")
        report = self.report(
            f"RawModule(code='''{kernel}''', options=('-DM=2',),\n"
            "          name_expressions=['tally<64>'])",
            1,
        )
        self.assertIn("512 bytes", report["findings"][0]["message"])

    def test_two_strings_are_two_programs(self):
        second = SOURCE.replace("SOURCE", "OTHER").replace("bins", "more")
        calls = "RawKernel(SOURCE, 'tally'), RawKernel(OTHER, 'tally')"
        report = self.report(SOURCE + second + calls, 1)
        self.assertEqual([line for _, line, _ in places(report)], [3, 10])
        self.assertEqual([f["kernels"] for f in report["files"]], [2])

    def test_run_time_text_is_named_and_passes(self):
        self.write("a.cu", good_kernel())
        for call in (
            "RawKernel(SOURCE % size, 'tally')",
            "RawKernel(f'{prefix}{SOURCE}', 'tally')",
            "RawKernel(SOURCE.replace('T', kind), 'tally')",
            "SOURCE += tail\nRawKernel(SOURCE, 'tally')",
            "registry.add(SOURCE)",
            "RawKernel('__global__ void k(T *x) { *x = 0; }', 'k', options=flags())",
        ):
            with self.subTest(call):
                report = self.report(SOURCE + call, 0)
                self.assertEqual({n["file"] for n in report["not_linted"]}, {"k.py"})
                self.assertIn("not linted", run("warplint", ".").stderr)

    def test_a_file_that_does_not_parse(self):
        self.write("a.cu", good_kernel())
        (left,) = self.report(SOURCE + "print 'old'", 0)["not_linted"]
        self.assertIn("cannot parse", left["reason"])

    def test_nolint_and_baselines(self):
        text = SOURCE + "RawKernel(SOURCE, 'tally')"
        self.report(text.replace("= {};", "= {}; // NOLINT"), 0)
        self.report(text, 1)
        run("warplint", "--write-baseline=old.json")
        self.write("k.py", "import cupy\n" + text)
        run("warplint", "--baseline=old.json")

    def test_no_fix_edits_python(self):
        text = f"RawKernel(r'''{example('double-promotion')}''', 'k')"
        self.write("k.py", text)
        run("warplint", "--pedantic", "--unsafe-fixes", status=1)
        self.assertEqual((self.folder / "k.py").read_text(), text)

    def test_a_hook_may_pass_any_python_file(self):
        self.write("plain.py", "print(1)\n")
        self.write("k.py", SOURCE + "RawKernel(SOURCE, 'tally')")
        run("warplint", "plain.py")
        self.assertEqual(places(lint("--", "-DX", "plain.py", "k.py")), FOUND)


unittest.main()
