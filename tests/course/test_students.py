"""Runs the commands of docs/students.md, very small."""
import re

from export import strict
from harness import DATA, Case

FILES = {"txt": "path.txt", "json": "wave.json"}
QUICK = ["--width", 120, "--height", 80, "--samples", 1, "--depth", 0]


class Students(Case):
    def follow_page(self):
        (self.folder / "data").symlink_to(DATA)
        page = (DATA.parent / "docs/students.md").read_text()
        for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
            if kind != "sh":
                self.write(FILES[kind], text)
                continue
            for line in text.splitlines():
                words = line.split()[1:]
                draws = words[0] == "compare" or words[0].startswith("--")
                rate = ["--fps", 2] if line.endswith(".mp4") else []
                done = self.keyrender(*words, *(QUICK if draws else []), *rate)
                self.assertNotIn("warning", done.stderr, line)

    def test_every_step_works_and_the_hand_in_waves_as_it_walks(self):
        self.follow_page()
        self.assertEqual(self.probe("out/film.mp4")["nb_read_frames"], "8")
        strict.Scene(self.folder / "out/hand-in/figure.ray", "c")
        walk = dict(self.pose("--in", "data/ray/scene.ray", "--factor", "quaternion", "--time", 2))
        both = dict(self.pose("--in", "out/hand-in/figure.ray", "--time", 2))
        for row in range(3):
            self.assertAlmostEqual(both["LeftAnkle"][row][3], walk["LeftAnkle"][row][3], 5)
        self.assertGreater(both["RightWrist"][1][3], both["RightShoulder"][1][3])
