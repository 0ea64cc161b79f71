"""How the cost of `keyrender class` grows with the count of entries."""
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from tables import Row, Table

MOST_GROWTH = 12
MOST_MEMORY_GROWTH = 1.5
COUNTS = (30, 300)
FLAGS = "--width 320 --height 180 --fps 10 --max-seconds 1 --quiet".split()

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
    """GNU time stands between, or the peak would include this script's memory at the fork."""
    subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "cost", program, "class", "in",
                    "--out", "out", *FLAGS], cwd=folder, check=True)
    if '"error"' in (folder / "out/table.csv").read_text():
        raise RuntimeError("an entry was not rendered")
    user, system, kibibytes = map(float, (folder / "cost").read_text().split())
    return Cost(user + system, kibibytes * 1024 / 1e6)


def measure(program: str, count: int) -> tuple[Cost, Cost]:
    """The first run's cost, and that of a second with nothing changed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        for number in range(count):
            write_entry(folder / "in", number)
        return run(program, folder), run(program, folder)


def measure_class(program: str) -> Table:
    yield Row(["Entries", "CPU s", "Peak MB", "Second run, CPU s"], "Target")
    firsts = []
    for count in COUNTS:
        first, second = measure(program, count)
        firsts.append(first)
        yield Row([str(count), f"{first.seconds:.1f}", f"{first.megabytes:.0f}",
                   f"{second.seconds:.1f}"],
                  f"{MOST_GROWTH}x the time, {MOST_MEMORY_GROWTH}x the memory"
                  if len(firsts) > 1 else "",
                  first.seconds <= MOST_GROWTH * firsts[0].seconds
                  and first.megabytes <= MOST_MEMORY_GROWTH * firsts[0].megabytes)
