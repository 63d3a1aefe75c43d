"""Blocks that tabulate runs."""

from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath

import yaml

from cudabook.book import markdown
from cudabook.book.book import Book
from cudabook.book.ladders import ladder_table, row_name, shapes_table
from cudabook.book.markdown import escape
from cudabook.book.page import Page, Piece
from cudabook.book.roles import figure_on
from cudabook.errors import CudabookError
from cudabook.evidence.store import transcript_path
from cudabook.figures.expression import Expression, NoSibling
from cudabook.records import Outcome, Run

#: A measurement's line: its label, expression and program.
Line = tuple[str, Expression, str]


def _transcript(run: Run, label: str) -> str:
    return f"{{transcript}}`{label} <{transcript_path(run)}>`"


def _heading(gpu: str | None, contributed: bool, without: str) -> str:
    return escape(gpu or f"{without}: compiled only") + " (contributed)" * contributed


def measured_lines(book: Book, page: Page, piece: Piece) -> list[Line]:
    lines = []
    for line in filter(str.strip, piece.source.splitlines()):
        label, separator, text = line.partition(" :: ")
        if not separator:
            raise CudabookError(f"a measurement's line reads `Label :: expression`, not `{line}`.")
        expression = Expression.parse(text)
        name = book.resolve(expression.program or piece.argument or None, page)
        lines.append((label.strip(), expression, name))
    if not lines:
        raise CudabookError("a measurement needs at least one line `Label :: expression`.")
    return lines


def measured_programs(book: Book, page: Page, lines: list[Line]) -> list[str]:
    """Those whose runs the lines' figures come from."""
    names = []
    for _, expression, name in lines:
        others = [book.resolve(other, page) for other in expression.others]
        names += others if others and expression.reads_only_others else [name, *others]
    return list(dict.fromkeys(names))


def measurement(book: Book, page: Page, piece: Piece) -> str:
    lines = measured_lines(book, page, piece)
    sources = measured_programs(book, page, lines)
    every = [run for name in sources for run in book.runs(name)]
    named = dict.fromkeys(run.machine.gpu for run in every if run.machine.gpu)
    gpus: list[str | None] = [*named] or [None]
    contributed = {run.machine.gpu for run in every if not book.is_reference(run)}
    gpus.sort(key=lambda gpu: gpu in contributed)

    def on(gpu: str | None, name: str) -> list[Run]:
        return [run for run in book.runs(name) if run.machine.gpu in (gpu, None)][:1]

    def value(gpu: str | None, label: str, expression: Expression, name: str) -> str:
        try:
            figures = [figure_on(book, page, expression, run) for run in on(gpu, name)]
        except NoSibling:
            figures = []
        except CudabookError as error:
            if gpu in contributed:
                return "not printed"
            raise CudabookError(f"{label} :: {expression.code}: {error}") from None
        return f"**{escape(figures[0])}**" if figures and figures[0] else "not run"

    def about(label: str, describe: Callable[[Run], str | None]) -> list[str]:
        facts = ([describe(run) for name in sources for run in on(gpu, name)] for gpu in gpus)
        return [label, *(", ".join(dict.fromkeys(filter(None, f))) or "none" for f in facts)]

    in_python = any(run.packages for run in every)
    rows = [[line[0], *(value(gpu, *line) for gpu in gpus)] for line in lines]
    rows += [
        about("Driver", lambda run: run.machine.driver),
        about("Toolkit", lambda run: f"CUDA {run.machine.toolkit}"),
        *[about("Packages", lambda run: escape(", ".join(run.packages)))] * in_python,
        about("Captured", lambda run: run.captured),
        about("Transcript", lambda run: _transcript(run, PurePosixPath(run.program).name)),
    ]
    headings = ["GPU", *(_heading(gpu, gpu in contributed, "none") for gpu in gpus)]
    commands = dict.fromkeys(run.command for run in every if book.is_reference(run))
    built = "; ".join(f"`{command}`" for command in commands)
    made = f"{'Made' if in_python else 'Built'} with {built}"
    return markdown.boxed("cb-measurement", f"{markdown.table(headings, rows)}\n\n{made}")


def call_table(book: Book, page: Page, piece: Piece) -> str:
    """Who may call whom, from programs named CALLER-calls-CALLEE in one folder."""
    folder = piece.argument.rstrip("/")
    words = ("host", "device", "global", "tile", "tile-global")
    runs = {
        (caller, callee): book.runs(book.resolve(f"{folder}/{caller}-calls-{callee}"))[0]
        for caller in words
        for callee in words
    }

    def keyword(word: str) -> str:
        return f"`__{word.replace('-', '_')}__`"

    def answer(caller: str, callee: str) -> str:
        run = runs[caller, callee]
        allowed = "launch" if "global" in callee else "call"
        return (
            f"**{_transcript(run, allowed)}**"
            if run.outcome is Outcome.SUCCESS
            else _transcript(run, "no")
        )

    rows = ([keyword(caller), *(answer(caller, callee) for callee in words)] for caller in words)
    toolkits = ", ".join(sorted({str(run.machine.toolkit) for run in runs.values()}))
    caption = (
        "Each row is a caller and each column the function that it tries to call. Every cell is "
        f"the answer of nvcc {toolkits} to one small file, and links to its transcript."
    )
    grid = markdown.table(["Caller", *map(keyword, words)], rows)
    return markdown.boxed("cb-calls", f"{grid}\n\n{caption}")


def machines(book: Book, page: Page, piece: Piece) -> str:
    runs = [run for name in book.programs for run in book.current(name)]
    rows = []
    counts = Counter(run.machine for run in runs)
    for machine in sorted(counts, key=lambda m: (not m.gpu, book.references.rank(m), str(m))):
        dates = sorted({run.captured for run in runs if run.machine == machine})
        memory = machine.memory_mib and f"{machine.memory_mib:,} MiB"
        facts = (machine.compute_capability, memory, machine.driver, machine.toolkit, machine.cpu)
        when = " to ".join(dict.fromkeys([dates[0], dates[-1]]))
        name = _heading(machine.gpu, not book.references.include(machine), "No GPU")
        rows.append([name, *(escape(fact or "") for fact in facts), str(counts[machine]), when])
    headings = ["GPU", "Capability", "Memory", "Driver", "Toolkit", "CPU", "Runs", "Captured"]
    return markdown.table(headings, rows)


def ladders(book: Book, page: Page, piece: Piece) -> str:
    """The argument is `shapes`, or the collections whose ladders to show."""

    def link(day: Page) -> str:
        return f"{{doc}}`{row_name(day)} </{day.name}>`"

    if (kinds := piece.argument.split()) == ["shapes"]:
        return shapes_table(book, link, detailed=True)
    if unknown := set(kinds) - {entry.name for entry in book.collections}:
        raise CudabookError(
            f"`ladders` takes `shapes` or collections, and {min(unknown)} is neither."
        )
    return ladder_table(book, link, detailed=True, kinds=kinds)


def reported(book: Book, page: Page, piece: Piece) -> str:
    """Figures that others reported from a card that the book has not run on."""
    path = book.root / "book/reported.yml"
    data = yaml.safe_load(path.read_bytes()) if path.is_file() else {}
    name = book.resolve(piece.argument or None, page)
    if name not in data.get("programs", {}):
        raise CudabookError(f"book/reported.yml has no figures for {name}.")
    facts = "; ".join(f"{label}: {value}" for label, value in data["programs"][name].items())
    return markdown.boxed(
        "cb-reported",
        f"**{data['gpu']}: reported, no transcript.** {facts}. These come from a run on "
        f"{data['date']} ({data['setting']}) that this book did not make and cannot show.",
    )
