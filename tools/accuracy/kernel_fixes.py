#!/usr/bin/env python3
"""Checks the edits of whole kernels: look-alikes are refused, and the rest compile.

With --gpu, each program must also give the same results after its edit, and nothing
under compute-sanitizer.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from atomic_updates import helper, repeated
from judges import output_of
from nested_rows import nested_rows
from regriddable import batches, histogram, thin
from rewritable import (
    Program,
    atomic,
    column,
    computed,
    exchange,
    restrict,
    rows,
    scratch,
    spread,
    table,
)
from vectorizable import records, walks

BATCH = 40
KINDS = [rows, spread, exchange, scratch, atomic, column, table, records, walks]
KINDS += [histogram, thin, restrict, computed, nested_rows, repeated, helper, batches]
# The first ones have the most ways to go wrong.
DRAWN = [rows, nested_rows, spread, atomic, *KINDS]
FLAGS = ["-std=c++17", "-arch=sm_80"]


def text_of(seed: int, program: Program) -> str:
    host = f"void run_@(const float *in, float *out) {{\n  {program.host}\n}}\n"
    return (program.definitions + host).replace("@", str(seed))


def gains_on_gpu(folder: Path, seeds: list[int]) -> dict[int, float]:
    # The edits' headers must not first be read in a namespace.
    headers = ['"on_gpu.h"', "<algorithm>", "<cooperative_groups/reduce.h>"]
    text = "".join(f"#include {header}\n" for header in headers)
    for side in ("before", "after"):
        own = "".join(f'#include "{side}/{seed}.cu"\n' for seed in seeds)
        text += f"namespace {side} {{\n{own}}}\n"
    calls = "".join(f"compare({n}, before::run_{n}, after::run_{n});\n" for n in seeds)
    (folder / "both.cu").write_text(f"{text}int main() {{\n{calls}}}\n")
    here = f"-I{Path(__file__).resolve().parent}"
    output_of("nvcc", "-w", "-arch=native", here, "both.cu", cwd=folder)
    lines = [line.split() for line in output_of(folder / "a.out").stdout.splitlines()]
    if changed := [seed for seed, others, _ in lines if int(others)]:
        raise SystemExit(f"other results for seeds {' '.join(changed)}")
    for tool in ("memcheck", "synccheck"):
        options = [f"--tool={tool}", "--error-exitcode=1", "--kernel-name=kns=5after"]
        output_of("compute-sanitizer", *options, folder / "a.out")
    return {int(seed): float(gain) for seed, _, gain in lines}


def check(seeds: range, warplint: str, gpu: bool) -> dict[int, float]:
    """Returns the cases that were edited, with their gains if they were run."""
    programs = {seed: DRAWN[seed % len(DRAWN)](Random(seed)) for seed in seeds}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side in ("before", "after"):
            (folder / side).mkdir()
            for seed, program in programs.items():
                (folder / side / f"{seed}.cu").write_text(text_of(seed, program))
        options = ["--unsafe-fixes", "--exit-zero", "-j1", "after"]
        said = output_of(warplint, *options, "--", *FLAGS, cwd=folder).stderr
        fixes = re.findall(r": fixed after/(\d+)\.cu:(.*)", said)
        for seed, summary in fixes:
            program = programs[int(seed)]
            if program.must_refuse and program.edit in summary:
                raise SystemExit(f"seed {seed} was not refused:{summary}")
        edited = sorted({int(seed) for seed, _ in fixes})
        whole = "".join(f'#include "after/{seed}.cu"\n' for seed in edited)
        (folder / "edited.cu").write_text(whole)
        output_of("nvcc", "-w", *FLAGS, "-c", "edited.cu", cwd=folder)
        return gains_on_gpu(folder, edited) if gpu else dict.fromkeys(edited, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count(), help="only 1 prints gains"
    )
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.cases)
    groups = [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]
    gains: dict[int, float] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for done in pool.map(lambda b: check(b, options.warplint, options.gpu), groups):
            gains.update(done)
    edited = Counter(DRAWN[seed % len(DRAWN)] for seed in gains)
    for kind in KINDS:
        own = [gain for seed, gain in gains.items() if DRAWN[seed % len(DRAWN)] is kind]
        line = f"{kind.__name__} {len(own)}"
        if own and options.gpu and options.jobs == 1:
            line += (
                f": {min(own)}x to {max(own)}x, median {statistics.median(own):.1f}x"
            )
        print(line)
    print(f"{len(gains)} of {len(seeds)} were edited, and pass")
    # Refusing every edit would pass the rest.
    return int(len(edited) < len(KINDS))


if __name__ == "__main__":
    sys.exit(main())
