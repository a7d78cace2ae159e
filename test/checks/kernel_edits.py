# RUN: %python %s
# REQUIRES: nvcc
"""The text of the edits that change a whole kernel, and what users are told of them.

tools/accuracy/kernel_fixes.py has the look-alikes that must be refused.
"""

import unittest

from linting import FLAGS, ROOT, InScratchFolder, lint, places, run

ROWS = """static __global__ void mean(const float *in, float *out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int j = 0; j < cols; j++)
    sum += in[row * cols + j]; // One term.
  out[row] = sum / cols;
}
void means(const float *in, float *out) { mean<<<64, 256>>>(in, out, 16384, 4096); }
"""
BY_WARPS = """  const int lane = threadIdx.x % 32;
  for (int j = lane; j < cols; j += 32)
    sum += in[row * cols + j]; // One term.
  for (int offset = 16; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  }
  if (lane != 0)
    return;
  out[row] = sum / cols;
"""
SWAPPED = """static __global__ void add(const float *a, float *b, int n) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  const int c = blockIdx.y * blockDim.y + threadIdx.y;
  b[r * n + c] += a[r * n + c];
}
void adds(float *a, float *b) { add<<<dim3(128, 512), dim3(32, 8)>>>(a, b, 4096); }
"""
TWO_ARRAYS = """static __global__ void tally(const unsigned *keys, int *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int low[80] = {};
  int high[80] = {};
  for (int i = 0; i < 1000; ++i) {
    low[keys[t] * i % 80]++;
    high[keys[t] * i / 7 % 80]++;
  }
  out[t] = low[keys[t] & 31] + high[keys[t] & 31];
}
void tallies(const unsigned *keys, int *out) { tally<<<4096, 64>>>(keys, out); }
"""
HISTOGRAM = """__global__ void tally(const unsigned char *bytes, int *counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // One for each byte.
  atomicAdd(&counts[bytes[i]], 1);
}
void tallies(unsigned char *bytes, int *counts, int n) { tally<<<(n + 255) / 256, 256>>>(bytes, counts, n); }
"""
COUNTING = """  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {

    // One for each byte.
    atomicAdd(&block_counts[bytes[i]], 1);
  }
  __syncthreads();
"""
ATOMIC = """__global__ void total(const float *in, float *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  %s
}
void totals(float *in, float *out) { total<<<4096, 256>>>(in, out); }
"""

BATCH = """static __global__ void each(const float *in, float *out, int count, int n) {
  float sum = 0;
  for (int i = blockIdx.y; i < count; i += gridDim.y)
    for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += gridDim.x * blockDim.x)
      %s
}
void both(const float *in, float *out, int count) {
  each<<<dim3(4, 2), 128>>>(in, out, count, 2048);
  each<<<dim3(4, 2), 128>>>(out, out + count * 2048, count, 2048);
}
"""

CENTRE = """#ifdef OTHER
#include "other.h"
#else
#include "loops.h"
#endif
static __global__ void centre(const float *in, float *out, float *means, int rows, int cols) {
  EACH(row, rows) {
    float sum = means[row];
    for (int j = 0; j < cols; j++)
      sum += in[row * cols + j];
    means[row] = sum / cols;
    for (int j = 0; j < cols; j++)
      out[row * cols + j] = in[row * cols + j] - sum / cols;
  }
}
void centres(float *in, float *out, float *means, int threads) {
  centre<<<64, threads>>>(in, out, means, 16384, 1001);
}
"""
EACH = """#define EACH(i, n) \\
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
"""
CENTRE_BY_WARPS = """  const int lane = threadIdx.x % 32;
  for (int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32; row < rows; row += gridDim.x * (blockDim.x / 32)) {
    float sum = means[row];
    if (lane != 0)
      sum = 0;
    for (int j = lane; j < cols; j += 32)
      sum += in[row * cols + j];
    for (int offset = 16; offset > 0; offset /= 2) {
      sum += __shfl_xor_sync(0xffffffff, sum, offset);
    }
    __syncwarp();
    if (lane == 0)
      means[row] = sum / cols;
    __syncwarp();
    for (int j = lane; j < cols; j += 32)
      out[row * cols + j] = in[row * cols + j] - sum / cols;
    __syncwarp();
  }
"""
FORCES = """__global__ void pull(const int *atoms, const float *k, float *force, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x, atom = atoms[t];
  for (int a = 0; a < 3; ++a)
    for (int b = 0; b < 9; ++b) {
      const int own = atom + a * n;
      atomicAdd(&force[2 * own], k[(a * 9 + b) * n + t]); // One axis.
    }
}
"""
FORCES_SUMMED = """  for (int a = 0; a < 3; ++a) {
    float force_sum = 0;
    for (int b = 0; b < 9; ++b) {
      const int own = atom + a * n;
      force_sum += k[(a * 9 + b) * n + t]; // One axis.
    }
    if (force_sum != 0)
      atomicAdd(&force[2 * (atom + a * n)], force_sum);
  }
"""
RAISE = """__device__ void raise(float *at, float value) {
#ifdef PEEK
  int old = *(volatile int *)at, seen;
#else
  int old = *(int *)at, seen;
#endif
  do {
    seen = old;
    old = atomicCAS((int *)at, seen, __float_as_int(fmaxf(value, __int_as_float(seen))));
  } while (old != seen);
}
"""


class KernelEdits(InScratchFolder):
    def fixed(self, text, option="--unsafe-fixes"):
        path = self.write("a.cu", text)
        run("warplint", option, path, "--", *FLAGS)
        run("nvcc", *FLAGS, "-ptx", path)
        return path.read_bytes().decode()

    def test_a_warp_for_each_row(self):
        text = self.fixed(ROWS)
        self.assertIn(BY_WARPS, text)
        self.assertIn("mean<<<64 * 32, 256>>>", text)
        self.assertEqual(
            self.fixed(ROWS.replace("\n", "\r\n")), text.replace("\n", "\r\n")
        )

    def test_rows_that_may_be_short_get_eight_lanes(self):
        unknown = ROWS.replace("out) { mean", "out, int n) { mean")
        text = self.fixed(unknown.replace("4096", "n").replace("j = 0", "j = 1"))
        self.assertIn("for (int j = 1 + lane; j < cols; j += 8)", text)
        self.assertIn("offset = 4;", text)
        self.assertIn("xor_sync(0xffu << (threadIdx.x & 24), sum, offset)", text)
        self.assertIn("mean<<<64 * 8, 256>>>", text)

    def test_rows_in_a_macro_that_each_branch_includes(self):
        self.write("loops.h", EACH)
        self.write("other.h", '#include "loops.h"\n')
        text = self.fixed(CENTRE)
        self.assertIn(CENTRE_BY_WARPS, text)
        self.assertIn("centre<<<64 * threads, 32>>>", text)
        self.assertEqual(
            self.fixed(CENTRE.replace("\n", "\r\n")), text.replace("\n", "\r\n")
        )

    def test_another_branch_may_bring_another_macro(self):
        self.write("loops.h", EACH)
        self.write("other.h", '#include "own.h"\n')
        self.write("own.h", EACH.replace("threadIdx.x;", "threadIdx.y;"))
        self.write("a.cu", CENTRE)
        for found in lint("a.cu", "--", *FLAGS)["findings"]:
            self.assertNotIn("a warp", (found.get("fix") or {}).get("description", ""))
        self.write("own.h", EACH)
        found = lint("a.cu", "--", *FLAGS)["findings"][0]
        self.assertIn("a warp", found["fix"]["description"])
        self.assertIn("16 elements or more", found["fix"]["assumption"])

    def test_advice_with_an_edit_comes_first(self):
        self.write("a.cu", ROWS + "auto *other = mean;\n")
        found = lint("a.cu", "--", *FLAGS)["findings"][0]
        self.assertEqual(found["estimate"]["remedy"], "vector")
        self.assertIn("vectors", found["fix"]["description"])

    def test_repeated_atomics_leave_their_loop(self):
        self.assertIn(FORCES_SUMMED, self.fixed(FORCES))

    def test_a_sum_has_the_type_of_its_buffer(self):
        text = "template <class I>\n" + FORCES.replace("int n", "I n").replace(
            "&force[2 * own]", "&force[n + t]"
        )
        text += (
            "template __global__ void pull(const int *, const float *, float *, int);\n"
        )
        self.assertIn("float force_sum = 0;", self.fixed(text))

    def test_a_sum_has_the_type_of_its_variable(self):
        body = "__shared__ T sum; if (threadIdx.x == 0) sum = 0; __syncthreads();\n"
        body += "  atomicAdd(&sum, in[t]);\n"
        body += "  __syncthreads(); if (threadIdx.x == 0) out[blockIdx.x] = sum;"
        text = (ATOMIC % body).replace("float", "T", 2)
        self.assertIn("T lane_sum = in[t];", self.fixed("template <class T> " + text))

    def test_a_pointer_of_the_loop_keeps_its_meaning(self):
        text = FORCES.replace("const int own = atom + a * n", "float *own = &force[a]")
        text = self.fixed(text.replace("&force[2 * own]", "&own[atom]"))
        self.assertIn("atomicAdd(&(&force[a])[atom], force_sum);", text)

    def test_lanes_do_not_share_a_sum_in_memory(self):
        text = ROWS.replace("j = 0", "j = 1").replace(
            "sum += in[row * cols + j];",
            "if (in[row * cols + j] > 0) out[rows + row] += in[row * cols + j];",
        )
        self.write("a.cu", text)
        found = lint("a.cu", "--", *FLAGS)["findings"][0]
        self.assertIn("kept in memory", found["fix_refused"]["reason"])

    def test_a_maximum_of_mixed_signs_is_not_known(self):
        text = RAISE.replace("float", "int").replace(
            "__int_as_int(fmaxf(value, __int_as_int(seen)))",
            "max(value, (unsigned)seen)",
        )
        self.write(
            "a.cu", text + (ATOMIC % "raise(out, in[t]);").replace("float", "int")
        )
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertIn("no plain sum", found["fix_refused"]["reason"])

    def test_a_cas_helper_gets_one_call_a_warp(self):
        self.write("a.cu", RAISE + ATOMIC % "raise(out, in[t]);")
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertIn("'raise' is an atomic max", found["fix"]["assumption"])
        self.assertIn(
            "raise(out, lane_max);", self.fixed(RAISE + ATOMIC % "raise(out, in[t]);")
        )
        self.assertEqual(places(lint("a.cu", "--", *FLAGS)), [])

    def test_each_atomic_of_a_buffer_gets_its_pass(self):
        both = "atomicAdd(out, in[t]);\n  atomicAdd(out + 1, in[t] * in[t]);"
        self.assertEqual(self.fixed(ATOMIC % both).count("::reduce("), 2)

    def test_a_launch_in_a_lambda(self):
        text = ROWS.replace("{ mean<<<", "{ [&] { mean<<<").replace(
            "4096);", "4096); }();"
        )
        self.assertIn("[&] { mean<<<64 * 32, 256>>>", self.fixed(text))

    def test_a_launch_in_a_dispatch_macro(self):
        kernel = ROWS[: ROWS.index("void means")].replace("float", "T")
        text = f"""template <class T>
{kernel}
#define CASE(type, ...) {{ using T = type; __VA_ARGS__(); }}
#define DISPATCH(...) if (wide) CASE(double, __VA_ARGS__) else CASE(float, __VA_ARGS__)
#define THREADS 256
void means(void *in, void *out, bool wide) {{
  DISPATCH([&] {{ mean<T><<<64, THREADS>>>((T *)in, (T *)out, 16384, 4096); }})
}}
"""
        self.assertIn("mean<T><<<64 * 8, THREADS>>>", self.fixed(text))

    def test_a_reordered_sum_is_not_safe(self):
        path = self.write("a.cu", ROWS)
        run("warplint", "--fix", path, "--", *FLAGS, status=1)
        self.assertEqual(path.read_text(), ROWS)

    def test_an_exchange_is_safe_where_every_launch_is_seen(self):
        text = self.fixed(SWAPPED, "--fix")
        self.assertIn("r = blockIdx.x * blockDim.y + threadIdx.y;", text)
        self.assertIn("<<<dim3(128, 512), dim3(8, 32)>>>", text)

    def test_a_second_edit_of_a_kernel_gets_its_own_pass(self):
        text = self.fixed(TWO_ARRAYS, "--fix")
        self.assertIn("__shared__ int low[80][64];", text)
        self.assertIn("__shared__ int high[80][64];", text)

    def test_like_launches_get_more_blocks_along_their_loops_axis(self):
        text = BATCH % "out[i * n + j] = in[i * n + j];"
        self.assertEqual(self.fixed(text), text.replace("(4, 2)", "(4, 512)"))

    def test_a_grid_of_clusters_keeps_its_sides(self):
        text = BATCH % "out[i * n + j] = in[i * n + j];"
        self.write("shape.h", "#define SHAPE __cluster_dims__(1, 2, 1)\n")
        for start in (
            '#include "shape.h"\n',
            "#define SHAPE __block_size__((128, 1, 1))\n",
            "#if NEW\n#define SHAPE __cluster_dims__(1, 2, 1)\n#else\n#define SHAPE\n#endif\n",
        ):
            self.write("a.cu", start + text.replace("void each", "void SHAPE each"))
            done = run(
                "warplint", "a.cu", "--unsafe-fixes", "--", "-arch=sm_90", status=1
            )
            self.assertIn("an attribute may restrict", done.stderr)

    def test_an_edit_goes_before_one_whose_gain_needs_it(self):
        text = BATCH % "sum += in[i * n + j];\n  atomicAdd(out + blockIdx.x, sum);"
        after = self.fixed(text)
        self.assertIn("dim3(4, 512)", after)
        self.assertIn("reduce(", after)

    def test_two_columns_must_fit_together(self):
        path = self.write("a.cu", TWO_ARRAYS.replace("4096, 64", "4096, 128"))
        run("warplint", "--fix", path, "--", *FLAGS, status=None)
        self.assertEqual(path.read_text().count("__shared__"), 1)
        run("nvcc", *FLAGS, "-cubin", path)

    def test_a_block_that_may_be_wider_gets_no_column(self):
        kernel = TWO_ARRAYS[: TWO_ARRAYS.index("void tallies")]
        for declared, edited in [
            ("dim3 block(64);", True),
            ("int side = 64; const dim3 block = side;", True),
            ("dim3 block(given);", False),
            ("dim3 block(64);\n#ifdef WIDE\nblock.x = 256;\n#endif\n", False),
            (
                "\n#ifdef WIDE\nconst int block = 256;\n#else\nconst int block = 64;\n#endif\n",
                False,
            ),
            (
                "\n#ifdef WIDE\nconst dim3 block(64, 2);\n#else\nconst dim3 block(64);\n#endif\n",
                False,
            ),
            ("dim3 block(64); block.x = given;", False),
        ]:
            with self.subTest(declared):
                host = f"{declared} tally<<<4096, block>>>(k, o);"
                path = self.write(
                    "a.cu",
                    f"{kernel}void go(unsigned *k, int *o, int given) {{ {host} }}\n"
                    "void caller(unsigned *k, int *o) { go(k, o, 64); }\n",
                )
                run("warplint", "--unsafe-fixes", path, "--", *FLAGS, status=None)
                self.assertEqual("__shared__" in path.read_text(), edited)

    def test_the_changed_lines_follow_clang_format(self):
        self.write(".clang-format", "SpaceBeforeParens: Never\n")
        text = self.fixed(ROWS)
        self.assertIn("if(lane != 0)", text)
        self.assertIn("if (row >= rows) return;", text)

    def test_an_obstacle_is_named_at_its_line(self):
        self.write("a.cu", ROWS.replace("j = 0", "j = 1") + "auto *other = mean;\n")
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertEqual(found["fix_refused"]["line"], 10)
        said = run("warplint", "--verbose", "a.cu", "--", *FLAGS, status=1).stdout
        self.assertIn(
            "a.cu:10:15: note: there is no edit to give each row a warp", said
        )

    def test_the_leader_of_a_coalesced_group_is_one_lane(self):
        self.assertIn(
            "thread_rank() == 0", self.fixed(ATOMIC % "atomicAdd(out, in[t]);")
        )
        self.assertEqual(places(lint("a.cu", "--", *FLAGS)), [])

    def test_an_alias_of_the_file_is_used(self):
        alias = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
        text = self.fixed(alias + ATOMIC % "atomicAdd(out, in[t]);")
        self.assertIn(" cg::reduce(", text)
        self.assertEqual(text.count("namespace"), 1)

    def test_a_search_keeps_the_first_of_equal_values(self):
        text = ROWS.replace("float sum = 0;", "float sum = 0; int at = -1;").replace(
            "sum += in[row * cols + j];",
            "if (in[row * cols + j] > sum) { sum = in[row * cols + j]; at = j; }",
        )
        self.assertIn(
            "if (other_sum > sum || (other_sum == sum && other_at < at)) {",
            self.fixed(text.replace("sum / cols", "sum + at")),
        )

    def test_a_histogram_becomes_a_loop_and_keeps_its_comments(self):
        text = self.fixed(HISTOGRAM)
        self.assertIn(COUNTING, text)
        self.assertIn("<<<std::min<size_t>((n + 255) / 256, 1024), 256>>>", text)
        self.assertEqual(
            self.fixed(HISTOGRAM.replace("\n", "\r\n")), text.replace("\n", "\r\n")
        )

    def test_macros_that_every_build_shares_are_no_obstacle(self):
        text = ROWS.replace("in[row * cols + j]", "AT(row, cols, j)").replace(
            "  float sum", "#define AT(r, n, j) in[(r) * (n) + (j)]\n  float sum"
        )
        self.assertIn("j = lane;", self.fixed("#define AT 1\n#undef AT\n" + text))
        other = text.replace(
            "  float sum",
            "#ifdef FIRST\n#define AT(r, n, j) in[(r) * (n) + (j) + 1]\n#endif\n  float sum",
        )
        self.write("a.cu", other)
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertIn("macros", found["fix_refused"]["reason"])

    def test_few_lanes_that_data_picks_are_not_worth_matching(self):
        self.write("a.cu", ATOMIC % "if (in[t] > 1) atomicAdd(&out[t / 16], in[t]);")
        self.assertEqual(places(lint("a.cu", "--", *FLAGS)), [])
        self.assertTrue(places(lint("--pedantic", "a.cu", "--", *FLAGS)))

    def test_the_readme_shows_the_edit_of_its_example(self):
        before = (ROOT / "examples/pricing.cu").read_text()
        after = self.fixed(before)
        diff = (ROOT / "README.md").read_text().split("```diff\n")[1].split("```")[0]
        for text, other in ((before, "+"), (after, "-")):
            lines = [line[1:] for line in diff.splitlines() if line[0] != other]
            self.assertIn("\n".join(lines), text)


unittest.main()
