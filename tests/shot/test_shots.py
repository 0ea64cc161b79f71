"""Shot files as a whole: their options, their schema, the examples and the tutorial."""
import copy
import json
import re
import subprocess

from harness import ARM, DATA, SMALL, Case

SCHEMA = json.loads((DATA / "schema/shot.json").read_text())
SLIDE = {"arm": {"translate": [[0, [0, 0, 0]], [1, [1, 0, 0]]]}}


def without_comments(path):
    return json.loads(re.sub(r"(^|\s)//.*", "", path.read_text()))


class Shots(Case):
    def shot(self, name="film/a.json", **members):
        self.write("film/arm.ray", ARM)
        whole = {"version": 1, "scene": "arm.ray", "joints": SLIDE, **members}
        return ["--shot", self.write(name, json.dumps(whole))]

    def test_a_short_file_makes_a_film_that_ends_on_its_last_key(self):
        self.keyrender(*self.shot(), *SMALL, "--strict")
        self.assertEqual(self.probe("out/a.mp4")["nb_read_frames"], "31")

    def test_flags_override_options(self):
        shot = self.shot(options={"fps": 4, "width": 32, "height": 16, "no-shadows": True,
                                  "cull": False, "rLimit": 0, "out": ["x.mp4", "x/%d.png"]})
        self.keyrender(*shot, "--width", 48)
        film = self.read("x.mp4")
        stream = self.probe("x.mp4")
        self.assertEqual((stream["nb_read_frames"], stream["width"], stream["height"]),
                         ("5", 48, 16))
        self.keyrender(*shot, "--out", "y.mp4", says="to y.mp4 in")
        self.keyrender(*shot, "--time", 0.5, says="to out/a.png")
        self.keyrender(*shot, "--frames", 2, says="to x/2.png in")
        self.keyrender("compare", *shot, *SMALL, "--factors", "log", says="to out/a-compare.mp4")
        self.assertEqual(self.read("x.mp4"), film)

    def test_faulty_options_have_places(self):
        for options, message in [({"widht": 1}, "1:27: error: unknown option 'widht'; did you"),
                                 ({"factor": "quat"}, "1:37: error: --factor takes"),
                                 ({"cull": "yes"}, "expected true or false"),
                                 ({"root": "/"}, "only the command line")]:
            text = json.dumps({"version": 1, "options": options}).replace(", ", ",")
            self.keyrender("--shot", self.write("a.json", text), status=3, says=message)

    def test_root_confines_what_a_shot_reads_and_writes(self):
        self.write("outside.txt", "0 0 0\n1 1 1\n")
        self.shot()
        (self.folder / "film/up").symlink_to("..")
        for members in [{"scene": "../outside.txt"}, {"keys": ["up/outside.txt"]},
                        {"cameras": {"a": {"path": "../outside.txt"}}},
                        {"options": {"camera-path": "../outside.txt"}},
                        {"options": {"audio": "../outside.txt"}}, {"options": {"sheet": "x.png"}},
                        {"options": {"out": "x.mp4"}}, {"options": {"out": "film/up/new/x.mp4"}},
                        {"options": {"out": "new/../film/x.mp4"}}]:
            self.keyrender(*self.shot(**members), "--root", "film", status=3, says="inside --root")
        self.keyrender(*self.shot(options={"out": "film/new/x.mp4"}), "--root", "film", *SMALL)

    def test_set_prints_keys_that_give_the_same_picture(self):
        flags = ["--time", 0.5, *SMALL, "--out", "a.bmp"]
        lines = self.keyrender(*self.shot(), *flags, "--set", "arm.rotate=0,0,-30.5",
                               "--set", "camera.fov=50").stdout.splitlines()
        tried = self.read("a.bmp")
        joint, camera = (json.loads("{" + line + "}") for line in lines)
        self.keyrender(*self.shot(joints={"arm": [SLIDE["arm"], joint["arm"]]}, cameras=camera),
                       *flags)
        self.assertEqual(self.read("a.bmp"), tried)
        self.keyrender(*self.shot(), *flags)
        self.assertNotEqual(self.read("a.bmp"), tried)
        self.keyrender(*self.shot(), "--set", "amr.scale=2", status=3, says="did you mean 'arm'?")
        self.keyrender(*self.shot(variables={"v": {"range": [0, 1]}}), "--set", "v=2", status=2,
                       says="within its range")


class Schema(Case):
    def accepted(self, *shots):
        """The indices of those that the schema allows, by an independent validator."""
        flags = [f"-i{self.write(f'{i}.json', json.dumps(shot))}" for i, shot in enumerate(shots)]
        done = subprocess.run(["/usr/bin/jsonschema", "-o", "pretty", *flags,
                               DATA / "schema/shot.json"],
                              cwd=self.folder, capture_output=True, text=True)
        return [int(i) for i in re.findall(r"\[SUCCESS\]===\((\d+)", done.stdout)]

    def test_the_examples_are_valid_and_render(self):
        paths = sorted((DATA / "shot").glob("*.json"))
        self.assertEqual(self.accepted(*map(without_comments, paths)), list(range(len(paths))))
        for path in paths:
            self.keyrender("check", "--shot", path, "--strict")
            self.keyrender("--shot", path, "--fps", 1, "--strict", *SMALL)

    def test_both_refuse_the_same_faults(self):
        good = without_comments(DATA / "shot/torch.json")
        faulty = []
        for path, value in [("version", 2), ("cuts/0", [3]), ("lights/torch/type", "lamp"),
                            ("lights/torch/position", [1, 2]), ("cameras/wide/lag", 1),
                            ("variables/night/value/1/ease", "slow"),
                            ("variables/night/value/1/after", 1), ("lights/0/colour/loop", 0)]:
            faulty.append(copy.deepcopy(good))
            parent, (*way, last) = faulty[-1], path.split("/")
            for step in way:
                parent = parent[int(step) if isinstance(parent, list) else step]
            parent[int(last) if isinstance(parent, list) else last] = value
        self.assertEqual(self.accepted(good, *faulty), [0])
        for i in range(len(faulty) + 1):
            self.keyrender("check", "--shot", f"{i}.json", "--in", DATA / "ray/scene.ray",
                           status=3 if i else 0)

    def test_both_take_the_same_keys_in_each_kind_of_entry(self):
        kinds = {"shot": str(DATA / "shot/bounce.json"), "scene": str(DATA / "ray/ball.ray"),
                 "still": str(DATA / "ray/checker.png"), "card": "a", "credits": "a"}
        extras = {"speed": 2, "size": 0.1, "background": "white", "fade": 0.1, "card": "b"}
        films = [{"version": 1, "sequence": [{kind: value, key: extra}]}
                 for kind, value in kinds.items() for key, extra in extras.items()]
        films.append({**films[0], "sound": str(DATA / "gallery/short/twinkle.ogg")})
        accepted = self.accepted(*films)
        self.assertEqual(len(accepted), 14)
        for i in range(len(films)):
            self.keyrender("check", "--shot", f"{i}.json", status=0 if i in accepted else 3)

    def test_both_know_the_same_names(self):
        """The reader lists what it knows when it meets a name that is near none."""
        top, parts, odd = SCHEMA["properties"], SCHEMA["$defs"], {"qqqqqq": 1}
        key = {"time": 0, "value": 1}

        def scale(track):
            return {"joints": {"a": {"scale": track}}}
        cases = [(odd, set(top) - {"sequence", "font"}),
                 ({"joints": {"a": odd}}, parts["joint"]["properties"]),
                 (scale(odd), parts["settings"]["properties"]),
                 (scale([odd]), parts["key"]["properties"]),
                 (scale({"value": 1, "curve": "qqqqqq"}),
                  parts["settings"]["properties"]["curve"]["enum"]),
                 (scale([{**key, "ease": "qqqqqq"}]),
                  parts["key"]["properties"]["ease"]["anyOf"][0]["enum"])]
        cases += [({kind: {"a": odd}}, top[kind]["additionalProperties"]["properties"])
                  for kind in ("variables", "lights", "materials", "cameras")]
        cases += [({"sound": [odd]}, parts["sound"]["properties"]),
                  ({"cameras": {"a": {}}, "cuts": [[odd, "a"]]}, parts["trigger"]["properties"]),
                  ({"layers": [odd]}, parts["layer"]["anyOf"][1]["properties"]),
                  ({"actions": {"a": odd}},
                   top["actions"]["additionalProperties"]["anyOf"][1]["properties"])]
        for members, names in cases:
            self.write("a.json", json.dumps({"version": 1, **members}))
            said = self.keyrender("check", "--shot", "a.json", status=3).stderr
            known = re.search("'qqqqqq'; expected (.*)", said)[1]
            self.assertCountEqual(re.split(", | or ", known), list(names))

    def test_its_options_are_those_of_the_table(self):
        self.assertEqual(SCHEMA["properties"]["options"],
                         json.loads(self.keyrender("--schema").stdout),
                         "run scripts/update_schema.py")


class Tutorial(Case):
    def test_every_step_works_and_ends_at_the_shipped_example(self):
        page = (DATA.parent / "docs/tutorial.md").read_text()
        for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
            if kind != "sh":
                self.write("ball.ray" if kind == "ray" else "bounce.json", text)
                continue
            for line in text.splitlines():
                self.keyrender(*line.split()[1:], *SMALL, "--strict")
        self.assertEqual(self.pose("--shot", "bounce.json", "--time", 0.47),
                         self.pose("--shot", DATA / "shot/bounce.json", "--time", 0.47))
        self.assertEqual(self.probe("out/bounce.mp4")["nb_read_frames"], "91")
