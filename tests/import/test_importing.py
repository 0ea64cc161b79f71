"""Meshes and height fields, from files that the tests write."""
import base64
import json
import struct
import zlib
from math import cos, radians, sin

from harness import CAMERA, LIGHT, SMALL, Case

CORNERS = [(-2, -2, 0), (2, -2, 0), (2, 2, 0), (-2, 2, 0)]
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
OBJ = ("".join("v %d %d %d\n" % corner for corner in CORNERS)
       + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nmtllib square.mtl\nusemtl m\nf 1/1 2/2 3/3 4/4\n")
MTL = "newmtl m\nKd 1 1 1\nmap_Kd Maps\\Picture.png\n"


def png(rows):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    pixels = b"".join(b"\0" + bytes(level for pixel in row for level in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(pixels)) + chunk(b"IEND"))


QUARTERS = png([[RED] * 4 + [GREEN] * 4] * 4 + [[BLUE] * 4 + [WHITE] * 4] * 4)


def gltf():
    """A textured square on a node that turns a right angle in 2 s. Returns JSON and buffer."""
    half = radians(45)
    arrays = [("VEC3", 5126, "f", CORNERS), ("VEC2", 5126, "f", [(0, 1), (1, 1), (1, 0), (0, 0)]),
              ("SCALAR", 5125, "I", [(i,) for i in (0, 1, 2, 0, 2, 3)]),
              ("SCALAR", 5126, "f", [(0,), (2,)]),
              ("VEC4", 5126, "f", [(0, 0, 0, 1), (0, 0, sin(half), cos(half))]),
              ("VEC4", 5121, "B", [(0, 0, 0, 0)] * 4), ("VEC4", 5126, "f", [(1, 0, 0, 0)] * 4),
              ("MAT4", 5126, "f", [[i % 5 == 0 for i in range(16)]])]
    parts = [b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
             for _, _, code, rows in arrays] + [QUARTERS + bytes(-len(QUARTERS) % 4)]
    buffer = b"".join(parts)
    return {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "mill", "mesh": 0, "children": [1]},
                  {"name": "tip", "translation": [3, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1},
                                    "indices": 2, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": len(arrays), "mimeType": "image/png"}],
        "animations": [{"samplers": [{"input": 3, "output": 4}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}],
        "accessors": [{"bufferView": i, "type": shape, "componentType": kind, "count": len(rows)}
                      for i, (shape, kind, _, rows) in enumerate(arrays)],
        "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, parts[:i])), "byteLength": len(p)}
                        for i, p in enumerate(parts)],
        "buffers": [{"byteLength": len(buffer)}]}, buffer


def glb(document, buffer):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = (struct.pack("<I4s", len(text), b"JSON") + text
            + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer)
    return struct.pack("<4sII", b"glTF", 2, len(body) + 12) + body


def animated(path, curve, times, values, code="f"):
    """gltf() with other keys, for the second node. Their buffer is in the JSON."""
    document, buffer = gltf()
    data = struct.pack(f"<{len(times)}f", *times) + b"".join(
        struct.pack(f"<{len(row)}{code}", *row) for row in values)
    document["buffers"] = [
        {"byteLength": len(b), "uri": "data:application/octet-stream;base64,"
         + base64.b64encode(b).decode()} for b in (buffer, data)]
    document["bufferViews"].append({"buffer": 1, "byteLength": len(data)})
    view = len(document["bufferViews"]) - 1
    document["accessors"][3].update(bufferView=view, count=len(times))
    document["accessors"][4].update(
        bufferView=view, byteOffset=4 * len(times), count=len(values), normalized=code != "f",
        type=f"VEC{len(values[0])}", componentType={"f": 5126, "h": 5122}[code])
    document["animations"][0]["samplers"][0]["interpolation"] = curve
    document["animations"][0]["channels"][0]["target"] = {"node": 1, "path": path}
    return document


class Importing(Case):
    def quarters(self, model, *flags, **options):
        """The colours at x and y of -1 and 1, in reading order, under a light from the front."""
        scene = self.write("scene.ray", f"{CAMERA}{LIGHT}{model}")
        pixels = self.still(scene, "--time", 0, *flags, **options)[-64 * 48 * 3:]
        return [tuple(pixels[3 * (64 * y + x):][:3][::-1]) for y in (32, 16) for x in (24, 40)]

    def write_obj(self, folder="kit"):
        self.write(f"{folder}/maps/picture.png", QUARTERS)
        self.write(f"{folder}/square.mtl", MTL)
        return self.write(f"{folder}/square.obj", "\ufeff" + OBJ)

    def test_a_texture_is_upright_in_every_format(self):
        document, buffer = gltf()
        names = [self.write_obj(), self.write("a.glb", glb(document, buffer))]
        document["buffers"][0]["uri"] = self.write("my a.bin", buffer).replace(" ", "%20")
        self.write("my picture.png", QUARTERS)
        inline = "data:image/png;base64," + base64.b64encode(QUARTERS).decode()
        for name, uri in ("b.gltf", "my%20picture.png"), ("c.gltf", inline):
            names.append(self.write(name, json.dumps({**document, "images": [{"uri": uri}]})))
        for name in names:
            self.assertEqual(self.quarters(f"#model {name}", "--strict"),
                             [RED, GREEN, BLUE, WHITE], name)

    def test_ply_colours_and_stl_faces(self):
        ply = ("ply\nformat ascii 1.0\nelement vertex 4\n"
               + "".join(f"property float {axis}\n" for axis in "xyz")
               + "".join(f"property uchar {c}\n" for c in ("red", "green", "blue"))
               + "element face 1\nproperty list uchar int vertex_index\nend_header\n"
               + "".join("%d %d %d 0 255 0\n" % corner for corner in CORNERS) + "4 0 1 2 3\n")
        self.assertEqual(self.quarters("#model " + self.write("a.ply", ply)), [GREEN] * 4)
        stl = bytes(80) + struct.pack("<I12fH", 1, 0, 0, 0, 0, -4, 0, 4, 0, 0, 0, 4, 0, 0)
        lit = [max(colour) > 100 for colour in self.quarters("#model " + self.write("a.STL", stl))]
        self.assertEqual(lit, [False, True, False, True])

    def test_a_mesh_alone_is_framed_and_lit(self):
        pixels = self.still(self.write_obj(), "--strict")[-64 * 48 * 3:]
        red = [i for i in range(0, len(pixels), 3) if pixels[i + 2] > 150 and pixels[i + 1] < 30]
        self.assertGreater(len(red), 64 * 48 / 16)

    def test_gltf_nodes_play_and_a_skin_warns(self):
        document, buffer = gltf()
        self.write("a.glb", glb(document, buffer))
        tip = dict(self.pose("--in", "a.glb", "--time", 0.5))["tip"]
        self.assertAlmostEqual(tip[0][3], 3 * cos(radians(22.5)), 5)
        self.assertAlmostEqual(tip[1][3], 3 * sin(radians(22.5)), 5)
        document["skins"] = [{"joints": [1], "inverseBindMatrices": 7}]
        document["nodes"][0]["skin"] = 0
        document["meshes"][0]["primitives"][0]["attributes"].update(JOINTS_0=5, WEIGHTS_0=6)
        self.keyrender("pose", "--in", self.write("a.glb", glb(document, buffer)),
                       says="warning: its skin is dropped")

    def last_joint(self, document, time, *flags):
        name = self.write("a.gltf", json.dumps(document))
        return self.pose("--in", name, "--time", time, "--strict", *flags)[-1][1]

    def test_step_keys_jump_on_their_frame(self):
        document = animated("translation", "STEP", [0, 0.1, 1], [(1, 0, 0), (2, 0, 0), (5, 0, 0)])
        for time, wrap, x in ((2 / 30, "loop", 1), (0.1, "loop", 2), (0.9, "loop", 2),
                              (0.1, "clamp", 2), (1, "clamp", 5)):
            self.assertAlmostEqual(self.last_joint(document, time, "--wrap", wrap)[0][3], x, 5)

    def test_cubic_keys_follow_their_tangents(self):
        # x is t cubed, and y is t squared minus t; the outer tangents have no effect.
        document = animated("translation", "CUBICSPLINE", [0, 2],
                            [(9, 9, 9), (0, 0, 0), (0, -1, 0), (12, 3, 0), (8, 2, 0), (9, 9, 9)])
        for t in 0.25, 1.5:
            world = self.last_joint(document, t)
            self.assertAlmostEqual(world[0][3], t ** 3, 5)
            self.assertAlmostEqual(world[1][3], t * t - t, 5)

    def test_packed_turns_move_the_right_one_of_two_namesakes(self):
        document = animated("rotation", "LINEAR", [0, 3],
                            [(0, 0, 0, 32767), (0, 0, -23170, 23170)], "h")
        document["nodes"][1]["name"] = "mill"
        document["nodes"].append({"name": "mill"})
        document["scenes"][0]["nodes"] = [2, 0]
        world = self.last_joint(document, 1)
        self.assertAlmostEqual(world[1][0], -0.5, 5)
        self.assertEqual([row[3] for row in world[:3]], [3, 0, 0])

    def test_sparse_keys_replace_their_elements(self):
        document = animated("translation", "LINEAR", [0, 2], [(1, 0, 0), (1, 0, 0)])
        document["accessors"][4]["sparse"] = {  # the index 1, and the corner (-2, -2, 0)
            "count": 1, "indices": {"bufferView": 2, "byteOffset": 4, "componentType": 5125},
            "values": {"bufferView": 0}}
        self.assertEqual([row[3] for row in self.last_joint(document, 1)[:3]], [-0.5, -1, 0])

    def test_keys_out_of_order_are_an_error(self):
        document = animated("scale", "LINEAR", [1, 0], [(1, 1, 1), (2, 2, 2)])
        self.keyrender("pose", "--in", self.write("a.gltf", json.dumps(document)), status=3,
                       says="the scale keys of a node are damaged, or out of order")
        self.keyrender("pose", "--key", "a.gltf", status=3, says="is a mesh, not keys")

    def test_an_mtl_file_places_its_texture(self):
        self.write("kit/looks/2.png", QUARTERS)
        name = self.write("kit/a.obj", OBJ.replace("square.mtl", "looks/a.mtl"))
        for options, colours in (("", [RED, GREEN, BLUE, WHITE]),
                                 ("-o 0.5 0 0", [GREEN, RED, WHITE, BLUE]),
                                 ("-s 0.5 0.5 1 -o 0 0.5 0", [RED] * 4)):
            self.write("kit/looks/a.mtl", f"newmtl m \r\n\tmap_Kd {options} 2.png \r\n")
            self.assertEqual(self.quarters(f"#model {name}", "--strict"), colours, options)
        for text in "newmtl other\nKd 1 0 0\n", "":
            self.write("kit/looks/a.mtl", text)
            self.keyrender("pose", "--in", name, says="no .mtl file defines the material 'm'")

    def test_what_a_mesh_reads_counts_as_input(self):
        document, buffer = gltf()
        document["buffers"][0]["uri"] = self.write("buffer.png", buffer)
        self.keyrender("--in", self.write("a.gltf", json.dumps(document)), *SMALL, "--time", 0,
                       "--out", "buffer.png", status=4, says="it is one of the inputs")
        stamps = set()
        for note in "", "# changed\n":
            self.write("kit/square.mtl", MTL + note) if note else self.write_obj()
            self.keyrender("--in", "kit/square.obj", *SMALL, "--out", "a.png")
            stamps.add(self.read("a.png"))
        self.assertEqual(len(stamps), 2)

    def test_root_confines_what_a_mesh_reads(self):
        self.write_obj("outside")
        name = self.write("inside/a.obj", OBJ.replace("square.mtl", "../outside/square.mtl"))
        self.keyrender("pose", "--in", name, "--root", "inside",
                       says="cannot find '../outside/square.mtl'")

    def test_damaged_meshes_are_errors(self):
        document, buffer = gltf()
        for name, content in {"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n",
                              "b.obj": "v 0 0 0\nv 1 0 0\nv 0 inf 0\nf 1 2 3\n",
                              "a.glb": glb(document, buffer)[:-200], "a.stl": ""}.items():
            self.keyrender("pose", "--in", self.write(name, content), status=3,
                           says=f"{name}: error: this mesh cannot be read")

    def test_a_missing_or_crashing_library_is_an_error(self):
        self.write("crash.c", "void aiGetErrorString(void) {} void aiAttachLogStream(void) {}\n"
                              "void aiImportFileEx(void) { __builtin_trap(); }\n")
        self.tool("cc", "-shared", "-fPIC", "crash.c", "-o", "crash.so")
        for library, message in ("./none.so", "install libassimp5"), ("./crash.so", "crashed"):
            self.keyrender("pose", "--in", self.write_obj(), status=3, says=message,
                           env={"KEYRENDER_ASSIMP_LIBRARY": library})

    def test_a_height_field_rises_where_the_picture_is_white(self):
        self.write("ramp.png", png([[(85 * x,) * 3 for x in range(4)]] * 2 + [[(0, 0, 0)] * 4]))
        # The ramp runs from (-2, -2.5) to (2, 1.5) at the back; the front edge is at y = -2.5.
        ground = "#height_field ramp.png 4 4 0.1 smooth 0 at 0 -2.5 0 paint glow colour 1"
        self.assertEqual([colour == WHITE for colour in self.quarters(ground)],
                         [False, False, False, True])
        self.keyrender("--in", "scene.ray", "--out", "ramp.png", status=4, says="one of the inputs")
