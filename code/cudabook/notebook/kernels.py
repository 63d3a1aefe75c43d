"""`cudabook.kernels` and `%%cuda --kernels`: find the source, and tell the user what happens."""

import os
import re
import shlex
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cudabook.bridge.errors import KernelError
from cudabook.bridge.kernels import Device, Kernels
from cudabook.bridge.opening import device_for
from cudabook.bridge.simulated import Simulated
from cudabook.bridge.unlaunched import compile_kernels
from cudabook.diagnosis import Finding
from cudabook.errors import CudabookError
from cudabook.notebook import session
from cudabook.notebook.display import finding_text, show_findings, show_remark
from cudabook.notebook.status import Status
from cudabook.notebook.watching import save_picture, show_picture
from cudabook.records import Program, Run
from cudabook.sources import loader

_PATH = re.compile(r"[^\n{;]*\.(cu|cuh|h|hpp)")
_devices: "weakref.WeakSet[Any]" = weakref.WeakSet()


class _User:
    """The audience: cards in a notebook, and text on standard error anywhere else."""

    def __init__(self) -> None:
        self._status: Status | None = None
        self._in_notebook = Status().in_notebook

    def progress(self, line: str | None) -> None:
        if line:
            self._status = self._status or Status()
            self._status.say(line)
        elif self._status:
            self._status.clear()
            self._status = None

    def warn(self, log: str, hints: Sequence[Finding]) -> None:
        if self._in_notebook:
            print(log, end="")
            show_findings(hints)
        else:
            print(*filter(None, [log, *map(finding_text, hints)]), sep="\n", file=sys.stderr)

    def failure(self, problem: str, findings: Sequence[Finding], log: str = "") -> KernelError:
        if self._in_notebook:
            self.warn(log, findings)
        message = "\n".join(filter(None, [problem, log.strip(), *map(finding_text, findings)]))
        return KernelError(message, findings, shown=self._in_notebook)

    def draw(self, program: Program, run: Run) -> None:
        if self._in_notebook:
            show_picture(program, run)
        else:
            print(save_picture(program, run))


def _after_cell(result: Any) -> None:
    """A fault on the GPU would else surface in a later cell, under another library's name."""
    for device in list(_devices):
        if isinstance(device, Simulated):
            device.watch_again()
        else:
            try:
                device.report_fault()
            except KernelError as error:
                print(*error._render_traceback_(), sep="\n", file=sys.stderr)


def _opened(program: Program, folders: Sequence[Path]) -> tuple[Kernels, Device]:
    device = device_for(program, folders, _User())
    _devices.add(device)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)
    return Kernels(program, device), device


def check_unlaunched(program: Program, folders: Sequence[Path]) -> None:
    """For a Python program that was declined. Raises if its kernels do not compile."""
    compile_kernels(program, folders, _User())


def define(program: Program, folders: Sequence[Path], variables: dict[str, Any]) -> None:
    """For the magic. If the cell does not compile, its earlier kernels cannot be run by mistake."""
    name = program.options.kernels
    assert name
    if isinstance(variables.get(name), Kernels):
        del variables[name]
    kernels, device = _opened(program, folders)
    variables[name] = kernels
    names = ", ".join(
        f'`{name}["{each}<…>"]`' if template else f"`{name}.{each}`"
        for each, template in kernels._names.items()
    )
    show_remark(f"Compiled {names}. Launches are {device.place}.")


def kernels(
    source: str | os.PathLike[str],
    flags: str | Sequence[str],
    simulate: bool,
    checks: bool,
    watch: str | bool | None,
    timeout: float | None,
    caller: str | None,
) -> Kernels:
    """`caller` is the Python file that asks. Files are looked for beside it first."""
    if not isinstance(source, str | os.PathLike):
        raise CudabookError(f"Give CUDA source or a file's path, not {type(source).__name__}.")
    words = [
        flags and f"-c {shlex.quote(flags if isinstance(flags, str) else shlex.join(flags))}",
        simulate and "--simulate",
        not checks and "--no-checks",
        watch and f"--watch {shlex.quote(watch) if isinstance(watch, str) else ''}",
        timeout is not None and f"--timeout={timeout}",
    ]
    line = " ".join(word for word in words if isinstance(word, str))
    state = session.current
    beside = Path(caller).parent if caller else None
    search = list(filter(None, [beside, state.headers, Path.cwd(), state.book.code]))
    if isinstance(source, str) and not _PATH.fullmatch(source):
        program = loader.from_cell(line, source, search)
        if program.main.name == loader.CELL:
            program = program.with_main(name="source.cu", first_line=program.main.first_line - 1)
    else:
        found = (folder / source for folder in search if (folder / source).is_file())
        program = loader.from_file(next(found, Path(source)), line=line, search=search)
    return _opened(program, [])[0]
