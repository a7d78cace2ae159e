#!/usr/bin/env python3
"""Lists the findings that came and went between two builds of warplint.

Each folder inside PROJECTS is linted as `warplint` alone would there. Exit status 1
means that something changed.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path


def findings(warplint: Path, project: Path) -> dict[str, str]:
    """A line for each finding and each gap, by what stays the same if it is reworded."""
    command = [str(warplint.resolve()), "--format=json", "--pedantic"]
    done = subprocess.run(
        command, cwd=project, capture_output=True, text=True, check=False
    )
    if not done.stdout:
        raise SystemExit(f"{project}: {done.stderr.strip()}")
    report = json.loads(done.stdout)
    lines = {
        f["file"]: f"{f['file']}: {f['status']}: {f['reason']}"
        for f in report["files"]
        if f["status"] != "ok"
    }
    for f in report["findings"]:
        place = f"{f['file']}:{f['line']}:{f['column']}"
        key = f"{place} {f['check']} {f['subject']} {f['pedantic']}"
        lines[key] = f"{place}: {f['message']} [{f['check']}]"
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("old", "new", "projects"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    changed = False
    for project in sorted(p for p in options.projects.iterdir() if p.is_dir()):
        old, new = findings(options.old, project), findings(options.new, project)
        for key in sorted(old.keys() ^ new.keys()):
            print(
                f"- {project.name}/{old[key]}"
                if key in old
                else f"+ {project.name}/{new[key]}"
            )
            changed = True
    return int(changed)


if __name__ == "__main__":
    sys.exit(main())
