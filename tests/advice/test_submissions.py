"""Files as students hand them in, from the command line to the picture.

tests/advice has the pictures that need a flag, and tests/export the handing in.
"""
import json

from harness import BALL, CAMERA, LIGHT, MATERIAL, STAGE, Case, clip, key

FIGURE = STAGE + "#joint_begin leg " + BALL + "#joint_end #joint_begin arm " + BALL + "#joint_end"
WALK = clip(key(), key(2), names="leg", duration=4)
WAVE = "#START 1\n" + clip(key(), key(1))


class Submissions(Case):
    def warnings(self, *flags):
        report = json.loads(self.keyrender("check", "--json", *flags).stdout)
        return [item for item in report["diagnostics"] if item["severity"] == "warning"]

    def assert_draws_the_ball(self, scene, *flags, **options):
        wanted = self.still(self.write("plain.ray", STAGE + BALL))
        self.assertEqual(self.still(scene, *flags, **options), wanted)

    def test_viewer_is_three_flags_in_one(self):
        shiny = "#material 0 0 0  .1 .1 .1  .5 .5 .5  1 1 1  9  0 0 0  1 -1 !!"
        wall = "".join(f"#vertex {p} 5  0 0 -1  0 0\n" for p in ("-9 -9", "0 9", "9 -9"))
        scene = self.write("a.ray", STAGE + shiny + wall + "#shape_triangle 0  0 1 2" + BALL
                           + "#shape_sphere 1  1.5 0 1  1")
        viewer = self.still(scene, "--viewer", "--strict")
        self.assertEqual(viewer, self.still(scene, "--cull", "--depth", 0, "--no-shadows"))
        self.assertNotEqual(viewer, self.still(scene, "--cull"))

    def test_lenient_goes_on_past_a_lost_texture_and_a_lost_include(self):
        self.write("a.ray", CAMERA + LIGHT + "#texture planks.jpg " + MATERIAL.replace("-1", "0")
                   + BALL + "#ray_file lost.ray #ray_file_instance 0 #model gone.obj")
        self.keyrender("check", "--in", "a.ray", status=3, says="cannot find 'planks.jpg'")
        self.assert_draws_the_ball("a.ray", "--lenient")
        self.assertEqual([w["code"] for w in self.warnings("--in", "a.ray", "--lenient")],
                         ["missing-file"] * 3)

    def test_lenient_goes_on_past_a_lost_file_of_modules(self):
        self.write("a.ray", STAGE + BALL + "#include kit.ray #use chair paint oak")
        self.keyrender("check", "--in", "a.ray", status=3, says="cannot find 'kit.ray'")
        self.assert_draws_the_ball("a.ray", "--lenient", says="warning: cannot find 'kit.ray'")

    def test_a_folder_that_was_flattened(self):
        self.write("ball.ray", MATERIAL + BALL)
        self.write("a.ray", CAMERA + LIGHT + "#ray_file parts/ball.ray #ray_file_instance 0")
        self.assert_draws_the_ball("a.ray", says="warning: 'parts/ball.ray' is not there")

    def test_a_part_alone_is_lit_as_a_mesh_is(self):
        self.assertEqual(self.still(self.write("part.ray", MATERIAL + BALL), "--strict"),
                         self.still(self.write("lit.ray", MATERIAL + BALL + "#studio")))

    def test_a_camera_path_may_be_csv_or_have_brackets(self):
        scene = self.write("a.ray", STAGE + BALL)
        stills = {self.still(scene, "--camera-path", self.write("p.txt", text), "--time", 1,
                             "--look-at", "0,0,0")
                  for text in ("0 1 6\n6 2 0\n", "0,1,6\n6,2,0\n", "(0, 1, 6)\n(6, 2, 0)\n")}
        self.assertEqual(len(stills), 1)

    def test_a_mesh_editors_polygons(self):
        corners = "".join(f"#vertex {p} 0 0 0 0 0 0\n" for p in ("0 0", "2 0", "2 3", "0 3"))
        self.write("a.ray", f"#vertex_num 4\n{corners}#shape_polygon 0 4 0 1 2 3")
        self.assertIn("triangles 2", self.keyrender("check", "--in", "a.ray", "--strict").stdout)

    def test_a_lone_timed_key_is_explained_once(self):
        self.write("walk.key", WALK)
        scene = self.write("a.ray", "#key_file walk.key " + FIGURE)
        warning, = self.warnings("--in", scene, "--key", self.write("wave.key", WAVE))
        self.assertIn("--key walk.key", warning["message"])

    def test_a_baked_wave_plays_over_a_walk(self):
        self.write("a.ray", FIGURE.replace("#joint_begin", "#joint").replace("#joint_end", "#end"))
        shot = {"version": 1, "scene": "a.ray",
                "joints": {"arm": {"translate": [[0, [0, 0, 0]], [2, [0, 4, 0]]]}}}
        convert = ["convert", "--shot", self.write("wave.json", json.dumps(shot)), "--start", 1]
        layers = ["--in", "a.ray", "--key", self.write("walk.key", WALK), "--key", "wave.key"]
        self.keyrender(*convert, "--moving", "--out", "wave.key")
        pose = dict(self.pose(*layers, "--time", 2))
        self.assertAlmostEqual(pose["leg"][0][3], 2)
        self.assertAlmostEqual(pose["arm"][1][3], 2, 5)
        self.assertEqual(self.warnings(*layers), [])

        self.write("wave.key", "#START 1\n" + clip(*[key()] * 3, key(1), names="leg arm"))
        self.assertEqual([w["code"] for w in self.warnings(*layers)], ["layer-hides-all"])

    def test_plain_key_files_are_actions_for_cues(self):
        flags = ["--in", self.write("a.ray", FIGURE), "--key", self.write("walk.key", WALK),
                 "--key", self.write("wave.key", "#START 0 " + clip(key(), key(1), duration=3)),
                 "--cues", self.write("cues.txt", "0 walk loop\n5 wave\n")]
        for time, leg, arm in (2, 2, 0), (6.5, 1.5, 0.5):
            pose = dict(self.pose(*flags, "--time", time))
            self.assertAlmostEqual(pose["leg"][0][3], leg)
            self.assertAlmostEqual(pose["arm"][0][3], arm)

    def test_a_key_file_plays_under_cues_that_do_not_name_it(self):
        cues = self.write("cues.txt", "9 end\n")
        for name in "walk.key", "my walk.key", "stop.key":
            pose = dict(self.pose("--in", self.write("a.ray", FIGURE), "--cues", cues,
                                  "--key", self.write(name, WALK), "--time", 2))
            self.assertAlmostEqual(pose["leg"][0][3], 2)

    def test_json_lists_the_files_that_were_read(self):
        self.write("parts/ball.ray", MATERIAL + BALL)
        self.write("walk.key", WALK)
        self.write("a.ray", FIGURE + " #key_file walk.key #model parts/ball.ray")
        report = json.loads(self.keyrender("check", "--json", "--in", "a.ray").stdout)
        self.assertCountEqual(report["summary"]["files"], ["a.ray", "walk.key", "parts/ball.ray"])

    def test_the_graph_of_modules_shows_each_once(self):
        self.write("ball.ray", MATERIAL + BALL)
        self.write("kit.ray", "#module toe #model ball.ray #module_end "
                   "#module foot #repeat 5 #use toe #end #module_end #module unused #module_end")
        check = ["check", "--in", self.write("a.ray", "#include kit.ray #use foot #use toe "
                                             "#use foot"), "--modules"]
        self.assertEqual(self.keyrender(*check, "--tree").stdout.splitlines(), [
            "file a.ray", "  file kit.ray", "  module foot (2 times)", "    module toe (10 times)",
            "      file ball.ray (11 times)", "  module toe [see above]"])
        dot = self.keyrender(*check, "--dot").stdout
        self.assertEqual((dot.count("shape="), dot.count("->")), (5, 5))
