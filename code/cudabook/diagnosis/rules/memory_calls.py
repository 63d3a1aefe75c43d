"""Allocations, copies and frees that were given a wrong size, pointer or direction."""

from collections.abc import Iterator

from cudabook.diagnosis import codes
from cudabook.diagnosis.case import Case
from cudabook.diagnosis.finding import Finding
from cudabook.diagnosis.ledger import ALLOCATORS, DEVICE, FREES, MANAGED, PINNED, Region, Step
from cudabook.plural import count
from cudabook.records import Call, Outcome

PAGE = "invalid-argument"
#: `cudaMemcpyKind`, by value. The fifth, `cudaMemcpyDefault`, cannot be wrong.
KINDS = ("HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice")


def _failed(call: Call, detail: str) -> str:
    return f"`{call.name}` failed with `{codes.error_name(call.status)}`: {detail}."


def _pointers(step: Step) -> Iterator[tuple[str, int, Region | None]]:
    """The role, address and region of each pointer that a memory call was given."""
    call = step.call
    if call.name in ALLOCATORS or not step.complete:
        return
    if call.address is not None and "ToSymbol" not in call.name:
        yield "pointer" if call.source is None else "destination", call.address, step.target
    if call.source is not None and "FromSymbol" not in call.name:
        yield "source", call.source, step.source


def _named(case: Case, call: Call, role: str) -> str:
    position = (2 if "2D" in call.name else 1) if role == "source" else 0
    written = case.argument(call, position)
    return f"its {role} `{written}`" if written else f"its {role}"


def out_of_memory(case: Case, step: Step) -> Finding | None:
    call = step.call
    if call.name not in ALLOCATORS or call.bytes is None:
        return None
    if call.bytes >= 2**63:
        return Finding(
            "size-overflow",
            _failed(call, f"it was asked for {count(call.bytes, 'byte')}"),
            f"That is {call.bytes - 2**64:,} read as unsigned, so an `int` likely overflowed.",
            "Compute sizes in `size_t` from the first factor on: `(size_t)rows * cols * "
            "sizeof(float)`.",
            "out-of-memory",
        )
    if call.status != codes.OUT_OF_MEMORY:
        return None
    total = (case.run.machine.memory_mib or 0) * 2**20
    if ALLOCATORS[call.name] == PINNED:
        cause = "Pinned memory comes out of the host's RAM, and there is not that much to lock."
    elif total and call.bytes > total:
        cause = f"This {case.run.machine.short_name} has {total / 1e9:,.1f} GB in all."
    else:
        card = f" of the card's {total / 1e9:,.1f} GB" if total else ""
        held = f"The program already holds {step.held / 1e9:,.1f} GB{card}. "
        cause = (held if step.complete else "") + "Other processes' memory counts too."
    return Finding(
        "out-of-memory",
        _failed(call, f"it was asked for {count(call.bytes, 'byte')} ({call.bytes / 1e9:,.1f} GB)"),
        cause,
        "Check the size, free what you no longer need, or work through the data in batches.",
        "out-of-memory",
    )


def null_pointer(case: Case, step: Step) -> Finding | None:
    for role, address, _ in _pointers(step):
        if address == 0 and step.call.status == codes.INVALID_VALUE:
            return Finding(
                "null-pointer",
                _failed(step.call, f"{_named(case, step.call, role)} is null"),
                "It was likely never allocated, or allocated in a function that took the pointer "
                "by value.",
                "Allocate it first with `cudaMalloc(&pointer, bytes)`, and check the result.",
                PAGE,
            )
    return None


def already_freed(case: Case, step: Step) -> Finding | None:
    for role, _, region in _pointers(step):
        if region and region.freed and step.call.status == codes.INVALID_VALUE:
            return Finding(
                "already-freed",
                _failed(step.call, f"{_named(case, step.call, role)} was already freed"),
                f"It pointed at {case.allocation(region)}.",
                "Free each allocation once, after its last use.",
                PAGE,
            )
    return None


def bad_free(case: Case, step: Step) -> Finding | None:
    call, region = step.call, step.target
    if call.name not in FREES or call.status != codes.INVALID_VALUE or not step.complete:
        return None
    if region is None:
        detail = "did not come from CUDA"
        cause = "It likely came from `malloc` or `new`, is an array, or was never set."
        fix = "Release memory with the partner of what allocated it: `free`, `delete`, `cudaFree`."
    elif region.offset:
        detail = f"is {count(region.offset, 'byte')} into an allocation"
        cause = f"Only the start of {case.allocation(region)} can be freed."
        fix = "Keep the pointer that the allocation returned, and free that."
    else:
        registered = region.made.name == "cudaHostRegister"
        partner = "cudaFreeHost" if region.kind == PINNED else "cudaFree"
        partner = "cudaHostUnregister" if registered else partner
        if partner == call.name:
            return None
        detail = f"is {region.kind} memory"
        cause = f"It points at {case.allocation(region)}."
        fix = f"Release it with `{partner}`."
    what = _failed(call, f"{_named(case, call, 'pointer')} {detail}")
    return Finding("bad-free", what, cause, fix, PAGE)


def _kind(call: Call) -> str:
    return "" if call.direction is None or call.direction >= len(KINDS) else KINDS[call.direction]


def _true_kind(step: Step) -> str:
    sides = ("Device" if r and r.kind != PINNED else "Host" for r in (step.source, step.target))
    return "To".join(sides)


def wrong_direction(case: Case, step: Step) -> Finding | None:
    """Device memory on a side that the kind calls the host's."""
    call = step.call
    kind = _kind(call)
    claims = {"source": kind.startswith("Host"), "destination": kind.endswith("Host")}
    wrong = [role for role, _, r in _pointers(step) if claims.get(role) and r and r.on_device]
    if not wrong:
        return None
    detail = f"it says `cudaMemcpy{kind}`, but {_named(case, call, wrong[0])} is device memory"
    right = _true_kind(step)
    fix = f"For these pointers the direction is `cudaMemcpy{right}`."
    if right.split("To") == kind.split("To")[::-1]:
        fix += f" If you did mean `cudaMemcpy{kind}`, swap the pointers: the destination is first."
    if call.status:
        cause = "The direction contradicts the pointers, so nothing was copied."
        return Finding("wrong-direction", _failed(call, detail), cause, fix, PAGE)
    cause = "A direction that contradicts the pointers is undefined: it can fail on another system."
    what = f"`{call.name}` returned no error, but is wrong: {detail}."
    return Finding("wrong-direction", what, cause, fix, PAGE, proves=Outcome.CUDA_ERROR)


def too_many_bytes(case: Case, step: Step) -> Finding | None:
    call = step.call
    for role, _, region in _pointers(step):
        if region and call.bytes and call.bytes > region.room:
            in_elements = case.is_count(case.argument(region.made, 1))
            start = f"starts {count(region.offset, 'byte')} into" if region.offset else "is"
            return Finding(
                "too-many-bytes",
                _failed(
                    call,
                    f"it was given {count(call.bytes, 'byte')}, and {_named(case, call, role)} "
                    f"has room for {region.room:,}",
                ),
                f"The {role} {start} {case.allocation(region)}."
                + (" That size was likely given in elements." if in_elements else ""),
                "Give the allocation and this call the same size, in bytes: `n * sizeof(T)`.",
                PAGE,
            )
    return None


def not_device_memory(case: Case, step: Step) -> Finding | None:
    call = step.call
    kind = _kind(call)
    claims = {
        "source": kind.startswith("Device"),
        "destination": kind.endswith("Device"),
        "pointer": call.name.startswith(("cudaMemset", "cudaMemPrefetch")),
    }
    for role, _, region in _pointers(step):
        if call.status != codes.INVALID_VALUE or not claims[role]:
            continue
        prefetch = "Prefetch" in call.name
        if region is None or (prefetch and region.kind == DEVICE):
            wanted = MANAGED if prefetch else DEVICE
            right = _true_kind(step)
            other = f" If it is meant for the host, the direction is `cudaMemcpy{right}`."
            return Finding(
                "not-device-memory",
                _failed(call, f"{_named(case, call, role)} is not {wanted} memory"),
                f"No live {wanted} allocation holds that address. It is likely host memory, a "
                "`__device__` variable, a pointer never set, or `&pointer` in place of `pointer`.",
                f"Pass the pointer that `{'cudaMallocManaged' if prefetch else 'cudaMalloc'}` "
                "filled in." + (other if kind else ""),
                PAGE,
            )
    return None


def bad_symbol(case: Case, step: Step) -> Finding | None:
    call = step.call
    if "Symbol" not in call.name:
        return None
    if call.status == codes.INVALID_SYMBOL:
        return Finding(
            "bad-symbol",
            _failed(call, "it was not given a `__device__` or `__constant__` variable"),
            "The name is likely in quotes, has `&` before it, or belongs to a host variable.",
            "Pass the variable itself: `cudaMemcpyToSymbol(weights, h_weights, bytes)`.",
            PAGE,
        )
    if call.status != codes.INVALID_VALUE or not call.bytes:
        return None
    return Finding(
        "symbol-too-small",
        _failed(call, f"it was given {count(call.bytes, 'byte')}"),
        "That size, with any offset, is likely more than the device variable holds.",
        "Copy at most `sizeof` the variable, or make the variable larger.",
        PAGE,
    )


EXPLANATIONS = (
    out_of_memory,
    null_pointer,
    already_freed,
    bad_free,
    wrong_direction,
    too_many_bytes,
    not_device_memory,
    bad_symbol,
)


def tolerated_direction(case: Case) -> Iterator[Finding]:
    for step in case.ledger.steps:
        if not step.call.status and (finding := wrong_direction(case, step)):
            yield case.at(step.call, finding)
