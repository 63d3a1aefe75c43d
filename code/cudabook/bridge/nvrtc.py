"""Compile kernels in this process with NVRTC, which is several times quicker than nvcc."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cudabook.bridge.audience import Audience
from cudabook.bridge.compiling import Image, report, wrapped
from cudabook.records import Program, SourceFile
from cudabook.toolchain.toolkit import find_toolkit

#: NVRTC has no host headers. `standard.cuh` has what kernels commonly take from these.
_STANDARD = (
    *("assert.h", "float.h", "limits.h", "math.h", "stddef.h", "stdint.h", "stdio.h"),
    *("cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio"),
    *("cuda.h", "cuda_runtime.h"),
)
_WARNED = re.compile(r"^(.+)\(\d+\): warning", re.M)
_FIRST_WITH_CACHE = (12, 9)
_STAND_IN = Path(__file__).with_name("standard.cuh")


def _numbered(file: SourceFile) -> bytes:
    name = json.dumps(file.name, ensure_ascii=False)
    return f"#line {file.first_line} {name}\n{file.text}\n".encode()


def _fetched(handle: Any, size_of: Any, fill: Any) -> bytes:
    product = bytes(size_of(handle)[1])
    if product:
        fill(handle, product)
    return product


def with_nvrtc(
    given: Program,
    name: str | None,
    flags: Sequence[str],
    folders: Sequence[Path],
    audience: Audience,
) -> Image | None:
    """None leaves it to nvcc: if NVRTC is missing, or objects and there is an nvcc. That covers
    mistakes, host code, host headers, and flags that only nvcc takes."""
    from cuda.bindings import nvrtc

    program = wrapped(given, name)
    headers = dict.fromkeys(_STANDARD, b"")
    headers |= {file.name: _numbered(file) for file in program.headers}
    toolkit = find_toolkit()
    included = toolkit.include_folders if toolkit else []
    searched = [*folders, *included, *(folder / "cccl" for folder in included)]
    options = [word.encode() for word in (*flags, *(f"-I{folder}" for folder in searched))]
    source = _STAND_IN.read_bytes() + _numbered(program.main)
    names = [header.encode() for header in headers]
    try:
        status, handle = nvrtc.nvrtcCreateProgram(
            source, program.main.name.encode(), len(names), list(headers.values()), names
        )
    except RuntimeError:  # The bindings did not find the library.
        return None
    if status:
        return None
    try:
        if name:
            nvrtc.nvrtcAddNameExpression(handle, f"&{name}".encode())
        # Its cache overlooks -ftz and the like, and would hand back code built with other flags.
        if nvrtc.nvrtcVersion()[1:] >= _FIRST_WITH_CACHE:
            options.append(b"--no-cache")
        (status,) = nvrtc.nvrtcCompileProgram(handle, len(options), options)
        log = _fetched(handle, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
        said = log.rstrip(b"\0").decode(errors="replace")
        warned = {*_WARNED.findall(said)} & {file.name for file in given.files}
        if toolkit and (status or (warned and not name)):
            return None
        report(given, name, said if status or warned else "", not status, audience)
        ptx = _fetched(handle, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)
        cubin = _fetched(handle, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
    finally:
        nvrtc.nvrtcDestroyProgram(handle)
    return Image(cubin, ptx.decode(errors="replace"))
