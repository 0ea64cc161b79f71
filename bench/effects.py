"""What the effects cost in `ray`, and CSG in `gl`."""
import json
import re
import subprocess
import tempfile
from pathlib import Path

from tables import Row, Table

ROOT = Path(__file__).resolve().parent.parent
WALKER = ["--in", f"{ROOT}/data/ray/scene.ray", "--key", f"{ROOT}/data/key/walk.key"]
FRAMES, JUDGED_FRAME = "0-47x8", "8"
CONVERGED = "--samples 128 --moments 32 --light-samples 256"
ROUNDS = 5

# The targets.
MOST_COSTS = {"--shutter 180": 2.5, "--soft-shadows 3": 3.0, "--aperture 0.1": 4.0}
LEAST_PSNR = 42
MOST_CSG_COST = 2.0


def render(keyrender: str, flags: list[str], out: Path) -> dict[str, float]:
    """Returns the CPU seconds of each stage."""
    command = [keyrender, *flags, "--out", str(out), *"--threads 1 --quiet --stats --json".split()]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    stats = next(event for event in map(json.loads, lines.splitlines())
                 if event["event"] == "stats")
    return dict(stats["cpu_seconds"])


def time_in_turn(keyrender: str, jobs: dict[str, list[str]], stages: list[str],
                 out: Path) -> dict[str, float]:
    """A machine's speed drifts, so the jobs take turns, and each gets its best."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, flags in jobs.items():
            seconds = render(keyrender, flags, out)
            best[name] = min(best[name], sum(seconds[stage] for stage in stages))
    return best


def measure_psnr(keyrender: str, effect: str, folder: Path) -> float:
    """Against a converged picture, as FFmpeg judges it."""
    flags = [*WALKER, "--frames", JUDGED_FRAME, *effect.split()]
    render(keyrender, flags, folder / "own.png")
    render(keyrender, flags + CONVERGED.split(), folder / "converged.png")
    command = "ffmpeg -i own.png -i converged.png -lavfi psnr -f null -".split()
    report = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stderr
    return float(re.findall(r"average:(\d+\.\d+|inf)", report)[0])


def time_effects(keyrender: str, folder: Path) -> Table:
    """The walker at 1280x720. Posing and drawing count; saving, which is the same, does not."""
    jobs = {effect: [*WALKER, "--frames", FRAMES, *effect.split()] for effect in ["", *MOST_COSTS]}
    seconds = time_in_turn(keyrender, jobs, ["pose", "draw"], folder / "f%04d.bmp")
    frames = len(list(folder.glob("f*.bmp")))
    for effect, most in MOST_COSTS.items():
        ratio, psnr = seconds[effect] / seconds[""], measure_psnr(keyrender, effect, folder)
        yield Row([f"`{effect}`", f"{1000 * seconds[effect] / frames:.0f}", f"{ratio:.1f}x",
                   f"{psnr:.1f}"], f"{most}x, {LEAST_PSNR} dB", ratio <= most and psnr > LEAST_PSNR)


def time_csg(keyrender: str, folder: Path, width: int, height: int, is_judged: bool) -> Row:
    """One box minus one sphere, against the two uncut: a still, with OpenGL's start."""
    scenes = {"uncut": "#studio #box 1 #sphere 0.65",
              "cut": "#studio #subtract #box 1 #sphere 0.65 #end"}
    jobs = {}
    for name, text in scenes.items():
        (folder / f"{name}.ray").write_text(text)
        jobs[name] = ["--in", str(folder / f"{name}.ray"),
                      *f"--renderer gl --time 0 --width {width} --height {height}".split()]
    seconds = time_in_turn(keyrender, jobs, ["start", "build", "draw"], folder / "csg.bmp")
    ratio = seconds["cut"] / seconds["uncut"]
    return Row([f"`gl`, a box minus a sphere, {width}x{height}", f"{1000 * seconds['cut']:.0f}",
                f"{ratio:.1f}x", ""], f"{MOST_CSG_COST}x" if is_judged else "",
               ratio <= MOST_CSG_COST)


def measure_effects(keyrender: str) -> Table:
    yield Row(["Work", "CPU ms a frame", "Against the plain one", "PSNR, dB"], "Target")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from time_effects(keyrender, folder)
        yield time_csg(keyrender, folder, 64, 36, is_judged=True)
        yield time_csg(keyrender, folder, 1280, 720, is_judged=False)
