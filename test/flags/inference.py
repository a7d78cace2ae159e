# RUN: %python %s
"""A project with no compile database, and its own settings."""

import os
import re
import shutil
import unittest
from unittest.mock import patch

from linting import InScratchFolder, bad_kernel, good_kernel, lint, places, run

SWITCHED = f"#ifdef USE\n{bad_kernel()}#endif\n"


def statuses(report):
    return [f["status"] for f in report["files"]]


class Headers(InScratchFolder):
    def test_folders_are_found_and_said_once(self):
        self.write("src/util/bins.h", "#include <deep/size.h>\n")
        self.write("third party/lib/deep/size.h", "#define BINS 32\n")
        for name in "ab":
            kernel = bad_kernel(name).replace("[32]", "[BINS]")
            self.write(f"src/force/{name}.cu", '#include "util/bins.h"\n' + kernel)
        report = lint(".", status=1)
        by_hand = lint(".", "--", "-Isrc", "-Ithird party/lib")
        self.assertEqual(len(report["findings"]), 2)
        self.assertEqual(report["findings"], by_hand["findings"])
        said = run("warplint", ".", "--verbose", status=1).stderr
        self.assertEqual(said.count("inferred -Isrc; -Ithird party/lib\n"), 1)
        self.assertIn("third party/lib", run("warplint", "doctor").stdout)

    def test_the_nearer_header_wins(self):
        for name, text in (("one", "#define USE\n"), ("two", "")):
            self.write(f"{name}/inc/config.h", text)
            self.write(f"{name}/src/a.cu", '#include "config.h"\n' + SWITCHED)
        self.assertEqual([f for f, _, _ in places(lint(status=1))], ["one/src/a.cu"])

    def test_candidates_that_differ_are_named(self):
        self.write("a.cu", '#include "config.h"\n' + SWITCHED)
        for name in ("one", "two"):
            self.write(f"{name}/config.h", "#define USE\n")
        run("warplint", status=1)
        self.write("two/config.h", "")
        said = run("warplint", status=2).stderr
        self.assertIn("'one/config.h' or 'two/config.h', which differ", said)

    def test_a_stand_in_does_not_hide_the_system(self):
        self.write("windows/stdio.h", "#error wrong\n")
        self.write("windows/port.h", "#define USE\n")
        self.write("a.cu", '#include <stdio.h>\n#include "port.h"\n' + SWITCHED)
        self.assertEqual(statuses(lint(status=1)), ["ok"])

    def test_the_nearer_header_wins_in_any_order(self):
        self.write("src/inc/config.h", "#define USE\n")
        self.write("tools/config.h", "")
        self.write("tools/timer.h", "")
        lines = ['#include "config.h"\n', '#include "timer.h"\n']
        for order in (lines, lines[::-1]):
            self.write("src/a.cu", "".join(order) + SWITCHED)
            run("warplint", status=1)

    def test_only_active_includes_count(self):
        self.write("inc/config.h", "#define CONFIGURED\n")
        self.write("ports/other.h", "")
        off = "#ifndef CONFIGURED\n#include <other.h>\n#include <gone.h>\n#endif\n"
        self.write("a.cu", f"#include <config.h>\n{off}#include <mpi_gone.h>\n")
        self.assertEqual(lint()["files"][0]["inferred_flags"], [f"-I{self.folder}/inc"])
        said = run("warplint", "doctor").stdout
        self.assertEqual(re.findall("missing: +header '(.*?)'", said), ["mpi_gone.h"])

    def test_no_folder_hides_the_toolkit(self):
        for name in ("cuda.h", "cuda_runtime.h", "vector_types.h"):
            self.write(f"ports/{name}", "#error wrong\n")
        self.write("ports/port.cuh", bad_kernel())
        for name in ('"port.cuh"', "<port.cuh>"):
            self.write("a.cu", f"#include <cuda.h>\n#include {name}\n")
            self.assertEqual(statuses(lint("a.cu", status=1)), ["ok"])

    def test_an_architecture_that_loses_a_kernel_is_withdrawn(self):
        newer = "#if __CUDA_ARCH__ >= 900\nusing Key = int;\n#endif\n"
        self.write("a.cu", newer + bad_kernel().replace("const int", "const Key"))
        self.assertIn(
            "inferred -arch=sm_90", run("warplint", "--verbose", status=1).stderr
        )
        run("warplint", "a.cu", "--", "-arch=sm_80", status=2)

    def test_one_missing_header_is_one_message(self):
        for name in "abcde":
            uses = "".join(
                f"__global__ void {name}{i}(Gone *x) {{ x->a = 1; }}\n"
                for i in range(3)
            )
            self.write(f"{name}.cu", '#include "gone.h"\n' + uses)
        said = run("warplint", status=2).stderr
        self.assertEqual(said.count("error:"), 1, said)
        self.assertIn("'gone.h' was not found", said)

    def test_a_header_that_only_the_host_needs(self):
        host = "#include <mpi.h>\n%svoid start() { MPI_Init(0, 0); }\n"
        self.write("a.cu", host.replace("mpi.h", "NvInfer.h") % bad_kernel())
        report = lint(status=1)
        (header,) = report["files"][0]["missing_headers"]
        self.assertEqual((header["name"], header["line"]), ("NvInfer.h", 1))
        self.assertEqual((statuses(report), len(places(report))), (["ok"], 1))

        # The lost statement may have held the only launch of an instantiation.
        generic = "template <class T> __global__ void k(T *x) { *x = 1; }\n"
        launch = "void f(nvinfer1::Dims d) { k<<<1, 1>>>(d.data); }\n"
        self.write("a.cu", "#include <NvInfer.h>\n" + bad_kernel() + generic + launch)
        report = lint(status=2)
        self.assertEqual((statuses(report), len(places(report))), (["partial"], 1))


class Environments(InScratchFolder):
    PACKAGES = ".venv/lib/python3.12/site-packages"

    def setUp(self):
        super().setUp()
        self.write(".venv/pyvenv.cfg", "")
        plain = {
            name: value
            for name, value in os.environ.items()
            if name not in ("VIRTUAL_ENV", "CONDA_PREFIX")
        }
        environment = patch.dict(os.environ, plain, clear=True)
        environment.start()
        self.addCleanup(environment.stop)

    def install_torch(self, packages):
        self.write(f"{packages}/torch/__init__.py", "open('ran', 'w')")
        self.write(
            f"{packages}/torch/include/torch/extension.h", "#include <torch/all.h>\n"
        )
        self.write(f"{packages}/torch/include/torch/csrc/api/include/torch/all.h", "")

    def test_pytorchs_flags_without_running_anything(self):
        self.install_torch(self.PACKAGES)
        self.write(
            "setup.py", "open('ran', 'w')\nflags = ['-U__CUDA_NO_HALF_OPERATORS__']\n"
        )
        self.write(
            "csrc/a.cu",
            "#include <torch/extension.h>\n"
            "#if __CUDA_NO_HALF_CONVERSIONS__ && !__CUDA_NO_HALF_OPERATORS__\n"
            "#if defined(TORCH_EXTENSION_NAME) && __CUDA_ARCH__ == 900\n"
            f"{bad_kernel()}#endif\n#endif\n",
        )
        for architectures in ("8.0;9.0+PTX", "Ampere Hopper", "9.0 8.0", ""):
            os.environ["TORCH_CUDA_ARCH_LIST"] = architectures
            self.assertIn(
                "PyTorch's flags", run("warplint", ".", "--verbose", status=1).stderr
            )
        self.assertFalse(os.path.exists("ran"))

    def test_the_macro_that_a_script_sets_for_cuda(self):
        self.install_torch(self.PACKAGES)
        self.write(
            "a.cu",
            "#include <torch/extension.h>\n"
            f"#if MY_WITH_CUDA && !WITH_HIP\n{bad_kernel()}#endif\n{good_kernel()}",
        )
        for line, status in {
            'macros += [("MY_WITH_CUDA", None), ("WITH_HIP", None)]': 1,
            "macros.append(('MY_WITH_CUDA', '1'))": 1,
            "macros = [\r\n    ('MY_WITH_CUDA', 1),\r\n]": 1,
            "nvcc = ['-O3', '-DWITH_HIP', '-DMY_WITH_CUDA']": 1,
            "nvcc = ['-DMY_WITH_CUDA=0']": 0,
            "# macros += [('MY_WITH_CUDA', None)]": 0,
            "wanted = os.getenv('MY_WITH_CUDA', None)": 0,
        }.items():
            with self.subTest(line):
                self.write("setup.py", line + "\n")
                run("warplint", "a.cu", status=status)

    def test_a_header_that_this_pytorch_lacks(self):
        uses = "__global__ void k(float *x) { *x = THCNumerics<float>::min(); }\n"
        self.write("a.cu", "#include <THC/THC.h>\n" + uses)
        self.install_torch(self.PACKAGES)
        self.write(f"{self.PACKAGES}/torch/include/ATen/ATen.h", "")
        said = run("warplint", "a.cu", status=2).stderr
        self.assertIn("header 'THC/THC.h' was not found", said)
        self.assertIn("PyTorch's other headers are there", said)

    def test_pytorchs_architectures_give_way(self):
        self.install_torch(self.PACKAGES)
        start = "#include <torch/extension.h>\n#if __CUDA_ARCH__ < 900\n"
        self.write("a.cu", f"{start}{bad_kernel()}#endif\n{good_kernel()}")
        run("warplint", "a.cu")
        run("warplint", "a.cu", "--", "-arch=sm_80", status=1)
        kernel = bad_kernel().replace("const int", "const Key")
        self.write("a.cu", f"{start}using Key = int;\n#endif\n{kernel}")
        os.environ["TORCH_CUDA_ARCH_LIST"] = "6.0;9.0"
        report = lint("a.cu", status=1)
        self.assertEqual(statuses(report), ["ok"])
        self.assertIn("sm_60", str(report["files"]))

    def test_macros_that_lose_a_kernel_are_withdrawn(self):
        self.install_torch(self.PACKAGES)
        start = "#include <torch/extension.h>\n#ifndef __CUDA_NO_HALF_OPERATORS__\n"
        kernel = bad_kernel().replace("const int", "const Key")
        self.write("a.cu", f"{start}using Key = int;\n#endif\n{kernel}")
        self.assertNotIn("__CUDA_NO", str(lint(status=1)["files"]))

    def test_the_active_environment(self):
        self.write("project/a.cu", "#include <torch/extension.h>\n" + good_kernel())
        self.install_torch("other/lib/python3.9/site-packages")
        os.chdir("project")
        self.assertTrue(lint()["files"][0]["missing_headers"])
        for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
            report = lint(env={**os.environ, name: str(self.folder / "other")})
            self.assertFalse(report["files"][0].get("missing_headers"))

    def test_an_environment_is_not_linted(self):
        self.write("env/pyvenv.cfg", "")
        self.write("env/lib/theirs.cu", bad_kernel())
        self.write("a.cu", good_kernel())
        self.assertEqual(len(lint(".", status=0)["files"]), 1)

    @unittest.skipUnless(shutil.which("ninja"), "Ninja reads its own files")
    def test_a_ninja_file(self):
        self.write("a.cu", SWITCHED)
        self.write(
            "build/temp.linux-x86_64/build.ninja",
            "nvcc = /no/such/nvcc\ncuda_cflags = -DUSE\n"
            "rule cuda_compile\n  command = touch ran; $nvcc $cuda_cflags -c $in -o $out\n"
            "rule format\n  command = clang-format -i $in\nbuild tidy: format ../../a.cu\n"
            "rule scan\n  command = nvcc -M $in\nbuild a.d: scan ../../a.cu\n"
            "build a.o: cuda_compile ../../a.cu\n",
        )
        self.assertIn("build.ninja", run("warplint", ".", "--verbose", status=1).stderr)
        self.assertEqual(list(self.folder.rglob("ran")), [])


class Settings(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("one/config.h", "#define USE\n")
        self.write("two/config.h", "")
        self.write(
            "src/a.cu", '#include "config.h"\n#if N == 2\n' + SWITCHED + "#endif"
        )
        self.write("vendor/deep/b.cu", bad_kernel())
        self.write(".warplint.yaml", "Flags: [-Ione, -DN=2]\nExclude: [vendor]\n")

    def test_every_way_in_agrees(self):
        expected = [("src/a.cu", 5, "cuda-local-array")]
        for arguments in ([], ["."], ["src/a.cu", "vendor/deep/b.cu"]):
            self.assertEqual(places(lint(*arguments, status=1)), expected)
        self.assertEqual(len(places(lint("a.cu", cwd="src", status=1))), 1)
        run("warplint", "vendor/deep/b.cu")
        self.database("nvcc -c src/a.cu", "nvcc -c vendor/deep/b.cu")
        self.assertEqual(places(lint(status=1)), expected)
        said = run("warplint", "doctor").stdout
        self.assertIn("-DN=2", said)
        self.assertIn("vendor", said)

    def test_the_command_line_comes_last(self):
        run("warplint", "src", "--", "-UN")

    def test_as_windows_saves_it(self):
        text = b"\xef\xbb\xbfFlags:\r\n  - -Ione\r\n  - -DN=2\r\n# caf\xe9\r\n"
        self.write(".warplint.yaml", text + b"Exclude:\r\n  - 'vendor/*'\r\n")
        self.assertEqual(len(places(lint(status=1))), 1)

    def test_a_mistake_is_named(self):
        for text, cause in (
            ("Flag: [-DN]", "Flag"),
            ("Flags: [--nope]", "--nope"),
            ("Flags: [-arch=sm_80 -DN=2]", "more than one word"),
            ("Flags: [-I one]", "more than one word"),
            ("Flags: [\u2013DN=2]", "plain '-'"),
        ):
            self.write(".warplint.yaml", text)
            said = run("warplint", status=2).stderr
            self.assertIn(".warplint.yaml", said)
            self.assertIn(cause, said)


unittest.main()
