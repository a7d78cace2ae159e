"""What nvcc's PTX does at each line of the source, and which kernels have a frame."""

import hashlib
import os
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

Line = tuple[str, int]
# What an instruction does, in the words of `warplint dump`, and the bytes that it moves.
Instruction = tuple[str, int]

LOCATION = re.compile(r"\.loc\s+(\d+) (\d+) (\d+)(?:.*inlined_at (\d+) (\d+) (\d+))?")
OPCODE = re.compile(r"^[\s{]*(?:@!?%?\w+\s+)?([a-z][\w.:]+)\s")
ACCESSES = {"ld": "load", "st": "store", "atom": "atomic", "red": "atomic"}


@dataclass
class Unit:
    # An inlined instruction stands at its own line, and at each call on the way to it.
    lines: dict[Line, set[Instruction]] = field(
        default_factory=lambda: defaultdict(set)
    )
    # By a kernel's demangled name, the largest frame of its instantiations.
    frames: dict[str, int] = field(default_factory=dict)


def instructions_of(opcode: str) -> list[Instruction]:
    name, *parts = [part.split("::")[0] for part in opcode.split(".")]
    if name == "cp":
        return [("global load", 0), ("shared store", 0)]
    if name in ("ldmatrix", "stmatrix", "wmma"):
        kind = "store" if name == "stmatrix" or "store" in parts else "load"
        return [(f"{space} {kind}", 0) for space in ("global", "shared")]
    if name in ACCESSES and not {"param", "local"} & set(parts):
        typed = re.fullmatch(r"[a-z]+(\d+)(x2)?", parts[-1])
        size = int(typed[1]) // 8 * (2 if typed[2] else 1) if typed else 0
        size *= next((int(p[1:]) for p in parts if re.fullmatch(r"v\d", p)), 1)
        # A generic address may lie in either.
        spaces = {"global", "shared", "const"} & set(parts) or {"global", "shared"}
        return [
            (f"{'constant' if s == 'const' else s} {ACCESSES[name]}", size)
            for s in spaces
        ]
    if name in ("div", "rem") and parts[-1][0] in "su":
        return [("division", 0)]
    moves = name in ("mov", "ld", "st", "selp")
    return [("fp64", 0)] if "f64" in parts and not moves else []


def between(first: list[Line], second: list[Line]) -> list[Line]:
    """The lines that lie between two places, in the innermost function of both."""
    for (file, start), (other, end) in zip(first[::-1], second[::-1], strict=False):
        if (file, start) != (other, end):
            return [(file, n) for n in range(start, end) if file == other]
    return []


def read_lines(text: str) -> dict[Line, set[Instruction]]:
    names = re.findall(r'\.file\s+(\d+) "(.*?)"', text)
    files = {number: os.path.realpath(name) for number, name in names}
    lines: dict[Line, set[Instruction]] = defaultdict(set)
    chains: dict[tuple[str, ...], list[Line]] = {}
    chain: list[Line] = []
    # Code that nvcc has merged or moved has line 0. It counts for both neighbours, and
    # for the lines between them.
    unplaced: set[Instruction] | None = None
    for row in text.splitlines():
        if at := LOCATION.search(row):
            own, caller = at.groups()[:3], at.groups()[3:]
            if own[1] == "0":
                unplaced = unplaced or set()
                continue
            outer: list[Line] = []
            if caller[0]:
                outer = chains.get(caller, [(files[caller[0]], int(caller[1]))])
            before = chain
            chain = chains[own] = [(files[own[0]], int(own[1])), *outer]
            if unplaced:
                for line in chain + between(before, chain):
                    lines[line].update(unplaced)
            unplaced = None
            continue
        for statement in row.split(";"):
            if opcode := OPCODE.match(statement):
                made = instructions_of(opcode[1])
                for line in chain:
                    lines[line].update(made)
                if unplaced is not None:
                    unplaced.update(made)
    return lines


def read_frames(log: str) -> dict[str, int]:
    found = re.findall(r"properties for (\S+)\s+(\d+) bytes stack", log)
    names = subprocess.run(
        ["c++filt", "--no-params"],
        input="\n".join(name for name, _ in found),
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    frames: dict[str, int] = {}
    for whole, (_, size) in zip(names, found, strict=True):
        name = whole.split("<")[0].split("::")[-1].split()[-1]
        frames[name] = max(frames.get(name, 0), int(size))
    return frames


def run_briefly(*command: str) -> subprocess.CompletedProcess[bytes]:
    """`timeout` ends nvcc's children too."""
    limited = ["timeout", "--verbose", os.environ.get("NVCC_SECONDS", "600"), *command]
    return subprocess.run(limited, capture_output=True, check=False)


def compile_unit(command: list[str], source: str, store: Path) -> Unit | str:
    """Returns the first error if nvcc fails. `store` keeps its output for later runs."""
    key = repr((command, source)).encode() + Path(source).read_bytes()
    stem = f"{Path(source).stem}-{hashlib.sha1(key).hexdigest()[:8]}"
    ptx, log = store / f"{stem}.ptx", store / f"{stem}.log"
    if not log.exists():
        options = ["-w", "-lineinfo", "-ptx", "-x", "cu", source, "-o", str(ptx)]
        done = run_briefly(*command, *options)
        # Spills show only in ptxas's report.
        if not done.returncode:
            arch = next(flag for flag in command if flag.startswith("-arch="))
            assemble = ["ptxas", "-v", "-c", arch, str(ptx), "-o", os.devnull]
            done = run_briefly(*assemble)
        log.write_bytes(done.stderr)
    said = log.read_text(errors="replace")
    if not ptx.exists() or said.startswith("timeout:"):
        return next((row for row in said.splitlines() if "error" in row), said)
    return Unit(read_lines(ptx.read_text(errors="replace")), read_frames(said))
