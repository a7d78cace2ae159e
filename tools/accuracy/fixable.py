"""Generates kernels that invite a safe fix, some with a reason to refuse it."""

from dataclasses import dataclass
from random import Random

# No kernel reads what it wrote after a barrier, so running all threads twice stands
# in for __syncthreads on the CPU.
PRELUDE = """#pragma once
#ifdef __CUDACC__
#define LAUNCH(kernel, ...) kernel<<<1, dim3(32, 32)>>>(__VA_ARGS__)
#else
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __shared__ static
#define __syncthreads()
inline struct { unsigned x, y; } threadIdx;
#define LAUNCH(kernel, ...) \\
  for (unsigned t = 0; t < 2048; ++t) \\
    threadIdx = {t % 32, t / 32 % 32}, kernel(__VA_ARGS__)
#endif
#define X threadIdx.x
#define Y threadIdx.y
#define ME (threadIdx.y * 32 + threadIdx.x)
"""
OTHER_BRANCHES = ["defined(OTHER)", "defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800"]


@dataclass(frozen=True)
class Case:
    definitions: str
    # What two units that share the definitions each add: declarations, and a launch.
    uses: tuple[tuple[str, str], tuple[str, str]]


def sometimes(random: Random, *lines: str) -> str:
    """Nothing, or one of `lines`, perhaps in a branch that warplint does not parse."""
    if random.random() < 0.6:
        return ""
    line = random.choice(lines)
    if random.random() < 0.5:
        return f"#if {random.choice(OTHER_BRANCHES)}\n  {line}\n#endif\n"
    return f"  {line}\n"


def tile(random: Random) -> Case:
    element = random.choice(["float", "int", "double", "T"])
    size = random.choice(
        ["32", "64", "WIDTH_@", "sizes_@[1]", "16 << 1", "N", "2 * 16"]
    )
    spare = random.choice(["1024"] * 6 + ["SPARE", "11250", "ROOM_@"])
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
constexpr int sizes_@[2] = {{8, 32}};
template <int N> __device__ int number_@() {{ return N; }}
template <class T> __device__ T beyond_@(const T &first, int i) {{ return (&first)[i]; }}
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
    )


def parameter(random: Random) -> Case:
    head = random.choice(["", "template <int M> "])
    signature = "(Taps_@ f, const float *in, float *out, int n)"
    hazard = sometimes(
        random, "f.gain *= 2;", "{ float *p = f.taps; s += *p; }", "s += f.gain;"
    )
    declared = f"{head}__global__ void k_@{signature};\n"
    definitions = f"""struct Taps_@ {{ float taps[{random.choice([16, 24])}], gain; }};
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


def files(seed: int) -> dict[str, str]:
    """The unit a{seed}.cu, and at times b{seed}.cu with a header that both include."""
    random = Random(seed)
    case = random.choice([tile, tile, parameter, loop])(random)
    shared = random.random() < 0.3
    start = '#include "prelude.h"\n' + case.definitions
    texts = {f"h{seed}.cuh": start} if shared else {}
    for unit, (declarations, launch) in zip(
        "ab"[: 1 + shared], case.uses, strict=False
    ):
        texts[f"{unit}{seed}.cu"] = (
            (f'#include "h{seed}.cuh"\n' if shared else start)
            + f"{declarations}\n"
            + f"void run_@(const float *in, float *out, int n) {{ {launch} }}\n"
        )
    return {name: text.replace("@", str(seed)) for name, text in texts.items()}
