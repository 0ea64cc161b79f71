"""What the benchmark scenes hold, apart from any program's format.

Each has two shadowing point lights and a slightly reflective floor, and slides sideways for one
second.
"""
from dataclasses import dataclass, field
from math import cos, pi, sin
from random import Random
from typing import NamedTuple

from vectors import Vector, add, cross, scale, subtract, unit

EYE, ZOOM, SLIDE, FLOOR = [0, 4, -9], 1.3, .5, 200
FORWARD = unit(subtract([0, 1.5, 0], EYE))
RIGHT = unit(cross(FORWARD, [0, 1, 0]))
UP = cross(RIGHT, FORWARD)
BACKGROUND = [.1, .15, .25]
LIGHTS = [([-8, 12, -10], .8), ([10, 9, -4], .5)]
# A colour, and the weight of both mirror and highlight. The first is the floor's.
MATERIALS = [([.6, .6, .6], .15), ([.9, .2, .2], 0), ([.2, .5, .9], 0), ([.8, .8, .8], .3),
             ([.9, .7, .2], .2), ([.2, .8, .3], 0)]
MESH_MATERIAL = 4
CORNERS: list[Vector] = [[-FLOOR, 0, -FLOOR], [-FLOOR, 0, FLOOR], [FLOOR, 0, FLOOR],
                         [FLOOR, 0, -FLOOR]]


class Solid(NamedTuple):
    """A unit shape under a frame. Cylinders and cones span y = 0..1."""

    kind: str
    material: int
    x: Vector
    y: Vector
    z: Vector
    origin: Vector


@dataclass
class Scene:
    solids: list[Solid] = field(default_factory=list)
    points: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    faces: list[tuple[int, int, int]] = field(default_factory=list)


def sphere(centre: Vector, radius: float, material: int) -> Solid:
    return Solid("sphere", material, [radius, 0, 0], [0, radius, 0], [0, 0, radius], centre)


def robot(random: Random, x: float, z: float, colour: int) -> list[Solid]:
    yaw, phase = random.uniform(-.8, .8), random.uniform(0, 2 * pi)

    def turn(v: Vector) -> Vector:
        return [cos(yaw) * v[0] + sin(yaw) * v[2], v[1], cos(yaw) * v[2] - sin(yaw) * v[0]]

    def at(v: Vector) -> Vector:
        return add(turn(v), [x, 0, z])

    def ball(centre: Vector, radius: float, material: int) -> Solid:
        return sphere(at(centre), radius, material)

    def box(centre: Vector, half: Vector, material: int) -> Solid:
        return Solid("box", material, turn([half[0], 0, 0]), [0, half[1], 0],
                     turn([0, 0, half[2]]), at(centre))

    def limb(a: Vector, b: Vector, radius: float, material: int, kind: str = "cylinder") -> Solid:
        along = subtract(at(b), at(a))
        across = unit(cross(along, [.3, .1, .9]))
        return Solid(kind, material, scale(across, radius), along,
                     scale(unit(cross(across, along)), radius), at(a))

    parts = [box([0, 2.35, 0], [.55, .6, .3], colour), box([0, 1.62, 0], [.42, .12, .25], 3),
             limb([0, 2.95, 0], [0, 3.15, 0], .13, 3), ball([0, 3.45, 0], .38, 4),
             limb([0, 3.72, 0], [0, 4.3, 0], .28, colour, "cone"), ball([0, 4.3, 0], .08, 4)]
    for side in (-1, 1):
        swing, shoulder, hip = side * sin(phase) * .6, [side * .72, 2.8, 0], [side * .28, 1.5, 0]
        elbow = add(shoulder, [side * .2, -.6 * cos(swing), .6 * sin(swing)])
        wrist, knee = add(elbow, [0, -.4, -.4]), add(hip, [0, -.65, -.5 * swing])
        ankle = [knee[0], .2, knee[2] + .1]
        parts += [ball(shoulder, .2, 3), limb(shoulder, elbow, .12, colour), ball(elbow, .15, 3),
                  limb(elbow, wrist, .1, colour),
                  limb(wrist, add(wrist, [0, -.25, -.25]), .16, 4, "cone"),
                  limb(hip, knee, .15, colour), ball(knee, .18, 3), limb(knee, ankle, .13, colour),
                  box([ankle[0], .101, ankle[2] - .12], [.18, .1, .32], 4),
                  ball([side * .15, 3.5, -.33], .07, 2)]
    return parts


def robots(random: Random) -> Scene:
    spots = [(0, -1.5, 1), (-2.8, 0, 2), (2.8, 0, 5), (-5.5, 2, 5), (5.5, 2, 1)]
    return Scene([part for spot in spots for part in robot(random, *spot)])


def knot(random: Random, along: int = 1000, around: int = 125) -> Scene:
    phase = random.uniform(0, 2 * pi)

    def centre(u: float) -> Vector:
        reach = 2 + .9 * cos(3 * u + phase)
        return [reach * cos(2 * u) * 1.25, 2 + 1.2 * sin(3 * u + phase), reach * sin(2 * u)]

    def index(i: int, j: int) -> int:
        return i % along * around + j % around

    scene = Scene()
    points = scene.points
    for u in (2 * pi * i / along for i in range(along)):
        middle = centre(u)
        tangent = unit(subtract(centre(u + 1e-4), middle))
        x = unit(cross(tangent, [0, 1, 0]))
        y = cross(tangent, x)
        for w in (2 * pi * j / around for j in range(around)):
            radius = .55 + .04 * sin(60 * u) * sin(6 * w)
            points.append(add(middle, scale(x, radius * cos(w)), scale(y, radius * sin(w))))
    for i in range(along):
        for j in range(around):
            scene.normals.append(unit(cross(
                subtract(points[index(i, j + 1)], points[index(i, j - 1)]),
                subtract(points[index(i + 1, j)], points[index(i - 1, j)]))))
            scene.faces += [(index(i, j), index(i, j + 1), index(i + 1, j)),
                            (index(i + 1, j), index(i, j + 1), index(i + 1, j + 1))]
    return scene


def spray(random: Random, count: int = 50000) -> Scene:
    scene = Scene()
    for _ in range(count):
        angle, age = random.uniform(0, 2 * pi), random.random()
        reach = age * random.uniform(1.5, 4.5)
        height = .05 + 4 * age * (1 - age) * random.uniform(3, 4.2)
        scene.solids.append(sphere([reach * cos(angle), height, reach * sin(angle)], .02,
                                   random.choice([1, 2, 5])))
    return scene
