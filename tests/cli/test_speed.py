"""What speed must not change, and the report of where the time goes."""
import json
import resource

from harness import Case


class Speed(Case):
    def test_a_png_compressed_in_strips_holds_the_same_pixels_for_any_threads(self):
        large = [*self.arm()[:4], *"--width 701 --height 403 --samples 1 --time 0.1".split()]
        self.keyrender(*large, "--threads", 3, "--out", "a.png", "--out", "a.bmp")
        self.keyrender(*large, "--threads", 1, "--out", "b.png")
        self.assertGreater(self.read("a.png").count(b"IDAT"), 1)
        self.assertTrue(self.decode("a.png") == self.decode("a.bmp"))
        self.assertTrue(self.read("a.png") == self.read("b.png"))
        self.keyrender("diff", "a.png", "a.bmp")

    def test_stats_share_out_the_process_s_time(self):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        lines = self.keyrender(*self.arm(), "--samples", 64, "--stats", "--json", "--quiet").stdout
        whole = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        stats, end = map(json.loads, lines.splitlines())
        self.assertEqual((stats["event"], end["event"]), ("stats", "end"))
        stages = stats["cpu_seconds"]
        self.assertEqual(list(stages), "start load build pose draw save encode other".split())
        self.assertGreater(stages["draw"], 0)
        alone = sum(stages[name] for name in ("start", "load", "build", "encode"))
        self.assertAlmostEqual(stats["serial_seconds"], alone, delta=0.003)
        self.assertLessEqual(sum(stages.values()), whole + 0.01)
        self.keyrender(*self.arm(), "--time", 0, "--stats", says="CPU s  share\nstart ")
        self.keyrender("check", *self.arm(), "--stats", status=2, says="check has no --stats")
