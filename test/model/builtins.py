# RUN: %python %s
# REQUIRES: nvcc
"""The table of builtins, and Clang's declarations, agree with the toolkit's headers."""

import re
import shutil
import unittest
from pathlib import Path

from linting import ROOT, InScratchFolder, lint, run

DEVICE = r"__attribute__\(\(device\)\)(?:[^;{(]|\(\([^;{]*?\)\))*?"
PROTOTYPE = re.compile(DEVICE + r"\b(\w+)\s*\(([\w\s,*]*)\)\s*(?:noexcept[^;{]*)?[;{]")
# What nvcc implements its public functions with, or only a debugger needs.
PRIVATE = re.compile(
    r"_impl$|^__nv|Atomic|^__(pow_helper|cmath|prof|pm\d|brkpt|assert|cuda|signbit|is|fin)"
)
ACCESSES = re.compile(r"__ld[a-z]{1,2}$|__st[a-z]{2}$|atomic[A-Z]")


def prototypes():
    """Each function that nvcc declares for the device, with its parameters."""
    Path("empty.cu").touch()
    text = run("nvcc", "-arch=sm_90", "-E", "empty.cu").stdout
    text = re.sub(r"(?m)^#.*", "", text)
    for name, parameters in sorted(set(PROTOTYPE.findall(text))):
        types = [
            re.sub(r"(?<=[\s*])\w+$", "", p.strip()) for p in parameters.split(",")
        ]
        generic = re.search(r"\b(T|_Tp|cuda\w+)\b", parameters)
        if re.match(r"__|atomic", name) and not PRIVATE.search(name) and not generic:
            yield name, [t for t in types if t not in ("", "void")]


class Builtins(InScratchFolder):
    def test_each_intrinsic_parses_and_is_followed(self):
        kernels = []
        for name, types in prototypes():
            names = [f"a{i}" for i in range(len(types))]
            listed = "".join(f"{t} {n}, " for t, n in zip(types, names, strict=True))
            kernels.append(
                f"__global__ void k{len(kernels)}{name}({listed}char *kept) {{"
                f" keep(kept, [&] {{ return {name}({', '.join(names)}); }}); }}\n"
            )
        self.assertGreater(len(kernels), 600)
        self.write(
            "a.cu",
            "template <class F> __device__ void keep(char *to, F f) {\n"
            "  if constexpr (__is_void(decltype(f()))) f();\n"
            "  else *(decltype(f()) *)to = f();\n}\n" + "".join(kernels),
        )
        flags = ("--", "-arch=sm_90")
        (file,) = lint("a.cu", *flags)["files"]
        self.assertEqual((file["compiler_errors"], file["kernels"]), (0, len(kernels)))
        for model in run("warplint", "dump", "a.cu", *flags).stdout.split("kernel k"):
            name = re.match(r"\d*(\w*)", model)[1]
            if ACCESSES.match(name):
                self.assertIn("of global a0", model)

    def test_the_table_names_only_what_exists(self):
        table = (ROOT / "lib/interpret/Builtins.cpp").read_text()
        table = re.sub(r"//.*", "", table.split("Functions[] = {")[1].split("};")[0])
        names = " ".join(re.findall(r'"(.*?)"', table)).split()
        toolkit = Path(shutil.which("nvcc")).resolve().parents[1] / "include"
        headers = [*toolkit.glob("*.h*"), *toolkit.glob("crt/*.h*")]
        text = "".join(path.read_text(errors="replace") for path in headers)
        # Those of the compilers themselves have no header.
        own = ("__builtin_", "__nv_", "__nvvm_", "memcpy_async")
        absent = [
            n for n in names if not n.startswith(own) and n.rstrip("*") not in text
        ]
        self.assertGreater(len(names), 60)
        self.assertEqual(absent, [])


unittest.main()
