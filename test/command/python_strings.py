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

    def test_each_way_to_give_options(self):
        self.write("one/use.h", "#define USE\n")
        self.write("two/use.h", "")
        create = "nvrtcCreateProgram(SOURCE.encode(), b'k', 0, [], [])\n"
        for test, call in (
            ("__CUDA_ARCH__ == 900", "SourceModule(SOURCE, arch='sm_90')"),
            ("__CUDA_ARCH__ == 900", "_compile_kernel(SOURCE, 'k', '90')"),
            ("__has_include(<use.h>)", "_compile_kernel(SOURCE, 'k', None, ['one'])"),
            ("USE", create + "nvrtcCompileProgram(p, 1, [b'-DUSE'])"),
            ("USE", "Program(SOURCE, 'k').compile(['-DUSE'])"),
            ("__CUDACC_RTC__", "RawKernel(SOURCE, 'k')"),
            ("__NVCC__", "RawKernel(SOURCE, 'k', backend='nvcc')"),
        ):
            with self.subTest(call):
                self.report(
                    f"SOURCE = '''#if {test}\n{bad_kernel()}#endif'''\n{call}", 1
                )

        for call in (
            "RawKernel(SOURCE, 'k', **more)",
            "RawKernel(SOURCE, 'k', options=(f'-DUSE={n}',))",
            create + "nvrtcCompileProgram(p, n, flags())",
            "Program(SOURCE, 'c++', ProgramOptions(define_macro='USE')).compile('cubin')",
        ):
            with self.subTest(call):
                report = self.report(
                    f"SOURCE = '''#if USE\n{bad_kernel()}#endif'''\n{call}", 0
                )
                self.assertEqual((len(report["not_linted"]), report["files"]), (1, []))

    def test_bytes_and_static_methods(self):
        lines = [line.encode() for line in bad_kernel().splitlines()]
        self.report(f"nvrtcCreateProgram(b'\\n'.join({lines}), b'k', 0, [], [])", 1)
        helper = (
            "class K:\n  @staticmethod\n  def make(name, code): RawKernel(code, name)\n"
        )
        self.assertEqual(
            places(self.report(SOURCE + helper + "K.make('k', SOURCE)", 1)), FOUND
        )

    def test_a_literal_in_another_module(self):
        self.write("pkg/__init__.py", "")
        self.write("pkg/text/cuda.py", SOURCE)
        for start, name in (
            ("from .text.cuda import SOURCE", "SOURCE"),
            ("from pkg.text.cuda import SOURCE as S", "S"),
            ("from .text import cuda", "cuda.SOURCE"),
            ("import pkg.text.cuda as c", "c.SOURCE"),
        ):
            with self.subTest(start):
                self.write("pkg/use.py", f"{start}\nRawModule(code={name})")
                report = lint(status=1)
                self.assertEqual(places(report), [("pkg/text/cuda.py", 3, FOUND[0][2])])
                self.assertEqual(report["not_linted"], [])

    def test_a_file_that_is_read(self):
        self.write("cuda/k.cu", bad_kernel().replace("int *out", "OUT *out"))
        beside = "os.path.join(os.path.dirname(__file__), 'cuda', 'k.cu')"
        for text in (
            f"with open({beside}) as f:\n  code = f.read()",
            f"code = ''.join(open({beside}, 'r').readlines())",
            "code = (Path(__file__).resolve().parent / 'cuda/k.cu').read_text()",
        ):
            with self.subTest(text):
                report = self.report(
                    text + "\nRawModule(code='#define OUT int\\n' + code)", 1
                )
                self.assertEqual(places(report), [("cuda/k.cu", 2, FOUND[0][2])])
        report = self.report(text + "\nRawModule(code=preamble() + code)", 0)
        self.assertEqual(
            [n["file"] for n in report["not_linted"]], ["cuda/k.cu", "k.py"]
        )

    def test_the_run_fails_if_python_does(self):
        self.write("k.py", SOURCE + "RawKernel(SOURCE, 'tally')")
        self.write("bin/python3", "#!/bin/sh\nkill -9 $$\n").chmod(0o755)
        broken = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        self.assertIn("python3 failed", run("warplint", env=broken, status=2).stderr)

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
