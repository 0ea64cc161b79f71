"""Plain key files as layers and actions, and writing such layers."""
import json
import subprocess

from harness import BALL, PROGRAM, SMALL, STAGE, Case, clip, key

FIGURE = STAGE + "".join(f"#joint_begin {name}\n{BALL}#joint_end\n" for name in ("leg", "arm"))
WALK = clip(*(key(x=x) for x in (0, 0, 1, 0, 2, 0, 1, 0)), names="leg arm", duration=4)
RAISE = {"arm": {"translate": [[0, [0, 0, 0]], [2, [4, 0, 0]]]}}


class KeyLayers(Case):
    def setUp(self):
        super().setUp()
        self.figure = ["--in", self.write("figure.ray", FIGURE)]
        self.walking = [*self.figure, "--key", self.write("walk.key", WALK)]

    def shot(self, **members):
        text = json.dumps({"version": 1, "scene": "figure.ray", **members})
        return ["--shot", self.write("shot.json", text)]

    def places(self, *flags):
        return {name: round(world[0][3], 6) for name, world in self.pose(*flags)}

    def test_a_baked_wave_plays_over_the_walk(self):
        self.keyrender("convert", *self.shot(joints=RAISE), "--moving", "--start", 1, "--out",
                       "wave.key")
        both = [*self.walking, "--key", "wave.key"]
        self.assertEqual(self.places(*both, "--time", 2, "--strict"), {"leg": 2, "arm": 2})
        self.assertEqual(self.places(*both, "--time", 3.5), {"leg": 0.5, "arm": 0})

    def test_there_must_be_something_that_moves(self):
        still = self.write("still.key", clip(key(), key(x=1), names="leg arm"))
        self.keyrender("convert", *self.figure, "--key", still, "--moving", "--out", "a.key",
                       status=3, says="no joint moves")

    def test_a_layer_that_hides_all_is_explained_once(self):
        whole = clip(key(), key(), key(), key(x=4), names="leg arm")
        self.write("whole.key", whole)
        self.write("timed.key", "#START 1\n" + whole)
        clamped = ["--wrap", "clamp"]
        for flags, message in [
                ([*self.walking, "--key", "timed.key"], "so 'leg' stands still while they play"),
                ([*self.walking, "--key", "whole.key"], "whole.key takes the joints"),
                (self.shot(layers=["walk.key", "whole.key"]), "nothing beneath it shows")]:
            said = self.keyrender("check", *flags, *clamped, says=message).stderr
            self.assertEqual(said.count("warning:"), 1, said)
        for layer in ({"mask": "arm"}, {"weight": 0.5}, {"additive": True}):
            layers = ["walk.key", {"key": "whole.key", **layer}]
            self.keyrender("check", *self.shot(layers=layers), "--strict")

    def test_key_files_are_actions_for_cues(self):
        wave = self.write("moves/wave.key", "#START 9\n" + clip(key(), key(x=4), duration=2))
        cued = [*self.walking, "--key", wave, "--cues", self.write("a.txt", "walk loop\n1 wave\n")]
        self.assertEqual(self.places(*cued, "--time", 0.5, "--strict"), {"leg": 0.5, "arm": 0})
        self.assertEqual(self.places(*cued, "--time", 2), {"leg": 2, "arm": 2})
        self.keyrender("check", *cued, "--key", self.write("go.key", WALK),
                       says="'go' is a cue's own word")

    def test_key_files_are_actions_live(self):
        subprocess.run([PROGRAM, *self.walking, *SMALL, "--cues", "-", "--save-cues", "take.txt",
                        "--duration", "0.2", "--out", "a.y4m", "--quiet"],
                       input=b"0.1 walk\n", cwd=self.folder, check=True)
        self.assertIn(b"0.1 actor walk 1\n", self.read("take.txt"))

    def test_a_name_that_would_not_read_back_is_refused(self):
        for name in ("no\u00a0break", "\u201cquoted\u201d", "a//b", "#1"):
            shot = self.write("a.json", json.dumps({"version": 1, "joints": {name: RAISE["arm"]}}))
            self.keyrender("convert", "--shot", shot, "--out", "a.key", status=3,
                           says="cannot hold the name")
