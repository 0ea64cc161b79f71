"""Colours, transparency and bytes, for the usual encoders and for others."""
import os
import struct

from harness import CAMERA, SMALL, Case

# An orange box fills the right half of a blue frame.
HALVES = (CAMERA + "#background 0 0 1 #shape_box 0 20 0 0 40 40 0 "
                   "#material .8 .3 .1 0 0 0 0 0 0 0 0 0 1 0 0 0 1 -1 !!")
ORANGE, BLUE = (204, 77, 26), (0, 0, 255)


def riff_chunks(data):
    while data:
        size = struct.unpack("<I", data[4:8])[0]
        yield data[:4], data[8:8 + size]
        data = data[8 + size + size % 2:]


class Encoders(Case):
    def halves(self):
        return ["--in", self.write("a.ray", HALVES), *SMALL, "--fps", 10, "--duration", 0.3]

    def first_frames(self, names):
        """As RGBA, by one run of ffmpeg. Only libvpx decodes the alpha of VP8 and VP9."""
        decoders = {"vp8.webm": ["-c:v", "libvpx"], "vp9.webm": ["-c:v", "libvpx-vp9"]}
        inputs = [word for name in names for word in [*decoders.get(name, []), "-i", name]]
        outputs = [word for k, name in enumerate(names) for word in
                   ["-map", k, "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "rgba", name + ".raw"]]
        self.tool("ffmpeg", "-nostdin", "-v", "error", *inputs, *outputs)
        return {name: self.read(name + ".raw") for name in names}

    def assert_pixel(self, rgba, x, wanted, name, levels=3):
        for got, level in zip(rgba[4 * (24 * 64 + x):], wanted):
            self.assertAlmostEqual(got, level, delta=levels, msg=(name, x))

    def test_any_encoder_gives_the_right_colours_with_its_own_defaults(self):
        jobs = {"rgb.mp4": "libx264rgb", "jpeg.mov": "mjpeg", "vp8.webm": "libvpx",
                "prores.mov": "prores_ks", "rle.mov": "qtrle", "hevc.mp4": "libx265",
                "asp.mp4": "mpeg4", "ffv1.mkv": "ffv1",
                "full.mov": "mjpeg --encoder-option pixel_format=yuvj420p",
                "gbr.mkv": "libvpx-vp9 --encoder-option pix_fmt=gbrp"}
        for name, encoder in jobs.items():
            done = self.keyrender(*self.halves(), "--quiet", "--out", name,
                                  "--encoder", *encoder.split())
            self.assertEqual(done.stderr, "")
        for name, rgba in self.first_frames(jobs).items():
            self.assert_pixel(rgba, 8, BLUE, name)
            self.assert_pixel(rgba, 56, ORANGE, name)

    def test_an_encoder_with_few_colours_says_so(self):
        self.keyrender(*self.halves(), "--encoder", "gif", "--out", "a.mov",
                       says="gif holds few colours")

    def test_a_container_that_cannot_hold_the_codec_says_so(self):
        self.keyrender(*self.halves(), "--encoder", "prores_ks", "--out", "a.webm", status=4,
                       says="'a.webm' cannot hold what prores_ks makes")
        self.assertEqual(self.files(), ["a.ray"])

    def test_alpha_is_kept_and_edges_keep_their_colour(self):
        usual = ["vp9.webm", "a.mov", "a.gif", "a.apng"]
        self.keyrender(*self.halves(), "--alpha", *(f"--out={name}" for name in usual))
        chosen = {"vp8.webm": "libvpx", "rle.mov": "qtrle"}
        for name, encoder in chosen.items():
            self.keyrender(*self.halves(), "--alpha", "--encoder", encoder, "--out", name)
        for name, rgba in self.first_frames([*usual, *chosen]).items():
            self.assertEqual(rgba[3], 0, name)
            self.assert_pixel(rgba, 56, (*ORANGE, 255), name)
            self.assert_pixel(rgba, 32, ORANGE, name, levels=12)

    def test_an_encoder_that_drops_alpha_is_noted(self):
        self.keyrender(*self.halves(), "--alpha", "--encoder", "libx264", "--out", "a.mov",
                       says="libx264 keeps no transparency")

    def test_animated_webp_and_png_loop_and_have_the_film_s_length(self):
        self.keyrender(*self.arm(), "--fps", 10, "--alpha", "--out", "a.webp", "--out", "a.apng",
                       "--out", "a%d.png", "--quality", 100)
        chunks = list(riff_chunks(self.read("a.webp")[12:]))
        frames = [data for kind, data in chunks if kind == b"ANMF"]
        self.assertEqual([int.from_bytes(data[12:15], "little") for data in frames], [100] * 10)
        self.assertEqual(dict(chunks)[b"ANIM"][4:], b"\0\0")
        self.assertTrue(dict(chunks)[b"VP8X"][0] & 0x10, "it has no alpha")
        self.assertIn(b"acTL" + struct.pack(">II", 10, 0), self.read("a.apng"))
        self.assertTrue(self.decode("a.apng") == self.decode("a%d.png"))

    def test_the_bytes_are_the_same_on_one_core_as_on_all(self):
        flags = [*self.arm()[:4], "--width", 320, "--height", 240, "--samples", 1, "--fps", 12]
        one_core = {min(os.sched_getaffinity(0))}
        self.keyrender(*flags, "--out", "a.mp4", "--out", "a.webm", "--threads", 3)
        self.keyrender(*flags, "--out", "b.mp4", "--out", "b.webm",
                       preexec_fn=lambda: os.sched_setaffinity(0, one_core))
        self.assertTrue(self.read("a.mp4") == self.read("b.mp4"))
        self.assertTrue(self.read("a.webm") == self.read("b.webm"))
        self.assertIn(b" threads=8 ", self.read("a.mp4"))  # x264 records its settings
