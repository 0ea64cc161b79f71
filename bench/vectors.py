"""Three-dimensional vectors, as lists."""
from collections.abc import Iterable, Sequence
from math import sqrt

Vector = Sequence[float]


def add(*vectors: Vector) -> Vector:
    return [sum(components) for components in zip(*vectors)]


def scale(a: Vector, factor: float) -> Vector:
    return [x * factor for x in a]


def subtract(a: Vector, b: Vector) -> Vector:
    return add(a, scale(b, -1))


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def length(a: Vector) -> float:
    return sqrt(sum(x * x for x in a))


def unit(a: Vector) -> Vector:
    return scale(a, 1 / length(a))


def words(*vectors: Iterable[float]) -> str:
    return " ".join("%.6g" % x for v in vectors for x in v)
