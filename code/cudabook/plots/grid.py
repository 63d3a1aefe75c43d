"""A table of numbers as coloured cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cudabook.errors import CudabookError
from cudabook.plots import style, ticks, words
from cudabook.plots.canvas import Box, Canvas, Paint, house_style
from cudabook.plots.panels import distinct
from cudabook.plots.plot import Plot, finish
from cudabook.plots.series import row_name
from cudabook.plural import count
from cudabook.records import Run
from cudabook.records.metrics import identifier

_MOST_NUMBERS = 2000


@dataclass(frozen=True)
class _Table:
    corner: str
    columns: list[str]
    rows: list[str]
    cells: dict[tuple[int, int], float]


def _read(run: Run, name: str) -> _Table:
    keys, *columns = run.columns(identifier(name)).values()
    cells = {
        (y, x): value
        for x, column in enumerate(columns)
        for y, row in enumerate(keys)
        if row in column and not isinstance(value := column[row].value, str)
    }
    if not cells:
        raise CudabookError(f"The table '{name}' of {run.program} holds no number to draw.")
    corner, *headings = (words.heading(next(iter(c.values()))) for c in (keys, *columns))
    return _Table(corner, headings, [row_name(row) for row in keys], cells)


def _paints(values: set[float]) -> dict[float, Paint]:
    """Small whole numbers are names, such as a block's, and get hues. Amounts get shades."""
    if all(isinstance(value, int) and -1 <= value < 256 for value in values):
        hues = len(style.SERIES)
        return {
            v: Paint(style.colour(int(v)), 0.45 if v // hues % 2 == 0 else 0.22) for v in values
        }
    low, reach = min(values), max(values) - min(values) or 1
    return {v: Paint(style.BLUE, round(0.08 + 0.6 * (v - low) / reach, 2)) for v in values}


def _draw(canvas: Canvas, top: float, table: _Table, paints: dict[float, Paint]) -> float:
    rows = [style.shorten(row, 90) for row in table.rows]
    corner = style.shorten(table.corner, 90)
    left = max(map(style.width, [corner, *rows])) + 6
    wide = min((style.WIDTH - left) / len(table.columns), 64)
    high = min(wide, 22, 600 / len(rows))
    canvas.text(left - 5, top + 6, corner, "right", alpha=style.MUTED)
    centres = [left + wide * (x + 0.5) for x in range(len(table.columns))]
    headings = [style.shorten(column, max(wide - 6, 30)) for column in table.columns]
    for centre, label in zip(centres, ticks.thin(centres, headings), strict=True):
        canvas.text(centre, top + 6, label, "center", alpha=style.MUTED)
    top += 14
    for y in range(0, len(rows), math.ceil(10 / high)):
        canvas.text(left - 5, top + high * (y + 0.5), rows[y], "right", alpha=style.MUTED)
    labels = {value: words.number(value) for value in table.cells.values()}
    size = min(style.SMALL, high - 1, (wide - 2) / max(style.width(t, 1) for t in labels.values()))
    gap = min(wide, high, 12) / 24
    boxes: dict[Paint, list[Box]] = {}
    for (y, x), value in table.cells.items():
        x0, y0 = left + wide * x, top + high * y
        boxes.setdefault(paints[value], []).append(
            (x0 + gap, y0 + gap, x0 + wide - gap, y0 + high - gap)
        )
        if size >= 6.5 and len(table.cells) <= _MOST_NUMBERS:
            canvas.text(centres[x], y0 + high / 2, labels[value], "center", round(size, 1))
    for paint, group in boxes.items():
        canvas.boxes(group, paint)
    return top + high * len(rows)


def _sentence(gpus: str, table: _Table) -> str:
    values = list(table.cells.values())
    first = [words.number(v) for (y, _), v in table.cells.items() if y == 0][:32]
    shape = f"{count(len(table.rows), 'row')} of {count(len(table.columns), 'cell')}"
    return (
        f"On {gpus}: {shape} hold {count(len(set(values)), 'distinct value')}, from "
        f"{words.number(min(values))} to {words.number(max(values))}. "
        f"The first row begins {', '.join(first)}."
    )


@house_style()
def grid(runs: Sequence[Run], table: str) -> Plot:
    panels, used, notes = distinct(runs, lambda run: _read(run, table))
    paints = _paints({value for _, panel in panels for value in panel.cells.values()})
    canvas, y = Canvas(), 0.0
    for gpus, panel in panels:
        if len(panels) > 1:
            canvas.text(0, y + 7, gpus, size=style.TEXT, weight="bold")
            y += 16
        y = _draw(canvas, y, panel, paints) + 10
    canvas.set_height(y - 8)
    alt = [f"The table {table} as coloured cells.", *(_sentence(*panel) for panel in panels)]
    return finish(canvas, used, " ".join(alt), notes)
