"""Generates kernels that invite an edit of the whole kernel, and their look-alikes.

The input holds small whole numbers, so a sum is the same in any order.
"""

from dataclasses import dataclass
from random import Random

NUMBERS = [
    "blockIdx.x * blockDim.x + threadIdx.x",
    "threadIdx.x + blockDim.x * blockIdx.x",
    "(blockIdx.x * blockDim.x) + threadIdx.x",
]
SEED = "seed = seed * 1664525u + 1;"


@dataclass(frozen=True)
class Program:
    """In each text, @ stands for the seed."""

    definitions: str
    # The body of `run_@(const float *in, float *out)`.
    host: str
    # Words of the edit's description.
    edit: str
    must_refuse: bool


class Parts:
    """Draws the parts of a program. In half of them, one part forbids the edit."""

    def __init__(self, random: Random, count: int) -> None:
        self.random = random
        self.spoilt = random.random() < 0.5
        self.left = random.randrange(count) if self.spoilt else -1

    def draw(self, good: list[str], bad: list[str]) -> str:
        self.left -= 1
        return self.random.choice(bad if self.left == -1 else good)


def row_length(random: Random) -> str:
    """Half are hidden from the linter, and those may be short."""
    hidden = f'(int)strtol("{random.choice([5, 19, 999])}", 0, 10)'
    return random.choice([str(random.choice([1000, 1024, 999])), hidden])


def rows(random: Random) -> Program:
    parts = Parts(random, 4)
    step = parts.draw(
        [
            "sum += X;",
            "sum -= X * X;",
            "sum = sum + X;",
            "{ pair.x += X; pair.y = fmaxf(pair.y, X); }",
            "top = fmaxf(top, X);",
            "{ sum += X; top = fmaxf(X, top); }",
            "{ const float x = X; if (x < 1) continue; sum += x; }",
            "if (j % 3) sum += X;",
            "if (X > top) top = X;",
            "{ const float x = X + (j > 500); if (top < x) { top = x; best = j; } }",
            "{ const float x = -2 - X; if (x < top) { best = j; top = x; } }",
        ],
        [
            "sum = sum * 0.5f + X;",
            "sum = X - sum;",
            "top = X + j;",
            "{ sum += X; top = fmaxf(top, sum); }",
            "{ sum += X; if (sum > 900) break; }",
            f"{{ {SEED} sum += X * (seed >> 30); }}",
            "part[j % 2] += X;",
            "if (X > 0) out[row] += X;",
            "{ pair.x += X; pair.y = pair.x; }",
            "{ sum += X; *same += X; }",
            "{ float &same = sum; same = same * 0.5f + X; }",
            "{ sum += X; j += j % 5; }",
            "sum += in[at++];",
            "if (X >= top) { top = X; best = j; }",
            "if (X > top) { top = X; best = -j; }",
            "if (X > top) { top = X; sum += 1; }",
        ],
    ).replace("X", "in[row * cols + j]")
    before = parts.draw(
        [
            "",
            "",
            "top = in[row];",
            "const int lane = 2, offset = 1; top = lane + offset;",
            "sum = 1; out[row] += 1;",
        ],
        ["out[row] = sum++;", "atomicAdd(&out[2 * rows + blockIdx.x], 1);"],
    )
    after = parts.draw(
        ["", "", "out[rows + row] = row;"],
        ["out[rows + row] = __shfl_xor_sync(~0u, row, 1);", "out[row] += threadIdx.x;"],
    )
    launch = "k_@<<<(4096 + {0} - 1) / {0}, {0}>>>(in, out, 4093, {1});".format
    cols = row_length(random)
    host = parts.draw(
        [launch(256, cols), launch(48, cols), launch(128, cols) + launch(100, 700)],
        [f"k_@<<<86, dim3(48, 2)>>>(in, out, 4096, {cols});", launch(16, cols)],
    )
    guard = random.choice(["if (row >= rows) return;\n  {", "if (row < rows) {"])
    bounds = "__launch_bounds__(16) " if ", 16>>>" in host else ""
    kernel = f"""__global__ void {bounds}k_@(const float *in, float *out, int rows, int cols) {{
  {"if (threadIdx.y) return;" if "dim3" in host else ""}
  const {random.choice(["int", "unsigned", "size_t"])} row = {random.choice(NUMBERS)};
  {guard}
    {random.choice(["float", "double"])} sum = 0;
    float top = -1, part[2] = {{}};
    float2 pair = {{}};
    int best = -1;
    {"auto *same = &sum;" if "*same" in step else ""}
    unsigned seed = row, at = row * cols;
    {before}
    for (int j = {random.choice([0, 0, 3])}; j < cols; {random.choice(["++j", "j += 1"])})
      {step}
    out[row] += sum + top + part[1] + pair.x + pair.y + best;
    {after}
  }}
}}
"""
    return Program(kernel, host, "a warp", parts.spoilt)


def spread(random: Random) -> Program:
    parts = Parts(random, 2)
    first, stride, shape = random.choice(
        [
            ("0", "1", "1, 1"),
            ("threadIdx.x", "blockDim.x", "1, 256"),
            ("threadIdx.x", "96", "1, 96"),
            (random.choice(NUMBERS), "blockDim.x * gridDim.x", "4, 128"),
        ]
    )
    step = parts.draw(
        ["out[i] = in[i] * 2;", "out[i] += in[i];", "if (in[i] > 1) out[i] = i;"],
        [
            f"out[i + {stride}] = out[i] + in[i];",
            f"{{ {SEED} out[i] = in[i] + (seed >> 28); }}",
            "{ sum += in[i]; out[i] = sum; }",
            "{ if (in[i] > 2 && i > 9000) break; out[i] = 1; }",
            "out[i] = in[i] + count++;",
            f"if (in[i] > 0) out[{first}] += in[i];",
        ],
    )
    # A step that forbids the edit must stay.
    sums = [] if parts.spoilt else ["0|sum += in[i];|atomicAdd(out, sum);"]
    start, step, after = parts.draw(
        [f"0|{step}|", *sums],
        [
            f"0|sum += in[i];|out[{first}] = sum;",
            "0|sum += in[i];|atomicAdd(out, sum + 1);",
            "1|sum += in[i];|atomicAdd(out, sum);",
            "0|sum = fmaxf(sum, in[i]);|atomicAdd(out, sum);",
            f"0|{step}|atomicAdd(out + 2 * n, 1);",
        ],
    ).split("|")
    kernel = f"""__global__ void k_@(const float *in, float *out, int n) {{
  float sum = {start};
  unsigned seed = 7, count = 0;
  for (int i = {first}; i < n; i += {stride})
    {step}
  {after}
}}
"""
    size = random.choice([100003, 1 << 17] if first == "0" else [2000003, 1 << 20])
    host = f"k_@<<<{shape}>>>(in, out, {size});"
    return Program(kernel, host, "more blocks", parts.spoilt)


def exchange(random: Random) -> Program:
    parts = Parts(random, 2)
    term = parts.draw(
        ["1", "threadIdx.y * blockDim.x + threadIdx.x", "blockDim.y + gridDim.x"],
        ["__shfl_xor_sync(~0u, r, 1)", "column_@()", "ROW_@", "index_@(threadIdx)"],
    )
    x, y = random.choice([(32, 8), (16, 16), (32, 4), (64, 2)])
    grid, rest = f"dim3(2048 / {x}, 2048 / {y})", ">>>(in, out, 2048);"
    host = parts.draw(
        [
            f"k_@<<<{grid}, dim3({x}, {y}){rest}",
            f"dim3 block({x}, {y}); k_@<<<{grid}, block{rest}",
            f"k_@<<<{grid}, dim3({x}, {y}){rest} k_@<<<dim3(2, 3), 96{rest}",
        ],
        [
            f"k_@<<<{grid}, dim3({x}, {y}){rest} auto *k = k_@; k<<<2, 96{rest}",
            f"k_@<<<{grid}, dim3({x}, {y}){rest}\n#if OTHER\nk_@<<<2, 96{rest}\n#endif",
        ],
    )
    kernel = f"""#define ROW_@ threadIdx.y
__device__ inline int column_@() {{ return threadIdx.x; }}
__device__ inline int index_@(uint3 of) {{ return of.x; }}
__global__ void k_@(const float *in, float *out, int n) {{
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  const int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < n && c < n)
    out[r * n + c] += in[r * n + c] + ({term});
}}
"""
    return Program(kernel, host, "exchange", parts.spoilt)


def scratch(random: Random) -> Program:
    parts = Parts(random, 2)
    alias, at = random.choice(
        [
            ("float *own = work + t * len;", "own[{}]".format),
            ("float *own = &work[len * t];", "own[{}]".format),
            ("", "work[t * len + {}]".format),
        ]
    )
    result = parts.draw(
        [at(0), f"{at('len - 1')} + {at(1)}"],
        ["second_@(work + t * len)", f"(&{at(0)})[1]", "*(work + t * len + 1)"],
    )
    reader = parts.draw(
        [""],
        [
            "cudaMemcpy(out, work, 400, cudaMemcpyDeviceToDevice);",
            "read_@<<<1, 64>>>(work, out);",
            "float *same = work; read_@<<<1, 64>>>(same, out);",
            "\n#if OTHER\nread_@<<<1, 64>>>(work, out);\n#endif\n",
        ],
    )
    guard, count = random.choice([("", 32768), ("if (t >= n) return;", 32700)])
    kernel = f"""__device__ inline float second_@(const float *of) {{ return of[1]; }}
__global__ void read_@(const float *in, float *out) {{ out[threadIdx.x] = in[threadIdx.x]; }}
__global__ void k_@(const float *in, float *work, float *out, int n, int len) {{
  const int t = {random.choice(NUMBERS)};
  {guard}
  {alias}
  for (int i = 0; i < len; ++i)
    {at("i")} = in[t] + i;
  for (int left = len - 1; left > 0; --left)
    for (int i = 0; i < left; ++i)
      {at("i")} = 0.5f * ({at("i")} + {at("i + 1")});
  out[t] = {result};
}}
"""
    host = f"""float *work;
  cudaMalloc(&work, sizeof(float) * {count} * 50);
  k_@<<<128, 256>>>(in, work, out, {count}, 50);
  {reader}
  cudaFree(work);"""
    return Program(kernel, host, "interleave", parts.spoilt)


def atomic(random: Random) -> Program:
    parts = Parts(random, 1)
    place = random.choice(
        ["out", "&out[blockIdx.x % 4]", "out + t / 64", "&out[t / 16]"]
    )
    add = f"atomicAdd({place}, {random.choice(['in[t]', 'in[t] > 1 ? 2 : -1'])})"
    line = parts.draw(
        [
            f"{add};",
            f"if (t < n) {add};",
            f"if (t < n)\n    {add};\n  else\n    out[t] = 5;",
            f"if (in[t + 1] > 0) {{ {add}; }}",
            f"for (int i = 0; i < n % 7; ++i) {add};",
            f"for (int i = 0; i < n % 7; ++i) {{ if (in[t + i] > 2) return; {add}; }}",
            f"for (int i = 0; i < in[t + 9]; ++i) {{ {add}; }}",
        ],
        [f"if ({add} == -0.5f) out[n] = 1;", f"ADD_@({place}, in[t]);"],
    )
    head = random.choice(["template <class T>", "using T = float;"]).replace("T", "T_@")
    kernel = f"""#define ADD_@(to, term) atomicAdd(to, term)
{head}
__global__ void k_@(const T_@ *in, T_@ *out, int n) {{
  const int t = {random.choice(NUMBERS)};
  {line}
}}
"""
    block = random.choice([256, 256, 96, 100])
    host = f"k_@<<<2048, {block}>>>(in, out, {2048 * block - 45});"
    return Program(kernel, host, "add up", parts.spoilt)


def column(random: Random) -> Program:
    parts = Parts(random, 3)
    start = parts.draw([" = {}", " = {0}"], [" = {1, 2}"])
    last = parts.draw(
        ["bins[key & 31]", "bins[0] + bins[key % 32]"],
        [
            "*(bins + (key & 31))",
            "sizeof bins + bins[key & 31]",
            "(&bins[0])[key & 31]",
        ],
    )
    declared = random.choice(["{}", "one = 1, {}", "{}, one = 1"]).format(
        "bins[32]" + start
    )
    launch = "k_@<<<2048, {}>>>(in, out);".format
    host = parts.draw(
        [launch(128), launch(100), launch(64) + launch(256)],
        [launch("dim3(32, 4)"), launch(128) + launch(1024)],
    )
    kernel = f"""__global__ void k_@(const float *in, float *out) {{
  const int t = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned key = in[t] + t;
  {random.choice(["int", "float"])} {declared};
  for (int i = 0; i < 1000; ++i)
    {random.choice(["bins[key * i >> 3 & 31]++;", "bins[key * i % 32] += i & 1;"])}
  out[t] = {last};
}}
"""
    return Program(kernel, host, "in shared memory", parts.spoilt)


def computed(random: Random) -> Program:
    """A table that every thread fills."""
    parts = Parts(random, 2)
    entry = parts.draw(
        ["k * k / 7", "k % 3 ? k << 2 : -k", "(k ^ SALT_@) & 255"],
        ["k + t", "k * (int)in[0]", "k * 0.1f", "k * 2000000000"],
    )
    change = parts.draw(
        [""], ["steps[key % 96] += 1;", "int *first = steps; *first = t;"]
    )
    fill = random.choice([" {{ steps[k] = {}; }}", "\n    steps[k] = {};"]).format(
        entry
    )
    kernel = f"""constexpr int SALT_@ = 41;
__global__ void k_@(const float *in, float *out) {{
  const int t = {random.choice(NUMBERS)};
  int steps[96];
  for (int k = 0; k < 96; ++k){fill}
  const unsigned key = in[t] * 31 + t % 2;
  {change}
  out[t] = steps[key] + steps[key + 1];
}}
"""
    return Program(kernel, "k_@<<<8192, 256>>>(in, out);", "constexpr", parts.spoilt)


def restrict(random: Random) -> Program:
    parts = Parts(random, 2)
    after = parts.draw([""], ["__syncthreads();", "sums = (float *)terms;"])
    launch = "k_@<<<512, 256>>>({}, out, 100);".format
    host = parts.draw(
        [launch("in"), launch("in + 3")],
        [launch("out + 200000"), "const float *same = out; " + launch("same + 200000")],
    )
    kernel = f"""__global__ void k_@(const float *terms, float *sums, int n) {{
  const int t = {random.choice(NUMBERS)};
  for (int i = 0; i < n + t % {random.choice([2, 5])}; ++i)
    sums[t] += terms[i * 1024 + t];
  {after}
}}
"""
    return Program(kernel, host, "__restrict__", parts.spoilt)


def table(random: Random) -> Program:
    parts = Parts(random, 1)
    declaration = parts.draw(
        ["__constant__ float table_@[256];", "static __constant__ float table_@[256];"],
        [
            "__constant__ float table_@[256], other_@;",
            "#define KEPT_@ __constant__\nKEPT_@ float table_@[256];",
        ],
    )
    kernel = f"""{declaration}
__global__ void k_@(const float *in, float *out) {{
  const int t = {random.choice(NUMBERS)};
  float sum = 0;
  for (int i = 0; i < {random.choice([16, 64])}; ++i)
    sum += table_@[(t * 5 + i * 7) & 255];
  out[t] = sum;
}}
"""
    host = """cudaMemcpyToSymbol(table_@, in, 1024, 0, cudaMemcpyDeviceToDevice);
  k_@<<<4096, 256>>>(in, out);"""
    return Program(kernel, host, "__device__", parts.spoilt)
