"""What nvcc and warplint each say about a file."""

import json
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GLOBAL_LOAD = 0x981
FLAGS = ["-arch=sm_90", "-std=c++17", f"-I{ROOT / 'include'}"]


@dataclass(frozen=True)
class Compiled:
    frame_bytes: int
    loads: int


def output_of(
    *command: str | Path, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return done


def count_loads(code: bytes) -> int:
    """An instruction for sm_90 has 16 bytes, and its opcode in the low 12 bits."""
    return sum(w & 0xFFF == GLOBAL_LOAD for (w,) in struct.iter_unpack("<H14x", code))


def compile_kernels(source: Path) -> dict[str, Compiled]:
    cubin = source.with_suffix(".cubin")
    log = output_of("nvcc", *FLAGS, "-w", "-cubin", "-Xptxas=-v", source, "-o", cubin)
    frames = dict(re.findall(r"properties for (\w+)\s+(\d+) bytes stack", log.stderr))
    table = output_of("readelf", "--wide", "--section-headers", cubin).stdout
    image = cubin.read_bytes()
    sections = re.findall(r" \.text\.(\w+) +PROGBITS +\w+ (\w+) (\w+)", table)
    return {
        name: Compiled(
            int(frames[name]), count_loads(image[int(start, 16) :][: int(size, 16)])
        )
        for name, start, size in sections
    }


def lint(warplint: str, source: Path, *options: str) -> list[dict[str, Any]]:
    """The findings whatever their gain or size, but for those in doubt."""
    command = [warplint, "--format=json", "--exit-zero", "--pedantic", *options]
    report = json.loads(output_of(*command, source, "--", *FLAGS).stdout)
    return [f for f in report["findings"] if "doubt" not in f]
