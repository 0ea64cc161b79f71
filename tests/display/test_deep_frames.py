"""EXR frames, 16-bit PNG frames and passes, from the command line. FFmpeg reads the files."""
import json
import struct

from harness import BALL, STAGE, Case

PIXELS = 64 * 48
MIDDLE = 24 * 64 + 32
PATH = ["--renderer", "path", "--samples", 4, "--denoise", "builtin"]
FORMATS = [("exr", []), ("png", ["--bits", 16])]


def linear(value):
    return value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4


class DeepFrames(Case):
    def film(self, denoiser="builtin"):
        return [*self.arm(), "--fps", 4, *PATH[:-1], denoiser]

    def raw(self, name, layout, code):
        data = self.tool("ffmpeg", "-v", "error", "-xerror", "-i", name, "-f", "rawvideo",
                         "-pix_fmt", layout, "-")
        return [value for value, in struct.iter_unpack("<" + code, data)]

    def planes(self, name):
        """Red, green and blue."""
        values = self.raw(name, "gbrpf32le", "f")
        return [values[start * PIXELS:][:PIXELS] for start in (2, 0, 1)]

    def contents(self, folder):
        return {name: self.read(f"{folder}/{name}") for name in self.files(folder)}

    def inodes(self, folder):
        return {name: (self.folder / folder / name).stat().st_ino for name in self.files(folder)}

    def rewritten(self, folder, *arguments):
        before = self.inodes(folder)
        self.keyrender(*arguments, "--resume")
        return [name for name, inode in self.inodes(folder).items() if before.get(name) != inode]

    def test_exr_holds_light_above_white_and_png_holds_sixteen_bits(self):
        scene = ["--in", self.write("s.ray", STAGE + BALL), "--width", 64, "--height", 48,
                 "--background", "0.2,0.4,0.8", "--tone", "none", *PATH]
        self.keyrender(*scene, "--exposure", 3, "--out", "a.exr")
        for plane, shown in zip(self.planes("a.exr"), (0.2, 0.4, 0.8)):
            self.assertAlmostEqual(plane[0] / linear(shown), 8, delta=0.01)
        self.keyrender(*scene, "--bits", 16, "--out", "a.png", "--out", "b.exr")
        levels = self.raw("a.png", "rgb48le", "H")
        self.assertGreater(len(set(levels)), 300)
        for level, light in zip(levels[::3], self.planes("b.exr")[0]):
            self.assertAlmostEqual(linear(level / 65535), min(light, 1), delta=0.0006)

    def test_frames_resume_and_shard(self):
        for ending, flags in FORMATS:
            whole = [*self.film(), *flags, "--out", f"{ending}/f_%d.{ending}"]
            self.keyrender(*whole)
            wanted = self.contents(ending)
            (self.folder / ending / f"f_1.{ending}").unlink()
            self.write(f"{ending}/f_3.{ending}", wanted[f"f_3.{ending}"][:-20])
            self.assertEqual(self.rewritten(ending, *whole), [f"f_1.{ending}", f"f_3.{ending}"])
            self.assertEqual(self.contents(ending), wanted)
            other = [*self.film("off"), *flags, "--out", f"{ending}/f_%d.{ending}"]
            self.assertEqual(len(self.rewritten(ending, *other)), 4)
            for shard in ("0/2", "1/2"):
                self.keyrender(*self.film(), *flags, "--shard", shard, "--threads", 1,
                               "--out", f"{ending}-shards/f_%d.{ending}")
            self.assertEqual(self.contents(f"{ending}-shards"), wanted)

    def test_a_missing_exr_frame_is_not_made_from_a_png(self):
        both = [*self.film(), "--exposure", 3, "--out", "f/%d.png", "--out", "f/%d.exr"]
        self.keyrender(*both)
        wanted = self.contents("f")
        (self.folder / "f/1.exr").unlink()
        (self.folder / "f/2.png").unlink()
        self.assertEqual(self.rewritten("f", *both), ["1.exr", "2.png"])
        self.assertEqual(self.contents("f"), wanted)

    def test_encode_makes_the_same_video_as_the_render(self):
        for flags in ([], ["--alpha", "--background", "0.1,0.9,0.3", "--glow", 1]):
            self.keyrender(*self.film(), *flags, "--bits", 16, "--out", "f/%d.exr",
                           "--out", "f/%d.png", "--out", "direct.y4m")
            self.keyrender("encode", "--in", "f/%d.exr", "--out", "exr.y4m")
            self.assertEqual(self.read("exr.y4m"), self.read("direct.y4m"))
            self.keyrender("encode", "--in", "f/%d.png", "--out", "png.y4m")
            pairs = zip(self.read("png.y4m"), self.read("direct.y4m"), strict=True)
            self.assertLessEqual(max(abs(a - b) for a, b in pairs), 1)

    def test_encode_refuses_frames_of_another_denoiser(self):
        self.keyrender(*self.film(), "--out", "f/%d.exr")
        self.keyrender(*self.film("off"), "--frames", 2, "--out", "f/%d.exr")
        self.keyrender("encode", "--in", "f/%d.exr", "--out", "a.y4m", status=3,
                       says="from a different render: --frames 2")

    def test_diff_sees_what_eight_bits_hide(self):
        scene = ["--in", self.write("s.ray", STAGE + BALL), "--width", 64, "--height", 48,
                 "--background", "white", "--tone", "none", *PATH]
        for name, stops in (("a", 8), ("b", 9)):
            self.keyrender(*scene, "--exposure", stops, "--out", name + ".exr")
        self.keyrender("diff", "a.exr", "a.exr")
        self.keyrender("diff", "a.exr", "b.exr", "--out", "map.png", status=1)
        self.assertEqual(self.decode("map.png")[0], 255)
        for name, stops in (("a", -1), ("b", -1.001)):
            self.keyrender(*scene, "--exposure", stops, "--bits", 16, "--out", name + ".png")
        report = json.loads(self.keyrender("diff", "a.png", "b.png", "--json", status=1).stdout)
        # White falls by 0.06 of a level, and nothing falls by more.
        self.assertGreater(report["psnr"], 72)
        self.keyrender("diff", "a.png", "b.png", "--tolerance", 1)
        self.write("cut.exr", self.read("a.exr")[:-9])
        self.keyrender("diff", "a.exr", "cut.exr", status=3, says="'cut.exr' is damaged")

    def test_an_exr_frame_matches_its_own_png(self):
        for flags in ([], [*PATH, "--alpha", "--background", "white"]):
            self.keyrender(*self.arm(), "--fps", 2, *flags, "--out", "%d.exr", "--out", "%d.png")
            self.keyrender("diff", "%d.exr", "%d.png")

    def test_passes_hold_what_the_camera_sees(self):
        scene = ["--in", self.write("s.ray", STAGE + BALL), "--width", 64, "--height", 48]
        for renderer in ([], PATH):
            self.keyrender(*scene, *renderer, "--passes", "depth,normal,albedo,id",
                           "--out", "a.exr")
            depths, ids = (self.raw(f"a.{name}.exr", "grayf32le", "f") for name in ("depth", "id"))
            self.assertEqual((depths[0], ids[0], ids[MIDDLE]), (0, 0, 1))
            self.assertAlmostEqual(depths[MIDDLE], 9, delta=0.03)
            self.assertAlmostEqual(self.planes("a.normal.exr")[2][MIDDLE], 1, delta=0.03)
            self.assertLess(min(self.planes("a.normal.exr")[0]), -0.8)
            self.assertAlmostEqual(self.planes("a.albedo.exr")[1][MIDDLE], linear(0.5), delta=0.01)
        self.keyrender(*scene, "--passes", "normal", "--out", "b.png")
        for got, wanted in zip(self.decode("b.normal.png")[3 * MIDDLE:], (128, 128, 255)):
            self.assertAlmostEqual(got, wanted, delta=16)

    def test_resume_redraws_a_frame_that_lacks_a_pass(self):
        film = [*self.arm(), "--fps", 3, "--passes", "depth,id", "--out", "f/%d.png"]
        self.keyrender(*film)
        wanted = self.contents("f")
        self.assertEqual(len(wanted), 9)
        (self.folder / "f/1.depth.png").unlink()
        self.assertEqual(self.rewritten("f", *film), ["1.depth.png"])
        self.assertEqual(self.contents("f"), wanted)

    def test_passes_need_files_of_their_own(self):
        film = [*self.arm(), "--passes", "depth"]
        self.keyrender(*film, "--out", "a.y4m", status=2, says="--passes needs pictures")
        self.keyrender(*film, "--out", "%d.png", "--out", "%d.depth.png", status=2,
                       says="would overwrite each other")
        self.keyrender(*self.arm(), "--time", 0, "--out", "a.depth.png")
        self.keyrender(*film, "--time", 0, "--sky-picture", "a.depth.png", "--out", "a.png",
                       status=4, says="it is one of the inputs")
