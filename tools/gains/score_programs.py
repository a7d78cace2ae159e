#!/usr/bin/env python3
"""Scores the recorded predictions for real programs, beside the best constant guess."""

import csv
import math
import statistics
from pathlib import Path

from score_pairs import WORTHWHILE, best_constant, ranks

TABLE = Path(__file__).parent / "times/h200-programs.tsv"
# Of these rules only a few warnings were drawn, so they would skew the shares.
SAMPLED = ("atomic", "underfilled", "narrow", "index-division", "spill")


def score(name: str, rows: list[dict[str, str]], column: str) -> None:
    predicted = [float(row[column]) for row in rows]
    measured = [float(row["gain"]) for row in rows]
    close = [
        abs(math.log2(p / m)) <= 1 for p, m in zip(predicted, measured, strict=True)
    ]
    print(
        f"| {name} | {sum(m >= WORTHWHILE for m in measured)} of {len(rows)}",
        f"| {statistics.correlation(ranks(predicted), ranks(measured)):.2f}",
        f"| {sum(close)} of {len(rows)} | {best_constant(measured)} of {len(rows)} |",
    )


def main() -> None:
    rows = [
        row
        for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")
        if not any(word in row["check"] for word in SAMPLED)
    ]
    for name, tuned in [("cuda-samples and Rodinia", False), ("HeCBench", True)]:
        own = [
            row
            for row in rows
            if row["tier"] == "warning" and (row["source"] == "HeCBench") == tuned
        ]
        score(name, own, "predicted")


if __name__ == "__main__":
    main()
