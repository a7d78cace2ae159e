#!/usr/bin/env python3
"""Checks that what --fix edits still compiles with nvcc, and computes the same.

Results are compared on the CPU, for each architecture's and each macro's branches.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fixable import PRELUDE, files
from judges import output_of

BATCH = 100
TARGETS = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 90)]
STRICT = ["-Xcompiler=-Werror=unknown-pragmas"]
MAIN = """#include <cstdio>
static float in[8192], out[1024];
static void show(int seed, void (*run)(const float *, float *, int)) {
  for (int i = 0; i < 8192; ++i) in[i] = i * 7 % 61;
  run(in, out, 3);
  double sum = 0;
  for (int i = 0; i < 1024; ++i) sum += (i + 1.0) * out[i];
  printf("%d %a\\n", seed, sum);
}
int main() {
"""


def results(folder: Path, unit: str, seeds: list[int]) -> list[str]:
    """Builds the units together, since nvcc takes long to start."""
    whole = "".join(f'#include "{unit}{seed}.cu"\n' for seed in seeds)
    calls = "".join(f"show({seed}, run_{seed});\n" for seed in seeds)
    (folder / "main.cpp").write_text(f"{whole}{MAIN}{calls}}}\n")
    lines = []
    for macros in (["-D__CUDA_ARCH__=900"], ["-D__CUDA_ARCH__=750", "-DOTHER"]):
        output_of("g++", "-w", "-std=c++17", *macros, "main.cpp", cwd=folder)
        lines += output_of(folder / "a.out").stdout.splitlines()
    return lines


def check(seeds: range, warplint: str) -> int:
    """Returns how many cases were edited."""
    with tempfile.TemporaryDirectory() as name:
        before, after = Path(name, "before"), Path(name, "after")
        cases = {seed: files(seed) for seed in seeds}
        for folder in (before, after):
            folder.mkdir()
            (folder / "prelude.h").write_text(PRELUDE)
            for texts in cases.values():
                for file, text in texts.items():
                    (folder / file).write_text(text)
        output_of(
            warplint,
            "--fix",
            "--pedantic",
            "--exit-zero",
            "-j1",
            ".",
            "--",
            *TARGETS,
            cwd=after,
        )
        edited = [
            seed
            for seed, texts in cases.items()
            if any((after / file).read_text() != text for file, text in texts.items())
        ]
        for unit in "ab":
            own = [seed for seed in edited if f"{unit}{seed}.cu" in cases[seed]]
            if not own:
                continue
            old, new = results(before, unit, own), results(after, unit, own)
            if changed := {line.split()[0] for line in set(old) ^ set(new)}:
                raise SystemExit(f"other results for seeds {' '.join(sorted(changed))}")
            for macros in ([], ["-DOTHER"]):
                flags = [*TARGETS, *STRICT, *macros]
                output_of("nvcc", *flags, "-x=cu", "-c", "main.cpp", cwd=after)
        return len(edited)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.cases)
    batches = [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        edited = sum(pool.map(lambda batch: check(batch, options.warplint), batches))
    print(f"{edited} of {len(seeds)} were edited; all compile and compute the same")
    return int(edited * 3 < len(seeds))


if __name__ == "__main__":
    sys.exit(main())
