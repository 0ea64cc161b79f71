"""Drives Debian's Chromium through its DevTools protocol, over a pipe."""
import base64
import fcntl
import json
import os
import select
import signal
import tempfile
import time
from pathlib import Path
from typing import Any

PATIENCE = 60  # seconds
SHIFT = 8
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-extensions",
         "--disable-sync", "--no-proxy-server", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Chromium:
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        commands, self.sending = os.pipe()
        self.receiving, replies = os.pipe()
        # It reads descriptor 3 and writes descriptor 4, so ours are first moved out of the way.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, replies)]
        self.process = os.posix_spawnp(
            "chromium", ["chromium", *FLAGS, f"--user-data-dir={self.profile.name}", "about:blank"],
            os.environ, setpgroup=0,
            file_actions=[(os.POSIX_SPAWN_DUP2, ends[0], 3), (os.POSIX_SPAWN_DUP2, ends[1], 4),
                          (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        for descriptor in (commands, replies, *ends):
            os.close(descriptor)
        self.unread, self.count = b"", 0
        self.session: dict[str, str] = {}
        self.exceptions: list[Any] = []  # that the page did not catch
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.resize(1280, 800)

    def close(self) -> None:
        os.killpg(self.process, signal.SIGKILL)
        os.waitpid(self.process, 0)
        os.close(self.sending)
        os.close(self.receiving)
        self.profile.cleanup()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            is_ready = select.select([self.receiving], [], [], 3 * PATIENCE)[0]
            more = os.read(self.receiving, 1 << 20) if is_ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **parameters: Any) -> Any:
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **self.session}
        os.write(self.sending, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            if message.get("method") == "Runtime.exceptionThrown":
                self.exceptions.append(message["params"]["exceptionDetails"])
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def run(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def wait_for(self, condition: str) -> None:
        due = time.monotonic() + PATIENCE
        while not self.run(f"Boolean({condition})"):
            if time.monotonic() > due or self.exceptions:
                raise TimeoutError(f"{condition} did not come true; {self.exceptions}")
            time.sleep(0.02)

    def open(self, address: str) -> None:
        self.call("Page.navigate", url=address)
        self.wait_for(f"location.href == {json.dumps(address)}"
                      " && document.readyState == 'complete'")

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def find(self, selector: str, across: float = 0.5, down: float = 0.5) -> dict[str, float]:
        """The point at those shares of the element's box."""
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.run(f"{element}.scrollIntoView({{block: 'nearest'}}),"
                       f"{element}.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def drag(self, start: dict[str, float], end: dict[str, float], modifiers: int = 0) -> None:
        for kind, point in (("Pressed", start), ("Moved", end), ("Released", end)):
            self.call("Input.dispatchMouseEvent", type="mouse" + kind, button="left", clickCount=1,
                      buttons=int(kind != "Released"), modifiers=modifiers, **point)

    def click(self, selector: str, across: float = 0.5, down: float = 0.5) -> None:
        point = self.find(selector, across, down)
        self.drag(point, point)

    def wheel(self, selector: str, pixels: float) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=pixels,
                  **self.find(selector))

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def save_screenshot(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
