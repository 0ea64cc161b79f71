"""The clips, as functions from a share of the clip's length to a pose. All stay on the spot."""
from dataclasses import dataclass, field
from math import acos, atan2, cos, degrees, hypot, pi, sin
from typing import Callable

from character.fields import Vector
from character.skeleton import SIDES, at

BONE = at("left_hip").y - at("left_knee").y  # the thigh's length, and the shin's


@dataclass
class Pose:
    turns: dict[str, Vector] = field(default_factory=dict)  # degrees about z, then x, then y
    shift: Vector = Vector()  # of the hips
    stretch: float = 1  # of the head, upwards
    face: dict[str, float] = field(default_factory=dict)  # the morph targets' weights

    def turn(self, joint: str, x: float = 0, y: float = 0, z: float = 0) -> None:
        self.turns[joint] = self.turns.get(joint, Vector()) + Vector(x, y, z)

    def arm(self, side: str, lift: float, swing: float = 0, bend: float = 15) -> None:
        """`lift` is sideways from hanging down, and `swing` forwards."""
        sign = SIDES[side]
        self.turn(f"{side}_shoulder", x=-swing, z=sign * (lift - 54))
        self.turn(f"{side}_elbow", y=-sign * bend)

    def leg(self, side: str, foot: Vector = Vector(), toe: float = 0) -> None:
        """Puts the foot that far from its place at rest. The hips may lean, but not turn."""
        way = foot - self.shift - Vector(y=2 * BONE)
        drop = hypot(way.x, way.y)
        fold = degrees(acos(min(1, hypot(drop, way.z) / (2 * BONE))))
        ahead = degrees(atan2(way.z, drop))
        spread = degrees(atan2(way.x, -way.y))
        lean = self.turns.get("hips", Vector()).x
        self.turn(f"{side}_hip", x=-ahead - fold - lean, z=spread)
        self.turn(f"{side}_knee", x=2 * fold)
        self.turn(f"{side}_foot", x=ahead - fold + toe, z=-spread)

    def trail(self, phase: float, wag: float, bounce: float = 0, beats: int = 2) -> None:
        """The tail, the ears and the scarf lag behind the body."""
        for i in range(1, 5):
            self.turn(f"tail_{i}", x=bounce * wave(beats * phase - 0.13 * i),
                      y=wag * wave(phase - 0.11 * i))
        for side, sign in SIDES.items():
            self.turn(f"{side}_ear", z=-sign * 1.4 * bounce * wave(beats * phase - 0.3))
        self.turn("scarf", x=-abs(bounce) * (1 + wave(beats * phase - 0.3)), z=wag * wave(phase))


@dataclass
class Clip:
    seconds: float
    pose: Callable[[float], Pose]
    keys_a_second: int = 30


def wave(turns: float) -> float:
    return sin(2 * pi * turns)


def ease(share: float) -> float:
    share = min(1, max(0, share))
    return share * share * (3 - 2 * share)


def curve(phase: float, *keys: tuple[float, float]) -> float:
    """Eases from each (phase, value) to the next."""
    for (start, first), (end, last) in zip(keys, keys[1:]):
        if phase <= end:
            return first + (last - first) * ease((phase - start) / (end - start))
    return keys[-1][1]


def pulse(phase: float, centre: float, reach: float) -> float:
    return ease(1.3 - 1.3 * abs(phase - centre) / reach)


def stand(pose: Pose) -> Pose:
    for side in SIDES:
        pose.leg(side)
    return pose


def idle(phase: float) -> Pose:
    breath = wave(phase)
    pose = Pose(shift=Vector(y=-0.008 + 0.004 * breath), face={"blink": pulse(phase, 0.7, 0.045)})
    pose.turn("chest", x=-1.5 * breath)
    pose.turn("head", x=2 * wave(phase - 0.15), z=2.5 * wave(phase + 0.2))
    pose.turn("left_ear", z=-22 * pulse(phase, 0.3, 0.04))
    for side in SIDES:
        pose.arm(side, 32 + 2.5 * wave(phase - 0.1), 4)
    pose.trail(phase, 9)
    return stand(pose)


def step(phase: float, stance: float, reach: float, height: float) -> tuple[Vector, float]:
    """A foot and its tilt. On the ground it moves back at an even speed, so it need not slide."""
    phase %= 1
    if phase < stance:
        return Vector(z=reach * (1 - 2 * phase / stance)), 0
    share = (phase - stance) / (1 - stance)
    overshoot = 2 * reach * (1 - stance) / stance * share * (1 - share) * (1 - 2 * share)
    foot = Vector(0, height * sin(pi * share), reach * (2 * ease(share) - 1) - 0.6 * overshoot)
    return foot, 22 * wave(share) * sin(pi * share)


def walk(phase: float) -> Pose:
    pose = Pose(shift=Vector(0.012 * wave(phase), -0.017 - 0.009 * cos(4 * pi * (phase - 0.04)), 0))
    pose.turn("hips", x=3)
    pose.turn("chest", y=9 * cos(2 * pi * phase), z=-3.5 * wave(phase))
    pose.turn("head", x=-3 + 2.5 * wave(2 * phase), y=-7 * cos(2 * pi * phase),
              z=4.5 * wave(phase - 0.1))
    for side, sign in SIDES.items():
        swing = -sign * cos(2 * pi * (phase - 0.04))
        pose.arm(side, 36, 36 * swing, 22 + 14 * swing)
        pose.leg(side, *step(phase + (sign < 0) / 2, 0.55, 0.092, 0.05))
    pose.trail(phase, 11, 3)
    return pose


def run(phase: float) -> Pose:
    pose = Pose(shift=Vector(0, -0.012 - 0.02 * cos(4 * pi * (phase - 0.17)), 0.01),
                face={"smile": 0.6})
    pose.turn("hips", x=13)
    pose.turn("chest", x=4, y=14 * cos(2 * pi * phase))
    pose.turn("head", x=-13 + 3 * wave(2 * phase - 0.2), y=-11 * cos(2 * pi * phase))
    pose.turn("tail_1", x=-16)
    for side, sign in SIDES.items():
        pose.arm(side, 42, -sign * 58 * cos(2 * pi * phase) + 8, 62)
        pose.leg(side, *step(phase + (sign < 0) / 2, 0.34, 0.09, 0.085))
        pose.turn(f"{side}_ear", x=-18)
    pose.trail(phase, 5, 6)
    return pose


def greet(phase: float) -> Pose:
    up = curve(phase, (0, 0), (0.16, 1), (0.84, 1), (1, 0))
    flap = up * wave(4 * phase)
    pose = Pose(shift=Vector(0.014 * up, -0.008, 0), face={"smile": up})
    pose.turn("chest", z=-8 * up + 1.2 * flap, y=5 * up)
    pose.turn("head", z=-8 * up + 1.5 * up * wave(4 * phase - 0.2), x=-3 * up)
    pose.arm("left", 32 + 8 * up, 4)
    pose.arm("right", 32 + 62 * up + 6 * flap, 4, 15 + 4 * up)
    pose.turn("right_shoulder", y=22 * up)
    pose.turn("right_elbow", z=-(17 * up + 21 * up * wave(4 * phase - 0.1)))
    pose.turn("right_hand", z=-18 * up * wave(4 * phase - 0.22))
    pose.trail(2 * phase, 14 * up)
    return stand(pose)


def jump(phase: float) -> Pose:
    leaves, lands = 0.3, 0.68
    flight = min(1, max(0, (phase - leaves) / (lands - leaves)))
    height = 4 * 0.3 * flight * (1 - flight)
    crouch = curve(phase, (0, 0.1), (0.22, 1), (leaves + 0.02, 0), (lands - 0.02, 0), (0.76, 1),
                   (1, 0.1))
    joy = curve(phase, (0.22, 0), (0.38, 1), (0.66, 1), (0.95, 0))
    pose = Pose(shift=Vector(0, height - 0.08 * crouch, -0.025 * (crouch - 0.1)),
                stretch=1 - 0.07 * (crouch - 0.1) + 0.06 * pulse(phase, 0.36, 0.1),
                face={"laugh": joy})
    pose.turn("hips", x=18 * (crouch - 0.1))
    pose.turn("head", x=-8 * joy)
    drag = curve(phase, (0.22, 0), (0.36, 1), (0.62, -1), (0.8, 0.8), (1, 0))
    for side, sign in SIDES.items():
        pose.arm(side, 32 + 72 * joy, 4 - 45 * pulse(phase, 0.2, 0.18))
        pose.turn(f"{side}_shoulder", y=-sign * 18 * joy)
        pose.leg(side, Vector(sign * 0.08 * height, height * 1.14, -0.1 * height), 90 * height)
        pose.turn(f"{side}_ear", z=-sign * 18 * drag)
    for i in range(1, 5):
        pose.turn(f"tail_{i}", x=-9 * drag)
    pose.turn("scarf", x=-50 * pulse(phase, 0.62, 0.16))
    return pose


def dance(phase: float) -> Pose:
    sway = wave(phase)
    pose = Pose(shift=Vector(0.035 * sway, -0.028 + 0.016 * cos(4 * pi * phase), 0),
                face={"laugh": 1})
    pose.turn("chest", y=14 * wave(phase + 0.25), z=10 * sway)
    pose.turn("head", x=5 * wave(2 * phase), z=-13 * wave(phase - 0.08))
    for side, sign in SIDES.items():
        pose.arm(side, 66 + sign * 24 * sway, 0, 24)
        pose.turn(f"{side}_shoulder", y=-sign * 20)
        pose.turn(f"{side}_elbow", z=sign * 6 + 15 * wave(phase - 0.1))
        pose.leg(side, Vector(sign * 0.015, 0.04 * max(0, -sign * sway) ** 2, 0))
    pose.trail(phase, 18, 5)
    return pose


def look(phase: float) -> Pose:
    turn = curve(phase, (0.04, 0), (0.18, 1), (0.4, 1), (0.58, -1), (0.8, -1), (0.96, 0))
    pose = Pose(shift=Vector(0.012 * turn, -0.008, 0), face={"blink": pulse(phase, 0.48, 0.045)})
    pose.turn("chest", y=15 * turn)
    pose.turn("head", x=-7 * turn * turn, y=34 * turn, z=5 * turn)
    for side, sign in SIDES.items():
        pose.arm(side, 32 + 5 * turn * turn, 4)
        pose.turn(f"{side}_ear", z=sign * 9 * turn * turn)
    for i in range(1, 5):
        pose.turn(f"tail_{i}", y=-9 * turn)
    return stand(pose)


CLIPS = {
    "Idle": Clip(3, idle, 20),
    "Walk": Clip(0.7, walk, 57),
    "Run": Clip(0.45, run, 80),
    "Wave": Clip(2.2, greet),
    "Jump": Clip(1.3, jump, 40),
    "Dance": Clip(1, dance),
    "Look": Clip(3, look, 20),
}
