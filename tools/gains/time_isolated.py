#!/usr/bin/env python3
"""Times a table's kernels on this machine's GPU, and prints it with the new times.

Each kernel is bound by one part of the model of time, which test/unit/TimeTest.cpp
holds to these times. Where a row has a tiled form, that is the one that is timed.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[2] / "runtime_validation"
KERNEL = """__global__ void k{0}(const float *in, float *out, int *keys, int n) {{
const int x = threadIdx.x, t = blockIdx.x * blockDim.x + x;
{1}
}}
"""
MAIN = """int main() {{
using namespace warplint::validate;
char *memory;
constexpr size_t Bytes = 1 << 28;
check(cudaMalloc(&memory, 3 * Bytes), "allocating");
auto time = [&](auto kernel, int blocks, int threads) {{
  check(cudaMemsetAsync(memory, 0, 3 * Bytes), "clearing");
  auto times = timeLaunches(21, [&](size_t) {{
    kernel<<<blocks, threads>>>((float *)memory, (float *)(memory + Bytes),
                                (int *)(memory + 2 * Bytes), blocks * threads);
  }});
  std::sort(times.begin(), times.end());
  std::printf("%.4g\\n", times[10] * 1000);
}};
{0}}}
"""


def program(rows: list[dict[str, str]]) -> str:
    kernels = "".join(
        KERNEL.format(i, row["body" if row["tiled"] == "-" else "tiled"])
        for i, row in enumerate(rows)
    )
    runs = "".join(
        f"time(k{i}, {row['blocks']}, {row['threads']});\n"
        for i, row in enumerate(rows)
    )
    headers = '#include "gpu/Timer.cuh"\n#include <algorithm>\n#include <cstdio>\n'
    return headers + kernels + MAIN.format(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--arch", default="native")
    options = parser.parse_args()
    rows = list(csv.DictReader(options.table.read_text().splitlines(), delimiter="\t"))
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "all.cu"), Path(folder, "all")
        source.write_text(program(rows))
        flags = ["-O3", "-w", "-std=c++17", f"-arch={options.arch}", f"-I{HARNESS}"]
        subprocess.run(["nvcc", *flags, source, "-o", binary], check=True)
        times = subprocess.check_output(binary, text=True).split()
    print(*rows[0], sep="\t")
    for row, time in zip(rows, times, strict=True):
        print(*(row | {"microseconds": time}).values(), sep="\t")


if __name__ == "__main__":
    main()
