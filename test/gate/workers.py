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

    def library(self, path, text):
        """With enough tokens to be worth precompiling."""
        bulk = (
            f"struct {Path(path).stem}_bulk {{ int a[25000] = {{{'1,' * 25_000}}}; }};"
        )
        self.write(path, f"#pragma once\n{text}{bulk}\n")

    def times_precompiled(self, name):
        return sum(name in path.read_bytes() for path in self.cache.rglob("*.pch"))

    def units(self, texts, flags="-isystem lib"):
        """The bytes that the array of each has, which the cache must not change."""
        for number, text in enumerate(texts):
            self.write(f"{number}.cu", text + bad_kernel().replace("[32]", "[BINS]"))
        self.database(*(f"nvcc {flags} -c {n}.cu" for n in range(len(texts))))
        report = lint()
        self.assertEqual(report, lint("--no-cache"))
        return [int(f["message"].split()[2]) for f in report["findings"]]

    def test_only_a_true_prefix_is_shared(self):
        self.library(
            "lib/big.h", "#ifndef BINS\n#define BINS 32\n#endif\n#define BIG\n"
        )
        use = "#include <big.h>\n"
        for text in (
            "#define BINS 64\n" + use,
            "#ifndef BINS\n#define BINS 64\n#endif\n" + use,
            "#ifndef BIG\n#define OWN 64\n#endif\n"
            + use
            + "#undef BINS\n#define BINS OWN\n",
            "constexpr int own = 64;\n#define BINS own\n" + use,
            "#if 0\n" + use + "#else\n#define BINS 64\n#endif\n",
        ):
            with self.subTest(text):
                self.assertEqual(
                    self.units([use] * 3 + [text] * 3), [128] * 3 + [256] * 3
                )
        self.assertEqual(self.times_precompiled(b"big_bulk"), 1)

    def test_a_macro_that_is_pushed_ends_a_prefix(self):
        pushed = '#pragma push_macro("BINS")\n#undef BINS\n#define BINS 64\n'
        self.library("lib/big.h", pushed + '#pragma pop_macro("OTHER")\n')
        text = '#include <big.h>\n#pragma pop_macro("BINS")\n'
        self.assertEqual(self.units([text] * 3, "-isystem lib -DBINS=32"), [128] * 3)

    def test_a_unit_that_includes_itself(self):
        self.library("lib/big.h", "#ifndef BINS\n#define BINS 32\n#endif\n")
        for name in "abc":
            self.write(
                f"{name}.cu",
                "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#include <big.h>\n"
                + bad_kernel().replace("[32]", "[BINS]")
                + "#else\n#define BINS 64\n#endif\n",
            )
        self.database(*(f"nvcc -isystem lib -c {name}.cu" for name in "abc"))
        sizes = [f["message"].split()[2] for f in lint()["findings"]]
        self.assertEqual(sizes, ["256"] * 3)

    def test_directives_that_no_header_heeds_do_not_end_a_prefix(self):
        self.library("lib/big.h", "#define BINS 32\n")
        self.write(
            "own.cuh", "#ifndef OWN\n#define OWN\n#include <big.h>\nint f();\n#endif\n"
        )
        texts = ['#include "own.cuh"\n', "#if ON\n#include <big.h>\n#endif\n"]
        texts += ["#define UNHEEDED\n#include <big.h>\n"]
        self.assertEqual(self.units(texts, "-isystem lib -DON"), [128] * 3)
        self.assertEqual(self.times_precompiled(b"big_bulk"), 1)

    def test_a_header_may_change_a_macro_of_the_command(self):
        self.library("lib/big.h", "#undef BINS\n#define BINS 64\n")
        sizes = self.units(["#include <big.h>\n"] * 3, "-isystem lib -DBINS=32")
        self.assertEqual((sizes, self.times_precompiled(b"big_bulk")), ([256] * 3, 1))

    def test_prefixes_are_precompiled_in_layers(self):
        self.library("lib/base.h", "")
        self.library("lib/left.h", "#include <base.h>\n#define BINS 32\n")
        self.library("inc/right.h", "#include <base.h>\n#define BINS 64\n")
        texts = ["#include <base.h>\n#include <left.h>\n"] * 3 + [
            "#include <right.h>\n"
        ] * 3
        flags = "-isystem lib -Iinc"
        self.assertEqual(self.units(texts, flags), [128] * 3 + [256] * 3)
        for name in (b"base_bulk", b"left_bulk", b"right_bulk"):
            self.assertEqual(self.times_precompiled(name), 1, name)

        precompiled = set(self.cache.rglob("*.pch"))
        self.units([text + "// edited\n" for text in texts[:3]], flags)
        self.assertEqual(set(self.cache.rglob("*.pch")), precompiled)

        # A layer is of no use without the one below it.
        for path in precompiled:
            if b"base_bulk" in path.read_bytes():
                path.unlink()
        self.assertEqual(self.units(texts[2:], flags), [128] + [256] * 3)

    def test_a_shared_header_is_still_linted(self):
        self.library("third_party/v/v.h", bad_kernel())
        for name in "abc":
            self.write(f"{name}.cu", "#include <v/v.h>\n")
        self.database(*(f"nvcc -Ithird_party -c {name}.cu" for name in "abc"))
        report = lint()
        self.assertEqual(report, lint("--no-cache"))
        self.assertEqual([file for file, _, _ in places(report)], ["third_party/v/v.h"])
        self.assertEqual(self.times_precompiled(b"v_bulk"), 1)

    def test_a_precompiled_macro_may_hold_a_pragma(self):
        self.library("own.cuh", "#define UNROLL #pragma unroll\n")
        loop = "UNROLL\nfor (int i = 0; i < 4; ++i) x[i] = 0;"
        for name in "abc":
            kernel = f"__global__ void {name}(int *x) {{\n{loop}\n}}\n"
            self.write(f"{name}.cu", '#include "own.cuh"\n' + kernel)
        self.assertEqual(lint(status=0), lint("--no-cache"))

    def test_one_file_reuses_the_header_of_the_whole_project(self):
        self.library("own.cuh", "#include <k.cuh>\n")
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
