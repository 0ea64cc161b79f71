"""The cluster scripts, on GNU parallel and on a stand-in for Slurm; and the Debian package."""
import json
import os
import re
import subprocess
from pathlib import Path

from harness import DATA, PROGRAM, Case

SCRIPTS = DATA.parent / "scripts"

# Runs a job at once, each task of an array in turn.
SBATCH = """#!/bin/bash
echo "$*" >>submitted
tasks=1
while [[ $1 != /dev/stdin ]]; do
    [[ $1 != --array ]] || tasks=$((${2#0-} + 1))
    shift
done
shift
job=$(cat)
for ((task = 0; task < tasks; task++)); do
    SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=$tasks sh -c "$job" job "$@" >&2
done
echo 7
"""


class Cluster(Case):
    def program(self, name, text):
        (self.folder / self.write(name, text)).chmod(0o755)

    def script(self, engine, *arguments, status=0, says="", keyrender=PROGRAM):
        self.program("bin/sbatch", SBATCH)
        done = subprocess.run(
            [SCRIPTS / f"cluster/keyrender-{engine}", *map(str, arguments)], cwd=self.folder,
            env={**os.environ, "KEYRENDER": keyrender, "HOME": str(self.folder / "home"),
                 "PATH": f"{self.folder}/bin:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(says, done.stderr)
        return done

    def test_further_outputs_go_to_the_last_step_alone(self):
        done = self.script("parallel", 2, "frames", "a.mp4", "--", *self.arm(), "--fps", 4,
                           "--sheet", "sheet.png", "--out=a.y4m", says="4 frames (4 kept")
        self.assertNotIn("failed", done.stderr)
        self.assertLessEqual({"a.mp4", "a.y4m", "sheet.png"}, set(self.files()))

    def test_a_shot_s_own_sheet_and_exr_frames(self):
        self.arm()
        self.write("s.json", json.dumps({
            "version": 1, "scene": "arm.ray",
            "options": {"sheet": "sheet.png", "width": 32, "height": 32, "fps": 4, "duration": 1}}))
        self.script("slurm", 3, "frames/f%d.exr", "a.mp4", "--", "--shot", "s.json",
                    says="4 frames (4 kept")
        self.assertEqual(self.files("frames"), ["f0.exr", "f1.exr", "f2.exr", "f3.exr", "logs"])
        self.assertLessEqual({"a.mp4", "sheet.png"}, set(self.files()))

    def test_a_sequence_is_the_film_that_one_run_makes(self):
        self.write("s.json", json.dumps({
            "version": 1, "options": {"width": 64, "height": 36, "fps": 4},
            "sequence": [{"card": "One", "duration": 1},
                         {"card": "Two", "duration": 1, "dissolve": 0.5}]}))
        self.script("parallel", 2, "frames", "a.mp4", "--", "--shot", "s.json",
                    says="6 frames (6 kept")
        self.keyrender("--shot", "s.json", "--out", "one.mp4")
        self.assertEqual(self.read("a.mp4"), self.read("one.mp4"))

    def test_a_mistake_anywhere_in_the_job_starts_nothing(self):
        for engine, video, flags, status, message in [
                ("slurm", "a.mp44", [], 2, "must end in"),
                ("slurm", "a.mp4", ["--audio", "absent.wav"], 3, "absent.wav"),
                ("parallel", "a.mp4", ["--encoder-option", "crff=3"], 2, "no option 'crff'"),
                ("parallel", "a.mp4", ["--shard", "0/2"], 2, "--shard cannot be given")]:
            self.script(engine, 2, "frames", video, "--", *self.arm(), *flags, status=status,
                        says=message)
            self.assertEqual([*self.folder.rglob("*.png"), *self.folder.glob("submitted")], [])

    def test_a_film_is_never_quietly_rendered_on_one_machine(self):
        self.script("parallel", 2, "frames", "a.mp4", "--jbos", 1, "--", *self.arm(), status=2,
                    says="parallel ran no shard")
        self.program("lacks-files", f'#!/bin/sh\ncase "$*" in *--shard*) exit 3;; esac\n'
                                    f'exec "{PROGRAM}" "$@"\n')
        self.script("parallel", 2, "frames", "a.mp4", "--", *self.arm(), status=3,
                    says="a shard refused the job", keyrender="./lacks-files")
        self.assertEqual([*self.folder.rglob("*.png"), *self.folder.glob("*.mp4")], [])


class Package(Case):
    def test_it_depends_on_every_library_that_is_loaded_at_run_time(self):
        recipe = (SCRIPTS / "make-deb").read_text()
        loaded = re.search(r'^loaded="(.*?)"', recipe, re.M | re.S)[1].replace("-", "")
        named = set(re.findall(rb"\0(lib[\w.-]+?)\.so\.\d+(?=\0)", Path(PROGRAM).read_bytes()))
        linked = self.tool("readelf", "--dynamic", PROGRAM)
        optional = {b"libEGL", b"libOpenImageDenoise"}
        needed = {name.decode() for name in named - optional if name + b".so" not in linked}
        self.assertIn("libOSMesa", needed)
        for name in needed:
            self.assertIn(re.sub("[-_]", "", name.lower()), loaded)
