"""Pairs whose lanes lie apart in global memory."""

from pairs import FLAT_INDEX, SLOW, Form, Pair, Pattern

TILE_COLUMNS = 16
X = "(blockIdx.x * blockDim.x + threadIdx.x)"
Y = "(blockIdx.y * blockDim.y + threadIdx.y)"


def row_length(pair: Pair) -> str:
    pair.check = "cuda-non-interleaved-buffer"
    if pair.hidden:
        return pair.length(8, 16, 32, 64, 100, 128, 256, 512, 1024)
    return pair.length(3, 4, 6, 8, 12, 16, 24, 32, 49, 64, 100, 128, 256, 512, 1024)


def by_warp(pair: Pair, body: str) -> Form:
    return Form(
        body,
        index=f"({FLAT_INDEX}) / 32",
        launch=f"{{0}} / {pair.block // 32}, {pair.block}",
        stores="if (threadIdx.x % 32 == 0) out[t] = sum + x;",
    )


def through_tile(pair: Pair, n: str, step: str, writes: bool) -> Form:
    """`step` works on element `i`, which is at `{0}`."""
    block, wide = pair.block, min(pair.n, TILE_COLUMNS)
    ends = [
        f"tile[j / {wide}][j % {wide}]",
        f"data[(blockIdx.x * {block} + j / {wide}) * {n} + base + j % {wide}]",
    ]
    copy = f"""for (int s = 0; s < {wide}; ++s) {{
const int j = s * {block} + threadIdx.x;
if (base + j % {wide} < {n}) {ends[writes]} = {ends[not writes]};
}}"""
    work = f"""for (int c = 0; c < {wide}; ++c) {{
const int i = base + c;
if (i < {n}) {step.replace("{0}", "tile[threadIdx.x][c]")}
}}"""
    first, second = (work, copy) if writes else (copy, work)
    return Form(f"""__shared__ float tile[{block}][{wide | 1}];
for (int base = 0; base < {n}; base += {wide}) {{
{first}
__syncthreads();
{second}
__syncthreads();
}}""")


def slice_forms(pair: Pair, n: str, step: str, writes: bool, apart: bool) -> None:
    """`apart` says that the iterations do not depend on each other."""

    def at(place: str) -> str:
        return step.replace("{0}", place)

    loop, own = f"for (int i = 0; i < {n}; ++i) ", f"data[t * {n} + i]"
    pair.forms[SLOW] = Form(loop + at(own))
    pair.forms["interleave"] = Form(loop + at("data[i * threads + t]"))
    pair.forms["tile"] = through_tile(pair, n, step, writes)
    if apart:
        pair.forms["warp-per-row"] = by_warp(
            pair,
            f"for (int i = threadIdx.x % 32; i < {n}; i += 32) {at(own)}\n"
            + "for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);"
            * (not writes),
        )
    if pair.n % 4 == 0:
        vector = f"reinterpret_cast<float4 *>(data + t * {n})[j]"
        parts = "".join(
            f"{{ const int i = 4 * j + {k}; {at('q.' + part)} }}\n"
            for k, part in enumerate("xyzw")
        )
        body = (
            f"float4 q;\n{parts}{vector} = q;"
            if writes
            else f"const float4 q = {vector};\n{parts}"
        )
        pair.forms["vector"] = Form(f"for (int j = 0; j < {n} / 4; ++j) {{ {body} }}")


def side_stream(pair: Pair) -> str:
    return "v += side[i * threads + t];" * pair.chance(0.25)


def slice_read(pair: Pair) -> None:
    n, apart = row_length(pair), pair.chance(0.6)
    total = "sum += v;" if apart else "sum = sum * 0.5f + v;"
    step = f"{{ float v = {{0}}; {pair.inner_work()}{side_stream(pair)} {total} }}"
    slice_forms(pair, n, step, False, apart)


def slice_write(pair: Pair) -> None:
    n, apart = row_length(pair), pair.chance(0.5)
    start = "float v = x + i * 0.001f;" if apart else "float v = x = x * 0.9f + 0.05f;"
    step = f"{{ {start} {pair.inner_work()}{side_stream(pair)} {{0}} = v; }}"
    slice_forms(pair, n, step, True, apart)


def scratch(pair: Pair) -> None:
    n, passes, work = row_length(pair), pair.choose(1, 2, 4), pair.inner_work()
    for name, place in (
        (SLOW, f"data[t * {n} + ({{0}})]"),
        ("interleave", "data[({0}) * threads + t]"),
    ):
        here, beside = place.format("i"), place.format("i + 1")
        pair.forms[name] = (
            Form(f"""for (int i = 0; i < {n}; ++i) {here} = x + i * 0.001f;
for (int pass = 0; pass < {passes}; ++pass)
for (int i = 0; i + 1 < {n}; ++i) {{ float v = 0.5f * ({here} + {beside}); {work} {here} = v; }}
sum = {place.format("0")};""")
        )


def record_field(pair: Pair) -> None:
    pair.check = "cuda-strided-access"
    pair.length(2, 3, 4, 6, 8, 16, 32, 64)
    used, writes = pair.choose(1, 1, 2) if pair.n > 4 else 1, pair.chance(0.4)
    step = "{0} = x;" if writes else "sum += {0};"
    for name, place in (
        (SLOW, f"data[t * {pair.n} + {{0}}]"),
        ("pack", "data[{0} * threads + t]"),
    ):
        pair.forms[name] = Form(
            "".join(step.format(place.format(k)) for k in range(used))
        )


def square(pair: Pair) -> None:
    pair.check = "cuda-strided-access"
    pair.n = 1 << max((pair.threads.bit_length() - 1) // 2, 8)
    pair.threads = pair.n * pair.n


def plane(wide: int, high: int) -> str:
    return f"dim3({{1}} / {wide}, {{1}} / {high}), dim3({wide}, {high})"


def swapped_axes(pair: Pair) -> None:
    square(pair)
    launch = plane(
        *pair.random.choice([(32, 8), (32, 4), (32, 32), (16, 16), (8, 8), (64, 4)])
    )
    body = "sum = data[t];" * pair.chance(0.5)
    pair.forms[SLOW] = Form(body, f"{X} * n + {Y}", launch)
    pair.forms["exchange"] = Form(body, f"{Y} * n + {X}", launch)


def exchanged_mapping(pair: Pair) -> None:
    square(pair)
    pair.forms[SLOW] = Form("", f"{X} % n * n + {X} / n")
    pair.forms["exchange"] = Form("", f"{X} / n * n + {X} % n")


def thin_block(pair: Pair) -> None:
    square(pair)
    wide = pair.choose(1, 2, 4)
    pair.forms[SLOW] = Form("", f"{Y} * n + {X}", plane(wide, 256 // wide))
    pair.forms["wide-block"] = Form("", f"{Y} * n + {X}", plane(32, 8))


def transposition(pair: Pair) -> None:
    square(pair)
    side, writes = pair.choose(16, 32), pair.chance(0.5)
    index, launch = f"{Y} * n + {X}", plane(side, side)
    step = "{0} = x;" if writes else "sum = {0};"
    pair.forms[SLOW] = Form(step.format(f"data[{X} * n + {Y}]"), index, launch)
    pair.forms["exchange"] = Form(
        step.format(f"data[{Y} * n + {X}]"), f"{X} * n + {Y}", launch
    )
    own, other = "tile[threadIdx.y][threadIdx.x]", "tile[threadIdx.x][threadIdx.y]"
    far = f"data[(blockIdx.x * {side} + threadIdx.y) * n + blockIdx.y * {side} + threadIdx.x]"
    steps = [step.format(own), f"{far} = {other};" if writes else f"{other} = {far};"]
    pair.forms["tile"] = Form(
        f"__shared__ float tile[{side}][{side + 1}];\n"
        + " __syncthreads(); ".join(steps if writes else steps[::-1]),
        index,
        launch,
    )


PATTERNS: list[Pattern] = [
    *[slice_read] * 3,
    *[slice_write] * 2,
    scratch,
    *[record_field] * 2,
    swapped_axes,
    exchanged_mapping,
    thin_block,
    transposition,
]
