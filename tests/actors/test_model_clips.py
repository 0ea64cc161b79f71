"""A glTF model's clips as layers and actions, in curves and in convert."""
import base64
import json
import struct
from math import cos, dist, radians, sin

from harness import DATA, Case

WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


def about_z(degrees):
    return [0, 0, sin(radians(degrees) / 2), cos(radians(degrees) / 2)]


def make_model(clips):
    """Hips at a height of 1, with a 2-long arm whose rest pose is turned, and a morph target.

    A clip is a list of channels: (node, path, times, values).
    """
    data, accessors, views = bytearray(), [], []

    def add(kind, values):
        flat = [x for value in values for x in (value if kind != "SCALAR" else [value])]
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(flat)})
        columns = [flat[i::WIDTHS[kind]] for i in range(WIDTHS[kind])]
        accessors.append({"bufferView": len(views) - 1, "componentType": 5126, "type": kind,
                          "count": len(values), "min": list(map(min, columns)),
                          "max": list(map(max, columns))})
        data.extend(struct.pack(f"<{len(flat)}f", *flat))
        return len(accessors) - 1

    nodes = [{"name": "hips", "translation": [0, 1, 0], "children": [1], "mesh": 0},
             {"name": "upper arm", "rotation": about_z(30), "children": [2]},
             {"name": "hand", "translation": [2, 0, 0]}]
    triangle = {"attributes": {"POSITION": add("VEC3", [[0, 0, 0], [1, 0, 0], [0, 1, 0]])},
                "targets": [{"POSITION": add("VEC3", [[0, 0, 1]] * 3)}]}
    kinds = {"translation": "VEC3", "rotation": "VEC4", "weights": "SCALAR"}
    names = [node["name"] for node in nodes]
    animations = [{
        "name": name,
        "samplers": [{"input": add("SCALAR", times), "output": add(kinds[path], values)}
                     for _, path, times, values in channels],
        "channels": [{"sampler": i, "target": {"node": names.index(node), "path": path}}
                     for i, (node, path, *_) in enumerate(channels)]
    } for name, channels in clips.items()]
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"primitives": [triangle], "weights": [0.25],
                    "extras": {"targetNames": ["smile"]}}],
        "animations": animations, "accessors": accessors, "bufferViews": views,
        "buffers": [{"uri": uri, "byteLength": len(data)}]})


SWING = [about_z(0), about_z(20), about_z(0)]
CLIPS = {
    "Raise": [("upper arm", "rotation", [0, 2], [about_z(0), about_z(120)]),
              ("hips", "weights", [0, 2], [0, 1])],
    "Low": [("upper arm", "rotation", [0, 1], [about_z(-80)] * 2)],
    "High": [("upper arm", "rotation", [0, 1], [about_z(80)] * 2)],
    "Stride": [("hips", "translation", [0, 1], [[0, 1, 0], [0, 1, 1.5]]),
               ("upper arm", "rotation", [0, 0.5, 1], SWING)]}


class ModelClips(Case):
    def shot(self, **members):
        members = {"version": 1, "scene": self.write("figure.gltf", make_model(CLIPS)), **members}
        return ["--shot", self.write("shot.json", json.dumps(members))]

    def places(self, flags, time):
        return {name: [row[3] for row in world[:3]]
                for name, world in self.pose(*flags, "--time", time)}

    def assert_arm_at(self, flags, time, degrees):
        wanted = [2 * cos(radians(degrees)), 1 + 2 * sin(radians(degrees)), 0]
        self.assertLess(dist(self.places(flags, time)["hand"], wanted), 1e-5)

    def weight(self, flags, time):
        """A morph target's joint lies along x by its weight."""
        places = self.places(flags, time)
        return round(places["hips.smile"][0] - places["hips"][0], 6)

    def test_a_fade_shrinks_no_limb_under_any_factor(self):
        layers = [{"clip": "Low"}, {"clip": "High", "start": 0, "fade": [1, 0], "hold": True}]
        for factor in ("matrix", "euler"):
            self.assert_arm_at([*self.shot(layers=layers), "--factor", factor], 0.25, -40)
        cued = self.shot(actions={"low": {"clip": "Low"}, "high": {"clip": "High", "fade": 1}},
                         cues=["low", "high"])
        self.assert_arm_at(cued, 1.5, 0)

    def test_the_rest_pose_lies_beneath_and_a_clip_holds_its_end(self):
        flags = self.shot(actions={"raise": {"clip": "Raise"}}, cues=["1 raise"])
        for time, degrees, weight in [(0.5, 30, 0.25), (2, 60, 0.5), (9, 120, 1)]:
            self.assert_arm_at(flags, time, degrees)
            self.assertEqual(self.weight(flags, time), weight)

    def test_a_clip_may_come_from_another_file_or_add(self):
        other = self.write("other.gltf", make_model({"A": CLIPS["Low"], "B": CLIPS["Raise"]}))
        self.assert_arm_at(self.shot(layers=[{"key": other, "clip": "B"}]), 0.5, 30)
        added = [{"clip": "Low"}, {"clip": "Raise", "additive": True}]
        self.assert_arm_at(self.shot(layers=added), 1, -20)
        self.keyrender("check", *self.shot(layers=[{"clip": "Rase"}]), status=3, says="Raise")

    def test_a_weight_takes_a_track(self):
        smile = {"smile": {"weight": [[0, 1], [1, -1]]}}
        self.assertEqual(self.weight(self.shot(joints=smile), 0.25), 0.5)
        self.assertEqual(self.weight(self.shot(layers=[{"joints": smile}]), 0.75), -0.5)
        self.assertEqual(self.weight([*self.shot(), "--set", "smile.weight=0.75"], 0), 0.75)
        self.keyrender("check", *self.shot(joints={"hand": {"weight": 1}}), says="no morph target")

    def test_hips_that_travel_carry_the_actor_on(self):
        flags = self.shot(actions={"walk": {"clip": "Stride"}}, cues=["walk 3"])
        for time, z in [(0.5, 0.75), (2.5, 3.75), (9, 4.5)]:
            self.assertLess(dist(self.places(flags, time)["hips"], [0, 1, z]), 1e-5)

    def test_an_actor_is_the_outermost_of_a_models_namesakes(self):
        scene = self.write("a.ray", "#joint hand at 0 0 1  #model figure.gltf  #end\n")
        flags = self.shot(scene=scene, actions={"walk": {"clip": "Stride"}}, actors={"hand": {}},
                          cues=["go 0 4"])
        self.assertLess(dist(self.places(flags, 9)["hips"], [0, 1, 4]), 1e-5)

    def test_the_stride_of_the_shipped_character_comes_from_its_feet(self):
        """Its script moves a planted foot by 0.184 in 0.55 of a walk, and 0.18 in 0.34 of a run."""
        for name, stride in [("Walk", 0.184 / 0.55), ("Run", 0.18 / 0.34)]:
            flags = self.shot(scene=str(DATA / "model/pip.glb"), actions={"a": {"clip": name}},
                              cues=["step 10 with a"])
            self.assertAlmostEqual(self.places(flags, 99)["pip"][2] / 10, stride, delta=0.005)

    def test_curves_and_convert_follow_the_clip(self):
        model = ["--in", self.write("figure.gltf", make_model(CLIPS))]
        self.keyrender("curves", *model, "--track", "hips.smile", "--to", 1.5, "--out", "a.csv")
        self.assertIn(b'"hips.smile.weight",curve,1.5,0.75,', self.read("a.csv"))
        self.keyrender("convert", *model, "--out", "a.key", "--out", "a.json")
        for flags in ([*model, "--key", "a.key"], ["--shot", "a.json"]):
            self.assert_arm_at(flags, 1.5, 90)
            self.assertEqual(self.weight(flags, 1.5), 0.75)
