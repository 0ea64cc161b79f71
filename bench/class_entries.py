#!/usr/bin/env python3
"""How the cost of `keyrender class` grows with the count of entries, as a Markdown table.

The exit status is 1 if ten times the entries cost over MOST_GROWTH times the CPU time, or over
MOST_MEMORY_GROWTH times the memory.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

MOST_GROWTH = 12
MOST_MEMORY_GROWTH = 1.5
COUNTS = (30, 300)
FLAGS = "--width 320 --height 180 --fps 10 --max-seconds 1 --quiet".split()
HEADING = ["Entries", "CPU s", "Peak MB", "Second run, CPU s"]

SLIDE = ("#DOFS 1\nball\n#DURATION 1\n#FRAMES 2\n"
         "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1\n")


class Cost(NamedTuple):
    seconds: float  # of CPU time, in all processes
    megabytes: float  # of the largest process


def write_entry(folder: Path, number: int) -> None:
    """A third are still, a third have loose keys, and a third are zip files. No two are alike."""
    ball = f"#sphere {1 + number / 1000}"
    files = {"scene.ray": f"#studio\n{ball}\n"}
    if number % 3:
        files = {"scene.ray": f"#studio\n#joint ball {ball} #end\n", "slide.key": SLIDE}
    if number % 3 == 2:
        with zipfile.ZipFile(folder / f"student{number}.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return
    (folder / f"student{number}").mkdir()
    for name, text in files.items():
        (folder / f"student{number}" / name).write_text(text)


def run(program: str, folder: Path) -> Cost:
    command = [program, "class", str(folder / "in"), "--out", str(folder / "out"), *FLAGS]
    _, status, usage = os.wait4(os.posix_spawn(program, command, os.environ), 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    if '"error"' in (folder / "out/table.csv").read_text():
        raise RuntimeError("an entry was not rendered")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(program: str, count: int) -> tuple[Cost, Cost]:
    """The first run's cost, and that of a second with nothing changed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        for number in range(count):
            write_entry(folder / "in", number)
        return run(program, folder), run(program, folder)


def measure_class(program: str) -> tuple[list[list[str]], bool]:
    """The rows under HEADING, and whether they meet the targets."""
    costs = [measure(program, count) for count in COUNTS]
    rows = [[str(count), f"{first.seconds:.1f}", f"{first.megabytes:.0f}", f"{second.seconds:.1f}"]
            for count, (first, second) in zip(COUNTS, costs)]
    (few, _), (many, _) = costs
    return rows, (many.seconds <= MOST_GROWTH * few.seconds
                  and many.megabytes <= MOST_MEMORY_GROWTH * few.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parent.parent / "build/keyrender")
    rows, met = measure_class(str(parser.parse_args().program.resolve()))
    for cells in (HEADING, ["---"] * len(HEADING), *rows):
        print("| " + " | ".join(cells) + " |")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
