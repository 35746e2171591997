"""Drives headless Chromium through its DevTools pipe."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13}


class Browser:
    """One tab. `errors` gathers the exceptions that pages throw."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", "chromium",
             "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
             "--remote-debugging-pipe", f"--user-data-dir={self._profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._unread = b""
        self._session: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Runtime.enable")

    def close(self) -> None:
        self._session = {}
        self.send("Browser.close")
        self._process.communicate()
        self._profile.cleanup()

    def send(self, method: str, **params: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self._unread:
                more = os.read(self._process.stdout.fileno(), 1 << 20)
                assert more, "Chromium has ended"
                self._unread += more
            text, _, self._unread = self._unread.partition(b"\0")
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(str(message["params"]))
            if "id" in message:
                return message.get("result", {})

    def value(self, script: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer.get("result", {}).get("value")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 120
        while not self.value(condition):
            assert time.monotonic() < deadline, f"never {condition}: {self.errors}"
            time.sleep(0.01)

    def load(self, method: str, **params: Any) -> None:
        self.value("window.stale = true")
        self.send(method, **params)
        self.wait_for("!window.stale && document.readyState === 'complete'")

    def open(self, page: Path, width: int = 375) -> None:
        self.send("Emulation.setDeviceMetricsOverride",
                  width=width, height=800, deviceScaleFactor=1, mobile=False)
        self.load("Page.navigate", url=page.as_uri())

    def follow(self, script: str = "", key: str = "") -> None:
        """Run a script or press a key, and wait until the page has taken its new address."""
        self.value("window.moved = false;"
                   "addEventListener('hashchange', () => window.moved = true, {once: true});"
                   + script)
        if key:
            self.press(key)
        self.wait_for("window.moved")

    def click(self, selector: str) -> None:
        self.follow(f"document.querySelector({json.dumps(selector)}).dispatchEvent("
                    "new MouseEvent('click', {bubbles: true}))")

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEY_CODES[key])

    def type(self, selector: str, text: str) -> None:
        self.value(f"document.querySelector({json.dumps(selector)}).select()")
        self.send("Input.insertText", text=text)

    def texts(self, selector: str) -> list[str]:
        """As they are laid out, so spaces that would collapse are gone."""
        return list(self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                               ".map((node) => node.innerText ?? node.textContent)"))
