# RUN: %python %s
"""Findings do not depend on the order of instantiations or units, nor on names."""

import itertools
import random
import unittest

from linting import InScratchFolder, lint

T = "const int t = blockIdx.x * blockDim.x + threadIdx.x;"
# The costly instantiation of each is the one with N = 0.
TEMPLATES = f"""
template <int N> __global__ void field(float *in, float *out, int n) {{ {T}
  float v = in[t];
  for (int i = 0; i < N * 4000; ++i) v = v * v + 1;
  out[t * 8] = v;
}}
template <int N> __global__ void bins(float *in, float *out, int n) {{ {T}
  float own[64 >> N % 3] = {{}};
  for (int i = 0; i < n; ++i) own[(int)in[i * n + t] % (64 >> N % 3)] += 1;
  out[t] = own[n % 4];
}}
template <int N> __global__ void either(float *in, float *out, int n) {{ {T}
  if constexpr (N % 2) out[t * 4] = in[t] * 0.1;
  else out[t * 16] = exp(in[t] * 0.3) + exp(in[t] * 0.7);
}}
"""
COUNTS = ["frames", "timesteps", "steps", "num_steps", "incidents", "pitch", "width"]
STRIDES = ["incx", "x_stride", "xStep", "col_stride", "stride", "row_stride"]
FORMS = [
    "x[t * {0}] = 0;",
    "for (int i = 0; i < n; ++i) x[t * {0} + i] = 0;",
    "for (int i = 0; i < n; ++i) x[t * p.{0} + i * p.last] = 0;",
    "x[t * {0} + threadIdx.y] = 0;",
]


def launches(instances):
    calls = "".join(f"{k}<{n}><<<n, 256>>>(p, p, n);" for k, n in instances)
    return f"void run(float *p, int n) {{ {calls} }}\n"


class Invariance(InScratchFolder):
    def test_the_order_of_instantiations(self):
        instances = list(itertools.product(["field", "bins", "either"], range(7)))
        reports = []
        for seed in range(4):
            random.Random(seed).shuffle(instances)
            self.write("a.cu", TEMPLATES + launches(instances))
            reports.append(lint("--pedantic")["findings"])
            # An obstacle may be one of the launches, which have moved.
            for finding in reports[-1]:
                finding.get("fix_refused", {}).pop("column", None)
            self.assertEqual(reports[-1], reports[0])
        (found,) = [f for f in reports[0] if f["kernel"] == "field"]
        self.assertGreater(found["predicted_gain"], 4)

    def test_the_order_of_units(self):
        self.write("k.cuh", TEMPLATES)
        reports = []
        for names in itertools.permutations(["a.cu", "b.cu", "c.cu"]):
            for n, name in enumerate(names):
                own = [(kernel, n) for kernel in ("field", "bins", "either")]
                self.write(name, '#include "k.cuh"\n' + launches(own))
            reports.append(lint("--pedantic")["findings"])
            self.assertEqual(reports[-1], reports[0])
        self.assertGreaterEqual(len(reports[0]), 3)

    def test_one_comment_silences_every_instantiation(self):
        text = TEMPLATES + launches([("either", 0), ("either", 1)])
        for line in ("in[t] * 0.1;", "exp(in[t] * 0.7);"):
            self.write("a.cu", text.replace(line, line + " // NOLINT"))
            found = [(f["kernel"], f["check"]) for f in lint("--pedantic")["findings"]]
            self.assertNotIn(("either", "cuda-strided-access"), found)

    def test_a_check_that_is_off_takes_no_other_kernels_warning(self):
        self.write(
            "a.cu",
            f"""__device__ float decay(float v, int n) {{
              for (int i = 0; i < n; ++i) v = v * 0.999 + 1;
              return v;
            }}
            __global__ void helped(const float *in, float *out) {{ {T} float s = 0;
              for (int j = 0; j < 16; ++j) s += in[t * 1024 + j * 64];
              out[t] = decay(s, 96);
            }}
            __global__ void alone(const float *in, float *out) {{ {T}
              out[t] = decay(in[t], 12);
            }}""",
        )
        self.assertEqual(lint()["findings"][0]["kernel"], "helped")
        (found,) = lint("--checks=-*,cuda-double-promotion")["findings"]
        self.assertEqual(found["kernel"], "alone")

    def tiers(self, name):
        """By line, whether its finding is pedantic."""
        self.write(
            "a.cu",
            f"struct P {{ int {name}, last; }};\n"
            + "".join(
                f"__global__ void k{i}(float *x, int {name}, int n, P p) "
                f"{{ {T} {form.format(name)} }}\n"
                for i, form in enumerate(FORMS)
            ),
        )
        return {f["line"]: f["pedantic"] for f in lint("--pedantic")["findings"]}

    def test_the_name_of_a_count_changes_nothing(self):
        plain = self.tiers("w")
        self.assertEqual(plain, dict.fromkeys(range(2, 6), False))
        for name in COUNTS:
            self.assertEqual(self.tiers(name), plain, name)

    def test_the_name_of_a_stride_ends_no_finding_in_silence(self):
        for name in STRIDES:
            self.assertEqual(list(self.tiers(name)), list(range(2, 6)), name)
        self.assertTrue(self.tiers("incx")[2])


unittest.main()
