"""The files that a render leaves, also when it is cut short."""
import resource
import signal
import subprocess
import time

from harness import ARM, CAMERA, PROGRAM, Case, clip, key

GLOWING = "#material {} 0 0 0  0 0 0  0 0 0 1  0 0 0 1 -1 !!\n"
CORNERS = (CAMERA + GLOWING.format("1 0 0") + GLOWING.format("0 1 0")
           + "#shape_box 0 -5 5 0 10 10 0 #shape_box 1 5 5 0 10 10 0")


class Video(Case):
    def test_every_frame_decodes_and_the_length_is_exact(self):
        for count, rate in [(1, 30), (2, 30), (13, 24), (30, 30), (7, 30000 / 1001)]:
            with self.subTest(count):
                fps = "30000/1001" if rate % 1 else rate
                self.keyrender(*self.arm(), "--fps", fps, "--duration", count / rate,
                               "--out", "a.mp4")
                stream = self.probe("a.mp4")
                self.assertEqual(int(stream["nb_read_frames"]), count)
                self.assertAlmostEqual(float(stream["duration"]), count / rate, places=5)

    def test_it_is_h264_with_its_index_first_whatever_the_threads(self):
        self.keyrender(*self.arm(), "--out", "a.mp4", "--threads", 1)
        self.keyrender(*self.arm(), "--out", "http:b.mp4", "--threads", 4)
        stream = self.probe("a.mp4")
        self.assertEqual((stream["codec_name"], stream["pix_fmt"]), ("h264", "yuv420p"))
        self.assertLess(self.read("a.mp4").index(b"moov"), self.read("a.mp4").index(b"mdat"))
        self.assertEqual(self.read("a.mp4"), self.read("http:b.mp4"))

    def test_it_shows_the_frames_in_order(self):
        self.keyrender(*self.arm(), "--factor", "slerp", "--fps", 8, "--threads", 3)
        video, frames = self.decode("out/arm.mp4"), self.decode("out/arm/frame_%04d.png")
        self.assertEqual(len(video), len(frames))
        self.assertLess(sum(abs(a - b) for a, b in zip(video, frames)) / len(video), 1.5)

    def test_flat_colours_survive(self):
        self.keyrender("--in", self.write("a.ray", CAMERA), "--background", "#00c800",
                       "--width", 64, "--height", 48, "--out", "a.mp4")
        for got, wanted in zip(self.decode("a.mp4")[:3], (0, 200, 0)):
            self.assertAlmostEqual(got, wanted, delta=3)

    def test_odd_sizes_are_padded_in_the_video_alone(self):
        self.keyrender("--in", self.write("a.ray", CORNERS), "--width", 33, "--height", 17,
                       says="padded from 33x17 to 34x18")
        sizes = [self.probe(name) for name in ("out/a.mp4", "out/a/frame_0000.png")]
        self.assertEqual([(s["width"], s["height"]) for s in sizes], [(34, 18), (33, 17)])

    def test_a_longer_film_s_frames_stay_out(self):
        self.keyrender(*self.arm())
        self.keyrender(*self.arm(), "--duration", 0.2, says="left from a longer film")
        self.assertEqual(self.probe("out/arm.mp4")["nb_read_frames"], "6")


class Frames(Case):
    def test_every_format_is_upright_in_both_renderers(self):
        names = ["a.png", "a.bmp", "a.jpg", "a.JPEG", "a.mp4"]
        for renderer in ("ray", "gl"):
            self.keyrender("--in", self.write("a.ray", CORNERS), "--width", 101, "--height", 40,
                           "--renderer", renderer, *(f"--out={name}" for name in names))
            for name in names:
                pixels = self.decode(name)
                row = len(pixels) // 40
                for x, y, colour in [(2, 2, (255, 0, 0)), (44, 14, (255, 0, 0)),
                                     (98, 2, (0, 255, 0)), (56, 14, (0, 255, 0)),
                                     (2, 37, (0, 0, 0))]:
                    for got, wanted in zip(pixels[y * row + 3 * x:], colour):
                        self.assertAlmostEqual(got, wanted, delta=12, msg=(renderer, name, x, y))
            self.assertEqual(self.decode("a.png"), self.decode("a.bmp"))

    def frames(self, keys, *flags):
        self.keyrender(*self.arm()[:2], "--key", self.write("a.key", keys), "--width", 64,
                       "--height", 48, "--out", "f/#.bmp", *flags)
        return [self.read(f"f/{k}.bmp") for k in range(len(self.files("f")))]

    def turned(self, degrees):
        return self.still("arm.ray", "--key", self.write("b.key", clip(key(degrees=degrees))),
                          "--time", 0)

    def test_a_loop_repeats_no_frame(self):
        frames = self.frames(clip(*(key(degrees=90 * k) for k in range(4))), "--fps", 4)
        self.assertEqual(frames, [self.turned(90 * k) for k in range(4)])

    def test_a_clamped_clip_ends_on_its_last_key(self):
        for duration, count in [(1, 5), (1.1, 6)]:
            frames = self.frames(clip(key(), key(degrees=70), duration=duration),
                                 "--fps", 4, "--wrap", "clamp")
            self.assertEqual((len(frames), frames[-1]), (count, self.turned(70)))

    def test_chosen_frames_keep_their_numbers_and_pixels(self):
        for renderer in ("ray", "gl"):
            flags = [*self.arm(), "--renderer", renderer]
            self.keyrender(*flags, "--out", "all/%03d.png", "--threads", 1)
            self.keyrender(*flags, "--out", "C#/###.png", "--frames", "17,3-8x2", "--threads", 3)
            self.keyrender(*flags, "--out", "one.png", "--time", 0.1)
            self.assertEqual(self.files("C#"), ["003.png", "005.png", "007.png", "017.png"])
            for name in self.files("C#"):
                self.assertEqual(self.read(f"C#/{name}"), self.read(f"all/{name}"))
            self.assertEqual(self.decode("one.png"), self.decode("all/003.png"))

    def test_a_still_or_a_few_frames_spare_the_film(self):
        self.keyrender(*self.arm())
        before = self.read("out/arm.mp4"), self.read("out/arm/frame_0000.png")
        self.keyrender(*self.arm(), "--time", 0.4, says="to out/arm.png")
        self.keyrender(*self.arm(), "--frames", "3-5")
        self.assertEqual((self.read("out/arm.mp4"), self.read("out/arm/frame_0000.png")), before)


class Failures(Case):
    def test_unwritable_outputs_are_refused_before_the_first_frame(self):
        self.write("file", "")
        (self.folder / "folder.mp4").mkdir()
        for name in ("file/a.mp4", "file/%d.png", "folder.mp4", "x" * 300 + ".mp4"):
            self.keyrender(*self.arm(), "--out", "f/%d.png", "--out", name, status=4,
                           says=f"cannot write '{name.replace('%d', '0')}'")
            self.assertEqual(self.files("f"), [])

    def test_a_texture_is_never_overwritten(self):
        picture = self.still(self.write("a.ray", CORNERS))
        self.keyrender("--in", self.write("b.ray", CORNERS + " #texture still.bmp"),
                       "--out", "./still.bmp", status=4, says="one of the inputs")
        self.assertEqual(self.read("still.bmp"), picture)

    def test_a_full_disk_leaves_the_earlier_files(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        for name, flags in [("a.mp4", []), ("a.bmp", ["--time", 0])]:
            self.write(f"f/{name}", "earlier")
            self.keyrender(*self.arm(), "--out", f"f/{name}", *flags, preexec_fn=limit, status=4,
                           says="File too large")
            self.assertEqual(self.read(f"f/{name}"), b"earlier")
        self.assertEqual(self.files("f"), ["a.bmp", "a.mp4"])

    def stop_midway(self, number):
        self.write("out/arm.mp4", "earlier")
        process = subprocess.Popen([PROGRAM, *self.arm(), "--duration", "9999"], cwd=self.folder,
                                   stderr=subprocess.PIPE, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while process.poll() is None and not (self.folder / "out/arm/frame_0009.png").exists():
            time.sleep(0.01)
        process.send_signal(number)
        message = process.communicate(timeout=60)[1]
        self.assertEqual(self.read("out/arm.mp4"), b"earlier")
        for frame in (self.folder / "out/arm").glob("*.png"):
            self.assertEqual(frame.read_bytes()[-8:-4], b"IEND")
        return process.returncode, message

    def test_an_interruption_cleans_up(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            self.setUp()
            status, message = self.stop_midway(number)
            self.assertEqual(status, 128 + number)
            self.assertRegex(message, "interrupted after .* again with --resume")
            self.assertEqual(list(self.folder.rglob(".*")), [])

    def test_a_kill_leaves_nothing_that_looks_whole(self):
        self.assertEqual(self.stop_midway(signal.SIGKILL)[0], -signal.SIGKILL)

    def test_strict_stops_before_writing(self):
        self.keyrender("--in", self.write("a.ray", ARM), "--strict", status=3,
                       says="--strict allows no warnings")
        self.assertEqual(self.files(), ["a.ray"])
