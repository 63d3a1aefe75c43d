"""The real book: its checks, its extent, its programs, and the notebooks that it exports."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from dataclasses import replace

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_notebook
from simulator.test_book import COMPARED as SIMULATED
from support import ROOT, cudabook

from cudabook.book.blocks.measurements import measurement
from cudabook.book.book import Book
from cudabook.book.ladders import HEADLINE, all_ladders
from cudabook.book.render import render
from cudabook.book.roles import Resolver
from cudabook.book.tasks import tasks_among
from cudabook.checks import all_problems
from cudabook.diagnosis import judge
from cudabook.export.address import Address
from cudabook.export.notebook import notebook_path
from cudabook.export.trial import run_notebook
from cudabook.toolchain.toolkit import require_toolkit
from cudabook.toolchain.tracer import host_shim, tracer

BOTH_CARDS = {"H100", "H200"}


@pytest.fixture(scope="module")
def course():
    return Book(ROOT)


def test_check_is_clean(course):
    assert [str(problem) for problem in all_problems(course)] == []


@pytest.mark.parametrize(
    ("line", "credited"),
    [
        ('of("hgemm-shapes").percent_across_shapes - 105', ["hgemm-shapes"]),
        ('percent_before / of("hgemm-shapes").percent_before', ["sgemm-shapes", "hgemm-shapes"]),
        ("percent_before", ["sgemm-shapes"]),
    ],
)
def test_a_measurement_links_the_runs_that_its_figures_come_from(course, line, credited):
    page = course.member("hopper", "4")
    block = next(piece for piece in page.pieces if piece.kind == "measurement")
    table = measurement(course, page, replace(block, body=f"Mean :: {line}"))
    assert re.findall(r"\{transcript\}`([\w-]+) <[^>]*h200", table) == credited

    alone = replace(page, pieces=[replace(block, body=f"Mean :: {line}")])
    render(resolver := Resolver(course, alone))
    assert {name.rpartition("/")[2] for name in resolver.programs} == set(credited)


def test_no_page_sets_one_cards_figures_beside_anothers_in_its_prose(course):
    class Noting(Resolver):
        def mark_figure(self, text, run):
            cards[self.page.file].add(run.machine.gpu)
            return text

    cards = defaultdict(set)
    for page in course.pages.values():
        render(Noting(course, page))
    assert len(cards) > 100
    assert [file for file, named in cards.items() if len(named - {None}) > 1] == []


def test_the_course_is_whole(course):
    assert [day.day for day in course.of_kind("day")] == list(range(1, 31))
    assert [len(course.of_kind(track)) for track in ("pytorch", "hopper")] == [10, 5]
    assert len(course.of_kind("term")) >= 100 and len(course.of_kind("error")) >= 42


def test_every_ladder_reaches_its_must_on_both_cards(course):
    ladders = [ladder for ladder in all_ladders(course) if "must" in ladder.about]
    numbers = {"day": {6, 17, 18, 19, 21, 27, 28, 29, 30}, "pytorch": {2, 3, 4, 5, 6, 7, 10}}
    for kind, expected in numbers.items():
        assert {ladder.day.number for ladder in ladders if ladder.day.kind == kind} == expected
    for ladder in ladders:
        runs = list(filter(course.is_reference, ladder.runs))
        assert {run.machine.short_name for run in runs} == BOTH_CARDS, ladder.day.file
        for run in runs:
            assert run.metrics[HEADLINE].value >= ladder.about["must"], run.program


def test_every_sweep_reaches_its_musts_on_both_cards(course):
    sweeps = [ladder for ladder in all_ladders(course) if "across" in ladder.about]
    assert len(sweeps) == 4
    for sweep in sweeps:
        goals = sweep.about["across"]
        runs = list(filter(course.is_reference, sweep.runs))
        assert {run.machine.short_name for run in runs} == BOTH_CARDS, sweep.day.number
        for run in runs:
            assert run.metrics["percent_across_shapes"].value >= goals["must"], run.program
            assert run.metrics["percent_at_worst_shape"].value >= goals["worst"], run.program


def test_every_lesson_of_the_tracks_has_run_on_both_cards(course):
    names = [name for name in course.programs if name.startswith(("pytorch/", "hopper/"))]
    assert len(names) > 60
    for name in names:
        assert {run.machine.short_name for run in course.runs(name)} == BOTH_CARDS, name


def test_every_hard_problem_has_a_speed_on_both_cards_beside_one_baseline(course):
    hard = [t for t in tasks_among(ROOT, course.pages.values()) if t.difficulty == "hard"]
    assert len(hard) == 15
    for task in hard:
        runs = course.runs(f"practice/{task.slug}/{task.slug}-speed")
        assert {run.machine.short_name for run in runs} == BOTH_CARDS, task.slug
        assert len({tuple(run.metrics) for run in runs}) == 1, task.slug


def test_every_starter_fails_and_every_solution_passes(course):
    starters = [name for name, program in course.programs.items() if program.options.exercise]
    assert sum(name.startswith("day") for name in starters) == 30
    for name in starters:
        assert all("FAIL" in run.output and run.exit_code for run in course.runs(name)), name
        for run in course.runs(f"{name}-solution"):
            assert run.output.splitlines()[-1].startswith("PASS") and run.exit_code == 0, name


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("no-bounds-check", "is a bounds check missing?"),
        ("constant", "got 1\n"),
        ("nan", "1 of the 255 elements is NaN"),
        ("rounds-down", "the last element was never written"),
    ],
)
def test_the_checker_rejects_a_wrong_answer(course, mistake, said):
    for run in course.runs(f"day05-vector-add/exercises/saxpy-wrong-{mistake}"):
        assert run.exit_code == 1 and said in run.output


@pytest.mark.slow
def test_no_correct_program_of_the_book_gets_a_finding(course):
    found = {
        (name, finding.rule)
        for name, program in course.programs.items()
        if program.options.expect == ("success",)
        and not (program.options.exercise or name.endswith("/broken"))
        for run in course.runs(name)
        for finding in judge(program, run).findings
    }
    # Day 1's Experiment deletes the wait on purpose.
    assert found == {("day01-first-kernel/no-wait", "ends-without-waiting")}


def test_evidence_holds_no_path_of_the_machine():
    for path in (ROOT / "evidence").rglob("run-*"):
        assert not re.search(r"/tmp/|/home/|/root/|tmpxft|GPU-[0-9a-f]{8}", path.read_text()), path


@pytest.mark.slow
def test_every_program_compiles_for_a_t4(course):
    """The simulator's sweeps build their programs for sm_75, but without cuBLAS's calls."""
    whole = course.with_drafts
    swept = {*SIMULATED, *(n for n in whole.programs if re.match(r"practice/|day.*/exercises/", n))}
    left = {
        whole.catalog.files[name]
        for name, program in whole.programs.items()
        if name not in swept or any(file.name == "blas.cuh" for file in program.files)
    }
    assert not host_shim().problem and not tracer(require_toolkit()).problem
    done = cudabook("compile", *sorted(left), cwd=ROOT, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 0, done.stdout[-6000:]


@pytest.mark.slow
def test_tile_programs_compile_or_fail_as_recorded():
    nvcc = ROOT / ".tools/cuda-13.5/nvidia/cu13/bin/nvcc"
    if not nvcc.is_file():
        pytest.skip(f"needs a toolkit that knows __tile__: make {nvcc.relative_to(ROOT)}")
    day = ROOT / "code/day08-execution-spaces"
    done = cudabook(
        "compile", day / "calls", day / "tile-add.cu", cwd=ROOT, CUDABOOK_NVCC=str(nvcc)
    )
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout[-6000:]


@pytest.mark.slow
def test_every_page_with_code_is_a_plain_valid_notebook(course, site):
    pages = [
        p
        for p in course.pages.values()
        if any(x.kind in ("code-cell", "exercise") for x in p.pieces)
    ]
    assert len(pages) >= 50
    for page in pages:
        path = site / f"notebooks/{page.name.removeprefix('book/')}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert notebook.metadata.colab.gpuType == "T4"
        for cell in notebook.cells:
            myst = r"\{[\w-]+\}`|```\{|^:::|^\+\+\+|^:\w+: "
            myst += r"|\]\((?!https?:|data:)[^)\s]*(\.md|\.html|/)"
            paths = r'#include "[^"]*/|(?<![\w/.-])(day\d\d-[\w-]+|errors|evidence)/\w'
            found = re.search(
                f"{myst}|{paths}",
                re.sub(r"base64,[^)]*|recorded = .*", "", cell.source, flags=re.S),
                re.M,
            )
            assert not found, (path.name, found)


@pytest.mark.slow
def test_notebooks_run_to_their_end_without_a_gpu(site):
    names = ("days/03-setup", "days/17-transpose", "errors/only-part-of-the-array-is-right")
    chosen = [site / f"notebooks/{name}.ipynb" for name in names]
    done = cudabook("notebooks", "--jobs", 2, *chosen, cwd=ROOT, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 0 and done.stdout.count("replayed") == 3, done.stdout


def test_a_trial_names_the_claims_that_differed(tmp_path):
    source = """from cudabook.notebook import student
student._own, student.holds = lambda name: None, lambda code, *runs: eval(code)
student.claims(("One is less.", "p", "1 < 2"), ("Two is less.", "p", "2 < 1"))"""
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path := tmp_path / "n.ipynb")
    assert run_notebook(path) == ("1 of its claims differed\n  Two is less.", None)


def test_the_site_is_deployed_as_an_artifact_and_colab_finds_its_notebooks():
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())["jobs"]
    assert jobs["deploy"]["permissions"] == {"id-token": "write", "pages": "write"}
    assert jobs["deploy"]["steps"][0]["uses"].startswith("actions/deploy-pages@")
    download, push = jobs["notebooks"]["steps"]
    branch, folder = push["run"].split()[-1], download["with"]["path"]
    colab = Address(github="o/n").colab(notebook_path("book/days/01"))
    assert colab.endswith(f"/blob/{branch}/{folder}/days/01.ipynb")


def test_the_workflows_pass_actionlint():
    path = os.pathsep.join([str(ROOT / ".tools/conda/bin"), os.environ["PATH"]])
    if not (actionlint := shutil.which("actionlint", path=path)):
        pytest.skip("needs actionlint, which .ci/run installs")
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    done = subprocess.run([actionlint, *workflows], cwd=ROOT, capture_output=True, text=True)
    assert len(workflows) == 3 and done.returncode == 0, done.stdout + done.stderr


def test_the_instructors_plan_has_every_day_and_sets_no_problem_too_early(course):
    weeks = re.findall(r"^\| \d+ \|.*", (ROOT / "book/instructors.md").read_text(), re.M)
    taught = []
    for week in weeks:
        taught += map(int, re.findall(r"\{day\}`(\d+)", week))
        for slug in re.findall(r"\{problem\}`(.+?)`", week):
            assert set(course.member("practice", slug).meta["days"]) <= set(taught), slug
    assert len(weeks) == 14 and taught == list(range(1, 31))
