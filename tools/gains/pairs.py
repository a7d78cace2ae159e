"""A kernel with one mistake amid other work, and its forms after each remedy."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

PARAMETERS = (
    "const float *{0}in, float *{0}data, const int *{0}keys, const float *{0}side, "
    "float *{0}sink, float *{0}out, int threads, int n"
)
ARGUMENTS = "m.in, m.data, m.keys, m.side, m.sink, m.out"
FLAT_INDEX = "blockIdx.x * blockDim.x + threadIdx.x"
# No buffer of time_pairs.cuh holds more.
MAX_ELEMENTS = 1 << 27
SLOW = "slow"


@dataclass
class Form:
    """Thread `t` has its input in `x`, and adds to `sum`."""

    body: str
    index: str = FLAT_INDEX
    # `{0}` is the number of threads, and `{1}` is `n`.
    launch: str = ""
    declarations: str = ""
    extra_parameter: str = ""
    extra_argument: str = ""
    stores: str = "out[t] = sum + x;"


@dataclass
class Pair:
    seed: int
    pattern: str = ""
    check: str = ""
    forms: dict[str, Form] = field(default_factory=dict)
    n: int = 1
    # The elements of `data` that belong to one thread.
    share: int = 1

    def __post_init__(self) -> None:
        self.random = rng = random.Random(self.seed)
        # Sizes that come from the program's input, which the linter cannot see.
        self.hidden = rng.random() < 0.25
        self.threads = 1 << rng.randint(16 if self.hidden else 12, 24)
        self.block = rng.choice([64, 128, 128, 256, 256, 256, 512])
        self.restrict = rng.random() < 0.3
        self.other_work = "".join(
            self.outer_work() for _ in range(rng.choice([0, 0, 1, 1, 1, 2]))
        )

    def choose(self, *choices: int) -> int:
        return self.random.choice(choices)

    def length(self, *choices: int, share: bool = True) -> str:
        """Sets `n`, and returns it as a literal or as the kernel's argument."""
        self.n = self.choose(*choices)
        self.share = self.n if share else 1
        self.threads = min(self.threads, 1 << (MAX_ELEMENTS // self.n).bit_length() - 1)
        return "n" if self.hidden or self.random.random() < 0.5 else str(self.n)

    def arithmetic(self, name: str, count: int) -> str:
        step = self.random.choice(
            [
                "{0} = {0} * 0.75f + 0.125f;",
                "{0} = {0} * 0.75f + 0.125f;",
                "{0} = {0} * (1.0f - {0}) + 0.25f;",
                "{0} = expf(-{0});",
                "{0} = sqrtf({0} + 0.25f) * 0.5f;",
                "{0} = 1.0f / (1.5f + {0});",
                "{0} = sinf({0} + 0.5f);",
                "{0} = logf({0} + 1.5f);",
                "{{ const double d = {0}; {0} = float(sqrt(d + 0.25) / (d + 2.0)); }}",
            ]
        ).format(name)
        return f"for (int w = 0; w < {count}; ++w) {step}\n"

    def inner_work(self, name: str = "v") -> str:
        count = self.choose(0, 0, 0, 0, 1, 1, 2, 4, 8, 24)
        return self.arithmetic(name, count) if count else ""

    def outer_work(self) -> str:
        kind, rows = self.random.random(), self.choose(2, 4, 8)
        if kind < 0.55:
            return self.arithmetic("x", self.choose(2, 8, 32, 128, 512))
        loop = f"for (int r = 0; r < {rows}; ++r) "
        if kind < 0.8:
            return loop + "x = 0.5f * (x + side[r * threads + t]);\n"
        return loop + "sink[r * threads + t] = x + r;\n"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def scope(self, name: str) -> str:
        return f"pair{self.seed}_{name.replace('-', '_')}"

    def source(self, name: str) -> str:
        """One form's kernel, and the function that launches it."""
        form = self.forms[name]
        sizes = ("threads", "n") if self.hidden else (self.threads, self.n)
        launch = (form.launch or f"{{0}} / {self.block}, {self.block}").format(*sizes)
        parameters = PARAMETERS.format("__restrict__ " * self.restrict)
        return f"""namespace {self.scope(name)} {{
{form.declarations}
__global__ void k{self.seed}({parameters}{form.extra_parameter}) {{
const int t = {form.index};
float x = in[t], sum = 0;
{self.other_work}{form.body}
{form.stores}
}}
void launch(const Buffers &m, int threads, int n) {{
k{self.seed}<<<{launch}>>>({ARGUMENTS}, {sizes[0]}, {sizes[1]}{form.extra_argument});
}}
}}
"""


Pattern = Callable[[Pair], None]
