"""Generates a thread's repeated atomics, and atomics that users write with CAS."""

from random import Random

from rewritable import NUMBERS, Parts, Program


def repeated(random: Random) -> Program:
    parts = Parts(random, 2)
    target = parts.draw(
        ["&out[t]", "out + own", "&out[own * 2 + a]", "&out[slots[a] + t]", "&row[t]"],
        ["&out[same(t)]", "&out[moved]"],
    )
    add = f"atomicAdd({target}, in[t + b] * (a + 0.5f));"
    line = parts.draw(
        [
            add,
            f"if (in[t + b + 1] > 0) {add}",
            f"{add} {add}",
            f"if (in[t + b + 2] > 2) continue; {add}",
            f"if (b > 2 && in[t + b] > 2) break; {add}",
        ],
        [
            f"if (b > 2 && in[t + b] > 2) return; {add}",
            f"{add} atomicMax((int *)&out[t + 4 * n], b);",
        ],
    )
    inner = f"""for (int b = 0; b < trips; ++b) {{
      const int own = t + a * n;
      float *row = *outs;
      int moved = t;
      moved += n;
      {line}
    }}"""
    nest = random.choice(["{}", "{{ {} }}", "if (t < n - 5)\n    {}"]).format(inner)
    head = random.choice(["template <class I_@>", "using I_@ = int;"])
    kernel = f"""{head}
__global__ void k_@(const float *in, float *out, I_@ n, int trips) {{
  const I_@ t = {random.choice(NUMBERS)};
  float *const outs[2] = {{out, out + n}};
  const int slots[2] = {{0, 1 << 20}};
  auto same = [](int i) {{ return i; }};
  for (int a = 0; a < 2; ++a)
    {nest}
}}
"""
    host = "k_@<<<1024, 256>>>(in, out, 1 << 18, 40);"
    return Program(kernel, host, "one atomic", parts.spoilt)


RETRY = """int old = *bits, seen;
  do {{
    seen = old;
    old = atomicCAS(bits, seen, __float_as_int({}));
  }} while (old != seen);""".format
TEST = """int old = *bits;
  while ({}) {{
    const int seen = old;
    if ((old = atomicCAS(bits, seen, __float_as_int(value))) == seen) break;
  }}""".format
SEEN, OLD = "__int_as_float(seen)", "__int_as_float(old)"


def helper(random: Random) -> Program:
    parts = Parts(random, 2)
    loop = parts.draw(
        [
            RETRY(f"value + {SEEN}"),
            RETRY(f"fmaxf({SEEN}, value)"),
            RETRY(f"min(value, {SEEN})"),
            TEST(f"value < {OLD}"),
            TEST(f"{OLD} < value"),
        ],
        [
            RETRY(f"{SEEN} - value"),
            RETRY(f"{SEEN} + fabsf(value)"),
            RETRY(f"fmaxf(value, {SEEN} * 0.5f)"),
            TEST("__float_as_int(value) > old"),
            TEST(f"value > {OLD} && value < 2"),
            "if (value > 1) return 0;\n  " + TEST(f"value > {OLD}"),
            "at[99999] = 1;\n  " + RETRY(f"fmaxf({SEEN}, value)"),
        ],
    )
    place = random.choice(["out + blockIdx.x", "&out[t / 64]", "out + t / 16"])
    term = random.choice(["in[t] - 1", "t % 97 - in[t] * 20"])
    if "+" not in loop:
        term = random.choice([term, 'in[t] > 2 ? nanf("") : t % 89 - 40'])
    call = f"update_@({place}, {term})"
    line = parts.draw(
        [f"{call};", f"if (t < n) {call};", f"if (t < n) {{ {call}; }}"],
        [f"if ({call} == 0.5f) out[n] = 1;"],
    )
    kernel = f"""__device__ inline float update_@(float *at, float value) {{
  int *bits = {random.choice(["(int *)at", "reinterpret_cast<int *>(at)"])};
  {loop}
  return {OLD};
}}
__global__ void k_@(const float *in, float *out, int n) {{
  const int t = {random.choice(NUMBERS)};
  {line}
}}
"""
    block = random.choice([256, 96, 100])
    host = f"k_@<<<2048, {block}>>>(in, out, {2048 * block - 45});"
    return Program(kernel, host, "before the atomic", parts.spoilt)
