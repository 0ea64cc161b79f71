"""Times the path tracer against Cycles, Embree and the ray tracer."""
import re
import resource
import subprocess
from math import log10
from pathlib import Path
from random import Random

from cycles_scenes import room, write_gltf, write_sky, write_triangles, yard
from tables import Row, Table

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "out/bench/cycles"
KEYRENDER = ROOT / "build/keyrender"
SCENES = {"room": room, "yard": yard}

# The targets.
AGAINST_CYCLES, MOST_AGAINST_RAY = 3, 100

WIDTH, HEIGHT, CYCLES_SAMPLES, REFERENCE_SAMPLES = 320, 180, 32, 1024
# Blender takes its modules from the first Python on the path.
BLENDER = "env PATH=/usr/bin:/bin blender -b --factory-startup --python-exit-code 1".split()


def run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), cwd=FOLDER, check=True,
                          capture_output=True).stdout


def cpu_seconds(*command: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(*command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def mean_square_error(picture: str, reference: str) -> float:
    a, b = (run("ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
            for path in (picture, reference))
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True)) / len(a)


def psnr(error: float) -> str:
    return f"{10 * log10(255 ** 2 / error):.1f}"


def skies(scene: str) -> list[Path]:
    return [FOLDER / "sky.hdr"] if scene == "yard" else []


def render_with_cycles(scene: str, out: str, samples: int, threads: int) -> float:
    said = run(*BLENDER, "-P", ROOT / "bench/cycles_blender.py", "--", FOLDER / f"{scene}.gltf",
               FOLDER / out, WIDTH, samples, threads, *skies(scene))
    return float(re.findall(rb"CPU seconds: (\S+)", said)[0])


def time_paths(inputs: list[object], samples: int) -> float:
    """The CPU seconds of that many samples, without loading. It leaves them in path.png."""
    flags = (f"--renderer path --tone none --depth 8 --denoise off --threads 1 --width {WIDTH} "
             f"--height {HEIGHT} --out path.png --samples").split()
    loading = cpu_seconds(KEYRENDER, *inputs, *flags, 1)
    return (cpu_seconds(KEYRENDER, *inputs, *flags, samples) - loading) * samples / (samples - 1)


def against_cycles() -> Table:
    """Noise falls in proportion to time, so speed at equal noise is the ratio of time times error.

    The reference is Cycles's own picture, so any bias of keyrender's counts as noise. It is kept
    for the next run.
    """
    yield Row(["Scene", "Cycles, CPU µs a path", "Its PSNR, dB", "keyrender, CPU µs a path",
               "Its PSNR, dB", "Speed at equal noise"], "Target")
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_sky(FOLDER / "sky.hdr")
    for name, make in SCENES.items():
        write_gltf(FOLDER / f"{name}.gltf", make(Random(1)))
        reference = f"{name}-{REFERENCE_SAMPLES}.png"
        if not (FOLDER / reference).exists():
            render_with_cycles(name, reference, REFERENCE_SAMPLES, 2)
        peer = render_with_cycles(name, "cycles.png", CYCLES_SAMPLES, 1)
        sky = [flag for path in skies(name) for flag in ("--sky-picture", path)]
        own = time_paths(["--in", f"{name}.gltf", "--camera", "view", *sky], CYCLES_SAMPLES)
        peer_error, own_error = (mean_square_error(picture, reference)
                                 for picture in ("cycles.png", "path.png"))
        speed = peer * peer_error / (own * own_error)
        microseconds = 1e6 / (WIDTH * HEIGHT * CYCLES_SAMPLES)
        yield Row([name, f"{peer * microseconds:.2f}", psnr(peer_error),
                   f"{own * microseconds:.2f}", psnr(own_error), f"{speed:.1f}x"],
                  f"{AGAINST_CYCLES}x", speed >= AGAINST_CYCLES)


def against_embree() -> Table:
    """rays.c calls the AVX2 build of the kernel."""
    yield Row(["Scene", "Embree, CPU ns a ray", "keyrender", "Speed"])
    FOLDER.mkdir(parents=True, exist_ok=True)
    run("cc", "-O2", "-std=c11", "-D_GNU_SOURCE", "-mavx2", "-mfma", f"-I{ROOT}/src",
        f"-I{ROOT}/include", ROOT / "bench/rays.c", ROOT / "build/src/libkeyrender_internals.a",
        "-lembree3", "-lm", "-o", "rays")
    for name, make in SCENES.items():
        scene = make(Random(1))
        write_triangles(FOLDER / "triangles", scene)
        peer, own = (float(line.split()[1])
                     for line in run("./rays", "triangles", *scene.eye).splitlines())
        yield Row([name, f"{peer:.0f}", f"{own:.0f}", f"{peer / own:.1f}x"])


def against_ray() -> Table:
    yield Row(["The walker at 1280x720", "CPU s a frame", "Against `ray`"], "Target")
    FOLDER.mkdir(parents=True, exist_ok=True)
    job = [KEYRENDER, "--in", ROOT / "data/ray/scene.ray", "--duration", 1, "--out", "k%02d.png"]
    ray = cpu_seconds(*job, "--fps", 24) / 24
    path = cpu_seconds(*job, "--fps", 3, "--renderer", "path", "--denoise", "builtin") / 3
    yield Row(["`ray`", f"{ray:.3f}", "1x"])
    yield Row(["`path`, with the built-in denoiser", f"{path:.2f}", f"{path / ray:.0f}x"],
              f"at most {MOST_AGAINST_RAY}x", path <= MOST_AGAINST_RAY * ray)


def lamps(count: int) -> str:
    random = Random(1)
    return "".join(f"#lamp {random.uniform(-9, 9)} 4 {random.uniform(-9, 9)} reach 5 "
                   f"colour {1 / count}\n" for _ in range(count))


def glowing_sheet(cells: int) -> str:
    """Two triangles a cell, above the top of the picture."""
    side = cells + 1
    points = "".join(f"#vertex {4 * (i % side) / cells - 2} 6 {4 * (i // side) / cells - 2} "
                     "0 -1 0 0 0\n" for i in range(side * side))
    firsts = (row * side + column for row in range(cells) for column in range(cells))
    return ("#material 3 3 3  0 0 0  0 0 0  0 0 0 1  0 0 0 1 -1 !!\n" + points
            + "".join(f"#shape_triangle 0 {i} {i + 1} {i + side}\n"
                      f"#shape_triangle 0 {i + 1} {i + side + 1} {i + side}\n" for i in firsts))


def many_lights() -> Table:
    yield Row(["Three balls on a floor, lit by", "CPU µs a path", "Against the fewest"])
    FOLDER.mkdir(parents=True, exist_ok=True)
    things = "#view 0 4 9\n#floor 40\n" + "".join(f"#sphere 1 at {x} 1 0\n" for x in (-3, 0, 3))
    for pair in ({"one lamp": lamps(1), "1,000 lamps": lamps(1000)},
                 {"2 glowing triangles": glowing_sheet(1), "100,352 of them": glowing_sheet(224)}):
        costs = []
        for name, lights in pair.items():
            (FOLDER / "lights.ray").write_text(lights + things)
            costs.append(time_paths(["--in", "lights.ray", "--time", 0], 64))
            yield Row([name, f"{costs[-1] * 1e6 / (WIDTH * HEIGHT * 64):.2f}",
                       f"{costs[-1] / costs[0]:.1f}x"])
