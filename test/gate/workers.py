# RUN: %python %s
"""The cache, and units that go wrong."""

import os
import signal
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from linting import InScratchFolder, bad_kernel, example, good_kernel, lint, places, run

TOOLKIT = os.environ.get("CUDA_PATH", "")
# Each macro is ten of the one before.
ENDLESS = (
    "#define M0 int(1),\n"
    + "".join(f"#define M{i + 1} {f'M{i} ' * 10}\n" for i in range(10))
    + "int many[] = {M10};\n"
)


class Workers(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / ".cache"
        # Every test fills a new cache, which is quicker without the toolkit.
        environment = patch.dict(
            os.environ, XDG_CACHE_HOME=str(self.cache), CUDA_PATH="none"
        )
        environment.start()
        self.addCleanup(environment.stop)
        self.write("inc/k.cuh", "#pragma once\n" + bad_kernel())
        for name in "abc":
            self.write(f"{name}.cu", "#include <k.cuh>\n" + good_kernel(name))
        self.database(*(f"nvcc -Ifirst -Iinc -c {name}.cu" for name in "abc"))

    def entries(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]

    def test_goes_by_content(self):
        report = lint("--no-cache", status=1)
        self.assertEqual(self.entries(), [])
        self.assertEqual(lint(), report)
        self.assertEqual(lint(), report)

        header = Path("inc/k.cuh")
        before = header.stat()
        header.write_text(header.read_text().replace("[32]", "[64]"))
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertIn("256 bytes", lint()["findings"][0]["message"])
        self.write("first/k.cuh", "#pragma once\n")
        self.assertEqual(places(lint(status=0)), [])

    def test_choosing_findings_parses_nothing(self):
        self.write("a.cu", example("double-promotion") + example("strided-access"))
        lint()
        before = set(self.entries())
        reports = []
        for option in ("--pedantic", "--checks=-cuda-local-array", "--min-gain=1000"):
            reports.append(lint(option))
            self.assertEqual(set(self.entries()), before)
            self.assertEqual(reports[-1], lint(option, "--no-cache"))
        self.assertNotIn("cuda-local-array", [c for _, _, c in places(reports[1])])
        self.assertLess(len(places(reports[2])), len(places(reports[0])))

    def test_damage_and_company_change_nothing(self):
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(lambda _: lint(status=1), range(2))
        self.assertEqual(first, second)
        for path in self.entries():
            data = path.read_bytes()
            path.write_bytes(data[: len(data) // 2] + b"?" + data[len(data) // 2 + 1 :])
        self.assertEqual(lint(), first)

    def test_precompiled_libraries_change_nothing(self):
        os.environ["CUDA_PATH"] = TOOLKIT
        late = "#include <string>\n#include <cooperative_groups.h>\n"
        # Before <string>, the library has no `stoi`.
        clash = (
            "using namespace std;\nconstexpr int stoi = 32;\n"
            + bad_kernel().replace("[32]", "[stoi]")
        )
        configured = "#define _CG_ABI_EXPERIMENTAL\n" + late + bad_kernel()
        for text in (bad_kernel() + late, clash + late, configured):
            for name in "abc":
                self.write(f"{name}.cu", text)
            report = lint()
            self.assertEqual(len(report["findings"]), 3)
            self.assertEqual(report, lint("--no-cache"))

    def test_a_library_is_shared_only_where_it_means_the_same(self):
        self.write(
            "lib/big.h",
            "#pragma once\n#ifndef BINS\n#define BINS 32\n#endif\n"
            "constexpr int bins_in_library = BINS;\n" + "// padding\n" * 400_000,
        )
        kernel = bad_kernel().replace("[32]", "[bins_in_library]")
        optional = (
            f"#ifdef BINS\n{bad_kernel()}#endif\n#if 0\n#include <big.h>\n#endif\n"
        )
        texts = ["#include <big.h>\n" + kernel] * 3
        texts += ["#define BINS 64\n" + texts[0], optional]
        for name, text in zip("abcde", texts, strict=True):
            self.write(f"{name}.cu", text)
        self.database(*(f"nvcc -isystem lib -c {name}.cu" for name in "abcde"))
        report = lint()
        self.assertEqual(report, lint("--no-cache"))
        self.assertEqual([f for f, _, _ in places(report)], [f"{n}.cu" for n in "abcd"])
        self.assertIn("256 bytes", report["findings"][3]["message"])
        shared = (path.read_bytes() for path in self.cache.rglob("*.pch"))
        self.assertTrue(any(b"bins_in_library" in data for data in shared))

    def library(self, path, text):
        self.write(path, "#pragma once\n" + text + "// padding\n" * 100_000)

    def times_precompiled(self, name):
        return sum(name in path.read_bytes() for path in self.cache.rglob("*.pch"))

    def test_libraries_are_precompiled_in_layers(self):
        self.library("lib/base.h", "constexpr int only_in_base = 32;\n")
        for name, bins in (("left", 32), ("right", 64)):
            self.library(
                f"lib/{name}.h",
                f"#include <base.h>\n#ifndef BINS\n#define BINS {bins}\n#endif\n"
                f"constexpr int bins = BINS, only_in_{name} = 0;\n",
            )
        kernel = bad_kernel().replace("[32]", "[bins]")
        texts = ["#include <left.h>\n" + kernel] * 3
        texts += ["#include <right.h>\n" + kernel] * 3
        texts += ["#include <base.h>\n" + bad_kernel()] * 2
        # The first layer holds for these two, and the second does not.
        texts += ["#include <base.h>\n#define BINS 128\n" + texts[0]]
        texts += [f"#include <base.h>\n#ifndef BINS\n{texts[6]}#endif\n"]
        texts[-1] += "#if 0\n#include <left.h>\n#endif\n"
        for number, text in enumerate(texts):
            self.write(f"{number}.cu", text)
        self.database(*(f"nvcc -isystem lib -c {n}.cu" for n in range(len(texts))))
        report = lint()
        self.assertEqual(report, lint("--no-cache"))
        sizes = [128] * 3 + [256] * 3 + [128, 128, 512, 128]
        for finding, size in zip(report["findings"], sizes, strict=True):
            self.assertIn(f"{size} bytes", finding["message"])
        for name in (b"only_in_base", b"only_in_left", b"only_in_right"):
            self.assertEqual(self.times_precompiled(name), 1, name)

        precompiled = set(self.cache.rglob("*.pch"))
        self.write("0.cu", texts[0] + "// edited\n")
        self.assertEqual(lint("0.cu"), lint("0.cu", "--no-cache"))
        self.assertEqual(set(self.cache.rglob("*.pch")), precompiled)

        # These alone would be given one layer for both headers.
        for name in "012":
            self.write(f"{name}.cu", texts[0] + "// edited again\n")
        lint()
        self.assertEqual(set(self.cache.rglob("*.pch")), precompiled)

        # A layer is of no use without the one below it.
        for path in precompiled:
            if b"only_in_base" in path.read_bytes():
                path.unlink()
        self.write("0.cu", texts[0])
        self.assertEqual(lint(), report)
        self.library("lib/base.h", "#define BINS 16\n")
        self.assertEqual(lint(), lint("--no-cache"))
        self.assertNotEqual(lint(), report)

    def test_a_vendored_library_is_shared_and_still_linted(self):
        self.library("third_party/v/v.h", "int only_vendored();\n" + bad_kernel())
        # This one means what its includer has declared.
        self.library(
            "inc/own.h",
            "constexpr int pick(long) { return 64; }\nint only_own();\n"
            + bad_kernel("own").replace("[32]", "[pick(0)]"),
        )
        for name in "abc":
            self.write(
                f"{name}.cu",
                "constexpr int pick(int) { return 32; }\n"
                "#include <v/v.h>\n#include <own.h>\n",
            )
        self.database(*(f"nvcc -Iinc -Ithird_party -c {name}.cu" for name in "abc"))
        report = lint()
        self.assertEqual(report, lint("--no-cache"))
        self.assertEqual(
            [file for file, _, _ in places(report)], ["inc/own.h", "third_party/v/v.h"]
        )
        self.assertEqual(self.times_precompiled(b"only_vendored"), 1)
        self.assertEqual(self.times_precompiled(b"only_own"), 0)

    def test_own_headers_are_precompiled_in_layers(self):
        self.write(
            "outer.cuh", "#pragma once\n#include <k.cuh>\n" + bad_kernel("outer")
        )
        for name in "def":
            self.write(f"{name}.cu", '#include "outer.cuh"\n')
        self.database(*(f"nvcc -Iinc -c {name}.cu" for name in "abcdef"))
        self.assertEqual(lint(), lint("--no-cache"))
        self.write("d.cu", '#include "outer.cuh"\n// edited\n')
        self.assertEqual(
            [file for file, _, _ in places(lint("d.cu"))], ["inc/k.cuh", "outer.cuh"]
        )
        self.assertEqual(self.times_precompiled(b"outer.cuh"), 1)

    def test_a_precompiled_macro_may_hold_a_pragma(self):
        self.write("own.cuh", "#pragma once\n#define UNROLL #pragma unroll\n")
        loop = "UNROLL\nfor (int i = 0; i < 4; ++i) x[i] = 0;"
        for name in "abc":
            kernel = f"__global__ void {name}(int *x) {{\n{loop}\n}}\n"
            self.write(f"{name}.cu", '#include "own.cuh"\n' + kernel)
        self.assertEqual(lint(status=0), lint("--no-cache"))

    def test_one_file_reuses_the_header_of_the_whole_project(self):
        self.write("own.cuh", "#include <k.cuh>\n")
        for name in "abc":
            self.write(f"{name}.cu", '#include "own.cuh"\n' + good_kernel(name))
        lint(status=1)
        precompiled = list(self.cache.rglob("*.pch"))
        self.write("a.cu", '#include "own.cuh"\n' + good_kernel("edited"))
        self.assertEqual(lint("a.cu", status=1), lint("a.cu", "--no-cache"))
        self.assertEqual(list(self.cache.rglob("*.pch")), precompiled)

    def test_is_bounded(self):
        lint(env={**os.environ, "WARPLINT_CACHE_MIB": "1"}, status=1)
        self.assertLessEqual(
            sum(path.stat().st_size for path in self.entries()), 1 << 20
        )

    def test_one_bad_unit_loses_only_itself(self):
        for text, option, reason in [
            ("#pragma clang __debug crash\n", "-j2", "crashed"),
            (ENDLESS, "--timeout=5", "timed out"),
            (ENDLESS, "--max-memory=300", "MiB of memory"),
        ]:
            if "memory" in option and os.environ["WARPLINT_SANITIZE"]:
                continue
            self.write("b.cu", text)
            report = lint(option, status=2)
            self.assertEqual(
                [f["status"] for f in report["files"]], ["ok", "failed", "ok"]
            )
            self.assertIn(reason, report["files"][1]["reason"])
            self.assertEqual(len(report["findings"]), 1)

    def test_an_interrupt_leaves_no_child(self):
        good = Path("b.cu").read_text()
        self.write("b.cu", ENDLESS)
        parent = subprocess.Popen(
            ["warplint"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not (
            children := run("pgrep", "-P", parent.pid, status=None).stdout.split()
        ):
            time.sleep(0.05)
        parent.send_signal(signal.SIGINT)
        self.assertEqual(parent.wait(), -signal.SIGINT)
        for child in children:
            for _ in range(200):
                if run("ps", "-ostate=", child, status=None).stdout.strip() in (
                    "",
                    "Z",
                ):
                    break
                time.sleep(0.05)
            else:
                self.fail("a worker is still running")
        self.write("b.cu", good)
        self.assertEqual(lint(), lint("--no-cache"))


unittest.main()
