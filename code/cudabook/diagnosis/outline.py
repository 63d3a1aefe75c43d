"""A rough reading of CUDA source: its functions, launches, calls and definitions.

This is pattern matching, not parsing. Whatever it cannot make out is left out, so that rules
built on it stay silent.
"""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from cudabook.records import Call, Program, SourceFile
from cudabook.sources.pasted import LITERAL_OR_COMMENT

NAME = r"[A-Za-z_]\w*"
_CALL = re.compile(rf"\b({NAME})\s*(?:<[\w\s,:*]*>\s*)?\(")
_KEYWORDS = {"if", "for", "while", "switch", "catch", "constexpr", "sizeof", "return"}
_TEMPLATE_ARGUMENTS = re.compile(r"<(?:[^<>=]|<[^<>=]*>)*>")
_BODY = re.compile(r"\s*(?:(?:const|noexcept|override)\s*)*\{")
_LAUNCH = re.compile(rf"\b({NAME})\s*(?:<[^<>;]*>\s*)?<<\s*<([^;]*?)>>\s*>\s*\(")
_MACRO = re.compile(rf"^[ \t]*#[ \t]*define[ \t]+({NAME})((?:\\\n|[^\n])*)", re.M)
_ASSIGNMENT = re.compile(rf"\b({NAME})\s*=(?!=)|\bdim3\s+({NAME})\s*[({{]")
_CONDITIONAL = re.compile(r"\s*#\s*(if\w*|el\w+|endif)\b(.*)")
_KNOWN = {"0": False, "false": False, "1": True, "true": True}
_OPERATIONS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: lambda value, bits: value << min(bits, 64),
}
_PUNCTUATION = re.compile(r"[][(){},;]")


@dataclass(frozen=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True)
class Code:
    """A stretch of one file from `start` on, with its comments and literals blanked."""

    file: SourceFile
    start: int
    text: str

    def place(self, offset: int = 0) -> Place:
        newlines = self.file.text.count("\n", 0, self.start + offset)
        return Place(self.file.name, self.file.first_line + newlines)

    def cut(self, start: int, end: int | None = None) -> "Code":
        return Code(self.file, self.start + start, self.text[start:end])

    @property
    def original(self) -> str:
        return self.file.text[self.start : self.start + len(self.text)]


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    body: Code
    is_kernel: bool
    on_device: bool


@dataclass(frozen=True)
class Launch:
    """`before` and `after` are the rest of the function that the launch stands in."""

    kernel: str
    shape: tuple[str, ...]
    arguments: tuple[str, ...]
    place: Place
    before: Code
    after: Code


def _spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def blank(text: str) -> str:
    """Without its comments, its literals, and the branches that `#if 0` or `#if 1` rules out."""
    lines = LITERAL_OR_COMMENT.sub(lambda kept: _spaces(kept[0]), text).split("\n")
    live: list[bool | None] = []  # For each open `#if`; None if its condition is not known.
    for number, line in enumerate(lines):
        word, condition = found.groups() if (found := _CONDITIONAL.match(line)) else ("", "")
        if word.startswith("if"):
            live.append(_KNOWN.get(condition.strip(" \t\r()")) if word == "if" else None)
        elif word == "endif":
            del live[-1:]
        elif word and live:
            live[-1] = False if live[-1] else None
        if word or False in live:
            lines[number] = _spaces(line)
    return "\n".join(lines)


def item_end(text: str, start: int, stops: str = ",;") -> int:
    """Where the expression at `start` ends: at one of `stops`, or at a bracket it did not open."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0 or (depth == 0 and mark[0] in stops):
            return mark.start()
    return len(text)


def closing(text: str, opening: int) -> int:
    return item_end(text, opening + 1, "")


def items(text: str) -> tuple[str, ...]:
    """The comma-separated expressions of `text`."""
    found, start = [], 0
    while text[start:].strip():
        end = item_end(text, start)
        found.append(" ".join(text[start:end].split()))
        start = end + 1
    return tuple(found)


def called(text: str) -> Iterator[tuple[str, int]]:
    """Each name that `text` calls, and where."""
    return ((call[1], call.start()) for call in _CALL.finditer(text) if call[1] not in _KEYWORDS)


def assignments(text: str) -> Iterator[tuple[str, str]]:
    for found in _ASSIGNMENT.finditer(text):
        value = text[found.end() : item_end(text, found.end())]
        yield found[1] or found[2], " ".join(value.split())


def _functions(code: Code) -> Iterator[Function]:
    text = code.text
    for head in _CALL.finditer(text):
        close = closing(text, head.end() - 1)
        if head[1] in _KEYWORDS or not (body := _BODY.match(text, close + 1)):
            continue
        previous = max(text.rfind(mark, 0, head.start()) for mark in ";{}")
        specifiers = text[previous + 1 : head.start()]
        listed = _TEMPLATE_ARGUMENTS.sub(" ", text[head.end() : close])
        declared = (re.sub(r"\[.*|=.*", "", item) for item in items(listed))
        yield Function(
            head[1],
            tuple(["", *re.findall(NAME, item)][-1] for item in declared),
            code.cut(body.end(), closing(text, body.end() - 1)),
            "__global__" in specifiers,
            "__global__" in specifiers or "__device__" in specifiers,
        )


class Outline:
    """What rules ask of a program's text. Each part is worked out when first needed."""

    def __init__(self, program: Program) -> None:
        self.files = [Code(file, 0, blank(file.text)) for file in program.files]
        self.text = "\n".join(code.text for code in self.files)

    @cached_property
    def functions(self) -> list[Function]:
        return [function for code in self.files for function in _functions(code)]

    @cached_property
    def launches(self) -> list[Launch]:
        launches = []
        for function in self.functions:
            body = function.body
            for found in _LAUNCH.finditer(body.text):
                close = closing(body.text, found.end() - 1)
                shape, arguments = items(found[2]), items(body.text[found.end() : close])
                around = body.cut(0, found.start()), body.cut(close + 1)
                launches.append(
                    Launch(found[1], shape, arguments, body.place(found.start()), *around)
                )
        return launches

    @cached_property
    def definitions(self) -> dict[str, list[str]]:
        """Every value that a name is given, anywhere."""
        values = defaultdict(list)
        for name, value in (*_MACRO.findall(self.text), *assignments(self.text)):
            values[name].append(value.strip())
        return dict(values)

    @cached_property
    def bodies(self) -> dict[str, list[str]]:
        """The text of each function and macro."""
        bodies = defaultdict(list)
        for name, text in _MACRO.findall(self.text):
            bodies[name].append(text)
        for function in self.functions:
            bodies[function.name].append(function.body.text)
        return dict(bodies)

    def kernel(self, name: str) -> Function | None:
        """None for a library's kernel, and for one that is overloaded."""
        found = [f for f in self.functions if f.is_kernel and f.name == name]
        return found[0] if len(found) == 1 else None

    def function_at(self, place: Place) -> Function | None:
        for function in self.functions:
            first, last = function.body.place(), function.body.place(len(function.body.text))
            if first.file == place.file and first.line <= place.line <= last.line:
                return function
        return None

    def reached(self, text: str) -> str:
        """`text`, and the bodies of the functions and macros that it uses, however deep."""
        return _closure(text, self.bodies)

    def expanded(self, expression: str) -> str:
        """`expression`, and the values of the names in it, however deep."""
        return _closure(expression, self.definitions)

    def value(self, expression: str) -> str:
        """What a name stands for, if it is defined once. Anything else stands for itself."""
        for _ in range(4):
            values = self.definitions.get(expression, [])
            expression = values[0] if len(values) == 1 else expression
        return expression

    def number(self, expression: str) -> int | None:
        """The value of a sum of products and shifts of integers and of names defined once."""
        for _ in range(4):
            expression = re.sub(NAME, lambda name: f"({self.value(name[0])})", expression[:200])
        try:
            return _evaluate(ast.parse(expression.strip(), mode="eval").body)
        except (SyntaxError, ValueError, ArithmeticError):
            return None

    def arguments(self, call: Call) -> tuple[str, ...]:
        """A traced call's arguments as they were written, or none if it cannot be found."""
        found = []
        for code in self.files:
            if code.file.name != call.file or call.line is None:
                continue
            name = re.escape(call.name)
            # A pattern that starts with plain letters is searched far faster than one with `\b`.
            for site in re.finditer(rf"{name}(?<!\w{name})\s*\(", code.text):
                close = closing(code.text, site.end() - 1)
                first, last = code.place(site.start()).line, code.place(close).line
                distance = max(first - call.line, call.line - last, 0)
                if distance <= 1:
                    found.append((distance, items(code.text[site.end() : close])))
        nearest = [arguments for distance, arguments in found if distance == min(found)[0]]
        return nearest[0] if len(nearest) == 1 else ()


def _evaluate(node: ast.expr) -> int:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        return int(_OPERATIONS[type(node.op)](_evaluate(node.left), _evaluate(node.right)))
    raise ValueError(node)


def _closure(text: str, meanings: dict[str, list[str]]) -> str:
    texts, seen = [text], set()
    for current in texts:
        for name in re.findall(NAME, current):
            if name not in seen:
                seen.add(name)
                texts += meanings.get(name, [])
    return "\n".join(texts)
