"""Times the studio in Chromium on loopback, beside the installed program on one core. Build the site first.

python benchmarks/studio.py
"""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

SITE = Path(__file__).resolve().parents[1] / "editors" / "studio" / "site"
COMMANDS = (
    "simulate carrion --bots greedy --games 3000 --seed 1 --workers 1",
    "simulate titans --bots random --games 20000 --seed 1 --workers 1",
    "train carrion --games 600 --seed 1 --workers 1 --output timed.bot",
)
KEYSTROKES = 5


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def seconds(task: Callable[[], object]) -> float:
    began = time.perf_counter()
    task()
    return time.perf_counter() - began


def start(page: Page, address: str, title: str = "") -> None:
    page.goto(address)
    if title:
        page.get_by_role("button", name=title).last.click()
    page.frame_locator("#table").locator("button.choice").first.wait_for()


def mistype(page: Page) -> None:
    page.keyboard.press("?")
    page.wait_for_function("() => document.querySelector('#problems .error')", polling=10)


def there(page: Page, line: str) -> None:
    page.fill("#line", line)
    page.press("#line", "Enter")
    page.wait_for_function("() => document.querySelector('#progress').hidden", polling=20)


def here(line: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        words, settings = [sys.executable, "-m", "interpreter", *line.split()], {"RUN_RULESET_CACHE": folder}
        subprocess.run(words, cwd=folder, env=os.environ | settings, check=True, capture_output=True)


def measure(page: Page, address: str) -> None:
    print(f"To the first choice, from an empty cache: {seconds(lambda: start(page, address, 'Carrion Call')):.1f} s")
    page.evaluate("navigator.serviceWorker.ready")
    page.wait_for_selector("#problems .well")
    project = page.url
    page.goto("about:blank")
    print(f"The next time: {seconds(lambda: start(page, project)):.1f} s")

    start(page, address, "Teen Titans")
    page.locator(".cm-content").press("Control+End")
    waits = []
    for _ in range(KEYSTROKES):
        page.wait_for_selector("#problems .well")
        page.wait_for_timeout(1500)
        waits.append(seconds(lambda: mistype(page)))
        page.keyboard.press("Backspace")
    print(f"From a keystroke to its error in Teen Titans: {median(waits):.2f} s; at most {max(waits):.2f} s")

    page.click("#to-commands")
    there(page, "check carrion")
    for line in COMMANDS:
        own, installed = seconds(functools.partial(there, page, line)), seconds(functools.partial(here, line))
        print(f"{line}: {own:.1f} s, against {installed:.1f} s installed; {installed / own:.2f} of its speed")


def main() -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        page.set_default_timeout(300_000)
        measure(page, f"http://127.0.0.1:{server.server_port}/")


if __name__ == "__main__":
    main()
