#!/usr/bin/env python3
"""Writes the keys of the example's walk: make_walk.py > data/key/walk.key.

The figure of data/ray/scene.ray walks one lap of a circle, so the film loops with no seam. Its
feet are placed on the floor first, and the legs are solved to reach them. Units are metres.
"""
from dataclasses import dataclass
from math import acos, atan2, cos, hypot, pi, radians, sin

Vector = tuple[float, float, float]

STRIDES, KEYS_A_STRIDE, SECONDS_A_STRIDE = 6, 15, 1.0
RADIUS = 1.15
START = radians(-65)  # of the lap, from the point nearest the camera
STANCE = 0.6  # the share of a stride that a foot is down
FOOT_AHEAD = 0.245  # strides from the pelvis to where a foot comes down

# These match the scene.
THIGH, SHIN, HIP_OUT, HIP_DOWN = 0.43, 0.42, 0.09, 0.04
ANKLE_HEIGHT, HEEL, TOE = 0.075, 0.045, 0.15


@dataclass(frozen=True)
class Map:
    """A rigid motion: the images of the three axes, and of the origin."""

    axes: tuple[Vector, Vector, Vector] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    origin: Vector = (0, 0, 0)

    def turn(self, v: Vector) -> Vector:
        x, y, z = (sum(axis[i] * share for axis, share in zip(self.axes, v)) for i in range(3))
        return x, y, z

    def __matmul__(self, inner: "Map") -> "Map":
        x, y, z = (self.turn(axis) for axis in inner.axes)
        a, b, c = (p + q for p, q in zip(self.turn(inner.origin), self.origin))
        return Map((x, y, z), (a, b, c))

    def inverse(self) -> "Map":
        x, y, z = zip(*self.axes)
        return Map((x, y, z)) @ move(-self.origin[0], -self.origin[1], -self.origin[2])

    def by_columns(self) -> str:
        numbers = [n for axis in self.axes for n in (*axis, 0)] + [*self.origin, 1]
        return " ".join(f"{round(n, 5) + 0:g}" for n in numbers)


def move(x: float, y: float, z: float) -> Map:
    return Map(origin=(x, y, z))


def pitch(a: float) -> Map:
    return Map(((1, 0, 0), (0, cos(a), sin(a)), (0, -sin(a), cos(a))))


def yaw(a: float) -> Map:
    return Map(((cos(a), 0, -sin(a)), (0, 1, 0), (sin(a), 0, cos(a))))


def roll(a: float) -> Map:
    return Map(((cos(a), sin(a), 0), (-sin(a), cos(a), 0), (0, 0, 1)))


def ease(start: float, end: float, at: float) -> float:
    t = min(1, max(0, (at - start) / (end - start)))
    return t * t * (3 - 2 * t)


def on_path(strides: float) -> Map:
    """On the floor, with +z ahead and +x to the left."""
    return yaw(START + 2 * pi * strides / STRIDES) @ move(0, 0, RADIUS) @ yaw(pi / 2)


def place_foot(strides: float, side: int) -> Map:
    """The ankle. The heel strikes at phase 0, and the toe leaves at STANCE."""
    phase = (strides + (0 if side > 0 else 0.5)) % 1
    swing = max(0, (phase - STANCE) / (1 - STANCE))
    print_on_floor = on_path(strides - phase + FOOT_AHEAD + ease(0, 1, swing))
    heel_down = radians(-20) * (1 - ease(0, 0.12, phase) + ease(0.75, 1, phase))
    toe_down = radians(58) * (ease(0.3, 0.7, phase) - ease(0.66, 0.92, phase))
    tilt = heel_down + toe_down
    pivot = TOE if tilt > 0 else -HEEL
    lift = 0.035 * sin(pi * swing) ** 2
    return (print_on_floor @ move(side * 0.075, lift, pivot) @ pitch(tilt)
            @ move(0, ANKLE_HEIGHT, -pivot))


def solve_leg(hip: Map, ankle: Map) -> list[Map]:
    """The keys of hip, knee and ankle that put the foot in its place."""
    x, y, z = (hip.inverse() @ ankle).origin
    reach = min(hypot(x, y, z), THIGH + SHIN - 1e-4)
    bend = pi - acos((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN))
    raised = acos((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach))
    thigh = roll(atan2(x, -y)) @ pitch(-atan2(z, hypot(x, y)) - raised)
    shin_end = hip @ thigh @ move(0, -THIGH, 0) @ pitch(bend) @ move(0, -SHIN, 0)
    return [thigh, pitch(bend), Map((shin_end.inverse() @ ankle).axes)]


def pose(strides: float) -> dict[str, Map]:
    angle = 2 * pi * strides
    twist = radians(7) * cos(angle)
    height = 0.952 - 0.015 * cos(2 * angle - 0.5)
    pelvis = (on_path(strides) @ move(0.018 * sin(angle - 0.3), height, 0)
              @ yaw(-twist) @ roll(radians(2.5) * sin(angle)))
    keys = {
        "Pelvis": pelvis,
        "Chest": roll(radians(-3.5) * sin(angle)) @ yaw(2 * twist) @ pitch(radians(4)),
        "Head": yaw(radians(8) - twist) @ pitch(radians(-3 + 1.5 * sin(2 * angle))),
    }
    for name, side in (("Left", 1), ("Right", -1)):
        back = side * cos(angle - 0.2)  # an arm goes back as the leg below it comes forward
        trailing = side * cos(angle - 0.8)
        keys[name + "Shoulder"] = roll(side * radians(6)) @ pitch(radians(3 + 22 * back))
        keys[name + "Elbow"] = pitch(radians(-28 + 15 * trailing))
        keys[name + "Wrist"] = pitch(radians(-4 + 9 * side * cos(angle - 1.4)))
        leg = solve_leg(pelvis @ move(side * HIP_OUT, -HIP_DOWN, 0), place_foot(strides, side))
        keys.update(zip((name + "Hip", name + "Knee", name + "Ankle"), leg))
    return keys


def main() -> None:
    poses = [pose(key / KEYS_A_STRIDE) for key in range(STRIDES * KEYS_A_STRIDE)]
    print(f"#DOFS {len(poses[0])}", *poses[0], sep="\n  ")
    print(f"#DURATION {STRIDES * SECONDS_A_STRIDE:g}\n#FRAMES {len(poses)}")
    for keys in poses:
        print("", *(key.by_columns() for key in keys.values()), sep="\n")


if __name__ == "__main__":
    main()
