"""Each limit is refused by name, within 1 GB of memory."""
import os
import resource
import struct

from harness import ARM, BALL, LIGHT, MATERIAL, SANITIZED, STAGE, Case, clip, key


def cap_memory():
    if not SANITIZED:  # ASan reserves terabytes of addresses
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Limits(Case):
    def refuse(self, scene, message, *flags):
        self.keyrender("--in", self.write("a.ray", scene), *flags, status=3, says=message,
                       preexec_fn=cap_memory)
        self.assertNotIn("out", self.files())

    def chain(self, length, copies, leaf=MATERIAL + BALL):
        """Files that each instance the next."""
        for k in range(1, length):
            self.write(f"{k}.ray", f"#ray_file {k + 1}.ray\n" + "#ray_file_instance 0\n" * copies)
        self.write(f"{length}.ray", leaf)
        return STAGE + "#ray_file 1.ray #ray_file_instance 0\n"

    def test_instances_that_multiply(self):
        self.refuse(self.chain(12, 19), "limit of 2000000 instances")
        self.refuse(self.chain(60, 19, leaf=""), "limit of 2000000 instances")
        self.refuse(self.chain(6, 10, leaf=MATERIAL + BALL * 20000), "limit of 1000000000 shapes")

    def test_include_depth(self):
        self.keyrender("check", "--in", self.write("a.ray", self.chain(64, 1)), "--strict")
        self.refuse(self.chain(65, 1), "includes are nested past the limit of 64")
        self.refuse("#ray_file 40.ray\n" + self.chain(65, 1), "nested past the limit of 64")

    def test_include_cycles(self):
        self.refuse("#ray_file a.ray #ray_file_instance 0", "a.ray:1:11: error: an include cycle")
        os.symlink("a.ray", self.folder / "link.ray")
        self.refuse(self.chain(3, 1, leaf="#ray_file ./link.ray"), "an include cycle")

    def test_nesting(self):
        def nested(depth):
            return STAGE + "#dynamic_affine arm #shape_union\n" * (depth // 2) + BALL
        self.still(self.write("deep.ray", nested(10000)))
        self.refuse(nested(10002), "nested past the limit of 10000")

    def test_counts(self):
        self.refuse(STAGE + LIGHT * 1024, "limit of 1024 lights")
        textures = [self.write(f"t/{k}.png", "") for k in range(4097)]
        self.refuse("".join(f"#texture {name}\n" for name in textures), "limit of 4096 textures")
        self.keyrender("check", "--in", self.write("b.ray", "#vertex_num 2147483648 " + STAGE),
                       says="the count says 2147483648", preexec_fn=cap_memory)

    def test_keys(self):
        for frames, message in [(2**31, "past the limit of 20000000"), (2 * 10**7, "file ends")]:
            keys = self.write("a.key", f"#DOFS 1 arm #DURATION 1 #FRAMES {frames} " + key())
            self.refuse(ARM, message, "--key", keys)

    def test_shots_and_paths(self):
        keys = ",".join(f"[{k},1]" for k in range(16000))
        names = ",".join(f'"{k}":{{}}' for k in range(10001))
        for members, message in [
            ('"joints":{"a":{"scale":{"curve":"subdivision","keys":[%s]}}}' % keys, "1000000 keys"),
            ('"joints":{%s}' % names, "limit of 10000 joints"),
            ('"cuts":' + "[" * 100000, "not valid JSON"),
            ('"cuts":[]' + " " * 2**24, "limit of 16 MiB"),
        ]:
            self.refuse(ARM, message, "--shot", self.write("a.json", '{"version":1,%s}' % members))
        self.refuse(ARM, "limit of 10000 points",
                    "--camera-path", self.write("a.txt", "0 0 0\n1 1 1\n" * 5001))

    def test_frames_and_picture_size(self):
        self.refuse(ARM, "past the limit of 10000000",
                    "--key", self.write("a.key", clip(key(), duration=1e8)))
        self.refuse(STAGE, "limit of 134217728 pixels", "--width", 16384, "--height", 16384)

    def test_texture_size(self):
        for content in [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 16000, 16000),
                        b"BM" + bytes(12) + struct.pack("<Iii", 40, 20000, -3),
                        b"\xff\xd8\xff\xc0\0\x11\x08" + struct.pack(">HH", 65000, 9)]:
            self.write("t.png", content)
            self.refuse(STAGE + "#texture t.png", "past the limit of 16384 a side")

    def test_devices_pipes_and_vast_files(self):
        os.mkfifo(self.folder / "pipe.x")
        with open(self.folder / "vast.x", "wb") as vast:
            vast.truncate(2**30 + 1)
        for directive in ("ray_file", "key_file", "texture"):
            self.refuse(f"#{directive} pipe.x", "not a regular file")
            self.refuse(f"#{directive} /dev/zero", "not a regular file")
            self.refuse(f"#{directive} vast.x", "limit of 1 GiB")
        self.keyrender("--in", "pipe.x", status=3, says="not a regular file")

    def test_numbers_that_are_not_finite(self):
        self.refuse(STAGE + "#shape_sphere 0 NaN 0 0 1", "not a finite number")
        self.refuse(STAGE + "#shape_sphere 0 0 0 0 1e999", "past the limit of 1e30")
        self.refuse(STAGE + "#static_affine 1e20 0 0 0 0 1e20 0 0 0 0 1e20 0 0 0 0 1 " * 2 + BALL,
                    "passes the limit of 1e30")
