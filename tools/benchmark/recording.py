#!/usr/bin/env python3
"""What `warplint record` adds to a step of PyTorch training. It needs a GPU."""

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time

# The width of a layer, the batch, and whether the step is a graph.
STEPS = {
    "bound by the GPU": (2048, 2048, False),
    "bound by its launches": (32, 8, False),
    "a graph of short kernels": (32, 8, True),
}
LAYERS, SECONDS = 24, 1.5


def seconds_a_step(width: int, batch: int, as_graph: bool) -> float:
    torch = importlib.import_module("torch")
    parts = [(torch.nn.Linear(width, width), torch.nn.GELU()) for _ in range(LAYERS)]
    model = torch.nn.Sequential(*(one for pair in parts for one in pair)).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
    x = torch.randn(batch, width, device="cuda")

    def step() -> None:
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()

    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(10):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    if as_graph:
        with torch.cuda.graph(graph):
            step()
    steps, began = 0, time.perf_counter()
    while time.perf_counter() < began + SECONDS:
        (graph.replay if as_graph else step)()
        torch.cuda.synchronize()
        steps += 1
    return (time.perf_counter() - began) / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        print(*(seconds_a_step(*step) for step in STEPS.values()))
        return
    child = [sys.executable, __file__, "--child"]
    runs: list[list[list[float]]] = [[], []]
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.rounds):
            for times, start in zip(runs, ([], ["warplint", "record", "--"]), strict=True):
                said = subprocess.check_output([*start, *child], cwd=folder, text=True)
                times.append([float(word) for word in said.split()])
    for index, name in enumerate(STEPS):
        plain, recorded = ([one[index] * 1e3 for one in times] for times in runs)
        ratio = statistics.median(recorded) / statistics.median(plain)
        print(f"{name}: {ratio:.3f}x; ms plain", *(f"{t:.2f}" for t in plain), end="")
        print(", recorded", *(f"{t:.2f}" for t in recorded))


if __name__ == "__main__":
    main()
