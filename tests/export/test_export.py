"""`convert --out F.ray`: a strict reader takes it, and it draws and moves as its source does."""
import json

from export import strict
from harness import ARM, DATA, SPIN, Case, clip, key

STAGE = "#view 3 3 6  #ambient .3 .3 .3  #sun 1 3 2 colour .6  #lamp -2 3 1 colour .3 reach 9\n"
WORKSHOP = STAGE + """
#background .2 .3 .4
#define_material tiles checker .9 .4
#floor 9 at 0 -1 0 paint tiles
#module arm
  #joint shoulder #capsule 0 0 0  1 0 0  .15 .1  #box .4 round .1 at 1 0 0 paint plastic #end
#module_end
#use arm as left at .6 .5 0 colour 1 0 0
#use arm as right at -.6 .5 0 scale -1 1 1 colour 0 0 1
#lathe 0 -1  .5 -1  .2 0  .4 .8  0 .8
#torus .5 .15 at 1.5 -.5 1 rotate x 40 paint metal
#cone .3 1 at -1.5 -.5 1 scale 1 -1 2
#subtract at 0 -.5 2  #box .8  #sphere .5 colour 1 1 0  #cylinder .2 2 rotate x 90  #end
"""
WAVE = {"version": 1, "scene": "shop.ray", "options": {"fps": 10},
        "joints": {"left.shoulder": {"rotate": {"axis": "z", "keys": [[0, 0], [1, 80]]}},
                   "right.shoulder": {"visible": [[0, True], [0.5, False]]}}}
CUT = STAGE + """#subtract #box 2  #joint drill #cylinder .5 3 #end
  #intersect at 1 1 1 #sphere 1 #box 1.5 #end  #union #end  #end"""


class Export(Case):
    def export(self, dialect, *flags, **options):
        done = self.keyrender("convert", *flags, "--dialect", dialect, "--out", "out/my film.ray",
                              **options)
        return strict.Scene(self.folder / "out/my film.ray", dialect), done.stderr

    def pixels(self, *flags):
        self.keyrender(*flags, "--width", 96, "--height", 72, "--samples", 1, "--out", "p.bmp")
        return self.read("p.bmp")

    def assert_same_picture(self, source, time=0, share=0.005):
        wanted = self.pixels(*source, "--time", time)
        got = self.pixels("--in", "out/my film.ray", "--strict", "--time", time)
        self.assertGreater(len(set(wanted)), 20)
        self.assertLessEqual(sum(abs(a - b) > 6 for a, b in zip(wanted, got)), share * len(got))

    def test_each_dialect_draws_and_moves_alike(self):
        self.write("shop.ray", WORKSHOP)
        shot = ["--shot", self.write("wave.json", json.dumps(WAVE))]
        for dialect in "abc":
            with self.subTest(dialect):
                scene, _ = self.export(dialect, *shot, "--strict")
                self.assertEqual(scene.joints, ["left.shoulder", "right.shoulder"])
                for time in 0, 0.3, 1:
                    self.assert_same_picture(shot, time)
                self.assertEqual(self.files("out"),
                                 ["my film.ray", "my_film.key", "my_film_texture0.bmp"])

    def test_the_examples_survive(self):
        for name, dialect in ("shapes", "c"), ("poster", "a"), ("scene", "b"):
            with self.subTest(name):
                source = ["--in", DATA / f"ray/{name}.ray", "--width", 96, "--height", 72]
                self.export(dialect, *source)
                self.assert_same_picture(source, share=0.02)

    def test_a_sky_becomes_a_dome(self):
        scene = ["--in", self.write("a.ray", STAGE + "#background 1 .5 0 #sphere 1")]
        picture = ["--sky-picture", DATA / "gallery/transformer/sky.png", "--sky-turn", 70]
        for dialect, sky in ("a", ["--sky", "0,0,1", "--look-at", "0,4,0"]), ("c", picture):
            self.export(dialect, *scene, *sky, "--strict")
            self.assert_same_picture([*scene, *sky])

    def test_a_plain_key_file_keeps_its_keys(self):
        self.export("c", "--in", self.write("arm.ray", ARM), "--key", self.write("a.key", SPIN))
        names, duration, frames = strict.read_key(self.folder / "out/my_film.key")
        wanted = strict.read_key(self.folder / "a.key")
        self.assertEqual((names, duration, len(frames)), (["arm"], 1, 4))
        for (got,), (given,) in zip(frames, wanted[2]):
            for a, b in zip(got, given):
                self.assertAlmostEqual(a, b, 6)

    def test_a_factor_and_spline_are_baked_into_the_keys(self):
        source = ["--in", self.write("arm.ray", ARM), "--key", self.write("a.key", SPIN),
                  "--factor", "slerp", "--fps", 12]
        self.export("b", *source)
        (_, world), = self.pose("--in", "out/my film.ray", "--time", 1 / 12)
        self.assertAlmostEqual(world[1][0], 0.5, 6)  # the sine of 30 degrees

    def test_namesakes_that_move_apart_get_names_of_their_own(self):
        for name, x in ("a", 1), ("b", 2):
            self.write(f"{name}.key", clip(key(), key(x)))
            self.write(f"{name}.ray", f"#key_file {name}.key #joint Arm #box 1 #end")
        self.write("all.ray", STAGE + '#model a.ray #model a.ray #model b.ray #joint "a b" #end')
        scene, _ = self.export("a", "--in", "all.ray")
        self.assertEqual(scene.joints, ["Arm", "Arm", "Arm_2", "a_b"])
        pose = self.pose("--in", "out/my film.ray", "--time", 0.5)
        self.assertEqual([world[0][3] for _, world in pose], [1, 1, 2, 0])

    def test_set_operations_stay_where_the_courses_can_draw_them(self):
        still = ["--in", self.write("still.ray", CUT.replace("#joint drill", "#begin"))]
        scene, _ = self.export("c", *still, "--strict")
        self.assertEqual((scene.seen["#shape_difference"], scene.seen["#shape_triangle"]), (1, 0))
        self.assert_same_picture(still, share=0)
        moving = ["--in", self.write("cut.ray", CUT),
                  "--key", self.write("cut.key", clip(key(), key(1), names="drill"))]
        self.export("c", *moving, says="a joint moves inside a set operation")
        self.assert_same_picture(moving, 0.4, share=0)
        self.export("a", *moving, says="keep their first shape")
        self.assert_same_picture(moving)

    def test_an_imported_mesh_that_is_drawn_often_is_written_once(self):
        self.write("quad.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n")
        self.write("vase.ray", "#model quad.obj #lathe 0 0 .2 0 .1 .3 .2 .5 0 .6")
        source = ["--in", self.write("a.ray", STAGE + "#repeat 20 #model vase.ray at 0 0 2 "
                                     "#rotate y 18 #end")]
        for dialect in "abc":
            scene, _ = self.export(dialect, *source)
            self.assertEqual((scene.seen["#ray_file"], scene.seen["#ray_file_instance"]), (1, 20))
            self.assert_same_picture(source)

    def test_it_says_what_is_lost_and_strict_writes_nothing(self):
        self.write("a.ray", STAGE + "#define_material m noise 1 #box 1 paint m "
                   "#lamp 0 5 0 size 1")
        shot = {"version": 1, "scene": "a.ray", "options": {"camera": "orbit", "duration": 1},
                "materials": {"m": {"colour": [[0, [1, 0, 0]], [1, [0, 1, 0]]]}}}
        flags = ["--shot", self.write("a.json", json.dumps(shot))]
        self.keyrender("convert", *flags, "--strict", "--out", "b.ray", status=3)
        self.assertEqual(self.files(), ["a.json", "a.ray"])
        _, said = self.export("c", *flags)
        for loss in "noise", "shadows are hard", "the camera stays", "the materials stay":
            self.assertIn(loss, said)

    def test_other_peoples_files_are_spared(self):
        source = ["--in", self.write("arm.ray", ARM), "--key", self.write("spin.key", SPIN)]
        self.write("mine.key", "not an input")
        for _ in range(2):
            self.keyrender("convert", *source, "--out", "spin.ray", "--out", "mine.ray")
        self.keyrender("convert", *source, "--out", "arm.ray", status=4)
        self.assertEqual(self.files(), ["arm.ray", "mine-2.key", "mine.key", "mine.ray",
                                        "spin-2.key", "spin.key", "spin.ray"])
        self.assertEqual(self.read("mine.key"), b"not an input")

    def test_the_judge_refuses_another_dialect(self):
        for dialect in "abc":
            self.export(dialect, "--in", self.write("a.ray", STAGE + "#box 1 rotate 9"))
            for other in set("abc") - {dialect}:
                with self.assertRaises(strict.Refused):
                    strict.Scene(self.folder / "out/my film.ray", other)
