#!/usr/bin/env python3
"""Writes shaders into a C file as strings: embed.py OUT.c SHADER.glsl..."""
import sys
from pathlib import Path


def define(shader: Path) -> str:
    values = ",".join(map(str, shader.read_bytes() + b"\0"))
    return f"const char kr_shader_{shader.stem}[] = {{{values}}};\n"


def main(output: str, *shaders: str) -> None:
    Path(output).write_text("".join(define(Path(shader)) for shader in shaders))


if __name__ == "__main__":
    main(*sys.argv[1:])
