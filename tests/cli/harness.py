"""Runs the program in a scratch folder, with FFmpeg's tools as the judges of its files."""
import json
import os
import subprocess
import tempfile
import unittest
from math import cos, radians, sin
from pathlib import Path

PROGRAM = os.environ["KEYRENDER"]
SANITIZED = bool(os.environ.get("SANITIZED"))
DATA = Path(__file__).resolve().parents[2] / "data"

CAMERA = "#camera 0 0 10  0 0 -1  0 1 0  0.58\n"
LIGHT = "#light_dir 1 1 1  0 0 -1\n"
MATERIAL = "#material 0 0 0  0 0 0  1 0.5 0.2  0 0 0 1  0 0 0 1 -1 !!\n"
STAGE = CAMERA + LIGHT + MATERIAL
BALL = "#shape_sphere 0  0 0 0  1\n"
ARM = STAGE + "#joint_begin arm\n#shape_box 0  1.5 0 0  2 0.5 0.5\n#joint_end\n"
SMALL = ["--width", "64", "--height", "48"]


def key(x=0, degrees=0, axis="z"):
    c, s = cos(radians(degrees)), sin(radians(degrees))
    turn = f"{c} {s} 0 0 {-s} {c} 0 0 0 0 1 0"
    if axis == "y":
        turn = f"{c} 0 {-s} 0 0 1 0 0 {s} 0 {c} 0"
    return f"{turn} {x} 0 0 1\n"


def clip(*keys, names="arm", duration=1):
    count = len(names.split())
    return (f"#DOFS {count}\n{names}\n#DURATION {duration}\n#FRAMES {len(keys) // count}\n"
            + "".join(keys))


SPIN = clip(*(key(degrees=90 * k) for k in range(4)))


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self, folder="."):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def tool(self, *command, **options):
        return subprocess.run(list(map(str, command)), cwd=self.folder, check=True,
                              stdout=subprocess.PIPE, **options).stdout

    def keyrender(self, *arguments, status=0, says=None, env=None, **options):
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, timeout=120,
                              env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        if says is not None:
            self.assertIn(says, done.stderr)
        return done

    def arm(self):
        """The flags for a small film of 30 frames."""
        return ["--in", self.write("arm.ray", ARM), "--key", self.write("spin.key", SPIN), *SMALL]

    def still(self, scene, *flags, **options):
        self.keyrender("--in", scene, *SMALL, "--out", "still.bmp", *flags, **options)
        return self.read("still.bmp")

    def pose(self, *flags):
        joints = json.loads(self.keyrender("pose", "--json", *flags).stdout)["joints"]
        return [(joint["name"], joint["world"]) for joint in joints]

    def decode(self, name):
        return self.tool("ffmpeg", "-v", "error", "-xerror", "-i", f"file:{name}",
                         "-f", "rawvideo", "-pix_fmt", "rgb24", "-")

    def probe(self, name):
        text = self.tool("ffprobe", "-v", "error", "-count_frames", "-show_streams",
                         "-of", "json", f"file:{name}")
        return json.loads(text)["streams"][0]
