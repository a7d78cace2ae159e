#!/usr/bin/env python3
"""Draws default warnings at random from JSON reports, and prints them for a judge."""

import argparse
import json
import random
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="named PROJECT.json")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    warnings = [
        (path.name.split(".")[0], finding)
        for path in given.reports
        for finding in json.loads(path.read_text())["findings"]
        if not finding["pedantic"]
    ]
    count = min(given.count, len(warnings))
    drawn = sorted(random.Random(given.seed).sample(range(len(warnings)), count))
    print(f"{count} of {len(warnings)} warnings")
    for number, index in enumerate(drawn, 1):
        project, finding = warnings[index]
        print(f"\n## {number}. {project}, kernel {finding['kernel']}")
        for part in (finding, *finding["notes"]):
            kind = f"warning [{finding['check']}]" if part is finding else "note"
            print(f"{part['file']}:{part['line']}: {kind}: {part['message']}")


if __name__ == "__main__":
    main()
