#!/usr/bin/env python3
"""Checks that each folder includes only what docs/design.md lets it use."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Outside libraries, by the start of their headers' names, and the folders that may use each.
OWNERS = {
    "EGL/": {"gl"},
    "GL/": {"gl"},
    "archive": {"class"},
    "assimp/": {"import"},
    "cJSON": {"format", "import", "report"},
    "cairo": {"media"},
    "isa-l": {"media"},
    "libav": {"media"},
    "libsw": {"media"},
    "pango/": {"media"},
    "png.h": {"media"},
    "stb/": {"media"},
    "zlib": {"media"},
}


def read_uses() -> dict[str, set[str]]:
    """From the rows of the design's table: | `folder` | what it holds | `used`, `used` |"""
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/design.md").read_text(), re.M)
    return {folder: set(re.findall(r"`(\w+)`", used)) for folder, used in rows}


def reachable(folder: str, uses: dict[str, set[str]]) -> set[str]:
    return {folder}.union(*(reachable(used, uses) for used in uses[folder]))


def find_faults(path: Path, uses: dict[str, set[str]]) -> list[str]:
    name = path.relative_to(ROOT)
    folder = name.parts[1]
    if folder not in uses:
        return [f"{name}: docs/design.md has no folder '{folder}'"]
    faults = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        own = re.match(r'#\s*include "([^/"]*)', line)
        if own and own[1] not in reachable(folder, uses):
            faults.append(f"{name}:{number}: {folder} may not use {own[1]}")
        for header, owners in OWNERS.items():
            if re.match(r"#\s*include <" + header, line) and folder not in owners:
                faults.append(f"{name}:{number}: {folder} may not use {header}")
    return faults


def main() -> int:
    uses = read_uses()
    sources = sorted((ROOT / "src").rglob("*.[ch]"))
    faults = [fault for path in sources for fault in find_faults(path, uses)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
