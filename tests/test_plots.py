"""Line, bar, grid and picture plots, drawn from made-up output."""

import base64
import io
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest
from PIL import Image

from cudabook.errors import CudabookError
from cudabook.figures.quantity import to_text
from cudabook.plots import ticks
from cudabook.plots.bars import bars
from cudabook.plots.grid import grid
from cudabook.plots.lines import lines
from cudabook.plots.pictures import pictures
from cudabook.plots.roofline import roofline
from cudabook.records import Machine, Outcome, Run, parse_metrics

OUTPUT = """peak = 60 GB/s
ramp = picture 2x2 0040c0ff
torn = picture 2x2 0040
# copies
size (KiB) | pageable (GB/s) | pinned (GB/s)
4 | 0.5 ±0.1 | 0.75 ±0.25
1024 | 8 | 30 ±2
262144 | 9 | 53

# ladder
rung | speed (GB/s) | verdict
naive | 300 ±10 | slow
tiled | 2700 | fine
copy | 3000 | fine

# owners
row | 0 | 1
0 | 0 | 1
1 | 2 | 3
"""


def run(output=OUTPUT, gpu="NVIDIA H100 80GB HBM3", recorded=True):
    return Run(
        "demo", "f", "2026-01-02", Machine(gpu), "nvcc", Outcome.SUCCESS,
        metrics=parse_metrics(output), recorded=recorded,
    )  # fmt: skip


def texts(plot):
    return [node.text for node in ElementTree.fromstring(plot.html).findall(".//{*}text")]


EVERY_KIND = [
    lambda runs: lines(runs, "copies", logx=True, limit="peak"),
    lambda runs: bars(runs, "ladder", "speed", baseline="copy", limit="peak"),
    lambda runs: grid(runs, "owners"),
    lambda runs: pictures(runs, "ramp"),
]


@pytest.mark.parametrize("draw", [bars, lines])
def test_a_page_can_name_the_value_axis(draw):
    runs = [run("# sizes\nrows | ours (%) | theirs (%)\n1 | 90 | 80\n2 | 95 | 85\n")]
    assert "sizes (%)" in texts(draw(runs, "sizes"))
    named = texts(draw(runs, "sizes", axis="$of$ <cuBLAS>"))
    assert "$of$ <cuBLAS>" in named and "sizes (%)" not in named


@pytest.mark.parametrize("draw", EVERY_KIND)
def test_a_plot_is_repeatable_and_can_sit_in_any_page(draw):
    plot = draw([run()])
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "red", "font.size": 30}):
        assert draw([run()]).html == plot.html
    assert "currentColor" in plot.html
    assert not re.search(r' id=|<style|<script|url\(|href="(?!data:)|#ffffff', plot.html)
    assert ElementTree.fromstring(plot.html).find(".//{*}svg").get("aria-label") == plot.alt
    assert "Recorded on NVIDIA H100 80GB HBM3, 2026-01-02." in plot.caption
    assert plot.figure.get_figwidth() == 5
    assert ElementTree.fromstring(plot.svg).find("{*}title").text == plot.alt


@pytest.mark.parametrize("draw", EVERY_KIND)
def test_a_notebook_gets_a_png_and_no_svg_whose_words_would_run_together(draw):
    other = replace(run(), machine=replace(run().machine, gpu="Tesla T4"))
    shown = draw([run(), other])._repr_mimebundle_()
    assert "<svg" not in shown["text/html"] and shown["image/png"] in shown["text/html"]
    image = Image.open(io.BytesIO(base64.b64decode(shown["image/png"])))
    assert image.width > 1000 and image.convert("L").getextrema()[0] < 60


def test_lines_draw_the_printed_values_their_spread_and_the_limit():
    plot = lines([run()], "copies", ["pinned"], logx=True, limit="peak")
    axes = plot.figure.axes[1]
    assert axes.lines[0].get_xydata().tolist() == [[4, 0.75], [1024, 30], [262144, 53]]
    assert axes.collections[0].get_segments()[1].tolist() == [[1024, 28], [1024, 32]]
    assert list(axes.lines[1].get_ydata()) == [60, 60]
    assert {"4 KiB", "1 MiB", "256 MiB", "peak: 60 GB/s"} <= set(texts(plot))
    assert "pinned goes from 0.75 GB/s at 4 KiB to 53 GB/s" in plot.alt


def test_bars_carry_their_values_and_their_share_of_the_baseline():
    plot = bars([run()], "ladder", "speed", baseline="copy")
    drawn = plot.figure.axes[1].containers[-1]
    assert [bar.get_width() for bar in drawn] == [300, 2700, 3000]
    assert drawn[0].get_facecolor() == drawn[1].get_facecolor() != drawn[2].get_facecolor()
    assert {"naive", "2,700", "10%", "90%"} <= set(texts(plot))


def test_a_students_edited_run_is_theirs_and_need_not_match_the_recorded_one():
    mine = run("# ladder\nrung | speed (GB/s)\nmine | 123\ncopy | 246", "Tesla T4", recorded=False)
    plot = bars([mine, run()], "ladder", "speed", baseline="copy")
    assert {"your T4", "H100", "mine", "tiled", "123", "50%", "2,700"} <= set(texts(plot))
    assert plot.caption.startswith("Your run on Tesla T4. Recorded on NVIDIA H100")


@pytest.mark.parametrize(
    "other", ["", OUTPUT.replace("(GB/s)", "(MB/s)"), OUTPUT.replace("KiB", "B")]
)
def test_a_run_without_the_table_or_in_other_units_is_left_out_and_named(other):
    plot = lines([run(), run(other, "NVIDIA H200")], "copies")
    assert len(plot.figure.axes[1].lines) == 2
    assert "The run on H200 has no such figures" in plot.caption


def test_values_that_cannot_be_drawn_are_counted():
    plot = lines([run("# t\nn | e\n0 | 0\n1 | nan\n2 | 5")], "t", "e", logx=True, logy=True)
    assert "Left out as zero, negative or not a number: 2 values." in plot.caption


@pytest.mark.parametrize("rows", ["1 | 0", "1 | 7", "a | -3\nb | -2", "1 | 1e-9\n2 | 1e12"])
@pytest.mark.parametrize("draw", [lines, bars])
def test_every_value_lies_inside_the_axes(draw, rows):
    axes = draw([run(f"# t\nn | v\n{rows}")], "t").figure.axes[1]
    low, high = axes.get_ylim() if draw is lines else axes.get_xlim()
    assert all(low <= float(row.split("|")[1]) <= high for row in rows.splitlines())


def test_equal_grids_share_a_panel_and_different_ones_do_not():
    same = grid([run(), run(gpu="NVIDIA H200")], "owners")
    assert texts(same).count("3") == 1
    assert "same on each" in same.caption
    differing = grid([run(), run(OUTPUT.replace("2 | 3", "2 | 9"), "NVIDIA H200")], "owners")
    assert {"H100", "H200", "3", "9"} <= set(texts(differing))


def test_a_picture_keeps_its_pixels():
    image = pictures([run()], "ramp").figure.axes[1].images[0]
    assert image.get_array().tolist() == [[0, 0x40], [0xC0, 0xFF]]


@pytest.mark.parametrize("name", ["<script>", "k<T>&", "$x$", "=1+1", "#1f2328", "行列"])
def test_text_from_a_program_stays_text(name):
    plot = bars([run(f"# t\nn | v\n{name} | 1\nbell\a | 2")], "t")
    assert name in texts(plot)
    assert "<script" not in plot.html + plot.svg


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda runs: lines(runs, "copy"), "no table 'copy'. Its tables: copies, ladder, owners"),
        (lambda runs: lines(runs, "copies", "pined"), "Its columns: size, pageable, pinned"),
        (lambda runs: lines(runs, "copies", []), "Name a column"),
        (lambda runs: lines(runs, "copies", limit="top"), "no figure 'top'.*Its figures: peak"),
        (lambda runs: bars(runs, "ladder", "verdict"), "holds no number"),
        (lambda runs: bars(runs, "ladder", baseline="cub"), "The rows: naive, tiled, copy"),
        (lambda runs: grid(runs, "cells"), "no table 'cells'"),
        (lambda runs: pictures(runs, "peak"), "Its pictures: ramp, torn"),
        (lambda runs: pictures(runs, "torn"), "takes 8 hex digits, but demo printed 4"),
        (lambda runs: pictures(runs), "Name the pictures"),
    ],
)
def test_a_wrong_name_says_what_there_is(draw, message):
    with pytest.raises(CudabookError, match=message):
        draw([run()])


def test_tick_names_are_short_and_do_not_touch():
    assert ticks.names([16, 2**20]) == ["16", "1Mi"]
    assert ticks.names([500, 5e6]) == ["500", "5M"]
    assert ticks.thin([0, 20, 40, 60], ["1,000"] * 4) == ["1,000", "", "1,000", ""]


def test_importing_the_facade_does_not_import_matplotlib():
    code = "import sys; from cudabook import plot; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_roof_has_its_corner_at_the_ridge_and_only_its_own_cards_points():
    rates = "peak = 600\nbus = {}\n# rates\nintensity | measured\n1 | {}\n4 | 90\n64 | 550\n"
    runs = [run(rates.format(30, 25)), run(rates.format(50, 45), "NVIDIA H200")]
    plot = roofline(runs, "rates", "measured", "bus", "peak")
    points, roof, _ = plot.figure.axes[1].lines
    assert list(points.get_ydata()) == [25, 90, 550]
    start, corner, end = roof.get_xydata().tolist()
    assert corner == [20, 600] and start[1] == 30 * start[0] and end[1] == 600
    first, other = plot.html.split("Compare with H200")
    assert "ridge: 20" in first and "ridge: 12" in other and "H200" not in first


def test_each_cards_limit_has_its_own_mark():
    runs = [run(), run(gpu="NVIDIA H200"), run(gpu="Tesla T4")]
    legend, drawn = bars(runs, "ladder", "speed", limit="peak").figure.axes
    marks = [line.get_marker() for line in drawn.lines]
    assert len(set(marks)) == 3 and [line.get_marker() for line in legend.lines] == marks


def test_an_axis_of_several_columns_says_what_they_measure():
    output = "# wrong answers\ndistance | plain (%) | barrier (%)\n1 | 5 | 0\n2 | 9 | 0\n"
    assert "wrong answers (%)" in texts(lines([run(output)], "wrong_answers"))


@pytest.mark.parametrize(("speed", "reads"), [(3058, "102.5%"), (3057, "102.5%"), (3096, "104%")])
def test_a_percentage_reads_the_same_in_a_plot_and_in_a_sentence(speed, reads):
    output = f"# ladder\nrung | speed\nwide | {speed}\ncopy | 2983\n"
    assert reads in texts(bars([run(output)], "ladder", "speed", baseline="copy"))
    assert to_text(float(f"{100 * speed / 2983:.4g}"), "%") == reads
