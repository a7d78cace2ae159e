"""Draws the slowdown of each reported form, by rule, as SVG."""

import math
from html import escape

from .recorded import Case, Measurement, Recorded, grouped
from .tables import cell, ratio_text

WIDTH = 860
MARGIN = 20
TOP = 78
ROW = 19
HEADING = 28
BAR_HEIGHT = 13
# The logarithmic axis: where 1x lies, and the length of a doubling.
ORIGIN = 420
DOUBLING = 52
TICKS = (1, 2, 4, 8, 16, 32, 64, 128)
GPU_COLOURS = ("#1f5fa8", "#e08a1e", "#2f8f5b", "#9a4fb0")
INK = "#1f2328"
MUTED = "#656d76"


def position(ratio: float) -> float:
    return ORIGIN + DOUBLING * math.log2(min(max(ratio, 0.7), TICKS[-1]))


def text(x: float, y: float, words: str, colour: str = INK, extra: str = "") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}"{extra}>{escape(words)}</text>'
    )


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'fill="{colour}"/>'
    )


def factor(measured: Measurement) -> float:
    """A deleted computation is too fast; its cost is by how much it misleads."""
    return 1 / measured.ratio if measured.growth else measured.ratio


def draw_case(case: Case, colours: dict[str, str], y: float) -> list[str]:
    pedantic = case.tier == "pedantic"
    label = f"{case.pattern} → {case.fix}"
    shapes = [text(MARGIN + 12, y, label, MUTED if pedantic else INK)]
    end: float = ORIGIN
    figures = []
    thickness = BAR_HEIGHT / len(colours)
    for index, (gpu, colour) in enumerate(colours.items()):
        measured = case.measured.get(gpu)
        if measured is None:
            continue
        if measured.cost == "memory":
            figures.append(f"saves {cell(case, gpu)} of device memory")
            continue
        left, right = sorted((ORIGIN, position(factor(measured))))
        top = y - BAR_HEIGHT + 2 + index * thickness
        shapes.append(box(left, top, max(right - left, 1), thickness - 0.5, colour))
        end = max(end, right)
        figures.append(ratio_text(factor(measured)))
    caption = ", ".join(dict.fromkeys(figures))
    # A single figure otherwise means that the GPUs agree.
    if len(case.measured) == 1 < len(colours):
        caption += f" on {next(iter(case.measured))}"
    if pedantic:
        caption += " (pedantic)"
    return [*shapes, text(end + 6, y, caption, MUTED)]


def slowdown_svg(recorded: Recorded) -> str:
    colours = {
        gpu: GPU_COLOURS[index % len(GPU_COLOURS)]
        for index, gpu in enumerate(recorded.gpus)
    }
    bold = ' font-weight="bold"'
    title = "How much slower each pattern is than its fix"
    shapes = [text(MARGIN, 30, title, extra=f'{bold} font-size="17"')]
    for index, (gpu, colour) in enumerate(colours.items()):
        x = MARGIN + 80 * index
        shapes += [box(x, 44, 12, 12, colour), text(x + 17, 54, gpu)]

    y = TOP - 12
    reported = [
        case
        for case in recorded.cases
        if case.tier != "silent"
        and all(each.cost != "result" for each in case.measured.values())
    ]
    for check, cases in grouped(reported, "check").items():
        y += HEADING
        shapes.append(text(MARGIN, y, check, extra=bold))
        if any(each.growth for case in cases for each in case.measured.values()):
            note = "here, how much too fast a benchmark of the pattern looks"
            shapes.append(text(ORIGIN + 6, y, note, MUTED, ' font-style="italic"'))
        for case in cases:
            y += ROW
            shapes += draw_case(case, colours, y)

    axis = []
    for tick in TICKS:
        x_tick = position(tick)
        axis.append(box(x_tick, TOP, 1, y + 8 - TOP, MUTED if tick == 1 else "#e6e8eb"))
        axis.append(text(x_tick, TOP - 6, f"{tick}x", MUTED, ' text-anchor="middle"'))
    height = y + MARGIN
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img" font-size="12" '
        'font-family="Helvetica, Arial, DejaVu Sans, sans-serif">'
    )
    backdrop = [f"<title>{title}</title>", box(0, 0, WIDTH, height, "#ffffff")]
    return "\n".join([opening, *backdrop, *axis, *shapes, "</svg>"]) + "\n"
