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


def batches(random: Random) -> Program:
    """One side of the grid strides over a batch, and another over its points."""
    parts = Parts(random, 3)
    a, b = random.sample("xyz", 2)
    by_thread = a == "x" and random.random() < 0.3
    first, step = f"blockIdx.{a}", f"gridDim.{a}"
    lane, lanes = (
        f"threadIdx.x + blockIdx.{b} * blockDim.x",
        f"blockDim.x * gridDim.{b}",
    )
    count, points = random.choice([(300, 5000), (1001, 2048)])
    if by_thread:
        first, step = random.choice(NUMBERS), "gridDim.x * blockDim.x"
        lane, lanes, count, points = f"blockIdx.{b}", f"gridDim.{b}", 300007, 8
    at = "j * count + i" if by_thread else "i * n + j"
    work, after = parts.draw(
        [
            f"out[{at}] += in[{at}] + threadIdx.x;|",
            f"atomicAdd(out + (i * 7919u + j) % 100000, in[{at}]);|",
            f"sum += in[{at}];|atomicAdd(out + threadIdx.x, sum);",
            f"sum += in[{at}];|if (threadIdx.x % 2) atomicAdd(out + blockIdx.{b}, sum);",
        ],
        [
            f"out[{lane}] += in[{at}];|",
            f"out[{at}] = in[{at}] + blockIdx.{a};|",
            f"out[{at}] = in[{at}] + gridDim.{a};|",
            f"{{ sum += in[{at}]; out[{at}] = sum; }}|",
            f"sum += in[{at}];|atomicAdd(out + blockIdx.{a}, sum);",
            f"sum += in[{at}];|out[{lane}] = sum;",
            f"out[{at}] = in[{at}];|atomicAdd(out + count * n, 1);",
        ],
    ).split("|")
    head = parts.draw(
        [
            f"for (int i = {first}; i < count; i += {step})",
            f"const int own = {first}, all = {step};\n"
            "  for (int i = own; i < count; i += all)",
        ],
        [
            f"for (int i = {first}; i < count; i += 2 * {step})",
            f"for (int i = 0; i < count; i += {step})",
            f"for (int i = {first}; i < count; i += gridDim.{b})",
            f"const int own = {first};\n  if (own == 1) return;\n"
            f"  for (int i = own; i < count; i += {step})",
        ],
    )
    other = parts.draw(["4", "3"], ['(int)strtol("4", 0, 10)'])
    sides = {a: random.choice("12"), b: other}
    grid = f"dim3({', '.join(sides.get(axis, '1') for axis in 'xyz')})"
    kernel = f"""__global__ void k_@(const float *in, float *out, int count, int n) {{
  float sum = 0;
  {head}
    for (int j = {lane}; j < n; j += {lanes})
      {work}
  {after}
}}
"""
    start = random.choice([f"k_@<<<{grid}", f"const dim3 grid = {grid}; k_@<<<grid"])
    host = f"{start}, 128>>>(in, out, {count}, {points});"
    return Program(kernel, host, "more blocks", parts.spoilt)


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
