"""The generated text. Tables are aligned, since terminals show them unrendered."""

import textwrap

from .recorded import Case, Measurement, Recorded, grouped

TIERS = {
    "default": "Reported by default",
    "pedantic": "Reported with `--pedantic`",
    "silent": "Not reported",
}


def ratio_text(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 9.95 else f"{ratio:.1f}x"


def cell(case: Case, gpu: str, precise: bool = False) -> str:
    measured = case.measured.get(gpu)
    if measured is None:
        return "-"
    if measured.cost == "result":
        if measured.symptom.startswith("was not launched"):
            return "launch fails"
        return "wrong result" if measured.symptom else "right result"
    if measured.growth:
        return "/".join(ratio_text(each) for each in measured.growth)
    if measured.cost == "memory":
        return f"{measured.saved_mib:.0f} MiB"
    if precise and measured.ratio < 9.995:
        return f"{measured.ratio:.2f}x"
    return ratio_text(measured.ratio)


def table(rows: list[list[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(
        "| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled
    )


def measurements(cases: list[Case]) -> list[Measurement]:
    return [each for case in cases for each in case.measured.values()]


def machine(recorded: Recorded, gpu: str, cases: list[Case]) -> str:
    toolkits = {case.measured[gpu].toolkit for case in cases if gpu in case.measured}
    return f"{recorded.gpus[gpu]} (CUDA {', '.join(sorted(toolkits))})"


def legend(recorded: Recorded, cases: list[Case]) -> str:
    meanings = {
        "time": "A ratio is the pattern's time over the fix's.",
        "memory": "MiB are the device memory that the fix saves.",
        "growth": f"A pair is how the time grows with {recorded.work_factor} times "
        "the work, without and with the fix.",
    }
    costs = {each.cost for each in measurements(cases)}
    gpus = " and ".join(
        machine(recorded, gpu, cases) for gpu in recorded.gpus_of(cases)
    )
    sentences = [f"Measured by `warplint-validate` on {gpus}."]
    sentences += [text for cost, text in meanings.items() if cost in costs]
    if any(len(case.measured) < len(recorded.gpus_of(cases)) for case in cases):
        sentences.append("A dash means not measured on that GPU.")
    return textwrap.fill(" ".join(sentences), 80)


def slower_fixes(cases: list[Case]) -> list[str]:
    """What the fixes that save memory cost in time, which their cells omit."""
    notes = []
    for case in cases:
        worst = max(measurements([case]), key=lambda each: 1 / each.ratio)
        if worst.cost == "memory" and worst.ratio < 0.95:
            factor = ratio_text(1 / worst.ratio)
            notes.append(f'The fix "{case.fix}" takes up to {factor} the time.')
    return notes


def measured_cost(recorded: Recorded, cases: list[Case]) -> str:
    """The section of one check's page."""
    parts = [legend(recorded, cases)]
    gpus = recorded.gpus_of(cases)
    by_tier = grouped(cases, "tier")
    for tier, heading in TIERS.items():
        rows = [[heading, "Fix", *gpus, "Verdict"]]
        for case in by_tier.get(tier, []):
            verdicts = dict.fromkeys(each.verdict for each in measurements([case]))
            cells = [cell(case, gpu) for gpu in gpus]
            rows.append([case.pattern, case.fix, *cells, " / ".join(verdicts)])
        if tier in by_tier:
            parts.append(table(rows))
    return "\n\n".join(parts + slower_fixes(cases))


def sweeps(recorded: Recorded) -> str:
    parts = [legend(recorded, recorded.sweep_points)]
    for check, all_points in grouped(recorded.sweep_points, "check").items():
        parts.append(f"### {check}")
        for name, points in grouped(all_points, "name").items():
            rows = [[points[0].parameter, *(point.value for point in points)]]
            for gpu in recorded.gpus_of(recorded.sweep_points):
                rows.append([gpu, *(cell(each, gpu, precise=True) for each in points)])
            parts.append(f"`{name}`: {points[0].pattern} → {points[0].fix}.")
            parts.append(table(rows))
    return "\n\n".join(parts)
