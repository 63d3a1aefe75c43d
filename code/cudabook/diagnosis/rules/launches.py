"""Launches that CUDA refused. The first explanation that fits a failed call is the one given."""

import re
from math import prod

from cudabook.diagnosis import codes
from cudabook.diagnosis.case import Case, dimensions, kernel_label
from cudabook.diagnosis.finding import Finding
from cudabook.diagnosis.ledger import Step
from cudabook.diagnosis.signature import short_name
from cudabook.plural import count
from cudabook.records import Call

PAGE = "invalid-configuration-argument"
#: These limits are the same on every GPU that CUDA 12 and 13 support.
BLOCK_THREADS = 1024
BLOCK_LIMITS = (1024, 1024, 64)
GRID_LIMITS = (2**31 - 1, 65535, 65535)
DEFAULT_SHARED_BYTES = 48 * 1024
_REFUSALS = (codes.INVALID_VALUE, codes.INVALID_CONFIGURATION, codes.OUT_OF_RESOURCES)


def _shape(step: Step) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A refused launch's grid and block. Empty for any other call."""
    call = step.call
    return (call.grid or (), call.block or ()) if call.status in _REFUSALS else ((), ())


def _refused(call: Call, detail: str) -> str:
    name = codes.error_name(call.status)
    return f"The launch of {kernel_label(call.kernel)} failed with `{name}`: {detail}."


def empty_launch(case: Case, step: Step) -> Finding | None:
    grid, block = _shape(step)
    if 0 not in grid + block:
        return None
    detail = (
        f"its grid is {dimensions(grid)} blocks"
        if 0 in grid
        else f"its block is {dimensions(block)} threads"
    )
    return Finding(
        "empty-launch",
        _refused(step.call, detail),
        "Every dimension must be at least 1. Likely an integer division rounded down to 0, or "
        "a `dim3` was given 0 for an axis that it does not use.",
        "Round up with `(n + threads - 1) / threads`, use 1 for an unused axis, and skip the "
        "launch when there is no work.",
        PAGE,
    )


def block_too_large(case: Case, step: Step) -> Finding | None:
    grid, block = _shape(step)
    if prod(block) <= BLOCK_THREADS:
        return None
    product = f"{dimensions(block)} = " if max(block) < prod(block) else ""
    swapped = 32 <= prod(grid) <= BLOCK_THREADS and prod(grid) % 32 == 0
    return Finding(
        "block-too-large",
        _refused(step.call, f"its block has {product}{prod(block)} threads"),
        f"A block holds at most {BLOCK_THREADS} threads, so the kernel never ran."
        + (" The grid and the block are likely swapped: the grid comes first." if swapped else ""),
        f"Use a smaller block, such as {'16 × 16' if block[1] > 1 else '256'} threads, and "
        "enough blocks to cover the data.",
        PAGE,
    )


def axis_too_long(case: Case, step: Step) -> Finding | None:
    grid, block = _shape(step)
    for part, shape, limits in (("block", block, BLOCK_LIMITS), ("grid", grid, GRID_LIMITS)):
        for axis, extent, limit in zip("xyz", shape, limits, strict=False):
            if extent > limit:
                negative = extent >= 2**31
                return Finding(
                    "axis-too-long",
                    _refused(step.call, f"its {part} is {extent:,} long in {axis}"),
                    f"A {part} can be at most {limit:,} long in {axis}, so the kernel never ran."
                    + (
                        f" The value was likely {extent - 2**32:,} as an `int`." if negative else ""
                    ),
                    "Check the arithmetic that gives the grid, and do it in `size_t`."
                    if negative
                    else "Put the longest dimension in x, or loop over it inside the kernel.",
                    PAGE,
                )
    return None


def over_launch_bounds(case: Case, step: Step) -> Finding | None:
    _, block = _shape(step)
    name = re.escape(short_name(step.call.kernel))
    bound = re.search(rf"__launch_bounds__\s*\(\s*(\w+)[^;{{]*\b{name}\s*\(", case.outline.text)
    limit = case.outline.value(bound[1]) if bound and name else ""
    if not limit.isdigit() or prod(block) <= int(limit):
        return None
    return Finding(
        "over-launch-bounds",
        _refused(step.call, f"its block has {prod(block)} threads"),
        f"The kernel's `__launch_bounds__` allows at most {limit}.",
        f"Launch at most {limit} threads a block, or raise the bound.",
        PAGE,
    )


def too_much_shared(case: Case, step: Step) -> Finding | None:
    grid, _ = _shape(step)
    asked = step.call.shared or 0
    over = asked > DEFAULT_SHARED_BYTES
    # Static shared memory counts too, and the trace does not know how much of it there is.
    if not grid or not (over or (asked and step.call.status == codes.INVALID_VALUE)):
        return None
    return Finding(
        "too-much-dynamic-shared",
        _refused(step.call, f"it asks for {count(asked, 'byte')} of dynamic shared memory"),
        ("A" if over else "Likely that is too much with the kernel's static arrays: a")
        + f" block gets {DEFAULT_SHARED_BYTES:,} bytes in all, unless the kernel opts in to more, "
        "and never more than the card's `sharedMemPerBlockOptin`.",
        "Use a smaller tile, or opt in first with `cudaFuncSetAttribute(kernel, "
        "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)`.",
        "uses-too-much-shared-data",
    )


def too_many_registers(case: Case, step: Step) -> Finding | None:
    if step.call.status != codes.OUT_OF_RESOURCES or not step.call.block:
        return None
    threads = prod(step.call.block)
    return Finding(
        "too-many-registers",
        _refused(step.call, f"a block of {threads} threads does not fit"),
        f"A block has 65,536 registers, or {min(65536 // threads, 255)} a thread at this size, "
        "and the kernel likely needs more.",
        f"Use a smaller block, or mark the kernel `__launch_bounds__({threads})` so that the "
        "compiler keeps to the budget.",
        "too-many-resources-requested-for-launch",
    )


EXPLANATIONS = (
    empty_launch,
    block_too_large,
    axis_too_long,
    over_launch_bounds,
    too_much_shared,
    too_many_registers,
)
