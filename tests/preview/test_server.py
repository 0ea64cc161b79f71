"""The preview's server, without a browser."""
import http.client
import json
from concurrent.futures import ThreadPoolExecutor, wait
from math import tan
from urllib.parse import urlsplit

from preview.serving import NO_TRIAL, SCENE, SHOT, PreviewCase


class Server(PreviewCase):
    def request(self, name, body=None, headers=None, path=None):
        address = urlsplit(self.address)
        connection = http.client.HTTPConnection(address.netloc, timeout=60)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", path or address.path + name, body,
                           headers or {})
        response = connection.getresponse()
        return response.status, response.read()

    def ask(self, about, status=200, **members):
        question = {"client": 1, "about": about, "trial": NO_TRIAL, "frame": 0, **members}
        got, body = self.request("ask", json.dumps(question))
        self.assertEqual(got, status, body)
        return body if about == "frame" or status != 200 else json.loads(body)

    def assert_draws_as(self, flags, **members):
        self.write("got.png", self.ask("frame", sharp=True, **members))
        self.keyrender(*flags, "--out", "wanted.png")
        self.keyrender("diff", "got.png", "wanted.png")

    def test_it_answers_only_its_own_page(self):
        self.assertRegex(self.serve(), r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        own = urlsplit(self.address)
        for headers in ({}, {"Host": "localhost:9000", "Origin": "http://localhost:9000"}):
            self.assertEqual(self.request("", headers=headers)[0], 200)
        for headers in ({"Host": "example.com"}, {"Host": "127.0.0.1.example.com"},
                        {"Host": f"{own.netloc}@example.com"}, {"Origin": "http://example.com"},
                        {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"},
                        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}):
            self.assertEqual(self.request("main.js", headers=headers)[0], 403, headers)
        for path in ("/", "/" + "0" * 32 + "/", own.path[:-2] + "/"):
            self.assertEqual(self.request("", path=path)[0], 403)
        for name in ("scene.ray", "../scene.ray", "%2e%2e/scene.ray", "ask"):
            self.assertEqual(self.request(name)[0], 404)

    def test_bad_questions_are_refused(self):
        self.serve()
        self.assertEqual(self.request("ask", "", {"Content-Length": "65537"})[0], 413)
        for body in ("", "{", "[" * 5000, "null", '{"client": 1}'):
            self.assertEqual(self.request("ask", body)[0], 400)
        for option in (["in", "scene.ray"], ["bake", "a.bake"], ["set"], 7):
            self.ask("project", 400, trial={"options": [option], "cues": ""})
        still = {"position": [0, 0, 0], "target": [0, 0, 0], "fov": 40, "size": 0}
        for members in ({"frame": -1}, {"frame": "0"}, {"camera": {}}, {"camera": still}):
            self.ask("frame", 400, **members)
        self.ask("pick", 400, x=2, y=0)
        self.ask("curves", 400, to=0)
        for trial in ({"options": [["factor", "x"]], "cues": ""}, {"options": [], "cues": "fly"}):
            self.assertFalse(self.ask("project", trial=trial)["ok"])
            self.ask("frame", 422, trial=trial)
        self.assertTrue(self.ask("project")["ok"])

    def test_it_says_why_it_cannot_start(self):
        port = urlsplit(self.serve()).port
        shot = ["preview", "--shot", "shot.json"]
        self.keyrender(*shot, "--port", port, status=2, says=f"cannot listen on port {port}")
        self.keyrender(*shot, "--cues", "-", status=2, says="cues from the page")
        self.keyrender("preview", status=2, says="no scene is given")
        self.keyrender(*shot, env={"KEYRENDER_MICROHTTPD_LIBRARY": "./absent.so"}, status=2,
                       says="install libmicrohttpd12")

    def test_a_sharp_frame_is_the_render_under_each_renderer(self):
        self.serve()
        for renderer in ("ray", "gl", "path"):
            trial = {"options": [["renderer", renderer], ["set", "light.0.colour=1,0.5,1"]],
                     "cues": "0.1 cart hop\n"}
            self.write("cues.txt", "keyrender-cues 1 live\n" + trial["cues"])
            self.ask("frame", trial=trial)
            self.assert_draws_as(["--shot", "shot.json", "--frames", 5, "--renderer", renderer,
                                  "--set", "light.0.colour=1,0.5,1", "--cues", "cues.txt"],
                                 frame=5, trial=trial)

    def test_a_sequence_is_drawn_with_its_dissolves(self):
        self.write("scene.ray", SCENE)
        self.write("shot.json", json.dumps(SHOT))
        entries = [{"card": "ARM", "duration": 1}, {"shot": "shot.json", "dissolve": 0.5}]
        film = {"version": 1, "options": {"width": 160, "height": 90, "fps": 10},
                "sequence": entries}
        self.serve("--shot", self.write("film.json", json.dumps(film)))
        self.assertEqual(self.ask("project")["frames"], 25)
        for frame in (20, 7):
            self.ask("frame", frame=frame)
            self.assert_draws_as(["--shot", "film.json", "--frames", frame], frame=frame)
        self.ask("pick", 400, x=0.5, y=0.5)

    def test_a_click_finds_the_joint_the_material_and_the_point(self):
        self.serve()
        self.assertEqual(self.ask("pick", x=0, y=0), {})
        ball = self.ask("pick", x=0.5, y=0.5)
        self.assertEqual((ball["joint"], ball["material_number"]), (None, 1))
        # After a second the arm points up. Its face is 9.75 from the camera.
        arm = self.ask("pick", frame=10, x=0.5, y=0.5 - 2.5 / (2 * 9.75 * tan(0.29)))
        self.assertEqual((arm["joint"], arm["material_number"]), ("arm", 0))
        for got, wanted in zip(ball["point"] + arm["point"], (0, 0, 1, 0, 2.5, 0.25)):
            self.assertAlmostEqual(got, wanted, delta=1e-3)

    def test_a_joint_that_only_actions_move_has_curves(self):
        self.serve()
        tracks = self.ask("curves", name="cart", trial={"options": [], "cues": "0 cart hop\n"},
                          **{"from": 0, "to": 1})
        curve = next(track["curve"] for track in tracks if track["name"] == "cart.translate")
        self.assertAlmostEqual(max(y for _, _, y, _ in curve), 1, delta=0.01)

    def test_a_newer_question_ends_a_slow_frame(self):
        self.serve("--in", self.write("scene.ray", SCENE), "--renderer", "path", "--samples", 1024,
                   "--width", 4000, "--height", 2000, "--denoise", "off", "--threads", 1)
        with ThreadPoolExecutor() as pool:
            slow = pool.submit(self.ask, "frame", 409, sharp=True)
            while not wait([slow], timeout=0.2).done:
                self.assertEqual(self.request("main.js")[0], 200)
                question = {"client": 1, "about": "project", "trial": NO_TRIAL}
                self.request("ask", json.dumps(question))
            slow.result()

    def test_it_writes_no_file(self):
        self.write("scene.ray", SCENE)
        sparks = {**SHOT, "options": {**SHOT["options"], "bake": "a.bake", "out": "a.mp4"},
                  "particles": {"sparks": {"rate": 10}}}
        self.write("shot.json", json.dumps(sparks))
        self.write("film.json", json.dumps({"version": 1, "sequence": [{"shot": "shot.json"}]}))
        for name in ("shot.json", "film.json"):
            self.serve("--shot", name)
            self.ask("frame", frame=5)
        self.assertEqual(self.files(), ["film.json", "scene.ray", "shot.json"])
