#!/usr/bin/env python3
"""Writes the table of options into data/schema/shot.json: update_schema.py KEYRENDER"""
import re
import subprocess
import sys
import textwrap
from pathlib import Path

SCHEMA = Path(__file__).resolve().parent.parent / "data/schema/shot.json"


def main() -> None:
    options = subprocess.run([sys.argv[1], "--schema"], check=True, text=True,
                             stdout=subprocess.PIPE).stdout
    block = '    "options": ' + textwrap.indent(options, "    ").strip()
    SCHEMA.write_text(re.sub(r'^    "options": \{$.*?^    \}', lambda _: block, SCHEMA.read_text(),
                             count=1, flags=re.M | re.S))


if __name__ == "__main__":
    main()
