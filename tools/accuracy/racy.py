"""Generates kernels that share memory, about three in four of them with a race."""

from random import Random

WORDS = 256
SHAPES = [(64, 1), (96, 1), (128, 1), (16, 8), (32, 4), (256, 1)]


def own_word(random: Random, threads: int, trip: str) -> str:
    """An index that no two threads have."""
    return random.choice(
        [
            "t",
            "t",
            "t",
            f"{threads - 1} - t",
            f"t ^ {random.choice([1, 16, 31])}",
            f"(t + {random.choice([1, 32, 33])}) % {threads}",
            f"(t - 1u) % {WORDS}u",
            f"(unsigned char)(t + {random.choice([200, 256])})",
            f"t % 32 * {threads // 32} + t / 32",
            f"(t + {trip} * {threads}) % {WORDS}",
            "threadIdx.x * blockDim.y + threadIdx.y",
        ]
    )


def any_word(random: Random, threads: int, trip: str) -> str:
    common = ["0", "t / 32 * 32", "t % 8", "t >> 1", trip, "t & ~31 | 5", "min(t, 3)"]
    return random.choice([own_word(random, threads, trip), random.choice(common)])


def condition(random: Random, trip: str) -> str:
    return random.choice(
        [
            f"t < {random.choice([1, 16, 32, 48])}",
            "t >= 32",
            "t % 2",
            "t - 8u < 16u",
            "t - 8 < 16",
            f"t / 32 == {trip}",
            "n > 1",
            "t < total",
            "(size_t)t - 1 < 40",
            "t < 32 ? t & 1 : t > 60",
        ]
    )


def statement(random: Random, threads: int, trip: str) -> list[str]:
    array = random.choice(["a", "a", "b", f"({trip} & 1 ? a : b)"])
    word = own_word(random, threads, trip)
    other = any_word(random, threads, trip)
    text = random.choice(
        [
            f"sum += {array}[{other}];",
            f"sum += {array}[{other}];",
            f"{array}[{word}] = sum += t * 7 + 1;",
            f"{array}[{word}] += t + 1;",
            f"atomicAdd(&{array}[{other}], 1);",
            f"HALVES({array})[{word}] = sum += t * 5 + 1;",
        ]
    )
    if random.random() < 0.35:
        text = f"if ({condition(random, trip)}) {text}"
    waits = ["__syncthreads();"] * 5 + ["__syncwarp();", "sum += __syncthreads_or(t);"]
    return [text, *random.choice([[random.choice(waits)]] * 2 + [[]])]


def statements(random: Random, threads: int) -> list[str]:
    lines = []
    for _ in range(random.randint(2, 4)):
        if random.random() < 0.3:
            lines.append(
                f"for (int i = 0; i < {random.choice(['2', '4', 'n'])}; ++i) {{"
            )
            for _ in range(random.randint(1, 2)):
                lines += statement(random, threads, "i")
            lines.append("}")
        else:
            lines += statement(random, threads, "1")
    return lines


def kernel(seed: int) -> tuple[str, str]:
    """Its definition and its launch. With OTHER, some threads skip the rest of it."""
    random = Random(seed)
    x, y = random.choice(SHAPES)
    before = statements(random, x * y)
    after = statement(random, x * y, "1")[:1] + statement(random, x * y, "1")[:1]
    if random.random() < 0.3:
        after = ["if (SOME) {", *after, "}", "__syncthreads();"]
    body = "\n  ".join(before + after)
    definition = f"""__global__ void k_{seed}(int *out, int n, int total) {{
  SHARED(a, {WORDS}); SHARED(b, {WORDS});
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  int sum = out[t];
  for (int i = t; i < {WORDS}; i += {x * y}) {{ a[i] = -i; b[i] = i; }}
  __syncthreads();
  {body}
  __syncthreads();
  out[t] = sum + a[t] + b[t];
}}
"""
    return definition, f"LAUNCH({seed}, {x}, {y}, out, 1 + argc, 999 + argc);"


def program(seeds: range) -> str:
    definitions, launches = zip(*map(kernel, seeds), strict=True)
    calls = "\n  ".join(launches)
    return f"""#include "racy.h"
#ifdef OTHER
#define SOME t < 32
#else
#define SOME true
#endif
{"".join(definitions)}int main(int argc, char **) {{
  int *out = allocate({WORDS});
  {calls}
  return finish();
}}
"""
