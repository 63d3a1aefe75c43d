"""Kernels whose text suggests that they leave an array by too little to fault."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from cudabook.diagnosis import indexing
from cudabook.diagnosis.case import Case
from cudabook.diagnosis.finding import Finding
from cudabook.diagnosis.ledger import Region, Step
from cudabook.diagnosis.outline import NAME, Function, Place
from cudabook.diagnosis.signature import Parameter, parameters
from cudabook.diagnosis.suspicion import Suspicion
from cudabook.plural import count

PAGE = "invalid-global-read"
_NEIGHBOUR = re.compile(rf"(?<![\w.])({NAME}(?:\.[xyz])?)([-+])[1-9]\d*(?![\w.*])")
_OTHER_GUARDS = re.compile(r"\?|%|\b(?:u?min|u?max|clamp\w*)\s*\(|\bbool\b")


@dataclass(frozen=True)
class Doubt:
    place: Place
    what: str
    fix: str


def arrays(step: Step, kernel: Function) -> Iterator[tuple[str, Parameter, Region]]:
    """A launch's pointer arguments that lead into live allocations."""
    declared = parameters(step.call.kernel)
    if len(kernel.parameters) == len(declared) == len(step.arguments):
        for name, parameter, region in zip(
            kernel.parameters, declared, step.arguments, strict=True
        ):
            if name and region and not region.freed:
                yield name, parameter, region


def reach(step: Step, over_grid: bool) -> int:
    """How many values a linear thread index takes in this launch."""
    assert step.call.grid and step.call.block
    return step.call.block[0] * (step.call.grid[0] if over_grid else 1)


def _guards(body: str) -> list[str]:
    threads = indexing.thread_names(body)
    return [test for test in indexing.conditions(body) if indexing.mentions(test, threads)]


def _neighbours(case: Case, step: Step, kernel: Function) -> Iterator[Doubt]:
    """`in[i - 1]` or `in[i + 1]`, where no test of `i` sets that edge apart."""
    body = kernel.body.text
    if _OTHER_GUARDS.search(body):
        return
    guards = _guards(body)
    plain = rf"{NAME}(?:\.[xyz])?(?:<|>=)[A-Za-z_][\w*]*"
    lower = [test for test in guards if re.fullmatch(r"[\w.]+(>=?|!=|==)\d+|\d+<=?[\w.]+", test)]
    upper = [test for test in guards if re.fullmatch(r"[\w.]+(\+\d+<\w+|<\w+-\d+)", test)]
    if any(not re.fullmatch(plain, test) for test in guards if test not in lower + upper):
        return
    # Only a bare thread coordinate is sure to start at 0.
    coordinates = {"threadIdx.x"} | {
        name
        for name, value in re.findall(rf"({NAME})\s*=([^;,=]*)[;,]", body)
        if "threadIdx" in value and not re.search(r"[^\w\s.*+()]", value)
        if set(re.findall(r"(?<!\.)\b\w+", value))
        <= {"threadIdx", "blockIdx", "blockDim", "size_t", "int"}
    }
    passed = list(arrays(step, kernel))
    for name, _, region in passed:
        padded = any(other.room < region.room for _, _, other in passed)
        for use in indexing.accesses(body, name):
            for index, sign in _NEIGHBOUR.findall(use.index):
                edge = "first" if sign == "-" else "last"
                guarded = (lower or region.offset) if sign == "-" else (upper or padded)
                if index in coordinates and not guarded:
                    yield Doubt(
                        kernel.body.place(use.offset),
                        f"The {edge} thread of `{kernel.name}` likely leaves the array at "
                        f"`{name}{use.index}`: no test sets the edge apart.",
                        "Handle the first and last elements separately, or clamp the index.",
                    )


def _spare_threads(case: Case, step: Step, kernel: Function) -> Iterator[Doubt]:
    """More threads than elements, with no bounds test, `<=`, or too small an allocation."""
    body = kernel.body.text
    guards = _guards(body)
    for index, over_grid in indexing.linear_indices(body).items():
        threads = reach(step, over_grid)
        loose = all(re.fullmatch(rf"{re.escape(index)}(<=|>)[A-Za-z_]\w*", g) for g in guards)
        loose = loose and not _OTHER_GUARDS.search(body)
        for name, parameter, region in arrays(step, kernel):
            elements = region.room // parameter.size if parameter.size else threads
            uses = [use for use in indexing.accesses(body, name) if use.index == f"[{index}]"]
            if not uses or threads <= elements:
                continue
            in_elements = threads >= region.size > elements and case.is_count(
                case.argument(region.made, 1)
            )
            if loose or in_elements:
                yield Doubt(
                    kernel.body.place(uses[0].offset),
                    f"`{kernel.name}` likely overruns `{name}`: {count(threads, 'thread')} index "
                    f"an array of {count(elements, 'element')}.",
                    f"Allocate bytes, not elements: multiply by `sizeof({parameter.type})`."
                    if in_elements
                    else f"Let only threads with `{index} < n` touch the array.",
                )


def _small_tile(case: Case, step: Step, kernel: Function) -> Iterator[Doubt]:
    """A shared array with fewer slots than the block has threads, or given no bytes."""
    body = kernel.body.text
    own = {f"[{index}]" for index, grid in indexing.linear_indices(body).items() if not grid}
    for found in re.finditer(rf"__shared__[\w\s]*?({NAME})\s*\[(\w*)\]\s*;", body):
        name, extent = found[1], case.outline.value(found[2])
        uses = [use for use in indexing.accesses(body, name) if use.offset > found.end()]
        threads = prod(step.call.block or ())
        if uses and not extent and not step.call.shared:
            yield Doubt(
                kernel.body.place(uses[0].offset),
                f"`{name}` is `extern __shared__`, but the launch gives it no bytes.",
                "Give its size in bytes as the third value between `<<<` and `>>>`.",
            )
        elif uses and uses[0].index in own and not _guards(body[: uses[0].offset]):
            wide = re.search(r"\b(int|float|double)\b", found[0])
            few_bytes = not extent and wide and step.call.shared == threads
            if few_bytes or (extent.isdigit() and int(extent) < reach(step, False)):
                yield Doubt(
                    kernel.body.place(uses[0].offset),
                    f"`{name}` is likely too small for a block of {count(threads, 'thread')}.",
                    "Give the shared array a slot for each thread. A launch counts it in bytes.",
                )


def doubts(case: Case) -> Iterator[Doubt]:
    for step, kernel in case.kernels():
        for pattern in (_neighbours, _spare_threads, _small_tile):
            yield from pattern(case, step, kernel)


def suspicions(case: Case) -> Iterator[Suspicion]:
    cause = (
        "An access just outside an array seldom faults, so a clean run proves nothing. "
        "Compute Sanitizer could settle it, but is not available here."
    )
    for doubt in doubts(case):
        hint = Finding("likely-overrun", doubt.what, cause, doubt.fix, PAGE, hint=True)
        yield Suspicion("memcheck", case.at(doubt.place, hint))
