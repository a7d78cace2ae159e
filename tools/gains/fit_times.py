#!/usr/bin/env python3
"""Fits the constants of the model of time, in lib/target/Fitted.def, to timed pairs.

Each constant in turn is made larger and smaller, and a change stays if the predicted
gains then err less. It prints the new values, and needs no GPU.
"""

import argparse
import os
import re
import statistics
import tempfile
from pathlib import Path

from score_pairs import Table, add_options

DEFINITIONS = Path(__file__).parents[2] / "lib/target/Fitted.def"
HEADING = "// The constants of the model of a kernel's time"
# The seeds from here on judge the model.
JUDGED_SEEDS = 1_000_000
STEPS = (1.4, 1.15)
# A constant keeps its physical meaning unless a change helps by this share.
LEAST_PROGRESS = 0.003


def fitted_constants() -> dict[str, float]:
    text = DEFINITIONS.read_text().partition(HEADING)[2]
    return {
        name: float(value)
        for name, value in re.findall(r"^FITTED\((\w+), ([\d.]+)\)", text, re.M)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    constants = fitted_constants()
    with tempfile.TemporaryDirectory() as folder:
        table = Table(options.times, Path(folder))
        if any(pair.seed >= JUDGED_SEEDS for pair in table.pairs):
            parser.error(f"seeds from {JUDGED_SEEDS} on are kept for judging")

        def loss(trial: dict[str, float]) -> float:
            os.environ["WARPLINT_FITTED"] = ",".join(
                f"{k}={v}" for k, v in trial.items()
            )
            outcomes = table.outcomes(options.warplint, options.target)
            return statistics.mean(o.error for o in outcomes)

        best = loss(constants)
        for step in STEPS:
            for name in constants:
                for factor in (step, 1 / step):
                    while True:
                        trial = {
                            **constants,
                            name: float(f"{constants[name] * factor:.2g}"),
                        }
                        error = loss(trial)
                        if error > best * (1 - LEAST_PROGRESS):
                            break
                        constants, best = trial, error
    print(
        *(f"FITTED({name}, {value:g})" for name, value in constants.items()), sep="\n"
    )
    print(f"// mean error: a factor of {2**best:.3f}")


if __name__ == "__main__":
    main()
