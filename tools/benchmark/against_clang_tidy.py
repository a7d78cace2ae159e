#!/usr/bin/env python3
"""Times warplint against stock clang-tidy with the plugin, on one project."""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from timing import BUILD, WARPLINT, Cost, cost


def compare(project: Path, jobs: int, edits: bool, folder: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    os.chdir(project)
    cost(WARPLINT, "compdb", "-o", folder)
    entries = json.loads((folder / "compile_commands.json").read_text())
    files = sorted({Path(entry["file"]) for entry in entries})

    def tidy(number: int) -> Cost:
        return cost(
            "clang-tidy-22", f"--load={BUILD / 'lib/libwarplint-tidy.so'}",
            "--checks=-*,cuda-*", "-p", folder, files[number],
            "--enable-check-profile", f"--store-check-profile={folder}/time/{number}",
        )  # fmt: skip

    def lint(*arguments: Path | str) -> Cost:
        return cost(WARPLINT, "--allow-partial", f"-j{jobs}", *arguments)

    def show(what: str, theirs: float, ours: float) -> None:
        print(
            f"{what}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x as fast"
        )

    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        stock = list(pool.map(tidy, range(len(files))))
    whole = time.monotonic() - start
    analysis = sum(
        seconds
        for path in folder.glob("time/*/*.json")
        for name, seconds in json.loads(path.read_text())["profile"].items()
        if name.endswith(".wall")
    )
    cold = lint()
    print(f"{len(files)} files, {jobs} jobs")
    show("empty cache", whole, cold.seconds)
    show("nothing changed", whole, lint().seconds)
    for option in ("--pedantic", "--checks=-cuda-local-array", "--min-gain=2"):
        show(f"only {option} changed", whole, lint(option).seconds)
    peak = max(run.peak_mib for run in stock)
    print(
        f"peak memory a job: {cold.peak_mib:.0f} MiB, {cold.peak_mib / peak:.2f}x theirs"
    )
    parsing = sum(run.seconds for run in stock) - analysis
    print(f"the analysis adds {analysis / parsing:.1%} to clang-tidy's parse")
    if not edits:
        return

    def edited(number: int, *paths: Path) -> float:
        text = files[number].read_bytes()
        try:
            files[number].write_bytes(text + b"\n// edited\n")
            return tidy(number).seconds / lint(*paths).seconds
        finally:
            files[number].write_bytes(text)
            lint(*paths)

    # A file of three lines may instantiate a hundred kernels, so small goes by time.
    by_time = sorted(range(len(files)), key=lambda n: stock[n].seconds)
    small = [by_time[len(files) * step // 20] for step in range(1, 10)]
    for how, ratios in (
        ("that file", [edited(n, files[n]) for n in small]),
        ("the project", [edited(n) for n in small]),
    ):
        print(
            f"one small file edited, linting {how}: {median(ratios):.1f}x as fast "
            f"({min(ratios):.1f}x to {max(ratios):.1f}x)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Nine source files each gain a comment for a moment.",
    )
    parser.add_argument(
        "project",
        type=Path,
        help="the folder of compile_commands.json, or of sources that need none",
    )
    parser.add_argument("--no-edits", action="store_true", help="change no file")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(options.project, options.j, not options.no_edits, Path(folder))


if __name__ == "__main__":
    main()
