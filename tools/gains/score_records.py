#!/usr/bin/env python3
"""Scores the gains that warplint predicts from launch records. It needs no GPU.

Each program of times/records/ is linted in a checkout of HeCBench. A warning is judged
by the row of times/h200-recorded.tsv in which the same advice was followed.
"""

import argparse
import csv
import json
import statistics
import subprocess
from pathlib import Path

from score_pairs import WORTHWHILE, ranks

TIMES = Path(__file__).resolve().parent / "times"
FLAGS = ["-std=c++17", "-arch=sm_90", "-I../include"]

# A program, a kernel and a remedy.
Advice = tuple[str, str, str]


def predictions(warplint: str, source: Path, record: Path) -> dict[Advice, float]:
    options = ["--format=json", "--launches", str(record), ".", "--", *FLAGS]
    folder = source / f"{record.stem}-cuda"
    done = subprocess.run(
        [warplint, *options], cwd=folder, capture_output=True, text=True, check=False
    )
    if not done.stdout:
        raise SystemExit(f"{folder}: {done.stderr.strip()}")
    ran = [
        f
        for f in json.loads(done.stdout)["findings"]
        if f.get("estimate") and f.get("record", {}).get("status") == "ran"
    ]
    # Of several warnings with one advice, the largest stands.
    return {
        (record.stem, f["kernel"], f["estimate"]["remedy"]): f["predicted_gain"]
        for f in sorted(ran, key=lambda f: f["predicted_gain"])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hecbench", type=Path)
    parser.add_argument("--warplint", default="warplint")
    given = parser.parse_args()
    predicted: dict[Advice, float] = {}
    for record in sorted(TIMES.glob("records/*.json")):
        predicted |= predictions(given.warplint, given.hecbench / "src", record)
    table = (TIMES / "h200-recorded.tsv").read_text().splitlines()
    timed = {
        (row["program"], row["kernel"], row["remedy"]): row
        for row in csv.DictReader(table, delimiter="\t")
    }
    for advice in sorted(predicted.keys() - timed.keys()):
        print("not timed:", *advice)
    judged = sorted(predicted.keys() & timed.keys())
    gains = [float(timed[advice]["gain"]) for advice in judged]
    print(f"{sum(g >= WORTHWHILE for g in gains)} of {len(gains)} gained {WORTHWHILE}x")
    for name, guesses in [
        ("predicted gain", [predicted[advice] for advice in judged]),
        ("kernel's time", [float(timed[advice]["before_us"]) for advice in judged]),
    ]:
        correlation = statistics.correlation(ranks(guesses), ranks(gains))
        print(f"rank correlation with the {name}: {correlation:.2f}")


if __name__ == "__main__":
    main()
