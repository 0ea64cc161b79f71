"""Two physically lit scenes as glTF, which keyrender and Blender both read.

`room` is closed, and lit only by a glowing panel. `yard` stands under a sky with a small sun.
"""
import json
import struct
from collections.abc import Iterator
from itertools import product
from math import atan2, cos, frexp, hypot, pi, sin
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from scenes import Solid, knot, robot, sphere
from vectors import Vector, add, cross, length, scale, subtract, unit

Json = dict[str, Any]
Face = tuple[int, int, int]


class Mesh(NamedTuple):
    points: list[Vector]
    normals: list[Vector]
    faces: list[Face]


class Part(NamedTuple):
    material: int
    mesh: Mesh


class LitScene(NamedTuple):
    parts: list[Part]
    eye: Vector
    target: Vector


def material(name: str, colour: Vector, metalness: float = 0, roughness: float = 1,
             **extensions: Json) -> Json:
    return {"name": name, "doubleSided": True,
            "extensions": {"KHR_materials_" + key: value for key, value in extensions.items()},
            "pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "metallicFactor": metalness,
                                     "roughnessFactor": roughness}}


def matte(colour: Vector) -> Json:
    return material("matte", colour, specular={"specularFactor": 0})


# The first six are those that the robots number.
MATERIALS = [matte([.7, .7, .7]), matte([.7, .1, .08]), matte([.1, .25, .7]),
             material("steel", [.8, .8, .8], 1, .2), material("gold", [.9, .65, .25], 1, .35),
             matte([.12, .55, .15]),
             material("glass", [1, 1, 1], 0, 0, transmission={"transmissionFactor": 1},
                      volume={"thicknessFactor": 1}),
             material("panel", [0, 0, 0], specular={"specularFactor": 0},
                      emissive_strength={"emissiveStrength": 14})
             | {"emissiveFactor": [1, .9, .75]}]
WHITE, RED, BLUE, STEEL, GOLD, GREEN, GLASS, PANEL = range(8)


def quad(corner: Vector, first: Vector, second: Vector) -> Mesh:
    points = [corner, add(corner, first), add(corner, first, second), add(corner, second)]
    return Mesh(points, [unit(cross(first, second))] * 4, [(0, 1, 2), (0, 2, 3)])


def revolve(profile: list[Vector], around: int = 32) -> Mesh:
    """About y. A point of the profile is its radius and height, and then those of its normal."""
    ring = [(cos(2 * pi * j / around), sin(2 * pi * j / around)) for j in range(around)]
    faces: list[Face] = []
    for i, j in product(range(len(profile) - 1), range(around)):
        a, b = i * around + j, i * around + (j + 1) % around
        if profile[i][0] > 1e-6:
            faces.append((a, b + around, b))
        if profile[i + 1][0] > 1e-6:
            faces.append((a, a + around, b + around))
    return Mesh([[p[0] * c, p[1], p[0] * s] for p in profile for c, s in ring],
                [[p[2] * c, p[3], p[2] * s] for p in profile for c, s in ring], faces)


def cube() -> Iterator[Mesh]:
    edges: list[Vector] = [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    for axis in range(3):
        first, second = edges[(axis + 1) % 3], edges[(axis + 2) % 3]
        yield quad([-1, -1, -1], second, first)
        yield quad(add([-1, -1, -1], edges[axis]), first, second)


BASE = revolve([[0, 0, 0, -1], [1, 0, 0, -1]])
UNIT_SHAPES = {
    "sphere": [revolve([[sin(pi * i / 24), -cos(pi * i / 24)] * 2 for i in range(25)], 48)],
    "box": list(cube()),
    "cylinder": [BASE, revolve([[1, 0, 1, 0], [1, 1, 1, 0]]),
                 revolve([[1, 1, 0, 1], [0, 1, 0, 1]])],
    "cone": [BASE, revolve([[1, 0, 1, 1], [0, 1, 1, 1]])]}


def tessellate(solids: list[Solid]) -> Iterator[Part]:
    for kind, index, x, y, z, origin in solids:
        duals = [scale(axis, 1 / length(axis) ** 2) for axis in (x, y, z)]
        is_mirrored = sum(a * b for a, b in zip(cross(x, y), z)) < 0
        for points, normals, faces in UNIT_SHAPES[kind]:
            yield Part(index, Mesh([add(origin, *map(scale, (x, y, z), p)) for p in points],
                                   [unit(add(*map(scale, duals, n))) for n in normals],
                                   [(c, b, a) if is_mirrored else (a, b, c) for a, b, c in faces]))


def room(random: Random) -> LitScene:
    solids = [*robot(random, -.3, 0, BLUE), *robot(random, -3.4, 1.5, WHITE),
              *robot(random, 3.4, 1.8, RED), sphere([2.4, .905, -2], .9, GLASS),
              sphere([-2.8, .805, -2], .8, STEEL)]
    x: Vector = [12, 0, 0]
    y: Vector = [0, 6, 0]
    z: Vector = [0, 0, 14]
    low: Vector = [-6, 0, -10]
    walls = [Part(WHITE, quad(low, z, x)), Part(WHITE, quad(add(low, y), x, z)),
             Part(WHITE, quad(low, x, y)), Part(WHITE, quad(add(low, z), y, x)),
             Part(GREEN, quad(low, y, z)), Part(RED, quad(add(low, x), z, y)),
             Part(PANEL, quad([-1.5, 5.99, -4], [3, 0, 0], [0, 0, 2]))]
    return LitScene([*walls, *tessellate(solids)], [0, 3, -9.5], [0, 2.2, 0])


def yard(random: Random) -> LitScene:
    mesh = knot(random)
    solids = [*robot(random, -5.4, -.5, RED), *robot(random, 5.4, -.5, BLUE),
              sphere([-2, .705, -4.2], .7, GLASS)]
    return LitScene([Part(WHITE, quad([-60, 0, -60], [0, 0, 120], [120, 0, 0])),
                     Part(GOLD, Mesh(mesh.points, mesh.normals, mesh.faces)), *tessellate(solids)],
                    [0, 4, -11], [0, 1.6, 0])


def join(meshes: list[Mesh]) -> Mesh:
    whole = Mesh([], [], [])
    for points, normals, faces in meshes:
        first = len(whole.points)
        whole.faces.extend((first + a, first + b, first + c) for a, b, c in faces)
        whole.points.extend(points)
        whole.normals.extend(normals)
    return whole


def camera_node(scene: LitScene) -> Json:
    back = subtract(scene.eye, scene.target)
    yaw, pitch = atan2(back[0], back[2]) / 2, -atan2(back[1], hypot(back[0], back[2])) / 2
    return {"name": "view", "camera": 0, "translation": scene.eye,
            "rotation": [cos(yaw) * sin(pitch), sin(yaw) * cos(pitch), -sin(yaw) * sin(pitch),
                         cos(yaw) * cos(pitch)]}


def write_gltf(path: Path, scene: LitScene) -> None:
    data = bytearray()
    views: list[Json] = []
    accessors: list[Json] = []

    def accessor(code: str, numbers: list[Any], **members: Any) -> int:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(numbers)})
        data.extend(struct.pack(f"<{len(numbers)}{code}", *numbers))
        accessors.append({"bufferView": len(views) - 1, **members})
        return len(accessors) - 1

    def vectors(rows: list[Vector]) -> int:
        return accessor("f", [x for row in rows for x in row], componentType=5126, type="VEC3",
                        count=len(rows), min=list(map(min, *rows)), max=list(map(max, *rows)))

    primitives = []
    for index in sorted({part.material for part in scene.parts}):
        mesh = join([part.mesh for part in scene.parts if part.material == index])
        primitives.append({
            "material": index,
            "attributes": {"POSITION": vectors(mesh.points), "NORMAL": vectors(mesh.normals)},
            "indices": accessor("I", [i for face in mesh.faces for i in face], componentType=5125,
                                type="SCALAR", count=3 * len(mesh.faces))})
    path.with_suffix(".bin").write_bytes(data)
    path.write_text(json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "extensionsUsed": sorted({name for own in MATERIALS for name in own["extensions"]}),
        "nodes": [{"mesh": 0}, camera_node(scene)], "materials": MATERIALS,
        "cameras": [{"name": "view", "type": "perspective",
                     "perspective": {"yfov": .7, "aspectRatio": 16 / 9, "znear": .01}}],
        "meshes": [{"primitives": primitives}], "accessors": accessors, "bufferViews": views,
        "buffers": [{"uri": path.stem + ".bin", "byteLength": len(data)}]}))


def write_triangles(path: Path, scene: LitScene) -> None:
    """Nine floats a triangle, for rays.c."""
    mesh = join([part.mesh for part in scene.parts])
    numbers = [x for face in mesh.faces for i in face for x in mesh.points[i]]
    path.write_bytes(struct.pack(f"={len(numbers)}f", *numbers))


def write_sky(path: Path, width: int = 512) -> None:
    """A Radiance picture, by longitude and latitude."""
    sun, texels = unit([.6, .7, -.5]), bytearray()
    for row, column in product(range(width // 2), range(width)):
        down, around = 2 * pi * (row + .5) / width, 2 * pi * ((column + .5) / width - .5)
        way = [sin(down) * sin(around), cos(down), -sin(down) * cos(around)]
        haze = (1 - max(way[1], 0)) ** 3
        colour = add(scale([.6, .62, .65], haze), scale([.12, .25, .6], 1 - haze))
        if sum(a * b for a, b in zip(way, sun)) > cos(.045):
            colour = [420, 380, 300]
        exponent = frexp(max(colour))[1]
        texels.extend([*(int(c * 2 ** (8 - exponent)) for c in colour), exponent + 128])
    heading = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {width // 2} +X {width}\n"
    path.write_bytes(heading.encode() + texels)
