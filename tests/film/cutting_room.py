"""Shots whose pictures tell their own time, for the tests of sequences."""
import json

from harness import CAMERA, Case

WIDTH, HEIGHT = 32, 18
RED, GREEN, BLUE = range(3)

# A wall that fills the view and gives its own light, behind a ball that can walk.
WALL = CAMERA + """
#material 1 1 1  0 0 0  0 0 0  0 0 0 1  0 0 0 1 -1 !wall!
#material 0 0 0  0 0 0  0 0 0  0 0 0 1  0 0 0 1 -1 !dark!
#shape_box 0  0 0 0  90 90 1
#joint_begin ball
#shape_sphere 1  0 0 2  0.5
#joint_end
"""
LEVELS_A_SECOND = 40


class CuttingRoom(Case):
    def clock(self, name, channel, seconds, **members):
        """A shot whose wall brightens in one channel, by LEVELS_A_SECOND."""
        end = [0, 0, 0]
        end[channel] = 6 * LEVELS_A_SECOND / 255
        shot = {"version": 1, "scene": self.write("wall.ray", WALL),
                "keys": [], "options": {"duration": seconds},
                "materials": {"wall": {"emissive": [[0, [0, 0, 0]], [6, end]]}}, **members}
        return self.write(name, json.dumps(shot))

    def sequence(self, *entries, name="film.json", options=None, **members):
        options = {"fps": 10, "width": WIDTH, "height": HEIGHT, **(options or {})}
        film = {"version": 1, "options": options, "sequence": entries, **members}
        return self.write(name, json.dumps(film, indent=1))

    def frames(self, film, *flags, folder="frames"):
        """Renders it, and gives each frame's bytes as FFmpeg reads them."""
        self.keyrender("--shot", film, "--out", f"{folder}/%d.png", *flags)
        pixels, size = self.decode(f"{folder}/%d.png"), 3 * WIDTH * HEIGHT
        return [pixels[at:at + size] for at in range(0, len(pixels), size)]

    def corners(self, film, *flags):
        return [tuple(frame[:3]) for frame in self.frames(film, *flags)]

    def assert_colours(self, found, wanted):
        self.assertEqual(len(found), len(wanted))
        for frame, (a, b) in enumerate(zip(found, wanted)):
            self.assertLessEqual(max(abs(x - y) for x, y in zip(a, b)), 1, (frame, a, b))

    def timeline(self, film):
        done = self.keyrender("check", "--shot", film, "--timeline", "--json")
        return json.loads(done.stdout)["timeline"]


def shows(channel, seconds, share=1):
    """The colour of a clock at that time."""
    return tuple(share * LEVELS_A_SECOND * seconds * (c == channel) for c in range(3))


def plus(a, b):
    return tuple(x + y for x, y in zip(a, b))
