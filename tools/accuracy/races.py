#!/usr/bin/env python3
"""Compares cuda-shared-race with a log of every access, on generated kernels.

With --gpu it needs no warplint, and compares that log with compute-sanitizer.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from judges import FLAGS, lint, output_of
from racy import program

CHECKS = "--checks=-*,cuda-shared-race,cuda-divergent-barrier,cuda-out-of-bounds"


def logged(source: Path) -> set[int]:
    binary = source.with_suffix(".out")
    output_of("g++", "-std=c++17", "-w", "-xc++", source, "-o", binary)
    # A loop with a run-time bound makes two trips, and then three.
    return set(
        map(int, (output_of(binary).stdout + output_of(binary, "3").stdout).split())
    )


def sanitized(source: Path) -> set[int]:
    """With -G, every access is made as it is written."""
    binary = source.with_suffix(".out")
    output_of("nvcc", *FLAGS, "-G", "-w", source, "-o", binary)
    command = ["compute-sanitizer", "--tool=racecheck", "--print-limit=0", str(binary)]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return {int(seed) for seed in re.findall(r"\bk_(\d+)", said)}


def flagged(warplint: str, source: Path) -> set[int]:
    return {int(f["kernel"][2:]) for f in lint(warplint, source, CHECKS)}


def check_fixes(warplint: str, source: Path) -> None:
    before = logged(source)
    options: list[str | Path] = ["--exit-zero", CHECKS, source, "--", *FLAGS]
    output_of(warplint, "--unsafe-fixes", *options)
    after = logged(source)
    print(f"--unsafe-fixes ends the races of {len(before - after)} of {len(before)}")
    # A barrier must not come where other macros let threads skip it.
    others = output_of(warplint, *options, "-DOTHER").stdout
    if "cuda-divergent-barrier" in others or not after < before:
        raise SystemExit("the edits bring in a bug, or end none")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--fixed", type=int, default=100, help="how many to fix")
    parser.add_argument("--gpu", action="store_true")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.cases)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("racy.h"), folder)
        source = Path(folder, "racy.cu")
        source.write_text(program(seeds))
        racy = logged(source)
        found = sanitized(source) if options.gpu else flagged(options.warplint, source)
        print(
            f"of {len(seeds)} kernels, {len(racy)} race; {len(found & racy)} are found"
        )
        print("missed:", *sorted(racy - found))
        print("false:", *sorted(found - racy))
        if options.gpu:
            return int(bool(found - racy))
        source.write_text(program(seeds[: options.fixed]))
        check_fixes(options.warplint, source)
    return int(bool(found - racy) or len(found) < 0.95 * len(racy))


if __name__ == "__main__":
    sys.exit(main())
