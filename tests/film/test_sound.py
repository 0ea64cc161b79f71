"""Where a sequence's sounds fall, by the samples that FFmpeg decodes."""
import array
import wave

from film.cutting_room import RED, CuttingRoom
from film.test_cutting import WAVE

RATE = 48000


class Sound(CuttingRoom):
    def tone(self, name, *seconds):
        """A file that is loud and silent in turn, for those lengths."""
        samples = array.array("h")
        for i, length in enumerate(seconds):
            loudness = 0 if i % 2 else 12000
            samples.extend(loudness * (1 if n // 24 % 2 else -1) for n in range(int(length * RATE)))
        with wave.open(str(self.folder / name), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.tobytes())
        return name

    def assert_heard(self, film, wanted, *flags):
        """`wanted` lists when it grows loud and when silent, in turn."""
        self.keyrender("--shot", film, "--out", "film.mp4", *flags)
        samples = array.array("h", self.tool("ffmpeg", "-v", "error", "-i", "film.mp4", "-ac", 1,
                                             "-ar", RATE, "-f", "s16le", "-"))
        step = RATE // 200
        loud = [max(samples[at:at + step]) > 4000 for at in range(0, len(samples), step)]
        pairs = zip([False] + loud, loud + [False])
        changes = [i / 200 for i, (before, now) in enumerate(pairs) if before != now]
        self.assertEqual(len(changes), len(wanted), changes)
        for found, due in zip(changes, wanted):
            self.assertAlmostEqual(found, due, delta=0.012)

    def test_sounds_are_timed_from_the_film_an_entry_and_an_action(self):
        beep = self.tone("beep.wav", 0.1)
        film = self.sequence({"card": "", "duration": 1},
                             {"shot": self.clock("a.json", RED, 4, **WAVE), "from": 2,
                              "sound": [{"file": beep, "start": 0.3},
                                        {"file": beep, "on": "wave", "at": "end"}]},
                             sound=[{"file": beep, "start": 0.5}, {"file": beep, "on": "wave"}])
        self.assert_heard(film, [0.5, 0.6, 1.3, 1.4, 2, 2.1, 2.5, 2.6])

    def test_a_shot_s_own_sounds_follow_its_trim(self):
        sound = [{"file": self.tone("long.wav", 1.2, 0.3, 9), "start": 1},
                 {"file": self.tone("beep.wav", 0.1), "on": "wave", "nth": 1}]
        shot = self.clock("a.json", RED, 4, sound=sound, **WAVE)
        film = self.sequence({"card": "", "duration": 0.5}, {"shot": shot, "from": 2, "to": 3},
                             {"card": "", "duration": 0.5})
        self.assert_heard(film, [0.5, 0.7, 1, 1.5])

    def test_a_trim_from_an_action_may_run_past_the_shot_s_own_length(self):
        shot = self.clock("a.json", RED, 2, **{**WAVE, "cues": ["1 wave", "5 wave"]},
                          sound=[{"file": self.tone("tap.wav", 0.1), "on": "wave"}])
        film = self.sequence({"shot": shot, "from": {"on": "wave", "at": "end"}, "duration": 4})
        self.assert_heard(film, [3.5, 3.6])

    def test_a_nested_sequence_keeps_its_duration_and_its_audio(self):
        inner = self.sequence({"card": "a", "duration": 4}, name="inner.json",
                              options={"duration": 1, "audio": self.tone("long.wav", 3)})
        film = self.sequence({"card": "b", "duration": 1}, {"shot": inner},
                             {"card": "c", "duration": 1})
        self.assert_heard(film, [1, 2])

    def test_a_shot_alone_plays_its_sounds(self):
        sound = [{"file": self.tone("beep.wav", 0.1), "on": "wave"}]
        self.assert_heard(self.clock("a.json", RED, 4, sound=sound, **WAVE), [1, 1.1, 3, 3.1],
                          "--width", 32, "--height", 18, "--fps", 10)

    def test_a_sound_stays_within_a_frame_of_its_entry_over_a_hundred_cuts(self):
        cards = [{"card": "", "duration": 0.0517} for _ in range(100)]
        cards[97]["sound"] = self.tone("beep.wav", 0.1)
        film = self.sequence(*cards, options={"fps": "30000/1001"})
        start = round(97 * 0.0517 * 30000 / 1001) * 1001 / 30000
        self.assert_heard(film, [start, start + 0.1])

    def test_a_change_of_music_draws_no_frame(self):
        film = self.sequence({"shot": self.clock("a.json", RED, 1)}, sound=self.tone("a.wav", 1))
        self.keyrender("--shot", film)
        film = self.sequence({"shot": "a.json"}, sound=self.tone("b.wav", 0.5))
        self.keyrender("--shot", film, "--resume", says="(10 kept from before)")
