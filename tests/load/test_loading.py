"""Which files a scene finds, and which keys move which joints."""
from harness import BALL, MATERIAL, STAGE, Case, clip, key

PART = MATERIAL + BALL


def joint(name):
    return f"#joint_begin {name} {BALL} #joint_end\n"


class Finding(Case):
    def test_the_four_folders_in_order(self):
        self.write("top/scenes/a.ray", STAGE + "#ray_file sub/b.ray #ray_file_instance 0")
        self.write("top/scenes/sub/b.ray", "#ray_file c.ray #ray_file_instance 0")
        check = ["check", "--in", "top/scenes/a.ray"]
        places = ["top/scenes/sub/c.ray", "top/scenes/c.ray", "c.ray", "top/c.ray"]
        done = self.keyrender(*check, status=3, says=", ".join(f"'{p}'" for p in places))
        self.assertIn("  included from top/scenes/a.ray:4:11\n", done.stderr)
        for place in reversed(places):
            self.write(place, PART)
            self.assertIn(f"file {place} (1 shape)", self.keyrender(*check, "--tree").stdout)

    def test_a_path_is_tidied_except_through_a_link(self):
        self.write("top/a/b/a.ray", STAGE + "#ray_file ../../part.ray #ray_file_instance 0")
        self.write("top/part.ray", PART)
        (self.folder / "link").symlink_to("top/a")
        for folder, shown in ("top/a/b", "top/part.ray"), ("link/b", "link/../part.ray"):
            tree = self.keyrender("check", "--tree", "--in", f"{folder}/a.ray").stdout
            self.assertIn(f"file {shown} (1 shape)", tree)

    def test_root_confines_every_named_file(self):
        self.write("jail2/secret.ray", "#secret_word 1")
        self.write("jail/part.ray", PART)
        (self.folder / "jail/link.ray").symlink_to("../jail2/secret.ray")
        (self.folder / "jail/up").symlink_to("../jail2")
        (self.folder / "jail/inner.ray").symlink_to("part.ray")
        check = ["check", "--in", "jail/a.ray", "--root", "jail"]
        for directive in ("ray_file", "key_file", "texture"):
            for name in ("../jail2/secret.ray", "link.ray", "UP\\Secret.ray", "jail2/secret.ray",
                         self.folder / "jail2/secret.ray"):
                self.write("jail/a.ray", STAGE + f"#{directive} {name}")
                done = self.keyrender(*check, status=3, says="inside --root")
                self.assertNotIn("secret_word", done.stderr)
        self.write("jail/a.ray", STAGE + "#ray_file inner.ray #ray_file_instance 0")
        self.keyrender(*check, "--strict")
        self.keyrender("check", "--in", "jail/a.ray", "--root", "none", status=3,
                       says="is not a folder")


class Binding(Case):
    def setUp(self):
        super().setUp()
        self.write("one.key", clip(key(x=1), key(x=1), names="a b"))
        self.write("two.key", clip(key(x=2), names="a"))
        self.write("upper.key", clip(key(x=3), names="A"))

    def places(self, scene, *flags):
        pose = self.pose("--in", self.write("a.ray", STAGE + scene), *flags)
        return [(name, world[0][3]) for name, world in pose]

    def test_several_key_files_in_a_scene(self):
        both = "#key_file one.key #key_file two.key "
        self.assertEqual(self.places(both + joint("a")), [("a", 1)])
        self.assertEqual(self.places(both + "#dynamic_affine a " + BALL), [("a", 2)])
        self.assertEqual(self.places("#key_file upper.key " + joint("a")), [("a", 3)])
        self.assertEqual(self.places("#key_file upper.key " + both + joint("a")), [("a", 1)])

    def test_given_keys_replace_the_scene_s_and_layer(self):
        scene = "#key_file missing.key " + joint("a") + joint("b")
        self.assertEqual(self.places(scene, "--key", "one.key", "--key", "upper.key"),
                         [("a", 3), ("b", 1)])
        self.assertEqual(self.places(scene, "--key", "two.key"), [("a", 2), ("b", 0)])

    def test_each_instance_has_joints_and_each_file_its_keys(self):
        self.write("own.ray", MATERIAL + "#key_file two.key " + joint("a"))
        self.write("bare.ray", MATERIAL + joint("a"))
        scene = ("#ray_file own.ray #ray_file bare.ray #ray_file_instance 0 "
                 "#joint_begin b #ray_file_instance 0 #joint_end #ray_file_instance 1")
        self.assertEqual(self.places(scene, "--key", "one.key"),
                         [("a", 2), ("b", 1), ("a", 3), ("a", 1)])
