"""FBX, COLLADA, glTF 1 and Draco, which libassimp reads in the helper program."""
import base64
import json
import os
import shutil
import sys
import unittest
from math import cos, radians, sin
from pathlib import Path

from harness import PROGRAM, SANITIZED

from models import BLACK, QUARTER_COLOURS, QUARTERS, RED, Gltf, ModelCase, square

# Google's encoder made this from a square of side 1 about the origin. Its vertices are red, and
# follow joints 0 and 1 by 3/4 and 1/4.
DRACO = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIEAgAAAR//ARH/ARH/ARH/ARH/AREF/wAAAAAAAQAAAgAAAwAAAQAJAwAAAgEDCQIAAQIBAgIE"
    "AAIBAQQCBAADAQEECQQABAABAQEAAwMBMAEQAwAogpgAAAAAAP8HAAAAAAC/AAAAvwAAAAAAAIA/CwUBAQADAwEwARAD"
    "ACSCJgACAAAAAQEgAAAAAP8DAAAAAAAAAAAAAAAAgD8KAQEBAAIDAUABAAkAAAAAAP8AAAABAQEAAgMBQAEAAgAAAAAA"
    "AQAAAAAAQD8AAIA+AAAAAAAAAAAAAEA/AACAPgAAAAAAAAAAAABAPwAAgD4AAAAAAAAAAAAAQD8AAIA+AAAAAAAAAAAA"
    "AAAAAA==")

# Ends with the status of loading a.fbx through the library.
CLIENT = """
import ctypes, sys
class Reporter(ctypes.Structure):
    _fields_ = [("report", ctypes.c_void_p), ("context", ctypes.c_void_p)]
library = ctypes.CDLL(sys.argv[1])
library.kr_options_create.restype = ctypes.c_void_p
options = ctypes.c_void_p(library.kr_options_create())
library.kr_options_set(options, b"in", b"a.fbx", Reporter())
sys.exit(library.kr_project_load(options, Reporter(), ctypes.byref(ctypes.c_void_p())))
"""


def source(name, values, parameters="X Y Z", kind="float", stride=None):
    names = parameters.split()
    stride = stride or len(names)
    array = "Name" if kind == "name" else "float"
    return (f'<source id="{name}"><{array}_array id="{name}-a" count="{len(values.split())}"> '
            f'{values} </{array}_array><technique_common><accessor source="#{name}-a" '
            f'count="{len(values.split()) // stride}" stride="{stride}">'
            + "".join(f'<param name="{n}" type="{kind}"/>' for n in names)
            + "</accessor></technique_common></source>")


def shift(x, y):
    return f"1 0 0 {x} 0 1 0 {y} 0 0 1 0 0 0 0 1"


# A textured square on a bone, which starts in place and moves by (4, 2) in 2 s.
COLLADA = f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Y_UP</up_axis></asset>
<library_images><image id="picture"><init_from>t.png</init_from></image></library_images>
<library_effects><effect id="look"><profile_COMMON><technique sid="t"><lambert>
  <diffuse><texture texture="picture" texcoord="UV"/></diffuse>
  <specular><color>0 0 0 1</color></specular></lambert></technique></profile_COMMON></effect>
</library_effects>
<library_materials><material id="m"><instance_effect url="#look"/></material></library_materials>
<library_geometries><geometry id="square"><mesh>
  {source("xyz", "-2 -2 0  2 -2 0  2 2 0  -2 2 0")}{source("uv", "0 0 1 0 1 1 0 1", "S T")}
  <vertices id="v"><input semantic="POSITION" source="#xyz"/></vertices>
  <polylist count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
    <input semantic="TEXCOORD" source="#uv" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#square">
  {source("joints", "bone", "JOINT", "name")}{source("weights", "1", "WEIGHT")}
  {source("binds", shift(-7, 0), "TRANSFORM", "float4x4", 16)}
  <joints><input semantic="JOINT" source="#joints"/>
    <input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
  <vertex_weights count="4"><input semantic="JOINT" source="#joints" offset="0"/>
    <input semantic="WEIGHT" source="#weights" offset="1"/>
    <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations><animation id="slide">{source("times", "0 2", "TIME")}
  {source("poses", shift(7, 0) + " " + shift(11, 2), "TRANSFORM", "float4x4", 16)}
  <sampler id="s"><input semantic="INPUT" source="#times"/>
    <input semantic="OUTPUT" source="#poses"/></sampler>
  <channel source="#s" target="bone/transform"/></animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="bone" sid="bone" type="JOINT"><matrix sid="transform">{shift(7, 0)}</matrix></node>
  <node id="body"><instance_controller url="#skin"><skeleton>#bone</skeleton><bind_material>
    <technique_common><instance_material symbol="m" target="#m"/></technique_common>
  </bind_material></instance_controller></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>
"""


def fbx(properties="", settings=""):
    """The node "arm", at x = 1, turns 90 degrees about z in 2 s. Its child "tip" is at x = 3."""
    tick = 46186158000  # a second
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UnitScaleFactor", "double", "Number", "",100
    {settings}
  }}
}}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
    PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
  }}
  Model: 2, "Model::arm", "Mesh" {{
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",1,0,0
      {properties}
    }}
  }}
  Model: 3, "Model::tip", "Null" {{
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",3,0,0
    }}
  }}
  AnimationStack: 4, "AnimStack::Wave", "" {{
    Properties70: {{
      P: "LocalStop", "KTime", "Time", "",{2 * tick}
    }}
  }}
  AnimationLayer: 5, "AnimLayer::Base", "" {{
  }}
  AnimationCurveNode: 6, "AnimCurveNode::R", "" {{
  }}
  AnimationCurve: 7, "AnimCurve::", "" {{
    KeyTime: *2 {{ a: 0,{2 * tick} }}
    KeyValueFloat: *2 {{ a: 0,90 }}
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OO",5,4
  C: "OO",6,5
  C: "OP",6,2, "Lcl Rotation"
  C: "OP",7,6, "d|Z"
}}
"""


def vector(name, x, y, z):
    return f'P: "{name}", "Vector3D", "Vector", "",{x},{y},{z}\n'


def gltf_1(uri):
    """Returns the text and the buffer of a red square."""
    model = square()
    model.update({
        "asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}},
        "nodes": {"n": {"meshes": ["m"]}},
        "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "0"}, "indices": "2",
                                         "material": "red"}]}},
        "materials": {"red": {"values": {"diffuse": [1, 0, 0, 1], "specular": [0, 0, 0, 1]}}},
        "accessors": {str(i): {**a, "bufferView": str(i), "byteOffset": 0}
                      for i, a in enumerate(model["accessors"])},
        "bufferViews": {str(i): {**v, "buffer": "b"} for i, v in enumerate(model["bufferViews"])},
        "buffers": {"b": {"byteLength": len(model.buffer), "uri": uri}}})
    return json.dumps(model), model.buffer


class Formats(ModelCase):
    def position(self, name, joint, time):
        return [row[3] for row in dict(self.pose("--in", name, "--time", time))[joint][:3]]

    def assert_at(self, got, expected):
        self.assertLess(max(abs(a - b) for a, b in zip(got, expected)), 1e-4, got)

    def test_collada_with_a_skin_a_clip_and_a_texture(self):
        self.write("t.png", QUARTERS)
        for text in COLLADA, COLLADA.encode("utf-16"):
            self.assert_shows(self.write("a.dae", text), QUARTER_COLOURS)
        self.assert_at(self.position("a.dae", "bone", 1), (9, 1, 0))
        self.write("a.dae", COLLADA.replace(shift(7, 0) + " ", shift(9, 2) + " "))
        self.assert_shows("a.dae", [BLACK, QUARTER_COLOURS[2], BLACK, BLACK])

    def test_fbx_turns_about_its_pivots(self):
        c, s = cos(radians(45)), sin(radians(45))
        for properties, expected in (
                ("", (1 + 3 * c, 3 * s, 0)),
                (vector("PreRotation", 0, 0, 45), (1, 3, 0)),
                (vector("GeometricTranslation", 0, 5, 0), (1 + 3 * c, 3 * s, 0)),
                (vector("RotationPivot", 2, 0, 0), (3 + c, s, 0)),
                (vector("RotationPivot", 2, 0, 0) + vector("PreRotation", 0, 0, 45), (3, 1, 0))):
            with self.subTest(properties):
                self.assert_at(self.position(self.write("a.fbx", fbx(properties)), "tip", 1),
                               expected)

    def test_fbx_comes_in_metres_with_y_up(self):
        axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
        text = fbx(settings="".join(f'P: "{k}", "int", "Integer", "",{v}\n'
                                    for k, v in axes.items()))
        self.write("a.fbx", text.replace('"",100', '"",10'))
        reach = 0.3 * cos(radians(45))
        self.assert_at(self.position("a.fbx", "tip", 1), (0.1 + reach, 0, -reach))

    def test_a_file_of_clips_alone_drives_another_model(self):
        self.write("clips.fbx", fbx().replace('C: "OO",1,2', ""))
        self.write("still.fbx", fbx().replace('C: "OP",6,2, "Lcl Rotation"', ""))
        tip = dict(self.pose("--in", "still.fbx", "--key", "clips.fbx", "--time", 1))["tip"]
        self.assertAlmostEqual(tip[1][3], 3 * sin(radians(45)), 4)

    def test_draco_keeps_its_colours_and_its_skin(self):
        model = Gltf()
        kinds = {"POSITION": ("VEC3", 5126), "TEXCOORD_0": ("VEC2", 5126),
                 "COLOR_0": ("VEC4", 5121), "JOINTS_0": ("VEC4", 5121), "WEIGHTS_0": ("VEC4", 5126)}
        attributes = {name: model.add("accessors", {"type": shape, "componentType": kind,
                                                    "count": 4, "normalized": name == "COLOR_0"})
                      for name, (shape, kind) in kinds.items()}
        indices = model.add("accessors", {"type": "SCALAR", "componentType": 5125, "count": 6})
        draco = {"bufferView": model.view(DRACO), "attributes": attributes}
        model.update(
            nodes=[{"mesh": 0, "skin": 0, "children": [1]}, {"translation": [4, 4, 0]}],
            skins=[{"joints": [0, 1]}], extensionsRequired=["KHR_draco_mesh_compression"],
            meshes=[{"primitives": [{"attributes": attributes, "indices": indices,
                                     "extensions": {"KHR_draco_mesh_compression": draco}}]}])
        self.assert_shows(model, [BLACK, RED, BLACK, BLACK])
        model.buffer = model.buffer[:12] + bytes(len(model.buffer) - 12)
        self.assert_refused("a.glb", model.binary(), "this mesh cannot be read")

    def test_gltf_1_gets_its_buffer_only_through_the_finder(self):
        text, buffer = gltf_1("../buffer.png")
        self.write("buffer.png", buffer)
        name = self.write("inside/a.gltf", text)
        self.assert_shows(name, [RED] * 4)
        self.keyrender("--in", name, "--time", 0, "--out", "buffer.png", status=4,
                       says="it is one of the inputs")
        self.keyrender("pose", "--in", name, "--root", "inside", status=3, says="buffer.png")


class Process(ModelCase):
    def test_a_missing_or_crashing_library_is_an_error(self):
        names = ("AttachLogStream CreatePropertyStore GetErrorString GetMaterialFloatArray "
                 "GetMaterialIntegerArray GetMaterialString ImportFileExWithProperties "
                 "SetImportPropertyInteger")
        self.write("crash.c", "".join(f"void ai{name}(void) {{ __builtin_trap(); }}\n"
                                      for name in names.split()))
        self.tool("cc", "-shared", "-fPIC", "crash.c", "-o", "crash.so")
        for library, message in ("./none.so", "install libassimp5"), ("./crash.so", "crashed"):
            self.keyrender("pose", "--in", self.write("a.fbx", fbx()), status=3, says=message,
                           env={"KEYRENDER_ASSIMP_LIBRARY": library})

    def test_a_missing_or_senseless_helper_is_an_error(self):
        for helper, message in ("./none", "cannot start the helper"), ("/bin/true", "crashed"):
            self.keyrender("pose", "--in", self.write("a.fbx", fbx()), status=3, says=message,
                           env={"KEYRENDER_IMPORT_HELPER": helper})

    def test_damaged_files_are_errors(self):
        self.assert_refused("a.fbx", fbx()[:600], "a.fbx: error: this mesh cannot be read")
        self.assert_refused("a.dae", COLLADA.replace("0 1 2 3", "0 1 2 9"), "cannot be read")

    def test_a_lone_copy_of_the_program_is_its_own_helper(self):
        shutil.copy(PROGRAM, self.folder / "copy")
        self.assertIn(b"tip", self.tool("./copy", "pose", "--in", self.write("a.fbx", fbx())))

    @unittest.skipIf(SANITIZED, "Python would need the sanitizers too")
    def test_the_library_finds_its_helper_when_built_and_when_installed(self):
        build = Path(os.environ["BUILD_FOLDER"])
        self.tool("meson", "install", "-C", build, "--no-rebuild", "--tags", "runtime",
                  "--destdir", self.folder / "root")
        self.write("a.fbx", fbx())
        for folder in build / "src", self.folder / "root":
            library = next(p for p in folder.rglob("libkeyrender.so.*") if p.is_file())
            self.tool(sys.executable, "-c", CLIENT, library)
