"""Sound files as people have them: tagged, padded, joined, and damaged."""
import array
import random

from harness import CAMERA, Case

KINDS = ["mp3", "ogg", "flac", "aac"]


class SoundFiles(Case):
    def sounds(self, seconds):
        """The bytes of a noise, in each kind of file."""
        self.tool("ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i",
                  f"anoisesrc=d={seconds}:a=0.5:r=16000:seed=1", *(f"a.{kind}" for kind in KINDS))
        return {kind: self.read(f"a.{kind}") for kind in KINDS}

    def film(self, sound, seconds, **options):
        self.keyrender("--in", self.write("a.ray", CAMERA), "--width", 16, "--height", 16,
                       "--fps", 2, "--duration", seconds, "--audio", sound,
                       "--out", f"{sound}.mp4", "--out", "f/%d.png", **options)

    def test_tags_padding_and_joins_play(self):
        sounds = self.sounds(0.5)
        cover = b"APETAGEX" + random.Random(1).randbytes(30000)
        lyrics = b"LYRICSBEGININD0000210000021LYRICS200" + b"TAG" + bytes(125)
        files = {"padded.mp3": (sounds["mp3"] + bytes(512), 1),
                 "lyrics.mp3": (sounds["mp3"] + lyrics, 1),
                 "cover.mp3": (sounds["mp3"] + cover, 1),
                 "joined.mp3": (sounds["mp3"] + lyrics + sounds["mp3"], 2),
                 "joined.flac": (sounds["flac"] * 2, 2),
                 "chained.ogg": (sounds["ogg"] * 2, 2)}
        for name, (data, _) in files.items():
            self.film(self.write(name, data), 1.5)
        self.tool("ffmpeg", "-nostdin", "-v", "error",
                  *(word for name in files for word in ["-i", f"{name}.mp4"]),
                  *(word for k, name in enumerate(files) for word in
                    ["-map", f"{k}:a", "-ac", 1, "-ar", 8000, "-f", "s16le", f"{name}.raw"]))
        for name, (_, copies) in files.items():
            samples = array.array("h", self.read(f"{name}.raw"))
            heard = [max(samples[at:at + 400]) > 2000 for at in (2000, 6800, 11000)]
            self.assertEqual(heard, [True, copies == 2, False], name)

    def test_damage_is_found_before_the_first_frame(self):
        for kind, data in self.sounds(6).items():
            middle = len(data) // 2
            name = self.write(f"bad.{kind}", data[:middle] + bytes(range(200)) * 5
                              + data[middle + 1000:])
            self.film(name, 6, status=3, says=f"the sound in '{name}' is damaged at")
            self.assertEqual([*self.folder.rglob("*.png"), *self.folder.rglob("*.mp4*")], [])
