#!/usr/bin/env python3
"""Shows which tests notice a wrong constant in the model of time.

Each fitted constant is multiplied by 4, and divided by 4. It needs no GPU.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fit_times import fitted_constants

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    programs = parser.parse_args().build / "bin"
    tests: dict[str, list[str | Path]] = {
        "unit tests": [programs / "warplint-unit-tests", "--gtest_filter=Time.*"],
        "timed pairs": [
            sys.executable,
            HERE / "score_pairs.py",
            HERE / "times/h200-judged.tsv",
            "--target=H200",
            f"--warplint={programs / 'warplint'}",
        ],
    }

    def failures(setting: str) -> list[str]:
        trial = os.environ | {"WARPLINT_FITTED": setting}
        return [
            name
            for name, line in tests.items()
            if subprocess.run(
                line, env=trial, capture_output=True, check=False
            ).returncode
        ]

    if failed := failures(""):
        sys.exit(f"with no change, these fail: {', '.join(failed)}")
    settings = [
        f"{name}={value * factor:g}"
        for name, value in fitted_constants().items()
        for factor in (4, 1 / 4)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(failures, settings))
    for setting, failed in zip(settings, outcomes, strict=True):
        print(f"{setting}: {', '.join(failed) or 'not noticed'}")
    print(f"{sum(map(bool, outcomes))} of {len(settings)} fail a test")


if __name__ == "__main__":
    main()
