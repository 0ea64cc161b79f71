"""Shots that include others."""
import json

from harness import ARM, Case

NUDGE = {"joints": {"arm": {"translate": [[0, [0, 0, 0]], [1, [2, 0, 0]]]}}}
LIFT = {"joints": {"arm": {"translate": [[0, [0, 0, 0]], [1, [0, 3, 0]]]}}}


class Includes(Case):
    def shot(self, name, **members):
        return self.write(name, json.dumps({"version": 1, **members}, indent=1))

    def position(self, shot, time):
        return [round(row[3], 6) for row in self.pose("--shot", shot, "--time", time)[0][1][:3]]

    def test_files_are_found_from_the_one_that_names_them(self):
        self.write("set/arm.ray", ARM)
        self.shot("set/common.json", scene="arm.ray", actions={"nudge": NUDGE},
                  options={"fps": 10, "duration": 3})
        film = self.shot("film.json", include="set/common.json", cues=["nudge"], options={"fps": 4})
        self.assertEqual(self.position(film, 0.5), [1, 0, 0])
        report = json.loads(self.keyrender("check", "--shot", film, "--json").stdout)
        self.assertEqual(report["summary"]["frames"], 12)

    def test_the_including_file_wins_and_lists_join(self):
        self.shot("base.json", scene=self.write("arm.ray", ARM),
                  actions={"a": NUDGE, "b": NUDGE}, cues=["a"])
        self.shot("left.json", include="base.json")
        self.shot("right.json", include="base.json", actions={"b": LIFT})
        film = self.shot("film.json", include=["left.json", "right.json"], cues=["b"])
        self.assertEqual(self.position(film, 5), [2, 3, 0])

    def test_faults_are_located_in_their_own_file(self):
        film = self.shot("film.json", include="a.json", scene=self.write("arm.ray", ARM))
        for members, message in [({"include": "film.json"}, "a.json:3:13: error: an include cycle"),
                                 ({"include": "a.json"}, "a.json:3:13: error: an include cycle"),
                                 ({"include": "b.json"}, "a.json:3:13: error: cannot find"),
                                 ({"include": [5]}, "a.json:4:3: error: expected a shot file's"),
                                 ({"version": 2}, "a.json:2:13: error: this file is for a later"),
                                 ({"joints": {"arm": {"spin": 1}}}, "a.json:5:4: error: unknown"),
                                 ({"cues": ["hop"]}, "a.json:4:4: error: there is no action")]:
            self.shot("a.json", **members)
            self.keyrender("check", "--shot", film, status=3, says=message)

    def test_an_included_file_is_an_input(self):
        self.write("in/arm.ray", ARM)
        self.shot("common.json", **NUDGE)
        film = ["--shot", self.shot("in/film.json", scene="arm.ray", include="../common.json")]
        self.keyrender("check", *film, "--root", "in", status=3, says="cannot find")
        flags = [*film, "--width", 32, "--height", 24, "--frames", 15, "--out", "f%d.png"]
        self.keyrender(*flags)
        before = self.decode("f15.png")
        self.shot("common.json", **LIFT)
        self.keyrender(*flags, "--resume")
        self.assertNotEqual(self.decode("f15.png"), before)
