"""Run exported notebooks as a student would: whole, in a real kernel, in an empty folder."""

import json
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from traitlets.config import Config

from cudabook.book.problem import Problem
from cudabook.bulk.batch import Progress
from cudabook.errors import CudabookError
from cudabook.export.contribution import MARK


def run_notebook(path: Path) -> tuple[str, str | None]:
    """A summary of the run, and what stopped it, if anything did."""
    notebook = nbformat.read(path, as_version=4)
    failure = None
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as sockets:
        # Socket files, unlike ports, cannot clash between kernels that start together.
        config = Config({"KernelManager": {"transport": "ipc", "ip": f"{sockets}/kernel"}})
        try:
            NotebookClient(
                notebook, config=config, timeout=600, resources={"metadata": {"path": folder}}
            ).execute()
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            failure = re.sub(r"\x1b\[[\d;]*m", "", str(error))[-2000:]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    differed = re.findall(r"^differs on your GPU: (.*)", text, re.M)
    counts = {
        "ran live": len(re.findall(r"Ran on |No GPU was used", text)),
        "replayed": text.count("Nothing ran here"),
        "of its claims differed": len(differed),
    }
    summary = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return "\n  ".join([summary, *differed]), failure


def _lessons(folder: Path) -> list[Path]:
    """The contribution notebook runs the whole book, and is tried only when it is named."""
    found = sorted(folder.rglob("*.ipynb"))
    return [n for n in found if json.loads(n.read_bytes())["metadata"].get("cudabook") != MARK]


def try_notebooks(paths: Sequence[Path], jobs: int, progress: Progress) -> list[Problem]:
    found = [n for path in paths for n in ([path] if path.is_file() else _lessons(path))]
    if not found:
        raise CudabookError(
            f"There is no notebook under {paths[0]}. Build the book first: make book"
        )
    problems = []
    with ProcessPoolExecutor(jobs) as pool:
        results = zip(found, pool.map(run_notebook, found), strict=True)
        for count, (path, (summary, failure)) in enumerate(results, 1):
            progress(
                f"[{count}/{len(found)}] {'FAILED' if failure else 'ok'} {path.name}: {summary}"
            )
            if failure:
                problems.append(Problem(str(path), failure))
    return problems
