# RUN: %python %s
"""Code for which an edit would be wrong gets the warning and no edit."""

import shutil
import unittest
from pathlib import Path

from linting import FLAGS, InScratchFolder, example, lint, run

TILE = """__global__ void k(const float *in, float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  float v = tile[threadIdx.x][threadIdx.y];
  MORE
  out[threadIdx.y * 32 + threadIdx.x] = v;
}
"""
REST = "__shared__ float rest[%s]; rest[threadIdx.x] = v; v += rest[int(v)];"
TAPS = """struct F { float taps[16], gain; };
template <int M> __global__ void k(F f, float *x, int n) {
  float s = 0;
  MORE
  for (int i = 0; i < n; ++i) s = s * x[threadIdx.x] + f.taps[i];
  x[threadIdx.x] = s;
}
void run(float *x, int n) { k<1><<<n, 256>>>(F{}, x, n); }
"""
RELOAD = """__global__ void k(float *level, const float *rate, int steps) {
  MORE
  for (int step = 0; step < steps; ++step)
    level[threadIdx.x] = level[threadIdx.x] * rate[0] + rate[1];
end:;
}
"""
BINS = """__device__ void count(int (&bins)[16], int key) {
  MORE
  for (int b = 0; b < 16; ++b)
    if (b == key) ++bins[b];
}
__global__ void k(const int *keys, int *out, int n) {
  int bins[16] = {};
  for (int i = 0; i < n; ++i) count(bins, keys[i * 256 + threadIdx.x] & 15);
  out[threadIdx.x] = bins[0] - bins[7];
}
"""
HELPER = """__device__ float turn(float v) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = v;
  __syncthreads();
  return tile[threadIdx.x][threadIdx.y];
}
__global__ void small(float *x) { x[threadIdx.x] = turn(x[threadIdx.x]); }
"""
LARGE = (
    "__global__ void large(float *x) { float v = turn(*x); "
    + REST % 11250
    + " *x = v; }\n"
)
TABLE = """template <class T> __global__ void k(const int *keys, T *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const int steps[64] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89};
  out[t] = steps[keys[t] & 63];
  MORE
}
template __global__ void k(const int *, float *);
"""
SUM = """__global__ void k(const float *in, float *sums, const int *ends, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i) {
    sums[t] += in[i * 32 + t % 32];
    MORE
  }
}
"""
PRAGMA = "\n#ifdef FAST\n#pragma unroll 4\n#endif\n"


def having(text, more=""):
    return text.replace("MORE", more)


def inactive(code):
    return f"\n#if __CUDA_ARCH__ < 800\n{code}\n#endif\n"


class Unproven(InScratchFolder):
    def fixed(self, text, option="--unsafe-fixes", flags=FLAGS):
        path = self.write("a.cu", text)
        self.assertTrue(lint(path, "--", *flags, status=1)["findings"])
        run("warplint", "--exit-zero", option, path, "--", *flags)
        return path.read_text()

    def assert_left(self, *texts, **options):
        for text in texts:
            with self.subTest(text):
                # An editor has only this, and cannot try the edit first.
                found = lint(
                    self.write("a.cu", text), "--", *options.get("flags", FLAGS)
                )
                self.assertTrue(found["findings"])
                # This one moves no code, and stands in for those that do.
                edits = {
                    f["fix"]["description"] for f in found["findings"] if "fix" in f
                }
                self.assertEqual([e for e in edits if "__restrict__" not in e], [])
                if options.get("says_why", True) and not edits:
                    self.assertTrue(any("fix_refused" in f for f in found["findings"]))

    def test_the_plain_forms_are_fixed(self):
        for text in map(having, (TILE, TAPS, RELOAD, BINS, HELPER, TABLE, SUM)):
            self.assertNotEqual(self.fixed(text), text)

    def test_macros_that_cannot_matter(self):
        marks = (
            "#ifdef __CUDACC__\n#define MARK __global__\n#else\n#define MARK\n#endif\n"
        )
        real = "#ifndef REAL\n#define REAL float\n#endif\n"
        for text in (
            marks + having(TABLE).replace("__global__", "MARK"),
            real + having(TILE).replace("float", "REAL"),
        ):
            self.assertNotEqual(self.fixed(text), text)

    def test_static(self):
        self.assert_left(
            having(TABLE).replace("89", "sizeof(T)"),
            having(TABLE).replace("const int steps", "const T steps"),
            having(TABLE).replace("89}", "89}, other = 1"),
            having(TABLE, "out[t] += [steps] { return steps[1]; }();"),
            having(TABLE, inactive("out[t] += [steps] { return steps[1]; }();")),
            having(TABLE, "if constexpr (sizeof(T) > 4) ++steps[t];").replace(
                "const int s", "int s"
            ),
            having(TABLE).replace("int steps", "float steps").replace("89", "1e-50"),
        )

    def test_register(self):
        self.assert_left(
            having(SUM, "if (i == ends[t]) return;"),
            having(SUM, inactive("if (sums[t] > 9) break;")),
            having(SUM, "*(sums + t) *= 0.5f;"),
            having(SUM, "float &same = sums[t]; same *= 0.5f;"),
            having(SUM, "[&] { sums[t] *= 0.5f; }();"),
            "template <bool Mix = false> "
            + having(SUM, "if (Mix) __syncthreads();")
            + "auto *const instance = k<>;",
            # A thread with no trips may have no element.
            having(SUM).replace("i < n", "i < n - t"),
        )

    def test_power(self):
        body = "__global__ void k(T *x, int n) { x[threadIdx.x] = pow(x[threadIdx.x], %s); }\n"
        self.assert_left(
            "template <class T> "
            + body % 2
            + "template __global__ void k(float *, int);",
            "#ifdef WIDE\nusing T = double;\n#else\nusing T = float;\n#endif\n"
            + body % "n",
            "#define POW pow\n#define T float\n" + body.replace("pow", "POW") % 2,
        )

    def test_a_power_keeps_its_meaning(self):
        pair = "struct P { float a; };\n__device__ P operator/(P, float);\n"
        body = "__global__ void k(float *x, P p) { float v = x[threadIdx.x]; x[threadIdx.x] = %s; }\n"
        pair = pair.replace("(P, float);", "(P p, float f) { return {p.a / f}; }")
        self.assertIn("p / (v * v * v)", self.fixed(pair + body % "(p / pow(v, 3)).a"))
        raised = (
            "template <int N> __device__ float raised(float v) { return pow(v, N); }\n"
        )
        self.assertIn("powf(v, N)", self.fixed(pair + raised + body % "raised<2>(v)"))
        self.write("a.cu", pair + body % "pow(v, 5)")
        self.assertIn("not negative", lint()["findings"][0]["fix"]["assumption"])

    def test_fix_says_what_it_has_left(self):
        self.write(
            "a.cu",
            having(TILE, "v += sizeof(tile[0]);") + having(SUM).replace(" k(", " j("),
        )
        for option, idle in (
            ("--fix", "no file was changed"),
            ("--fix-diff", "no edit"),
        ):
            said = run("warplint", option, status=1).stderr
            self.assertIn(idle, said)
            self.assertIn("as the size of 'tile' is used, at a.cu:6:15", said)
            self.assertIn("--unsafe-fixes has an edit for 1 finding", said)

    def test_the_rest_of_a_finding_is_still_reported(self):
        steps = (
            "for (int i = 0; i < 200; ++i) {\n v += v * 0.3;\n v += exp(v * RATE);\n}"
        )
        self.write(
            "a.cu",
            f"#define RATE 0.51\n__global__ void k(float *x) {{\n  float v = x[threadIdx.x];\n  {steps}\n  x[threadIdx.x] = v;\n}}\n",
        )
        report = lint("--unsafe-fixes", status=1)
        self.assertIn("0.3f", Path("a.cu").read_text())
        self.assertEqual(report, lint())

    def test_padding(self):
        self.assert_left(
            having(TILE, "v += sizeof(tile[0]);"),
            having(TILE, "decltype(tile) *p = nullptr; v += sizeof(*p);"),
            "template <int N> __device__ int n() { return N; }\n"
            + having(TILE, "v += n<sizeof(tile)>();"),
            "__device__ float at(const float &x, int i) { return (&x)[i]; }\n"
            + having(TILE, "v += at(tile[0][0], 40);"),
            having(TILE, inactive("v += (&tile[0][0])[40];")),
            "#define FLAT (&tile[0][0])\n" + having(TILE, inactive("v += FLAT[40];")),
            having(TILE, inactive(REST % 11250)),
            "#ifdef BIG\n#define N 11250\n#else\n#define N 32\n#endif\n"
            + having(TILE, REST % "N"),
            "#ifndef N\n#define N 32\n#endif\n" + having(TILE, REST % "N"),
            having(TILE, "extern " + REST % ""),
            HELPER + LARGE,
        )

    def test_an_index_past_its_row_makes_padding_unsafe(self):
        text = having(TILE, "v += tile[threadIdx.y / 2][threadIdx.x + 32];")
        self.assertEqual(self.fixed(text, "--fix"), text)
        self.assertIn("[32 + 1]", self.fixed(text))

    def test_paddings_fit_together(self):
        second = (
            "__shared__ float b[32][32]; b[threadIdx.x][threadIdx.y] = v; v = b[1][2];"
        )
        fixed = self.fixed(having(TILE, second + REST % 10200))
        self.assertEqual(fixed.count("[32 + 1]"), 1)

    def test_a_size_with_a_subscript(self):
        text = "constexpr int d[] = {32};\n" + having(TILE).replace("[32];", "[d[0]];")
        self.assertIn("tile[32][(d[0]) + 1];", self.fixed(text))

    def test_grid_constant(self):
        special = "template <> __global__ void k<0>(F, float *, int) {}\n"
        self.assert_left(
            having(TAPS, inactive("f.gain *= 2;")),
            having(TAPS, "if constexpr (M == 2) f.gain *= 2;"),
            having(TAPS) + special,
            having(TAPS) + inactive(special),
            having(TAPS) + "template __global__ void k<2>(F, float *, int);\n",
        )
        old = [
            "-gencode=arch=compute_61,code=sm_61",
            "-gencode=arch=compute_90,code=sm_90",
        ]
        self.assert_left(having(TAPS), flags=old)

    def test_hoisting(self):
        self.assert_left(
            having(RELOAD, "if (steps < 0) goto end;"),
            "#define HINT\n" + having(RELOAD, "HINT"),
        )
        self.assertIn(
            "rate[1];\n#ifdef FAST\n#pragma unroll 4\n#endif\n",
            self.fixed(having(RELOAD, PRAGMA)),
        )

    def test_unrolling(self):
        self.assert_left(having(BINS, PRAGMA), "#define HINT\n" + having(BINS, "HINT"))
        self.assertIn(
            "#ifdef __CUDA_ARCH__\n#pragma unroll\n#endif\n",
            self.fixed("__host__ " + having(BINS)),
        )

    def test_keep(self):
        work = example("unstored-result")
        useful = work.replace("int n)", "int n, int *o)").replace("}", "*o = n; }")
        helper = work.replace("__global__", "constexpr __host__ __device__")
        self.assert_left(
            useful,
            helper + "__global__ void k(float *p, int n) { timeLoads(p, n); }\n",
            says_why=False,
        )
        self.assert_left(work, flags=[])

    def test_an_edit_that_breaks_another_unit_is_dropped(self):
        for header, other in [
            (HELPER, LARGE),
            (having(TAPS), "template <> __global__ void k<0>(F, float *, int) {}\n"),
            (HELPER, inactive(LARGE)),
        ]:
            with self.subTest(other):
                self.write("k.cuh", header)
                self.write(
                    "a.cu", '#include "k.cuh"\n' + having(BINS).replace(" k(", " j(")
                )
                self.write("b.cu", '#include "k.cuh"\n' + other)
                both = "-gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_90,code=sm_90"
                self.database(*(f"nvcc {both} -c {name}.cu" for name in "ab"))
                said = run("warplint", "--fix", "a.cu", status=1).stderr
                self.assertRegex(said, "did not fix k.cuh:.* the build of 'b.cu'")
                self.assertEqual(Path("k.cuh").read_text(), header)
                self.assertIn("#pragma unroll", Path("a.cu").read_text())

    def test_one_unit_that_declines_is_enough(self):
        again = "template <int M> __global__ void k(F f, float *x, int n);\n"
        header = self.write("k.cuh", having(TAPS).split("void run")[0])
        use = "void run" + TAPS.split("void run")[1]
        self.write("a.cu", '#include "k.cuh"\n' + inactive(again) + use)
        self.write("b.cu", '#include "k.cuh"\n' + again + use)
        run("warplint", "--fix", "a.cu", "b.cu", "--", *FLAGS, status=1)
        self.assertNotIn("__grid_constant__", header.read_text())

    @unittest.skipUnless(shutil.which("warplint-clang-tidy"), "it was not built")
    def test_clang_tidy_follows_the_same_rules(self):
        self.database("nvcc -c a.cu")
        for text, edited in [(HELPER, True), (HELPER + LARGE, False)]:
            path = self.write("a.cu", text)
            run("warplint-clang-tidy", "-p=build", "--fix", path)
            self.assertEqual(path.read_text() != text, edited)


unittest.main()
