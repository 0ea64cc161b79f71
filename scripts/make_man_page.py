#!/usr/bin/env python3
"""Writes the man page from the program's own help: make_man_page.py KEYRENDER OUT."""
import re
import subprocess
import sys
from pathlib import Path


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def format_block(block: str) -> list[str]:
    title, _, body = block.partition(":")
    lines = [line for line in body.splitlines() if line]
    if not lines:
        return [".SH DESCRIPTION", escape(block)]
    page = [".SH " + ("SYNOPSIS" if title == "Usage" else title.upper())]
    if title in ("Usage", "Examples"):
        return page + [f".PP\n{escape(line.strip())}" for line in lines]
    if title == "Exit status":
        return page + [escape(line.strip()) for line in lines]
    for line in lines:
        name, value, meaning = re.findall(r"^  (\S+)( [A-Z][A-Z=,/.]*(?= ))? +(.*)", line)[0]
        page += [".TP", f"\\fB{escape(name)}\\fI{escape(value)}\\fR", escape(meaning)]
    return page


def main(program: str, output: str) -> None:
    text, version = (subprocess.check_output([Path(program).resolve(), flag], text=True).strip()
                     for flag in ("--help-all", "--version"))
    page = [f'.TH KEYRENDER 1 "" "{version}"', ".nh", ".ad l", ".SH NAME",
            "keyrender \\- render .ray scenes and .key keyframes"]
    for block in text.split("\n\n"):
        page += format_block(block)
    page += [".SH SEE ALSO", escape("The manual is in share/doc/keyrender, and the examples are in "
                                    "share/keyrender, under the installation's prefix.")]
    Path(output).write_text("\n".join(page) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
