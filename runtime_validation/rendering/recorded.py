"""Reads the results that warplint-validate wrote, one file for each GPU."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
MIB = 1 << 20
TIER_ORDER = ("default", "pedantic", "silent", "sweep")


class RenderError(Exception):
    """A fault in the input, worded for the user."""


@dataclass(frozen=True)
class Measurement:
    cost: str
    verdict: str
    ratio: float
    saved_mib: float
    growth: tuple[float, float] | None
    toolkit: str
    symptom: str = ""


@dataclass
class Case:
    """A case, or one point of a sweep, with its measurement on each GPU."""

    name: str
    check: str
    tier: str
    pattern: str
    fix: str
    parameter: str = ""
    value: str = ""
    measured: dict[str, Measurement] = field(default_factory=dict, compare=False)


@dataclass
class Recorded:
    # From a GPU's short name, which is that of its file, to its full name.
    gpus: dict[str, str] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    sweep_points: list[Case] = field(default_factory=list)
    work_factor: int = 0

    def gpus_of(self, cases: list[Case]) -> list[str]:
        """The GPUs on which any of `cases` is recorded."""
        return [gpu for gpu in self.gpus if any(gpu in c.measured for c in cases)]


def listing_order(check: str, tier: str, name: str) -> tuple[str, int, str]:
    """Sorts as warplint-validate --list does."""
    if tier not in TIER_ORDER:
        raise RenderError(f"{name} has the unknown tier '{tier}'")
    return check, TIER_ORDER.index(tier), name


def grouped(cases: Iterable[Case], attribute: str) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(getattr(case, attribute), []).append(case)
    return groups


def read_measurement(name: str, entry: Any, toolkit: str) -> Measurement:
    if "mismatch" in entry:
        raise RenderError(f"{name} has a wrong result: {entry['mismatch']}")
    if entry["cost"] == "result":
        return Measurement(
            "result", entry["verdict"], 1, 0, None, toolkit, entry["symptom"]
        )
    kernels = entry["flagged"], entry["fixed"]
    before, after = (k["reserved_bytes"] + k["scratch_bytes"] for k in kernels)
    growth = None
    if entry["cost"] == "growth":
        growth = kernels[0]["growth"]["median"], kernels[1]["growth"]["median"]
    ratio = float(entry["ratio"]["median"])
    return Measurement(
        entry["cost"], entry["verdict"], ratio, (before - after) / MIB, growth, toolkit
    )


def add(cases: list[Case], case: Case, gpu: str, entry: Any, toolkit: str) -> None:
    if case not in cases:
        cases.append(case)
    cases[cases.index(case)].measured[gpu] = read_measurement(case.name, entry, toolkit)


def add_run(recorded: Recorded, gpu: str, run: Any) -> None:
    if run["version"] != FORMAT_VERSION:
        raise RenderError(f"version {run['version']} is unknown to this script")
    if run["kind"] != "results":
        raise RenderError(f"it is a {run['kind']}, and holds no measurements")
    if run["data_bytes"] <= run["gpu"]["l2_bytes"]:
        raise RenderError("its data fitted in the L2 cache; record without --size")
    recorded.gpus[gpu] = run["gpu"]["name"]
    recorded.work_factor = run["work_factor"]

    def toolkit(entry: Any) -> str:
        # An entry that was merged in describes its own run.
        return str(entry.get("run", run)["toolkit"])

    for entry in run["cases"]:
        case = Case(
            entry["name"], entry["check"], entry["tier"], entry["pattern"], entry["fix"]
        )
        add(recorded.cases, case, gpu, entry, toolkit(entry))
    for entry in run["sweeps"]:
        about = entry["name"], entry["check"], "sweep", entry["pattern"], entry["fix"]
        for point in entry["points"]:
            case = Case(*about, entry["parameter"], point["value"])
            add(recorded.sweep_points, case, gpu, point, toolkit(entry))
    # No file has to hold every case, so none gives the order.
    for cases in recorded.cases, recorded.sweep_points:
        cases.sort(key=lambda case: listing_order(case.check, case.tier, case.name))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names the file in any error about its contents."""
    try:
        yield
    except KeyError as error:
        raise RenderError(f"{path}: the member {error} is missing") from error
    except (RenderError, TypeError, ValueError) as error:
        raise RenderError(f"{path}: {error}") from error


def load(folder: Path) -> Recorded:
    recorded = Recorded()
    for path in sorted(folder.glob("*.json")):
        with reading(path):
            add_run(recorded, path.stem.upper(), json.loads(path.read_bytes()))
    if not recorded.cases:
        raise RenderError(f"{folder} holds no recorded cases")
    return recorded
