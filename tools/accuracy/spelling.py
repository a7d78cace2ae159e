"""Ways to write one kernel that keep its meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    renamed: bool = False
    index_helpers: bool = False
    while_loops: bool = False
    pointer_arithmetic: bool = False


class Writer:
    """Writes one kernel's text. It takes no random choice of its own."""

    def __init__(self, kernel: str, spelling: Spelling) -> None:
        self.kernel = kernel
        self.spelling = spelling
        self.helpers: list[str] = []

    def name(self, plain: str) -> str:
        return f"my_{plain[::-1]}_" if self.spelling.renamed else plain

    def helper(self, definition: str) -> str:
        """Adds a definition in which @ stands for the name that is returned."""
        name = f"{self.kernel}_{len(self.helpers)}"
        self.helpers.append(definition.replace("@", name))
        return name

    def index(self, form: str, *values: str) -> str:
        """`form` is an expression with {0}, {1}... for `values`."""
        if not self.spelling.index_helpers:
            return form.format(*(f"({value})" for value in values))
        names = [f"p{i}" for i in range(len(values))]
        parameters = ", ".join(f"T{name} {name}" for name in names)
        types = ", ".join(f"class T{name}" for name in names)
        body = form.format(*names)
        helper = self.helper(
            f"template <{types}> __device__ auto @({parameters}) {{ return {body}; }}"
        )
        return f"{helper}({', '.join(values)})"

    def at(self, base: str, index: str) -> str:
        if self.spelling.pointer_arithmetic:
            return f"(*({base} + ({index})))"
        return f"{base}[{index}]"

    def loop(
        self, counter: str, test: str, body: str, pragma: str = "", start: str = "0"
    ) -> str:
        hint = f"\n#pragma {pragma}\n" if pragma else " "
        if self.spelling.while_loops:
            rest = f"while ({test}) {{ {body} ++{counter}; }}"
            return f"{{ int {counter} = {start};{hint}{rest} }}\n"
        return (
            f"{hint}for (int {counter} = {start}; {test}; ++{counter}) {{ {body} }}\n"
        )

    def source(self, parameters: str, body: str) -> str:
        thread = "const int t = blockIdx.x * blockDim.x + threadIdx.x;"
        head = f'extern "C" __global__ void {self.kernel}({parameters})'
        return "\n".join([*self.helpers, f"{head} {{\n{thread}\n{body}\n}}\n"])
