#!/usr/bin/env python3
"""Merges a run of some cases into the recorded results of the same GPU model.

Exit status: 0 merged, 2 bad input, in which case nothing is written.
"""

import argparse
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from rendering.files import replace_text
from rendering.recorded import Recorded, RenderError, add_run, listing_order, reading

LISTS = ("cases", "sweeps")
# As in core/Json.cpp.
LONGEST_LINE = 72


def formatted(value: Any) -> str:
    """JSON in warplint-validate's layout, so that a diff shows only the merge."""
    if isinstance(value, dict):
        opening, closing = "{}"
        items = [f"{formatted(key)}: {formatted(each)}" for key, each in value.items()]
    elif isinstance(value, list):
        opening, closing = "[]"
        items = [formatted(each) for each in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    body = ", ".join(items)
    if len(body) > LONGEST_LINE:
        body = "\n" + textwrap.indent(",\n".join(items), " ") + "\n"
    return opening + body + closing


def read(path: Path) -> Any:
    """Accepts only what render_results.py can read."""
    with reading(path):
        run = json.loads(path.read_bytes())
        add_run(Recorded(), "", run)
    return run


def require_comparable(run: Any, results: Any) -> None:
    new, old = run["gpu"]["name"], results["gpu"]["name"]
    if new != old:
        raise RenderError(
            f"the run is from {new}, but the results are from {old}; "
            "each GPU model has a file of its own"
        )
    if run["work_factor"] != results["work_factor"]:
        raise RenderError("the work factors differ; record all cases again")


def merge(run: Any, results: Any) -> list[str]:
    """Updates `results`, and says what it did with each entry of `run`."""
    # The file's header stays true of the entries that are kept.
    apart = ("version", "kind", "rates", *LISTS)
    header = {k: v for k, v in run.items() if k not in apart}
    changes = []
    # Every run has rates, but only one of --rates is made for their sake.
    if "rates" in run and not any(run[member] for member in LISTS):
        results["rates"] = run["rates"]
        changes.append("replaced the rates")
    for member in LISTS:
        entries = {entry["name"]: entry for entry in results[member]}
        for entry in run[member]:
            name = entry["name"]
            changes.append(f"{'replaced' if name in entries else 'added'} {name}")
            entries[name] = {**entry, "run": entry.get("run", header)}
        results[member] = sorted(
            entries.values(),
            key=lambda e: listing_order(e["check"], e.get("tier", "sweep"), e["name"]),
        )
    return changes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="what warplint-validate --json wrote")
    parser.add_argument("results", type=Path, help="the file to update")
    options = parser.parse_args()
    try:
        run, results = read(options.run), read(options.results)
        require_comparable(run, results)
        changes = merge(run, results)
        replace_text(options.results, formatted(results) + "\n")
    except (RenderError, OSError) as error:
        print(f"merge_results.py: {error}", file=sys.stderr)
        return 2
    print(*changes, sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
