"""A sequence is a film like any other: stills, shards, --resume, encode and --root."""
import json

from film.cutting_room import BLUE, GREEN, RED, CuttingRoom, shows


class Jobs(CuttingRoom):
    def film(self, first=0.5, caption="Two"):
        return self.sequence({"shot": self.clock("a.json", RED, first)},
                             {"shot": self.clock("b.json", GREEN, 1), "dissolve": 0.2,
                              "caption": {"text": caption, "from": 0.6}},
                             {"shot": self.clock("c.json", BLUE, 0.7), "fade": [0, 0.3]})

    def resume(self, film):
        """Gives how many frames were drawn, having held them against a fresh render's."""
        done = self.keyrender("--shot", film, "--out", "kept/frame_%04d.png", "--resume", "--json")
        end = json.loads(done.stdout.splitlines()[-1])
        self.keyrender("--shot", film, "--out", "fresh/frame_%04d.png")
        for frame in range(end["frames"]):
            name = f"frame_{frame:04}.png"
            self.assertEqual(self.read("kept/" + name), self.read("fresh/" + name), name)
        self.keyrender("encode", "--in", "kept", "--out", "film.y4m")
        self.assertEqual(int(self.probe("film.y4m")["nb_read_frames"]), end["frames"])
        self.assertFalse([name for name in self.files("kept") if name.startswith(".")])
        return end["frames"] - end["kept"]

    def test_resume_draws_only_what_an_edit_shows_in_wherever_that_has_moved(self):
        self.assertEqual(self.resume(self.film()), 20)
        self.assertEqual(self.resume(self.film()), 0)
        self.assertEqual(self.resume(self.film(first=0.9)), 9)  # later frames move on
        self.assertEqual(self.resume(self.film(first=0.3)), 3)  # and back
        self.assertEqual(self.resume(self.film(first=0.3, caption="Too")), 4)

    def test_shards_and_stills_give_the_frames_of_one_run(self):
        film = self.film()
        whole = self.frames(film, "--threads", 5)
        for shard in range(3):
            self.keyrender("--shot", film, "--shard", f"{shard}/3", "--threads", 1,
                           "--out", "parts/frame_%04d.png")
        self.assertEqual(self.decode("parts/frame_%04d.png"), b"".join(whole))
        self.keyrender("encode", "--in", "parts", "--out", "parts.mp4")
        self.keyrender("--shot", film, "--time", 0.4, "--out", "still.png", "--sheet", "sheet.png")
        self.assertEqual(self.decode("still.png"), whole[4])

    def test_a_large_shot_that_is_put_away_and_comes_back_is_the_same(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=white:2400x2000",
                  "-frames:v", 1, "large.png")
        entries = []
        for name, channel in 2 * [("a", RED), ("b", GREEN), ("c", BLUE)]:
            shot = self.clock(f"{name}.json", channel, 5)
            entries.append({"shot": shot, "from": 4.9, "options": {"sky-picture": "large.png"}})
        self.assert_colours(self.corners(self.sequence(*entries)),
                            2 * [shows(channel, 4.9) for channel in (RED, GREEN, BLUE)])

    def test_every_shot_s_files_are_spared_and_confined(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=white:8x4",
                  "-frames:v", 1, "sky.png")
        shot = self.clock("a.json", RED, 0.1, options={"sky-picture": "sky.png"})
        film = self.sequence({"shot": shot, "duration": 0.1})
        self.keyrender("--shot", film, "--out", "sky.png", status=4, says="one of the inputs")
        inside = self.sequence({"shot": "../a.json"}, name="in/film.json")
        self.keyrender("check", "--shot", inside, "--root", "in", status=3, says="inside --root")
        summary = json.loads(self.keyrender("check", "--shot", film, "--json").stdout)["summary"]
        self.assertEqual(sorted(summary["files"]), ["a.json", "film.json", "sky.png", "wall.ray"])
