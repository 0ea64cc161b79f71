"""Times the preview on the walker, by asking its server what the page asks.

The times end when the quick picture has arrived, so they leave out a browser's decoding of it.
"""
import json
import shutil
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

from tables import Row, Table

ROOT = Path(__file__).resolve().parent.parent
MOST_SAVE_MS, MOST_SCRUB_MS, MOST_GROWTH_MB = 300, 100, 5
RELOADS, WARMING_RELOADS = 1000, 50


class Page:
    def __init__(self, address: str, scene: Path) -> None:
        self.path, self.scene = urlsplit(address).path, scene
        self.connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.revision = 0

    def fetch(self, name: str, body: str | None = None) -> bytes:
        self.connection.request("POST" if body else "GET", self.path + name, body)
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{name} gave {response.status}")
        return response.read()

    def ask(self, about: str, frame: int) -> float:
        """Returns the milliseconds taken, as `save` does."""
        start = perf_counter()
        self.fetch("ask", json.dumps({"client": 1, "about": about, "frame": frame,
                                      "trial": {"options": [], "cues": ""}}))
        return 1000 * (perf_counter() - start)

    def save(self) -> float:
        copy = self.scene.with_suffix(".new")
        copy.write_bytes(self.scene.read_bytes() + b"\n")
        start = perf_counter()
        copy.rename(self.scene)
        self.revision = int(self.fetch(f"revision?known={self.revision}"))
        self.ask("project", 0)
        self.ask("frame", 0)
        return 1000 * (perf_counter() - start)


def resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def measure_preview(keyrender: str) -> Table:
    with TemporaryDirectory() as folder:
        for name in ("ray", "key"):
            shutil.copytree(ROOT / "data" / name, Path(folder, name))
        scene = Path(folder, "ray/scene.ray")
        command = [keyrender, "preview", "--quiet", "--in", str(scene)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                page = Page(server.stdout.readline().strip(), scene)
                scrubs = [page.ask("frame", frame) for frame in range(30)]
                saves = [page.save() for _ in range(WARMING_RELOADS)]
                first = resident_megabytes(server.pid)
                saves += [page.save() for _ in range(RELOADS)]
                last = resident_megabytes(server.pid)
            finally:
                server.terminate()
    save, scrub = median(saves), median(scrubs)
    yield Row(["Work", "Measured"], "Target")
    yield Row(["From a save to the new picture", f"{save:.0f} ms"], f"{MOST_SAVE_MS} ms",
              save <= MOST_SAVE_MS)
    yield Row(["A scrub to a frame not yet drawn", f"{scrub:.0f} ms"], f"{MOST_SCRUB_MS} ms",
              scrub <= MOST_SCRUB_MS)
    yield Row([f"Memory before and after {RELOADS:,} reloads", f"{first:.1f} MB, {last:.1f} MB"],
              "flat", last - first <= MOST_GROWTH_MB)
