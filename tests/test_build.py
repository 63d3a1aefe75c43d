"""Building a small book: from evidence, live, and again after each kind of edit."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from support import BYLINE

DAY, SUM = "book/days/01-sums.md", "code/day01-sums/sum.cu"


def add_cell(book, page, source):
    book.edit(page, "## Sources", f"```{{code-cell}} ipython3\n{source}\n```\n\n## Sources")


def test_a_build_with_no_gpu_and_no_nvcc_shows_the_recorded_run(book):
    git = Path(shutil.which("git") or "/").parent
    path = os.pathsep.join([] if (git / "nvcc").exists() else [str(git)])
    said = book.ok("build", PATH=path, CUDABOOK_NVCC="")
    page = book.page("days/01-sums")
    assert "Recorded on Test Card" in page and ">4321 apples</span>" in page
    assert "cb-draft" in page and "Written by: unassigned" in page
    assert "highlight-cuda" in page and "first" in page
    assert "<script>alert" not in page and "&lt;script&gt;alert(1)&lt;/script&gt; *a* $b$" in page
    transcript = re.search(r'href="([^"]+)">Transcript', page)[1]
    assert "total = 4321" in (book.root / "_build/html/book/days" / transcript).read_text()
    assert "set repository.url" in said and "colab.research" not in page
    assert (book.root / "_build/html/notebooks/days/cudabook-0.1.0-py3-none-any.whl").is_file()


def test_an_edit_fails_a_warm_build_until_it_is_captured_and_then_moves_every_figure(book):
    book.ok("build")
    book.edit("code/day01-sums/terms.cuh", "4000", "5000")
    assert f"cudabook capture {SUM}" in book.fails("build")
    book.ok("capture", gpu="Test Card")
    book.ok("build")
    notebook = (book.root / "_build/html/notebooks/days/01-sums.ipynb").read_text()
    for text in (book.page("days/01-sums"), book.page("glossary/total"), notebook):
        assert "5321" in text and "4321" not in text


def test_a_build_does_not_load_the_slow_grammars_that_come_with_jupyterlab(book):
    imported = book.ok("build", PYTHONPROFILEIMPORTTIME="1")
    assert "jsonschema._format" in imported and "rfc3987_syntax." not in imported


def test_the_sidebar_lists_pages_and_the_pages_own_contents_list_its_sections(book):
    book.ok("build")
    page = BeautifulSoup(book.page("days/01-sums"), "html.parser")
    links = [link["href"] for link in page.select(".bd-docs-nav a")]
    assert "../glossary/total.html" in links and not any("#sources" in link for link in links)
    assert [link["href"] for link in page.select(".bd-docs-nav a.current")] == ["#"]
    assert page.select(".bd-sidebar-secondary a[href='#sources']")


@pytest.mark.slow
def test_a_warm_build_puts_a_new_name_in_every_pages_sidebar(book):
    (book.root / "book/notes.md").write_text(f"---\nmenu: Notes\n{BYLINE}---\n\n# Some notes\n")
    book.ok("refresh")
    book.ok("build")
    book.edit("book/notes.md", "menu: Notes", "menu: Remarks")
    book.ok("refresh")
    book.ok("build")
    for name in ("index", "notes", "glossary/total"):
        sidebar = BeautifulSoup(book.page(name), "html.parser").select_one(".bd-docs-nav")
        assert "Remarks" in sidebar.text, name


def test_a_rebuild_executes_only_the_edited_page(book):
    add_cell(
        book, "book/glossary/total.md", "import cudabook\ncudabook.result('sum').table('race')"
    )
    assert book.ok("build").count("] executing") == 2
    assert "<table" in book.page("glossary/total")
    add_cell(book, DAY, "print(6 * 7, 'more')")
    assert re.findall(r"executing (\S+)", book.ok("build")) == [DAY]
    assert "42 more" in book.page("days/01-sums")


@pytest.mark.slow
def test_a_rebuild_keeps_the_search_entries_of_other_pages(book):
    def entries():
        book.ok("build")
        return (book.root / "_build/html/search-pages.js").read_text()

    cold = entries()
    book.edit(DAY, "Guess the", "Estimate the")
    assert "A total is a sum." in cold and "Guess the" in cold
    assert entries() == cold.replace("Guess the", "Estimate the")


def test_a_python_error_or_a_false_claim_fails_the_build(book):
    add_cell(book, DAY, "1 / 0")
    assert re.search(rf"{DAY}:\d+: a cell failed.*ZeroDivisionError", book.fails("build"), re.S)
    book.edit(DAY, "total > 1000", "total < 1000")
    assert "claim is false" in book.fails("build")


def test_a_live_build_runs_each_program_once_and_leaves_evidence_alone(book):
    before = book.evidence()
    book.edit(SUM, "321", "400")
    add_cell(book, "book/glossary/total.md", '%%cuda\n#include "day01-sums/sum.cu"')
    said = book.ok("build", gpu="Live Card")
    assert said.count("running day01-sums/sum") == 1
    assert "Ran on Live Card as this page was built" in book.page("days/01-sums")
    assert "4400 apples" in book.page("glossary/total")
    assert book.evidence() == before
    book.edit(SUM, "int main() {", "int main() { return 3;")
    assert "status 3" in book.fails("build", gpu="Live Card")


@pytest.mark.slow
def test_a_live_run_that_makes_a_claim_false_is_measured_again(book, tmp_path):
    flag = tmp_path / "disturbed"
    flag.touch()
    book.edit(SUM, "first + 321", f'remove("{flag}") == 0 ? 7 : first + 400')
    said = book.ok("build", gpu="Live Card")
    assert "false on Live Card (total = 7)" in said
    assert said.count("running day01-sums/sum") == 2
    assert said.count("running day01-sums/exercises/task-solution") == 1
    assert "4400 apples" in book.page("glossary/total")
    assert "total = 4400" in book.page("days/01-sums")


@pytest.mark.slow
def test_a_claim_that_is_false_on_three_live_runs_fails_the_build(book):
    book.edit(SUM, "first + 321", "7")
    said = book.fails("build", gpu="Live Card")
    assert said.count("running day01-sums/sum") == 3
    assert "(total = 7)" in said.splitlines()[-2]


@pytest.mark.slow
def test_a_claim_that_is_false_on_a_recorded_run_is_not_measured_again(book):
    book.edit(SUM, "<cstdio>", "<cstdio>\n#include <cstdlib>")
    book.edit(SUM, "first + 321", 'getenv("OTHER") ? 7 : first')
    book.ok("capture", gpu="Test Card", OTHER="1")
    said = book.fails("build", gpu="Live Card")
    assert "false on Test Card (total = 7)" in said and "Measuring again" not in said


@pytest.mark.slow
def test_modes_that_cannot_work_say_why(book):
    assert "no GPU is visible" in book.fails("build", CUDABOOK_MODE="live")
    assert "auto, live, replay or simulate" in book.fails("build", CUDABOOK_MODE="fast")


@pytest.mark.slow
def test_options_and_source_in_a_cell_are_captured_too(book):
    add_cell(book, DAY, '%%cuda -c "-O2"\n#include "day01-sums/sum.cu"')
    add_cell(book, DAY, "%%cuda --expect compile-error\nint main() { return nothing; }")
    assert "Recorded 2 runs" in book.ok("capture", gpu="Test Card")
    book.ok("build")
    assert "as this cell expects" in book.page("days/01-sums")
    assert '"gpu": null' in next(book.root.glob("evidence/cells/*/no-gpu/*/*.json")).read_text()


def test_two_gpus_stand_side_by_side_and_a_known_address_gives_a_colab_button(book):
    book.ok("capture", gpu="Other Card")
    book.ok("build", GITHUB_REPOSITORY="Some/course", GITHUB_SHA="abc123")
    page = book.page("days/01-sums")
    assert "Side by side: Other Card, Test Card" in page
    assert "colab.research.google.com/github/Some/course/blob/gh-pages/notebooks/days/01" in page
    notebook = (book.root / "_build/html/notebooks/days/01-sums.ipynb").read_text()
    assert "git+" not in notebook, "this book's repository does not hold the package"
    wheel = re.search(r"https://some.github.io/course/(\S+\.whl)", notebook)[1]
    assert (book.root / "_build/html" / wheel).is_file()
    assert "(https://some.github.io/course/book/glossary/total.html)" in notebook
    assert "4321 apples (Other Card)" in notebook


def start(book, *command):
    return subprocess.Popen(
        [sys.executable, *command],
        cwd=book.root,
        env=os.environ | {"CUDABOOK_MODE": "replay"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_plain_jupyter_book_builds_the_same_site(book):
    main = "from jupyter_book.cli.main import main; main()"
    build = start(book, "-c", main, "build", ".", "-W")
    said = build.communicate()[0]
    assert build.returncode == 0, said
    assert ">4321 apples</span>" in book.page("days/01-sums")
    assert (book.root / "_build/html/notebooks/days/01-sums.ipynb").is_file()


def test_the_latex_builder_refuses_to_drop_the_figures(book):
    main = "from jupyter_book.cli.main import main; main()"
    build = start(book, "-c", main, "build", ".", "--builder", "latex")
    said = build.communicate()[0]
    assert build.returncode != 0 and "print its pages" in said and "Traceback" not in said
    assert not list(book.root.rglob("*.tex"))


def test_a_preview_builds_one_page_while_another_is_broken(book):
    book.edit("book/index.md", "{day}`1`", "{day}`99`")
    page = Path(book.ok("preview", DAY).splitlines()[-1])
    assert ">4321 apples</span>" in page.read_text()


def test_an_interrupted_build_leaves_no_process_behind(book):
    add_cell(book, DAY, "import os, time; os.write(1, b'asleep\\n'); time.sleep(600)")
    build = start(book, "-m", "cudabook", "build")
    awaited = {"asleep", "making output directory"}
    while awaited:
        assert (line := build.stdout.readline())
        awaited = {words for words in awaited if words not in line}
    build.send_signal(signal.SIGINT)
    # The pipe closes only once every process of the build has ended.
    build.communicate(timeout=120)
    assert build.returncode != 0


def test_bad_contents_stop_the_build_without_waiting_for_its_pages(book):
    add_cell(book, DAY, "import time; time.sleep(600)")
    (book.root / "_toc.yml").write_text("format: jb-book\n")
    build = start(book, "-m", "cudabook", "build")
    said = build.communicate(timeout=120)[0]
    assert build.returncode == 1 and "Table of Contents" in said and "Traceback" not in said
