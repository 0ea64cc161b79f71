"""Every kind of output, as FFmpeg's own tools see it."""
import array
import json
import resource
import subprocess

from harness import ARM, CAMERA, DATA, PROGRAM, SMALL, Case

VIDEOS = {"a.mp4": "h264", "a.mov": "h264", "a.mkv": "h264", "a.webm": "vp9", "a.gif": "gif",
          "a.y4m": "rawvideo"}
ALL = [f"--out={name}" for name in VIDEOS]


class Formats(Case):
    def entries(self, name, what):
        return json.loads(self.tool("ffprobe", "-v", "error", "-show_entries", what, "-of", "json",
                                    name))

    def test_every_video_has_its_frames_length_and_colours(self):
        self.keyrender(*self.arm(), "--background", "#00c800", "--fps", 25, "--duration", 0.52,
                       *ALL, "--out", "f/%d.png")
        frames = self.decode("f/%d.png")
        for name, codec in VIDEOS.items():
            with self.subTest(name):
                stream = self.probe(name)
                self.assertEqual((stream["codec_name"], stream["nb_read_frames"]), (codec, "13"))
                length = self.entries(name, "format=duration")["format"]["duration"]
                self.assertAlmostEqual(float(length), 0.52, places=3)
                video = self.decode(name)
                for got, wanted in zip(video[:3], (0, 200, 0)):
                    self.assertAlmostEqual(got, wanted, delta=3)
                self.assertLess(sum(abs(a - b) for a, b in zip(video, frames)) / len(frames), 2.5)

    def test_a_full_disk_leaves_no_video_of_any_kind(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))
        for name in VIDEOS:
            self.write(f"f/{name}", "earlier")
            self.keyrender(*self.arm(), "--out", f"f/{name}", preexec_fn=limit, status=4,
                           says="File too large")
            self.assertEqual(self.read(f"f/{name}"), b"earlier")
        self.assertEqual(self.files("f"), sorted(VIDEOS))

    def test_gif_delays_add_up_and_still_pixels_stay(self):
        for fps in (30, 60, 240):
            self.keyrender("--in", DATA / "ray/scene.ray", *SMALL, "--fps", fps, "--duration", 1,
                           "--out", "a.gif")
            packets = json.loads(self.tool("ffprobe", "-v", "error", "-min_delay", 0,
                                           "-show_packets", "-of", "json", "a.gif"))["packets"]
            delays = [packet["duration"] for packet in packets]
            self.assertEqual(sum(delays), 100)
            self.assertGreaterEqual(min(delays), 2)
            pixels = self.decode("a.gif")
            top_rows = {pixels[at:at + 64 * 3] for at in range(0, len(pixels), 64 * 48 * 3)}
            self.assertEqual(len(top_rows), 1)

    def test_y4m_streams_alone_on_standard_output(self):
        flags = [*self.arm(), "--set", "arm.scale=2"]
        self.keyrender(*flags, "--out", "a.y4m")
        self.assertEqual(self.tool(PROGRAM, *flags, "--out", "-", stderr=subprocess.DEVNULL),
                         self.read("a.y4m"))
        process = subprocess.Popen([PROGRAM, *flags, "--out", "-", "--duration", "99"],
                                   cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.close()
        self.assertIn(b"cannot write 'standard output'", process.stderr.read())
        self.assertEqual(process.wait(), 4)
        process.stderr.close()

    def test_alpha_is_coverage_and_colours_carry_no_background(self):
        scene = self.write("a.ray", CAMERA + "#background 0 0 1 #shape_box 0 9 0 0 18 18 0 "
                                             "#material 1 .6 0 0 0 0 0 0 0 0 0 0 1 0 0 0 1 -1 !!")
        for renderer in ("ray", "gl"):
            self.keyrender("--in", scene, "--width", 5, "--height", 3, "--alpha", "--out", "a.png",
                           "--out", "a.bmp", "--renderer", renderer)
            rgba = self.tool("ffmpeg", "-v", "error", "-i", "a.png", "-f", "rawvideo", "-")
            for got, wanted in zip(rgba[24:36], (0, 0, 0, 0, 255, 153, 0, 128, 255, 153, 0, 255)):
                self.assertAlmostEqual(got, wanted, delta=2, msg=renderer)
            self.assertEqual(self.decode("a.bmp")[:3], b"\0\0\xff")

    def test_a_contact_sheet_holds_the_frames_in_order(self):
        self.keyrender(*self.arm(), "--fps", 4, "--sheet", "s.png", "--out", "f/%d.png")
        sheet, width = self.decode("s.png"), self.probe("s.png")["width"]
        for frame, (x, y) in enumerate([(0, 18), (66, 18), (0, 84), (66, 84)]):
            rows = [sheet[3 * (width * row + x):][:3 * 64] for row in range(y, y + 48)]
            self.assertEqual(b"".join(rows), self.decode(f"f/{frame}.png"))

    def test_quality_and_encoder_options_arrive(self):
        for quality in (10, 95):
            self.keyrender(*self.arm(), "--quality", quality, "--out", f"{quality}.mp4",
                           "--out", f"{quality}.webm", "--out", f"{quality}-%d.jpg")
        for ending in (".mp4", ".webm", "-1.jpg"):
            self.assertLess(len(self.read("10" + ending)), len(self.read("95" + ending)))
        self.keyrender(*self.arm(), "--encoder-option", "pixel_format=yuv444p", "--out", "a.mp4")
        self.assertEqual(self.probe("a.mp4")["pix_fmt"], "yuv444p")
        self.keyrender(*self.arm(), "--encoder", "ffv1", "--out", "a.mkv")
        self.assertEqual(self.probe("a.mkv")["codec_name"], "ffv1")

    def test_what_cannot_be_encoded_is_refused_before_the_first_frame(self):
        for flags, status, message in [("--encoder h263x", 4, "no video encoder 'h263x'"),
                                       ("--encoder-option crff=3", 2, "has no option 'crff'"),
                                       ("--encoder-option video_size=2x2", 2, "cannot change"),
                                       ("--encoder-option preset=x", 2, "refuses these settings")]:
            self.keyrender(*self.arm(), *flags.split(), status=status, says=message)
            self.assertEqual(self.files("out/arm"), [])

    def test_a_draft_is_half_the_size_unless_a_flag_says(self):
        scene = ["--in", self.write("a.ray", ARM), "--preset", "draft", "--out", "a.png"]
        self.keyrender(*scene)
        self.assertEqual(self.probe("a.png")["width"], 640)
        self.keyrender(*scene, "--width", 100)
        self.assertEqual(self.probe("a.png")["height"], 360)
        self.assertEqual(self.still("a.ray", "--preset", "draft"),
                         self.still("a.ray", "--samples", 1))


class Sound(Case):
    def loudness(self, name):
        """The peak in each tenth of a second."""
        samples = array.array("h", self.tool("ffmpeg", "-v", "error", "-i", name, "-ac", 1,
                                             "-ar", 8000, "-f", "s16le", "-"))
        return [max(samples[at:at + 800]) for at in range(0, len(samples) - 400, 800)]

    def test_sound_is_cut_or_padded_to_the_film(self):
        for source, seconds in [("short.wav", 0.5), ("long.mp3", 3)]:
            self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"sine=duration={seconds}",
                      source)
            self.keyrender(*self.arm(), "--audio", source, *ALL)
            for name in ("a.mp4", "a.mov", "a.mkv", "a.webm"):
                peaks = self.loudness(name)
                self.assertEqual(len(peaks), 10, name)
                self.assertGreater(min(peaks[:4]), 2000)
                self.assertEqual(max(peaks[6:]) > 100, seconds > 1)
        self.keyrender(*self.arm(), "--audio", "short.wav", "--frames", "9-29", "--out", "a.mp4")
        self.assertEqual([peak > 2000 for peak in self.loudness("a.mp4")][1:5:2], [True, False])

    def test_sound_that_starts_late_or_changes_its_channels(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=32x32:d=1", "-itsoffset",
                  0.55, "-f", "lavfi", "-i", "sine=d=0.45", "-c:a", "flac", "late.mkv")
        self.keyrender(*self.arm(), "--audio", "late.mkv", "--out", "a.mp4")
        self.assertEqual([peak > 2000 for peak in self.loudness("a.mp4")], [False] * 5 + [True] * 5)
        parts = [self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=0.6", "-ac", count,
                           "-f", "adts", "-") for count in (1, 2)]
        self.keyrender(*self.arm(), "--audio", self.write("c.aac", b"".join(parts)), "--out=a.mp4")
        self.assertGreater(self.loudness("a.mp4")[8], 2000)

    def test_sound_that_is_damaged_midway_is_the_input_s_fault(self):
        sound = self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=1", "-f", "adts",
                          "-")
        middle = len(sound) // 2
        self.write("a.aac", sound[:middle] + bytes(range(200)) * 3 + sound[middle + 600:])
        done = self.keyrender(*self.arm(), "--audio", "a.aac", "--out", "f%d.png", "--out", "a.mp4",
                              status=3, says="the sound in 'a.aac' is damaged")
        self.assertEqual(done.stderr.count("error"), 1)
        self.assertEqual(self.files(), ["a.aac", "arm.ray", "spin.key"])

    def test_only_a_local_sound_file_is_opened(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=duration=1", "a.wav")
        self.write("list.wav", "ffconcat version 1.0\nfile a.wav\n")
        for name, message in [("list.wav", "holds no sound"), ("concat:a.wav", "cannot read"),
                              ("/dev/null", "not a regular file")]:
            self.keyrender(*self.arm(), "--audio", name, status=3, says=message)
            self.assertEqual(self.files("out/arm"), [])
