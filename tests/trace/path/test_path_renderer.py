"""--renderer path, from the command line."""
import json

from harness import CAMERA, DATA, Case

PATH = ["--renderer", "path", "--tone", "none", "--width", 64, "--height", 48]
MIDDLE = 3 * (24 * 64 + 32)
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3\nf 1 3 4\n"


def even_sky(mantissa, exponent):
    """A Radiance picture of the radiance mantissa / 256 * 2 ** exponent."""
    return (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"
            + bytes([mantissa] * 3 + [128 + exponent]) * 8)


class PathRenderer(Case):
    def middle(self, *arguments):
        self.keyrender(*arguments, *PATH, "--time", 0, "--out", "a.png")
        return list(self.decode("a.png")[MIDDLE:][:3])

    def test_half_of_the_light_is_level_188(self):
        scene = self.write("s.ray", CAMERA + "#sphere 2 colour 1\n")
        sky = self.write("half.hdr", even_sky(128, 0))
        for level in self.middle("--in", scene, "--sky-picture", sky):
            self.assertAlmostEqual(level, 188, delta=1)

    def test_a_bare_model_has_a_studio_a_panorama_alone_or_a_shots_lamp_too(self):
        model = self.write("square.obj", SQUARE)
        night = ["--sky-picture", self.write("black.hdr", even_sky(0, -128))]
        self.assertGreater(min(self.middle("--in", model)), 100)
        self.assertEqual(self.middle("--in", model, *night), [0, 0, 0])
        lamp = {"type": "point", "position": [0, 0, 5], "colour": [1, 0, 0]}
        shot = self.write("s.json", json.dumps({"version": 1, "scene": model,
                                                "lights": {"red": lamp}}))
        red, green, blue = self.middle("--shot", shot, *night)
        self.assertGreater(red, 100)
        self.assertEqual((green, blue), (0, 0))

    def test_threads_shards_and_instruction_sets_give_the_same_frames(self):
        film = ["--in", DATA / "ray/scene.ray", *PATH, "--duration", 1, "--fps", 2,
                "--shutter", 20, "--denoise", "builtin"]
        self.keyrender(*film, "--threads", 1, "--out", "whole/%d.png")
        for shard, simd in ((0, "auto"), (1, "baseline")):
            self.keyrender(*film, "--threads", 3, "--shard", f"{shard}/2", "--simd", simd,
                           "--out", "parts/%d.png")
        self.assertEqual(len(self.files("whole")), 2)
        for name in self.files("whole"):
            self.assertEqual(self.decode(f"parts/{name}"), self.decode(f"whole/{name}"))
