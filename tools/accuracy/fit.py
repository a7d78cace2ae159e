#!/usr/bin/env python3
"""Fits the constants of lib/target/Fitted.def to the nvcc on PATH.

ptxas says which generated kernels have a stack frame. Each constant in turn is made
larger and smaller, and a change stays if cuda-local-array then errs less. The result
is scored on other kernels, and --write stores it only if it is better there too.
"""

import argparse
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from against_nvcc import ARRAYS, BATCH, source_of
from judges import ROOT, compile_kernels, lint

CHECK = "cuda-local-array"
CONSTANT = re.compile(r"^FITTED\((\w+), ([\d.]+)\)", re.M)
OTHERS = "// The constants of the model of a kernel's time"
# docs/accuracy.md scores on the seeds from here on, so nothing is fitted to them.
SCORED_SEEDS = 1_000_000
# A false warning is as bad as this many missed ones.
FALSE_WEIGHT = 3
STEPS = (1.25, 1.08)

Constants = dict[str, float]


@dataclass(frozen=True)
class Score:
    true: int
    false: int
    missed: int

    @property
    def loss(self) -> int:
        return FALSE_WEIGHT * self.false + self.missed

    def __str__(self) -> str:
        return f"{self.true} true, {self.false} false, {self.missed} missed"


class KernelSet:
    """Kernels of every family, compiled once."""

    def __init__(self, seeds: range, folder: Path, warplint: str) -> None:
        self.folder, self.warplint = folder, warplint
        folder.mkdir()
        for family in ARRAYS:
            for start in range(0, len(seeds), BATCH):
                text = source_of(CHECK, seeds[start : start + BATCH], family)
                (folder / f"{family}-{start}.cu").write_text(text)
        files = list(folder.iterdir())
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.framed = {
                (file.name, name)
                for file, kernels in zip(
                    files, pool.map(compile_kernels, files), strict=True
                )
                for name, compiled in kernels.items()
                if compiled.frame_bytes and re.fullmatch(r"k\d+", name)
            }

    def score(self, constants: Constants) -> Score:
        os.environ["WARPLINT_FITTED"] = ",".join(
            f"{name}={value}" for name, value in constants.items()
        )
        findings = lint(self.warplint, self.folder, f"--checks=-*,{CHECK}")
        warned = {(Path(f["file"]).name, f["kernel"]) for f in findings}
        true = len(warned & self.framed)
        return Score(true, len(warned) - true, len(self.framed) - true)


def fit(constants: Constants, names: list[str], kernels: KernelSet) -> Constants:
    best = kernels.score(constants)
    for step in STEPS:
        for name in names:
            for factor in (step, 1 / step):
                while True:
                    value = float(f"{constants[name] * factor:.3g}")
                    score = kernels.score({**constants, name: value})
                    if score.loss >= best.loss:
                        break
                    constants, best = {**constants, name: value}, score
                    print(f"{name} = {value:g}: {score}", flush=True)
    return constants


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=2000, help="of each family")
    parser.add_argument("--only", action="append", help="fit only this constant")
    parser.add_argument("--table", type=Path, default=ROOT / "lib/target/Fitted.def")
    parser.add_argument("--write", action="store_true", help="rewrite the table")
    parser.add_argument("--warplint", default="warplint", help="the program to run")
    options = parser.parse_args()
    text = options.table.read_text()
    old = {
        name: float(value)
        for name, value in CONSTANT.findall(text.partition(OTHERS)[0])
    }
    if unknown := set(options.only or []) - set(old):
        parser.error(f"{options.table} has no constant {', '.join(sorted(unknown))}")
    count = options.kernels
    if not 0 < count <= SCORED_SEEDS // 2:
        parser.error(f"--kernels must be from 1 to {SCORED_SEEDS // 2}")

    with tempfile.TemporaryDirectory() as folder:
        # Every trial would leave entries in the user's own cache.
        os.environ["XDG_CACHE_HOME"] = folder
        training = KernelSet(range(count), Path(folder, "fit"), options.warplint)
        new = fit(old, options.only or list(old), training)
        held_out = KernelSet(
            range(count, 2 * count), Path(folder, "judge"), options.warplint
        )
        before, after = held_out.score(old), held_out.score(new)
    print(f"On other kernels: {before} before; {after} after")
    if options.write and after.loss < before.loss:
        options.table.write_text(
            CONSTANT.sub(
                lambda m: f"FITTED({m[1]}, {new.get(m[1], float(m[2])):g})", text
            )
        )
        print(f"Wrote {options.table}; build warplint again")
    return 0


if __name__ == "__main__":
    sys.exit(main())
