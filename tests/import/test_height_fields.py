"""Height fields, from pictures that the tests write."""
from models import WHITE, ModelCase, png


class HeightFields(ModelCase):
    def test_it_rises_where_the_picture_is_white(self):
        self.write("ramp.png", png([[(85 * x,) * 3 for x in range(4)]] * 2 + [[(0, 0, 0)] * 4]))
        # The ramp runs from (-2, -2.5) to (2, 1.5) at the back; the front edge is at y = -2.5.
        ground = "#height_field ramp.png 4 4 0.1 smooth 0 at 0 -2.5 0 paint glow colour 1"
        colours = self.quarters(self.write("ground.ray", ground))
        self.assertEqual([colour == WHITE for colour in colours], [False, False, False, True])
        self.keyrender("--in", "scene.ray", "--out", "ramp.png", status=4, says="one of the inputs")
