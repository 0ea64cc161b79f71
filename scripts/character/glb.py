"""Writes the character as binary glTF 2.0."""
import json
import struct
from math import cos, radians, sin
from typing import Any, Iterable, Sequence

from character.clips import Clip, Pose
from character.fields import Vector
from character.meshes import Mesh
from character.skeleton import JOINTS, at, offset

Json = dict[str, Any]

# The colour as a screen shows it, and the roughness.
MATERIALS = {
    "fur": ((0.95, 0.45, 0.16), 0.75),
    "cream": ((1, 0.95, 0.86), 0.8),
    "paws": ((0.33, 0.18, 0.14), 0.75),
    "scarf": ((0.08, 0.66, 0.68), 0.85),
    "eyes": ((0.11, 0.07, 0.07), 0.3),
    "glints": ((1, 1, 1), 0.5),
    "mouth": ((0.3, 0.09, 0.09), 0.8),
    "tongue": ((0.98, 0.48, 0.5), 0.6),
}
COMPONENT_TYPES = {"B": 5121, "h": 5122, "H": 5123, "f": 5126}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
NODES = {name: index for index, name in enumerate([*JOINTS, "face", "body"])}


class Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, rows: Iterable[Iterable[float]], code: str, target: int = 0,
            has_range: bool = False, is_normalised: bool = False) -> int:
        """Returns the accessor. `code` is the struct module's, for one number."""
        row = struct.Struct("<" + code)
        table = [[row.unpack(row.pack(number))[0] for number in each] for each in rows]
        packed = b"".join(row.pack(number) for each in table for number in each)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed),
                           **({"target": target} if target else {})})
        self.data += packed + bytes(-len(packed) % 4)
        accessor = {"bufferView": len(self.views) - 1, "componentType": COMPONENT_TYPES[code],
                    "count": len(table),
                    "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(table[0])]}
        if has_range:
            accessor |= {"min": list(map(min, zip(*table))), "max": list(map(max, zip(*table)))}
        if is_normalised:
            accessor["normalized"] = True
        self.accessors.append(accessor)
        return len(self.accessors) - 1


SPECULAR = "KHR_materials_specular"


def material(name: str) -> Json:
    colour, roughness = MATERIALS[name]
    linear = [round(((value + 0.055) / 1.055) ** 2.4, 4) for value in colour]
    glow = {"emissiveFactor": [0.8, 0.8, 0.8]} if name == "glints" else {}
    # Fur and wool have next to no sheen, which would only make them pale.
    matte = {"extensions": {SPECULAR: {"specularFactor": 0.1}}} if roughness >= 0.6 else {}
    return {"name": name, **glow, **matte, "pbrMetallicRoughness": {
        "baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": roughness}}


def quantise(weights: dict[str, float]) -> tuple[list[int], list[int]]:
    """Four joints, and their weights as bytes that sum to 255. The heaviest comes first."""
    total = sum(weights.values())
    shares = [round(255 * weight / total) for weight in weights.values()]
    shares[0] += 255 - sum(shares)
    joints = [NODES[joint] if share else 0 for joint, share in zip(weights, shares)]
    padding = [0] * (4 - len(shares))
    return joints + padding, shares + padding


def encode_mesh(buffer: Buffer, mesh: Mesh, targets: dict[str, Mesh]) -> Json:
    attributes = {"POSITION": buffer.add(mesh.positions, "f", VERTEX_BUFFER, has_range=True),
                  "NORMAL": buffer.add(mesh.normals, "f", VERTEX_BUFFER)}
    if mesh.weights:
        joints, shares = zip(*map(quantise, mesh.weights))
        attributes["JOINTS_0"] = buffer.add(joints, "B", VERTEX_BUFFER)
        attributes["WEIGHTS_0"] = buffer.add(shares, "B", VERTEX_BUFFER, is_normalised=True)
    moves = ([b - a for a, b in zip(mesh.positions, target.positions)]
             for target in targets.values())
    deltas = [{"POSITION": buffer.add(each, "f", VERTEX_BUFFER, has_range=True)} for each in moves]
    primitives = [{
        "attributes": attributes, "material": list(MATERIALS).index(name),
        "indices": buffer.add(([i] for corners in triangles for i in corners), "H", INDEX_BUFFER),
        **({"targets": deltas} if deltas else {})} for name, triangles in mesh.triangles.items()]
    names = {"extras": {"targetNames": list(targets)}} if targets else {}
    return {"primitives": primitives, **names}


def quaternion(turn: Vector) -> list[int]:
    """x, y, z and w as 16-bit integers, for turns about z, then x, then y."""
    sx, sy, sz = (sin(radians(angle) / 2) for angle in turn)
    cx, cy, cz = (cos(radians(angle) / 2) for angle in turn)
    return [round(32767 * value) for value in (
        cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz)]


def encode_clip(buffer: Buffer, name: str, clip: Clip, targets: Sequence[str]) -> Json:
    steps = round(clip.seconds * clip.keys_a_second)
    poses: list[Pose] = [clip.pose(i / steps) for i in range(steps + 1)]
    times = buffer.add(([clip.seconds * i / steps] for i in range(steps + 1)), "f", has_range=True)
    outputs = {("hips", "translation"): buffer.add((at("hips") + p.shift for p in poses), "f")}
    for joint in JOINTS:
        if any(joint in pose.turns for pose in poses):
            keys = (quaternion(pose.turns.get(joint, Vector())) for pose in poses)
            outputs[joint, "rotation"] = buffer.add(keys, "h", is_normalised=True)
    if any(pose.stretch != 1 for pose in poses):
        scales = ([p.stretch ** -0.5, p.stretch, p.stretch ** -0.5] for p in poses)
        outputs["head", "scale"] = buffer.add(scales, "f")
    if any(pose.face for pose in poses):
        weights = ([pose.face.get(target, 0)] for pose in poses for target in targets)
        outputs["face", "weights"] = buffer.add(weights, "f")
    return {"name": name,
            "samplers": [{"input": times, "output": output} for output in outputs.values()],
            "channels": [{"sampler": i, "target": {"node": NODES[node], "path": path}}
                         for i, (node, path) in enumerate(outputs)]}


def encode_nodes() -> list[Json]:
    nodes: list[Json] = [{"name": joint, "translation": [round(n, 6) for n in offset(joint)]}
                         for joint in JOINTS]
    nodes += [{"name": "face", "mesh": 1}, {"name": "body", "mesh": 0, "skin": 0}]
    parents = {joint: parent for joint, (parent, _) in JOINTS.items() if parent} | {"face": "head"}
    for child, parent in parents.items():
        nodes[NODES[parent]].setdefault("children", []).append(NODES[child])
    return nodes


def chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return struct.pack("<I", len(data)) + kind + data


def encode(body: Mesh, face: Mesh, expressions: dict[str, Mesh], clips: dict[str, Clip]) -> bytes:
    buffer = Buffer()
    inverse_binds = ([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(at(j) * -1), 1] for j in JOINTS)
    document = {
        "asset": {"version": "2.0", "generator": "keyrender scripts/make_character.py"},
        "scene": 0,
        "scenes": [{"nodes": [NODES["hips"], NODES["body"]]}],
        "nodes": encode_nodes(),
        "extensionsUsed": [SPECULAR],
        "materials": [material(name) for name in MATERIALS],
        "meshes": [encode_mesh(buffer, body, {}), encode_mesh(buffer, face, expressions)],
        "skins": [{"joints": [NODES[joint] for joint in JOINTS],
                   "inverseBindMatrices": buffer.add(inverse_binds, "f")}],
        "animations": [encode_clip(buffer, name, clip, list(expressions))
                       for name, clip in clips.items()],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    chunks = (chunk(b"JSON", json.dumps(document, separators=(",", ":")).encode(), b" ")
              + chunk(b"BIN\0", bytes(buffer.data), b"\0"))
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
