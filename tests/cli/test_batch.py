"""Resuming, shards, encode, diff, JSON, and GNU parallel."""
import json
import math
import os
import signal
import subprocess
import time

from harness import ARM, BALL, DATA, MATERIAL, PROGRAM, SMALL, SPIN, Case

FRAME = "out/arm/frame_{:04}.png"


class Resume(Case):
    def kept(self, *flags):
        done = self.keyrender(*flags, "--resume", "--json")
        return json.loads(done.stdout.splitlines()[-1])["kept"]

    def test_just_the_whole_and_current_frames_are_kept(self):
        self.keyrender(*self.arm())
        video, third = self.read("out/arm.mp4"), self.read(FRAME.format(3))
        untouched = (self.folder / FRAME.format(9)).stat()
        self.write(FRAME.format(1), b"")
        self.write(FRAME.format(2), self.read(FRAME.format(2))[:-5])
        self.write(FRAME.format(3), third[:-30] + bytes([third[-30] ^ 1]) + third[-29:])
        self.write(FRAME.format(4), self.read(FRAME.format(5)))
        (self.folder / FRAME.format(6)).unlink()
        self.assertEqual(self.kept(*self.arm()), 25)
        self.assertEqual((self.read("out/arm.mp4"), self.read(FRAME.format(3))), (video, third))
        self.assertEqual((self.folder / FRAME.format(9)).stat().st_ino, untouched.st_ino)
        self.keyrender(*self.arm(), "--resume", "--out", "a.mp4", status=2, says="needs PNG")

    def test_any_edit_that_decides_pixels_renders_again(self):
        self.write("t.png", (DATA / "ray/checker.png").read_bytes())
        self.write("part.ray", "#texture t.png\n" + MATERIAL + BALL)
        self.write("path.txt", "0 0 9\n0 0 8\n")
        flags = ["--shot", self.write("a.json", '{"version": 1, "keys": ["a.key"]}'),
                 "--in", self.write("a.ray", ARM + "#ray_file part.ray #ray_file_instance 0"),
                 "--camera-path", "path.txt", "--frames", "0-1", "--out", "f/%d.png", *SMALL]
        self.write("a.key", SPIN)
        self.assertEqual((self.kept(*flags), self.kept(*flags)), (0, 2))
        self.tool("ffmpeg", "-v", "error", "-y", "-i", DATA / "ray/checker.png", "-vf", "hflip",
                  "t.png")
        self.assertEqual(self.kept(*flags), 0)
        for name, old, new in [("part.ray", "0.5", "0.6"), ("a.ray", "1.5", "1.6"),
                               ("a.key", "0 0 0 1", "1 0 0 1"), ("path.txt", "8", "7"),
                               ("a.json", "}", ', "lights": {"0": {"colour": 2}}}')]:
            self.write(name, self.read(name).decode().replace(old, new))
            self.assertEqual(self.kept(*flags), 0, name)
        for change in ("--factor log", "--spline bspline", "--wrap clamp", "--euler-order zyx",
                       "--fps 24", "--duration 2", "--samples 2", "--depth 1", "--cutoff 0.5",
                       "--no-shadows", "--light-samples 3", "--cull", "--half-angle", "--alpha",
                       "--background white", "--look-at arm", "--set arm.scale=2",
                       "--renderer gl", "--preset draft"):
            self.kept(*flags)
            self.assertEqual(self.kept(*flags, *change.split()), 0, change)
        self.kept(*flags)
        self.assertEqual(self.kept(*flags, "--threads", 3, "--simd", "baseline", "--quality", 5), 2)

    def test_a_film_can_be_made_longer(self):
        self.keyrender(*self.arm())
        self.assertEqual(self.kept(*self.arm(), "--duration", 2), 30)
        self.keyrender("encode", "--in", "out/arm", "--out", "a.mp4")
        self.assertEqual(self.read("a.mp4"), self.read("out/arm.mp4"))

    def test_after_a_kill_the_film_is_that_of_one_run(self):
        flags = [*self.arm(), "--duration", "20"]
        process = subprocess.Popen([PROGRAM, *flags], cwd=self.folder)
        while process.poll() is None and not (self.folder / FRAME.format(20)).exists():
            time.sleep(0.002)
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assertIn(self.kept(*flags), range(15, 600))
        self.keyrender(*flags, "--out", "whole.mp4")
        self.assertEqual(self.read("out/arm.mp4"), self.read("whole.mp4"))


class Shards(Case):
    def encode(self, *flags, **options):
        return self.keyrender("encode", "--in", "out/arm/frame_%04d.png", "--out", "a.mp4", *flags,
                              **options)

    def test_shards_share_a_folder_and_make_the_same_film(self):
        flags = [*self.arm(), "--fps", "24", "--quiet"]
        shards = [subprocess.Popen([PROGRAM, *flags, "--shard", f"{i}/3"], cwd=self.folder)
                  for i in range(3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.assertEqual(self.files("out"), ["arm"])
        self.encode()
        self.keyrender(*flags, "--out", "one/frame_%04d.png", "--out", "one.mp4")
        self.assertEqual(self.read("a.mp4"), self.read("one.mp4"))
        self.keyrender("diff", "one", "out/arm")
        self.keyrender(*self.arm(), "--shard", "40/41", says="wrote 0 frames")
        self.keyrender(*flags, "--shard", "0/2", "--out", "b.mp4", status=2, says="a shard writes")

    def test_encode_lists_what_is_wrong_ready_for_frames(self):
        self.keyrender(*self.arm(), "--frames", "0-9,11-19x2,20-27")
        self.keyrender(*self.arm(), "--frames", "3,4,5,8", "--factor", "log")
        self.write(FRAME.format(22), self.read(FRAME.format(22))[:-20])
        said = self.encode(status=3).stderr
        for line in ("missing: --frames 10-18x2,28-29\n", "damaged: --frames 22\n",
                     "different render: --frames 3-5,8\n"):
            self.assertIn(line, said)
        self.assertNotIn("a.mp4", self.files())
        self.encode("--frames", "23-27")
        self.assertEqual(self.probe("a.mp4")["nb_read_frames"], "5")

    def test_a_longer_film_s_frames_stay_out(self):
        self.keyrender(*self.arm(), "--factor", "log")
        self.keyrender(*self.arm(), "--duration", 0.2)
        self.encode(says="left from a longer film")
        self.assertEqual(self.probe("a.mp4")["nb_read_frames"], "6")

    def test_no_output_takes_the_place_of_a_frame(self):
        self.keyrender(*self.arm())
        frame = self.read(FRAME.format(2))
        self.encode("--sheet", FRAME.format(2), status=4, says="one of the inputs")
        self.keyrender("diff", "out/arm", "out/arm", "--out", "out/./arm/frame_%d.png", status=2)
        self.keyrender(*self.arm(), "--out", "out/arm/frame_####.png", "--sheet", FRAME.format(2),
                       status=2, says="overwrite each other")
        self.assertEqual(self.read(FRAME.format(2)), frame)

    def test_other_programs_frames(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=size=32x32:duration=0.2",
                  "f%d.png")
        encode = ["encode", "--in", "f%d.png", "--fps", 10, "--out", "a.mp4"]
        self.keyrender(*encode)
        self.assertEqual(float(self.probe("a.mp4")["duration"]), 0.5)
        (self.folder / "f3.png").unlink()
        self.keyrender(*encode, status=3, says="missing: --frames 3\n")

    def test_gnu_parallel_survives_a_dead_shard_and_odd_names(self):
        self.write("dies", f'#!/bin/sh\ncase "$*" in *"shard 1/3"*) kill -9 $$;; esac\n'
                           f'exec "{PROGRAM}" "$@"\n')
        (self.folder / "dies").chmod(0o755)
        flags = ["--in", self.write("a {} $(b);'.ray", ARM), *self.arm()[2:]]
        done = subprocess.run([DATA.parent / "scripts/cluster/keyrender-parallel", "3", "my frames",
                               "a.mp4", "--jobs", "2", "--", *flags], cwd=self.folder, text=True,
                              env={**os.environ, "KEYRENDER": "./dies", "HOME": str(self.folder)},
                              stderr=subprocess.PIPE, check=True)
        self.assertIn("30 frames (20 kept", done.stderr)
        self.keyrender(*flags, "--out", "one.mp4")
        self.assertEqual(self.read("a.mp4"), self.read("one.mp4"))


class Diff(Case):
    def flat(self, name, colour):
        self.keyrender("--in", self.write("e.ray", "#ambient 0 0 0"), "--background", colour,
                       *SMALL, "--out", name)
        return name

    def test_two_pictures(self):
        pair = [self.flat("a.png", "#646464"), self.flat("b.bmp", "#646964")]
        report = json.loads(self.keyrender("diff", *pair, "--json", status=1).stdout)
        self.assertEqual(report["largest"], 5)
        self.assertAlmostEqual(report["psnr"], 10 * math.log10(255**2 * 3 / 25), places=2)
        self.keyrender("diff", *pair, "--tolerance", 4, "--out", "d.png", status=1)
        self.assertEqual(self.decode("d.png")[:3], bytes([255, 5, 0]))
        self.keyrender("diff", *pair, "--tolerance", 5)
        self.keyrender("diff", *pair, "--allow", 64 * 48)
        self.keyrender("diff", "a.png", "none.png", status=3)
        self.keyrender("diff", *pair, "--out", "./a.png", status=2)

    def test_sequences_name_the_first_differing_frame(self):
        self.keyrender(*self.arm(), "--fps", 8, "--out", "a/%d.png")
        self.keyrender(*self.arm(), "--fps", 8, "--out", "b/##.png", "--factor", "slerp",
                       "--frames", "0-6")
        done = self.keyrender("diff", "a/%d.png", "b/##.png", "--out", "d/%d.png", status=1,
                              says="'b/07.png' is missing")
        self.assertIn("4 of 8 frames differ, and the first is frame 1; PSNR", done.stdout)
        self.assertEqual(self.files("d"), ["1.png", "3.png", "5.png"])


class Events(Case):
    def test_a_render_as_lines_of_json(self):
        done = self.keyrender(*self.arm()[:2], *SMALL, "--duration", 0.1, "--json",
                              "--out", 'a "b".mp4')
        warning, *steps, end = map(json.loads, done.stdout.splitlines())
        self.assertEqual((done.stderr, warning["event"], warning["line"]), ("", "diagnostic", 4))
        self.assertEqual([step["done"] for step in steps], [0, 1, 2, 3])
        self.assertEqual((end["status"], end["frames"], end["outputs"]), (0, 3, ['a "b".mp4']))
        done = self.keyrender("--in", "none.ray", "--json", status=3)
        self.assertEqual(json.loads(done.stdout.splitlines()[-1])["status"], 3)
