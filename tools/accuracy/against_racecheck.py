#!/usr/bin/env python3
"""Compares cuda-shared-race with compute-sanitizer, on generated kernels.

The sanitizer's verdicts are kept in racecheck.txt, so only --sanitize needs a GPU.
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

RECORDED = Path(__file__).with_name("racecheck.txt")
CHECKS = "--checks=-*,cuda-shared-race,cuda-divergent-barrier,cuda-out-of-bounds"


def sanitize(source: Path, tool: str, *macros: str) -> list[int]:
    """The kernels that the tool flags. With -G, every access is made as written."""
    binary = source.with_suffix(".out")
    output_of("nvcc", *FLAGS, "-G", "-w", *macros, source, "-o", binary)
    command = ["compute-sanitizer", f"--tool={tool}", "--print-limit=0", str(binary)]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return sorted({int(seed) for seed in re.findall(r"\bk_(\d+)", said)})


def flagged(warplint: str, source: Path) -> set[int]:
    return {int(f["kernel"][2:]) for f in lint(warplint, source, CHECKS)}


def fix(warplint: str, folder: Path, seeds: range) -> tuple[set[int], set[int]]:
    """The kernels that have findings, before and after --unsafe-fixes."""
    source = folder / "fixed.cu"
    source.write_text(program(seeds))
    before = flagged(warplint, source)
    options = ["--exit-zero", "-j1", CHECKS, source, "--", *FLAGS]
    output_of(warplint, "--unsafe-fixes", *options)
    after = flagged(warplint, source)
    # A barrier must not come where other macros let threads skip it.
    others = output_of(warplint, *options, "-DOTHER").stdout
    if "cuda-divergent-barrier" in others or after - before:
        raise SystemExit(f"an edit has brought a bug into {source.name}")
    return before, after


def compare(options: argparse.Namespace, folder: Path) -> int:
    seeds = range(options.seed, options.seed + options.cases)
    source = folder / "racy.cu"
    source.write_text(program(seeds))
    racy = set(map(int, RECORDED.read_text().split())) & set(seeds)
    found = flagged(options.warplint, source)
    print(f"of {len(seeds)} kernels, {len(racy)} race; {len(found & racy)} are found")
    print("missed:", *sorted(racy - found))
    print("false:", *sorted(found - racy))

    before, after = fix(options.warplint, folder, seeds[: options.fixed])
    print(f"--unsafe-fixes leaves {len(after)} of {len(before)}:", *sorted(after))
    return int(bool(found - racy) or len(found) < 0.9 * len(racy) or after == before)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--fixed", type=int, default=100, help="how many to fix")
    parser.add_argument("--keep", type=Path, help="a folder for racy.cu and fixed.cu")
    parser.add_argument(
        "--sanitize", type=Path, help="only print the kernels of this file that race"
    )
    options = parser.parse_args()
    if options.sanitize:
        print(*sanitize(options.sanitize, "racecheck"))
        return int(bool(sanitize(options.sanitize, "synccheck", "-DOTHER")))
    with tempfile.TemporaryDirectory() as name:
        return compare(options, options.keep or Path(name))


if __name__ == "__main__":
    sys.exit(main())
