"""Evaluate a figure's or a claim's expression on a run."""

import ast
import contextlib
import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from cudabook.errors import CudabookError
from cudabook.figures.bounded import compute
from cudabook.figures.counters import counter
from cudabook.figures.quantity import to_text, value_of
from cudabook.figures.trace import Trace
from cudabook.records import Run

Sibling = Callable[[str], Run]
_PARTS = re.compile(r"(?:([\w./-]+):\s+)?(.*?)(?:\s*\|\s*([^|\"'\[\]()]*))?", re.S)


class NoSibling(CudabookError):
    """`of()` named a program that has no run on this GPU."""


@dataclass(frozen=True)
class Expression:
    """`[program:] code [| unit]`, as written in a role."""

    program: str | None
    code: str
    unit: str | None

    @staticmethod
    def parse(text: str) -> "Expression":
        parts = _PARTS.fullmatch(" ".join(text.replace("\\|", "|").split()))
        assert parts
        return Expression(parts[1], parts[2], parts[3])

    @property
    def others(self) -> list[str]:
        """The programs that it reads through `of()`."""
        return re.findall(r"\bof\([\"'](.+?)[\"']\)", self.code)

    @property
    def reads_only_others(self) -> bool:
        unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", self.code)
        return set(re.findall(r"(?<![\w.])[^\W\d]\w*", unquoted)) == {"of"}


def _names(run: Run) -> dict[str, Any]:
    run.require_measured("used in a figure or a claim")
    trace = Trace(run)
    names: dict[str, Any] = {
        "output": run.output,
        "lines": run.output.splitlines(),
        "log": run.compile_log + run.report,
        "outcome": run.outcome.value,
        "machine": run.machine,
        "counter": partial(counter, run.report),
        **{name: getattr(trace, name) for name in ("span", "spans", "busy", "idle", "overlap")},
    }
    tables: dict[str, dict[str, dict[object, object]]] = {}
    for name, metric in run.metrics.items():
        if metric.table and metric.column:
            column = tables.setdefault(metric.table, {}).setdefault(metric.column, {})
            column[metric.row] = value_of(metric)
        else:
            names[name] = value_of(metric)
    return names | {name: SimpleNamespace(**columns) for name, columns in tables.items()}


def evaluate(code: str, run: Run, sibling: Sibling) -> object:
    names = _names(run)
    names["of"] = lambda program: SimpleNamespace(**_names(sibling(program)))
    try:
        return compute(code, names)
    except CudabookError:
        raise
    except NameError as error:
        printed = sorted({metric.table or name for name, metric in run.metrics.items()})
        close = difflib.get_close_matches(error.name or "", printed) or printed
        raise CudabookError(
            f"{run.program} printed no '{error.name}'. It printed: {', '.join(close) or 'none'}"
        ) from None
    except KeyError as error:
        raise CudabookError(f"{run.program}'s table has no row {error}") from None
    except Exception as error:
        raise CudabookError(f"{type(error).__name__}: {error}") from None


def figure(expression: Expression, run: Run, sibling: Sibling) -> str:
    return to_text(evaluate(expression.code, run, sibling), expression.unit)


def holds(code: str, run: Run, sibling: Sibling) -> bool:
    answer = evaluate(code, run, sibling)
    if not isinstance(answer, bool):
        raise CudabookError(f"a claim must be True or False, and this is {answer!r}")
    return answer


def _operands(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            yield from _operands(part)
    elif isinstance(node, ast.Compare):
        yield from (s for s in (node.left, *node.comparators) if not isinstance(s, ast.Constant))


def compared(code: str, run: Run, sibling: Sibling) -> list[str]:
    """The numbers on each side of a claim's comparisons, as "side = value"."""
    values = {}
    for side in map(ast.unparse, _operands(ast.parse(code, mode="eval").body)):
        # A side that the claim never reached may have no value.
        with contextlib.suppress(CudabookError):
            values[side] = evaluate(side, run, sibling)
    return [f"{side} = {v:g}" for side, v in values.items() if isinstance(v, int | float)]
