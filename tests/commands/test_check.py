"""keyrender check: its reports, and its warnings about motion."""
import json
import xml.etree.ElementTree as tree

from harness import ARM, BALL, CAMERA, DATA, LIGHT, MATERIAL, SMALL, STAGE, Case, clip, key

ODD_NAME = 'a"b\\N&amp;<c>'


class Reports(Case):
    def test_the_examples_are_clean(self):
        summary = self.keyrender("check", "--in", DATA / "ray/scene.ray", "--strict",
                                 "--factor", "quaternion").stdout
        self.assertIn("joints  15\nlights  2\nclips   1\n", summary)
        self.assertIn("length  6 s, 180 frames", summary)
        self.keyrender("check", "--in", DATA / "ray/shapes.ray", "--strict")
        self.assertEqual(self.files(), [])

    def test_every_fault_is_reported_with_its_line_and_includes(self):
        self.write("b.ray", "#ray_file c.ray\n")
        self.write("c.ray", "\n\t#ambient 1 0,5 1\n")
        self.write("a.ray", "#ray_file b.ray\n#texture no.png\n#shape_cone 0 0 0 0 1 1\n")
        text = self.keyrender("check", "--in", "a.ray", status=3).stderr
        self.assertEqual(text.count("error:"), 3)
        self.assertRegex(text, r"c.ray:2:13: error: .*comma.*\n     #ambient 1 0,5 1\n {16}\^\n"
                               r"  included from b.ray:1:11\n  included from a.ray:1:11\n")
        done = self.keyrender("check", "--in", "a.ray", "--json", status=3)
        report = json.loads(done.stdout)
        self.assertEqual((done.stderr, report["ok"], report["summary"]), ("", False, None))
        last = report["diagnostics"][-1]
        self.assertEqual((last["file"], last["line"], last["column"]), ("c.ray", 2, 13))
        self.assertEqual([link["file"] for link in last["included_from"]], ["b.ray", "a.ray"])

    def test_summary_tree_and_graph_keep_names_as_text(self):
        self.write("b.ray", MATERIAL + BALL * 2)
        self.write("a.key", clip(key(), names=ODD_NAME, duration=2))
        self.write("a.ray", STAGE + f"#ray_file b.ray #key_file a.key #joint_begin {ODD_NAME} "
                                    "#ray_file_instance 0 #ray_file_instance 0 #joint_end")
        check = ["check", "--in", "a.ray"]
        summary = json.loads(self.keyrender(*check, "--json").stdout)["summary"]
        self.assertEqual((summary["shapes"]["spheres"], summary["joints"], summary["frames"]),
                         (4, 1, 60))
        self.assertEqual(self.keyrender(*check, "--tree").stdout,
                         f"file a.ray\n  joint {ODD_NAME}\n" + "    file b.ray (2 shapes)\n" * 2)
        drawing = self.tool("dot", "-Tsvg", input=self.keyrender(*check, "--dot").stdout.encode())
        self.assertIn(ODD_NAME, [e.text for e in tree.fromstring(drawing).iterfind(".//{*}text")])
        self.assertEqual(self.pose("--in", "a.ray")[0][0], ODD_NAME)


class Warnings(Case):
    def expect(self, keys, warning, bad="", good=""):
        """The warning comes under the flags `bad`, and not under `good`."""
        check = ["check", "--in", self.write("a.ray", ARM), "--key", self.write("a.key", keys)]
        self.keyrender(*check, *bad.split(), says=warning)
        self.keyrender(*check, *bad.split(), "--strict", status=3, says=warning)
        self.keyrender(*check, *good.split(), "--strict")

    def test_a_loop_that_pops(self):
        self.expect(clip(*(key(x=k / 4) for k in range(5))),
                    "a.key:2:1: warning: the loop pops: 'arm' jumps by 1 units",
                    good="--wrap clamp")
        self.expect(clip(*(key(degrees=10 * k) for k in range(5))), "jumps by 40 degrees",
                    good="--wrap clamp")

    def test_a_step_near_180_degrees(self):
        self.expect(clip(key(), key(degrees=175)), "turns by 175 degrees", "--factor slerp",
                    "--spline nearest")

    def test_gimbal_lock(self):
        self.expect(clip(key(degrees=70, axis="y"), key(degrees=88, axis="y")),
                    "near gimbal lock at key 1", "--factor euler",
                    "--factor euler --euler-order yxz")

    def test_shrinking(self):
        self.expect(clip(key(), key(degrees=120)), "shrinks by up to 50%", good="--factor closest")

    def test_an_actor_that_leaves(self):
        self.expect(clip(key(), key(x=20), duration=2),
                    "a.ray:4:14: warning: 'arm' leaves the frame at 0.2", good="--camera fit")

    def test_names_that_do_not_meet(self):
        text = self.keyrender("check", "--in", self.write("a.ray", ARM), "--key",
                              self.write("a.key", clip(key(), names="amr"))).stderr
        self.assertIn("no key file names joint 'arm', so it stays still; did you mean 'amr'?", text)
        self.assertIn("no joint uses the keys of 'amr'; did you mean 'arm'?", text)

    def test_nothing_in_view(self):
        self.keyrender("check", "--in", self.write("a.ray", STAGE + "#shape_sphere 0 0 0 20 1"),
                       says="nothing is in view")

    def test_triangles_in_csg(self):
        self.write("a.ray", STAGE + "#vertex 0 0 0 0 0 1 0 0 #vertex 1 0 0 0 0 1 0 0 "
                   "#vertex 0 1 0 0 0 1 0 0 #shape_difference\n#shape_triangle 0 0 1 2 "
                   + BALL)
        self.keyrender("check", "--in", "a.ray", says="5:1: warning: triangles have no inside")

    def test_a_room_of_mirrors_burns_out(self):
        walls = "".join(f"#shape_box 0 0 0 {z} 999 999 1\n" for z in (-1, 12))
        shiny = "#ambient 1 1 1 #material 0 0 0 .3 .3 .3 0 0 0 1 1 1 99 0 0 0 1 -1 !!"
        scene = ["--in", self.write("a.ray", CAMERA + LIGHT + shiny + walls), *SMALL]
        self.keyrender(*scene, says="use --depth 0 --no-shadows, or --renderer gl")
        self.keyrender("check", *scene, says="burns out to white")
        self.keyrender(*scene, "--depth", 0, "--no-shadows", "--strict")
