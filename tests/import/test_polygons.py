"""OBJ, MTL, PLY and STL as programs really write them."""
import struct
from math import cos, pi, sin

from harness import SMALL

from models import (BLACK, BLUE, CORNERS, GREEN, QUARTER_COLOURS, QUARTERS, RED, WHITE, ModelCase,
                    png, quartered)

VERTICES = "".join("v %d %d %d\n" % corner for corner in CORNERS)
UVS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
OBJ = "mtllib a.mtl\n" + VERTICES + UVS + "usemtl m\nf 1/1 2/2 3/3 4/4\n"
ORANGE = [(255, 128, 0)] * 4


class Obj(ModelCase):
    def setUp(self):
        super().setUp()
        self.write("t.png", QUARTERS)
        self.write("a.mtl", "newmtl m\nmap_Kd t.png\n")

    def test_spellings(self):
        self.write("b c.mtl", "")
        for text in ("\ufeff" + OBJ.replace("\n", " \r\n\t "), OBJ.replace("\n", "\r"),
                     OBJ.encode("utf-16"), OBJ.replace("\n", " # note\n"), OBJ.rstrip() + "\x1a",
                     OBJ.replace(" 2/2", " \\\n2/2"), OBJ.replace("a.mtl", "b c.mtl a.mtl"),
                     OBJ.replace("v 2 2 0", "v +2. .2E+01"), OBJ.replace("v 2 2", "v 2,0 2.0D0"),
                     OBJ.replace("v 2 2 0", "v 4 4 0 2"), OBJ.replace("vt 1 0", "vt 1"),
                     OBJ.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 -2/-2/ -1/-1") + VERTICES,
                     OBJ.replace(" 1/1", " 1/1/1") + "vn -1.#IND00 nan 0\n",
                     "g\ns off\nusemtl m\nf 1/1 2/2 3/3 4/4\nmtllib a.mtl\n" + VERTICES + UVS):
            with self.subTest(text):
                self.assert_shows(self.write("a.obj", text), QUARTER_COLOURS)

    def test_materials(self):
        self.write("a.obj", OBJ)
        self.write("kit/my t.png", quartered(*[(*RED, alpha) for alpha in (255, 0, 0, 255)]))
        self.write("mask.png", quartered(WHITE, BLACK, BLACK, WHITE))
        self.tool("ffmpeg", "-v", "error", "-i", "t.png", "t.tga")
        for statements, expected in (
                ("Kd 0.8", [(204,) * 3] * 4), ("kd 1 .5 0\nPr .5\naniso 0\nanisor 0", ORANGE),
                ("Kd 0 0 0\nillum 4\nTf 1 1 1\nmap_Kd t.tga", QUARTER_COLOURS),
                ("Kd 1 .5 0\nd 1\nTr 1", ORANGE), ("Kd 1 0 0\nTr 0.2", [(204, 0, 0)] * 4),
                ("map_Kd -o 0.5 t.png", [GREEN, RED, WHITE, BLUE]),
                ("map_Kd -s 0.5 0.5 -o 0 0.5 0 -bm 1 t.png", [RED] * 4),
                ("map_Kd -clamp on -o 1 0 t.png", [GREEN, GREEN, WHITE, WHITE]),
                ("Kd 0\nmap_Ke t.png", QUARTER_COLOURS),
                ("Kd 1 0 0\nmap_d mask.png", [RED, BLACK, BLACK, RED]),
                ('map_Kd Kit\\My T.png\nmap_d "kit/my t.png"', [RED, BLACK, BLACK, RED])):
            with self.subTest(statements):
                self.write("a.mtl", f"  newmtl m \r\n\t{statements} \r\n")
                self.assert_shows("a.obj", expected)

    def test_a_bump_map_may_hold_normals_or_heights(self):
        self.write("a.obj", OBJ)
        self.write("a.mtl", "newmtl m\nKd 1\nmap_Bump -bm 1.0 n.png\n")
        for texel, grey in ((204, 128, 229), 204), ((204, 204, 204), 255):  # (0.6, 0, 0.8); level
            self.write("n.png", png([[texel]]))
            self.assert_shows("a.obj", [(grey,) * 3] * 4)

    def test_what_is_left_out_is_named(self):
        for obj, mtl, says in (
                (OBJ + "l 1 2\ncurv 0 1 1 2\n", "", "left out: points and lines; the statement"),
                (OBJ, "map_Ks t.png", "left out: the .mtl statement 'map_Ks'"),
                (OBJ, "Kd spectral a.rfl", "the Kd of 'm', which is not plain numbers"),
                (OBJ, "Tr 1", "'Tr 1' would make the material 'm' invisible"),
                (OBJ, "map_Ke lost.png\nKe 1", "cannot find the texture 'lost.png'"),
                (OBJ + "usemtl n\nf 1 1 1\n", "", "no .mtl file defines the material 'n'"),
                (OBJ.replace("a.mtl", "old.mtl"), "", "'old.mtl' is not there, so 'a.mtl' is")):
            self.write("a.mtl", f"newmtl m\nKd 1 .5 0\n{mtl}\n")
            self.assert_shows(self.write("a.obj", obj), ORANGE, says=says)

    def test_vertex_colours(self):
        for colour in "1 0.5 0", "255 128 0":
            text = VERTICES.replace("\n", f" {colour}\n") + "f 1 2 3 4\n"
            self.assert_shows(self.write("a.obj", text), ORANGE)

    def test_a_concave_face_keeps_its_notch(self):
        points = [(2, 0), (0, 0), (0, 2), (-2, 2), (-2, -2), (2, -2)]
        self.write("a.mtl", "newmtl m\nKd 1\n")
        text = "mtllib a.mtl\nusemtl m\n" + "".join(f"v {x} {y} 0\n" for x, y in points)
        self.assert_shows(self.write("a.obj", text + "f 1 2 3 4 5 6\n"),
                          [WHITE, BLACK, WHITE, WHITE])

    def test_a_far_mesh_keeps_its_shape(self):
        def cone(x, z):
            rim = [f"v {x + cos(pi * i / 6)} 0 {z - sin(pi * i / 6)}\n" for i in range(12)]
            faces = [f"f {i + 1} {(i + 1) % 12 + 1} 13\n" for i in range(12)]
            return self.still(self.write("a.obj", "".join(rim + faces) + f"v {x} 1 {z}\n"))
        near, far = cone(0, 0), cone(500000, -4000000)
        self.assertLess(sum(abs(a - b) > 2 for a, b in zip(near, far)), 10)

    def test_errors_are_located(self):
        for line, says in (("f 1 2 9", "a.obj:5:7: error: this mesh cannot be read: a face names "
                                       "vertex 9, but there are 4"),
                           ("f 0 1 2", "counted from 1"), ("f 1 2 x", "a.obj:5:7: error"),
                           ("v 0 inf 0", "not finite"), ("v 1 two 3", "a.obj:5:5: error"),
                           ("l 1 2", "it has no faces; left out: points and lines")):
            self.assert_refused("a.obj", VERTICES + line, says)

    def test_its_materials_are_inputs_and_stay_inside_the_root(self):
        name = self.write("inside/b.obj", OBJ.replace("a.mtl", "../a.mtl"))
        self.keyrender("pose", "--in", name, "--root", "inside", says="cannot find '../a.mtl'")
        stamps = set()
        for note in "", "# changed\n":
            self.write("a.mtl", "newmtl m\n" + note)
            self.keyrender("--in", name, *SMALL, "--out", "a.png")
            stamps.add(self.read("a.png"))
        self.assertEqual(len(stamps), 2)


def ply(form, vertex="", face="", notes="", code="float"):
    def declare(names):
        return "".join(f"property {name}\n" for name in names.split(",") if name)
    return (f"ply\nformat {form} 1.0\n{notes}element vertex 4\n"
            + declare(f"{code} x,{code} y,{code} z," + vertex) + "element face 1\n"
            + declare("list uchar int vertex_indices," + face) + "end_header\n")


def rows(more=""):
    return "".join(f"{x} {y} {z} {more}\n" for x, y, z in CORNERS)


class Ply(ModelCase):
    RGB = "uchar red,uchar green,uchar blue"

    def test_colours_of_vertices_and_of_faces(self):
        for text in (ply("ascii", vertex=self.RGB) + rows("255 128 0") + "4 0 1 2 3\n",
                     ply("ascii", vertex="float r,float g,float b,uchar alpha,float quality")
                     + rows("1 .5 0 0 7") + "4 0 1 2 3",
                     ply("ascii", face=self.RGB) + rows() + "4 0 1 2 3 255 128 0\n"):
            self.assert_shows(self.write("a.ply", text.replace("\n", "\r\n")), ORANGE)

    def test_texture_coordinates_of_vertices_and_of_corners(self):
        self.write("my t.png", QUARTERS)
        notes = "comment TextureFile my t.png\n"
        for text in (ply("ascii", vertex="float s,float t", notes=notes)
                     + "".join(f"{x} {y} 0 {x > 0:d} {y > 0:d}\n" for x, y, _ in CORNERS)
                     + "4 0 1 2 3\n",
                     ply("ascii", face="list uchar float texcoord", notes=notes) + rows()
                     + "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"):
            self.assert_shows(self.write("a.ply", text), QUARTER_COLOURS)

    def test_binary_data_may_start_with_a_line_feed(self):
        for form, order, code, name in (("binary_little_endian", "<", "f", "float32"),
                                        ("binary_big_endian", ">", "d", "double"),
                                        ("binary_little_endian", "<", "h", "short")):
            data = b"".join(struct.pack(f"{order}3{code}", *corner) for corner in CORNERS)
            data = b"\n" + data[1:] if code == "f" else data
            file = (ply(form, face=self.RGB, code=name).encode() + data
                    + struct.pack(f"{order}B4i3B", 4, 0, 1, 2, 3, 255, 128, 0))
            self.assert_shows(self.write("a.ply", file + b"\n"), ORANGE)
            self.assert_refused("a.ply", file[:-1], "it is cut short")

    def test_strips_may_come_before_their_vertices(self):
        text = ("ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\n"
                "element vertex 4\nproperty int x\nproperty int y\nproperty int z\n"
                "element edge 1\nproperty int vertex1\nend_header\n5 0 1 3 2 -1\n" + rows() + "0\n")
        self.assert_shows(self.write("a.ply", text), [(217,) * 3] * 4, says="its 'edge' elements")

    def test_what_the_header_does_not_account_for_is_named(self):
        face = "4 0 1 2 3\n"
        for text, says in ((ply("ascii") + rows() + 2 * face, "the lines after those"),
                           (ply("ascii", notes="proprety x\n") + rows() + face, "'proprety'")):
            self.assert_shows(self.write("a.ply", text), [(217,) * 3] * 4, says=says)

    def test_errors_are_located(self):
        self.assert_refused("a.ply", ply("ascii") + rows() + "3 0 1 4\n", "a.ply:14:1: error")
        self.assert_refused("a.ply", ply("ascii", code="real"), "a.ply:4:10: error")


class Stl(ModelCase):
    TRIANGLE = [(0, -4, 0), (4, 0, 0), (0, 4, 0)]

    def binary(self, title=b"", colour=0, count=1):
        corners = [value for corner in self.TRIANGLE for value in corner]
        return title.ljust(80) + struct.pack("<I12fH", count, 0, 0, 0, *corners, colour)

    def test_spellings(self):
        text = ("solid my vertex part\n facet normal nan 0 1\n  outer loop\n"
                + "".join("   vertex %e %e %e\n" % corner for corner in self.TRIANGLE)
                + "  endloop\n endfacet\nendsolid my vertex part\n")
        for file in (text, text.upper(), text.replace("\n", " "), text.encode("utf-16"),
                     "\nsolid\nendsolid\n" + text, self.binary(), self.binary(b"solid a"),
                     self.binary(b"solid a") + bytes(999), self.binary(count=0)):
            with self.subTest(file):
                self.assert_shows(self.write("a.STL", file), [BLACK, (217,) * 3] * 2)
        self.assert_refused("a.stl", self.binary(count=2), "states 2 facets, and has room for 1")
        self.assert_refused("a.stl", text[:text.index("endloop")], "in the middle of a facet")

    def test_colours_by_both_customs(self):
        title = b"COLOR=\0\xff\0\xff"
        for file, colour in ((self.binary(colour=0x801F), BLUE), (self.binary(title, 0x1F), RED),
                             (self.binary(title, 0x8000), GREEN)):
            self.assert_shows(self.write("a.stl", file), [BLACK, colour] * 2)
