"""A scene gives one picture, in any dialect, and however it was saved or typed."""
import re

from harness import DATA, Case, clip, key

CLEAN = """#camera 0 2 10 0 -0.2 -1 0 1 0 0.6
#light_dir 1.0 1.0 1.0 -1 -2 -3
#texture Maps/Check.png
#material_num 2
#material 0 0 0 0 0 0 1 0.5 0.2 0.1 0.1 0.1 64 0.25 0.25 0.25 1.2 -1 !!
#material 0 0 0 0 0 0 1 1 1 0 0 0 0 0 0 0 1 0 !!
#vertex -4 -1 3 0 1 0 0 1
#vertex 4 -1 3 0 1 0 1 1
#vertex 0 -1 -5 0 1 0 0.5 0
#ray_file Parts/Ball.ray
#key_file Move.key
#shape_triangle 1 0 1 2
#group_begin 1 0.5 0 -2 0 1 0 0 0 0 1 0 0 0 0 1
#shape_box 0 0 0 0 1 2 1
#group_end
#joint_begin Slide
#ray_file_instance 0
#joint_end
"""
KEYS = clip(key(x=1, degrees=-20), key(x=3, degrees=40), names="Slide")
LINES = CLEAN.splitlines(keepends=True)

TYPINGS = {
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "old mac": lambda t: ("// note\n" + t).replace("\n", "\r"),
    "bom": lambda t: "\ufeff" + t,
    "utf-16": lambda t: t.encode("utf-16"),
    "utf-16 without a mark": lambda t: t.encode("utf-16-be"),
    "utf-32": lambda t: t.encode("utf-32"),
    "windows-1252": lambda t: ("// café\n" + t.replace(" -", "\xa0–")).encode("cp1252"),
    "tabs": lambda t: t.replace(" ", "\t"),
    "no-break spaces": lambda t: t.replace(" ", "\xa0\u200b"),
    "one line": lambda t: t.replace("\n", " ").strip(),
    "pasted minus": lambda t: t.replace("-", "−"),
    "float suffix": lambda t: re.sub(r"(\d\.\d+)(?=\s)", r"\1f", t),
    "commas between": lambda t: re.sub(r"(\d) (?=[-\d])", r"\1, ", t),
    "comments": lambda t: "#### Mine\n" + t.replace("\n", "// #camera 1\n/* 2\n3 */ # 4\n"),
    "upper case": lambda t: re.sub(r"#\w+", lambda m: m[0].upper(), t),
    "lower case": str.lower,
    "title": lambda t: "Camera test, assignment 3\n" + t,
    "dos end": lambda t: t + "\x1a",
    "quoted names": lambda t: t.replace("Slide", "“Slide”"),
}

REWRITES = {
    "wrong count": CLEAN.replace("_num 2", "_num 7"),
    "late declarations": "".join(LINES[11:] + LINES[:11]),
    "backslashes": CLEAN.replace("/", "\\"),
    "quoted path": CLEAN.replace("Parts/Ball.ray", '"my parts/a ball.ray"'),
    "curly quotes": CLEAN.replace("Parts/Ball.ray", "“my parts/a ball.ray”"),
    "bare path with spaces": CLEAN.replace("Parts/Ball.ray", "my parts/a ball.ray"),
    "another machine's path": CLEAN.replace("Move.key", "C:\\Users\\me\\Move.key"),
    "material strings": CLEAN.replace("!!", "!my wood!", 1).replace("!!", ""),
    "negative sizes": CLEAN.replace("0 1 2 1", "0 -1 2 -1"),
    "oldest material": CLEAN.replace("0 0 0 0 0 0 1 0.5 0.2 0.1 0.1 0.1 64 0.25 0.25 0.25",
                                     "0 0 0 1 0.5 0.2 0.1 0.1 0.1 0 0 0 0.5 0.25"),
    "dialect B": "".join(LINES[:1] + ["#light_dir 0 0 0 1 1 1 1 1 1 -1 -2 -3\n"] + LINES[2:6]
                         + LINES[9:11] + ["#shape_triangles_begin 1\n"] + LINES[6:9]
                         + ["#cluster_begin #shape_triangle 0 1 2 #cluster_end\n",
                            "#shape_triangles_end\n"] + LINES[12:]),
    "dialect C": "".join(LINES[:11]) + """
        #shape_triangles 1 #shape_list_begin #shape_triangle 0 1 2 #shape_list_end
        #static_affine 1 0 0 0 0.5 1 0 0 0 0 1 0 -2 0 0 1 #shape_box 0 0 0 0 1 2 1
        #dynamic_affine Slide #ray_file_instance 0""",
}


class Forms(Case):
    def setUp(self):
        super().setUp()
        ball = ("#camera 0 0 0 0 0 0 0 0 0 0 #light_dir 9 9 9 0 0 -1\n"
                "#material 0 0 0 0 0 0 0 1 0 0 0 0 1 0 0 0 1 -1 !! #shape_cone 0 0 0 0 1 2")
        self.write("Parts/Ball.ray", ball)
        self.write("my parts/a ball.ray", ball)
        self.write("Maps/Check.png", (DATA / "ray/checker.png").read_bytes())
        self.clean = self.picture(CLEAN, KEYS, "--strict")

    def picture(self, scene, keys, *flags, **options):
        self.write("Move.key", keys)
        return self.still(self.write("a.ray", scene), "--time", 0.2, *flags, **options)

    def test_typings(self):
        for name, retype in TYPINGS.items():
            with self.subTest(name):
                self.assertEqual(self.picture(retype(CLEAN), retype(KEYS)), self.clean)

    def test_rewrites(self):
        for name, scene in REWRITES.items():
            with self.subTest(name):
                self.assertNotEqual(scene, CLEAN)
                self.assertEqual(self.picture(scene, KEYS), self.clean)

    def test_keys_by_rows(self):
        rows = ["{0} {4} {8} {12} {1} {5} {9} {13} {2} {6} {10} {14} 0 0 0 1\n".format(*k.split())
                for k in KEYS.splitlines()[4:]]
        self.assertEqual(self.picture(CLEAN, clip(*rows, names="Slide"), says="read by rows"),
                         self.clean)

    def test_the_oldest_dialect_s_default_material(self):
        scene = LINES[0] + LINES[1] + "#ambient 1 1 1 #shape_sphere {} 0 0 0 2\n"
        material = "#material .2 .2 .2 .8 .8 .8 .8 .8 .8 0 0 0 1 0 1 -1 !!"
        self.assertEqual(self.picture(scene.format(-1), KEYS),
                         self.picture(scene.format(0) + material, KEYS))

    def test_textures_in_every_format(self):
        clean = self.decode("still.bmp")
        for name, pixels, levels in [("a.bmp", "bgr24", 0), ("b.bmp", "bgra", 0),
                                     ("a.png", "rgba", 0), ("b.png", "rgb48be", 1),
                                     ("a.jpg", "yuvj420p", 6), ("b.jpg", "yuvj444p", 6)]:
            with self.subTest(name):
                self.tool("ffmpeg", "-v", "error", "-i", "Maps/Check.png", "-pix_fmt", pixels,
                          "-q:v", 2, name)
                self.write("misnamed.bmp", self.read(name))
                self.picture(CLEAN.replace("Maps/Check.png", "misnamed.bmp"), KEYS)
                apart = max(abs(a - b) for a, b in zip(self.decode("still.bmp"), clean))
                self.assertLessEqual(apart, levels)
                self.write("misnamed.bmp", self.read(name)[:len(self.read(name)) // 2])
                self.keyrender("check", "--in", "a.ray", status=3,
                               says="a.ray:3:10: error: the picture 'misnamed.bmp' is damaged")
