"""Compile the kernels of a Python program that cannot run here, so that their errors still show."""

import ast
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from cudabook.bridge.audience import Audience
from cudabook.bridge.compiling import with_nvcc
from cudabook.records import Options, Program, SourceFile
from cudabook.simulator.flags import ARCHITECTURE, translate

#: Nothing here names a template's arguments, and without them nvcc would not read its body.
_READ_TEMPLATES = "-Xcudafe=--no_defer_parse_function_templates"


def _calls(file: SourceFile) -> Iterator[tuple[str, str]]:
    """The source and flags of each call of `cudabook.kernels` that spells out both, and is at the
    top level. One that is nested may be meant for some cards only."""
    for statement in ast.parse(file.text).body:
        match getattr(statement, "value", None):
            case ast.Call(ast.Attribute(ast.Name("cudabook"), "kernels"), [source], keywords):
                given = [word.value for word in keywords if word.arg in ("flags", None)]
                match source, *(given or [ast.Constant("")]):
                    case ast.Constant(str(text)), ast.Constant(str(flags)):
                        yield text, flags


def compile_kernels(program: Program, folders: Sequence[Path], audience: Audience) -> None:
    """For the card that the program needs. Raises as `cudabook.kernels` would on that card."""
    needed = [need[3:] for need in program.options.needs if need.startswith("sm_")]
    files = {file.name: file for file in program.headers if not file.is_python}
    calls = (call for file in program.files if file.is_python for call in _calls(file))
    for source, flags in dict.fromkeys(calls):
        if source not in files and "{" not in source:  # A file that the program does not carry.
            continue
        main = files.get(source) or SourceFile("source.cu", source)
        headers = tuple(file for file in files.values() if file is not main)
        kernels = Program(program.name, main, Options(flags=tuple(shlex.split(flags))), headers)
        given = translate(kernels.options.flags)
        target = f"-arch=compute_{[*given.targets, *needed, ARCHITECTURE][0]}"
        with_nvcc(kernels, None, [target, _READ_TEMPLATES, *given.kept], folders, audience)
