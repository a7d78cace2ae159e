"""Generates small projects whose macros depend on the order of their includes.

Each kernel has a local array, whose size is a sum of macros. So a finding says which
values warplint saw, and nvcc's PTX says which it should have.
"""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

MACROS = ["ALPHA", "BETA", "GAMMA"]
HEADERS = ["inc/base.h", "inc/util.h", "src/own.cuh", "src/wrap.cuh"]
LIBRARIES = ["third_party/big/big.h", "third_party/big/more.h", "system/sys.h"]
FOLDERS = ["-Iinc", "-Ithird_party/big", "-isystem", "system"]


@dataclass
class Project:
    files: dict[str, str] = field(default_factory=dict)
    # By a link's path, its target.
    links: dict[str, str] = field(default_factory=dict)
    # By a unit's path, its flags.
    units: dict[str, list[str]] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        for name in (*self.files, *self.links):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_text(text)
        for name, target in self.links.items():
            (folder / name).symlink_to(target)


def stem(path: str) -> str:
    return Path(path).name.split(".")[0]


def kernel(name: str) -> str:
    sizes = "".join(
        f"#ifdef {macro}\n    + {macro}\n#endif\n" for macro in (*MACROS, "LOCAL")
    )
    return f"""extern "C" __global__ void {name}(const int *keys, int *out, int n) {{
  constexpr int size = 32
{sizes}    ;
  int bins[size] = {{}};
  for (int i = 0; i < n; ++i) ++bins[keys[i * 256 + threadIdx.x] % size];
  out[threadIdx.x] = bins[n % size];
}}
"""


def bulk(name: str) -> str:
    """Enough tokens to be worth precompiling, which cost the compilers little."""
    return (
        f"#define {name}_1 {'1, ' * 40}\n#define {name}_2 {f'{name}_1 ' * 25}\n"
        f"struct {name}_bulk {{ char items[25000] = {{{f'{name}_2 ' * 25}}}; }};\n"
    )


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.project = Project()

    def setting(self) -> str:
        random = self.random
        macro, other = random.sample(MACROS, 2)
        value = random.randrange(1, 60)
        change = f"#undef {macro}\n#define {macro} {value}\n"
        guard = f"{stem(random.choice(HEADERS + LIBRARIES)).upper()}_H"
        return random.choice(
            [
                f"#ifndef {macro}\n#define {macro} {value}\n#endif\n",
                f"#ifndef {macro}\n#define {macro} {value}\n#endif\n",
                change,
                f"#undef {macro}\n",
                f"#ifdef {other}\n{change}#endif\n",
                f"#if {other} > 30\n{change}#endif\n",
                f"#if !defined({guard})\n{change}#endif\n",
                f'#pragma push_macro("{macro}")\n{change}',
                f'#pragma pop_macro("{macro}")\n',
                f"#if __has_include(<extra.h>)\n{change}#endif\n",
                '#include "../inc/again.h"\n',
                "#include <assert.h>\n",
            ]
        )

    def include(self, path: str) -> str:
        random = self.random
        name = Path(path).name
        spelled = f'"../{path}"' if path.startswith("src") else f"<{name}>"
        if path.startswith("inc") and random.random() < 0.3:
            spelled = random.choice([f'"{name}"', f'"../linked/{name}"'])
        line = f"#include {spelled}\n"
        test = random.choice(["#ifdef", "#ifndef", "#if 20 <"])
        if random.random() < 0.2:
            return f"{test} {random.choice(MACROS)}\n{line}#endif\n"
        return line

    def lines(self, includes: list[str], chance: float) -> str:
        """The includes, with a setting before some."""
        return "".join(
            (self.setting() if self.random.random() < chance else "") + line
            for line in [*includes, ""]
        )

    def guarded(self, path: str, text: str) -> str:
        name = stem(path).upper()
        if self.random.random() < 0.5:
            return f"#pragma once\n{text}#define {name}_H\n"
        return f"#ifndef {name}_H\n#define {name}_H\n{text}#endif\n"

    def add_headers(self) -> None:
        random, files = self.random, self.project.files
        files["inc/again.h"] = self.setting().replace("../inc/again.h", "stddef.h")
        files["optional/extra.h"] = ""
        for number, path in enumerate(LIBRARIES):
            inner = [f"#include <{Path(p).name}>\n" for p in LIBRARIES[:number]]
            text = self.lines(inner[: random.randrange(2)], 0.6)
            text = text.replace('"../inc/again.h"', "<again.h>") + bulk(stem(path))
            files[path] = self.guarded(path, text)
        for path in HEADERS:
            # Some make a cycle.
            wanted = random.sample(LIBRARIES, 1) + random.sample(HEADERS, 1)
            text = self.lines([self.include(p) for p in wanted], 0.25)
            if random.random() < 0.5:
                text += kernel(f"in_{stem(path)}")
            files[path] = self.guarded(path, text)
        self.project.links["linked"] = "inc"
        for folder in ("src", "app"):
            files[f"{folder}/config.h"] = f"#define LOCAL {random.randrange(1, 40)}\n"

    def add_units(self) -> None:
        random, project = self.random, self.project
        flags = [*FOLDERS, *random.choice([[], ["-DALPHA=7"], ["-DBETA=40"]])]
        order = random.sample(LIBRARIES + HEADERS, 3)
        start = self.lines([self.include(path) for path in order], 0.2)
        for name in "abc":
            path = f"src/{name}{random.choice(['.cu'] * 5 + ['.cu.cc'])}"
            text = start
            if random.random() < 0.25:
                text = self.lines([self.include(path) for path in order], 0.3)
            text += self.lines(['#include "config.h"\n'], 0.3)
            if random.random() < 0.3:
                text += f'#ifdef {random.choice(MACROS)}\n#include "../src/part.cu"\n#endif\n'
            project.files[path] = text + kernel(f"in_{name}")
            if random.random() < 0.2:
                project.links[f"app/{Path(path).name}"] = f"../{path}"
                path = f"app/{Path(path).name}"
            project.units[path] = flags + ["-Ioptional"] * (random.random() < 0.2)
        project.files["src/part.cu"] = kernel("in_part")


def generate(seed: int) -> Project:
    generator = Generator(seed)
    generator.add_headers()
    generator.add_units()
    return generator.project
