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

Child = subprocess.Popen[str]

# The width of a layer, the batch, and whether the step is a graph.
STEPS = {
    "bound by its launches": (32, 8, False),
    "bound by the GPU": (2048, 2048, False),
    "a graph of short kernels": (32, 8, True),
}
LAYERS = 24
# A host's speed drifts by a tenth within seconds, so the turns are short.
TURNS, TURN_SECONDS, WARM_UP_SECONDS = 20, 0.1, 0.3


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
    """Each line of the input names a step, and how long to repeat it."""
    steps = {name: make_step(*sizes) for name, sizes in STEPS.items()}
    print(flush=True)
    for line in sys.stdin:
        name, seconds = line.split(",")
        count, began = 0, time.perf_counter()
        while time.perf_counter() < began + float(seconds):
            steps[name]()
            count += 1
        print((time.perf_counter() - began) / count, flush=True)


def answer(child: Child, question: str = "") -> str:
    assert child.stdin and child.stdout
    child.stdin.write(question)
    child.stdin.flush()
    return str(child.stdout.readline())


def take_turns(pair: list[Child], name: str) -> list[float]:
    """Each one's mean time for a step, in seconds."""
    # After a pause, the first launches are all traced.
    for child in pair:
        answer(child, f"{name},{WARM_UP_SECONDS}\n")
    times = [float(answer(child, f"{name},{TURN_SECONDS}\n")) for child in pair * TURNS]
    return [statistics.mean(times[side::2]) for side in (0, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3, help="of processes")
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
            times = [
                take_turns(children[i : i + 2], name)
                for i in range(0, len(children), 2)
            ]
            ratios = [recorded / plain for plain, recorded in times]
            print(
                f"{name}: {1e3 * statistics.median(plain for plain, _ in times):.2f} ms,",
                f"recorded {statistics.median(ratios):.3f}x; each pair:",
                *(f"{one:.3f}" for one in ratios),
                flush=True,
            )
        for child in children:
            child.communicate()


if __name__ == "__main__":
    main()
