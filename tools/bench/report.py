"""The benchmark's tables, in Markdown, and its plot."""

import math
import os
import re
from collections import Counter
from html import escape
from pathlib import Path

from tools.bench.rows import Row
from tools.bench.scaling import PEER_SECONDS, Point

LEAST_PHASE_SHARE = 0.01
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)


def table_line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def heading(*titles: str) -> str:
    return f"{table_line(*titles)}\n{table_line(*['---'] * len(titles))}"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


ROW_HEADING = heading(
    "Work", "Corpus", "Peer", "CPU gain", "Wall gain", "CPU ms", "Peer's", "Peak MiB", "Peer's"
)
SCALING_HEADING = heading(
    "Dimension", "Size", "CPU ms", "Growth", "Peak MiB", "Growth", "Gain on glslang"
)


def row_line(row: Row) -> str:
    return table_line(
        row.work,
        f"{row.corpus} ({row.program_count})",
        row.peer,
        f"**{row.gain:.1f}x**",
        f"{row.theirs.wall_ms / row.ours.wall_ms:.1f}x",
        *map(number, (row.ours.cpu_ms, row.theirs.cpu_ms, row.ours.peak_mib, row.theirs.peak_mib)),
    )


def _gain(point: Point) -> str:
    if point.ours is None or point.theirs is None:
        return ""
    gain = f"{number(point.theirs.cost.cpu_ms / point.ours.cpu_ms)}x"
    if point.theirs.is_accepted:
        return gain
    ran_out = point.theirs.cost.cpu_ms > 900 * PEER_SECONDS
    return f"over {gain}" if ran_out else "glslang fails"


def scaling_lines(points: list[Point]) -> str:
    lines = []
    for before, point in zip([None, *points], points, strict=False):
        cells = ["refused", "", "", ""]
        if ours := point.ours:
            cells = [number(ours.cpu_ms), "", number(ours.peak_mib), ""]
            if before and before.ours:
                cells[1] = f"{ours.cpu_ms / before.ours.cpu_ms:.1f}x"
                cells[3] = f"{ours.peak_mib / before.ours.peak_mib:.1f}x"
        lines.append(
            table_line("" if before else point.dimension, f"{point.size:,}", *cells, _gain(point))
        )
    return "\n".join(lines)


def phase_table(phases: dict[str, Counter[str]]) -> str:
    """Shares of each corpus's time. Phases that are small in all are summed."""
    shares = [{name: time / it.total() for name, time in it.items()} for it in phases.values()]
    names = dict.fromkeys(
        n for it in shares for n, share in it.items() if share >= LEAST_PHASE_SHARE
    )
    lines = [table_line(name, *(f"{it.get(name, 0):.1%}" for it in shares)) for name in names]
    rest = (sum(share for name, share in it.items() if name not in names) for it in shares)
    lines.append(table_line("the others", *(f"{share:.1%}" for share in rest)))
    return "\n".join([heading("Phase", *phases), *lines])


def describe_machine() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{found[1] if found else os.uname().machine}, {os.cpu_count()} cores"


def plot(rows: list[Row]) -> str:
    """A bar for each row's gain in CPU time, on a logarithmic axis."""
    left, decade, step = 430, 130, 22
    decades = math.ceil(math.log10(max(10, *(row.gain for row in rows))))
    width, bottom = left + decade * decades + 50, step * len(rows) + 10
    shapes = [f'<rect width="{width}" height="{bottom + 45}" fill="white"/>']
    for power in range(decades + 1):
        x = left + decade * power
        shapes.append(f'<path d="M{x} 5V{bottom}" stroke="#bbb"/>')
        shapes.append(f'<text x="{x}" y="{bottom + 15}" text-anchor="middle">{10**power}x</text>')
    for index, row in enumerate(rows):
        y, length = 10 + step * index, round(decade * math.log10(row.gain))
        label = escape(f"{row.corpus}: {row.work}".replace("`", ""))
        shapes.append(f'<path d="M{left} {y}h{length}v15h{-length}z" fill="#3572a5"/>')
        shapes.append(f'<text x="{left - 8}" y="{y + 12}" text-anchor="end">{label}</text>')
        shapes.append(f'<text x="{left + max(length, 0) + 5}" y="{y + 12}">{row.gain:.1f}x</text>')
    shapes.append(f'<text x="{left}" y="{bottom + 35}">The peer\'s CPU time over ours</text>')
    size = f'width="{width}" height="{bottom + 45}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])


def rewrite_page(page: Path, figures: str, rows: list[Row]) -> None:
    page.write_text(FIGURES.sub(lambda _: figures + "\n", page.read_text()))
    page.with_suffix(".svg").write_text(plot(rows))
