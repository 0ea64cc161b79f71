"""Flags, help, progress and exit statuses."""
import os
import pty
import re
import subprocess

from harness import BALL, DATA, PROGRAM, SMALL, STAGE, Case, clip, key


class Usage(Case):
    def test_help_and_version(self):
        self.assertIn("Examples:\n  keyrender --in", self.keyrender("--help").stdout)
        self.assertRegex(self.keyrender("--version").stdout, r"^keyrender \d+\.\d+\.\d+\n$")
        self.keyrender(status=2, says="Usage:")

    def test_help_fits_a_screen_and_leads_to_every_flag(self):
        overview = self.keyrender("--help").stdout
        self.assertLessEqual(len(overview.splitlines()), 24)
        self.assertLessEqual(max(map(len, overview.splitlines())), 80)
        flags = {}
        for name in re.findall(r"^  (\w+)  ", overview.partition("Commands:")[2], re.M):
            page = self.keyrender(name, "--help").stdout
            self.assertRegex(page, rf"^Usage: keyrender {name} (.|\n)*Examples:\n  keyrender ")
            self.assertTrue((DATA.parent / "docs" / re.search(r"(\S+\.md)\.$", page)[1]).exists())
            flags[name] = set(re.findall(r"^  (--\S+)", page, re.M))
        every = set(re.findall(r"^  (--\S+)", self.keyrender("--help-all").stdout, re.M))
        self.assertEqual(every - set().union(*flags.values()),
                         {"--help", "--help-all", "--schema", "--version"})
        self.assertEqual(flags["diff"] & {"--tolerance", "--factor"}, {"--tolerance"})

    def test_the_examples_in_help_are_well_formed(self):
        examples = self.keyrender("--help-all").stdout.partition("Examples:")[2]
        for line in re.findall(r"^  keyrender ([^|\n]*)", examples, re.M):
            self.keyrender(*line.split(), "--version")

    def test_the_manual_names_every_flag(self):
        manual = "".join(page.read_text() for page in DATA.parent.glob("docs/*.md"))
        flags = re.findall(r"^  (--\S+)", self.keyrender("--help-all").stdout, re.M)
        self.assertEqual([flag for flag in flags if f"`{flag}" not in manual], [])

    def test_wrong_usage_names_the_cure(self):
        for arguments, message in [
            ("--widht 3", "did you mean '--width'?"),
            ("-in a.ray", "did you mean '--in'?"),
            ("--quite", "did you mean '--quiet'?"),
            ("--factor quaterion", "did you mean 'quaternion'?"),
            ("--spline catmullrom", "did you mean 'catmull-rom'?"),
            ("--factor 6", "--factor takes matrix, euler"),
            ("chekc", "did you mean 'check'?"),
            ("scene.ray", "a scene goes after --in"),
            ("--width", "--width needs a value"),
            ("--in --quiet", "--in needs a value"),
            ("--cull=1", "takes no value"),
            ("--width 0", "from 1 to 16384"),
            ("--time 0,5", "no comma"),
            ("--fps 0", "--fps takes"),
            ("--depth 1 --rLimit 2", "set the same thing"),
            ("--tree", "render has no --tree"),
            ("--quiet", "no scene is given"),
            ("--track a", "--track is only for curves"),
            ("compare --factors matrix,eular", "did you mean 'euler'?"),
            ("--set arm.rotat=1", "did you mean 'rotate'?"),
            ("--set arm.translate=1", "takes three numbers"),
        ]:
            with self.subTest(arguments):
                self.keyrender(*arguments.split(), status=2, says=message)

    def test_wrong_frames_and_outputs_write_nothing(self):
        for arguments, message in [
            ("--out a.pgn", "did you mean '.png'?"),
            ("--out a.png", "is one picture, but there are 30 frames"),
            ("--frames 25-30", "the film's last is 29"),
            ("--time 1 --frames 1", "cannot go with --frames"),
            ("--duration 0.001", "too short"),
        ]:
            with self.subTest(arguments):
                self.keyrender(*self.arm(), *arguments.split(), status=2, says=message)
                self.assertEqual(self.files(), ["arm.ray", "spin.key"])

    def test_the_originals_numbers(self):
        keys = clip(key(degrees=10), key(degrees=100, axis="y"), key(x=1))
        scene = ["--in", self.arm()[1], "--key", self.write("a.key", keys), "--time", 0.1]
        seen = []
        for ours, *theirs in [
            ("--factor matrix", "--factor 1", "--parameter 1", "--interpolant 2"),
            ("--factor euler", "--factor 2", "--parameter 3", "--factor EULER"),
            ("--factor closest", "--factor 3", "--parameter 2"),
            ("--factor log", "--factor 4", "--parameter 4"),
            ("--factor quaternion", "--factor=5", "--parameter 5"),
            ("--spline nearest", "--interpolant 1"),
            ("--spline catmull-rom", "--interpolant 3"),
            ("--spline bspline", "--interpolant 4"),
        ]:
            pose = self.pose(*scene, *ours.split())
            self.assertNotIn(pose, seen)
            seen.append(pose)
            for flags in theirs:
                self.assertEqual(self.pose(*flags.split(), *scene), pose, flags)

    def test_half_angle_doubles_the_view(self):
        half = self.write("half.ray", STAGE.replace("0.58", "0.29") + BALL)
        self.assertEqual(self.still(half, "--half-angle"),
                         self.still(self.write("full.ray", STAGE + BALL)))

    def test_the_example_writes_its_default_outputs(self):
        done = self.keyrender("--in", DATA / "ray/scene.ray", "--key", DATA / "key/walk.key",
                              "--factor", "quaternion", "--fps", 5, "--strict", *SMALL)
        self.assertEqual(self.files("out/scene"), [f"frame_{k:04}.png" for k in range(30)])
        self.assertEqual(self.probe("out/scene.mp4")["nb_read_frames"], "30")
        self.assertRegex(done.stderr, r"wrote 30 frames to out/scene/frame_%04d.png and "
                                      r"out/scene.mp4 in [\d.]+ s\n$")
        self.assertNotIn("\033", done.stderr)
        self.assertEqual(self.keyrender(*self.arm(), "--quiet").stderr, "")

    def test_a_terminal_gets_a_bar(self):
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, *self.arm()], cwd=self.folder, stderr=theirs, check=True,
                       env={**os.environ, "TERM": "xterm"})
        shown = os.read(ours, 1 << 16).decode()
        os.close(ours)
        os.close(theirs)
        self.assertRegex(shown, r"\[=+ *\] frame \d+ of 30, [\d.]+ frames/s, \d+:\d\d left")

    def test_without_opengl_the_tracer_runs_and_gl_names_the_packages(self):
        no_osmesa = {"KEYRENDER_OSMESA_LIBRARY": "absent.so"}
        neither = {**no_osmesa, "KEYRENDER_EGL_LIBRARY": "absent.so"}
        scene = self.write("a.ray", STAGE + BALL)
        self.still(scene, env=neither)
        self.still(scene, "--renderer", "gl", env=no_osmesa)
        done = self.keyrender("--in", scene, "--renderer", "gl", env=neither, status=2,
                              says="install libosmesa6")
        self.assertIn("install libegl1", done.stderr)
        self.assertNotIn("out", self.files())
        self.assertNotRegex(self.tool("ldd", PROGRAM).decode(), "libOSMesa|libEGL")

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([PROGRAM, "pose", *self.arm()], cwd=self.folder, stdout=full,
                                  stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 4)
