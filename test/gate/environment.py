# RUN: %python %s
"""The environment, links, response files and header filters."""

import os
import unittest
from pathlib import Path

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run

SWITCHED = f"#ifdef USE\n{bad_kernel()}#endif\n"


class Environment(InScratchFolder):
    def test_the_cache_follows_cpath(self):
        self.write("a.cu", "#include <k.cuh>\n")
        self.write("good/k.cuh", good_kernel())
        self.write("bad/k.cuh", bad_kernel())
        for start in (f"{self.folder}/", ""):
            for status, folder in enumerate(["good", "bad"]):
                env = {**os.environ, "CPATH": start + folder}
                run("warplint", "a.cu", env=env, status=status)

    def test_the_cache_follows_a_link(self):
        self.write("a.cu", '#include "now/k.cuh"\n')
        for folder in ("one", "two"):
            self.write(f"{folder}/k.cuh", bad_kernel())
            Path("now").unlink(missing_ok=True)
            Path("now").symlink_to(folder)
            self.assertEqual(places(lint("a.cu"))[0][0], f"{folder}/k.cuh")

    def test_nvccs_variables(self):
        self.write("a.cu", SWITCHED)
        run("warplint")
        run("warplint", env={**os.environ, "NVCC_APPEND_FLAGS": "-DUSE"}, status=1)
        first = {**os.environ, "NVCC_PREPEND_FLAGS": "-DUSE"}
        run("warplint", env=first, status=1)
        run("warplint", "--", "-UUSE", env=first)

    def test_clangs_response_file(self):
        self.write("a.cu", SWITCHED)
        self.write("flags.rsp", "-DUSE\n")
        self.database("clang++ -x cuda @flags.rsp -c a.cu")
        run("warplint", status=1)

    def test_a_header_filter_is_counted_and_spares_a_named_header(self):
        self.write("k.cuh", bad_kernel())
        self.write("a.cu", '#include "k.cuh"\n')
        for setting in ("HeaderFilterRegex: ''", "ExcludeHeaderFilterRegex: k.cuh"):
            self.write(".clang-tidy", setting)
            self.assertIn("hides 1 finding", run("warplint", "a.cu").stderr)
            run("warplint", "k.cuh", status=1)


unittest.main()
