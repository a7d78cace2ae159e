# RUN: %python %s
"""nvcc's options that change what a kernel compiles to."""

import unittest

from linting import InScratchFolder, example, good_kernel, lint, places

SUMS = """void moments(const float *in, float *out, int n) {
  float sum[48] = {};
  for (int i = threadIdx.x; i < n; i += 1024) {
    float p = 1;
    _Pragma("unroll") for (int k = 0; k < 48; ++k) sum[k] += p *= in[i];
  }
  _Pragma("unroll") for (int k = 0; k < 48; ++k) out[k * 1024 + threadIdx.x] = sum[k];
}"""


class Options(InScratchFolder):
    def found(self, text, *flags):
        self.write("a.cu", text)
        report = lint("a.cu", "--", "-arch=sm_90", *flags)
        self.assertEqual(report["files"][0]["compiler_errors"], 0)
        return [check for _, _, check in places(report)]

    def test_restrict(self):
        text = example("global-accumulator")
        self.assertEqual(self.found(text), ["cuda-global-accumulator"])
        self.assertEqual(self.found(text, "--restrict"), [])

    def test_register_limits(self):
        for attribute, flags, spills in (
            ("", [], False),
            ("", ["-maxrregcount=32"], True),
            ("", ["-Xptxas", "-v,-maxrregcount=32"], True),
            ("__maxnreg__(32)", [], True),
            ("__maxnreg__(128)", ["-maxrregcount", "32"], False),
            ("__launch_bounds__(1024, 2)", [], True),
            ("__launch_bounds__(1024)", [], False),
        ):
            found = self.found(f"__global__ {attribute} {SUMS}", *flags)
            self.assertEqual(found, ["cuda-local-array"] * spills, (attribute, flags))

    def test_short_macros(self):
        text = "static_assert(N + X + Width == 6);\n" + good_kernel()
        self.found(text, "-DN=1", "-DX=2", "-DWidth=3")

    def test_the_host_compiler(self):
        self.found("static_assert(__GNUC__ == 11);" + good_kernel(), "-ccbin=g++-11")
        self.found("static_assert(__clang__);" + good_kernel(), "-ccbin=clang++")


unittest.main()
