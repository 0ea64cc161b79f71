"""Exit status 0 means that every output is whole and that no input was harmed."""
import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest

from harness import ARM, BALL, CAMERA, LIGHT, PROGRAM, SANITIZED, SMALL, SPIN, STAGE, Case

FILM = ["--fps", 5, *SMALL]
OUT_OF_VIEW = STAGE + "#joint_begin arm\n#shape_sphere 0  0 0 50  1\n#joint_end\n"
# Two mirrors that face each other, so that one tile takes minutes.
SLOW = (CAMERA + 20 * "#light_point 1 1 1  0 3 0  1 0 0\n"
        + "#material 0 0 0  0 0 0  .1 .1 .1  1 1 1 9  0 0 0 1 -1 !!\n"
        + "#shape_box 0  0 0 -2  999 999 1\n#shape_box 0  0 0 12  999 999 1\n")


class Job(Case):
    def shot(self, **members):
        self.write("arm.ray", ARM)
        self.write("spin.key", SPIN)
        return self.write("a.json", json.dumps(
            {"version": 1, "scene": "arm.ray", "keys": "spin.key", **members}))

    def empty_view(self):
        return ["--in", self.write("a.ray", OUT_OF_VIEW), "--key", self.write("a.key", SPIN)]

    def start(self, *arguments, **options):
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, **options)
        self.addCleanup(lambda: (process.kill(), process.communicate()))
        return process

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)


class Streams(Job):
    def test_a_shot_that_streams_its_video_streams_nothing_else(self):
        shot = self.shot(options={"out": "-"}, joints={"gone": {"scale": 2}})
        for flags in ["--json"], ["--set", "arm.scale=2"]:
            process = self.start("--shot", shot, *FILM, *flags, stdout=subprocess.PIPE,
                                 stderr=subprocess.PIPE)
            video, messages = process.communicate()
            header, frames = video.split(b"\n", 1)
            self.assertTrue(header.startswith(b"YUV4MPEG2"))
            self.assertEqual(len(frames), 5 * (len(b"FRAME\n") + 64 * 48 * 3 // 2))
            self.assertIn(b"no joint 'gone'", messages)

    def test_a_closed_standard_descriptor_never_becomes_the_video(self):
        flags = [*self.empty_view(), *FILM]
        for closed, more, status in [([2], [], 0), ([0, 1, 2], [], 0), ([1], ["--json"], 4)]:
            process = self.start(*flags, *more, "--out", "a.mp4", stderr=subprocess.DEVNULL,
                                 preexec_fn=lambda: [os.close(number) for number in closed])
            self.assertEqual(process.wait(), status)
            self.assertNotIn(b"nothing is in view", self.read("a.mp4"))
            self.assertEqual(self.probe("a.mp4")["nb_read_frames"], "5")


class Names(Job):
    def test_a_camera_s_path_is_an_input_like_any_other(self):
        points = "0 0 9\n1 1 9\n2 0 9\n"
        path = self.write("path.csv", points)
        self.keyrender("curves", *self.arm(), "--camera-path", path, "--out", path, status=4,
                       says="one of the inputs")
        shot = self.shot(cameras={"fly": {"path": path}}, actors={"arm": {}})
        self.keyrender("--shot", shot, "--cues", "-", "--save-cues", path, "--out", "a.y4m", *FILM,
                       status=4, says="one of the inputs")
        self.assertEqual(self.read(path).decode(), points)

    def test_no_two_outputs_share_a_name(self):
        shot = self.shot(actors={"arm": {}})
        for flags in (["--cues", "-", "--save-cues", "a.y4m", "--out", "./a.y4m"],
                      ["convert", "--out", "a.key", "--out", "./a.key"],
                      ["curves", "--out", "a.svg", "--out", "a.svg"]):
            self.keyrender("--shot", shot, *flags, status=2, says="overwrite each other")

    def test_a_byte_of_a_url_is_no_frame_number(self):
        for name, written in [("Sam%20doe.png", "Sam%20doe.png"), ("a%20d%02d.png", "a%20d00.png")]:
            self.keyrender(*self.arm(), "--time", 0, "--out", name)
            self.assertIn(written, self.files())

    def test_a_frame_that_vanishes_during_the_run_fails_it(self):
        # The video fills the pipe, which holds the run until the frame has been removed.
        process = self.start(*self.arm(), "--duration", 9, "--out", "f/%d.png", "--out", "-",
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.wait_for((self.folder / "f/0.png").exists)
        (self.folder / "f/0.png").unlink()
        self.assertIn(b"'f/0.png' was written, but", process.communicate()[1])
        self.assertEqual(process.returncode, 4)

    def test_two_films_that_both_stop_short_do_not_match(self):
        for folder in "ab":
            self.keyrender(*self.arm(), "--frames", "0-26", "--out", f"{folder}/frame_%04d.png")
        self.keyrender("diff", "a", "b", status=1, says="both sides lack frames 27-29")
        self.keyrender("diff", "a", "b", "--frames", "0-26")
        for folder in "cd":
            self.keyrender(*self.arm(), "--frames", "0-20x5", "--out", f"{folder}/frame_%04d.png")
        self.keyrender("diff", "c", "d")


class Resuming(Job):
    def kept(self, *flags, **options):
        done = self.keyrender(*flags, "--resume", "--json", **options)
        return json.loads(done.stdout.splitlines()[-1])["kept"]

    def test_a_name_that_leads_to_other_contents_makes_frames_stale(self):
        for colour in "red", "blue":
            self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"color={colour}:2x2",
                      "-frames:v", 1, f"{colour}.png")
        scene = self.write("a.ray", CAMERA + LIGHT + "#texture red.png\n#texture blue.png\n"
                           "#texture link.png\n"
                           "#material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 2 !!\n" + BALL)
        for target, kept in [("red.png", 0), ("red.png", 1), ("blue.png", 0)]:
            self.tool("ln", "-sf", target, "link.png")
            self.assertEqual(self.kept("--in", scene, *SMALL, "--out", "%d.png"), kept)

    def test_a_run_that_failed_under_strict_fails_again(self):
        empty = self.empty_view()
        glass = CAMERA + LIGHT + "#material 0 0 0  0 0 0  0 0 0  .5 .5 .5 9  .5 .5 .5 1.1 -1 !!\n"
        shells = "".join(f"#shape_box 0  0 0 {-i}  99 99 0.5\n" for i in range(9))
        costly = ["--in", self.write("b.ray", glass + shells), "--depth", 99, "--cutoff", 0,
                  "--samples", 1, "--no-warn", "washed-out"]
        for flags, says in (empty, "nothing is in view"), (costly, "limit of 4096 rays"):
            for _ in range(2):
                self.keyrender(*flags, "--width", 3, "--height", 3, "--strict", "--resume",
                               "--out", "%d.png", "--out", "a.y4m", status=3, says=says)
            self.assertNotIn("a.y4m", self.files())

    def test_under_root_a_link_among_the_frames_is_not_read(self):
        flags = [*self.arm(), "--duration", 0.05, "--out", "in/%d.png"]
        self.keyrender(*flags)
        (self.folder / "in/0.png").rename(self.folder / "outside.png")
        (self.folder / "in/0.png").symlink_to("../outside.png")
        self.assertEqual(self.kept(*flags), 2)
        self.assertEqual(self.kept(*flags, "--root", "in"), 1)


class Encoding(Job):
    def test_it_honours_a_preset_and_notes_what_it_does_not_use(self):
        self.keyrender(*self.arm(), "--preset", "good", "--out", "f/frame_%04d.png",
                       "--out", "a.mp4")
        self.keyrender("encode", "--in", "f", "--preset", "good", "--out", "b.mp4", "--samples", 4,
                       says="--samples is not used by this command")
        self.assertEqual(self.read("a.mp4"), self.read("b.mp4"))

    def test_it_never_drops_another_film_s_frames_in_silence(self):
        for name, flags in ("a", []), ("b", ["--background", "white"]):
            self.keyrender(*self.arm(), "--fps", 2, *flags, "--out", f"{name}/frame_%04d.png")
        for frame in range(2):
            shutil.copy(self.folder / f"b/frame_000{frame}.png",
                        self.folder / f"a/frame_000{frame + 2}.png")
        self.keyrender("encode", "--in", "a", "--out", "a.mp4", status=3,
                       says="frames 2-3 of 'a' are from a different render")
        done = self.keyrender("encode", "--in", "a", "--frames", "0-3", "--out", "a.mp4", status=2)
        self.assertNotIn("--duration", done.stderr)


class Endings(Job):
    def test_a_signal_ends_even_a_slow_tile_and_leaves_no_partial_file(self):
        for signals in [signal.SIGTERM], [signal.SIGINT, signal.SIGTERM]:
            process = self.start("--in", self.write("a.ray", SLOW), "--samples", 4096, "--json",
                                 "--depth", 99, "--cutoff", 0, "--duration", 1,
                                 "--out", "out/a.mp4", stdout=subprocess.PIPE, text=True)
            self.wait_for(lambda: "progress" in process.stdout.readline())
            self.assertTrue(self.files("out"))
            for number in signals:
                process.send_signal(number)
            self.assertIn(process.wait(timeout=60) - 128, signals)
            self.assertEqual(json.loads(process.stdout.read())["status"], process.returncode)
            self.assertEqual(self.files("out"), [])

    @unittest.skipIf(SANITIZED, "the sanitizer reserves terabytes")
    def test_running_out_of_memory_leaves_no_partial_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
        sparks = {"rate": 1900000, "life": 1, "look": "spark"}
        self.keyrender("--shot", self.shot(particles={"a": sparks}), *SMALL, "--threads", 1,
                       "--out", "out/a.y4m", preexec_fn=limit, status=3, says="out of memory")
        self.assertEqual(self.files("out"), [])


class Reports(Job):
    def test_check_prints_the_film_s_length(self):
        shot = self.shot(options={"duration": 2})
        self.assertIn("2 s, 60 frames", self.keyrender("check", "--shot", shot).stdout)
        summary = json.loads(self.keyrender("check", "--shot", shot, "--json").stdout)["summary"]
        self.assertEqual((summary["duration"], summary["frames"]), (2, 60))

    def test_a_rate_that_is_nearly_television_s_stays_and_gets_a_note(self):
        self.keyrender(*self.arm(), "--fps", "29.97", "--out", "a.y4m", says="30000/1001")
        self.assertIn(b" F2997:100 ", self.read("a.y4m")[:99])
        for rate in "30000/1001", 30, 24:
            self.assertNotIn("note", self.keyrender("check", *self.arm(), "--fps", rate).stderr)

    def test_a_warning_that_is_turned_off_neither_shows_nor_fails(self):
        flags = [*self.empty_view(), *FILM]
        done = self.keyrender(*flags, "--strict", "--no-warn", "loop-pops,nothing-in-view")
        self.assertNotIn("warning", done.stderr)
        self.keyrender(*flags, "--no-warn", "nothing-in-veiw", status=2, says="'nothing-in-view'")
