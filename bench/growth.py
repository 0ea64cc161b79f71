#!/usr/bin/env python3
"""How the cost of loading grows with each kind of input, as a Markdown table.

Each kind is checked at a usual size and at ten times that. The exit status is 1 if the larger costs
more than MOST_GROWTH times the smaller.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple

MOST_GROWTH = 15
HEADING = ["Input", "Usual count", "CPU ms", "At ten times, CPU ms", "Peak MB", "Growth"]

Members = dict[str, Any]
Writer = Callable[[Path, int], Members]  # writes a scene, and returns the shot's other members

SET = "#studio\n#view 50 150 250 towards 50 0 50\n"
SLIDE = {"translate": [[0, [0, 0, 0]], [1, [1, 0, 0]]]}
NOD = {"rotate": {"axis": "x", "oscillate": 10}}
GROUND = "#joint ground at 0 -1 0 #box 400 1 400 #end\n"
WALL = "#joint wall at 0 1 -3\n" + "".join(f"#sphere 1 at {x} 0 0\n" for x in range(20)) + "#end\n"
MATERIAL = "#material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 -1 !m{0}!\n#shape_sphere {0} 0 0 0 1\n"


def write_figures(folder: Path, count: int, more: str = "") -> None:
    """Figure i is the joint "ji", with a joint "head" on it."""
    (folder / "s.ray").write_text(SET + more + "".join(
        f"#joint j{i} at {i % 100} 0 {i // 100} #joint head #sphere 0.3 #end #end\n"
        for i in range(count)))


def tracks(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    return {"joints": {f"j{i}": SLIDE for i in range(count)}}


def selectors(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    return {"joints": {f"j{i}/head": SLIDE for i in range(count)}}


def keys(folder: Path, count: int) -> Members:
    write_figures(folder, 1)
    return {"joints": {"j0": {"translate": [[i, [i % 7, 0, 0]] for i in range(count)]}}}


def key_file_joints(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    names = " ".join(f"j{i}" for i in range(count))
    (folder / "a.key").write_text(f"#DOFS {count + 1} head {names}\n#DURATION 1\n#FRAMES 2\n"
                                  + "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n" * 2 * (count + 1))
    return {"keys": "a.key"}


def variables(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    return {"variables": {f"v{i}": {"value": [[0, 1], [1, 2]]} for i in range(count)},
            "joints": {f"j{i}": {"scale": f"v{i}"} for i in range(count)}}


def materials(folder: Path, count: int) -> Members:
    (folder / "s.ray").write_text(SET + "".join(map(MATERIAL.format, range(count))))
    return {"materials": {f"m{i}": {"colour": [[0, 0], [1, 1]]} for i in range(count)}}


def cameras(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    return {"joints": {"j0": SLIDE},
            "cameras": {f"c{i}": {"position": [i, 9, 9], "watch": f"j{i}"} for i in range(count)},
            "cuts": [[i / count, f"c{i}"] for i in range(count)]}


def looks(folder: Path, count: int) -> Members:
    write_figures(folder, count)
    return {"constraints": [{"joint": f"j{i}", "look_at": f"j{(i + 1) % count}"}
                            for i in range(count)]}


def grounds(folder: Path, count: int) -> Members:
    write_figures(folder, count, GROUND)
    return {"constraints": [{"joint": f"j{i}", "ground": "ground"} for i in range(count)]}


def actions(folder: Path, count: int) -> Members:
    write_figures(folder, 1)
    return {"actions": {f"a{i}": {"joints": {"head": NOD}, "duration": 1e-3} for i in range(count)},
            "cues": [f"a{i}" for i in range(count)]}


def cues(folder: Path, count: int) -> Members:
    """Each actor has ten, and the list goes by actor, not by time."""
    write_figures(folder, count // 10)
    return {"actors": {f"j{i}": {} for i in range(count // 10)},
            "cues": [f"{t / 10} j{i} step 0.1" for i in range(count // 10) for t in range(10)]}


def walls(folder: Path, count: int) -> Members:
    write_figures(folder, count, GROUND + WALL)
    return {"actors": {f"j{i}": {"walls": "wall"} for i in range(count)},
            "constraints": [{"joint": f"j{i}", "ground": "ground"} for i in range(count)],
            "cues": [f"j{i} step 0.2" for i in range(count)]}


def sounds(folder: Path, count: int) -> Members:
    header = b"RIFF\x34\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0"
    (folder / "a.wav").write_bytes(header + b"data\x10\0\0\0" + bytes(16))
    return {**actions(folder, count),
            "sound": [{"file": "a.wav", "on": f"a{i}"} for i in range(count)]}


def wrong_case_includes(folder: Path, count: int) -> Members:
    for i in range(count):
        (folder / f"part{i}.ray").write_text(f"#sphere 0.3 at {i % 100} 0 {i // 100}\n")
    (folder / "s.ray").write_text(SET + "".join(f"#model PART{i}.RAY\n" for i in range(count)))
    return {}


KINDS: dict[str, tuple[Writer, int]] = {
    "joints' tracks": (tracks, 1000),
    "selectors": (selectors, 1000),
    "keys of one track": (keys, 10000),
    "joints of a key file": (key_file_joints, 1000),
    "variables": (variables, 1000),
    "materials' tracks": (materials, 1000),
    "cameras and cuts": (cameras, 1000),
    "constraints that look": (looks, 1000),
    "constraints on one ground": (grounds, 1000),
    "actions": (actions, 1000),
    "cues": (cues, 10000),
    "actors with one wall and one ground": (walls, 100),
    "sounds on actions": (sounds, 1000),
    "includes in the wrong letter case": (wrong_case_includes, 1000),
}


class Cost(NamedTuple):
    milliseconds: float
    megabytes: float


def check(program: str, folder: Path) -> Cost:
    """GNU time stands between, or the peak would include this script's memory at the fork."""
    command = ["/usr/bin/time", "-f", "%M", "-o", "peak", program, "check", "--shot", "s.json"]
    with (folder / "said").open("w") as said:
        child = subprocess.Popen(command, cwd=folder, stdout=said, stderr=said)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise RuntimeError((folder / "said").read_text())
    return Cost(1000 * (usage.ru_utime + usage.ru_stime),
                int((folder / "peak").read_text()) * 1024 / 1e6)


def measure(program: str, write: Writer, count: int, rounds: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shot = {"version": 1, "scene": "s.ray", **write(folder, count)}
        (folder / "s.json").write_text(json.dumps(shot))
        return min(check(program, folder) for _ in range(rounds))


def measure_growth(program: str, rounds: int) -> Iterator[tuple[list[str], bool]]:
    """Yields each row's cells, under HEADING, and whether it meets the target."""
    for name, (write, count) in KINDS.items():
        usual, large = (measure(program, write, n, rounds) for n in (count, 10 * count))
        growth = large.milliseconds / usual.milliseconds
        yield ([name, f"{count:,}", f"{usual.milliseconds:.0f}", f"{large.milliseconds:.0f}",
                f"{large.megabytes:.0f}", f"{growth:.1f}x"], growth <= MOST_GROWTH)


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parent.parent / "build/keyrender")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest counts")
    options = parser.parse_args()
    print_row(HEADING)
    print_row(["---"] * len(HEADING))
    all_met = True
    for cells, met in measure_growth(str(options.program.resolve()), options.rounds):
        print_row(cells)
        all_met &= met
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
