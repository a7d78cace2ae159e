"""Lints a file with any further flags, and compares the findings with its comments.

`// default: CHECK: TEXT` expects a warning on that line, with TEXT (if given) in
its message or notes. `// pedantic: CHECK` expects a pedantic one. No other default
warning may occur, and no other pedantic one of a check that the file names.
"""

import re
import sys
from pathlib import Path

from linting import FLAGS, lint

MARK = re.compile(r"// (default|pedantic): ([a-z-]+)(?:: (.*?))?(?= //|$)")


def mismatches(path, flags):
    expected = [
        (number, tier, f"cuda-{check}", text)
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for tier, check, text in MARK.findall(line)
    ]
    named = {check for _, _, check, _ in expected}
    report = lint(path, "--pedantic", "--", *FLAGS, *flags)
    (unit,) = report["files"]
    if unit["status"] != "ok" or not unit["kernels"]:
        yield f"not analysed: {unit}"
    for found in report["findings"]:
        tier = "pedantic" if found["pedantic"] else "default"
        said = "; ".join(part["message"] for part in [found, *found["notes"]])
        key = (found["line"], tier, found["check"])
        match = next((e for e in expected if e[:3] == key and e[3] in said), None)
        if match:
            expected.remove(match)
        elif tier == "default" or found["check"] in named:
            yield f"unexpected: {key}: {said}"
    for entry in expected:
        yield f"missing: {entry}"


if __name__ == "__main__":
    sys.exit("\n".join(mismatches(Path(sys.argv[1]), sys.argv[2:])) or 0)
