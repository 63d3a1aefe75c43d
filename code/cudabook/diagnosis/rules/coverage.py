"""Valid calls that leave data behind: no copy back, no copy in, a short copy, a short grid."""

import re
from collections import Counter
from collections.abc import Iterator

from cudabook.diagnosis import indexing
from cudabook.diagnosis.case import Case, Located, kernel_label
from cudabook.diagnosis.finding import Finding
from cudabook.diagnosis.ledger import ALLOCATORS, Region, Step
from cudabook.diagnosis.outline import NAME, Function, Launch, Place, called, closing, items
from cudabook.diagnosis.rules.overruns import arrays, reach
from cudabook.diagnosis.rules.waiting import HIDDEN_WORK
from cudabook.diagnosis.signature import Parameter, parameters
from cudabook.plural import count

ZEROS_PAGE = "results-are-all-zeros"
PART_PAGE = "only-part-of-the-array-is-right"
#: Ways in which data moves without a traced copy between known pointers.
_OTHER_ROUTES = re.compile(
    r"__managed__|cudaGraph|thrust::|cub::|cuda(Texture|Surface|Ipc)"
    r"|__(device|constant)__[\w\s]*\*[\w\s\[\]]*[;=]"
)
_TIMES = re.compile(r"cudaEventElapsedTime|chrono|\bclock\w*\s*\(|gettimeofday")
_HOST_TO_DEVICE = 1
_HOST_VISIBLE = ("cudaMallocManaged", "cudaHostGetDevicePointer")
_ROUNDS_DOWN = r"(?:(?:std::)?ceilf? ?)?\(?[\w.]+ ?/ ?[\w.]+\)?"
_PLAIN = {"int", "long", "float", "double", "bool", "unsigned int", "unsigned long"}


def _all_traffic_seen(case: Case) -> bool:
    text = case.outline.text
    if case.run.calls_cut or _OTHER_ROUTES.search(text) or HIDDEN_WORK.search(text):
        return False
    opaque = any(
        step.call.name.startswith(("cudaMemcpy", "cudaMemset")) and step.call.address is None
        for step in case.ledger.steps
    )
    return not opaque and all(step.call.pointers is not None for step in case.launches)


def _leaves_device(step: Step) -> bool:
    copies = step.call.name.startswith("cudaMemcpy") and "ToSymbol" not in step.call.name
    return copies and not (step.target and step.target.on_device)


def _results_stay_on_device(case: Case) -> bool:
    """Whether no copy, shared mapping or `printf` lets anything out after the first launch."""
    steps, kernels = case.ledger.steps, list(case.kernels())
    if len(kernels) < len({step.call for step in case.launches}):
        return False
    copies_out = any(map(_leaves_device, steps[steps.index(case.launches[0]) :]))
    shares = any(step.call.name in _HOST_VISIBLE for step in steps) or any(
        address and not (region and region.on_device)
        for step, _ in kernels
        for address, region in zip(step.call.pointers or (), step.arguments, strict=True)
    )
    speaks = any(re.search("printf|assert", case.outline.reached(k.body.text)) for _, k in kernels)
    return not (copies_out or shares or speaks)


def _stem(name: str) -> str:
    """`out` for `d_out`, `hostOut` and `out_dev`."""
    side = r"(?:d|h|dev|device|host|gpu|cpu)"
    return re.sub(rf"^{side}(?:_|(?=[A-Z])|$)|_{side}$", "", name).lower()


def _host_read(case: Case, site: Launch, outputs: set[str]) -> tuple[str, Place] | None:
    """A read after the launch of a host twin of an output, by its name or by a copy into it."""
    text = re.sub(
        r"\b(?:cuda\w+|free|delete|sizeof)\b[^;]*", lambda call: " " * len(call[0]), site.after.text
    )
    copies = re.findall(rf"cudaMemcpy\w*\s*\(\s*({NAME})\s*,\s*&?({NAME})", case.outline.text)
    copied, stems = {host for device, host in copies if device in outputs}, set(map(_stem, outputs))
    for name in dict.fromkeys(re.findall(NAME, text)):
        if name in outputs or not (name in copied or _stem(name) in stems):
            continue
        uses = list(indexing.accesses(text, name))
        # A function that is handed the array may fill it, as a reference version would.
        statement = text[text.rfind(";", 0, uses[0].offset) + 1 : uses[0].offset] if uses else ""
        looked_at = uses and (uses[0].index or re.search(r"printf|cout|:\s*$", statement))
        if looked_at and not any(use.writes for use in uses):
            return name, site.after.place(uses[0].offset)
    return None


def never_copied_back(case: Case) -> Iterator[Finding]:
    """Launching for the time alone is fine. The mistake shows when the host looks for results."""
    if not case.launches or not _all_traffic_seen(case) or not _results_stay_on_device(case):
        return
    steps, (step, kernel) = case.ledger.steps, list(case.kernels())[-1]
    written = {
        name: region.serial
        for name, parameter, region in arrays(step, kernel)
        if parameter.writable and name not in dict(_inputs(case, step, kernel))
    }
    tail = steps[len(steps) - steps[::-1].index(case.launches[-1]) :]
    copies_in = [later for later in tail if later.call.direction == _HOST_TO_DEVICE]
    backwards = [s.call for s in copies_in if s.target and s.target.serial in written.values()]
    site = case.site(step.call)
    passed = zip(kernel.parameters, site.arguments if site else (), strict=False)
    outputs = {argument for name, argument in passed if name in written}
    place: Located
    if backwards:
        place = backwards[0]
        cause = "The copy after the launch goes from host to device, and overwrites the result."
    elif site and (read := _host_read(case, site, outputs)):
        place = read[1]
        cause = f"The host then reads `{read[0]}`, which likely still holds its old values."
    else:
        return
    finding = Finding(
        "never-copied-back",
        f"`{kernel.name}` wrote to device memory, but nothing was copied back to the host.",
        cause,
        "After the launch, call `cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost)`.",
        ZEROS_PAGE,
        hint=True,
    )
    yield case.at(place, finding)


def _lent(case: Case, body: str, name: str) -> bool:
    """Whether an element is bound to a reference, or handed to something that may assign it."""
    if re.search(rf"&\s*{NAME}\s*=\s*{name}\b", body):
        return True
    for callee, offset in called(body):
        opening = body.index("(", offset)
        given = items(body[opening + 1 : closing(body, opening)])
        assigns = rf"#\s*define\s+{callee}\b|\b{callee}\s*\([^(){{}};]*\w\s*&[^(){{}};]*\)\s*\{{"
        handed = any(re.match(rf"{name}\s*\[", argument) for argument in given)
        if handed and (callee == "swap" or re.search(assigns, case.outline.text)):
            return True
    return "asm" in body


def _inputs(case: Case, step: Step, kernel: Function) -> Iterator[tuple[str, Region]]:
    """The device arrays that a launch only reads."""
    body = kernel.body.text
    serials = [region.serial for region in step.arguments if region]
    for name, parameter, region in arrays(step, kernel):
        uses = list(indexing.accesses(body, name))
        aliased = serials.count(region.serial) > 1 or re.search(rf"&\s*{name}\b", body)
        lent = parameter.writable and _lent(case, body, name)
        reads = uses and all(use.index and not use.writes for use in uses)
        if reads and region.on_device and not (aliased or lent):
            yield name, region


def never_copied_in(case: Case) -> Iterator[Finding]:
    """A kernel's input that no copy, fill or earlier kernel has touched."""
    steps = case.ledger.steps
    if not _all_traffic_seen(case) or not any(map(_leaves_device, steps)):
        return
    # A pointer inside a struct or an array of pointers cannot be followed, and a benchmark may
    # not care what it reads.
    declared = [parameter for step in case.launches for parameter in _declared(step)]
    if any(not p.size and p.type not in _PLAIN for p in declared) or _TIMES.search(
        case.outline.text
    ):
        return
    kernels = {step.call: kernel for step, kernel in case.kernels()}
    touched: set[int] = set()
    for step in steps:
        kernel = kernels.pop(step.call, None)
        for name, region in _inputs(case, step, kernel) if kernel else ():
            if region.serial not in touched:
                site = case.site(step.call)
                finding = Finding(
                    "never-copied-in",
                    f"{kernel_label(step.call.kernel)} reads `{name}`, but nothing had been put in "
                    f"{case.allocation(region)}.",
                    "`cudaMalloc` does not fill memory, so the kernel works on leftovers.",
                    "Before the launch, call `cudaMemcpy(device, host, bytes, "
                    "cudaMemcpyHostToDevice)`.",
                    ZEROS_PAGE,
                    hint=True,
                )
                yield case.at(site.place if site else None, finding)
        if step.call.name not in ALLOCATORS:
            touched |= {region.serial for region in (step.target, *step.arguments) if region}


def _declared(step: Step) -> tuple[Parameter, ...]:
    return parameters(step.call.kernel)


def _element_types(case: Case) -> dict[int, Parameter]:
    """What kernels take each allocation to hold."""
    return {
        region.serial: parameter
        for step in {step.call: step for step in case.launches}.values()
        for parameter, region in zip(_declared(step), step.arguments, strict=False)
        if region and parameter.size
    }


def _sized_by(case: Case, region: Region, expression: str) -> bool:
    """Whether an allocation's size was worked out from the names or numbers in `expression`."""
    outline = case.outline
    made_with = outline.expanded(case.argument(region.made, 1) or "")
    for array in re.findall(rf"sizeof\s*\(?\s*({NAME})", made_with):
        extents = re.findall(rf"(?:\w\s+|,\s*){array}\s*((?:\[[^]]*\])+)\s*[;,=]", outline.text)
        made_with += " " + outline.expanded(" ".join(extents))
    words = set(re.findall(r"\w+", outline.expanded(expression)))
    return "sizeof" in made_with and not words.isdisjoint(re.findall(r"\w+", made_with))


def size_in_elements(case: Case) -> Iterator[Finding]:
    steps = [s for s in case.ledger.steps if s.call.name.startswith(("cudaMemcpy", "cudaMemset"))]
    in_pieces = {r.serial for s in steps for r in (s.target, s.source) if r and r.offset}
    types = _element_types(case)
    for step in {step.call: step for step in steps if step.call.line}.values():
        call = step.call
        region = next((r for r in (step.target, step.source) if r and r.on_device), None)
        if not region or not call.bytes or call.bytes >= region.size or "2D" in call.name:
            continue
        size, element = case.argument(call, 2) or "", types.get(region.serial)
        ratio, rest = divmod(region.size, call.bytes)
        fits = _sized_by(case, region, size) and (element is None or ratio == element.size)
        measured = re.fullmatch(rf"sizeof ?\(? ?({NAME}) ?\)?", size)
        pointer = measured and call.bytes == 8 and measured[1] in case.outline.arguments(call)[:2]
        if measured and pointer and not re.search(rf"\w\s+{measured[1]}\s*\[", case.outline.text):
            cause = f"`{size}` is the size of the pointer, not of what it points at."
        elif fits and not rest and region.serial not in in_pieces and case.is_count(size):
            cause = f"`{size}` likely counts elements, and this call counts bytes."
        else:
            continue
        verb = "set" if "Memset" in call.name else "copied"
        finding = Finding(
            "size-in-elements",
            f"`{call.name}` {verb} only {call.bytes:,} of {case.allocation(region)}.",
            cause,
            f"Write `{'n' if pointer else size} * sizeof({element.type if element else 'T'})`.",
            PART_PAGE,
            hint=True,
        )
        yield case.at(call, finding)


def _all_meant(case: Case, region: Region, grid: str, elements: int) -> bool:
    """Whether the grid divides the array's own length, and not that of a part before padding."""
    dividend = re.findall(r"([\w.]+) ?/", grid)[0]
    if (length := case.outline.value(dividend)).isdigit():
        return int(length) == elements
    made_with = case.outline.expanded(case.argument(region.made, 1) or "")
    return dividend in re.findall(r"[\w.]+", made_with) and "+" not in made_with.replace(length, "")


def grid_rounds_down(case: Case) -> Iterator[Finding]:
    """One launch, one element a thread, and a grid of `n / threads` that falls just short."""
    uses = Counter(region.serial for step in case.launches for region in step.arguments if region)
    tails = {r.serial for step in case.launches for r in step.arguments if r and r.offset}
    for step, kernel in case.kernels() if not case.run.calls_cut else ():
        body, site = kernel.body.text, case.site(step.call)
        grid = case.outline.value(site.shape[0]) if site and site.shape else ""
        if not site or indexing.loops(body) or not re.fullmatch(_ROUNDS_DOWN, grid):
            continue
        threads, block = reach(step, True), reach(step, False)
        own = {f"[{i}]" for i, over_grid in indexing.linear_indices(body).items() if over_grid}
        for name, parameter, region in arrays(step, kernel):
            elements = region.size // parameter.size if parameter.size else 0
            touches = list(indexing.accesses(body, name))
            plain = all(use.index in own for use in touches) and any(u.writes for u in touches)
            repeats = sum(other.call == step.call for other in case.launches)
            alone = uses[region.serial] == repeats and region.serial not in tails
            short = threads < elements < threads + block
            if plain and alone and short and _all_meant(case, region, grid, elements):
                finding = Finding(
                    "grid-rounds-down",
                    f"`{kernel.name}` was launched with {count(threads, 'thread')} for the "
                    f"{elements:,} elements of `{name}`, so the last {elements - threads:,} likely "
                    "got none.",
                    f"`{grid}` is an integer division, which rounds down.",
                    "Round up with `(n + threads - 1) / threads`, and keep `if (i < n)` in the "
                    "kernel.",
                    PART_PAGE,
                    hint=True,
                )
                yield case.at(site.place, finding)
                break
