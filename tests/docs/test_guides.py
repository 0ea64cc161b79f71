"""Runs the commands of the guides, very small. tests/cli/test_shots.py follows the tutorial."""
import re

from export import strict
from harness import DATA, Case

SMALL = ["--width", 120, "--height", 80, "--samples", 1, "--depth", 0, "--fps", 2]


class Guides(Case):
    def follow(self, name, files):
        """`files` names the file that each kind of block is saved as."""
        (self.folder / "data").symlink_to(DATA)
        page = (DATA.parent / "docs" / name).read_text()
        for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
            if kind != "sh":
                self.write(files[kind], text)
                continue
            for line in text.splitlines():
                words = line.split()[1:]
                draws = words[0] == "compare" or words[0].startswith("--")
                done = self.keyrender(*words, *(SMALL if draws else []))
                self.assertNotIn("warning", done.stderr, line)

    def test_a_script_gets_the_same_film_whole_and_in_shards(self):
        self.follow("scripting.md", {})
        self.assertEqual(self.probe("out/job.mp4")["nb_read_frames"], "7")
        self.assertEqual(self.decode("out/shared.mp4"), self.decode("out/job.mp4"))

    def test_a_students_hand_in_waves_as_it_walks(self):
        self.follow("students.md", {"txt": "path.txt", "json": "wave.json"})
        self.assertEqual(self.probe("out/film.mp4")["nb_read_frames"], "8")
        strict.Scene(self.folder / "out/hand-in/figure.ray", "c")
        walk = dict(self.pose("--in", "data/ray/scene.ray", "--factor", "quaternion", "--time", 2))
        both = dict(self.pose("--in", "out/hand-in/figure.ray", "--time", 2))
        for row in range(3):
            self.assertAlmostEqual(both["LeftAnkle"][row][3], walk["LeftAnkle"][row][3], 5)
        self.assertGreater(both["RightWrist"][1][3], both["RightShoulder"][1][3])
