# RUN: %python %s
"""The pre-commit hook and the GitHub Action."""

import os
import shutil
import sys
import unittest
import zipfile

from linting import ROOT, InScratchFolder, bad_kernel, good_kernel, run


class Hooks(InScratchFolder):
    def test_pre_commit(self):
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", ".")
        self.write("a b.cu", good_kernel())
        self.commit()
        hook = [
            sys.executable,
            "-m",
            "pre_commit",
            "try-repo",
            ".",
            "warplint",
            "--files",
            "a b.cu",
        ]
        self.assertIn("Passed", run(*hook).stdout)
        self.write("a b.cu", bad_kernel())
        self.assertIn("a b.cu:2:7: warning", run(*hook, status=1).stdout)

    def test_file_names_after_the_flags_are_linted(self):
        self.write("a.cu", f"#ifdef USE\n{bad_kernel()}#endif\n")
        self.write("other.cu", bad_kernel())
        self.write("first.cuh", "#define USE\n")
        done = run("warplint", "--", "-include", "first.cuh", "a.cu", status=1)
        self.assertIn("1 finding in 1 kernel of 1 file", done.stderr)

    def test_a_python_file_may_end_the_flags(self):
        self.write("a.cu", bad_kernel())
        self.write("other.cu", bad_kernel())
        self.write(
            "b.py", f"import cupy\ncupy.RawKernel({bad_kernel('own')!r}, 'own')\n"
        )
        done = run("warplint", "--", "-DX", "a.cu", "b.py", status=1)
        self.assertIn("2 findings in 2 kernels of 2 files", done.stderr)

    def test_the_action_takes_an_argument_a_line(self):
        self.write("a $b.cu", bad_kernel())
        done = run(
            ROOT / "tools/action.sh",
            env={**os.environ, "ARGS": "a $b.cu\n--exit-zero\n"},
        )
        self.assertRegex(done.stdout, r"^::warning file=a \$b.cu,line=2")

    def test_a_wheel_is_installed_once_and_run(self):
        wheel = self.folder / "a b/warplint-1-py3-none-any.whl"
        wheel.parent.mkdir()
        with zipfile.ZipFile(wheel, "w") as archive:
            program = zipfile.ZipInfo("warplint-1.data/scripts/warplint")
            program.external_attr = 0o100755 << 16
            archive.writestr(program, '#!/bin/sh\necho "wheel: $*"\nexit 1\n')
            for name, text in {
                "METADATA": "Metadata-Version: 2.1\nName: warplint\nVersion: 1\n",
                "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
                "RECORD": "",
            }.items():
                archive.writestr(f"warplint-1.dist-info/{name}", text)
        env = {**os.environ, "XDG_CACHE_HOME": str(self.folder), "PIP_NO_INDEX": "1"}
        env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), env["PATH"]])
        action = {**env, "WHEEL": str(wheel), "ARGS": "src"}
        done = run(ROOT / "tools/action.sh", env=action, status=1)
        self.assertEqual(done.stdout, "wheel: --format=github src\n")
        hook = ROOT / "tools/wheel/run.sh"
        done = run(hook, wheel, "a.cu", env=env, status=1)
        self.assertEqual((done.stdout, done.stderr), ("wheel: a.cu\n", ""))
        self.assertIn("wheel", run(hook, "a.cu", env=env, status=2).stderr)


unittest.main()
