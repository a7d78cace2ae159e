#!/usr/bin/env python3
"""Checks on generated projects that warplint lints what nvcc compiles.

The JSON must be the same with an empty cache, a full one and none, also after an edit.
Each kernel in nvcc's PTX must be analysed or named. Where warplint has the commands,
it must have seen the same macros.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from judges import output_of
from projects import Project, generate

# Most of a compiler's time would go to CUDA's headers, which set none of our macros.
NVCC = ["nvcc", "-w", "-x=cu", "-ptx", "-D__CUDA_RUNTIME_H__"]
NVCC += ["-include", "crt/host_defines.h,device_launch_parameters.h"]
SEEDS_FOR_ONE_WITH_TOOLKIT = 7


class Fault(Exception):
    pass


def lint(warplint: list[str], folder: Path, *options: str) -> Any:
    done = subprocess.run(
        [*warplint, "-j1", "--pedantic", "--format=json", *options, "."],
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(folder / ".cache")},
        capture_output=True,
        text=True,
        check=False,
    )
    if not done.stdout:
        raise Fault(done.stderr)
    return json.loads(done.stdout)


def frames_in_ptx(project: Project, folder: Path) -> dict[str, set[int]]:
    frames: dict[str, set[int]] = {}
    for unit, flags in project.units.items():
        ptx = folder / ".cache/unit.ptx"
        output_of(*NVCC, *flags, unit, "-o", ptx, cwd=folder)
        entry = r"\.entry (\w+)\(.*?__local_depot\d+\[(\d+)\]"
        for name, size in re.findall(entry, ptx.read_text(), re.S):
            frames.setdefault(name, set()).add(int(size))
    return frames


def compare(project: Project, folder: Path, report: Any, exact: bool) -> Counter[str]:
    found = {name: f for f in report["findings"] for name in f["kernels"]}
    named = {
        place["file"] for place in report["not_linted"] + report["dropped_kernels"]
    }
    named |= {file["file"] for file in report["files"] if file["status"] != "ok"}
    counts: Counter[str] = Counter()
    for name, sizes in frames_in_ptx(project, folder).items():
        (home,) = (path for path, text in project.files.items() if f" {name}(" in text)
        if name not in found and (exact or home not in named):
            raise Fault(f"'{name}' is neither analysed nor named")
        counts["kernels analysed" if name in found else "kernels named"] += 1
        seen = exact and re.search(r"([\d,]+) bytes", found[name]["message"])
        # A frame is rounded up for its alignment.
        if seen and not any(
            0 <= size - int(seen[1].replace(",", "")) < 4 for size in sizes
        ):
            raise Fault(f"'{name}' has {seen[0]}, and under nvcc {sizes}")
    return counts


def check(seed: int, program: str) -> Counter[str]:
    toolkit = ["CUDA_PATH=none"] if seed % SEEDS_FOR_ONE_WITH_TOOLKIT else []
    warplint = ["env", *toolkit, program]
    project = generate(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        project.write(folder)
        if has_database := seed % 3 > 0:
            entries = [
                {
                    "directory": str(folder),
                    "file": unit,
                    "arguments": ["nvcc", *flags, "-x", "cu", "-c", unit],
                }
                for unit, flags in project.units.items()
            ]
            (folder / "compile_commands.json").write_text(json.dumps(entries))

        plain = lint(warplint, folder, "--no-cache")
        for cache in ("an empty", "a full"):
            if lint(warplint, folder) != plain:
                raise Fault(f"{cache} cache changes the report")
        counts = compare(project, folder, plain, has_database)
        layers = len(list(folder.glob(".cache/warplint/*.pch")))
        counts["projects that share a header"] += layers > 1 + any(
            "-Ioptional" in flags for flags in project.units.values()
        )

        edited = folder / sorted(project.files)[seed % len(project.files)]
        edited.write_text("#undef BETA\n#define BETA 3\n" + edited.read_text())
        if lint(warplint, folder) != lint(warplint, folder, "--no-cache"):
            raise Fault(f"the cache changes the report once {edited.name} is edited")
        return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=500)
    options = parser.parse_args()

    def attempt(seed: int) -> Counter[str]:
        try:
            return check(seed, options.warplint)
        except Fault as fault:
            print(f"seed {seed}: {fault}", flush=True)
            return Counter(faults=1)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        seeds = range(options.seed, options.seed + options.cases)
        counts = sum(pool.map(attempt, seeds), Counter())
    print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    # Sharing nothing would pass the rest.
    return int(counts["faults"] > 0 or not counts["projects that share a header"])


if __name__ == "__main__":
    sys.exit(main())
