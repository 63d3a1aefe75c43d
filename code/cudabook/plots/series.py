"""Pick columns out of the runs' tables. The first run must have them; the others may not."""

from collections.abc import Sequence
from dataclasses import dataclass

from cudabook.errors import CudabookError
from cudabook.plots import words
from cudabook.plural import count
from cudabook.records import Metric, Run
from cudabook.records.metrics import identifier

Row = float | str
#: What columns of one unit have in common. For other units, the table's name has to say.
_MEASURES = (
    {unit: "time" for _, unit in words.TIME_UNITS}
    | dict.fromkeys(("GFLOP/s", "TFLOP/s"), "speed")
    | {"GB/s": "bandwidth"}
)
#: A spread below this share of its value hides behind the marker.
_VISIBLE_SPREAD = 0.015


@dataclass(frozen=True)
class Series:
    """One column of one run. `points` maps a row to its value and spread."""

    run: int
    column: int
    points: dict[Row, tuple[float, float]]


@dataclass(frozen=True)
class Limit:
    """With a `slope`, the limit at x is the lower of `value` and `slope * x`: a roofline."""

    run: int
    label: str
    value: float
    slope: float | None = None


@dataclass(frozen=True)
class Selection:
    """`key` and `columns` are sample cells, which carry the headings and units."""

    runs: list[Run]
    key: Metric
    columns: list[Metric]
    rows: list[Row]
    series: list[Series]
    limits: list[Limit]
    notes: list[str]
    table: str = ""
    #: The page's own words for the value axis.
    axis: str | None = None

    @property
    def unit(self) -> str | None:
        """The unit of all the columns, or None if they differ."""
        units = {column.unit for column in self.columns}
        return units.pop() if len(units) == 1 else None

    @property
    def title(self) -> str:
        """What the value axis shows."""
        if self.axis:
            return words.printable(self.axis)
        if len(self.columns) == 1:
            return words.heading(self.columns[0])
        unit = words.unit(self.unit or "")
        measure = _MEASURES.get(unit) or self.table.replace("_", " ")
        return f"{measure} ({unit})" if unit else measure

    def column_name(self, index: int) -> str:
        column = self.columns[index]
        return words.heading(column) if self.unit is None else column.label

    def limit_name(self, limit: Limit) -> str:
        owner = f", {words.gpu(self.runs[limit.run])}" if len(self.runs) > 1 else ""
        return f"{limit.label}{owner}: {words.quantity(limit.value, self.unit or '')}"

    def extent(self) -> tuple[float, float]:
        """The least and greatest value to be drawn."""
        values = [limit.value for limit in self.limits]
        for series in self.series:
            for value, spread in series.points.values():
                values += [value, value + spread]
        return min(values), max(values)


def row_name(row: Row) -> str:
    return words.printable(row) if isinstance(row, str) else f"{row:.12g}"


def _sample(cells: dict[Row, Metric]) -> Metric:
    return next(iter(cells.values()))


def _read(run: Run, table: str, names: Sequence[str]) -> list[dict[Row, Metric]]:
    """The first column, then those named."""
    columns = run.columns(identifier(table))
    picked = [next(iter(columns.values()))]
    for name in names:
        cells = columns.get(identifier(name))
        if cells is None:
            raise CudabookError(
                f"The table '{table}' of {run.program} has no column '{name}'. "
                f"Its columns: {', '.join(columns)}."
            )
        if all(isinstance(cell.value, str) for cell in cells.values()):
            raise CudabookError(f"The column '{name}' of {run.program} holds no number to draw.")
        picked.append(cells)
    return picked


def printed_limit(run: Run, name: str) -> tuple[str, float]:
    metric = run.metrics.get(name) or run.metrics.get(identifier(name))
    if metric is None or isinstance(metric.value, str):
        known = [k for k, m in run.metrics.items() if not m.table and not isinstance(m.value, str)]
        raise CudabookError(
            f"{run.program} printed no figure '{name}' to draw as a limit. "
            f"Its figures: {', '.join(known) or 'none'}."
        )
    return metric.label or name, metric.value


def select(
    runs: Sequence[Run],
    table: str,
    columns: str | Sequence[str] | None,
    limit: str | None,
    log: bool,
    axis: str | None = None,
) -> Selection:
    """With no `columns`, all that hold numbers. A `log` axis takes only positive values."""
    if columns is None:
        columns = [
            name
            for name, cells in list(runs[0].columns(identifier(table)).items())[1:]
            if not all(isinstance(cell.value, str) for cell in cells.values())
        ]
    names = [columns] if isinstance(columns, str) else list(columns)
    if not names:
        raise CudabookError(f"Name a column of numbers to draw from the table '{table}'.")
    key, *samples = map(_sample, _read(runs[0], table, names))
    kept: list[Run] = []
    rows: dict[Row, None] = {}
    series, limits, notes, hidden = [], [], [], 0
    for run in runs:
        try:
            (keys,) = _read(run, table, [])
        except CudabookError:
            keys = {}
        mine = []
        for index, sample in enumerate(samples if keys and _sample(keys).unit == key.unit else []):
            cells = run.columns(identifier(table)).get(sample.column or "", {})
            points = {
                row: (cell.value, abs(cell.spread or 0.0))
                for row, cell in cells.items()
                if not isinstance(cell.value, str)
                and cell.unit == sample.unit
                and (cell.value > 0 or not log)
            }
            if points:
                mine.append(Series(len(kept), index, points))
            hidden += len(cells) - len(points) if points or not kept else 0
        if not mine and not kept:
            raise CudabookError(f"The table '{table}' has no value above zero for a log axis.")
        if not mine:
            notes.append(f"The run on {words.gpu(run)} has no such figures to compare.")
            continue
        if limit is not None:
            try:
                label, value = printed_limit(run, limit)
                limits += [Limit(len(kept), label, value)] if value > 0 or not log else []
            except CudabookError:
                # A program may know no limit for the reader's card, though it did for the book's.
                if not kept and (run.recorded or len(runs) == 1):
                    raise
        rows |= dict.fromkeys(keys)
        series += mine
        kept.append(run)
    if any(s > _VISIBLE_SPREAD * abs(v) for one in series for v, s in one.points.values()):
        notes.append("Whiskers show the spread.")
    if hidden:
        reason = "zero, negative or not a number" if log else "not a number"
        notes.append(f"Left out as {reason}: {count(hidden, 'value')}.")
    return Selection(kept, key, samples, list(rows), series, limits, notes, table, axis)
