"""A bar for each row of a table, with the values beside them as a table of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.colors import to_rgba

from cudabook.errors import CudabookError
from cudabook.figures.quantity import ends_in_a_half
from cudabook.plots import style, ticks, words
from cudabook.plots.canvas import Box, Canvas, Paint, Stroke, house_style
from cudabook.plots.plot import Plot, finish
from cudabook.plots.series import Row, Selection, Series, row_name, select
from cudabook.records import Run

_LONGEST_SIDE_LABEL = 96
#: The thickness of the first run's bar when it is alone, and when others lie under it.
_ALONE, _FIRST, _OTHER = 11.0, 8.0, 4.5
_RULES = "|Do^s"


@dataclass(frozen=True)
class _Bar:
    y: float
    height: float
    value: float
    spread: float
    paint: Paint
    run: int


@dataclass(frozen=True)
class _Value:
    """A bar's figures, in its GPU's column. `share` compares it with the baseline."""

    y: float
    run: int
    text: str
    share: str


def _baseline(data: Selection, name: Row | None) -> Row | None:
    if name is None:
        return None
    mine = [row for series in data.series if series.run == 0 for row in series.points]
    for row in mine:
        if row_name(row) == row_name(name):
            return row
    known = ", ".join(map(row_name, dict.fromkeys(mine)))
    raise CudabookError(f"There is no row '{name}' to use as the baseline. The rows: {known}.")


def _paint(colour: str, run: int) -> Paint:
    """The first run is solid. Those that it is compared with are outlined, and ever paler."""
    return Paint(colour) if run == 0 else Paint(colour, 0.4 / run**3, outline=True)


def _rule(run: int) -> Stroke:
    """Each GPU's limit has a shape of its own."""
    return Stroke(dashes="none", marker=_RULES[run % len(_RULES)], filled=run < 2)


def _share(series: Series, row: Row, baseline: Row | None) -> str:
    reference = series.points[baseline][0] if baseline in series.points else 0
    if not reference:
        return ""
    ratio = series.points[row][0] / reference
    if ratio >= 10:
        return f"{words.number(ratio)}×"
    # A sentence would quote this percentage from the four digits that a program prints.
    decimal = ratio < 0.0995 or ends_in_a_half(round(100 * ratio, 1))
    return f"{ratio:.{int(decimal)}%}"


def _legend(data: Selection, canvas: Canvas) -> float:
    grouped = len(data.columns) > 1
    keys: list[tuple[str, Paint | Stroke]] = []
    if grouped:
        keys += [(data.column_name(i), Paint(style.colour(i))) for i in range(len(data.columns))]
    if len(data.runs) > 1:
        colour = style.GREY if grouped else style.colour(0)
        keys += [(words.gpu(run), _paint(colour, i)) for i, run in enumerate(data.runs)]
    rules = [(data.limit_name(rule), _rule(rule.run)) for rule in data.limits]
    return canvas.legend(canvas.legend(0, keys), rules)


def _stack(
    data: Selection, row: Row, baseline: Row | None, y: float
) -> tuple[list[_Bar], list[_Value], float]:
    """One row's bars from `y` down, column by column, and where they end."""
    drawn, values = [], []
    alone = len(data.runs) == 1
    heights = [_ALONE] if alone else [_FIRST, *[_OTHER] * (len(data.runs) - 1)]
    for column in range(len(data.columns)):
        apart = row == baseline and len(data.columns) == 1
        for series in data.series:
            if series.column == column and row in series.points:
                value, spread = series.points[row]
                run, height = series.run, heights[series.run]
                paint = _paint(style.GREY if apart else style.colour(column), run)
                middle = y + sum(heights[:run]) + height / 2
                drawn.append(_Bar(middle, height - 0.9 * (not alone), value, spread, paint, run))
                # Three GPUs' shares would leave no room for the bars.
                share = _share(series, row, baseline) if run == 0 or len(data.runs) < 3 else ""
                values.append(_Value(y + sum(heights) / 2, run, words.number(value), share))
        y += sum(heights) + 1.5
    return drawn, values, y - 1.5


def _write_values(canvas: Canvas, data: Selection, values: list[_Value], top: float) -> float:
    """A column for each GPU, from the right. Returns where the leftmost starts."""
    right = style.WIDTH
    for index, run in reversed(list(enumerate(data.runs))):
        mine = [value for value in values if value.run == index]
        heading = style.shorten(words.gpu(run), 52) if len(data.runs) > 1 else ""
        canvas.text(right, top - 8, heading, "right", alpha=style.MUTED)
        shares = max(style.width(value.share) + 6 if value.share else 0 for value in mine)
        for value in mine:
            weight = "bold" if index == 0 else "normal"
            canvas.text(right - shares, value.y, value.text, "right", weight=weight)
            canvas.text(right, value.y, value.share, "right", alpha=style.MUTED)
        numbers = max(style.width(value.text) for value in mine)
        right -= max(numbers + shares, style.width(heading)) + 9
    return right


def _draw_bars(canvas: Canvas, data: Selection, drawn: list[_Bar], box: Box, log: bool) -> None:
    left, top, right, bottom = box
    low, high = data.extent()
    marks = ticks.logarithmic(low / 1.5, high) if log else ticks.linear(min(low, 0), max(high, 0))
    start, end = marks[0], 1.02 * (high if high > max(marks[0], 0) else marks[-1])
    marks = [mark for mark in marks if mark <= end]
    axes = canvas.axes(box)
    axes.set(xscale="log" if log else "linear", xlim=(start, end), ylim=(bottom, top), yticks=[])
    ys, heights = [bar.y for bar in drawn], [bar.height for bar in drawn]
    base = start if log else 0
    axes.barh(ys, end - start, heights, start, color=style.INK, alpha=0.05, linewidth=0)
    axes.barh(
        ys,
        [bar.value - base for bar in drawn],
        heights,
        base,
        color=[to_rgba(bar.paint.colour, bar.paint.opacity) for bar in drawn],
        edgecolor=[bar.paint.colour if bar.paint.outline else "none" for bar in drawn],
        linewidth=0.6,
    )
    if spread := [bar for bar in drawn if bar.spread]:
        lows = [max(bar.value - bar.spread, start) for bar in spread]
        highs = [bar.value + bar.spread for bar in spread]
        axes.hlines([bar.y for bar in spread], lows, highs, color=style.INK, linewidth=1.1)
    for rule in data.limits:
        mine = [bar for bar in drawn if bar.run == rule.run]
        look = _rule(rule.run).properties()
        if rule.run == 0:
            look["markersize"] = mine[0].height
        axes.plot([rule.value] * len(mine), [bar.y for bar in mine], clip_on=False, **look)
    shares = (axes.transScale + axes.transLimits).transform([(mark, top) for mark in marks])[:, 0]
    axes.set_xticks(marks, ticks.thin(list(shares * (right - left)), ticks.names(marks)))
    axes.minorticks_off()
    title = style.shorten(", ".join(filter(None, [data.title, "log scale" if log else ""])), 240)
    canvas.text((left + right) / 2, bottom + 27, title, "center", alpha=style.MUTED)


def _sentence(data: Selection, series: Series) -> str:
    column = data.columns[series.column]
    values = "; ".join(
        f"{row_name(row)}, {words.quantity(value, column.unit)}"
        for row, (value, _) in list(series.points.items())[:20]
    )
    return f"{column.label} on {words.gpu(data.runs[series.run])}: {values}."


@house_style()
def bars(
    runs: Sequence[Run],
    table: str,
    columns: str | Sequence[str] | None = None,
    baseline: Row | None = None,
    limit: str | None = None,
    log: bool = False,
    axis: str | None = None,
) -> Plot:
    data = select(runs, table, columns, limit, log, axis)
    baseline = _baseline(data, baseline)
    widest = max(style.width(row_name(row), style.TEXT) for row in data.rows)
    above = widest > _LONGEST_SIDE_LABEL - 20 * (len(data.runs) > 2)
    left = 1.0 if above else widest + 10

    canvas = Canvas()
    numbered = not any(isinstance(row, str) for row in data.rows)
    y = top = _legend(data, canvas) + (17 if numbered or len(data.runs) > 1 else 4)
    if numbered:
        canvas.text(0, top - 8, style.shorten(words.heading(data.key), 180), alpha=style.MUTED)
    drawn: list[_Bar] = []
    values: list[_Value] = []
    for row in data.rows:
        more, figures, end = _stack(data, row, baseline, y + 13 * above)
        name = style.shorten(row_name(row), style.WIDTH - 20, style.TEXT)
        place = (left, y + 6) if above else (left - 6, (y + end) / 2)
        weight = "bold" if row == baseline else "normal"
        canvas.text(*place, name, "left" if above else "right", style.TEXT, weight=weight)
        drawn += more
        values += figures
        y = end + 7
    canvas.set_height(y + 32)
    right = max(_write_values(canvas, data, values, top), left + 20)
    _draw_bars(canvas, data, drawn, (left, top, right, y - 2), log)

    alt = [f"Bar chart of the table {table}.", *(_sentence(data, one) for one in data.series)]
    alt += [f"A rule marks {data.limit_name(rule)}." for rule in data.limits]
    notes = list(data.notes)
    if baseline is not None:
        notes.append(f"Percentages are of “{row_name(baseline)}” on the same GPU.")
    return finish(canvas, data.runs, " ".join(alt), notes)
