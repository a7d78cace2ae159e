#!/usr/bin/env python3
"""Rewrites every figure in the manual and the linter from the recorded results.

Exit status: 0 done or up to date, 1 --check found drift, 2 bad input.
"""

import argparse
import sys
from pathlib import Path

from rendering import chart, rates, tables
from rendering.files import replace_text
from rendering.recorded import Recorded, RenderError, grouped, load


def with_section(page: Path, marker: str, body: str) -> str:
    """The page's text, with `body` between its pair of markers."""
    begin, end = f"<!-- {marker}:begin -->", f"<!-- {marker}:end -->"
    text = page.read_text(encoding="utf-8")
    before, _, rest = text.partition(begin)
    if text.count(begin) != 1 or text.count(end) != 1 or end not in rest:
        raise RenderError(f"{page} needs one {begin} and then one {end}")
    return f"{before}{begin}\n{body}\n\n{end}{rest.partition(end)[2]}"


def require_confirmed(recorded: Recorded) -> None:
    for case in recorded.cases:
        for gpu, measured in case.measured.items():
            if case.tier == "default" and measured.verdict != "confirmed":
                raise RenderError(
                    f"{case.name} is a default warning, but its verdict on {gpu} "
                    f"is '{measured.verdict}'; change the rule or its tier"
                )


def render(root: Path) -> dict[Path, str]:
    """What each generated file should hold."""
    results = root / "runtime_validation/results"
    recorded = load(results)
    require_confirmed(recorded)
    manual, target = root / "docs/sweeps.md", root / "lib/target"
    files = {
        manual: with_section(manual, "sweeps", tables.sweeps(recorded)),
        root / "docs/slowdown.svg": chart.slowdown_svg(recorded),
        target / "Measured.inc": rates.built_in(results, target / "Rates.def"),
    }
    by_check = grouped(recorded.cases, "check")
    for page in sorted(root.glob("docs/checks/cuda-*.md")):
        if page.stem not in by_check:
            raise RenderError(f"{page.stem} has a page but no recorded result")
    for check, cases in by_check.items():
        page = root / f"docs/checks/{check}.md"
        body = tables.measured_cost(recorded, cases)
        files[page] = with_section(page, "measured-cost", body)
    return files


def update(root: Path, check_only: bool) -> int:
    stale = {
        path: text
        for path, text in render(root).items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    for path, text in stale.items():
        name = path.relative_to(root)
        if check_only:
            print(f"{name} is out of date; run runtime_validation/render_results.py")
        else:
            replace_text(path, text)
            print(f"wrote {name}")
    return int(check_only and bool(stale))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail on drift"
    )
    parser.add_argument(
        "--root",
        type=Path,
        default=Path(__file__).resolve().parents[1],
        help="the checkout to work on (default: this one)",
    )
    options = parser.parse_args()
    try:
        return update(options.root, options.check)
    except (RenderError, OSError, UnicodeError) as error:
        print(f"render_results.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
