"""Generates kernels whose threads could move their rows in vectors, and look-alikes."""

from random import Random

from rewritable import NUMBERS, Parts, Program

HEADS = ["template <class T_@>", "using T_@ = float;"]


def records(random: Random) -> Program:
    """Short rows of a fixed length, of which nvcc makes vectors by itself."""
    parts = Parts(random, 2)
    fields = random.choice([8, 10, 12])
    each = "".join(f"out[t * {fields} + {k}] = x + {k}; " for k in range(fields))
    body = parts.draw(
        [
            each,
            f"for (int k = 0; k < {fields}; ++k) out[t * {fields} + k] = x * k;",
            f"out += t * {fields}; for (int k = 0; k < {fields}; ++k) out[k] = x - k;",
            "fill_@(out, t, x);",
        ],
        [f"for (int k = 0; k < {fields}; ++k) out[t * {fields} + k] = powf(x, k + x);"],
    )
    launch = "k_@<<<2048, 256>>>(in, {});".format
    host = parts.draw(
        [
            launch("out"),
            launch("out + 4"),
            "float *to = &out[8]; " + launch("to"),
            "start_@(in, out);",
        ],
        [
            launch("out + 1"),
            launch("out") + launch("&out[2]"),
            "float *to = out; ++to; " + launch("to"),
            "struct { float *to; } s; s.to = out + 3; " + launch("s.to"),
            "struct S { float *to; } s{out + 1}; " + launch("s.to"),
            "float *all[] = {out, out + 1}; " + launch("all[1]"),
            "auto next = [&] { return out + 1; }; " + launch("next()"),
            "start_@(in, out + 1);",
            launch("(float *)((char *)out + 4)"),
        ],
    )
    kernel = f"""template <class T> __device__ void fill_@(T *out, int t, T x) {{ {each}}}
{random.choice(HEADS)}
__global__ void k_@(const T_@ *in, T_@ *{random.choice(["", "__restrict__ "])}out) {{
  const int t = {random.choice(NUMBERS)};
  const T_@ x = in[t];
  {body}
}}
static void start_@(const float *in, float *to) {{ {launch("to")} }}
"""
    return Program(kernel, host, "is aligned", parts.spoilt)


def walks(random: Random) -> Program:
    """Rows of a run-time length, which may start anywhere."""
    parts = Parts(random, 1)
    step = parts.draw(
        [
            "sum = sum * 0.5f + X;",
            "{ const float x = X; if (x < 1) continue; sum = x + j - sum; }",
            "{\n      sum = X - sum;\n      sum += X * in[j];\n    }",
            "Y = sum = sum * 0.5f + X;",
            "Y += sum = X - sum;",
            "if (X > 1) sum = 1 - sum; else sum += j;",
        ],
        [
            "{ sum = X - sum; if (sum > 40) break; }",
            "{ sum = X - sum; j += sum > 40; }",
            "{ sum = X - sum; cols -= j == 9; }",
            "sum = (&X)[1] - sum;",
            "{ Y = sum = X - sum; sum += out[row * cols + j / 2]; }",
            "{ sum = X - sum; if (sum > 2) Y = 1; else sum += Y; }",
            "sum = X - __shfl_xor_sync(~0u, sum, 1);",
            "{ sum = X - sum; row ^= j == 9; }",
        ],
    )
    step = step.replace("X", "in[row * cols + j]").replace("Y", "out[row * cols + j]")
    kernel = f"""{random.choice(HEADS)}
__global__ void k_@(const T_@ *in, T_@ *out, T_@ *sums, int cols) {{
  int row = {random.choice(NUMBERS)};
  float sum = 0;
  for ({random.choice(["int", "unsigned", "size_t"])} j = {random.choice([0, 4])}; j < cols; ++j)
    {step}
  sums[row] = sum;
}}
"""
    # A size that the linter cannot know.
    cols = f"{random.choice([32, 35, 48])} + !in"
    given = f"in + {random.choice([0, 0, 1])}, out + {random.choice([0, 0, 2])}"
    host = f"k_@<<<512, 256>>>({given}, out + 7000000, {cols});"
    return Program(kernel, host, "in vectors", parts.spoilt)
