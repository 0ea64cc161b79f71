#!/usr/bin/env python3
"""Times keyrender beside Tachyon, POV-Ray and Cycles, and prints Markdown tables.

The exit status is 1 if a target is missed.
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple

from characters import MOST_DEFORMING_SHARE, time_characters
from class_entries import measure_class
from cycles import against_cycles, against_embree, against_ray, many_lights
from effects import measure_effects
from growth import HEADING, MOST_GROWTH, measure_growth
from make_scenes import write_all, write_scene
from motion import time_posing, write_crowd, write_fountain
from preview import measure_preview
from scenes import knot
from tables import Table

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "out/bench"
KEYRENDER = f"{ROOT}/build/keyrender"
SCENES = ["robots", "mesh", "particles"]
MANUAL = ROOT / "docs/performance.md"

# The targets.
AGAINST_TACHYON = {"robots": 16, "mesh": 8, "particles": 5}
MOST_MEGABYTES, LEAST_PSNR = 250, 40
MOST_ADAPTIVE_COST, LEAST_ADAPTIVE_PSNR, LEAST_SCALING = 2, 38, 1.8
MOST_POSING_SHARE, MOST_SERIAL_SHARE = 0.1, 0.02
MOST_SIMULATION_SECONDS, MOST_SIMULATION_MEGABYTES = 20, 1000

# POV-Ray reads the scene afresh for each frame, so a few frames tell the cost of all.
POVRAY_FRAMES = 3
DEFAULT_JOB = [KEYRENDER, "--in", f"{ROOT}/data/ray/scene.ray", "--out", "o/k%04d.png",
               "--out", "o/film.mp4"]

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


def median_of(costs: list[Cost]) -> Cost:
    return Cost(*(median(cost[i] for cost in costs) for i in range(3)))


def run_in_turn(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """A machine's speed drifts, so the programs take turns, and each gets its median."""
    runs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: median_of([costs[name] for costs in runs]) for name in commands}


def keyrender(scene: str, flags: str = "", seconds: int = 1, samples: int | None = 1,
              threads: int = 2) -> Command:
    flags += f" --samples {samples}" if samples else ""
    return [KEYRENDER, *(f"--in {scene}.ray --fps 24 --duration {seconds} --depth 5 "
                         f"--threads {threads} --out o/k%04d.png {flags}").split()]


def tachyon(scene: str, flags: str = "-camfile slide.cam -o o/t%04d.png") -> Command:
    return f"tachyon-nox {scene}.dat -numthreads 2 -shade_phong -format PNG {flags}".split()


def povray(scene: str, flags: str = f"+Oo/p.png +FN +KFF{POVRAY_FRAMES} +KC") -> Command:
    return f"povray +I{scene}.pov +W1280 +H720 +WT2 -D -V File_Gamma=1.0 -A {flags}".split()


printed_rows: list[str] = []
missed_targets: list[str] = []


def print_row(*cells: object) -> None:
    printed_rows.append("| " + " | ".join(map(str, cells)) + " |")
    print(printed_rows[-1], flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def cells_of(cost: Cost) -> list[str]:
    return [f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"]


COSTS = ["Wall s", "CPU s", "Peak MB"]


def judge(name: str, target: str, met: bool) -> str:
    if not met:
        missed_targets.append(f"{name}: {target}")
    return f"{target}: {'met' if met else 'MISSED'}"


def print_table(table: Table) -> None:
    heading = next(table)
    print_heading(*heading.cells, *filter(None, [heading.target]))
    for cells, target, is_met in table:
        verdict = judge(cells[0], target, is_met) if target else ""
        print_row(*cells, *([verdict] if heading.target else []))


def time_films(options: argparse.Namespace) -> None:
    """keyrender runs before, between and after the peers, and gets its median."""
    print_heading("Scene", "Program", *COSTS, "Against Tachyon, wall", "CPU", "Targets")
    for scene in options.scenes:
        runs = [run(keyrender(scene))]
        peer = run(tachyon(scene))
        runs.append(run(keyrender(scene)))
        few = run(povray(scene))
        runs.append(run(keyrender(scene)))
        own = median_of(runs)
        least = AGAINST_TACHYON[scene]
        verdicts = [judge(scene, f"{least}x", peer.wall / own.wall >= least),
                    judge(scene, f"under {MOST_MEGABYTES} MB", own.megabytes < MOST_MEGABYTES)]
        whole = Cost(few.wall * 24 / POVRAY_FRAMES, few.cpu * 24 / POVRAY_FRAMES, few.megabytes)
        for name, cost in (("keyrender", own), ("Tachyon", peer), ("POV-Ray", whole)):
            print_row(scene, name, *cells_of(cost), f"{peer.wall / cost.wall:.1f}x",
                      f"{peer.cpu / cost.cpu:.1f}x", "; ".join(verdicts) if cost is own else "")


def time_opengl(options: argparse.Namespace) -> None:
    print_heading("Scene", "Shadows", *COSTS[1:])
    for scene in options.scenes:
        for name, flags in (("no", "--no-shadows"), ("yes", "")):
            print_row(scene, name, *cells_of(run(keyrender(scene, f"--renderer gl {flags}")))[1:])


def measure_psnr(command: Command, reference: str) -> float:
    """Of the command's first frame, as FFmpeg judges it."""
    run([*command, "--frames", "0"])
    report = subprocess.run(f"ffmpeg -i {reference} -i o/k0000.png -lavfi psnr -f null -".split(),
                            cwd=FOLDER, check=True, capture_output=True, text=True).stderr
    return float(re.findall(r"average:(\d+\.\d+|inf)", report)[0])


def compare_pictures(options: argparse.Namespace) -> None:
    print_heading("Scene", "PSNR against POV-Ray, dB", "Target")
    for scene in options.scenes:
        run(povray(scene, "+Ofirst.ppm +FP"))
        psnr = measure_psnr(keyrender(scene), "first.ppm")
        print_row(scene, f"{psnr:.1f}", judge(scene, f"over {LEAST_PSNR} dB", psnr > LEAST_PSNR))


def time_antialiasing(options: argparse.Namespace) -> None:
    print_heading("robots, samples", *COSTS, "Against 1, wall", "PSNR against 64, dB", "Targets")
    run(keyrender("robots", "--frames 0 --out many.png", samples=64))
    commands = {"1": keyrender("robots"), "adaptive": keyrender("robots", samples=None),
                "4": keyrender("robots", samples=4)}
    costs = run_in_turn(commands, options.rounds)
    for name, cost in costs.items():
        ratio, psnr = cost.wall / costs["1"].wall, measure_psnr(commands[name], "many.png")
        verdicts = [] if name != "adaptive" else [
            judge(name, f"at most {MOST_ADAPTIVE_COST}x", ratio <= MOST_ADAPTIVE_COST),
            judge(name, f"over {LEAST_ADAPTIVE_PSNR} dB", psnr > LEAST_ADAPTIVE_PSNR)]
        print_row(name, *cells_of(cost), f"{ratio:.2f}x", f"{psnr:.1f}", "; ".join(verdicts))


def measure_stages(command: Command) -> tuple[dict[str, float], float]:
    """The CPU seconds of each stage, and of those that run on one thread."""
    (FOLDER / "o").mkdir(exist_ok=True)
    lines = subprocess.run([*command, *"--threads 2 --stats --json --quiet".split()],
                           cwd=FOLDER, check=True, capture_output=True, text=True).stdout
    stats = next(event for event in map(json.loads, lines.splitlines())
                 if event["event"] == "stats")
    return stats["cpu_seconds"], stats["serial_seconds"]


def time_stages(_: argparse.Namespace) -> None:
    print_heading("Stage", "CPU s", "Share")
    stages = measure_stages(DEFAULT_JOB)[0]
    for name, seconds in stages.items():
        print_row(name, f"{seconds:.2f}", f"{seconds / sum(stages.values()):.1%}")


def time_serial_work(options: argparse.Namespace) -> None:
    print_heading("Job", "CPU s", "On one thread", "Share", "Target")
    path = (f"--shot {ROOT}/data/shot/foundry.json --renderer path --denoise builtin --width 640 "
            "--height 360 --frames 200-215 --out o/film.mp4")
    jobs = {"the default job": DEFAULT_JOB,
            "`foundry` under `path`, 16 frames of 640x360": [KEYRENDER, *path.split()],
            "the default job, to WebM": [*DEFAULT_JOB[:-1], "o/film.webm"]}
    for name, command in jobs.items():
        runs = sorted((measure_stages(command) for _ in range(options.rounds)), key=lambda r: r[1])
        stages, serial = runs[len(runs) // 2]
        share = serial / sum(stages.values())
        print_row(name, f"{sum(stages.values()):.1f}", f"{serial:.2f}", f"{share:.1%}",
                  "" if "WebM" in name else
                  judge(name, f"under {MOST_SERIAL_SHARE:.0%}", share < MOST_SERIAL_SHARE))


def time_threads(options: argparse.Namespace) -> None:
    print_heading("Job", "One core, wall s", "Two", "Two, CPU s", "Speed-up", "Target")
    large = "--frames 0 --width 7680 --height 4320"
    jobs = {"the default job": [[*DEFAULT_JOB, "--threads", str(n)] for n in (1, 2)],
            "robots, one frame of 7680x4320":
            [keyrender("robots", large, samples=None, threads=n) for n in (1, 2)]}
    for name, commands in jobs.items():
        # An encoder's threads would use the second core whatever --threads says.
        alone = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *commands[0]]
        one, two = run_in_turn({"1": alone, "2": commands[1]}, options.rounds).values()
        gain = one.wall / two.wall
        print_row(name, f"{one.wall:.2f}", f"{two.wall:.2f}", f"{two.cpu:.2f}", f"{gain:.2f}x",
                  judge(name, f"{LEAST_SCALING}x", gain >= LEAST_SCALING))


def time_crowd(_: argparse.Namespace) -> None:
    print_heading("Joints", "Samples", "Posing, CPU ms a frame", "The whole render", "Share",
                  "Target")
    shot = write_crowd(FOLDER)
    times = [frame / 24 for frame in range(0, 48, 4)]
    joints, posing = time_posing(ROOT / "build/src/libkeyrender.so", shot, times)
    for samples, flags in (("adaptive", ""), ("1", "--samples 1")):
        cpu = run([KEYRENDER, *f"--shot {shot.name} --frames 0-47x4 --threads 2 "
                               f"--out o/k%04d.png {flags}".split()]).cpu
        print_row(f"{joints:,}", samples, f"{1000 * posing / len(times):.1f}",
                  f"{1000 * cpu / len(times):.0f}", f"{posing / cpu:.1%}",
                  judge("posing", f"{MOST_POSING_SHARE:.0%}", posing / cpu < MOST_POSING_SHARE))


def time_simulation(_: argparse.Namespace) -> None:
    print_heading("Alive", *COSTS, "CPU µs a particle", "Target")
    for alive in (25_000, 50_000, 100_000):
        shot = write_fountain(FOLDER, alive)
        cost = run([KEYRENDER, *f"--shot {shot.name} --time 20 --width 64 --height 36 --samples 1 "
                                "--out o/k.png".split()])
        print_row(f"{alive:,}", *cells_of(cost), f"{1e6 * cost.cpu / alive:.0f}",
                  judge("simulation",
                        f"{MOST_SIMULATION_SECONDS} s, {MOST_SIMULATION_MEGABYTES} MB",
                        cost.wall < MOST_SIMULATION_SECONDS
                        and cost.megabytes < MOST_SIMULATION_MEGABYTES))


def measure_memory(_: argparse.Namespace) -> None:
    print_heading("robots, frames", *COSTS[1:])
    for seconds in (1, 100):
        print_row(24 * seconds, *cells_of(run(keyrender("robots", seconds=seconds)))[1:])


def time_loading(options: argparse.Namespace) -> None:
    """A picture of a few pixels leaves reading the file and building the BVH."""
    print_heading("Triangles", "Program", *COSTS[1:])
    for along, around in ((1000, 125), (3125, 400)):
        scene = knot(Random(1), along, around)
        for suffix in (".ray", ".dat"):
            write_scene(scene, FOLDER / ("load" + suffix))
        commands = {"keyrender": keyrender("load", "--width 8 --height 8 --frames 0"),
                    "Tachyon": tachyon("load", "-res 8 8 -o o/t.png")}
        for name, cost in run_in_turn(commands, options.rounds).items():
            print_row(f"{len(scene.faces):,}", name, *cells_of(cost)[1:])


def time_growth(options: argparse.Namespace) -> None:
    print_heading(*HEADING, "Target")
    for cells, met in measure_growth(KEYRENDER, options.rounds):
        print_row(*cells, judge(cells[0], f"at most {MOST_GROWTH}x", met))


def time_deforming(_: argparse.Namespace) -> None:
    costs = time_characters(KEYRENDER, FOLDER)
    print_heading("Deforming and refitting, CPU ms", "A default frame", "Share", "Target")
    met = costs.share < MOST_DEFORMING_SHARE
    print_row(f"{1000 * costs.deforming:.1f}", f"{1000 * costs.frame:.0f}", f"{costs.share:.1%}",
              judge("characters", f"{MOST_DEFORMING_SHARE:.0%}", met))


def measure_sequence(_: argparse.Namespace) -> None:
    """Each entry has options of its own, so that no two share a loaded shot."""
    print_heading("Shots of the mesh", *COSTS[1:], "Against one", "Target")
    peaks = []
    for count in (1, 100):
        entries = [{"scene": "mesh.ray", "duration": 0.2,
                    "options": {"background": f"0,0,{i / 100}"}} for i in range(count)]
        (FOLDER / "film.json").write_text(json.dumps({"version": 1, "sequence": entries}))
        cost = run([KEYRENDER, *"--shot film.json --fps 10 --samples 1 --out o/%d.png".split()])
        peaks.append(cost.megabytes)
        growth = peaks[-1] / peaks[0]
        print_row(count, *cells_of(cost)[1:], f"{growth:.2f}x",
                  judge("sequence", "under 2x", growth < 2) if count > 1 else "")


Part = Callable[[argparse.Namespace], None]
USUAL_PARTS: dict[str, Part] = {
    "films": time_films,
    "pictures": compare_pictures,
    "antialiasing": time_antialiasing,
    "effects": lambda _: print_table(measure_effects(KEYRENDER)),
    "cycles": lambda _: print_table(against_cycles()),
    "path": lambda _: print_table(against_ray()),
    "stages": time_stages,
    "serial": time_serial_work,
    "threads": time_threads,
    "crowd": time_crowd,
    "simulation": time_simulation,
}
PARTS: dict[str, Part] = {
    **USUAL_PARTS,
    "embree": lambda _: print_table(against_embree()),
    "lights": lambda _: print_table(many_lights()),
    "gl": time_opengl,
    "memory": measure_memory,
    "sequence": measure_sequence,
    "characters": time_deforming,
    "loading": time_loading,
    "growth": time_growth,
    "class": lambda _: print_table(measure_class(KEYRENDER)),
    "preview": lambda _: print_table(measure_preview(KEYRENDER)),
}


def record(part: str) -> None:
    """Replaces the table that follows the part's mark in the manual."""
    mark = f"<!-- bench: {part} -->\n"
    table = "".join(row + "\n" for row in printed_rows)
    MANUAL.write_text(re.sub(mark + r"(\|.*\n)*", mark + table, MANUAL.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(USUAL_PARTS),
                        help="default: " + " ".join(USUAL_PARTS))
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--rounds", type=int, default=3,
                        help="for antialiasing, serial, threads, loading and growth")
    parser.add_argument("--record", action="store_true",
                        help="write the tables into docs/performance.md")
    options = parser.parse_args()
    write_all(FOLDER)
    for part in options.parts:
        printed_rows.clear()
        PARTS[part](options)
        if options.record:
            record(part)
    shutil.rmtree(FOLDER / "o", ignore_errors=True)
    if missed_targets:
        sys.exit("\nMissed: " + "; ".join(missed_targets))


if __name__ == "__main__":
    main()
