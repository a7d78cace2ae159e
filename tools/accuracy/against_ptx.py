#!/usr/bin/env python3
"""Compares warplint's model of a project with nvcc's PTX and ptxas's report, line by line.

Run it in the project's folder, with the paths and flags that warplint takes there.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from judges import ROOT
from ptx import Instruction, Line, Unit, compile_unit

# What a check's warning says is made at each of its sites.
CLAIMS = {
    "cuda-atomic-contention": ("global atomic", "shared atomic"),
    "cuda-block-uniform-load": ("global load",),
    "cuda-divergent-constant-load": ("constant",),
    "cuda-double-promotion": ("fp64",),
    "cuda-global-accumulator": ("global store", "global atomic"),
    "cuda-index-division": ("division",),
    "cuda-narrow-access": ("global",),
    "cuda-non-interleaved-buffer": ("global",),
    "cuda-shared-bank-conflict": ("shared",),
    "cuda-strided-access": ("global",),
}
FRAME_CHECKS = ("cuda-local-array", "cuda-parameter-copy")


def line_of(place: dict[str, Any]) -> Line:
    return os.path.realpath(place["file"]), place["line"]


@cache
def statement_at(line: Line) -> range:
    """nvcc may give an operation any line of its statement."""
    file, first = line
    rows = Path(file).read_bytes().splitlines()

    def goes_on(number: int) -> bool:
        return rows[number - 1].split(b"//")[0].rstrip()[-1:] not in b";{}"

    last = first
    while first > 1 and goes_on(first - 1):
        first -= 1
    while last < len(rows) and goes_on(last):
        last += 1
    return range(first, last + 1)


def is_made(expected: Instruction, line: Line, unit: Unit) -> bool:
    does, size = expected
    made = set().union(*(unit.lines.get((line[0], n), ()) for n in statement_at(line)))
    sizes = {width for kind, width in made if kind == does}
    # ptxas joins more accesses to shared and constant memory than the PTX shows.
    return bool(sizes & {size, 0} if does.startswith("global") else sizes)


class Comparison:
    def __init__(self, kernels: list[dict[str, Any]], units: dict[str, Unit]) -> None:
        self.units = units
        self.kernels = [k for k in kernels if k["unit"] in units]
        self.expected: dict[Line, set[tuple[str, str, Instruction]]] = defaultdict(set)
        for kernel in self.kernels:
            for made in kernel["instructions"]:
                instruction = made["does"], made.get("bytes", 0)
                entry = kernel["name"], kernel["unit"], instruction
                self.expected[line_of(made)].add(entry)

    def of_model(self) -> dict[str, list[tuple[bool, str]]]:
        verdicts = defaultdict(list)
        for line, entries in sorted(self.expected.items()):
            for unit, made in sorted({entry[1:] for entry in entries}):
                agrees = is_made(made, line, self.units[unit])
                verdicts[made[0]].append((agrees, f"{line[0]}:{line[1]}: {made}"))
        for name, unit in sorted({(k["name"], k["unit"]) for k in self.kernels}):
            predicted = any(
                k["has_frame"]
                for k in self.kernels
                if (k["name"], k["unit"]) == (name, unit)
            )
            size = self.units[unit].frames.get(name, 0)
            text = f"{unit}: ptxas gives '{name}' {size} bytes"
            verdicts["frame or none"].append((predicted == bool(size), text))
        return verdicts

    def of_warning(self, finding: dict[str, Any]) -> dict[Line, bool]:
        """Leaves out the lines of kernels that nvcc did not compile."""
        names = finding["kernels"]
        if finding["check"] in FRAME_CHECKS:
            frames = [
                self.units[k["unit"]].frames.get(k["name"], 0)
                for k in self.kernels
                if k["name"] in names
            ]
            return {line_of(finding): any(frames)} if frames else {}
        verdicts = {}
        for line in map(line_of, finding["sites"]):
            claimed = [
                is_made(made, line, self.units[unit])
                for name, unit, made in self.expected.get(line, ())
                if name in names
                and made[0].startswith(CLAIMS.get(finding["check"], ()))
            ]
            if claimed:
                verdicts[line] = all(claimed)
        return verdicts


def report(title: str, verdicts: dict[str, list[tuple[bool, str]]], show: bool) -> None:
    print(title)
    for kind, own in sorted(verdicts.items()):
        print(f"  {kind}: {sum(agrees for agrees, _ in own)} of {len(own)} agree")
        for agrees, text in own:
            if show and not agrees:
                print(f"    {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default=str(ROOT / "build/bin/warplint"))
    parser.add_argument("--store", type=Path, help="keep the PTX here, and reuse it")
    parser.add_argument(
        "--warned", action="store_true", help="compile only the units with a warning"
    )
    parser.add_argument("--all", action="store_true", help="list every disagreement")
    parser.add_argument("--target", type=float, default=0.98)
    given, rest = parser.parse_known_args()

    line = [given.warplint, "dump", "--format=json", *rest]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    model = json.loads(done.stdout) if done.stdout else sys.exit(done.stderr)
    findings = [f for f in model["report"]["findings"] if not f["pedantic"]]
    warned = {name for finding in findings for name in finding["kernels"]}
    # One unit is enough for a kernel that many include.
    homes = {k["name"]: k["unit"] for k in model["kernels"] if k["name"] in warned}
    commands = {
        unit["file"]: unit["nvcc"]
        for unit in model["units"]
        if unit["nvcc"] and (not given.warned or unit["file"] in homes.values())
    }
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        store = given.store or Path(scratch)
        store.mkdir(parents=True, exist_ok=True)
        built = pool.map(lambda f: compile_unit(commands[f], f, store), commands)
        outcomes = dict(zip(commands, built, strict=True))
    for file, outcome in outcomes.items():
        if isinstance(outcome, str):
            print(f"nvcc fails on {file}: {outcome}")
    compared = Comparison(
        model["kernels"], {f: u for f, u in outcomes.items() if isinstance(u, Unit)}
    )
    report("The model", compared.of_model(), given.all)

    # A line that several warnings cover counts once, and must agree for each.
    judged: dict[tuple[str, Line], bool] = {}
    unjudged: Counter[str] = Counter()
    for finding in findings:
        lines = compared.of_warning(finding)
        unjudged[finding["check"]] += not lines
        for site, agrees in lines.items():
            key = finding["check"], site
            judged[key] = agrees and judged.get(key, True)
    verdicts = defaultdict(list)
    for (check, (file, number)), agrees in judged.items():
        verdicts[check].append((agrees, f"{file}:{number}"))
    report("Lines with a warning", verdicts, show=True)
    if +unjudged:
        print(f"Warnings that no PTX can judge: {dict(+unjudged)}")
    every = [agrees for own in verdicts.values() for agrees, _ in own]
    print(f"{sum(every)} of {len(every)} lines with a warning agree")
    sys.exit(sum(every) < given.target * len(every))


if __name__ == "__main__":
    main()
