"""Pictures that are valid but wrong get a warning, and the flag that it names cures them."""
import json

from harness import DATA, Case

ASPECTS = [(160, 120), (160, 90), (90, 160), (400, 40)]
CODES = {"behind-wall", "outside-wall", "inside-out", "washed-out", "all-in-shadow"}

WALL = "#material 0 0 0  .3 .3 .3  .6 .6 .5  0 0 0  1  0 0 0  1 -1 !wall!\n"
RED = "#material 0 0 0  .3 0 0  .9 .1 .1  0 0 0  1  0 0 0  1 -1 !red!\n"
BALL = "#shape_sphere 1  0 0 0  1\n"
LAMP = "#ambient .4 .4 .4  #light_point 1 1 1  0 2 2  1 0 0\n"


def camera(z):
    return f"#camera 0 0 {z}  0 0 -1  0 1 0  0.6\n"


def inward_cube(side, material=0):
    """Twelve triangles whose fronts and normals point in."""
    text = ""
    for face in range(6):
        axis, sign = face // 2, (-1, 1)[face % 2]
        text += f"#shape_triangles_begin {material}\n"
        for u, v in (-1, -1), (-1, 1), (1, 1), (1, -1):
            point, normal = [0, 0, 0], [0, 0, 0]
            point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3] = sign, u * sign, v
            normal[axis] = -sign
            numbers = [x * side / 2 for x in point] + normal + [0, 0]
            text += f"#vertex {' '.join(map(str, numbers))}\n"
        text += "#shape_triangle 0 1 2  #shape_triangle 0 2 3  #shape_triangles_end\n"
    return text


def box_room():
    """Six slabs of material 0 round a space of side 8."""
    return "".join(f"#shape_box 0  {x} 0 0  .1 8 8  #shape_box 0  0 {x} 0  8 .1 8  "
                   f"#shape_box 0  0 0 {x}  8 8 .1\n" for x in (-4, 4))


SHINY = "#material 0 0 0  .2 .2 .3  .1 .1 .2  1 1 1  50  0 0 0  1 -1 !paint!\n"
# The scene, the code of its warning, and the flags that cure it.
WRONG = [
    (camera(9) + LAMP + WALL + RED + inward_cube(8) + BALL, "behind-wall", ["--viewer"]),
    (camera(24) + LAMP + WALL + RED + inward_cube(8) + BALL, "behind-wall", ["--cull"]),
    (camera(9) + "#light_dir 1 1 1 0 0 -1\n" + WALL + inward_cube(2), "inside-out",
     ["--two-sided"]),
    (camera(9) + "#light_dir 1 1 1 0 -1 -2\n" + WALL + RED + inward_cube(1.5, 1)
     + "#shape_box 0  0 0 -3  30 30 1", "inside-out", ["--two-sided"]),
    (camera(3) + LAMP + WALL + RED + "#shape_box 0  0 0 0  8 8 8  #shape_sphere 1  0 0 0  .2",
     "inside-out", ["--two-sided"]),
    (camera(3) + LAMP + SHINY + box_room(), "washed-out", ["--depth", "0"]),
    (camera(5) + LAMP + "#background 1 1 1" + WALL + SHINY + BALL, "washed-out", ["--viewer"]),
    (camera(3.5) + "#ambient .2 .2 .2 #light_dir 1 1 1 0 -1 -2\n" + WALL + RED + box_room() + BALL,
     "all-in-shadow", ["--viewer"]),
]
RIGHT = [
    camera(3.5) + LAMP + WALL + RED + inward_cube(8) + BALL,
    camera(3.5) + LAMP + WALL + RED + box_room() + BALL,
    camera(4) + "#background 1 1 1  #sun 1 2 3  #sphere 1 paint mirror colour 1",
    camera(4) + "#background 1 1 1  #sun 1 2 3  #box 9 9 .1 paint glass colour 1",
    camera(4) + "#sun 1 2 3  #sphere 50 paint glow colour .3 .5 .9  #sphere 1 paint glow",
    "#view 0 9 20 towards 0 16 0 #studio #floor 9999 #sphere 99 paint glow colour .3 .5 .9",
    "#view 0 9 20 towards 0 10 0 #sun 0 1 0 #ambient 1 1 1 #floor 9999 #sphere 99 colour .3 .5 .9",
    camera(4) + "#studio  #polygon -9 -9 9 -9 0 9  #circle 1 colour 1 0 0",
    camera(4) + "#ambient .3 .3 .3  #sun 0 1 -3  #sphere 1",
]


class Advice(Case):
    def advice(self, *flags):
        report = json.loads(self.keyrender("check", "--json", *flags).stdout)
        return {item["code"]: item["message"] for item in report["diagnostics"]
                if item["code"] in CODES}

    def test_each_fault_is_named_at_any_aspect_with_its_cure(self):
        for text, code, cure in WRONG:
            scene = ["--in", self.write("a.ray", text)]
            for width, height in ASPECTS:
                with self.subTest(code=code, text=text[:60], width=width, height=height):
                    size = ["--width", width, "--height", height]
                    advice = self.advice(*scene, *size)
                    self.assertEqual(list(advice), [code])
                    self.assertIn(" ".join(cure), advice[code])
                    self.assertEqual(self.advice(*scene, *size, *cure), {})

    def test_a_wall_that_faces_the_camera_has_no_flag(self):
        text = camera(6) + LAMP + WALL + RED + box_room() + BALL
        advice = self.advice("--in", self.write("a.ray", text))
        self.assertEqual(list(advice), ["outside-wall"])
        self.assertIn("move the camera", advice["outside-wall"])

    def test_rendering_warns_too_and_can_be_told_not_to(self):
        scene = self.write("a.ray", WRONG[0][0])
        for renderer in "ray", "gl":
            self.still(scene, "--renderer", renderer, says="--viewer")
        self.still(scene, "--strict", "--no-warn", "behind-wall")

    def test_only_the_ray_tracer_has_mirrors(self):
        scene = self.write("a.ray", camera(3) + LAMP + SHINY + box_room())
        self.assertEqual(self.advice("--in", scene, "--renderer", "gl"), {})

    def test_a_crowd_of_small_things_does_not_hide_the_wall(self):
        crowd = "#repeat 5000 #sphere .01 at 0 0 2 #rotate 1 1 0 7 #end"
        self.assertIn("behind-wall", self.advice("--in", self.write("a.ray", WRONG[0][0] + crowd)))

    def test_scenes_that_look_right_get_none(self):
        for text in RIGHT:
            for width, height in ASPECTS:
                with self.subTest(text=text[-60:], width=width, height=height):
                    self.assertEqual(self.advice("--in", self.write("a.ray", text),
                                                 "--width", width, "--height", height), {})

    def test_the_examples_get_none(self):
        for path in sorted(DATA.glob("ray/*.ray")):
            self.assertEqual(self.advice("--in", path), {}, path)
        for name in "foundry", "parade", "robot", "runner", "transformer":
            self.assertEqual(self.advice("--shot", DATA / f"shot/{name}.json"), {}, name)
