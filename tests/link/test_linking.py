"""What the linker makes of scenes that lack something, and its limits."""
from harness import BALL, CAMERA, LIGHT, MATERIAL, STAGE, Case, clip, key


class Linking(Case):
    def test_a_part_with_no_camera_and_no_light_is_lit_as_the_studio_is(self):
        part = self.still(self.write("part.ray", MATERIAL + BALL), "--strict")
        self.assertEqual(part, self.still(self.write("lit.ray", "#studio\n" + MATERIAL + BALL)))
        self.keyrender("check", "--in", self.write("dark.ray", CAMERA + MATERIAL + BALL),
                       says="no light")

    def test_lenient_goes_on_past_a_lost_texture_or_include(self):
        whole = self.still(self.write("whole.ray", STAGE + BALL))
        textured = "#texture lost.bmp\n" + MATERIAL.replace("-1", "0")
        scenes = [CAMERA + LIGHT + textured + BALL] + [STAGE + BALL + line for line in (
            "#ray_file lost.ray\n#ray_file_instance 0\n", "#model lost.glb height 2\n",
            "#include lost.ray\n")]
        for text in scenes:
            self.keyrender("check", "--in", self.write("s.ray", text), status=3, says="lost.")
            self.assertEqual(self.still("s.ray", "--lenient", says="warning: "), whole)
            self.keyrender("check", "--in", "s.ray", "--lenient", "--strict", status=3)

    def test_a_lone_timed_file_is_told_that_it_replaces_the_scenes_keys(self):
        self.write("walk.key", clip(key(), key(1), names="leg"))
        self.write("wave.key", "#START 1\n" + clip(key(), key(1)))
        joints = "".join(f"#joint_begin {name}\n{BALL}#joint_end\n"
                         for name in ("leg", "foot", "arm"))
        self.write("s.ray", STAGE + "#key_file walk.key\n" + joints)
        said = self.keyrender("check", "--in", "s.ray", "--key", "wave.key",
                              says="give --key walk.key first").stderr
        self.assertEqual(said.count("warning"), 1)

    def test_an_instance_counts_once_against_the_limit(self):
        self.write("ball.ray", "#sphere 0.04")
        self.write("row.ray", "#repeat 1000 #model ball.ray #translate 0.1 0 0 #end")
        field = CAMERA + LIGHT + "#repeat {} #model row.ray #translate 0 0 0.1 #end"
        self.keyrender("pose", "--in", self.write("s.ray", field.format(1001)))
        self.keyrender("pose", "--in", self.write("s.ray", field.format(1999)), status=3,
                       says="limit of 2000000 instances and joints")

    def test_the_paint_nearest_to_a_shape_wins(self):
        balls = "#repeat 600 #sphere 0.5 colour {} #translate 0 0.001 0 #end"
        for name, colour in ("red", "1 0 0"), ("green", "0 1 0"), ("blue", "0 0 1"):
            self.write(f"{name}.ray", balls.format(colour))
        self.write("pair.ray", "#define_material blue colour 0 0 1\n#model green.ray at -1 0 0\n"
                               "#model green.ray at 1 0 0 paint blue")
        painted = "#define_material red colour 1 0 0\n#model pair.ray paint red"
        plain = "#model red.ray at -1 0 0\n#model blue.ray at 1 0 0"
        self.assertEqual(*(self.still(self.write("s.ray", CAMERA + LIGHT + text))
                           for text in (painted, plain)))

    def test_position_channels_stand_in_for_offsets_of_zero(self):
        capture = ("HIERARCHY ROOT Hips {{ OFFSET 0 0 0 CHANNELS 1 Yposition\n"
                   "JOINT Knee {{ OFFSET 0 {0} 0 CHANNELS 1 Yposition\n"
                   "JOINT Foot {{ OFFSET 0 {0} 0 CHANNELS 1 Yposition\n"
                   "End Site {{ OFFSET 0 0 5 }} }} }} }}\n"
                   "MOTION Frames: 1 Frame Time: 1\n60 -30 -30\n")
        zero, given = (self.still(self.write("a.bvh", capture.format(y)), "--time", 0, "--strict")
                       for y in (0, -30))
        self.assertEqual(zero, given)
