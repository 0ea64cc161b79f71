"""Particles in pictures, bakes and tables."""
import csv
import io
import json

from harness import ARM, BALL, DATA, MATERIAL, SMALL, SPIN, STAGE, Case

SPRAY = {"on": "arm", "at": [2, 0, 0], "rate": 60, "speed": [1, 4], "radius": 0.15,
         "turbulence": 3, "floor": -2}


class Particles(Case):
    def setUp(self):
        super().setUp()
        self.write("spin.key", SPIN)
        self.write("fly.ray", MATERIAL + BALL)

    def shot(self, **members):
        members = {"version": 1, "scene": self.write("arm.ray", ARM), "keys": "spin.key",
                   "particles": {"spray": SPRAY}, **members}
        return ["--shot", self.write("shot.json", json.dumps(members)), *SMALL]

    def picture(self, *flags, **options):
        self.said = self.keyrender(*flags, "--out", "a.bmp", **options).stderr
        return self.read("a.bmp")

    def test_check_says_when_a_simulation_will_be_slow(self):
        scene = self.write("a.ray", STAGE + BALL)
        for links, warm_up, cure in [(39999, 0, "links"), (20, 8000, "warm_up"), (20, 0, None)]:
            shot = {"version": 1, "scene": scene, "simulation": {"warm_up": warm_up},
                    "springs": {"rope": {"to": [10, 0, 0], "links": links}}}
            if warm_up:
                shot["springs"]["rope"]["across"] = [0, 0, 1]
            said = self.keyrender("check", "--shot", self.write("a.json", json.dumps(shot))).stderr
            if cure:
                self.assertRegex(said, f"note: the simulation takes about .* 'rope'; .*{cure}")
            else:
                self.assertNotIn("simulation takes", said)

    def test_a_frame_is_the_same_alone_in_sequence_and_in_a_shard(self):
        shot = [*self.shot(springs={"tail": {"on": "arm", "to": [3, 0, 0], "radius": 0.1}}),
                "--duration", 3]
        self.keyrender(*shot, "--threads", 2, "--out", "all/%d.bmp")
        self.keyrender(*shot, "--threads", 1, "--frames", 77, "--out", "one/%d.bmp")
        self.keyrender(*shot, "--shard", "2/25", "--out", "shard/%d.bmp")
        self.assertEqual(self.read("one/77.bmp"), self.read("all/77.bmp"))
        self.assertEqual(self.read("shard/77.bmp"), self.read("all/77.bmp"))

    def test_both_renderers_draw_every_look(self):
        looks = [{"particles": {"p": {**SPRAY, **look}}} for look in
                 [{}, {"look": "spark"}, {"look": "smoke"}, {"scene": "fly.ray", "radius": 0.3}]]
        looks += [{"particles": {}, "springs": {"s": {"to": [-2, 0, 0], "radius": 0.2, **look}}}
                  for look in [{}, {"across": [0, 2, 0]}]]
        for renderer in ["ray", "gl"]:
            flags = ["--time", 0.4, "--renderer", renderer]
            bare = self.picture(*self.shot(particles={}), *flags)
            seen = {bare}
            for look in looks:
                picture = self.picture(*self.shot(**look), *flags)
                self.assertFalse(picture in seen, (renderer, look))
                seen.add(picture)
            self.assertEqual(self.picture(*self.shot(**looks[3]), *flags, "--no-particles"), bare)

    def test_a_bake_is_reused_extended_and_redone(self):
        flags = [*self.shot(), "--time", 1]
        wanted = self.picture(*flags)
        bake = self.folder / "a.bake"
        self.keyrender("convert", *self.shot(), "--duration", 0.5, "--out", "a.bake")
        short = bake.stat().st_size
        self.assertEqual(self.picture(*flags, "--bake", "a.bake"), wanted)
        self.assertNotIn("note", self.said)
        self.assertGreater(bake.stat().st_size, short)
        whole, inode = bake.read_bytes(), bake.stat().st_ino
        self.assertEqual(self.picture(*flags, "--fps", 24, "--bake", "a.bake"), wanted)
        self.assertEqual(bake.stat().st_ino, inode)
        for damaged in [whole[:-40], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:], b""]:
            bake.write_bytes(damaged)
            self.assertEqual(self.picture(*flags, "--bake", "a.bake", says="is damaged"), wanted)
            self.assertEqual(bake.read_bytes(), whole)
        self.assertEqual(self.picture(*flags, "--factor", "slerp", "--bake", "a.bake",
                                      says="other inputs"),
                         self.picture(*flags, "--factor", "slerp"))
        bake.write_bytes(whole)
        self.write("spin.key", SPIN.replace("DURATION 1", "DURATION 2"))
        self.assertNotEqual(self.picture(*flags, "--bake", "a.bake", says="other inputs"), wanted)
        self.keyrender(*flags, "--bake", "spin.key", status=2, says="must end in .bake")

    def test_trajectories_export_as_a_table(self):
        drop = {"bursts": [[0, 1]], "speed": 0, "gravity": [0, -2, 0], "life": 9}
        self.keyrender("convert", *self.shot(particles={'=a,"b"': drop}), "--duration", 2,
                       "--fps", 2, "--frames", "1-3", "--out", "a.csv")
        rows = list(csv.DictReader(io.StringIO(self.read("a.csv").decode())))
        self.assertEqual([(row["system"], row["frame"], float(row["y"]), float(row["vy"]))
                          for row in rows],
                         [("'=a,\"b\"", str(k), -k * k / 4, -k) for k in (1, 2, 3)])

    def test_what_passes_a_limit_is_refused_at_load(self):
        for members, message in [
                ({"particles": {"p": {"rate": 1e6, "life": 3}}}, "past the limit of 2000000"),
                ({"particles": {"p": {"bursts": [[0, 3e6]]}}}, "from 0 to 2e+06"),
                ({"simulation": {"warm_up": 1e5}}, "steps, past the limit of 1000000"),
                ({"springs": {"s": {"to": [1, 0, 0], "across": [0, 1, 0], "links": 300}}},
                 "limit of 40000"),
                ({"particles": {"p": {}}}, 'needs a "rate"'),
                ({"particles": {"p": {"rate": 1, "on": "leg"}}}, "no joint 'leg'")]:
            done = self.keyrender("check", *self.shot(**members), "--duration", 5, status=3,
                                  says=message)
            self.assertIn("shot.json:1:", done.stderr)

    def test_the_example_has_everything_from_its_first_second(self):
        self.keyrender("convert", "--shot", DATA / "shot/sparks.json", "--frames", 3,
                       "--out", "a.csv")
        rows = csv.DictReader(io.StringIO(self.read("a.csv").decode()))
        self.assertLessEqual({"left heel", "smoke", "ponytail"}, {row["system"] for row in rows})
