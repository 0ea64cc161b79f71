"""keyrender class, on folders and zip files such as students hand in."""
import csv
import io
import json
import os
import signal
import stat
import struct
import subprocess
import time
import unittest
import wave
import zipfile

from harness import (ARM, BALL, CAMERA, LIGHT, PROGRAM, SANITIZED, SMALL, SPIN, STAGE, Case, clip,
                     key)

QUICK = [*SMALL, "--fps", 4, "--max-seconds", 1]
STILL = STAGE + BALL
MOVING = "#key_file spin.key\n" + ARM
BROKEN = STAGE + "#shape_sphere 0  0 0 <b>x</b>  1\n"
# The flags that `class` gives outrank a shot's, but it leaves these two alone.
SLOW = json.dumps({"version": 1, "scene": "room.ray", "options": {
    "duration": 1, "renderer": "path", "samples": 4096, "depth": 64, "denoise": "off"}})
WHITE_ROOM = (CAMERA + "#light_point 1 1 1  0 5 5  1 0 0\n"
              "#material 0 0 0  0 0 0  1 1 1  0 0 0 1  0 0 0 1 -1 !!\n#shape_sphere 0  0 0 0  20\n")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_stated_size(archive, size):
    """The zip file of one member, with another size in both of its headers."""
    changed = bytearray(archive)
    struct.pack_into("<I", changed, 22, size)
    struct.pack_into("<I", changed, archive.rindex(b"PK\1\2") + 24, size)
    return bytes(changed)


class ClassCase(Case):
    def hand_in(self, files):
        for name, content in files.items():
            self.write("in/" + name, content)

    def run_class(self, *flags, base=QUICK, **options):
        self.done = self.keyrender("class", "in", "--out", "out", *base, *flags, **options)
        return self.table("out/table.csv")

    def table(self, name):
        return list(csv.DictReader(io.StringIO(self.read(name).decode())))

    def scenes(self):
        return json.loads(self.read("out/report.json"))["scenes"]

    def columns(self, rows, *names):
        return [tuple(row[name] for name in names) for row in rows]


class Finding(ClassCase):
    def test_scenes_are_the_files_that_no_other_uses(self):
        parent = STAGE + "#ray_file parts/ball.ray\n#ray_file_instance 0\n"
        self.hand_in({
            "ann/top.ray": parent, "ann/parts/ball.ray": STILL, "ann/settings.json": '{"a": 1}',
            "bob/film.json": '{"version": 1, "scene": "arm.ray", "keys": ["spin.key"]}',
            "bob/arm.ray": ARM, "bob/spin.key": SPIN,
            "cat/top.ray": parent + "#shape_sphere x\n", "cat/parts/ball.ray": STILL,
            "dan/notes.txt": "sorry", "grades.txt": ""})
        rows = self.run_class(says="'grades.txt' is no entry")
        self.assertEqual(self.columns(rows, "entry", "scene", "joints", "length"),
                         [("ann", "top.ray", "0", "0"), ("bob", "film.json", "1", "1"),
                          ("cat", "top.ray", "", ""), ("dan", "", "", "")])
        self.assertEqual([row["status"] for row in rows], ["ok", "warning", "error", "error"])
        self.assertEqual(self.files("out"), ["entries", "index.html", "reel.mp4", "report.json",
                                             "sheet.png", "table.csv"])
        # Two scenes and two cards, of a second each.
        self.assertEqual(self.probe("out/reel.mp4")["nb_read_frames"], "16")

    def test_loose_keys_go_with_the_scene_that_has_their_joints_or_with_the_figure(self):
        tail = clip(key(), key(x=1), names="tail")
        self.hand_in({"ann/arm.ray": ARM, "ann/leg.ray": ARM.replace("arm", "leg"),
                      "ann/kick.key": SPIN.replace("arm", "leg"), "ann/wag.key": tail})
        self.assertEqual(self.columns(self.run_class(), "scene", "length"),
                         [("arm.ray", "0"), ("leg.ray + kick.key", "1"), ("wag.key", "1")])
        self.assertIn("no-scene", self.scenes()[2]["codes"])
        rows = self.run_class("--figure", self.write("dog.ray", ARM.replace("arm", "tail")))
        self.assertEqual(rows[2]["scene"], "dog.ray + wag.key")
        self.assertEqual(self.scenes()[2]["frames"], 4)

    def test_a_scene_is_found_among_litter_and_in_nested_zip_files(self):
        inner = zipped({"hw/hw/Zoë.RAY": BROKEN, "__MACOSX/hw/._Zoë.RAY": b"\0\5",
                        ".DS_Store": b"\0"})
        self.hand_in({"ann.zip": zipped({"final.zip": inner}), "bob/upload.ZIP": inner,
                      "__MACOSX/x.ray": STILL})
        self.assertEqual(self.columns(self.run_class(), "entry", "scene"),
                         [("ann", "final.zip/hw/hw/Zoë.RAY"), ("bob", "upload.ZIP/hw/hw/Zoë.RAY")])

    def test_names_in_a_zip_file_from_windows_keep_their_accents(self):
        packed = zipped({"cafX.ray": STILL, "cafY.ray": STILL})
        self.hand_in({"ann.zip": packed.replace(b"cafX", "café".encode("cp437"))
                      .replace(b"cafY", "cafè".encode("cp437"))})
        self.assertEqual([row["scene"] for row in self.run_class()], ["cafè.ray", "café.ray"])

    def test_a_damaged_inner_zip_file_is_named_and_the_rest_is_shown(self):
        self.hand_in({"ann/good.ray": STILL, "ann/old.zip": zipped({"a.ray": STILL})[:40]})
        for _ in range(2):
            rows = self.run_class()
            self.assertEqual(self.columns(rows, "scene", "status"),
                             [("good.ray", "ok"), ("", "error")])
            self.assertIn("'old.zip' is empty, cut short", rows[1]["problem"])

    def test_a_shot_s_own_choice_of_frames_is_set_aside(self):
        shot = {"version": 1, "scene": "a.ray",
                "options": {"fps": 24, "duration": 1, "frames": "10-23"}}
        self.hand_in({"ann/a.ray": STILL, "ann/film.json": json.dumps(shot)})
        self.assertEqual([row["status"] for row in self.run_class()], ["ok"])
        self.assertEqual(self.scenes()[0]["frames"], 4)

    def test_a_broken_file_does_not_hide_a_namesake_of_what_it_uses(self):
        self.hand_in({"ann/old/try.json": '{"version": 1, "scene": "ball.ray", "oops": 1}',
                      "ann/old/ball.ray": STILL, "ann/final/ball.ray": STILL})
        self.assertEqual(self.columns(self.run_class(), "scene", "status"),
                         [("final/ball.ray", "ok"), ("old/try.json", "error")])

    def test_copies_and_the_handout_are_named(self):
        self.write("handout/start.ray", MOVING)
        self.write("handout/spin.key", SPIN)
        self.hand_in({"ann/a.ray": MOVING, "ann/spin.key": SPIN,
                      "bob.zip": zipped({"b.ray": MOVING.replace("\n", " \r\n"), "spin.key": SPIN}),
                      "cat/a.ray": MOVING, "cat/spin.key": clip(key(), key(x=1))})
        self.assertEqual([row["same_as"] for row in self.run_class("--handout", "handout")],
                         ["handout: start.ray; bob", "handout: start.ray; ann", ""])


class OtherPeoplesFiles(ClassCase):
    def test_a_bad_zip_file_fails_alone_and_writes_nothing_outside(self):
        link = zipfile.ZipInfo("a.ray")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        zeros = zipped({"a.ray": bytes(3 << 20)})
        nested = zipped({"a.ray": STILL})
        for _ in range(4):
            nested = zipped({"again.zip": nested})
        self.hand_in({
            "absolute.zip": zipped({str(self.folder / "escaped.ray"): STILL}),
            "back.zip": zipped({"a\\..\\..\\..\\..\\escaped.ray": STILL}),
            "cut.zip": zeros[:100], "deep.zip": nested, "good/a.ray": STILL,
            "huge.zip": with_stated_size(zeros, 0xF0000000),
            "link.zip": zipped({link: "../../../secret.ray"}),
            "understated.zip": with_stated_size(zeros, 10),
            "up.zip": zipped({"../../../escaped.ray": STILL})})
        codes = dict(self.columns(self.run_class("--max-unpacked", 1), "entry", "codes"))
        self.assertIn(codes.pop("understated"), ["limit", "bad-archive"])
        self.assertEqual(codes, {"absolute": "outside-root", "back": "outside-root",
                                 "cut": "bad-archive", "deep": "limit", "good": "", "huge": "limit",
                                 "link": "outside-root", "up": "outside-root"})
        self.assertEqual(list(self.folder.rglob("*.ray")), [self.folder / "in/good/a.ray"])

    def test_an_entry_reads_and_writes_only_its_own_files(self):
        secret = self.folder / self.write("secret.ray", "SECRET WORDS")
        shot = {"version": 1, "scene": "a.ray",
                "options": {"out": [str(self.folder / "escaped.png")], "sheet": "../../sheet2.png"}}
        self.hand_in({"ann/a.ray": f"{STILL}#ray_file {secret}\n", "bob/x.txt": "",
                      "cat/a.ray": STILL, "cat/film.json": json.dumps(shot)})
        (self.folder / "in/bob/a.ray").symlink_to(secret)
        os.mkfifo(self.folder / "in/bob/pipe.ray")
        rows = self.run_class()
        self.assertNotEqual(rows[0]["status"], "ok")
        self.assertEqual(rows[1]["codes"], "no-scene")
        self.assertNotIn(b".files", self.read("out/report.json"))
        self.assertNotIn(b"SECRET", self.read("out/report.json"))
        self.assertEqual(self.files(), ["in", "out", "secret.ray"])
        self.assertNotIn("sheet2.png", self.files("out"))

    def test_names_stay_text_in_the_table(self):
        self.hand_in({"=1+1/-a.ray": BROKEN, 'a",b\n%d/@.ray': BROKEN})
        os.mkdir(os.fsencode(self.folder / "in") + b"/\xff")
        rows = self.run_class()
        self.assertEqual(self.columns(rows[:1], "entry", "scene"), [("'=1+1", "'-a.ray")])
        self.assertTrue(rows[1]["entry"].startswith('a",b'))
        self.assertEqual((rows[1]["scene"], len(rows)), ("'@.ray", 3))
        self.assertEqual(self.scenes()[0]["entry"], "=1+1")

    def test_a_scene_that_takes_too_long_is_stopped(self):
        self.hand_in({"slow/film.json": SLOW, "slow/room.ray": WHITE_ROOM, "zoe/a.ray": BROKEN})
        rows = self.run_class("--time-limit", 1, base=["--max-seconds", 1])
        self.assertIn("stopped after 1 s", rows[0]["problem"])
        self.assertEqual(self.columns(rows, "entry", "status"),
                         [("slow", "error"), ("zoe", "error")])
        self.assertEqual(list(self.folder.glob("out/entries/*/*/")), [])

    def test_a_scene_that_takes_too_much_memory_is_stopped_and_tried_again_with_more(self):
        self.hand_in({"ann/a.ray": STILL})
        self.assertIn("over 1 MB of memory", self.run_class("--memory-limit", 1)[0]["problem"])
        self.assertEqual(self.run_class()[0]["status"], "ok")

    def test_a_film_without_end_is_cut(self):
        self.hand_in({"ann/a.ray": MOVING, "ann/spin.key": clip(key(), key(x=1), duration=900000)})
        rows = self.run_class(base=[*SMALL, "--max-seconds", 0.2])
        self.assertNotEqual(rows[0]["status"], "error")
        self.assertEqual(self.probe("out/reel.mp4")["nb_read_frames"], "6")

    def test_an_interruption_ends_the_entries_and_writes_no_results(self):
        self.hand_in({"slow/film.json": SLOW, "slow/room.ray": WHITE_ROOM})
        with subprocess.Popen([PROGRAM, "class", "in", "--out", "out"], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as process:
            while not list(self.folder.glob("out/entries/*/1")) and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(60), 128 + signal.SIGTERM)
        self.assertEqual(self.files("out"), ["entries"])
        self.assertEqual(list(self.folder.rglob("result.json")), [])


class Showing(ClassCase):
    def test_a_cure_is_applied_and_recorded_and_a_lost_texture_passed_over(self):
        aside = "#texture lost.png\n" + STAGE + "#shape_sphere 0  50 0 0  1\n"
        self.hand_in({"ann/a.ray": aside})
        self.assertEqual(self.columns(self.run_class("--strict", status=3), "status", "codes"),
                         [("warning", "missing-file nothing-in-view")])
        scene = self.scenes()[0]
        self.assertEqual(scene["cures"], ["--camera fit", "--camera orbit"])
        self.still("in/ann/a.ray", "--lenient", "--camera", "fit")
        self.assertEqual(self.decode(f"out/{scene['pictures']}/poster.png"),
                         self.decode("still.bmp"))

    def test_the_reel_shows_each_scene_in_turn_with_its_sound(self):
        tone = io.BytesIO()
        with wave.open(tone, "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(struct.pack("<16h", *[9000] * 8, *[-9000] * 8) * 500)
        shot = {"version": 1, "scene": "a.ray", "sound": [{"file": "tone.wav"}]}
        self.hand_in({"1/a.ray": "#background 1 0 0\n" + STILL, "2/film.json": json.dumps(shot),
                      "2/a.ray": "#background 0 0 1\n" + STILL, "2/tone.wav": tone.getvalue()})
        self.run_class("--strict")
        reel = self.decode("out/reel.mp4")
        corners = [reel[start:start + 3] for start in range(0, len(reel), 64 * 48 * 3)]
        self.assertEqual([corner.index(max(corner)) for corner in corners], [0] * 4 + [2] * 4)
        levels = self.tool("ffmpeg", "-v", "error", "-i", "out/reel.mp4", "-ac", 1, "-ar", 8000,
                           "-f", "u8", "-")
        self.assertLess(max(levels[:7000]), 131)
        self.assertGreater(max(levels[9000:15000]), 148)

    def test_a_blind_reel_and_sheet_do_not_depend_on_names(self):
        self.hand_in({"ann/ann.ray": BROKEN})
        self.run_class("--blind")
        self.assertEqual(self.table("out/key.csv"),
                         [{"number": "1", "entry": "ann", "scene": "ann.ray"}])
        blind = self.read("out/reel.mp4"), self.read("out/sheet.png")
        (self.folder / "in/ann/ann.ray").rename(self.folder / "in/ann/bob.ray")
        (self.folder / "in/ann").rename(self.folder / "in/bob")
        self.run_class("--blind")
        self.assertEqual((self.read("out/reel.mp4"), self.read("out/sheet.png")), blind)
        self.assertEqual(len(list(self.folder.glob("out/entries/[!.]*"))), 1)
        self.run_class()
        self.assertNotEqual(self.read("out/sheet.png"), blind[1])
        self.assertNotIn("key.csv", self.files("out"))

    def test_a_second_run_redoes_only_what_changed(self):
        def kept(*flags):
            self.run_class("--json", *flags)
            events = map(json.loads, self.done.stdout.splitlines())
            return sorted(e["entry"] for e in events if e["event"] == "entry" and e["kept"])

        self.hand_in({"ann/a.ray": MOVING, "ann/spin.key": SPIN, "bob/b.ray": BROKEN})
        self.assertEqual(kept(), [])
        first = self.read("out/report.json")
        self.assertEqual(kept("--threads", 1), ["ann", "bob"])
        self.assertEqual(self.read("out/report.json"), first)
        self.hand_in({"bob/b.ray": BROKEN + "\n"})
        self.assertEqual(kept(), ["ann"])
        next(self.folder.glob("out/entries/*/1/frame_0002.png")).write_text("damaged")
        self.run_class(status=3, says="the next run renders it again")
        self.assertEqual(kept(), ["bob"])
        self.assertEqual(kept("--no-shadows"), [])

    def test_wrong_usage(self):
        self.keyrender("class", status=2, says="needs the folder")
        self.keyrender("class", "in", status=2, says="--out FOLDER")
        self.keyrender("class", "in", "--out", "out", status=3, says="cannot read the folder")
        self.write("in/a.ray", STILL)
        self.keyrender("class", "in", "--out", "out", status=3, says="holds no entry")
        self.write("in/ann/a.ray", LIGHT)
        for out in ("in", "in/ann", "in/ann/results"):
            self.keyrender("class", "in", "--out", out, status=4, says="mix with the inputs")
        self.keyrender("class", "in", "--out", "out", "--figure", "lost.ray", status=3,
                       says="lost.ray")
        self.assertEqual(self.files(), ["in"])

    def test_other_people_s_files_and_the_flags_files_are_not_replaced(self):
        self.hand_in({"ann/a.ray": STILL})
        self.write("site/entries/2024000000000017/essay.txt", "mine")
        self.keyrender("class", "in", "--out", "site", status=4, says="other files")
        self.assertEqual(self.read("site/entries/2024000000000017/essay.txt"), b"mine")
        self.run_class()
        self.run_class("--sky-picture", "out/sheet.png", status=4, says="mix with the inputs")

    def test_any_change_to_the_sky_draws_again(self):
        self.hand_in({"ann/a.ray": STILL})
        for blue in 9, 32:  # both are white space as text
            self.tool("ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s",
                      "4x2", "-i", self.write("sky.rgb", bytes([99, 99, blue]) * 8), "sky.bmp")
            self.run_class("--sky-picture", "sky.bmp")
            self.assertIn("(0 unchanged)", self.done.stdout)


@unittest.skipIf(SANITIZED, "the page is the same in every build")
class Page(ClassCase):
    def test_it_plays_sorts_and_shows_names_as_text(self):
        from preview.chromium import Chromium
        name = "<script>document.title='x'<img src=x onerror=document.title='x'>"
        self.hand_in({f"{name}/a.ray": BROKEN, "b10/a.ray": STILL, "b9/a.ray": MOVING,
                      "b9/spin.key": SPIN})
        self.run_class()
        browser = Chromium()
        self.addCleanup(browser.close)
        browser.open((self.folder / "out/index.html").as_uri())
        names = "[...document.querySelectorAll('tbody tr')].map(row => row.cells[1].textContent)"
        self.assertEqual(browser.run(names), [name, "b9", "b10"])
        self.assertEqual(browser.run("[document.title, document.images.length]"),
                         ["Class results", 0])
        self.assertIn("<b>x</b>", browser.run("document.querySelector('pre').textContent"))
        browser.click("th:nth-child(5) button")
        self.assertEqual(browser.run(names), [name, "b10", "b9"])
        browser.click("th:nth-child(5) button")
        self.assertEqual(browser.run(names), ["b9", "b10", name])
        browser.run("window.video = document.querySelector('video'); video.muted = true")
        browser.click("video", down=0.2)
        self.assertTrue(browser.run("video.controls"))
        browser.run("video.play()")
        self.assertEqual(browser.run("[video.videoWidth, video.duration]"), [64, 1])
        self.assertEqual(browser.exceptions, [])
