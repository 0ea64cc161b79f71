#!/usr/bin/env python3
"""Times keyrender beside Tachyon and POV-Ray, and prints Markdown tables."""
import argparse
import re
import shutil
import subprocess
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple

from make_scenes import write_all, write_scene
from scenes import knot

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "out/bench"
KEYRENDER = f"{ROOT}/build/keyrender"
SCENES = ["robots", "mesh", "particles"]

Command = list[str]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def run(command: Command) -> Cost:
    """GNU time stands between, or the peak would include this script's memory at the fork."""
    shutil.rmtree(FOLDER / "o", ignore_errors=True)
    (FOLDER / "o").mkdir()
    start = perf_counter()
    subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "cost", *command], cwd=FOLDER,
                   check=True, capture_output=True)
    wall = perf_counter() - start
    user, system, kibibytes = map(float, (FOLDER / "cost").read_text().split())
    return Cost(wall, user + system, kibibytes * 1024 / 1e6)


def run_in_turn(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """A machine's speed drifts, so the programs take turns, and each gets its median."""
    runs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(*(median(costs[name][i] for costs in runs) for i in range(3)))
            for name in commands}


def keyrender(scene: str, flags: str = "", seconds: int = 1) -> Command:
    return [KEYRENDER, *(f"--in {scene}.ray --fps 24 --duration {seconds} --samples 1 --depth 5 "
                         f"--threads 2 --out o/k%04d.png {flags}").split()]


def tachyon(scene: str, flags: str = "-camfile slide.cam -o o/t%04d.png") -> Command:
    return f"tachyon-nox {scene}.dat -numthreads 2 -shade_phong -format PNG {flags}".split()


def povray(scene: str, flags: str = "+Oo/p.png +FN +KFF24 +KC") -> Command:
    return f"povray +I{scene}.pov +W1280 +H720 +WT2 -D -V File_Gamma=1.0 -A {flags}".split()


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def cells_of(cost: Cost) -> list[str]:
    return [f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"]


COSTS = ["Wall s", "CPU s", "Peak MB"]


def time_films(options: argparse.Namespace) -> None:
    print_heading("Scene", "Program", *COSTS, "Against Tachyon, wall", "CPU")
    for scene in options.scenes:
        commands = {"keyrender": keyrender(scene),
                    "keyrender gl, no shadows": keyrender(scene, "--renderer gl --no-shadows"),
                    "keyrender gl": keyrender(scene, "--renderer gl"),
                    "Tachyon": tachyon(scene)}
        if options.povray:
            commands["POV-Ray"] = povray(scene)
        costs = run_in_turn(commands, options.rounds)
        peer = costs["Tachyon"]
        for name, cost in costs.items():
            print_row(scene, name, *cells_of(cost), f"{peer.wall / cost.wall:.1f}x",
                      f"{peer.cpu / cost.cpu:.1f}x")


def compare_pictures(options: argparse.Namespace) -> None:
    print_heading("Scene", "PSNR against POV-Ray, dB")
    for scene in options.scenes:
        run(povray(scene, "+Ofirst.ppm +FP"))
        run(keyrender(scene, "--frames 0"))
        report = subprocess.run("ffmpeg -i first.ppm -i o/k0000.png -lavfi psnr -f null -".split(),
                                cwd=FOLDER, check=True, capture_output=True, text=True).stderr
        print_row(scene, re.findall(r"average:(\d+\.\d|inf)", report)[0])


def measure_memory(_: argparse.Namespace) -> None:
    print_heading("robots, frames", *COSTS)
    for seconds in (1, 100):
        print_row(24 * seconds, *cells_of(run(keyrender("robots", seconds=seconds))))


def time_loading(options: argparse.Namespace) -> None:
    """A picture of a few pixels leaves reading the file and building the BVH."""
    print_heading("Triangles", "Program", *COSTS)
    for along, around in ((1000, 125), (3125, 400)):
        scene = knot(Random(1), along, around)
        for suffix in (".ray", ".dat"):
            write_scene(scene, FOLDER / ("load" + suffix))
        commands = {"keyrender": keyrender("load", "--width 8 --height 8 --frames 0"),
                    "Tachyon": tachyon("load", "-res 8 8 -o o/t.png")}
        for name, cost in run_in_turn(commands, options.rounds).items():
            print_row(f"{len(scene.faces):,}", name, *cells_of(cost))


PARTS = {"films": time_films, "pictures": compare_pictures, "memory": measure_memory,
         "loading": time_loading}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--povray", action="store_true", help="time its films too (slow)")
    options = parser.parse_args()
    write_all(FOLDER)
    for part in options.parts:
        PARTS[part](options)
    shutil.rmtree(FOLDER / "o", ignore_errors=True)


if __name__ == "__main__":
    main()
