"""Cues from files and live, and what is wrong with them."""
import json
import subprocess
import time

from harness import ARM, DATA, PROGRAM, SMALL, Case, clip, key

ACTIONS = {"walk": {"joints": {"arm": {"rotate": {"axis": "z", "oscillate": 20}}}, "travel": 1},
           "nod": {"joints": {"arm": {"scale": [[0, 1], [0.2, 2]]}}, "lane": "head"},
           "sway": {"joints": {}}}


class Actors(Case):
    def shot(self, **members):
        members = {"version": 1, "scene": self.write("arm.ray", ARM), "actions": ACTIONS, **members}
        return ["--shot", self.write("shot.json", json.dumps(members, indent=1)), *SMALL]

    def test_the_shipped_wave_plays_over_the_walk(self):
        walk = ["--in", DATA / "ray/scene.ray", "--key", DATA / "key/walk.key", "--time", 2]
        plain = dict(self.pose(*walk))
        waving = dict(self.pose(*walk, "--key", DATA / "key/wave.key"))
        self.assertEqual({name for name in plain if plain[name] != waving[name]},
                         {"RightShoulder", "RightElbow", "RightWrist"})
        self.assertGreater(waving["RightWrist"][1][3], waving["Head"][1][3])

    def test_faulty_headers_are_located(self):
        for header, message in [("#FADE 1\n", "1:7: error: two numbers"),
                                ("#START 0 #FADE 1 -1\n", "1:18: error: a fade cannot"),
                                ("#START\n", "1:1: error: a number must follow")]:
            self.keyrender("check", "--key", self.write("a.key", header + clip(key())),
                           status=3, says=message)

    def test_faulty_cues_are_located(self):
        for cue, message in [("1 wakl", "2:3: error: there is no action or actor 'wakl'; did you"),
                             ("hero walk", "2:1: error: there is no action or actor 'hero'"),
                             ("actor fly", "2:7: error: there is no action 'fly'"),
                             ("go 1", "2:5: error: expected a point"),
                             ("go 1 2 with nod", "2:13: error: only an action in the lane"),
                             ("go 1 2 with sway", "2:1: error: the step has next to no"),
                             ("go pixel 3 0", "does not show the floor"),
                             ("walk 2 3", "2:8: error: the cue is complete before '3'"),
                             ("keyrender-cues 2", "for a later keyrender")]:
            self.keyrender("check", *self.shot(), "--cues", self.write("c.txt", f"walk\n{cue}\n"),
                           status=3, says=message)
        done = self.keyrender("check", *self.shot(cues=["2 dance"]), status=3)
        lines = self.read("shot.json").decode().splitlines()
        self.assertIn(f"shot.json:{len(lines) - 2}:6: error: there is no action", done.stderr)

    def test_faulty_actors_are_refused(self):
        for members, message in [
                ({"actors": {"arn": {}}}, "no joint 'arn'; did you mean 'arm'"),
                ({"actors": {"arm": {"walls": "brick"}}}, "no joint or material 'brick'"),
                ({"actions": {"go": {}}}, "a cue's own word"),
                ({"actions": {"a": {"on_contact": "a"}}}, "leads back"),
                ({"constraints": [{"joint": "arm", "reach": [0, 0, 0]}]}, "needs two joints")]:
            self.keyrender("check", *self.shot(**members), status=3, says=message)

    def test_live_cues_stream_in_real_time_and_replay_to_the_same_frames(self):
        flags = [*self.shot(particles={"dust": {"on": "arm", "rate": 50, "radius": 0.2}}),
                 "--camera", "orbit", "--shutter", "180", "--moments", "2", "--quiet"]
        began = time.monotonic()
        with subprocess.Popen([PROGRAM, *flags, "--cues", "-", "--save-cues", "take.txt",
                               "--out", "-"], cwd=self.folder, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as live:
            stream = live.stdout.readline()
            for line in ["walk\xa0loop", "dance", "go 1 1 with sway\nnod", "stop walk\nturn 40",
                         "end"]:
                stream += live.stdout.read(3 * (len("FRAME\n") + 64 * 48 * 3 // 2))
                live.stdin.write(f"{line}\n".encode())
                live.stdin.flush()
            stream += live.stdout.read()
            said = live.stderr.read().decode()
        self.assertEqual(live.returncode, 0, said)
        self.assertIn("<stdin>:2:1: error: there is no action or actor 'dance'", said)
        self.assertIn("<stdin>:3:1: error: the step has", said)
        saved = [line.split() for line in self.read("take.txt").decode().splitlines()]
        self.assertEqual([line[1:] for line in saved],
                         [["1", "live"], ["actor", "walk", "loop"], ["actor", "nod", "1"],
                          ["actor", "stop", "walk"], ["actor", "turn", "40"], ["end"]])
        self.assertGreater(time.monotonic() - began, float(saved[-1][0]))  # it never runs ahead
        self.keyrender(*flags, "--cues", "take.txt", "--out", "again.y4m")
        self.assertEqual(self.read("again.y4m"), stream)
        self.keyrender(*flags, "--duration", saved[-1][0], "--out", "uncued.y4m")
        self.assertNotEqual(self.read("uncued.y4m"), stream)

    def test_a_live_film_ends_with_its_input_and_its_actions(self):
        self.tool(PROGRAM, *self.shot(), "--cues", "-", "--fps", 20, "--out", "a.y4m", "--quiet",
                  input=b"0.1 nod")
        self.assertEqual(self.probe("a.y4m")["nb_read_frames"], "12")
        self.keyrender(*self.shot(), "--cues", "-", status=2, says="writes only video")

    def test_convert_bakes_cues_and_constraints(self):
        shot = self.shot(cues=["walk 2"], constraints=[{"joint": "arm", "look_at": [5, 0, 0]}])
        self.keyrender("convert", *shot, "--wrap", "clamp", "--fps", 4, "--out", "a.key")
        (_, baked), = self.pose("--in", "arm.ray", "--key", "a.key", "--wrap", "clamp", "--time", 1)
        for row, wanted in zip(baked, [(5 / 26 ** 0.5, 0), (0, 0), (-1 / 26 ** 0.5, 1)]):
            self.assertAlmostEqual(row[2], wanted[0], 5)
            self.assertAlmostEqual(row[3], wanted[1], 5)
