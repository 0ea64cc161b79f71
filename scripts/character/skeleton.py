"""The joints. At rest all have the world's axes, so keys for any upright figure suit them."""
from character.fields import Vector

SIDES = {"left": 1, "right": -1}


def limbs(side: str) -> dict[str, tuple[str, Vector]]:
    joints = {
        "shoulder": ("chest", Vector(0.115, 0.47, 0)),
        "elbow": (f"{side}_shoulder", Vector(0.205, 0.405, 0)),
        "hand": (f"{side}_elbow", Vector(0.285, 0.345, 0)),
        "hip": ("hips", Vector(0.082, 0.255, 0)),
        "knee": (f"{side}_hip", Vector(0.082, 0.155, 0)),
        "foot": (f"{side}_knee", Vector(0.082, 0.055, 0)),
        "ear": ("head", Vector(0.14, 0.84, -0.01)),
    }
    return {f"{side}_{name}": (parent, at.on_side(SIDES[side]))
            for name, (parent, at) in joints.items()}


# Each joint's parent and its place at rest. Parents come first.
JOINTS = {
    "hips": ("", Vector(0, 0.28, 0)),
    "chest": ("hips", Vector(0, 0.39, 0)),
    "head": ("chest", Vector(0, 0.55, 0)),
    **limbs("left"),
    **limbs("right"),
    "tail_1": ("hips", Vector(0, 0.25, -0.11)),
    "tail_2": ("tail_1", Vector(0, 0.225, -0.24)),
    "tail_3": ("tail_2", Vector(0, 0.27, -0.36)),
    "tail_4": ("tail_3", Vector(0, 0.37, -0.45)),
    "scarf": ("chest", Vector(0.055, 0.495, 0.13)),
}


def at(joint: str) -> Vector:
    return JOINTS[joint][1]


def offset(joint: str) -> Vector:
    parent = JOINTS[joint][0]
    return at(joint) - at(parent) if parent else at(joint)
