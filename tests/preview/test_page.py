"""The preview's page, used in Chromium with a mouse and a keyboard."""
import json
import unittest

from harness import SANITIZED
from preview.chromium import SHIFT, Chromium
from preview.serving import SCENE, SHOT, PreviewCase

# The page's own state, and the canvas's pixels, for the tests to look at.
HELPERS = """import("./main.js").then(main => {
  const $ = id => document.getElementById(id);
  const pixel = (x, y) => [...$("picture").getContext("2d").getImageData(x, y, 1, 1).data];
  const isSettled = () => $("status").value == "ready" && $("picture").dataset.quality == "sharp"
    && $("picture").dataset.frame == main.state.frame;
  Object.assign(window, {$, pixel, isSettled, state: main.state, cache: main.cache});
})"""
BALL_IS_BLUE, BALL_IS_GREEN = "pixel(80, 45)[2] > 200", "pixel(80, 45)[1] > 200"
GREEN_SCENE = SCENE.replace("0 0 1  0 0 0 1  0", "0 1 0  0 0 0 1  0")


@unittest.skipIf(SANITIZED, "the server's own tests cover the C code")
class Page(PreviewCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        exceptions, self.browser.exceptions = self.browser.exceptions, []
        self.assertEqual(exceptions, [])

    def open(self, *flags, query="", until="isSettled()"):
        self.browser.open(self.serve(*flags) + query)
        self.browser.run(HELPERS)
        self.browser.wait_for(until)
        return self.browser

    def text(self, selector):
        return self.browser.run(f"document.querySelector('{selector}').textContent")

    def go_to(self, frame):
        self.browser.press("Home")
        for _ in range(frame):
            self.browser.press("ArrowRight")
        self.browser.wait_for(f"state.frame == {frame} && isSettled()")

    def assert_shows(self, shot, *flags):
        """That the canvas has the pixels of a render of that shot, at the page's frame."""
        self.browser.wait_for("isSettled()")
        self.keyrender("--shot", self.write("pasted.json", json.dumps(shot)), *flags,
                       "--frames", self.browser.run("state.frame"), "--out", "wanted.png")
        got = self.browser.run("[...$('picture').getContext('2d').getImageData(0, 0, 160, 90).data]"
                               ".filter((_, i) => i % 4 < 3)")
        pairs = zip(got, self.decode("wanted.png"), strict=True)
        self.assertLess(sum(abs(a - b) > 2 for a, b in pairs), 20)

    def test_it_follows_the_files_and_keeps_its_time(self):
        browser = self.open()
        self.go_to(3)
        self.write("saved.tmp", GREEN_SCENE)
        (self.folder / "saved.tmp").rename(self.folder / "scene.ray")
        browser.wait_for(BALL_IS_GREEN)
        half = SCENE[:SCENE.index("#shape_sphere") + 18]
        self.write("scene.ray", half)
        browser.wait_for("!$('errors').hidden && $('errors').textContent.includes('#shape_sphere')")
        self.assertIn(f"scene.ray:{half.count(chr(10)) + 1}:", self.text("#errors"))
        self.assertTrue(browser.run(BALL_IS_GREEN))
        self.write("scene.ray", SCENE)
        browser.wait_for(f"$('errors').hidden && {BALL_IS_BLUE} && isSettled()")
        self.assertEqual(browser.run("state.frame"), 3)

    def test_missing_files_may_appear(self):
        browser = self.open("--shot", "shot.json", until="!$('errors').hidden")
        self.write("shot.json", json.dumps({**SHOT, "scene": "new/<b>.ray"}))
        browser.wait_for("$('errors').textContent.includes('<b>.ray')")
        self.write("new/<b>.ray", SCENE)
        browser.wait_for(f"isSettled() && {BALL_IS_BLUE}")

    def test_it_scrubs_steps_and_plays_within_its_cache(self):
        browser = self.open(query="?cache=0.01")
        browser.drag(browser.find("#timeline", 0.2), browser.find("#timeline", 0.99))
        browser.wait_for("state.frame == 19")
        browser.click("#back")
        self.assertIn("1.80 s", self.text("#clock"))
        self.assert_shows(SHOT)
        browser.press(" ")
        browser.wait_for("state.frame > 11 && state.frame < 18")
        browser.click("#play")
        self.assertFalse(browser.run("state.isPlaying"))
        self.assertLessEqual(browser.run("cache.bytes"), 0.01 * 2**20)
        self.assertLess(browser.run("cache.frames.size"), 20)

    def test_a_quick_picture_comes_first_and_a_slow_one_blocks_nothing(self):
        self.write("scene.ray", SCENE)
        browser = self.open("--shot", self.write("shot.json", json.dumps(SHOT)), "--threads", 1,
                            "--renderer", "path", "--samples", 512, "--width", 3200,
                            "--height", 1800, "--denoise", "off",
                            until="$('status').value == 'sharpening'")
        browser.press("End")
        browser.wait_for("$('picture').dataset.frame == 19 && $('picture').width == 320")

    def test_curves_show_keys_and_follow_the_spline_and_the_zoom(self):
        browser = self.open()
        self.go_to(5)
        self.assertEqual(self.text("#reading"), "0, 0, 45")
        self.assertEqual(browser.run("state.tracks[0].keys.map(key => key[0])"), [0, 1, 2])
        browser.run("$('spline').value = 'nearest', $('spline').dispatchEvent(new Event('change'))")
        self.go_to(3)
        browser.wait_for("$('reading').value == '0, 0, 0'")
        self.assert_shows(SHOT, "--spline", "nearest")
        browser.wheel("#curves", -300)
        browser.wait_for("state.tracks[0].curve[0][0] > 0.2")
        browser.click("#whole")
        browser.run("$('subject').value = 'level', $('subject').dispatchEvent(new Event('change'))")
        browser.wait_for("state.tracks[0].name == 'level.value' && !state.isZoomed")

    def test_a_dragged_camera_can_be_pasted(self):
        browser = self.open()
        browser.drag(browser.find("#picture"), browser.find("#picture", 0.6, 0.6))
        browser.drag(browser.find("#picture"), browser.find("#picture", 0.45), SHIFT)
        browser.wheel("#picture", 100)
        browser.wait_for("Math.hypot(...state.camera.position) > 10.5")
        cameras = json.loads("{" + self.text("#camera-text pre") + "}")
        x, y, _ = cameras["view"]["position"]
        self.assertTrue(x < 0 < y and cameras["view"]["target"][0] > 0, cameras)
        self.assert_shows({**SHOT, "cameras": cameras})
        browser.click("#reset-camera")
        self.assert_shows(SHOT)

    def test_sliders_give_keys_and_flags(self):
        browser = self.open()
        browser.click("input[data-set='arm.rotate z']", 0.8)
        browser.click("input[data-set='light.0.colour r']", 0.2)
        browser.click("input[data-set='level']", 0.5)
        self.assertEqual(browser.run("state.held.size"), 3)
        self.assert_shows({**SHOT, **json.loads("{" + self.text("#key-text pre") + "}")})
        self.assert_shows(SHOT, *self.text("#flag-text pre").split())
        browser.click("#reset-sliders")
        self.assert_shows(SHOT)

    def test_a_click_and_keys_cue_an_actor(self):
        browser = self.open()
        browser.click("#picture")
        browser.wait_for("!$('picked').hidden")
        self.assertEqual(self.text("#picked-material"), "1")
        browser.click("#go")
        browser.press("Home")
        browser.press("1")
        browser.wait_for("state.marks.some(mark => mark.kind == 'action' && mark.name == 'hop')")
        self.go_to(8)
        cues = self.text("#cue-text pre")
        self.assertRegex(cues, r"\n0 cart go \S+ 1\n0 cart hop\n")
        self.assert_shows(SHOT, "--cues", self.write("cues.txt", cues))

    def test_a_narrow_window_needs_no_sideways_scrolling(self):
        browser = self.open()
        self.addCleanup(browser.resize, 1280, 800)
        browser.resize(360, 700)
        self.assertLessEqual(browser.run("document.documentElement.scrollWidth"), 360)
