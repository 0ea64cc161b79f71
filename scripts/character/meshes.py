"""From distance fields to triangles."""
from dataclasses import dataclass, field
from itertools import product
from math import ceil

from character.fields import Field, Vector, gradient, project

Triangle = tuple[int, int, int]
Cell = tuple[int, ...]


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    weights: list[dict[str, float]] = field(default_factory=list)  # by joint; none if rigid
    triangles: dict[str, list[Triangle]] = field(default_factory=dict)  # by material

    def add_vertex(self, position: Vector, normal: Vector) -> int:
        self.positions.append(position)
        self.normals.append(normal)
        return len(self.positions) - 1

    def add_polygon(self, material: str, corners: list[int]) -> None:
        fan = [(corners[0], a, b) for a, b in zip(corners[1:], corners[2:])]
        self.triangles.setdefault(material, []).extend(fan)

    def extend(self, other: "Mesh") -> None:
        first = len(self.positions)
        self.positions += other.positions
        self.normals += other.normals
        self.weights += other.weights
        for material, triangles in other.triangles.items():
            for triangle in triangles:
                self.add_polygon(material, [first + corner for corner in triangle])


def moved(cell: Cell, axis: int, step: int) -> Cell:
    return tuple(value + step * (i == axis) for i, value in enumerate(cell))


def surface_net(shape: Field, low: Vector, high: Vector, size: float, material: str) -> Mesh:
    """Gibson, "Constrained elastic surface nets", 1998: a vertex in each cell that the surface
    crosses, and a quadrilateral about each edge that it crosses."""
    counts = [ceil(side / size) + 1 for side in high - low]
    samples = {at: shape(low + Vector(*at) * size) for at in product(*map(range, counts))}
    crossings: dict[Cell, list[Vector]] = {}
    quads = []
    for at, axis in product(samples, range(3)):
        here = samples[at]
        there = samples.get(moved(at, axis, 1), here)
        if (here < 0) == (there < 0):
            continue
        along = Vector(*moved((0, 0, 0), axis, 1)) * (here / (here - there))
        u, v = (axis + 1) % 3, (axis + 2) % 3
        cells = [at, moved(at, u, -1), moved(moved(at, u, -1), v, -1), moved(at, v, -1)]
        for cell in cells:
            crossings.setdefault(cell, []).append(low + (Vector(*at) + along) * size)
        quads.append(cells if here < 0 else cells[::-1])
    mesh = Mesh()
    vertices = {}
    for cell, points in crossings.items():
        position = project(shape, sum(points, Vector()) * (1 / len(points)))
        vertices[cell] = mesh.add_vertex(position, gradient(shape, position, size / 3).unit())
    for quad in quads:
        corners = [vertices[cell] for cell in quad]
        a, b, c, d = (mesh.positions[corner] for corner in corners)
        first = int((a - c).length() > (b - d).length())  # split along the shorter diagonal
        mesh.add_polygon(material, corners[first:] + corners[:first])
    return mesh


def paint(mesh: Mesh, region: Field, material: str) -> None:
    """Gives the material to all that is inside the region. Triangles on its edge are cut."""
    depths = [region(position) for position in mesh.positions]
    cuts: dict[tuple[int, int], int] = {}

    def cut(a: int, b: int) -> int:
        if (a, b) not in cuts:
            share = depths[a] / (depths[a] - depths[b])
            position, normal = (values[a] + (values[b] - values[a]) * share
                                for values in (mesh.positions, mesh.normals))
            cuts[a, b] = cuts[b, a] = mesh.add_vertex(position, normal.unit())
        return cuts[a, b]

    before, mesh.triangles = mesh.triangles, {}
    for old, triangles in before.items():
        for triangle in triangles:
            inside: list[int] = []
            outside: list[int] = []
            for a, b in zip(triangle, triangle[1:] + triangle[:1]):
                (inside if depths[a] < 0 else outside).append(a)
                if (depths[a] < 0) != (depths[b] < 0):
                    inside.append(cut(a, b))
                    outside.append(cut(a, b))
            if inside:
                mesh.add_polygon(material, inside)
            if outside:
                mesh.add_polygon(old, outside)
