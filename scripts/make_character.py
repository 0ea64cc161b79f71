#!/usr/bin/env python3
"""Makes Pip, the skinned red panda of the examples: make_character.py [FILE.glb]."""
import sys
from pathlib import Path

from character import body, clips, face, glb

DEFAULT_PATH = Path(__file__).resolve().parents[1] / "data/model/pip.glb"


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_PATH
    expressions = {name: face.make(expression) for name, expression in face.TARGETS.items()}
    path.write_bytes(glb.encode(body.make(), face.make(face.NEUTRAL), expressions, clips.CLIPS))


if __name__ == "__main__":
    main()
