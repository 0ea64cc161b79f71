"""What users wrote or stored for keyrender 0.1.0 still works. See README.md here."""
import json
import os
import shutil
import unittest
from pathlib import Path

from harness import SANITIZED, Case

HERE = Path(__file__).parent
SHOT = ["--shot", "cart.json", "--cues", "cart.cues"]


class Promises(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(HERE / "v1", self.folder, dirs_exist_ok=True)

    def assert_holds(self, new, old):
        """A report may gain members."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assert_holds(new[key], value)
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old))
            for pair in zip(new, old):
                self.assert_holds(*pair)
        else:
            self.assertEqual(new, old)

    @unittest.skipIf(SANITIZED, "the program would need the sanitizers too")
    def test_a_program_built_with_its_headers_runs_on_this_library(self):
        library = Path(os.environ["BUILD_FOLDER"]) / "src"
        self.tool("cc", HERE / "client.c", f"-I{HERE}/include", f"-L{library}", "-lkeyrender",
                  f"-Wl,-rpath,{library}", "-o", "client")
        self.assertIn(b"[libkeyrender.so.0]", self.tool("readelf", "-d", "client"))
        self.write("faulty.ray", "\n#shape_sphere 0\n")
        printed = self.tool("./client").decode().splitlines()
        for line in ["1 joint cart at z 1", "review 0", "render 0", "compare 0", "plot 0",
                     "convert 0", "encode 0", "diff 0 of 3", "severity 2 at faulty.ray:2", "load 3",
                     "5 outputs", "keyrender: warning: mine", '"factor"',
                     "--in FILE in Input; version 1"]:
            self.assertIn(line, printed)

    def test_each_flag_is_still_a_switch_or_still_takes_a_value(self):
        for line in self.read("flags.txt").decode().splitlines():
            flag, *value = line.split()
            if value:
                self.keyrender(flag, status=2, says=f"{flag} needs a value")
            else:
                self.keyrender("check" if flag in ("--tree", "--dot") else "render", flag, "--help")

    def test_its_shot_and_cues_give_its_frames(self):
        self.keyrender(*SHOT, "--out", "new/frame_%04d.png", "--strict")
        self.assertEqual(self.decode("new/frame_%04d.png"), self.decode("frame_%04d.png"))

    def test_its_bake_is_used_as_it_is(self):
        bake = self.read("cart.bake")
        done = self.keyrender("convert", *SHOT, "--bake", "cart.bake", "--out", "new.csv")
        self.assertNotIn("simulated again", done.stderr)
        self.assertEqual(self.read("new.csv"), self.read("dust.csv"))
        self.assertEqual(self.read("cart.bake"), bake)
        self.keyrender("convert", *SHOT, "--bake", "cart.bake", "--spline", "bezier",
                       "--out", "new.csv", says="made from other inputs")

    def test_its_stamped_frames_encode_and_are_drawn_again_by_resume(self):
        self.keyrender("encode", "--in", ".", "--out", "film.mp4")
        stream = self.probe("film.mp4")
        self.assertEqual((stream["nb_read_frames"], stream["r_frame_rate"]), ("3", "4/1"))
        done = self.keyrender(*SHOT, "--out", "frame_%04d.png", "--resume")
        self.assertNotIn("kept", done.stderr)

    def test_its_reports_are_part_of_today_s(self):
        for name, flags in {"check": [], "pose": ["--time", 0.5]}.items():
            new = json.loads(self.keyrender(name, *SHOT, "--json", *flags).stdout)
            self.assert_holds(new, json.loads(self.read(f"{name}.json")))
