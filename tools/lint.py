#!/usr/bin/env python3
"""Runs the linters on warplint's own source. `tools/dev lint` calls this."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# By full path, since test/.clang-tidy is for the CUDA fixtures.
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={Path('.clang-tidy').resolve()}"]


def tracked(*patterns: str) -> list[str]:
    listing = ["git", "ls-files", "-zco", "--exclude-standard", "--", *patterns]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [name for name in names if Path(name).is_file()]


def passes(*command: str, reword: Callable[[str], str] = str) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"{command[0]} failed:\n{reword(done.stdout + done.stderr)}", flush=True)
    return done.returncode == 0


def joined_passes(entry: dict[str, str]) -> bool:
    """Lints a library's sources end to end, as some checks skip included files."""
    unit = Path(entry["file"])
    places: list[str] = []
    text = ""
    for source in re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE):
        for number, line in enumerate(Path(source).read_text().splitlines(), 1):
            places.append(f"{source}:{number}")
            text += line + "\n"
    joined = unit.with_name("joined.cpp")
    joined.write_text(text)
    flags = [word for word in shlex.split(entry["command"])[1:] if word != str(unit)]

    def at_sources(output: str) -> str:
        place = re.escape(str(joined)) + r":(\d+)"
        return re.sub(place, lambda found: places[int(found[1]) - 1], output)

    return passes(*TIDY, str(joined), "--", *flags, reword=at_sources)


def is_library(entry: dict[str, str]) -> bool:
    return Path(entry["file"]).parent.name == "Unity"


def tidy(entry: dict[str, str], build: Path) -> bool:
    """Skips a unit that has passed, until a file of ours in it changes."""
    words = shlex.split(entry["command"])
    target = words[words.index("-o") + 1]
    inputs = {Path(entry["file"]), Path(".clang-tidy")}
    if (build / "build.ninja").exists():
        listing = ["ninja", "-C", str(build), "-t", "deps", target]
        lines = subprocess.check_output(listing, text=True).splitlines()[1:]
        inputs |= {build / line.strip() for line in lines if line.strip()}
    else:
        inputs |= {Path(header) for header in tracked("*.h", "*.cpp")}
    digest = hashlib.sha256(entry["command"].encode())
    for path in sorted(inputs):
        if not path.resolve().is_relative_to("/usr"):
            digest.update(path.read_bytes())
    stamp = build / "linted" / digest.hexdigest()
    if not stamp.exists() and (
        joined_passes(entry)
        if is_library(entry)
        else passes(*TIDY, "-p", str(build), entry["file"])
    ):
        stamp.parent.mkdir(exist_ok=True)
        stamp.touch()
    return stamp.exists()


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    fixtures = [":!test/*.cu", ":!test/*.cuh", ":!test/*/Inputs/*"]
    results = [
        passes(
            "clang-format-22", "--dry-run", "-Werror",
            *tracked("*.cpp", "*.h", "*.cu", "*.cuh", *fixtures),
        ),
        passes("shellcheck", "-x", "tools/dev", ".ci/run", *tracked("*.sh")),
        passes("ruff", "check", *tracked("*.py")),
        passes("ruff", "format", "--diff", *tracked("*.py")),
        passes("mypy", "--strict", *tracked("*.py", ":!*test/*")),
    ]  # fmt: skip
    ours = {str(Path(name).resolve()) for name in tracked("*.cpp")}
    database = json.loads((build / "compile_commands.json").read_text())
    entries = {
        entry["file"]: entry
        for entry in database
        if entry["file"] in ours or is_library(entry)
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results += pool.map(lambda entry: tidy(entry, build), entries.values())
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
