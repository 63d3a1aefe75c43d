"""A page with its blocks expanded and its roles resolved, ready for the site or a notebook."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace

from cudabook.book.blocks import expand
from cudabook.book.blocks.answer import answered
from cudabook.book.blocks.measurements import measured_lines, measured_programs
from cudabook.book.blocks.practice import with_practice
from cudabook.book.book import Book
from cudabook.book.collection import FIXED_ROLES
from cudabook.book.inline import EVALUATED, mistyped_roles
from cudabook.book.page import Page, Piece, roles_in
from cudabook.book.problem import MissingRun, Problem
from cudabook.book.roles import Resolver
from cudabook.errors import CudabookError, NoRun
from cudabook.records import Program
from cudabook.sources.magic_line import first_line

#: A program's name as the first argument of a call in a Python cell or an expression.
NAMED_PROGRAM = re.compile(r"\b((?:plot\.\w+|result|of)\(\s*)([\"'])([\w./-]+)\2")
_VERBATIM = ("fence", "code-cell", "program", "excerpt", "header", "diagram", "watch", "starter")


def _unrun_solution(book: Book, page: Page, exercise: Piece) -> Iterator[Problem]:
    with contextlib.suppress(CudabookError):  # The block has said what else is wrong.
        try:
            book.runs(book.resolve(f"{book.resolve(exercise.argument, page)}-solution"))
        except NoRun as error:
            yield Problem.of(page.file, error, exercise.line)


def _note_programs(resolver: Resolver, pieces: list[Piece]) -> None:
    book, page = resolver.book, resolver.page
    for piece in pieces:
        called = NAMED_PROGRAM.findall(piece.source) if piece.kind == "code-cell" else []
        names = [piece.argument] if piece.kind == "program" else [name for *_, name in called]
        for name in names:
            try:
                resolver.programs.add(
                    name := name if name in book.programs else book.resolve(name, page)
                )
                book.runs(name)
            except CudabookError as error:
                if all(problem.message != str(error) for problem in resolver.problems):
                    resolver.problems.append(Problem.of(page.file, error, piece.line))
    for piece in page.pieces:
        if piece.kind == "exercise":
            resolver.problems += _unrun_solution(book, page, piece)
        if piece.kind == "measurement":
            with contextlib.suppress(CudabookError):
                lines = measured_lines(book, page, piece)
                resolver.programs.update(measured_programs(book, page, lines))
        elif piece.kind == "answer":
            with contextlib.suppress(CudabookError):
                resolver.programs.update(names := answered(book, page, piece))
                unrun = (book.missing(name) for name in names if not book.current(name))
                resolver.problems += [MissingRun(page.file, why, piece.line) for why in unrun]


def _mistyped(book: Book, page: Page) -> Iterator[Problem]:
    known = [*FIXED_ROLES, *(collection.role for collection in book.collections)]
    for piece in page.pieces:
        if piece.kind.lower() in EVALUATED:
            yield Problem(page.file, f"{{{piece.kind}}} is a role, and not a block.", piece.line)
        elif piece.kind not in ("fence", "code-cell"):
            for offset, message in mistyped_roles(piece.raw, known):
                yield Problem(page.file, message, piece.line + piece.raw.count("\n", 0, offset))


def _passed_over(page: Page, pieces: list[Piece]) -> Iterator[Problem]:
    """Roles in a block that does not show its body as prose, such as a diagram's alt text."""
    for piece in page.pieces:
        if piece.kind in ("text", "fence", "code-cell"):
            continue
        made = [p.raw for p in pieces if p.line == piece.line and p.kind not in _VERBATIM]
        shown = " ".join(" ".join(made).split())
        for _, role in roles_in(piece.raw, piece.line):
            if role.name in EVALUATED and role.content not in shown:
                message = f"{{{role.name}}} is not evaluated in a {{{piece.kind}}}. Move it out."
                yield Problem(page.file, message, role.line)


def render(resolver: Resolver) -> list[Piece]:
    """Fills the resolver's problems, programs and claims on the way."""
    pieces = expand(resolver.book, resolver.page, resolver.problems)
    if not resolver.problems:
        resolver.problems += _passed_over(resolver.page, pieces)
    resolver.problems += _mistyped(resolver.book, resolver.page)
    pieces = with_practice(resolver.book, resolver.page, pieces)
    _note_programs(resolver, pieces)
    return [
        piece
        if piece.kind in _VERBATIM
        else replace(piece, raw=resolver.resolve(piece.raw, piece.line))
        for piece in pieces
    ]


def cell_text(program: Program, earlier: list[Program], label: str | None = None) -> str:
    """The cell that a reader sees. A file that the page has already shown is only included."""
    line = first_line(replace(program, options=replace(program.options, label=label)))
    if program.main.path and any(other.main.path == program.main.path for other in earlier):
        return f'{line}\n#include "{program.main.name}"'
    return f"{line}\n{program.main.text.rstrip()}"
