#!/usr/bin/env python3
"""Draws the gallery's textures, height maps and sky."""

import struct
import zlib
from collections.abc import Callable
from math import atan2, cos, exp, hypot, pi, sin, sqrt, tau
from pathlib import Path

Colour = tuple[float, ...]
FOLDER = Path(__file__).resolve().parent.parent / "data/gallery"

WHITE = (0.9, 0.95, 0.97)
PUPIL = (0.01, 0.02, 0.05)
DARK_IRIS = (0.0, 0.25, 0.5)
LIGHT_IRIS = (0.2, 0.9, 0.95)


def write_png(name: str, width: int, height: int, paint: Callable[[float, float], Colour]) -> None:
    """`paint` gives one level or three, for a place from 0 to 1 across and down."""
    rows = bytearray()
    above = bytes(3 * width)
    for y in range(height):
        row = bytes(round(255 * min(max(level, 0), 1))
                    for x in range(width) for level in paint((x + 0.5) / width, (y + 0.5) / height))
        rows += b"\2" + bytes((a - b) % 256 for a, b in zip(row, above))  # PNG's "up" filter
        above = row
    header = struct.pack(">IIBBBBB", width, height, 8, 0 if len(above) == width else 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND"]
    (FOLDER / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks))


def ramp(start: float, end: float, value: float) -> float:
    share = min(max((value - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(p + (q - p) * min(max(share, 0), 1) for p, q in zip(a, b))


def ridge(phase: float) -> float:
    """From 0 in a hollow to nearly 1 on a crest, with one side steeper than the other."""
    return 1 - sqrt(0.035 + sin(phase / 2 + 0.22 * cos(phase)) ** 2)


def dunes(u: float, v: float) -> Colour:
    """An island of 160 by 20 by 160 metres, with a level hilltop at the scene's origin."""
    x, z = 160 * u - 80, 160 * v - 120
    rolling = 6 + 0.85 * cos((z + 1) / 2.7 + 0.7 * sin(x / 5)) + 0.45 * sin(x / 3.7 + z / 9)
    crests = 8 * ridge(x / 5.5 + z / 9 + 1.3 * sin(z / 8)) + 3 * ridge(z / 4.6 + sin(x / 7))
    away = ramp(11, 38, hypot(x, min(z + 34, 0)))
    height = rolling + away * (crests * (0.45 + 0.75 * ramp(0, -60, z)) - 1)
    height += (7.2 - height) * ramp(9.5, 3, hypot(x, 0.85 * z))
    shore = ramp(30, 3, z + 4 * sin(x / 9) ** 2 + abs(x) / 6)
    return (height / 20 * shore * ramp(80, 55, abs(x)) * ramp(-120, -95, z),)


def sand(u: float, v: float) -> Colour:
    """Wind ripples that tile."""
    bend = 0.5 * sin(tau * (2 * u + v)) + 0.3 * sin(tau * (3 * u - 2 * v))
    bend += 0.12 * sin(tau * (7 * u + 3 * v))
    depth = 0.075 + 0.035 * sin(tau * (u - 2 * v))
    return (1 - depth * ridge(tau * (13 * v + 4 * u + bend)),)


def sky(u: float, v: float) -> Colour:
    """A panorama of the evening, with streaks of cloud and a halo round the sun."""
    up = max(90 - 180 * v, 0)
    turn = tau * u
    from_sun = 360 * abs((u - 0.945 + 0.5) % 1 - 0.5)
    warmth = 0.5 + 0.5 * cos(from_sun * pi / 180)
    colour = mix((0.93, 0.68, 0.62), (1, 0.7, 0.42), warmth)
    colour = mix(colour, mix((0.5, 0.55, 0.74), (0.72, 0.55, 0.62), warmth), ramp(-3, 13, up))
    colour = mix(colour, (0.13, 0.26, 0.52), ramp(2, 38, up))
    streak = sin(up * 0.95 + 1.6 * sin(3 * turn) + 0.5 * sin(11 * turn + up / 2))
    cloud = ramp(0.5, 1.7, streak + 0.7 * sin(7 * turn + up / 3)) * ramp(2, 6, up) * ramp(24, 9, up)
    colour = mix(colour, (1, 0.78, 0.66), 0.6 * cloud)
    return mix(colour, (1, 0.92, 0.66), exp(-hypot(from_sun * 0.7, up - 5) / 7))


def bricks(u: float, v: float) -> Colour:
    """Eight courses of four bricks, which tile."""
    course, down = divmod(8 * v, 1)
    brick, across = divmod(4 * u + course / 2, 1)
    face = ramp(0.02, 0.06, min(across, 1 - across)) * ramp(0.04, 0.12, min(down, 1 - down))
    return (0.5 + face * (0.35 + 0.15 * sin(7.3 * course**2 + 12.9 * (brick % 4))),)


def dusk(u: float, v: float) -> Colour:
    """What a window shows: deep blue above, and paler towards the ground."""
    return mix((0.06, 0.16, 0.34), (0.26, 0.52, 0.66), ramp(0, 1.1, v + 0.15 * (u - 0.5)))


def disc(x: float, y: float, radius: float) -> float:
    """How much of a pixel at x, y a disc about the origin covers."""
    return 0.5 + (radius - hypot(x, y)) * 40


def eye(x: float, y: float) -> Colour:
    """The colour seen from the front at x, y of a ball of radius 1."""
    fibres = 0.14 * sin(22 * atan2(y, x))
    iris = mix(DARK_IRIS, LIGHT_IRIS, 0.55 - 0.7 * y + fibres)
    colour = mix(WHITE, DARK_IRIS, disc(x, y, 0.72))
    colour = mix(colour, iris, disc(x, y, 0.65))
    colour = mix(colour, PUPIL, disc(x, y, 0.41))
    return mix(colour, (1, 1, 1), disc(x + 0.24, y - 0.28, 0.16))


def eyeball(u: float, v: float) -> Colour:
    longitude, latitude = 2 * pi * (u - 0.5), pi * (0.5 - v)
    if cos(longitude) < 0:
        return WHITE
    return eye(cos(latitude) * sin(longitude), sin(latitude))


def beam(_u: float, v: float) -> Colour:
    """Black along both edges, since textures repeat."""
    return (v**3 if v < 0.99 else 0,) * 3


if __name__ == "__main__":
    write_png("transformer/dunes.png", 225, 225, dunes)
    write_png("transformer/island.png", 65, 65, dunes)
    write_png("transformer/sand.png", 192, 192, sand)
    write_png("transformer/sky.png", 512, 384, sky)
    write_png("foundry/bricks.png", 128, 128, bricks)
    write_png("foundry/dusk.png", 8, 64, dusk)
    write_png("robot/eye.png", 256, 128, eyeball)
    write_png("robot/beam.png", 1, 256, beam)
