"""The skinned mesh: head, trunk and limbs, tail and scarf."""
from math import cos, exp, hypot, pi, sin

from character.fields import (Field, Vector, blend, capsule, carve, ellipsoid, flattened, paired,
                              smooth_minimum)
from character.meshes import Mesh, paint, surface_net
from character.skeleton import SIDES, at

MOST_JOINTS_A_VERTEX = 4

SKULL = blend(
    0.06,
    ellipsoid(Vector(0, 0.725, 0.005), Vector(0.225, 0.19, 0.195)),
    paired(ellipsoid(Vector(0.115, 0.655, 0.04), Vector(0.125, 0.095, 0.125))),
    ellipsoid(Vector(0, 0.655, 0.15), Vector(0.085, 0.066, 0.088)))
CHEEK_TUFTS = paired(blend(
    0.02,
    capsule(Vector(0.19, 0.672, 0.03), Vector(0.278, 0.668, 0.02), 0.058, 0.021),
    capsule(Vector(0.175, 0.635, 0.035), Vector(0.248, 0.608, 0.025), 0.048, 0.021)))
EAR_OUTLINE = capsule(Vector(0.15, 0.862, -0.01), Vector(0.212, 0.955, -0.01), 0.098, 0.046)
EAR = carve(0.035, flattened(EAR_OUTLINE, -0.01, 1.6),
            capsule(Vector(0.16, 0.878, 0.085), Vector(0.2, 0.94, 0.058), 0.062, 0.034))
HEAD = blend(0.03, SKULL, CHEEK_TUFTS, paired(EAR))


def mirror(shape: Field, side: str) -> Field:
    return lambda point: shape(point.on_side(SIDES[side]))


def weigh(mesh: Mesh, parts: dict[str, Field], softness: float) -> Mesh:
    """Each vertex follows the joints whose parts it lies nearest to."""
    for position in mesh.positions:
        distances = sorted((part(position), joint) for joint, part in parts.items())
        mesh.weights.append({joint: exp((distances[0][0] - distance) / softness)
                             for distance, joint in distances[:MOST_JOINTS_A_VERTEX]})
    return mesh


def inside_ears(from_rim: float, from_skull: float) -> Field:
    def depth(p: Vector) -> float:
        rim = EAR_OUTLINE(Vector(abs(p.x), p.y, -0.01)) + from_rim
        return max(-smooth_minimum(-rim, SKULL(p) - from_skull, 0.02), -0.02 - p.z)
    return depth


def make_head() -> Mesh:
    mesh = surface_net(HEAD, Vector(-0.33, 0.5, -0.23), Vector(0.33, 1.04, 0.28), 0.0146, "fur")
    muzzle = ellipsoid(Vector(0, 0.635, 0.2), Vector(0.105, 0.085, 0.13))
    cheeks = paired(ellipsoid(Vector(0.235, 0.632, 0.06), Vector(0.135, 0.08, 0.14)))
    chin = ellipsoid(Vector(0, 0.55, 0.1), Vector(0.2, 0.065, 0.15))
    paint(mesh, blend(0.05, muzzle, cheeks, chin), "cream")
    paint(mesh, inside_ears(0.011, 0.012), "cream")
    paint(mesh, inside_ears(0.036, 0.03), "paws")
    ears = {f"{side}_ear": mirror(EAR, side) for side in SIDES}
    return weigh(mesh, {"head": SKULL, **ears}, 0.018)


def make_trunk() -> Mesh:
    belly = ellipsoid(Vector(0, 0.305, 0.008), Vector(0.158, 0.138, 0.142))
    chest = ellipsoid(Vector(0, 0.44, 0), Vector(0.118, 0.125, 0.105))
    arm = {
        "shoulder": capsule(at("left_shoulder"), at("left_elbow"), 0.046, 0.041),
        "elbow": capsule(at("left_elbow"), at("left_hand"), 0.041, 0.04),
        "hand": blend(0.012, ellipsoid(at("left_hand") + Vector(0.018, -0.014, 0),
                                       Vector(0.05, 0.047, 0.046)),
                      capsule(at("left_hand"), at("left_hand") + Vector(0, 0, 0.046), 0.02, 0.018)),
    }
    leg = {
        "hip": capsule(at("left_hip"), at("left_knee"), 0.068, 0.055),
        "knee": capsule(at("left_knee"), at("left_foot") + Vector(y=0.015), 0.055, 0.046),
        "foot": ellipsoid(at("left_foot") + Vector(0, -0.02, 0.028), Vector(0.058, 0.046, 0.086)),
    }
    arms = paired(blend(0.006, *arm.values()))
    legs = paired(blend(0.012, *leg.values()))
    whole = carve(0.012, blend(0.03, blend(0.06, belly, chest), arms, legs), lambda p: p.y)
    mesh = surface_net(whole, Vector(-0.39, -0.028, -0.18), Vector(0.39, 0.6, 0.2), 0.0195, "fur")
    paint(mesh, ellipsoid(Vector(0, 0.345, 0.13), Vector(0.105, 0.135, 0.1)), "cream")
    paint(mesh, lambda p: p.y - 0.125, "paws")
    paint(mesh, paired(lambda p: (p - at("left_hand")).length() - 0.075), "paws")
    # A thinner upper arm for the weights, so that the flank stays put when the arm rises.
    arm["shoulder"] = capsule(at("left_shoulder") + Vector(0.012, 0.008), at("left_elbow"),
                              0.028, 0.041)
    limbs = {f"{side}_{name}": mirror(part, side)
             for name, part in {**arm, **leg}.items() for side in SIDES}
    return weigh(mesh, {"hips": belly, "chest": chest, **limbs}, 0.011)


def make_tail() -> Mesh:
    """Rings about a Bezier curve, so that the stripes follow the mesh."""
    rings, around = 30, 18
    controls = [Vector(0, 0.27, -0.08), Vector(0, 0.17, -0.3), Vector(0, 0.27, -0.47),
                Vector(0, 0.53, -0.5)]

    def spine(t: float) -> Vector:
        shares = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3]
        return sum((point * share for point, share in zip(controls, shares)), Vector())

    def surface(along: float, angle: float) -> Vector:
        t = sin(along * pi / 2) * 0.6 + along * (2 - along) * 0.4  # more rings at the tip
        radius: float = (0.036 + 0.175 * t ** 1.1) * max(0.0, 1 - t * t) ** 0.62
        up = (spine(t + 0.01) - spine(t - 0.01)).unit().cross(Vector(x=1))
        return spine(t) + (Vector(x=cos(angle)) + up * sin(angle)) * radius

    mesh = Mesh()
    for ring in range(rings + 1):
        along = min(ring / rings, 0.99)
        for i in range(around):
            angle = 2 * pi * i / around
            ahead = surface(along + 0.005, angle) - surface(max(0.0, along - 0.005), angle)
            aside = surface(along, angle + 0.01) - surface(along, angle - 0.01)
            mesh.add_vertex(surface(ring / rings, angle), aside.cross(ahead).unit())
    stripes = {5: "cream", 6: "cream", 10: "cream", 11: "cream", 15: "cream", 16: "cream"}
    for ring in range(rings):
        material = "paws" if ring >= 20 else stripes.get(ring, "fur")
        for i in range(around):
            a, b = ring * around + i, ring * around + (i + 1) % around
            mesh.add_polygon(material, [a, b, b + around, a + around])
    chain = [at(f"tail_{i}") for i in range(1, 5)] + [controls[-1]]
    bones = {f"tail_{i + 1}": capsule(chain[i], chain[i + 1], 0, 0) for i in range(4)}
    return weigh(mesh, bones, 0.025)


def make_scarf() -> Mesh:
    def band(p: Vector) -> float:
        return hypot(hypot(p.x, p.z * 1.06) - 0.105, p.y - 0.528 + 0.14 * p.z) - 0.036

    knot = at("scarf")
    ends = flattened(blend(
        0.006, capsule(knot, knot + Vector(0.04, -0.105, 0.012), 0.022, 0.036),
        capsule(knot, knot + Vector(0.092, -0.05, -0.004), 0.018, 0.028)), knot.z + 0.012, 1.9)
    ball = ellipsoid(knot, Vector(0.036, 0.034, 0.032))
    mesh = surface_net(lambda p: smooth_minimum(band(p), min(ball(p), ends(p)), 0.006),
                       Vector(-0.17, 0.33, -0.17), Vector(0.21, 0.61, 0.21), 0.0135, "scarf")
    return weigh(mesh, {"chest": lambda p: min(band(p), ball(p)), "scarf": ends}, 0.012)


def make() -> Mesh:
    whole = Mesh()
    for part in make_head(), make_trunk(), make_tail(), make_scarf():
        whole.extend(part)
    return whole
