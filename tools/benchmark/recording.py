#!/usr/bin/env python3
"""What `warplint record` adds to a step of PyTorch training. It needs a GPU."""

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

# The width of a layer, the batch, and whether the step is a graph.
STEPS = {
    "bound by the GPU": (2048, 2048, False),
    "bound by its launches": (32, 8, False),
    "a graph of short kernels": (32, 8, True),
}
LAYERS, WARM_UP, SECONDS = 24, 0.2, 2.2


def make_step(width: int, batch: int, as_graph: bool) -> Callable[[], None]:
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

    def whole_step() -> None:
        (graph.replay if as_graph else step)()
        torch.cuda.synchronize()

    return whole_step


def serve() -> None:
    """Times the step that each line of the input names."""
    steps = {name: make_step(*sizes) for name, sizes in STEPS.items()}
    print(flush=True)
    for line in sys.stdin:
        # After a pause, the first launches are all traced.
        for seconds in (WARM_UP, SECONDS):
            count, began = 0, time.perf_counter()
            while time.perf_counter() < began + seconds:
                steps[line.strip()]()
                count += 1
        print((time.perf_counter() - began) / count, flush=True)


def answer(child: subprocess.Popen[str], question: str = "") -> str:
    assert child.stdin and child.stdout
    child.stdin.write(question)
    child.stdin.flush()
    return str(child.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3, help="of processes")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return serve()
    starts = [[], ["warplint", "record", "--quiet", "--"]] * options.pairs
    with tempfile.TemporaryDirectory() as folder:
        children = [
            subprocess.Popen(
                [*start, sys.executable, __file__, "--child"],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            for start in starts
        ]
        for child in children:
            answer(child)
        for name in STEPS:
            # Plain and recorded take turns.
            times = [
                1e3 * float(answer(c, name + "\n")) for c in children * options.rounds
            ]
            plain, recorded = (statistics.median(times[side::2]) for side in (0, 1))
            print(
                f"{name}: {plain:.2f} ms, recorded {recorded / plain:.3f}x;",
                *(f"{one:.2f}" for one in times),
            )
        for child in children:
            child.communicate()


if __name__ == "__main__":
    main()
