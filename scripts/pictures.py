"""Makes the pictures in docs/images/. It needs the `dev` extra, Chromium, and a built studio.

python scripts/pictures.py [table] [review] [studio]
"""

import functools
import http.server
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
COMMAND = [sys.executable, "-m", "interpreter"]
WIDTH, HEIGHT = 1280, 800
CHOICES_MADE = 4


def table(page: Page) -> None:
    command = [*COMMAND, "serve", "carrion", "--seed", "3", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline().split()[-1])
            for _ in range(CHOICES_MADE):
                button = page.wait_for_selector("button.choice", timeout=120_000)
                assert button
                button.click()
                button.wait_for_element_state("hidden")
            page.wait_for_selector("button.choice")
            page.mouse.move(0, 0)
            save(page, "table.png")
        finally:
            server.terminate()


def review(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = "review titans.rules --seed 1"
        environment = os.environ | {"PYTHONPATH": str(IMAGES.parents[1])}
        subprocess.run([*COMMAND, *line.split()], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        page.goto((Path(folder) / "titans-review.html").as_uri())
        save(page, "review.png")


def studio(page: Page) -> None:
    site = functools.partial(http.server.SimpleHTTPRequestHandler, directory=IMAGES.parents[1] / "editors/studio/site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.get_by_role("button", name="Carrion Call").click()
        for _ in range(CHOICES_MADE):
            page.frame_locator("#table").locator("button.choice").first.click()
            page.wait_for_timeout(1000)
        page.frame_locator("#table").locator("button.choice").first.wait_for()
        page.wait_for_selector("#problems .well")
        save(page, "studio.png")
        server.shutdown()


def save(page: Page, name: str) -> None:
    """With 256 colours, which makes the file a third of the size."""
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(kmeans=1).save(IMAGES / name, optimize=True)
    print(IMAGES / name)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for picture in (each for each in (table, review, studio) if each.__name__ in sys.argv or not sys.argv[1:]):
            picture(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, reduced_motion="reduce"))


if __name__ == "__main__":
    main()
