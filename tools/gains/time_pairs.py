#!/usr/bin/env python3
"""Times every form of some generated pairs on this machine's GPU, and prints a table.

It needs nvcc, and no warplint. The forms of a pair may order their data differently, so
their results are compared by their sums.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator import BUFFERS, digest, generate
from pairs import SLOW, Pair

BATCH = 20
# Two orders of the same random data give sums that differ by up to this share.
TOLERANCE = 0.03


def program(pairs: list[Pair]) -> str:
    kernels = "".join(pair.source(name) for pair in pairs for name in pair.forms)
    runs = "".join(
        f"timer.run({pair.seed}, {pair.threads}, {pair.n}, {pair.share}, {{"
        + "".join(f'{{"{name}", {pair.scope(name)}::launch}},' for name in pair.forms)
        + "});\n"
        for pair in pairs
    )
    return f'{BUFFERS}#include "time_pairs.cuh"\n{kernels}int main() {{ Timer timer;\n{runs}}}\n'


def build(pairs: list[Pair], folder: str, architecture: str) -> Path:
    source = Path(folder, f"{pairs[0].seed}.cu")
    source.write_text(program(pairs))
    binary = source.with_suffix("")
    here = Path(__file__).resolve().parent
    flags = ["-O3", "-w", "-std=c++17", f"-arch={architecture}", f"-I{here}"]
    flags.append(f"-I{here.parents[1] / 'runtime_validation'}")
    subprocess.run(["nvcc", *flags, source, "-o", binary], check=True)
    return binary


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--arch", default="native")
    options = parser.parse_args()
    pairs = [generate(options.first + i) for i in range(options.count)]
    batches = [pairs[i : i + BATCH] for i in range(0, len(pairs), BATCH)]
    results: dict[int, dict[str, tuple[str, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            built = list(pool.map(lambda b: build(b, folder, options.arch), batches))
        for binary in built:
            for line in subprocess.check_output(binary, text=True).splitlines():
                seed, name, time, total = line.split()
                results.setdefault(int(seed), {})[name] = time, float(total)

    print("seed\tpattern\tdigest\tmicroseconds")
    wrong = False
    for pair in pairs:
        forms = results[pair.seed]
        for name, (_, written) in forms.items():
            if not math.isclose(written, forms[SLOW][1], rel_tol=TOLERANCE):
                print(f"seed {pair.seed}: {name} has another result", file=sys.stderr)
                wrong = True
        times = " ".join(f"{name}={time}" for name, (time, _) in forms.items())
        print(pair.seed, pair.pattern, digest(pair), times, sep="\t")
    return wrong


if __name__ == "__main__":
    sys.exit(main())
