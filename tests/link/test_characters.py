"""Models with skins, morph targets, clips and cameras, judged by where their outlines fall."""
import base64
import json
import struct
import zlib
from math import cos, radians, sin

from harness import DATA, Case, clip, key

# The pictures are orthographic: 8 units across, about the origin, and seen from +z.
SIDE, PIXELS = 8, 64
FLAT = {"size": SIDE, "latitude": 0, "longitude": 0, "distance": 20, "target": [0, 0, 0]}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def turn(degrees, axis=2):
    half = radians(degrees) / 2
    return [sin(half) * (axis == i) for i in range(3)] + [cos(half)]


def moved(x, y, z):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def decode_rgba(png):
    """By the PNG specification; starting FFmpeg for each picture would take most of the time."""
    packed, at = b"", 8
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        packed += png[at + 8:at + 8 + length] * (kind == b"IDAT")
        at += length + 12
    rows, width = zlib.decompress(packed), 4 * PIXELS
    data, above = b"", bytearray(4 + width)
    for start in range(0, len(rows), width + 1):
        row = bytearray(4) + rows[start + 1:start + 1 + width]
        for i in range(4, 4 + width):
            a, b, c = row[i - 4], above[i], above[i - 4]
            paeth = a if a == b == c else min(a, b, c, key=lambda n: abs(a + b - c - n))
            row[i] = (row[i] + (0, a, b, (a + b) // 2, paeth)[rows[start]]) % 256
        data, above = data + row[4:], row
    return data


class Model:
    """A strip 1 wide that stands on the origin: bone `root` has y 0..1, and `tip` y 1..3.
    Morph target `wide` moves its right side 2 further to the right."""

    def __init__(self):
        self.data = b""
        self.gltf = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 2]}],
                     "accessors": [], "bufferViews": []}
        corners = [(x, y, 0) for y in (0, 1, 1, 3) for x in (-0.5, 0.5)]
        primitive = {
            "attributes": {
                "POSITION": self.add("VEC3", [n for corner in corners for n in corner]),
                "JOINTS_0": self.add("VEC4", [0, 0, 0, 0] * 4 + [1, 0, 0, 0] * 4, "H"),
                "WEIGHTS_0": self.add("VEC4", [1, 0, 0, 0] * 8)},
            "targets": [{"POSITION": self.add("VEC3", [0, 0, 0, 2, 0, 0] * 4)}],
            "indices": self.add("SCALAR", [0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6], "H")}
        self.gltf |= {
            "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["wide"]}}],
            "nodes": [{"name": "root", "children": [1]}, {"name": "tip", "translation": [0, 1, 0]},
                      {"name": "skin", "mesh": 0, "skin": 0, "translation": [100, 0, 0]}],
            "skins": [{"joints": [0, 1], "inverseBindMatrices":
                       self.add("MAT4", moved(0, 0, 0) + moved(0, -1, 0))}]}

    def add(self, kind, numbers, code="f"):
        packed = struct.pack(f"<{len(numbers)}{code}", *numbers)
        self.gltf["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        self.gltf["accessors"].append({
            "bufferView": len(self.gltf["accessors"]), "count": len(numbers) // WIDTHS[kind],
            "type": kind, "componentType": {"f": 5126, "H": 5123}[code]})
        return len(self.gltf["accessors"]) - 1

    def animate(self, name, node, path, first, last=None):
        """One second, from one value to another."""
        kind = {"rotation": "VEC4", "weights": "SCALAR"}.get(path, "VEC3")
        sampler = {"input": self.add("SCALAR", [0, 1]),
                   "output": self.add(kind, first + (last or first))}
        self.gltf.setdefault("animations", []).append({
            "name": name, "samplers": [sampler],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]})
        return self

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.gltf, "buffers": [{"byteLength": len(self.data), "uri": uri}]})


def bending():
    return (Model().animate("Left", 1, "rotation", turn(90))
            .animate("Right", 1, "rotation", turn(-90)))


# Outlines, as left, bottom, right and top.
UPRIGHT, LEFT, RIGHT = (-0.5, 0, 0.5, 3), (-2, 0, 0.5, 1.5), (-0.5, 0, 2, 1.5)


class Characters(Case):
    def picture(self, *flags, **options):
        self.keyrender(*flags, "--width", PIXELS, "--height", PIXELS, "--alpha", "--out", "a.png",
                       *([] if {"--time", "--frames"} & set(flags) else ["--time", 0]), **options)
        data = decode_rgba(self.read("a.png"))
        return [data[i:i + 4] for i in range(0, len(data), 4)]

    def shot(self, scene="strip.gltf", **members):
        return ["--shot", self.write("shot.json", json.dumps(
            {"version": 1, "scene": scene, "cameras": {"flat": FLAT}, **members}))]

    def outline(self, pixels, least=128):
        covered = [i for i, pixel in enumerate(pixels) if pixel[3] >= least]
        columns, rows = [i % PIXELS for i in covered], [i // PIXELS for i in covered]
        edges = min(columns), PIXELS - 1 - max(rows), max(columns) + 1, PIXELS - min(rows)
        return tuple(edge * SIDE / PIXELS - SIDE / 2 for edge in edges)

    def expect(self, wanted, *flags, **options):
        self.assertEqual(self.outline(self.picture(*flags, **options)), wanted)

    def strip(self, model=None):
        return self.write("strip.gltf", (model or bending()).text())

    def test_the_first_clip_plays_unless_another_is_chosen(self):
        self.strip()
        self.expect(LEFT, *self.shot(), "--strict", says="chooses among Left, Right")
        for name in "Right", "right", "1":
            self.expect(RIGHT, *self.shot(), "--clip", name)
        for renderer in "gl", "path":
            self.expect(RIGHT, *self.shot(), "--clip", "Right", "--renderer", renderer)
        self.keyrender("check", "--in", "strip.gltf", "--clip", "Up", status=3,
                       says="the clips are Left, Right")

    def test_clips_of_different_joints_warn_when_they_mix(self):
        self.strip(Model().animate("Bend", 1, "rotation", turn(90))
                   .animate("Sink", 0, "translation", [0, -2, 0]))
        self.expect((-2, -2, 0.5, -0.5), *self.shot(), says="warning: its clips move different")
        self.expect((-2, -2, 0.5, -0.5), *self.shot(), "--clip", "all", "--strict")
        self.expect(LEFT, *self.shot(), "--clip", "Bend", "--strict")

    def test_each_instance_has_its_own_clip_and_paint(self):
        self.strip()
        self.write("two.ray", '#define_material red colour 1 0 0\n'
                              '#define_material blue colour 0 0 1\n#sun 0 0 1\n'
                              '#model "strip.gltf#Left" at -1 0 0 paint red\n'
                              '#model "strip.gltf#Right" at 1 0 0 paint blue\n')
        pixels = self.picture(*self.shot("two.ray"), "--strict")
        self.assertEqual(self.outline(pixels), (-3, 0, 3, 1.5))
        left, right = pixels[24 * PIXELS + 12], pixels[24 * PIXELS + 52]
        self.assertGreater(left[0], 2 * left[2])
        self.assertGreater(right[2], 2 * right[0])

    def test_a_clip_of_another_file_serves_as_keys(self):
        self.strip(Model())
        moves = bending()
        del moves.gltf["meshes"], moves.gltf["skins"], moves.gltf["nodes"][2]
        moves.gltf["scenes"] = [{"nodes": [0]}]
        self.write("moves.gltf", moves.text())
        self.expect(UPRIGHT, *self.shot())
        self.expect(LEFT, *self.shot(), "--key", "moves.gltf")
        self.expect(RIGHT, *self.shot(), "--key", "moves.gltf#Right")
        self.expect(RIGHT, *self.shot(), "--key", "moves.gltf", "--clip", "Right")
        self.expect(RIGHT, *self.shot(layers=[{"key": "moves.gltf", "clip": "Right"}]))
        self.keyrender("check", *self.shot(), "--key", "moves.gltf#Up", status=3,
                       says="has no clip 'Up'; it has Left, Right")
        self.keyrender("check", "--in", "moves.gltf", status=3, says="no faces to draw")

    def test_a_shot_that_names_a_clip_starts_from_the_rest_pose(self):
        self.strip()
        shot = self.shot(layers=[{"clip": "Right", "start": 1, "fade": 0}])
        self.expect(UPRIGHT, *shot, "--time", 0.5)
        self.expect(RIGHT, *shot, "--time", 1.5)

    def test_two_models_with_one_clip_name_need_the_file_named(self):
        self.write("twin.gltf", bending().text())
        self.write("two.ray", f"#studio #model {self.strip()} #model twin.gltf")
        self.keyrender("check", *self.shot("two.ray", layers=[{"clip": "Left"}]), status=3,
                       says="name the file too")

    def test_no_limb_shrinks_in_a_fade(self):
        self.strip(Model().animate("Left", 1, "rotation", turn(80))
                   .animate("Right", 1, "rotation", turn(-80)))
        self.expect(UPRIGHT, *self.shot(layers=[{"clip": "Left"},
                                                {"clip": "Right", "weight": 0.5}]))

    def test_morph_weights_come_from_the_file_a_clip_or_a_track(self):
        model = Model()
        model.gltf["nodes"][2]["weights"] = [0.25]
        self.strip(model)
        self.expect((-0.5, 0, 1, 3), *self.shot())
        tracks = self.shot(joints={"wide": {"weight": [[0, 0], [2, 1]]}})
        self.expect((-0.5, 0, 1.5, 3), *tracks, "--time", 1, "--strict")
        self.strip(model.animate("Swell", 2, "weights", [0], [1]))
        self.expect((-0.5, 0, 2, 3), *self.shot(), "--time", 0.75)

    def test_bones_take_tracks_and_the_top_joint_carries_all(self):
        self.strip(Model())
        joints = {"tip": {"rotate": [0, 0, 90]}, "strip": {"translate": [1, -1, 0]}}
        self.expect((-1, -1, 1.5, 0.5), *self.shot(joints=joints), "--strict")
        self.expect((-0.5, 0, 0.5, 1), *self.shot(joints={"tip": {"visible": False}}))

    def test_a_joint_that_rests_at_no_size_can_grow(self):
        model = Model().animate("Grow", 1, "scale", [1, 1, 1])
        model.gltf["nodes"][1]["scale"] = [0, 0, 0]
        self.strip(model)
        self.expect(UPRIGHT, *self.shot())

    def test_a_key_file_drives_a_skin_through_a_key_map(self):
        self.write("one.ray", f"#studio #model {self.strip()}")
        keys = ["--key", self.write("arm.key", clip(key(degrees=-90))),
                "--key-map", self.write("map.txt", "arm tip\n"), "--strict"]
        self.expect(RIGHT, *self.shot(), *keys)
        self.expect(RIGHT, *self.shot("one.ray"), *keys)

    def test_a_capture_drives_a_skeleton_with_axes_and_units_of_its_own(self):
        model = Model()
        model.gltf["scenes"] = [{"nodes": [3, 2]}]
        model.gltf["nodes"][1]["translation"] = [0, 0, 100]
        model.gltf["nodes"].append(
            {"name": "armature", "children": [0], "rotation": turn(-90, 0), "scale": [0.01] * 3})
        axes = [100, 0, 0, 0, 0, 0, 100, 0, 0, -100, 0, 0]
        model.gltf["skins"][0]["inverseBindMatrices"] = model.add(
            "MAT4", axes + [0, 0, 0, 1] + axes + [0, 0, -100, 1])
        self.strip(model)
        self.expect(UPRIGHT, *self.shot())
        self.write("bend.bvh", "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Zrotation\n"
                   "JOINT Spine { OFFSET 0 7 0 CHANNELS 1 Zrotation End Site { OFFSET 0 9 0 } } }\n"
                   "MOTION Frames: 1 Frame Time: 1\n0 90\n")
        self.expect(LEFT, *self.shot(), "--key", "bend.bvh",
                    "--key-map", self.write("map.txt", "Hips root\nSpine tip\n"))

    def test_framing_holds_a_skin_that_swings_far_from_rest(self):
        self.strip(Model().animate("Leap", 1, "translation", [0, 1, 0], [12, 1, 0]))
        for seconds in 0, 0.99:
            edges = self.outline(self.picture("--in", "strip.gltf", "--camera", "fit", "--time",
                                              seconds, "--strict"), least=1)
            self.assertLess(max(map(abs, edges)), SIDE / 2)
        self.assertGreater(edges[2], SIDE / 4)

    def test_blur_follows_the_skin_but_not_the_jump_at_a_loops_seam(self):
        self.strip(Model().animate("Slide", 0, "translation", [-3, 0, 0], [3, 0, 0]))
        blur = [*self.shot(), "--fps", 6, "--shutter", 360, "--moments", 16, "--samples", 16]
        for seconds, wanted in (0.5, (-1, 1)), (0, (-3.5, -2)), (1, (-3.5, -2)):
            left, _, right, _ = self.outline(self.picture(*blur, "--time", seconds), least=1)
            self.assertAlmostEqual(left, wanted[0], delta=SIDE / PIXELS)
            self.assertAlmostEqual(right, wanted[1], delta=SIDE / PIXELS)

    def test_a_models_camera_rides_on_its_joint(self):
        model = Model().animate("Pan", 3, "translation", [0, 0, 9], [2, 0, 9])
        lens = {"xmag": SIDE / 2, "ymag": SIDE / 2, "znear": 0.1, "zfar": 99}
        model.gltf["cameras"] = [{"name": "Lens", "type": "orthographic", "orthographic": lens}]
        model.gltf["nodes"].append({"name": "crane", "camera": 0})
        model.gltf["scenes"][0]["nodes"].append(3)
        scene = ["--in", self.strip(model), "--time", 0.5, "--strict"]
        for name in "Lens", "crane", "scene":
            self.expect((-1.5, 0, -0.5, 3), *scene, "--camera", name)
        self.keyrender("check", *scene[:2], "--camera", "Lense", status=2, says="mean 'Lens'")

    def test_a_models_light_rides_on_its_joint(self):
        model = Model().animate("Turn", 3, "rotation", turn(0, 1), turn(179, 1))
        model.gltf["extensionsUsed"] = ["KHR_lights_punctual"]
        model.gltf["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        model.gltf["nodes"].append({"extensions": {"KHR_lights_punctual": {"light": 0}}})
        model.gltf["scenes"][0]["nodes"].append(3)
        self.strip(model)
        lit, dark = (self.picture(*self.shot(), "--time", seconds)[20 * PIXELS + 32][0]
                     for seconds in (0, 0.75))
        self.assertGreater(lit, dark + 30)

    def test_up_z_stands_a_model_up(self):
        self.write("spire.obj", "v -1 0 0\nv 1 0 0\nv 1 0 3\nv -1 0 3\nf 1 2 3 4\n")
        self.expect((-1, 0, 1, 3), *self.shot("spire.obj"), "--up", "z")
        self.write("leg.bvh", "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Zposition\n"
                   "JOINT Foot { OFFSET 0 2 -5 End Site { OFFSET 0 0 -1 } } }\n"
                   "MOTION Frames: 1 Frame Time: 1\n6\n")
        _, foot = self.pose("--in", "leg.bvh", "--up", "z")[1]
        self.assertEqual([row[3] for row in foot[:3]], [0, 1, -2])

    def test_height_fits_the_skinned_shape(self):
        model = Model()
        model.gltf["nodes"][1]["translation"] = [0, 2, 0]
        self.write("half.ray", f"#studio #model {self.strip(model)} height 2")
        self.expect((-0.25, 0, 0.25, 2), *self.shot("half.ray"))

    def test_particles_show_a_skin_in_its_moved_shape(self):
        self.strip()
        self.write("empty.ray", "#studio")
        burst = {"at": [1, -2, 0], "speed": 0, "life": 9, "bursts": [[0, 3]], "radius": 1,
                 "scene": "strip.gltf#Right"}
        shot = self.shot("empty.ray", particles={"p": burst}, simulation={"gravity": [0, 0, 0]})
        self.expect((0.5, -2, 3, -0.5), *shot, "--time", 0.5)

    def test_an_actor_stops_where_its_moved_shape_meets_a_wall(self):
        self.strip(Model().animate("Bow", 1, "rotation", turn(90, 0)))
        self.write("room.ray", "#studio #model strip.gltf\n"
                               "#joint wall #box 9 9 1 at 0 0 5.5 #end")
        shot = self.shot("room.ray", actors={"strip": {"walls": "wall", "padding": 0, "speed": 5}},
                         cues=["go 0 9"])
        self.assertAlmostEqual(dict(self.pose(*shot, "--time", 9))["strip"][2][3], 3, delta=0.05)

    def test_a_skin_stops_others_where_it_has_moved_to(self):
        self.strip(Model().animate("Reach", 1, "translation", [4, -1, 6]))
        self.write("room.ray", "#studio #model strip.gltf\n"
                               "#joint cart at 4 0 0 #box 1 at 0 0.5 0 #end")
        shot = self.shot("room.ray", actors={"cart": {"walls": "strip", "padding": 0, "speed": 5}},
                         cues=["go 4 9"])
        self.assertAlmostEqual(dict(self.pose(*shot, "--time", 9))["cart"][2][3], 5.5, delta=0.05)

    def test_a_crowd_of_skins_has_a_limit(self):
        self.write("crowd.ray", f'#studio #repeat 1300 #model "{DATA}/model/pip.glb#Idle" #end')
        self.keyrender("check", "--in", "crowd.ray", status=3, says="25000000 deforming triangles")

    def test_the_shipped_character_loads_cleanly(self):
        self.keyrender("check", "--shot", DATA / "shot/character.json", "--strict")
