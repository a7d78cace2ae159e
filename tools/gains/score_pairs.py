#!/usr/bin/env python3
"""Compares warplint's predicted gains with a table from time_pairs.py. It needs no GPU.

A pair is judged by the form that warplint advises. Where it reports nothing, the
prediction is 1, and is judged by the fastest form. Exit status: 1 if a bar is missed.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generator import BUFFERS, digest, generate
from pairs import SLOW

BATCH = 150
WORTHWHILE = 1.1
BARS = {"within 2x": 0.93, "rank correlation": 0.88, "warnings that pay": 0.96}


@dataclass
class Outcome:
    seed: int
    pattern: str
    remedy: str
    warned: bool
    predicted: float
    measured: float

    @property
    def error(self) -> float:
        """In doublings."""
        return abs(math.log2(self.predicted / self.measured))


class Table:
    """Timed pairs, with their slow forms written to `folder`."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.folder, self.pairs, self.times = folder, [], []
        with path.open() as rows:
            for row in csv.DictReader(rows, delimiter="\t"):
                pair = generate(int(row["seed"]))
                if digest(pair) != row["digest"]:
                    sys.exit(
                        f"{path}: seed {pair.seed} is now another kernel; time it again"
                    )
                forms = (each.split("=") for each in row["microseconds"].split())
                self.pairs.append(pair)
                self.times.append({name: float(time) for name, time in forms})
        for start in range(0, len(self.pairs), BATCH):
            kernels = (pair.source(SLOW) for pair in self.pairs[start : start + BATCH])
            (folder / f"{start}.cu").write_text(BUFFERS + "".join(kernels))

    def outcomes(self, warplint: str, target: str) -> list[Outcome]:
        options = ["--format=json", "--exit-zero", "--pedantic", "--no-cache"]
        command = [warplint, *options, f"--target={target}", str(self.folder)]
        done = subprocess.run(
            [*command, "--", "-arch=sm_90"], capture_output=True, check=True
        )
        findings = json.loads(done.stdout)["findings"]
        best = {
            (f["kernel"], f["check"]): f
            for f in sorted(
                findings, key=lambda f: (not f["pedantic"], f.get("predicted_gain", 0))
            )
        }
        result = []
        for pair, times in zip(self.pairs, self.times, strict=True):
            found = best.get((f"k{pair.seed}", pair.check), {})
            remedy = found.get("estimate", {}).get("remedy", "")
            # Advice that has no form in the pair is taken to gain nothing.
            after = times.get(remedy, times[SLOW]) if remedy else min(times.values())
            result.append(
                Outcome(
                    pair.seed,
                    pair.pattern,
                    remedy,
                    not found.get("pedantic", True),
                    found.get("predicted_gain", 1),
                    times[SLOW] / after,
                )
            )
        return result


def ranks(values: list[float]) -> list[float]:
    return [
        sum((other < value) + (other == value) / 2 for other in values)
        for value in values
    ]


def best_constant(gains: list[float]) -> int:
    """How many of `gains` one guess, made with hindsight, gets within 2x."""
    return max(sum(least <= gain <= 4 * least for gain in gains) for least in gains)


def figures(outcomes: list[Outcome]) -> dict[str, float]:
    paying = [o for o in outcomes if o.measured >= 1.3]
    return {
        "within 2x": statistics.mean(o.error <= 1 for o in outcomes),
        "within 2x of the best constant": best_constant([o.measured for o in outcomes])
        / len(outcomes),
        "rank correlation": statistics.correlation(
            ranks([o.predicted for o in outcomes]),
            ranks([o.measured for o in outcomes]),
        ),
        "warnings that pay": statistics.mean(
            o.measured >= WORTHWHILE for o in outcomes if o.warned
        ),
        "gains of 1.3x that are warned of": statistics.mean(o.warned for o in paying),
        "median error, as a factor": 2 ** statistics.median(o.error for o in outcomes),
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("times", type=Path, help="what time_pairs.py printed")
    parser.add_argument("--target", required=True, help="the GPU that was timed")
    parser.add_argument("--warplint", default="warplint", help="the program to run")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--list", action="store_true", help="print every pair")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = Table(options.times, Path(folder))
        outcomes = table.outcomes(options.warplint, options.target)
    for o in outcomes if options.list else []:
        tier = "warning" if o.warned else "-"
        print(
            o.seed, o.pattern, o.remedy or "-", tier, o.predicted, f"{o.measured:.2f}"
        )
    print(f"{len(outcomes)} pairs, {sum(o.warned for o in outcomes)} warnings")
    found = figures(outcomes)
    for name, value in found.items():
        print(f"{name}: {value:.3f}")
    return any(found[name] < bar for name, bar in BARS.items())


if __name__ == "__main__":
    sys.exit(main())
