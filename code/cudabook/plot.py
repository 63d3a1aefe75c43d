"""Plots by program name, for pages and notebooks: your run, beside the book's recorded ones.

Each function returns an object that IPython displays. Its `figure` is the matplotlib figure.
matplotlib is imported on the first call, so that a page without plots does not wait for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cudabook.plots.plot import Plot
    from cudabook.records import Run


def _runs(program: str) -> Sequence[Run]:
    from cudabook.notebook import session

    runs = session.runs(program)
    measured = [run for run in runs if not run.simulated]
    (measured or runs)[0].require_measured("plotted")
    if len(measured) < len(runs):
        print("Your run was simulated, so it is not drawn. These are the book's, of its own code.")
    return measured


def timeline(program: str, zoom: str | None = None) -> Plot:
    """The host and device lanes of the whole run, or of the NVTX range `zoom`."""
    from cudabook.plots.timeline import timeline

    return timeline(_runs(program), zoom, strict=True)


def lines(
    program: str,
    table: str,
    columns: str | Sequence[str] | None = None,
    *,
    logx: bool = False,
    logy: bool = False,
    limit: str | None = None,
    axis: str | None = None,
) -> Plot:
    """Columns of a printed table against its first. `limit` is a figure to draw as a rule."""
    from cudabook.plots.lines import lines

    return lines(_runs(program), table, columns, logx, logy, limit, axis)


def roofline(program: str, table: str, column: str, bandwidth: str, peak: str) -> Plot:
    """A column of rates against intensity, under the roof that two printed figures give."""
    from cudabook.plots.roofline import roofline

    return roofline(_runs(program), table, column, bandwidth, peak)


def bars(
    program: str,
    table: str,
    columns: str | Sequence[str] | None = None,
    *,
    baseline: str | float | None = None,
    limit: str | None = None,
    log: bool = False,
    axis: str | None = None,
) -> Plot:
    """A bar for each row and column. The other rows are compared with the row `baseline`."""
    from cudabook.plots.bars import bars

    return bars(_runs(program), table, columns, baseline, limit, log, axis)


def grid(program: str, table: str) -> Plot:
    """A printed table of numbers as coloured cells."""
    from cudabook.plots.grid import grid

    return grid(_runs(program), table)


def pictures(program: str, *names: str) -> Plot:
    """Printed pictures, side by side."""
    from cudabook.notebook import session
    from cudabook.plots.pictures import pictures

    return pictures(session.runs(program), *names)
