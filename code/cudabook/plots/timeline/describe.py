"""A timeline in words: tooltips and alt text."""

from collections import Counter
from collections.abc import Sequence

from cudabook.plots import words
from cudabook.plots.timeline.view import View
from cudabook.plural import count
from cudabook.records import Span

KINDS = {
    "launch": "launch",
    "enqueue": "enqueue",
    "wait": "blocking call",
    "call": "call",
    "range": "NVTX range",
    "kernel": "kernel",
    "memcpy": "copy",
    "memset": "memset",
}


def length(span: Span) -> int:
    return span.end_ns - span.start_ns


def detail(span: Span) -> str:
    """Bytes and speed, or the launch shape."""
    if span.grid and span.block:
        grid, block = (s.removesuffix("x1").removesuffix("x1") for s in (span.grid, span.block))
        return f"grid {grid.replace('x', '×')}, block {block.replace('x', '×')}"
    if span.bytes is None:
        return ""
    speed = f" at {words.number(span.bytes / length(span))} GB/s" if length(span) else ""
    return words.size(span.bytes) + speed


def _tally(spans: Sequence[Span], most: int = 4) -> str:
    counts = Counter(span.name for span in spans)
    named = [name if n == 1 else f"{name} {n:,} times" for name, n in counts.most_common(most)]
    return words.listing(named + ([f"{len(counts) - most:,} more"] if len(counts) > most else []))


def tooltip(view: View, spans: Sequence[Span], work: Sequence[Span]) -> str:
    """The first line is the name. `work` is what a host call put on the device."""
    span = spans[0]
    kind = KINDS.get(span.kind, span.kind)
    where = "" if span.kind == "range" else f", {view.lane(span)}"
    time = words.duration(sum(map(length, spans)))
    if len(spans) > 1:
        lines = [_tally(spans), f"{time} in all ({kind}{where})"]
    else:
        lines = [span.name, f"{time} ({kind}{where})", detail(span)]
        if work:
            lines.append(f"{_tally(work)}: {detail(work[0])}" if len(work) == 1 else _tally(work))
    return "\n".join(words.printable(line) for line in lines if line)


def _covered(spans: Sequence[Span], view: View) -> int:
    """Time within the view that at least one span covers. The spans are in order."""
    total, reached = 0, view.start
    for span in spans:
        end = min(span.end_ns, view.end)
        total += max(end - max(span.start_ns, reached), 0)
        reached = max(reached, end)
    return total


def alt_text(view: View, gpu: str) -> str:
    scope = f"the range “{view.zoom}”" if view.zoom else "the whole run"
    text = [f"Timeline of {scope} on {gpu}, {words.duration(view.end - view.start)} long."]
    calls = [span for span in view.spans if span.lane == "host" and span.kind != "range"]
    if calls:
        longest = max(calls, key=length)
        blocked = _covered([span for span in calls if span.kind == "wait"], view)
        text.append(
            f"The host calls {_tally(calls)}. Its longest call is {longest.name}, at "
            f"{words.duration(length(longest))}, and it waits for {words.duration(blocked)}."
        )
    if device := view.device:
        streams = count(len({span.stream for span in device}), "stream")
        text.append(
            f"The device is busy for {words.duration(_covered(device, view))} in {streams}."
        )
    else:
        text.append("The device does nothing.")
    for kind, title in (("kernel", "Kernels"), ("memcpy", "Copies"), ("range", "Ranges")):
        if spans := [span for span in view.spans if span.kind == kind]:
            time = "" if kind == "range" else f", {words.duration(sum(map(length, spans)))} in all"
            text.append(f"{title}: {_tally(spans)}{time}.")
    return " ".join(text)
