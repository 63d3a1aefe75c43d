"""Valid calls that leave data behind: no copy back, a short copy, a fill by bytes."""

import re
from collections.abc import Iterator

from cudabook.diagnosis import indexing
from cudabook.diagnosis.case import Case, Located
from cudabook.diagnosis.facts.fact import facts
from cudabook.diagnosis.finding import Finding
from cudabook.diagnosis.ledger import Region, Step
from cudabook.diagnosis.outline import NAME, Function, Launch, Place
from cudabook.diagnosis.rules.waiting import HIDDEN_WORK
from cudabook.diagnosis.signature import Parameter, parameters
from cudabook.execution.times import reads_a_clock

ZEROS_PAGE = "results-are-all-zeros"
PART_PAGE = "only-part-of-the-array-is-right"
#: Ways in which data moves without a traced copy between known pointers.
_OTHER_ROUTES = re.compile(
    r"__managed__|cudaGraph|thrust::|cub::|cuda(Texture|Surface|Ipc)"
    r"|__(device|constant)__[\w\s]*\*[\w\s\[\]]*[;=]"
)
_HOST_TO_DEVICE = 1
_HOST_VISIBLE = ("cudaMallocManaged", "cudaHostGetDevicePointer")


def arrays(step: Step, kernel: Function) -> Iterator[tuple[str, Parameter, Region]]:
    """A launch's pointer arguments that lead into live allocations."""
    declared = parameters(step.call.kernel)
    if len(kernel.parameters) == len(declared) == len(step.arguments):
        for name, parameter, region in zip(
            kernel.parameters, declared, step.arguments, strict=True
        ):
            if name and region and not region.freed:
                yield name, parameter, region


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


def _only_indexed(kernel: Function, name: str) -> bool:
    uses = indexing.accesses(kernel.body.text, name)
    return all(use.index and not use.writes for use in uses)


def never_copied_back(case: Case) -> Iterator[Finding]:
    """Launching for the time alone is fine. The mistake shows when the host looks for results."""
    if not case.launches or not _all_traffic_seen(case) or not _results_stay_on_device(case):
        return
    steps, (step, kernel) = case.ledger.steps, list(case.kernels())[-1]
    written = {
        name: region.serial
        for name, parameter, region in arrays(step, kernel)
        if parameter.writable and not _only_indexed(kernel, name)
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


def _element_types(case: Case) -> dict[int, Parameter]:
    """What kernels take each allocation to hold."""
    return {
        region.serial: parameter
        for step in {step.call: step for step in case.launches}.values()
        for parameter, region in zip(parameters(step.call.kernel), step.arguments, strict=False)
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
        fits = (
            not rest and region.serial not in in_pieces and (not element or ratio == element.size)
        )
        measured = re.fullmatch(rf"sizeof ?\(? ?({NAME}) ?\)?", size)
        pointer = measured and call.bytes == 8 and measured[1] in case.outline.arguments(call)[:2]
        if measured and pointer and not re.search(rf"\w\s+{measured[1]}\s*\[", case.outline.text):
            cause = f"`{size}` is the size of the pointer, not of what it points at."
        elif fits and case.is_count(size) and _sized_by(case, region, size):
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


def _sets_no_such_value(case: Case, value: str, target: str, passed: int | None) -> bool:
    """Whether a fill's value was likely meant for whole elements. Bytes such as 0x7f are an idiom,
    and a benchmark may only want memory that is not zero."""
    outline = case.outline
    text = outline.value(value)
    floating = re.fullmatch(r"-?(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?f?", text, re.I)
    if floating:
        return float(text.rstrip("fF")) != 0
    if re.fullmatch(r"-?(INT_M..|(FLT|DBL)_M..|INFINITY)", text):
        return True
    if text.isdigit():
        passed = int(text)
    elif not re.fullmatch(NAME, text):
        return False
    if passed in (None, -1, 0, 63, 127, 255):
        return False
    name = re.escape(re.sub(r"\(.*?\)|[-+[].*", "", target).strip())
    declared = re.findall(rf"\b(\w+)\s*(?:\*\s*\w+\s*,\s*)*\*\s*{name}\b", outline.text)
    wide = {"int", "float", "double", "long", "int32_t", "uint32_t", "T"} & set(declared)
    return bool(wide) and not reads_a_clock(case.program)


def memset_of_a_value(case: Case) -> Iterator[Finding]:
    for call in dict.fromkeys(s.call for s in case.ledger.steps if "Memset" in s.call.name):
        target, value = case.argument(call, 0), case.argument(call, 1 + ("2D" in call.name))
        seen = (
            fill
            for fill in facts(case, "fill")
            if case.where(fill.place(fill["call"])) == case.where(call)
        )
        passed = next((fill["value"] for fill in seen), None)
        if target and value and _sets_no_such_value(case, value, target, passed):
            finding = Finding(
                "memset-sets-bytes",
                f"`{call.name}` cannot set the elements of `{target}` to `{value}`.",
                "It turns the value into one byte, and writes that into every byte. Four bytes of "
                "1 make the `int` 16843009, or the `float` 2.4e-38.",
                "Fill the array with a small kernel, or copy the values from the host.",
                "cudamemset-sets-bytes",
                hint=True,
            )
            yield case.at(call, finding)
