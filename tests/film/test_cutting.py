"""Entries, trims, joins and titles: what each frame of a sequence shows."""
import json
import random
from fractions import Fraction

from film.cutting_room import BLUE, GREEN, HEIGHT, RED, WIDTH, CuttingRoom, plus, shows

SLIDE = {"ball": {"translate": [[0, [0, 0, 0]], [0.5, [1, 0, 0]]]}}
WAVE = {"actions": {"wave": {"joints": SLIDE, "fade": 0}},
        "actors": {"ball": {}}, "cues": ["1 wave", "3 wave"]}


class Joins(CuttingRoom):
    def test_entries_last_as_their_shots_do_unless_trimmed(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 0.3)},
                             {"shot": self.clock("b.json", GREEN, 5), "from": 1, "to": 1.2},
                             {"shot": "b.json", "from": 2, "duration": 0.3, "speed": 2},
                             {"shot": "a.json", "from": 4, "to": 4.1, "speed": 0.5})
        self.assert_colours(self.corners(film), [
            *(shows(RED, t) for t in (0, 0.1, 0.2)), *(shows(GREEN, t) for t in (1, 1.1)),
            *(shows(GREEN, t) for t in (2, 2.2, 2.4)), *(shows(RED, t) for t in (4, 4.05))])

    def test_a_shot_has_the_frames_that_it_has_alone(self):
        shot = self.clock("a.json", RED, 0.5, joints=SLIDE)
        alone = self.frames(shot, "--fps", 10, "--width", WIDTH, "--height", HEIGHT, folder="a")
        film = self.sequence({"card": "", "duration": 0.33}, {"shot": shot})
        self.assertEqual(self.frames(film)[3:], alone)

    def test_a_dissolve_overlaps_the_entry_before(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 5), "from": 4.4},
                             {"shot": self.clock("b.json", GREEN, 5), "from": 4.4, "dissolve": 0.4})
        mixed = [plus(shows(RED, 4.6 + i / 10, 1 - i / 4), shows(GREEN, 4.4 + i / 10, i / 4))
                 for i in range(4)]
        self.assert_colours(self.corners(film), [shows(RED, 4.4), shows(RED, 4.5), *mixed,
                                                 shows(GREEN, 4.8), shows(GREEN, 4.9)])

    def test_fades_go_through_a_colour(self):
        film = self.sequence({"card": "", "background": "#ff0000", "duration": 0.8,
                              "fade": [0.2, 0.4], "fade_colour": [0, 0, 1]})
        levels = [0, 0.5, 1, 1, 1, 0.75, 0.5, 0.25]
        self.assert_colours(self.corners(film), [(255 * a, 0, 255 * (1 - a)) for a in levels])

    def test_no_frame_is_lost_or_doubled_over_a_hundred_odd_lengths(self):
        chance = random.Random(1)
        lengths = [Fraction(chance.randrange(40, 120), 1000) for _ in range(100)]
        cards = [{"card": "", "duration": float(length), "background": [i / 255, 0, 0]}
                 for i, length in enumerate(lengths)]
        film = self.sequence(*cards, options={"fps": "30000/1001"})
        ends = [round(sum(lengths[:i]) * Fraction(30000, 1001)) for i in range(101)]
        wanted = [i for i in range(100) for _ in range(ends[i], ends[i + 1])]
        self.assertEqual([red for red, _, _ in self.corners(film)], wanted)

    def test_motion_blur_never_mixes_two_shots(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 5), "from": 4.8},
                             {"shot": self.clock("b.json", GREEN, 5), "from": 4.8})
        self.assert_colours(self.corners(film, "--shutter", 360, "--samples", 8),
                            [shows(c, t) for c in (RED, GREEN) for t in (4.8, 4.9)])

    def test_a_sequence_is_an_entry_like_any_other(self):
        inner = self.sequence({"shot": self.clock("a.json", RED, 5), "from": 4.6},
                              {"shot": self.clock("b.json", BLUE, 5), "from": 4.6},
                              name="inner.json")
        film = self.sequence({"shot": inner, "from": 0.2, "speed": 2}, {"shot": inner, "to": 0.1})
        self.assert_colours(self.corners(film), [shows(RED, 4.8), shows(BLUE, 4.6),
                                                 shows(BLUE, 4.8), shows(RED, 4.6)])

    def test_a_trim_can_be_timed_from_an_action(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 5, **WAVE),
                              "from": {"on": "wave", "nth": 2, "delay": 0.2},
                              "to": {"on": "wave", "nth": 2, "at": "end"}})
        self.assert_colours(self.corners(film), [shows(RED, t) for t in (3.2, 3.3, 3.4)])

    def test_the_timeline_is_in_the_film_s_time(self):
        film = self.sequence({"card": "One\n\ntwo", "duration": 2},
                             {"shot": self.clock("a.json", RED, 5, **WAVE), "from": 2, "speed": 2,
                              "dissolve": 0.5})
        rows = [(row["kind"], row["name"], row["start"], row["end"]) for row in self.timeline(film)]
        self.assertEqual(rows, [("card", "One", 0, 2), ("shot", "a.json", 1.5, 3),
                                ("action", "wave", 2, 2.25)])
        text = self.keyrender("check", "--shot", film, "--timeline").stdout
        self.assertRegex(text, r"2\.000 +2\.250 +20 +action +wave \(ball\)")


class Entries(CuttingRoom):
    def test_each_entry_has_its_own_camera_renderer_and_options(self):
        cameras = {"front": {"position": [0, 0, 10]}, "away": {"target": [0, 0, 99]}}
        shot = self.clock("a.json", RED, 5, cameras=cameras)
        last = {"shot": shot, "from": 4.9}
        film = self.sequence({**last, "camera": "away"}, last, {**last, "renderer": "gl"},
                             {**last, "camera": "away", "options": {"background": "white"}},
                             {**last, "renderer": "gl", "options": {"set": "wall.emissive=0,1,0"}},
                             options={"background": "0,0,1"})
        self.assert_colours(self.corners(film), [(0, 0, 255), shows(RED, 4.9), shows(RED, 4.9),
                                                 (255, 255, 255), (0, 255, 0)])
        self.assertEqual(self.corners(film, "--camera", "away", "--background", "black"),
                         5 * [(0, 0, 0)])

    def test_two_opengl_shots_dissolve(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 5), "from": 4.8},
                             {"shot": self.clock("b.json", GREEN, 5), "from": 4.8, "dissolve": 0.2})
        self.assert_colours(self.corners(film, "--renderer", "gl"),
                            [shows(RED, 4.8), plus(shows(RED, 4.9, 0.5), shows(GREEN, 4.9, 0.5))])

    def test_a_still_is_fitted_and_a_still_scene_lasts(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi",
                  "-i", "color=0x20c040:300x300,format=rgb24", "-frames:v", 1, "square.png")
        self.clock("unused.json", RED, 1)
        frames = self.frames(self.sequence({"still": "square.png", "duration": 0.1},
                                           {"scene": "wall.ray"}))
        row = [tuple(frames[0][3 * x:3 * x + 3]) for x in range(WIDTH)]
        bar = (WIDTH - HEIGHT) // 2 * [(0, 0, 0)]
        self.assertEqual(row, bar + HEIGHT * [(0x20, 0xc0, 0x40)] + bar)
        self.assertEqual(len(frames), 1 + 30)

    def test_a_caption_shows_only_in_its_time_and_place(self):
        caption = {"text": "MMMM", "from": 0.1, "to": 0.3, "place": "top", "size": 0.3,
                   "colour": "#00ff00"}
        frames = self.frames(self.sequence({"card": "", "duration": 0.4, "caption": caption}))
        half = 3 * WIDTH * HEIGHT // 2
        self.assertEqual([max(frame[1:half:3]) > 128 for frame in frames],
                         [False, True, True, False])
        self.assertFalse(any(frames[1][half + 6 * WIDTH:]) or any(frames[1][0::3]))

    def test_credits_roll_upwards(self):
        frames = self.frames(self.sequence({"credits": [["Made", "us"]], "size": 0.2,
                                            "duration": 1}))

        def height(frame):
            return sum(i // (3 * WIDTH) * level for i, level in enumerate(frame)) / sum(frame)
        self.assertFalse(any(frames[0]))
        self.assertTrue(height(frames[3]) > height(frames[5]) > height(frames[7]))

    def test_under_alpha_a_card_and_a_fade_are_transparent(self):
        film = self.sequence({"card": "", "duration": 0.1},
                             {"shot": self.clock("a.json", RED, 5), "from": 4.8, "fade": [0.2, 0]})
        self.keyrender("--shot", film, "--alpha", "--out", "%d.png")
        pixels = self.tool("ffmpeg", "-v", "error", "-i", "%d.png", "-vf", "crop=1:1:0:0",
                           "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        self.assertEqual(list(pixels[3::4]), [0, 0, 128])
        self.assertAlmostEqual(pixels[8], shows(RED, 4.9)[0], delta=2)


class Faults(CuttingRoom):
    def test_a_wrong_entry_is_a_located_error_before_the_first_frame(self):
        a = self.clock("a.json", RED, 1)
        self.write("broken.json", '{"version": 1, "scene": "gone.ray"}')
        self.write("bare.json", '{"version": 1}')
        for entry, word, says in [
                ({"shot": "gone.json"}, "gone", "cannot find 'gone.json'"),
                ({"shot": "film.json"}, None, "would contain itself"),
                ({"shot": a, "dissolve": 3}, "dissolve", "longer than the 1 s"),
                ({"card": "x", "duration": 9, "dissolve": 2}, "dissolve", "the entry before"),
                ({"shot": a, "fade": 2}, "fade", "longer than the 1 s"),
                ({"shot": a, "from": 2}, "from", "starts at 2 s, but ends at 1 s"),
                ({"shot": a, "camera": "side"}, "side", "not 'side'"),
                ({"shot": a, "to": {"on": "jump"}}, "jump", "no such 'jump'"),
                ({"shot": a, "card": "x"}, "card", "one thing"),
                ({"shot": a, "disolve": 1}, "disolve", "did you mean"),
                ({"shot": a, "options": {"fps": 3}}, '"fps": 3', "for the whole film"),
                ({"shot": a, "to": 1, "duration": 1}, "duration", "not both"),
                ({"shot": a, "sound": "wall.ray"}, "sound", "wall.ray"),
                ({"still": "wall.ray"}, None, "wall.ray"),
                ({"shot": "bare.json"}, None, "no scene"),
                ({"caption": "x"}, None, "expected an entry")]:
            with self.subTest(entry):
                film = self.sequence({"shot": a}, entry)
                done = self.keyrender("--shot", film, "--json", status=3)
                error = json.loads(done.stdout.splitlines()[0])
                self.assertIn(says, error["message"])
                self.assertEqual(error["file"], film)
                self.assertIn(word or "{", error["source"])
                self.assertNotIn("out", self.files())
        self.keyrender("check", "--shot", self.sequence({"shot": "broken.json"}), status=3,
                       says="broken.json:1:25: error: cannot find 'gone.ray'")

    def test_sequences_that_double_at_each_level_meet_a_limit(self):
        name = self.sequence({"card": "", "duration": 1e-5}, name="0.json")
        for level in range(1, 30):
            name = self.sequence({"shot": name}, {"shot": name}, name=f"{level}.json")
        self.keyrender("check", "--shot", name, status=3, says="limit of 10000 entries")

    def test_what_is_for_one_shot_is_refused(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 1)})
        self.keyrender("--shot", film, "--key", "a.key", status=2, says="is for one shot")
        for command in "pose", "curves", "compare", "convert":
            self.keyrender(command, "--shot", film, status=2, says="not a sequence")
