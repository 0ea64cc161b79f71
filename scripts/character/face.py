"""Eyes, brows, nose and mouth, as patches on the head. Every expression has the same triangles."""
from dataclasses import dataclass, replace
from math import cos, pi, sin, sqrt

from character.body import SKULL
from character.fields import Vector
from character.meshes import Mesh
from character.skeleton import SIDES, at

EYE = Vector(0.098, 0.738)
EYE_SIZE = 0.039


@dataclass(frozen=True)
class Oval:
    """Seen from the front. `width` and `height` are half its size."""
    x: float
    y: float
    width: float
    height: float
    curl: float = 0  # how far its ends rise
    slant: float = 0  # how far its +x end rises
    lift: float = 0.002  # of its rim, off the head
    dome: float = 0.002  # of its middle, above that

    def point(self, u: float, v: float) -> Vector:
        x = self.x + self.width * u
        y = self.y + self.height * v + self.curl * u * u + self.slant * u
        z = 0.3
        for _ in range(40):
            z -= SKULL(Vector(x, y, z)) * 0.9
        return Vector(x, y, z + self.lift + self.dome * (1 - u * u - v * v)) - at("head")


@dataclass(frozen=True)
class Expression:
    eye: Oval  # the left one
    glint: float  # its size, from 0 to 1
    brow: Oval
    mouth: Oval
    tongue: float  # its size, from 0 to 1


NEUTRAL = Expression(
    eye=Oval(EYE.x, EYE.y, EYE_SIZE * 0.88, EYE_SIZE * 1.1, dome=0.011), glint=1,
    brow=Oval(0.09, 0.812, 0.03, 0.016, curl=-0.003, slant=-0.003),
    mouth=Oval(0, 0.628, 0.038, 0.0042, curl=0.014), tongue=0)
SHUT = replace(NEUTRAL.eye, width=EYE_SIZE, height=0.006, dome=0.003, lift=0.003)

TARGETS = {
    "blink": replace(NEUTRAL, eye=replace(SHUT, y=EYE.y - 0.02, curl=0.015), glint=0),
    "smile": replace(NEUTRAL, mouth=Oval(0, 0.628, 0.046, 0.019, curl=0.019), tongue=1,
                     brow=replace(NEUTRAL.brow, y=0.82)),
    "laugh": Expression(replace(SHUT, y=EYE.y + 0.014, height=0.008, curl=-0.026), 0,
                        replace(NEUTRAL.brow, y=0.818),
                        Oval(0, 0.627, 0.049, 0.022, curl=0.021), 1),
    "surprise": Expression(replace(NEUTRAL.eye, width=EYE_SIZE, height=EYE_SIZE * 1.28), 1,
                           replace(NEUTRAL.brow, y=0.832, curl=-0.008),
                           Oval(0, 0.629, 0.017, 0.019), 0),
    "sad": Expression(replace(NEUTRAL.eye, y=EYE.y - 0.004, height=EYE_SIZE * 0.95, slant=-0.009),
                      1, replace(NEUTRAL.brow, x=0.084, y=0.806, slant=-0.017, curl=0.003),
                      Oval(0, 0.638, 0.028, 0.0042, curl=-0.013), 0),
    "cross": Expression(replace(NEUTRAL.eye, y=EYE.y - 0.008, height=EYE_SIZE * 0.75, slant=0.011),
                        0.7, replace(NEUTRAL.brow, x=0.082, y=0.784, slant=0.018, height=0.013),
                        Oval(0, 0.635, 0.024, 0.0042, curl=-0.006), 0),
}


def add_patch(mesh: Mesh, material: str, oval: Oval, rings: int, around: int,
              part: tuple[float, float, float] = (0, 0, 1)) -> None:
    """`part` is the centre and radius of a disc within the oval's own, whose radius is 1."""
    def add(u: float, v: float) -> int:
        u, v = part[0] + part[2] * u, part[1] + part[2] * v
        across = oval.point(u + 0.02, v) - oval.point(u - 0.02, v)
        up = oval.point(u, v + 0.02) - oval.point(u, v - 0.02)
        return mesh.add_vertex(oval.point(u, v), across.cross(up).unit())

    inner = [add(0, 0)] * around
    for ring in range(1, rings + 1):
        radius = sqrt(ring / rings)
        outer = [add(radius * cos(2 * pi * i / around), radius * sin(2 * pi * i / around))
                 for i in range(around)]
        for i in range(around):
            quad = [inner[i - 1], outer[i - 1], outer[i], inner[i]]
            mesh.add_polygon(material, quad[:3] if ring == 1 else quad)
        inner = outer


def on_side(oval: Oval, side: int) -> Oval:
    return replace(oval, x=oval.x * side, slant=oval.slant * side)


def above(oval: Oval, size: float) -> Oval:
    """For what is drawn on the oval. At no size, it sinks out of sight."""
    return replace(oval, lift=oval.lift + (0.0018 if size else -0.002))


def make(expression: Expression) -> Mesh:
    mesh = Mesh()
    for side in SIDES.values():
        eye = on_side(expression.eye, side)
        add_patch(mesh, "eyes", eye, 4, 24)
        for u, v, radius in (-0.3, 0.38, 0.3), (0.36, -0.36, 0.14):
            add_patch(mesh, "glints", above(eye, expression.glint), 1, 14,
                      (u, v, radius * expression.glint))
        add_patch(mesh, "cream", on_side(expression.brow, side), 2, 18)
    add_patch(mesh, "eyes", Oval(0, 0.678, 0.027, 0.017, curl=0.007, lift=0, dome=0.016), 4, 18)
    add_patch(mesh, "mouth", expression.mouth, 3, 28)
    add_patch(mesh, "tongue", above(expression.mouth, expression.tongue), 2, 14,
              (0, -0.42, 0.5 * expression.tongue))
    return mesh
