"""Resolve the roles in a stretch of prose: figures, claims, and links to terms and pages."""

import contextlib
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from cudabook.book import markdown
from cudabook.book.book import Book
from cudabook.book.drafts import is_unpublished
from cudabook.book.page import Page, Role, roles_in
from cudabook.book.problem import MissingRun, Problem
from cudabook.errors import CudabookError, NoRun
from cudabook.figures.bounded import vet
from cudabook.figures.expression import Expression, NoSibling, compared, figure, holds
from cudabook.records import Run


@dataclass(frozen=True)
class Claim:
    """`runs` are the reference runs that it holds on. `contributed` are the other runs that it
    was tested on, each with its result."""

    program: str
    code: str
    sentence: str
    runs: tuple[Run, ...]
    contributed: tuple[tuple[Run, bool], ...] = ()

    def elsewhere(self, result: bool) -> str:
        """ "holds on a T4" or "differs on a T4", or nothing if no contributed run does."""
        gpus = [run.machine.a_name for run, true in self.contributed if true == result]
        verb = "holds" if result else "differs"
        return f"{verb} on {' and '.join(dict.fromkeys(gpus))}" if gpus else ""


def sibling(book: Book, page: Page, run: Run, name: str) -> Run:
    for other in book.runs(book.resolve(name, page)):
        if other.machine.gpu in (run.machine.gpu, None) or run.machine.gpu is None:
            return other
    raise NoSibling(f"{name} has no run on {run.machine.short_name}. Run there: cudabook capture")


def figure_on(book: Book, page: Page, expression: Expression, run: Run) -> str:
    return figure(expression, run, partial(sibling, book, page, run))


@dataclass
class Resolver:
    """Gives plain text. The site and the notebooks override the three methods that mark it up.

    `doubted` names the programs behind each claim that is false on this build's own run.
    """

    book: Book
    page: Page
    problems: list[Problem] = field(default_factory=list)
    programs: set[str] = field(default_factory=set)
    claims: list[Claim] = field(default_factory=list)
    doubted: set[str] = field(default_factory=set)

    def mark_figure(self, text: str, run: Run) -> str:
        return markdown.escape(text)

    def mark_claim(self, claim: Claim) -> str:
        return ""

    def mark_link(self, label: str, path: str, term: Page | None = None) -> str:
        """`path` is from the site's root."""
        return label

    def resolve(self, text: str, first_line: int = 1) -> str:
        pieces, done = [], 0
        for match, role in roles_in(text, first_line):
            before = text[done : match.start()]
            try:
                marked = self._role(role)
            except CudabookError as error:
                marked = self.failed(role, error)
            pieces += [
                before.rstrip() if role.name == "claim" else before,
                match[0] if marked is None else marked,
            ]
            done = match.end()
        return "".join(pieces) + text[done:]

    def failed(self, role: Role, error: CudabookError) -> str:
        message = str(error)
        if role.name in ("measured", "claim") and "cudabook capture" not in message:
            message = f"{{{role.name}}}`{role.content}`: {message}"
        if all(problem.message != message for problem in self.problems):
            kind = MissingRun if isinstance(error, NoRun) else Problem
            self.problems.append(kind(self.page.file, message, role.line))
        return markdown.escape(role.label_and_target[0] or role.content)

    def _named(self, expression: Expression) -> list[str]:
        """Its own program, then those that it reads through `of()`."""
        names = (expression.program, *expression.others)
        return [self.book.resolve(name, self.page) for name in names]

    def _runs(self, expression: Expression) -> tuple[str, list[Run]]:
        name, *others = self._named(expression)
        self.programs |= {name, *others}
        if not self.book.current(name):
            vet(expression.code)
        return name, self.book.runs(name)

    def _figure(self, role: Role) -> str:
        expression = Expression.parse(role.content)
        *earlier, last = filter(self.book.is_reference, self._runs(expression)[1])
        for run in earlier:
            try:
                return self.mark_figure(figure_on(self.book, self.page, expression, run), run)
            except NoSibling:
                continue
        return self.mark_figure(figure_on(self.book, self.page, expression, last), last)

    def _claim(self, role: Role) -> str:
        expression = Expression.parse(role.content)
        if re.search("[<>=]", expression.unit or ""):
            raise CudabookError("what follows `|` is a unit, and would not be tested. Write `or`")
        name, runs = self._runs(expression)
        tested = []
        for run in filter(self.book.is_reference, runs):
            beside = partial(sibling, self.book, self.page, run)
            try:
                true = holds(expression.code, run, beside)
            except NoSibling:
                continue
            if not true:
                if self.book.is_live(run):
                    self.doubted.update(self._named(expression))
                sides = ", ".join(compared(expression.code, run, beside))
                raise CudabookError(
                    f"this claim is false on {run.machine.short_name}{sides and f' ({sides})'}. "
                    "Rewrite the sentence to say what the run shows"
                )
            tested.append(run)
        if not tested:
            raise CudabookError("its programs have no runs on the same GPU. Run: cudabook capture")
        others = tuple(self._contributed(expression, runs))
        self.claims.append(Claim(name, expression.code, role.sentence, tuple(tested), others))
        return self.mark_claim(self.claims[-1])

    def _contributed(self, expression: Expression, runs: list[Run]) -> Iterator[tuple[Run, bool]]:
        """A run that lacks one of the claim's figures says nothing about it."""
        for run in runs:
            if not self.book.is_reference(run):
                with contextlib.suppress(CudabookError):
                    beside = partial(sibling, self.book, self.page, run)
                    yield run, holds(expression.code, run, beside)

    def _role(self, role: Role) -> str | None:
        """None leaves the role to Sphinx."""
        label, target = role.label_and_target
        match role.name:
            case "measured":
                return self._figure(role)
            case "claim":
                return self._claim(role)
            case "term":
                entry = self.book.term(target)
                return self.mark_link(code_or_text(label or target), entry.url, entry)
            case "doc":
                name = posixpath.normpath(posixpath.join("/", self.page.name, "..", target))[1:]
                if name not in self.book.pages:
                    if name in self.book.drafts:
                        raise is_unpublished("the page", self.book.drafts[name])
                    raise CudabookError(f"broken link: there is no page {name}.md")
                page = self.book.pages[name]
                return self.mark_link(markdown.escape(label) if label else page.title, page.url)
            case "transcript":
                return self.mark_link(markdown.escape(label or "transcript"), target)
        for collection in self.book.collections:
            if collection.role == role.name:
                page = self.book.member(collection.name, target)
                worded = page.worded(collection.link or collection.label)
                return self.mark_link(markdown.escape(label) if label else worded, page.url)
        return None


def code_or_text(label: str) -> str:
    """API names and keywords are set as code."""
    if re.fullmatch(r"__\w+(\(\))?|cuda[A-Z]\w+(\(\))?|dim3|nvcc|nvidia-smi", label):
        return f"`{label}`"
    return markdown.escape(label)


def plain_text(book: Book, page: Page, text: str) -> str:
    return markdown.plain(Resolver(book, page).resolve(text))
