#!/usr/bin/env python3
"""Scores two checks against nvcc's own output, on generated kernels.

An array is in local memory if ptxas gives its kernel a stack frame. All generated
work starts from loads, and is dead if the machine code has as many without it. Whole
listings differ even then, as ptxas leaves the test in front of a loop that it deletes.
Exit status 1 means that a score is clearly below its target.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import sqrt
from pathlib import Path
from random import Random

from array_kernels import ArrayKernel, CrowdedKernel
from boundary_kernels import BoundaryKernel
from judges import compile_kernels, lint
from sink_kernels import sink_kernel
from spelling import Spelling, Writer

BATCH = 50
HEADERS = "#include <cassert>\n#include <cstdio>\n#include <warplint/keep.cuh>\n"
# The least precision and recall.
TARGETS = {"cuda-local-array": (0.98, 0.90), "cuda-unstored-result": (1.0, 0.90)}
ARRAYS = {"varied": ArrayKernel, "crowded": CrowdedKernel, "boundary": BoundaryKernel}


def kernel(
    check: str,
    seed: int,
    spelling: Spelling,
    with_work: bool = True,
    arrays: str = "varied",
) -> str:
    writer = Writer(f"{'k' if with_work else 'bare'}{seed}", spelling)
    if check == "cuda-local-array":
        return ARRAYS[arrays](Random(seed), writer).source()
    return sink_kernel(Random(seed), writer, with_work)


def source_of(check: str, seeds: range, arrays: str) -> str:
    kernels = (kernel(check, seed, Spelling(), arrays=arrays) for seed in seeds)
    return HEADERS + "".join(kernels)


def judge(
    check: str, seeds: range, folder: Path, options: argparse.Namespace
) -> dict[int, str]:
    """For each seed: true, false, missed or silent."""
    source = folder / f"{check}-{seeds.start}.cu"
    text = source_of(check, seeds, options.arrays)
    source.write_text(text)
    findings = lint(options.warplint, source, *["--compile"] * options.compile)
    warned = {f["kernel"] for f in findings if f["check"] == check}
    if check == "cuda-unstored-result":
        text += "".join(kernel(check, seed, Spelling(), False) for seed in seeds)
        source.write_text(text)
    compiled = compile_kernels(source)

    def outcome(seed: int) -> str:
        own, bare = compiled[f"k{seed}"], compiled.get(f"bare{seed}")
        real = own.loads == bare.loads if bare else own.frame_bytes > 0
        if f"k{seed}" in warned:
            return "true" if real else "false"
        return "missed" if real else "silent"

    return {seed: outcome(seed) for seed in seeds}


def reaches(right: int, wrong: int, target: float) -> bool:
    """Allows two standard errors, since a small batch is a noisy sample."""
    total = right + wrong
    return right >= max(total * target - 2 * sqrt(total * target * (1 - target)), 1)


def score(check: str, seeds: range, folder: Path, options: argparse.Namespace) -> bool:
    batches = [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]
    outcomes: dict[int, str] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for part in pool.map(lambda b: judge(check, b, folder, options), batches):
            outcomes |= part
    count = Counter(outcomes.values())
    precision = count["true"] / max(count["true"] + count["false"], 1)
    recall = count["true"] / max(count["true"] + count["missed"], 1)
    print(f"{check}: precision {precision:.1%}, recall {recall:.1%}, {dict(count)}")
    for wrong in ("false", "missed"):
        if count[wrong]:
            print(f"  {wrong}:", *(s for s in seeds if outcomes[s] == wrong))
    return reaches(count["true"], count["false"], TARGETS[check][0]) and reaches(
        count["true"], count["missed"], TARGETS[check][1]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=2000, help="for each check")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--check", choices=TARGETS, help="score only this one")
    parser.add_argument(
        "--arrays", choices=ARRAYS, default="varied", help="the family of array kernels"
    )
    parser.add_argument("--show", action="store_true", help="print the kernels")
    parser.add_argument("--warplint", default="warplint", help="the program to score")
    parser.add_argument("--compile", action="store_true", help="give that to warplint")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.kernels)
    checks = [options.check] if options.check else list(TARGETS)
    if options.show:
        print(*(source_of(c, seeds, options.arrays) for c in checks))
        return 0
    with tempfile.TemporaryDirectory() as folder:
        held = [score(c, seeds, Path(folder), options) for c in checks]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
