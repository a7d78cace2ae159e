#!/usr/bin/env python3
"""Checks that what --unsafe-fixes edits still compiles with nvcc, and computes the same.

Results are compared on the CPU, for each architecture's and each macro's branches.
"""

import argparse
import math
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from fix_cases import Case
from fixable import loop, parameter, table, tile
from fixable_unsafely import accumulator, promotion, reload, timing, unstored
from judges import ROOT, output_of

BATCH = 100
KINDS = [tile, parameter, loop, table, promotion, accumulator, reload, unstored, timing]
# The first ones have the most ways to go wrong.
DRAWN = [tile, promotion, promotion, *KINDS]
TARGETS = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 90)]
COMMON = ["-std=c++17", f"-I{ROOT / 'include'}"]
STRICT = ["-Xcompiler=-Werror=unknown-pragmas"]
OTHER_MACROS = ["-DOTHER", "-DOPEN_ROOM=11250", "-DOPEN_STEP=3"]


def files(seed: int) -> tuple[Case, dict[str, str]]:
    """The unit a{seed}.cu, and at times b{seed}.cu with a header that both include."""
    random = Random(seed)
    case = DRAWN[seed % len(DRAWN)](random)
    shared = random.random() < 0.3
    start = '#include "on_cpu.h"\n' + case.definitions
    texts = {f"h{seed}.cuh": start} if shared else {}
    for unit, (declarations, launch) in zip(
        "ab"[: 1 + shared], case.uses, strict=False
    ):
        texts[f"{unit}{seed}.cu"] = (
            (f'#include "h{seed}.cuh"\n' if shared else start)
            + f"{declarations}\n"
            + f"void run_@(float *in, float *out, int n) {{ {launch} }}\n"
        )
    return case, {name: text.replace("@", str(seed)) for name, text in texts.items()}


def results(folder: Path, unit: str, seeds: list[int]) -> list[list[str]]:
    """Builds the units together, since nvcc takes long to start."""
    whole = "".join(f'#include "{unit}{seed}.cu"\n' for seed in seeds)
    calls = "".join(f"show({seed}, run_{seed});\n" for seed in seeds)
    main = f'#include "on_cpu.h"\n{whole}int main() {{\n{calls}}}\n'
    (folder / "main.cpp").write_text(main)
    lines = []
    for macros in (["-D__CUDA_ARCH__=900"], ["-D__CUDA_ARCH__=750", *OTHER_MACROS]):
        output_of("g++", "-w", *COMMON, *macros, "main.cpp", cwd=folder)
        lines += output_of(folder / "a.out").stdout.splitlines()
    return [line.split() for line in lines]


def differ(old: list[str], new: list[str]) -> bool:
    before, after, tolerance = map(float.fromhex, (old[1], new[1], old[2]))
    return not math.isclose(before, after, rel_tol=tolerance)


def check(seeds: range, warplint: str) -> list[int]:
    """Returns the cases that were edited."""
    with tempfile.TemporaryDirectory() as name:
        before, after = Path(name, "before"), Path(name, "after")
        cases = {seed: files(seed) for seed in seeds}
        for folder in (before, after):
            folder.mkdir()
            shutil.copy(Path(__file__).with_name("on_cpu.h"), folder)
            for _, texts in cases.values():
                for file, text in texts.items():
                    (folder / file).write_text(text)
        options = ["--unsafe-fixes", "--pedantic", "--exit-zero", "-j1", "."]
        said = output_of(warplint, *options, "--", *TARGETS, *COMMON, cwd=after).stderr
        edited = [
            seed
            for seed, (_, texts) in cases.items()
            if any((after / file).read_text() != text for file, text in texts.items())
        ]
        excused = {
            seed
            for seed, summary in re.findall(r": fixed \w(\d+)\.\w+:(.*)", said)
            if (words := cases[int(seed)][0].breaks) and words in summary
        }
        for unit in "ab":
            own = [seed for seed in edited if f"{unit}{seed}.cu" in cases[seed][1]]
            if not own:
                continue
            pairs = zip(
                results(before, unit, own), results(after, unit, own), strict=True
            )
            if changed := {old[0] for old, new in pairs if differ(old, new)} - excused:
                raise SystemExit(f"other results for seeds {' '.join(sorted(changed))}")
            for macros in ([], OTHER_MACROS):
                flags = [*TARGETS, *COMMON, *STRICT, *macros]
                output_of("nvcc", *flags, "-x=cu", "-c", "main.cpp", cwd=after)
        return edited


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.cases)
    batches = [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        done = pool.map(lambda batch: check(batch, options.warplint), batches)
        edited = Counter(DRAWN[seed % len(DRAWN)] for batch in done for seed in batch)
    print(", ".join(f"{kind.__name__} {edited[kind]}" for kind in KINDS))
    print(
        f"{edited.total()} of {len(seeds)} were edited; all compile and compute the same"
    )
    # Refusing every edit would pass the rest.
    return int(edited.total() * 3 < len(seeds) or len(edited) < len(KINDS))


if __name__ == "__main__":
    sys.exit(main())
