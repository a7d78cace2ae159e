"""Random kernels that compute a value, and then may or may not keep it."""

from random import Random

from spelling import Writer

# What becomes of `$`. Only the machine code says which of these keep the work.
SINKS = [
    "",
    "(void)$;",
    "// out[t] = $;\n",
    'asm volatile("");',
    'asm volatile("" : : "r"(int($)));',
    "volatile auto sink = $;",
    "auto copy = $; copy += copy;",
    "__shared__ decltype($) tile[256]; tile[threadIdx.x] = $; __syncthreads();",
    "if (false) out[t] = $;",
    "out[t] = $;",
    "if (m == 12345) out[t] = $;",
    "if ($ == 77) out[0] = 1;",
    "out[t] = 1; if ($ > s) return; out[t + n] = 2;",
    "atomicAdd(flags, int($));",
    "flags[int($) & 7] = 1;",
    "out[t] = __shfl_xor_sync(~0u, $, 1);",
    "flags[t] = __ballot_sync(~0u, $ > s);",
    "flags[t] = __syncthreads_count($ > s);",
    'printf("%d", int($));',
    "assert($ != s);",
    'asm volatile("st.global.u32 [%0], %1;" : : "l"(flags), "r"(int($)));',
    "warplint::keep($);",
    "for (int k = 0; k < int($); ++k) atomicAdd(flags, k);",
    "__shared__ decltype($) tile[256]; tile[threadIdx.x] = $; __syncthreads();"
    "out[t] = tile[255 - threadIdx.x];",
    "__shared__ volatile int tile[256]; tile[threadIdx.x] = $;",
    "auto *p = &$; out[t] = *p;",
    "[&] { out[t] = $; }();",
]


def computation(dice: Random, w: Writer, element: str, result: str) -> str:
    i = w.name("item")
    load = w.at("in", w.index("{0} * {1} + {2}", i, "n", "t"))
    step = dice.choice(["$ += #;", "$ = $ * $ + #;", "$ = max($, #);", "$ += # * s;"])
    test = dice.choice([f"{i} < m", f"{i} < 8", f"{i} < 100"])
    shape = dice.choice(
        [
            "loop",
            "loop",
            "load",
            "chain",
            "reference",
            "value",
            "struct",
            "lambda",
            "array",
        ]
    )
    if shape == "load":
        return f"{result} = {w.at('in', 't')};"
    if shape == "chain":
        return f"{result} = in[t];" + f"{result} = {result} * {result} + s;" * 6
    if shape == "loop":
        return w.loop(i, test, step.replace("$", result).replace("#", load))
    inner = step.replace("$", "sum").replace("#", "x")
    scalars = f"{element} x, {element} s"
    if shape == "reference":
        add = w.helper(f"__device__ void @({element} &sum, {scalars}) {{ {inner} }}")
        return w.loop(i, test, f"{add}({result}, {load}, s);")
    if shape == "value":
        head = f"__device__ {element} @({element} sum, {scalars})"
        add = w.helper(f"{head} {{ {inner} return sum; }}")
        return w.loop(i, test, f"{result} = {add}({result}, {load}, s);")
    if shape == "struct":
        method = f"__device__ void add({scalars}) {{ {inner} }}"
        record = w.helper(f"struct @ {{ {element} sum = 0; {method} }};")
        loop = w.loop(i, test, f"total.add({load}, s);")
        return f"{record} total; {loop} {result} = total.sum;"
    if shape == "lambda":
        add = f"auto add = [&]({element} x) {{ {inner.replace('sum', result)} }};"
        return add + w.loop(i, test, f"add({load});")
    fill = w.loop(i, f"{i} < 4", f"{w.at('parts', i)} = {load};")
    return f"{element} parts[4]; {fill} {result} = parts[0] * parts[1] + parts[2] * parts[3];"


def sink_kernel(dice: Random, w: Writer, with_work: bool) -> str:
    """Without its work, the value stays at what it starts as."""
    element = dice.choice(["float", "float", "double", "int", "unsigned"])
    result = w.name("result")
    work = computation(dice, w, element, result)
    sink = dice.choice(SINKS).replace("$", result)
    other = dice.choice(["", "", "other[t] = 2 * other[t] + s;"])
    guard = dice.choice(["", "if (t >= n) return;"])
    body = (
        f"{guard} {element} {result} = s;\n{work if with_work else ''}\n{sink}\n{other}"
    )
    buffers = f"const {element} *in, {element} *out, {element} *other, int *flags"
    return w.source(f"{buffers}, int n, int m, {element} s", body)
