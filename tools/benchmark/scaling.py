#!/usr/bin/env python3
"""Shows how time and memory grow when a kernel becomes ten times as long."""

import os
import tempfile
from pathlib import Path

from timing import WARPLINT, Cost, cost

SIZES = (2_000, 20_000)
STATEMENTS = {
    "stores": "x[t + {0} * n] += s;",
    "strided stores": "x[t * n + {0}] = s;",
    "one chain": "s = s * s + x[t + {0} * n];",
    "branches": "if (x[t + {0} * n] > s) s += {0};",
    "loops": "for (int i = 0; i < n; ++i) s += x[t + i * {0}];",
    "arrays": "{{ float a[4] = {{s, s, s, s}}; s += a[(n + {0}) & 3]; }}",
    "shared": "tile[(t * 2 + {0}) % 999] = s; s += tile[t];",
    "dead work": "{{ float d = x[t + {0} * n]; }}",
    "one tile": "rows[t / 32][t % 32] = s; __syncthreads(); s += rows[t % 32][{0} % 32];",
    "promotions": "s = s * 0.99 + x[t + {0} * n];",
    "timed launches": "{{ long a = clock(); idle<<<1, 1>>>(); s += clock() - a; }}",
    "sums of a loop": "x[t + {0} * n] += in[r * n + t + {0}];",
    "table": "{0},",
    "Python lines": "'__device__ float f{0}(float x) {{ return x + {0}; }}',",
}
KERNEL = (
    "__global__ void k(float *x, int n, float s, const float *in) {\n"
    "__shared__ float tile[999], rows[32][32]; const int t = threadIdx.x;\n"
    "@\nx[t] = s; }\n"
)
# Those that are not a list of a kernel's statements, each with what is around it.
SURROUNDED = {
    "timed launches": "__global__ void idle() {}\nvoid run(long &s) {\n@\n}\n",
    "sums of a loop": KERNEL.replace("@", "for (int r = 0; r < n; ++r) {\n@\n}"),
    "table": KERNEL.replace("@", "const float table[] = {\n@\n}; s += table[n];"),
    "Python lines": "RawModule(code='\\n'.join([\n@\n]))\n",
}


def measure(folder: str, name: str, count: int) -> Cost:
    body = "\n".join(STATEMENTS[name].format(i) for i in range(count))
    path = Path(folder, "kernel.py" if "Python" in name else "kernel.cu")
    path.write_text(SURROUNDED.get(name, KERNEL).replace("@", body))
    return cost(WARPLINT, path, "--")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for name in STATEMENTS:
            measure(folder, name, 1)
            small, large = (measure(folder, name, size) for size in SIZES)
            print(
                f"{name:15} {large.seconds:5.1f} s, "
                f"{large.seconds / small.seconds:4.1f}x the time, "
                f"{large.peak_mib / small.peak_mib:4.1f}x the memory"
            )


if __name__ == "__main__":
    main()
