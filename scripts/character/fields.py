"""Shapes as signed distance fields, which are negative inside."""
from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Callable, Iterator


@dataclass(frozen=True)
class Vector:
    x: float = 0
    y: float = 0
    z: float = 0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vector:
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vector) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vector) -> Vector:
        return Vector(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                      self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return sqrt(self.dot(self))

    def unit(self) -> Vector:
        return self * (1 / (self.length() or 1))

    def on_side(self, side: float) -> Vector:
        return Vector(self.x * side, self.y, self.z)


Field = Callable[[Vector], float]


def ellipsoid(centre: Vector, radii: Vector) -> Field:
    """Nearly a true distance close to the surface."""
    def distance(point: Vector) -> float:
        d = point - centre
        scaled = Vector(d.x / radii.x, d.y / radii.y, d.z / radii.z)
        slope = Vector(scaled.x / radii.x, scaled.y / radii.y, scaled.z / radii.z).length()
        size = scaled.length()
        return size * (size - 1) / slope if slope else -min(radii)
    return distance


def capsule(start: Vector, end: Vector, start_radius: float, end_radius: float) -> Field:
    axis = end - start

    def distance(point: Vector) -> float:
        share = min(1, max(0, (point - start).dot(axis) / axis.dot(axis)))
        radius = start_radius + (end_radius - start_radius) * share
        return (point - start - axis * share).length() - radius
    return distance


def smooth_minimum(a: float, b: float, width: float) -> float:
    overlap = max(0, width - abs(a - b)) / width
    return min(a, b) - overlap * overlap * width / 4


def blend(width: float, first: Field, *others: Field) -> Field:
    """The union, with fillets of about that width."""
    def distance(point: Vector) -> float:
        nearest = first(point)
        for other in others:
            nearest = smooth_minimum(nearest, other(point), width)
        return nearest
    return distance


def carve(width: float, shape: Field, tool: Field) -> Field:
    return lambda point: -smooth_minimum(-shape(point), tool(point), width)


def paired(shape: Field) -> Field:
    """A shape on the left, and its mirror image."""
    return lambda point: shape(Vector(abs(point.x), point.y, point.z))


def flattened(shape: Field, plane_z: float, factor: float) -> Field:
    """Thinner along z, by that factor."""
    return lambda p: shape(Vector(p.x, p.y, plane_z + (p.z - plane_z) * factor)) / sqrt(factor)


def gradient(field: Field, point: Vector, step: float = 0.002) -> Vector:
    slopes = [(field(point + axis) - field(point - axis)) / (2 * step)
              for axis in (Vector(x=step), Vector(y=step), Vector(z=step))]
    return Vector(*slopes)


def project(field: Field, point: Vector) -> Vector:
    """Onto the surface nearby, by Newton's method."""
    for _ in range(3):
        slope = gradient(field, point)
        point = point - slope * (field(point) / max(0.25, slope.dot(slope)))
    return point
