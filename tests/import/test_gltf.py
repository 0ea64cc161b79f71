"""glTF 2.0, from files that the tests write."""
import json
import struct
from math import cos, pi, radians, sin

from harness import SMALL

from models import (BLACK, BLUE, CORNERS, GREEN, QUARTER_COLOURS, QUARTERS, RED, UVS, WHITE,
                    ModelCase, data_uri, quartered, square)

# A small square about the origin, which covers one of the four points when it is moved there.
PATCH = [(x / 4, y / 4, 0) for x, y, _ in CORNERS]


def patch():
    model = square()
    model.primitive["attributes"]["POSITION"] = model.accessor(PATCH)
    return model


class Geometry(ModelCase):
    def test_data_may_lie_in_the_file_in_a_uri_or_beside_it(self):
        model = square(QUARTERS)
        self.assert_shows(model, QUARTER_COLOURS)
        self.write("my a.bin", model.buffer)
        self.write("my picture.png", QUARTERS)
        for buffer, picture in ("my%20a.bin", data_uri(QUARTERS)), (None, "my%20picture.png"):
            model["images"] = [{"uri": picture}]
            self.assert_shows(self.write("a.gltf", "\ufeff" + model.text(buffer)), QUARTER_COLOURS)

    def test_quantized_positions_of_every_type(self):
        for code, normalized, low, high in (("b", False, -2, 2), ("B", False, 0, 4),
                                            ("h", True, -32768, 32767), ("H", True, 0, 65535)):
            model = square(QUARTERS)
            rows = [(high if x > 0 else low, high if y > 0 else low, 0) for x, y, _ in CORNERS]
            model.primitive["attributes"]["POSITION"] = model.accessor(rows, code,
                                                                       normalized=normalized)
            size = (2 if low else 4) if normalized else 1
            model["nodes"][0].update(scale=[size] * 3, translation=[0 if low else -2] * 2 + [0])
            model["extensionsRequired"] = model["extensionsUsed"] = ["KHR_mesh_quantization"]
            self.assert_shows(model, QUARTER_COLOURS)

    def test_interleaved_and_sparse_accessors(self):
        model = square(QUARTERS)
        view = model.view(b"".join(struct.pack("<5f", *uv, 9, 9, 9) for uv in UVS))
        model["bufferViews"][view]["byteStride"] = 20
        model["accessors"][1]["bufferView"] = view
        model["accessors"][0] = {  # all zero, until each element is replaced
            "type": "VEC3", "componentType": 5126, "count": 4,
            "sparse": {"count": 4, "values": {"bufferView": 0},
                       "indices": {"bufferView": model.view(bytes(range(4))),
                                   "componentType": 5121}}}
        self.assert_shows(model, QUARTER_COLOURS)

    def test_strips_and_fans_face_the_front(self):
        for mode, indices in (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3]):
            model = square(QUARTERS)
            model.primitive.update(mode=mode, indices=model.accessor(indices, "B"))
            self.assert_shows(model, QUARTER_COLOURS)

    def test_instances(self):
        model = patch()
        model["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {
            "TRANSLATION": model.accessor([(-1, 1, 0), (1, -1, 0), (1, 1, 0)]),
            "ROTATION": model.accessor([(0, 0, 0, 1), (0, 0, 1, 0), (0, 1, 0, 0)])}}}
        self.assert_shows(model, [WHITE, BLACK, BLACK, WHITE])  # the third shows its back

    def test_eight_joints_with_weights_that_do_not_sum_to_one(self):
        model = patch()
        model["nodes"][1]["translation"] = [4, 5, 0]
        identity = [i % 5 == 0 for i in range(16)]
        lowered = identity[:12] + [0, -1, 0, 1]
        model["skins"] = [{"joints": [0, 1],
                           "inverseBindMatrices": model.accessor([identity, lowered])}]
        model["nodes"][0]["skin"] = 0
        model.primitive["attributes"].update(
            JOINTS_0=model.accessor([(0, 0, 0, 99)] * 4, "B"),
            WEIGHTS_0=model.accessor([(1, 1, 1, 0)] * 4),
            JOINTS_1=model.accessor([(0, 0, 0, 1)] * 4, "H"),
            WEIGHTS_1=model.accessor([(0, 0, 0, 255)] * 4, "B", normalized=True))
        self.assert_shows(model, [BLACK, WHITE, BLACK, BLACK])  # a quarter of the way to (4, 4)

    def test_morph_weights_come_from_the_mesh_the_node_or_a_clip(self):
        model = patch()
        model.primitive["targets"] = [{"POSITION": model.accessor([shift] * 4)}
                                      for shift in ((1, 0, 0), (0, 1, 0))]
        model["meshes"][0].update(weights=[-1, 1], extras={"targetNames": ["Right"]})
        self.assert_shows(model, [WHITE, BLACK, BLACK, BLACK])
        model["nodes"][0]["weights"] = [1, 1]
        self.assert_shows(model, [BLACK, WHITE, BLACK, BLACK])
        model.animate(0, "weights", [0, 1], [1, -1, 1, -1])
        self.assert_shows(model, [BLACK, BLACK, BLACK, WHITE])
        names = [name for name, _ in self.pose("--in", "model.glb")]
        self.assertEqual(names[-4:], ["mill", "mill.Right", "mill.target1", "tip"])

    def test_a_camera_of_the_model(self):
        model = square(QUARTERS)
        model["nodes"][1].update(camera=0, translation=[1, 1, 4])
        for lens in {"perspective": {"yfov": 0.2}}, {"orthographic": {"xmag": 9, "ymag": 0.4}}:
            model["cameras"] = [{"name": "close", "type": next(iter(lens)), **lens}]
            pixels = self.still(self.write("a.glb", model.binary()), "--camera", "close",
                                "--strict")[-64 * 48 * 3:]
            self.assertEqual(max(pixels[0::3] + pixels[2::3]), 0)
            self.assertGreater(min(pixels[1::3]), 100)


class Looks(ModelCase):
    def test_samplers_and_texture_transforms(self):
        for wrap, transform, expected in (
                (10497, {"offset": [1, 0]}, QUARTER_COLOURS),
                (33071, {"offset": [1, 0]}, [GREEN, GREEN, WHITE, WHITE]),
                (33648, {"offset": [1, 0]}, [GREEN, RED, WHITE, BLUE]),
                (10497, {"scale": [0.5, 0.5], "offset": [0, 0.5]}, [BLUE] * 4),
                (10497, {"rotation": pi / 2, "offset": [0, 1]}, [BLUE, RED, WHITE, GREEN])):
            model = square(QUARTERS, wrapS=wrap)
            model.material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {
                "KHR_texture_transform": transform}
            self.assert_shows(model, expected)

    def test_each_map_has_its_own_set_of_coordinates(self):
        model = square(quartered(BLACK, BLACK, BLACK, BLUE))
        model.primitive["attributes"]["TEXCOORD_5"] = model.accessor([(0.25, 0.25)] * 4)
        model.material.update(emissiveFactor=[1, 1, 1],
                              emissiveTexture={**model.texture(), "texCoord": 5})
        self.assert_shows(model, [RED, RED, RED, (255, 0, 255)])

    def test_alpha_modes(self):
        picture = quartered(*[(*WHITE, alpha) for alpha in (255, 153, 102, 0)])
        for mode, greys in (("OPAQUE", [255] * 4), ("MASK", [255, 255, 0, 0]),
                            ("BLEND", [255, 153, 102, 0])):
            model = square(picture)
            model.material["alphaMode"] = mode
            self.assert_shows(model, [(grey,) * 3 for grey in greys])

    def test_a_back_is_unseen_or_lit(self):
        model = square()
        model["nodes"][0]["rotation"] = [0, 1, 0, 0]
        self.assert_shows(model, [BLACK] * 4, says="")
        model.material["doubleSided"] = True
        self.assert_shows(model, [WHITE] * 4)

    def test_colours_are_linear(self):
        half = [(188, 0, 0)] * 4  # sRGB's code for a light of 0.5
        model = square()
        model.primitive["attributes"]["COLOR_0"] = model.accessor([(32768, 0, 0)] * 4, "H",
                                                                  normalized=True)
        self.assert_shows(model, half)
        for material in (
                {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]},
                 "extensions": {"KHR_materials_unlit": {}}},
                {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
                 "emissiveFactor": [0.125, 0, 0],
                 "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}},
                {"extensions": {"KHR_materials_pbrSpecularGlossiness": {
                    "diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0, 0, 0]}}}):
            model = square()
            model["materials"] = [material]
            self.assert_shows(model, half)

    def test_webp_replaces_its_fallback(self):
        self.tool("ffmpeg", "-v", "error", "-i", self.write("a.png", QUARTERS), "-lossless", 1,
                  "-pix_fmt", "bgra", "a.webp")
        model = square(quartered(*[BLACK] * 4))
        model["textures"][0]["extensions"] = {
            "EXT_texture_webp": {"source": model.add("images", {"uri": "a.webp"})}}
        model["extensionsRequired"] = model["extensionsUsed"] = ["EXT_texture_webp"]
        self.assert_shows(model, QUARTER_COLOURS)


class Motion(ModelCase):
    def tip(self, model, time, *flags):
        name = self.write("a.gltf", model.text())
        return self.pose("--in", name, "--time", time, *flags)[-1][1]

    def test_joints_have_steady_names(self):
        model = square()
        model["nodes"] += [{"name": "MILL"}, {}]
        model["scenes"][0]["nodes"] = [2, 0, 3]
        names = [name for name, _ in self.pose("--in", self.write("a.gltf", model.text()))]
        self.assertEqual(names, ["ROOT", "MILL", "mill_2", "tip", "nodes[3]"])

    def test_a_node_carries_its_children(self):
        model = square()
        model.animate(0, "rotation", [0, 2], [(0, 0, 0, 1), (0, 0, sin(pi / 4), cos(pi / 4))])
        world = self.tip(model, 0.5)
        self.assertAlmostEqual(world[0][3], 3 * cos(radians(22.5)), 5)
        self.assertAlmostEqual(world[1][3], 3 * sin(radians(22.5)), 5)

    def test_step_keys_jump_on_their_frame(self):
        model = square()
        model.animate(1, "translation", [0, 0.1, 1], [(1, 0, 0), (2, 0, 0), (5, 0, 0)], "STEP")
        for time, wrap, x in ((2 / 30, "loop", 1), (0.1, "loop", 2), (0.9, "loop", 2),
                              (0.1, "clamp", 2), (1, "clamp", 5)):
            self.assertAlmostEqual(self.tip(model, time, "--wrap", wrap)[0][3], x, 5)

    def test_cubic_keys_follow_their_tangents(self):
        model = square()  # x is t cubed, and y is t squared minus t; the outer tangents are idle
        model.animate(1, "translation", [0, 2], [(9, 9, 9), (0, 0, 0), (0, -1, 0),
                                                 (12, 3, 0), (8, 2, 0), (9, 9, 9)], "CUBICSPLINE")
        for t in 0.25, 1.5:
            world = self.tip(model, t)
            self.assertAlmostEqual(world[0][3], t ** 3, 5)
            self.assertAlmostEqual(world[1][3], t * t - t, 5)

    def test_packed_turns_keep_the_rest_of_a_matrix(self):
        model = square()
        model["nodes"][1] = {"matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 3, 0, 0, 1]}
        model.animate(1, "rotation", [0, 3], [(0, 0, 0, 32767), (0, 0, -23170, 23170)], code="h")
        world = self.tip(model, 1)
        self.assertAlmostEqual(world[1][0], -2 * sin(radians(30)), 5)
        self.assertEqual([row[3] for row in world[:3]], [3, 0, 0])

    def test_clips_go_by_name_or_by_number(self):
        model = square()
        for x, name in (1, "Idle"), (2, None), (3, "Idle"):
            model.animate(1, "translation", [0, 1], [(x, 0, 0)] * 2, name=name)
        for x, name in (1, "Idle"), (2, "1"), (3, "Idle_2"):
            self.assertAlmostEqual(self.tip(model, 0.5, "--clip", name)[0][3], x, 5)


class Faults(ModelCase):
    def test_one_warning_lists_all_that_is_left_out(self):
        model = square()
        model["extensionsUsed"] = ["KHR_materials_sheen", "KHR_materials_ior", "ACME_fur"]
        model["meshes"][0]["primitives"].append({**model.primitive, "mode": 1})
        said = self.keyrender("pose", "--in", self.write("a.glb", model.binary())).stderr
        self.assertEqual(said, "a.glb: warning: left out: the extension KHR_materials_sheen; "
                               "the extension ACME_fur; points and lines\n")
        model["extensionsRequired"] = ["KHR_materials_ior", "ACME_fur"]
        self.assert_refused("a.glb", model.binary(), "requires the extension ACME_fur,")

    def test_a_faulty_value_is_named(self):
        for kind, index, change, says in (
                ("accessors", 0, {"count": 5}, "accessors[0] ends at byte 60, but its buffer view"),
                ("accessors", 0, {"count": 3}, "primitives[0] names vertex 3, but has 3"),
                ("accessors", 0, {"count": -1}, "accessors[0].count must be a whole number"),
                ("accessors", 1, {"count": 3}, "TEXCOORD_0 has 3 elements, but there are 4"),
                ("accessors", 1, {"type": "SCALAR"}, "TEXCOORD_0 needs 2 numbers an element"),
                ("bufferViews", 0, {"byteOffset": 4000}, "bufferViews[0] ends at byte 4048"),
                ("nodes", 0, {"mesh": 1}, "nodes[0].mesh must be an index into 'meshes'"),
                ("nodes", 0, {"scale": [1, 1]}, "nodes[0].scale must be 3 numbers"),
                ("nodes", 0, {"children": [1, 1]}, "nodes[1] is listed as a child more than once"),
                ("nodes", 1, {"children": [0]}, "one of its nodes is its own ancestor"),
                ("materials", 0, {"alphaMode": "mask"}, "must be OPAQUE, MASK or BLEND")):
            model = square()
            model[kind][index].update(change)
            self.assert_refused("a.gltf", model.text(), says)

    def test_damaged_data(self):
        model = square()
        self.assert_refused("a.glb", model.binary()[:-20], "its BIN chunk lacks 20 bytes")
        self.assert_refused("a.gltf", '{"asset":\n {"version" "2.0"}}', "a.gltf:2:13: error")
        self.assert_refused("a.gltf", model.text("lost.bin"), "cannot find its buffer 'lost.bin'")
        self.assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS")
        model.animate(1, "scale", [1, 0], [(1, 1, 1), (2, 2, 2)])
        self.assert_refused("a.glb", model.binary(), "scale keys of a node are damaged, or out of")
        model.primitive["attributes"]["POSITION"] = model.accessor([(0, float("nan"), 0)] * 4)
        self.assert_refused("a.glb", model.binary(), "in element 0 that is not finite")

    def test_a_small_file_cannot_ask_for_endless_work(self):
        model = square()
        model["accessors"][2] = {"type": "SCALAR", "componentType": 5125, "count": 3 << 30}
        self.assert_refused("a.glb", model.binary(), "the limit for its size")
        model = square()
        model.primitive["attributes"].update(JOINTS_0=model.accessor([(-1, 0, 0, 0)] * 4, "b"),
                                             WEIGHTS_0=model.accessor([(1, 0, 0, 0)] * 4))
        self.assert_refused("a.glb", model.binary(), "names joint -1")
        model = square()
        model["nodes"] = [{"children": [i + 1]} for i in range(10001)] + [{"mesh": 0}]
        self.assert_refused("a.glb", model.binary(), "nested past the limit of 10000")

    def test_a_buffer_is_an_input_and_stays_inside_the_root(self):
        model = square()
        self.write("buffer.png", model.buffer)
        name = self.write("inside/a.gltf", model.text("../buffer.png"))
        self.keyrender("--in", name, *SMALL, "--time", 0, "--out", "buffer.png", status=4,
                       says="it is one of the inputs")
        self.keyrender("pose", "--in", name, "--root", "inside", status=3, says="inside --root")
        report = json.loads(self.keyrender("pose", "--json", "--in", name).stdout)
        self.assertEqual(len(report["joints"]), 2)
