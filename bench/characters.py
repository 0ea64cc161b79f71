#!/usr/bin/env python3
"""What deforming costs, beside drawing: characters.py [KEYRENDER]. Exits 1 if it is too much."""
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ROWS, COLUMNS = 4, 5
FRAMES, ROUNDS = 24, 5
MOST_DEFORMING_SHARE = 0.2


class Costs(NamedTuple):
    """CPU seconds a frame."""
    deforming: float  # posing, morphing, skinning and refitting
    frame: float  # all of a 720p frame with default options

    @property
    def share(self) -> float:
        return self.deforming / self.frame


def write_troupe(folder: Path) -> Path:
    """Twenty of Pip, each at its own point of a dance that moves bones and morph targets."""
    models = "".join(f'#model "{ROOT}/data/model/pip.glb#Dance" '
                     f"at {column - (COLUMNS - 1) / 2} 0 {-1.1 * row}\n"
                     for row in range(ROWS) for column in range(COLUMNS))
    (folder / "troupe.ray").write_text(
        f"#studio\n#view 0 3 5  towards 0 0.2 -1.3  angle 32\n#floor 40\n{models}")
    shot = folder / "troupe.json"
    shot.write_text(json.dumps({"version": 1, "scene": "troupe.ray", "options": {"duration": 60},
                                "actors": {"pip": {"stagger": 0.137}}}))
    return shot


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_frame(keyrender: str, shot: Path, flags: list[str], frames: int) -> float:
    """The difference from a film of one frame, so that loading does not count."""
    def film(last: int) -> float:
        command = [keyrender, "--shot", str(shot), "--quiet", "--frames", f"0-{last}",
                   "--out", str(shot.parent / "f%04d.png"), *flags]
        return min(cpu_seconds(command) for _ in range(ROUNDS))

    return (film(frames) - film(0)) / frames


def time_characters(keyrender: str, folder: Path) -> Costs:
    """A frame of a few pixels costs only what it takes to prepare."""
    shot = write_troupe(folder)
    return Costs(time_frame(keyrender, shot, ["--width", "16", "--height", "9"], 4 * FRAMES),
                 time_frame(keyrender, shot, ["--width", "1280", "--height", "720"], FRAMES // 2))


def main() -> int:
    keyrender = sys.argv[1] if len(sys.argv) > 1 else f"{ROOT}/build/keyrender"
    with tempfile.TemporaryDirectory() as folder:
        costs = time_characters(keyrender, Path(folder))
    print(f"{ROWS * COLUMNS} characters: deforming and refitting {costs.deforming * 1e3:.1f} ms, "
          f"a 720p frame {costs.frame * 1e3:.0f} ms of CPU; share {costs.share:.0%}")
    return costs.share > MOST_DEFORMING_SHARE


if __name__ == "__main__":
    sys.exit(main())
