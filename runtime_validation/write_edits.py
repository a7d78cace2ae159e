#!/usr/bin/env python3
"""Writes the fixed kernel of each case named edit_*.cu with warplint's own edit.

The text from "// Flagged:" to "// Fixed:" is linted alone, with "flagged" renamed to
"fixed". What --unsafe-fixes makes of it goes between "// Fixed:" and "// End.".
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PARTS = re.compile(r"// Flagged:\n(.*)// Fixed:\n(.*)// End\.\n", re.DOTALL)


def edited(flagged: str, warplint: str) -> str:
    text = flagged.replace("flagged", "fixed").replace("Flagged", "Fixed")
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, "case.cu")
        unit.write_text(text)
        options = ["--unsafe-fixes", "--quiet", "--", "-std=c++17", "-arch=sm_90"]
        subprocess.run([warplint, unit, *options], check=True)
        # The case has its headers outside its namespace.
        return re.sub(r"#include .*\n", "", unit.read_text())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument(
        "--check", action="store_true", help="only name those that are out of date"
    )
    options = parser.parse_args()
    stale = []
    for case in sorted(HERE.glob("cases/*/edit_*.cu")):
        text = case.read_text()
        parts = PARTS.search(text)
        if not parts:
            raise SystemExit(f"{case}: it lacks the three comments")
        fixed = edited(parts[1], options.warplint)
        # clang-format may have moved the spaces.
        if "".join(fixed.split()) != "".join(parts[2].split()):
            stale.append(case)
            if not options.check:
                case.write_text(text[: parts.start(2)] + fixed + text[parts.end(2) :])
    for case in stale:
        print(case.relative_to(HERE), "is out of date" if options.check else "written")
    return int(options.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
