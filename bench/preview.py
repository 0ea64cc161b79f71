#!/usr/bin/env python3
"""Times the preview on the walker, by asking its server what the page asks.

The times end when the quick picture has arrived, so they leave out a browser's decoding of it.
The exit status is 1 if a target is missed.
"""
import json
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
MOST_SAVE_MS, MOST_SCRUB_MS, MOST_GROWTH_MB = 300, 100, 5
RELOADS, WARMING_RELOADS = 1000, 50


class Figures(NamedTuple):
    save_ms: float  # these two are medians
    scrub_ms: float
    first_mb: float  # resident, before and after the reloads
    last_mb: float

    def meets_targets(self) -> bool:
        return (self.save_ms <= MOST_SAVE_MS and self.scrub_ms <= MOST_SCRUB_MS
                and self.last_mb - self.first_mb <= MOST_GROWTH_MB)

    def table(self) -> str:
        return ("| Preview of the walker | Measured | Target |\n|---|---|---|\n"
                f"| From a save to the new picture | {self.save_ms:.0f} ms | {MOST_SAVE_MS} ms |\n"
                f"| A scrub to a frame not yet drawn | {self.scrub_ms:.0f} ms "
                f"| {MOST_SCRUB_MS} ms |\n"
                f"| Memory before and after {RELOADS} reloads | {self.first_mb:.1f} MB, "
                f"{self.last_mb:.1f} MB | flat |")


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


def measure_preview(keyrender: str) -> Figures:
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
                return Figures(median(saves), median(scrubs), first, resident_megabytes(server.pid))
            finally:
                server.terminate()


if __name__ == "__main__":
    figures = measure_preview(f"{ROOT}/build/keyrender")
    print(figures.table())
    sys.exit(not figures.meets_targets())
