"""Generates kernels that invite an unsafe fix, some with a reason to refuse it.

No two buffers overlap, and float is precise enough where a kernel has it. So what a
fix assumes holds, and any other change of a result is a fault.
"""

from random import Random

from fix_cases import Case, either, sometimes


def promotion(random: Random) -> Case:
    real = random.choice(["float"] * 5 + ["fixed_@", "varying_@", "REAL_@", "T"])
    base = random.choice(["x"] * 3 + ["x + 1", "-x", "p.a", "BASE_@", "(x)", "step(y)"])
    power = random.choice(["2", "3", "4", "2.0", "5", "N", "POWER_@", "OPEN_STEP", "n"])
    call = f"pow({base}, {power})"
    step = random.choice(
        [
            f"s += {call};",
            f"s += 1 / {call};",
            f"s -= {call} - x;",
            f"s += -{call};",
            f"s /= {call} / {call};",
            f"s += (p / {call}).a;",
            f"{{ const Pair_@ q = p / {call}; s += q.b; }}",
            f"{{ const float t = {call}; s += t; }}",
            f"s += TWICE_@({call});",
            "s = s * 0.9 + x;",
            "s += x * RATE_@ + 0.3;",
            "s += raised_@<2>(x) + raised_@<5>(x);",
            f"{{ const float narrow = x; const {real} t = narrow * 0.1; s += t; }}",
        ]
    )
    definitions = f"""typedef float fixed_@;
{either(random, "typedef float varying_@;", "typedef double varying_@;")}\
{either(random, "#define REAL_@ float", "#define REAL_@ double")}\
{either(random, "#define BASE_@ x", "#define BASE_@ x + 1")}\
{either(random, "#define POWER_@ 2", "#define POWER_@ 3")}\
#define RATE_@ 0.51
#define TWICE_@(v) v * 2
struct Pair_@ {{ float a, b; }};
__device__ inline Pair_@ operator*(Pair_@ v, float f) {{ return {{v.a * f, v.b * f}}; }}
__device__ inline Pair_@ operator/(Pair_@ v, float f) {{ return {{v.a / f, v.b / f}}; }}
template <int N> __device__ float raised_@(float y) {{ return pow(y, N); }}
template <class T, int N> __global__ void k_@(const float *in, double *out, int n) {{
  {real} x = in[ME] * 1e-2f + 1, y = 1, s = 1;
  const Pair_@ p = {{float(x), 2}};
  auto step = [](auto &v) {{ return v += 0.01f; }};
  for (int i = 0; i < 40; ++i) {{
    {step}
    x += 0.01f;
  }}
  out[ME] = s + y;
}}
"""

    def launch(kind: str, number: int) -> str:
        # Where the kernel computes in double, nothing may change. The helper never does.
        own = "float" if "raised" in step else kind if real == "T" else real
        return f"LAUNCH((k_@<{kind}, {number}>), in, wide<{own}>(), n);"

    return Case(definitions, (("", launch("float", 2)), ("", launch("double", 3))))


def loop_over(random: Random, statement: str, exchange: str, *others: str) -> Case:
    """`exchange` has threads pass on what `statement` would keep in a variable."""
    hazard = sometimes(
        random,
        f"if (Mix) {{ {exchange} }}",
        f"if constexpr (Mix) {{ {exchange} }}",
        f"if (mix_@) {{ {exchange} }}",
        f"if (OPEN_STEP > 2) {{ {exchange} }}",
        f"for (int k = 0; k < Mix; ++k) {{ {exchange} }}",
        "EXCHANGE_@;",
        "exchange_@<Mix>(in, out);",
        "chosen_@(Tag_@<Mix>{}, in, out);",
        "Policy_@<Mix>::run(in, out);",
        "switched_@(in, out);",
        "out[ME] + Poke_@<Mix>{in, out};",
        *others,
    )
    before = random.choice(["", "", "#pragma unroll 2\n", "  if (n < 0) goto end;\n"])
    arguments = "(float *in, float *out)"
    idle = f"__device__ inline void switched_@{arguments} {{}}"
    definitions = f"""{either(random, "constexpr bool mix_@ = 0;", "constexpr bool mix_@ = 1;")}\
{either(random, "#define EXCHANGE_@", f"#define EXCHANGE_@ {{ {exchange} }}")}\
{either(random, idle, idle.replace("{}", f"{{ {exchange} }}"))}\
template <bool Mix> __device__ void exchange_@{arguments} {{ if (Mix) {{ {exchange} }} }}
template <bool> struct Tag_@ {{}};
__device__ inline void chosen_@(Tag_@<false>, float *, float *) {{}}
__device__ inline void chosen_@(Tag_@<true>, float *in, float *out) {{ {exchange} }}
template <bool> struct Policy_@ {{ __device__ static void run{arguments} {{}} }};
template <> struct Policy_@<true> {{ __device__ static void run{arguments} {{ {exchange} }} }};
template <bool> struct Poke_@ {{ float *in, *out; }};
__device__ inline void operator+(float, Poke_@<false>) {{}}
__device__ inline void operator+(float, Poke_@<true> p) {{ exchange_@<true>(p.in, p.out); }}
__device__ inline void bump_@(int &at) {{ at = (at + 1) % 4; }}
typedef float element_@;
template <bool Mix> __global__ void k_@(element_@ *in, float *out, int n) {{
  int at = 0;
{before}  for (int r = 0; r < n; ++r) {{
    {statement}
{hazard}  }}
end:;
}}
"""
    first, second = (f"LAUNCH(k_@<{mix}>, in, out, n);" for mix in ("false", "true"))
    if random.random() < 0.5:
        first += second
    return Case(definitions, (("", first), ("", second)))


def accumulator(random: Random) -> Case:
    return loop_over(
        random,
        random.choice(
            [
                "out[ME] += in[r * 1024 + ME];",
                "out[ME] = out[ME] * 0.5f + in[r * 1024 + ME];",
                "out[ME + at * 1024] += in[r * 1024 + ME];",
            ]
        ),
        "__syncthreads(); float o = out[ME ^ 1]; __syncthreads(); out[ME] += o;",
        "*(out + ME) *= 0.5f;",
        "{ float &same = out[ME]; same *= 0.5f; }",
        "if (Mix) bump_@(at);",
        "if (r == 1) return;",
        "if (r == 1) break;",
    )


def reload(random: Random) -> Case:
    return loop_over(
        random,
        f"out[ME] = out[ME] * 0.5f + in[{random.choice(['1', 'at', 'n'])}] * in[2];",
        "__syncthreads(); if (ME < 8) in[ME] += 1; __syncthreads();",
        "if (Mix) bump_@(at);",
        "at = 1;",
        "{ const int at = 3; out[ME] += in[at]; }",
    )


def unstored(random: Random) -> Case:
    kind = random.choice(["float", "float", "sum_@", "varying_@", "T"])
    last = random.choice(
        [
            "",
            "  if (n > 1) sum += 1;\n#ifdef OTHER\n  else sum += 2;\n#endif\n",
            "#ifndef OTHER\n  sum += 1;\n#endif\n",
        ]
    )
    definitions = f"""// This is no #include <warplint/keep.cuh>.
typedef float sum_@;
struct Counted_@ {{
  float inner;
  __host__ __device__ Counted_@(float from) : inner(from) {{}}
  __host__ __device__ Counted_@(const Counted_@ &from) : inner(from.inner) {{}}
  __host__ __device__ void operator+=(float more) {{ inner += more; }}
}};
{either(random, "typedef float varying_@;", "typedef Counted_@ varying_@;")}\
template <class T> __global__ void k_@(const float *in, int n) {{
  {kind} sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i * 1024 + ME];
{last}}}
"""
    first, second = (f"LAUNCH(k_@<{kind}>, in, n);" for kind in ("float", "Counted_@"))
    if random.random() < 0.3:
        first += second
    return Case(definitions, (("", first), ("", second)))


def timing(random: Random) -> Case:
    read = "ticks = clock() - start;"
    stop = random.choice(
        [
            read,
            read,
            f"if (n > 5) out[0] = 1; else {read}",
            f"\n#ifdef OTHER\nif (n > 5)\n#endif\n{{ out[0] = 1; {read} }}",
            f"\n#ifdef OTHER\nif (n > 5)\n#endif\nout[0] = 1, {read}",
            f"switch (n) {{ case 3: {read} }}",
            f"WHEN_@ out[0] = 1, {read}",
        ]
    )
    definitions = f"""{either(random, "#define WHEN_@", "#define WHEN_@ if (n > 5)")}\
static __global__ void k_@(const float *in, float *out) {{ out[ME] = in[ME]; }}
"""
    launch = (
        "volatile long ticks = 0;\nconst long start = clock();\n"
        f"LAUNCH(k_@, in, out);\n{stop}\n"
    )
    return Case(definitions, (("", launch), ("", launch)))
