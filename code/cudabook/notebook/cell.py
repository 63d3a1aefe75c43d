"""What happens when a cell runs: a run on the GPU, else the recorded one, else a simulated one."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cudabook.diagnosis import Verdict, investigate, judge
from cudabook.errors import CudabookError
from cudabook.execution.backend import Backend, Gpu, hardware, obstacle
from cudabook.execution.runner import compile_program
from cudabook.execution.times import Marker, reads_a_clock
from cudabook.notebook import session
from cudabook.notebook.status import Status
from cudabook.notebook.watching import watched_run
from cudabook.records import Outcome, Program, Run
from cudabook.simulator.backend import Simulator, stands_in_for_gpu
from cudabook.simulator.rerun import Rerun
from cudabook.toolchain.needs import mode
from cudabook.toolchain.toolkit import find_toolkit

_PIXELS = re.compile(r"(= picture \d+x\d+) [0-9a-f]{64,}")


@dataclass(frozen=True)
class Shown:
    """`others` are recorded runs to compare with; `why_recorded` says why nothing ran here.
    `watched` is the simulated run that `--watch` draws."""

    program: Program
    run: Run
    verdict: Verdict
    others: Sequence[Run]
    why_recorded: str | None
    watched: Run | None = None


def without_pixels(output: str) -> str:
    return _PIXELS.sub(r"\1 …", output)


def _write(text: str) -> None:
    if text:
        sys.stdout.write(text)
        sys.stdout.flush()


def _end_line(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def _forced(program: Program) -> bool:
    asked = program.options.simulate or mode() == "simulate"
    return asked and not session.current.building


def _why_not_live(program: Program) -> str | None:
    """Why a recorded run, if there is one, is shown in place of a new one."""
    if _forced(program):
        return None
    if session.current.building or mode() == "replay":
        return "replay mode runs nothing"
    if mode() == "live":
        return None
    if find_toolkit() is None:
        return "nvcc was not found here"
    reason = obstacle(program)
    return reason and f"it {reason}"


def _backend(program: Program, status: Status) -> Backend:
    here = hardware()
    by_default = mode() == "auto" and not here.runs_kernels and stands_in_for_gpu(program)
    return Simulator(say=status.say) if _forced(program) or by_default else here


def _in_doubt(program: Program) -> bool:
    """A notebook's unedited programs are not checked again, unless a mistake is their lesson."""
    library = session.current.library
    known = library.matching(program) if library else []
    return not known or known[0].program.endswith("/broken")


def _live(program: Program, folders: Sequence[Path]) -> Run:
    status = Status()
    backend = _backend(program, status)
    need = mode() != "live" and backend.obstacle(program)
    # The lack of a GPU is the run's own finding, once the compiler has had its say.
    if need and (isinstance(backend, Gpu) or need != backend.unmet(program)):
        raise CudabookError(f"This program cannot run here: it {need}.")
    mark = Marker() if not backend.real_times and reads_a_clock(program) else str

    def write(text: str) -> None:
        status.make_room()
        _write(mark(text))

    rerun = Rerun(program, folders) if isinstance(backend, Gpu) and _in_doubt(program) else None
    try:
        compiled = compile_program(program, folders, backend)
        status.clear()
        _write(_end_line(compiled.build.log))
        if any("= picture" in file.text for file in program.files):
            run = investigate(compiled)
            write(_end_line(without_pixels(run.output)))
        else:
            run = investigate(compiled, write)
            write(_end_line(run.output)[len(run.output) :])
    finally:
        status.clear()
    if program.is_python and run.outcome is Outcome.NOT_SIMULATED:
        from cudabook.notebook.kernels import check_unlaunched

        check_unlaunched(program, folders)
    return rerun.add_facts(run) if rerun else run


def _remember(program: Program, run: Run, verdict: Verdict) -> None:
    """Plots never show a run of earlier source as the reader's own."""
    state = session.current
    state.latest = run
    state.own.pop(program.name, None)
    if not run.recorded and (run.metrics or run.timeline or not verdict.problem):
        state.own[program.name] = run


def run_cell(
    program: Program, folders: Sequence[Path], show: Callable[[Shown], None]
) -> tuple[Run, Verdict]:
    if program.options.kernels:
        raise CudabookError(
            "`--kernels` is an option of a `%%cuda` cell alone. In a script, write "
            f'`{program.options.kernels} = cudabook.kernels("{program.main.name}")`.'
        )
    state = session.current
    why = _why_not_live(program)
    recorded = state.book.matching(program) if why else []
    kept = state.book.simulation(program) if program.options.watch else None
    if kept and _forced(program):
        run, others, why = kept, [], "this is the book's own simulation of the unchanged cell"
        _write(_end_line(without_pixels(run.output)))
    elif recorded:
        run, *others = recorded
        program = run.source or program
        _write(_end_line(run.compile_log) + _end_line(without_pixels(run.output)))
    elif why and (state.building or mode() == "replay"):
        raise CudabookError(
            f"No run of this source is recorded, and {why}. On a GPU machine, run: cudabook capture"
        )
    else:
        why, run = None, _live(program, folders)
        others = state.library.named(program.name) if state.library else []
    verdict = judge(program, run)
    asked = program.options.sanitize or program.options.profiler or program.options.dump
    if asked or verdict.outcome is not Outcome.SUCCESS:
        _write(_end_line(run.report))
    _remember(program, run, verdict)
    watched = watched_run(program, folders, run)
    show(Shown(program, run, verdict, others, why, watched))
    return run, verdict
