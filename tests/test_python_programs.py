"""Python programs: what makes their runs stale, how they run, and their way through a book."""

import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from jupyter_kernel import started
from pages_support import write
from support import ROOT, SmallBook, pretend_gpu, set_references

from cudabook import checker
from cudabook.book.book import Book
from cudabook.diagnosis import judge
from cudabook.errors import CudabookError
from cudabook.evidence import archive
from cudabook.evidence.currency import fitted
from cudabook.evidence.privacy import anonymous
from cudabook.evidence.store import files, read
from cudabook.execution.backend import Gpu, Host
from cudabook.execution.launch import IN_PROGRAM
from cudabook.execution.runner import compile_program, execute
from cudabook.notebook import first_line
from cudabook.records import Machine, Outcome
from cudabook.records.python import python_tokens
from cudabook.simulator.backend import Simulator
from cudabook.sources import loader, variation
from cudabook.sources.regions import python_region
from cudabook.toolchain.packages import unmet_packages

FILES = {
    "track/one/main.py": """# %%cuda --args 3
import sys

import shared
from near import halve

NAME = "../two/scale.cuh"  # Not "other.cuh".
INLINE = '''
#include "inline.cuh"
'''
if sys.argv[1]:
    print(f"half = {halve(shared.WHOLE)} apples")
print("done")
""",
    "track/one/near.py": "def halve(n):\n    return n // 2\n",
    "track/one/inline.cuh": "constexpr int a = 1;\n",
    "track/one/other.cuh": "constexpr int b = 2;\n",
    "track/shared.py": "WHOLE = 14\n",
    "track/two/scale.cuh": '#include "by.cuh"\n',
    "track/two/by.cuh": "constexpr int by = 3;\n",
}


@pytest.fixture
def load(tmp_path):
    def loaded(file="main.py", old="", new=""):
        for name, text in FILES.items():
            edited = name.endswith(f"/{file}")
            assert not edited or old in text
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes((text.replace(old, new) if edited else text).encode())
        return loader.from_file(tmp_path / "track/one/main.py", search=[tmp_path])

    return loaded


def cell(text, line=""):
    return loader.from_cell(line, text, python=True)


def run(program, backend=None):
    return execute(compile_program(program, backend=backend or Host()))


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("main.py", "import sys\n", "# Why.\n\nimport  sys  # And this.\n", False),
        ("main.py", "\n", "\r\n", False),
        ("main.py", "# %%cuda", "\ufeff# %%cuda_python --timeout 9", False),
        ("main.py", "    print(f", "\tprint(\n  f", False),
        ("by.cuh", " = 3;", "=3; // Three.", False),
        ("other.cuh", "2", "4", False),
        ("main.py", 'print("done")', '    print("done")', True),
        ("main.py", "half = ", "half  = ", True),
        ("main.py", "--args 3", "--args 4", True),
        ("near.py", "// 2", "// 3", True),
        ("shared.py", "14", "16", True),
        ("by.cuh", "3", "4", True),
        ("inline.cuh", "1", "5", True),
    ],
)
def test_a_fingerprint_covers_tokens_modules_and_kernels(load, file, old, new, stale):
    assert (load().fingerprint != load(file, old, new).fingerprint) == stale


def test_every_python_splits_an_f_string_alike():
    text = "if a:\n    b = f'µ {c!r:>{d}} {{' rf'''{e}\n'''\n"
    words = ["if", "a", ":", "\n", "\n>", "b", "=", "f'µ {c!r:>{d}} {{'", "rf'''{e}\n'''"]
    assert [token.text for token in python_tokens(text)] == [*words, "\n", "\n<"]
    for python in ROOT.glob(".tools/conda/bin/python3.13"):
        code = f"from cudabook.records.python import *; print(python_tokens({text!r}))"
        said = subprocess.check_output([python, "-c", code], cwd=ROOT / "code", text=True)
        assert said == f"{python_tokens(text)}\n"


def test_a_run_has_figures_and_versions_that_survive_storage(load):
    done = run(load("main.py", "import sys", "import sys, yaml"))
    assert done.metrics["half"].value == 7 and done.command == "python main.py 3"
    assert [name.split()[0] for name in done.packages] == ["Python", "PyYAML"]
    assert read(files(done), strict=True) == done


@pytest.mark.parametrize("option", ["simulate", "watch"])
def test_simulated_kernels_cannot_hide_in_a_gpus_run(option, monkeypatch):
    monkeypatch.setattr("cudabook.toolchain.packages._is_here", lambda module: True)
    program = cell(f"import cudabook\ncudabook.kernels('__global__ void f() {{}}', {option}=True)")
    done = run(program, Gpu(Machine(gpu="Test Card")))
    assert done.exit_code and "would pass for a GPU's" in done.output


def test_a_traceback_has_no_paths_and_follows_its_lines(load):
    done = run(load("near.py", "n // 2", "__import__('json').loads('')"))
    assert 'File "near.py", line 2' in done.output and 'File "json/decoder.py"' in done.output
    assert 'File "/' not in done.output and "runpy" not in done.output
    kept = read(files(anonymous(done)))
    moved = load(
        "near.py", "    return n // 2", "    # Why.\n    return __import__('json').loads('')"
    )
    assert 'File "near.py", line 3' in fitted(kept, moved).output
    assert fitted(kept, load("near.py", "n // 2", "__import__('json').loads( '')")) is None


@pytest.mark.parametrize(
    ("text", "rule", "where"),
    [
        ("a = 1\nprint(a", "python-syntax", "line 3"),
        ("a = 1\nprint(b)", "no-shared-variables", "line 3"),
        ("raise OSError('CUDA error: out of memory')", "python-cuda-error", "line 2"),
    ],
)
def test_a_failure_is_placed_as_the_margin_counts(text, rule, where):
    (finding,) = judge(cell(text), run(cell(text))).findings
    assert (finding.rule, finding.where) == (rule, where)


def test_only_what_is_always_imported_is_a_need(load):
    said = Host().obstacle(load("near.py", "def", "import absent.part, PIL\ndef"))
    assert said == "needs the Python package absent (`pip install absent`)"
    assert Host().obstacle(load("near.py", "    return", "    import absent\n    return")) is None
    assert Host().obstacle(cell("import cudabook\ncudabook.kernels('')")) == "needs a GPU"
    assert run(cell("print(1)", "--needs gpu"), Simulator()).outcome is Outcome.NOT_SIMULATED


@pytest.mark.slow
@pytest.mark.parametrize("source", ['"newer.cuh"', "'''{kernel}'''"])
def test_a_declined_programs_kernels_are_still_compiled(tmp_path, source):
    def said(index):
        kernel = "template <class T> __global__ void f(T *a) {\n"
        kernel += f"  static_assert(WIDE); a[{index}.x] = __reduce_add_sync(~0u, 1);\n}}"
        (tmp_path / "newer.cuh").write_text(kernel)
        call = f'cudabook.kernels({source.format(kernel=kernel)}, flags="-DWIDE=1")'
        call += "\nif False:\n    cudabook.kernels('{ for another card }')"
        (tmp_path / "main.py").write_text(f"# %%cuda --needs sm_90\nimport cudabook\n{call}\n")
        command = [sys.executable, "-m", "cudabook", "run", "--simulate", "main.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 1
        return done.stdout + done.stderr

    right, wrong = said("threadIdx"), said("threadidx")
    assert "needs an sm_90 GPU" in right and "did not compile" not in right
    assert "(2): error" in wrong and "Write `threadIdx`" in wrong and "sm_90 GPU" not in wrong


def test_a_run_on_a_gpu_cannot_fall_back_to_the_simulator(monkeypatch):
    monkeypatch.setenv("CUDABOOK_MODE", "simulate")
    program = cell("import os\nprint(os.environ['CUDABOOK_MODE'])")
    assert run(program, Gpu(Machine(gpu="Test Card"))).output == "live\n"


def test_options_for_nvcc_and_a_lost_file_are_refused():
    with pytest.raises(CudabookError, match=r"`-c \"-O3\"` does not apply.*flags="):
        cell("pass", "-c -O3")
    with pytest.raises(CudabookError, match="There is no lost.py"):
        cell('#include "lost.py"')


def test_a_variation_knows_pythons_comments_and_indentation(load):
    edit = "program main.py\nin near.py\n- return n // 2\n+ if n:\n+     return n // 7\n"
    edited = variation.apply(variation.parse(edit), load("near.py", "def", "# return n // 2\ndef"))
    assert "half = 2 apples" in run(edited).output


def test_regions_and_a_file_pasted_into_a_cell():
    text = (
        "a = 1\nclass B:\n    # Why.\n    @c\n    def d(self):\n        pass\n\n# Then e.\ne = 2\n"
    )
    assert python_region(text, "B.d") == "# Why.\n@c\ndef d(self):\n    pass"
    assert python_region(text, "Then") == "# Then e.\ne = 2"
    pasted = first_line.read(["# %%cuda --exercise\n", "import a\n"])
    assert pasted.lines == ["%%cuda_python --exercise\n", "import a\n"]


@pytest.mark.parametrize(
    ("got", "want", "said"),
    [
        ([1, np.nan], [1, np.nan], "1 of the 2 elements is NaN"),
        ([[1, 2], [3, 5]], [[1, 2], [3, 4]], "index (1, 1): expected 4, got 5"),
        ([1], [1, 1], "expected the shape (2,), got (1,)"),
        ([2**60 + 1], [2**60], "the only element is wrong"),
        (None, 1, "is a `return` missing?"),
    ],
)
def test_the_checker_says_what_is_wrong(capsys, got, want, said):
    checker.expect("close", [1.001, np.inf], [1, np.inf], relative=0.01)
    with pytest.raises(SystemExit):
        checker.expect("n = 2", got, want)
    assert said in capsys.readouterr().out


LESSON = "code/track/01-twice"


def scaffolded(tmp_path):
    """No test has a card, so these programs ask for the simulator while a pretended one records."""
    book = SmallBook(tmp_path / "book")
    book.root.mkdir()
    book.ok("init", ".")
    book.edit("_config.yml", "# practice:", "track: {numbered: true, scaffold: python}\n    #")
    set_references(book, "Test Card")
    book.ok("new", "track", "Twice")
    book.edit(f"{LESSON}/twice.py", '.cuh")', '.cuh", simulate=True)')
    for name in ("task", "task-solution"):
        book.edit(f"{LESSON}/exercises/{name}.py", '""")', '""", simulate=True)')
    cell = "```{code-cell} ipython3\n:tags: [skip-execution]\nprint(yours_alone)\n```\n\n"
    book.edit("book/track/01-twice.md", "## Experiment", f"{cell}## Experiment")
    write(book, "../packages/cuda/bindings.py", "")
    write(book, "../packages/sitecustomize.py", f"import os; os.environ.pop({IN_PROGRAM!r}, 0)")
    return book


@pytest.mark.slow
def test_a_lesson_from_its_scaffold_to_a_students_edit(tmp_path):
    book = scaffolded(tmp_path)
    card = {"gpu": "Test Card", "PYTHONPATH": f"{ROOT / 'code'}:{tmp_path / 'packages'}"}
    assert "Recorded 4 runs" in book.ok("capture", **card)
    book.ok("check")
    assert "running track/01-twice/twice" in book.ok("build", **card)
    assert "as this page was built" in book.page("track/01-twice")
    book.ok("build", CUDABOOK_MODE="replay", CUDABOOK_NVCC="/nowhere")
    page = book.page("track/01-twice")
    assert ">100,003</span>" in page and "python twice.py" in page and "yours_alone" in page
    assert re.search(r"Recorded on Test Card.*Python 3[\d.]+, numpy \d", page)

    site = book.root / "_build/html"
    zipfile.ZipFile(site / "downloads/track/01-twice.zip").extractall(tmp_path)
    solution = [sys.executable, tmp_path / "01-twice/task-solution.py"]
    assert "PASS" in subprocess.check_output(solution, text=True)

    cells = json.loads((site / "notebooks/track/01-twice.ipynb").read_text())["cells"]
    code = [c for c in cells if c["cell_type"] == "code"]
    *_, kernel, program, starter, _ = code = [
        "".join(c["source"]) for c in code if c["metadata"].get("tags") != ["skip-execution"]
    ]
    answer = re.search(r"```python\n(.*?)```", "".join(sum((c["source"] for c in cells), [])), re.S)
    with started(tmp_path, **pretend_gpu(tmp_path / "bin", None)) as notebook:
        said = "\n".join(notebook.ok(source).text for source in code)
        assert said.count("Nothing ran here") == 2 and "Not solved yet." in said
        assert re.search(r"^Solved\.\nSimulated", notebook.ok(answer[1]).text, re.M)
        notebook.ok(code[1])
        assert "--name twice.cuh" in notebook.fails(program).error
        notebook.ok(kernel.replace("i < n", "i < n - 3"))
        edited = notebook.fails(program).text
        assert "mismatches = 3" in edited and "Simulated on the CPU" in edited
        unchecked = notebook.ok(starter.replace("task_check", "sys").replace(".check(k)", ""))
        assert "No checker ran to its end" in unchecked.text

    (ours,) = Book(book.root).runs("track/01-twice/twice")
    theirs = replace(ours, machine=replace(ours.machine, gpu="Tesla T4"))
    archive.write(tmp_path / "t4.zip", [archive.members(theirs)])
    assert "Imported 1 run" in book.ok("import", tmp_path / "t4.zip")
    book.edit(f"{LESSON}/twice.cuh", "*= 2", "+= 1")
    assert "twice changed after its last run" in book.fails("check")


PROGRAMS = {n: p for n, p in Book(ROOT, drafts=True).programs.items() if p.is_python}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_every_python_program_of_the_book_ends_as_it_expects_in_the_simulator(name):
    program, backend = PROGRAMS[name], Simulator()
    if backend.unmet(program):
        assert run(program, backend).outcome is Outcome.NOT_SIMULATED
        return
    if need := unmet_packages(program):
        pytest.skip(need)
    done = run(replace(program, options=replace(program.options, timeout=600)), backend)
    verdict = judge(program, done)
    assert verdict.problem is None, done.output[-4000:]
    if program.options.exercise:
        assert verdict.grade == "Not solved yet." and "FAIL at" in done.output, done.output
    elif name.endswith("-solution"):
        assert done.output.splitlines()[-1].startswith("PASS"), done.output
    if program.options.expect == ("success",) and not program.options.exercise:
        assert not re.search("^Hint", done.output, re.M), done.output
