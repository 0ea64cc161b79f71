#!/usr/bin/env python3
"""Draws the robot film's textures: an eyeball, and the fading of its torch's beam."""

import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Colour = tuple[float, ...]

FOLDER = Path(__file__).resolve().parents[1] / "data/gallery/robot"
WHITE = (0.9, 0.95, 0.97)
PUPIL = (0.01, 0.02, 0.05)
DARK_IRIS = (0.0, 0.25, 0.5)
LIGHT_IRIS = (0.2, 0.9, 0.95)


def mix(under: Colour, over: Colour, share: float) -> Colour:
    share = min(1.0, max(0.0, share))
    return tuple(a + (b - a) * share for a, b in zip(under, over))


def disc(x: float, y: float, radius: float) -> float:
    """How much of a pixel at x, y a disc about the origin covers."""
    return 0.5 + (radius - math.hypot(x, y)) * 40


def eye(x: float, y: float) -> Colour:
    """The colour seen from the front at x, y of a ball of radius 1."""
    fibres = 0.14 * math.sin(22 * math.atan2(y, x))
    iris = mix(DARK_IRIS, LIGHT_IRIS, 0.55 - 0.7 * y + fibres)
    colour = mix(WHITE, DARK_IRIS, disc(x, y, 0.72))
    colour = mix(colour, iris, disc(x, y, 0.65))
    colour = mix(colour, PUPIL, disc(x, y, 0.41))
    return mix(colour, (1, 1, 1), disc(x + 0.24, y - 0.28, 0.16))


def eyeball(u: float, v: float) -> Colour:
    longitude, latitude = 2 * math.pi * (u - 0.5), math.pi * (0.5 - v)
    if math.cos(longitude) < 0:
        return WHITE
    return eye(math.cos(latitude) * math.sin(longitude), math.sin(latitude))


def beam(_u: float, v: float) -> Colour:
    """Black along both edges, since textures repeat."""
    return (v**3 if v < 0.99 else 0,) * 3


def chunk(kind: bytes, data: bytes) -> bytes:
    checksum = struct.pack(">I", zlib.crc32(kind + data))
    return struct.pack(">I", len(data)) + kind + data + checksum


def draw(name: str, width: int, height: int, paint: Callable[[float, float], Colour]) -> None:
    levels = bytearray()
    for row in range(height):
        levels.append(0)  # PNG's "no filter"
        for column in range(width):
            colour = paint((column + 0.5) / width, (row + 0.5) / height)
            levels.extend(round(255 * channel) for channel in colour)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(levels, 9))
    (FOLDER / name).write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


if __name__ == "__main__":
    draw("eye.png", 256, 128, eyeball)
    draw("beam.png", 1, 256, beam)
