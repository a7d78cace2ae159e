"""Pairs whose mistake costs time inside a multiprocessor."""

from pairs import SLOW, Form, Pair, Pattern


def trips(pair: Pair) -> str:
    if pair.hidden:
        return pair.length(16, 32, 64, 128, 256, share=False)
    return pair.length(1, 2, 4, 8, 16, 32, 64, 128, 256, share=False)


def loop(n: str) -> str:
    return f"for (int i = 0; i < {n}; ++i) "


def bank_stride(pair: Pair) -> None:
    pair.check = "cuda-shared-bank-conflict"
    pair.block = min(pair.block, 256)
    n, work, block = trips(pair), pair.inner_work(), pair.block
    for name, stride in (SLOW, pair.choose(4, 8, 16, 32)), ("banks", 1):
        pair.forms[name] = Form(f"""__shared__ float tile[{block * stride}];
tile[threadIdx.x * {stride}] = x;
__syncthreads();
{loop(n)}{{ float v = tile[(threadIdx.x + i) % {block} * {stride}]; {work} sum += v; }}""")


def bank_rows(pair: Pair) -> None:
    pair.check = "cuda-shared-bank-conflict"
    pair.block = min(pair.block, 256)
    n, work, row = trips(pair), pair.inner_work(), pair.choose(8, 16, 32)
    for name, pad in (SLOW, 0), ("banks", 1):
        pair.forms[name] = Form(f"""__shared__ float tile[{pair.block}][{row + pad}];
for (int c = 0; c < {row}; ++c) tile[threadIdx.x][c] = x * c;
__syncthreads();
{loop(n)}{{ float v = tile[threadIdx.x ^ 1][i * 5 % {row}]; {work} sum = sum * 0.5f + v; }}""")


def histogram(pair: Pair) -> None:
    pair.check = "cuda-local-array"
    pair.block = min(pair.block, 128)
    n, work, bins = trips(pair), pair.inner_work("x"), pair.choose(4, 8, 16, 32, 64)
    each = f"for (int b = 0; b < {bins}; ++b)"
    column = "bins[{0}][threadIdx.x]"
    for name, declared, place in (
        (SLOW, f"float bins[{bins}];", "bins[{0}]"),
        ("selects", f"float bins[{bins}];", "bins[{0}]"),
        ("shared", f"__shared__ float bins[{bins}][{pair.block}];", column),
    ):
        add = (
            f"\n#pragma unroll\n{each} bins[b] += key == b ? x : 0.0f;"
            if name == "selects"
            else f"{place.format('key')} += x;"
        )
        pair.forms[name] = Form(f"""{declared}
{each} {place.format("b")} = 0;
{loop(n)}{{ const int key = keys[i * threads + t] % {bins}u; {work} {add} }}
{each} sum += {place.format("b")} * (b + 1);""")


def rolled_loop(pair: Pair) -> None:
    pair.check = "cuda-local-array"
    size, rounds = pair.choose(4, 8, 16, 32, 48), pair.choose(1, 2, 4, 16, 64)
    pair.threads = min(pair.threads, (1 << 28) // rounds // 16)
    pair.n = size - pair.choose(0, 0, 1, size // 2)
    work, bounded = pair.inner_work("x"), pair.chance(0.6)
    unrolled = f"\n#pragma unroll\nfor (int j = 0; j < {size}; ++j) "
    rolled = unrolled.replace("unroll", "unroll 1")
    for name, each in (
        (SLOW, "for (int j = 0; j < n; ++j) " if bounded else rolled),
        ("unroll", unrolled + "if (j < n) " * bounded),
    ):
        pair.forms[name] = Form(f"""float state[{size}];
{each}state[j] = x * j;
for (int r = 0; r < {rounds}; ++r) {{ {work} {each}state[j] = state[j] * 0.5f + x; }}
{each}sum = sum * 0.9f + state[j];""")


def table_on_the_stack(pair: Pair) -> None:
    pair.check = "cuda-local-array"
    n, work = trips(pair), pair.inner_work()
    size, kind = pair.choose(32, 64, 256), pair.random.choice(["char", "int", "float"])
    entries = ", ".join(str(pair.random.randrange(100)) for _ in range(size))
    for name, storage in (SLOW, ""), ("static", "static "):
        pair.forms[name] = Form(f"""{storage}const {kind} table[{size}] = {{{entries}}};
{loop(n)}{{ float v = table[keys[i * threads + t] % {size}u] * 0.01f; {work} sum += v; }}""")


def parameter_copy(pair: Pair) -> None:
    pair.check = "cuda-parameter-copy"
    taps, work = pair.choose(8, 16, 24, 32), pair.inner_work()
    pair.n = pair.choose(2, taps // 2, taps)
    for name, marks in (SLOW, ""), ("grid-constant", "__grid_constant__ const "):
        pair.forms[name] = Form(
            f"{loop('n')}{{ float v = x * filter.taps[i]; {work} sum = sum * 0.5f + v; }}",
            declarations=f"struct Filter {{ float taps[{taps}]; }};",
            extra_parameter=f", {marks}Filter filter",
            extra_argument=", Filter{{0.5f, 0.25f}}",
        )


def constant_table(pair: Pair) -> None:
    pair.check = "cuda-divergent-constant-load"
    n, work, size = trips(pair), pair.inner_work(), pair.choose(32, 64, 256)
    index = pair.random.choice(
        ["keys[i * threads + t]", "(t + i)", f"(t / {pair.choose(2, 4, 8)} + i)"]
    )
    body = f"{loop(n)}{{ float v = x * table[{index} % {size}u]; {work} sum += v; }}"
    for name, space in (SLOW, "__constant__"), ("global", "__device__"):
        pair.forms[name] = Form(
            body, declarations=f"{space} float table[{size}] = {{0.5f, 0.25f}};"
        )


def accumulator(pair: Pair) -> None:
    pair.check, pair.restrict = "cuda-global-accumulator", False
    n, work = trips(pair), pair.inner_work()
    source = pair.random.choice(["side[i * threads + t]", "side[i * 32 + t % 32]"])
    step = f"{loop(n)}{{ float v = {source}; {work} {{0}} += v; }}"
    pair.forms[SLOW] = Form(step.replace("{0}", "data[t]"))
    pair.forms["register"] = Form(
        f"float total = data[t];\n{step.replace('{0}', 'total')}\ndata[t] = total;"
    )


def table_sweep(pair: Pair) -> None:
    pair.check = "cuda-block-uniform-load"
    pair.block = min(pair.block, 256)
    n = pair.length(256, 512, 1024, 2048, share=False)
    step = f"{{ float v = x * {{0}}; {pair.inner_work()} sum += v; }}"
    pair.forms[SLOW] = Form(loop(n) + step.replace("{0}", "side[i]"))
    pair.forms["tile"] = Form(f"""__shared__ float tile[{pair.block}];
for (int base = 0; base < {n}; base += {pair.block}) {{
tile[threadIdx.x] = side[base + threadIdx.x];
__syncthreads();
{loop(str(pair.block))}{step.replace("{0}", "tile[i]")}
__syncthreads();
}}""")


def reload(pair: Pair) -> None:
    pair.check, pair.restrict = "cuda-block-uniform-load", False
    n, work = trips(pair), pair.inner_work()
    step = f"{loop(n)}{{ float v = data[t] * {{0}} + {{1}}; {work} data[t] = v; }}"
    for name, first, values in (
        (SLOW, "", ("side[0]", "side[1]")),
        ("hoist", "const float a = side[0], b = side[1];\n", ("a", "b")),
    ):
        pair.forms[name] = Form(
            first + step.replace("{0}", values[0]).replace("{1}", values[1])
        )


def promotion(pair: Pair) -> None:
    pair.check = "cuda-double-promotion"
    n, work = trips(pair), pair.inner_work()
    source = pair.random.choice(["side[i * threads + t]", "x", "x"])
    steps = pair.random.choices(
        [
            "v = v * 0.9{0} + 0.01{0};",
            "v = (v + 0.1{0}) / (v + 1.7{0});",
            "v = exp(-0.3{0} * v);",
            "v = pow(v + 0.1{0}, 1.3{0}) * 0.3{0};",
            "v = sqrt(v + 0.1{0}) * 0.7{0};",
            "sum += v < 0.3{0};",
        ],
        [4, 1, 1, 1, 1, 1],
        k=pair.choose(1, 1, 2, 4),
    )
    for name, suffix in (SLOW, ""), ("float", "f"):
        chain = "\n".join(steps).format(suffix)
        pair.forms[name] = Form(
            f"{loop(n)}{{ float v = {source}; {work}{chain}\nx = 0.5f * (x + v); }}"
        )


PATTERNS: list[Pattern] = [
    bank_stride,
    bank_rows,
    histogram,
    rolled_loop,
    table_on_the_stack,
    parameter_copy,
    constant_table,
    accumulator,
    table_sweep,
    reload,
    *[promotion] * 3,
]
