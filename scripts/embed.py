#!/usr/bin/env python3
"""Writes shaders, or the preview's page, into a C file as strings: embed.py OUT.c FILE..."""
import sys
from pathlib import Path


def define(file: Path) -> str:
    kind = "shader" if file.suffix == ".glsl" else "page"
    values = ",".join(map(str, file.read_text().encode("ascii") + b"\0"))
    return f"const char kr_{kind}_{file.stem}[] = {{{values}}};\n"


def main(output: str, *files: str) -> None:
    Path(output).write_text("".join(define(Path(file)) for file in files))


if __name__ == "__main__":
    main(*sys.argv[1:])
