"""What the tests of `record` and `try` share. With WARPLINT_TEST_GPU set, they use
the machine's GPU; otherwise the stand-in of test/record/driver."""

import difflib
import json
import os
import shutil
import sys
import textwrap
import unittest
from unittest import mock

from linting import BUILD, ROOT, InScratchFolder, run

ON_GPU = bool(os.environ.get("WARPLINT_TEST_GPU"))
NVCC = shutil.which("nvcc") if ON_GPU else ROOT / "test/record/Inputs/nvcc"
on_stand_in = unittest.skipIf(ON_GPU, "it needs the stand-in driver")
COMMAND = ["--", sys.executable, "app.py"]


class WithDriver(InScratchFolder):
    def setUp(self):
        super().setUp()
        if ON_GPU:
            return
        for name in ("libcuda.so.1", "nvidia/cu13/lib/libcupti.so.13"):
            link = self.folder / ".machine" / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(BUILD / "lib/libwarplint-stand-in.so")
        cubins = BUILD / "test/cubins" / str(os.getpid())
        cubins.mkdir(parents=True, exist_ok=True)
        unittest.addModuleCleanup(shutil.rmtree, cubins, ignore_errors=True)
        machine = str(self.folder / ".machine")
        self.set(
            LD_LIBRARY_PATH=machine,
            PYTHONPATH=os.pathsep.join([machine, os.environ["PYTHONPATH"]]),
            STAND_IN_CUBINS=str(cubins),
        )

    def set(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def build(self, source, program, *flags):
        """`program` is Python, which launches the kernels of `source`."""
        self.write("app.cu", source)
        self.program(program)
        line = [str(NVCC), "-arch=sm_90" if not ON_GPU else "-arch=native", *flags]
        run(*line, "-cubin", "app.cu", "-o", self.folder / "app.cubin")
        entry = {"directory": str(self.folder), "file": "app.cu"}
        entry["arguments"] = [str(NVCC), *flags, "-c", "app.cu"]
        self.write("compile_commands.json", json.dumps([entry]))

    def program(self, text):
        self.write("app.py", f"from driver_api import *\n{textwrap.dedent(text)}")

    def patch(self, *replacements, file="app.cu"):
        """Writes edit.patch, from pairs of an old and a new text."""
        before = after = (self.folder / file).read_bytes().decode("latin-1")
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            self.assertIn(old, after)
            after = after.replace(old, new)
        sides = (text.splitlines(keepends=True) for text in (before, after))
        lines = difflib.unified_diff(*sides, f"a/{file}", f"b/{file}")
        self.write("edit.patch", "".join(lines).encode("latin-1"))

    def trials(self, *options, command=COMMAND, status=0):
        """Unless it was ended, the program must print what it prints alone."""
        alone = run(*command[1:]).stdout
        done = run(
            "warplint", "try", "--format=json", *options, *command, status=status
        )
        self.said = done.stderr
        if not status:
            self.assertTrue(alone)
            self.assertIn(alone, done.stderr)
        return json.loads(done.stdout)["trials"]

    def assert_verdict(self, verdict, reason, *replacements, **how):
        self.patch(*replacements, file=how.pop("file", "app.cu"))
        trial, *others = self.trials("--patch", "edit.patch", **how)
        self.assertFalse(others, [trial, *others])
        self.assertEqual(trial["verdict"], verdict, trial)
        self.assertIn(reason, trial["reason"])
        return trial
