#!/usr/bin/env python3
"""Writes the benchmark scenes for keyrender, POV-Ray and Tachyon: make_scenes.py DIR [SEED].

keyrender moves the geometry through a joint; the peers move the camera the other way.
"""
import sys
from collections.abc import Iterator
from math import atan, cos, pi, sin
from pathlib import Path
from random import Random

from scenes import (BACKGROUND, CORNERS, EYE, FORWARD, LIGHTS, MATERIALS, MESH_MATERIAL, RIGHT,
                    SLIDE, UP, ZOOM, Scene, Solid, knot, robots, spray)
from vectors import Vector, add, length, scale, unit, words


def for_keyrender(scene: Scene) -> Iterator[str]:
    yield f"#camera {words(EYE, FORWARD, UP)} {2 * atan(.5 / ZOOM)}"
    yield f"#background {words(BACKGROUND)}\n#ambient .1 .1 .1"
    yield from (f"#light_point {i} {i} {i} {words(p)} 1 0 0" for p, i in LIGHTS)
    yield from (f"#material 0 0 0 {words(c, scale(c, .7))} {k} {k} {k} 32 0 0 0 1 -1 !!"
                for c, k in MATERIALS)
    yield from (f"#vertex {words(p, n)} 0 0" for p, n in zip(scene.points, scene.normals))
    yield from (f"#vertex {words(p)} 0 1 0 0 0" for p in CORNERS)
    n = len(scene.points)
    yield f"#key_file slide.key\n#shape_triangle 0 {n} {n + 1} {n + 2}"
    yield f"#shape_triangle 0 {n} {n + 2} {n + 3}\n#joint_begin slide"
    for kind, m, x, y, z, origin in scene.solids:
        if kind == "sphere":
            yield f"#shape_sphere {m} {words(origin)} {x[0]}"
        else:
            size = "0 0 0 2 2 2" if kind == "box" else "0 .5 0 1 1"
            yield (f"#group_begin {words(*zip(x, y, z, origin))} 0 0 0 1 "
                   f"#shape_{kind} {m} {size} #group_end")
    yield from (f"#shape_triangle {MESH_MATERIAL} {a} {b} {c}" for a, b, c in scene.faces)
    yield "#joint_end"


def angled(v: Vector) -> str:
    return "<%s>" % words(v).replace(" ", ",")


def for_povray(scene: Scene) -> Iterator[str]:
    yield "#version 3.7;\nglobal_settings{assumed_gamma 1 max_trace_level 6}"
    yield f"background{{rgb {angled(BACKGROUND)}}}"
    yield (f"camera{{location {angled(EYE)}+x*clock*{SLIDE} "
           f"direction {angled(scale(FORWARD, ZOOM))} right {angled(scale(RIGHT, 16 / 9))} "
           f"up {angled(UP)}}}")
    yield from (f"light_source{{{angled(p)} rgb {i}}}" for p, i in LIGHTS)
    for i, (c, k) in enumerate(MATERIALS):
        yield (f"#declare T{i}=texture{{pigment{{rgb {angled(c)}}} "
               f"finish{{ambient .1 diffuse .7 phong {k} phong_size 32 reflection {k}}}}}")
    for face in ((0, 1, 2), (0, 2, 3)):
        yield "triangle{%s texture{T0}}" % ",".join(angled(CORNERS[i]) for i in face)
    for kind, m, x, y, z, origin in scene.solids:
        shape = {"sphere": f"{angled(origin)},{x[0]}", "cylinder": "0,y,1", "cone": "0,1,y,0",
                 "box": "-1,1"}[kind]
        matrix = "" if kind == "sphere" else "matrix" + angled([*x, *y, *z, *origin])
        yield f"{kind}{{{shape} {matrix} texture{{T{m}}}}}"
    if scene.faces:
        yield "mesh2{"
        faces: list[Vector] = [*scene.faces]
        for name, rows in (("vertex_vectors", scene.points), ("normal_vectors", scene.normals),
                           ("face_indices", faces)):
            yield f"{name}{{{len(rows)}," + ",\n".join(map(angled, rows)) + "}"
        yield f"texture{{T{MESH_MATERIAL}}}}}"


def mirrored(v: Vector) -> str:
    """Tachyon is left-handed."""
    return words([-v[0], v[1], v[2]])


def tachyon_finish(colour: Vector, k: float) -> str:
    return (f"AMBIENT .1 DIFFUSE .7 SPECULAR {k} OPACITY 1 PHONG PLASTIC {k} PHONG_SIZE 32 "
            f"COLOR {words(colour)} TEXFUNC 0")


def tachyon_solid(solid: Solid) -> Iterator[str]:
    """Tachyon has no cones or turned boxes: those become triangles."""
    kind, m, x, y, z, origin = solid
    r = length(x)

    def at(a: float, b: float, c: float) -> str:
        return mirrored(add(scale(x, a), scale(y, b), scale(z, c), origin))

    def side(a: float) -> str:
        outward = scale(add(scale(x, cos(a)), scale(z, sin(a))), 1 / r**2)
        return mirrored(unit(add(outward, scale(y, 1 / length(y)**2))))

    def cap(height: float) -> str:
        return f"RING CENTER {at(0, height, 0)} NORMAL {mirrored(unit(y))} INNER 0 OUTER {r} T{m}"

    if kind == "sphere":
        yield f"SPHERE CENTER {mirrored(origin)} RAD {r} T{m}"
    elif kind == "cylinder":
        yield f"FCYLINDER BASE {mirrored(origin)} APEX {at(0, 1, 0)} RAD {r} T{m}"
        yield from (cap(0), cap(1))
    elif kind == "cone":
        yield cap(0)
        for a, b in ((k * pi / 12, (k + 1) * pi / 12) for k in range(24)):
            yield (f"STRI V0 {at(cos(a), 0, sin(a))} V1 {at(cos(b), 0, sin(b))} V2 {at(0, 1, 0)} "
                   f"N0 {side(a)} N1 {side(b)} N2 {side((a + b) / 2)} T{m}")
    else:
        for axis, sign in ((axis, sign) for axis in range(3) for sign in (-1, 1)):
            q = [at(*([sign, a, b] * 2)[axis:axis + 3])
                 for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            yield f"TRI V0 {q[0]} V1 {q[1]} V2 {q[2]} T{m}\nTRI V0 {q[0]} V1 {q[2]} V2 {q[3]} T{m}"


def for_tachyon(scene: Scene) -> Iterator[str]:
    yield "BEGIN_SCENE\nRESOLUTION 1280 720"
    yield f"CAMERA ZOOM {ZOOM} ASPECTRATIO 1 ANTIALIASING 0 RAYDEPTH 6"
    yield f"CENTER {mirrored(EYE)} VIEWDIR {mirrored(FORWARD)} UPDIR {mirrored(UP)} END_CAMERA"
    yield f"BACKGROUND {words(BACKGROUND)}"
    yield from (f"LIGHT CENTER {mirrored(p)} RAD 0.001 COLOR {i} {i} {i}" for p, i in LIGHTS)
    yield from (f"TEXDEF T{i} {tachyon_finish(*m)}" for i, m in enumerate(MATERIALS))
    yield "PLANE CENTER 0 0 0 NORMAL 0 1 0 T0"
    for solid in scene.solids:
        yield from tachyon_solid(solid)
    if scene.faces:
        yield f"VERTEXARRAY NUMVERTS {len(scene.points)}\nCOORDS"
        yield from (*map(mirrored, scene.points), "NORMALS", *map(mirrored, scene.normals))
        yield f"TEXTURE {tachyon_finish(*MATERIALS[MESH_MATERIAL])}\nTRIMESH {len(scene.faces)}"
        yield from (f"{c} {b} {a}" for a, b, c in scene.faces)
        yield "END_VERTEXARRAY"
    yield "END_SCENE"


WRITERS = {".ray": for_keyrender, ".pov": for_povray, ".dat": for_tachyon}


def write_scene(scene: Scene, path: Path) -> None:
    path.write_text("\n".join(WRITERS[path.suffix](scene)) + "\n")


def write_all(folder: Path, seed: int = 1) -> None:
    random = Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in (("robots", robots(random)), ("mesh", knot(random)),
                        ("particles", spray(random))):
        for suffix in WRITERS:
            write_scene(scene, folder / (name + suffix))
    keys = "".join(f"1 0 0 0 0 1 0 0 0 0 1 0 {x} 0 0 1\n" for x in (0, -SLIDE))
    (folder / "slide.key").write_text(f"#DOFS 1 slide\n#DURATION 2\n#FRAMES 2\n{keys}")
    # Tachyon renders one frame more than its camera file has lines: 23 lines give 24 frames.
    (folder / "slide.cam").write_text(
        "".join(f"{words(FORWARD, UP, add(EYE, [-SLIDE * i / 24, 0, 0]))}\n" for i in range(23)))


if __name__ == "__main__":
    write_all(Path(sys.argv[1]), *map(int, sys.argv[2:]))
