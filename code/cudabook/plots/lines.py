"""Columns of a table as lines against its first column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from matplotlib.axes import Axes

from cudabook.plots import style, ticks, words
from cudabook.plots.canvas import Canvas, Paint, Stroke, house_style
from cudabook.plots.plot import Plot, finish
from cudabook.plots.series import Row, Selection, Series, row_name, select
from cudabook.records import Run

_HEIGHT = 170
_MARKERS = "osD^vPX"


@dataclass(frozen=True)
class _Axis:
    """Where each row lies along x, and the ticks."""

    places: dict[Row, float]
    ticks: list[float]
    labels: list[str]
    title: str
    log: bool = False


def _x_axis(data: Selection, log: bool) -> _Axis:
    title = words.heading(data.key)
    values = sorted(row for row in data.rows if not isinstance(row, str))
    if len(values) < len(data.rows) or (log and values[0] <= 0):
        rows: Sequence[Row] = data.rows if len(values) < len(data.rows) else values
        room = max(300 / len(rows) - 6, 60)
        labels = [style.shorten(row_name(row), room) for row in rows]
        places = {row: float(index) for index, row in enumerate(rows)}
        return _Axis(places, list(places.values()), labels, title)
    marks = values
    if len(values) > 12 and not (log and ticks.powers_of_two(values)):
        choose = ticks.logarithmic if log else ticks.linear
        marks = [tick for tick in choose(values[0], values[-1]) if values[0] <= tick <= values[-1]]
    labels = ticks.names(marks)
    if data.key.unit in ticks.BYTES and ticks.powers_of_two(marks):
        labels = [words.size(mark * ticks.BYTES[data.key.unit]) for mark in marks]
        title = data.key.label
    return _Axis({value: value for value in values}, marks, labels, title, log)


def _stroke(data: Selection, run: int, column: int) -> Stroke:
    """Colour and marker tell columns apart, and dashes GPUs. A lone column's GPUs get both."""
    index = column if len(data.columns) > 1 else run
    return Stroke(
        style.colour(index),
        style.dashes(run),
        _MARKERS[index % len(_MARKERS)],
        filled=run == 0,
        weight=1.7 if run == 0 else 1.1,
    )


def _rule(run: int) -> Stroke:
    return Stroke(dashes=style.dashes(run), weight=0.8)


def _legend(data: Selection, canvas: Canvas) -> float:
    columns: list[tuple[str, Paint | Stroke]] = []
    gpus: list[tuple[str, Paint | Stroke]] = []
    if len(data.columns) > 1:
        columns = [(data.column_name(i), _stroke(data, 0, i)) for i in range(len(data.columns))]
    for index, run in enumerate(data.runs if len(data.runs) > 1 else []):
        stroke = _stroke(data, index, 0)
        gpus.append((words.gpu(run), replace(stroke, colour=style.INK) if columns else stroke))
    rules = [(data.limit_name(rule), _rule(rule.run)) for rule in data.limits]
    return canvas.legend(canvas.legend(canvas.legend(0, columns), gpus), rules)


def _sentence(data: Selection, series: Series, axis: _Axis) -> str:
    column = data.columns[series.column]
    rows = sorted(series.points, key=axis.places.__getitem__)
    peak = max(rows, key=series.points.__getitem__)

    def at(row: Row) -> str:
        place = f"{row_name(row)} {words.unit(data.key.unit)}".rstrip()
        return f"{words.quantity(series.points[row][0], column.unit)} at {place}"

    middle = "" if peak in (rows[0], rows[-1]) else f", with a peak of {at(peak)}"
    gpu = words.gpu(data.runs[series.run])
    return f"On {gpu}, {column.label} goes from {at(rows[0])} to {at(rows[-1])}{middle}."


def _draw_roof(axes: Axes, peak: float, slope: float) -> None:
    """Straight on logarithmic axes, with its corner at the ridge."""
    left, right = axes.get_xlim()
    bottom = axes.get_ylim()[0]
    left, ridge = max(left, bottom / slope), peak / slope
    xs = [left, min(max(ridge, left), right), right]
    axes.plot(xs, [min(peak, slope * x) for x in xs], zorder=1, **_rule(0).properties())
    if left < ridge < right:
        axes.plot([ridge] * 2, [bottom, peak], zorder=1, **_rule(2).properties())
        axes.annotate(
            f"ridge: {words.number(ridge)}",
            (ridge, bottom),
            (4, 6),
            textcoords="offset points",
            size=style.SMALL,
        )


def draw_lines(data: Selection, logx: bool, logy: bool, appendix: str = "") -> Plot:
    axis = _x_axis(data, logx)
    low, high = data.extent()
    levels = ticks.logarithmic(low, high) if logy else ticks.linear(min(low, 0), max(high, 0))
    level_names = ticks.names(levels)

    canvas = Canvas()
    top = _legend(data, canvas) + 26
    left, right = max(map(style.width, level_names)) + 6, style.WIDTH - 2
    canvas.set_height(top + _HEIGHT + 36)
    title = ", ".join(filter(None, [data.title, "log scale" if logy else ""]))
    canvas.text(0, top - 17, style.shorten(title, style.WIDTH), alpha=style.MUTED)
    x_title = style.shorten(axis.title + (", log scale" if axis.log else ""), right - left)
    canvas.text((left + right) / 2, top + _HEIGHT + 28, x_title, "center", alpha=style.MUTED)

    axes = canvas.axes((left, top, right, top + _HEIGHT))
    axes.set(xscale="log" if axis.log else "linear", yscale="log" if logy else "linear")
    for series in reversed(data.series):
        rows = sorted(series.points, key=axis.places.__getitem__)
        xs = [axis.places[row] for row in rows]
        values, spreads = zip(*(series.points[row] for row in rows), strict=True)
        stroke = _stroke(data, series.run, series.column)
        every = math.ceil(len(rows) / 40)
        axes.plot(xs, values, markevery=every, clip_on=False, **stroke.properties())
        if any(spreads):
            lows = [max(v - s, levels[0]) for v, s in zip(values, spreads, strict=True)]
            highs = [v + s for v, s in zip(values, spreads, strict=True)]
            axes.vlines(xs, lows, highs, color=stroke.colour, linewidth=1)

    flat = math.log if axis.log else float
    first, last = flat(min(axis.places.values())), flat(max(axis.places.values()))
    inset = min(
        max(style.width(label) / 2 for label in ["000", *axis.labels[-1:], *axis.labels[:1]]), 60
    )
    margin = (last - first) * inset / (right - left - 2 * inset) or 1
    first, last = first - margin, last + margin
    axes.set_xlim(*((math.exp(first), math.exp(last)) if axis.log else (first, last)))
    positions = [(flat(tick) - first) / (last - first) * (right - left) for tick in axis.ticks]
    axes.set_xticks(axis.ticks, ticks.thin(positions, axis.labels))
    axes.set_yticks(levels, level_names)
    axes.set_ylim(levels[0], levels[-1])
    axes.minorticks_off()
    axes.grid(axis="y")

    for rule in data.limits:
        if rule.slope:
            _draw_roof(axes, rule.value, rule.slope)
        else:
            axes.axhline(rule.value, zorder=1, clip_on=False, **_rule(rule.run).properties())

    alt = [f"Line chart of the table {data.table}, against {words.heading(data.key)}."]
    alt += [_sentence(data, series, axis) for series in data.series]
    alt += [f"A rule marks {data.limit_name(rule)}." for rule in data.limits]
    return finish(canvas, data.runs, " ".join(alt), data.notes, appendix=appendix)


@house_style()
def lines(
    runs: Sequence[Run],
    table: str,
    columns: str | Sequence[str] | None = None,
    logx: bool = False,
    logy: bool = False,
    limit: str | None = None,
    axis: str | None = None,
) -> Plot:
    return draw_lines(select(runs, table, columns, limit, logy, axis), logx, logy)
