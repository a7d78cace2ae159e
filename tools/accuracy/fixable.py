"""Generates kernels that invite a safe fix, some with a reason to refuse it."""

from random import Random

from fix_cases import OTHER_BRANCHES, Case, either, sometimes


def tile(random: Random) -> Case:
    element = random.choice(["float", "int", "double", "T", "number_t_@"])
    size = random.choice(
        ["32", "64", "WIDTH_@", "sizes_@[1]", "16 << 1", "N", "2 * 16"]
    )
    spare = random.choice(
        ["1024"] * 10 + ["SPARE", "11250", "ROOM_@", "room_@", "OPEN_ROOM"]
    )
    if element == "double" or size == "64":
        spare = "1024"
    hazard = sometimes(
        random,
        "v += sizeof(tile[0]);",
        "v += number_@<sizeof(tile) / 128>();",
        "{ decltype(tile) *whole = nullptr; v += sizeof(*whole); }",
        "v += (&tile[0][0])[ME % 64];",
        "v += beyond_@(tile[0][0], ME % 64);",
        "v += FLAT_@(ME % 64);",
        "if constexpr (SPARE > 1024) v += sizeof(tile[1]);",
        "v += tile[0][ME % 64];",
        "v += tile[Y / 2][X];",
        "v += next_@(tile[Y / 2][31]);",
        "{ auto &first = tile[Y / 2][31]; v += (&first)[1]; }",
        "{ const auto &own = tile[Y][X]; v += own; }",
        "v += Peek_@{} << tile[Y / 2][31];",
        "v += [&](auto &rows) { return (&rows[0][0])[ME % 64]; }(tile);",
        "v += [&](auto i) { return (&tile[0][0])[i]; }(ME % 64);",
        "v += ME % 2 ? tile[Y][X] : tile[X][Y];",
        "if (SPARE > 1024) v += *(tile[Y / 2] + 32 + X);",
        "__shared__ float more[1]; more[0] = 1; v += more[0];",
    )
    if spare != "1024" and "more" in hazard:
        hazard = ""
    body = f"""  __shared__ {element} tile[32][{size}];
  tile[Y][X] = in[ME];
  __syncthreads();
  float v = tile[X][Y];
{hazard}"""
    head = "template <class T, int N, int SPARE>"
    helper = ""
    if random.random() < 0.3:
        helper = f"{head} __device__ float turn_@(const float *in) {{\n{body}"
        helper += "  return v;\n}\n"
        body = "  const float v = turn_@<T, N, SPARE>(in);\n"
    definitions = f"""#define WIDTH_@ {random.choice(["32", "1 << 5", "(32)"])}
#define FLAT_@(i) (&tile[0][0])[i]
#if {random.choice(OTHER_BRANCHES)}
#define ROOM_@ 11250
#else
#define ROOM_@ 1024
#endif
{either(random, "constexpr int room_@ = 1024;", "constexpr int room_@ = 11250;")}\
typedef float number_t_@;
template <class T> __device__ T beyond_@(const T &first, int i) {{ return (&first)[i]; }}
template <class T> __device__ T next_@(T &at) {{ return beyond_@(at, 1); }}
struct Peek_@ {{
  template <class T> __device__ T operator<<(const T &at) {{ return (&at)[1]; }}
}};
constexpr int sizes_@[2] = {{8, 32}};
template <int N> __device__ int number_@() {{ return N; }}
{helper}{head} __global__ void k_@(const float *in, float *out) {{
  __shared__ float spare[{spare}];
  spare[ME] = in[ME + 1];
{body}  out[ME] = v + spare[1023 - ME];
}}
"""
    return Case(
        definitions,
        (
            ("", "LAUNCH((k_@<float, 32, 1024>), in, out);"),
            ("", "LAUNCH((k_@<int, 32, 11250>), in, out);"),
        ),
        "end of its row" if "tile[0][ME" in hazard else "",
    )


def parameter(random: Random) -> Case:
    head = random.choice(["", "template <int M> "])
    signature = "(Taps_@ f, const float *in, float *out, int n)"
    hazard = sometimes(
        random,
        "f.gain *= 2;",
        "{ float *p = f.taps; s += *p; }",
        "s += f.gain;",
        "s += which_@(f.gain);",
        "s += f + 1;",
        "[&] { f.gain += 1; }();",
    )
    declared = f"{head}__global__ void k_@{signature};\n"
    definitions = f"""struct Taps_@ {{ float taps[{random.choice([16, 24])}], gain; }};
__device__ inline float which_@(float &) {{ return 1; }}
__device__ inline float which_@(const float &) {{ return 2; }}
__device__ inline float operator+(Taps_@ &f, int i) {{ return f.gain + i; }}
{random.choice(["", declared])}{head}__global__ void k_@{signature} {{
  float s = 0;
{hazard}  for (int i = 0; i < n; ++i) s = s * in[ME] + f.taps[i];
  out[ME] = s * f.gain;
}}
"""
    others = [declared]
    if head:
        others += [
            f"template __global__ void k_@<2>{signature};",
            f"template <> __global__ void k_@<3>{signature} {{ out[ME] = n; }}",
        ]
    name = "k_@<1>" if head else "k_@"
    launch = f"const Taps_@ f = {{{{1, 2, 3}}, 2}}; LAUNCH({name}, f, in, out, n);"
    # The other unit's inactive branches are beyond what can be known.
    second = random.choice(["", "", *others])
    return Case(definitions, ((sometimes(random, *others), launch), (second, launch)))


def loop(random: Random) -> Case:
    space = random.choice(["__device__", "__host__ __device__", "constexpr __device__"])
    before = random.choice(
        [
            *([""] * 4),
            "#if defined(OTHER) && defined(__CUDA_ARCH__)\n#pragma unroll 2\n#endif\n",
            "  HINT_@\n",
            "  if (key >= 0)\n",
        ]
    )
    definitions = f"""#if defined(OTHER) && defined(__CUDA_ARCH__)
#define HINT_@ _Pragma("unroll 2")
#else
#define HINT_@
#endif
template <int N> {space} inline void count_@(int (&bins)[N], int key) {{
{before}  for (int b = 0; b < N; ++b)
    if (b == key) ++bins[b];
}}
template <int N> __global__ void k_@(const float *in, float *out, int n) {{
  int bins[N] = {{}};
  for (int i = 0; i < n; ++i) count_@(bins, int(in[i * 1024 + ME]) & (N - 1));
  out[ME] = bins[0] - bins[N - 1] + 2 * bins[3];
}}
"""
    first, second = (f"LAUNCH(k_@<{n}>, in, out, n);" for n in (16, 32))
    return Case(definitions, (("", first), ("", second)))


def table(random: Random) -> Case:
    element = random.choice(["float", "float", "int", "entry_@", "varying_@", "T"])
    first = "1"
    if element == "float":
        first = random.choice(
            [
                "1",
                "0.5",
                "-0.0",
                "1e-50",
                "1e-30f * 1e-30f",
                "N",
                "FIRST_@",
                "OPEN_STEP",
            ]
        )
    constant = random.choice(["const ", ""])
    hazard = sometimes(
        random,
        "v += ME % 2 ? steps[1] : steps[2];",
        "v += sizeof(steps);",
        "v += [steps] { return steps[1]; }();",
        "v += which_@(steps[1]);",
        *([] if constant else ["if (N > 1) steps[1] += ME; v += steps[1];"]),
    )
    definitions = f"""typedef float entry_@;
struct Boxed_@ {{
  float inner;
  __device__ Boxed_@(float from = 0) : inner(from) {{}}
  __device__ operator float() const {{ return inner; }}
  __device__ void operator+=(float more) {{ inner += more; }}
}};
{either(random, "typedef float varying_@;", "typedef Boxed_@ varying_@;")}\
{either(random, "#define FIRST_@ 1", "#define FIRST_@ float(n)")}\
template <class E> __device__ float which_@(E &) {{ return 1; }}
template <class E> __device__ float which_@(const E &) {{ return 2; }}
template <class T, int N> __global__ void k_@(const float *in, float *out, int n) {{
  {constant}{element} steps[64] = {{{first}, 2, 3, 5, 8, 13, 21, 34, 55, 89}};
  float v = steps[int(in[ME]) & 63];
{hazard}  out[ME] = v;
}}
"""
    first, second = (
        f"LAUNCH((k_@<{kinds}>), in, out, n);" for kinds in ("float, 1", "int, 2")
    )
    return Case(definitions, (("", first), ("", second)))
