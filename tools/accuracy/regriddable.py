"""Generates kernels whose threads take one item each, or stride over them, and look-alikes."""

from random import Random

from rewritable import NUMBERS, Parts, Program

ITEMS = 3000001


def over_items(parts: Parts, work: str, number: str) -> str:
    """A kernel's body, which does `work` for each `i` below `n`."""
    stride = f"for (int i = {number}; i < n; i += gridDim.x * blockDim.x)"
    first = f"const {parts.random.choice(['int', 'unsigned', 'size_t'])} i = {number};"
    return parts.draw(
        [
            f"{first}\n  if (i < n) {{\n    {work}\n  }}",
            f"{first} // The item.\n  if (i >= n) return;\n  // The work.\n  {work}",
            f"{first}\n  if (i >= n) {{\n    return;\n  }}\n  {work} // Done.",
            f"{stride} {{\n    {work}\n  }}",
        ],
        [
            f"{first}\n  if (i >= n) return;\n  if (in[i] > 2) return;\n  {work}",
            f"{first}\n  if (i < n) {{ in += 1; {work} }}",
            f"int seen = 0;\n  {first}\n  if (i < n) {{ out[900 + i] = ++seen; {work} }}",
            f"{first}\n  if (i < n) {{ {work} out[900 + i] = threadIdx.x; }}",
            f"{first}\n  if (i < n) {{ {work} }} else atomicAdd(out + 899, 1);",
            f"float own = 0;\n  {stride} {{ own += in[i]; {work} }}\n"
            f"  out[900 + {number}] = own;",
            f"int seen = 0;\n  {stride} {{ out[900 + i] = ++seen; {work} }}",
        ],
    )


def histogram(random: Random) -> Program:
    parts = Parts(random, 2)
    key = "const unsigned key = (unsigned)in[i] * 7 + i * 2654435761u / 5;"
    add = parts.draw(
        [
            "atomicAdd(&bins[key % 64], 1);",
            "atomicAdd(bins + (key & 255), in[i]);",
            "const unsigned char byte = key; atomicAdd(&bins[byte], 1);",
            "const int bin = key % 100; atomicAdd(&bins[bin], 2); "
            "atomicAdd(&bins[key >> 9 & 127], 1);",
        ],
        [
            "atomicAdd(&bins[key % size], 1);",
            "atomicAdd(&bins[key % 64], 1); if (i == 5) bins[300] = 1;",
            "if (atomicAdd(&bins[key % 64], 1) == -0.5f) out[899] = 1;",
            "int bin = key % 64; bin += in[i] > 2; atomicAdd(&bins[bin], 1);",
        ],
    )
    body = over_items(parts, f"{key} {add}", random.choice(NUMBERS))
    kernel = f"""__global__ void k_@(const float *in, float *bins, float *out, int n, int size) {{
  {body}
}}
"""
    block = random.choice([256, 128, 100])
    host = f"""const int n = {ITEMS};
  k_@<<<(n + {block} - 1) / {block}, {block}>>>(in, out, out + 1000, n, 50);"""
    return Program(kernel, host, "count in shared", parts.spoilt)


def thin(random: Random) -> Program:
    parts = Parts(random, 1)
    body = over_items(parts, "out[i] += in[i] * 2;", NUMBERS[0])
    block = random.choice([1, 4, 8])
    if block == 1 and "gridDim" not in body:
        body = body.replace(NUMBERS[0], "blockIdx.x")
    kernel = (
        f"__global__ void k_@(const float *in, float *out, int n) {{\n  {body}\n}}\n"
    )
    host = f"k_@<<<({ITEMS} + {block - 1}) / {block}, {block}>>>(in, out, {ITEMS});"
    return Program(kernel, host, "fuller blocks", parts.spoilt)
