"""A small shot, and a preview of it that runs as long as a test does."""
import json
import subprocess

from harness import CAMERA, LIGHT, PROGRAM, Case

# An arm along x that turns about z, beside a ball that stands still and a cart on a floor.
SCENE = CAMERA + LIGHT + """
#material 0 0 0  0 0 0  1 0.5 0.2  0 0 0 1  0 0 0 1 -1 !!
#material 0 0 0  0 0 0  0 0 1  0 0 0 1  0 0 0 1 -1 !!
#shape_sphere 1  0 0 0  1
#joint_begin arm
#shape_box 0  2.5 0 0  2 0.5 0.5
#joint_end
#joint_begin cart
#shape_box 0  0 -2 0  0.5 0.5 0.5
#joint_end
"""
SHOT = {
    "version": 1, "scene": "scene.ray",
    "options": {"width": 160, "height": 90, "fps": 10, "duration": 2},
    "variables": {"level": {"range": [0, 1], "value": [[0, 0], [2, 1]]}},
    "joints": {"arm": {"rotate": [[0, [0, 0, 0]], [1, [0, 0, 90]], [2, [0, 0, 90]]]}},
    "actions": {"hop": {"joints": {"cart": {
        "translate": [[0, [0, 0, 0]], [0.5, [0, 1, 0]], [1, [0, 0, 0]]]}}}},
    "actors": {"cart": {"joint": "cart", "speed": 4}},
}
NO_TRIAL = {"options": [], "cues": ""}


class PreviewCase(Case):
    def serve(self, *flags):
        if not flags:
            self.write("scene.ray", SCENE)
            flags = ("--shot", self.write("shot.json", json.dumps(SHOT)))
        self.server = subprocess.Popen([PROGRAM, "preview", "--quiet", *map(str, flags)],
                                       cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.stop, self.server)
        self.address = self.server.stdout.readline().strip()
        return self.address

    def stop(self, server):
        server.terminate()
        server.communicate(timeout=60)
        self.assertEqual(server.returncode, 143)
