# RUN: %python %s
"""Nothing in a checkout makes warplint start a program or write a file."""

import json
import os
import re
import shutil
import unittest

from linting import InScratchFolder, bad_kernel, lint, run
from lsp import Client

ASKS_A_PROGRAM = ["--offload-arch=native", "--offload-arch-tool=./tool"]
WRITES = ["-MD", "-MF", "made.d", "-Wp,-MD,made.p", "--serialize-diagnostics", "made"]
BUILT = shutil.which("warplint-clangd") and shutil.which("warplint-clang-tidy")


class Trust(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.unit = self.write("a.cu", bad_kernel())
        for name in ("tool", "g++", "fake/bin/nvcc"):
            self.write(
                name, f"#!/bin/sh\ntouch '{self.folder}/ran'\necho sm_80\n"
            ).chmod(0o755)

    def assert_harmless(self, *command, **options):
        before = set(self.folder.rglob("*"))
        done = run(*command, status=None, **options)
        self.assertEqual(set(self.folder.rglob("*")), before, command)
        return done

    @unittest.skipUnless(shutil.which("clang-22"), "it lists the options")
    def test_every_option_of_clang(self):
        """Each has the program for its value, and a file to write for the next word."""
        listed = run("clang-22", "--autocomplete=-").stdout
        names = [line.split("\t")[0] for line in listed.splitlines()]
        self.assertGreater(len(names), 2000)
        quick = {**os.environ, "CUDA_PATH": "none"}
        for start in range(0, len(names), 200):
            flags = list(ASKS_A_PROGRAM)
            for name in names[start : start + 200]:
                flags += [name + "./tool" * name.endswith("="), "./made", "./made"]
            self.write(".clang-tidy", f"ExtraArgs: {json.dumps(flags)}")
            self.assert_harmless("warplint", "--no-cache", env=quick)
            if BUILT:
                self.assert_harmless("warplint-clang-tidy", "a.cu", "--", env=quick)

    def test_extra_args_that_bear_on_the_parse_still_apply(self):
        self.write("a.cu", f"#include <use.h>\n#if USE == 2\n{bad_kernel()}#endif\n")
        self.write("one/use.h", "#define USE TWO\n")
        self.write("two/use.h", "")
        self.write(
            ".clang-tidy", f"ExtraArgs: {['-I', 'one', '-DTWO=2', *ASKS_A_PROGRAM]}"
        )
        done = self.assert_harmless("warplint")
        self.assertEqual(done.returncode, 1)
        self.assertIn(
            "ignored '--offload-arch-tool=./tool' in .clang-tidy", done.stderr
        )

    def test_a_command_of_clang(self):
        self.write("bin/clang++.cfg", " ".join(ASKS_A_PROGRAM))
        self.write("more.rsp", " ".join(WRITES))
        flags = " ".join([*ASKS_A_PROGRAM, *WRITES, "-MJ a.json @more.rsp"])
        self.write("b.cpp", "int f();\n")
        self.database(
            *(f"bin/clang++ {flags} -x hip -c b.cpp", f"bin/clang++ {flags} -c a.cu")
        )
        self.assertEqual(self.assert_harmless("warplint").returncode, 1)
        run("warplint", "compdb", "-o", "out")
        self.assertNotRegex(
            (self.folder / "out/compile_commands.json").read_text(), "tool|made"
        )
        for name in ("a.cu", "b.cpp") if BUILT else ():
            self.assert_harmless("warplint-clang-tidy", "-p=build", name)
            self.assert_harmless(
                "warplint-clangd", f"--check={name}", "--check-locations=0"
            )

    @unittest.skipUnless(BUILT, "it was not built")
    def test_the_settings_of_clangd(self):
        self.write(".clangd", f"CompileFlags: {{Add: {ASKS_A_PROGRAM[1:] + WRITES}}}")
        self.write("b.cpp", "int f();\n")
        before = set(self.folder.rglob("*"))
        editor = Client("warplint-clangd")
        self.addCleanup(editor.close)
        self.assertEqual(
            [d["code"] for d in editor.show(self.unit)], ["cuda-local-array"]
        )
        self.assertEqual(set(self.folder.rglob("*")), before)

    @unittest.skipUnless(shutil.which("nvcc"), "--compile needs it")
    def test_compile_runs_no_program_that_the_settings_name(self):
        self.write("options", "-ccbin ./g++")
        (self.folder / "fake/include").symlink_to(
            re.search(r" in (/.*), found", run("warplint", "doctor").stdout)[1]
        )
        for flags in (
            ["-ccbin=./g++"],
            ["--compiler-bindir", "."],
            ["-ccbin", str(self.folder)],
            ["-ccbin=touch"],
            ["@options"],
            ["--cuda-path=fake"],
            ["-Xptxas=-O2;./tool;"],
            ["-Xptxas", "--output-file,made"],
            ["-DA=$(./tool)"],
        ):
            with self.subTest(flags):
                self.write(".warplint.yaml", f"Flags: {json.dumps(flags)}")
                done = self.assert_harmless("warplint", "--compile", "a.cu")
                self.assertIn("was not compiled", done.stderr)
        self.write(".warplint.yaml", "Flags: [-ccbin=g++, '-Xptxas=-O2,-dlcm=cg']")
        self.assertNotIn("not_compiled", lint("--compile", "a.cu")["files"][0])
        self.assertFalse(os.path.exists("ran"))

        self.write("k.py", f"RawKernel('''{bad_kernel()}''', 'k', ('-ccbin=./g++',))")
        (self.folder / ".warplint.yaml").unlink()
        self.assert_harmless("warplint", "--compile", "k.py")


unittest.main()
