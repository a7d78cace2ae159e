# RUN: %python %s
"""nvcc command lines as build systems write them."""

import json
import shutil
import unittest
from pathlib import Path

from linting import InScratchFolder, lint, places

INPUTS = Path(__file__).resolve().parent / "Inputs"
NEEDED = "-DBINS=32 -Iinc -Ivendor -c probe.cu"
COMMANDS = [
    *(row.split("\t")[1] for row in (INPUTS / "commands.tsv").read_text().splitlines()),
    f"ccache /no/such/bin/nvcc -arch=sm_90 {NEEDED}",
    f"nvcc -arch=native {NEEDED}",
    f"nvcc -arch=all-major {NEEDED}",
    f"nvcc -arch=sm_100f {NEEDED}",
    f"nvcc --gpu-architecture compute_90 --gpu-code sm_90 -MD -MT x.o -MF x.d {NEEDED}",
    "nvcc -arch=sm_90 --define-macro=BINS=32 -optf includes.rsp probe.cu",
    "nvcc -arch=sm_90 -Xcompiler -DBINS=32,-Wall --include-path inc,vendor probe.cu",
    f"clang++ -x cuda --cuda-gpu-arch=sm_70 --cuda-gpu-arch=sm_90 -Wall {NEEDED}",
]


class Commands(InScratchFolder):
    def test_each_arrives(self):
        shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
        for command in COMMANDS:
            with self.subTest(command):
                entry = {
                    "directory": str(self.folder),
                    "file": "probe.cu",
                    "command": command,
                }
                self.write("compile_commands.json", json.dumps([entry]))
                self.assertEqual(
                    places(lint(status=1)), [("probe.cu", 7, "cuda-local-array")]
                )

    def test_an_older_architecture_has_no_array(self):
        shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
        self.database(f"nvcc -arch=sm_80 {NEEDED}")
        self.assertEqual(places(lint(status=0)), [])


unittest.main()
