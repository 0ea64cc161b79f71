"""compare, curves and convert."""
import csv
import json
import re
import xml.etree.ElementTree as tree
from math import atan, atan2, cos, degrees, pi, sin

from harness import ARM, DATA, Case, clip, key


class Compare(Case):
    def test_the_table_holds_the_closed_forms_of_a_quarter_turn(self):
        text = self.keyrender("compare", *self.arm()[:4], "--width", 300, "--height", 200,
                              "--out", "sheet.png").stdout
        rows = {name: tuple(map(float, numbers))
                for name, *numbers in re.findall(r"^(\w+) +([\d.]+)% +([\d.]+)", text, re.M)}
        chord = 22.5 - degrees(atan(1 / 3))
        blend = 22.5 - 2 * degrees(atan2(sin(pi / 4) / 4, 0.75 + cos(pi / 4) / 4))
        wanted = {"matrix": (100 * (1 - cos(pi / 4)), chord), "closest": (0, chord),
                  "quaternion": (0, blend), "euler": (0, 0), "log": (0, 0), "slerp": (0, 0)}
        self.assertEqual(rows.keys(), wanted.keys())
        for name, numbers in wanted.items():
            for got, number in zip(rows[name], numbers):
                self.assertAlmostEqual(got, number, delta=0.006, msg=name)

    def test_each_panel_is_that_variant_s_own_picture_under_a_label(self):
        scene = [*self.arm()[:4], "--time", 0.1]
        for renderer in ("ray", "gl"):
            self.keyrender("compare", *scene, "--factors", "matrix,slerp", "--renderer", renderer,
                           "--width", 180, "--height", 70, "--out", "both.png")
            both = self.decode("both.png")
            for left, factor in ((1, "matrix"), (91, "slerp")):
                self.keyrender(*scene, "--factor", factor, "--renderer", renderer,
                               "--width", 88, "--height", 60, "--out", "one.png")
                rows = [both[3 * (180 * y + left):][:3 * 88] for y in range(70)]
                self.assertEqual(b"".join(rows[10:]), self.decode("one.png"))
                self.assertGreater(max(b"".join(rows[:10])), 128)

    def test_splines_make_a_film_too(self):
        done = self.keyrender("compare", *self.arm(), "--splines", "nearest,bspline")
        self.assertEqual(re.findall(r"^(\S+) .*%", done.stdout, re.M), ["nearest", "bspline"])
        self.assertEqual(self.probe("out/arm-compare.mp4")["nb_read_frames"], "30")


class Curves(Case):
    NAME = '=cmd|"x",<b>'

    def rows(self, *flags, kind="curve"):
        done = self.keyrender("curves", *flags, "--out", "a.csv")
        rows = list(csv.DictReader(self.read("a.csv").decode().splitlines()))
        self.assertIn(f"wrote {sum(r['kind'] == 'curve' for r in rows)} points", done.stderr)
        return [row for row in rows if row["kind"] == kind]

    def parabola(self):
        track = [[0, 0], {"time": 1, "value": 1, "ease": "in"}]
        shot = {"version": 1, "joints": {"a": {}}, "variables": {self.NAME: {"value": track}}}
        return ["--shot", self.write("a.json", json.dumps(shot)), "--track", self.NAME]

    def test_flatness_sets_the_points(self):
        """A chord of length h strays from t squared by h squared over four."""
        for flatness, pieces in [(0.3, 1), (0.02, 4), (0.001, 16)]:
            rows = self.rows(*self.parabola(), "--flatness", flatness)
            self.assertEqual([float(r["time"]) * pieces for r in rows], list(range(pieces + 1)))
            for row in rows:
                self.assertAlmostEqual(float(row["x"]), float(row["time"]) ** 2, places=9)

    def test_the_root_joint_is_the_default_and_angles_run_on(self):
        keys = self.rows(*self.arm()[:4], "--from", 0.5, "--to", 1.3, kind="key")
        self.assertEqual({r["track"] for r in keys}, {"arm.translate", "arm.rotate", "arm.scale"})
        turns = [(float(r["time"]), round(float(r["z"]))) for r in keys if "rotate" in r["track"]]
        self.assertEqual(turns, [(0.5, 180), (0.75, 270), (1, 0), (1.25, 90)])
        self.keyrender("curves", *self.arm(), "--track", "amr", status=2, says="mean 'arm'?")

    def test_pictures_and_names_that_stay_text(self):
        self.assertEqual(self.rows(*self.parabola())[0]["track"], f"'{self.NAME}.value")
        self.keyrender("curves", *self.parabola(), "--out", "a.svg", "--out", "a.png",
                       "--width", 400, "--height", 300)
        self.assertEqual(tree.fromstring(self.read("a.svg")).get("viewBox"), "0 0 400 300")
        pixels = self.decode("a.png")
        ink = {(i % 400, i // 400) for i in range(400 * 300)
               if pixels[3 * i] < 100 and pixels[3 * i + 2] > 150}
        low, middle, high = (max(y for x, y in ink if x == at) for at in (80, 224, 368))
        self.assertAlmostEqual((low - middle) / (low - high), 0.26, delta=0.02)


class Convert(Case):
    def assert_same_poses(self, first, second, times):
        for time in times:
            a, b = (dict(self.pose(*flags, "--time", time)) for flags in (first, second))
            self.assertEqual(a.keys(), b.keys())
            for name in a:
                for x, y in zip(sum(a[name], []), sum(b[name], [])):
                    self.assertAlmostEqual(x, y, delta=2e-5, msg=(name, time))

    def test_a_bake_is_strict_and_by_columns(self):
        shot = {"version": 1, "joints": {"arm": {
            "translate": [[0, [0, 0, 0]], [1, [4, 0, 0]]], "rotate": [0, 0, 90]}}}
        flags = ["convert", "--shot", self.write("a.json", json.dumps(shot)), "--fps", 2]
        self.keyrender(*flags, "--wrap", "clamp", "--out", "a.key")
        frames = [f"0 1 0 0 -1 0 0 0 0 0 1 0 {x} 0 0 1" for x in (0, 2, 4)]
        self.assertEqual(self.read("a.key").decode().split(),
                         " ".join(["#DOFS 1 arm #DURATION 1 #FRAMES 3", *frames]).split())

    def test_the_shipped_walk_is_its_source_baked(self):
        self.keyrender("convert", "--shot", DATA / "shot/walk.json", "--fps", 15, "--out", "a.key")
        shipped = (DATA / "key/walk.key").read_bytes().split()
        self.assertEqual(len(self.read("a.key").split()), len(shipped))
        for got, wanted in zip(self.read("a.key").split(), shipped):
            if got != wanted:
                self.assertAlmostEqual(float(got), float(wanted), places=6)

    def test_readable_keys_give_the_same_poses(self):
        scene = ["--in", DATA / "ray/scene.ray"]
        self.keyrender("convert", *scene, "--out", "new/walk.json", "--strict")
        self.assert_same_poses(scene, ["--shot", "new/walk.json"], [0, 1.2, 5.8, 7.2])

    def test_a_turn_through_gimbal_lock_stays_a_turn(self):
        keys = self.write("a.key", clip(*(key(1, 45 * k, "y") for k in range(8))))
        self.keyrender("convert", "--key", keys, "--out", "a.json")
        self.assertEqual(json.loads(self.read("a.json"))["joints"]["arm"]["rotate"]["keys"][-1],
                         [1, [0, 360, 0]])
        self.assert_same_poses(["--key", keys, "--factor", "slerp"], ["--shot", "a.json"],
                               [0.2, 0.3, 0.95])

    def test_refusals_and_losses(self):
        self.keyrender("convert", *self.arm(), "--out", "spin.key", status=4, says="the inputs")
        self.keyrender("convert", *self.arm(), status=2, says="name the file")
        self.keyrender("convert", "--in", self.write("b.ray", ARM.replace("arm", '"my arm"')),
                       "--out", "b.key", status=3, says="cannot hold the name 'my arm'")
        self.keyrender("convert", "--shot", DATA / "shot/torch.json", "--out", "c.key",
                       says="holds only the joints' matrices")
